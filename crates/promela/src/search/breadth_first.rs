//! The search for violations that a finite run shows. It is breadth first, so that traces are short.
//!
//! New states have consecutive numbers, so the queue holds ranges of them. It keeps where each range came from,
//! and no state needs a pointer to its parent: that is found again by expanding a few hundred candidates.

use super::{Exploration, Path, Stepper, Worker, bitstate};
use crate::machine::States;
use crate::store::{Handle, Id, OutOfMemory};
use mep_base::limits::POLL;
use mep_base::race::lock;
use std::ops::Range;
use std::sync::{Condvar, Mutex};

/// So many states are expanded before their successors are looked up together.
const BATCH: usize = 256;
/// Deep violations hide from a breadth-first search. So from this many states on, and at each doubling,
/// a random depth-first search gets a small share of the work.
const FIRST_DIVE: u64 = 1 << 20;
const STATES_PER_DIVE_STATE: u64 = 128;

#[derive(Clone)]
struct Block {
    states: Range<Id>,
    /// The blocks that were expanded to give them.
    parents: Range<u32>,
    depth: u32,
}

#[derive(Default)]
struct Queue {
    blocks: Vec<Block>,
    /// The first block that no thread has taken.
    head: usize,
    busy: usize,
    idle: usize,
}

struct Search<'e, 'a> {
    exploration: &'e Exploration<'a>,
    queue: Mutex<Queue>,
    has_work: Condvar,
}

/// The blocks that a thread is expanding.
#[derive(Default)]
struct Batch {
    blocks: Range<u32>,
    states: Vec<Id>,
    depth: u32,
}

pub fn search(exploration: &Exploration) -> Result<(), OutOfMemory> {
    let task = exploration.task;
    let store = exploration.store()?;
    let mut start = States::new(task.start.len());
    start.push(task.start);
    let id = store.handle().add_all(&start)?[0];
    let first = Block {
        states: id..id + 1,
        parents: 0..0,
        depth: 0,
    };
    let search = Search {
        exploration,
        queue: Mutex::new(Queue {
            blocks: vec![first],
            ..Queue::default()
        }),
        has_work: Condvar::new(),
    };
    exploration.on_all_threads(|worker, stepper| search.work(worker, stepper, store.handle()));
    Ok(())
}

impl Search<'_, '_> {
    fn work(
        &self,
        mut worker: Worker,
        stepper: &mut Stepper,
        mut store: Handle,
    ) -> Result<(), OutOfMemory> {
        let exploration = self.exploration;
        let mut successors = States::new(exploration.task.start.len());
        let mut batch = Batch::default();
        let mut next_dive = FIRST_DIVE;
        while self.take(&mut batch) {
            successors.clear();
            for &id in &batch.states {
                stepper.expand(store.state(id), &mut successors);
                if exploration.is_urgent(stepper) {
                    exploration.attend(stepper.vm.findings, |_| {
                        self.path_to(id, &batch.blocks, &mut store)
                    });
                }
            }
            let transitions = store.add_all(&successors)?.len();
            store.pause();
            self.put(&batch, store.take_new());
            let states = exploration.count(
                &mut worker,
                batch.states.len(),
                transitions,
                batch.depth as usize,
            );
            if worker.number == 0 && states > next_dive {
                bitstate::dive(exploration, states / STATES_PER_DIVE_STATE)?;
                next_dive *= 2;
            }
        }
        Ok(())
    }

    /// False when the search is over.
    fn take(&self, batch: &mut Batch) -> bool {
        let mut queue = lock(&self.queue);
        while queue.head == queue.blocks.len() && queue.busy > 0 && !self.exploration.is_over() {
            queue.idle += 1;
            let waited = self.has_work.wait_timeout(queue, POLL);
            queue = waited.unwrap_or_else(|error| error.into_inner()).0;
            queue.idle -= 1;
        }
        let Some(first) = queue
            .blocks
            .get(queue.head)
            .filter(|_| !self.exploration.is_over())
        else {
            self.has_work.notify_all();
            return false;
        };
        batch.depth = first.depth;
        batch.blocks.start = queue.head as u32;
        batch.states.clear();
        while let Some(block) = queue.blocks.get(queue.head)
            && block.depth == batch.depth
            && batch.states.len() < BATCH
        {
            batch.states.extend(block.states.clone());
            queue.head += 1;
        }
        batch.blocks.end = queue.head as u32;
        queue.busy += 1;
        true
    }

    fn put(&self, batch: &Batch, new: impl Iterator<Item = Range<Id>>) {
        let mut queue = lock(&self.queue);
        for ids in new {
            queue
                .blocks
                .extend(ids.clone().step_by(BATCH).map(|start| Block {
                    states: start..ids.end.min(start + BATCH as Id),
                    parents: batch.blocks.clone(),
                    depth: batch.depth + 1,
                }));
        }
        queue.busy -= 1;
        if queue.idle > 0 && queue.blocks.len() > queue.head + 1 {
            self.has_work.notify_one();
        }
    }

    fn blocks(&self, indices: &Range<u32>) -> Vec<Block> {
        lock(&self.queue).blocks[indices.start as usize..indices.end as usize].to_vec()
    }

    /// The state is in one of the `blocks`. None if the check is cancelled.
    fn path_to(&self, id: Id, blocks: &Range<u32>, store: &mut Handle) -> Option<Path> {
        let mut stepper = self.exploration.stepper();
        let mut states: Vec<Box<[u8]>> = vec![store.state(id).into()];
        let mut successors = States::new(states[0].len());
        let mut block = self
            .blocks(blocks)
            .into_iter()
            .find(|block| block.states.contains(&id))?;
        while block.depth > 0 {
            let child = states.last()?;
            let mut is_parent = |id| {
                successors.clear();
                stepper.expand(store.state(id), &mut successors);
                successors.iter().any(|successor| successor == &**child)
            };
            let mut candidates = self.blocks(&block.parents).into_iter();
            let (parent, own) = candidates
                .find_map(|block| Some((block.states.clone().find(|&id| is_parent(id))?, block)))?;
            states.push(store.state(parent).into());
            block = own;
        }
        store.pause();
        states.reverse();
        Some(Path {
            states,
            loop_start: None,
        })
    }
}
