//! The truth of a formula on a run that ends in a loop, straight from the definitions.

use crate::program::{Expression, Formula};

/// Whether a run of `length` states, which then goes back to `loop_start`, is sure to satisfy the formula.
/// Where `atom` gives None, neither an atom nor its negation is taken to hold.
pub fn satisfies(
    formula: &Formula,
    length: usize,
    loop_start: usize,
    atom: &dyn Fn(&Expression, usize) -> Option<bool>,
) -> bool {
    let run = Lasso {
        length,
        loop_start,
        atom,
    };
    run.truth(formula)[0]
}

struct Lasso<'a> {
    length: usize,
    loop_start: usize,
    atom: &'a dyn Fn(&Expression, usize) -> Option<bool>,
}

impl Lasso<'_> {
    fn next(&self, at: usize) -> usize {
        if at + 1 < self.length {
            at + 1
        } else {
            self.loop_start
        }
    }

    /// At each state.
    fn truth(&self, formula: &Formula) -> Vec<bool> {
        let states = 0..self.length;
        match formula {
            Formula::Atom(Expression::Constant(value), truth) => {
                vec![(*value != 0) == *truth; self.length]
            }
            Formula::Atom(atom, truth) => states
                .map(|at| (self.atom)(atom, at) == Some(*truth))
                .collect(),
            Formula::Next(part) => {
                let part = self.truth(part);
                states.map(|at| part[self.next(at)]).collect()
            }
            Formula::And(left, right) => {
                self.fixpoint(left, right, false, |left, right, _| left && right)
            }
            Formula::Or(left, right) => {
                self.fixpoint(left, right, false, |left, right, _| left || right)
            }
            Formula::Until(left, right) => {
                self.fixpoint(left, right, false, |left, right, later| {
                    right || left && later
                })
            }
            Formula::Release(left, right) => {
                self.fixpoint(left, right, true, |left, right, later| {
                    right && (left || later)
                })
            }
        }
    }

    /// One pass from the end settles the start of the loop, and a second all other states.
    fn fixpoint(
        &self,
        left: &Formula,
        right: &Formula,
        start: bool,
        rule: fn(bool, bool, bool) -> bool,
    ) -> Vec<bool> {
        let left = self.truth(left);
        let right = self.truth(right);
        let mut truth = vec![start; self.length];
        for at in (0..self.length).chain(0..self.length).rev() {
            truth[at] = rule(left[at], right[at], truth[self.next(at)]);
        }
        truth
    }
}
