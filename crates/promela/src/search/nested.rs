//! The search for accepting cycles: CNDFS, the nested depth-first search for many threads by Evangelista, Laarman,
//! Petrucci and van de Pol (2012). Each thread takes successors in its own order, and skips what another has finished.

use super::{Exploration, Path, Stepper, Worker};
use crate::machine::{Findings, States};
use crate::store::{Handle, Id, OutOfMemory};
use fastrand::Rng;
use fixedbitset::FixedBitSet;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::{Acquire, Release};

/// The first search has left the state.
const BLUE: u8 = 1;
/// No accepting cycle can be reached from it.
const RED: u8 = 1 << 1;
const ACCEPTING: u8 = 1 << 2;

const SEGMENT_BITS: u32 = 18;
/// A thread looks up after so many expansions.
const STRIDE: usize = 256;

/// What the threads share about each state.
struct Colours(Vec<OnceLock<Box<[AtomicU8]>>>);

impl Colours {
    fn of(&self, id: Id) -> &AtomicU8 {
        let segment = &self.0[(id >> SEGMENT_BITS) as usize];
        let segment =
            segment.get_or_init(|| (0..1 << SEGMENT_BITS).map(|_| AtomicU8::new(0)).collect());
        &segment[id as usize & ((1 << SEGMENT_BITS) - 1)]
    }

    fn has(&self, id: Id, colour: u8) -> bool {
        self.of(id).load(Acquire) & colour != 0
    }

    fn add(&self, id: Id, colour: u8) {
        self.of(id).fetch_or(colour, Release);
    }
}

enum Halt {
    Over,
    OutOfMemory,
}

struct Thread<'t, 'a> {
    exploration: &'t Exploration<'a>,
    worker: Worker<'t>,
    stepper: &'t mut Stepper<'a>,
    store: Handle<'t>,
    colours: &'t Colours,
    rng: Rng,
    successors: States,
    /// The path of the first search and then of the second. Each state has its successors in `pending` from this index on.
    stack: Vec<(Id, usize)>,
    pending: Vec<Id>,
    /// The states on the path of the first search.
    cyan: FixedBitSet,
    /// Those that a second search of this thread has entered.
    pink: FixedBitSet,
    expansions: usize,
    transitions: usize,
}

pub fn search(exploration: &Exploration) -> Result<(), OutOfMemory> {
    let store = exploration.store()?;
    let colours = Colours(
        (0..1 << (Id::BITS - SEGMENT_BITS))
            .map(|_| OnceLock::new())
            .collect(),
    );
    exploration.on_all_threads(|worker, stepper| {
        let mut thread = Thread {
            exploration,
            rng: Rng::with_seed(worker.number as u64),
            worker,
            stepper,
            store: store.handle(),
            colours: &colours,
            successors: States::new(exploration.task.start.len()),
            stack: Vec::new(),
            pending: Vec::new(),
            cyan: FixedBitSet::new(),
            pink: FixedBitSet::new(),
            expansions: 0,
            transitions: 0,
        };
        match thread.blue().and_then(|()| thread.look_up()) {
            Err(Halt::OutOfMemory) => Err(OutOfMemory),
            Ok(()) | Err(Halt::Over) => Ok(()),
        }
    });
    Ok(())
}

fn insert(set: &mut FixedBitSet, id: Id) {
    if id as usize >= set.len() {
        set.grow((id as usize + 1).next_power_of_two());
    }
    set.insert(id as usize);
}

impl Thread<'_, '_> {
    fn blue(&mut self) -> Result<(), Halt> {
        self.successors.push(self.exploration.task.start);
        let start = self
            .store
            .add_all(&self.successors)
            .map_err(|_| Halt::OutOfMemory)?[0];
        insert(&mut self.cyan, start);
        self.enter(start)?;
        while let Some(&(id, _)) = self.stack.last() {
            let Some(next) = self.next_successor() else {
                self.stack.pop();
                self.colours.add(id, BLUE);
                if self.colours.has(id, ACCEPTING) {
                    self.red(id)?;
                }
                self.cyan.remove(id as usize);
                continue;
            };
            if !self.cyan.contains(next as usize) {
                if !self.colours.has(next, BLUE) {
                    insert(&mut self.cyan, next);
                    self.enter(next)?;
                }
            } else if self.colours.has(id, ACCEPTING) || self.colours.has(next, ACCEPTING) {
                return self.report_cycle(next);
            }
        }
        Ok(())
    }

    fn red(&mut self, seed: Id) -> Result<(), Halt> {
        let depth = self.stack.len();
        let mut entered = vec![seed];
        insert(&mut self.pink, seed);
        self.enter(seed)?;
        while self.stack.len() > depth {
            match self.next_successor() {
                None => _ = self.stack.pop(),
                Some(next) if self.cyan.contains(next as usize) => return self.report_cycle(next),
                Some(next) if self.pink.contains(next as usize) || self.colours.has(next, RED) => {}
                Some(next) => {
                    entered.push(next);
                    insert(&mut self.pink, next);
                    self.enter(next)?;
                }
            }
        }
        // Another thread may still be searching from an accepting state that this search has passed.
        for &id in &entered[1..] {
            while self.colours.has(id, ACCEPTING) && !self.colours.has(id, RED) {
                self.look_up()?;
                std::thread::yield_now();
            }
        }
        for id in entered {
            self.colours.add(id, RED);
        }
        Ok(())
    }

    fn next_successor(&mut self) -> Option<Id> {
        let &(_, first) = self.stack.last()?;
        (self.pending.len() > first).then(|| self.pending.pop())?
    }

    fn enter(&mut self, id: Id) -> Result<(), Halt> {
        let first = self.pending.len();
        self.stack.push((id, first));
        self.successors.clear();
        let state = self.store.state(id);
        if self.stepper.is_accepting(state) {
            self.colours.add(id, ACCEPTING);
        }
        self.stepper.expand(state, &mut self.successors);
        if self.exploration.is_urgent(self.stepper) {
            return self.report(self.stepper.vm.findings, None);
        }
        let ids = self
            .store
            .add_all(&self.successors)
            .map_err(|_| Halt::OutOfMemory)?;
        self.pending.extend(ids.iter().rev());
        if self.worker.number > 0 {
            self.rng.shuffle(&mut self.pending[first..]);
        }
        self.transitions += ids.len();
        self.expansions += 1;
        if self.expansions.is_multiple_of(STRIDE) {
            self.look_up()?;
        }
        Ok(())
    }

    fn look_up(&mut self) -> Result<(), Halt> {
        self.store.pause();
        let states = self.store.take_new().map(|ids| ids.len()).sum();
        let transitions = std::mem::take(&mut self.transitions);
        self.exploration
            .count(&mut self.worker, states, transitions, self.stack.len());
        if self.exploration.is_over() {
            Err(Halt::Over)
        } else {
            Ok(())
        }
    }

    fn report_cycle(&mut self, again: Id) -> Result<(), Halt> {
        let loop_start = self.stack.iter().position(|&(id, _)| id == again);
        self.stack.push((again, self.pending.len()));
        self.report(Findings::VIOLATED_CLAIM, loop_start)
    }

    fn report(&mut self, findings: Findings, loop_start: Option<usize>) -> Result<(), Halt> {
        self.exploration.attend(findings, |violation| {
            self.exploration.stop();
            let states = self
                .stack
                .iter()
                .map(|&(id, _)| self.store.state(id).into())
                .collect();
            self.store.pause();
            self.exploration
                .shortened(Path { states, loop_start }, violation)
        });
        self.exploration.stop();
        self.look_up()
    }
}
