//! Membership in sets, as gates.

use super::blasting::{Blaster, Scalar, Subject, remembered};
use super::vector::Vector;
use crate::expression::{
    Expression, FIRST_SYMBOL, Features, Node, Occurrence, Operator, Type, Value,
};
use hashbrown::HashSet;
use mep_circuits::Signal;

impl Blaster {
    /// Says that the variable's bits are the code of a value.
    pub fn is_valid(&mut self, occurrence: Occurrence) -> Signal {
        let Some(count) = self.vocabulary[occurrence.0].code_count() else {
            return Signal::TRUE;
        };
        Vector::unsigned(&self.bits(occurrence)).is_less(&mut self.graph, &Vector::constant(count))
    }

    /// Says that the variable has a value, and one that its assignment allows.
    pub fn obeys(&mut self, (variable, time): Occurrence) -> Signal {
        let is_valid = self.is_valid((variable, time));
        let Some(set) = self.vocabulary[variable].assigned(time) else {
            return is_valid;
        };
        let is_allowed = self.is_member(Subject::Variable((variable, time)), set);
        self.graph.and(is_allowed, is_valid)
    }

    pub(super) fn is_subset(&mut self, members: Expression, set: Expression) -> Signal {
        remembered!(self.inclusions[[members, set]] = self.inclusion(members, set))
    }

    fn inclusion(&mut self, members: Expression, set: Expression) -> Signal {
        let Node {
            operator,
            arguments,
            ty,
            features,
        } = self.node(members);
        let asks_for_symbol =
            ty.high >= FIRST_SYMBOL && self.vocabulary.expressions.value(set).is_some();
        match operator {
            Operator::IfThenElse if features.contains(Features::SET) || asks_for_symbol => {
                let condition = self.truth(arguments[0]);
                let [then, otherwise] = [1, 2].map(|at| self.is_subset(arguments[at], set));
                self.graph.ite(condition, then, otherwise)
            }
            Operator::Require(_) => self.is_subset(arguments[1], set),
            Operator::Union => {
                let [left, right] = [0, 1].map(|at| self.is_subset(arguments[at], set));
                self.graph.and(left, right)
            }
            Operator::Range => self.includes_range(ty, set),
            _ => self.is_member(self.subject(members), set),
        }
    }

    /// The least number of the range that a set lacks is the range's first, or follows a part of the set.
    fn includes_range(&mut self, range: Type, set: Expression) -> Signal {
        let mut candidates = vec![Vector::constant(range.low)];
        for part in self.parts(set) {
            let node = self.node(part);
            let last = if node.operator == Operator::Range {
                node.arguments[1]
            } else {
                part
            };
            let one = Vector::constant(1);
            candidates.push(self.number(last).add(&mut self.graph, &one, Signal::FALSE));
        }
        let mut holds = Signal::TRUE;
        for candidate in candidates {
            let candidate = Scalar::numeric(candidate);
            let is_asked = candidate.is_within(&mut self.graph, range);
            if is_asked != Signal::FALSE {
                let subject = Subject::Candidate(self.scalars.len());
                self.scalars.insert(subject, candidate);
                let is_there = self.is_member(subject, set);
                let is_covered = self.graph.implies(is_asked, is_there);
                holds = self.graph.and(holds, is_covered);
            }
        }
        holds
    }

    /// The ranges and single values that a set may be made of.
    fn parts(&self, set: Expression) -> Vec<Expression> {
        let mut parts = Vec::new();
        let mut pending = vec![set];
        let mut seen = HashSet::new();
        while let Some(set) = pending.pop() {
            let node = &self.vocabulary.expressions[set];
            match node.operator {
                _ if !seen.insert(set) => (),
                Operator::Union => pending.extend(&node.arguments),
                Operator::IfThenElse | Operator::Require(_) => pending.extend(&node.arguments[1..]),
                _ => parts.push(set),
            }
        }
        parts
    }

    fn is_member(&mut self, subject: Subject, set: Expression) -> Signal {
        remembered!(self.memberships[(subject, set)] = self.membership(subject, set))
    }

    fn membership(&mut self, subject: Subject, set: Expression) -> Signal {
        let Node {
            operator,
            arguments,
            ty,
            ..
        } = self.node(set);
        match operator {
            Operator::IfThenElse => {
                let condition = self.truth(arguments[0]);
                let [then, otherwise] = [1, 2].map(|at| self.is_member(subject, arguments[at]));
                self.graph.ite(condition, then, otherwise)
            }
            Operator::Require(_) => self.is_member(subject, arguments[1]),
            Operator::Union => {
                let [left, right] = [0, 1].map(|at| self.is_member(subject, arguments[at]));
                self.graph.or(left, right)
            }
            Operator::Range => self.scalar(subject).is_within(&mut self.graph, ty),
            _ => self.equals(subject, self.subject(set)),
        }
    }

    pub(super) fn equals(&mut self, left: Subject, right: Subject) -> Signal {
        match (left, right) {
            (Subject::Variable(variable), Subject::Constant(value))
            | (Subject::Constant(value), Subject::Variable(variable)) => {
                self.has_value(variable, value)
            }
            (Subject::Variable(left), Subject::Variable(right))
                if self.vocabulary[left.0].has_codes_of(&self.vocabulary[right.0]) =>
            {
                let [left, right] = [left, right].map(|side| Vector::unsigned(&self.bits(side)));
                left.equals(&mut self.graph, &right)
            }
            _ => {
                let [left, right] = [left, right].map(|side| self.scalar(side));
                left.equals(&mut self.graph, &right)
            }
        }
    }

    fn has_value(&mut self, occurrence: Occurrence, value: Value) -> Signal {
        let Some(code) = self.vocabulary[occurrence.0].bits(&value.into()) else {
            return Signal::FALSE;
        };
        let bits = self.bits(occurrence).into_iter().zip(code);
        self.graph
            .all(bits.map(|(bit, is_set)| bit.negate_if(!is_set)))
    }
}
