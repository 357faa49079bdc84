//! Normal forms, written as people write formulas.

use mep_base::deep;
use mep_kernel::logic::{Args, Literal, Symbol, Term, Terms};

/// A clause as a rule. None for the empty one.
pub(super) fn rule(terms: &mut Terms, literals: &[Literal]) -> Option<Term> {
    let parts: Args = literals
        .iter()
        .map(|&literal| terms.literal_formula(literal))
        .collect();
    (!parts.is_empty()).then(|| implication(terms, &parts))
}

/// The disjunction of these, with the negations as its condition.
fn implication(terms: &mut Terms, parts: &[Term]) -> Term {
    let is_negation = |part: &Term| terms.head(*part) == Symbol::NOT;
    let (negations, results): (Args, Args) = parts.iter().copied().partition(is_negation);
    let conditions: Args = negations
        .iter()
        .map(|&negation| terms.args(negation)[0])
        .collect();
    let condition = terms.junction(Symbol::AND, &conditions);
    let result = terms.junction(Symbol::OR, &results);
    match (conditions.len(), results.len()) {
        (0, _) => result,
        (_, 0) => terms.not(condition),
        _ => terms.apply(Symbol::IMPLIES, &[condition, result]),
    }
}

/// How many more literals than one a [`rule`] has, unless it is a conjunction of facts.
pub(super) fn further_cases(terms: &Terms, formula: Term) -> u64 {
    let width = |&part: &Term| match terms.head(part) {
        Symbol::AND | Symbol::OR => terms.args(part).len() as u64,
        _ => 1,
    };
    match terms.head(formula) {
        Symbol::NOT | Symbol::IMPLIES | Symbol::OR => terms
            .args(formula)
            .iter()
            .map(width)
            .sum::<u64>()
            .saturating_sub(1),
        _ => 0,
    }
}

/// A negation normal form, with its implications and equivalences put back.
pub(super) fn restored(terms: &mut Terms, formula: Term) -> Term {
    let head = terms.head(formula);
    let mut parts = terms.copy_args(formula);
    let first = match head {
        Symbol::AND if let Some(equivalence) = equivalence(terms, &parts) => return equivalence,
        Symbol::AND | Symbol::OR => 0,
        Symbol::FORALL | Symbol::EXISTS => parts.len() - 1,
        _ => return formula,
    };
    for part in &mut parts[first..] {
        *part = deep(|| restored(terms, *part));
    }
    match head {
        Symbol::OR => implication(terms, &parts),
        _ => terms.apply(head, &parts),
    }
}

/// Two clauses of two literals, each with the opposites of the other's.
fn equivalence(terms: &mut Terms, parts: &[Term]) -> Option<Term> {
    let &[first, second] = parts else {
        return None;
    };
    let [left, right] = terms.as_clause(first)?.try_into().ok()?;
    if terms.as_clause(second)? != [left.negated(), right.negated()] {
        return None;
    }
    let equivalence = terms.apply(Symbol::IFF, &[left.atom, right.atom]);
    Some(terms.literal_formula(Literal::new(equivalence, left.positive != right.positive)))
}

pub(super) fn opposite(terms: &mut Terms, formula: Term) -> Term {
    match terms.head(formula) {
        Symbol::NOT => terms.args(formula)[0],
        _ => terms.not(formula),
    }
}
