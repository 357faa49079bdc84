//! Congruence and linear arithmetic for another engine's SAT solver, on that engine's terms.

use super::context::Context;
use super::egraph::EGraph;
use super::encoding::{Encoder, Ground};
use super::schemas::Schemas;
use super::{SIMPLEX_WORK_PER_CALL, proof};
use mep_base::sat::{Lit, Solver};
use mep_kernel::logic::{Derivation, Literal, Premise, Term};
use std::mem::swap;

/// No round adds lemmas here, so a model may break the laws of integers, products and arrays.
pub struct GroundTheories {
    context: Context,
    /// Its derivation is the caller's, for the length of a call.
    ground: Ground,
    schemas: Schemas,
}

impl GroundTheories {
    /// The tags of the caller's own clauses must be at least this.
    pub const FIRST_FREE_TAG: u32 = 1 << 31;

    pub fn new(derivation: &mut Derivation) -> Self {
        let graph = EGraph::new(derivation.terms.truth(false), derivation.terms.truth(true));
        Self {
            context: Context::new(graph, true),
            ground: Ground::new(Derivation::new(derivation.signature.clone())),
            schemas: Schemas::default(),
        }
    }

    pub fn work(&self) -> u64 {
        self.context.work() + self.ground.work
    }

    /// The solver's literal that says that a ground atom holds.
    pub fn literal(&mut self, solver: &mut Solver, derivation: &mut Derivation, atom: Term) -> Lit {
        swap(&mut self.ground.derivation, derivation);
        let mut encoder = Encoder::new(solver, &mut self.context, &mut self.ground, &self.schemas);
        let (literal, _) = encoder.literal(Literal::new(atom, true));
        swap(&mut self.ground.derivation, derivation);
        literal
    }

    /// Whether the solver has found a model that the theories accept.
    pub fn solve(&mut self, solver: &mut Solver, conflicts: u64) -> bool {
        self.context.deadline = self.context.arithmetic.simplex.work + SIMPLEX_WORK_PER_CALL;
        solver
            .solve_modulo(&mut self.context, conflicts, |_| ())
            .is_some()
    }

    /// The step for a lemma that the theories gave the solver.
    pub fn justify(&self, tag: u32, derivation: &mut Derivation) -> Premise {
        proof::justify(&self.context, tag, derivation)
    }
}
