//! What the engines share: unification, matching, subsumption and indexes.

pub mod arithmetic;
mod bindings;
mod discrimination;
mod fingerprint;
mod instantiation;
mod matching;
mod subsumption;
#[cfg(test)]
pub(crate) mod testing;
pub mod values;

pub use bindings::{Bindings, Difference, Scoped};
pub use discrimination::DiscriminationTree;
pub use fingerprint::{Fingerprint, FingerprintIndex};
pub use instantiation::Instantiation;
pub use matching::{Matcher, only_difference};
pub use subsumption::{Redundancy, Subsumer, SubsumptionIndex};
