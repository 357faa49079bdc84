//! The race of the engines on one transition system.

mod abstraction;
mod learning;
mod operations;
mod quotient;
mod saturation;
mod sizes;
mod words;

pub use sizes::shortest_run;

use crate::automaton::Nfa;
use crate::certify;
use crate::meter::{Halt, Meter};
use crate::system::{Run, TransitionSystem};
use abstraction::{Abstraction, VARIANTS, Variant};
use mep_base::counters::Counters;
use mep_base::limits::Stop;
use mep_base::race::{Portfolio, Progress, Reporter, Schedule, Search};
use mep_verdicts::Request;
use quotient::Quotients;
use sizes::Sizes;
use std::sync::{Arc, OnceLock};

pub const ENGINES: &[&str] = &["sizes", "learning", "abstraction", "quotients"];

const SLICE: u64 = 200_000;
/// Once a run is known, the search of the sizes gets this much more work to find the least one.
const WORK_FOR_LEAST_RUN: u64 = 300_000_000;

/// What the checker has accepted.
pub enum Outcome {
    /// It is deterministic, and starts in state 0.
    Invariant(Nfa),
    /// `is_least` if it is a shortest run at the least size.
    Run { run: Run, is_least: bool },
}

pub enum News {
    /// No size up to this one reaches a bad word.
    HoldsUpTo(usize),
    Decided(Outcome),
}

/// What an engine claims.
enum Finding {
    HoldsUpTo(usize),
    Invariant(Nfa),
    LeastRun(Run),
    Run(Run),
    /// The engine has no more to give.
    Exhausted,
}

trait Engine: Send {
    /// Takes one step. If the meter cuts that short, the next call takes it again.
    fn advance(
        &mut self,
        system: &TransitionSystem,
        meter: &Meter,
    ) -> Result<Option<Finding>, Halt>;

    fn counters(&self) -> Counters;
}

#[derive(Clone, Copy, Debug)]
pub enum Strategy {
    Sizes { learns: bool },
    Abstraction(Variant),
    Quotients,
}

impl std::fmt::Display for Strategy {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{self:?}")
    }
}

/// The sizes are always searched.
pub fn schedule(request: &Request) -> Schedule<Strategy> {
    let learns = request.allows("learning");
    let mut shares = vec![(Strategy::Sizes { learns }, 4)];
    if request.allows("abstraction") {
        shares.extend(VARIANTS.map(|variant| (Strategy::Abstraction(variant), 1)));
    }
    if request.allows("quotients") {
        shares.push((Strategy::Quotients, 1));
    }
    let slices = shares.iter().map(|share| share.1 * SLICE).enumerate();
    Schedule {
        slices: slices.collect(),
        ..Schedule::equal(shares.iter().map(|share| share.0).collect())
    }
}

#[derive(Clone)]
pub struct Engines {
    system: Arc<TransitionSystem>,
    /// A run that need not be at the least size.
    known_run: Arc<OnceLock<Run>>,
}

impl Engines {
    pub fn new(system: Arc<TransitionSystem>) -> Self {
        Self {
            system,
            known_run: Arc::default(),
        }
    }

    pub fn known_run(&self) -> Option<Outcome> {
        let run = self.known_run.get()?.clone();
        Some(Outcome::Run {
            run,
            is_least: false,
        })
    }
}

impl Portfolio for Engines {
    type Strategy = Strategy;
    type Evidence = News;

    fn start(&self, strategy: &Strategy, _: u64) -> Box<dyn Search<News>> {
        Box::new(Runner {
            engine: match *strategy {
                Strategy::Sizes { learns } => Box::new(Sizes::new(learns)),
                Strategy::Abstraction(variant) => Box::new(Abstraction::new(&self.system, variant)),
                Strategy::Quotients => Box::new(Quotients::default()),
            },
            seeks_least_run: matches!(strategy, Strategy::Sizes { .. }),
            shared: self.clone(),
            work: 0,
            work_without_run: 0,
            allowance: SLICE,
        })
    }
}

/// Makes a resumable search of an engine, and has its findings checked.
struct Runner {
    engine: Box<dyn Engine>,
    seeks_least_run: bool,
    shared: Engines,
    work: u64,
    /// The work that was done before a run was known.
    work_without_run: u64,
    /// The work for one step. It doubles whenever that is too little.
    allowance: u64,
}

impl Runner {
    /// None if the search goes on.
    fn step(&mut self, reporter: &Reporter<News>) -> Result<Option<Progress<News>>, Halt> {
        let poll = || match reporter.cancellation().is_cancelled() {
            true => Err(Stop::User),
            false => Ok(()),
        };
        let system = &self.shared.system;
        let meter = Meter::new(self.allowance, &poll);
        let finding = self.engine.advance(system, &meter);
        self.work += meter.spent() + 1;
        let outcome = match finding? {
            None => return Ok(None),
            Some(Finding::HoldsUpTo(size)) => {
                reporter.report(News::HoldsUpTo(size));
                return Ok(None);
            }
            Some(Finding::Exhausted) => return Ok(Some(Progress::Exhausted)),
            Some(Finding::Invariant(invariant)) => Outcome::Invariant(invariant),
            Some(Finding::LeastRun(run)) => Outcome::Run {
                run,
                is_least: true,
            },
            Some(Finding::Run(run)) => Outcome::Run {
                run,
                is_least: false,
            },
        };
        self.submit(outcome, &meter.with_allowance(u64::MAX))
            .map(Some)
    }

    fn submit(&self, outcome: Outcome, meter: &Meter) -> Result<Progress<News>, Halt> {
        let system = &self.shared.system;
        let flaw = match &outcome {
            Outcome::Invariant(invariant) => {
                certify::invariant::flaw(system, invariant, meter)?.map(String::from)
            }
            Outcome::Run { run, .. } => certify::run::flaw(system, run),
        };
        Ok(match (flaw, outcome) {
            (Some(flaw), _) => Progress::Failed(flaw),
            (
                None,
                Outcome::Run {
                    run,
                    is_least: false,
                },
            ) => {
                _ = self.shared.known_run.set(run);
                Progress::Exhausted
            }
            (None, outcome) => Progress::Decided(News::Decided(outcome)),
        })
    }
}

impl Search<News> for Runner {
    fn run(&mut self, work: u64, reporter: &Reporter<News>) -> Progress<News> {
        match self.shared.known_run() {
            None => self.work_without_run = self.work,
            Some(_) if !self.seeks_least_run => return Progress::Exhausted,
            Some(outcome) if self.work > self.work_without_run + WORK_FOR_LEAST_RUN => {
                return Progress::Decided(News::Decided(outcome));
            }
            Some(_) => (),
        }
        let end = self.work + work;
        while self.work < end {
            match self.step(reporter) {
                Ok(None) => (),
                Ok(Some(progress)) => return progress,
                Err(Halt::Stopped(Stop::GaveUp)) => self.allowance *= 2,
                Err(_) => break,
            }
        }
        Progress::Paused
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn counters(&self) -> Counters {
        self.engine.counters()
    }
}
