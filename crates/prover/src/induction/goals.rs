//! One race for one goal, from the problem's assumptions and the laws of its datatypes.

use super::proof::{Justification, ProofBuilder};
use crate::engines::add_counters;
use crate::portfolio::{EngineKind, Outcome, Prover, Status, Stop, Threads, Watch};
use crate::prepare::FirstOrder;
use mep_kernel::check::Evidence;
use mep_kernel::logic::{Derivation, Law, Model, Problem, Role, Rule, Statement, StepId, Term};
use std::sync::Arc;
use std::time::Instant;

/// It tries no terms blindly, so that it soon gives up on a goal that needs an induction.
const SIMPLIFICATION: &str = "smt:naming=2,inner=2,looping=0,joint=3,enumerate=100";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Method {
    /// E-matching alone, which evaluates the goal by the definitions and splits it by constructors.
    Simplification,
    /// The schedule, told that constructors are distinct and injective. The other laws slow it, and are seldom needed.
    BasicLaws,
    AllLaws,
}

impl Method {
    fn uses(self, law: Law) -> bool {
        match law {
            Law::Distinct | Law::Injective => true,
            Law::Exhaustive => self != Self::BasicLaws,
            Law::Acyclic => self == Self::AllLaws,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Goal {
    /// The problem's own: its conjecture, or else a contradiction.
    Main,
    /// A closed formula.
    Claim(Term),
}

pub enum GoalStatus {
    /// The step has the claim, or for the main goal falsity.
    Proved(StepId),
    /// It does not follow from what the race assumed. That may be less than the datatypes give.
    Unprovable(Option<Model>),
    /// More work will not help.
    Abandoned,
    Open,
}

pub struct GoalProver<'a> {
    pub problem: &'a Problem,
    pub prover: Prover,
    pub first_order: FirstOrder,
    pub proof: ProofBuilder,
    /// The obligations proved so far.
    pub lemmas: Vec<StepId>,
    /// Whether the problem's negated conjectures may be assumed.
    pub is_main: bool,
    /// The counts and bugs of all races.
    pub totals: Outcome,
    pub threads: Threads,
    started: Instant,
    watch: &'a mut Watch<'a>,
}

impl<'a> GoalProver<'a> {
    pub fn new(
        problem: &'a Problem,
        prover: &Prover,
        started: Instant,
        watch: &'a mut Watch<'a>,
    ) -> Self {
        let first_order = FirstOrder::new(problem);
        let mut prover = prover.clone();
        if first_order.is_recursive && prover.engines.is_empty() {
            prover.engines.extend(
                EngineKind::ALL
                    .into_iter()
                    .filter(|&engine| engine != EngineKind::Model),
            );
        }
        Self {
            problem,
            prover,
            proof: ProofBuilder::new(problem, &first_order.problem),
            first_order,
            lemmas: Vec::new(),
            is_main: false,
            totals: Outcome::new(Status::Undecided(Stop::GaveUp)),
            threads: Threads::default(),
            started,
            watch,
        }
    }

    fn conjecture(&self) -> Option<(usize, Term)> {
        let statements = &self.problem.statements;
        statements
            .iter()
            .position(|statement| statement.role == Role::Conjecture)
            .map(|index| (index, statements[index].formula))
    }

    /// None for the main goal of a problem with no conjecture.
    pub fn claim(&self, goal: Goal) -> Option<Term> {
        match goal {
            Goal::Claim(formula) => Some(formula),
            Goal::Main => self.conjecture().map(|(_, formula)| formula),
        }
    }

    /// The step that says that the goal is false, if it has one.
    pub fn deny(&mut self, goal: Goal) -> Option<StepId> {
        let (formula, rule) = match goal {
            Goal::Claim(formula) => (formula, Rule::Suppose),
            Goal::Main => {
                let (index, formula) = self.conjecture()?;
                let conjecture = self.proof.assume(Justification::Input(index), formula);
                (formula, Rule::Negate(conjecture))
            }
        };
        let denial = self.proof.derivation.terms.not(formula);
        Some(self.proof.derivation.push(denial, rule))
    }

    fn subproblem(
        &self,
        goal: Goal,
        helpers: &[StepId],
        method: Method,
    ) -> (Problem, Vec<Justification>) {
        let statement = |role, formula| Statement {
            name: "".into(),
            role,
            formula,
            variables: "".into(),
            file: "".into(),
        };
        let mut assumptions = Vec::new();
        for (index, input) in self.problem.statements.iter().enumerate() {
            let is_assumed = match input.role {
                Role::Conjecture | Role::Obligation => false,
                Role::NegatedConjecture => self.is_main,
                _ => true,
            };
            if is_assumed {
                assumptions.push((input.clone(), Justification::Input(index)));
            }
        }
        for (law, stated) in &self.first_order.laws {
            if method.uses(*law) {
                assumptions.push((stated.clone(), Justification::Law(*law)));
            }
        }
        for (steps, role) in [(&self.lemmas[..], Role::Axiom), (helpers, Role::Hypothesis)] {
            for &step in steps {
                let formula = self.proof.derivation.formula(step);
                assumptions.push((statement(role, formula), Justification::Proved(step)));
            }
        }
        let (mut statements, justifications): (Vec<_>, Vec<_>) = assumptions.into_iter().unzip();
        if let Some(claim) = self.claim(goal) {
            statements.push(statement(Role::Conjecture, claim));
        }
        let problem = Problem {
            format: self.problem.format,
            signature: self.first_order.problem.signature.clone(),
            terms: self.proof.derivation.terms.clone(),
            statements,
            datatypes: Vec::new(),
            patterns: Default::default(),
            program: None,
            is_question: false,
        };
        (problem, justifications)
    }

    /// In the order in which they are tried.
    pub fn methods(&self) -> &'static [Method] {
        let Prover {
            engines,
            strategies,
            ..
        } = &self.prover;
        let may_match =
            strategies.is_empty() && (engines.is_empty() || engines.contains(&EngineKind::Smt));
        if self.problem.datatypes.is_empty() {
            &[Method::AllLaws]
        } else if may_match {
            &[Method::Simplification, Method::BasicLaws, Method::AllLaws]
        } else {
            &[Method::BasicLaws, Method::AllLaws]
        }
    }

    pub fn work(&self) -> u64 {
        self.totals.work()
    }

    pub fn race(
        &mut self,
        goal: Goal,
        helpers: &[StepId],
        method: Method,
        work: u64,
    ) -> Result<GoalStatus, Stop> {
        self.prover.limits.check(self.started)?;
        let work = match self.prover.work_limit {
            None => work,
            Some(limit) => {
                let left = limit.checked_sub(self.work() + 1).ok_or(Stop::GaveUp)?;
                work.min(left.max(1))
            }
        };
        let (problem, justifications) = self.subproblem(goal, helpers, method);
        let mut prover = Prover {
            work_limit: (work < u64::MAX).then_some(work),
            ..self.prover.clone()
        };
        if method == Method::Simplification {
            prover.strategies = vec![SIMPLIFICATION.parse().expect("it is a strategy")];
        }
        let (outcome, threads) = prover.race(&Arc::new(problem), self.started, &mut |_| {
            (self.watch)(&|| self.totals.counters.clone())
        });
        self.threads.append(threads);
        let has_used_all = outcome.work() >= work;
        add_counters(&mut self.totals.counters, outcome.counters);
        add_counters(&mut self.totals.counters, [("goal races", 1)]);
        self.totals.bugs.extend(outcome.bugs);
        self.totals.check_time += outcome.check_time;
        self.totals.strategy = outcome.strategy;
        Ok(match (outcome.evidence, outcome.status) {
            (Some(Evidence::Proof(proof)), _) => {
                GoalStatus::Proved(self.conclude(goal, proof.derivation(), &justifications))
            }
            (Some(Evidence::Model(model)), _) => {
                GoalStatus::Unprovable(Some(model.model().clone()))
            }
            (Some(Evidence::Interpretation(_)), _) => GoalStatus::Abandoned,
            (Some(Evidence::Exhaustion), _) => GoalStatus::Unprovable(None),
            (None, Status::Undecided(reason)) if reason != Stop::GaveUp => return Err(reason),
            (None, _) if has_used_all => GoalStatus::Open,
            (None, _) => GoalStatus::Abandoned,
        })
    }

    /// Adds a race's refutation to the proof, and gives the step that proves the goal.
    fn conclude(
        &mut self,
        goal: Goal,
        refutation: &Derivation,
        justifications: &[Justification],
    ) -> StepId {
        let denial = self.deny(goal);
        let contradiction = self.proof.copy(refutation, justifications, denial);
        let (Goal::Claim(formula), Some(supposition)) = (goal, denial) else {
            return contradiction;
        };
        let discharge = Rule::Discharge {
            supposition,
            contradiction,
        };
        self.proof.derivation.push(formula, discharge)
    }
}
