//! An arithmetic step as the comparisons that it adds up.

use mep_kernel::check::{Relation, Summand, summands};
use mep_kernel::logic::{Number, Operator, Signature, Term, Terms};

/// The comparisons, each times its coefficient, come to `0 relation total`, which is false.
pub(in crate::output) struct Sum {
    pub coefficients: Vec<Number>,
    pub relation: Relation,
    pub total: Number,
}

/// Also gives the comparisons, each with whether it was rounded. All coefficients are positive.
pub(super) fn of_step(
    signature: &Signature,
    terms: &mut Terms,
    clause: Term,
    coefficients: &[Number],
) -> (Sum, Vec<(Term, bool)>) {
    let mut sum = Sum {
        coefficients: Vec::new(),
        relation: Relation::Equal,
        total: Number::ZERO,
    };
    let mut comparisons = Vec::new();
    let summands = summands(signature, terms, clause).expect("the kernel has seen the step");
    for (mut summand, coefficient) in summands.into_iter().zip(coefficients) {
        sum.relation = sum.relation.max(summand.relation);
        sum.total += coefficient * &summand.constant;
        if *coefficient < Number::ZERO {
            summand.sides.reverse();
        }
        sum.coefficients.push(coefficient.clone().max(-coefficient));
        comparisons.push((
            comparison(signature, terms, &summand),
            summand.gap.is_some(),
        ));
    }
    (sum, comparisons)
}

fn comparison(signature: &Signature, terms: &mut Terms, summand: &Summand) -> Term {
    let sort = summand.sort;
    let kind = signature.number_kind(sort).expect("numbers are compared");
    let symbol = |operator| signature.operator(operator, sort).expect("numbers have it");
    let [mut lesser, mut greater] = summand.sides;
    let gap = summand.gap.as_ref().filter(|gap| !gap.is_zero());
    match (gap, terms.number(lesser), terms.number(greater)) {
        (None, ..) => (),
        (Some(gap), Some(bound), _) => lesser = terms.numeral(kind, &(bound + gap)),
        (Some(gap), _, Some(bound)) => greater = terms.numeral(kind, &(bound - gap)),
        (Some(gap), ..) => {
            let gap = terms.numeral(kind, gap);
            lesser = terms.apply(symbol(Operator::Add), &[lesser, gap]);
        }
    }
    let head = match summand.relation {
        Relation::Equal | Relation::Unequal => signature.equality(sort),
        Relation::AtLeast => symbol(Operator::LessOrEqual),
        Relation::Above => symbol(Operator::Less),
    };
    let atom = terms.apply(head, &[lesser, greater]);
    match summand.relation {
        Relation::Unequal => terms.not(atom),
        _ => atom,
    }
}
