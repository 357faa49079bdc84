//! Random problems whose answers are known, for the tests and the fuzzer.

pub mod oracle;
pub mod random;
pub mod trial;
