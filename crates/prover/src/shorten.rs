//! A second, brief search, for a proof that is easier to read than the first one found.

use crate::output::reading_effort;
use crate::portfolio::{Limits, Prover, Strategy};
use mep_kernel::check::{self as kernel, Evidence, Proof};
use mep_kernel::logic::{Derivation, Problem, Rule};
use std::num::NonZero;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// They keep the input's own formulas and symbols, split no clauses, and favour shallow proofs.
const STRATEGIES: [&str; 4] = [
    "saturation:miniscope=false,naming=64,unfold=none,split=never,learned=0,shallow=20,light=2",
    "saturation:miniscope=false,naming=64,unfold=none,split=never,network=4,level=2",
    "tableau:miniscope=false,naming=64,unfold=none,bound=inferences",
    "smt:miniscope=false,naming=64",
];
/// For each of them.
const WORK: u64 = 3_000_000;
/// With more symbols in the statements that the proof uses, preparing them would not be brief.
const MAX_SYMBOLS: u64 = 20_000;
/// With more steps, the first proof was too hard to find again so soon.
const MAX_STEPS: usize = 2_000;
/// Some three lines.
const EASY: u64 = 80;
/// What is left of the time limit for printing.
const RESERVE: Duration = Duration::from_secs(1);

impl Prover {
    /// A checked proof that takes less reading as an argument, if a brief search of the statements that
    /// `proof` uses finds one. The limits count from `started`. A prover with strategies of its own tries no others.
    pub fn shorten(&self, problem: &Problem, proof: &Proof, started: Instant) -> Option<Proof> {
        let used =
            used_statements(problem, proof.derivation()).filter(|_| self.strategies.is_empty())?;
        let limits = Limits {
            time: self.limits.time.map(|time| time.saturating_sub(RESERVE)),
            ..self.limits.clone()
        };
        limits.check(started).ok()?;
        let mut least = reading_effort(problem, proof);
        let statements = used
            .iter()
            .map(|&index| problem.statements[index].clone())
            .collect();
        let part = Arc::new(Problem {
            statements,
            ..problem.clone()
        });
        let mut best = None;
        for text in STRATEGIES {
            let strategy: Strategy = text.parse().expect("the strategy is valid");
            let is_allowed = self.engines.is_empty() || self.engines.contains(&strategy.engine);
            if !is_allowed || least <= EASY || limits.check(started).is_err() {
                continue;
            }
            let prover = Prover {
                limits: limits.clone(),
                threads: Some(NonZero::<usize>::MIN),
                strategies: vec![strategy],
                work_limit: Some(WORK),
                ..Prover::default()
            };
            if let Some(Evidence::Proof(other)) = prover
                .race(&part, Vec::new(), started, &mut |_| ())
                .0
                .evidence
                && other.uses_conjecture() == proof.uses_conjecture()
                && other.derivation().steps.len() <= 2 * proof.derivation().steps.len()
                && let Ok(other) = kernel::check(problem, renumbered(other.derivation(), &used))
                && let effort = reading_effort(problem, &other)
                && effort < least
            {
                least = effort;
                best = Some(other);
            }
        }
        best
    }
}

/// None if a brief race on them could not give the proof again.
fn used_statements(problem: &Problem, derivation: &Derivation) -> Option<Vec<usize>> {
    let mut used = Vec::new();
    for step in &derivation.steps {
        match step.rule {
            Rule::Input(index) => used.push(index),
            Rule::Suppose | Rule::Datatype(_) => return None,
            _ => (),
        }
    }
    used.sort_unstable();
    used.dedup();
    let sizes = used
        .iter()
        .map(|&index| problem.terms.size(problem.statements[index].formula));
    let is_small =
        sizes.map(u64::from).sum::<u64>() <= MAX_SYMBOLS && derivation.steps.len() <= MAX_STEPS;
    (is_small && problem.program.is_none()).then_some(used)
}

fn renumbered(derivation: &Derivation, statements: &[usize]) -> Derivation {
    let mut derivation = derivation.clone();
    for step in &mut derivation.steps {
        if let Rule::Input(index) = &mut step.rule {
            *index = statements[*index];
        }
    }
    derivation
}
