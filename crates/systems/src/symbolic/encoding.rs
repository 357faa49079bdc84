//! Gates as BDDs.

use super::bdd::Bdd;
use super::space::Space;
use crate::circuit::blasting::{Blaster, Leaf};
use crate::expression::{Expression, Occurrence};
use hashbrown::HashMap;
use mep_base::deep;
use mep_base::race::lock;
use mep_circuits::{Node, Signal};

enum Gate {
    False,
    Bit(Occurrence, usize),
    And(Signal, Signal),
    /// Three nodes of the graph that one operation on BDDs computes: a condition, and the values where it does and does not hold.
    Select([Signal; 3]),
}

fn gate(blaster: &Blaster, signal: Signal) -> Gate {
    let graph = &blaster.graph;
    let (left, right) = match graph.node(signal) {
        Node::False | Node::Latch(_) => return Gate::False,
        Node::Input(leaf) => match blaster.leaves[leaf as usize] {
            Leaf::Bit(occurrence, place) => return Gate::Bit(occurrence, place),
            Leaf::Choice => unreachable!("a relation has no choices"),
        },
        Node::And(left, right) => (left, right),
    };
    if let (Node::And(a, b), Node::And(c, d)) = (graph.node(left), graph.node(right))
        && left.is_negated()
        && right.is_negated()
    {
        for (condition, then) in [(a, b), (b, a)] {
            for (negation, otherwise) in [(c, d), (d, c)] {
                if negation == !condition {
                    return Gate::Select([condition, !then, !otherwise]);
                }
            }
        }
    }
    Gate::And(left, right)
}

/// It keeps all its results alive, so it should not live long.
pub struct Encoder<'a> {
    space: &'a Space,
    /// By node.
    known: HashMap<usize, Bdd>,
}

impl<'a> Encoder<'a> {
    pub fn new(space: &'a Space) -> Self {
        let known = HashMap::new();
        Self { space, known }
    }

    /// Says that the variable has a value, and one that its assignment allows.
    pub fn obeys(&mut self, occurrence: Occurrence) -> Bdd {
        let signal = lock(&self.space.blaster).obeys(occurrence);
        self.convert(signal)
    }

    pub fn truth(&mut self, formula: Expression) -> Bdd {
        let signal = lock(&self.space.blaster).truth(formula);
        self.convert(signal)
    }

    fn convert(&mut self, signal: Signal) -> Bdd {
        if let Some(known) = self.known.get(&signal.node()) {
            return known.with_truth(!signal.is_negated());
        }
        let gate = gate(&lock(&self.space.blaster), signal);
        let bdd = deep(|| match gate {
            Gate::False => self.space.truth(false),
            Gate::Bit(occurrence, place) => self.space.bits(occurrence)[place].clone(),
            Gate::And(left, right) => self.convert(left).and(&self.convert(right)),
            Gate::Select(parts) => {
                let [condition, then, otherwise] = parts.map(|part| self.convert(part));
                condition.select(&then, &otherwise)
            }
        });
        self.space.tidy();
        let result = bdd.with_truth(!signal.is_negated());
        self.known.insert(signal.node(), bdd);
        result
    }
}
