//! Waiting for work without the GIL, while Python's signal handlers still run.
//!
//! The command's watchdog may end its process. Here the process is the user's, so work that does not
//! stop in time is left to end by itself on its own thread.

use mep::portfolio::{Limits, Stop, Threads};
use mep_base::memory;
use mep_base::race::lock;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

const SIGNAL_POLL: Duration = Duration::from_millis(20);
/// How long work has, after a limit, to give what it knows.
const GRACE: Duration = Duration::from_secs(2);
/// How long its threads then have to free their memory.
const WIND_DOWN: Duration = Duration::from_millis(500);
/// As much as the command's main thread has.
const STACK_BYTES: usize = 8 << 20;

static SEARCHES: Mutex<usize> = Mutex::new(0);

/// While one lasts, memory limits are on what the process has gained since the earliest began.
struct Search;

impl Search {
    fn begin() -> Self {
        let mut searches = lock(&SEARCHES);
        if *searches == 0 {
            memory::set_aside_resident();
        }
        *searches += 1;
        Self
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        *lock(&SEARCHES) -= 1;
    }
}

/// Runs a job that heeds `limits`, counted from the time that it is given. Gives the reason if it overruns them.
pub fn search<T: Send + 'static>(
    py: Python,
    limits: Limits,
    job: impl FnOnce(Instant) -> (T, Threads) + Send + 'static,
) -> PyResult<Result<T, Stop>> {
    let _search = Search::begin();
    let started = Instant::now();
    let mut results = start(move || job(started))?;
    let mut overdue_since = None;
    let result = wait(py, &mut results, || {
        let Err(reason) = limits.check(started) else {
            overdue_since = None;
            return None;
        };
        (overdue_since.get_or_insert_with(Instant::now).elapsed() >= GRACE).then_some(reason)
    });
    limits.interrupt.cancel();
    py.detach(move || while results.recv_timeout(WIND_DOWN).is_ok() {});
    result
}

/// Runs a job that knows no limits, such as reading or printing.
pub fn interruptible<T: Send + 'static>(
    py: Python,
    job: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    let mut results = start(|| (job(), Threads::default()))?;
    let Ok(result) = wait(py, &mut results, || None::<std::convert::Infallible>)?;
    Ok(result)
}

/// The channel closes when the job's threads have ended.
fn start<T: Send + 'static>(
    job: impl FnOnce() -> (T, Threads) + Send + 'static,
) -> PyResult<Receiver<T>> {
    let (sender, receiver) = channel();
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    thread.spawn(move || {
        let (result, threads) = job();
        // After Ctrl-C nobody may be waiting.
        _ = sender.send(result);
        drop(threads);
        // The allocator would keep freed memory until its next use, which may never come.
        mimalloc::collect(true);
        drop(sender);
    })?;
    Ok(receiver)
}

fn wait<T: Send, Reason>(
    py: Python,
    results: &mut Receiver<T>,
    mut give_up: impl FnMut() -> Option<Reason>,
) -> PyResult<Result<T, Reason>> {
    loop {
        let results = &mut *results;
        match py.detach(move || results.recv_timeout(SIGNAL_POLL)) {
            Ok(result) => return Ok(Ok(result)),
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            Err(RecvTimeoutError::Disconnected) => {
                let message = "please report this bug in mep: it panicked, as standard error says";
                return Err(PyRuntimeError::new_err(message));
            }
        }
        if let Some(reason) = give_up() {
            return Ok(Err(reason));
        }
    }
}
