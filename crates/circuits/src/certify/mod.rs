//! The checker of traces and invariants. It imports no engine and no reduction.
//!
//! A trace is simulated. An invariant becomes propositional formulas, for the base and the step
//! of each induction. A SAT solver refutes them, and its refutations are replayed here.

mod formula;
mod induction;
mod monitor;
mod refute;
mod replay;
mod trace;

pub use monitor::monitored;

use crate::{Certificate, Circuit, Goal};
use refute::{Outcome, Refuter};

/// The truth value that a certificate shows, or else why it is rejected.
pub type Judgement = Result<bool, String>;

pub fn check(circuit: &Circuit, goal: &Goal, certificate: &Certificate) -> Judgement {
    let mut check = Check::new(circuit, goal, certificate);
    loop {
        if let Some(judgement) = check.run(u64::MAX) {
            return judgement;
        }
    }
}

/// A check that can be paused.
pub struct Check {
    /// It stands once all formulas are refuted.
    judgement: Judgement,
    /// The next one last.
    formulas: Vec<Refuter>,
    work: u64,
}

impl Check {
    pub fn new(circuit: &Circuit, goal: &Goal, certificate: &Certificate) -> Self {
        let mut formulas = Vec::new();
        let judgement = match certificate {
            Certificate::Trace(trace) => trace::check(circuit, goal, trace).map(|()| false),
            Certificate::Invariant(invariant) => {
                induction::formulas(circuit, goal, invariant).map(|all| {
                    // With no failure, a formula has the empty clause.
                    let open = all.into_iter().filter(|one| !one.failures.is_empty());
                    formulas.extend(open.rev().map(Refuter::new));
                    true
                })
            }
        };
        Self {
            judgement,
            formulas,
            work: 0,
        }
    }

    /// None if it takes more work than this.
    pub fn run(&mut self, work: u64) -> Option<Judgement> {
        let until = self.work.saturating_add(work);
        while let Some(refuter) = self.formulas.last_mut() {
            let before = refuter.work();
            let outcome = refuter.run(until.saturating_sub(self.work));
            self.work += refuter.work() - before;
            let formula = refuter.formula();
            match outcome {
                Outcome::Paused => return None,
                Outcome::Satisfiable => return Some(Err(formula.complaint.into())),
                Outcome::Refuted(lemmas) if replay::refutes(formula, &lemmas) => {
                    self.formulas.pop();
                }
                Outcome::Refuted(_) => {
                    return Some(Err("the SAT solver's refutation is faulty".into()));
                }
            }
        }
        Some(self.judgement.clone())
    }

    pub fn work(&self) -> u64 {
        self.work
    }
}
