//! Code that computes values.

use super::Compiler;
use super::conditions::comparison;
use crate::machine::code::{Op, Operands, Question, Register};
use crate::machine::memory::COUNT;
use crate::program::{Attribute, Expression, Operator, Predefined};
use mep_base::deep;

/// A constant plus multiples of other expressions.
#[derive(Default)]
pub struct Sum<'e> {
    pub constant: i32,
    pub terms: Vec<(i32, &'e Expression)>,
}

impl<'e> Sum<'e> {
    pub fn of(expression: &'e Expression) -> Self {
        let mut sum = Self::default();
        sum.add(1, expression);
        sum
    }

    fn add(&mut self, factor: i32, expression: &'e Expression) {
        deep(|| match expression {
            Expression::Constant(value) => {
                self.constant = self.constant.wrapping_add(factor.wrapping_mul(*value))
            }
            Expression::Binary(operator @ (Operator::Add | Operator::Subtract), left, right) => {
                self.add(factor, left);
                let is_negative = *operator == Operator::Subtract;
                self.add(
                    if is_negative {
                        factor.wrapping_neg()
                    } else {
                        factor
                    },
                    right,
                );
            }
            Expression::Binary(Operator::Multiply, other, by)
            | Expression::Binary(Operator::Multiply, by, other)
                if let Some(by) = by.constant() =>
            {
                self.add(factor.wrapping_mul(by), other);
            }
            _ => self.terms.push((factor, expression)),
        })
    }
}

impl Compiler<'_> {
    /// Gives the register that has the value. It stays taken until the caller frees it.
    pub fn value(&mut self, expression: &Expression) -> Register {
        if let Some(value) = expression.constant() {
            return self.out.constant(value);
        }
        let to = self.out.temporaries(1);
        self.compute(to, expression);
        to
    }

    pub fn compute(&mut self, to: Register, expression: &Expression) {
        let free = self.out.free;
        let sum = Sum::of(expression);
        match (sum.constant, &sum.terms[..]) {
            (0, [(1, term)]) if self.byte(term).is_none() => deep(|| self.term(to, term)),
            _ => self.add_up(to, &sum),
        }
        self.out.free = free;
    }

    fn add_up(&mut self, to: Register, Sum { constant, terms }: &Sum) {
        let mut sum = self.out.constant(*constant);
        for &(factor, term) in terms {
            let free = self.out.free;
            let op = match self.byte(term) {
                Some(address) => Op::AddByte {
                    to,
                    sum,
                    address,
                    factor,
                },
                None => {
                    let right = self.value(term);
                    if factor.unsigned_abs() != 1 {
                        let left = self.out.constant(factor);
                        self.out.emit(Op::Multiply(Operands {
                            to: right,
                            left,
                            right,
                        }));
                    }
                    let operands = Operands {
                        to,
                        left: sum,
                        right,
                    };
                    if factor == -1 {
                        Op::Subtract(operands)
                    } else {
                        Op::Add(operands)
                    }
                }
            };
            self.out.emit(op);
            self.out.free = free;
            sum = to;
        }
        if terms.is_empty() {
            self.out.emit(Op::Copy { to, from: sum });
        }
    }

    /// The address of an expression that is one byte of the memory.
    pub fn byte(&self, expression: &Expression) -> Option<u16> {
        match expression {
            Expression::Load(reference) => self.byte_cell(reference),
            Expression::Length(channel) => {
                self.layout.queues[self.fixed_queue(channel)?].length.byte()
            }
            Expression::Predefined(Predefined::ProcessCount) => Some(COUNT),
            Expression::Predefined(Predefined::Last) => Some(self.layout.last),
            Expression::Predefined(Predefined::Timeout)
                if self.frame.is_some() || self.staged.is_some() =>
            {
                Some(self.layout.timeout)
            }
            _ => None,
        }
    }

    fn term(&mut self, to: Register, expression: &Expression) {
        match expression {
            Expression::Constant(_) => self.compute(to, expression),
            Expression::Load(reference) => {
                self.load(to, reference, &self.storage(reference.variable))
            }
            Expression::Binary(Operator::And | Operator::Or, ..)
            | Expression::IsFull(_)
            | Expression::Poll(_) => {
                self.choose(
                    to,
                    expression,
                    &Expression::Constant(1),
                    &Expression::Constant(0),
                );
            }
            Expression::Conditional(parts) => self.choose(to, &parts[0], &parts[1], &parts[2]),
            Expression::Binary(operator, left, right) => self.operation(to, *operator, left, right),
            Expression::Length(channel) => {
                let queue = self.queue(channel);
                self.out.emit(Op::Length { to, queue });
            }
            Expression::Predefined(predefined) => self.predefined(to, *predefined),
            Expression::OfProcess(attribute, pid) => self.attribute(to, *attribute, pid),
            Expression::Remote(pid, reference) => self.load_remote(to, pid, reference),
            Expression::FirstProcess(proctype) => {
                self.ask(to, to, Question::FirstProcess(*proctype as u32))
            }
        }
    }

    fn choose(
        &mut self,
        to: Register,
        condition: &Expression,
        then: &Expression,
        otherwise: &Expression,
    ) {
        let second = self.out.label();
        let end = self.out.label();
        self.jump_if(condition, false, second);
        self.compute(to, then);
        self.out.emit(Op::Jump(end));
        self.out.bind(second);
        self.compute(to, otherwise);
        self.out.bind(end);
    }

    fn operation(
        &mut self,
        to: Register,
        operator: Operator,
        left: &Expression,
        right: &Expression,
    ) {
        let (operator, is_swapped) = comparison(operator, true).unwrap_or((operator, false));
        let (left, right) = if is_swapped {
            (right, left)
        } else {
            (left, right)
        };
        let operands = Operands {
            to,
            left: self.value(left),
            right: self.value(right),
        };
        self.out.emit(match operator {
            Operator::Add => Op::Add(operands),
            Operator::Subtract => Op::Subtract(operands),
            Operator::Multiply => Op::Multiply(operands),
            Operator::Divide => Op::Divide(operands),
            Operator::Remainder => Op::Remainder(operands),
            Operator::BitAnd => Op::BitAnd(operands),
            Operator::BitOr => Op::BitOr(operands),
            Operator::BitXor => Op::BitXor(operands),
            Operator::ShiftLeft => Op::ShiftLeft(operands),
            Operator::ShiftRight => Op::ShiftRight(operands),
            Operator::Equal => Op::Equal(operands),
            Operator::Unequal => Op::Unequal(operands),
            Operator::Less => Op::Less(operands),
            Operator::AtMost => Op::AtMost(operands),
            Operator::Greater | Operator::AtLeast | Operator::And | Operator::Or => {
                unreachable!("these are swapped, or become jumps")
            }
        });
    }

    pub fn ask(&mut self, to: Register, argument: Register, question: Question) {
        self.out.emit(Op::Ask {
            to,
            argument,
            question,
        });
    }

    fn predefined(&mut self, to: Register, predefined: Predefined) {
        match predefined {
            // An instance's own number is a constant, so this is that of the process that is being set up.
            Predefined::Pid => {
                let sum = self.out.constant(-1);
                self.out.emit(Op::AddByte {
                    to,
                    sum,
                    address: COUNT,
                    factor: 1,
                });
            }
            Predefined::Timeout => self.ask(to, to, Question::IsStuck),
            Predefined::NoProgress => self.ask(to, to, Question::NoProgress),
            Predefined::Accepting => self.ask(to, to, Question::IsAccepting),
            Predefined::ProcessCount | Predefined::Last => unreachable!("these are bytes"),
        }
    }

    fn attribute(&mut self, to: Register, attribute: Attribute, pid: &Expression) {
        let index = self.value(pid);
        let question = match attribute {
            Attribute::Enabled => Question::IsEnabled,
            Attribute::PcValue => Question::PcValue,
            Attribute::At(label) => Question::IsAt(label as u32),
            Attribute::Priority => {
                self.check_process(index);
                let priorities = self.layout.priorities;
                let (address, length) = (priorities.address, priorities.cells);
                return self.out.emit(Op::LoadByteAt {
                    to,
                    address,
                    index,
                    length,
                });
            }
        };
        self.ask(to, index, question);
    }

    pub fn check_process(&mut self, index: Register) {
        let length = self.value(&Expression::Predefined(Predefined::ProcessCount));
        self.out.emit(Op::Check { index, length });
    }
}
