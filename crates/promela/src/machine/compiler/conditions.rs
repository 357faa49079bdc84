//! Code that jumps on a condition.

use super::Compiler;
use crate::machine::code::{Op, Target};
use crate::program::{Expression, Operator};
use mep_base::deep;

/// A comparison as one of `==`, `!=`, `<` and `<=`, with whether its sides are swapped.
pub fn comparison(operator: Operator, truth: bool) -> Option<(Operator, bool)> {
    use Operator::*;
    Some(match (operator, truth) {
        (Equal, true) | (Unequal, false) => (Equal, false),
        (Equal, false) | (Unequal, true) => (Unequal, false),
        (Less, true) | (AtLeast, false) => (Less, false),
        (Greater, true) | (AtMost, false) => (Less, true),
        (AtMost, true) | (Greater, false) => (AtMost, false),
        (AtLeast, true) | (Less, false) => (AtMost, true),
        _ => return None,
    })
}

impl Compiler<'_> {
    /// Jumps if the condition has this truth value.
    pub fn jump_if(&mut self, condition: &Expression, truth: bool, target: Target) {
        let free = self.out.free;
        let zero = Expression::Constant(0);
        deep(|| match condition {
            Expression::Constant(value) if (*value != 0) == truth => {
                self.out.emit(Op::Jump(target))
            }
            Expression::Constant(_) => (),
            Expression::Binary(Operator::Equal, negated, right) if **right == zero => {
                self.jump_if(negated, !truth, target)
            }
            Expression::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                let deciding = *operator == Operator::Or;
                let past = self.out.label();
                self.jump_if(
                    left,
                    deciding,
                    if deciding == truth { target } else { past },
                );
                self.jump_if(right, truth, target);
                self.out.bind(past);
            }
            Expression::Binary(operator, left, right) if comparison(*operator, truth).is_some() => {
                self.compare(*operator, truth, left, right, target);
            }
            Expression::IsFull(_) | Expression::Poll(_) => {
                self.jump_on_channel(condition, truth, target)
            }
            _ => self.compare(Operator::Unequal, truth, condition, &zero, target),
        });
        self.out.free = free;
    }

    fn compare(
        &mut self,
        operator: Operator,
        truth: bool,
        left: &Expression,
        right: &Expression,
        target: Target,
    ) {
        let (operator, is_swapped) = comparison(operator, truth).expect("it is a comparison");
        let (left, right) = if is_swapped {
            (right, left)
        } else {
            (left, right)
        };
        let stays = |left, right| operator.apply(left, right) == Some(0);
        match (
            self.byte(left),
            right.constant(),
            left.constant(),
            self.byte(right),
        ) {
            (Some(address), Some(right), ..) => {
                return self.jump_unless_byte(address, |byte| stays(byte, right), target);
            }
            (.., Some(left), Some(address)) => {
                return self.jump_unless_byte(address, |byte| stays(left, byte), target);
            }
            _ => (),
        }
        let left = self.value(left);
        let right = self.value(right);
        self.out.emit(match operator {
            Operator::Equal => Op::JumpIfEqual {
                left,
                right,
                target,
            },
            Operator::Unequal => Op::JumpIfUnequal {
                left,
                right,
                target,
            },
            Operator::Less => Op::JumpIfLess {
                left,
                right,
                target,
            },
            _ => Op::JumpIfAtMost {
                left,
                right,
                target,
            },
        });
    }

    /// The values that `stay` must be a range, which may wrap round.
    pub fn jump_unless_byte(&mut self, address: u16, stays: impl Fn(i32) -> bool, target: Target) {
        let is_least = |&byte: &u8| stays(byte.into()) && !stays(byte.wrapping_sub(1).into());
        match (0..=u8::MAX).find(is_least) {
            Some(least) => {
                let span = ((0..256).filter(|&byte| stays(byte)).count() - 1) as u8;
                self.out.emit(Op::JumpUnlessByte {
                    address,
                    least,
                    span,
                    target,
                });
            }
            None if stays(0) => (),
            None => self.out.emit(Op::Jump(target)),
        }
    }
}
