//! Guesses the automaton of all reachable words from those up to some length, by the method of Trakhtenbrot
//! and Barzdin (Habermehl and Vojnar, "Regular model checking using inference of regular languages").
//!
//! Two prefixes get one state if the known words do not tell them apart. That is a comparison of nodes, so the
//! learner asks no questions about single words. If the reachable set is regular, the guess is right from some length on.

use super::words::{Node, WordSets};
use crate::automaton::{Letter, Nfa, State};
use crate::meter::{Halt, Meter};
use hashbrown::HashMap;

/// For each length from 0, the words of that length that may follow a prefix.
type Residual = Vec<Node>;

/// `reachable` has the reachable words of each length from 0. The result is deterministic.
pub fn hypothesis(sets: &WordSets, reachable: &[Node], meter: &Meter) -> Result<Nfa, Halt> {
    let mut residuals = vec![reachable.to_vec()];
    let mut edges = Vec::new();
    let mut expanded = 0;
    // The prefixes grow by a letter in each round, so less is known of what follows them.
    for known in (1..reachable.len()).rev() {
        let level = expanded..residuals.len();
        if level.is_empty() {
            break;
        }
        expanded = level.end;
        meter.spend(residuals.len() * (5 + known / 4))?;
        let mut states: HashMap<Residual, State> = HashMap::new();
        for (state, residual) in (0..).zip(&residuals) {
            states.entry_ref(&residual[..known]).or_insert(state);
        }
        for source in level {
            for letter in first_letters(sets, &residuals[source], meter)? {
                let longer = residuals[source][1..].iter();
                let residual: Residual = longer.map(|&node| sets.child(node, letter)).collect();
                let target = *states.entry(residual).or_insert_with_key(|residual| {
                    residuals.push(residual.clone());
                    residuals.len() as State - 1
                });
                edges.push((source as State, letter, target));
            }
        }
    }
    let accepting = residuals.iter().map(|residual| residual[0] == Node::END);
    Ok(Nfa::from_edges(vec![0], accepting.collect(), edges))
}

fn first_letters(sets: &WordSets, residual: &Residual, meter: &Meter) -> Result<Vec<Letter>, Halt> {
    let children = residual.iter().flat_map(|&node| sets.children(node));
    let mut letters: Vec<Letter> = children.map(|child| child.0).collect();
    letters.sort();
    letters.dedup();
    meter.spend(letters.len() * (5 + 2 * residual.len()))?;
    Ok(letters)
}
