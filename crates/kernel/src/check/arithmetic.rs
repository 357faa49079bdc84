//! The one rule for arithmetic: a sum of comparisons that comes to a false one (Farkas, 1902).

use super::polynomial::{Polynomial, Polynomials};
use super::{Checker, Verdict, require};
use crate::logic::{Literal, Number, Operator, Signature, Sort, Term, Terms};
use dashu_base::Gcd;

/// How a polynomial compares with zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    Equal,
    Unequal,
    AtLeast,
    Above,
}

impl Relation {
    pub(super) fn holds_of(self, value: &Number) -> bool {
        match self {
            Self::Equal => value.is_zero(),
            Self::Unequal => !value.is_zero(),
            Self::AtLeast => *value >= Number::ZERO,
            Self::Above => *value > Number::ZERO,
        }
    }

    /// What is known of the sum of two polynomials.
    pub(super) fn plus(self, other: Self) -> Verdict<Self> {
        match (self, other) {
            (Self::Equal, relation) | (relation, Self::Equal) => Ok(relation),
            (Self::Unequal, _) | (_, Self::Unequal) => {
                Err("a disequation is added to more than equations")
            }
            (Self::AtLeast, Self::AtLeast) => Ok(Self::AtLeast),
            (Self::Above, _) | (_, Self::Above) => Ok(Self::Above),
        }
    }
}

impl Checker<'_> {
    /// ```text
    /// ─────────────  c₁·¬L₁ + … + cₙ·¬Lₙ is a false comparison of numbers, such as 0 ≥ 1
    ///  L₁ ∨ … ∨ Lₙ
    /// ```
    ///
    /// Each `¬Lᵢ` is read as a polynomial that is =, ≠, ≥ or > zero: its greater side minus its lesser one,
    /// or its right side minus its left one. Over integers it is rounded first, so `2x > 1` is `2x ≥ 2`.
    /// No `cᵢ` is zero, and that of an inequality is positive.
    pub(super) fn sum(&mut self, coefficients: &[Number], conclusion: Term) -> Verdict {
        let literals = self
            .terms
            .as_clause(conclusion)
            .ok_or("the formula is not a clause")?;
        require(
            literals.len() == coefficients.len(),
            "not each literal has a coefficient",
        )?;
        let mut total = Polynomial::default();
        let mut total_relation = Relation::Equal;
        for (literal, coefficient) in literals.into_iter().zip(coefficients) {
            let (polynomial, relation, _) = comparison(
                &mut self.polynomials,
                &self.derivation.signature,
                &self.terms,
                literal.negated(),
            )?;
            let allowed = match relation {
                Relation::Equal | Relation::Unequal => Relation::Unequal,
                Relation::AtLeast | Relation::Above => Relation::Above,
            };
            require(
                allowed.holds_of(coefficient),
                "a coefficient has the wrong sign",
            )?;
            let (polynomial, relation) = rounded(polynomial, relation);
            total.add_multiple(&polynomial, coefficient);
            total_relation = total_relation.plus(relation)?;
        }
        let value = total.as_constant().ok_or("the unknowns do not cancel")?;
        require(
            !total_relation.holds_of(&value),
            "the sum is no contradiction",
        )
    }
}

/// The lesser side of a comparison, or its left one, and the other.
type Sides = [Term; 2];

pub(super) fn comparison(
    polynomials: &mut Polynomials,
    signature: &Signature,
    terms: &Terms,
    literal: Literal,
) -> Verdict<(Polynomial, Relation, Sides)> {
    let head = terms.head(literal.atom);
    let (relation, is_reversed) = match (signature.operator_of(head), literal.positive) {
        (Some(Operator::Less), true) => (Relation::Above, false),
        (Some(Operator::Less), false) => (Relation::AtLeast, true),
        (Some(Operator::LessOrEqual), true) => (Relation::AtLeast, false),
        (Some(Operator::LessOrEqual), false) => (Relation::Above, true),
        (None, true) if head.is_equality() => (Relation::Equal, false),
        (None, false) if head.is_equality() => (Relation::Unequal, false),
        _ => return Err("a literal is not a comparison"),
    };
    let sort = signature[head].args[0];
    require(
        signature.number_kind(sort).is_some(),
        "a literal is not about numbers",
    )?;
    let args = terms.args(literal.atom);
    let sides = [is_reversed, !is_reversed].map(|second| args[usize::from(second)]);
    let [lesser, greater] = sides.map(|side| polynomials.of(signature, terms, side, sort));
    let mut difference = Polynomial::clone(&greater);
    difference.add_multiple(&lesser, &Number::NEG_ONE);
    Ok((difference, relation, sides))
}

/// A negated literal as a sum reads it. It is for printers.
pub struct Summand {
    pub sides: Sides,
    pub sort: Sort,
    /// After rounding.
    pub relation: Relation,
    /// None unless it was rounded: what that added to the lesser side of an inequality.
    pub gap: Option<Number>,
    /// What it adds to the sum, once the unknowns cancel.
    pub constant: Number,
}

/// None unless the clause is one of comparisons. It must be well formed.
pub fn summands(signature: &Signature, terms: &Terms, clause: Term) -> Option<Vec<Summand>> {
    let mut polynomials = Polynomials::default();
    let summand = |literal: Literal| {
        let (exact, before, sides) =
            comparison(&mut polynomials, signature, terms, literal.negated()).ok()?;
        let (polynomial, relation) = rounded(exact.clone(), before);
        let constant = polynomial.constant_part();
        let gap = match relation {
            Relation::AtLeast => exact.constant_part() - &constant,
            _ => Number::ZERO,
        };
        Some(Summand {
            sides,
            sort: signature[terms.head(literal.atom)].args[0],
            relation,
            gap: (polynomial != exact).then_some(gap),
            constant,
        })
    };
    terms.as_clause(clause)?.into_iter().map(summand).collect()
}

/// Over integers, all of a polynomial but its constant is a multiple of its coefficients' greatest common divisor.
pub(super) fn rounded(mut polynomial: Polynomial, relation: Relation) -> (Polynomial, Relation) {
    let coefficients = polynomial.integer_coefficients().unwrap_or_default();
    let Some(first) = coefficients.first() else {
        return (polynomial, relation);
    };
    let unit = coefficients
        .iter()
        .fold((*first).clone(), |unit, next| common_divisor(&unit, next));
    let constant = polynomial.constant_part();
    let units = &constant / &unit;
    let rounded_units = match relation {
        Relation::Equal if !units.is_int() => return (Polynomial::constant(Number::ONE), relation),
        Relation::Equal | Relation::Unequal => return (polynomial, relation),
        Relation::AtLeast => units.floor(),
        Relation::Above => units.ceil() - 1,
    };
    polynomial.add_multiple(
        &Polynomial::constant(unit * rounded_units - constant),
        &Number::ONE,
    );
    (polynomial, Relation::AtLeast)
}

/// The greatest number of which both are whole multiples. It is positive, since neither is zero.
fn common_divisor(one: &Number, other: &Number) -> Number {
    let numerator =
        (one.numerator() * other.denominator()).gcd(other.numerator() * one.denominator());
    Number::from_parts(numerator.into(), one.denominator() * other.denominator())
}
