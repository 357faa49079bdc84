//! What the prover answers.

use super::Stop;
use crate::engines::Counters;
use crate::terms::values::{Samples, interpretation_of};
use mep_kernel::check::Evidence;
use mep_kernel::logic::{Interpretation, Problem, Signature, Term, Terms};
use std::time::Duration;

/// An answer, named as in the SZS ontology.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The conjecture follows.
    Theorem,
    /// There is no conjecture, and the input is contradictory.
    Unsatisfiable,
    /// The conjecture does not follow.
    CounterSatisfiable,
    /// There is no conjecture, and the input has a model.
    Satisfiable,
    Undecided(Stop),
    /// A LOP program met an error as it ran.
    InputError,
}

impl std::fmt::Display for Status {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Undecided(reason) => write!(f, "{reason:?}"),
            decided => write!(f, "{decided:?}"),
        }
    }
}

impl Status {
    pub fn of(evidence: &Evidence, problem: &Problem) -> Self {
        match (evidence, problem.has_conjecture()) {
            (Evidence::Proof(_), true) => Self::Theorem,
            (Evidence::Proof(_), false) => Self::Unsatisfiable,
            (_, true) => Self::CounterSatisfiable,
            (_, false) => Self::Satisfiable,
        }
    }
}

/// What the searches for an induction and for a counterexample found short of an answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hints {
    /// Of the formulas below.
    pub signature: Signature,
    pub terms: Terms,
    /// The kernel has checked their proofs.
    pub lemmas: Vec<Term>,
    pub stuck: Option<StuckCase>,
    /// The claim is false here if the assumptions are true, and the text says why the kernel cannot see that they are.
    pub likely_counterexample: Option<(Interpretation, &'static str)>,
}

/// The smallest case of an induction on the goal that was not proved. The formulas share their variables.
#[derive(Clone, Debug)]
pub struct StuckCase {
    pub case: Term,
    pub hypotheses: Vec<Term>,
    /// What is left to show after rewriting.
    pub remaining: Term,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    pub status: Status,
    pub evidence: Option<Evidence>,
    /// Where there is no answer: values that satisfy much of a problem with theories. Nothing has checked them.
    pub candidate: Option<Interpretation>,
    /// Only where there is no answer.
    pub hints: Option<Hints>,
    /// The name of the strategy that answered.
    pub strategy: Option<String>,
    pub counters: Counters,
    /// Preparation included.
    pub search_time: Duration,
    pub check_time: Duration,
    /// Strategies that panicked or whose evidence the kernel rejected. Each is a bug in mep.
    pub bugs: Vec<String>,
    /// What a LOP program wrote.
    pub written: String,
    /// The cause and place of a [`Status::InputError`].
    pub error: Option<String>,
    /// The name and status of each [obligation](mep_kernel::logic::Role::Obligation), in order.
    pub lemmas: Vec<(String, Status)>,
}

impl Outcome {
    /// With no evidence and no counts.
    pub fn new(status: Status) -> Self {
        Self {
            status,
            evidence: None,
            candidate: None,
            hints: None,
            strategy: None,
            counters: Counters::new(),
            search_time: Duration::ZERO,
            check_time: Duration::ZERO,
            bugs: Vec::new(),
            written: String::new(),
            error: None,
            lemmas: Vec::new(),
        }
    }

    /// What the user should know beside the status.
    pub fn warnings(&self) -> Vec<String> {
        let bugs = self.bugs.iter();
        let mut warnings =
            Vec::from_iter(bugs.map(|bug| format!("please report this bug in mep: {bug}")));
        let Some(Evidence::Proof(proof)) = &self.evidence else {
            return warnings;
        };
        if self.status == Status::Theorem && !proof.uses_conjecture() {
            warnings.push(
                "the axioms contradict each other, so the proof does not use the conjecture".into(),
            );
        }
        if let Some((_, built_in)) = proof.unconfirmed().next() {
            warnings.push(format!(
                "the query succeeded, but its proof is not fully checked: `{built_in}` depends on the state of the run"
            ));
        }
        warnings
    }

    /// The model, or else the candidate. Sorts and symbols that the problem has gained since get any values.
    pub fn interpretation(&self, problem: &Problem) -> Option<Interpretation> {
        let mut interpretation = match &self.evidence {
            Some(Evidence::Interpretation(checked)) => checked.interpretation().clone(),
            Some(Evidence::Model(checked)) => interpretation_of(problem, checked.model()),
            _ => self.candidate.clone()?,
        };
        Samples::new(problem).complete(&mut interpretation);
        Some(interpretation)
    }

    pub(crate) fn work(&self) -> u64 {
        self.counters
            .iter()
            .find(|counter| counter.0 == "work")
            .map_or(0, |counter| counter.1)
    }
}
