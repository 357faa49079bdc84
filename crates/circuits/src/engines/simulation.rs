//! Random runs, which find the bugs that lie deep but are not rare.

use super::{Engine, Outcome};
use crate::Trace;
use crate::reduce::{Reduced, Simulator};
use std::ops::Range;
use std::sync::Arc;

const SHORTEST_ROUND: usize = 32;
/// No round is longer than the shortest doubled this many times.
const MOST_DOUBLINGS: u32 = 12;

pub struct Simulation {
    reduced: Arc<Reduced>,
    simulator: Simulator,
    /// From 1. It is also the seed.
    round: u64,
    step: usize,
}

impl Simulation {
    pub fn new(reduced: Arc<Reduced>) -> Self {
        Self {
            simulator: Simulator::new(&reduced.netlist),
            reduced,
            round: 1,
            step: 0,
        }
    }

    /// Repeats the round, and notes the values in one of its runs.
    fn trace(&mut self, run: u32) -> Trace {
        let netlist = &self.reduced.netlist;
        let bits = |simulator: &Simulator, nodes: Range<usize>| {
            let words = simulator.words[nodes].iter();
            words.map(|word| word >> run & 1 == 1).collect()
        };
        self.simulator.restart(netlist, self.round);
        let mut trace = Trace {
            initial: bits(&self.simulator, netlist.latch_nodes()),
            ..Trace::default()
        };
        for _ in 0..=self.step {
            self.simulator.evaluate_randomly(netlist);
            trace
                .inputs
                .push(bits(&self.simulator, netlist.input_nodes()));
            self.simulator.advance(netlist);
        }
        trace
    }
}

impl Engine for Simulation {
    fn step(&mut self, _: usize) -> Option<Outcome> {
        let netlist = &self.reduced.netlist;
        if self.step == 0 {
            self.simulator.restart(netlist, self.round);
        }
        self.simulator.evaluate_randomly(netlist);
        let bad_runs = self.simulator.word(netlist.bad) & self.simulator.allowed(netlist);
        if bad_runs != 0 {
            return Some(Outcome::Trace(self.trace(bad_runs.trailing_zeros())));
        }
        self.simulator.advance(netlist);
        self.step += 1;
        // Each length of round gets the same share of the work.
        let length = SHORTEST_ROUND << self.round.trailing_zeros().min(MOST_DOUBLINGS);
        if self.step == length || self.simulator.alive == 0 {
            self.round += 1;
            self.step = 0;
        }
        None
    }

    fn work(&self) -> u64 {
        self.simulator.work
    }
}
