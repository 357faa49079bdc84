//! Size-change termination (Lee, Jones and Ben-Amram, 2001), for inductions and for definitions.
//!
//! The size of a datatype's value is one more than those of its arguments. Any other value has size one.

use super::{Verdict, require};
use crate::logic::{Problem, Signature, Sort, Term, Terms};
use indexmap::IndexSet;
use std::collections::BTreeMap;

const MAX_GRAPHS: usize = 5_000;
/// A larger term is not taken apart.
const MAX_TERM: u32 = 10_000;

/// A size, as a constant plus the sizes of some terms.
#[derive(Default)]
pub struct Size {
    constant: usize,
    unknowns: Vec<Term>,
}

impl Size {
    /// `known` may give a constructor term that equals a part.
    pub fn of(
        problem: &Problem,
        signature: &Signature,
        terms: &Terms,
        (term, sort): (Term, Sort),
        known: impl Fn(Term) -> Option<Term>,
    ) -> Self {
        let mut size = Self::default();
        let mut pending = vec![(term, sort)];
        while let Some((term, sort)) = pending.pop() {
            let term = known(term).unwrap_or(term);
            let constructor = problem.constructor_of(signature, terms, term);
            match constructor.filter(|_| size.constant < MAX_TERM as usize) {
                Some(constructor) => {
                    let sorts = signature[constructor].args.iter().copied();
                    pending.extend(terms.args(term).iter().copied().zip(sorts));
                    size.constant += 1;
                }
                None if problem.constructors(sort).is_some() => size.unknowns.push(term),
                None => size.constant += 1,
            }
        }
        size
    }

    /// None unless this size is at most the other: then whether it is less.
    pub fn descent_from(&self, other: &Self) -> Option<bool> {
        let mut spare = other.unknowns.clone();
        for unknown in &self.unknowns {
            spare.swap_remove(spare.iter().position(|own| own == unknown)?);
        }
        let least = other.constant + spare.len();
        (self.constant <= least).then_some(self.constant < least)
    }
}

/// How the quantities of a callee compare with those of its caller.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Graph {
    pub caller: usize,
    pub callee: usize,
    /// Where the second quantity is at most the first: whether it is less.
    pub arcs: BTreeMap<(usize, usize), bool>,
}

impl Graph {
    /// The quantities are the sizes of the arguments.
    pub fn new((caller, before): (usize, &[Size]), (callee, after): (usize, &[Size])) -> Self {
        let mut arcs = BTreeMap::new();
        for (from, old) in before.iter().enumerate() {
            for (to, new) in after.iter().enumerate() {
                arcs.extend(new.descent_from(old).map(|is_less| ((from, to), is_less)));
            }
        }
        Self {
            caller,
            callee,
            arcs,
        }
    }

    fn then(&self, next: &Self) -> Self {
        let mut arcs = BTreeMap::new();
        for (&(from, middle), &first) in &self.arcs {
            for (&(_, to), &second) in next.arcs.range((middle, 0)..=(middle, usize::MAX)) {
                *arcs.entry((from, to)).or_default() |= first || second;
            }
        }
        Self {
            caller: self.caller,
            callee: next.callee,
            arcs,
        }
    }

    fn may_repeat_for_ever(&self) -> bool {
        let descends = |(&(from, to), &is_less): (&(usize, usize), &bool)| from == to && is_less;
        self.caller == self.callee && !self.arcs.iter().any(descends) && self.then(self) == *self
    }
}

/// Checks that some quantity would descend without end in each infinite chain of calls.
pub(super) fn check_descent(calls: Vec<Graph>) -> Verdict {
    let mut closure = IndexSet::<Graph>::from_iter(calls);
    let calls = closure.clone();
    let mut done = 0;
    while let Some(graph) = closure.get_index(done).cloned() {
        done += 1;
        require(!graph.may_repeat_for_ever(), "the recursion need not end")?;
        require(closure.len() <= MAX_GRAPHS, "the recursion is too tangled")?;
        let continuations = calls.iter().filter(|next| next.caller == graph.callee);
        closure.extend(continuations.map(|next| graph.then(next)));
    }
    Ok(())
}
