//! The end of a schedule, for runs longer than any that were recorded.
//!
//! There a new search gains more than an old one that goes on, and holds no memory while it waits.
//! So the strategies that are best on hard problems start afresh, with other noise.

use crate::cover::Schedule;
use crate::results::Results;
use mep_prover::portfolio::{EngineKind, WORK_PER_SECOND};

/// So many strategies get so much work each.
const ROUNDS: [(usize, u64); 3] = [
    (12, WORK_PER_SECOND * 2 / 3),
    (10, WORK_PER_SECOND * 3 / 2),
    (8, WORK_PER_SECOND * 4),
];
/// A problem is hard if no strategy solves it with less work.
const HARD: u64 = 2_000_000;
const FIRST_NOISE: usize = 50;

/// The best first. Each strategy that solves a problem halves what the next gets for it.
fn ranked(schedule: &Schedule, engines: &[EngineKind], results: &Results) -> Vec<usize> {
    let is_hard = |&number: &usize| {
        let example = &results.examples[number];
        let mut works = results
            .records
            .iter()
            .filter_map(|record| record.solved(number));
        example.class == schedule.class && !example.is_held_out && works.all(|work| work >= HARD)
    };
    let hard = (0..results.examples.len()).filter(is_hard);
    let mut values = Vec::from_iter(hard.map(|example| (example, 1.0)));
    let mut left = Vec::from_iter(0..results.records.len());
    left.retain(|&record| engines.contains(&results.records[record].strategy.engine));
    let mut ranked = Vec::new();
    while ranked.len() < ROUNDS[0].0 {
        let solves = |record: usize, example| results.records[record].solved(example).is_some();
        let worth = |record: usize| -> f64 {
            values
                .iter()
                .filter(|it| solves(record, it.0))
                .map(|it| it.1)
                .sum()
        };
        let best = left
            .iter()
            .copied()
            .max_by(|&one, &other| worth(one).total_cmp(&worth(other)));
        let Some(best) = best.filter(|&best| worth(best) > 0.0) else {
            break;
        };
        for (_, value) in values.iter_mut().filter(|it| solves(best, it.0)) {
            *value /= 2.0;
        }
        left.retain(|&record| record != best);
        ranked.push(best);
    }
    ranked
}

pub fn append(schedule: &mut Schedule, engines: &[EngineKind], results: &mut Results) {
    let ranked = ranked(schedule, engines, results);
    let mut noises = FIRST_NOISE..;
    for (count, work) in ROUNDS {
        for (&original, noise) in ranked.iter().take(count).zip(&mut noises) {
            // An engine that has no noise goes on instead.
            let noisy = results.records[original]
                .strategy
                .with(&format!("noise={noise}"));
            let record = noisy.map_or(original, |strategy| results.record(strategy));
            schedule.slices.push((record, work));
        }
    }
}
