//! Counting work, so that any operation on automata can be cut short.

use mep_base::limits::Stop;
use std::cell::Cell;

/// The limits are looked at after this much work.
const POLL_INTERVAL: u64 = 200_000;

/// Why an operation ended with no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// `GaveUp` says that the allowance is spent.
    Stopped(Stop),
    /// The model passes this limit on size.
    TooLarge(&'static str),
}

impl From<oxidd::util::OutOfMemory> for Halt {
    fn from(_: oxidd::util::OutOfMemory) -> Self {
        Self::Stopped(Stop::MemoryOut)
    }
}

pub struct Meter<'a> {
    spent: Cell<u64>,
    next_poll: Cell<u64>,
    allowance: u64,
    poll: &'a dyn Fn() -> Result<(), Stop>,
}

impl<'a> Meter<'a> {
    pub fn new(allowance: u64, poll: &'a dyn Fn() -> Result<(), Stop>) -> Self {
        Self {
            spent: Cell::new(0),
            next_poll: Cell::new(POLL_INTERVAL.min(allowance)),
            allowance,
            poll,
        }
    }

    pub fn unlimited() -> Self {
        Self::new(u64::MAX, &|| Ok(()))
    }

    /// A fresh meter under the same limits.
    pub fn with_allowance(&self, allowance: u64) -> Self {
        Self::new(allowance, self.poll)
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// A unit takes some ten nanoseconds.
    #[inline]
    pub fn spend(&self, work: usize) -> Result<(), Halt> {
        let spent = self.spent.get() + work as u64;
        self.spent.set(spent);
        if spent < self.next_poll.get() {
            return Ok(());
        }
        if spent >= self.allowance {
            return Err(Halt::Stopped(Stop::GaveUp));
        }
        (self.poll)().map_err(Halt::Stopped)?;
        self.next_poll
            .set((spent + POLL_INTERVAL).min(self.allowance));
        Ok(())
    }
}
