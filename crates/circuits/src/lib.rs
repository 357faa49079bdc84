//! Model checking of sequential circuits. Engines race, and a checker confirms each trace and each
//! invariant against the circuit as it was given.

pub mod aiger;
mod certificate;
pub mod certify;
mod circuit;
mod cnf;
mod engines;
mod graph;
mod netlist;
pub mod race;
mod reduce;
pub mod vcd;

pub use certificate::{Certificate, Invariant, Monitor, Trace};
pub use circuit::{Circuit, Cone, Goal, Latch, Values};
pub use graph::{Graph, Node, Signal};
