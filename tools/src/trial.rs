//! One strategy on one problem, for a fixed amount of work.

use mep::Evidence;
use mep_kernel::logic::Derivation;
use mep_prover::engines::Progress;
use mep_prover::portfolio::{EngineFactory, Strategy};
use std::panic::{AssertUnwindSafe, catch_unwind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Refuted,
    HasModel,
    /// It stopped by itself, with no answer.
    GaveUp,
    OutOfWork,
}

/// The verdict and the work that it took. An error is a panic, or evidence that the kernel rejected.
pub fn trial(
    factory: &EngineFactory,
    strategy: &Strategy,
    work: u64,
) -> Result<(Verdict, u64), String> {
    observed_trial(factory, strategy, work, |_| ())
}

/// A [`trial`] that shows its refutation, if it finds one.
pub fn observed_trial(
    factory: &EngineFactory,
    strategy: &Strategy,
    work: u64,
    observe: impl FnOnce(&Derivation),
) -> Result<(Verdict, u64), String> {
    let run = || {
        let (progress, work) = match factory.engine(strategy, work.saturating_mul(4)) {
            Ok(mut engine) => (
                engine.run(work.saturating_sub(engine.work())),
                engine.work(),
            ),
            Err(known) => (*known, 0),
        };
        if let Progress::Refuted(refutation) = &progress {
            observe(refutation);
        }
        let undecided = if matches!(progress, Progress::Paused) {
            Verdict::OutOfWork
        } else {
            Verdict::GaveUp
        };
        let verdict = |evidence| {
            if matches!(evidence, Evidence::Proof(_)) {
                Verdict::Refuted
            } else {
                Verdict::HasModel
            }
        };
        Ok((factory.check(progress)?.map_or(undecided, verdict), work))
    };
    catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| Err("it panicked".into()))
}
