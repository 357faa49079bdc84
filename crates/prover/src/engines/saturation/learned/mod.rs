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

use crate::neural::{accumulate, rows};
use std::sync::OnceLock;

const FEATURES: usize = 98;
/// The features from here on need the costs of the premises.
const FIRST_COST: usize = 92;
const HIDDEN: usize = 48;
const NETWORKS: [&str; 14] = [
    include_str!("networks/0.txt"),
    include_str!("networks/1.txt"),
    include_str!("networks/2.txt"),
    include_str!("networks/3.txt"),
    include_str!("networks/4.txt"),
    include_str!("networks/5.txt"),
    include_str!("networks/6.txt"),
    include_str!("networks/7.txt"),
    include_str!("networks/8.txt"),
    include_str!("networks/9.txt"),
    include_str!("networks/10.txt"),
    include_str!("networks/11.txt"),
    include_str!("networks/12.txt"),
    include_str!("networks/13.txt"),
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
            let mut inputs = rows(NETWORKS[number]);
            let outputs = inputs.pop().expect("the outputs are the last row");
            let biases = inputs.pop().expect("the biases come before them");
            Self {
                inputs,
                biases,
                outputs,
            }
        })
    }

    pub fn uses_premise_costs(&self) -> bool {
        self.inputs.len() > FIRST_COST
    }

    /// A passive queue's key: the lower, the more promising.
    pub fn key(&self, features: &Features) -> u32 {
        ((1_000.0 - log_odds(self, features)) * 1_000.0) as u32
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn log_odds(network: &Network, features: &Features) -> f32 {
    let mut hidden = network.biases;
    accumulate(&mut hidden, &network.inputs, features);
    let mut sums = [0.0; 8];
    for unit in 0..HIDDEN {
        sums[unit % 8] += hidden[unit].max(0.0) * network.outputs[unit];
    }
    sums.iter().sum()
}
