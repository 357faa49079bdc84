//! The arrays that a formula uses, and their values.

use super::formula::Array;
use super::syntax::{Name, Tree};
use hashbrown::{HashMap, HashSet};
use mep_base::diagnostics::InputErrorKind::{Inappropriate, TypeError};
use mep_base::diagnostics::SpannedError;
use std::ops::Range;

const MAX_ARRAYS: usize = 128;
const MAX_VALUES: usize = 1024;

pub struct Arrays<'a> {
    tree: &'a Tree<'a>,
    indices: HashMap<&'a str, usize>,
}

impl<'a> Arrays<'a> {
    pub fn new(tree: &'a Tree<'a>) -> Self {
        Self {
            tree,
            indices: HashMap::new(),
        }
    }

    /// The index of the array in `used`, where it is added at its first use.
    pub fn index(
        &mut self,
        name: &'a str,
        place: Range<usize>,
        used: &mut Vec<Array>,
    ) -> Result<usize, SpannedError> {
        if let Some(&index) = self.indices.get(name) {
            return Ok(index);
        }
        if used.len() == MAX_ARRAYS {
            let cause = format!("the formula uses more than {MAX_ARRAYS} arrays");
            return Err(Inappropriate.at(place, cause));
        }
        used.push(Array {
            name: name.into(),
            values: self.declared_values(name)?,
        });
        self.indices.insert(name, used.len() - 1);
        Ok(used.len() - 1)
    }

    fn declared_values(&self, name: &str) -> Result<Option<Vec<String>>, SpannedError> {
        let all = self.tree.declarations.iter();
        let mut declarations = all.filter(|(declared, _)| declared.text == name);
        let Some((declared, values)) = declarations.next() else {
            return Ok(None);
        };
        if let Some((again, _)) = declarations.next() {
            return Err(TypeError.at(again.span(), format!("`{name}` is declared twice")));
        }
        if values.len() > MAX_VALUES {
            let cause = format!("`{name}` has more than {MAX_VALUES} values");
            return Err(Inappropriate.at(declared.span(), cause));
        }
        let mut seen = HashSet::new();
        if let Some(value) = values.iter().find(|value| !seen.insert(value.text)) {
            let cause = format!("`{name}` already has the value '{}'", value.text);
            return Err(TypeError.at(value.span(), cause));
        }
        Ok(Some(values.iter().map(|value| value.text.into()).collect()))
    }
}

/// The number of one of an array's values.
pub fn value_number(array: &Array, value: Name) -> Result<u32, SpannedError> {
    let name = &array.name;
    let Some(values) = &array.values else {
        let cause = format!("`{name}` is Boolean, since no `{name} :: {{…}}` declares its values");
        return Err(TypeError.at(value.span(), cause));
    };
    match values.iter().position(|known| known == value.text) {
        Some(number) => Ok(number as u32),
        None => Err(TypeError.at(
            value.span(),
            format!("`{name}` has no value '{}'", value.text),
        )),
    }
}

/// The numbers of each value that both arrays have. None if only one of them is Boolean.
pub fn common_values(left: &Array, right: &Array) -> Option<Vec<(u32, u32)>> {
    match (&left.values, &right.values) {
        (None, None) => Some(vec![(0, 0), (1, 1)]),
        (Some(left), Some(right)) => {
            let numbers: HashMap<&String, u32> = right.iter().zip(0..).collect();
            let pair = |(number, value)| Some((number, *numbers.get(value)?));
            Some((0..).zip(left).filter_map(pair).collect())
        }
        _ => None,
    }
}
