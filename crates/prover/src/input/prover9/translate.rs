//! From what was written to the formula of one statement.

use super::parser::ONE_VARIABLE_EACH;
use super::tree::{CONS, NIL, Node, NodeId, Tree};
use crate::input::builder::Builder;
use hashbrown::HashMap;
use mep_base::deep;
use mep_base::diagnostics::{InputErrorKind, SpannedError};
use mep_kernel::logic::{Args, Dialect, FreeVariables, Keyword, Origin, Sort, Symbol, Term};

/// Keeping them apart is quadratic.
const MAX_DISTINCT: usize = 2_000;

pub struct Translator<'a, 'b> {
    tree: &'b Tree<'a>,
    dialect: &'b Dialect,
    builder: &'b mut Builder,
    scope: HashMap<&'a str, Term>,
    /// By variable.
    pub names: Vec<&'a str>,
    /// The first use of each variable that no quantifier binds.
    pub free: Vec<NodeId>,
}

fn refuse<T>(node: &Node, cause: impl Into<String>) -> Result<T, SpannedError> {
    Err(InputErrorKind::SyntaxError.at(node.span.clone(), cause))
}

fn is_numeral(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit()) && (name == "0" || !name.starts_with('0'))
}

impl<'a, 'b> Translator<'a, 'b> {
    pub fn new(tree: &'b Tree<'a>, dialect: &'b Dialect, builder: &'b mut Builder) -> Self {
        Self {
            tree,
            dialect,
            builder,
            scope: HashMap::new(),
            names: Vec::new(),
            free: Vec::new(),
        }
    }

    /// That one of the goals holds for all values of its variables.
    pub fn goals(&mut self, goals: &[NodeId]) -> Result<Term, SpannedError> {
        let mut closures = Args::new();
        for &goal in goals {
            self.scope.clear();
            let formula = self.formula(goal)?;
            let terms = &mut self.builder.problem.terms;
            closures.push(FreeVariables::default().closure(terms, formula));
        }
        Ok(self.builder.problem.terms.junction(Symbol::OR, &closures))
    }

    /// That the elements of a list differ.
    pub fn distinct(&mut self, list: NodeId) -> Result<Term, SpannedError> {
        let Some(elements) = self.tree.elements(list) else {
            return refuse(&self.tree[list], "expected a list, such as `[a,b,c]`");
        };
        if elements.len() > MAX_DISTINCT {
            let cause = format!("past the limit of {MAX_DISTINCT} distinct terms");
            return Err(InputErrorKind::InputError.at(self.tree[list].span.clone(), cause));
        }
        let elements = self.terms(&elements)?;
        let mut parts = Vec::new();
        for (place, &first) in elements.iter().enumerate() {
            for &second in &elements[place + 1..] {
                parts.push(self.equation(&[first, second], false));
            }
        }
        Ok(self.builder.problem.terms.junction(Symbol::AND, &parts))
    }

    pub fn formula(&mut self, id: NodeId) -> Result<Term, SpannedError> {
        let node = &self.tree[id];
        let Some(keyword) = node.keyword else {
            return self.atom(node);
        };
        if !node.is(keyword) {
            let count = super::operators::arity(keyword);
            let cause = format!(
                "`{}` has the wrong number of operands; it takes {count}",
                node.name
            );
            return refuse(node, cause);
        }
        let (head, parts) = match keyword {
            Keyword::Truth => (Symbol::AND, Vec::new()),
            Keyword::Falsity => (Symbol::OR, Vec::new()),
            Keyword::Not => (Symbol::NOT, node.args.to_vec()),
            Keyword::Or => (Symbol::OR, self.tree.chain(id, keyword)),
            Keyword::And => (Symbol::AND, self.tree.chain(id, keyword)),
            Keyword::Implies => (Symbol::IMPLIES, node.args.to_vec()),
            Keyword::ImpliedBy => (Symbol::IMPLIES, vec![node.args[1], node.args[0]]),
            Keyword::Iff => (Symbol::IFF, node.args.to_vec()),
            Keyword::All | Keyword::Exists => return self.quantified(id, keyword),
            Keyword::Equal | Keyword::Unequal => {
                let sides = self.terms(&node.args)?;
                return Ok(self.equation(&sides, keyword == Keyword::Equal));
            }
            Keyword::Attribute => return refuse(node, "only a whole formula can have attributes"),
        };
        let parts = parts.into_iter().map(|part| deep(|| self.formula(part)));
        let parts: Args = parts.collect::<Result<_, _>>()?;
        Ok(self.builder.problem.terms.apply(head, &parts))
    }

    fn equation(&mut self, sides: &[Term], holds: bool) -> Term {
        let problem = &mut self.builder.problem;
        let equality = problem.signature.equality(Sort::INDIVIDUAL);
        let atom = problem.terms.apply(equality, sides);
        if holds { atom } else { problem.terms.not(atom) }
    }

    /// A run of one quantifier becomes one binder.
    fn quantified(&mut self, mut id: NodeId, quantifier: Keyword) -> Result<Term, SpannedError> {
        let tree = self.tree;
        let mut variables = Args::new();
        let mut shadowed = Vec::new();
        while tree[id].is(quantifier) {
            let bound = &tree[tree[id].args[0]];
            if !bound.args.is_empty() || bound.name.starts_with('"') {
                return refuse(bound, "expected the name of a variable");
            }
            shadowed.push((bound.name, self.scope.get(bound.name).copied()));
            variables.push(self.bind(bound.name));
            id = tree[id].args[1];
        }
        // Otter's `all x y (…)` would be read with `y` as a predicate.
        let top = &tree[id];
        if top.name.len() == 1 && top.args.len() == 1 && self.dialect.is_variable(top.name) {
            let argument = &tree[top.args[0]];
            if !argument.args.is_empty() && !self.dialect.has_capital_variables {
                return refuse(top, ONE_VARIABLE_EACH);
            }
        }
        let body = deep(|| self.formula(id))?;
        for (name, outer) in shadowed.into_iter().rev() {
            match outer {
                Some(outer) => self.scope.insert(name, outer),
                None => self.scope.remove(name),
            };
        }
        let head = Symbol::FORALL.under_sign(quantifier == Keyword::All);
        Ok(self.builder.problem.terms.quantify(head, &variables, body))
    }

    fn bind(&mut self, name: &'a str) -> Term {
        let variable = Term::variable(self.names.len() as u32);
        self.names.push(name);
        self.scope.insert(name, variable);
        variable
    }

    fn atom(&mut self, node: &Node<'a>) -> Result<Term, SpannedError> {
        let name = node.name;
        if node.args.is_empty() && self.scope.contains_key(name) {
            return refuse(node, format!("`{name}` is a variable, so it is no formula"));
        }
        if node.args.is_empty() && self.dialect.is_variable(name) {
            let cause = format!(
                "`{name}` is a variable by its first letter, so it is no formula; rename it or write `\"{name}\"`"
            );
            return refuse(node, cause);
        }
        if name == CONS || name == NIL {
            return refuse(node, "expected a formula, but found a list");
        }
        let args = self.terms(&node.args)?;
        Ok(self.builder.apply(name, Sort::BOOLEAN, Origin::Word, &args))
    }

    fn terms(&mut self, ids: &[NodeId]) -> Result<Args, SpannedError> {
        deep(|| ids.iter().map(|&id| self.term(id)).collect())
    }

    /// Here a connective is a function, as `-` often is.
    fn term(&mut self, id: NodeId) -> Result<Term, SpannedError> {
        let node = &self.tree[id];
        let never_functions = [
            Keyword::All,
            Keyword::Exists,
            Keyword::Equal,
            Keyword::Unequal,
        ];
        if never_functions.into_iter().any(|keyword| node.is(keyword)) {
            return refuse(node, "expected a term, but found a formula");
        }
        if node.args.is_empty() {
            if let Some(&variable) = self.scope.get(node.name) {
                return Ok(variable);
            }
            if self.dialect.is_variable(node.name) {
                self.free.push(id);
                return Ok(self.bind(node.name));
            }
        }
        let (name, origin) = match (node.name, node.args.len()) {
            (NIL, 0) => ("[]", Origin::List),
            (CONS, 2) => ("[|]", Origin::List),
            (name, 0) if is_numeral(name) => (name, Origin::Numeral),
            (name, _) => (name, Origin::Word),
        };
        let args = self.terms(&node.args)?;
        Ok(self.builder.apply(name, Sort::INDIVIDUAL, origin, &args))
    }
}
