//! Counterexamples: as they are saved, as the interpreter confirms them, and as users see them.

mod chart;
mod lasso;
mod replay;
mod simulation;
mod trace;

pub use chart::chart;
pub use replay::replay;
pub use simulation::Simulator;
pub use trace::{Party, Trace, TraceStep};

use crate::interpreter::Move;
use serde::{Deserialize, Serialize};

/// A run that breaks a property.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Certificate {
    pub steps: Vec<Choice>,
    /// The steps from this one on repeat for ever. If there are none, the last state does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub loop_start: Option<usize>,
    /// Whether each process that is enabled throughout the loop moves in it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_fair: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Choice {
    Process(Move),
    /// An edge of a `never` claim.
    Claim {
        claim: usize,
    },
}
