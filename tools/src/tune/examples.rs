//! Training data for learned clause choice, from proofs that the tuner has found.

use crate::results::Results;
use mep::portfolio::{EngineKind, Workshop};
use mep::search::{Engine, Progress};
use rayon::prelude::*;
use std::io::{Result, Write};

const PROOFS_PER_PROBLEM: usize = 5;
/// The most clauses of each kind from one proof: used, given in vain, and never given.
const SAMPLE: usize = 40;
/// A quicker proof has no choices to learn from.
const MIN_WORK: u64 = 30_000;

/// Writes rows of little-endian `f32`: whether the proof used the clause, the row's weight, and the features.
/// Each proof is sought again by its strategy, every second one with `settings` added.
pub fn write(results: &Results, settings: &str, seed: u64, out: &mut impl Write) -> Result<()> {
    let rows = |number: usize| {
        let (example, rng) = (&results.examples[number], &mut fastrand::Rng::with_seed(seed << 32 | number as u64));
        let records = results.records.iter().filter(|record| record.strategy.engine == EngineKind::Saturation);
        let proofs: Vec<_> = records
            .filter_map(|record| Some((&record.strategy, record.solved(number).filter(|&work| work >= MIN_WORK)?)))
            .collect();
        let mut rows = Vec::new();
        for (place, (strategy, work)) in rng.choose_multiple(proofs, PROOFS_PER_PROBLEM).into_iter().enumerate() {
            let changed = format!("{},{settings}", strategy.text()).parse().ok().filter(|_| place % 2 == 0);
            let mut engine = Workshop::new(example.problem.clone()).saturation(changed.as_ref().unwrap_or(strategy));
            engine.trace();
            if matches!(engine.run(work * 2 + MIN_WORK * 10), Progress::Refuted(_)) {
                let clauses = engine.examples();
                for (kind, share) in [((true, true), 1.0), ((true, false), 0.5), ((false, false), 0.5)] {
                    let sample =
                        rng.choose_multiple(clauses.iter().filter(|clause| (clause.1, clause.2) == kind), SAMPLE);
                    let weight = share * (work as f32 / MIN_WORK as f32).ln_1p() / (sample.len() + 4) as f32;
                    rows.extend(
                        sample
                            .iter()
                            .flat_map(|clause| [f32::from(u8::from(kind.1)), weight].into_iter().chain(clause.0)),
                    );
                }
            }
        }
        rows
    };
    let theorems = (0..results.examples.len())
        .into_par_iter()
        .with_max_len(4)
        .filter(|&number| !results.examples[number].is_held_out && results.examples[number].has_model != Some(true));
    out.write_all(
        &theorems.flat_map_iter(|number| rows(number).into_iter().flat_map(f32::to_le_bytes)).collect::<Vec<u8>>(),
    )
}
