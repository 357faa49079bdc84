//! The claims that the search has met, who wants each, and what is to be done next.

use super::proving::{Claim, Failure};
use hashbrown::HashSet;
use indexmap::IndexMap;
use mep_kernel::logic::Term;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

/// The goal's own claim.
pub const ROOT: usize = 0;
/// What a further level of effort, and a further step away from the goal, add to a task's cost.
const EFFORT_COST: u32 = 12;
const STEP_COST: u32 = 3;
const GUESSING_COST: u32 = 2;
const ROOT_WEIGHT: u32 = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Open,
    Proved,
    /// It is false, or too large.
    Dropped,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Task {
    Prove,
    /// Guess lemmas from one failure of the last attempt.
    Guess,
}

pub struct Conjecture {
    /// None until it is first tried.
    pub claim: Option<Arc<Claim>>,
    pub state: State,
    pub effort: u32,
    /// Of the tests that it has passed.
    pub rigour: u32,
    /// The number of lemmas at its last attempt.
    pub known_lemmas: u64,
    /// Each with a penalty, the next one last.
    pub failures: Vec<(Failure, u32)>,
    pub parents: Vec<usize>,
    /// What its latest failures suggest.
    children: Vec<usize>,
    weight: u32,
    distance: u32,
    /// Only the queue's entry with this number counts. None if it has no task.
    ticket: Option<u64>,
}

#[derive(Default)]
pub struct Agenda {
    /// By body.
    pub conjectures: IndexMap<Term, Conjecture>,
    queue: BinaryHeap<Reverse<(u32, u64, usize, Task)>>,
    tickets: u64,
    pub lemmas: u64,
}

impl Agenda {
    pub fn new(goal: Term) -> Self {
        let mut agenda = Self::default();
        agenda.meet(goal, ROOT_WEIGHT, 0);
        agenda
    }

    /// Queues the conjecture if it is new, idle, or now nearer to the goal.
    fn meet(&mut self, body: Term, weight: u32, distance: u32) -> usize {
        let entry = self.conjectures.entry(body);
        let id = entry.index();
        let conjecture = entry.or_insert(Conjecture {
            claim: None,
            state: State::Open,
            effort: 0,
            rigour: 0,
            known_lemmas: 0,
            failures: Vec::new(),
            parents: Vec::new(),
            children: Vec::new(),
            weight,
            distance,
            ticket: None,
        });
        if distance < conjecture.distance || conjecture.ticket.is_none() {
            conjecture.distance = distance.min(conjecture.distance);
            self.schedule(id);
        }
        id
    }

    fn schedule(&mut self, id: usize) {
        let conjecture = &self.conjectures[id];
        let cost = conjecture.distance + conjecture.weight + EFFORT_COST * conjecture.effort;
        match conjecture.failures.last() {
            Some(&(_, penalty)) => self.push(id, Task::Guess, cost + GUESSING_COST + 2 * penalty),
            None => self.push(id, Task::Prove, cost),
        }
    }

    /// The failures of a new attempt, the likeliest first. What the earlier ones suggested is no longer wanted.
    pub fn set_failures(&mut self, id: usize, mut failures: Vec<(Failure, u32)>) {
        for failure in &mut failures {
            failure.1 = failure.1.min(EFFORT_COST * 2 / 3);
        }
        failures.reverse();
        self.conjectures[id].failures = failures;
        self.conjectures[id].children.clear();
    }

    fn push(&mut self, id: usize, task: Task, cost: u32) {
        self.tickets += 1;
        self.conjectures[id].ticket = Some(self.tickets);
        self.queue.push(Reverse((cost, self.tickets, id, task)));
    }

    /// Queues some guesses, each with its size and penalty, and the conjecture's own next task.
    pub fn go_on(&mut self, id: usize, guesses: impl Iterator<Item = (Term, u32, u32)>) {
        let distance = self.conjectures[id].distance + STEP_COST + self.conjectures[id].weight / 4;
        let mut has_proved_child = false;
        for (body, weight, penalty) in guesses {
            let child = self.meet(body, weight, distance + penalty);
            if child != id && !self.conjectures[child].parents.contains(&id) {
                self.conjectures[child].parents.push(id);
            }
            has_proved_child |= self.conjectures[child].state == State::Proved;
            self.conjectures[id].children.push(child);
        }
        let conjecture = &mut self.conjectures[id];
        conjecture.effort += u32::from(conjecture.failures.is_empty());
        self.schedule(id);
        if has_proved_child {
            self.wake(id);
        }
    }

    pub fn wake_parents(&mut self, id: usize) {
        for parent in self.conjectures[id].parents.clone() {
            if self.conjectures[parent].children.contains(&id) {
                self.wake(parent);
            }
        }
    }

    /// With new lemmas, it is tried again from the least effort.
    fn wake(&mut self, id: usize) {
        let conjecture = &mut self.conjectures[id];
        if conjecture.state == State::Open && conjecture.known_lemmas < self.lemmas {
            conjecture.effort = 0;
            conjecture.failures.clear();
            self.schedule(id);
        }
    }

    /// Whether a chain of open conjectures leads from the goal to this one.
    fn is_wanted(&self, id: usize) -> bool {
        let mut seen = HashSet::new();
        let mut pending = vec![id];
        while let Some(child) = pending.pop() {
            if child == ROOT {
                return true;
            } else if self.conjectures[child].state == State::Open && seen.insert(child) {
                let parents = self.conjectures[child].parents.iter();
                pending.extend(
                    parents.filter(|&&parent| self.conjectures[parent].children.contains(&child)),
                );
            }
        }
        false
    }

    pub fn next(&mut self) -> Option<(usize, Task)> {
        loop {
            let Reverse((_, ticket, id, task)) = self.queue.pop()?;
            let conjecture = &mut self.conjectures[id];
            if conjecture.ticket.take_if(|own| *own == ticket).is_some()
                && conjecture.state == State::Open
                && self.is_wanted(id)
            {
                return Some((id, task));
            }
        }
    }
}
