//! End-to-end tests of the binary and the library, in one executable so that they link once.

mod cli;
mod input;
mod kernel;
mod limits;
mod output;
mod random;
mod sizes;
mod support;
