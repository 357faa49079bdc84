//! One-way matching. The target's variables count as constants.

use mep_base::descend;
use mep_kernel::logic::{Term, Terms};

/// The one argument place in which two terms with the same head differ.
pub fn only_difference(terms: &Terms, [left, right]: [Term; 2]) -> Option<usize> {
    if left.is_variable() || right.is_variable() || terms.head(left) != terms.head(right) {
        return None;
    }
    let mut places = (0..)
        .zip(terms.args(left).iter().zip(terms.args(right)))
        .filter(|(_, (a, b))| a != b);
    let (place, _) = places.next()?;
    places.next().is_none().then_some(place)
}

#[derive(Default)]
pub struct Matcher {
    values: Vec<Term>,
    trail: Vec<u32>,
    /// The number of applications visited.
    pub work: u64,
}

impl Matcher {
    #[inline]
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    #[inline]
    pub fn undo(&mut self, mark: usize) {
        self.trail
            .drain(mark..)
            .for_each(|number| self.values[number as usize] = Term::NONE);
    }

    /// Extends the match. After a failure, some values may be left to [`undo`](Self::undo).
    #[inline]
    pub fn extend(&mut self, terms: &Terms, pattern: Term, target: Term) -> bool {
        if pattern.is_variable() {
            if pattern.index() >= self.values.len() {
                self.values.resize(pattern.index() + 1, Term::NONE);
            }
            let value = &mut self.values[pattern.index()];
            if *value == Term::NONE {
                *value = target;
                self.trail.push(pattern.index() as u32);
            }
            *value == target
        } else if pattern.is_ground() || target.is_variable() {
            pattern == target
        } else {
            self.extend_applications(terms, pattern, target)
        }
    }

    fn extend_applications(&mut self, terms: &Terms, pattern: Term, target: Term) -> bool {
        self.work += 1;
        let size = terms.size(pattern);
        let mut pairs = terms.args(pattern).iter().zip(terms.args(target));
        terms.head(pattern) == terms.head(target)
            && size <= terms.size(target)
            && descend(size, || {
                pairs.all(|(&part, &target)| self.extend(terms, part, target))
            })
    }

    /// Extends the match by two atoms. With `swapped`, they are equations, matched crosswise.
    #[inline]
    pub fn extend_atoms(
        &mut self,
        terms: &Terms,
        pattern: Term,
        target: Term,
        swapped: bool,
    ) -> bool {
        if !swapped {
            return self.extend(terms, pattern, target);
        }
        let sides = terms.args(pattern);
        let targets = terms.args(target);
        terms.head(pattern) == terms.head(target)
            && self.extend(terms, sides[0], targets[1])
            && self.extend(terms, sides[1], targets[0])
    }

    /// Starts a new match.
    #[inline]
    pub fn matches(&mut self, terms: &Terms, pattern: Term, target: Term) -> bool {
        self.undo(0);
        self.extend(terms, pattern, target)
    }

    /// Starts a new match of two atoms, an equation either way round.
    #[inline]
    pub fn matches_atom(&mut self, terms: &Terms, pattern: Term, target: Term) -> bool {
        self.matches(terms, pattern, target)
            || terms.head(pattern).is_equality() && {
                self.undo(0);
                self.extend_atoms(terms, pattern, target, true)
            }
    }

    /// What the match gives a variable, if anything.
    #[inline]
    pub fn value(&self, variable: Term) -> Option<Term> {
        self.values
            .get(variable.index())
            .copied()
            .filter(|&value| value != Term::NONE)
    }

    /// What the first `variables` variables stand for. One that was not matched stays.
    pub fn values(&self, variables: u32) -> impl Iterator<Item = Term> {
        (0..variables)
            .map(Term::variable)
            .map(|variable| self.value(variable).unwrap_or(variable))
    }

    /// The [mask](Terms::variable_mask) of the variables that the match changes.
    pub fn moved_variables(&self) -> u32 {
        let moved = self
            .trail
            .iter()
            .filter(|&&number| self.values[number as usize] != Term::variable(number));
        moved.fold(0, |mask, number| mask | 1 << (number % 32))
    }

    /// Whether the match only renames variables.
    pub fn is_renaming(&self) -> bool {
        let value = |place: usize| self.values[self.trail[place] as usize];
        (0..self.trail.len()).all(|place| {
            value(place).is_variable() && (0..place).all(|other| value(other) != value(place))
        })
    }

    #[inline]
    pub fn apply(&self, terms: &mut Terms, pattern: Term) -> Term {
        if pattern.is_ground() {
            pattern
        } else if pattern.is_variable() {
            self.value(pattern).unwrap_or(pattern)
        } else {
            self.application(terms, pattern)
        }
    }

    fn application(&self, terms: &mut Terms, pattern: Term) -> Term {
        let mut args = terms.copy_args(pattern);
        descend(terms.size(pattern), || {
            args.iter_mut()
                .for_each(|arg| *arg = self.apply(terms, *arg))
        });
        terms.apply(terms.head(pattern), &args)
    }
}
