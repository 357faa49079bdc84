//! Training data for learned clause choice, from proofs that the tuner has found.

use crate::results::Results;
use fastrand::Rng;
use mep_prover::engines::Engine;
use mep_prover::engines::saturation::{Features, Label};
use mep_prover::portfolio::{EngineFactory, EngineKind};
use rayon::prelude::*;
use std::io::{Result, Write};

/// A quicker proof has no choices to learn from.
const MIN_WORK: u64 = 30_000;
/// A proof that is sought more than once has so many of its options varied.
const CHANGES: usize = 5;

/// A fixed number of rows, some of them padding. Each is a weight and the features.
/// The used clauses share `importance`. An unused one weighs what the clauses that it stands for would cost.
fn sample(clauses: &[(Features, Label)], importance: f32, rng: &mut Rng) -> Vec<f32> {
    let mut rows = Vec::new();
    for (fate, count) in [
        (Label::Used, 32),
        (Label::KeptInVain, 48),
        (Label::NeverTaken, 64),
    ] {
        let all: Vec<&Features> = clauses
            .iter()
            .filter(|clause| clause.1 == fate)
            .map(|clause| &clause.0)
            .collect();
        let total = match fate {
            Label::Used => importance,
            Label::KeptInVain => all.len() as f32,
            // Most would turn out to be redundant.
            Label::NeverTaken => all.len() as f32 / 4.0,
        };
        let chosen = rng.choose_multiple(all, count);
        let end = rows.len() + count * (1 + size_of::<Features>() / 4);
        rows.extend(
            chosen
                .iter()
                .flat_map(|&&features| [total / chosen.len() as f32].into_iter().chain(features)),
        );
        rows.resize(end, 0.0);
    }
    rows
}

/// Writes a [`sample`] of each search, as `f32`. So many proofs of each problem are sought again, by their
/// strategies or by variations, every second one with `settings`.
pub fn write(
    results: &Results,
    settings: &str,
    seed: u64,
    count: usize,
    out: &mut impl Write,
) -> Result<()> {
    let rows = |number: usize| {
        let example = &results.examples[number];
        let rng = &mut Rng::with_seed(seed << 32 | number as u64);
        let records = results
            .records
            .iter()
            .filter(|record| record.strategy.engine == EngineKind::Saturation);
        let proofs = records.filter_map(|record| {
            Some((
                &record.strategy,
                record.solved(number).filter(|&work| work >= MIN_WORK)?,
            ))
        });
        let proofs = rng.choose_multiple(proofs, count);
        let mut rows = Vec::new();
        for (place, &(strategy, work)) in proofs.iter().cycle().take(count).enumerate() {
            let changes = if place < proofs.len() { 0 } else { CHANGES };
            let strategy = &strategy.varied(changes, rng);
            let changed = strategy.with(settings).ok().filter(|_| place % 2 == 1);
            let mut engine = EngineFactory::new(example.problem.clone())
                .saturation(changed.as_ref().unwrap_or(strategy));
            engine.run(work * 2 + MIN_WORK * 10);
            let clauses = engine.examples();
            if clauses.iter().any(|clause| clause.1 == Label::Used) {
                let hardness = (engine.work() as f32 / MIN_WORK as f32).ln_1p().powf(1.7);
                rows.extend(sample(&clauses, hardness, rng));
            }
        }
        rows
    };
    let theorems = (0..results.examples.len())
        .into_par_iter()
        .with_max_len(4)
        .filter(|&number| {
            !results.examples[number].is_held_out
                && results.examples[number].has_model != Some(true)
        });
    out.write_all(
        &theorems
            .flat_map_iter(|number| rows(number).into_iter().flat_map(f32::to_ne_bytes))
            .collect::<Vec<u8>>(),
    )
}
