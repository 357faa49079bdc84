//! Evaluation and cancellation: one form for each polynomial, and for each comparison.

use super::comparison::Comparison;
use super::{Arithmetic, compared_sort, is_ring_operator};
use mep_base::{descend, grown};
use mep_kernel::logic::{Literal, Number, Operator, Term, Terms};

/// Adding polynomials is quadratic, so larger atoms stay as they are.
const MAX_SIZE: u32 = 2_000;

/// What a literal comes to.
pub enum Value {
    Truth(bool),
    Literal(Literal),
}

/// Remembers which terms and atoms are in normal form.
#[derive(Default)]
pub struct NormalForms {
    /// By term.
    is_normal: Vec<bool>,
    pub work: u64,
}

impl NormalForms {
    /// The bank was cut back to this many terms.
    pub fn truncate(&mut self, terms: usize) {
        self.is_normal.truncate(terms);
    }

    fn is_known(&self, term: Term) -> bool {
        term.is_variable() || self.is_normal.get(term.index()) == Some(&true)
    }

    /// An equation is solved for a variable if it can be, and else for its greatest summand.
    pub fn literal(
        &mut self,
        arithmetic: &mut Arithmetic,
        literal: Literal,
        is_greater: impl FnMut(&Terms, Term, Term) -> bool,
    ) -> Value {
        if self.is_known(literal.atom) || arithmetic.derivation.terms.size(literal.atom) > MAX_SIZE
        {
            return Value::Literal(literal);
        }
        let value = if needs_polynomial(arithmetic, literal.atom) {
            let atom = self.with_args(arithmetic, literal.atom, Self::below_operators);
            self.work += 20 + 10 * u64::from(arithmetic.derivation.terms.size(atom));
            compare(arithmetic, Literal { atom, ..literal }, is_greater)
        } else {
            let atom = self.with_args(arithmetic, literal.atom, Self::term);
            Value::Literal(Literal { atom, ..literal })
        };
        if matches!(value, Value::Literal(same) if same == literal) {
            *grown(&mut self.is_normal, literal.atom.index()) = true;
        }
        value
    }

    fn with_args(
        &mut self,
        arithmetic: &mut Arithmetic,
        term: Term,
        change: fn(&mut Self, &mut Arithmetic, Term) -> Term,
    ) -> Term {
        self.work += 2;
        let mut args = arithmetic.derivation.terms.copy_args(term);
        descend(arithmetic.derivation.terms.size(term), || {
            for arg in &mut args {
                *arg = change(self, arithmetic, *arg);
            }
        });
        let terms = &mut arithmetic.derivation.terms;
        if *args == *terms.args(term) {
            term
        } else {
            terms.apply(terms.head(term), &args)
        }
    }

    /// Normalizes the unknowns of a polynomial, and leaves its shape.
    fn below_operators(&mut self, arithmetic: &mut Arithmetic, term: Term) -> Term {
        if self.is_known(term) {
            term
        } else if is_operation(arithmetic, term) {
            self.with_args(arithmetic, term, Self::below_operators)
        } else {
            self.term(arithmetic, term)
        }
    }

    pub fn term(&mut self, arithmetic: &mut Arithmetic, term: Term) -> Term {
        if self.is_known(term) {
            return term;
        }
        let head = arithmetic.derivation.terms.head(term);
        let sort = arithmetic.derivation.signature[head].result;
        let result = if is_operation(arithmetic, term) {
            let inner = self.with_args(arithmetic, term, Self::below_operators);
            self.work += 20 + 10 * u64::from(arithmetic.derivation.terms.size(inner));
            let polynomial = arithmetic.polynomial(inner);
            let sum = if polynomial.is_huge() {
                inner
            } else {
                arithmetic.sum(sort, &polynomial)
            };
            if sum != inner && arithmetic.premises.is_some() {
                let equation = arithmetic.equation(sort, [inner, sum]);
                arithmetic.note_sum(&[(Literal::new(equation, true), Number::ONE)]);
            }
            sum
        } else {
            let inner = self.with_args(arithmetic, term, Self::term);
            match arithmetic.derivation.signature.operator_of(head) {
                Some(operator @ (Operator::Quotient | Operator::Remainder)) => {
                    let args = arithmetic.derivation.terms.copy_args(inner);
                    let results = arithmetic.divide(sort, [args[0], args[1]]);
                    let wanted = usize::from(operator == Operator::Remainder);
                    results.map_or(inner, |results| results[wanted])
                }
                _ => inner,
            }
        };
        if result == term {
            *grown(&mut self.is_normal, term.index()) = true;
        }
        result
    }
}

fn is_operation(arithmetic: &Arithmetic, term: Term) -> bool {
    let derivation = &arithmetic.derivation;
    !term.is_variable() && is_ring_operator(&derivation.signature, derivation.terms.head(term))
}

/// False of most equations, in which nothing can cancel.
fn needs_polynomial(arithmetic: &Arithmetic, atom: Term) -> bool {
    let signature = &arithmetic.derivation.signature;
    let terms = &arithmetic.derivation.terms;
    let is_computed = |side: &Term| {
        side.is_ground()
            && (terms.head(*side).is_numeral()
                || matches!(
                    signature.operator_of(terms.head(*side)),
                    Some(Operator::Quotient | Operator::Remainder)
                ))
    };
    compared_sort(signature, terms, atom).is_some()
        && terms.sides(atom).is_none_or(|sides| {
            sides.iter().all(is_computed)
                || sides.iter().any(|&side| is_operation(arithmetic, side))
        })
}

fn compare(
    arithmetic: &mut Arithmetic,
    literal: Literal,
    is_greater: impl FnMut(&Terms, Term, Term) -> bool,
) -> Value {
    let comparison = arithmetic.comparison(literal);
    let comparison = comparison.expect("the literal compares numbers");
    let assumed = [(literal, Number::ONE)];
    if let Some(truth) = arithmetic.truth(&comparison) {
        if !truth {
            arithmetic.note_consequence(&assumed, &comparison.polynomial, None);
        }
        return Value::Truth(truth);
    }
    if comparison.polynomial.is_huge() {
        return Value::Literal(literal);
    }
    let subject = if comparison.is_inequality() {
        0
    } else {
        subject(arithmetic, &comparison, is_greater)
    };
    let normal = arithmetic.literal(comparison.clone(), subject);
    if normal != literal {
        arithmetic.note_consequence(&assumed, &comparison.polynomial, Some(normal));
    }
    Value::Literal(normal)
}

/// The place of the monomial that an equation is to be solved for.
fn subject(
    arithmetic: &mut Arithmetic,
    equation: &Comparison,
    mut is_greater: impl FnMut(&Terms, Term, Term) -> bool,
) -> usize {
    let mut best: Option<(usize, Term)> = None;
    for (place, monomial) in equation.polynomial.monomials.iter().enumerate() {
        let summand = arithmetic.product(equation.sort, &monomial.factors);
        if summand.is_variable() && arithmetic.solvable(equation, summand).is_some() {
            return place;
        }
        if best.is_none_or(|(_, other)| is_greater(&arithmetic.derivation.terms, summand, other)) {
            best = Some((place, summand));
        }
    }
    best.map_or(0, |(place, _)| place)
}
