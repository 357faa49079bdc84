//! Finite automata over any kind of label.

use crate::IndexSet;
use crate::meter::{Halt, Meter};
use std::hash::Hash;

pub type State = u32;
pub type Letter = u32;
pub type Word = Vec<Letter>;

pub type Nfa = Automaton<Letter>;
/// Each edge reads one letter and writes one.
pub type Transducer = Automaton<(Letter, Letter)>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Automaton<Label> {
    pub initial: Vec<State>,
    pub accepting: Vec<bool>,
    /// For each state, in the order of the labels.
    pub edges: Vec<Vec<(Label, State)>>,
}

impl<Label> Automaton<Label> {
    pub fn size(&self) -> usize {
        self.accepting.len()
    }

    pub fn states(&self) -> std::ops::Range<State> {
        0..self.size() as State
    }

    pub fn is_accepting(&self, state: State) -> bool {
        self.accepting[state as usize]
    }

    pub fn edges_of(&self, state: State) -> &[(Label, State)] {
        &self.edges[state as usize]
    }

    pub fn all_edges(&self) -> impl Iterator<Item = (State, &Label, State)> {
        self.states().flat_map(move |source| {
            let edges = self.edges_of(source).iter();
            edges.map(move |(label, target)| (source, label, *target))
        })
    }

    pub fn edge_count(&self) -> usize {
        self.edges.iter().map(Vec::len).sum()
    }

    /// For each state, whether a path leads from it to an accepting one.
    pub fn productive(&self) -> Vec<bool> {
        let mut sources = vec![Vec::new(); self.size()];
        for (source, _, target) in self.all_edges() {
            let known: &mut Vec<State> = &mut sources[target as usize];
            if known.last() != Some(&source) {
                known.push(source);
            }
        }
        let mut productive = vec![false; self.size()];
        let mut pending: Vec<State> = self.states().filter(|&at| self.is_accepting(at)).collect();
        while let Some(state) = pending.pop() {
            if !std::mem::replace(&mut productive[state as usize], true) {
                pending.extend(&sources[state as usize]);
            }
        }
        productive
    }
}

impl<Label: Clone + Ord> Automaton<Label> {
    /// The automaton whose states are the keys that can be reached, numbered breadth first.
    /// `visit` lists a key's edges, and says whether it accepts.
    pub fn explore<Key: Hash + Eq>(
        initial: impl IntoIterator<Item = Key>,
        meter: &Meter,
        visit: impl FnMut(&Key, &mut Vec<(Label, Key)>) -> Result<bool, Halt>,
    ) -> Result<Self, Halt> {
        Self::explore_keys(&mut initial.into_iter().collect(), meter, visit)
    }

    /// Like [`explore`](Self::explore) from these keys, to which it adds those of the other states.
    pub fn explore_keys<Key: Hash + Eq>(
        keys: &mut IndexSet<Key>,
        meter: &Meter,
        mut visit: impl FnMut(&Key, &mut Vec<(Label, Key)>) -> Result<bool, Halt>,
    ) -> Result<Self, Halt> {
        let mut automaton = Self {
            initial: (0..keys.len() as State).collect(),
            accepting: Vec::new(),
            edges: Vec::new(),
        };
        let mut found = Vec::new();
        while let Some(key) = keys.get_index(automaton.size()) {
            automaton.accepting.push(visit(key, &mut found)?);
            meter.spend(10 + 3 * found.len())?;
            let number = |(label, key)| (label, keys.insert_full(key).0 as State);
            let mut edges: Vec<_> = found.drain(..).map(number).collect();
            edges.sort_unstable();
            edges.dedup();
            automaton.edges.push(edges);
        }
        Ok(automaton)
    }

    pub fn from_edges(
        mut initial: Vec<State>,
        accepting: Vec<bool>,
        all_edges: impl IntoIterator<Item = (State, Label, State)>,
    ) -> Self {
        let mut edges = vec![Vec::new(); accepting.len()];
        for (source, label, target) in all_edges {
            edges[source as usize].push((label, target));
        }
        for list in &mut edges {
            list.sort_unstable();
            list.dedup();
        }
        initial.sort_unstable();
        initial.dedup();
        Self {
            initial,
            accepting,
            edges,
        }
    }

    /// Without the states that are on no accepting path. It has none if it accepts nothing.
    pub fn trimmed(&self, meter: &Meter) -> Result<Self, Halt> {
        let productive = self.productive();
        let is_kept = |state: State| productive[state as usize];
        let initial = self.initial.iter().copied().filter(|&state| is_kept(state));
        Self::explore(initial, meter, |&state, edges| {
            let kept = self.edges_of(state).iter().filter(|edge| is_kept(edge.1));
            edges.extend(kept.cloned());
            Ok(self.is_accepting(state))
        })
    }

    /// Each edge gives way to one for each of the labels that replace its own.
    pub fn relabelled<New: Clone + Ord, Labels: IntoIterator<Item = New>>(
        &self,
        mut replace: impl FnMut(&Label) -> Labels,
    ) -> Automaton<New> {
        let edges = self.all_edges().flat_map(|(source, label, target)| {
            let labels = replace(label).into_iter();
            labels.map(move |label| (source, label, target))
        });
        Automaton::from_edges(self.initial.clone(), self.accepting.clone(), edges)
    }
}
