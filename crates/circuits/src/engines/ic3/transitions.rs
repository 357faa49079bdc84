//! The transitions that the solvers have lately found. Most attempts to shorten a lemma fail,
//! and one of these often shows that without a SAT call.

use super::frames::Cube;
use crate::Signal;

/// The most words of memory for all batches.
const ROOM: usize = 1 << 19;
const MOST_BATCHES: usize = 32;

/// Up to 64 transitions, one in each bit of a word.
struct Batch {
    /// By signal of a latch: where it is known to be true in the first state, and in the second.
    before: Vec<u64>,
    after: Vec<u64>,
    /// By transition: the lowest frame that is known to have its first state.
    levels: Vec<usize>,
}

pub struct Transitions {
    signals: usize,
    /// The newest first.
    batches: Vec<Batch>,
    pub work: u64,
}

fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

impl Batch {
    /// The transitions whose first state is known to be outside the cube.
    fn start_outside(&self, cube: &[Signal]) -> u64 {
        cube.iter()
            .fold(0, |any, &signal| any | self.before[(!signal).index()])
    }

    fn end_inside(&self, cube: &[Signal]) -> u64 {
        let mut words = cube.iter().map(|signal| self.after[signal.index()]);
        let all = words.try_fold(!0, |all, word| Some(all & word).filter(|&all| all != 0));
        all.unwrap_or(0)
    }
}

impl Transitions {
    pub fn new(latches: usize) -> Self {
        Self {
            signals: 2 * (latches + 1),
            batches: Vec::new(),
            work: 0,
        }
    }

    /// `values` has, for each latch, its known values in the two states.
    pub fn add(&mut self, level: usize, values: impl Iterator<Item = [Option<bool>; 2]>) {
        if self
            .batches
            .first()
            .is_none_or(|batch| batch.levels.len() == 64)
        {
            self.batches
                .truncate((ROOM / (2 * self.signals)).min(MOST_BATCHES));
            let batch = Batch {
                before: vec![0; self.signals],
                after: vec![0; self.signals],
                levels: Vec::new(),
            };
            self.batches.insert(0, batch);
        }
        let batch = &mut self.batches[0];
        let bit = 1 << batch.levels.len();
        batch.levels.push(level);
        for (node, [before, after]) in (1..).zip(values) {
            for (words, value) in [(&mut batch.before, before), (&mut batch.after, after)] {
                if let Some(value) = value {
                    words[Signal::of_node(node).negate_if(!value).index()] |= bit;
                }
            }
        }
        self.work += self.signals as u64 / 4;
    }

    /// The frames up to this level no longer have the states of the cube.
    pub fn exclude(&mut self, cube: &[Signal], level: usize) {
        for batch in &mut self.batches {
            let present = u64::MAX >> (64 - batch.levels.len());
            for transition in ones(present & !batch.start_outside(cube)) {
                batch.levels[transition] = batch.levels[transition].max(level + 1);
            }
        }
        self.work += (self.batches.len() * (1 + cube.len() / 4)) as u64;
    }

    /// If a transition from this frame enters the cube: the cube's signals that were false before it.
    pub fn find_entry(&mut self, level: usize, cube: &[Signal]) -> Option<Cube> {
        self.batches.iter().find_map(|batch| {
            self.work += 1;
            let inside = batch.end_inside(cube);
            let entries = if inside == 0 {
                0
            } else {
                inside & batch.start_outside(cube)
            };
            let found = ones(entries).find(|&transition| batch.levels[transition] <= level)?;
            let was_false = |signal: &Signal| batch.before[(!*signal).index()] >> found & 1 == 1;
            Some(cube.iter().copied().filter(was_false).collect())
        })
    }
}
