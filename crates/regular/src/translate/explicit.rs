//! From automata over BDDs to automata over numbered classes of letters.

use super::classes::{
    Bounds, Classifier, MAX_CLASSES, MAX_EDGES, TOO_MANY_CLASSES, TOO_MANY_EDGES, Table,
};
use super::encoding::{Bdd, Encoding, OPERATION};
use super::names;
use super::symbolic::Dfa;
use crate::IndexSet;
use crate::automaton::{Automaton, Letter, Nfa};
use crate::logic::formula::Array;
use crate::loops::Marks;
use crate::meter::{Halt, Meter};

/// Saved invariants name their letters, so they depend on these numbers.
const FEW: Bounds = Bounds {
    classes: 512,
    rounds: 32,
};
const MANY: Bounds = Bounds {
    classes: MAX_CLASSES,
    rounds: usize::MAX,
};

/// A system whose edges are labelled with BDDs.
pub struct SymbolicSystem {
    pub encoding: Encoding,
    /// The arrays from this index on are the tableau's.
    pub own_arrays: usize,
    pub initial: Dfa,
    pub step: Dfa,
}

/// How letters are put in classes.
#[derive(Clone, Copy, PartialEq)]
pub enum Grouping {
    /// Like `Bisimilar` if that gives few classes. Else they are coarser, and runs over them may be spurious.
    Few,
    Bisimilar,
    Singletons,
}

/// What ties a system over classes of letters to the arrays.
pub struct Translation<'a> {
    pub(super) system: &'a SymbolicSystem,
    pub(super) classes: Vec<Bdd>,
    /// Whether each run over the classes stands for one over the letters.
    pub is_exact: bool,
    table: Table,
}

impl<'a> Translation<'a> {
    /// In an exact translation, the letters of a class pass the same tests.
    pub(super) fn new(
        system: &'a SymbolicSystem,
        tests: &[Bdd],
        grouping: Grouping,
        meter: &Meter,
    ) -> Result<Self, Halt> {
        let encoding = &system.encoding;
        let classifier = Classifier { encoding, meter };
        let initial = guards(&system.initial);
        let steps = guards(&system.step);
        let letters = classifier.live_letters(&initial, &steps)?;
        let mut all = IndexSet::from_iter(steps);
        for test in tests {
            all.insert(encoding.copying(test)?);
        }
        let (classes, is_exact) = match grouping {
            Grouping::Few => classifier.refine(&letters, all.clone(), FEW)?,
            Grouping::Bisimilar => classifier.refine(&letters, all.clone(), MANY)?,
            Grouping::Singletons => (classifier.singletons(&letters)?, true),
        };
        if !is_exact && grouping != Grouping::Few {
            return Err(TOO_MANY_CLASSES);
        }
        for guard in &initial {
            all.insert(encoding.copying(guard)?);
        }
        Ok(Self {
            system,
            table: classifier.table(&all, &classes)?,
            classes,
            is_exact,
        })
    }

    pub(super) fn names(&self, meter: &Meter) -> Result<Vec<String>, Halt> {
        let encoding = &self.system.encoding;
        let values = encoding.arrays.iter().map(Array::size).sum::<u32>();
        let name = |class| {
            meter.spend(OPERATION * values as usize)?;
            names::name(encoding, class)
        };
        self.classes.iter().map(name).collect()
    }

    /// Its guards are those of the initial words, or tests.
    pub(super) fn set(&self, set: &Dfa, meter: &Meter) -> Result<Nfa, Halt> {
        let mut copying = set.clone();
        for (guard, _) in copying.edges.iter_mut().flatten() {
            *guard = self.system.encoding.copying(guard)?;
        }
        let classes = self.relation(&copying, meter)?;
        Ok(classes.relabelled(|&(read, ..)| [read]))
    }

    pub(super) fn relation(
        &self,
        relation: &Dfa,
        meter: &Meter,
    ) -> Result<Automaton<(Letter, Letter, Marks)>, Halt> {
        let counts = relation
            .all_edges()
            .map(|(_, guard, _)| self.table[guard].len());
        let edge_count: usize = counts.sum();
        if edge_count > MAX_EDGES {
            return Err(TOO_MANY_EDGES);
        }
        meter.spend(3 * edge_count)?;
        let explicit = relation.relabelled(|guard| self.table[guard].iter().copied());
        explicit.trimmed(meter)
    }
}

pub fn guards(automaton: &Dfa) -> Vec<Bdd> {
    let all = automaton.all_edges().map(|(_, guard, _)| guard.clone());
    IndexSet::from_iter(all).into_iter().collect()
}
