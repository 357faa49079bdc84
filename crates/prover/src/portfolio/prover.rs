//! The prover's settings, and one race of its strategies on a first-order problem.

use super::checked::CheckedEngines;
use super::schedule::{self, Scheduled};
use super::{EngineFactory, EngineKind, Guest, Limits, Outcome, Share, Status, Strategy};
use crate::engines::{Counters, add_counters};
use mep_base::race::{Race, Schedule, Settings, Threads, lock};
use mep_kernel::logic::Problem;
use std::num::NonZero;
use std::sync::Arc;
use std::time::Instant;

/// Is called now and then, with a way to get the counts so far.
pub(crate) type Watch<'a> = dyn FnMut(&dyn Fn() -> Counters) + 'a;

/// The settings of a search. The default is all cores, the default schedule, and 60 seconds.
#[derive(Clone, Debug, Default)]
pub struct Prover {
    pub limits: Limits,
    /// None is the cores that the process may use.
    pub threads: Option<NonZero<usize>>,
    /// If not empty, the schedule has only these engines.
    pub engines: Vec<EngineKind>,
    /// If not empty, these run instead of the schedule.
    pub strategies: Vec<Strategy>,
    /// Gives up after this much [work](crate::engines::Engine::run). On one thread, such a run is repeatable.
    pub work_limit: Option<u64>,
    /// Takes only this part of the schedule, as one of several machines.
    pub share: Share,
}

impl Prover {
    pub(crate) fn race(
        &self,
        problem: &Arc<Problem>,
        guests: Vec<Guest>,
        started: Instant,
        watch: &mut Watch,
    ) -> (Outcome, Threads) {
        let settings = Settings {
            limits: &self.limits,
            started,
            threads: self.threads,
            work_limit: self.work_limit,
        };
        if problem.program.is_some() {
            return super::program::run(problem, settings, watch);
        }
        let search_started = Instant::now();
        let engines = CheckedEngines {
            factory: Arc::new(EngineFactory::new(problem.clone())),
            candidate: Arc::default(),
        };
        let candidate = engines.candidate.clone();
        let preparations = engines.factory.cancellation.clone();
        let mut schedule = self.schedule(problem);
        super::guest::invite(&mut schedule, guests);
        let mut race = Race::start(engines, schedule, settings);
        let result = race.next(|counters| watch(&|| with_inferences(counters())));
        let summary = race.finish();
        preparations.cancel();

        let mut outcome = Outcome::new(match &result {
            Ok(win) => Status::of(&win.evidence, problem),
            Err(reason) => Status::Undecided(*reason),
        });
        if let Ok(win) = result {
            outcome.evidence = Some(win.evidence);
            outcome.strategy = Some(win.strategy);
            outcome.check_time = win.check_time;
        } else {
            outcome.candidate = lock(&candidate).take();
        }
        outcome.counters = with_inferences(summary.counters);
        outcome.bugs = summary.bugs;
        outcome.search_time = search_started.elapsed().saturating_sub(outcome.check_time);
        (outcome, summary.threads)
    }

    fn schedule(&self, problem: &Problem) -> Schedule<Scheduled> {
        if !self.strategies.is_empty() {
            let given = self.strategies.iter().cloned().map(Box::new);
            Schedule::equal(given.map(Scheduled::Given).collect())
        } else if self.engines.is_empty() {
            schedule::for_problem(problem, &EngineKind::ALL, self.share)
        } else {
            schedule::for_problem(problem, &self.engines, self.share)
        }
    }
}

/// `--stats` has a line for inferences even if no tableau ran.
pub(super) fn with_inferences(counters: Counters) -> Counters {
    let mut all = vec![("inferences", 0)];
    add_counters(&mut all, counters);
    all
}
