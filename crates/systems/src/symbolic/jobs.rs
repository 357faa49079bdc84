//! The jobs that share one BDD manager. They take turns, so that a hard one starves no other.

use super::coroutine::{Coroutine, Status};
use super::space::Gauges;
use crate::CheckError;
use mep_base::limits::{POLL, Stop};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

/// A job that takes longer makes way for the next.
const QUANTUM: Duration = Duration::from_millis(200);
/// Spare jobs start after this time, and then get one part in so many.
const SPARE_DELAY: Duration = Duration::from_secs(1);
const SPARE_PARTS: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Never,
    /// It is kept, but gets no time.
    Later,
    Now,
}

pub struct Job {
    pub need: Box<dyn Fn() -> Need + Send>,
    /// Whether another job will give its results too, if that one ever ends.
    pub is_spare: bool,
    pub work: Box<dyn FnOnce() + Send>,
}

struct Entry {
    need: Box<dyn Fn() -> Need + Send>,
    is_spare: bool,
    work: Option<Box<dyn FnOnce() + Send>>,
    coroutine: Option<Coroutine>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    /// No job is needed now.
    Idle,
    Paused,
    /// An operation goes on past the end of its turn.
    Running,
}

pub struct Jobs {
    pub gauges: Arc<Gauges>,
    stack_bytes: usize,
    arrivals: Receiver<Job>,
    /// By their numbers from 1, in the order of arrival.
    queue: BTreeMap<u64, Entry>,
    arrived: u64,
    next_in_round: u64,
    favours_oldest: bool,
    /// The job that had the last turn.
    running: u64,
    /// Whether that one must go on, since it has the manager.
    is_committed: bool,
    turn_started: Duration,
    spare_time: Duration,
}

impl Jobs {
    pub fn new(bits: usize, arrivals: Receiver<Job>) -> Self {
        Self {
            gauges: Arc::default(),
            // OxiDD recurses once for each BDD variable, of which there are two for each bit.
            stack_bytes: (8 << 20) + 640 * bits,
            arrivals,
            queue: BTreeMap::new(),
            arrived: 0,
            next_in_round: 0,
            favours_oldest: false,
            running: 0,
            is_committed: false,
            turn_started: Duration::ZERO,
            spare_time: Duration::ZERO,
        }
    }

    /// Works for some milliseconds. An error ends only one job.
    pub fn run(&mut self) -> Result<Activity, CheckError> {
        let committed = self.is_committed.then_some(self.running);
        let Some(number) = committed.or_else(|| self.choose()) else {
            return Ok(Activity::Idle);
        };
        let before = self.gauges.clock.time();
        let entry = self.queue.get_mut(&number).expect("it was chosen");
        if let Some(work) = entry.work.take() {
            entry.coroutine =
                Coroutine::start(self.stack_bytes, self.gauges.clock.clone(), work).ok();
        }
        let coroutine = entry.coroutine.as_mut();
        let status = coroutine.map_or(Status::Stopped(Stop::MemoryOut), |own| own.run(POLL));
        if entry.is_spare {
            self.spare_time += self.gauges.clock.time() - before;
        }
        self.is_committed = matches!(status, Status::Holding | Status::Running);
        let end = match status {
            Status::Running => return Ok(Activity::Running),
            Status::Paused | Status::Holding => return Ok(Activity::Paused),
            Status::Done => Ok(Activity::Paused),
            Status::Stopped(reason) => Err(CheckError::Stopped(reason)),
            Status::Panicked => Err(CheckError::Bug("the BDD engine panicked".into())),
        };
        self.queue.remove(&number);
        end
    }

    /// The job whose turn it is. The oldest gets every other turn, so that some of many hard ones end.
    fn choose(&mut self) -> Option<u64> {
        for job in self.arrivals.try_iter() {
            self.arrived += 1;
            let entry = Entry {
                need: job.need,
                is_spare: job.is_spare,
                work: Some(job.work),
                coroutine: None,
            };
            self.queue.insert(self.arrived, entry);
        }
        let now = self.gauges.clock.time();
        let is_needed = |entry: &Entry| (entry.need)() == Need::Now;
        if let Some(entry) = self.queue.get(&self.running) {
            if now - self.turn_started < QUANTUM && is_needed(entry) {
                return Some(self.running);
            }
            self.queue.retain(|_, entry| (entry.need)() != Need::Never);
        }
        self.turn_started = now;
        self.favours_oldest ^= true;
        let first = if self.favours_oldest {
            0
        } else {
            self.next_in_round
        };
        let mut round = self.queue.range(first..).chain(self.queue.range(..first));
        let admits_spare = self.spare_time * SPARE_PARTS + SPARE_DELAY < now;
        let is_admitted = |entry: &Entry| is_needed(entry) && (admits_spare || !entry.is_spare);
        let admitted = round.clone().find(|(_, entry)| is_admitted(entry));
        self.running = *admitted
            .or_else(|| round.find(|(_, entry)| is_needed(entry)))?
            .0;
        if !self.favours_oldest {
            self.next_in_round = self.running + 1;
        }
        Some(self.running)
    }

    /// Abandons all jobs, which frees their BDDs.
    pub fn clear(&mut self) {
        // The one that may hold the manager must go first.
        self.queue.remove(&self.running);
        self.queue.clear();
        self.arrivals.try_iter().for_each(drop);
        self.is_committed = false;
    }
}
