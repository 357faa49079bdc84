//! Proves one claim from the lemmas so far: by rewriting, or by an induction whose cases rewriting closes.

mod cases;
mod engines;
mod facts;
mod hypotheses;
mod obstacles;
mod plans;
mod proof;
mod refutation;

pub use cases::Failure;
pub use engines::strategies;
pub use proof::by_contradiction;

use super::evaluation::Query;
use super::formulas::Clause;
use super::rewriting::{Caches, Rules, outer_calls};
use super::workspace::Workspace;
use crate::portfolio::Strategy;
use hashbrown::HashMap;
use mep_base::race::Cancellation;
use mep_kernel::logic::{Problem, Sort, StepId, Term};

/// A formula with no quantifiers, to be proved for all values of its variables. They are numbered from 0.
pub struct Claim {
    pub body: Term,
    pub sorts: Vec<Sort>,
    pub clauses: Vec<Clause>,
    /// The clauses of its negation.
    denial: Vec<Clause>,
    /// Those that have variables, the outermost first.
    pub calls: Vec<Term>,
    outer_calls: Vec<Term>,
}

impl Claim {
    /// None if it has too many cases.
    pub fn new(workspace: &mut Workspace, body: Term) -> Option<Self> {
        let mut calls = indexmap::IndexSet::new();
        workspace.terms().visit(body, |part| {
            if !part.is_ground() && workspace.is_call(part) {
                calls.insert(part);
            }
        });
        let mut outer = Vec::new();
        outer_calls(workspace, body, &mut outer);
        Some(Self {
            body,
            outer_calls: outer,
            sorts: Query::new(&workspace.derivation.signature, workspace.terms(), body).sorts,
            clauses: workspace.clauses(body, true)?,
            denial: workspace.clauses(body, false)?,
            calls: calls.into_iter().collect(),
        })
    }
}

/// The assumptions and the lemmas that have been proved.
pub struct Theory {
    pub workspace: Workspace,
    pub rules: Rules,
    caches: Caches,
    /// For the first-order engines.
    assumptions: Vec<StepId>,
    /// Empty if the engines have the laws of datatypes built in.
    laws: Vec<StepId>,
    strategies: Vec<Strategy>,
    proved_cases: HashMap<Term, StepId>,
    cancellation: Cancellation,
}

impl Theory {
    /// The assumptions are a step for each statement of the workspace's problem.
    pub fn new(
        original: &Problem,
        mut workspace: Workspace,
        assumptions: Vec<StepId>,
        strategies: Vec<Strategy>,
        cancellation: Cancellation,
    ) -> Self {
        let mut caches = Caches::default();
        Self {
            laws: engines::laws(original, &mut workspace.derivation),
            rules: Rules::new(&mut workspace, &mut caches, &assumptions),
            workspace,
            caches,
            assumptions,
            strategies,
            proved_cases: HashMap::new(),
            cancellation,
        }
    }

    /// False if rewriting shows the lemma anyway.
    pub fn add_lemma(&mut self, step: StepId) -> bool {
        let is_new = self
            .rules
            .add_formula(&mut self.workspace, &mut self.caches, step);
        if is_new {
            self.rules.refresh(&mut self.workspace, &mut self.caches);
            self.assumptions.push(step);
        }
        is_new
    }
}
