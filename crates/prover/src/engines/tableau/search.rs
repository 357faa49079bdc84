//! Extension, reduction and backtracking.

use super::constraints::{Constraint, PATTERN};
use super::failures::Origin;
use super::matrix::Entry;
use super::options::{Bound, Cut, Folding};
use super::state::{Choice, Frame, Goal, ROOT, State, Step, bit, depth_bit};
use super::{GoalId, Next, Tableau};
use crate::terms::Scoped;
use mep_kernel::logic::Term;

/// A failure that took fewer inferences than this is cheaper to repeat than to store.
const WORTH_CACHING: u64 = 3;

impl Tableau {
    /// Tries the steps of the newest choice until one applies.
    pub(super) fn try_steps(&mut self) -> Next {
        let number = self.state.choices.len() - 1;
        let Choice {
            goal,
            mut next,
            end,
            budget,
            before,
            ..
        } = self.state.choices[number];
        while next < end {
            let step = self.state.steps[next as usize];
            next += 1;
            if self.apply(goal, step, budget, before.trail as usize) {
                if self.grounder.is_some() {
                    self.ground_changes(before.trail as usize, before.frames as usize);
                }
                self.inferences += u64::from(step != Step::Skip);
                let choice = &mut self.state.choices[number];
                (choice.next, choice.taken_at) = (next, self.inferences);
                self.state.fallback = if next < end {
                    number as u32 + 1
                } else {
                    choice.fallback
                };
                // An exhausted choice is kept only to let anti-lemmas see the state before it.
                if self.options.failures {
                    self.state.fallback = number as u32 + 1;
                }
                return if self.state.goals.len() as u32 > before.goals {
                    Next::Select(before.goals)
                } else {
                    self.solve(goal)
                };
            }
            self.state.restore(before);
        }
        self.state.fallback = self.state.choices.pop().map_or(0, |choice| choice.fallback);
        Next::Fail
    }

    #[inline]
    fn apply(&mut self, id: GoalId, step: Step, budget: i32, trail: usize) -> bool {
        let state = &mut self.state;
        let terms = &self.derivation.terms;
        let goal = *state.goal(id);
        state.bindings.work += 3;
        match step {
            Step::Skip => true,
            Step::Execute(built_in) => self.execute(id, built_in) && self.check_constraints(trail),
            Step::Connect { other, mirrored } => {
                let atom = if mirrored {
                    goal.atom.with(goal.mirror)
                } else {
                    goal.atom
                };
                let other = state.goal(other).atom;
                state.bindings.unify(terms, atom, other) && self.check_constraints(trail)
            }
            Step::Extend(place) => {
                let entry = self.matrix.entries[goal.key as usize ^ 1].entries[place as usize];
                self.extend(id, entry, budget, trail)
            }
            Step::Rewrite { position, equation } => {
                let entry = self.rewriting_entry(id, position, equation);
                self.extend(id, entry, budget, trail)
            }
        }
    }

    #[inline(always)]
    fn extend(&mut self, id: GoalId, entry: Entry, budget: i32, trail: usize) -> bool {
        let state = &mut self.state;
        let offset = state.allocate(self.matrix.clauses[entry.clause as usize].variables);
        let atom = Scoped::new(entry.atom, offset);
        let goal = state.goal(id).atom;
        let budget = budget - entry.cost as i32;
        state
            .bindings
            .unify_new(&self.derivation.terms, atom, goal, &mut 0)
            && self.check_constraints(trail)
            && self.open_frame(entry.clause, Some(entry.literal), offset, id, budget)
    }

    #[inline]
    fn check_constraints(&mut self, trail: usize) -> bool {
        let State {
            constraints,
            bindings,
            goals,
            ..
        } = &mut self.state;
        // Anti-lemmas are complete only if a solved goal's constraints no longer count.
        let applies = |owner| !self.options.failures || State::is_open(goals, owner);
        constraints.check(&self.derivation.terms, bindings, trail, applies)
    }

    /// Adds a clause copy's goals and constraints. False if one of those is violated.
    #[inline]
    pub(super) fn open_frame(
        &mut self,
        clause: u32,
        entered: Option<u32>,
        offset: u32,
        parent: GoalId,
        budget: i32,
    ) -> bool {
        let State {
            frames,
            goals,
            constraints,
            bindings,
            ..
        } = &mut self.state;
        let compiled = &self.matrix.clauses[clause as usize];
        let terms = &self.derivation.terms;
        let (depth, path_keys) = goals.get(parent as usize).map_or((0, 0), |goal| {
            let frame = &frames[goal.frame as usize];
            (
                frame.depth + 1,
                if self.matrix.reduces {
                    frame.path_keys | bit(goal.key)
                } else {
                    0
                },
            )
        });
        let scoped = |term| Scoped::new(term, offset);
        let mut forbid = |atom, forbidden| {
            constraints.add(
                terms,
                bindings,
                Constraint {
                    atom: scoped(atom),
                    forbidden,
                    owner: parent,
                },
            )
        };
        if !compiled
            .unequal
            .iter()
            .all(|&(one, other)| forbid(one, scoped(other)))
            || !compiled
                .subsumable
                .iter()
                .all(|&(atom, unit)| forbid(atom, Scoped::new(unit, PATTERN)))
        {
            return false;
        }
        let first_goal = goals.len() as GoalId;
        let frame = frames.len() as u32;
        for (_, literal) in (0..)
            .zip(&compiled.literals)
            .filter(|&(place, _)| Some(place) != entered)
        {
            let mut above = if self.options.regularity && path_keys & bit(literal.key) != 0 {
                parent
            } else {
                ROOT
            };
            while let Some(ancestor) = goals.get(above as usize) {
                let is_repeated = ancestor.key == literal.key
                    && (!forbid(literal.atom, ancestor.atom)
                        || literal.mirror != Term::NONE && !forbid(literal.mirror, ancestor.atom));
                if is_repeated {
                    return false;
                }
                above = ancestor.parent;
            }
            let atom = scoped(literal.atom);
            let mirror = literal.mirror;
            let key = literal.key;
            goals.push(Goal {
                atom,
                mirror,
                key,
                parent,
                frame,
                choice: 0,
                is_solved: false,
                uses: 0,
            });
        }
        frames.push(Frame {
            clause,
            offset,
            first_goal,
            end_goal: goals.len() as GoalId,
            depth,
            budget,
            path_keys,
            open_slots: 0,
        });
        bindings.work += compiled.literals.len() as u64
            * u64::from(
                1 + if self.options.regularity {
                    depth / 8
                } else {
                    0
                },
            );
        true
    }

    /// Marks a goal as solved, and with it each ancestor whose last goal it is.
    fn solve(&mut self, mut id: GoalId) -> Next {
        loop {
            let goal = *self.state.goal(id);
            let choice = *self.state.choice_of(id);
            let failures = &self.failures[goal.choice as usize];
            let cost = self.cost();
            if !failures.is_empty()
                && failures.covers(
                    &self.derivation.terms,
                    &mut self.state.bindings,
                    cost,
                    &mut self.scratch,
                )
            {
                return Next::Fail;
            }
            let has_children = self.state.goals.len() as u32 > choice.before.goals;
            if self.interpreter.is_none() {
                self.cut(goal.choice, &choice, has_children);
            }
            if self.options.folding != Folding::None {
                self.fold_up(id, has_children);
            }
            let state = &mut self.state;
            state.bindings.work += 2;
            state.goals[id as usize].is_solved = true;
            state.solved.push(id);
            if id + 1 < state.frames[goal.frame as usize].end_goal {
                return Next::Select(id + 1);
            }
            if goal.parent == ROOT {
                return Next::Closed;
            }
            id = goal.parent;
        }
    }

    /// How much of the bound the tableau so far takes from the goals that are left.
    #[inline]
    fn cost(&self) -> u32 {
        if matches!(self.options.bound, Bound::Inferences | Bound::Weighted) {
            self.state.goals.len() as u32
        } else {
            0
        }
    }

    #[inline]
    fn cut(&mut self, number: u32, choice: &Choice, has_children: bool) {
        let state = &mut self.state;
        // A solution that binds nothing outside itself is the most general one.
        let is_general = (self.options.failures || !has_children)
            && state.bindings.trail()[choice.before.trail as usize..]
                .iter()
                .all(|&slot| slot >= choice.before.slots);
        let is_extension = state.steps[choice.next as usize - 1].extends();
        let fallback = match self.options.cut {
            _ if is_general => choice.fallback,
            Cut::None => return,
            Cut::Exclusive if is_extension => number + 1,
            Cut::Exclusive | Cut::Inclusive => choice.fallback,
        };
        self.round.was_cut |= !is_general && fallback < state.fallback;
        state.fallback = state.fallback.min(fallback);
    }

    /// Notes which ancestors a goal's proof uses, and keeps the goal as a lemma below the deepest.
    #[inline]
    fn fold_up(&mut self, id: GoalId, has_children: bool) {
        let state = &mut self.state;
        let depth = state.frame_of(id).depth;
        let uses = match state.step_of(id) {
            Step::Connect { other, .. } if state.goal(other).is_solved => state.goal(other).uses,
            Step::Connect { other, .. } => depth_bit(state.frame_of(other).depth),
            _ if !has_children => 0,
            _ => {
                let below = state
                    .children(id)
                    .fold(0, |uses, child| uses | state.goal(child).uses);
                if depth <= 63 {
                    below & (depth_bit(depth) - 1)
                } else {
                    below
                }
            }
        };
        state.goals[id as usize].uses = uses;
        if has_children {
            let anchor = match uses.checked_ilog2() {
                None => ROOT,
                Some(63) => state.goal(id).parent,
                Some(deepest) => state
                    .branch(id)
                    .nth((depth - deepest) as usize)
                    .map_or(ROOT, |(anchor, _)| anchor),
            };
            state.lemmas.push((id, anchor));
        }
    }

    /// Goes back to the newest choice that no cut has closed.
    pub(super) fn fail(&mut self) -> Next {
        if self.options.failures {
            self.record_failures();
        }
        let state = &mut self.state;
        state.choices.truncate(state.fallback as usize);
        let Some(&Choice { before, end, .. }) = state.choices.last() else {
            return Next::Start;
        };
        state.steps.truncate(end as usize);
        state.restore(before);
        if let Some(interpreter) = &mut self.interpreter {
            interpreter.undo(state.choices.len() - 1);
        }
        Next::Try
    }

    /// The goals that the last step solved now have a solution after which all fails.
    #[inline]
    fn record_failures(&mut self) {
        let state = &self.state;
        let cost = self.cost();
        let Some(last) = state
            .choices
            .last()
            .filter(|last| self.inferences - last.taken_at >= WORTH_CACHING)
        else {
            return;
        };
        for &goal in &state.solved[last.before.solved as usize..] {
            let number = state.goal(goal).choice;
            if number < state.fallback {
                let before = state.choices[number as usize].before;
                let origin = Origin {
                    trail: before.trail as usize,
                    slots: before.slots,
                };
                self.failures[number as usize].record(
                    &self.derivation.terms,
                    &state.bindings,
                    origin,
                    cost,
                    &mut self.scratch,
                );
            }
        }
    }
}
