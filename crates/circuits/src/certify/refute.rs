//! Finding the refutation of a formula, one failure at a time. Nothing here is trusted.

use super::formula::Formula;
use mep_base::sat::{Lemma, Lit, Solver};

const CONFLICTS_PER_CALL: u64 = 2_000;

pub(super) enum Outcome {
    Paused,
    Satisfiable,
    Refuted(Vec<Lemma>),
}

pub(super) struct Refuter {
    formula: Formula,
    solver: Solver,
    /// By variable of the formula: the solver's, once that has its definition.
    in_solver: Vec<Option<Lit>>,
    /// By variable of the solver.
    in_formula: Vec<Lit>,
    /// The clauses that the solver is yet to get.
    pending: Vec<usize>,
    /// How many failures are shown to be false.
    refuted: usize,
}

impl Refuter {
    pub fn new(formula: Formula) -> Self {
        Self {
            solver: Solver::with_log(),
            in_solver: vec![None; formula.definitions.len()],
            in_formula: Vec::new(),
            pending: formula.facts.clone().collect(),
            refuted: 0,
            formula,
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
        while let Some(&failure) = self.formula.failures.get(self.refuted) {
            let failure = self.translate(failure);
            self.load_pending();
            match self.solver.solve_locally(&[failure], CONFLICTS_PER_CALL) {
                Some(true) => return Outcome::Satisfiable,
                Some(false) => self.refuted += 1,
                None => (),
            }
            if self.work() >= until {
                return Outcome::Paused;
            }
        }
        self.pending.push(self.formula.len() - 1);
        self.load_pending();
        let mut lemmas = self.solver.refutation();
        for literal in lemmas.iter_mut().flat_map(|lemma| &mut lemma.literals) {
            *literal = self.in_formula[literal.variable()].apply_sign(literal.is_positive());
        }
        Outcome::Refuted(lemmas)
    }

    fn translate(&mut self, literal: Lit) -> Lit {
        let variable = literal.variable();
        let own = self.in_solver[variable].get_or_insert_with(|| {
            self.pending
                .extend(self.formula.definitions[variable].clone());
            self.in_formula.push(Lit::new(variable, true));
            self.solver.new_variable()
        });
        own.apply_sign(literal.is_positive())
    }

    fn load_pending(&mut self) {
        let mut clause = Vec::new();
        while let Some(number) = self.pending.pop() {
            self.formula.clause(number).clone_into(&mut clause);
            for literal in &mut clause {
                *literal = self.translate(*literal);
            }
            self.solver.add_clause(&clause, number as u32);
        }
    }
}
