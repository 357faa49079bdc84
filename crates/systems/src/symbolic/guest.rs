//! The jobs on BDDs as one runner in the race of a circuit's engines.

use super::jobs::{Activity, Job, Jobs};
use super::space::Gauges;
use crate::CheckError;
use mep_base::race::{Cancellation, Threads, WORK_PER_SECOND, lock};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// The race waits this long for an operation to end. Then the other engines go on beside it.
const PATIENCE: Duration = Duration::from_millis(200);
const REAPER_STACK_BYTES: usize = 8 << 20;

/// Jobs that outlast the races that they run in.
#[derive(Clone)]
pub struct SharedJobs {
    jobs: Arc<Mutex<Jobs>>,
    pub gauges: Arc<Gauges>,
    /// Takes further jobs, also from those that are running.
    pub sender: Sender<Job>,
}

impl SharedJobs {
    /// For BDDs over this many bits of state.
    pub fn new(bits: usize) -> Self {
        let (sender, arrivals) = std::sync::mpsc::channel();
        let jobs = Jobs::new(bits, arrivals);
        Self {
            sender,
            gauges: jobs.gauges.clone(),
            jobs: Arc::new(jobs.into()),
        }
    }

    pub fn run(&self) -> Result<Activity, CheckError> {
        lock(&self.jobs).run()
    }

    /// Abandons the jobs, on a thread that waits for their operations and frees their BDDs.
    pub fn finish(self, threads: &mut Threads) {
        // With no thread to be had, the closure is dropped here, which does the same.
        _ = threads.spawn(REAPER_STACK_BYTES, move || lock(&self.jobs).clear());
    }
}

/// What a guest keeps of its turns in one race. OxiDD counts no steps, so time stands in for work.
pub struct Turns {
    jobs: SharedJobs,
    pub work: u64,
    /// That of the race, while the jobs have more to do in it.
    race: Option<Cancellation>,
}

impl Turns {
    pub fn new(jobs: SharedJobs) -> Self {
        Self {
            jobs,
            work: 0,
            race: None,
        }
    }

    /// False once no job is needed.
    pub fn take(&mut self, race: &Cancellation) -> Result<bool, CheckError> {
        let started = Instant::now();
        let before = self.jobs.gauges.clock.time();
        let mut activity = self.jobs.run();
        while matches!(activity, Ok(Activity::Running))
            && started.elapsed() < PATIENCE
            && !race.is_cancelled()
        {
            activity = self.jobs.run();
        }
        let spent = match activity {
            Ok(Activity::Running) => started.elapsed(),
            // The start of a long operation has been paid for.
            _ => (self.jobs.gauges.clock.time() - before).min(started.elapsed()),
        };
        self.work += 1 + (spent.as_secs_f64() * WORK_PER_SECOND as f64) as u64;
        let has_more = !matches!(activity, Ok(Activity::Idle));
        self.race = has_more.then(|| race.clone());
        activity.map(|_| has_more)
    }
}

impl Drop for Turns {
    /// A race that goes on drops a runner only to free its memory.
    fn drop(&mut self) {
        if self.race.as_ref().is_some_and(|race| !race.is_cancelled()) {
            lock(&self.jobs.jobs).clear();
        }
    }
}
