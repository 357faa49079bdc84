//! The prover, and what it answers.

use super::race::{Race, lock};
use super::turns::Turns;
use super::{EngineKind, Limits, ProblemClass, Stop, Strategy, WORK_PER_SECOND, Workshop, goals, schedule};
use crate::kernel::Evidence;
use crate::logic::Problem;
use crate::search::Counters;
use std::num::NonZero;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

/// An answer, named as in the SZS ontology.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The conjecture follows.
    Theorem,
    /// There is no conjecture, and the input is contradictory.
    Unsatisfiable,
    /// The conjecture does not follow.
    CounterSatisfiable,
    /// There is no conjecture, and the input has a model.
    Satisfiable,
    Undecided(Stop),
    /// A LOP program met an error as it ran.
    InputError,
}

impl std::fmt::Display for Status {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Undecided(reason) => write!(f, "{reason:?}"),
            decided => write!(f, "{decided:?}"),
        }
    }
}

impl Status {
    pub fn of(evidence: &Evidence, problem: &Problem) -> Self {
        match (evidence, problem.has_conjecture()) {
            (Evidence::Proof(_), true) => Self::Theorem,
            (Evidence::Proof(_), false) => Self::Unsatisfiable,
            (_, true) => Self::CounterSatisfiable,
            (_, false) => Self::Satisfiable,
        }
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    pub status: Status,
    pub evidence: Option<Evidence>,
    /// The name of the strategy that answered.
    pub strategy: Option<String>,
    pub counters: Counters,
    /// Preparation included.
    pub search_time: Duration,
    pub check_time: Duration,
    /// Strategies that panicked or whose evidence the kernel rejected. Each is a bug in mep.
    pub bugs: Vec<String>,
    /// What a LOP program wrote.
    pub written: String,
    /// The cause and place of a [`Status::InputError`].
    pub error: Option<String>,
    /// The name and status of each [obligation](crate::logic::Role::Obligation), in order.
    pub lemmas: Vec<(String, Status)>,
}

impl Outcome {
    /// With no evidence and no counts.
    pub fn new(status: Status) -> Self {
        let (evidence, strategy, counters, search_time, check_time, bugs, written, error, lemmas) = Default::default();
        Self { status, evidence, strategy, counters, search_time, check_time, bugs, written, error, lemmas }
    }

    pub(super) fn work(&self) -> u64 {
        self.counters.iter().find(|counter| counter.0 == "work").map_or(0, |counter| counter.1)
    }
}

/// Is called now and then, with a way to get the counts so far.
pub(super) type Watch<'a> = dyn FnMut(&dyn Fn() -> Counters) + 'a;

/// One of several equal parts, written `2/8`. The default is the whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    /// From zero.
    pub(super) index: usize,
    count: usize,
}

impl Default for Share {
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl Share {
    /// Whether the item with this number, from zero, belongs to the part.
    pub fn has(self, item: usize) -> bool {
        item % self.count == self.index
    }
}

impl std::str::FromStr for Share {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text
            .split_once('/')
            .and_then(|(part, count)| Some((part.parse::<usize>().ok()?.checked_sub(1)?, count.parse().ok()?)));
        parts
            .filter(|(index, count)| index < count)
            .map(|(index, count)| Self { index, count })
            .ok_or("expected I/N, with I from 1 to N")
    }
}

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
    /// Gives up after this much [work](crate::search::Engine::run). On one thread, such a run is repeatable.
    pub work_limit: Option<u64>,
    /// Takes only this part of the schedule, as one of several machines.
    pub share: Share,
}

impl Prover {
    /// Returns as soon as there is an answer or a limit is reached. The threads then wind down by themselves.
    pub fn prove(&self, problem: &Arc<Problem>) -> Outcome {
        self.prove_watched(problem, Instant::now(), |_| ())
    }

    /// Counts the time from `started`, and now and then calls `watch` with a way to get the counts so far.
    pub fn prove_watched(
        &self,
        problem: &Arc<Problem>,
        started: Instant,
        mut watch: impl FnMut(&dyn Fn() -> Counters),
    ) -> Outcome {
        if goals::has_several(problem) {
            goals::prove(self, problem, started, &mut watch)
        } else {
            self.race_strategies(problem, started, &mut watch)
        }
    }

    pub(super) fn race_strategies(&self, problem: &Arc<Problem>, started: Instant, watch: &mut Watch) -> Outcome {
        let search_started = Instant::now();
        let threads = self.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get);
        let threads = if self.strategies.is_empty() { threads } else { threads.min(self.strategies.len()) };
        let race = Arc::new(self.race(problem, threads));
        let (wins, winner) = mpsc::channel();
        match rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(8 << 20).build() {
            Ok(pool) => {
                let race = race.clone();
                pool.spawn_broadcast(move |_| race.run(&wins));
            }
            Err(error) => {
                drop(wins);
                lock(&race.bugs).push(format!("cannot start {threads} threads: {error}"));
            }
        }
        // Freed memory stays with the process, so after each shedding only further growth counts.
        let mut high_water = 0.6;
        let result = self.limits.wait(started, &winner, |memory| {
            if memory > high_water {
                high_water = memory + 0.02;
                race.is_short_of_memory.store(true, Relaxed);
            }
            watch(&|| lock(&race.turns).counters());
        });
        race.is_over.store(true, Relaxed);
        let (written, error) = std::mem::take(&mut *lock(&race.program));
        let status = match &result {
            _ if error.is_some() => Status::InputError,
            Ok(win) => Status::of(&win.evidence, problem),
            Err(Stop::GaveUp) if race.has_shed.load(Relaxed) => Status::Undecided(Stop::MemoryOut),
            Err(reason) => Status::Undecided(*reason),
        };
        let check_time = result.as_ref().map_or(Duration::ZERO, |win| win.checking);
        let (evidence, strategy) = result.ok().map(|win| (win.evidence, win.strategy)).unzip();
        let (counters, bugs) = (lock(&race.turns).counters(), std::mem::take(&mut *lock(&race.bugs)));
        // Freeing the engines takes time that the caller should not wait for.
        _ = std::thread::Builder::new().spawn(move || drop(race));
        Outcome {
            status,
            evidence,
            strategy,
            counters,
            search_time: search_started.elapsed().saturating_sub(check_time),
            check_time,
            bugs,
            written,
            error,
            lemmas: Vec::new(),
        }
    }

    fn race(&self, problem: &Arc<Problem>, threads: usize) -> Race {
        let engines = if self.engines.is_empty() { &EngineKind::ALL } else { &self.engines[..] };
        let mut turns = if problem.program.is_some() {
            Turns::of(&[schedule::strategy("setheo")])
        } else if self.strategies.is_empty() {
            Turns::scheduled(
                &schedule::slices(engines, ProblemClass::of(problem), problem.statements.len()),
                self.share,
            )
        } else {
            Turns::of(&self.strategies)
        };
        let by_time = self.limits.time.map(|time| (time.as_secs_f64() * WORK_PER_SECOND as f64) as u64);
        let horizon = self.work_limit.or(by_time).unwrap_or(u64::MAX);
        turns.horizon = horizon.saturating_mul(threads as u64);
        Race {
            workshop: Workshop::new(problem.clone()),
            turns: turns.into(),
            horizon,
            work_limit: self.work_limit.unwrap_or(u64::MAX),
            is_over: false.into(),
            is_short_of_memory: false.into(),
            has_shed: false.into(),
            bugs: Default::default(),
            program: Default::default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{Engine, Progress};

    struct Broken;

    impl Engine for Broken {
        fn run(&mut self, _: u64) -> Progress {
            panic!("on purpose")
        }

        fn work(&self) -> u64 {
            0
        }

        fn counters(&self) -> Counters {
            Vec::new()
        }
    }

    #[test]
    fn a_panic_in_one_strategy_is_reported_and_the_others_go_on() {
        let problem = crate::input::read("test.lop", &b"p(a) ; p(b) <- . <- p(X)."[..], None).unwrap().into();
        let strategies = ["setheo", "superposition"].map(|name| name.parse().unwrap()).into();
        let (race, (wins, winner)) = (Prover { strategies, ..Prover::default() }.race(&problem, 1), mpsc::channel());
        lock(&race.turns).end_turn(0, Some(Box::new(Broken)));
        race.run(&wins);
        assert_eq!(winner.recv().unwrap().strategy, "superposition");
        assert_eq!(*lock(&race.bugs), ["strategy tableau:: it panicked"]);
    }
}
