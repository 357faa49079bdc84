//! Clause heads, compiled as for Warren's abstract machine: most of unification is decided beforehand.

use crate::logic::{Symbol, Term, Terms};
use crate::search::{Bindings, Scoped};
use hashbrown::HashSet;

/// A larger term goes to the general unifier, which minds the stack.
const MAX_COMPILED: u32 = 64;

/// A part of a head.
pub(super) enum Pattern {
    /// A variable where it first occurs.
    First(Term),
    Constant(Term),
    General(Term),
    Structure(Box<Structure>),
}

pub(super) struct Structure {
    term: Term,
    head: Symbol,
    args: Box<[Pattern]>,
    /// Its variables that occur before it. Only through these can it contain a goal's variable.
    earlier: Box<[Term]>,
}

impl Pattern {
    /// One for each argument. `seen` has the variables to the left of `application`, and gets its own.
    pub fn arguments(terms: &Terms, application: Term, seen: &mut HashSet<Term>) -> Box<[Self]> {
        terms.args(application).iter().map(|&arg| Self::new(terms, arg, seen)).collect()
    }

    fn new(terms: &Terms, term: Term, seen: &mut HashSet<Term>) -> Self {
        if term.is_variable() && seen.insert(term) {
            return Self::First(term);
        }
        let mut variables = Vec::new();
        terms.visit(term, |part| variables.extend(part.is_variable().then_some(part)));
        if variables.is_empty() && terms.size(term) == 1 {
            return Self::Constant(term);
        }
        if term.is_variable() || term.is_ground() || terms.size(term) > MAX_COMPILED {
            seen.extend(variables);
            return Self::General(term);
        }
        let earlier = variables.into_iter().filter(|variable| seen.contains(variable)).collect();
        let args = Self::arguments(terms, term, seen);
        Self::Structure(Structure { term, head: terms.head(term), args, earlier }.into())
    }

    /// Unifies the patterns, in the new clause copy at `offset`, with the arguments of `goal`.
    #[inline(always)]
    pub fn unify_all(patterns: &[Self], offset: u32, terms: &Terms, bindings: &mut Bindings, goal: Scoped) -> bool {
        patterns.iter().zip(terms.args(goal.term)).all(|(pattern, &arg)| {
            let arg = bindings.resolve(goal.with(arg));
            match pattern {
                &Self::First(variable) => bindings.bind(Scoped::new(variable, offset).slot(), arg),
                &Self::Constant(term) if arg.term.is_variable() => bindings.bind(arg.slot(), Scoped::new(term, 0)),
                &Self::Constant(term) => return arg.term == term,
                &Self::General(term) => return bindings.unify(terms, Scoped::new(term, offset), arg),
                Self::Structure(structure) => return structure.unify(offset, terms, bindings, arg),
            }
            true
        })
    }
}

impl Structure {
    fn unify(&self, offset: u32, terms: &Terms, bindings: &mut Bindings, goal: Scoped) -> bool {
        if !goal.term.is_variable() {
            return terms.head(goal.term) == self.head && Pattern::unify_all(&self.args, offset, terms, bindings, goal);
        }
        let own = Scoped::new(self.term, offset);
        if !self.earlier.iter().all(|&variable| bindings.resolve(own.with(variable)).term.is_ground()) {
            return bindings.unify(terms, own, goal);
        }
        bindings.bind(goal.slot(), own);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{Difference, testing::RandomTerms};

    #[test]
    fn compiled_heads_agree_with_the_general_unifier() {
        let (mut random, mut bindings, mut unified) = (RandomTerms::new(5), Bindings::default(), 0);
        bindings.reserve(20);
        for _ in 0..100_000 {
            let (goal, head, terms) = (Scoped::new(random.term(3), 0), random.term(3), &random.terms);
            if goal.term.is_variable() || head.is_variable() || terms.head(goal.term) != terms.head(head) {
                continue;
            }
            let expected = bindings.unify(terms, goal, Scoped::new(head, 10));
            bindings.undo(0);
            let patterns = Pattern::arguments(terms, head, &mut HashSet::new());
            assert_eq!(Pattern::unify_all(&patterns, 10, terms, &mut bindings, goal), expected);
            assert!(!expected || bindings.difference(terms, goal, Scoped::new(head, 10)) == Difference::Identical);
            unified += usize::from(expected);
            bindings.undo(0);
        }
        assert!(unified > 1_000);
    }
}
