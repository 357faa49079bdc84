//! All that is reachable at one size, by saturation (Ciardo, Lüttgen and Siminiceanu).
//!
//! A step is taken at the first position that it changes, once the rests of the words are closed under
//! the steps that start further right. The sets on the way are far smaller than those of a breadth-first search.

use super::words::{Node, WordSets};
use crate::IndexSet;
use crate::automaton::{Letter, State, Transducer};
use crate::meter::{Halt, Meter};
use hashbrown::HashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Stands for the states that the transducer can be in once it has copied some prefix.
type Context = u32;

/// What the transducer can do with one letter in one context.
struct Moves {
    copied: Context,
    /// The other letters that it can write, with its next state.
    changes: Vec<(Letter, State)>,
}

#[derive(Default)]
pub struct Saturation {
    contexts: IndexSet<Vec<State>>,
    moves: HashMap<(Context, Letter), Arc<Moves>>,
    closures: HashMap<(Context, Node), Node>,
    /// The stage that each unfinished closure has reached.
    progress: HashMap<(Context, Node), BTreeMap<Letter, Node>>,
}

impl Saturation {
    pub fn reachable(
        &mut self,
        sets: &mut WordSets,
        step: &Transducer,
        words: Node,
        meter: &Meter,
    ) -> Result<Node, Halt> {
        let context = self.contexts.insert_full(step.initial.clone()).0 as Context;
        self.close(sets, step, (context, words), meter)
    }

    fn close(
        &mut self,
        sets: &mut WordSets,
        step: &Transducer,
        key @ (context, words): (Context, Node),
        meter: &Meter,
    ) -> Result<Node, Halt> {
        if words.is_leaf() || self.contexts[context as usize].is_empty() {
            return Ok(words);
        }
        if let Some(&known) = self.closures.get(&key) {
            return Ok(known);
        }
        let earlier = self.progress.remove(&key);
        let mut children =
            earlier.unwrap_or_else(|| sets.children(words).iter().copied().collect());
        let end = mep_base::deep(|| self.close_children(sets, step, context, &mut children, meter));
        if let Err(halt) = end {
            self.progress.insert(key, children);
            return Err(halt);
        }
        let closure = sets.node(children.into_iter().collect(), meter)?;
        self.closures.insert(key, closure);
        self.closures.insert((context, closure), closure);
        Ok(closure)
    }

    fn close_children(
        &mut self,
        sets: &mut WordSets,
        step: &Transducer,
        context: Context,
        children: &mut BTreeMap<Letter, Node>,
        meter: &Meter,
    ) -> Result<(), Halt> {
        let mut pending: BTreeSet<Letter> = children.keys().copied().collect();
        while let Some(letter) = pending.pop_first() {
            let moves = self.moves(step, context, letter);
            meter.spend(12 + 2 * moves.changes.len())?;
            let rests = self.close(sets, step, (moves.copied, children[&letter]), meter)?;
            children.insert(letter, rests);
            for &(written, state) in &moves.changes {
                let image = sets.image_from(step, state, rests, meter)?;
                let old = children.get(&written).copied().unwrap_or(Node::EMPTY);
                let new = sets.union(old, image, meter)?;
                if new != old {
                    children.insert(written, new);
                    pending.insert(written);
                }
            }
        }
        Ok(())
    }

    fn moves(&mut self, step: &Transducer, context: Context, letter: Letter) -> Arc<Moves> {
        let moves = self.moves.entry((context, letter)).or_insert_with(|| {
            let mut copied = BTreeSet::new();
            let mut changes = BTreeSet::new();
            for &state in &self.contexts[context as usize] {
                for &((_, written), target) in step.reading(state, letter) {
                    if written == letter {
                        copied.insert(target);
                    } else {
                        changes.insert((written, target));
                    }
                }
            }
            Arc::new(Moves {
                copied: self.contexts.insert_full(Vec::from_iter(copied)).0 as Context,
                changes: Vec::from_iter(changes),
            })
        });
        moves.clone()
    }
}
