//! Bounded model checking (Biere, Cimatti, Clarke and Zhu, 1999). Its traces are shortest ones.

use super::{CONFLICTS_PER_CALL, Engine, Outcome, UNROLLING_WEIGHT};
use crate::cnf::{Network, Start, Unrolling};
use std::sync::Arc;

pub struct Bmc {
    unrolling: Unrolling,
    /// The step in which a bad state is sought.
    step: usize,
}

impl Bmc {
    pub fn new(network: Arc<Network>) -> Self {
        let mut unrolling = Unrolling::new(network, Start::Reset);
        unrolling.assert_constraints(0);
        Self { unrolling, step: 0 }
    }
}

impl Engine for Bmc {
    fn step(&mut self, safe_steps: usize) -> Option<Outcome> {
        if self.unrolling.is_full() {
            return Some(Outcome::GaveUp);
        }
        let bad = self.unrolling.bad(self.step);
        let solver = &mut self.unrolling.solver;
        if self.step >= safe_steps && solver.solve_locally(&[bad], CONFLICTS_PER_CALL)? {
            return Some(Outcome::Trace(self.unrolling.trace(self.step + 1)));
        }
        solver.add_clause(&[!bad], 0);
        self.step += 1;
        self.unrolling.assert_constraints(self.step);
        None
    }

    fn work(&self) -> u64 {
        UNROLLING_WEIGHT * self.unrolling.work()
    }

    fn safe_steps(&self) -> usize {
        self.step
    }
}
