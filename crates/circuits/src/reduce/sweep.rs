//! Signal correspondence (van Eijk, 2000; Mishchenko, Case, Brayton and Jang, 2008).
//!
//! Simulation guesses which nodes are always equal. Passes over the circuit then split the classes
//! until what is left holds at the start, and is inductive.

use super::classes::Classes;
use super::frames::Frames;
use super::{Reduced, Simulator};
use crate::Signal;
use crate::netlist::Netlist;
use std::sync::Arc;

/// A node is left alone if one query about it takes more than this.
const CONFLICTS: u64 = 1_000;
/// Simulation from the start ends after this many steps in a row that split no class.
const IDLE_STEPS: usize = 32;
const IDLE_STEPS_AFTER_MODEL: usize = 2;
const RESTARTS: u64 = 4;

pub struct Sweep {
    reduced: Arc<Reduced>,
    depth: usize,
    classes: Classes,
    simulator: Simulator,
    pass: Pass,
    /// That of the passes that are over.
    earlier_work: u64,
}

/// One step's nodes are compared with their representatives, where all earlier steps agree with the classes.
struct Pass {
    frames: Frames,
    /// The step of a run from the start, or None for the step of the induction.
    base_step: Option<usize>,
    /// By step, and then by node. The last step is under way.
    images: Vec<Vec<Signal>>,
    /// The latches' values in the first step, before any was replaced.
    first_state: Vec<Signal>,
    has_split: bool,
}

impl Sweep {
    /// Without `merges_gates` only latches are compared, which is much cheaper.
    pub fn new(reduced: Arc<Reduced>, depth: usize, merges_gates: bool) -> Self {
        let netlist = &reduced.netlist;
        let mut simulator = Simulator::new(netlist);
        simulator.restart(netlist, 0);
        simulator.evaluate_randomly(netlist);
        let end = if merges_gates {
            netlist.len()
        } else {
            netlist.latch_nodes().end
        };
        let is_no_input = |node: &usize| !netlist.input_nodes().contains(node);
        let mut classes = Classes::new(&simulator, (1..end).filter(is_no_input));
        for seed in 0..RESTARTS {
            simulator.restart(netlist, seed);
            simulator.evaluate_randomly(netlist);
            follow(netlist, &mut simulator, &mut classes, IDLE_STEPS);
        }
        Self {
            pass: Pass::new(netlist, &classes, Some(0), depth),
            reduced,
            depth,
            classes,
            simulator,
            earlier_work: 0,
        }
    }

    pub fn work(&self) -> u64 {
        self.earlier_work + self.pass.frames.work() + self.classes.work + self.simulator.work
    }

    /// None if it takes more work than this.
    pub fn run(&mut self, work: u64) -> Option<Arc<Reduced>> {
        let until = self.work().saturating_add(work);
        while self.work() < until {
            if self.classes.is_trivial() {
                return Some(self.reduced.clone());
            }
            if self.pass.next_node() < self.reduced.netlist.len() {
                self.compare_next_node();
                continue;
            }
            // Splitting a class takes nothing from what the base has shown.
            let base_step = match self.pass.base_step {
                Some(step) => Some(step + 1).filter(|&next| next < self.depth),
                None if self.pass.has_split => None,
                None => {
                    let merged = self
                        .reduced
                        .merge(&self.classes.representatives, self.depth);
                    return Some(Arc::new(merged));
                }
            };
            self.earlier_work += self.pass.frames.work() + self.reduced.netlist.len() as u64;
            self.pass = Pass::new(&self.reduced.netlist, &self.classes, base_step, self.depth);
        }
        None
    }

    fn compare_next_node(&mut self) {
        let node = self.pass.next_node();
        let own = self.pass.build_next_node(&self.reduced.netlist);
        loop {
            let representative = self.classes.representatives[node];
            let claimed = self.pass.claim(representative, own);
            let can_differ = if claimed == own {
                Some(false)
            } else {
                self.pass.frames.can_differ(own, claimed, CONFLICTS)
            };
            match can_differ {
                Some(false) => return self.pass.push(claimed),
                Some(true) => self.split_by_model(),
                None => (),
            }
            self.pass.has_split = true;
            if self.classes.representatives[node] == representative {
                self.classes.isolate(node);
            }
        }
    }

    /// The first run is the solver's model, and the others vary the inputs of its last step.
    /// The classes that will be left hold before that step, so they hold in all that follow.
    fn split_by_model(&mut self) {
        let netlist = &self.reduced.netlist;
        let simulator = &mut self.simulator;
        let pass = &self.pass;
        let word = |signal| {
            pass.frames
                .value(signal)
                .map(|bit| u64::from(bit).wrapping_neg())
        };
        for (node, &own) in netlist.latch_nodes().zip(&pass.first_state) {
            simulator.words[node] = word(own).unwrap_or_else(|| simulator.rng.u64(..));
        }
        simulator.alive = !0;
        for (step, images) in pass.images.iter().enumerate() {
            let is_last = step + 1 == pass.images.len();
            for node in netlist.input_nodes() {
                let noise = simulator.rng.u64(..);
                simulator.words[node] = match images.get(node).and_then(|&image| word(image)) {
                    Some(word) if is_last => word ^ (noise << 32) ^ (2 << (noise >> 59)),
                    Some(word) => word,
                    None => noise,
                };
            }
            simulator.evaluate(netlist);
            if !is_last {
                simulator.advance(netlist);
            }
        }
        follow(
            netlist,
            simulator,
            &mut self.classes,
            IDLE_STEPS_AFTER_MODEL,
        );
    }
}

/// Splits the classes by this step and random further ones, until so many in a row have split none.
fn follow(netlist: &Netlist, simulator: &mut Simulator, classes: &mut Classes, patience: usize) {
    // A long shift register splits a class in each step, and this cannot pause.
    let most_steps = (10_000_000 / netlist.len()).clamp(2, 500);
    let mut idle = 0;
    for _ in 0..most_steps {
        idle = if classes.refine(simulator) {
            0
        } else {
            idle + 1
        };
        if idle == patience {
            return;
        }
        simulator.advance(netlist);
        simulator.evaluate_randomly(netlist);
    }
}

impl Pass {
    fn new(netlist: &Netlist, classes: &Classes, base_step: Option<usize>, depth: usize) -> Self {
        let mut frames = Frames::new();
        let first_state = netlist.latches.iter().zip(netlist.latch_nodes());
        let mut state: Vec<Signal> = vec![Signal::FALSE];
        for (latch, node) in first_state {
            let representative = classes.representatives[node];
            state.push(match latch.reset {
                Some(value) if base_step.is_some() => Signal::constant(value),
                _ if base_step.is_none() && representative.node() != node => {
                    representative.image(&state)
                }
                _ => frames.free_value(),
            });
        }
        let mut pass = Self {
            frames,
            base_step,
            images: vec![vec![Signal::FALSE]],
            first_state: state.split_off(1),
            has_split: false,
        };
        for _ in 0..base_step.unwrap_or(depth) {
            pass.assume_step(netlist, classes);
        }
        pass
    }

    fn assume_step(&mut self, netlist: &Netlist, classes: &Classes) {
        for &representative in &classes.representatives[1..] {
            let own = self.build_next_node(netlist);
            let claimed = self.claim(representative, own);
            if self.base_step.is_none() {
                self.frames.assume_equal(own, claimed);
            }
            self.push(claimed);
        }
        for constraint in &netlist.constraints {
            let image = constraint.image(self.last_step());
            self.frames.assume_equal(image, Signal::TRUE);
        }
        self.images.push(vec![Signal::FALSE]);
    }

    fn last_step(&self) -> &[Signal] {
        &self.images[self.images.len() - 1]
    }

    fn next_node(&self) -> usize {
        self.last_step().len()
    }

    fn push(&mut self, image: Signal) {
        let step = self.images.len() - 1;
        self.images[step].push(image);
    }

    /// What the next node would be if it were equal to its representative.
    fn claim(&self, representative: Signal, own: Signal) -> Signal {
        if representative.node() == self.next_node() {
            own
        } else {
            representative.image(self.last_step())
        }
    }

    fn build_next_node(&mut self, netlist: &Netlist) -> Signal {
        let node = self.next_node();
        if let Some(gate) = node.checked_sub(netlist.first_gate()) {
            let [left, right] = netlist.gates[gate].map(|signal| signal.image(self.last_step()));
            return self.frames.graph.and(left, right);
        }
        match (netlist.latches.get(node - 1), &self.images[..]) {
            (Some(latch), [.., before, _]) => latch.next.image(before),
            (Some(_), _) => self.first_state[node - 1],
            (None, _) => self.frames.free_value(),
        }
    }
}
