//! The BDD checker as a search of a race. It cannot pause, so it keeps its thread.

use super::model::{Machine, Vocabulary};
use super::symbolic::order;
use super::symbolic::space::{Gauges, Space};
use super::{CheckError, Event};
use mep_base::limits::{Limits, Stop};
use mep_base::race::{Portfolio, Progress, Race, Reporter, Schedule, Search};
use mep_base::race::{Settings, Threads, lock};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Instant;

enum Message {
    Event(Event),
    End(Result<(), CheckError>),
}

type Job = Box<dyn FnOnce(&Worker) -> Result<(), CheckError> + Send>;

/// What a job needs of the race that it runs in.
pub struct Worker<'a> {
    reporter: &'a Reporter<Message>,
    gauges: &'a Gauges,
    memory: u64,
}

impl Worker<'_> {
    pub fn space<'a>(
        &'a self,
        vocabulary: &'a Vocabulary,
        machines: impl IntoIterator<Item = &'a Machine>,
    ) -> Space<'a> {
        Space::new(
            vocabulary,
            order::initial(vocabulary, machines),
            self.memory,
            self.gauges,
            self.reporter.cancellation(),
        )
    }

    pub fn send(&self, event: Event) {
        self.reporter.report(Message::Event(event));
    }
}

#[derive(Clone)]
struct BddSearch {
    job: Arc<Mutex<Option<Job>>>,
    gauges: Arc<Gauges>,
    memory: u64,
}

impl Portfolio for BddSearch {
    type Strategy = &'static str;
    type Evidence = Message;

    /// OxiDD recurses once for each BDD variable, of which there are at most two for each of the reader's bits.
    const STACK_BYTES: usize = 64 << 20;

    fn start(&self, _: &&'static str, _: u64) -> Box<dyn Search<Message>> {
        Box::new(self.clone())
    }
}

impl Search<Message> for BddSearch {
    fn run(&mut self, _: u64, reporter: &Reporter<Message>) -> Progress<Message> {
        let Some(job) = lock(&self.job).take() else {
            return Progress::Exhausted;
        };
        let worker = Worker {
            reporter,
            gauges: &self.gauges,
            memory: self.memory,
        };
        let end = match catch_unwind(AssertUnwindSafe(|| job(&worker))) {
            Ok(end) => end,
            Err(payload) => match payload.downcast::<Stop>() {
                Ok(reason) => Err(CheckError::Stopped(*reason)),
                Err(panic) => resume_unwind(panic),
            },
        };
        Progress::Decided(Message::End(end))
    }

    fn work(&self) -> u64 {
        0
    }
}

/// Returns at the limits even within one long BDD operation, which the thread then finishes.
pub fn race(
    limits: &Limits,
    started: Instant,
    mut watch: impl FnMut(Event),
    job: impl FnOnce(&Worker) -> Result<(), CheckError> + Send + 'static,
) -> (Result<(), CheckError>, Threads) {
    if let Err(reason) = limits.check(started) {
        return (Err(CheckError::Stopped(reason)), Threads::default());
    }
    let gauges = Arc::new(Gauges::default());
    let search = BddSearch {
        job: Arc::new(Mutex::new(Some(Box::new(job)))),
        gauges: gauges.clone(),
        memory: limits.memory_bytes(),
    };
    let schedule = Schedule::equal(vec!["bdd"]);
    let mut race = Race::start(search, schedule, Settings::new(limits, started));
    let end = loop {
        let message = race.next(|_| {
            watch(Event::Progress(vec![
                ("images", gauges.images.load(Relaxed) as u64),
                ("BDD nodes", gauges.nodes.load(Relaxed) as u64),
            ]))
        });
        match message {
            Ok(Message::Event(event)) => watch(event),
            Ok(Message::End(end)) => break end,
            Err(reason) => break Err(CheckError::Stopped(reason)),
        }
    };
    let mut summary = race.finish();
    match summary.bugs.pop() {
        Some(bug) => (Err(CheckError::Bug(bug)), summary.threads),
        None => (end, summary.threads),
    }
}
