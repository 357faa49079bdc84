//! Finding the refutation of a formula, one failure at a time. Nothing here is trusted.

use super::formula::Formula;
use mep_base::sat::{Lemma, Solver};

const CONFLICTS_PER_CALL: u64 = 2_000;

pub(super) enum Outcome {
    Paused,
    Satisfiable,
    Refuted(Vec<Lemma>),
}

pub(super) struct Refuter {
    formula: Formula,
    solver: Solver,
    /// By variable: whether the solver has its definition. Empty before the first run.
    is_loaded: Vec<bool>,
    /// How many failures are shown to be false.
    refuted: usize,
}

impl Refuter {
    pub fn new(formula: Formula) -> Self {
        Self {
            formula,
            solver: Solver::with_log(),
            is_loaded: Vec::new(),
            refuted: 0,
        }
    }

    pub fn formula(&self) -> &Formula {
        &self.formula
    }

    pub fn work(&self) -> u64 {
        self.solver.work()
    }

    pub fn run(&mut self, work: u64) -> Outcome {
        let until = self.work().saturating_add(work);
        if self.is_loaded.is_empty() {
            self.is_loaded = vec![false; self.formula.definitions.len()];
            for _ in 0..self.is_loaded.len() {
                self.solver.new_variable();
            }
            self.load(self.formula.facts.clone().collect());
        }
        while let Some(&failure) = self.formula.failures.get(self.refuted) {
            self.is_loaded[failure.variable()] = true;
            self.load(
                self.formula.definitions[failure.variable()]
                    .clone()
                    .collect(),
            );
            match self.solver.solve(&[failure], CONFLICTS_PER_CALL) {
                Some(true) => return Outcome::Satisfiable,
                Some(false) => self.refuted += 1,
                None => (),
            }
            if self.work() >= until {
                return Outcome::Paused;
            }
        }
        self.load(vec![self.formula.len() - 1]);
        Outcome::Refuted(self.solver.refutation())
    }

    /// Gives the solver these clauses, and the definitions of all that they read.
    fn load(&mut self, mut clauses: Vec<usize>) {
        while let Some(number) = clauses.pop() {
            let clause = self.formula.clause(number);
            self.solver.add_clause(clause, number as u32);
            for literal in clause {
                if !std::mem::replace(&mut self.is_loaded[literal.variable()], true) {
                    clauses.extend(self.formula.definitions[literal.variable()].clone());
                }
            }
        }
    }
}
