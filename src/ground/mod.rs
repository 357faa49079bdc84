//! What runs on a SAT solver.

mod congruence;
mod herbrand;
mod instances;
mod model;
mod refutation;
mod solver;

pub use herbrand::Herbrand;
pub use instances::{Grounding, Instances};
pub use model::{ModelFinder, ModelOptions};
pub use solver::{Lit, Solver};
