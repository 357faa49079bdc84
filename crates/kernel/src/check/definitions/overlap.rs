//! Whether two equations can give one call different values.

use super::{Condition, Equation};
use crate::check::arithmetic::{Relation, comparison, rounded};
use crate::check::polynomial::Polynomials;
use crate::check::{Verdict, require};
use crate::logic::{Literal, Number, Problem, Symbol, Term, TermMap, Terms};

/// Repeated variables can make a common instance exponentially large.
const MAX_STEPS: usize = 10_000;

/// Checks that where both equations match a call, their values are the same term or their conditions clash.
pub(super) fn check_agreement(
    problem: &Problem,
    terms: &mut Terms,
    [one, other]: [&Equation; 2],
) -> Verdict {
    // One equation gets the even variables, and the other the odd ones.
    let apart = |terms: &mut Terms, term: Term, side: u32| {
        terms.replace(term, &mut TermMap::new(), &mut |_, part| match part {
            _ if part.is_variable() => Some(Term::variable(2 * part.index() as u32 + side)),
            _ => part.is_ground().then_some(part),
        })
    };
    let calls = [apart(terms, one.call, 0), apart(terms, other.call, 1)];
    let Some(unifier) = unifier(terms, calls)? else {
        return Ok(());
    };
    let mut instance = |term: Term, side: u32| {
        let term = apart(terms, term, side);
        put(terms, term, &unifier)
    };
    if instance(one.value, 0) == instance(other.value, 1) {
        return Ok(());
    }
    let mut conditions = Vec::new();
    for (equation, side) in [(one, 0), (other, 1)] {
        for &(formula, truth) in &equation.conditions {
            conditions.push((instance(formula, side), truth));
        }
    }
    let facts = facts(terms, &conditions);
    require(
        are_exclusive(problem, terms, &facts),
        "two equations may give one call different values",
    )
}

fn put(terms: &mut Terms, term: Term, values: &TermMap) -> Term {
    terms.replace(term, &mut TermMap::new(), &mut |_, part| {
        values.get(&part).copied()
    })
}

/// The most general one, or None if the patterns match no common values.
fn unifier(terms: &mut Terms, calls: [Term; 2]) -> Verdict<Option<TermMap>> {
    let mut values = TermMap::new();
    let mut pending = vec![calls];
    for _ in 0..MAX_STEPS {
        let Some(pair) = pending.pop() else {
            return Ok(Some(values));
        };
        let mut pair = pair.map(|side| put(terms, side, &values));
        pair.sort_unstable_by_key(|side| !side.is_variable());
        let [left, right] = pair;
        if left == right {
            continue;
        }
        if !left.is_variable() && terms.head(left) == terms.head(right) {
            let args = terms.args(left).iter().zip(terms.args(right));
            pending.extend(args.map(|(&left, &right)| [left, right]));
        } else if !left.is_variable() || terms.contains(right, left) {
            return Ok(None);
        } else {
            let binding = TermMap::from_iter([(left, right)]);
            for value in values.values_mut() {
                *value = put(terms, *value, &binding);
            }
            values.insert(left, right);
        }
    }
    Err("two patterns are too large to compare")
}

/// The conditions, and what they say of their parts.
pub(super) fn facts(terms: &Terms, conditions: &[Condition]) -> Vec<Condition> {
    let mut facts = indexmap::IndexSet::<Condition>::from_iter(conditions.iter().copied());
    let mut done = 0;
    while let Some(&(formula, truth)) = facts.get_index(done) {
        done += 1;
        let head = terms.head(formula);
        let parts = terms.args(formula);
        if head == Symbol::NOT {
            facts.insert((parts[0], !truth));
        } else if head == Symbol::AND.under_sign(truth) {
            facts.extend(parts.iter().map(|&part| (part, truth)));
        }
    }
    facts.into_iter().collect()
}

/// Whether one of the facts is false, or two contradict each other.
fn are_exclusive(problem: &Problem, terms: &mut Terms, facts: &[Condition]) -> bool {
    let oriented = |&(formula, truth): &Condition| (terms.oriented(formula), truth);
    let facts: Vec<Condition> = facts.iter().map(oriented).collect();
    let signature = &problem.signature;
    let is_false = |&(formula, truth): &Condition| {
        let Some([left, right]) = terms.sides(formula) else {
            return false;
        };
        match [left, right].map(|side| problem.constructor_of(signature, terms, side)) {
            [Some(one), Some(other)] if one != other => truth,
            _ => left == right && !truth,
        }
    };
    let is_denied = |&(formula, truth): &Condition| facts.contains(&(formula, !truth));
    if facts.iter().any(|fact| is_false(fact) || is_denied(fact)) {
        return true;
    }
    let mut polynomials = Polynomials::default();
    let mut comparisons = Vec::new();
    for &(atom, truth) in &facts {
        if let Ok(read) = comparison(
            &mut polynomials,
            signature,
            terms,
            Literal::new(atom, truth),
        ) {
            comparisons.push(rounded(read.0, read.1));
        }
    }
    comparisons.iter().any(|(polynomial, relation)| {
        comparisons.iter().any(|(other, other_relation)| {
            let is_equation = *other_relation == Relation::Equal;
            let factors = [Number::ONE, Number::NEG_ONE];
            factors[..=usize::from(is_equation)].iter().any(|factor| {
                let mut sum = polynomial.clone();
                sum.add_multiple(other, factor);
                let total = sum.as_constant().zip(relation.plus(*other_relation).ok());
                total.is_some_and(|(value, relation)| !relation.holds_of(&value))
            })
        })
    })
}
