//! From one state to a cube of states that do the same with the same inputs.
//!
//! The latches get their values one after the other, the most active first. Each gate is then
//! explained by the operand that settled it earliest. That is what a SAT solver's core would give, without the call.

use super::frames::Cube;
use crate::Signal;
use crate::cnf::Unrolling;
use crate::netlist::Netlist;

const NEVER: u32 = u32::MAX;

pub struct Lifter {
    /// By signal: when it becomes true.
    times: Vec<u32>,
    /// By node.
    is_needed: Vec<bool>,
    pub work: u64,
}

#[derive(Default)]
pub struct Lifted {
    pub cube: Cube,
    /// What must also be true of the latches that the abstraction hides.
    pub hidden: Cube,
    /// The inputs that must be true. The others may be false.
    pub inputs: Vec<usize>,
}

impl Lifter {
    pub fn new(netlist: &Netlist) -> Self {
        let mut times = vec![NEVER; 2 * netlist.len()];
        times[Signal::TRUE.index()] = 0;
        Self {
            times,
            is_needed: vec![false; netlist.len()],
            work: 0,
        }
    }

    /// The targets and the constraints are true in the model.
    pub fn lift(
        &mut self,
        netlist: &Netlist,
        model: &Unrolling,
        activity: &[f32],
        targets: impl Iterator<Item = Signal>,
    ) -> Lifted {
        self.time_signals(netlist, model, activity);
        let mut needed = Vec::new();
        for target in targets.chain(netlist.constraints.iter().copied()) {
            self.need(target, &mut needed);
        }
        let mut explained = 0;
        while let Some(&signal) = needed.get(explained) {
            explained += 1;
            let Some(gate) = signal.node().checked_sub(netlist.first_gate()) else {
                continue;
            };
            let [left, right] = netlist.gates[gate];
            if signal.is_negated() {
                let cost = |operand: &Signal| match self.times[operand.index()] {
                    time if time != NEVER && self.is_needed[operand.node()] => 0,
                    time => time,
                };
                self.need(std::cmp::min_by_key(!left, !right, cost), &mut needed);
            } else {
                self.need(left, &mut needed);
                self.need(right, &mut needed);
            }
        }
        self.work += (netlist.len() / 4 + needed.len()) as u64;
        let mut lifted = Lifted::default();
        for signal in needed {
            self.is_needed[signal.node()] = false;
            if netlist.latch_nodes().contains(&signal.node()) {
                lifted.cube.push(signal);
            } else if netlist.input_nodes().contains(&signal.node()) && !signal.is_negated() {
                lifted
                    .inputs
                    .push(signal.node() - netlist.input_nodes().start);
            }
        }
        lifted.cube.sort_unstable();
        lifted
    }

    fn need(&mut self, signal: Signal, needed: &mut Vec<Signal>) {
        debug_assert_ne!(self.times[signal.index()], NEVER);
        if !std::mem::replace(&mut self.is_needed[signal.node()], true) {
            needed.push(signal);
        }
    }

    fn time_signals(&mut self, netlist: &Netlist, model: &Unrolling, activity: &[f32]) {
        // The bits of positive floats are in the order of their values.
        let time_of = |latch: usize| NEVER - 2 - activity[latch].to_bits();
        let times = &mut self.times[..];
        for node in 1..netlist.first_gate() {
            let leaf = Signal::of_node(node);
            let value = model.value(0, leaf);
            let (value, time) = match netlist.latches.get(node - 1) {
                Some(_) if value.is_some() => (value, time_of(node)),
                Some(latch) => (latch.reset, NEVER - 1),
                None => (value, 0),
            };
            let true_signal = leaf.negate_if(value != Some(true));
            times[true_signal.index()] = time;
            times[(!true_signal).index()] = NEVER;
        }
        for (node, &[left, right]) in (netlist.first_gate()..).zip(&netlist.gates) {
            times[2 * node] = times[left.index()].max(times[right.index()]);
            times[2 * node + 1] = times[(!left).index()].min(times[(!right).index()]);
        }
    }
}
