//! Choosing the next goal, and listing the steps that might close it.

use super::options::{Bound, Folding, Order, Rewriting};
use super::state::{Choice, State, Step, bit};
use super::{GoalId, Next, Tableau};
use crate::terms::{Bindings, Difference, Fingerprint, Scoped};
use mep_kernel::logic::{Term, Terms};

/// Looking at more siblings than this would make a long clause quadratic.
const MAX_COMPARED: u32 = 12;

impl Tableau {
    /// Takes up one of the goals from `first` to the end of its clause, after moving it to `first`.
    pub(super) fn select(&mut self, first: GoalId) -> Next {
        let start = self.state.steps.len();
        let budget = self.budget(first);
        let siblings = first + 1..self.state.frame_of(first).end_goal;
        if self.options.shuffle != 0 && self.options.order != Order::Static {
            self.state
                .goals
                .swap(first as usize, self.rng.u32(first..siblings.end) as usize);
        }
        self.list_steps(first, budget);
        if self.options.order == Order::Dynamic {
            for sibling in siblings.take(MAX_COMPARED as usize) {
                let fewest = self.state.steps.len() - start;
                if fewest <= 1 {
                    break;
                }
                self.list_steps(sibling, budget);
                let count = self.state.steps.len() - start - fewest;
                if count < fewest {
                    self.state.steps.copy_within(start + fewest.., start);
                    self.state.goals.swap(first as usize, sibling as usize);
                }
                self.state.steps.truncate(start + count.min(fewest));
            }
        }
        let state = &mut self.state;
        if state.steps.len() == start {
            return Next::Fail;
        }
        if self.options.shuffle != 0 {
            let entries = &self.matrix.entries[state.goals[first as usize].key as usize ^ 1];
            let opens_goals = |step: &Step| match *step {
                Step::Extend(place) => place as usize >= entries.units,
                _ => step.extends(),
            };
            let steps = &mut state.steps[start..];
            let closing = steps.partition_point(|step| !opens_goals(step));
            self.rng.shuffle(&mut steps[..closing]);
            self.rng.shuffle(&mut steps[closing..]);
        }
        let number = state.choices.len();
        state.goals[first as usize].choice = number as u32;
        let next = start as u32;
        let end = state.steps.len() as u32;
        state.choices.push(Choice {
            goal: first,
            first: next,
            next,
            end,
            fallback: state.fallback,
            budget,
            taken_at: 0,
            before: state.marks(),
        });
        match self.failures.get_mut(number) {
            Some(failures) => failures.clear(),
            None => self.failures.push(Default::default()),
        }
        Next::Try
    }

    #[inline]
    fn budget(&self, goal: GoalId) -> i32 {
        let frame = self.state.frame_of(goal);
        let goals = self.state.goals.len() as i32;
        match self.options.bound {
            Bound::Depth | Bound::Length => frame.budget,
            Bound::Inferences => self.round.limit - goals,
            Bound::Weighted => frame.budget - (goals - frame.end_goal as i32) / 3,
        }
    }

    /// Pushes the steps that pass the cheap tests, those that open no goal first.
    fn list_steps(&mut self, id: GoalId, budget: i32) {
        self.state.bindings.work += 4;
        let goal = *self.state.goal(id);
        if let Some(interpreter) = &self.interpreter
            && let Some(built_in) = interpreter.built_in(goal.key)
        {
            return self.state.steps.push(Step::Execute(built_in));
        }
        if self.options.size != 0 {
            let mut room = i64::from(self.matrix.largest_atom + self.options.size)
                + i64::from(self.round.limit);
            if !fits(
                &self.derivation.terms,
                &mut self.state.bindings,
                goal.atom,
                &mut room,
            ) {
                self.round.hit_bound = true;
                return;
            }
        }
        if self.is_false_in_model(id) {
            self.state.steps.push(Step::Skip);
            return;
        }
        if self.options.folding != Folding::None
            && !self.state.lemmas.is_empty()
            && self.list_lemmas(id)
        {
            return;
        }
        if self.options.rewrite == Rewriting::Eager && self.list_simplification(id) {
            return;
        }
        let state = &mut self.state;
        let terms = &self.derivation.terms;
        if state.frame_of(id).path_keys & bit(goal.key ^ 1) != 0 {
            let mut other = goal.parent;
            while let Some(ancestor) = state.goals.get(other as usize) {
                if ancestor.key == goal.key ^ 1 {
                    state.steps.push(Step::Connect {
                        other,
                        mirrored: false,
                    });
                    state
                        .steps
                        .extend((goal.mirror != Term::NONE).then_some(Step::Connect {
                            other,
                            mirrored: true,
                        }));
                }
                other = ancestor.parent;
            }
            state.bindings.work += u64::from(state.frame_of(id).depth / 4);
        }
        let list = &self.matrix.entries[goal.key as usize ^ 1];
        let allowance = (budget - i32::from(self.options.bound == Bound::Depth)).max(0) as u32;
        let affordable = match self.options.bound {
            Bound::Depth if budget <= 1 => list.units,
            _ => list
                .entries
                .partition_point(|entry| entry.cost <= allowance),
        };
        let fingerprint = Fingerprint::under(terms, goal.atom, |part| state.bindings.resolve(part));
        let (tried, left_out) = list.fingerprints.split_at(affordable);
        for (place, entry) in (0..).zip(tried) {
            if entry.may_unify(fingerprint) {
                state.steps.push(Step::Extend(place));
            }
        }
        state.bindings.work += affordable as u64 / 10;
        self.round.hit_bound =
            self.round.hit_bound || left_out.iter().any(|entry| entry.may_unify(fingerprint));
        if self.paramodulation.is_some() {
            self.list_rewrites(id, allowance);
        }
    }

    /// True if a lemma closes the goal as it stands, so that no other step is needed.
    fn list_lemmas(&mut self, id: GoalId) -> bool {
        /// Only the newest are looked at, so that a large tableau is not quadratic.
        const MAX_LEMMAS: usize = 200;
        let State {
            lemmas,
            goals,
            bindings,
            steps,
            ..
        } = &mut self.state;
        let goal = &goals[id as usize];
        let start = steps.len();
        bindings.work += lemmas.len().min(MAX_LEMMAS) as u64 / 4;
        for &(other, anchor) in lemmas.iter().rev().take(MAX_LEMMAS) {
            if goals[other as usize].key == goal.key && State::is_open(goals, anchor) {
                let step = Step::Connect {
                    other,
                    mirrored: false,
                };
                match bindings.difference(
                    &self.derivation.terms,
                    goal.atom,
                    goals[other as usize].atom,
                ) {
                    Difference::Identical => {
                        steps.truncate(start);
                        steps.push(step);
                        return true;
                    }
                    Difference::Until(..) if self.options.folding == Folding::Unifiable => {
                        steps.push(step)
                    }
                    _ => (),
                }
            }
        }
        false
    }
}

/// Takes the size of the term under the bindings from `room`; false as soon as that runs out.
fn fits(terms: &Terms, bindings: &mut Bindings, term: Scoped, room: &mut i64) -> bool {
    let term = bindings.resolve(term);
    if term.term.is_ground() || term.term.is_variable() {
        *room -= i64::from(terms.size(term.term));
        return *room >= 0;
    }
    *room -= 1;
    bindings.work += 1;
    let depth_left = (*room).clamp(0, u32::MAX.into()) as u32;
    *room >= 0
        && mep_base::descend(depth_left, || {
            terms
                .args(term.term)
                .iter()
                .all(|&arg| fits(terms, bindings, term.with(arg), room))
        })
}
