//! What first-order formulas can say of datatypes: all but induction.

use super::store::Store;
use super::{Clausifier, Preparation};
use hashbrown::{HashMap, HashSet};
use indexmap::IndexSet;
use mep_kernel::logic::{
    Args, Law, Literal, Origin, Problem, Role, Rule, Signature, Sort, Statement, Symbol,
    SymbolInfo, Term, Terms,
};
use petgraph::graphmap::DiGraphMap;

/// Keeping constructors apart is quadratic, so only this many of a datatype are: first those that the problem names.
const MAX_DISTINCT: usize = 300;
/// The laws against cycles are quadratic too, so more datatypes than this that hold each other get none.
const MAX_MUTUAL: usize = 100;

/// A problem with no datatypes, and the laws that stand in for them.
pub struct FirstOrder {
    pub problem: Problem,
    pub laws: Vec<(Law, Statement)>,
}

/// Whether each model of the laws is one of the datatypes.
pub(super) fn have_exact_laws(problem: &Problem) -> bool {
    let mut datatypes = problem.datatypes.iter();
    datatypes.all(|it| it.constructors.len() <= MAX_DISTINCT)
        && super::recursive_datatypes(problem).is_empty()
}

/// For a problem with no theories. The laws against cycles slow a search, and the SMT engine has its own.
pub(super) fn add_laws(store: &mut Store, problem: &Problem, options: &Preparation) {
    if problem.datatypes.is_empty() {
        return;
    }
    let FirstOrder {
        problem: source,
        laws,
    } = FirstOrder::allowing_cycles(problem);
    let mut clausifier = Clausifier::new(problem, &mut store.derivation, options);
    let mut imported = Default::default();
    let mut clauses = Vec::new();
    for (law, statement) in &laws {
        let formula =
            clausifier
                .derivation
                .terms
                .import(&source.terms, statement.formula, &mut imported);
        clauses.extend(clausifier.add_law(formula, Rule::Datatype(*law)));
    }
    for clause in clauses {
        store.insert(clause);
    }
}

impl FirstOrder {
    /// The symbols for "is a proper part of" are declared after the problem's own.
    pub fn new(original: &Problem) -> Self {
        Self::build(original, Some(Recursion::new(original)))
    }

    /// Without the laws against cycles. It declares no symbol, so the problem may have introduced ones.
    pub fn allowing_cycles(original: &Problem) -> Self {
        Self::build(original, None)
    }

    fn build(original: &Problem, recursion: Option<Recursion>) -> Self {
        let problem = Problem {
            datatypes: Vec::new(),
            ..original.clone()
        };
        let mut result = Self {
            problem,
            laws: Vec::new(),
        };
        if original.datatypes.is_empty() {
            return result;
        }
        let mut named = HashSet::new();
        for statement in &original.statements {
            let terms = &original.terms;
            terms.visit_symbols(statement.formula, |symbol| _ = named.insert(symbol));
        }
        for datatype in &original.datatypes {
            let mut constructors = datatype.constructors.clone();
            constructors.sort_by_key(|constructor| !named.contains(constructor));
            constructors.truncate(MAX_DISTINCT);
            result.add_distinctness(&constructors);
            for &constructor in &datatype.constructors {
                result.add_injectivity(constructor);
            }
            result.add_exhaustiveness(&datatype.constructors);
            if let Some(recursion) = &recursion
                && let Some(cycle) = recursion.cycle(datatype.sort)
            {
                result.add_acyclicity(recursion, datatype.sort, cycle);
            }
        }
        result
    }

    fn add(&mut self, law: Law, parts: &[Term]) {
        let formula = self.problem.terms.junction(Symbol::OR, parts);
        let statement = Statement {
            name: law.name().into(),
            role: Role::Axiom,
            formula,
            variables: "".into(),
            file: "".into(),
        };
        self.laws.push((law, statement));
    }

    /// The constructor over the variables from `first` on.
    fn pattern(&mut self, constructor: Symbol, first: usize) -> (Term, Args) {
        let variables: Args = (first as u32..)
            .map(Term::variable)
            .take(self.problem.signature[constructor].args.len())
            .collect();
        (self.problem.terms.apply(constructor, &variables), variables)
    }

    fn equation(&mut self, sort: Sort, sides: [Term; 2], positive: bool) -> Term {
        literal(
            &mut self.problem.terms,
            self.problem.signature.equality(sort),
            sides,
            positive,
        )
    }

    fn add_distinctness(&mut self, constructors: &[Symbol]) {
        for (place, &constructor) in constructors.iter().enumerate() {
            let (left, variables) = self.pattern(constructor, 0);
            for &other in &constructors[place + 1..] {
                let right = self.pattern(other, variables.len()).0;
                let differ =
                    self.equation(self.problem.signature[other].result, [left, right], false);
                self.add(Law::Distinct, &[differ]);
            }
        }
    }

    fn add_injectivity(&mut self, constructor: Symbol) {
        let SymbolInfo { args, result, .. } = self.problem.signature[constructor].clone();
        let left = self.pattern(constructor, 0);
        let right = self.pattern(constructor, args.len());
        for (place, sort) in args.into_iter().enumerate() {
            let parts = [
                self.equation(result, [left.0, right.0], false),
                self.equation(sort, [left.1[place], right.1[place]], true),
            ];
            self.add(Law::Injective, &parts);
        }
    }

    fn add_exhaustiveness(&mut self, constructors: &[Symbol]) {
        let formula = super::exhaustiveness(
            &self.problem.signature,
            &mut self.problem.terms,
            constructors,
        );
        self.add(Law::Exhaustive, &[formula]);
    }

    /// For each datatype on a cycle with `sort`, a predicate says that a value of `sort` is a part of one of that.
    fn add_acyclicity(&mut self, recursion: &Recursion, sort: Sort, cycle: IndexSet<Sort>) {
        let mut declare = |whole| {
            let info = SymbolInfo {
                name: "".into(),
                args: [sort, whole].into(),
                result: Sort::BOOLEAN,
                origin: Origin::Subterm,
            };
            (whole, self.problem.signature.declare(info))
        };
        let cycle: Vec<_> = cycle.into_iter().map(&mut declare).collect();
        let within: HashMap<_, _> = cycle.iter().copied().collect();
        let inner = Term::variable(0);
        for (whole, is_part) in cycle {
            if whole == sort {
                let irreflexive = literal(&mut self.problem.terms, is_part, [inner; 2], false);
                self.add(Law::Acyclic, &[irreflexive]);
            }
            for &constructor in recursion.constructors[&whole] {
                let (pattern, variables) = self.pattern(constructor, 1);
                for (variable, own) in variables
                    .into_iter()
                    .zip(&recursion.signature[constructor].args)
                {
                    let Some(&is_inside) = within.get(own) else {
                        continue;
                    };
                    let terms = &mut self.problem.terms;
                    let direct = literal(terms, is_part, [variable, pattern], true);
                    let nested = [
                        literal(terms, is_inside, [inner, variable], false),
                        literal(terms, is_part, [inner, pattern], true),
                    ];
                    self.add(Law::Acyclic, &nested);
                    if *own == sort {
                        self.add(Law::Acyclic, &[direct]);
                    }
                }
            }
        }
    }
}

fn literal(terms: &mut Terms, predicate: Symbol, arguments: [Term; 2], positive: bool) -> Term {
    let atom = terms.apply(predicate, &arguments);
    terms.literal_formula(Literal::new(atom, positive))
}

/// Which datatypes have values of each other as parts.
struct Recursion<'a> {
    signature: &'a Signature,
    constructors: HashMap<Sort, &'a [Symbol]>,
    /// For each sort, the number of its strongly connected component.
    components: HashMap<Sort, usize>,
}

/// A number for each datatype. Those that hold each other have the same.
pub fn datatype_components(problem: &Problem) -> HashMap<Sort, usize> {
    Recursion::new(problem).components
}

impl<'a> Recursion<'a> {
    fn new(problem: &'a Problem) -> Self {
        let mut constructors = HashMap::new();
        let mut parts = DiGraphMap::<Sort, ()>::new();
        for datatype in &problem.datatypes {
            constructors.insert(datatype.sort, &datatype.constructors[..]);
            parts.add_node(datatype.sort);
            for &constructor in &datatype.constructors {
                for &part in &problem.signature[constructor].args {
                    parts.add_edge(datatype.sort, part, ());
                }
            }
        }
        let mut components = HashMap::new();
        for (number, sorts) in petgraph::algo::kosaraju_scc(&parts).iter().enumerate() {
            components.extend(sorts.iter().map(|&sort| (sort, number)));
        }
        Self {
            signature: &problem.signature,
            constructors,
            components,
        }
    }

    /// The datatypes that are both proper parts of this one and wholes of it. None if they are too many.
    fn cycle(&self, sort: Sort) -> Option<IndexSet<Sort>> {
        let mut found = IndexSet::new();
        let mut pending = vec![sort];
        while let Some(whole) = pending.pop() {
            for &constructor in self.constructors[&whole] {
                for &part in &self.signature[constructor].args {
                    if self.components[&part] == self.components[&sort] && found.insert(part) {
                        pending.push(part);
                    }
                }
            }
            if found.len() > MAX_MUTUAL {
                return None;
            }
        }
        Some(found)
    }
}
