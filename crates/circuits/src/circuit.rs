//! Sequential circuits, with the meaning that AIGER 1.9 gives them.

use crate::graph::{Graph, Node, Signal};

#[derive(Clone, Copy, Debug)]
pub struct Latch {
    /// Its value in the next step.
    pub next: Signal,
    /// Its value in the first step. None is either.
    pub reset: Option<bool>,
}

/// A *run* starts with the reset values, takes any inputs, and meets all constraints in each step, its last included.
#[derive(Clone, Debug, Default)]
pub struct Circuit {
    pub graph: Graph,
    /// How many there are.
    pub inputs: usize,
    pub latches: Vec<Latch>,
    pub constraints: Vec<Signal>,
    /// Each joins every [`Goal::Justice`]. They have no bearing on a [`Goal::Bad`].
    pub fairness: Vec<Signal>,
}

/// The runs that refute a property.
#[derive(Clone, Debug)]
pub enum Goal {
    /// A finite run with this signal true in its last step.
    Bad(Signal),
    /// An infinite run with each of these signals true infinitely often.
    Justice(Vec<Signal>),
}

/// What can ever influence some signals.
pub struct Cone {
    /// By node.
    pub contains: Vec<bool>,
    /// In order.
    pub latches: Vec<usize>,
}

/// The values of all signals in one step.
pub struct Values(Vec<bool>);

impl Values {
    #[inline]
    pub fn get(&self, signal: Signal) -> bool {
        self.0[signal.node()] != signal.is_negated()
    }
}

impl Circuit {
    pub fn add_input(&mut self) -> Signal {
        self.inputs += 1;
        self.graph.input(self.inputs - 1)
    }

    /// The latch keeps its value until [`set_next`](Self::set_next) is called.
    pub fn add_latch(&mut self, reset: Option<bool>) -> Signal {
        let signal = self.graph.latch(self.latches.len());
        self.latches.push(Latch {
            next: signal,
            reset,
        });
        signal
    }

    /// `latch` is what [`add_latch`](Self::add_latch) gave.
    pub fn set_next(&mut self, latch: Signal, next: Signal) {
        let Node::Latch(number) = self.graph.node(latch) else {
            panic!("only a latch has a next value");
        };
        self.latches[number as usize].next = next.negate_if(latch.is_negated());
    }

    /// The signals that a refuting run must make true: at its end, or again and again.
    pub fn targets(&self, goal: &Goal) -> Vec<Signal> {
        match goal {
            Goal::Bad(bad) => vec![*bad],
            Goal::Justice(signals) => [&signals[..], &self.fairness].concat(),
        }
    }

    /// The cone of influence of these signals and the constraints.
    pub fn cone(&self, roots: impl IntoIterator<Item = Signal>) -> Cone {
        let mut contains = vec![false; self.graph.nodes().len()];
        let mut latches = Vec::new();
        let mut pending = self.constraints.clone();
        pending.extend(roots);
        while let Some(signal) = pending.pop() {
            if std::mem::replace(&mut contains[signal.node()], true) {
                continue;
            }
            match self.graph.node(signal) {
                Node::False | Node::Input(_) => (),
                Node::Latch(number) => {
                    latches.push(number as usize);
                    pending.push(self.latches[number as usize].next);
                }
                Node::And(left, right) => pending.extend([left, right]),
            }
        }
        latches.sort_unstable();
        Cone { contains, latches }
    }

    pub fn evaluate(&self, state: &[bool], inputs: &[bool]) -> Values {
        let mut values = Values(Vec::with_capacity(self.graph.nodes().len()));
        for &node in self.graph.nodes() {
            values.0.push(match node {
                Node::False => false,
                Node::Input(number) => inputs[number as usize],
                Node::Latch(number) => state[number as usize],
                Node::And(left, right) => values.get(left) & values.get(right),
            });
        }
        values
    }

    pub fn next_state(&self, values: &Values) -> Vec<bool> {
        let latches = self.latches.iter();
        latches.map(|latch| values.get(latch.next)).collect()
    }
}
