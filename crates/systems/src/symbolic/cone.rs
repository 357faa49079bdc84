//! A part of the model as BDDs, and the runs that it has.

use super::bdd::Bdd;
use super::ctl::Labelling;
use super::encoding::Encoder;
use super::fairness::Fairness;
use super::space::Space;
use super::system::System;
use crate::expression::Expression;
use crate::model::Machine;
use crate::run::Run;
use std::sync::Arc;

pub struct Cone {
    pub system: System,
    fairness: Fairness,
}

impl Cone {
    pub fn new(space: &Arc<Space>, machine: &Machine) -> Self {
        let system = System::new(space, machine);
        let fairness = Fairness::new(&system, machine);
        Self { system, fairness }
    }

    fn is_of_steps(&self, condition: Expression) -> bool {
        self.system
            .space
            .vocabulary
            .expressions
            .is_of_steps(condition)
    }

    /// The states where the condition holds, or where a step starts in which it does.
    pub fn meeting(&self, encoder: &mut Encoder, condition: Expression) -> Bdd {
        let holds = encoder.truth(condition);
        if self.is_of_steps(condition) {
            self.system.sources(&holds)
        } else {
            holds
        }
    }

    /// A shortest run to the goal, some state of which must be reachable.
    fn run_to(&self, goal: &Bdd) -> Run {
        let system = &self.system;
        let path = system.path(&system.initial, &system.space.everything, goal);
        Run {
            states: path.expect("the search has reached it"),
            ..Run::default()
        }
    }

    fn end_of(&self, run: &Run) -> Bdd {
        self.system.point(&run.states[run.states.len() - 1])
    }

    /// A shortest run that meets the condition at its end. `states` are those [`meeting`](Self::meeting) it.
    pub fn run_meeting(&self, states: &Bdd, condition: Expression) -> Run {
        let mut run = self.run_to(states);
        if self.is_of_steps(condition) {
            let steps = Encoder::new(&self.system.space).truth(condition);
            run.append(self.system.step(&self.end_of(&run).and(&steps)));
        }
        run
    }

    pub fn fair_lasso(&self) -> Option<Run> {
        let system = &self.system;
        let reachable = system.descendants(&system.initial, &system.space.everything);
        let core = self.fairness.core(system, &reachable);
        (!core.is_empty()).then(|| {
            let mut run = self.run_to(&core);
            self.fairness.close_loop(system, &core, &mut run);
            run
        })
    }
}

/// A cone whose reachable states are known.
pub struct Explored {
    cone: Arc<Cone>,
    /// Those with no successor.
    dead: Bdd,
    /// Those with a fair path.
    fair: Bdd,
}

impl Explored {
    pub fn new(cone: Arc<Cone>, machine: &Machine, reachable: Bdd) -> Self {
        let system = &cone.system;
        let dead = if machine.steps.is_empty() {
            system.space.truth(false)
        } else {
            reachable.without(&system.preimage(&reachable))
        };
        let fair = if dead.is_empty() && !machine.has_fairness() {
            reachable
        } else {
            cone.fairness.always(system, &reachable)
        };
        Self { cone, dead, fair }
    }

    pub fn labelling(&self) -> Labelling<'_> {
        Labelling::new(&self.cone.system, &self.cone.fairness, &self.fair)
    }

    pub fn has_fair_run(&self) -> bool {
        !self.fair.is_empty()
    }

    pub fn dead_end(&self) -> Option<Run> {
        (!self.dead.is_empty()).then(|| self.cone.run_to(&self.dead))
    }

    /// A fair lasso on which the condition holds in some state or step.
    pub fn lasso_through(&self, condition: Expression) -> Option<Run> {
        let system = &self.cone.system;
        let holds = Encoder::new(&system.space).truth(condition);
        let steps =
            (self.cone.is_of_steps(condition)).then(|| holds.and(&system.steps_into(&self.fair)));
        let goal = steps
            .as_ref()
            .map_or(holds, |steps| system.sources(steps))
            .and(&self.fair);
        (!goal.is_empty()).then(|| {
            let mut run = self.cone.run_to(&goal);
            if let Some(steps) = steps {
                run.append(system.step(&self.cone.end_of(&run).and(&steps)));
            }
            self.with_fair_loop(run)
        })
    }

    /// Continues a run that ends in a fair state.
    pub fn with_fair_loop(&self, mut run: Run) -> Run {
        let Cone { system, fairness } = &*self.cone;
        if run.loop_start.is_none() {
            let core = fairness.core_within(system, &self.fair);
            let path = system.path(&self.cone.end_of(&run), &system.space.everything, &core);
            run.append(path.expect("a fair state reaches the core"));
            fairness.close_loop(system, &core, &mut run);
        }
        run
    }
}
