//! Abstract regular model checking (Bouajjani, Habermehl and Vojnar, 2004).
//!
//! After each image, those states of the automaton are merged whose languages meet the same states of the
//! predicate automata. At first these are the bad words and the words that can take a step.
//! When a bad word is reached only through a merge, the words that led there become a predicate.

use super::operations::{run_back, with_key};
use super::{Engine, Finding};
use crate::IndexSet;
use crate::automaton::{Nfa, State, Transducer};
use crate::meter::{Halt, Meter};
use crate::system::TransitionSystem;
use mep_base::counters::Counters;

#[derive(Clone, Copy, Debug)]
pub struct Variant {
    /// It searches from the bad words, for the complement of an invariant.
    is_backward: bool,
    /// It compares the words that lead to states, and not those that follow them.
    by_prefixes: bool,
}

/// Each is far ahead of the others on some model.
pub const VARIANTS: [Variant; 3] = [
    Variant {
        is_backward: false,
        by_prefixes: false,
    },
    Variant {
        is_backward: true,
        by_prefixes: false,
    },
    Variant {
        is_backward: false,
        by_prefixes: true,
    },
];

struct Stage {
    /// The words that are reached from the last abstraction in at most one step.
    exact: Nfa,
    abstracted: Nfa,
}

pub struct Abstraction {
    variant: Variant,
    start: Nfa,
    goal: Nfa,
    step: Transducer,
    inverse: Transducer,
    /// Their union, turned so that the states to compare are reached from its initial ones.
    predicates: Nfa,
    stages: Vec<Stage>,
    refinements: u64,
}

impl Abstraction {
    pub fn new(system: &TransitionSystem, variant: Variant) -> Self {
        let mut ends = [system.initial.clone(), system.bad.clone()];
        let mut steps = [system.step.clone(), system.step.inverse()];
        if variant.is_backward {
            ends.reverse();
            steps.reverse();
        }
        let ([start, goal], [step, inverse]) = (ends, steps);
        let predicates = goal.union(&step.relabelled(|&(read, _)| [read]));
        Self {
            predicates: variant.turn(&predicates),
            variant,
            start,
            goal,
            step,
            inverse,
            stages: Vec::new(),
            refinements: 0,
        }
    }

    fn abstracted(&self, set: &Nfa, meter: &Meter) -> Result<Nfa, Halt> {
        let classes = classes(&self.variant.turn(set), &self.predicates, meter)?;
        set.quotient(&classes).minimal(meter)
    }

    /// Follows the words that met the goal back through the stages.
    fn analyse(&mut self, mut culprits: Nfa, meter: &Meter) -> Result<Option<Finding>, Halt> {
        let mut path = Vec::new();
        for stage in self.stages.iter().rev() {
            let sources = culprits.union(&culprits.image(&self.inverse, meter)?);
            let sources = stage
                .abstracted
                .intersection(&sources, meter)?
                .minimal(meter)?;
            path.push(std::mem::replace(&mut culprits, sources));
            if !culprits.meets(&stage.exact, meter)? {
                self.predicates = self.predicates.union(&self.variant.turn(&culprits));
                self.stages.clear();
                self.refinements += 1;
                return Ok(None);
            }
        }
        let first = culprits.intersection(&self.start, meter)?.shortest_word();
        let first = first.expect("the first stage is the start");
        let mut run = run_back(first, path.into_iter().rev().map(Ok), &self.step, meter)?;
        if !self.variant.is_backward {
            run.reverse();
        }
        Ok(Some(Finding::Run(run)))
    }
}

impl Engine for Abstraction {
    fn advance(
        &mut self,
        system: &TransitionSystem,
        meter: &Meter,
    ) -> Result<Option<Finding>, Halt> {
        let last = self.stages.last().map(|stage| &stage.abstracted);
        let exact = match last {
            None => self.start.minimal(meter)?,
            Some(last) => last.union(&last.image(&self.step, meter)?).minimal(meter)?,
        };
        if last == Some(&exact) {
            return Ok(Some(Finding::Invariant(if self.variant.is_backward {
                exact
                    .complement(system.letters.len(), meter)?
                    .minimal(meter)?
            } else {
                exact
            })));
        }
        let culprits = exact.intersection(&self.goal, meter)?;
        if culprits.size() > 0 {
            return self.analyse(culprits.minimal(meter)?, meter);
        }
        let abstracted = self.abstracted(&exact, meter)?;
        self.stages.push(Stage { exact, abstracted });
        Ok(None)
    }

    fn counters(&self) -> Counters {
        vec![("refinements", self.refinements)]
    }
}

impl Variant {
    fn turn(self, automaton: &Nfa) -> Nfa {
        if self.by_prefixes {
            automaton.clone()
        } else {
            automaton.mirrored()
        }
    }
}

/// Two states of the set are in one class if they are reached together with the same states of the predicates.
fn classes(set: &Nfa, predicates: &Nfa, meter: &Meter) -> Result<Vec<State>, Halt> {
    let row_length = predicates.size().div_ceil(64).max(1);
    meter.spend(set.size() * row_length + 4 * set.edge_count())?;
    let mut rows = vec![0u64; set.size() * row_length];
    let mut pending = Vec::new();
    let mut reach = |state: State, predicate: State, pending: &mut Vec<_>| {
        let bits = &mut rows[state as usize * row_length + predicate as usize / 64];
        if *bits >> (predicate % 64) & 1 == 0 {
            *bits |= 1 << (predicate % 64);
            pending.push((state, predicate));
        }
    };
    for &state in &set.initial {
        for &predicate in &predicates.initial {
            reach(state, predicate, &mut pending);
        }
    }
    while let Some((state, predicate)) = pending.pop() {
        let mut work = 2;
        for same in set
            .edges_of(state)
            .chunk_by(|left, right| left.0 == right.0)
        {
            let others = with_key(predicates.edges_of(predicate), same[0].0, |edge| edge.0);
            work += 1 + same.len() * (1 + others.len()) / 4;
            for (_, target) in same {
                for (_, other) in others {
                    reach(*target, *other, &mut pending);
                }
            }
        }
        meter.spend(work)?;
    }
    let mut signatures = IndexSet::default();
    let class = |row| signatures.insert_full(row).0 as State;
    Ok(rows.chunks(row_length).map(class).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In a race the search of the sizes finds such a run first.
    #[test]
    fn each_variant_finds_a_run_that_replays() {
        let text = "Initial { init: p; p -> q t; q -> q n; accepting: q; }
            Transition { init: p; loop: p, r; p -> q t/n; q -> r n/t; accepting: r; }
            Bad { init: 0; 0 -> 1 n; 1 -> 2 n; 2 -> 3 n; 3 -> 4 t; accepting: 4; }";
        let system = crate::rts::read(text).unwrap();
        for variant in VARIANTS {
            let mut engine = Abstraction::new(&system, variant);
            let finding =
                (0..100).find_map(|_| engine.advance(&system, &Meter::unlimited()).unwrap());
            let Some(Finding::Run(run)) = finding else {
                panic!("{variant:?} has no run");
            };
            assert_eq!(crate::certify::run::flaw(&system, &run), None);
        }
    }
}
