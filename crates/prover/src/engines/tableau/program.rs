//! The tableau as the search of a LOP program: written order, built-ins and cut.

use super::options::{Folding, Order};
use super::state::ROOT;
use super::{GoalId, Tableau, TableauOptions};
use crate::prepare::ClauseSet;
use crate::terms::{Bindings, Scoped};
use mep_kernel::logic::{BuiltIn, Clause, Derivation, ProgramClause};
use std::any::Any;

/// One use of a built-in.
#[derive(Clone, Copy)]
pub struct Call {
    pub built_in: BuiltIn,
    pub goal: Scoped,
    pub clause: u32,
    /// It grows along a branch of the search.
    pub clock: usize,
}

/// Executes a program's built-ins.
pub trait Interpreter: Any + Send {
    /// By [`Literal::key`](mep_kernel::logic::Literal::key).
    fn built_in(&self, key: u32) -> Option<BuiltIn>;

    /// Whether the call succeeds. The caller does the cutting.
    fn execute(&mut self, call: Call, bindings: &mut Bindings, derivation: &mut Derivation)
    -> bool;

    /// Takes back the assignments that were made after this time.
    fn undo(&mut self, clock: usize);

    /// The search starts again, under a larger bound.
    fn restart(&mut self);
}

/// Whether a program needs no reduction steps.
pub fn is_horn(clauses: &[Clause]) -> bool {
    clauses.iter().all(|clause| {
        let positives = clause.literals.iter().filter(|literal| literal.positive);
        positives.count() + usize::from(clause.from_goal) <= 1
    })
}

impl Tableau {
    /// The first round has the bound `depth`.
    pub fn of_program(
        set: ClauseSet,
        program: &[ProgramClause],
        interpreter: Box<dyn Interpreter>,
        depth: i32,
    ) -> Self {
        let options = TableauOptions {
            order: Order::Written,
            folding: Folding::None,
            regularity: false,
            tautology: false,
            subsumption: false,
            failures: false,
            ..Default::default()
        };
        let mut tableau = Self::of_clauses(set, &options, Some(program), Vec::new());
        let starts = (0..program.len() as u32).filter(|&clause| program[clause as usize].starts);
        tableau.round.start_with(starts.collect(), depth);
        tableau.interpreter = Some(interpreter);
        tableau
    }

    pub fn interpreter<T: Interpreter>(&self) -> Option<&T> {
        let interpreter: &dyn Any = self.interpreter.as_deref()?;
        interpreter.downcast_ref()
    }

    /// Whether the bound has kept a step from being tried in this round.
    pub fn has_hit_bound(&self) -> bool {
        self.round.hit_bound
    }

    /// Whether the built-in succeeds.
    pub(super) fn execute(&mut self, id: GoalId, built_in: BuiltIn) -> bool {
        let state = &mut self.state;
        let goal = *state.goal(id);
        if built_in == BuiltIn::Cut {
            state.choices[goal.choice as usize].fallback = if goal.parent == ROOT {
                0
            } else {
                state.choice_of(goal.parent).fallback
            };
        }
        let call = Call {
            built_in,
            goal: goal.atom,
            clause: state.frame_of(id).clause,
            clock: state.choices.len(),
        };
        match &mut self.interpreter {
            Some(interpreter) => {
                interpreter.execute(call, &mut state.bindings, &mut self.derivation)
            }
            None => false,
        }
    }
}
