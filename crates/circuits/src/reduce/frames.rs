//! A growing graph of several steps, whose gates go to a SAT solver when a query reaches them.

use crate::{Graph, Node, Signal};
use mep_base::sat::{Lit, Solver};

pub struct Frames {
    pub graph: Graph,
    free_values: usize,
    solver: Solver,
    /// By node.
    literals: Vec<Option<Lit>>,
    /// The nodes that have a literal, and as yet no clauses.
    pending: Vec<Signal>,
}

impl Frames {
    pub fn new() -> Self {
        Self {
            graph: Graph::default(),
            free_values: 0,
            solver: Solver::new(),
            literals: Vec::new(),
            pending: Vec::new(),
        }
    }

    pub fn work(&self) -> u64 {
        self.solver.work() + 5 * self.graph.nodes().len() as u64
    }

    pub fn free_value(&mut self) -> Signal {
        self.free_values += 1;
        self.graph.input(self.free_values - 1)
    }

    pub fn assume_equal(&mut self, left: Signal, right: Signal) {
        if left != right {
            let [left, right] = self.load([left, right]);
            self.solver.add_clause(&[!left, right], 0);
            self.solver.add_clause(&[left, !right], 0);
        }
    }

    /// None if the conflicts ran out.
    pub fn can_differ(&mut self, left: Signal, right: Signal, conflicts: u64) -> Option<bool> {
        let [left, right] = self.load([left, right]);
        for difference in [[left, !right], [!left, right]] {
            if difference.iter().any(|&own| self.solver.is_fixed(!own)) {
                continue;
            }
            if self.solver.solve_locally(&difference, conflicts)? {
                return Some(true);
            }
            self.solver.add_clause(&difference.map(|own| !own), 0);
        }
        Some(false)
    }

    /// In the model that was just found. None if no query has reached the signal.
    pub fn value(&self, signal: Signal) -> Option<bool> {
        let literal = self.literals.get(signal.node()).copied().flatten();
        let known = literal.map(|literal| self.solver.value(literal) != signal.is_negated());
        signal.as_constant().or(known)
    }

    fn load(&mut self, signals: [Signal; 2]) -> [Lit; 2] {
        self.literals.resize(self.graph.nodes().len(), None);
        let literals = signals.map(|signal| self.literal(signal));
        while let Some(signal) = self.pending.pop() {
            self.define(signal);
        }
        literals
    }

    fn literal(&mut self, signal: Signal) -> Lit {
        let literal = self.literals[signal.node()].get_or_insert_with(|| {
            self.pending.push(Signal::of_node(signal.node()));
            self.solver.new_variable()
        });
        literal.apply_sign(!signal.is_negated())
    }

    fn define(&mut self, signal: Signal) {
        let own = self.literal(signal);
        match self.graph.node(signal) {
            Node::False => self.solver.add_clause(&[!own], 0),
            Node::Input(_) | Node::Latch(_) => (),
            Node::And(left, right) => {
                if let Some(cases) = self.as_multiplexer(left, right) {
                    for case in cases {
                        let [condition, data] = case.map(|signal| self.literal(signal));
                        self.solver.add_clause(&[!condition, !data, !own], 0);
                        self.solver.add_clause(&[!condition, data, own], 0);
                    }
                } else {
                    let [left, right] = [left, right].map(|signal| self.literal(signal));
                    self.solver.add_clause(&[!own, left], 0);
                    self.solver.add_clause(&[!own, right], 0);
                    self.solver.add_clause(&[own, !left, !right], 0);
                }
            }
        }
    }

    /// `[[c, t], [!c, e]]` if these are `!(c & t)` and `!(!c & e)`.
    fn as_multiplexer(&self, left: Signal, right: Signal) -> Option<[[Signal; 2]; 2]> {
        let orders = |signal: Signal| match self.graph.node(signal) {
            Node::And(low, high) if signal.is_negated() => Some([[low, high], [high, low]]),
            _ => None,
        };
        let others = orders(right)?;
        let mut pairs = orders(left)?
            .into_iter()
            .flat_map(|first| others.map(|second| [first, second]));
        pairs.find(|[first, second]| first[0] == !second[0])
    }
}
