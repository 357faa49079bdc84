//! Strategies, their schedule, and the race between them under limits of time and memory.

mod answers;
mod checked;
mod delta;
mod factory;
mod guest;
mod known_answers;
mod outcome;
mod program;
mod prover;
mod restriction;
mod schedule;
mod strategy;

pub use answers::{Answers, find_answers};
#[doc(hidden)]
pub use factory::EngineFactory;
pub(crate) use guest::{Guest, Pace};
pub use mep_base::limits::{Interrupt, Limits, Stop};
pub use mep_base::race::{Share, Threads, WORK_PER_SECOND};
pub use outcome::{Hints, Outcome, Status, StuckCase};
pub use prover::Prover;
pub(crate) use prover::Watch;
pub use schedule::{ProblemClass, named_strategies, stable_strategies, tabled_slices};
pub use strategy::{EngineKind, Strategy, StrategyError};
