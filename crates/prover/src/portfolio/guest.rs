//! Searches from outside the table of strategies, which get work in proportion to the table's.

use super::EngineFactory;
use super::checked::{CheckedEngine, CheckedEngines, NoSearch};
use super::schedule::Scheduled;
use crate::engines::{Engine, Progress};
use mep_base::race::{Cancellation, Schedule};
use mep_kernel::logic::Problem;
use std::sync::Arc;

/// A guest's slices grow by at least this many percent, so that they are few.
const GROWTH_PERCENT: u64 = 150;
const LEAST_SLICE: u64 = 100_000;

#[derive(Clone, Copy)]
pub(crate) struct Pace {
    /// The work that the table does first.
    pub delay: u64,
    /// Of the table's work.
    pub percent: u64,
}

/// Gives None if the search has nothing to do.
type Start = dyn Fn(&Arc<Problem>, Cancellation) -> Option<Box<dyn Engine>> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Guest {
    pub(super) name: &'static str,
    /// The kernel checks its evidence against this.
    problem: Arc<Problem>,
    pace: Pace,
    start: Arc<Start>,
}

impl Guest {
    pub fn new(
        name: &'static str,
        problem: Arc<Problem>,
        pace: Pace,
        start: impl Fn(&Arc<Problem>, Cancellation) -> Option<Box<dyn Engine>> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name,
            problem,
            pace,
            start: Arc::new(start),
        }
    }

    pub(super) fn start(&self, hosts: &CheckedEngines) -> CheckedEngine {
        let engine = (self.start)(&self.problem, hosts.factory.cancellation.clone());
        let mut strategy = Scheduled::Guest(self.clone()).strategy();
        strategy.name = self.name.into();
        CheckedEngine {
            engine: engine
                .unwrap_or_else(|| Box::new(NoSearch(Progress::Exhausted { complete: false }))),
            strategy,
            shared: CheckedEngines {
                factory: Arc::new(EngineFactory::new(self.problem.clone())),
                candidate: hosts.candidate.clone(),
            },
        }
    }
}

/// Puts the guests' slices between those of the schedule.
pub(super) fn invite(schedule: &mut Schedule<Scheduled>, guests: Vec<Guest>) {
    let first = schedule.strategies.len();
    let mut done = vec![0; first + guests.len()];
    let mut total = 0;
    let slices = std::mem::take(&mut schedule.slices);
    for (place, &(strategy, work)) in slices.iter().enumerate() {
        schedule.slices.push((strategy, work));
        total += work.saturating_sub(done[strategy]);
        done[strategy] = work.max(done[strategy]);
        for (own, Guest { pace, .. }) in (first..).zip(&guests) {
            let due = total / 100 * pace.percent;
            let is_turn =
                total >= pace.delay && due >= LEAST_SLICE.max(done[own] / 100 * GROWTH_PERCENT);
            if is_turn || place + 1 == slices.len() {
                done[own] = due;
                schedule.slices.push((own, due.max(1)));
            }
        }
    }
    schedule
        .strategies
        .extend(guests.into_iter().map(Scheduled::Guest));
}
