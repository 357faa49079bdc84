//! The lemmas of IC3. Each excludes a cube from the states within some number of steps, its *level*.

use crate::Signal;

/// Signals of latches, in order. It stands for the states in which all are true.
pub type Cube = Vec<Signal>;

pub struct Lemma {
    pub cube: Cube,
    /// It is news to the frames from this one up to its level.
    pub lowest: usize,
    pub level: usize,
    pub is_subsumed: bool,
    obstacle: Option<Obstacle>,
}

/// A state of a lemma's frame that has a successor in its cube. While it is there, the lemma cannot be pushed.
struct Obstacle {
    /// A bit for each signal that is known to be false.
    false_signals: Vec<u64>,
    /// None of this many lemmas excludes it.
    survived: usize,
}

#[derive(Clone, Copy)]
struct Entry {
    signature: u64,
    lemma: usize,
}

pub struct Frames {
    /// All that there have been, in order.
    pub lemmas: Vec<Lemma>,
    /// By level: those that are not subsumed. Level 0 is the reset, and has none.
    levels: Vec<Vec<Entry>>,
    pub work: u64,
}

fn signature(cube: &[Signal]) -> u64 {
    cube.iter()
        .fold(0, |bits, signal| bits | 1 << (signal.index() % 64))
}

fn is_subset(small: &[Signal], large: &[Signal]) -> bool {
    let mut rest = large.iter();
    small.len() <= large.len()
        && small
            .iter()
            .all(|signal| rest.find(|&other| other >= signal) == Some(signal))
}

impl Frames {
    pub fn new() -> Self {
        Self {
            lemmas: Vec::new(),
            levels: vec![Vec::new()],
            work: 0,
        }
    }

    pub fn top(&self) -> usize {
        self.levels.len() - 1
    }

    pub fn add_level(&mut self) {
        self.levels.push(Vec::new());
    }

    /// The lemmas with exactly this level.
    pub fn at(&self, level: usize) -> impl Iterator<Item = usize> {
        self.levels[level].iter().map(|entry| entry.lemma)
    }

    /// The cubes that this frame excludes.
    pub fn cubes_from(&self, level: usize) -> impl Iterator<Item = &Cube> {
        let entries = self.levels[level..].iter().flatten();
        entries.map(|entry| &self.lemmas[entry.lemma].cube)
    }

    /// A lemma of exactly this level that excludes the whole cube.
    pub fn subsumer_at(&mut self, level: usize, cube: &[Signal]) -> Option<usize> {
        let absent = !signature(cube);
        self.work += 1 + self.levels[level].len() as u64 / 4;
        let mut entries = self.levels[level].iter();
        let found = entries.find(|entry| {
            entry.signature & absent == 0 && is_subset(&self.lemmas[entry.lemma].cube, cube)
        });
        found.map(|entry| entry.lemma)
    }

    /// The highest level, from this one up, at which one lemma excludes the whole cube.
    pub fn excluding_level(&mut self, lowest: usize, cube: &[Signal]) -> Option<usize> {
        (lowest..=self.top()).rfind(|&level| self.subsumer_at(level, cube).is_some())
    }

    pub fn add(&mut self, cube: Cube, level: usize) {
        let signature = signature(&cube);
        let mut lowest = 1;
        for entries in self.levels[..=level].iter_mut().rev() {
            self.work += 1 + entries.len() as u64 / 4;
            entries.retain(|entry| {
                let old = &mut self.lemmas[entry.lemma];
                if signature & !entry.signature != 0 || !is_subset(&cube, &old.cube) {
                    return true;
                }
                old.is_subsumed = true;
                old.obstacle = None;
                if old.cube.len() == cube.len() {
                    lowest = old.level + 1;
                }
                false
            });
            // Its earlier self has subsumed all that it can down there.
            if lowest > 1 {
                break;
            }
        }
        let lemma = self.lemmas.len();
        self.levels[level].push(Entry { signature, lemma });
        self.lemmas.push(Lemma {
            cube,
            lowest,
            level,
            is_subsumed: false,
            obstacle: None,
        });
    }

    /// `state` has the signals that are true in the obstacle, in order.
    pub fn set_obstacle(&mut self, lemma: usize, state: &[Signal]) {
        let mut false_signals = vec![0; state.last().map_or(0, |last| last.index() / 64 + 1)];
        for signal in state {
            false_signals[signal.index() / 64] |= 1 << ((!*signal).index() % 64);
        }
        self.lemmas[lemma].obstacle = Some(Obstacle {
            false_signals,
            survived: self.lemmas.len(),
        });
    }

    /// Whether the lemma is still known not to hold one level up.
    pub fn is_obstructed(&mut self, lemma: usize) -> bool {
        let Some(mut obstacle) = self.lemmas[lemma].obstacle.take() else {
            return false;
        };
        let is_false = |signal: &Signal| {
            let word = obstacle.false_signals.get(signal.index() / 64);
            word.is_some_and(|word| word >> (signal.index() % 64) & 1 == 1)
        };
        let level = self.lemmas[lemma].level;
        for new in &self.lemmas[obstacle.survived..] {
            self.work += 1;
            if (new.lowest..=new.level).contains(&level) && !new.cube.iter().any(is_false) {
                return false;
            }
        }
        obstacle.survived = self.lemmas.len();
        self.lemmas[lemma].obstacle = Some(obstacle);
        true
    }
}
