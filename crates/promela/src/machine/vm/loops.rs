//! Keeping the search within one atomic sequence finite. Its states are not stored, unless there are many.

use super::{Choice, Findings, Vm};
use crate::program::MAX_ROUNDS;
use hashbrown::HashMap;
use mep_base::race::Cancellation;

/// After so many loops and branches from one state, they are remembered.
const FREE_TICKS: u32 = 1000;

/// An instruction and a state.
type Point = (usize, Box<[u8]>);

pub struct Loops<'a> {
    pub ticks: u32,
    rounds: u32,
    /// The choice under which each was met, and its depth.
    seen: HashMap<Point, (usize, Choice)>,
    cancellation: &'a Cancellation,
}

impl<'a> Loops<'a> {
    pub fn new(cancellation: &'a Cancellation) -> Self {
        Self {
            ticks: 0,
            rounds: 0,
            seen: HashMap::new(),
            cancellation,
        }
    }

    #[inline(always)]
    pub fn reset(&mut self) {
        if self.ticks > FREE_TICKS {
            self.seen = HashMap::new();
        }
        self.ticks = 0;
        self.rounds = 0;
    }

    /// True once states are to be remembered.
    #[inline(always)]
    pub fn tick(&mut self) -> bool {
        self.ticks = self.ticks.saturating_add(1);
        self.ticks > FREE_TICKS
    }

    #[inline(always)]
    pub fn round(&mut self) -> Result<(), Findings> {
        self.rounds = self.rounds.saturating_add(1);
        if self.rounds > MAX_ROUNDS {
            Err(Findings::ENDLESS_D_STEP)
        } else if self.cancellation.is_cancelled() {
            Err(Findings::CANCELLED)
        } else {
            Ok(())
        }
    }
}

impl Vm<'_> {
    /// Whether there is no need to go on from here.
    #[cold]
    pub(super) fn is_explored(&mut self, at: usize, choice: Choice) -> bool {
        if self.loops.cancellation.is_cancelled() {
            self.findings |= Findings::CANCELLED;
            return true;
        }
        let depth = self.outer.len();
        let key = (at, self.state().into());
        let Some((then_depth, then)) = self.loops.seen.insert(key, (depth, choice)) else {
            return false;
        };
        let now = if then_depth == depth {
            Some(&choice)
        } else {
            self.outer.get(then_depth)
        };
        if now == Some(&then) {
            self.findings |= Findings::DIVERGENCE;
        }
        true
    }
}
