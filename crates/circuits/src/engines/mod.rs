//! The searches for a run to the bad state of a netlist, or for an invariant that excludes it.

mod bmc;
mod ic3;
mod induction;
mod simulation;

pub use bmc::Bmc;
pub use ic3::{Ic3, Ic3Options};
pub use induction::Induction;
pub use simulation::Simulation;

use crate::{Signal, Trace};
use mep_base::counters::Counters;

/// A long SAT call looks up after this many conflicts.
const CONFLICTS_PER_CALL: u64 = 1_000;

/// A solver with many steps outgrows the processor's caches, so its work counts this many times.
const UNROLLING_WEIGHT: u64 = 2;

pub enum Outcome {
    Trace(Trace),
    /// These clauses and the property are inductive at this depth.
    Invariant(Vec<Vec<Signal>>, usize),
    GaveUp,
}

pub trait Engine: Send {
    /// Does a small part of the search. No run with up to `safe_steps` states is bad.
    fn step(&mut self, safe_steps: usize) -> Option<Outcome>;

    fn work(&self) -> u64;

    /// It has shown that no run with up to this many states is bad.
    fn safe_steps(&self) -> usize {
        0
    }

    fn counters(&self) -> Counters {
        Counters::new()
    }
}
