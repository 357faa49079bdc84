//! The theorem prover of mep: its readers, engines, schedule and printers.
//!
//! Depend on the `mep` crate instead. What it does not export may change in any release.

pub mod engines;
mod induction;
pub mod input;
pub mod models;
mod neural;
pub mod output;
pub mod portfolio;
pub mod prepare;
mod prove;
pub mod saved;
pub mod session;
mod shorten;
pub mod terms;
