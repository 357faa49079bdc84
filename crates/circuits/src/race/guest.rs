//! Engines from other crates.

use super::Host;
use mep_base::counters::Counters;

/// One more runner in the race. It takes whichever goals it likes, and may have tasks of its own.
pub trait Guest<Message>: Send {
    /// For bug reports.
    fn name(&self) -> &'static str;

    /// Its work, in percent of what the other engines get together while all goals are open.
    fn share(&self) -> u64 {
        100
    }

    /// Goes on for about this much work. On one thread nothing else runs meanwhile, so it must pause.
    /// False once it has no more to give. An error is a bug, and ends only this guest.
    fn run(&mut self, work: u64, host: &Host<Message>) -> Result<bool, String>;

    /// All work so far, that of its submissions included. A unit takes some ten nanoseconds.
    fn work(&self) -> u64;

    fn counters(&self) -> Counters {
        Counters::new()
    }
}
