//! The checker of invariants. It tests three inclusions, each by a search of a product:
//!
//! ```text
//! Initial ⊆ I        Transition(I) ⊆ I        I ∩ Bad = ∅
//! ```

use crate::automaton::{Letter, Nfa, State};
use crate::meter::{Halt, Meter};
use crate::system::TransitionSystem;
use hashbrown::{HashMap, HashSet};
use std::hash::Hash;

/// A state of the invariant. With None, the word so far is no prefix of its words.
type Place = Option<State>;

/// The invariant as a deterministic automaton. Of several edges for one letter, only one counts.
struct Table<'a> {
    start: Place,
    next: HashMap<(State, Letter), State>,
    accepting: &'a [bool],
}

impl Table<'_> {
    fn after(&self, place: Place, letter: Letter) -> Place {
        self.next.get(&(place?, letter)).copied()
    }

    fn accepts(&self, place: Place) -> bool {
        place.is_some_and(|state| self.accepting.get(state as usize) == Some(&true))
    }
}

/// Why this is no proof that the system is safe. None if it is one.
pub fn flaw(
    system: &TransitionSystem,
    invariant: &Nfa,
    meter: &Meter,
) -> Result<Option<&'static str>, Halt> {
    let edges = invariant.all_edges();
    let table = Table {
        start: invariant.initial.first().copied(),
        next: edges.map(|(at, &letter, to)| ((at, letter), to)).collect(),
        accepting: &invariant.accepting,
    };
    meter.spend(2 * table.next.len())?;
    Ok(if has_word(&system.initial, &table, false, meter)? {
        Some("the invariant lacks an initial word")
    } else if has_word(&system.bad, &table, true, meter)? {
        Some("the invariant has a bad word")
    } else if is_left(system, &table, meter)? {
        Some("a step leaves the invariant")
    } else {
        None
    })
}

/// Whether the set has a word inside the invariant, or else outside it.
fn has_word(set: &Nfa, table: &Table, inside: bool, meter: &Meter) -> Result<bool, Halt> {
    let starts = set.initial.iter().map(|&state| (state, table.start));
    search(starts, meter, |(state, place), successors| {
        for &(letter, target) in set.edges_of(state) {
            successors.push((target, table.after(place, letter)));
        }
        let is_found = set.is_accepting(state) && table.accepts(place) == inside;
        (is_found, 0)
    })
}

fn is_left(system: &TransitionSystem, table: &Table, meter: &Meter) -> Result<bool, Halt> {
    let step = &system.step;
    let starts = step.initial.iter();
    let starts = starts.map(|&state| (state, table.start, table.start));
    search(starts, meter, |(state, before, after), successors| {
        for &((read, written), target) in step.edges_of(state) {
            if let next @ Some(_) = table.after(before, read) {
                successors.push((target, next, table.after(after, written)));
            }
        }
        let is_found = step.is_accepting(state) && table.accepts(before) && !table.accepts(after);
        (is_found, step.edges_of(state).len())
    })
}

/// `visit` lists a node's successors. It says whether the node is sought, and what else that cost.
fn search<Node: Copy + Eq + Hash>(
    starts: impl Iterator<Item = Node>,
    meter: &Meter,
    visit: impl Fn(Node, &mut Vec<Node>) -> (bool, usize),
) -> Result<bool, Halt> {
    let mut seen = HashSet::new();
    let mut level: Vec<Node> = starts.collect();
    let mut successors = Vec::new();
    while !level.is_empty() {
        for node in std::mem::take(&mut level) {
            let (is_found, work) = visit(node, &mut successors);
            if is_found {
                return Ok(true);
            }
            meter.spend(1 + work + successors.len())?;
            level.extend(successors.drain(..).filter(|&next| seen.insert(next)));
        }
    }
    Ok(false)
}
