//! Everything that works on BDDs.

mod actions;
mod bdd;
mod cone;
pub mod coroutine;
mod ctl;
mod encoding;
pub mod engine;
mod fairness;
pub mod guest;
pub mod inclusion;
pub mod jobs;
mod leaders;
pub mod order;
mod relation;
mod sifting;
pub mod space;
pub mod system;
pub mod tasks;
