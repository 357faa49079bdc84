//! Letters as the bits of BDDs. From the top: a bit for each quantified variable, the arrays with
//! their current and next bits side by side, the marks, and two numbers for finding classes.

use crate::logic::formula::{Array, Formulas, Variable};
use crate::meter::Halt;
use oxidd::{BooleanFunction, BooleanFunctionQuant, BooleanOperator, Function, HasLevel};
use oxidd::{Manager, ManagerRef, Node};
use std::ops::Range;

pub type Bdd = oxidd::bcdd::BCDDFunction;

/// About the work of one operation on small BDDs.
pub const OPERATION: usize = 30;
pub const NUMBER_BITS: usize = 24;

const BYTES_PER_NODE: u64 = 128;
const MAX_NODES: u64 = 1 << 26;
const CACHE_ENTRIES: usize = 1 << 16;

/// What a number below the marks counts.
#[derive(Clone, Copy)]
pub enum Number {
    Guard,
    Class,
}

pub struct Encoding {
    pub everything: Bdd,
    pub nothing: Bdd,
    /// The arrays that make up a letter.
    pub arrays: Vec<Array>,
    /// The conjunction of the current bits, and that of the next ones.
    pub cubes: [Bdd; 2],
    /// The next bits are the current ones.
    pub unchanged: Bdd,
    pub mark_levels: Range<usize>,
    /// By level.
    bits: Vec<Bdd>,
    /// For each array and then each mark, at the current and the next time, the set of each value.
    values: Vec<[Vec<Bdd>; 2]>,
    /// For each array, the conjunction of its current bits.
    array_cubes: Vec<Bdd>,
}

/// How many bits tell this many things apart.
pub fn width(count: usize) -> usize {
    count.next_power_of_two().ilog2() as usize
}

impl Encoding {
    /// The last `mark_count` arrays are marks, which label a step and are no part of a letter.
    pub fn new(formulas: &Formulas, mark_count: usize, memory: u64) -> Result<Self, Halt> {
        let arrays = &formulas.arrays[..formulas.arrays.len() - mark_count];
        let widths = arrays.iter().map(|array| width(array.size() as usize));
        let first_mark = formulas.variable_count() + 2 * widths.sum::<usize>();
        let level_count = (first_mark + mark_count + 2 * NUMBER_BITS) as u32;
        let capacity = (memory / BYTES_PER_NODE).clamp(1 << 16, MAX_NODES);
        let manager = oxidd::bcdd::new_manager(capacity as usize, CACHE_ENTRIES, 1);
        let (everything, bits) = manager.with_manager_exclusive(|manager| {
            let levels = manager.add_vars(level_count);
            let bits: Result<_, _> = levels.map(|level| Bdd::var(manager, level)).collect();
            (Bdd::t(manager), bits)
        });
        let mut encoding = Self {
            nothing: everything.not()?,
            arrays: arrays.to_vec(),
            cubes: [everything.clone(), everything.clone()],
            unchanged: everything.clone(),
            everything,
            mark_levels: first_mark..first_mark + mark_count,
            bits: bits?,
            values: Vec::new(),
            array_cubes: Vec::new(),
        };
        let mut level = formulas.variable_count();
        for array in arrays {
            let end = level + 2 * width(array.size() as usize);
            encoding.add_array(array.size() as usize, level..end)?;
            level = end;
        }
        for level in encoding.mark_levels.clone() {
            let values = encoding.value_sets(2, &[level])?;
            encoding.values.push([values, Vec::new()]);
        }
        Ok(encoding)
    }

    fn add_array(&mut self, size: usize, levels: Range<usize>) -> Result<(), Halt> {
        let now: Vec<usize> = levels.step_by(2).collect();
        let next: Vec<usize> = now.iter().map(|level| level + 1).collect();
        for &level in &now {
            let (now, next) = (&self.bits[level], &self.bits[level + 1]);
            self.cubes = [self.cubes[0].and(now)?, self.cubes[1].and(next)?];
            self.unchanged = self.unchanged.and(&now.equiv(next)?)?;
        }
        let values = [self.value_sets(size, &now)?, self.value_sets(size, &next)?];
        self.values.push(values);
        self.array_cubes.push(self.code(&now, usize::MAX)?);
        Ok(())
    }

    /// The last value takes all codes that are left, so that no code is void.
    fn value_sets(&self, size: usize, levels: &[usize]) -> Result<Vec<Bdd>, Halt> {
        let mut sets = Vec::new();
        let mut rest = self.everything.clone();
        for value in 0..size - 1 {
            let code = self.code(levels, value)?;
            rest = code.imp_strict(&rest)?;
            sets.push(code);
        }
        sets.push(rest);
        Ok(sets)
    }

    /// The bits at these levels spell the number, the highest first.
    pub fn code(&self, levels: &[usize], number: usize) -> Result<Bdd, Halt> {
        let mut code = self.everything.clone();
        for (place, &level) in levels.iter().rev().enumerate() {
            code = if number >> place & 1 == 1 {
                self.bits[level].and(&code)?
            } else {
                self.bits[level].imp_strict(&code)?
            };
        }
        Ok(code)
    }

    /// Enough levels below the marks to number this many guards or classes.
    pub fn number_levels(&self, number: Number, count: usize) -> Vec<usize> {
        let first = self.mark_levels.end + number as usize * NUMBER_BITS;
        (first..first + width(count)).collect()
    }

    pub fn bit(&self, level: usize) -> &Bdd {
        &self.bits[level]
    }

    pub fn bits_of(&self, array: usize) -> &Bdd {
        &self.array_cubes[array]
    }

    /// It is set at the variable's position, or positions.
    pub fn track(&self, variable: Variable) -> &Bdd {
        &self.bits[variable.index()]
    }

    pub fn value(&self, array: usize, is_next: bool, value: u32) -> &Bdd {
        &self.values[array][usize::from(is_next)][value as usize]
    }

    /// The letters that a relation gives for these current ones, as next letters.
    pub fn successors(&self, letters: &Bdd, relation: &Bdd) -> Result<Bdd, Halt> {
        Ok(letters.apply_exists(BooleanOperator::And, relation, &self.cubes[0])?)
    }

    /// The current letters that a relation takes to these next ones.
    pub fn predecessors(&self, letters: &Bdd, relation: &Bdd) -> Result<Bdd, Halt> {
        Ok(letters.apply_exists(BooleanOperator::And, relation, &self.cubes[1])?)
    }

    pub fn to_next(&self, letters: &Bdd) -> Result<Bdd, Halt> {
        self.successors(letters, &self.unchanged)
    }

    pub fn to_current(&self, letters: &Bdd) -> Result<Bdd, Halt> {
        self.predecessors(letters, &self.unchanged)
    }

    /// A test of a letter, as a guard that copies it.
    pub fn copying(&self, test: &Bdd) -> Result<Bdd, Halt> {
        Ok(test.and(&self.unchanged)?)
    }

    /// The letter in which the arrays have these values.
    pub fn letter(&self, values: &[u32], is_next: bool) -> Result<Bdd, Halt> {
        let mut letter = self.everything.clone();
        for (array, &value) in values.iter().enumerate().rev() {
            letter = letter.and(self.value(array, is_next, value))?;
        }
        Ok(letter)
    }
}

/// `usize::MAX` for a constant.
pub fn top_level(function: &Bdd) -> usize {
    function.with_manager_shared(|manager, edge| match manager.get_node(edge) {
        Node::Inner(node) => node.level() as usize,
        Node::Terminal(_) => usize::MAX,
    })
}

/// With the bit at this level false, and true. No bit above it may occur.
pub fn branches(function: &Bdd, level: usize) -> [Bdd; 2] {
    match function.cofactors() {
        Some((high, low)) if top_level(function) == level => [low, high],
        _ => [function.clone(), function.clone()],
    }
}
