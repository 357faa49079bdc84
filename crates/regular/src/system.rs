//! The one question that the engines answer: can a bad word be reached?

use crate::automaton::{Nfa, Transducer, Word};

#[derive(Clone, Debug)]
pub struct TransitionSystem {
    /// The names of the letters, which all differ.
    pub letters: Vec<String>,
    /// How many letters one process takes.
    pub width: usize,
    pub initial: Nfa,
    pub step: Transducer,
    pub bad: Nfa,
}

/// Words from an initial one to a bad one.
pub type Run = Vec<Word>;
