//! Learned clause choice: a small network says how likely a new clause is to be in the proof.
//! `tools/train.py` writes `networks.txt`.

mod features;
mod trace;

pub(super) use features::Census;
pub(super) use trace::Trace;

use std::sync::OnceLock;

const FEATURES: usize = 56;
const HIDDEN: usize = 48;
const MAX_NETWORKS: usize = 4;

pub type Features = [f32; FEATURES];

/// One hidden layer of rectifiers.
pub(super) struct Network {
    inputs: [[f32; HIDDEN]; FEATURES],
    biases: [f32; HIDDEN],
    outputs: [f32; HIDDEN],
}

impl Network {
    /// The networks were trained on different proofs, so they err differently. The numbers wrap round.
    pub fn numbered(number: u32) -> &'static Self {
        static PARSED: [OnceLock<Network>; MAX_NETWORKS] = [const { OnceLock::new() }; MAX_NETWORKS];
        let number = number as usize % MAX_NETWORKS;
        PARSED[number].get_or_init(|| {
            let rows = include_str!("networks.txt").lines().cycle().skip(number * (FEATURES + 2));
            let mut numbers =
                rows.flat_map(str::split_ascii_whitespace).map(|weight| weight.parse().expect("a weight is a number"));
            let mut row = || std::array::from_fn(|_| numbers.next().expect("the rows cycle"));
            Self { inputs: std::array::from_fn(|_| row()), biases: row(), outputs: row() }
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
