//! A first-order theorem prover whose every proof and model is checked by a small kernel.
//!
//! ```
//! let text = "mortal(X) <- human(X).  human(plato).  ?- mortal(plato).";
//! let problem = mep::input::read("plato.lop", text.as_bytes(), None)?.into();
//! let outcome = mep::Prover::default().prove(&problem);
//! assert_eq!(outcome.status, mep::Status::Unsatisfiable);
//! # Ok::<(), mep::input::InputError>(())
//! ```
//!
//! The hidden modules are there for mep's own tools and tests, and may change in any release.

pub mod input;
pub mod kernel;
pub mod logic;
pub mod output;
pub mod portfolio;
pub mod saved;
pub mod temporal;

#[doc(hidden)]
pub mod ground;
#[doc(hidden)]
pub mod prepare;
#[doc(hidden)]
pub mod saturate;
#[doc(hidden)]
pub mod search;
#[doc(hidden)]
pub mod tableau;

pub use kernel::Evidence;
pub use logic::Problem;
pub use portfolio::{Limits, Outcome, Prover, Status};
