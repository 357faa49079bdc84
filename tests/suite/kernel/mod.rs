//! Bad evidence, which the kernel must reject. `mep-mutate` tests these tests.

mod built_ins;
mod corrupted;
mod forger;
mod grown;
mod inductions;
mod interpretations;
mod models;
mod problems;
mod rules;
mod shortcuts;
mod theories;
