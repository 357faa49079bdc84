//! Numbers whose bits are signals.

use crate::expression::{Type, Value};
use mep_circuits::{Graph, Signal};

/// In two's complement from the lowest bit up. The last bit is the sign, and stands for all higher ones.
#[derive(Clone)]
pub struct Vector(Vec<Signal>);

impl Vector {
    pub fn unsigned(bits: &[Signal]) -> Self {
        Self([bits, &[Signal::FALSE]].concat())
    }

    pub fn constant(value: Value) -> Self {
        let places = 0..=Type::scalar(value, value).width();
        let bits = places.map(|place| Signal::constant(value >> place & 1 == 1));
        Self(bits.collect()).trimmed()
    }

    /// The value with this code, which counts from the least value of the type.
    pub fn of_code(graph: &mut Graph, code: &[Signal], ty: Type) -> Self {
        if !(ty.is_word() && ty.is_signed()) {
            return Self::unsigned(code).add(graph, &Self::constant(ty.low), Signal::FALSE);
        }
        let mut bits = code.to_vec();
        bits[code.len() - 1] = !code[code.len() - 1];
        Self(bits)
    }

    /// The inverse of [`of_code`](Self::of_code).
    pub fn code(&self, graph: &mut Graph, ty: Type, width: usize) -> Vec<Signal> {
        if ty.is_word() {
            let is_sign = |place| ty.is_signed() && place == width - 1;
            return Vec::from_iter((0..width).map(|at| self.bit(at).negate_if(is_sign(at))));
        }
        let code = self.add(graph, &Self::constant(-ty.low), Signal::FALSE);
        (0..width).map(|place| code.bit(place)).collect()
    }

    fn trimmed(mut self) -> Self {
        while let [.., below, sign] = self.0[..]
            && below == sign
        {
            self.0.pop();
        }
        self
    }

    fn bit(&self, place: usize) -> Signal {
        self.0[place.min(self.0.len() - 1)]
    }

    fn sign(&self) -> Signal {
        self.bit(usize::MAX)
    }

    fn is_constant(&self) -> bool {
        self.0.iter().all(|bit| bit.as_constant().is_some())
    }

    fn pairs(&self, other: &Self) -> impl Iterator<Item = (Signal, Signal)> {
        (0..self.0.len().max(other.0.len())).map(|place| (self.bit(place), other.bit(place)))
    }

    pub fn bitwise(&self, other: &Self, mut gate: impl FnMut(Signal, Signal) -> Signal) -> Self {
        let bits = self.pairs(other).map(|(left, right)| gate(left, right));
        Self(bits.collect()).trimmed()
    }

    pub fn select(graph: &mut Graph, condition: Signal, then: &Self, otherwise: &Self) -> Self {
        then.bitwise(otherwise, |then, otherwise| {
            graph.ite(condition, then, otherwise)
        })
    }

    pub fn complement(&self) -> Self {
        Self(self.0.iter().map(|&bit| !bit).collect())
    }

    fn low_bits(&self, count: usize) -> Vec<Signal> {
        (0..count).map(|place| self.bit(place)).collect()
    }

    /// The low bits that a value of the type has.
    pub fn wrap(&self, ty: Type) -> Self {
        let mut bits = self.low_bits(ty.width() as usize);
        if !ty.is_signed() {
            bits.push(Signal::FALSE);
        }
        Self(bits).trimmed()
    }

    pub fn equals(&self, graph: &mut Graph, other: &Self) -> Signal {
        self.pairs(other)
            .fold(Signal::TRUE, |lower, (left, right)| {
                let same = graph.iff(left, right);
                graph.and(same, lower)
            })
    }

    pub fn is_less(&self, graph: &mut Graph, other: &Self) -> Signal {
        let last = self.0.len().max(other.0.len()) - 1;
        let mut is_less = Signal::FALSE;
        for (place, (left, right)) in self.pairs(other).enumerate() {
            // A set sign bit makes a number less, and any other bit makes it greater.
            let is_sign = place == last;
            is_less = majority(
                graph,
                left.negate_if(!is_sign),
                right.negate_if(is_sign),
                is_less,
            );
        }
        is_less
    }

    pub fn add(&self, graph: &mut Graph, other: &Self, mut carry: Signal) -> Self {
        let columns = self.pairs(other).chain([(self.sign(), other.sign())]);
        let digits = columns.map(|(left, right)| {
            let differ = graph.xor(left, right);
            let digit = graph.xor(differ, carry);
            carry = majority(graph, left, right, carry);
            digit
        });
        Self(digits.collect()).trimmed()
    }

    pub fn subtract(&self, graph: &mut Graph, other: &Self) -> Self {
        self.add(graph, &other.complement(), Signal::TRUE)
    }

    fn negated_if(&self, graph: &mut Graph, condition: Signal) -> Self {
        let flipped = self.0.iter().map(|&bit| graph.xor(bit, condition));
        Self(flipped.collect()).add(graph, &Self::constant(0), condition)
    }

    fn shifted(&self, is_left: bool, distance: usize) -> Self {
        Self(if is_left {
            [&vec![Signal::FALSE; distance][..], &self.0].concat()
        } else {
            self.0[distance.min(self.0.len() - 1)..].to_vec()
        })
    }

    /// The distance is required to be at most the width.
    pub fn shift(&self, graph: &mut Graph, is_left: bool, distance: &Self, ty: Type) -> Self {
        (0..=ty.width().ilog2() as usize).fold(self.clone(), |word, place| {
            let shifted = word.shifted(is_left, 1 << place).wrap(ty);
            Self::select(graph, distance.bit(place), &shifted, &word)
        })
    }

    pub fn multiply(&self, graph: &mut Graph, other: &Self, ty: Type) -> Self {
        if self.is_constant() && !other.is_constant() {
            return other.multiply(graph, self, ty);
        }
        let places = (0..ty.width() as usize).filter(|&place| other.bit(place) != Signal::FALSE);
        places.fold(Self::constant(0), |sum, place| {
            let row = self.shifted(true, place).wrap(ty);
            let row = row.bitwise(&row, |bit, _| graph.and(bit, other.bit(place)));
            sum.add(graph, &row, Signal::FALSE).wrap(ty)
        })
    }

    /// The quotient, rounded towards zero, and the remainder.
    pub fn divide(&self, graph: &mut Graph, other: &Self) -> [Self; 2] {
        let dividend = self.magnitude(graph);
        let divisor = other.magnitude(graph);
        let [quotient, remainder] = match divisor.exponent() {
            Some(exponent) => [
                dividend.shifted(false, exponent),
                Self::unsigned(&dividend.low_bits(exponent)),
            ],
            None => dividend.long_division(graph, &divisor),
        };
        let signs_differ = graph.xor(self.sign(), other.sign());
        [
            quotient.negated_if(graph, signs_differ),
            remainder.negated_if(graph, self.sign()),
        ]
    }

    fn magnitude(&self, graph: &mut Graph) -> Self {
        Self::unsigned(&self.negated_if(graph, self.sign()).0).trimmed()
    }

    /// If it is a constant power of two.
    fn exponent(&self) -> Option<usize> {
        let place = self.0.iter().position(|&bit| bit != Signal::FALSE)?;
        (self.0[place..] == [Signal::TRUE, Signal::FALSE]).then_some(place)
    }

    fn long_division(&self, graph: &mut Graph, divisor: &Self) -> [Self; 2] {
        let mut digits = Vec::new();
        let mut remainder = Self::constant(0);
        for &bit in self.0.iter().rev() {
            remainder.0.insert(0, bit);
            let difference = remainder.subtract(graph, divisor);
            let rest = Self::select(graph, difference.sign(), &remainder, &difference);
            remainder = Self::unsigned(&rest.low_bits(divisor.0.len() - 1)).trimmed();
            digits.push(!difference.sign());
        }
        digits.reverse();
        [Self::unsigned(&digits), remainder]
    }
}

fn majority(graph: &mut Graph, first: Signal, second: Signal, third: Signal) -> Signal {
    let both = graph.and(first, second);
    let either = graph.or(first, second);
    let carried = graph.and(either, third);
    graph.or(both, carried)
}
