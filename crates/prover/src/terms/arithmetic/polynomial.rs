//! From arithmetic terms to polynomials, and back.

use super::Arithmetic;
use mep_base::descend;
use mep_kernel::check::MAX_PRODUCT;
use mep_kernel::logic::{Number, Operator, Sort, Term};
use smallvec::{SmallVec, smallvec};

#[derive(Clone)]
pub(super) struct Monomial {
    /// Sorted, and not empty.
    pub factors: SmallVec<[Term; 2]>,
    /// Not zero.
    pub coefficient: Number,
}

#[derive(Clone, Default)]
pub(super) struct Polynomial {
    /// In the order in which they were met.
    pub monomials: Vec<Monomial>,
    pub constant: Number,
}

pub(super) fn magnitude(number: &Number) -> Number {
    if *number < Number::ZERO {
        -number
    } else {
        number.clone()
    }
}

/// The greatest number of which both are whole multiples.
pub(super) fn common_divisor(one: &Number, other: &Number) -> Number {
    if one.is_int() && other.is_one() {
        return Number::ONE;
    }
    let mut pair = (magnitude(one), magnitude(other));
    while !pair.1.is_zero() && pair.0 != pair.1 {
        let rest = &pair.0 - &pair.1 * (&pair.0 / &pair.1).floor();
        pair = (pair.1, rest);
    }
    pair.0
}

/// Most factors are 1 or -1, and a product of rationals takes two greatest common divisors.
fn times(number: &Number, factor: &Number) -> Number {
    if factor.is_one() {
        number.clone()
    } else if *factor == Number::NEG_ONE {
        -number
    } else {
        number * factor
    }
}

impl Polynomial {
    fn add_monomial(&mut self, factors: &[Term], coefficient: Number) {
        if factors.is_empty() {
            self.constant += coefficient;
        } else if let Some(place) = self.place(factors) {
            self.monomials[place].coefficient += coefficient;
            if self.monomials[place].coefficient.is_zero() {
                self.monomials.remove(place);
            }
        } else if !coefficient.is_zero() {
            self.monomials.push(Monomial {
                factors: factors.into(),
                coefficient,
            });
        }
    }

    fn place(&self, factors: &[Term]) -> Option<usize> {
        let has_factors = |monomial: &Monomial| *monomial.factors == *factors;
        self.monomials.iter().position(has_factors)
    }

    pub fn coefficient(&self, factors: &[Term]) -> Option<&Number> {
        Some(&self.monomials[self.place(factors)?].coefficient)
    }

    /// The monomials, and the constant unless it is zero.
    fn parts(&self) -> impl Iterator<Item = (&[Term], &Number)> {
        let constant = (!self.constant.is_zero()).then_some((&[][..], &self.constant));
        self.monomials
            .iter()
            .map(|monomial| (&monomial.factors[..], &monomial.coefficient))
            .chain(constant)
    }

    pub fn add_multiple(&mut self, other: &Self, factor: &Number) {
        for (factors, coefficient) in other.parts() {
            self.add_monomial(factors, times(coefficient, factor));
        }
    }

    /// The divisor is not zero.
    pub fn divide(&mut self, divisor: &Number) {
        if divisor.is_one() {
            return;
        }
        let inverse = Number::ONE / divisor;
        for monomial in &mut self.monomials {
            monomial.coefficient = times(&monomial.coefficient, &inverse);
        }
        self.constant = times(&self.constant, &inverse);
    }

    /// The common divisor of the monomials' coefficients.
    pub fn content(&self) -> Number {
        self.monomials.iter().fold(Number::ZERO, |unit, monomial| {
            common_divisor(&monomial.coefficient, &unit)
        })
    }

    /// Repeated squaring makes numbers that no memory holds, so those past 2¹⁰²⁴ are not written.
    pub fn is_huge(&self) -> bool {
        self.parts().any(|(_, number)| {
            number.numerator().to_f64().value().is_infinite()
                || number.denominator().to_f64().value().is_infinite()
        })
    }

    fn degree(&self) -> usize {
        let degrees = self.parts().map(|(factors, _)| factors.len());
        degrees.max().unwrap_or(0)
    }

    /// None if the kernel takes it for one unknown.
    fn product(&self, other: &Self) -> Option<Self> {
        let count = self.parts().count() * other.parts().count();
        let is_linear = self.monomials.is_empty() || other.monomials.is_empty();
        if !is_linear && count.max(self.degree() + other.degree()) > MAX_PRODUCT {
            return None;
        }
        let mut result = Self::default();
        for (left, left_coefficient) in self.parts() {
            for (right, right_coefficient) in other.parts() {
                let mut factors = [left, right].concat();
                factors.sort_unstable();
                result.add_monomial(&factors, times(left_coefficient, right_coefficient));
            }
        }
        Some(result)
    }
}

impl Arithmetic<'_> {
    pub(super) fn polynomial(&mut self, term: Term) -> Polynomial {
        let size = self.derivation.terms.size(term);
        descend(size, || self.expand(term)).unwrap_or_else(|| Polynomial {
            monomials: vec![Monomial {
                factors: smallvec![term],
                coefficient: Number::ONE,
            }],
            constant: Number::ZERO,
        })
    }

    /// None if the term is an unknown.
    fn expand(&mut self, term: Term) -> Option<Polynomial> {
        if term.is_variable() {
            return None;
        }
        let head = self.derivation.terms.head(term);
        if let Some(constant) = head.number() {
            return Some(Polynomial {
                monomials: Vec::new(),
                constant,
            });
        }
        let operator = self.derivation.signature.operator_of(head)?;
        let args = self.derivation.terms.copy_args(term);
        let mut result;
        match operator {
            Operator::Add => {
                result = self.polynomial(args[0]);
                result.add_multiple(&self.polynomial(args[1]), &Number::ONE);
            }
            Operator::Subtract => {
                result = self.polynomial(args[0]);
                result.add_multiple(&self.polynomial(args[1]), &Number::NEG_ONE);
            }
            Operator::Negate => {
                result = self.polynomial(args[0]);
                result.divide(&Number::NEG_ONE);
            }
            Operator::Multiply => {
                result = self
                    .polynomial(args[0])
                    .product(&self.polynomial(args[1]))?;
            }
            Operator::Divide => {
                let divisor = self.polynomial(args[1]);
                if !divisor.monomials.is_empty() || divisor.constant.is_zero() {
                    return None;
                }
                result = self.polynomial(args[0]);
                result.divide(&divisor.constant);
            }
            Operator::FromInteger => {
                result = self.polynomial(args[0]);
                self.convert(&mut result, self.derivation.signature[head].result);
            }
            _ => return None,
        }
        Some(result)
    }

    /// Makes a polynomial over integers one over rationals or reals.
    pub(super) fn convert(&mut self, polynomial: &mut Polynomial, sort: Sort) {
        for monomial in &mut polynomial.monomials {
            for factor in &mut monomial.factors {
                *factor = self.apply(Operator::FromInteger, sort, &[*factor]);
            }
            monomial.factors.sort_unstable();
        }
    }

    pub(super) fn product(&mut self, sort: Sort, factors: &[Term]) -> Term {
        factors[1..].iter().fold(factors[0], |product, &factor| {
            self.apply(Operator::Multiply, sort, &[product, factor])
        })
    }

    /// Writes `a + 2 * b - c + k`. The constant is outermost, so that `X + 1` matches many sums.
    pub(super) fn sum(&mut self, sort: Sort, polynomial: &Polynomial) -> Term {
        let mut summands: SmallVec<[(Term, &Number); 4]> = SmallVec::new();
        for monomial in &polynomial.monomials {
            summands.push((self.product(sort, &monomial.factors), &monomial.coefficient));
        }
        // Those with variables keep their order, which a renaming then does not upset.
        summands.sort_by_key(|&(term, coefficient)| {
            (
                *coefficient < Number::ZERO,
                term.is_ground().then_some(term),
            )
        });
        let mut sum = None;
        for (mut summand, coefficient) in summands {
            let multiple = magnitude(coefficient);
            if !multiple.is_one() {
                let multiple = self.numeral(sort, &multiple);
                summand = self.apply(Operator::Multiply, sort, &[multiple, summand]);
            }
            sum = Some(match (sum, *coefficient > Number::ZERO) {
                (None, true) => summand,
                (None, false) => self.apply(Operator::Negate, sort, &[summand]),
                (Some(sum), true) => self.apply(Operator::Add, sort, &[sum, summand]),
                (Some(sum), false) => self.apply(Operator::Subtract, sort, &[sum, summand]),
            });
        }
        match sum {
            Some(sum) if polynomial.constant.is_zero() => sum,
            Some(sum) => {
                let constant = self.numeral(sort, &polynomial.constant);
                self.apply(Operator::Add, sort, &[sum, constant])
            }
            None => self.numeral(sort, &polynomial.constant),
        }
    }
}
