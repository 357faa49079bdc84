//! Random inputs, for the tests and the fuzzer.

pub mod mutation;
pub mod oracle;
pub mod random;
pub mod smv;
pub mod trial;
