//! Expressions. All values are 32-bit integers, and none has a side effect.

use super::Receive;
use mep_base::deep;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expression {
    Constant(i32),
    Load(Reference),
    Binary(Operator, Box<Expression>, Box<Expression>),
    /// The condition, and the values if it holds and if not.
    Conditional(Box<[Expression; 3]>),
    Length(Box<Expression>),
    IsFull(Box<Expression>),
    Poll(Box<Receive>),
    Predefined(Predefined),
    /// Of the process with this number.
    OfProcess(Attribute, Box<Expression>),
    /// A local variable of the process with this number, or zero if that has none such.
    Remote(Box<Expression>, Reference),
    /// The least number of a process of this proctype, or else -1.
    FirstProcess(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reference {
    pub variable: usize,
    /// One for each dimension.
    pub indices: Vec<Expression>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predefined {
    Timeout,
    Pid,
    ProcessCount,
    Last,
    /// `np_`: the system can move, and no process is at a `progress` label.
    NoProgress,
    /// Some process is at an `accept` label.
    Accepting,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    Enabled,
    PcValue,
    Priority,
    /// Whether it stands at this one of the program's labels.
    At(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    /// These two do not evaluate their right side if the left decides.
    And,
    Or,
}

impl Operator {
    /// None for a division by zero.
    pub fn apply(self, left: i32, right: i32) -> Option<i32> {
        Some(match self {
            Self::Divide | Self::Remainder if right == 0 => return None,
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide => left.wrapping_div(right),
            Self::Remainder => left.wrapping_rem(right),
            Self::BitAnd => left & right,
            Self::BitOr => left | right,
            Self::BitXor => left ^ right,
            Self::ShiftLeft => left.wrapping_shl(right as u32),
            Self::ShiftRight => left.wrapping_shr(right as u32),
            Self::Equal => (left == right).into(),
            Self::Unequal => (left != right).into(),
            Self::Less => (left < right).into(),
            Self::AtMost => (left <= right).into(),
            Self::Greater => (left > right).into(),
            Self::AtLeast => (left >= right).into(),
            Self::And => (left != 0 && right != 0).into(),
            Self::Or => (left != 0 || right != 0).into(),
        })
    }

    /// The result, if the left side alone gives it.
    pub fn short_circuit(self, left: i32) -> Option<i32> {
        match self {
            Self::And if left == 0 => Some(0),
            Self::Or if left != 0 => Some(1),
            _ => None,
        }
    }
}

impl Expression {
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, left.into(), right.into())
    }

    pub fn is_zero(self) -> Self {
        Self::binary(Operator::Equal, self, Self::Constant(0))
    }

    pub fn constant(&self) -> Option<i32> {
        match self {
            Self::Constant(value) => Some(*value),
            _ => None,
        }
    }

    /// Calls `visit` on it and on all that it is made of.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        visit(self);
        let parts: Vec<&Self> = match self {
            Self::Constant(_) | Self::Predefined(_) | Self::FirstProcess(_) => return,
            Self::Load(reference) => reference.indices.iter().collect(),
            Self::Binary(_, left, right) => vec![left, right],
            Self::Conditional(parts) => parts.iter().collect(),
            Self::Length(part) | Self::IsFull(part) | Self::OfProcess(_, part) => vec![part],
            Self::Poll(receive) => receive.expressions(),
            Self::Remote(process, reference) => {
                reference.indices.iter().chain([&**process]).collect()
            }
        };
        deep(|| parts.into_iter().for_each(|part| part.walk(visit)));
    }

    /// Computes the parts that are constant. `known` may give the value of a part whose own parts are done.
    pub fn fold(&mut self, known: &dyn Fn(&Self) -> Option<i32>) {
        deep(|| {
            for part in self.parts_mut() {
                part.fold(known);
            }
        });
        let value = match self {
            Self::Binary(operator, left, right) => left.constant().and_then(|left| {
                let by_both = || operator.apply(left, right.constant()?);
                operator.short_circuit(left).or_else(by_both)
            }),
            Self::Conditional(parts) => {
                if let Some(truth) = parts[0].constant() {
                    let taken = &mut parts[if truth != 0 { 1 } else { 2 }];
                    *self = std::mem::replace(taken, Self::Constant(0));
                }
                None
            }
            _ => known(self),
        };
        if let Some(value) = value {
            *self = Self::Constant(value);
        }
    }

    fn parts_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Binary(_, left, right) => vec![left, right],
            Self::Conditional(parts) => parts.iter_mut().collect(),
            Self::Load(reference) => reference.indices.iter_mut().collect(),
            Self::Remote(process, reference) => {
                let indices = reference.indices.iter_mut();
                indices.chain([&mut **process]).collect()
            }
            Self::Poll(receive) => receive.expressions_mut(),
            Self::Length(part) | Self::IsFull(part) | Self::OfProcess(_, part) => vec![part],
            Self::Constant(_) | Self::Predefined(_) | Self::FirstProcess(_) => Vec::new(),
        }
    }
}

impl Reference {
    /// The cell, if all indices are constants within their bounds.
    pub fn cell(&self, dimensions: &[usize]) -> Option<usize> {
        let mut pairs = self.indices.iter().zip(dimensions);
        pairs.try_fold(0, |cell, (index, &length)| {
            let index = usize::try_from(index.constant()?).ok()?;
            (index < length).then_some(cell * length + index)
        })
    }
}
