//! What an engine is, and what comes out of it.

pub use mep_base::counters::{Counters, add_counters};
use mep_kernel::logic::{Derivation, Interpretation, Model};

#[derive(Debug)]
pub enum Progress {
    /// The work is done, and there is more to do.
    Paused,
    /// Evidence for the kernel.
    Refuted(Derivation),
    Modelled(Model),
    /// Unless it `is_certain`, it is only a candidate, which the kernel may well reject.
    Interpreted {
        interpretation: Interpretation,
        is_certain: bool,
    },
    /// Nothing is left to try. That shows a model only if every step was `complete`.
    Exhausted {
        complete: bool,
    },
}

/// A search that can be continued. It knows no clock, so equal work gives equal results.
pub trait Engine: Send {
    /// Searches for about this much work. A unit takes some ten nanoseconds, in any engine.
    fn run(&mut self, work: u64) -> Progress;

    /// All work so far.
    fn work(&self) -> u64;

    fn counters(&self) -> Counters;

    /// Frees much of its memory, at some risk of losing the proof. False if it cannot.
    fn shrink(&mut self) -> bool {
        false
    }

    /// Values that satisfy much of the problem, if the search has met any since the last call.
    fn take_candidate(&mut self) -> Option<Interpretation> {
        None
    }
}
