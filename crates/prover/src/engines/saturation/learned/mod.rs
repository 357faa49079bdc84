//! Learned clause choice: a small network says how likely a new clause is to be in the proof.
//! `tools/train.py` writes the files in `networks/`.

mod features;
mod history;
mod statistics;
mod trace;

pub(super) use features::features;
pub(super) use statistics::Statistics;
pub use trace::Label;
pub(super) use trace::Trace;

use std::sync::OnceLock;

const FEATURES: usize = 86;
const HIDDEN: usize = 48;
const NETWORKS: [&str; 7] = [
    include_str!("networks/0.txt"),
    include_str!("networks/1.txt"),
    include_str!("networks/2.txt"),
    include_str!("networks/3.txt"),
    include_str!("networks/4.txt"),
    include_str!("networks/5.txt"),
    include_str!("networks/6.txt"),
];

pub type Features = [f32; FEATURES];

/// One hidden layer of rectifiers.
pub(super) struct Network {
    /// By feature. A network may leave out the last ones.
    inputs: Vec<[f32; HIDDEN]>,
    biases: [f32; HIDDEN],
    outputs: [f32; HIDDEN],
}

impl Network {
    /// The networks were trained on different proofs, so they err differently. The numbers wrap round.
    pub fn numbered(number: u32) -> &'static Self {
        static PARSED: [OnceLock<Network>; NETWORKS.len()] = [const { OnceLock::new() }; _];
        let number = number as usize % NETWORKS.len();
        PARSED[number].get_or_init(|| {
            let row = |line: &str| {
                let mut weights = line
                    .split(' ')
                    .map(|weight| weight.parse().expect("a weight is a number"));
                std::array::from_fn(|_| weights.next().expect("a row is whole"))
            };
            let mut inputs: Vec<_> = NETWORKS[number].lines().map(row).collect();
            let outputs = inputs.pop().expect("the outputs are the last row");
            let biases = inputs.pop().expect("the biases come before them");
            Self {
                inputs,
                biases,
                outputs,
            }
        })
    }

    /// A passive queue's key: the lower, the more promising.
    pub fn key(&self, features: &Features) -> u32 {
        ((1_000.0 - log_odds(self, features)) * 1_000.0) as u32
    }
}

/// No multiplication is fused with an addition, so every processor gets the same result.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn log_odds(network: &Network, features: &Features) -> f32 {
    let mut hidden = network.biases;
    for (weights, feature) in network.inputs.iter().zip(features) {
        for unit in 0..HIDDEN {
            hidden[unit] += weights[unit] * feature;
        }
    }
    let mut sums = [0.0; 8];
    for unit in 0..HIDDEN {
        sums[unit % 8] += hidden[unit].max(0.0) * network.outputs[unit];
    }
    sums.iter().sum()
}
