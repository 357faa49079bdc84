//! Expressions as gates.

use super::vector::Vector;
use crate::expression::{
    Expression, FIRST_SYMBOL, Features, Kind, Node, Occurrence, Operator, Type, Value,
};
use crate::model::Vocabulary;
use hashbrown::HashMap;
use mep_circuits::{Graph, Signal};
use std::sync::Arc;

/// A number, or the index of a symbolic constant.
#[derive(Clone)]
pub(super) struct Scalar {
    pub is_symbol: Signal,
    pub number: Vector,
}

impl Scalar {
    pub fn numeric(number: Vector) -> Self {
        let is_symbol = Signal::FALSE;
        Self { is_symbol, number }
    }

    pub fn constant(value: Value) -> Self {
        let is_symbol = value >= FIRST_SYMBOL;
        Self {
            is_symbol: Signal::constant(is_symbol),
            number: Vector::constant(if is_symbol {
                value - FIRST_SYMBOL
            } else {
                value
            }),
        }
    }

    fn select(graph: &mut Graph, condition: Signal, then: &Self, otherwise: &Self) -> Self {
        Self {
            is_symbol: graph.ite(condition, then.is_symbol, otherwise.is_symbol),
            number: Vector::select(graph, condition, &then.number, &otherwise.number),
        }
    }

    pub fn is_within(&self, graph: &mut Graph, range: Type) -> Signal {
        let is_below = self.number.is_less(graph, &Vector::constant(range.low));
        let is_above = Vector::constant(range.high).is_less(graph, &self.number);
        !graph.any([self.is_symbol, is_below, is_above])
    }

    pub fn equals(&self, graph: &mut Graph, other: &Self) -> Signal {
        let same_number = self.number.equals(graph, &other.number);
        let same_kind = graph.iff(self.is_symbol, other.is_symbol);
        graph.and(same_number, same_kind)
    }
}

/// One value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    Variable(Occurrence),
    Expression(Expression),
    Constant(Value),
    /// A number that no expression has, by a key of its own in the table of scalars.
    Candidate(usize),
}

/// What an input of the graph stands for.
#[derive(Clone, Copy)]
pub enum Leaf {
    /// A bit of a variable's code, counted from the lowest.
    Bit(Occurrence, usize),
    /// It picks a member of a set.
    Choice,
}

/// Its signals mean nothing for the spare codes of a variable, or where a requirement fails.
pub struct Blaster {
    pub vocabulary: Arc<Vocabulary>,
    pub graph: Graph,
    /// By input.
    pub leaves: Vec<Leaf>,
    bits: HashMap<Occurrence, Vec<Signal>>,
    truths: HashMap<Expression, Signal>,
    pub(super) scalars: HashMap<Subject, Scalar>,
    failures: HashMap<Expression, Signal>,
    pub(super) memberships: HashMap<(Subject, Expression), Signal>,
    pub(super) inclusions: HashMap<[Expression; 2], Signal>,
}

macro_rules! remembered {
    ($blaster:ident . $table:ident [$key:expr] = $result:expr) => {
        $blaster.$table.get(&$key).cloned().unwrap_or_else(|| {
            let result = mep_base::deep(|| $result);
            $blaster.$table.insert($key, result.clone());
            result
        })
    };
}
pub(super) use remembered;

/// Joins neighbours first, which keeps the BDDs of the partial results small.
pub(super) fn balanced<T: Clone>(mut parts: Vec<T>, mut join: impl FnMut(usize, &T, &T) -> T) -> T {
    let mut round = 0;
    while parts.len() > 1 {
        let joined = parts.chunks(2).map(|pair| match pair {
            [left, right] => join(round, left, right),
            _ => pair[0].clone(),
        });
        parts = joined.collect();
        round += 1;
    }
    parts.remove(0)
}

impl Blaster {
    pub fn new(vocabulary: Arc<Vocabulary>) -> Self {
        Self {
            vocabulary,
            graph: Graph::default(),
            leaves: Vec::new(),
            bits: HashMap::new(),
            truths: HashMap::new(),
            scalars: HashMap::new(),
            failures: HashMap::new(),
            memberships: HashMap::new(),
            inclusions: HashMap::new(),
        }
    }

    pub(super) fn node(&self, expression: Expression) -> Node {
        self.vocabulary.expressions[expression].clone()
    }

    pub(super) fn leaf(&mut self, leaf: Leaf) -> Signal {
        self.leaves.push(leaf);
        self.graph.input(self.leaves.len() - 1)
    }

    /// From the lowest up.
    pub fn bits(&mut self, occurrence: Occurrence) -> Vec<Signal> {
        remembered!(
            self.bits[occurrence] = {
                let places = 0..self.vocabulary[occurrence.0].bit_count() as usize;
                Vec::from_iter(places.map(|place| self.leaf(Leaf::Bit(occurrence, place))))
            }
        )
    }

    pub fn truth(&mut self, formula: Expression) -> Signal {
        remembered!(self.truths[formula] = self.gates(formula))
    }

    fn gates(&mut self, formula: Expression) -> Signal {
        let Node {
            operator,
            arguments,
            ..
        } = self.node(formula);
        match operator {
            Operator::Constant(value) => Signal::constant(value != 0),
            Operator::Variable(variable, time) => self.bits((variable, time))[0],
            Operator::Not => !self.truth(arguments[0]),
            Operator::And | Operator::Or => {
                let is_dual = operator == Operator::Or;
                let parts = self.vocabulary.expressions.operands(formula, operator);
                let parts = parts
                    .into_iter()
                    .map(|part| self.truth(part).negate_if(is_dual));
                balanced(parts.collect(), |_, &left, &right| {
                    self.graph.and(left, right)
                })
                .negate_if(is_dual)
            }
            Operator::IfThenElse => {
                let [condition, then, otherwise] = [0, 1, 2].map(|at| self.truth(arguments[at]));
                self.graph.ite(condition, then, otherwise)
            }
            Operator::Require(_) => self.truth(arguments[1]),
            Operator::Equal | Operator::In => self.is_subset(arguments[0], arguments[1]),
            Operator::Less => {
                let [left, right] = [0, 1].map(|at| self.number(arguments[at]));
                left.is_less(&mut self.graph, &right)
            }
            _ => unreachable!("temporal operators are left to the engines"),
        }
    }

    pub(super) fn subject(&self, expression: Expression) -> Subject {
        match self.vocabulary.expressions[expression].operator {
            Operator::Constant(value) => Subject::Constant(value),
            Operator::Variable(variable, time) => Subject::Variable((variable, time)),
            _ => Subject::Expression(expression),
        }
    }

    pub(super) fn number(&mut self, expression: Expression) -> Vector {
        self.scalar(self.subject(expression)).number
    }

    pub(super) fn scalar(&mut self, subject: Subject) -> Scalar {
        remembered!(
            self.scalars[subject] = match subject {
                Subject::Constant(value) => Scalar::constant(value),
                Subject::Variable(occurrence) => self.decode(occurrence),
                Subject::Expression(expression) => self.compute(expression),
                Subject::Candidate(_) => unreachable!("it is in the table"),
            }
        )
    }

    fn decode(&mut self, occurrence: Occurrence) -> Scalar {
        let bits = self.bits(occurrence);
        let declaration = &self.vocabulary[occurrence.0];
        let Some(values) = &declaration.listed else {
            return Scalar::numeric(Vector::of_code(&mut self.graph, &bits, declaration.ty));
        };
        let table = values.iter().map(|&value| Scalar::constant(value));
        balanced(table.collect(), |place, low, high| {
            Scalar::select(&mut self.graph, bits[place], high, low)
        })
    }

    fn compute(&mut self, expression: Expression) -> Scalar {
        let node = self.node(expression);
        let arguments = &node.arguments;
        match node.operator {
            _ if node.ty == Type::BOOLEAN => {
                Scalar::numeric(Vector::unsigned(&[self.truth(expression)]))
            }
            Operator::Require(_) => self.scalar(self.subject(arguments[1])),
            Operator::IfThenElse => {
                let condition = self.truth(arguments[0]);
                let [then, otherwise] = [1, 2].map(|at| self.scalar(self.subject(arguments[at])));
                Scalar::select(&mut self.graph, condition, &then, &otherwise)
            }
            _ => Scalar::numeric(self.calculate(&node).wrap(node.ty)),
        }
    }

    fn calculate(&mut self, node: &Node) -> Vector {
        let left = self.number(node.arguments[0]);
        let right = self.number(node.arguments[node.arguments.len() - 1]);
        let graph = &mut self.graph;
        match node.operator {
            Operator::Cast => left,
            Operator::Not => left.complement(),
            Operator::And => left.bitwise(&right, |left, right| graph.and(left, right)),
            Operator::Or => left.bitwise(&right, |left, right| graph.or(left, right)),
            Operator::Xor => left.bitwise(&right, |left, right| graph.xor(left, right)),
            Operator::Add => left.add(graph, &right, Signal::FALSE),
            Operator::Subtract => left.subtract(graph, &right),
            Operator::Multiply => left.multiply(graph, &right, node.ty),
            Operator::Divide | Operator::Remainder => {
                let [quotient, remainder] = left.divide(graph, &right);
                if node.operator == Operator::Divide {
                    quotient
                } else {
                    remainder
                }
            }
            Operator::ShiftLeft => left.shift(graph, true, &right, node.ty),
            Operator::ShiftRight => left.shift(graph, false, &right, node.ty),
            _ => unreachable!("a set is not a number"),
        }
    }

    /// Where the evaluation of the expression meets a requirement that fails.
    pub fn failure(&mut self, expression: Expression) -> Signal {
        if !self
            .vocabulary
            .expressions
            .has(expression, Features::REQUIREMENT)
        {
            return Signal::FALSE;
        }
        remembered!(self.failures[expression] = self.failure_of(&self.node(expression)))
    }

    fn failure_of(&mut self, node: &Node) -> Signal {
        let parts = Vec::from_iter(
            node.arguments
                .iter()
                .map(|&argument| self.failure(argument)),
        );
        let first = node.arguments[0];
        let is_lazy = parts[1..].iter().any(|&part| part != Signal::FALSE);
        let rest = match node.operator {
            Operator::Require(_) => {
                let holds = self.truth(first);
                self.graph.or(parts[1], !holds)
            }
            Operator::IfThenElse if is_lazy => {
                let condition = self.truth(first);
                self.graph.ite(condition, parts[1], parts[2])
            }
            Operator::And | Operator::Or if is_lazy && node.ty.kind == Kind::Boolean => {
                let goes_on = self.truth(first).negate_if(node.operator == Operator::Or);
                self.graph.and(parts[1], goes_on)
            }
            _ => parts[parts.len() - 1],
        };
        self.graph.or(parts[0], rest)
    }
}
