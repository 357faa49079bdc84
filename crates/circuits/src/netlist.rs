//! The form in which engines get a circuit: one bad signal, its cone only, and nodes in a fixed order.

use crate::{Circuit, Latch, Node, Signal};
use std::ops::Range;

/// Node 0 is false. The latches follow, then the inputs, then the gates.
pub struct Netlist {
    pub latches: Vec<Latch>,
    pub inputs: usize,
    pub gates: Vec<[Signal; 2]>,
    pub constraints: Vec<Signal>,
    pub bad: Signal,
}

impl Netlist {
    /// Also gives, by node, the circuit's signal for it.
    pub fn of_cone(circuit: &Circuit, bad: Signal) -> (Self, Vec<Signal>) {
        let nodes = circuit.graph.nodes();
        let contains = circuit.cone([bad]).contains;
        let mut kept: Vec<usize> = (0..nodes.len())
            .filter(|&node| node == 0 || contains[node])
            .collect();
        kept.sort_by_key(|&node| match nodes[node] {
            Node::False => 0,
            Node::Latch(_) => 1,
            Node::Input(_) => 2,
            Node::And(..) => 3,
        });
        let mut images = vec![Signal::FALSE; nodes.len()];
        for (new, &old) in kept.iter().enumerate() {
            images[old] = Signal::of_node(new);
        }
        let image = |signal: &Signal| signal.image(&images);
        let mut netlist = Self {
            latches: Vec::new(),
            inputs: 0,
            gates: Vec::new(),
            constraints: circuit.constraints.iter().map(image).collect(),
            bad: image(&bad),
        };
        netlist.constraints.retain(|&signal| signal != Signal::TRUE);
        for &node in &kept {
            match nodes[node] {
                Node::False => (),
                Node::Latch(number) => {
                    let Latch { next, reset } = circuit.latches[number as usize];
                    let next = image(&next);
                    netlist.latches.push(Latch { next, reset });
                }
                Node::Input(_) => netlist.inputs += 1,
                Node::And(left, right) => netlist.gates.push([image(&left), image(&right)]),
            }
        }
        (netlist, kept.into_iter().map(Signal::of_node).collect())
    }

    pub fn len(&self) -> usize {
        self.first_gate() + self.gates.len()
    }

    pub fn latch_nodes(&self) -> Range<usize> {
        1..1 + self.latches.len()
    }

    pub fn input_nodes(&self) -> Range<usize> {
        1 + self.latches.len()..self.first_gate()
    }

    pub fn first_gate(&self) -> usize {
        1 + self.latches.len() + self.inputs
    }

    /// Whether a signal of a latch is true in no initial state.
    #[inline]
    pub fn contradicts_reset(&self, signal: Signal) -> bool {
        self.latches[signal.node() - 1].reset == Some(signal.is_negated())
    }

    /// The next values of the latches, the constraints and the bad signal.
    pub fn roots(&self) -> impl Iterator<Item = Signal> {
        let next = self.latches.iter().map(|latch| latch.next);
        next.chain(self.constraints.iter().copied())
            .chain([self.bad])
    }
}
