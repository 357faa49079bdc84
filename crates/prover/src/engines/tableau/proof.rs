//! A closed tableau as a derivation. Each extended goal gives one clause: the goal is false
//! if the ancestors that its proof uses are true.

use super::state::{ROOT, Step};
use super::{GoalId, Tableau};
use crate::terms::Scoped;
use mep_kernel::logic::{Branch, Derivation, Inference, Literal, Premise, Rule, TermMap};

/// What refutes a solved goal, and the ancestors that this assumes.
#[derive(Clone, Default)]
struct Closure {
    premise: Option<Premise>,
    assumed: Vec<GoalId>,
}

impl Tableau {
    /// None if some goal was only passed over.
    pub(super) fn proof(&mut self) -> Option<Derivation> {
        let solved = self.state.solved.clone();
        if solved
            .iter()
            .any(|&goal| self.state.step_of(goal) == Step::Skip)
        {
            return None;
        }
        self.instance.reset(&self.state.bindings);
        let mut closures = vec![Closure::default(); self.state.goals.len()];
        for goal in solved {
            closures[goal as usize] = self.close_goal(goal, &closures);
        }
        let root = self.close_frame(0, None, &closures);
        let mut refutation = self.derivation.extract(root.premise?.step);
        let mut imported = TermMap::new();
        refutation.tableau = self.tree();
        for branch in &mut refutation.tableau {
            branch.literal =
                refutation
                    .terms
                    .import(&self.derivation.terms, branch.literal, &mut imported);
        }
        Some(refutation)
    }

    fn close_goal(&mut self, goal: GoalId, closures: &[Closure]) -> Closure {
        let state = &self.state;
        match state.step_of(goal) {
            Step::Connect { other, .. } if state.goal(other).key == state.goal(goal).key => {
                closures[other as usize].clone()
            }
            Step::Connect { other, .. } => Closure {
                premise: None,
                assumed: vec![other],
            },
            Step::Execute(_) => {
                let terms = &mut self.derivation.terms;
                let atom = self
                    .instance
                    .apply(terms, &state.bindings, state.goal(goal).atom);
                Closure {
                    premise: Some(self.derivation.push(atom, Rule::Evaluate).into()),
                    assumed: Vec::new(),
                }
            }
            _ => {
                let frame = state.choice_of(goal).before.frames as usize;
                self.close_frame(frame, Some(goal), closures)
            }
        }
    }

    /// `closed` is the goal that the frame's clause extends.
    fn close_frame(
        &mut self,
        frame: usize,
        closed: Option<GoalId>,
        closures: &[Closure],
    ) -> Closure {
        let state = &self.state;
        let frame = &state.frames[frame];
        let clause = &self.clauses[frame.clause as usize];
        let terms = &mut self.derivation.terms;
        let premise = Premise {
            step: clause.step,
            values: self
                .instance
                .values(terms, &state.bindings, clause.variables, frame.offset),
        };
        let children = &closures[frame.first_goal as usize..frame.end_goal as usize];
        if children.is_empty() && closed.is_some() {
            return Closure {
                premise: Some(premise),
                assumed: Vec::new(),
            };
        }
        let mut assumed: Vec<GoalId> = children
            .iter()
            .flat_map(|child| &child.assumed)
            .copied()
            .collect();
        assumed.retain(|&goal| Some(goal) != closed);
        assumed.sort_unstable();
        assumed.dedup();
        let complement = |&id: &GoalId| {
            let goal = state.goal(id);
            let atom = self.instance.apply(terms, &state.bindings, goal.atom);
            Literal::new(atom, goal.key & 1 == 0)
        };
        let literals: Vec<Literal> = closed.iter().chain(&assumed).map(complement).collect();
        let premises = children.iter().filter_map(|child| child.premise.clone());
        let premises = premises.chain([premise]).collect();
        let step = self
            .derivation
            .infer(Inference::Extension, &literals, premises);
        Closure {
            premise: Some(step.into()),
            assumed,
        }
    }

    /// Each clause copy's literals: the one that it was entered by, and then its goals.
    fn tree(&mut self) -> Vec<Branch> {
        let state = &self.state;
        let terms = &mut self.derivation.terms;
        let mut tree = Vec::new();
        let mut places = vec![0; state.goals.len()];
        let mut literal = |atom: Scoped, positive: bool| {
            let atom = self.instance.apply(terms, &state.bindings, atom);
            terms.literal_formula(Literal::new(atom, positive))
        };
        let extended = state
            .choices
            .iter()
            .map(|choice| choice.goal)
            .filter(|&goal| state.step_of(goal).extends());
        for (frame, above) in state.frames.iter().zip([ROOT].into_iter().chain(extended)) {
            let parent = places.get(above as usize).copied();
            let entered = state
                .goals
                .get(above as usize)
                .map(|goal| literal(goal.atom, goal.key & 1 == 0));
            tree.extend(entered.map(|literal| Branch {
                literal,
                parent,
                closed_by: parent,
            }));
            for id in frame.first_goal..frame.end_goal {
                let closed_by = parent.filter(|_| matches!(state.step_of(id), Step::Execute(_)));
                places[id as usize] = tree.len();
                tree.push(Branch {
                    literal: literal(state.goal(id).atom, state.goal(id).key & 1 == 1),
                    parent,
                    closed_by,
                });
            }
        }
        for &goal in &state.solved {
            if let Step::Connect { other, .. } = state.step_of(goal) {
                tree[places[goal as usize]].closed_by = Some(places[other as usize]);
            }
        }
        tree
    }
}
