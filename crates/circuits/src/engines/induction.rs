//! k-induction (Sheeran, Singh and Stålmarck, 2000), without the demand that states differ.

use super::{Bmc, CONFLICTS_PER_CALL, Engine, Outcome, UNROLLING_WEIGHT};
use crate::cnf::{Network, Start, Unrolling};
use std::sync::Arc;

pub struct Induction {
    unrolling: Unrolling,
    /// The property is assumed in this many steps.
    depth: usize,
    is_inductive: bool,
    /// It runs only once the step is proved, and only where no other engine has been.
    base: Bmc,
}

impl Induction {
    pub fn new(network: Arc<Network>) -> Self {
        let mut unrolling = Unrolling::new(network.clone(), Start::Anywhere);
        unrolling.assert_constraints(0);
        Self {
            unrolling,
            depth: 0,
            is_inductive: false,
            base: Bmc::new(network),
        }
    }
}

impl Engine for Induction {
    fn step(&mut self, safe_steps: usize) -> Option<Outcome> {
        if self.is_inductive {
            if safe_steps.max(self.base.safe_steps()) >= self.depth {
                return Some(Outcome::Invariant(Vec::new(), self.depth));
            }
            return self.base.step(safe_steps);
        }
        if self.unrolling.is_full() {
            return Some(Outcome::GaveUp);
        }
        let bad = self.unrolling.bad(self.depth);
        let solver = &mut self.unrolling.solver;
        if solver.solve_locally(&[bad], CONFLICTS_PER_CALL)? {
            solver.add_clause(&[!bad], 0);
            self.depth += 1;
            self.unrolling.assert_constraints(self.depth);
        } else {
            self.is_inductive = true;
        }
        None
    }

    fn work(&self) -> u64 {
        UNROLLING_WEIGHT * self.unrolling.work() + self.base.work()
    }

    fn safe_steps(&self) -> usize {
        self.base.safe_steps()
    }
}
