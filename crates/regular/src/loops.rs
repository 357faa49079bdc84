//! Fair loops as a question of reachability, after Schuppan and Biere, "Liveness checking as safety
//! checking for infinite state spaces".
//!
//! Each process gets more cells. At some time all of them save their letter, and from then on they note the marks that they get:
//!
//! ```text
//! before:  blank    a  unseen  unseen
//! after:   saved a  b  seen    unseen
//! ```
//!
//! A word is bad if each process is back at its saved letter and has seen each mark. So an invariant
//! of this system is a regular relation that holds the transitive closure of the steps, and has no fair loop.

use crate::automaton::{Automaton, Letter, Nfa, Transducer, Word};
use crate::meter::{Halt, Meter};
use crate::system::{Run, TransitionSystem};

/// One bit for each fairness condition.
pub type Marks = u32;

/// A run is fair if each position gets each mark again and again.
pub struct BuchiSystem {
    pub letters: Vec<String>,
    pub initial: Nfa,
    pub step: Automaton<(Letter, Letter, Marks)>,
    /// The marks that a loop needs.
    pub marks: Marks,
    /// For each letter, whether it may be in a loop.
    pub may_recur: Vec<bool>,
}

/// A fair run that goes on for ever.
pub struct Lasso {
    pub first: Word,
    /// Each gives the next word, and for each position the marks that the step must give it.
    pub steps: Vec<Vec<(Letter, Marks)>>,
    /// The steps from this index on are the loop.
    pub loop_start: usize,
}

const SAVED_CELL: usize = 0;
const CURRENT_CELL: usize = 1;
const FIRST_MARK_CELL: usize = 2;

pub struct Loops<'a> {
    system: &'a BuchiSystem,
    /// One for each cell that notes a mark. A loop needs a step, so with no marks there is an empty one.
    marks: Vec<Marks>,
    first_saved: Letter,
    blank: Letter,
    unseen: Letter,
    seen: Letter,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mover {
    /// The state of the system's transducer, in a step before the loop.
    Stem(u32),
    /// With the letter that it has just saved.
    Saving(Letter),
    /// With the marks of the current position.
    Loop(u32, Marks),
}

impl<'a> Loops<'a> {
    pub fn new(system: &'a BuchiSystem) -> Self {
        let bits = (0..Marks::BITS).map(|bit| 1 << bit);
        let mut marks: Vec<Marks> = bits.filter(|bit| system.marks & bit != 0).collect();
        if marks.is_empty() {
            marks.push(0);
        }
        let count = system.letters.len() as Letter;
        Self {
            system,
            marks,
            first_saved: count,
            blank: 2 * count,
            unseen: 2 * count + 1,
            seen: 2 * count + 2,
        }
    }

    /// It reaches a bad word if and only if the Büchi system has a fair run of that size.
    pub fn transition_system(&self, meter: &Meter) -> Result<TransitionSystem, Halt> {
        let mut letters = self.system.letters.clone();
        let names = self.system.letters.iter();
        letters.extend(names.map(|name| format!("<saved {name}>")));
        letters.extend(["<blank>", "<unseen>", "<seen>"].map(String::from));
        Ok(TransitionSystem {
            letters,
            width: self.width(),
            initial: self.initial(meter)?,
            step: self.step(meter)?.trimmed(meter)?,
            bad: self.bad(meter)?,
        })
    }

    fn width(&self) -> usize {
        FIRST_MARK_CELL + self.marks.len()
    }

    fn recurring(&self) -> impl Iterator<Item = Letter> {
        (0..self.first_saved).filter(|&letter| self.system.may_recur[letter as usize])
    }

    fn initial(&self, meter: &Meter) -> Result<Nfa, Halt> {
        let initial = &self.system.initial;
        let starts = initial.initial.iter().map(|&state| (state, SAVED_CELL));
        Nfa::explore(starts, meter, |&(state, cell), edges| {
            let next = (cell + 1) % self.width();
            match cell {
                SAVED_CELL => edges.push((self.blank, (state, next))),
                CURRENT_CELL => {
                    let own = initial.edges_of(state).iter();
                    edges.extend(own.map(|&(letter, target)| (letter, (target, next))));
                }
                _ => edges.push((self.unseen, (state, next))),
            }
            Ok(cell == SAVED_CELL && initial.is_accepting(state))
        })
    }

    fn bad(&self, meter: &Meter) -> Result<Nfa, Halt> {
        Nfa::explore([(0, SAVED_CELL)], meter, |&(saved, cell), edges| {
            let next = (cell + 1) % self.width();
            match cell {
                SAVED_CELL => {
                    let read = |letter| (self.first_saved + letter, (letter, next));
                    edges.extend(self.recurring().map(read));
                }
                CURRENT_CELL => edges.push((saved, (0, next))),
                _ => edges.push((self.seen, (0, next))),
            }
            Ok(cell == SAVED_CELL)
        })
    }

    fn step(&self, meter: &Meter) -> Result<Transducer, Halt> {
        let step = &self.system.step;
        let mut starts = vec![(Mover::Saving(0), SAVED_CELL)];
        for &state in &step.initial {
            starts.push((Mover::Stem(state), SAVED_CELL));
            starts.push((Mover::Loop(state, 0), SAVED_CELL));
        }
        Transducer::explore(starts, meter, |&(mover, cell), edges| {
            let next = (cell + 1) % self.width();
            self.moves(mover, cell, |read, written, target| {
                edges.push(((read, written), (target, next)));
            });
            Ok(cell == SAVED_CELL
                && match mover {
                    Mover::Saving(_) => true,
                    Mover::Stem(state) | Mover::Loop(state, _) => step.is_accepting(state),
                })
        })
    }

    fn moves(&self, mover: Mover, cell: usize, mut add: impl FnMut(Letter, Letter, Mover)) {
        let system = self.system;
        match (mover, cell) {
            (Mover::Stem(_), SAVED_CELL) => add(self.blank, self.blank, mover),
            (Mover::Stem(state), CURRENT_CELL) => {
                for &((read, written, _), target) in system.step.edges_of(state) {
                    add(read, written, Mover::Stem(target));
                }
            }
            (Mover::Saving(_), SAVED_CELL) => {
                for letter in self.recurring() {
                    add(self.blank, self.first_saved + letter, Mover::Saving(letter));
                }
            }
            (Mover::Saving(letter), CURRENT_CELL) => add(letter, letter, Mover::Saving(0)),
            (Mover::Stem(_) | Mover::Saving(_), _) => add(self.unseen, self.unseen, mover),
            (Mover::Loop(..), SAVED_CELL) => {
                for letter in self.recurring() {
                    add(self.first_saved + letter, self.first_saved + letter, mover);
                }
            }
            (Mover::Loop(state, _), CURRENT_CELL) => {
                for &((read, written, marks), target) in system.step.edges_of(state) {
                    if system.may_recur[read as usize] && system.may_recur[written as usize] {
                        add(read, written, Mover::Loop(target, marks & system.marks));
                    }
                }
            }
            (Mover::Loop(state, marks), _) => {
                let mark = self.marks[cell - FIRST_MARK_CELL];
                let target = Mover::Loop(state, marks & !mark);
                let has_mark = marks & mark == mark;
                let noted = if has_mark { self.seen } else { self.unseen };
                add(self.unseen, noted, target);
                add(self.seen, self.seen, target);
            }
        }
    }

    /// The lasso that a run of the [transition system](Self::transition_system) stands for.
    pub fn lasso(&self, run: &Run) -> Lasso {
        let has_saved = |word: &Word| word[SAVED_CELL] != self.blank;
        let first = run[0].chunks(self.width());
        let mut lasso = Lasso {
            first: first.map(|cells| cells[CURRENT_CELL]).collect(),
            steps: Vec::new(),
            loop_start: 0,
        };
        for pair in run.windows(2) {
            if has_saved(&pair[0]) != has_saved(&pair[1]) {
                lasso.loop_start = lasso.steps.len();
                continue;
            }
            let before = pair[0].chunks(self.width());
            let positions = before.zip(pair[1].chunks(self.width()));
            let step = positions.map(|(old, new)| (new[CURRENT_CELL], self.new_marks(old, new)));
            lasso.steps.push(step.collect());
        }
        lasso
    }

    fn new_marks(&self, old: &[Letter], new: &[Letter]) -> Marks {
        let cells = (FIRST_MARK_CELL..).zip(&self.marks);
        let changed = cells.filter(|&(cell, _)| old[cell] != new[cell]);
        changed.map(|(_, mark)| mark).sum()
    }
}
