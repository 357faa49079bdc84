//! What engines that know no theory need: arithmetic in normal form, and the axioms of the symbols in use.

use super::store::{Draft, Store};
use super::{Clausifier, FirstOrder, Preparation};
use crate::terms::arithmetic::{Arithmetic, Axioms, NormalForms, Value};
use hashbrown::HashSet;
use indexmap::IndexSet;
use mep_kernel::check::theory_axioms;
use mep_kernel::logic::{
    Axiom, Clause, Inference, Operator, Problem, Rule, Sort, Symbol, Term, Terms,
};

/// Whether the symbol has a meaning that the problem's statements do not give it.
pub(super) fn is_interpreted(problem: &Problem, symbol: Symbol) -> bool {
    if problem.signature.is_introduced(symbol) {
        return false;
    }
    let info = &problem.signature[symbol];
    info.origin.is_theory()
        || problem
            .constructors(info.result)
            .is_some_and(|constructors| constructors.contains(&symbol))
}

pub(super) fn add_theories(store: &mut Store, problem: &Problem, options: &Preparation) {
    let mut clausifier = Clausifier::new(problem, &mut store.derivation, options);
    let mut axioms = Vec::new();
    for symbol in problem.signature.symbols() {
        for (axiom, formula) in theory_axioms(problem, &mut clausifier.derivation.terms, symbol) {
            let clauses = clausifier.add_law(formula, Rule::Axiom(axiom));
            axioms.extend(clauses.into_iter().map(|clause| (symbol, axiom, clause)));
        }
    }
    normalize(store, 0);
    let usage = Usage::of(store);
    let first_axiom = store.slots.len();
    for (symbol, axiom, clause) in axioms {
        add_axiom(store, &usage, symbol, axiom, clause);
    }
    add_datatype_laws(store, problem, options, &usage);
    normalize(store, first_axiom);
}

/// What the clauses have.
#[derive(Default)]
struct Usage {
    symbols: HashSet<Symbol>,
    sorts: HashSet<Sort>,
    /// The equalities that some literal denies.
    denied: HashSet<Symbol>,
    /// The multiplications that have two unknowns.
    nonlinear: HashSet<Symbol>,
    /// Of integer divisions: the numerals, and variable 1 for all other terms.
    divisors: IndexSet<Term>,
}

impl Usage {
    fn of(store: &Store) -> Self {
        let mut usage = Self::default();
        let signature = &store.derivation.signature;
        let terms = &store.derivation.terms;
        for literal in store.slots.iter().flatten().flat_map(|c| &c.literals) {
            if !literal.positive {
                usage.denied.insert(terms.head(literal.atom));
            }
            terms.visit(literal.atom, |part| {
                if part.is_variable() {
                    return;
                }
                let head = terms.head(part);
                if usage.symbols.insert(head) {
                    usage.sorts.extend(&signature[head].args);
                }
                match (signature.operator_of(head), terms.args(part)) {
                    (Some(Operator::Multiply), &[left, _]) if terms.number(left).is_none() => {
                        usage.nonlinear.insert(head);
                    }
                    (Some(Operator::Quotient | Operator::Remainder), &[_, divisor]) => {
                        let numeral = terms.number(divisor).map(|_| divisor);
                        usage.divisors.insert(numeral.unwrap_or(Term::variable(1)));
                    }
                    _ => (),
                }
            });
        }
        usage
    }
}

/// Adds a clause of an axiom of `symbol`, or its instances, where the problem can use them.
fn add_axiom(store: &mut Store, usage: &Usage, symbol: Symbol, axiom: Axiom, clause: Clause) {
    let signature = &store.derivation.signature;
    let is_needed = match (axiom, signature.operator_of(symbol)) {
        (_, Some(Operator::Quotient | Operator::Remainder)) => {
            for &divisor in &usage.divisors {
                let draft = with_divisor(store, &clause, divisor);
                store.add(draft, Inference::Simplification);
            }
            return;
        }
        // Each engine brings its own laws of order.
        (Axiom::Trichotomy, _) => false,
        (Axiom::Sign, _) => usage.nonlinear.contains(&symbol),
        (Axiom::Extensionality, _) => usage
            .denied
            .contains(&signature.equality(signature[symbol].args[0])),
        _ => usage.symbols.contains(&symbol),
    };
    if is_needed {
        store.insert(clause);
    }
}

/// The instance of an axiom of division. Each has its divisor first: in `y = 0`, `0 < y` or `y < 0`.
fn with_divisor(store: &mut Store, clause: &Clause, divisor: Term) -> Draft {
    let terms = &mut store.derivation.terms;
    let mut draft = Draft::of(clause);
    if !divisor.is_variable() {
        let sides = terms.args(clause.literals[0].atom);
        let variable = sides.iter().find(|side| side.is_variable());
        let values = &mut draft.premises[0].values;
        values[variable.expect("the condition is on the divisor").index()] = divisor;
        for literal in &mut draft.literals {
            literal.atom = terms.substitute(literal.atom, values);
        }
    }
    draft
}

fn add_datatype_laws(store: &mut Store, problem: &Problem, options: &Preparation, usage: &Usage) {
    let first_order = FirstOrder::allowing_cycles(problem);
    let source = &first_order.problem.terms;
    let is_about_used_sort = |terms: &Terms, formula: Term| {
        let mut sort = None;
        terms.visit_symbols(formula, |symbol| {
            if symbol.is_equality() {
                sort.get_or_insert(problem.signature[symbol].args[0]);
            }
        });
        sort.is_some_and(|sort| usage.sorts.contains(&sort))
    };
    let mut clausifier = Clausifier::new(problem, &mut store.derivation, options);
    let mut imported = Default::default();
    let mut clauses = Vec::new();
    for (law, statement) in &first_order.laws {
        if is_about_used_sort(source, statement.formula) {
            let terms = &mut clausifier.derivation.terms;
            let formula = terms.import(source, statement.formula, &mut imported);
            clauses.extend(clausifier.add_law(formula, Rule::Datatype(*law)));
        }
    }
    for clause in clauses {
        store.insert(clause);
    }
}

/// Normalizes the clauses from a slot on.
fn normalize(store: &mut Store, first: usize) {
    let axioms = Axioms::of(&store.derivation);
    let mut forms = NormalForms::default();
    'clauses: for slot in first..store.slots.len() {
        let Some(clause) = store.slots[slot].take() else {
            continue;
        };
        let mut draft = Draft::of(&clause);
        draft.literals.clear();
        let mut arithmetic = Arithmetic {
            derivation: &mut store.derivation,
            axioms: &axioms,
            premises: Some(&mut draft.premises),
        };
        for &literal in &clause.literals {
            match forms.literal(&mut arithmetic, literal, |_, _, _| false) {
                Value::Truth(true) => continue 'clauses,
                Value::Truth(false) => (),
                Value::Literal(normal) => draft.literals.push(normal),
            }
        }
        if draft.literals == *clause.literals {
            store.slots[slot] = Some(clause);
        } else {
            store.add(draft, Inference::Simplification);
        }
    }
}
