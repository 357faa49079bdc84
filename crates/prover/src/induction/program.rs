//! The statements of a problem that read as a functional program, and those that deny its claim.

use hashbrown::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};
use mep_base::deep;
use mep_kernel::check::{Definitions, Equation};
use mep_kernel::logic::{
    FreeVariables, Operator, Origin, Problem, Role, Signature, Statement, Symbol, Term, Terms,
};
use std::collections::BTreeSet;

/// A formula with more symbols than this, as a tree, is not taken apart.
pub const MAX_FORMULA: u32 = 1_000_000;

pub struct Program {
    /// The problem's terms, and more.
    pub terms: Terms,
    pub equations: IndexMap<Symbol, Vec<Equation>>,
    /// The statements that the equations come from.
    pub definitions: BTreeSet<usize>,
    /// Symbols that call each other. Each group comes after those that it calls.
    pub groups: Vec<Vec<Symbol>>,
    /// By defined symbol: the symbols that its equations use.
    callees: HashMap<Symbol, IndexSet<Symbol>>,
}

impl Program {
    /// Of two statements that disagree, the first is the definition, and the second a lemma about it.
    pub fn new(problem: &Problem) -> Self {
        let mut found = Definitions::new(problem);
        let mut definitions = BTreeSet::new();
        for statement in 0..problem.statements.len() {
            let equations = found.read(statement).unwrap_or_default();
            let computes = |equation| computes(problem, &found, equation);
            if !equations.is_empty()
                && equations.iter().all(computes)
                && found.add(statement).is_ok()
            {
                definitions.insert(statement);
            }
        }
        let mut callees: HashMap<Symbol, IndexSet<Symbol>> = HashMap::new();
        for (&symbol, equations) in &found.equations {
            let used = callees.entry(symbol).or_default();
            for part in equations.iter().flat_map(parts) {
                found
                    .terms
                    .visit_symbols(part, |callee| _ = used.insert(callee));
            }
        }
        Self {
            groups: found.groups(),
            terms: found.terms,
            equations: found.equations,
            definitions,
            callees,
        }
    }

    pub fn callees(&self, symbol: Symbol) -> impl Iterator<Item = Symbol> {
        self.callees.get(&symbol).into_iter().flatten().copied()
    }

    /// The symbols that call this one and that it calls. Empty unless it is recursive.
    pub fn recursion(&self, symbol: Symbol) -> &[Symbol] {
        let is_own = |group: &&Vec<Symbol>| {
            group.contains(&symbol) && self.callees(symbol).any(|callee| group.contains(&callee))
        };
        self.groups.iter().find(is_own).map_or(&[], Vec::as_slice)
    }

    /// The symbols of the formulas, and those of their definitions in turn.
    pub fn reached(
        &self,
        terms: &Terms,
        formulas: impl IntoIterator<Item = Term>,
    ) -> IndexSet<Symbol> {
        let mut reached = IndexSet::new();
        for formula in formulas {
            terms.visit_symbols(formula, |symbol| _ = reached.insert(symbol));
        }
        let mut done = 0;
        while let Some(&symbol) = reached.get_index(done) {
            done += 1;
            reached.extend(self.callees(symbol));
        }
        reached
    }

    /// The statements that say that something has a counterexample, and the ground ones about the same constants.
    pub fn denials(&self, problem: &Problem) -> Denials {
        let terms = &problem.terms;
        let mut denials = Denials::default();
        let mut ground = Vec::new();
        let mut fixed = HashSet::new();
        for (index, statement) in problem.statements.iter().enumerate() {
            let is_definition = self.definitions.contains(&index);
            if statement.role == Role::Obligation {
                continue;
            } else if !is_definition && is_denial(terms, statement) {
                denials.statements.push(index);
            } else if !is_definition && statement.formula.is_ground() {
                ground.push((index, constants(problem, terms, statement.formula)));
            } else {
                fixed.extend(constants(problem, terms, statement.formula));
            }
        }
        let mut done = 0;
        while let Some(&index) = denials.statements.get(done) {
            done += 1;
            let own = constants(problem, terms, problem.statements[index].formula);
            let known = denials.constants.len();
            denials
                .constants
                .extend(own.into_iter().filter(|it| !fixed.contains(it)));
            if denials.constants.len() > known {
                let is_related = |(_, own): &mut (usize, Vec<Term>)| {
                    own.iter().any(|it| denials.constants.contains(it))
                };
                denials
                    .statements
                    .extend(ground.extract_if(.., is_related).map(|it| it.0));
            }
        }
        denials
    }
}

#[derive(Default)]
pub struct Denials {
    pub statements: Vec<usize>,
    /// No other statement has these, so they are as good as variables.
    pub constants: IndexSet<Term>,
}

fn parts(equation: &Equation) -> impl Iterator<Item = Term> {
    let conditions = equation.conditions.iter().map(|condition| condition.0);
    conditions.chain([equation.value])
}

/// False of a law such as commutativity or symmetry, and of a hypothesis that relates constants.
fn computes(problem: &Problem, known: &Definitions, equation: &Equation) -> bool {
    let terms = &known.terms;
    let call = equation.call;
    if terms.args(call).is_empty() {
        let is_defined = |constant: &Term| known.equations.contains_key(&terms.head(*constant));
        let used = constants(problem, terms, equation.value);
        return equation.conditions.is_empty() && used.iter().all(is_defined);
    }
    let permutes = |part: Term| {
        let atom = (!part.is_variable())
            .then(|| terms.as_literal(part))
            .flatten();
        atom.is_some_and(|it| {
            terms.head(it.atom) == terms.head(call) && terms.size(it.atom) == terms.size(call)
        })
    };
    let has_pattern = terms.args(call).iter().any(|arg| !arg.is_variable());
    has_pattern || !parts(equation).any(permutes)
}

fn is_denial(terms: &Terms, statement: &Statement) -> bool {
    let formula = statement.formula;
    let is_existential = match terms.head(formula) {
        Symbol::NOT => terms.head(terms.args(formula)[0]) == Symbol::FORALL,
        head => head == Symbol::EXISTS,
    };
    let is_goal = match statement.role {
        Role::Conjecture => true,
        Role::NegatedConjecture => terms.head(formula) != Symbol::FORALL,
        _ => is_existential,
    };
    is_goal && FreeVariables::default().of(terms, formula).is_empty()
}

/// Those that are not constructors.
pub fn constants(problem: &Problem, terms: &Terms, formula: Term) -> Vec<Term> {
    let signature = &problem.signature;
    let mut found = Vec::new();
    terms.visit(formula, |part| {
        if part.is_ground() && terms.args(part).is_empty() {
            let info = &signature[terms.head(part)];
            let is_constructor = || problem.constructor_of(signature, terms, part).is_some();
            if info.origin == Origin::Word && info.is_function() && !is_constructor() {
                found.push(part);
            }
        }
    });
    found
}

/// Whether the part at this place of a formula has the formula's sign. None if it has both.
pub fn keeps_sign(head: Symbol, place: usize) -> Option<bool> {
    match head {
        Symbol::NOT => Some(false),
        Symbol::IMPLIES => Some(place == 1),
        Symbol::AND | Symbol::OR => Some(true),
        _ => None,
    }
}

/// Frees the variables that are universal with no existential one outside them, and adds them to `freed`.
pub fn without_universals(
    terms: &mut Terms,
    formula: Term,
    positive: bool,
    freed: &mut IndexSet<Term>,
) -> Term {
    let head = terms.head(formula);
    if formula.is_ground() {
        return formula;
    } else if head == Symbol::FORALL.under_sign(positive) {
        let (variables, body) = terms.binder(formula);
        freed.extend(variables);
        return deep(|| without_universals(terms, body, positive, freed));
    }
    let mut parts = terms.copy_args(formula);
    for (place, part) in parts.iter_mut().enumerate() {
        if let Some(keeps) = keeps_sign(head, place) {
            *part = deep(|| without_universals(terms, *part, positive == keeps, freed));
        }
    }
    terms.apply(head, &parts)
}

/// The subject of an atom `t = c(first(t), second(t))`.
pub fn tested(signature: &Signature, terms: &Terms, atom: Term) -> Option<Term> {
    let [subject, rebuilt] = terms.sides(atom).filter(|sides| !sides[1].is_variable())?;
    let constructor = terms.head(rebuilt);
    let selects = |(place, &part): (u32, &Term)| {
        !part.is_variable()
            && signature.operator_of(terms.head(part))
                == Some(Operator::Selector { constructor, place })
            && terms.args(part)[0] == subject
    };
    let parts = terms.args(rebuilt);
    (!parts.is_empty() && (0..).zip(parts).all(selects)).then_some(subject)
}
