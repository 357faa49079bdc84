//! Quotients of the iterated transducer (Abdulla, Jonsson, Nilsson and d'Orso, "Regular model checking made simple and efficient").
//!
//! A state of the k-fold composition is a column of k states. If a state only copies all that is to its left, or all that is
//! to its right, then columns that differ in how often it repeats are bisimilar, backward or forward. Merging them adds
//! loops that stand for any number of steps, and no word that cannot be reached. Here each column starts with a state of the set
//! that is reached so far, and the columns start afresh from the new set after a few compositions.

use super::{Engine, Finding};
use crate::automaton::{Letter, Nfa, State, Transducer};
use crate::meter::{Halt, Meter};
use crate::system::TransitionSystem;
use crate::{IndexMap, IndexSet};
use mep_base::counters::Counters;
use std::collections::{BTreeMap, BTreeSet};

/// A token needs this many to pass any number of processes.
const FIRST_DEPTH: u64 = 4;
const ROUNDS_PER_DEPTH: u64 = 8;

#[derive(Default)]
pub struct Quotients {
    step: Option<Bideterministic>,
    reached: Option<Nfa>,
    rounds: u64,
}

impl Engine for Quotients {
    fn advance(
        &mut self,
        system: &TransitionSystem,
        meter: &Meter,
    ) -> Result<Option<Finding>, Halt> {
        let (Some(step), Some(reached)) = (&self.step, &self.reached) else {
            self.step = Some(Bideterministic::new(&system.step, meter)?);
            self.reached = Some(system.initial.minimal(meter)?);
            return Ok(None);
        };
        if reached.meets(&system.bad, meter)? {
            return Ok(Some(Finding::Exhausted));
        }
        let image = reached.image(&system.step, meter)?;
        if reached.union(&image).minimal(meter)? == *reached {
            return Ok(Some(Finding::Invariant(reached.clone())));
        }
        let mut columns = Columns::new(reached);
        for _ in 0..FIRST_DEPTH + self.rounds / ROUNDS_PER_DEPTH {
            columns.compose(step, meter)?;
        }
        self.reached = Some(columns.automaton.minimal(meter)?);
        self.rounds += 1;
        Ok(None)
    }

    fn counters(&self) -> Counters {
        vec![("quotients", self.rounds)]
    }
}

/// An automaton whose states are columns.
struct Columns {
    automaton: Nfa,
    /// The first states are the set's own.
    first_column: usize,
    /// Each is a shorter column, and the state of the transducer that is on top of it.
    columns: IndexSet<(State, State)>,
}

impl Columns {
    fn new(set: &Nfa) -> Self {
        Self {
            automaton: set.clone(),
            first_column: set.size(),
            columns: IndexSet::default(),
        }
    }

    fn compose(&mut self, step: &Bideterministic, meter: &Meter) -> Result<(), Halt> {
        let (image, pairs) = self.automaton.image_with_pairs(&step.transducer, meter)?;
        meter.spend(4 * (image.edge_count() + self.automaton.edge_count()))?;
        let columns: Vec<Option<State>> = (pairs.into_iter().zip(image.productive()))
            .map(|(pair, is_productive)| is_productive.then(|| self.column(pair, step)))
            .collect();
        let column = |state: State| columns[state as usize];
        let old = &self.automaton;
        let mut accepting = old.accepting.clone();
        accepting.resize(self.first_column + self.columns.len(), false);
        for state in image.states().filter(|&at| image.is_accepting(at)) {
            accepting[column(state).expect("it is productive") as usize] = true;
        }
        let mut initial = old.initial.clone();
        initial.extend(image.initial.iter().filter_map(|&state| column(state)));
        let old_edges = old
            .all_edges()
            .map(|(from, &letter, to)| (from, letter, to));
        let new_edges = image.all_edges();
        let new_edges =
            new_edges.filter_map(|(from, &letter, to)| Some((column(from)?, letter, column(to)?)));
        self.automaton = Nfa::from_edges(initial, accepting, old_edges.chain(new_edges));
        Ok(())
    }

    fn column(&mut self, (below, top): (State, State), step: &Bideterministic) -> State {
        let index = (below as usize).checked_sub(self.first_column);
        if step.is_copying[top as usize] && index.is_some_and(|at| self.columns[at].1 == top) {
            return below;
        }
        (self.first_column + self.columns.insert_full((below, top)).0) as State
    }
}

/// A transducer that is deterministic up to its first change, and backward from its end down to its last.
/// So no column has two different copying states of one kind in a row.
struct Bideterministic {
    transducer: Transducer,
    is_copying: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    /// A subset of the states that a copied prefix leads to.
    Left(State),
    Middle(State),
    /// A subset of the states that accept a copied suffix.
    Right(State),
}

impl Bideterministic {
    fn new(step: &Transducer, meter: &Meter) -> Result<Self, Halt> {
        let (left, prefix_sets) = copying_subsets(step, meter)?;
        let (right, suffix_sets) = copying_subsets(&step.mirrored(), meter)?;
        let right = right.mirrored();
        let mut suffixes_of: IndexMap<State, Vec<State>> = IndexMap::default();
        for (suffix, states) in (0..).zip(&suffix_sets) {
            for &state in states {
                suffixes_of.entry(state).or_default().push(suffix);
            }
        }
        let add_changes = |state: State, edges: &mut Vec<_>| {
            for &(label @ (read, written), target) in step.edges_of(state) {
                if read != written {
                    edges.push((label, Part::Middle(target)));
                    let suffixes = suffixes_of.get(&target).into_iter().flatten();
                    edges.extend(suffixes.map(|&suffix| (label, Part::Right(suffix))));
                }
            }
        };
        let mut parts = IndexSet::from_iter([Part::Left(0)]);
        let transducer = Transducer::explore_keys(&mut parts, meter, |&part, edges| {
            match part {
                Part::Left(prefix) => {
                    edges.extend(
                        left.edges_of(prefix)
                            .iter()
                            .map(|&(at, to)| ((at, at), Part::Left(to))),
                    );
                    for &state in &prefix_sets[prefix as usize] {
                        add_changes(state, edges);
                    }
                }
                Part::Middle(state) => {
                    let copies = step
                        .edges_of(state)
                        .iter()
                        .filter(|edge| edge.0.0 == edge.0.1);
                    edges.extend(copies.map(|&(label, to)| (label, Part::Middle(to))));
                    add_changes(state, edges);
                }
                Part::Right(suffix) => {
                    edges.extend(
                        right
                            .edges_of(suffix)
                            .iter()
                            .map(|&(at, to)| ((at, at), Part::Right(to))),
                    );
                }
            }
            Ok(part == Part::Right(0))
        })?;
        let productive = transducer.productive();
        let mut transducer = transducer;
        for edges in &mut transducer.edges {
            edges.retain(|edge| productive[edge.1 as usize]);
        }
        let is_copying = parts.iter().map(|part| !matches!(part, Part::Middle(_)));
        Ok(Self {
            transducer,
            is_copying: is_copying.collect(),
        })
    }
}

/// The subset construction on the edges that copy their letter, with the subsets.
fn copying_subsets(
    step: &Transducer,
    meter: &Meter,
) -> Result<(Nfa, IndexSet<BTreeSet<State>>), Halt> {
    let mut subsets = IndexSet::from_iter([BTreeSet::from_iter(step.initial.iter().copied())]);
    let automaton = Nfa::explore_keys(&mut subsets, meter, |states, edges| {
        let mut targets: BTreeMap<Letter, BTreeSet<State>> = BTreeMap::new();
        for &state in states {
            meter.spend(5 * step.edges_of(state).len())?;
            for &((read, written), target) in step.edges_of(state) {
                if read == written {
                    targets.entry(read).or_default().insert(target);
                }
            }
        }
        edges.extend(targets);
        Ok(false)
    })?;
    Ok((automaton, subsets))
}
