//! Problems with lemmas to prove: one race for each, and one for the goal, joined into one derivation.

use super::copy::copy_refutation;
use super::goal::{problem_of, unnamed};
use super::proving::by_contradiction;
use crate::engines::add_counters;
use crate::portfolio::{Outcome, Prover, Status, Stop, Threads, Watch};
use mep_kernel::check::{self as kernel, Evidence};
use mep_kernel::logic::{Derivation, Problem, Role, Rule, Statement, StepId};
use std::sync::Arc;
use std::time::Instant;

pub fn obligations(problem: &Problem) -> impl Iterator<Item = &Statement> {
    let statements = problem.statements.iter();
    statements.filter(|statement| statement.role == Role::Obligation)
}

struct Development<'a> {
    problem: &'a Problem,
    prover: &'a Prover,
    /// Its first steps are the statements.
    derivation: Derivation,
    proved: Vec<StepId>,
    /// The counts and bugs of all races.
    totals: Outcome,
    threads: Threads,
    started: Instant,
    watch: &'a mut Watch<'a>,
}

pub fn prove<'a>(
    prover: &'a Prover,
    problem: &'a Problem,
    started: Instant,
    watch: &'a mut Watch<'a>,
) -> (Outcome, Threads) {
    let search_started = Instant::now();
    let mut derivation = Derivation::new(problem.signature.clone());
    derivation.terms = problem.terms.clone();
    for (index, statement) in problem.statements.iter().enumerate() {
        derivation.push(statement.formula, Rule::Input(index));
    }
    let mut development = Development {
        problem,
        prover,
        derivation,
        proved: Vec::new(),
        totals: Outcome::new(Status::Undecided(Stop::GaveUp)),
        threads: Threads::default(),
        started,
        watch,
    };
    let lemmas = obligations(problem)
        .map(|lemma| (lemma.name.to_string(), development.prove_lemma(lemma)))
        .collect();
    let evidence = development.prove_goal();
    let mut outcome = development.totals;
    outcome.status = match &evidence {
        Ok(evidence) => Status::of(evidence, problem),
        Err(reason) => Status::Undecided(*reason),
    };
    outcome.evidence = evidence.ok();
    outcome.search_time = search_started.elapsed().saturating_sub(outcome.check_time);
    outcome.lemmas = lemmas;
    (outcome, development.threads)
}

impl Development<'_> {
    /// The statements that a race has, as steps.
    fn inputs(&self, is_included: impl Fn(Role) -> bool) -> Vec<StepId> {
        let statements = (0..).map(StepId).zip(&self.problem.statements);
        let included =
            statements.filter(|it| it.1.role != Role::Obligation && is_included(it.1.role));
        included.map(|it| it.0).collect()
    }

    /// A race on these statements and the proved lemmas, with this share of the limits that are left.
    fn race(&mut self, statements: Vec<Statement>, divisor: u32) -> Result<Evidence, Stop> {
        let mut prover = self.prover.clone();
        prover.limits.check(self.started)?;
        let elapsed = self.started.elapsed();
        prover.limits.time = prover
            .limits
            .time
            .map(|limit| elapsed + limit.saturating_sub(elapsed) / divisor);
        prover.work_limit = prover
            .work_limit
            .map(|limit| limit.saturating_sub(self.totals.work()) / u64::from(divisor));
        let mut problem = problem_of(self.problem, &self.derivation, &self.proved);
        problem.signature = self.problem.signature.clone();
        let given = statements.len();
        problem.statements.splice(..0, statements);
        let (outcome, threads) = super::race(
            &prover,
            &Arc::new(problem),
            given,
            self.started,
            &mut |_| (self.watch)(&|| self.totals.counters.clone()),
        );
        self.threads.append(threads);
        add_counters(&mut self.totals.counters, outcome.counters);
        self.totals.bugs.extend(outcome.bugs);
        self.totals.check_time += outcome.check_time;
        self.totals.strategy = outcome.strategy;
        self.totals.hints = None;
        match (outcome.evidence, outcome.status) {
            (Some(evidence), _) => Ok(evidence),
            (None, Status::Undecided(reason)) => {
                self.totals.hints = outcome.hints;
                Err(reason)
            }
            (None, _) => Err(Stop::GaveUp),
        }
    }

    fn statements(&self, inputs: &[StepId]) -> Vec<Statement> {
        inputs
            .iter()
            .map(|it| self.problem.statements[it.index()].clone())
            .collect()
    }

    /// A lemma that is false or hard must leave something for what follows it.
    fn prove_lemma(&mut self, lemma: &Statement) -> Status {
        let inputs = self.inputs(|role| !role.is_goal());
        let mut statements = self.statements(&inputs);
        statements.push(unnamed(
            Role::NegatedConjecture,
            self.derivation.terms.not(lemma.formula),
        ));
        let proof = match self.race(statements, 2) {
            Ok(Evidence::Proof(proof)) => proof,
            Ok(_) => return Status::CounterSatisfiable,
            Err(reason) => return Status::Undecided(reason),
        };
        let step = by_contradiction(
            &mut self.derivation,
            lemma.formula,
            |derivation, supposition| {
                let inputs = [&inputs[..], &[supposition], &self.proved].concat();
                copy_refutation(
                    derivation,
                    proof.derivation(),
                    self.problem.signature.count(),
                    &inputs,
                )
            },
        );
        if let Err(why) = kernel::check_lemma(self.problem, &self.derivation.extract(step), lemma) {
            return Status::Undecided(self.reject(why));
        }
        self.proved.push(step);
        Status::Theorem
    }

    /// The kernel has seen the evidence for the race's problem, but not yet for the whole one.
    fn prove_goal(&mut self) -> Result<Evidence, Stop> {
        let problem = self.problem;
        let inputs = self.inputs(|_| true);
        match self.race(self.statements(&inputs), 1)? {
            Evidence::Proof(proof) => {
                let inputs = [&inputs[..], &self.proved].concat();
                let last = copy_refutation(
                    &mut self.derivation,
                    proof.derivation(),
                    problem.signature.count(),
                    &inputs,
                );
                let proof = kernel::check(problem, self.derivation.extract(last));
                proof.map(Evidence::Proof).map_err(|why| self.reject(why))
            }
            Evidence::Interpretation(checked) => {
                let mut interpretation = checked.interpretation().clone();
                let definitions = interpretation.definitions.iter();
                interpretation.definitions = definitions.map(|&it| inputs[it].index()).collect();
                let checked = kernel::check_interpretation(problem, interpretation);
                checked
                    .map(Evidence::Interpretation)
                    .map_err(|why| self.reject(why))
            }
            Evidence::Model(model) => {
                let checked = kernel::check_model(problem, model.model().clone());
                checked.map(Evidence::Model).map_err(|why| self.reject(why))
            }
            Evidence::Exhaustion => Ok(Evidence::Exhaustion),
        }
    }

    fn reject(&mut self, why: impl std::fmt::Display) -> Stop {
        let bug = format!("the kernel rejected an answer made of several races: {why}");
        self.totals.bugs.push(bug);
        Stop::GaveUp
    }
}
