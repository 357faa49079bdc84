//! The first-order engines, for the cases that rewriting leaves open.

use super::Theory;
use super::proof::by_contradiction;
use crate::engines::Progress;
use crate::induction::copy::copy_refutation;
use crate::induction::goal::unnamed;
use crate::portfolio::{EngineFactory, EngineKind, Prover, Strategy};
use crate::prepare::FirstOrder;
use hashbrown::HashSet;
use mep_kernel::logic::{Derivation, Problem, Role, Rule, Step, StepId, Term, TermMap, Terms};
use std::sync::Arc;

/// It tries no terms blindly, so that it soon gives up on a case that needs a lemma.
const MATCHING: &str = "smt:naming=2,inner=2,looping=0,joint=3,enumerate=100";
const STRIDE: u64 = 100_000;
const WORK_PER_STATEMENT: u64 = 2_000;

#[derive(Clone, Copy)]
pub struct Fallback {
    /// For each strategy.
    pub work: u64,
    /// So many of the strategies are tried.
    pub strategies: usize,
    /// On the cases in which at most so many variables are split.
    pub depth: u32,
}

/// Those that the user chose, or else some that complement each other.
pub fn strategies(prover: &Prover) -> Vec<Strategy> {
    if !prover.strategies.is_empty() {
        return prover.strategies.clone();
    }
    let texts = [
        MATCHING,
        "saturation:network=4",
        "e-matching",
        "setheo",
        "delta",
    ];
    let strategies = texts
        .into_iter()
        .map(|text| text.parse().expect("it is a strategy"));
    let is_chosen =
        |engine: EngineKind| prover.engines.is_empty() || prover.engines.contains(&engine);
    strategies
        .filter(|it: &Strategy| is_chosen(it.engine))
        .collect()
}

/// Without theories, the laws of datatypes are stated. Matching then splits only the terms that it needs to.
pub fn laws(problem: &Problem, derivation: &mut Derivation) -> Vec<StepId> {
    if problem.signature.has_theories() {
        return Vec::new();
    }
    let FirstOrder { problem, laws } = FirstOrder::allowing_cycles(problem);
    let mut imported = TermMap::new();
    let mut steps = Vec::new();
    for (law, statement) in &laws {
        let formula = derivation
            .terms
            .import(&problem.terms, statement.formula, &mut imported);
        steps.push(derivation.push(formula, Rule::Datatype(*law)));
    }
    steps
}

impl Theory {
    /// A step for a closed formula.
    pub(super) fn prove_by_engines(&mut self, formula: Term, fallback: Fallback) -> Option<StepId> {
        if let Some(&known) = self.proved_cases.get(&formula) {
            return Some(known);
        }
        let premises = self.premises(formula);
        let factory = EngineFactory::new(Arc::new(self.problem_against(&premises, formula)));
        let mut strategies = (0..self.strategies.len()).take(fallback.strategies);
        let refutation =
            strategies.find_map(|place| self.run_engine(&factory, place, fallback.work))?;
        let shared = self.workspace.problem.signature.count();
        let step = by_contradiction(
            &mut self.workspace.derivation,
            formula,
            |derivation, supposition| {
                copy_refutation(
                    derivation,
                    &refutation,
                    shared,
                    &[&premises[..], &[supposition]].concat(),
                )
            },
        );
        Some(*self.proved_cases.entry(formula).or_insert(step))
    }

    /// The assumptions as they were written, the lemmas, and the laws. The names that rewriting needs
    /// hide formulas from the engines, so only those of the claim and the lemmas are defined.
    fn premises(&self, claim: Term) -> Vec<StepId> {
        let Derivation { terms, steps, .. } = &self.workspace.derivation;
        let mut used = HashSet::new();
        terms.visit_symbols(claim, |symbol| _ = used.insert(symbol));
        let mut premises = Vec::new();
        for &assumption in self.assumptions.iter().rev() {
            let Step { formula, rule } = &steps[assumption.index()];
            let step = match *rule {
                Rule::Fold { parent, .. } => parent,
                Rule::Define if !used.contains(&terms.head(terms.args(*formula)[0])) => continue,
                _ => assumption,
            };
            terms.visit_symbols(steps[step.index()].formula, |symbol| {
                _ = used.insert(symbol)
            });
            premises.push(step);
        }
        premises.reverse();
        premises.extend(&self.laws);
        premises
    }

    /// The premises, and then the formula's negation.
    fn problem_against(&mut self, premises: &[StepId], formula: Term) -> Problem {
        let workspace = &mut self.workspace;
        let denial = workspace.derivation.terms.not(formula);
        let mut terms = Terms::default();
        let mut imported = TermMap::new();
        let mut import = |term| terms.import(workspace.terms(), term, &mut imported);
        let formulas = premises.iter().map(|step| {
            let Step { formula, rule } = &workspace.derivation.steps[step.index()];
            // A name stands for a part of the goal.
            match rule {
                Rule::Define => (Role::NegatedConjecture, *formula),
                _ => (Role::Axiom, *formula),
            }
        });
        let formulas = formulas.chain([(Role::NegatedConjecture, denial)]);
        let statements = formulas
            .map(|(role, formula)| unnamed(role, import(formula)))
            .collect();
        let mut patterns = hashbrown::HashMap::new();
        for (&quantified, lists) in &workspace.problem.patterns {
            let lists = lists
                .iter()
                .map(|list| list.iter().map(|&it| import(it)).collect())
                .collect();
            patterns.insert(import(quantified), lists);
        }
        Problem {
            format: workspace.problem.format,
            signature: workspace.problem.signature.clone(),
            terms,
            statements,
            datatypes: match self.laws[..] {
                [] => workspace.problem.datatypes.clone(),
                _ => Vec::new(),
            },
            patterns,
            program: None,
            is_question: false,
        }
    }

    fn run_engine(
        &mut self,
        factory: &EngineFactory,
        strategy: usize,
        work: u64,
    ) -> Option<Derivation> {
        self.workspace.work += WORK_PER_STATEMENT * self.assumptions.len() as u64;
        let end = match factory.engine(&self.strategies[strategy], work) {
            Err(end) => *end,
            Ok(mut engine) => {
                let mut progress = engine.run(work.min(STRIDE));
                while matches!(progress, Progress::Paused)
                    && engine.work() < work
                    && !self.cancellation.is_cancelled()
                {
                    progress = engine.run(STRIDE);
                }
                self.workspace.work += engine.work();
                progress
            }
        };
        match end {
            Progress::Refuted(refutation) => Some(refutation),
            _ => None,
        }
    }
}
