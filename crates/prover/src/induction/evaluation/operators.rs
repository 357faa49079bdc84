//! Equality, selectors, arrays and arithmetic on values that may have holes.

use super::{Evaluator, first_hole, unknown};
use mep_base::deep;
use mep_kernel::logic::{Number, Operator, Symbol, Term};

/// A larger number would stay in the kernel's table of numerals for good.
const MAX_NUMBER: i32 = 1 << 26;
/// Values with holes are compared as trees.
const MAX_COMPARED: u32 = 10_000;

impl Evaluator {
    pub(super) fn equal(&mut self, left: Term, right: Term) -> Term {
        self.work += 1;
        if left.is_variable() || right.is_variable() {
            return first_hole(left, right);
        } else if left == right && left.is_ground() {
            return self.truth(true);
        }
        let head = self.values.head(left);
        let is_array = !head.is_numeral() && self.signature.operator_of(head).is_some();
        if is_array
            || self.values.size(left) > MAX_COMPARED && !(left.is_ground() && right.is_ground())
        {
            return unknown();
        } else if head != self.values.head(right) || left.is_ground() && right.is_ground() {
            return self.truth(false);
        }
        let mut result = self.truth(true);
        for place in 0..self.values.args(left).len() {
            let [left, right] = [left, right].map(|side| self.values.args(side)[place]);
            let equal = deep(|| self.equal(left, right));
            if equal == self.truth(false) {
                return equal;
            }
            result = first_hole(result, equal);
        }
        result
    }

    pub(super) fn operate(&mut self, operator: Operator, head: Symbol, args: &[Term]) -> Term {
        if let Some(hole) = args
            .iter()
            .copied()
            .reduce(first_hole)
            .filter(|it| it.is_variable())
        {
            return hole;
        }
        let result = match operator {
            Operator::Selector { constructor, place } => {
                let fits = self.values.head(args[0]) == constructor;
                fits.then(|| self.values.args(args[0])[place as usize])
            }
            Operator::Select => Some(self.select(args[0], args[1])),
            Operator::Opaque => Some(unknown()),
            _ => self.calculate(operator, head, args),
        };
        result.unwrap_or_else(|| {
            let call = self.values.apply(head, args);
            self.open(call)
        })
    }

    fn select(&mut self, mut array: Term, index: Term) -> Term {
        while !array.is_variable() {
            let [below, written, element] = *self.values.args(array) else {
                return self.values.args(array)[0];
            };
            array = match self.equal(written, index) {
                same if same == self.truth(true) => return element,
                same if same == self.truth(false) => below,
                hole => hole,
            };
        }
        array
    }

    /// None where the result is left open.
    fn calculate(&mut self, operator: Operator, head: Symbol, args: &[Term]) -> Option<Term> {
        self.work += 6;
        let left = self.values.number(args[0])?;
        let right = self.values.number(args[args.len() - 1])?;
        let quotient = || match right > Number::ZERO {
            true => Number::from((&left / &right).floor()),
            false => Number::from((&left / &right).ceil()),
        };
        let result = match operator {
            Operator::Less => return Some(self.truth(left < right)),
            Operator::LessOrEqual => return Some(self.truth(left <= right)),
            Operator::Add => left + right,
            Operator::Subtract => left - right,
            Operator::Multiply => left * right,
            Operator::Negate => -left,
            Operator::FromInteger => left,
            Operator::Floor => left.floor().into(),
            _ if right.is_zero() => return None,
            Operator::Divide => left / right,
            Operator::Quotient => quotient(),
            _ => &left - &right * quotient(),
        };
        let small = i32::try_from(result.numerator()).ok();
        if !result.is_int() || !small.is_some_and(|it| (-MAX_NUMBER..MAX_NUMBER).contains(&it)) {
            return Some(unknown());
        }
        let sort = self.signature[head].result;
        Some(self.domains.numeral(&mut self.values, sort, &result))
    }
}
