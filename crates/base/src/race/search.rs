//! What a prover or a model checker brings to a race.

use crate::counters::Counters;
use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::Sender;

/// The ways to attack one problem.
pub trait Portfolio: Send + Sync + 'static {
    /// It is shown in bug reports.
    type Strategy: Clone + Display + Send;
    /// The race passes it on as it is, so a search gives only what its checker has accepted.
    type Evidence: Send;

    const STACK_BYTES: usize = 8 << 20;

    /// Sets up a search that can hope for `horizon` work in all. This runs on one of the race's threads.
    fn start(&self, strategy: &Self::Strategy, horizon: u64) -> Box<dyn Search<Self::Evidence>>;

    /// Is called when memory is short.
    fn free_caches(&self) {}
}

/// A search that can be continued. It knows no clock, so equal work gives equal results.
pub trait Search<Evidence>: Send {
    /// Searches for about this much work. A unit takes some ten nanoseconds.
    ///
    /// A search that cannot pause keeps its thread instead, and must watch [`Reporter::cancellation`].
    fn run(&mut self, work: u64, reporter: &Reporter<Evidence>) -> Progress<Evidence>;

    /// All work so far.
    fn work(&self) -> u64;

    fn counters(&self) -> Counters {
        Counters::new()
    }

    /// Is called when memory is short, and this search has most of it. If it returns false, it is dropped.
    fn shrink(&mut self) -> bool {
        false
    }
}

pub enum Progress<Evidence> {
    /// The work is done, and there is more to do.
    Paused,
    /// This evidence ends the race.
    Decided(Evidence),
    /// This search has no more to give. The others go on.
    Exhausted,
    /// It met a bug, such as evidence that the checker rejected. The others go on.
    Failed(String),
}

/// A search's line to the caller of its race.
pub struct Reporter<Evidence> {
    sender: Sender<Evidence>,
    cancellation: Cancellation,
}

impl<Evidence> Reporter<Evidence> {
    pub(super) fn new(sender: Sender<Evidence>, cancellation: Cancellation) -> Self {
        Self {
            sender,
            cancellation,
        }
    }

    /// Passes on evidence that does not end the race, such as the verdict on one property of several.
    pub fn report(&self, evidence: Evidence) {
        // Nobody listens any more if a limit was reached.
        _ = self.sender.send(evidence);
    }

    pub fn cancellation(&self) -> &Cancellation {
        &self.cancellation
    }
}

/// Says whether a race is over. Clones share their state.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}
