//! From a netlist to compact clauses.

mod mapping;
mod truth;
mod unrolling;

pub use unrolling::{Start, Unrolling};

use crate::netlist::Netlist;
use crate::{Latch, Signal};
use mapping::Mapping;
use smallvec::SmallVec;
use truth::{Cover, Covers, MAX_VARIABLES, VARIABLES};

/// A netlist with fewer and larger gates. Its latches and inputs are the same nodes.
pub struct Network {
    pub latches: Vec<Latch>,
    pub constraints: Vec<Signal>,
    pub bad: Signal,
    first_gate: usize,
    gates: Vec<Gate>,
    /// By node: which of some evenly spread nodes it reads.
    samples: Vec<Sample>,
}

struct Gate {
    operands: SmallVec<[Signal; MAX_VARIABLES]>,
    truth: u64,
    cover: Cover,
}

type Sample = [u64; 4];
const SAMPLES: usize = 256;

impl Network {
    pub fn new(netlist: &Netlist) -> Self {
        let mut covers = Covers::default();
        let mapping = Mapping::new(netlist, &mut covers);
        let readers = mapping.count_readers();
        let first_gate = netlist.first_gate();
        let mut images = Vec::from_iter((0..netlist.len()).map(Signal::of_node));
        let mut gates = Vec::new();
        for node in (first_gate..netlist.len()).filter(|&node| readers[node] > 0) {
            let cut = mapping.best(node);
            let operands = cut.leaves().iter().map(|&leaf| images[leaf as usize]);
            let operands = SmallVec::from_iter(operands);
            images[node] = match operands[..] {
                [] => Signal::constant(cut.truth != 0),
                [only] => Signal::negate_if(only, cut.truth != VARIABLES[0]),
                _ => {
                    gates.push(Gate {
                        operands,
                        truth: cut.truth,
                        cover: covers.of(cut.truth).clone(),
                    });
                    Signal::of_node(first_gate + gates.len() - 1)
                }
            };
        }
        let image = |signal: &Signal| signal.image(&images);
        let latches = netlist.latches.iter().map(|latch| Latch {
            next: image(&latch.next),
            reset: latch.reset,
        });
        Self {
            latches: latches.collect(),
            constraints: netlist.constraints.iter().map(image).collect(),
            bad: image(&netlist.bad),
            samples: sample_cones(first_gate, &gates),
            first_gate,
            gates,
        }
    }

    pub fn len(&self) -> usize {
        self.first_gate + self.gates.len()
    }

    /// The next value of a latch's signal.
    #[inline]
    pub fn next(&self, signal: Signal) -> Signal {
        self.latches[signal.node() - 1]
            .next
            .negate_if(signal.is_negated())
    }

    /// About how many nodes these signals read within one step.
    pub fn cone_size(&self, signals: impl Iterator<Item = Signal>) -> usize {
        let samples = signals.map(|signal| self.samples[signal.node()]);
        let count: u32 = samples
            .fold([0; 4], unite)
            .map(u64::count_ones)
            .iter()
            .sum();
        count as usize * self.len().div_ceil(SAMPLES)
    }
}

fn unite(left: Sample, right: Sample) -> Sample {
    std::array::from_fn(|word| left[word] | right[word])
}

fn sample_cones(first_gate: usize, gates: &[Gate]) -> Vec<Sample> {
    let mut samples = vec![[0; 4]; first_gate + gates.len()];
    let spacing = samples.len().div_ceil(SAMPLES);
    for (bit, sample) in samples.iter_mut().step_by(spacing).enumerate() {
        sample[bit / 64] = 1 << (bit % 64);
    }
    for (node, gate) in (first_gate..).zip(gates) {
        let operands = gate.operands.iter().map(|operand| samples[operand.node()]);
        samples[node] = operands.fold(samples[node], unite);
    }
    samples
}
