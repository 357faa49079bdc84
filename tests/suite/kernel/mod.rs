//! Bad evidence, which the kernel must reject. `mep-mutate` tests these tests.

mod corrupted;
mod forger;
mod models;
mod rules;
