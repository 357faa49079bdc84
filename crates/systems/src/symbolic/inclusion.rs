//! Trace inclusion, by three methods of rising cost: the product, a simulation, and the subset construction.

use super::bdd::Bdd;
use super::fairness::shrink;
use super::system::{Search, System};
use crate::evaluation::State;
use crate::expression::{Time, Variable};
use hashbrown::HashMap;

pub struct Inclusion {
    pub implementation: System,
    /// The specification, constrained to show what the implementation shows. It reads the variables of both.
    pub monitor: System,
}

/// States of the implementation, with all the states that the specification can be in after the same trace.
struct Subset {
    states: Bdd,
    companions: Bdd,
    /// The subset before this one, and the steps that lead here from it.
    origin: Option<(usize, Bdd)>,
}

impl Inclusion {
    /// A shortest run of the implementation that the specification cannot follow.
    pub fn counterexample(&self) -> Option<Vec<State>> {
        let Self {
            implementation,
            monitor,
        } = self;
        let hidden = monitor.space.bit_set(monitor.occurrences(Time::Now));
        let unmatched_starts = |pairs: &Bdd| {
            implementation
                .initial
                .without(&monitor.initial.and_exists(pairs, &hidden))
        };
        let unmatched = unmatched_starts(&monitor.space.everything);
        if !unmatched.is_empty() {
            return Some(vec![implementation.pick(&unmatched)]);
        }
        // No counterexample is shorter than the first run that leaves some state of the specification stuck.
        let product = implementation.join(monitor);
        let refusals = |pairs: &Bdd| pairs.without(&monitor.sources(pairs));
        let mut search = Search::new(&product.initial);
        let stuck = loop {
            let stuck = implementation.sources(&refusals(&search.frontier));
            if !stuck.is_empty() {
                break stuck;
            } else if !search.advance(|pairs| product.image(pairs)) {
                return None;
            }
        };
        let mut path = product
            .path(&product.initial, &search.reached, &stuck)
            .expect("the search has just reached it");
        let last = product.point(&path.pop().expect("a path has a state"));
        path.extend(implementation.step(&refusals(&last).exists(&hidden)));
        if !self.can_follow(&path) {
            return Some(path);
        }
        let simulation = shrink(search.finish(|pairs| product.image(pairs)), |pairs| {
            implementation
                .sources(&monitor.sources(&monitor.steps_into(pairs)).not())
                .not()
        });
        if unmatched_starts(&simulation).is_empty() {
            None
        } else {
            self.determinise(&simulation)
        }
    }

    /// Whether the specification has a run that shows what this one does.
    pub fn can_follow(&self, path: &[State]) -> bool {
        let Self {
            implementation,
            monitor,
        } = self;
        let first = monitor.initial.cofactor(&implementation.point(&path[0]));
        let last = path.windows(2).fold(first, |companions, ends| {
            let step = implementation
                .step_point(&ends[0])
                .and(&monitor.steps_into(&implementation.point(&ends[1])));
            monitor.space.rename(
                &monitor.targets(&companions.and(&step)).cofactor(&step),
                Time::Now,
            )
        });
        !last.is_empty()
    }

    /// Searches breadth first. States that a companion simulates cannot go wrong, and are dropped.
    fn determinise(&self, simulation: &Bdd) -> Option<Vec<State>> {
        let (
            Self {
                implementation,
                monitor,
            },
            space,
        ) = (self, &*self.monitor.space);
        let hidden = space.bit_set(monitor.occurrences(Time::Now));
        let (mut subsets, mut seen) = (Vec::<Subset>::new(), HashMap::<Bdd, Bdd>::new());
        let mut all = [
            implementation.occurrences(Time::Now),
            implementation.occurrences(Time::Next),
        ]
        .concat();
        all.retain(|&occurrence| !monitor.relation.mentions(occurrence));
        let observable = implementation.relation.schedule(space, &all);
        let mut found: Vec<_> =
            (self.classes(implementation.initial.clone(), &monitor.initial, Time::Now))
                .map(|(states, companions)| Subset {
                    states,
                    companions,
                    origin: None,
                })
                .collect();
        for parent in 0.. {
            for mut subset in found {
                if subset.companions.is_empty() {
                    let origins = std::iter::successors(subset.origin.as_ref(), |origin| {
                        subsets[origin.0].origin.as_ref()
                    });
                    let steps: Vec<&Bdd> = origins.map(|origin| &origin.1).collect();
                    return Some(
                        implementation.trace_back(steps.into_iter().rev(), &subset.states),
                    );
                }
                let done = seen
                    .entry(subset.companions.clone())
                    .or_insert_with(|| simulation.and_exists(&subset.companions, &hidden));
                subset.states = subset.states.without(done);
                *done = done.or(&subset.states);
                subsets.extend((!subset.states.is_empty()).then_some(subset));
            }
            let Subset {
                states, companions, ..
            } = subsets.get(parent)?;
            found = (self.classes(
                observable.product(space, states),
                &monitor.targets(companions),
                Time::Next,
            ))
            .map(|(steps, companions)| {
                let steps = steps.and(states);
                Subset {
                    states: implementation.image(&steps),
                    companions,
                    origin: Some((parent, steps)),
                }
            })
            .collect();
        }
        None
    }

    /// Splits what the implementation can do by the states at that time which `outcomes` gives the specification for it.
    fn classes(
        &self,
        mut options: Bdd,
        outcomes: &Bdd,
        time: Time,
    ) -> impl Iterator<Item = (Bdd, Bdd)> {
        let (
            Self {
                implementation,
                monitor,
            },
            space,
        ) = (self, &*self.monitor.space);
        let hidden = space.bit_set(monitor.stored.iter().map(|&variable| (variable, time)));
        let starts: Vec<Variable> = [&implementation.stored[..], &implementation.inputs].concat();
        std::iter::from_fn(move || {
            space.tidy();
            let start = (!options.is_empty()).then(|| {
                space.point(
                    &space.pick(&options, &starts, Time::Now),
                    &starts,
                    Time::Now,
                )
            })?;
            let end = space.pick(
                &options.cofactor(&start),
                &implementation.stored,
                Time::Next,
            );
            let outcome = outcomes.cofactor(&start).cofactor(&space.point(
                &end,
                &implementation.stored,
                Time::Next,
            ));
            let class = options.without(&outcomes.xor(&outcome).exists(&hidden));
            options = options.without(&class);
            Some((class, space.rename(&outcome, Time::Now)))
        })
    }
}
