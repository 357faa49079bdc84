//! A closed tableau as a derivation. Each extended goal gives one clause: the goal is false
//! if the ancestors that its proof uses are true.

use super::state::{Frame, Step};
use super::{GoalId, Tableau};
use crate::logic::{Derivation, Inference, Literal, Premise};
use crate::search::Instantiation;

/// What refutes a solved goal, and the ancestors that this assumes.
#[derive(Clone, Default)]
struct Closure {
    premise: Option<Premise>,
    assumed: Vec<GoalId>,
}

impl Tableau {
    /// None if some goal was only passed over.
    pub(super) fn proof(&mut self) -> Option<Derivation> {
        let state = &self.state;
        if state.solved.iter().any(|&goal| state.step_of(goal) == Step::Skip) {
            return None;
        }
        let mut instance = Instantiation::default();
        instance.reset(&state.bindings);
        let mut closures = vec![Closure::default(); state.goals.len()];
        let mut close_frame = |derivation: &mut Derivation,
                               frame: &Frame,
                               closed: Option<GoalId>,
                               closures: &[Closure]| {
            let clause = &self.clauses[frame.clause as usize];
            let values = instance.values(&mut derivation.terms, &state.bindings, clause.variables, frame.offset);
            let (premise, children) =
                (Premise { step: clause.step, values }, &closures[frame.first_goal as usize..frame.end_goal as usize]);
            if children.is_empty() && closed.is_some() {
                return Closure { premise: Some(premise), assumed: Vec::new() };
            }
            let mut assumed: Vec<GoalId> = children
                .iter()
                .flat_map(|child| &child.assumed)
                .copied()
                .filter(|&goal| Some(goal) != closed)
                .collect();
            assumed.sort_unstable();
            assumed.dedup();
            let complement = |&id: &GoalId| {
                let goal = state.goal(id);
                Literal::new(instance.apply(&mut derivation.terms, &state.bindings, goal.atom), goal.key & 1 == 0)
            };
            let literals: Vec<Literal> = closed.iter().chain(&assumed).map(complement).collect();
            let premises = children.iter().filter_map(|child| child.premise.clone()).chain([premise]).collect();
            Closure { premise: Some(derivation.infer(Inference::Extension, &literals, premises).into()), assumed }
        };
        for &goal in &state.solved {
            closures[goal as usize] = match state.step_of(goal) {
                Step::Connect { other, .. } if state.goal(other).key == state.goal(goal).key => {
                    closures[other as usize].clone()
                }
                Step::Connect { other, .. } => Closure { premise: None, assumed: vec![other] },
                _ => close_frame(
                    &mut self.derivation,
                    &state.frames[state.choice_of(goal).before.frames as usize],
                    Some(goal),
                    &closures,
                ),
            };
        }
        let root = close_frame(&mut self.derivation, &state.frames[0], None, &closures);
        Some(self.derivation.extract(root.premise?.step))
    }
}
