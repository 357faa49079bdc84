//! A model as an and-inverter graph. Its expressions become gates once. BDDs read these as a relation,
//! and the SAT engines as a sequential circuit.

pub mod blasting;
mod choices;
mod monitors;
pub mod moves;
pub mod requirements;
pub mod sat;
mod sequential;
mod sets;
mod translation;
mod vector;

pub use monitors::Goals;
pub use sequential::Sequential;
pub use translation::Translation;
