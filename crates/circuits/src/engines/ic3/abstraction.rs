//! Localisation within IC3 (Ho, Mishchenko, Brayton and Eén, 2017). A hidden latch counts as an input:
//! no cube has it, so no query needs its logic. It is shown once a path to the bad state has misused it.

use super::lifting::Lifted;
use crate::netlist::Netlist;
use crate::reduce::Simulator;
use crate::{Signal, Trace};

pub struct Abstraction {
    /// By node.
    is_hidden: Vec<bool>,
    simulator: Simulator,
}

impl Abstraction {
    pub fn new(netlist: &Netlist, hides_latches: bool) -> Self {
        Self {
            is_hidden: vec![hides_latches; netlist.latch_nodes().end],
            simulator: Simulator::new(netlist),
        }
    }

    pub fn work(&self) -> u64 {
        self.simulator.work
    }

    pub fn hides(&self, signal: Signal) -> bool {
        self.is_hidden[signal.node()]
    }

    /// The run along a path from an initial state to the bad one. If there is none, latches are shown that rule the path out.
    pub fn concretize(&mut self, netlist: &Netlist, path: &[&Lifted]) -> Option<Trace> {
        let trace = trace_along(netlist, path);
        let simulator = &mut self.simulator;
        for (node, &bit) in netlist.latch_nodes().zip(&trace.initial) {
            simulator.words[node] = bit.into();
        }
        simulator.alive = 1;
        let mut misused: Vec<Signal> = Vec::new();
        let mut is_bad = false;
        for (step, inputs) in path.iter().zip(&trace.inputs) {
            for (node, &bit) in netlist.input_nodes().zip(inputs) {
                simulator.words[node] = bit.into();
            }
            simulator.evaluate(netlist);
            let is_false = |signal: &&Signal| simulator.word(**signal) & 1 == 0;
            misused.extend(step.hidden.iter().filter(is_false));
            is_bad = simulator.word(netlist.bad) & simulator.allowed(netlist) != 0;
            simulator.advance(netlist);
        }
        if is_bad {
            return Some(trace);
        }
        assert!(!misused.is_empty(), "a path that misuses no latch is a run");
        for signal in misused {
            self.is_hidden[signal.node()] = false;
        }
        None
    }
}

fn trace_along(netlist: &Netlist, path: &[&Lifted]) -> Trace {
    let mut free_values = vec![false; netlist.latches.len()];
    for signal in path[0].cube.iter().chain(&path[0].hidden) {
        free_values[signal.node() - 1] = !signal.is_negated();
    }
    let latches = netlist.latches.iter().zip(free_values);
    let inputs_of = |step: &&Lifted| {
        let mut inputs = vec![false; netlist.inputs];
        for &input in &step.inputs {
            inputs[input] = true;
        }
        inputs
    };
    Trace {
        initial: latches
            .map(|(latch, free)| latch.reset.unwrap_or(free))
            .collect(),
        inputs: path.iter().map(inputs_of).collect(),
        loop_start: None,
    }
}
