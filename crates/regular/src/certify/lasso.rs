//! Replaying a lasso on a formula, by the definition of its operators. No automaton is involved.

use crate::logic::formula::{Formula, Formulas, Mode, Node, Variable};
use crate::meter::{Halt, Meter};
use mep_base::deep;

/// A set variable takes each of 2ⁿ values.
const MAX_SIZE_WITH_SETS: usize = 40;

/// For each position, the number of each array's value.
pub type Configuration = Vec<Vec<u32>>;

/// A run that goes on for ever: after the last configuration comes the one at `loop_start`.
#[derive(Clone, Debug)]
pub struct Matrix {
    pub rows: Vec<Configuration>,
    pub loop_start: usize,
}

/// A configuration of which only some cells are known.
type Partial = Vec<Vec<Option<u32>>>;

#[derive(Clone, Copy, PartialEq)]
enum Truth {
    Known(bool),
    /// It may depend on this position and array of the next configuration.
    Open(usize, usize),
}

pub fn satisfies(
    matrix: &Matrix,
    formulas: &Formulas,
    formula: Formula,
    meter: &Meter,
) -> Result<bool, Halt> {
    let mut evaluator = Evaluator {
        formulas,
        matrix,
        size: matrix.rows[0].len(),
        bindings: vec![0; formulas.variable_count()],
        meter,
    };
    Ok(deep(|| evaluator.over_time(formula))?[0])
}

struct Evaluator<'a> {
    formulas: &'a Formulas,
    matrix: &'a Matrix,
    size: usize,
    /// For each variable a position, or a set of them as bits.
    bindings: Vec<u64>,
    meter: &'a Meter<'a>,
}

impl Evaluator<'_> {
    /// The formula's value at each time.
    fn over_time(&mut self, formula: Formula) -> Result<Vec<bool>, Halt> {
        let rows = &self.matrix.rows;
        if !self.formulas.is_temporal(formula) {
            return (0..rows.len()).map(|time| self.at(formula, time)).collect();
        }
        let pairwise = |left: Vec<bool>, right: Vec<bool>, join: &dyn Fn(bool, bool) -> bool| {
            let pairs = left.into_iter().zip(right);
            pairs.map(|(left, right)| join(left, right)).collect()
        };
        deep(|| match self.formulas[formula] {
            Node::Not(body) => Ok(self.over_time(body)?.iter().map(|truth| !truth).collect()),
            Node::Junction(mode, left, right) => {
                let (left, right) = (self.over_time(left)?, self.over_time(right)?);
                Ok(pairwise(left, right, &|a, b| mode.join(a, b)))
            }
            Node::Iff(left, right) => {
                let (left, right) = (self.over_time(left)?, self.over_time(right)?);
                Ok(pairwise(left, right, &|a, b| a == b))
            }
            Node::Quantified(mode, variable, body) => {
                let mut result = vec![mode == Mode::All; rows.len()];
                for value in self.domain(variable)? {
                    self.bindings[variable.index()] = value;
                    result = pairwise(result, self.over_time(body)?, &|a, b| mode.join(a, b));
                }
                Ok(result)
            }
            Node::Temporal(mode, body, _) => {
                let mut values = self.over_time(body)?;
                for time in (1..values.len()).rev() {
                    values[time - 1] = mode.join(values[time - 1], values[time]);
                }
                let in_loop = values[self.matrix.loop_start];
                values[self.matrix.loop_start..].fill(in_loop);
                Ok(values)
            }
            _ => unreachable!("no other node is temporal"),
        })
    }

    fn at(&mut self, formula: Formula, time: usize) -> Result<bool, Halt> {
        let Matrix { rows, loop_start } = self.matrix;
        let next = rows.get(time + 1).unwrap_or(&rows[*loop_start]);
        let known = |cell: &Vec<u32>| cell.iter().copied().map(Some).collect();
        let next: Partial = next.iter().map(known).collect();
        Ok(self.truth(formula, &rows[time], &next)? == Truth::Known(true))
    }

    fn domain(&self, variable: Variable) -> Result<std::ops::Range<u64>, Halt> {
        if !variable.is_set {
            return Ok(0..self.size as u64);
        }
        if self.size > MAX_SIZE_WITH_SETS {
            return Err(Halt::TooLarge(
                "a run of more than 40 positions cannot be replayed on a formula with set variables",
            ));
        }
        Ok(0..1 << self.size)
    }

    /// By Kleene's logic of three values.
    fn truth(
        &mut self,
        formula: Formula,
        now: &Configuration,
        next: &Partial,
    ) -> Result<Truth, Halt> {
        self.meter.spend(1)?;
        let bound = |variable: Variable| self.bindings[variable.index()];
        Ok(Truth::Known(match self.formulas[formula] {
            Node::Constant(truth) => truth,
            Node::Value(cell, value) => {
                let position = bound(cell.position) as usize;
                match (cell.is_next, next[position][cell.array]) {
                    (false, _) => now[position][cell.array] == value,
                    (true, Some(known)) => known == value,
                    (true, None) => return Ok(Truth::Open(position, cell.array)),
                }
            }
            Node::Member(position, set) => bound(set) >> bound(position) & 1 == 1,
            Node::Less(left, right) => bound(left) < bound(right),
            Node::Offset(left, right, offset) => bound(left) == bound(right) + u64::from(offset),
            Node::At(position, number) => bound(position) == u64::from(number),
            Node::Last(position) => bound(position) + 1 == self.size as u64,
            Node::Guard(body) => {
                let mut unknown = vec![vec![None; now[0].len()]; self.size];
                self.has_successor(body, now, &mut unknown)?
            }
            _ => return deep(|| self.compound(formula, now, next)),
        }))
    }

    fn compound(
        &mut self,
        formula: Formula,
        now: &Configuration,
        next: &Partial,
    ) -> Result<Truth, Halt> {
        match self.formulas[formula] {
            Node::Not(body) => Ok(match self.truth(body, now, next)? {
                Truth::Known(truth) => Truth::Known(!truth),
                open => open,
            }),
            Node::Iff(left, right) => Ok(
                match (self.truth(left, now, next)?, self.truth(right, now, next)?) {
                    (Truth::Known(left), Truth::Known(right)) => Truth::Known(left == right),
                    (Truth::Known(_), open) | (open, _) => open,
                },
            ),
            Node::Junction(mode, left, right) => fold(
                mode,
                [left, right]
                    .into_iter()
                    .map(|part| self.truth(part, now, next)),
            ),
            Node::Quantified(mode, variable, body) => {
                let instances = self.domain(variable)?.map(|value| {
                    self.bindings[variable.index()] = value;
                    self.truth(body, now, next)
                });
                fold(mode, instances)
            }
            _ => unreachable!("atoms and temporal formulas are evaluated elsewhere"),
        }
    }

    /// Whether some values of the unknown cells make the formula true.
    fn has_successor(
        &mut self,
        formula: Formula,
        now: &Configuration,
        next: &mut Partial,
    ) -> Result<bool, Halt> {
        let (position, array) = match self.truth(formula, now, next)? {
            Truth::Known(truth) => return Ok(truth),
            Truth::Open(position, array) => (position, array),
        };
        for value in 0..self.formulas.arrays[array].size() {
            next[position][array] = Some(value);
            if deep(|| self.has_successor(formula, now, next))? {
                return Ok(true);
            }
        }
        next[position][array] = None;
        Ok(false)
    }
}

fn fold(mode: Mode, parts: impl Iterator<Item = Result<Truth, Halt>>) -> Result<Truth, Halt> {
    let neutral = Truth::Known(mode == Mode::All);
    let mut result = neutral;
    for part in parts {
        match part? {
            open @ Truth::Open(..) if result == neutral => result = open,
            decisive @ Truth::Known(_) if decisive != neutral => return Ok(decisive),
            _ => (),
        }
    }
    Ok(result)
}
