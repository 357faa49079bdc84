//! The search for inductions and their lemmas. It tries the cheapest open claim, guesses lemmas where
//! that fails, and comes back to the claim when one of those is proved.

use super::agenda::{Agenda, ROOT, State, Task};
use super::discovery::{Discovery, Guesses, canonical};
use super::evaluation::{Query, Tester};
use super::goal::{Goal, pose};
use super::hints::{HintWriter, SharedHints};
use super::proving::{Claim, Theory};
use crate::engines::{Counters, Engine, Progress};
use crate::portfolio::Strategy;
use mep_base::race::Cancellation;
use mep_kernel::logic::{Literal, Problem, StepId, Symbol, Term};
use std::sync::Arc;

const MAX_EFFORT: u32 = 9;
/// For a goal about functions, and for one with inner quantifiers, where tests and rewriting do little.
const ENGINE_PERCENTS: [u64; 2] = [10, 70];
const FIRST_ENGINE_TURN: u64 = 200_000;
const MAX_GUESS: u32 = 70;
/// So many of the cases that stayed open give guesses, at the least effort.
const FAILURES: usize = 5;
/// At most so many claims are proved by one induction.
const MAX_TOGETHER: usize = 3;

pub struct InductionSearch {
    theory: Theory,
    discovery: Discovery,
    agenda: Agenda,
    goal: Goal,
    hints: HintWriter,
    /// Whether a failed test ends the search. Other axioms and quantifiers are only sampled.
    trusts_tests: bool,
    /// The goal is tried with the first-order engines whenever that has had less than this percentage of the work.
    engine_percent: u64,
    engine_work: u64,
    engine_strength: u32,
    attempts: u64,
}

impl InductionSearch {
    /// None if the problem has no claim to induct on.
    pub fn new(
        problem: &Problem,
        strategies: Vec<Strategy>,
        cancellation: Cancellation,
        hints: SharedHints,
    ) -> Option<Self> {
        let (mut workspace, assumptions, goal) = pose(problem)?;
        let statements = workspace.problem.statements.iter().enumerate();
        let axioms = statements.filter(|it| !workspace.program.definitions.contains(&it.0));
        let axioms = Vec::from_iter(axioms.map(|it| it.1.formula));
        let tester = Tester::new(
            &workspace.problem,
            &workspace.program,
            &mut workspace.derivation.terms,
            &axioms,
        );
        let reached = workspace.program.reached(workspace.terms(), [goal.claim]);
        let has_quantifiers = reached.iter().any(|it| it.is_quantifier());
        Some(Self {
            trusts_tests: axioms.is_empty() && !has_quantifiers,
            engine_percent: ENGINE_PERCENTS[usize::from(has_quantifiers)],
            engine_work: 0,
            engine_strength: 0,
            discovery: Discovery::new(&workspace, tester, goal.claim),
            theory: Theory::new(problem, workspace, assumptions, strategies, cancellation),
            agenda: Agenda::new(goal.claim),
            goal,
            hints: HintWriter::new(hints),
            attempts: 0,
        })
    }

    /// None if the conjecture is dropped. Each new level of effort starts with more tests.
    fn claim(&mut self, id: usize) -> Option<Arc<Claim>> {
        let workspace = &mut self.theory.workspace;
        let (&body, conjecture) = self.agenda.conjectures.get_index_mut(id)?;
        if conjecture.claim.is_none() {
            conjecture.claim = Claim::new(workspace, body).map(Arc::new);
        }
        let query = Query::new(&workspace.derivation.signature, workspace.terms(), body);
        let rigour = conjecture.rigour.max(2 + 2 * conjecture.effort);
        let is_false = (id != ROOT || self.trusts_tests)
            && std::mem::replace(&mut conjecture.rigour, rigour) < rigour
            && self
                .discovery
                .tester
                .test(workspace.terms(), &query, rigour)
                == Some(false);
        if is_false || conjecture.claim.is_none() || conjecture.effort > MAX_EFFORT {
            conjecture.state = State::Dropped;
            return None;
        }
        conjecture.claim.clone()
    }

    /// Gives the step of the goal's claim, once that is proved.
    fn attempt(&mut self, id: usize) -> Option<StepId> {
        let claim = self.claim(id)?;
        let effort = self.agenda.conjectures[id].effort;
        self.attempts += 1;
        self.agenda.conjectures[id].known_lemmas = self.agenda.lemmas;
        let result = self.theory.prove(&claim, effort, effort.saturating_sub(1));
        let attempts = match result {
            Ok(step) => return self.accept(&[(id, step)]),
            Err(attempts) => attempts,
        };
        if let Some(proved) = self.attempt_with_parents(id, effort) {
            return self.accept(&proved);
        }
        if id == ROOT {
            self.hints
                .note_failures(&mut self.theory.workspace, &claim, &attempts);
        }
        let mut failures = Vec::new();
        for (place, own) in (0_u32..).zip(attempts) {
            for failure in own.into_iter().filter(|it| !it.stuck.clause.is_empty()) {
                let atoms = failure
                    .stuck
                    .clause
                    .iter()
                    .map(|it| self.theory.workspace.terms().size(it.atom));
                let penalty = 2 * place.saturating_sub(1)
                    + 2 * failure.depth.saturating_sub(1)
                    + atoms.sum::<u32>() / 16;
                failures.push((failure, penalty));
            }
        }
        failures.sort_by_key(|failure| failure.1);
        failures.truncate(FAILURES + 2 * effort as usize);
        self.agenda.set_failures(id, failures);
        let guesses = self.restatements(&claim, effort);
        self.add_guesses(id, guesses, 0);
        None
    }

    /// Tries the goal with the first-order engines, if it is their turn.
    fn attempt_with_engines(&mut self) -> Option<StepId> {
        let root = &self.agenda.conjectures[ROOT];
        let claim = root.claim.clone().filter(|_| root.state == State::Open)?;
        let before = self.work();
        let next = self.engine_work.max(FIRST_ENGINE_TURN) * 2;
        if self.engine_strength == MAX_EFFORT || 100 * next > self.engine_percent * (before + next)
        {
            return None;
        }
        self.engine_strength += 1;
        let result = self.theory.prove(&claim, 0, self.engine_strength);
        self.engine_work += self.work() - before;
        result.ok()
    }

    /// Claims about functions that call each other may need each other.
    fn attempt_with_parents(&mut self, id: usize, effort: u32) -> Option<Vec<(usize, StepId)>> {
        let workspace = &self.theory.workspace;
        let conjectures = &self.agenda.conjectures;
        let mutual = |id: usize| {
            let mut symbols: Vec<Symbol> = Vec::new();
            workspace
                .terms()
                .visit_symbols(*conjectures.get_index(id)?.0, |symbol| {
                    symbols.extend(
                        Some(workspace.program.recursion(symbol))
                            .filter(|it| it.len() > 1)
                            .map(|it| it[0]),
                    );
                });
            symbols.into_iter().max()
        };
        let group = mutual(id)?;
        let mut ids = vec![id];
        while ids.len() < MAX_TOGETHER {
            let is_fit = |&&parent: &&usize| {
                conjectures[parent].state == State::Open
                    && !ids.contains(&parent)
                    && mutual(parent) == Some(group)
            };
            let Some(&parent) = conjectures[ids[ids.len() - 1]].parents.iter().find(is_fit) else {
                break;
            };
            ids.push(parent);
        }
        let claims: Vec<Arc<Claim>> = ids
            .iter()
            .map(|&it| conjectures[it].claim.clone())
            .collect::<Option<_>>()?;
        let claims = Vec::from_iter(claims.iter().map(Arc::as_ref));
        let steps = (2..=ids.len())
            .find_map(|count| self.theory.prove_together(&claims[..count], effort))?;
        Some(ids.into_iter().zip(steps).collect())
    }

    fn accept(&mut self, proved: &[(usize, StepId)]) -> Option<StepId> {
        for &(id, step) in proved {
            if id == ROOT {
                return Some(step);
            }
            self.agenda.conjectures[id].state = State::Proved;
            if self.theory.add_lemma(step) {
                self.agenda.lemmas += 1;
                self.hints.note_lemma(&mut self.theory.workspace, step);
            }
            self.agenda.wake_parents(id);
        }
        None
    }

    fn guess(&mut self, id: usize) {
        let conjecture = &mut self.agenda.conjectures[id];
        let (failure, penalty) = conjecture.failures.pop().expect("the task has a failure");
        match self.discovery.guesses(
            &mut self.theory.workspace,
            &failure.stuck.clause,
            conjecture.effort,
        ) {
            None if id != ROOT || self.trusts_tests => conjecture.state = State::Dropped,
            guesses => self.add_guesses(id, guesses.unwrap_or_default(), penalty / 2),
        }
    }

    fn add_guesses(&mut self, id: usize, guesses: Guesses, own_penalty: u32) {
        let terms = self.theory.workspace.terms();
        let sized = guesses
            .into_iter()
            .map(|(guess, penalty)| (guess, terms.size(guess), own_penalty + penalty));
        self.agenda.go_on(
            id,
            sized.filter(|it| it.1 <= MAX_GUESS && !it.0.is_ground()),
        );
    }

    /// The clauses of a claim, and the claim for a given value of a function that may measure its recursion.
    fn restatements(&mut self, claim: &Claim, effort: u32) -> Guesses {
        let workspace = &mut self.theory.workspace;
        let mut guesses = Guesses::new();
        for clause in claim
            .clauses
            .iter()
            .filter(|_| (2..=8).contains(&claim.clauses.len()))
        {
            guesses.insert(canonical(workspace, &mut clause.clone()), 2);
        }
        let fresh = Term::variable(claim.sorts.len() as u32);
        for &call in claim.calls.iter().filter(|_| effort > 0) {
            let sort = workspace.sort(call);
            let constructors = workspace.problem.constructors(sort).unwrap_or_default();
            let is_count = workspace.recursive_sorts.contains(&sort)
                && constructors
                    .iter()
                    .all(|&it| workspace.derivation.signature[it].args.len() <= 1);
            let measures = matches!(*workspace.terms().args(call), [only] if only.is_variable() && claim.sorts[only.index()] != sort);
            if let ([clause], true) = (&claim.clauses[..], is_count && measures)
                && clause
                    .iter()
                    .all(|&it| workspace.terms().solution(it).is_none())
            {
                let given = Literal::new(workspace.equation(sort, [call, fresh]), false);
                guesses.insert(
                    canonical(workspace, &mut [&clause[..], &[given]].concat()),
                    2,
                );
            }
        }
        guesses
    }
}

impl Engine for InductionSearch {
    fn run(&mut self, work: u64) -> Progress {
        let deadline = self.work().saturating_add(work);
        while self.work() < deadline {
            self.theory.workspace.work += 200;
            let proof = match self.agenda.next() {
                Some((id, Task::Prove)) => self.attempt(id),
                Some((id, Task::Guess)) => {
                    self.guess(id);
                    None
                }
                None => return Progress::Exhausted { complete: false },
            };
            if let Some(proof) = proof.or_else(|| self.attempt_with_engines()) {
                return match self.theory.refute_denials(&self.goal, proof) {
                    Some(last) => Progress::Refuted(self.theory.workspace.derivation.extract(last)),
                    None => Progress::Exhausted { complete: false },
                };
            }
        }
        Progress::Paused
    }

    fn work(&self) -> u64 {
        self.theory.workspace.work + self.discovery.tester.evaluator.work
    }

    fn counters(&self) -> Counters {
        vec![
            ("induction attempts", self.attempts),
            ("lemmas guessed", self.agenda.conjectures.len() as u64 - 1),
            ("lemmas proved", self.agenda.lemmas),
        ]
    }
}
