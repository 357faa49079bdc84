//! What is known of the cells, and which instances wait for which. All of it can be taken back.

use super::cells::{Element, Set, UNKNOWN};
use std::collections::VecDeque;

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Waiting,
    Queued,
    Satisfied,
}

/// The lengths of the trails.
#[derive(Clone, Copy)]
pub struct Mark([usize; 3]);

pub struct State {
    /// By cell.
    pub values: Vec<Element>,
    pub candidates: Vec<Set>,
    watchers: Vec<Vec<u32>>,
    /// By instance.
    statuses: Vec<Status>,
    queue: VecDeque<u32>,
    narrowed: Vec<(usize, Set)>,
    watched: Vec<u32>,
    satisfied: Vec<u32>,
}

impl State {
    /// All instances are queued.
    pub fn new(ranges: &[Set], instances: usize) -> Self {
        let value = |range: &Set| {
            if range.size() == 1 {
                range.least()
            } else {
                UNKNOWN
            }
        };
        Self {
            values: ranges.iter().map(value).collect(),
            candidates: ranges.into(),
            watchers: vec![Vec::new(); ranges.len()],
            statuses: vec![Status::Queued; instances],
            queue: (0..instances as u32).collect(),
            narrowed: Vec::new(),
            watched: Vec::new(),
            satisfied: Vec::new(),
        }
    }

    /// The cell must be unknown, and must keep a candidate.
    pub fn narrow(&mut self, cell: usize, candidates: Set) {
        let before = std::mem::replace(&mut self.candidates[cell], candidates);
        self.narrowed.push((cell, before));
        if candidates.size() > 1 {
            return;
        }
        self.values[cell] = candidates.least();
        for &instance in &self.watchers[cell] {
            let status = &mut self.statuses[instance as usize];
            if *status == Status::Waiting {
                *status = Status::Queued;
                self.queue.push_back(instance);
            }
        }
    }

    pub fn next_instance(&mut self) -> Option<u32> {
        let instance = self.queue.pop_front()?;
        self.statuses[instance as usize] = Status::Waiting;
        Some(instance)
    }

    /// Has the instance looked at again once one of these cells is known.
    pub fn wait(&mut self, instance: u32, cells: &[usize]) {
        for &cell in cells {
            let status = &mut self.statuses[instance as usize];
            if self.values[cell] != UNKNOWN && *status == Status::Waiting {
                *status = Status::Queued;
                self.queue.push_back(instance);
            } else if self.watchers[cell].last() != Some(&instance) {
                self.watchers[cell].push(instance);
                self.watched.push(cell as u32);
            }
        }
    }

    pub fn satisfy(&mut self, instance: u32) {
        // One that woke itself is looked at once more.
        if self.statuses[instance as usize] == Status::Waiting {
            self.statuses[instance as usize] = Status::Satisfied;
            self.satisfied.push(instance);
        }
    }

    pub fn mark(&self) -> Mark {
        Mark([
            self.narrowed.len(),
            self.watched.len(),
            self.satisfied.len(),
        ])
    }

    /// The queue was empty at the mark.
    pub fn undo(&mut self, Mark([narrowed, watched, satisfied]): Mark) {
        for (cell, before) in self.narrowed.drain(narrowed..).rev() {
            self.candidates[cell] = before;
            self.values[cell] = UNKNOWN;
        }
        for cell in self.watched.drain(watched..) {
            self.watchers[cell as usize].pop();
        }
        for instance in self
            .satisfied
            .drain(satisfied..)
            .chain(self.queue.drain(..))
        {
            self.statuses[instance as usize] = Status::Waiting;
        }
    }
}
