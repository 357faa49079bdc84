//! The prover's entry points: one race, or one for each lemma that is to be proved.

use crate::engines::Counters;
use crate::induction;
use crate::portfolio::{EngineKind, Outcome, Prover, Threads};
use mep_kernel::check::{CheckedModel, Evidence};
use mep_kernel::logic::Problem;
use std::sync::Arc;
use std::time::Instant;

/// The work that the model finder gets to show a model that is known to exist.
const MODEL_WORK: u64 = 30_000_000;

impl Prover {
    /// Searches until there is an answer or a limit is reached. No thread of the search is left when this returns.
    pub fn prove(&self, problem: &Arc<Problem>) -> Outcome {
        self.prove_watched(problem, Instant::now(), |_| ())
    }

    /// Counts the time from `started`, and now and then calls `watch` with a way to get the counts so far.
    pub fn prove_watched(
        &self,
        problem: &Arc<Problem>,
        started: Instant,
        watch: impl FnMut(&dyn Fn() -> Counters),
    ) -> Outcome {
        let (outcome, threads) = self.prove_promptly(problem, started, watch);
        drop(threads);
        outcome
    }

    /// Like [`prove_watched`](Self::prove_watched), but returns before the threads have stopped.
    pub fn prove_promptly(
        &self,
        problem: &Arc<Problem>,
        started: Instant,
        mut watch: impl FnMut(&dyn Fn() -> Counters),
    ) -> (Outcome, Threads) {
        induction::prove(self, problem, started, &mut watch)
    }

    /// A short search for a finite model to show, where the evidence is only [`Evidence::Exhaustion`].
    /// Of the prover's settings it keeps the limits, which count from `started`.
    pub fn find_model(&self, problem: &Arc<Problem>, started: Instant) -> Option<CheckedModel> {
        let strategy = EngineKind::Model.name().parse();
        let finder = Prover {
            limits: self.limits.clone(),
            strategies: vec![strategy.expect("an engine's name is a strategy")],
            work_limit: Some(MODEL_WORK),
            ..Prover::default()
        };
        match finder.prove_watched(problem, started, |_| ()).evidence {
            Some(Evidence::Model(model)) => Some(model),
            _ => None,
        }
    }
}
