//! A machine as BDDs: images, reachable states and shortest paths.

use super::bdd::Bdd;
use super::encoding::Encoder;
use super::relation::{Relation, Schedule};
use super::space::Space;
use crate::evaluation::State;
use crate::expression::{Occurrence, Time, Variable};
use crate::model::{Machine, SELECTOR};
use std::sync::Arc;

pub struct System {
    pub space: Arc<Space>,
    pub stored: Vec<Variable>,
    pub inputs: Vec<Variable>,
    pub initial: Bdd,
    pub relation: Relation,
    forward: Schedule,
    backward: Schedule,
    /// For each process or action, the two schedules with its steps alone.
    processes: Vec<[Schedule; 2]>,
}

/// A search that can be continued. It is breadth first if each round takes one step.
pub struct Search {
    pub reached: Bdd,
    /// What the last round added.
    pub frontier: Bdd,
}

impl Search {
    pub fn new(start: &Bdd) -> Self {
        Self {
            reached: start.clone(),
            frontier: start.clone(),
        }
    }

    /// Takes the new ones among the frontier's neighbours as the frontier. False if there are none.
    pub fn advance(&mut self, neighbours: impl FnOnce(&Bdd) -> Bdd) -> bool {
        if !self.frontier.is_empty() {
            self.frontier = neighbours(&self.frontier).without(&self.reached);
            self.reached = self.reached.or(&self.frontier);
        }
        !self.frontier.is_empty()
    }

    pub fn finish(&mut self, neighbours: impl Fn(&Bdd) -> Bdd) -> Bdd {
        while self.advance(&neighbours) {}
        self.reached.clone()
    }
}

impl System {
    pub fn new(space: &Arc<Space>, machine: &Machine) -> Self {
        let mut encoder = Encoder::new(space);
        let stored = machine
            .variables
            .iter()
            .filter(|&&variable| !space.vocabulary[variable].is_input);
        let mut parts: Vec<_> = stored
            .map(|&variable| encoder.obeys((variable, Time::Now)))
            .collect();
        parts.extend(
            machine
                .initial
                .iter()
                .map(|&constraint| encoder.truth(constraint)),
        );
        drop(encoder);
        let mut system = Self::assemble(
            space,
            machine.variables.iter(),
            space.all(parts),
            Relation::new(space, machine),
        );
        if system.processes.is_empty() {
            let quantified = [Time::Now, Time::Next].map(|time| system.occurrences(time));
            let schedules = |action: Relation| {
                quantified
                    .each_ref()
                    .map(|quantified| action.schedule(space, quantified))
            };
            system.processes = Relation::of_actions(space, machine)
                .into_iter()
                .map(schedules)
                .collect();
        }
        system
    }

    /// Both systems, stepping together.
    pub fn join(&self, other: &Self) -> Self {
        let variables = [&self.stored, &self.inputs, &other.stored, &other.inputs]
            .into_iter()
            .flatten();
        Self::assemble(
            &self.space,
            variables,
            self.initial.and(&other.initial),
            self.relation.join(&other.relation),
        )
    }

    fn assemble<'v>(
        space: &Arc<Space>,
        variables: impl Iterator<Item = &'v Variable>,
        initial: Bdd,
        relation: Relation,
    ) -> Self {
        let (inputs, stored): (Vec<Variable>, Vec<Variable>) =
            variables.partition(|&&variable| space.vocabulary[variable].is_input);
        let [forward, backward] = [Time::Now, Time::Next]
            .map(|time| relation.schedule(space, &occurrences(&stored, &inputs, time)));
        let selector = inputs
            .iter()
            .find(|&&input| space.vocabulary[input].name == SELECTOR);
        let choices = selector.into_iter().flat_map(|&selector| {
            let processes = space.vocabulary[selector].listed.iter().flatten();
            processes.map(move |&process| space.has_value((selector, Time::Now), &process.into()))
        });
        let processes = choices
            .map(|choice| [&forward, &backward].map(|schedule| schedule.cofactor(space, &choice)))
            .collect();
        Self {
            space: space.clone(),
            stored,
            inputs,
            initial,
            relation,
            forward,
            backward,
            processes,
        }
    }

    /// The inputs, and the other variables at that time.
    pub fn occurrences(&self, time: Time) -> Vec<Occurrence> {
        occurrences(&self.stored, &self.inputs, time)
    }

    /// Where the steps lead. They are given as states, or more narrowly with inputs and next states.
    pub fn image(&self, steps: &Bdd) -> Bdd {
        self.space.rename(&self.targets(steps), Time::Now)
    }

    /// The image, still in the variables of the next state.
    pub fn targets(&self, steps: &Bdd) -> Bdd {
        self.forward.product(&self.space, steps)
    }

    /// Where those steps start that the system has.
    pub fn sources(&self, steps: &Bdd) -> Bdd {
        self.backward.product(&self.space, steps)
    }

    pub fn steps_into(&self, states: &Bdd) -> Bdd {
        self.space.rename(states, Time::Next)
    }

    pub fn preimage(&self, states: &Bdd) -> Bdd {
        self.sources(&self.steps_into(states))
    }

    /// Applies `step` for each process in turn, to all that the earlier ones have found. That spares a search
    /// the sets of states at one distance, which are large where processes interleave.
    fn chain(&self, states: &Bdd, step: impl Fn(&Bdd, [&Schedule; 2]) -> Bdd) -> Bdd {
        if self.processes.is_empty() {
            return step(states, [&self.forward, &self.backward]);
        }
        self.processes
            .iter()
            .fold(states.clone(), |found, process| {
                step(&found, process.each_ref()).or(&found)
            })
    }

    /// The successors `within`, and perhaps the states themselves and more of their descendants through it.
    pub fn spread(&self, states: &Bdd, within: &Bdd) -> Bdd {
        self.chain(states, |states, [forward, _]| {
            self.space
                .rename(&forward.product(&self.space, states), Time::Now)
                .and(within)
        })
    }

    /// The start, and what it reaches through `within`.
    pub fn descendants(&self, start: &Bdd, within: &Bdd) -> Bdd {
        Search::new(start).finish(|states| self.spread(states, within))
    }

    /// The goal, and what reaches it through `within`.
    pub fn ancestors(&self, goal: &Bdd, within: &Bdd) -> Bdd {
        Search::new(goal).finish(|states| {
            self.chain(states, |states, [_, backward]| {
                backward
                    .product(&self.space, &self.steps_into(states))
                    .and(within)
            })
        })
    }

    pub fn pick(&self, states: &Bdd) -> State {
        self.space.pick(states, &self.stored, Time::Now)
    }

    pub fn point(&self, state: &State) -> Bdd {
        self.space.point(state, &self.stored, Time::Now)
    }

    /// The state with the inputs of the step that leaves it.
    pub fn step_point(&self, state: &State) -> Bdd {
        self.point(state)
            .and(&self.space.point(state, &self.inputs, Time::Now))
    }

    /// The start and the inputs of one of the steps that lead to the state.
    pub fn predecessor(&self, steps: &Bdd, state: &State) -> State {
        let sources = self
            .relation
            .cofactor(steps, &self.space.point(state, &self.stored, Time::Next));
        self.space.pick(
            &sources,
            &[&self.stored[..], &self.inputs].concat(),
            Time::Now,
        )
    }

    /// One of the steps, as a path. The system must have one.
    pub fn step(&self, steps: &Bdd) -> Vec<State> {
        let end = self.pick(&self.image(steps));
        vec![self.predecessor(steps, &end), end]
    }

    /// A shortest path from the start to the goal, with its other states `within`.
    pub fn path(&self, start: &Bdd, within: &Bdd, goal: &Bdd) -> Option<Vec<State>> {
        let mut search = Search::new(start);
        let mut rings = Vec::new();
        while !search.frontier.meets(goal) {
            rings.push(search.frontier.and(within));
            if !search.advance(|_| self.image(&rings[rings.len() - 1])) {
                return None;
            }
        }
        Some(self.trace_back(rings.iter(), &search.frontier.and(goal)))
    }

    /// A path that takes one of each set of steps in turn, and ends in the goal.
    pub fn trace_back<'b>(
        &self,
        steps: impl DoubleEndedIterator<Item = &'b Bdd>,
        goal: &Bdd,
    ) -> Vec<State> {
        let mut path = vec![self.pick(goal)];
        for steps in steps.rev() {
            self.space.tidy();
            path.push(self.predecessor(steps, &path[path.len() - 1]));
        }
        path.reverse();
        path
    }
}

fn occurrences(stored: &[Variable], inputs: &[Variable], time: Time) -> Vec<Occurrence> {
    stored
        .iter()
        .map(|&variable| (variable, time))
        .chain(inputs.iter().map(|&input| (input, Time::Now)))
        .collect()
}
