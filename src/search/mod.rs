//! What the engines share: unification, matching, subsumption, indexes, options and the [`Engine`] interface.

mod bindings;
mod discrimination;
mod engine;
mod fingerprint;
mod instantiation;
mod matching;
mod options;
mod subsumption;
#[cfg(test)]
pub(crate) mod testing;

pub use bindings::{Bindings, Difference, Scoped};
pub use discrimination::DiscriminationTree;
pub use engine::{ClauseSet, Counters, Engine, Progress, add_counters};
pub use fingerprint::{Fingerprint, FingerprintIndex};
pub use instantiation::Instantiation;
pub use matching::Matcher;
pub use options::{OptionInfo, Options};
pub(crate) use options::{choice, options};
pub use subsumption::{Redundancy, Subsumer, SubsumptionIndex};

use crate::logic::deep;

/// One level of a hot recursion over a term of this size. A small term is shallow, so the stack needs no check.
#[inline(always)]
pub fn descend<T>(size: u32, level: impl FnOnce() -> T) -> T {
    #[cold]
    #[inline(never)]
    fn checked<T>(level: impl FnOnce() -> T) -> T {
        deep(level)
    }
    if size < 128 { level() } else { checked(level) }
}

/// The entry at `index` of a table that grows on demand.
#[inline]
pub fn grown<T: Clone + Default>(table: &mut Vec<T>, index: usize) -> &mut T {
    if index >= table.len() {
        table.resize(index + 1, T::default());
    }
    &mut table[index]
}
