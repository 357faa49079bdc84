//! Operations on regular sets.

use crate::automaton::{Automaton, Letter, Nfa, State, Transducer, Word};
use crate::meter::{Halt, Meter};
use crate::system::Run;
use crate::{IndexMap, IndexSet};

/// The part of a list, in the order of its keys, that has this key.
pub fn with_key<T>(list: &[T], letter: Letter, key: impl Fn(&T) -> Letter) -> &[T] {
    let rest = &list[list.partition_point(|item| key(item) < letter)..];
    &rest[..rest.iter().take_while(|item| key(item) == letter).count()]
}

fn pairs(left: &[State], right: &[State]) -> Vec<(State, State)> {
    let with_each = |&first| right.iter().map(move |&second| (first, second));
    left.iter().flat_map(with_each).collect()
}

impl<Label: Copy + Ord> Automaton<Label> {
    /// It reads words from right to left.
    pub fn mirrored(&self) -> Self {
        let initial = self.states().filter(|&state| self.is_accepting(state));
        let mut accepting = vec![false; self.size()];
        for &state in &self.initial {
            accepting[state as usize] = true;
        }
        let edges = self.all_edges().map(|(from, &label, to)| (to, label, from));
        Self::from_edges(initial.collect(), accepting, edges)
    }

    pub fn union(&self, other: &Self) -> Self {
        let shift = self.size() as State;
        let mut union = self.clone();
        union
            .initial
            .extend(other.initial.iter().map(|at| at + shift));
        union.accepting.extend(&other.accepting);
        for edges in &other.edges {
            let shifted = edges.iter().map(|&(label, to)| (label, to + shift));
            union.edges.push(shifted.collect());
        }
        union
    }

    /// Merges the states of each class. The classes are numbered from 0 with no gaps.
    pub fn quotient(&self, classes: &[State]) -> Self {
        let class = |state: State| classes[state as usize];
        let mut accepting = vec![false; classes.iter().max().map_or(0, |&last| last as usize + 1)];
        for state in self.states() {
            accepting[class(state) as usize] |= self.is_accepting(state);
        }
        let initial = self.initial.iter().map(|&state| class(state));
        let edges = self.all_edges();
        let edges = edges.map(|(from, &label, to)| (class(from), label, class(to)));
        Self::from_edges(initial.collect(), accepting, edges)
    }
}

impl Transducer {
    pub fn reading(&self, state: State, letter: Letter) -> &[((Letter, Letter), State)] {
        with_key(self.edges_of(state), letter, |edge| edge.0.0)
    }

    pub fn inverse(&self) -> Self {
        self.relabelled(|&(read, written)| [(written, read)])
    }
}

impl Nfa {
    pub fn of_word(word: &[Letter]) -> Self {
        let accepting = (0..=word.len()).map(|state| state == word.len());
        let edges = (0..).zip(word).map(|(at, &letter)| (at, letter, at + 1));
        Self::from_edges(vec![0], accepting.collect(), edges)
    }

    /// The least deterministic automaton, with no dead state. Equal sets give equal automata.
    pub fn minimal(&self, meter: &Meter) -> Result<Self, Halt> {
        let automaton = self.trimmed(meter)?.determinised(meter)?;
        let mut classes: Vec<State> = automaton.accepting.iter().map(|&is| is.into()).collect();
        let mut count = 0;
        let edge_count = automaton.edge_count();
        loop {
            meter.spend(8 * automaton.size() + edge_count / 2)?;
            let mut signatures = IndexSet::default();
            let finer = automaton.states().map(|state| {
                let mut signature = Vec::with_capacity(2 * automaton.edges_of(state).len() + 1);
                signature.push(classes[state as usize]);
                for &(letter, target) in automaton.edges_of(state) {
                    signature.extend([letter, classes[target as usize]]);
                }
                signatures.insert_full(signature).0 as State
            });
            classes = finer.collect();
            if std::mem::replace(&mut count, signatures.len()) == signatures.len() {
                return automaton.quotient(&classes).trimmed(meter);
            }
        }
    }

    fn determinised(&self, meter: &Meter) -> Result<Self, Halt> {
        let mut all = Vec::new();
        Self::explore([self.initial.clone()], meter, |states, edges| {
            all.clear();
            for &state in states {
                all.extend(self.edges_of(state));
            }
            meter.spend(2 * all.len())?;
            all.sort();
            all.dedup();
            for same in all.chunk_by(|left: &(Letter, State), right| left.0 == right.0) {
                edges.push((same[0].0, same.iter().map(|edge| edge.1).collect()));
            }
            meter.spend(3 * edges.len())?;
            Ok(states.iter().any(|&state| self.is_accepting(state)))
        })
    }

    /// The automaton is deterministic.
    pub fn complement(&self, letter_count: usize, meter: &Meter) -> Result<Self, Halt> {
        Self::explore([self.initial.first().copied()], meter, |&state, edges| {
            let own = state.map_or(&[][..], |state| self.edges_of(state));
            for letter in 0..letter_count as Letter {
                let edge = with_key(own, letter, |edge| edge.0).first();
                edges.push((letter, edge.map(|edge| edge.1)));
            }
            Ok(!state.is_some_and(|state| self.is_accepting(state)))
        })
    }

    /// It is trimmed, so it has no state if the sets do not meet.
    pub fn intersection(&self, other: &Self, meter: &Meter) -> Result<Self, Halt> {
        let starts = pairs(&self.initial, &other.initial);
        let product = Self::explore(starts, meter, |&(left, right), edges| {
            meter.spend(self.edges_of(left).len())?;
            for &(letter, target) in self.edges_of(left) {
                let same = with_key(other.edges_of(right), letter, |edge| edge.0);
                edges.extend(same.iter().map(|edge| (letter, (target, edge.1))));
            }
            Ok(self.is_accepting(left) && other.is_accepting(right))
        })?;
        product.trimmed(meter)
    }

    pub fn meets(&self, other: &Self, meter: &Meter) -> Result<bool, Halt> {
        Ok(self.intersection(other, meter)?.size() > 0)
    }

    pub fn image(&self, step: &Transducer, meter: &Meter) -> Result<Self, Halt> {
        Ok(self.image_with_pairs(step, meter)?.0)
    }

    /// Also gives the states of the set and the transducer that make up each state of the image.
    pub fn image_with_pairs(
        &self,
        step: &Transducer,
        meter: &Meter,
    ) -> Result<(Self, IndexSet<(State, State)>), Halt> {
        let mut keys = IndexSet::from_iter(pairs(&self.initial, &step.initial));
        let image = Self::explore_keys(&mut keys, meter, |&(state, mover), edges| {
            meter.spend(self.edges_of(state).len())?;
            for &(letter, target) in self.edges_of(state) {
                let moves = step.reading(mover, letter).iter();
                edges.extend(moves.map(|&((_, written), next)| (written, (target, next))));
            }
            Ok(self.is_accepting(state) && step.is_accepting(mover))
        })?;
        Ok((image, keys))
    }

    pub fn shortest_word(&self) -> Option<Word> {
        // By state, in the order of discovery: the index of its predecessor, and the letter between.
        let starts = self.initial.iter().map(|&state| (state, None));
        let mut found: IndexMap<State, Option<(usize, Letter)>> = starts.collect();
        let mut index = 0;
        while !self.is_accepting(*found.get_index(index)?.0) {
            for &(letter, target) in self.edges_of(*found.get_index(index)?.0) {
                found.entry(target).or_insert(Some((index, letter)));
            }
            index += 1;
        }
        let mut word = Word::new();
        while let Some((earlier, letter)) = found[index] {
            word.push(letter);
            index = earlier;
        }
        word.reverse();
        Some(word)
    }
}

/// The run that ends in `last`, and before that takes a word from each layer. The layers come last first, and each
/// word of one is in the next or has a predecessor there. `inverse` is the inverse of the steps.
pub fn run_back(
    last: Word,
    layers: impl Iterator<Item = Result<Nfa, Halt>>,
    inverse: &Transducer,
    meter: &Meter,
) -> Result<Run, Halt> {
    let mut run = vec![last];
    for layer in layers {
        let layer = layer?;
        let word = Nfa::of_word(&run[run.len() - 1]);
        if !word.meets(&layer, meter)? {
            let sources = word.image(inverse, meter)?.intersection(&layer, meter)?;
            run.push(sources.shortest_word().expect("the word has a predecessor"));
        }
    }
    run.reverse();
    Ok(run)
}
