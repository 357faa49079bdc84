//! IC3 (Bradley, 2011), in the form of Eén, Mishchenko and Brayton (2011).

mod abstraction;
mod frames;
mod learner;
mod lifting;
mod solvers;
mod transitions;

use super::{CONFLICTS_PER_CALL, Engine, Outcome};
use crate::reduce::Reduced;
use learner::{Answer, Effort, Learner};
use lifting::Lifted;
use mep_base::counters::Counters;
use solvers::Query;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default)]
pub struct Ic3Options {
    /// Whether latches are hidden until they are found to matter.
    pub is_abstract: bool,
    /// For the first order of the latches.
    pub seed: u64,
}

/// States that lead to the bad state.
struct Obligation {
    states: Lifted,
    successor: Option<usize>,
    depth: usize,
    /// How often it has lately been tried.
    attempts: f32,
}

/// This obligation and its successors.
fn chain(obligations: &[Obligation], index: usize) -> impl Iterator<Item = &Obligation> {
    std::iter::successors(Some(&obligations[index]), |step| {
        Some(&obligations[step.successor?])
    })
}

pub struct Ic3 {
    learner: Learner,
    obligations: Vec<Obligation>,
    /// The level at which to block an obligation, its depth and its index. The lowest comes first, then the deepest.
    /// A blocked one stays, a level higher, which finds long traces early.
    queue: BinaryHeap<(Reverse<usize>, usize, usize)>,
    /// While lemmas are pushed: their level, and those that are left.
    pushing: Option<(usize, Vec<usize>)>,
    /// For queries that need an answer. It doubles whenever it is too few.
    conflicts: u64,
}

impl Ic3 {
    pub fn new(reduced: Arc<Reduced>, options: Ic3Options) -> Self {
        Self {
            learner: Learner::new(reduced, options),
            obligations: Vec::new(),
            queue: BinaryHeap::new(),
            pushing: None,
            conflicts: CONFLICTS_PER_CALL,
        }
    }

    fn seek_bad_state(&mut self) -> Option<Outcome> {
        let Learner {
            frames, solvers, ..
        } = &mut self.learner;
        let top = frames.top();
        match solvers.ask(frames, top, Query::Bad, self.conflicts) {
            Some(true) => {
                let states = self.learner.lift(None);
                return self.add_obligation(states, None, top);
            }
            Some(false) => {
                frames.add_level();
                self.pushing = Some((0, Vec::new()));
            }
            None => self.conflicts *= 2,
        }
        None
    }

    fn add_obligation(
        &mut self,
        states: Lifted,
        successor: Option<usize>,
        level: usize,
    ) -> Option<Outcome> {
        let index = self.obligations.len();
        let is_reachable = self.learner.has_initial_state(&states.cube);
        self.obligations.push(Obligation {
            states,
            successor,
            depth: successor.map_or(0, |successor| self.obligations[successor].depth + 1),
            attempts: 0.0,
        });
        if !is_reachable {
            self.enqueue(index, level);
            return None;
        }
        let path = Vec::from_iter(chain(&self.obligations, index).map(|step| &step.states));
        let Learner {
            abstraction,
            reduced,
            ..
        } = &mut self.learner;
        let trace = abstraction.concretize(&reduced.netlist, &path);
        self.queue.clear();
        self.obligations.clear();
        trace.map(Outcome::Trace)
    }

    fn enqueue(&mut self, index: usize, level: usize) {
        let depth = self.obligations[index].depth;
        self.queue.push((Reverse(level), depth, index));
    }

    fn block(&mut self, index: usize, level: usize) -> Option<Outcome> {
        let cube = self.obligations[index].states.cube.clone();
        if let Some(reached) = self.learner.frames.excluding_level(level, &cube) {
            self.postpone(index, level, reached + 1);
            return None;
        }
        self.obligations[index].attempts += 1.0;
        match self.learner.try_block(level, &cube, false, self.conflicts) {
            Answer::Blocked(core) => {
                let reached = self.learner.learn(level, core, self.effort(index));
                self.postpone(index, level, reached + 1);
            }
            Answer::Reached => {
                self.enqueue(index, level);
                let states = self.learner.lift(Some(&cube));
                return self.add_obligation(states, Some(index), level - 1);
            }
            Answer::Unknown => {
                self.enqueue(index, level);
                self.conflicts *= 2;
            }
        }
        None
    }

    fn postpone(&mut self, index: usize, old_level: usize, new_level: usize) {
        self.obligations[index].attempts *= 0.6_f32.powi((new_level - old_level) as i32);
        self.enqueue(index, new_level);
    }

    /// An obligation whose successors keep finding new predecessors needs a stronger lemma.
    fn effort(&self, index: usize) -> Effort {
        let successors = chain(&self.obligations, index).skip(1).take(3);
        let attempts = successors.fold(0.0, |most, next| next.attempts.max(most));
        match attempts {
            40.0.. => Effort {
                counterexamples: 5,
                cubes: 5 + (attempts - 40.0).sqrt() as usize,
            },
            10.0.. => Effort {
                counterexamples: 1 + attempts as usize / 10,
                cubes: 1,
            },
            _ => Effort::NONE,
        }
    }

    /// Once all lemmas of a level are pushed, those above it are an invariant.
    fn push_next(&mut self, level: usize, mut left: Vec<usize>) -> Option<Outcome> {
        if let Some(&lemma) = left.last() {
            match self.learner.push(lemma, self.conflicts) {
                Some(()) => _ = left.pop(),
                None => self.conflicts *= 2,
            }
            self.pushing = Some((level, left));
            return None;
        }
        let frames = &self.learner.frames;
        if level > 0 && frames.at(level).next().is_none() {
            let cubes = frames.cubes_from(level);
            let clauses = cubes.map(|cube| cube.iter().map(|&signal| !signal).collect());
            return Some(Outcome::Invariant(clauses.collect(), 1));
        }
        if level + 1 < frames.top() {
            left.extend(frames.at(level + 1));
            left.sort_by_key(|&lemma| Reverse(frames.lemmas[lemma].cube.len()));
            self.pushing = Some((level + 1, left));
        }
        None
    }
}

impl Engine for Ic3 {
    fn step(&mut self, _: usize) -> Option<Outcome> {
        self.learner.frames.work += 5;
        if let Some((level, left)) = self.pushing.take() {
            return self.push_next(level, left);
        }
        match self.queue.peek() {
            Some(&(Reverse(level), _, index)) if level <= self.learner.frames.top() => {
                self.queue.pop();
                self.block(index, level)
            }
            _ => self.seek_bad_state(),
        }
    }

    fn work(&self) -> u64 {
        self.learner.work()
    }

    fn safe_steps(&self) -> usize {
        self.learner.frames.top()
    }

    fn counters(&self) -> Counters {
        vec![
            ("lemmas", self.learner.frames.lemmas.len() as u64),
            ("IC3 queries", self.learner.solvers.queries),
        ]
    }
}
