//! A run as a table of positions by time.

use crate::certify::Alphabet;
use crate::certify::lasso::Matrix;
use crate::logic::formula::Array;
use crate::system::Run;
use serde::{Deserialize, Serialize};
use std::fmt::{Display, Formatter};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Truth(bool),
    Name(String),
}

/// A run with one number of processes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trace {
    /// What each cell holds. A file of automata has the one array `letter`.
    pub arrays: Vec<String>,
    /// By time, position and array.
    pub states: Vec<Vec<Vec<Value>>>,
    /// The index of the state that follows the last one. A run of automata ends in its bad word.
    pub loop_start: Option<usize>,
}

const LETTER: &str = "letter";

impl Trace {
    /// The number of processes.
    pub fn size(&self) -> usize {
        self.states.first().map_or(0, Vec::len)
    }

    pub(crate) fn of_run(run: &Run, letters: &[String]) -> Self {
        let cell = |&letter: &u32| vec![Value::Name(letters[letter as usize].clone())];
        let states = run.iter().map(|word| word.iter().map(cell).collect());
        Self {
            arrays: vec![LETTER.into()],
            states: states.collect(),
            loop_start: None,
        }
    }

    pub(crate) fn to_run(&self, letters: &[String]) -> Result<Run, String> {
        let alphabet = Alphabet::new(letters);
        self.map_cells(|cell| match cell {
            [Value::Name(name)] => alphabet.letter(name),
            _ => Err("a cell of the run is not one letter".into()),
        })
    }

    pub(crate) fn of_matrix(matrix: &Matrix, arrays: &[Array]) -> Self {
        let value = |(array, &number): (&Array, &u32)| match &array.values {
            Some(names) => Value::Name(names[number as usize].clone()),
            None => Value::Truth(number == 1),
        };
        let cell = |numbers: &Vec<u32>| arrays.iter().zip(numbers).map(value).collect();
        let states = matrix.rows.iter().map(|row| row.iter().map(cell).collect());
        Self {
            arrays: arrays.iter().map(|array| array.name.clone()).collect(),
            states: states.collect(),
            loop_start: Some(matrix.loop_start),
        }
    }

    pub(crate) fn to_matrix(&self, arrays: &[Array]) -> Result<Matrix, String> {
        let Some(loop_start) = self.loop_start.filter(|&at| at < self.states.len()) else {
            return Err("the run does not end in a loop".into());
        };
        if self.size() == 0 || self.states.iter().any(|row| row.len() != self.size()) {
            return Err("the states of the run do not have one size above 0".into());
        }
        let number = |cell: &[Value], array: &Array| {
            let column = self.arrays.iter().position(|name| *name == array.name)?;
            match (cell.get(column)?, &array.values) {
                (Value::Truth(truth), None) => Some(u32::from(*truth)),
                (Value::Name(name), Some(names)) => {
                    Some(names.iter().position(|known| known == name)? as u32)
                }
                _ => None,
            }
        };
        let rows = self.map_cells(|cell| {
            let lacking =
                |array: &Array| format!("a cell of the run has no value of `{}`", array.name);
            let numbers = arrays
                .iter()
                .map(|array| number(cell, array).ok_or_else(|| lacking(array)));
            numbers.collect()
        })?;
        Ok(Matrix { rows, loop_start })
    }

    fn map_cells<T>(
        &self,
        convert: impl Fn(&[Value]) -> Result<T, String>,
    ) -> Result<Vec<Vec<T>>, String> {
        let row = |row: &Vec<Vec<Value>>| row.iter().map(|cell| convert(cell)).collect();
        self.states.iter().map(row).collect()
    }

    /// For each time the text of each position. A Boolean array shows as its name, or as `-`.
    pub(crate) fn texts(&self) -> Vec<Vec<String>> {
        let text = |cell: &Vec<Value>| {
            let parts = cell.iter().zip(&self.arrays).map(|part| match part {
                (Value::Name(name), _) | (Value::Truth(true), name) => name,
                (Value::Truth(false), _) => "-",
            });
            parts.collect::<Vec<&str>>().join(",")
        };
        let rows = self.states.iter();
        rows.map(|row| row.iter().map(text).collect()).collect()
    }
}

impl Display for Trace {
    fn fmt(&self, out: &mut Formatter) -> std::fmt::Result {
        write!(out, "-- n = {}", self.size())?;
        if self.loop_start.is_some() && !self.arrays.is_empty() {
            write!(out, "; each cell shows {}", self.arrays.join(", "))?;
        }
        writeln!(out)?;
        let header: Vec<String> = (0..self.size()).map(|at| at.to_string()).collect();
        let rows = self.texts();
        let width = |column: usize| {
            let cells = rows
                .iter()
                .chain([&header])
                .filter_map(|row| row.get(column));
            cells.map(String::len).max().unwrap_or(0)
        };
        let widths: Vec<usize> = (0..self.size()).map(width).collect();
        let line = |time: &dyn Display, row: &[String]| {
            let cells = row.iter().zip(&widths);
            let cells: String = cells
                .map(|(cell, width)| format!("  {cell:width$}"))
                .collect();
            format!("{time:>6} |{cells}").trim_end().to_owned()
        };
        writeln!(out, "{}", line(&"time", &header))?;
        for (time, row) in rows.iter().enumerate() {
            if self.loop_start == Some(time) {
                writeln!(out, "-- Loop starts here")?;
            }
            writeln!(out, "{}", line(&time, row))?;
        }
        Ok(())
    }
}
