//! What runs on a SAT solver.

mod congruence;
mod domain;
mod herbrand;
mod instances;
mod refutation;
mod symmetry;
#[cfg(test)]
mod tests;

pub use domain::{ClosedDomain, closure_elements};
pub use herbrand::Herbrand;
pub use instances::{Grounding, Instances};
pub use refutation::derive_refutation;
