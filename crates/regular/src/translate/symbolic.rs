//! Complete deterministic automata whose edges are labelled with sets of letters, as BDDs. They start in state 0.

use super::encoding::{Bdd, OPERATION};
use crate::automaton::{Automaton, State};
use crate::meter::{Halt, Meter};
use crate::{IndexMap, IndexSet};
use oxidd::{BooleanFunction, BooleanFunctionQuant};
use std::hash::Hash;

pub type Dfa = Automaton<Bdd>;

/// A state under construction. After `Decided`, no letter matters.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Status<T> {
    Decided(bool),
    Open(T),
}

pub struct Operations<'a> {
    /// The letters that matter. On words with others, the automata may say anything.
    pub universe: Bdd,
    pub meter: &'a Meter<'a>,
}

impl Operations<'_> {
    /// The minimal automaton with these states. `visit` lists disjoint guards that cover all letters,
    /// and says whether the state accepts.
    pub fn build<T: Hash + Eq>(
        &self,
        start: Status<T>,
        mut visit: impl FnMut(&T, &mut Vec<(Bdd, Status<T>)>) -> Result<bool, Halt>,
    ) -> Result<Dfa, Halt> {
        let automaton = Dfa::explore([start], self.meter, |status, edges| match status {
            &Status::Decided(truth) => {
                edges.push((self.universe.clone(), Status::Decided(truth)));
                Ok(truth)
            }
            Status::Open(state) => {
                let accepts = visit(state, edges)?;
                edges.retain(|(guard, _)| guard.satisfiable());
                Ok(accepts)
            }
        })?;
        self.minimise(&automaton)
    }

    pub fn product(
        &self,
        left: &Dfa,
        right: &Dfa,
        join: impl Fn(bool, bool) -> bool,
    ) -> Result<Dfa, Halt> {
        let status =
            |first: State, second: State| match (decided(left, first), decided(right, second)) {
                (Some(a), Some(b)) => Status::Decided(join(a, b)),
                (Some(a), _) if join(a, false) == join(a, true) => Status::Decided(join(a, true)),
                (_, Some(b)) if join(false, b) == join(true, b) => Status::Decided(join(true, b)),
                _ => Status::Open((first, second)),
            };
        self.build(status(0, 0), |&(first, second), edges| {
            for (guard, first) in left.edges_of(first) {
                self.meter.spend(OPERATION * right.edges_of(second).len())?;
                for (other, second) in right.edges_of(second) {
                    edges.push((guard.and(other)?, status(*first, *second)));
                }
            }
            Ok(join(left.is_accepting(first), right.is_accepting(second)))
        })
    }

    /// Accepts a word if it does so for some values of these bits. This is the subset construction.
    pub fn project(&self, automaton: &Dfa, bits: &Bdd) -> Result<Dfa, Halt> {
        let status = |mut states: Vec<State>| {
            states.retain(|&state| decided(automaton, state) != Some(false));
            if states.iter().any(|&at| decided(automaton, at).is_some()) {
                return Status::Decided(true);
            }
            states.sort_unstable();
            Status::Open(states)
        };
        self.build(status(vec![0]), |states, edges| {
            let all = states.iter().flat_map(|&state| automaton.edges_of(state));
            let live = all.filter(|edge| decided(automaton, edge.1) != Some(false));
            let mut parts = vec![(self.universe.clone(), Vec::new())];
            for (target, guard) in self.by_target(live.map(|(guard, target)| (guard, *target)))? {
                parts = self.split(parts, &guard.exists(bits)?, target)?;
            }
            edges.extend(parts.into_iter().map(|(guard, all)| (guard, status(all))));
            Ok(states.iter().any(|&state| automaton.is_accepting(state)))
        })
    }

    /// Adds the target to the letters of the guard.
    fn split(
        &self,
        parts: Vec<(Bdd, Vec<State>)>,
        guard: &Bdd,
        target: State,
    ) -> Result<Vec<(Bdd, Vec<State>)>, Halt> {
        self.meter.spend(2 * OPERATION * parts.len())?;
        let mut finer = Vec::new();
        for (letters, mut targets) in parts {
            let inside = letters.and(guard)?;
            if !inside.satisfiable() {
                finer.push((letters, targets));
                continue;
            }
            if inside != letters {
                finer.push((guard.imp_strict(&letters)?, targets.clone()));
            }
            targets.push(target);
            finer.push((inside, targets));
        }
        Ok(finer)
    }

    /// One guard for each target, in the order of the targets.
    fn by_target<'b>(
        &self,
        edges: impl Iterator<Item = (&'b Bdd, State)>,
    ) -> Result<Vec<(State, Bdd)>, Halt> {
        let mut edges: Vec<_> = edges.collect();
        self.meter.spend(OPERATION * edges.len())?;
        edges.sort_by_key(|edge| edge.1);
        let mut joined: Vec<(State, Bdd)> = Vec::new();
        for (guard, target) in edges {
            match joined.last_mut() {
                Some(last) if last.0 == target => last.1 = last.1.or(guard)?,
                _ => joined.push((target, guard.clone())),
            }
        }
        Ok(joined)
    }

    /// By Moore's method.
    fn minimise(&self, automaton: &Dfa) -> Result<Dfa, Halt> {
        let mut classes: Vec<State> = automaton.accepting.iter().map(|&is| is.into()).collect();
        let mut count = IndexSet::from_iter(&classes).len();
        loop {
            // By its signature, the first state of each finer class.
            let mut members = IndexMap::default();
            let mut finer = Vec::new();
            for state in automaton.states() {
                let edges = automaton.edges_of(state).iter();
                let edges = edges.map(|(guard, target)| (guard, classes[*target as usize]));
                let entry = members.entry((classes[state as usize], self.by_target(edges)?));
                finer.push(entry.index() as State);
                entry.or_insert(state);
            }
            if members.len() > count {
                (classes, count) = (finer, members.len());
                continue;
            }
            let mut renamed = vec![0; count.max(2)];
            for (&class, &new) in classes.iter().zip(&finer) {
                renamed[class as usize] = new;
            }
            let accepting = members.values().map(|&state| automaton.is_accepting(state));
            let mut all = Vec::new();
            for (source, (_, edges)) in (0..).zip(members.keys()) {
                let edge =
                    |(to, guard): &(State, Bdd)| (source, guard.clone(), renamed[*to as usize]);
                all.extend(edges.iter().map(edge));
            }
            return Ok(Dfa::from_edges(vec![0], accepting.collect(), all));
        }
    }
}

pub fn complement(mut automaton: Dfa) -> Dfa {
    for accepts in &mut automaton.accepting {
        *accepts = !*accepts;
    }
    automaton
}

/// The verdict on all words from this state, if it is never left.
fn decided(automaton: &Dfa, state: State) -> Option<bool> {
    match automaton.edges_of(state) {
        [(_, target)] if *target == state => Some(automaton.is_accepting(state)),
        _ => None,
    }
}
