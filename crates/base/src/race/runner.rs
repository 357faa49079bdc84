//! One thread of a race: it takes turns until the race is over.

use super::scheduler::{Schedule, Scheduler, Turn};
use super::{Cancellation, Portfolio, Progress, Reporter, lock};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// A thread looks up from its search after this much work.
const STRIDE: u64 = 100_000;

/// What the threads share with each other, and with the caller.
pub(super) struct Shared<P: Portfolio> {
    pub scheduler: Mutex<Scheduler<P::Strategy, P::Evidence>>,
    pub cancellation: Cancellation,
    /// Asks the next thread that looks up to free memory.
    pub is_short_of_memory: AtomicBool,
    /// Whether more memory might have given an answer.
    pub has_lacked_memory: AtomicBool,
    pub bugs: Mutex<Vec<String>>,
}

impl<P: Portfolio> Shared<P> {
    pub fn new(schedule: Schedule<P::Strategy>, horizon: u64) -> Self {
        Self {
            scheduler: Mutex::new(Scheduler::new(schedule, horizon)),
            cancellation: Cancellation::default(),
            is_short_of_memory: AtomicBool::new(false),
            has_lacked_memory: AtomicBool::new(false),
            bugs: Mutex::default(),
        }
    }
}

pub(super) struct Runner<P: Portfolio> {
    pub portfolio: Arc<P>,
    pub shared: Arc<Shared<P>>,
    pub reporter: Reporter<P::Evidence>,
    /// The work that one thread can hope to do.
    pub horizon: u64,
    pub work_limit: u64,
}

impl<P: Portfolio> Runner<P> {
    pub fn run(self) {
        while !self.shared.cancellation.is_cancelled() {
            let Some(turn) = lock(&self.shared.scheduler).next() else {
                return;
            };
            self.take_turn(turn);
        }
        // Freeing takes a while, so the caller hears first that no more evidence will come.
        drop(self.reporter);
        let searches = lock(&self.shared.scheduler).take_searches();
        drop(searches);
    }

    fn take_turn(&self, mut turn: Turn<P::Strategy, P::Evidence>) {
        let progress = catch_unwind(AssertUnwindSafe(|| self.search(&mut turn)))
            .unwrap_or_else(|_| Progress::Failed("it panicked".into()));
        match progress {
            Progress::Paused => (),
            Progress::Decided(evidence) => {
                self.shared.cancellation.cancel();
                self.reporter.report(evidence);
            }
            Progress::Exhausted => turn.search = None,
            Progress::Failed(bug) => {
                turn.search = None;
                lock(&self.shared.bugs).push(format!("strategy {}: {bug}", turn.strategy));
            }
        }
        let spent = lock(&self.shared.scheduler).end_turn(turn.entry, turn.search);
        // Outside the lock, since it takes a while.
        drop(spent);
    }

    fn search(&self, turn: &mut Turn<P::Strategy, P::Evidence>) -> Progress<P::Evidence> {
        let shared = &self.shared;
        let horizon = turn.horizon.min(self.horizon);
        let search = turn
            .search
            .get_or_insert_with(|| self.portfolio.start(&turn.strategy, horizon));
        loop {
            let work = turn.until.saturating_sub(search.work()).clamp(1, STRIDE);
            let progress = search.run(work, &self.reporter);
            let total_work = lock(&shared.scheduler).record(turn.entry, &**search);
            if total_work >= self.work_limit {
                shared.cancellation.cancel();
            }
            if !matches!(progress, Progress::Paused)
                || search.work() >= turn.until
                || shared.cancellation.is_cancelled()
            {
                return progress;
            }
            if shared.is_short_of_memory.swap(false, Relaxed)
                && !self.free_others(turn.entry)
                && !search.shrink()
            {
                return Progress::Exhausted;
            }
        }
    }

    /// False if the running search should go instead.
    fn free_others(&self, running: usize) -> bool {
        let freed = lock(&self.shared.scheduler).shed(running);
        self.shared.has_lacked_memory.store(true, Relaxed);
        self.portfolio.free_caches();
        !freed.is_empty()
    }
}
