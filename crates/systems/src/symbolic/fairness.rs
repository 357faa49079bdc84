//! Fair cycles, by the fixpoint of Emerson and Lei (1986), and lassos through them.

use super::bdd::Bdd;
use super::encoding::Encoder;
use super::system::{Search, System};
use crate::model::Machine;
use crate::run::Run;

pub struct Fairness {
    /// Sets of steps.
    justice: Vec<Bdd>,
    compassion: Vec<[Bdd; 2]>,
}

impl Fairness {
    pub fn new(system: &System, machine: &Machine) -> Self {
        let mut encoder = Encoder::new(&system.space);
        Self {
            justice: machine
                .justice
                .iter()
                .map(|&formula| encoder.truth(formula))
                .collect(),
            compassion: machine
                .compassion
                .iter()
                .map(|pair| pair.map(|formula| encoder.truth(formula)))
                .collect(),
        }
    }

    /// Holds every fair cycle within the states, and only states that reach one within the result.
    pub fn core(&self, system: &System, states: &Bdd) -> Bdd {
        let mut core = states.clone();
        loop {
            let before = core.clone();
            core = shrink(core, |core| system.preimage(core));
            for steps in &self.justice {
                core = system.ancestors(
                    &system
                        .sources(&system.steps_into(&core).and(steps))
                        .and(&core),
                    &core,
                );
            }
            for [premise, response] in &self.compassion {
                core = core
                    .without(premise)
                    .or(&system.ancestors(&core.and(response), &core));
            }
            if core == before || self.justice.is_empty() && self.compassion.is_empty() {
                return core;
            }
        }
    }

    /// The core of what [`always`](Self::always) has given.
    pub fn core_within(&self, system: &System, always: &Bdd) -> Bdd {
        if self.compassion.is_empty() {
            always.clone()
        } else {
            self.core(system, always)
        }
    }

    /// The states with a fair path that stays within the given ones.
    pub fn always(&self, system: &System, states: &Bdd) -> Bdd {
        let core = self.core(system, states);
        if self.compassion.is_empty() {
            core
        } else {
            system.ancestors(&core, states)
        }
    }

    /// Continues a run that ends in the core until it has closed a fair loop there.
    pub fn close_loop(&self, system: &System, core: &Bdd, run: &mut Run) {
        let here = |run: &Run| system.point(&run.states[run.states.len() - 1]);
        let inward = system.steps_into(core);
        let duties = self
            .justice
            .iter()
            .chain(self.compassion.iter().map(|pair| &pair[1]))
            .chain([&system.space.everything]);
        let duties: Vec<_> = duties
            .map(|steps| (steps, system.sources(&inward.and(steps)).and(core)))
            .collect();
        // A round that cannot return has left a strongly connected component for good, so some round returns.
        loop {
            let start = run.states.len() - 1;
            let home = here(run);
            for (steps, sources) in &duties {
                let is_done = run.states[start..run.states.len() - 1]
                    .iter()
                    .any(|state| system.step_point(state).meets(steps));
                if !is_done && let Some(path) = system.path(&here(run), core, sources) {
                    run.append(path);
                    run.append(system.step(&here(run).and(steps).and(&inward)));
                }
            }
            if let Some(path) = system.path(&here(run), core, &home) {
                run.append(path);
                run.loop_start = Some(start);
                return;
            }
            // Going on from the far end makes a long chain of components cost one search, not one each.
            let mut search = Search::new(&system.image(&here(run)).and(core));
            let mut farthest = here(run);
            while search.advance(|states| system.image(states).and(core)) {
                farthest = search.frontier.clone();
            }
            if !search.reached.meets(&here(run)) {
                run.append(
                    system
                        .path(&here(run), core, &farthest)
                        .expect("the search has just reached it"),
                );
            }
        }
    }
}

/// The greatest part of the states that lies within what `keep` makes of it.
pub fn shrink(mut states: Bdd, keep: impl Fn(&Bdd) -> Bdd) -> Bdd {
    loop {
        let kept = keep(&states).and(&states);
        if kept == states {
            return states;
        }
        states = kept;
    }
}
