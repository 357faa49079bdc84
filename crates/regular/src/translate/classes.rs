//! Letters in classes, so that the engines need no BDDs.
//!
//! Only letters that a run might have are kept. Two of them are in one class if they are bisimilar: no test tells them
//! apart, and each edge of the transducer takes them to the same classes. The classes are found by
//! signatures (Wimmer and others, "Sigref"), in a time that follows their number and not that of the letters.

use super::encoding::{Bdd, Encoding, NUMBER_BITS, Number, OPERATION, branches, top_level};
use crate::automaton::Letter;
use crate::loops::Marks;
use crate::meter::{Halt, Meter};
use crate::{IndexMap, IndexSet};
use hashbrown::HashMap;
use oxidd::{BooleanFunction, BooleanFunctionQuant, Function};
use std::rc::Rc;

pub const MAX_CLASSES: usize = 1 << 16;
pub const TOO_MANY_CLASSES: Halt =
    Halt::TooLarge("the formula tells more than 65,536 kinds of process states apart");
/// A counter takes exponentially many steps to reach all its values, so past this all letters count as live.
const MAX_LETTER_DEPTH: usize = 2_000;
pub const MAX_EDGES: usize = 20_000_000;
pub const TOO_MANY_EDGES: Halt =
    Halt::TooLarge("the automata of the formula have more than 20 million edges");

/// For each guard, the classes that it reads and writes, with the marks.
pub type Table = HashMap<Bdd, Vec<(Letter, Letter, Marks)>>;

/// By their signature, sets of letters.
type Blocks = Rc<IndexMap<Bdd, Bdd>>;

/// Where the splitting of classes stops.
pub struct Bounds {
    pub classes: usize,
    pub rounds: usize,
}

pub struct Classifier<'a> {
    pub encoding: &'a Encoding,
    pub meter: &'a Meter<'a>,
}

impl Classifier<'_> {
    /// A set that has the letters of the `initial` guards, and that the `steps` do not leave.
    pub fn live_letters(&self, initial: &[Bdd], steps: &[Bdd]) -> Result<Bdd, Halt> {
        let encoding = self.encoding;
        let mark_levels: Vec<usize> = encoding.mark_levels.clone().collect();
        let marks = encoding.code(&mark_levels, usize::MAX)?;
        let relation = self.union(steps)?.exists(&marks)?;
        let mut letters = self.union(initial)?;
        for _ in 0..MAX_LETTER_DEPTH {
            self.meter.spend(OPERATION * (3 + letters.node_count()))?;
            let found = encoding.to_current(&encoding.successors(&letters, &relation)?)?;
            let more = letters.or(&found)?;
            if more == letters {
                return Ok(letters);
            }
            letters = more;
        }
        Ok(encoding.everything.clone())
    }

    fn union(&self, sets: &[Bdd]) -> Result<Bdd, Halt> {
        let mut union = self.encoding.nothing.clone();
        for set in sets {
            self.meter.spend(4 * OPERATION)?;
            union = union.or(set)?;
        }
        Ok(union)
    }

    /// Splits the letters until the classes are a bisimulation under the guards, or the bounds are reached.
    /// Also says whether they are one.
    pub fn refine(
        &self,
        letters: &Bdd,
        mut guards: IndexSet<Bdd>,
        bounds: Bounds,
    ) -> Result<(Vec<Bdd>, bool), Halt> {
        // With this guard a letter's signature has its own class, so classes only split.
        guards.insert(self.encoding.unchanged.clone());
        let relation = self.numbered(Number::Guard, guards.iter())?.and(letters)?;
        let mut classes = vec![letters.clone()];
        for _ in 0..bounds.rounds {
            let signatures = self.signatures(&relation, &classes)?;
            let blocks = match self.blocks(&signatures, bounds.classes, &mut HashMap::new()) {
                Err(TOO_MANY_CLASSES) => return Ok((classes, false)),
                blocks => blocks?,
            };
            let is_stable = blocks.len() <= classes.len();
            classes = blocks.values().cloned().collect();
            if is_stable {
                return Ok((classes, true));
            }
        }
        Ok((classes, false))
    }

    /// Each letter in a class of its own.
    pub fn singletons(&self, letters: &Bdd) -> Result<Vec<Bdd>, Halt> {
        let mut classes = vec![letters.clone()];
        for (index, array) in self.encoding.arrays.iter().enumerate() {
            for class in std::mem::take(&mut classes) {
                self.meter.spend(OPERATION * array.size() as usize)?;
                for value in 0..array.size() {
                    let part = class.and(self.encoding.value(index, false, value))?;
                    if part.satisfiable() {
                        classes.push(part);
                    }
                }
                if classes.len() > MAX_CLASSES {
                    return Err(TOO_MANY_CLASSES);
                }
            }
        }
        Ok(classes)
    }

    /// The union of the sets, each with its number.
    fn numbered<'b>(
        &self,
        number: Number,
        sets: impl ExactSizeIterator<Item = &'b Bdd>,
    ) -> Result<Bdd, Halt> {
        if sets.len() > 1 << NUMBER_BITS {
            return Err(TOO_MANY_EDGES);
        }
        let levels = self.encoding.number_levels(number, sets.len());
        let mut parts = Vec::new();
        for (index, set) in sets.enumerate() {
            self.meter.spend(OPERATION * levels.len())?;
            parts.push(set.and(&self.encoding.code(&levels, index)?)?);
        }
        self.union(&parts)
    }

    /// Relates each letter to the marks, guards and classes that it has edges with.
    fn signatures(&self, relation: &Bdd, classes: &[Bdd]) -> Result<Bdd, Halt> {
        let numbered = self.numbered(Number::Class, classes.iter())?;
        let targets = self.encoding.to_next(&numbered)?;
        self.encoding.predecessors(&targets, relation)
    }

    fn blocks(
        &self,
        signatures: &Bdd,
        limit: usize,
        known: &mut HashMap<Bdd, Blocks>,
    ) -> Result<Blocks, Halt> {
        if let Some(blocks) = known.get(signatures) {
            return Ok(blocks.clone());
        }
        let encoding = self.encoding;
        let level = top_level(signatures);
        let mut blocks = IndexMap::default();
        if level < encoding.mark_levels.start {
            let [low, high] = branches(signatures, level);
            let low = mep_base::deep(|| self.blocks(&low, limit, known))?;
            let high = mep_base::deep(|| self.blocks(&high, limit, known))?;
            self.meter.spend(2 * OPERATION * (low.len() + high.len()))?;
            for signature in low.keys().chain(high.keys()) {
                let [low, high] =
                    [&low, &high].map(|side| side.get(signature).unwrap_or(&encoding.nothing));
                blocks.insert(signature.clone(), encoding.bit(level).ite(high, low)?);
            }
        } else if signatures.satisfiable() {
            blocks.insert(signatures.clone(), encoding.everything.clone());
        }
        if blocks.len() > limit {
            return Err(TOO_MANY_CLASSES);
        }
        let blocks = Rc::new(blocks);
        known.insert(signatures.clone(), blocks.clone());
        Ok(blocks)
    }

    /// A guard relates two classes if it relates some of their letters. This loses no run, whatever the classes are.
    pub fn table(&self, guards: &IndexSet<Bdd>, classes: &[Bdd]) -> Result<Table, Halt> {
        let encoding = self.encoding;
        let relation = self.numbered(Number::Guard, guards.iter())?;
        let signatures = self.signatures(&relation.and(&self.union(classes)?)?, classes)?;
        let guard_levels = encoding.number_levels(Number::Guard, guards.len());
        let class_levels = encoding.number_levels(Number::Class, classes.len());
        let mut levels: Vec<usize> = encoding.mark_levels.clone().collect();
        levels.extend(guard_levels.iter().chain(&class_levels));
        let mut rows = vec![Vec::new(); guards.len()];
        let mut count = 0;
        for (read, class) in (0..).zip(classes) {
            let signature = encoding.successors(class, &signatures)?;
            self.each_number(&signature, &levels, 0, &mut |number| {
                let written = number % (1 << class_levels.len());
                let number = number >> class_levels.len();
                let guard = number % (1 << guard_levels.len());
                let marks = number >> guard_levels.len();
                rows[guard as usize].push((read, written as Letter, marks as Marks));
                count += 1;
                if count > MAX_EDGES {
                    Err(TOO_MANY_EDGES)
                } else {
                    Ok(())
                }
            })?;
        }
        Ok(guards.iter().cloned().zip(rows).collect())
    }

    /// Visits each member of a set of numbers, whose bits are at these levels and follow `prefix`.
    fn each_number(
        &self,
        set: &Bdd,
        levels: &[usize],
        prefix: u128,
        visit: &mut dyn FnMut(u128) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        if *set == self.encoding.nothing {
            return Ok(());
        }
        self.meter.spend(OPERATION / 2)?;
        let Some((&level, lower)) = levels.split_first() else {
            return visit(prefix);
        };
        for (bit, branch) in (0..).zip(branches(set, level)) {
            self.each_number(&branch, lower, prefix << 1 | bit, visit)?;
        }
        Ok(())
    }
}
