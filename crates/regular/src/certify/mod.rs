//! Evidence, and its checkers. Nothing here imports an engine.

pub mod invariant;
pub mod lasso;
pub mod run;

use crate::automaton::{Letter, Nfa, State};
use crate::output::trace::Trace;
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The evidence for one verdict.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Certificate {
    /// A bad run.
    Run(Trace),
    /// An inductive set of configurations that has no bad one.
    Invariant(Invariant),
    /// An inductive set of pairs of configurations that has no fair loop.
    Closure(Invariant),
}

/// A deterministic automaton.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Invariant {
    /// The first is the initial one.
    pub states: Vec<InvariantState>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InvariantState {
    pub accepting: bool,
    /// By the name of a letter, the index of a state.
    pub next: BTreeMap<String, State>,
}

impl Invariant {
    /// The automaton is deterministic, and starts in state 0.
    pub(crate) fn new(automaton: &Nfa, letters: &[String]) -> Self {
        let named =
            |&(letter, target): &(Letter, State)| (letters[letter as usize].clone(), target);
        let states = automaton.states().map(|state| InvariantState {
            accepting: automaton.is_accepting(state),
            next: automaton.edges_of(state).iter().map(named).collect(),
        });
        Self {
            states: states.collect(),
        }
    }

    pub(crate) fn automaton(&self, letters: &[String]) -> Result<Nfa, String> {
        let alphabet = Alphabet::new(letters);
        let mut edges = Vec::new();
        for (source, state) in (0..).zip(&self.states) {
            for (name, &target) in &state.next {
                if target as usize >= self.states.len() {
                    return Err(format!("the invariant has no state {target}"));
                }
                edges.push((source, alphabet.letter(name)?, target));
            }
        }
        let accepting = self.states.iter().map(|state| state.accepting);
        let initial = self.states.first().map(|_| 0);
        Ok(Nfa::from_edges(
            initial.into_iter().collect(),
            accepting.collect(),
            edges,
        ))
    }
}

/// Finds letters by their names.
pub struct Alphabet<'a>(HashMap<&'a str, Letter>);

impl<'a> Alphabet<'a> {
    pub fn new(letters: &'a [String]) -> Self {
        Self(letters.iter().map(String::as_str).zip(0..).collect())
    }

    pub fn letter(&self, name: &str) -> Result<Letter, String> {
        let letter = self.0.get(name).copied();
        letter.ok_or_else(|| format!("the model has no letter {name:?}"))
    }
}
