//! Finding short lemmas: inductive generalisation (Bradley, 2011), which may first block the states that
//! stand in its way (Hassan, Bradley and Somenzi, 2013), and their predecessors (Su, Yang, Ci and others, 2025).

use super::Ic3Options;
use super::abstraction::Abstraction;
use super::frames::{Cube, Frames};
use super::lifting::{Lifted, Lifter};
use super::solvers::{Query, Solvers};
use super::transitions::Transitions;
use crate::Signal;
use crate::reduce::Reduced;
use std::sync::Arc;

/// A query that only serves to improve a lemma is dropped after this many conflicts.
const OPTIONAL_CONFLICTS: u64 = 1_000;
const ACTIVITY_GROWTH: f32 = 1.0 / 0.99;

/// How hard to fight the counterexamples to generalisation.
#[derive(Clone, Copy)]
pub struct Effort {
    /// How many to block in a row, for one signal.
    pub counterexamples: usize,
    /// How many cubes may be tried to block one of them.
    pub cubes: usize,
}

impl Effort {
    pub const NONE: Self = Self {
        counterexamples: 0,
        cubes: 0,
    };
}

pub enum Answer {
    /// This part of the cube, which has no initial state, has no predecessor outside it.
    Blocked(Cube),
    /// The last solver's model is a predecessor.
    Reached,
    Unknown,
}

pub struct Learner {
    pub reduced: Arc<Reduced>,
    pub frames: Frames,
    pub solvers: Solvers,
    pub abstraction: Abstraction,
    lifter: Lifter,
    transitions: Transitions,
    /// By node of a latch: how much recent lemmas speak of it.
    activity: Vec<f32>,
    bump: f32,
}

impl Learner {
    pub fn new(reduced: Arc<Reduced>, options: Ic3Options) -> Self {
        let seed = options.seed;
        let mut rng = fastrand::Rng::with_seed(seed);
        let nodes = 0..reduced.netlist.latch_nodes().end;
        Self {
            frames: Frames::new(),
            abstraction: Abstraction::new(&reduced.netlist, options.is_abstract),
            solvers: Solvers::new(reduced.network()),
            lifter: Lifter::new(&reduced.netlist),
            transitions: Transitions::new(reduced.netlist.latches.len()),
            activity: nodes
                .map(|_| if seed == 0 { 0.0 } else { rng.f32() })
                .collect(),
            bump: 1.0,
            reduced,
        }
    }

    pub fn work(&self) -> u64 {
        self.frames.work
            + self.solvers.work
            + self.lifter.work
            + self.transitions.work
            + self.abstraction.work()
    }

    pub fn has_initial_state(&self, cube: &[Signal]) -> bool {
        let netlist = &self.reduced.netlist;
        !cube.iter().any(|&signal| netlist.contradicts_reset(signal))
    }

    /// Lifts the state that was just found. It leads to this cube, or else is bad.
    pub fn lift(&mut self, successor: Option<&[Signal]>) -> Lifted {
        let netlist = &self.reduced.netlist;
        let next = |s: &Signal| netlist.latches[s.node() - 1].next.negate_if(s.is_negated());
        let targets = successor.map_or(vec![netlist.bad], |cube| cube.iter().map(next).collect());
        let model = self.solvers.last();
        let mut lifted = self
            .lifter
            .lift(netlist, model, &self.activity, targets.into_iter());
        let hidden = lifted
            .cube
            .extract_if(.., |signal| self.abstraction.hides(*signal));
        lifted.hidden = hidden.collect();
        lifted
    }

    /// Whether the frame below `level` leads into the cube, which has no initial state.
    /// `is_excluded` says that the frame has no state of the cube.
    pub fn try_block(
        &mut self,
        level: usize,
        cube: &[Signal],
        is_excluded: bool,
        conflicts: u64,
    ) -> Answer {
        let mut ordered = cube.to_vec();
        ordered.sort_by(|a, b| self.activity[b.node()].total_cmp(&self.activity[a.node()]));
        let query = if is_excluded {
            Query::Predecessor(&ordered)
        } else {
            Query::OuterPredecessor(&ordered)
        };
        match self.solvers.ask(&self.frames, level - 1, query, conflicts) {
            None => Answer::Unknown,
            Some(true) => {
                self.transitions.add(level - 1, self.solvers.transition());
                Answer::Reached
            }
            Some(false) => {
                let mut core = self.solvers.core(&ordered);
                if self.has_initial_state(&core) {
                    let netlist = &self.reduced.netlist;
                    core.extend(ordered.iter().find(|&&s| netlist.contradicts_reset(s)));
                }
                core.sort_unstable();
                Answer::Blocked(core)
            }
        }
    }

    /// Makes a lemma of a cube that is blocked at this level. Gives the level that the lemma reaches.
    pub fn learn(&mut self, mut level: usize, cube: Cube, effort: Effort) -> usize {
        let mut cube = self.generalize(level, cube, effort);
        self.note_activity(&cube);
        let mut obstacle = None;
        while level < self.frames.top() {
            match self.try_block(level + 1, &cube, false, OPTIONAL_CONFLICTS) {
                Answer::Blocked(core) => cube = core,
                Answer::Reached => {
                    obstacle = Some(self.solvers.state());
                    break;
                }
                Answer::Unknown => break,
            }
            level += 1;
        }
        self.add_lemma(cube, level);
        if let Some(state) = obstacle {
            self.frames
                .set_obstacle(self.frames.lemmas.len() - 1, &state);
        }
        level
    }

    /// Moves a lemma up by one level, if it holds there. None if the conflicts ran out.
    pub fn push(&mut self, lemma: usize, conflicts: u64) -> Option<()> {
        if self.frames.lemmas[lemma].is_subsumed || self.frames.is_obstructed(lemma) {
            return Some(());
        }
        let level = self.frames.lemmas[lemma].level + 1;
        let cube = self.frames.lemmas[lemma].cube.clone();
        match self.try_block(level, &cube, true, conflicts) {
            Answer::Blocked(core) => self.add_lemma(core, level),
            Answer::Reached => self.frames.set_obstacle(lemma, &self.solvers.state()),
            Answer::Unknown => return None,
        }
        Some(())
    }

    fn add_lemma(&mut self, cube: Cube, level: usize) {
        self.transitions.exclude(&cube, level);
        self.frames.add(cube, level);
    }

    fn note_activity(&mut self, cube: &[Signal]) {
        for signal in cube {
            self.activity[signal.node()] += self.bump;
        }
        self.bump *= ACTIVITY_GROWTH;
        if self.bump > 1e20 {
            for activity in &mut self.activity {
                *activity /= self.bump;
            }
            self.bump = 1.0;
        }
    }

    /// Tries to drop each signal, the least active first.
    fn generalize(&mut self, level: usize, mut cube: Cube, effort: Effort) -> Cube {
        let mut order = cube.clone();
        order.sort_by(|a, b| self.activity[a.node()].total_cmp(&self.activity[b.node()]));
        // To find a lemma of the level below again is to push it (Xia, Becchi, Cimatti and others, 2023).
        if let Some(parent) = self.frames.subsumer_at(level - 1, &cube) {
            order.sort_by_key(|signal| self.frames.lemmas[parent].cube.contains(signal));
        }
        let mut kept = Vec::new();
        for signal in order {
            let Ok(place) = cube.binary_search(&signal) else {
                continue;
            };
            let mut smaller = cube.clone();
            smaller.remove(place);
            match self.find_blocked_part(level, smaller, &kept, effort) {
                Some(part) => cube = part,
                None => kept.push(signal),
            }
        }
        cube
    }

    /// Bradley's `down`. It gives up where it would lose a signal that is to be kept.
    fn find_blocked_part(
        &mut self,
        level: usize,
        mut cube: Cube,
        kept: &[Signal],
        effort: Effort,
    ) -> Option<Cube> {
        let mut counterexamples = 0;
        while !self.has_initial_state(&cube) {
            let fights = counterexamples < effort.counterexamples && level > 1;
            // To fight a predecessor takes its inputs, which only a solver has.
            let known = if fights {
                None
            } else {
                self.transitions.find_entry(level - 1, &cube)
            };
            let lost = match known {
                Some(lost) => lost,
                None => match self.try_block(level, &cube, false, OPTIONAL_CONFLICTS) {
                    Answer::Blocked(core) => return Some(core),
                    Answer::Unknown => return None,
                    Answer::Reached => self.solvers.false_signals(&cube),
                },
            };
            if fights {
                let predecessor = self.lift(Some(&cube)).cube;
                if self.block_within(level - 1, &predecessor, &mut effort.cubes.clone()) {
                    counterexamples += 1;
                    continue;
                }
            }
            if level == 1 || lost.iter().any(|signal| kept.contains(signal)) {
                return None;
            }
            counterexamples = 0;
            cube.retain(|signal| lost.binary_search(signal).is_err());
        }
        None
    }

    /// Blocks a cube, after its predecessors, unless that takes more cubes than are left.
    fn block_within(&mut self, level: usize, cube: &[Signal], cubes_left: &mut usize) -> bool {
        if level == 0 || self.has_initial_state(cube) {
            return false;
        }
        *cubes_left -= 1;
        loop {
            match self.try_block(level, cube, false, OPTIONAL_CONFLICTS) {
                Answer::Blocked(core) => {
                    self.learn(level, core, Effort::NONE);
                    return true;
                }
                Answer::Reached if *cubes_left > 0 => {
                    let predecessor = self.lift(Some(cube)).cube;
                    if !self.block_within(level - 1, &predecessor, cubes_left) {
                        return false;
                    }
                }
                Answer::Reached | Answer::Unknown => return false,
            }
        }
    }
}
