//! Classes of nodes that no simulation has told apart, up to negation.

use super::Simulator;
use crate::Signal;
use hashbrown::HashMap;

pub struct Classes {
    /// By node: the first of its class.
    pub representatives: Vec<Signal>,
    /// In order, the nodes that are not the first of their class.
    followers: Vec<usize>,
    pub work: u64,
}

impl Classes {
    /// The candidates all start out as constants, with their values in the simulator's first run.
    pub fn new(simulator: &Simulator, candidates: impl Iterator<Item = usize>) -> Self {
        let followers: Vec<usize> = candidates.collect();
        let mut representatives = Vec::from_iter((0..simulator.words.len()).map(Signal::of_node));
        for &node in &followers {
            representatives[node] = Signal::constant(simulator.words[node] & 1 == 1);
        }
        Self {
            representatives,
            followers,
            work: 0,
        }
    }

    pub fn is_trivial(&self) -> bool {
        self.followers.is_empty()
    }

    /// Splits the classes by the simulator's live runs. False if none was split.
    pub fn refine(&mut self, simulator: &Simulator) -> bool {
        let mut leaders = HashMap::new();
        self.work += self.followers.len() as u64 / 4;
        self.followers.retain(|&node| {
            let old = self.representatives[node];
            let difference = (simulator.words[node] ^ simulator.word(old)) & simulator.alive;
            if difference == 0 {
                return true;
            }
            self.work += 3;
            let own = Signal::of_node(node).negate_if(old.is_negated());
            let leader = *leaders.entry((old.node(), difference)).or_insert(own);
            self.representatives[node] = leader.negate_if(old.is_negated());
            leader != own
        });
        !leaders.is_empty()
    }

    /// Gives up on a node that is not the first of its class.
    pub fn isolate(&mut self, node: usize) {
        self.representatives[node] = Signal::of_node(node);
        self.followers.retain(|&other| other != node);
    }
}
