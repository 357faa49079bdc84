//! The passive clauses, and the choice of the next given clause among them.

use super::clauses::{Conclusion, KeptClauses, Recipe};
use super::evaluation::{ClauseEvaluation, LEARNED_QUEUE};
use super::learned::{Network, Statistics, Trace, features};
use super::options::{SaturationOptions, Select};
use super::queues::Queues;
use super::store::Store;
use super::symbols::SymbolFacts;
use crate::prepare::PremiseCosts;
use mep_kernel::logic::{Clause, Derivation, StepId};

/// A place in the queues has 32 bits.
const MAX_PASSIVE: usize = 1 << 30;
/// No clause is dropped while fewer wait.
const FEW: usize = 200_000;

pub(super) struct Passive {
    queues: Queues,
    evaluation: ClauseEvaluation,
    /// None if it has no share of the choices.
    network: Option<&'static Network>,
    /// A feature for the network.
    selects_any_literal: bool,
    /// In the network's keys.
    noise: u32,
    rng: fastrand::Rng,
    /// About as many recipes as fit in memory.
    capacity: usize,
    pub statistics: Statistics,
    pub trace: Option<Box<Trace>>,
    work: u64,
}

impl Passive {
    pub fn new(
        derivation: &Derivation,
        inputs: &[Clause],
        facts: &[SymbolFacts],
        options: &SaturationOptions,
        trace: Option<Box<Trace>>,
    ) -> Self {
        let network = (options.learned > 0).then(|| Network::numbered(options.network));
        let costs = (trace.is_some() || network.is_some_and(Network::uses_premise_costs))
            .then(|| PremiseCosts::new(derivation, inputs));
        let evaluation = ClauseEvaluation::new(facts, options);
        Self {
            queues: Queues::new(evaluation.shares),
            evaluation,
            network,
            selects_any_literal: options.select == Select::Any,
            noise: 10 * options.noise,
            rng: fastrand::Rng::with_seed(options.noise.into()),
            capacity: MAX_PASSIVE,
            work: costs.as_ref().map_or(0, |costs| costs.work),
            statistics: Statistics::new(derivation, inputs, facts, costs),
            trace,
        }
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    pub fn is_empty(&self) -> bool {
        self.queues.len() == 0
    }

    /// The terms before `known_terms` were there before the conclusion was made.
    pub fn push(
        &mut self,
        store: &mut Store,
        recipe: Recipe,
        conclusion: &Conclusion,
        known_terms: usize,
    ) {
        let terms = &store.derivation.terms;
        let mut keys = self.evaluation.keys(terms, conclusion);
        self.work += 10;
        if self.network.is_some() || self.trace.is_some() {
            let features = features(
                &mut self.statistics,
                store,
                recipe,
                conclusion,
                known_terms,
                self.selects_any_literal,
            );
            for parent in recipe.parents() {
                store.kept[parent].children += 1;
            }
            if let Some(trace) = &mut self.trace {
                trace.queue(terms, recipe, &conclusion.literals, features);
            }
            if let Some(network) = self.network {
                keys[LEARNED_QUEUE] = network
                    .key(&features)
                    .saturating_add(self.rng.u32(..=self.noise));
                self.work += if store.derivation.signature.has_theories() {
                    50
                } else {
                    30
                };
            }
        }
        self.evaluation
            .separate_theory(&mut keys, conclusion.leaves);
        self.queues.push(recipe, keys);
    }

    /// The best recipe of the queue whose turn it is.
    pub fn pop(&mut self) -> Option<Recipe> {
        let recipe = self.queues.pop()?;
        self.work += 20;
        if let Some(trace) = &mut self.trace {
            trace.taken.insert(recipe);
        }
        Some(recipe)
    }

    /// A queue's turn lasts until it has given a clause that is not redundant.
    pub fn next_turn(&mut self) {
        self.queues.next_turn();
    }

    /// Notes the step of the clause that a recipe led to.
    pub fn note_kept(&mut self, recipe: Recipe, step: StepId) {
        if let Some(trace) = &mut self.trace {
            trace.steps.insert(recipe, step);
        }
    }

    /// The limited resource strategy (Riazanov and Voronkov, 2003): drops the clauses that will
    /// not be reached if `expected` more are processed. Returns whether it did.
    pub fn drop_unreachable(&mut self, kept: &KeptClauses, expected: usize) -> bool {
        let reachable = expected.clamp(FEW / 4, self.capacity / 2);
        if self.queues.len() < FEW || self.queues.len() <= 2 * reachable + FEW / 2 {
            return false;
        }
        self.work += 4 * self.queues.len() as u64;
        self.queues.shrink(reachable, |recipe| kept.is_live(recipe));
        true
    }

    /// Drops half of the clauses, and keeps to their number from now on. False if they are few.
    pub fn halve(&mut self, kept: &KeptClauses) -> bool {
        if self.queues.len() < FEW {
            return false;
        }
        self.capacity = self.queues.len() * 3 / 4;
        self.queues
            .shrink(self.capacity / 2, |recipe| kept.is_live(recipe));
        true
    }
}
