//! Tests through the library, in one executable so that they link once.

mod certificates;
mod examples;
mod input;
mod logic;
mod random_automata;
mod random_formulas;
mod support;
