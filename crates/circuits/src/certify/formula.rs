//! Tseitin's clauses for a graph. Each node is the variable with its number.

use crate::{Graph, Node, Signal};
use mep_base::sat::Lit;
use std::ops::Range;

/// Clauses that define variables, then facts, and last the clause of all `failures`.
pub(super) struct Formula {
    literals: Vec<Lit>,
    /// By clause, and one more: where its literals start.
    starts: Vec<usize>,
    /// By variable: the clauses that define it.
    pub definitions: Vec<Range<usize>>,
    pub facts: Range<usize>,
    pub failures: Vec<Lit>,
    /// What a model would mean.
    pub complaint: &'static str,
}

fn literal(signal: &Signal) -> Lit {
    Lit::from_index(signal.index())
}

impl Formula {
    /// It says that none of the conjunctions `excluded` holds, and one of the conjunctions `failures` does.
    pub fn new(
        graph: &Graph,
        excluded: &[Vec<Signal>],
        failures: Vec<Vec<Signal>>,
        complaint: &'static str,
    ) -> Self {
        let mut formula = Self {
            literals: Vec::new(),
            starts: vec![0],
            definitions: Vec::new(),
            facts: 0..0,
            failures: Vec::new(),
            complaint,
        };
        for &node in graph.nodes() {
            match node {
                Node::And(left, right) => _ = formula.define(&[left, right]),
                Node::False | Node::Input(_) | Node::Latch(_) => formula.definitions.push(0..0),
            }
        }
        for conjunction in failures {
            if !conjunction.contains(&Signal::FALSE) {
                let failure = formula.define(&conjunction);
                formula.failures.push(failure);
            }
        }
        let start = formula.len();
        formula.add([literal(&Signal::TRUE)]);
        for conjunction in excluded {
            formula.add(conjunction.iter().map(|signal| !literal(signal)));
        }
        formula.facts = start..formula.len();
        formula.add(formula.failures.clone());
        formula
    }

    /// A new variable that is true exactly if all these signals are.
    fn define(&mut self, conjunction: &[Signal]) -> Lit {
        let defined = Lit::new(self.definitions.len(), true);
        let start = self.len();
        for signal in conjunction {
            self.add([!defined, literal(signal)]);
        }
        let negations = conjunction.iter().map(|signal| !literal(signal));
        self.add(negations.chain([defined]));
        self.definitions.push(start..self.len());
        defined
    }

    fn add(&mut self, clause: impl IntoIterator<Item = Lit>) {
        self.literals.extend(clause);
        self.starts.push(self.literals.len());
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn clause(&self, number: usize) -> &[Lit] {
        &self.literals[self.starts[number]..self.starts[number + 1]]
    }
}
