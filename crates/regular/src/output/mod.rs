//! Runs and invariants, as users see them.

pub mod drawing;
pub mod expression;
pub mod trace;
