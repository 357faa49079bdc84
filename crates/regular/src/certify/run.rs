//! Replaying a run on automata.

use crate::automaton::{Automaton, State};
use crate::system::{Run, TransitionSystem};
use std::collections::BTreeSet;

/// Why this run does not lead from an initial word to a bad one. None if it does.
pub fn flaw(system: &TransitionSystem, run: &Run) -> Option<String> {
    let (Some(first), Some(last)) = (run.first(), run.last()) else {
        return Some("the run is empty".into());
    };
    if !accepts(&system.initial, first.iter().copied()) {
        return Some("the first word is not initial".into());
    }
    for (time, pair) in run.windows(2).enumerate() {
        let letters = pair[0].iter().copied().zip(pair[1].iter().copied());
        if pair[0].len() != pair[1].len() || !accepts(&system.step, letters) {
            return Some(format!("no step leads on from time {time}"));
        }
    }
    if !accepts(&system.bad, last.iter().copied()) {
        return Some("the last word is not bad".into());
    }
    None
}

fn accepts<Label: Eq>(automaton: &Automaton<Label>, word: impl Iterator<Item = Label>) -> bool {
    let mut states: BTreeSet<State> = automaton.initial.iter().copied().collect();
    for label in word {
        let edges = states.iter().flat_map(|&state| automaton.edges_of(state));
        let taken = edges.filter(|edge| edge.0 == label);
        states = taken.map(|edge| edge.1).collect();
    }
    states.iter().any(|&state| automaton.is_accepting(state))
}
