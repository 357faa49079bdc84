//! Bottom-up search: superposition in a given-clause loop, and DELTA's unit lemmas.
//!
//! A new clause is built, simplified and weighed, and then forgotten but for its recipe. So the
//! term bank holds little more than the kept clauses, and only those pay for a recorded proof.
//!
//! The loop is in `given`. It moves clauses between parts that each count their own work:
//!
//! | part | owns |
//! |---|---|
//! | `Store` | the terms, their ordering, the kept clauses and their proof steps |
//! | `Calculus` | the inference rules, which turn a recipe into a conclusion |
//! | `Simplifiers` | the indexes for forward and backward simplification |
//! | `Active` | the indexes that give a clause its partners for inferences |
//! | `Chaining`, in `Active` | the same for comparisons of numbers |
//! | `Passive` | the recipes that wait, and the choice of the next given clause |
//! | `Splitter` | the SAT solver that switches components on and off |

mod abstraction;
mod active;
mod calculus;
mod chaining;
mod clauses;
mod evaluation;
mod extensionality;
mod given;
mod learned;
mod lemmas;
mod options;
mod ordering;
mod passive;
mod queues;
mod selection;
mod simplification;
mod splitting;
mod store;
mod symbols;

pub use learned::{Features, Label};
pub use lemmas::LemmaFilter;
pub use options::{SaturationOptions, Split};

use crate::engines::smt::GroundTheories;
use crate::engines::{Counters, Engine, Progress};
use crate::prepare::ClauseSet;
use active::Active;
use calculus::Calculus;
use clauses::Conclusion;
use given::Agenda;
use learned::Trace;
use mep_kernel::logic::StepId;
use options::Guarded;
use ordering::TermOrder;
use passive::Passive;
use simplification::Simplifiers;
use splitting::Splitter;
use store::Store;

pub struct Saturation {
    options: SaturationOptions,
    store: Store,
    calculus: Calculus,
    simplifiers: Simplifiers,
    active: Active,
    passive: Passive,
    splitter: Splitter,
    agenda: Agenda,
    refutation: Option<StepId>,
    /// The most work that the search can hope to get.
    horizon: u64,
    counts: Counts,
}

/// What the loop itself has done.
#[derive(Default)]
struct Counts {
    work: u64,
    /// The work, of all parts, that the SAT solver's calls have caused.
    switching_work: u64,
    given: u64,
    processed: u64,
    generated: u64,
}

impl Saturation {
    pub fn new(set: ClauseSet, options: &SaturationOptions, horizon: u64) -> Self {
        Self::start(set, options, horizon, None)
    }

    /// It remembers what [`examples`](Self::examples) needs.
    pub fn traced(set: ClauseSet, options: &SaturationOptions) -> Self {
        Self::start(set, options, u64::MAX, Some(Box::default()))
    }

    fn start(
        set: ClauseSet,
        options: &SaturationOptions,
        horizon: u64,
        trace: Option<Box<Trace>>,
    ) -> Self {
        let ClauseSet {
            mut derivation,
            clauses,
            complete,
        } = set;
        let theories = options.modulo.then(|| GroundTheories::new(&mut derivation));
        let terms = &derivation.terms;
        let signature = &derivation.signature;
        let facts = symbols::symbol_facts(terms, &clauses, signature.count());
        let order = TermOrder::new(signature, &symbols::blurred(&facts, options.noise), options);
        let is_complete = complete
            && !options.support
            && !options.units
            && !options.sorts
            && options.guards == Guarded::None;
        let mut saturation = Self {
            options: options.clone(),
            calculus: Calculus::new(terms, &clauses, options),
            simplifiers: Simplifiers::new(options),
            active: Active::new(options),
            passive: Passive::new(&derivation, &clauses, &facts, options, trace),
            splitter: Splitter::new(theories),
            agenda: Agenda::default(),
            refutation: None,
            horizon,
            counts: Counts::default(),
            store: Store::new(derivation, order, &clauses, is_complete),
        };
        saturation.add_inputs(clauses);
        saturation
    }

    /// After a refutation: the queued clauses, labelled for training.
    pub fn examples(&self) -> Vec<(Features, Label)> {
        match &self.passive.trace {
            Some(trace) => trace.examples(&self.store.derivation, self.refutation),
            None => Vec::new(),
        }
    }
}

impl Engine for Saturation {
    fn run(&mut self, work: u64) -> Progress {
        let deadline = self.work().saturating_add(work);
        let mut conclusion = Conclusion::default();
        while self.work() < deadline {
            let has_more = self.advance(&mut conclusion);
            if self.refutation.is_none() {
                self.refutation = self.splitter.refutation(&mut self.store.derivation);
            }
            if let Some(last) = self.refutation {
                return Progress::Refuted(self.store.derivation.extract(last));
            }
            if !has_more {
                return Progress::Exhausted {
                    complete: self.store.is_complete,
                };
            }
        }
        Progress::Paused
    }

    fn work(&self) -> u64 {
        self.counts.work
            + self.store.work()
            + self.calculus.work()
            + self.simplifiers.work()
            + self.active.work()
            + self.passive.work()
            + self.splitter.work()
    }

    fn shrink(&mut self) -> bool {
        let has_shrunk = self.passive.halve(&self.store.kept);
        self.store.is_complete &= !has_shrunk;
        has_shrunk
    }

    fn counters(&self) -> Counters {
        vec![
            ("processed clauses", self.counts.processed),
            ("given clauses", self.counts.given),
            ("generated clauses", self.counts.generated),
            ("rewrite steps", self.simplifiers.rewrite_steps()),
            ("split clauses", self.splitter.count() as u64),
        ]
    }
}
