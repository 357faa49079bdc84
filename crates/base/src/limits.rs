//! Waiting under limits of time and memory.

use crate::memory;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// How often the limits are looked at.
pub const POLL: Duration = Duration::from_millis(8);

/// Why work ended with no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Timeout = 1,
    MemoryOut,
    User,
    /// Nothing was left to try.
    GaveUp,
}

/// Ends work early, from another thread or from a signal handler. Clones share their state.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicUsize>);

impl Interrupt {
    pub fn cancel(&self) {
        self.0.store(Stop::User as usize, Ordering::Relaxed);
    }

    /// From now on, this signal ends work for this reason.
    pub fn on_signal(&self, signal: std::ffi::c_int, reason: Stop) -> std::io::Result<()> {
        signal_hook::flag::register_usize(signal, self.0.clone(), reason as usize).map(drop)
    }

    fn reason(&self) -> Option<Stop> {
        [Stop::Timeout, Stop::MemoryOut, Stop::User, Stop::GaveUp]
            .into_iter()
            .find(|&reason| reason as usize == self.0.load(Ordering::Relaxed))
    }
}

#[derive(Clone, Debug)]
pub struct Limits {
    /// Wall-clock time; None is no limit.
    pub time: Option<Duration>,
    /// The resident bytes of the whole process; None is three quarters of what the machine and its cgroup allow.
    /// It is never more than a third of the address space that the process may have.
    pub memory: Option<u64>,
    pub interrupt: Interrupt,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Some(Duration::from_secs(60)),
            memory: None,
            interrupt: Interrupt::default(),
        }
    }
}

impl Limits {
    pub fn memory_bytes(&self) -> u64 {
        self.memory
            .unwrap_or_else(|| memory::room() / 4 * 3)
            .min(*memory::ADDRESS_SHARE)
    }

    /// Waits for work that cannot watch the limits itself, such as reading from a pipe. If they are reached, it runs on unheeded.
    pub fn run<T: Send + 'static>(
        &self,
        started: Instant,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Stop> {
        let (sender, receiver) = std::sync::mpsc::channel();
        std::thread::spawn(move || _ = sender.send(work()));
        self.wait(started, &receiver, |_| ())
    }

    /// The share of the memory that is in use, unless a limit has been reached.
    pub fn check(&self, started: Instant) -> Result<f64, Stop> {
        if let Some(reason) = self.interrupt.reason() {
            return Err(reason);
        }
        if self.time.is_some_and(|limit| started.elapsed() >= limit) {
            return Err(Stop::Timeout);
        }
        let share = memory::resident() as f64 / self.memory_bytes() as f64;
        if share > 1.0 {
            return Err(Stop::MemoryOut);
        }
        Ok(share)
    }

    /// Waits for a message. `tick` is told now and then what share of the memory is in use.
    pub fn wait<T>(
        &self,
        started: Instant,
        messages: &Receiver<T>,
        mut tick: impl FnMut(f64),
    ) -> Result<T, Stop> {
        loop {
            let left = self
                .time
                .map_or(POLL, |limit| limit.saturating_sub(started.elapsed()));
            match messages.recv_timeout(left.min(POLL)) {
                Ok(message) => return Ok(message),
                Err(RecvTimeoutError::Disconnected) => return Err(Stop::GaveUp),
                Err(RecvTimeoutError::Timeout) => tick(self.check(started)?),
            }
        }
    }
}
