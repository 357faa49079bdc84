//! Single questions about the signals of a graph.

use hashbrown::HashMap;
use mep_base::limits::Stop;
use mep_base::sat::{Lit, Solver};
use mep_circuits::{Graph, Node, Signal};

const CONFLICTS_PER_CALL: u64 = 500;

/// Says whether to go on.
pub type Poll<'a> = &'a dyn Fn() -> Result<(), Stop>;

/// A solver that is given the gates as they are asked about.
#[derive(Default)]
pub struct Sat {
    pub solver: Solver,
    /// By node.
    literals: HashMap<usize, Lit>,
}

impl Sat {
    pub fn size(&self) -> usize {
        self.literals.len()
    }

    pub fn literal(&mut self, graph: &Graph, signal: Signal) -> Lit {
        let mut undefined = Vec::new();
        let literal = self.name(signal, &mut undefined);
        while let Some((node, own)) = undefined.pop() {
            match graph.nodes()[node] {
                Node::False => self.solver.add_clause(&[!own], 0),
                Node::Input(_) | Node::Latch(_) => (),
                Node::And(left, right) => {
                    let [left, right] = [left, right].map(|side| self.name(side, &mut undefined));
                    for clause in [&[!own, left][..], &[!own, right], &[own, !left, !right]] {
                        self.solver.add_clause(clause, 0);
                    }
                }
            }
        }
        literal
    }

    fn name(&mut self, signal: Signal, undefined: &mut Vec<(usize, Lit)>) -> Lit {
        let literal = self.literals.entry(signal.node()).or_insert_with(|| {
            let literal = self.solver.new_variable();
            undefined.push((signal.node(), literal));
            literal
        });
        literal.apply_sign(!signal.is_negated())
    }

    pub fn literals(&mut self, graph: &Graph, signals: &[Signal]) -> Vec<Lit> {
        let literals = signals.iter().map(|&signal| self.literal(graph, signal));
        literals.collect()
    }

    /// Whether all these can be true together.
    pub fn solve(&mut self, assumptions: &[Lit], poll: Poll) -> Result<bool, Stop> {
        let mut conflicts = CONFLICTS_PER_CALL;
        loop {
            if let Some(answer) = self.solver.solve(assumptions, conflicts) {
                return Ok(answer);
            }
            poll()?;
            conflicts += conflicts / 16;
        }
    }
}
