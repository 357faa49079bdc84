//! Training data for learned premise selection, from proofs that the tuner has found.

use crate::results::Results;
use fastrand::Rng;
use mep_kernel::logic::{Derivation, TermMap};
use mep_prover::portfolio::{EngineFactory, EngineKind, Strategy};
use mep_prover::prepare::{ClauseSet, PremiseGraph};
use rayon::prelude::*;
use std::collections::HashSet;
use std::io::{Result, Write};
use std::ops::RangeInclusive;

/// Fewer clauses leave no choice, and more take too long to train on.
const CLAUSES: RangeInclusive<usize> = 12..=3_000;
/// The work from which a problem gives more proofs than one.
const HARD: u64 = 300_000;
const PROOFS_IF_HARD: usize = 3;

/// The steps of those of the strategy's clauses that the refutation has.
pub fn used_premises(
    factory: &EngineFactory,
    strategy: &Strategy,
    refutation: &Derivation,
) -> Vec<u32> {
    let has_clauses = !matches!(strategy.engine, EngineKind::Smt | EngineKind::Model);
    let Some(set) = has_clauses.then(|| factory.clauses(strategy)).flatten() else {
        return Vec::new();
    };
    let formulas: HashSet<_> = refutation.steps.iter().map(|step| step.formula).collect();
    let mut terms = refutation.terms.clone();
    let mut imported = TermMap::new();
    let source = &set.derivation;
    let steps = set.clauses.iter().map(|clause| clause.step);
    let used = steps.filter(|&step| {
        formulas.contains(&terms.import(&source.terms, source.formula(step), &mut imported))
    });
    used.map(|step| step.0).collect()
}

/// The counts of clauses, items and edges, and whether it is held out. Then each clause's label and
/// features, each item's, and each edge.
fn graph(set: &ClauseSet, used: &[u32], is_held_out: bool) -> Vec<f32> {
    let graph = PremiseGraph::new(&set.derivation, &set.clauses);
    let is_used = Vec::from_iter(
        set.clauses
            .iter()
            .map(|clause| used.contains(&clause.step.0)),
    );
    let mut is_item_used = vec![false; graph.items.len()];
    for edge in &graph.edges {
        is_item_used[edge.item as usize] |= is_used[edge.clause as usize];
    }
    let counts = [
        graph.clauses.len(),
        graph.items.len(),
        graph.edges.len(),
        is_held_out.into(),
    ];
    let mut numbers = Vec::from(counts.map(|count| count as f32));
    for (features, is_used) in graph.clauses.iter().zip(is_used) {
        numbers.push(is_used.into());
        numbers.extend(features);
    }
    for (features, is_used) in graph.items.iter().zip(is_item_used) {
        numbers.push(is_used.into());
        numbers.extend(features);
    }
    for edge in &graph.edges {
        numbers.extend([edge.clause, edge.kind as u32, edge.item].map(|number| number as f32));
    }
    numbers
}

/// Writes a [`graph`] for some proofs of each problem, as `f32`.
pub fn write(results: &Results, out: &mut impl Write) -> Result<()> {
    let graphs = |number: usize| {
        let example = &results.examples[number];
        let records = results.records.iter();
        let proofs = Vec::from_iter(records.filter(|it| it.premises.contains_key(&number)));
        let is_hard = proofs.iter().all(|it| it.solved(number) >= Some(HARD));
        let count = if is_hard { PROOFS_IF_HARD } else { 1 };
        let factory = EngineFactory::new(example.problem.clone());
        let mut numbers = Vec::new();
        for record in Rng::with_seed(number as u64).choose_multiple(proofs, count) {
            let set = factory
                .clauses(&record.strategy)
                .expect("only a race cancels");
            if CLAUSES.contains(&set.clauses.len()) {
                numbers.extend(graph(&set, &record.premises[&number], example.is_held_out));
            }
        }
        numbers.into_iter().flat_map(f32::to_ne_bytes)
    };
    let examples = (0..results.examples.len()).into_par_iter().with_max_len(4);
    out.write_all(&examples.flat_map_iter(graphs).collect::<Vec<u8>>())
}
