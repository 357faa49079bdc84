//! Smaller circuits with the same runs, and the way back from them.

mod classes;
mod frames;
mod simulator;
mod sweep;

pub use simulator::Simulator;
pub use sweep::Sweep;

use crate::cnf::Network;
use crate::netlist::Netlist;
use crate::{Circuit, Graph, Invariant, Node, Signal, Trace};
use std::sync::{Arc, OnceLock};

/// A netlist that stands for a circuit, its *original*.
pub struct Reduced {
    pub netlist: Netlist,
    original: Arc<Circuit>,
    /// By node: an equal signal of the original.
    sources: Vec<Signal>,
    /// The signals of the original that were merged.
    equalities: Vec<[Signal; 2]>,
    equality_depth: usize,
    network: OnceLock<Arc<Network>>,
}

impl Reduced {
    pub fn of_cone(original: Arc<Circuit>, bad: Signal) -> Self {
        let (netlist, sources) = Netlist::of_cone(&original, bad);
        Self {
            netlist,
            original,
            sources,
            equalities: Vec::new(),
            equality_depth: 0,
            network: OnceLock::new(),
        }
    }

    pub fn network(&self) -> Arc<Network> {
        let map = || Arc::new(Network::new(&self.netlist));
        self.network.get_or_init(map).clone()
    }

    /// Replaces each node by its representative. Their equalities are inductive at this depth.
    pub fn merge(&self, representatives: &[Signal], depth: usize) -> Self {
        let netlist = &self.netlist;
        let mut circuit = Circuit::default();
        let mut images = vec![Signal::FALSE];
        let mut sources = vec![Signal::FALSE];
        let mut equalities = self.equalities.clone();
        let mut kept_latches = Vec::new();
        for (node, representative) in representatives.iter().enumerate().skip(1) {
            let image = if representative.node() != node {
                representative.image(&images)
            } else if let Some(latch) = netlist.latches.get(node - 1) {
                kept_latches.push(latch);
                circuit.add_latch(latch.reset)
            } else if node < netlist.first_gate() {
                circuit.add_input()
            } else {
                let [left, right] = netlist.gates[node - netlist.first_gate()];
                circuit.graph.and(left.image(&images), right.image(&images))
            };
            images.push(image);
            if image.node() == sources.len() {
                sources.push(self.sources[node]);
            } else {
                equalities.push([self.sources[node], image.image(&sources)]);
            }
        }
        let image = |signal: &Signal| signal.image(&images);
        for (new, old) in circuit.latches.iter_mut().zip(kept_latches) {
            new.next = image(&old.next);
        }
        circuit.constraints = netlist.constraints.iter().map(image).collect();
        let (netlist, kept) = Netlist::of_cone(&circuit, image(&netlist.bad));
        Self {
            netlist,
            original: self.original.clone(),
            sources: kept.iter().map(|signal| signal.image(&sources)).collect(),
            equalities,
            equality_depth: self.equality_depth.max(depth),
            network: OnceLock::new(),
        }
    }

    /// The original's run for one of the netlist.
    pub fn lift_trace(&self, trace: &Trace) -> Trace {
        let original = &self.original;
        let latches = original.latches.iter();
        let mut lifted = Trace {
            initial: latches.map(|latch| latch.reset == Some(true)).collect(),
            inputs: vec![vec![false; original.inputs]; trace.inputs.len()],
            loop_start: None,
        };
        for node in 1..self.netlist.first_gate() {
            match original.graph.node(self.sources[node]) {
                Node::Latch(number) => lifted.initial[number as usize] = trace.initial[node - 1],
                Node::Input(number) => {
                    let own = node - self.netlist.input_nodes().start;
                    for (new, old) in lifted.inputs.iter_mut().zip(&trace.inputs) {
                        new[number as usize] = old[own];
                    }
                }
                Node::False | Node::And(..) => unreachable!("a leaf comes from a leaf"),
            }
        }
        lifted
    }

    /// The original's invariant for these clauses over the netlist.
    pub fn lift_invariant(&self, mut clauses: Vec<Vec<Signal>>, depth: usize) -> Invariant {
        let mut equalities = self.equalities.clone();
        for signal in clauses.iter_mut().flatten() {
            *signal = signal.image(&self.sources);
        }
        let signals = clauses.iter().flatten().chain(equalities.iter().flatten());
        let is_read = self.original.graph.support(signals.copied());
        let mut graph = Graph::default();
        let mut images = Vec::new();
        for (&node, is_read) in self.original.graph.nodes().iter().zip(is_read) {
            images.push(graph.copy(if is_read { node } else { Node::False }, &images));
        }
        for signal in clauses
            .iter_mut()
            .flatten()
            .chain(equalities.iter_mut().flatten())
        {
            *signal = signal.image(&images);
        }
        Invariant {
            graph,
            equalities,
            equality_depth: self.equality_depth,
            clauses,
            depth,
            monitor: None,
        }
    }
}
