//! What a search that did not decide a claim can still tell its user.

use super::formulas::implication;
use super::proving::{Claim, Failure};
use super::workspace::Workspace;
use crate::portfolio::{Hints, StuckCase};
use mep_base::race::lock;
use mep_kernel::check::check_consequences;
use mep_kernel::logic::{
    Derivation, Graft, Instance, Interpretation, Problem, StepId, Term, TermMap,
};
use std::sync::{Arc, Mutex};

/// More would take long to check and to read.
const MAX_LEMMAS: usize = 30;

pub type SharedHints = Arc<Mutex<Findings>>;

/// The searches write here as they go, since a limit may stop them at any time.
#[derive(Default)]
pub struct Findings {
    /// It has the proofs of the lemmas, and the terms of the rest.
    derivation: Option<Derivation>,
    /// Each with its formula in the problem's own symbols.
    lemmas: Vec<(StepId, Term)>,
    stuck: Option<StuckCase>,
    pub likely_counterexample: Option<(Interpretation, &'static str)>,
}

/// An error is the kernel's reason to reject a lemma.
pub fn checked(problem: &Problem, findings: &SharedHints) -> Result<Hints, String> {
    let mut findings = lock(findings);
    let derivation = findings.derivation.clone();
    let derivation = derivation.unwrap_or_else(|| Derivation::new(problem.signature.clone()));
    let (steps, lemmas): (Vec<_>, Vec<_>) = findings.lemmas.iter().copied().unzip();
    if !steps.is_empty() {
        check_consequences(problem, &derivation, &steps).map_err(|why| why.to_string())?;
    }
    Ok(Hints {
        signature: derivation.signature,
        terms: derivation.terms,
        lemmas,
        stuck: findings.stuck.take(),
        likely_counterexample: findings.likely_counterexample.take(),
    })
}

pub struct HintWriter {
    findings: SharedHints,
    graft: Graft,
}

impl HintWriter {
    /// What an earlier search for inductions found is dropped.
    pub fn new(findings: SharedHints) -> Self {
        {
            let mut old = lock(&findings);
            *old = Findings {
                likely_counterexample: old.likely_counterexample.take(),
                ..Findings::default()
            };
        }
        Self {
            findings,
            graft: Graft::default(),
        }
    }

    pub fn note_lemma(&mut self, workspace: &mut Workspace, step: StepId) {
        let mut findings = lock(&self.findings);
        if findings.lemmas.len() < MAX_LEMMAS {
            let formula = shown(&mut findings, workspace, workspace.derivation.formula(step));
            let derivation = findings.derivation.as_mut().expect("it has the formula");
            let step = derivation.graft(&workspace.derivation, step, &mut self.graft);
            findings.lemmas.push((step, formula));
        }
    }

    /// Keeps the smallest case of an induction on the goal, and one with a hypothesis if there is any.
    pub fn note_failures(
        &mut self,
        workspace: &mut Workspace,
        claim: &Claim,
        attempts: &[Vec<Failure>],
    ) {
        let size = |failure: &Failure| {
            failure
                .stuck
                .clause
                .iter()
                .map(|it| workspace.terms().size(it.atom))
                .sum::<u32>()
        };
        let failures = attempts
            .iter()
            .skip(1)
            .flatten()
            .filter(|it| !it.stuck.clause.is_empty());
        let Some(Failure { pattern, stuck, .. }) =
            failures.min_by_key(|it| (it.stuck.hypotheses.is_empty(), it.depth, size(it)))
        else {
            return;
        };
        let mut findings = lock(&self.findings);
        let remaining = implication(&mut workspace.derivation.terms, &stuck.clause);
        let mut at = |instance: &Instance| {
            let formula = workspace
                .derivation
                .terms
                .substitute(claim.body, &instance.values);
            shown(&mut findings, workspace, formula)
        };
        let case = at(pattern);
        let hypotheses = stuck.hypotheses.iter().map(at).collect();
        let remaining = shown(&mut findings, workspace, remaining);
        findings.stuck = Some(StuckCase {
            case,
            hypotheses,
            remaining,
        });
    }
}

/// The formula over variables and the problem's own symbols, among the findings' terms.
fn shown(findings: &mut Findings, workspace: &mut Workspace, formula: Term) -> Term {
    let formula = workspace.with_variables(formula);
    let formula = workspace.unfolded(formula);
    let derivation = findings
        .derivation
        .get_or_insert_with(|| Derivation::new(workspace.problem.signature.clone()));
    derivation.signature = workspace.derivation.signature.clone();
    derivation
        .terms
        .import(workspace.terms(), formula, &mut TermMap::new())
}
