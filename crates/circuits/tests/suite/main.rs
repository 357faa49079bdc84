mod aiger;
mod certificates;
mod engines;
mod support;
