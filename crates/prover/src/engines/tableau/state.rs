//! The tableau as it stands. All of it is stacks, so backtracking truncates and nothing allocates.

use super::GoalId;
use super::constraints::Constraints;
use crate::terms::{Bindings, Scoped};
use mep_kernel::logic::{BuiltIn, Term};

/// The parent of the start clause's goals.
pub(super) const ROOT: GoalId = GoalId::MAX;

#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub atom: Scoped,
    /// An equation the other way round, and otherwise `Term::NONE`.
    pub mirror: Term,
    /// See [`Literal::key`](mep_kernel::logic::Literal::key).
    pub key: u32,
    pub parent: GoalId,
    pub frame: u32,
    /// Set when the goal is taken up.
    pub choice: u32,
    pub is_solved: bool,
    /// Once it is solved: the depths of the ancestors that its proof uses. The last bit is for all deeper ones.
    pub uses: u64,
}

/// A copy of a clause.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub clause: u32,
    pub offset: u32,
    pub first_goal: GoalId,
    pub end_goal: GoalId,
    /// The number of ancestors of its goals.
    pub depth: u32,
    /// What the bound leaves for its goals.
    pub budget: i32,
    /// A Bloom filter of the ancestors' keys.
    pub path_keys: u64,
    /// A Bloom filter of the slots that were unbound in it when it was grounded.
    pub open_slots: u64,
}

/// A way to close a goal.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Step {
    /// With an ancestor, or with a solved goal, whose atom may be turned round.
    Connect { other: GoalId, mirrored: bool },
    /// With the entry at this place in the goal's list.
    Extend(u32),
    /// By rewriting the subterm at this [position](super::paramodulation::Position).
    Rewrite { position: u32, equation: u16 },
    /// By running it, in a LOP program.
    Execute(BuiltIn),
    /// Not at all: the SAT solver's model makes the goal false.
    Skip,
}

impl Step {
    /// Whether it adds a clause copy.
    pub fn extends(self) -> bool {
        matches!(self, Self::Extend(_) | Self::Rewrite { .. })
    }
}

/// The heights of the stacks.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    pub trail: u32,
    pub watches: u32,
    pub slots: u32,
    pub frames: u32,
    pub goals: u32,
    pub solved: u32,
    pub lemmas: u32,
}

/// A goal that was taken up. Its steps are `first..end` of [`State::steps`], and are untried from `next` on.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub goal: GoalId,
    pub first: u32,
    pub next: u32,
    pub end: u32,
    /// The number of choices that are left when this one has failed. Cuts skip those between.
    pub fallback: u32,
    pub budget: i32,
    /// The count of inferences when its latest step was taken.
    pub taken_at: u64,
    pub before: Marks,
}

#[derive(Default)]
pub(super) struct State {
    pub bindings: Bindings,
    pub constraints: Constraints,
    pub slots: u32,
    pub frames: Vec<Frame>,
    pub goals: Vec<Goal>,
    pub choices: Vec<Choice>,
    pub steps: Vec<Step>,
    /// The number of choices that the next failure leaves.
    pub fallback: u32,
    /// The solved goals, children before their parent.
    pub solved: Vec<GoalId>,
    /// Solved goals, each with the deepest ancestor that it uses. It holds while that is unsolved.
    pub lemmas: Vec<(GoalId, GoalId)>,
}

#[inline]
pub(super) fn bit(number: u32) -> u64 {
    1 << (number % 64)
}

#[inline]
pub(super) fn depth_bit(depth: u32) -> u64 {
    1 << depth.min(63)
}

impl State {
    #[inline]
    pub fn marks(&self) -> Marks {
        Marks {
            trail: self.bindings.trail().len() as u32,
            watches: self.constraints.mark() as u32,
            slots: self.slots,
            frames: self.frames.len() as u32,
            goals: self.goals.len() as u32,
            solved: self.solved.len() as u32,
            lemmas: self.lemmas.len() as u32,
        }
    }

    #[inline]
    pub fn restore(&mut self, marks: Marks) {
        self.bindings.undo(marks.trail as usize);
        self.constraints.undo(marks.watches as usize);
        for &goal in &self.solved[marks.solved as usize..] {
            self.goals[goal as usize].is_solved = false;
        }
        self.slots = marks.slots;
        self.solved.truncate(marks.solved as usize);
        self.frames.truncate(marks.frames as usize);
        self.goals.truncate(marks.goals as usize);
        self.lemmas.truncate(marks.lemmas as usize);
    }

    pub fn clear(&mut self) {
        self.restore(Marks::default());
        self.choices.clear();
        self.steps.clear();
        self.fallback = 0;
    }

    /// Makes room for a clause copy's variables, and returns its offset.
    #[inline]
    pub fn allocate(&mut self, variables: u32) -> u32 {
        self.slots += variables;
        self.bindings.reserve(self.slots as usize);
        self.constraints.reserve(self.slots as usize);
        self.slots - variables
    }

    #[inline]
    pub fn goal(&self, goal: GoalId) -> &Goal {
        &self.goals[goal as usize]
    }

    #[inline]
    pub fn frame_of(&self, goal: GoalId) -> &Frame {
        &self.frames[self.goal(goal).frame as usize]
    }

    #[inline]
    pub fn choice_of(&self, goal: GoalId) -> &Choice {
        &self.choices[self.goal(goal).choice as usize]
    }

    /// The step that closed or extended a goal that was taken up.
    #[inline]
    pub fn step_of(&self, goal: GoalId) -> Step {
        self.steps[self.choice_of(goal).next as usize - 1]
    }

    /// The goals that the extension of a goal opened.
    #[inline]
    pub fn children(&self, goal: GoalId) -> std::ops::Range<GoalId> {
        let frame = &self.frames[self.choice_of(goal).before.frames as usize];
        frame.first_goal..frame.end_goal
    }

    /// `goal` and its ancestors, upwards.
    #[inline]
    pub fn branch(&self, goal: GoalId) -> impl Iterator<Item = (GoalId, &Goal)> {
        let lookup = |id: GoalId| self.goals.get(id as usize).map(|goal| (id, goal));
        std::iter::successors(lookup(goal), move |(_, goal)| lookup(goal.parent))
    }

    /// Whether a goal, or the root, is still being solved.
    #[inline]
    pub fn is_open(goals: &[Goal], goal: GoalId) -> bool {
        goals.get(goal as usize).is_none_or(|goal| !goal.is_solved)
    }
}
