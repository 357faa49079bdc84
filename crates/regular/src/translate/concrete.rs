//! From a run over classes of letters to one over the values of the arrays.
//! The classes are a bisimulation, so each step can be followed from whichever letters were chosen before.

use super::Translation;
use super::encoding::{Bdd, OPERATION};
use super::symbolic::Dfa;
use crate::IndexSet;
use crate::automaton::{Letter, State, Word};
use crate::certify::lasso::{Configuration, Matrix};
use crate::loops::{Lasso, Marks};
use crate::meter::{Halt, Meter};
use crate::system::Run;
use oxidd::BooleanFunction;
use std::collections::BTreeMap;

pub struct Concretiser<'a> {
    pub translation: &'a Translation<'a>,
    pub meter: &'a Meter<'a>,
}

impl Concretiser<'_> {
    /// The run, with its last configuration repeated for ever. The formula need not allow that.
    pub fn stuttering(&self, run: &Run) -> Result<Matrix, Halt> {
        let mut rows = vec![self.first(&run[0])?];
        for word in &run[1..] {
            let step: Vec<_> = word.iter().map(|&letter| (letter, 0)).collect();
            self.extend(&mut rows, &step)?;
        }
        let loop_start = rows.len() - 1;
        Ok(self.matrix(rows, loop_start))
    }

    /// The loop is repeated until the values repeat too.
    pub fn lasso(&self, lasso: &Lasso) -> Result<Matrix, Halt> {
        let (stem, cycle) = lasso.steps.split_at(lasso.loop_start);
        let mut rows = vec![self.first(&lasso.first)?];
        for step in stem {
            self.extend(&mut rows, step)?;
        }
        let mut starts = IndexSet::default();
        loop {
            let (round, is_new) = starts.insert_full(rows[rows.len() - 1].clone());
            if !is_new {
                rows.pop();
                return Ok(self.matrix(rows, stem.len() + round * cycle.len()));
            }
            for step in cycle {
                self.extend(&mut rows, step)?;
            }
        }
    }

    /// Without the tableau's arrays, the loop may start earlier.
    fn matrix(&self, mut rows: Vec<Configuration>, mut loop_start: usize) -> Matrix {
        for cell in rows.iter_mut().flatten() {
            cell.truncate(self.translation.system.own_arrays);
        }
        while loop_start > 0 && rows.last() == Some(&rows[loop_start - 1]) {
            rows.pop();
            loop_start -= 1;
        }
        Matrix { rows, loop_start }
    }

    fn class(&self, letter: Letter) -> &Bdd {
        &self.translation.classes[letter as usize]
    }

    fn first(&self, word: &Word) -> Result<Configuration, Halt> {
        let classes: Vec<Bdd> = word.iter().map(|&at| self.class(at).clone()).collect();
        let letters = self.path(&self.translation.system.initial, &classes)?;
        let letters = letters.expect("the word is initial");
        letters.iter().map(|set| self.pick(set, false)).collect()
    }

    fn extend(&self, rows: &mut Vec<Configuration>, step: &[(Letter, Marks)]) -> Result<(), Halt> {
        let encoding = &self.translation.system.encoding;
        let mut allowed = Vec::new();
        let mut unchanged = Vec::new();
        for (values, &(letter, marks)) in rows[rows.len() - 1].iter().zip(step) {
            let mut pairs = encoding.to_next(self.class(letter))?;
            pairs = pairs.and(&encoding.letter(values, false)?)?;
            for (bit, level) in encoding.mark_levels.clone().rev().enumerate() {
                if marks >> bit & 1 == 1 {
                    pairs = pairs.and(encoding.bit(level))?;
                }
            }
            unchanged.push(pairs.and(&encoding.letter(values, true)?)?);
            allowed.push(pairs);
        }
        let letters = match self.path(&self.translation.system.step, &unchanged)? {
            Some(letters) => letters,
            None => (self.path(&self.translation.system.step, &allowed)?)
                .expect("the classes are bisimilar"),
        };
        let next: Result<_, _> = letters.iter().map(|set| self.pick(set, true)).collect();
        rows.push(next?);
        Ok(())
    }

    /// For each position a part of the allowed letters, such that any choice from these is accepted.
    fn path(&self, automaton: &Dfa, allowed: &[Bdd]) -> Result<Option<Vec<Bdd>>, Halt> {
        // For each position, how each state after it is reached.
        let mut levels: Vec<BTreeMap<State, (State, Bdd)>> = Vec::new();
        let mut states = automaton.initial.clone();
        for letters in allowed {
            let mut level = BTreeMap::new();
            for &source in &states {
                self.meter
                    .spend(OPERATION * automaton.edges_of(source).len())?;
                for (guard, target) in automaton.edges_of(source) {
                    let taken = guard.and(letters)?;
                    if taken.satisfiable() {
                        level.entry(*target).or_insert((source, taken));
                    }
                }
            }
            states = level.keys().copied().collect();
            levels.push(level);
        }
        let Some(mut state) = states.into_iter().find(|&at| automaton.is_accepting(at)) else {
            return Ok(None);
        };
        let mut path = Vec::new();
        for level in levels.iter().rev() {
            path.push(level[&state].1.clone());
            state = level[&state].0;
        }
        path.reverse();
        Ok(Some(path))
    }

    /// The least values that the set allows.
    fn pick(&self, letters: &Bdd, is_next: bool) -> Result<Vec<u32>, Halt> {
        let encoding = &self.translation.system.encoding;
        let mut letters = letters.clone();
        let mut values = Vec::new();
        for (index, array) in encoding.arrays.iter().enumerate() {
            for value in 0..array.size() {
                let fewer = letters.and(encoding.value(index, is_next, value))?;
                if fewer.satisfiable() {
                    letters = fewer;
                    values.push(value);
                    break;
                }
            }
        }
        Ok(values)
    }
}
