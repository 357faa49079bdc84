//! The prover's engines as searches of a race: what they find goes through the kernel.

use super::schedule::Scheduled;
use super::{EngineFactory, Strategy};
use crate::engines::{Counters, Engine, Progress};
use mep_base::race::{self, Portfolio, Reporter, Search, lock};
use mep_kernel::check::Evidence;
use mep_kernel::logic::Interpretation;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

pub(super) struct Win {
    pub evidence: Evidence,
    pub strategy: String,
    pub check_time: Duration,
}

#[derive(Clone)]
pub(super) struct CheckedEngines {
    pub factory: Arc<EngineFactory>,
    pub candidate: Arc<Mutex<Option<Interpretation>>>,
}

impl Portfolio for CheckedEngines {
    type Strategy = Scheduled;
    type Evidence = Win;

    fn start(&self, scheduled: &Scheduled, horizon: u64) -> Box<dyn Search<Win>> {
        if let Scheduled::Guest(guest) = scheduled {
            return Box::new(guest.start(self));
        }
        let strategy = scheduled.strategy();
        let engine = match self.factory.engine(&strategy, horizon) {
            Ok(engine) => engine,
            Err(known) => Box::new(NoSearch(*known)),
        };
        Box::new(CheckedEngine {
            engine,
            strategy,
            shared: self.clone(),
        })
    }

    fn free_caches(&self) {
        self.factory.forget();
    }
}

pub(super) struct CheckedEngine {
    pub engine: Box<dyn Engine>,
    pub strategy: Strategy,
    pub shared: CheckedEngines,
}

impl Search<Win> for CheckedEngine {
    fn run(&mut self, work: u64, _: &Reporter<Win>) -> race::Progress<Win> {
        if self.shared.factory.is_futile(&self.strategy) {
            return race::Progress::Exhausted;
        }
        let progress = self.engine.run(work);
        // One that a search ended with has had more instances than one from its early rounds.
        if let Progress::Interpreted {
            interpretation,
            is_certain: false,
        } = &progress
        {
            *lock(&self.shared.candidate) = Some(interpretation.clone());
        } else if let Some(early) = self.engine.take_candidate() {
            lock(&self.shared.candidate).get_or_insert(early);
        }
        match progress {
            Progress::Paused => race::Progress::Paused,
            end => self.check(end),
        }
    }

    fn work(&self) -> u64 {
        self.engine.work()
    }

    fn counters(&self) -> Counters {
        self.engine.counters()
    }

    fn shrink(&mut self) -> bool {
        self.engine.shrink()
    }
}

impl CheckedEngine {
    fn check(&self, end: Progress) -> race::Progress<Win> {
        let started = Instant::now();
        match self.shared.factory.check(end) {
            Ok(Some(evidence)) => race::Progress::Decided(Win {
                evidence,
                strategy: self.strategy.name.clone(),
                check_time: started.elapsed(),
            }),
            Ok(None) => race::Progress::Exhausted,
            Err(why) => race::Progress::Failed(format!("the kernel rejected its answer: {why}")),
        }
    }
}

/// Stands for an engine where preparation has already given the result.
pub(super) struct NoSearch(pub Progress);

impl Engine for NoSearch {
    fn run(&mut self, _: u64) -> Progress {
        std::mem::replace(&mut self.0, Progress::Exhausted { complete: false })
    }

    fn work(&self) -> u64 {
        0
    }

    fn counters(&self) -> Counters {
        Counters::new()
    }
}
