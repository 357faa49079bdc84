//! Work that can be paused in the depth of a recursion. It has a thread of its own, which runs only in its turn.

use super::bdd::halt;
use cpu_time::ThreadTime;
use mep_base::limits::Stop;
use mep_base::race::lock;
use std::cell::{Cell, OnceCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::{Builder, JoinHandle};
use std::time::Duration;

pub enum Status {
    Paused,
    /// It has paused with the manager in its hands, so no other coroutine may run.
    Holding,
    /// It has been asked to pause, but is within one long operation.
    Running,
    Done,
    Stopped(Stop),
    Panicked,
}

/// The processor time of some coroutines together. Unlike the wall clock, it does not depend on the machine's load.
#[derive(Debug, Default)]
pub struct Clock(Mutex<Duration>);

impl Clock {
    /// Up to their last pauses.
    pub fn time(&self) -> Duration {
        *lock(&self.0)
    }
}

struct Turn {
    clock: Arc<Clock>,
    /// When this thread last moved the clock.
    charged: Cell<ThreadTime>,
    is_over: Arc<AtomicBool>,
    statuses: Sender<Status>,
    resumptions: Receiver<()>,
}

thread_local! {
    static TURN: OnceCell<Turn> = const { OnceCell::new() };
}

/// The time on this coroutine's clock.
pub fn time() -> Duration {
    TURN.with(|turn| {
        let turn = turn.get().expect("BDDs are only used within a coroutine");
        let now = ThreadTime::now();
        *lock(&turn.clock.0) += now.duration_since(turn.charged.replace(now));
        turn.clock.time()
    })
}

/// False if the work is no longer wanted.
fn wait_for_turn(status: Status) -> bool {
    TURN.with(|turn| match turn.get() {
        Some(turn) if turn.is_over.load(Relaxed) => {
            time();
            turn.statuses.send(status).is_ok() && turn.resumptions.recv().is_ok()
        }
        _ => true,
    })
}

/// Pauses if the turn is over, and unwinds if there will be no other.
pub fn pause() {
    if !wait_for_turn(Status::Paused) {
        halt(Stop::User);
    }
}

/// Like [`pause`], for a caller that holds the manager and must not unwind. False if it is to give up.
pub fn pause_holding() -> bool {
    wait_for_turn(Status::Holding)
}

/// Dropping it abandons the work, and waits for the operation that is under way.
pub struct Coroutine {
    is_over: Arc<AtomicBool>,
    statuses: Receiver<Status>,
    resumptions: Option<Sender<()>>,
    is_paused: bool,
    thread: Option<JoinHandle<()>>,
}

impl Coroutine {
    /// Its first turn begins at once.
    pub fn start(
        stack_bytes: usize,
        clock: Arc<Clock>,
        work: impl FnOnce() + Send + 'static,
    ) -> std::io::Result<Self> {
        let is_over = Arc::new(AtomicBool::new(false));
        let (status_sender, statuses) = channel();
        let (resumption_sender, resumptions) = channel();
        let own_is_over = is_over.clone();
        let thread = Builder::new().stack_size(stack_bytes).spawn(move || {
            let turn = Turn {
                clock,
                charged: ThreadTime::now().into(),
                is_over: own_is_over,
                statuses: status_sender.clone(),
                resumptions,
            };
            TURN.with(|own| _ = own.set(turn));
            let status = match catch_unwind(AssertUnwindSafe(work)) {
                Ok(()) => Status::Done,
                Err(payload) => payload
                    .downcast()
                    .map_or(Status::Panicked, |stop| Status::Stopped(*stop)),
            };
            time();
            _ = status_sender.send(status);
        })?;
        Ok(Self {
            is_over,
            statuses,
            resumptions: Some(resumption_sender),
            is_paused: false,
            thread: Some(thread),
        })
    }

    /// Gives it a turn of this length, and then as long again to pause.
    pub fn run(&mut self, length: Duration) -> Status {
        if let Some(resumptions) = self.resumptions.as_ref().filter(|_| self.is_paused) {
            self.is_over.store(false, Relaxed);
            _ = resumptions.send(());
        }
        let status = self.statuses.recv_timeout(length).or_else(|_| {
            self.is_over.store(true, Relaxed);
            self.statuses.recv_timeout(length)
        });
        self.is_paused = status.is_ok();
        status.unwrap_or(Status::Running)
    }
}

impl Drop for Coroutine {
    fn drop(&mut self) {
        self.is_over.store(true, Relaxed);
        self.resumptions = None;
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}
