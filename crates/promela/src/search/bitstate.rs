//! Depth-first search that remembers three bits for each state (Holzmann, 1988). It may miss states, so it proves nothing.
//! Cycles are found by the nested search of Courcoubetis, Vardi, Wolper and Yannakakis (1992).

use super::{Exploration, Path, Stepper};
use crate::machine::{Findings, States};
use crate::store::{OutOfMemory, Words, hash};
use fastrand::Rng;
use std::sync::atomic::Ordering::Relaxed;

const BITS_PER_STATE: u64 = 3;
/// The seeds of the hashes for the first search, and for the second.
const BLUE: u64 = 0;
const RED: u64 = 1;
const STRIDE: usize = 256;

struct Bits(Words);

impl Bits {
    /// True if one of the state's bits was not set.
    fn insert(&self, state: &[u8], colour: u64) -> bool {
        let first = hash(state, colour);
        let stride = first.rotate_left(32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut is_new = false;
        for mixed in (0..BITS_PER_STATE).map(|index| first.wrapping_add(index.wrapping_mul(stride)))
        {
            let word = &self.0[((u128::from(mixed) * self.0.len() as u128) >> 64) as usize];
            let bit = 1 << (mixed % 64);
            is_new |= word.load(Relaxed) & bit == 0 && word.fetch_or(bit, Relaxed) & bit == 0;
        }
        is_new
    }
}

/// Which successor is tried first. A fixed order lets one process run far ahead, which chance never does.
#[derive(Clone, Copy)]
enum Order {
    Random,
    First,
    Last,
}

struct Search<'s, 'a> {
    exploration: &'s Exploration<'a>,
    stepper: &'s mut Stepper<'a>,
    bits: &'s Bits,
    order: Order,
    rng: Rng,
    /// Is told of some states, their transitions and the depth. The search ends if it gives false.
    count: &'s mut dyn FnMut(usize, usize, usize) -> bool,
    path: States,
    /// The successors that are still to be tried, and for each state of the path, where its own start.
    pending: States,
    starts: Vec<usize>,
    successors: States,
    states: usize,
    transitions: usize,
    is_over: bool,
}

/// All threads share a table of so many bytes.
pub fn search(exploration: &Exploration, bytes: u64) -> Result<(), OutOfMemory> {
    let bits = Bits(Words::new((bytes as usize / size_of::<u64>()).max(1))?);
    exploration.on_all_threads(|mut worker, stepper| {
        let seed = worker.number as u64;
        let mut count = |states, transitions, depth| {
            exploration.count(&mut worker, states, transitions, depth);
            true
        };
        Search::new(exploration, stepper, &bits, seed, &mut count).run();
        Ok(())
    });
    Ok(())
}

/// A short search beside another, which does not count its states.
pub fn dive(exploration: &Exploration, states: u64) -> Result<(), OutOfMemory> {
    let bits = Bits(Words::new(states as usize)?);
    let mut stepper = exploration.stepper();
    let mut seen = 0;
    let mut count = |more, _, _| {
        seen += more as u64;
        seen < states
    };
    let mut search = Search::new(exploration, &mut stepper, &bits, states, &mut count);
    search.order = [Order::First, Order::Random, Order::Last][states.ilog2() as usize % 3];
    search.run();
    exploration.collect(&mut stepper);
    Ok(())
}

impl<'s, 'a> Search<'s, 'a> {
    fn new(
        exploration: &'s Exploration<'a>,
        stepper: &'s mut Stepper<'a>,
        bits: &'s Bits,
        seed: u64,
        count: &'s mut dyn FnMut(usize, usize, usize) -> bool,
    ) -> Self {
        let states = || States::new(exploration.task.start.len());
        Self {
            exploration,
            stepper,
            bits,
            order: Order::Random,
            rng: Rng::with_seed(seed),
            count,
            path: states(),
            pending: states(),
            starts: Vec::new(),
            successors: states(),
            states: 0,
            transitions: 0,
            is_over: false,
        }
    }

    fn run(mut self) {
        let start = self.exploration.task.start;
        self.bits.insert(start, BLUE);
        self.descend(start, BLUE);
        self.look_up();
    }

    fn look_up(&mut self) {
        let states = std::mem::take(&mut self.states);
        let transitions = std::mem::take(&mut self.transitions);
        self.is_over |=
            !(self.count)(states, transitions, self.starts.len()) || self.exploration.is_over();
    }

    /// The second search looks for a way back to its `root`.
    fn descend(&mut self, root: &[u8], colour: u64) {
        let depth = self.starts.len();
        let mut state = root.to_vec();
        self.enter(&state);
        while !self.is_over && self.starts.len() > depth {
            let own = self.starts.len() - 1;
            if self.pending.len() == self.starts[own] {
                state.copy_from_slice(self.path.get(own));
                self.path.pop();
                self.starts.pop();
                if colour == BLUE && self.stepper.is_accepting(&state) {
                    self.descend(&state, RED);
                }
                continue;
            }
            state.copy_from_slice(self.pending.get(self.pending.len() - 1));
            self.pending.pop();
            if colour == RED && state == root {
                self.path.push(&state);
                self.report(Findings::VIOLATED_CLAIM, Some(depth));
                self.is_over = true;
            } else if self.has_room() && self.bits.insert(&state, colour) {
                self.enter(&state);
            }
        }
    }

    /// The stacks of all threads may take a quarter of the memory.
    fn has_room(&self) -> bool {
        let task = self.exploration.task;
        ((self.path.bytes().len() + self.pending.bytes().len()) * task.threads) as u64
            <= task.memory / 4
    }

    fn enter(&mut self, state: &[u8]) {
        self.path.push(state);
        self.starts.push(self.pending.len());
        self.successors.clear();
        self.stepper.expand(state, &mut self.successors);
        if self.exploration.is_urgent(self.stepper) {
            self.report(self.stepper.vm.findings, None);
        }
        let count = self.successors.len();
        let offset = self.rng.usize(..=count);
        for place in 0..count {
            self.pending.push(self.successors.get(match self.order {
                Order::Random => (offset + place) % count,
                Order::First => count - 1 - place,
                Order::Last => place,
            }));
        }
        self.transitions += count;
        self.states += 1;
        if self.states == STRIDE {
            self.look_up();
        }
    }

    fn report(&self, findings: Findings, loop_start: Option<usize>) {
        self.exploration.attend(findings, |violation| {
            let states = self.path.iter().map(Into::into).collect();
            self.exploration
                .shortened(Path { states, loop_start }, violation)
        });
    }
}
