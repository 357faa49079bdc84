//! The searches through the states of a machine. They are not trusted with counterexamples, which the interpreter replays.

pub mod bitstate;
pub mod breadth_first;
pub mod nested;
mod paths;
mod stepper;

pub use paths::{Path, certificates};
pub use stepper::Stepper;

use crate::machine::{Findings, Instance, Machine};
use crate::program::Place;
use crate::store::{OutOfMemory, Store};
use fixedbitset::FixedBitSet;
use mep_base::race::{Cancellation, lock};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU16, AtomicU64};

/// A search has one thread for its first states. So a small model gives the same trace each time.
const STATES_ALONE: u64 = 20_000;
const MOST_PLAIN_BYTES: u64 = 256 << 20;
const STACK_BYTES: usize = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Violation {
    Assertion,
    EndState,
    Claim,
}

impl Violation {
    const ALL: [Self; 3] = [Self::Assertion, Self::EndState, Self::Claim];

    pub fn findings(self) -> Findings {
        match self {
            Self::Assertion => Findings::FAILED_ASSERTION | Findings::FAULT,
            Self::EndState => Findings::INVALID_END,
            Self::Claim => Findings::VIOLATED_CLAIM,
        }
    }
}

/// The counts of the present search.
#[derive(Default)]
pub struct Gauges {
    pub states: AtomicU64,
    pub transitions: AtomicU64,
    pub depth: AtomicU64,
}

/// What a search is to do.
pub struct Task<'a> {
    pub machine: &'a Machine,
    pub start: &'a [u8],
    /// Whether a process's `accept` label counts, beside those of the claim.
    pub processes_accept: bool,
    pub sought: Findings,
    /// Whether it goes on when it has found all that it seeks.
    pub is_exhaustive: bool,
    /// What makes the machine unfit to go on with.
    pub fatal: Findings,
    pub most_states: u64,
    pub most_transitions: u64,
    pub threads: usize,
    pub memory: u64,
    pub gauges: &'a Gauges,
    pub cancellation: &'a Cancellation,
    /// Is called once for each kind of violation.
    pub report: &'a (dyn Fn(Violation, Path) + Sync),
}

#[derive(Default)]
pub struct Outcome {
    pub findings: Findings,
    pub newcomers: Vec<Instance>,
    pub endless: Option<Place>,
    /// The machine's notes that were passed.
    pub reached: FixedBitSet,
    pub is_out_of_memory: bool,
    /// Whether it ran out of states.
    pub is_complete: bool,
}

/// What the threads of a search share, beside its states.
pub struct Exploration<'a> {
    task: &'a Task<'a>,
    /// The findings that are still sought, and the fatal ones.
    urgent: AtomicU16,
    is_stopped: AtomicBool,
    outcome: Mutex<Outcome>,
}

/// One thread of a search.
struct Worker<'a> {
    number: usize,
    /// Starts the other threads.
    recruit: Option<&'a dyn Fn()>,
}

impl<'a> Exploration<'a> {
    pub fn run(
        task: &'a Task<'a>,
        search: impl FnOnce(&Self) -> Result<(), OutOfMemory>,
    ) -> Outcome {
        let exploration = Self {
            task,
            urgent: (task.sought | task.fatal).bits().into(),
            is_stopped: false.into(),
            outcome: Mutex::default(),
        };
        let is_out_of_memory = search(&exploration).is_err();
        let mut outcome = std::mem::take(&mut *lock(&exploration.outcome));
        outcome.is_out_of_memory |= is_out_of_memory;
        outcome.is_complete = !exploration.is_over()
            && !outcome.is_out_of_memory
            && !outcome.findings.intersects(task.fatal);
        outcome
    }

    fn store(&self) -> Result<Store, OutOfMemory> {
        Store::new(
            self.task.machine.width(),
            MOST_PLAIN_BYTES.min(self.task.memory / 8),
        )
    }

    fn stepper(&self) -> Stepper<'a> {
        Stepper::new(
            self.task.machine,
            self.task.processes_accept,
            self.task.cancellation,
        )
    }

    fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    fn is_over(&self) -> bool {
        self.is_stopped.load(Relaxed) || self.task.cancellation.is_cancelled()
    }

    /// Runs `work` on this thread, and on the others too once it has counted enough states.
    fn on_all_threads(
        &self,
        work: impl Fn(Worker, &mut Stepper<'a>) -> Result<(), OutOfMemory> + Sync,
    ) {
        let run = |worker: Worker| {
            let _alarm = Alarm(self);
            let mut stepper = self.stepper();
            if work(worker, &mut stepper).is_err() {
                lock(&self.outcome).is_out_of_memory = true;
                self.stop();
            }
            self.collect(&mut stepper);
        };
        std::thread::scope(|scope| {
            let run = &run;
            let recruit = || {
                for number in 1..self.task.threads {
                    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
                    // Fewer threads do the same work.
                    _ = thread.spawn_scoped(scope, move || {
                        run(Worker {
                            number,
                            recruit: None,
                        })
                    });
                }
            };
            run(Worker {
                number: 0,
                recruit: Some(&recruit),
            });
        });
    }

    fn collect(&self, stepper: &mut Stepper) {
        let vm = &mut stepper.vm;
        let mut outcome = lock(&self.outcome);
        outcome.findings |= vm.findings;
        outcome.newcomers.append(&mut vm.newcomers);
        outcome.endless = outcome.endless.take().or(vm.endless.cloned());
        outcome.reached |= &vm.reached;
    }

    /// Adds to the counts, and gives that of the states.
    fn count(&self, worker: &mut Worker, states: usize, transitions: usize, depth: usize) -> u64 {
        let gauges = self.task.gauges;
        let states = gauges.states.fetch_add(states as u64, Relaxed) + states as u64;
        let transitions = gauges.transitions.fetch_add(transitions as u64, Relaxed);
        gauges.depth.fetch_max(depth as u64, Relaxed);
        if states > self.task.most_states || transitions > self.task.most_transitions {
            self.stop();
        } else if let Some(recruit) = worker.recruit.take_if(|_| states > STATES_ALONE) {
            recruit();
        }
        states
    }

    /// Whether the last state that was expanded calls for [`attend`](Self::attend).
    #[inline]
    fn is_urgent(&self, stepper: &Stepper) -> bool {
        stepper.vm.findings.bits() & self.urgent.load(Relaxed) != 0
    }

    /// Reports the violations among the findings that no thread has reported yet.
    #[cold]
    fn attend(&self, findings: Findings, mut path: impl FnMut(Violation) -> Option<Path>) {
        if findings.intersects(self.task.fatal) {
            return self.stop();
        }
        for violation in Violation::ALL {
            let own = violation.findings() & self.task.sought;
            if !findings.intersects(own)
                || self.urgent.fetch_and(!own.bits(), Relaxed) & own.bits() == 0
            {
                continue;
            }
            match path(violation) {
                Some(path) => (self.task.report)(violation, path),
                None => self.stop(),
            }
            if self.urgent.load(Relaxed) & self.task.sought.bits() == 0 && !self.task.is_exhaustive
            {
                self.stop();
            }
        }
    }
}

/// Keeps the other threads from waiting for one that has panicked.
struct Alarm<'e, 'a>(&'e Exploration<'a>);

impl Drop for Alarm<'_, '_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.stop();
        }
    }
}
