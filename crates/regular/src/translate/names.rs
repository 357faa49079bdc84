//! The name of a class of letters: `n` for a value of the only array, and else `[pc=2|3 ~flag]`.

use super::encoding::{Bdd, Encoding};
use crate::IndexMap;
use crate::logic::formula::Array;
use crate::meter::Halt;
use oxidd::{BooleanFunction, BooleanFunctionQuant, BooleanOperator};

/// A class may need exponentially many cases.
const MAX_CASES: usize = 4;

/// Disjoint classes get different names.
pub fn name(encoding: &Encoding, class: &Bdd) -> Result<String, Halt> {
    let mut cases = Vec::new();
    add_cases(encoding, class, 0, "", &mut cases)?;
    if let ([array], [case]) = (&encoding.arrays[..], &cases[..])
        && let Some(value) = case.strip_prefix(&format!("{}=", array.name))
        && !value.contains('|')
    {
        return Ok(value.into());
    }
    if cases.len() > MAX_CASES {
        cases[MAX_CASES] = "…".into();
    }
    Ok(format!("[{}]", cases.join(" or ")))
}

/// `letters` depends only on the arrays from `index` on, and `prefix` describes the earlier ones.
fn add_cases(
    encoding: &Encoding,
    letters: &Bdd,
    index: usize,
    prefix: &str,
    cases: &mut Vec<String>,
) -> Result<(), Halt> {
    let Some(array) = encoding.arrays.get(index) else {
        let case = prefix.trim_start();
        cases.push(if case.is_empty() { "true" } else { case }.into());
        return Ok(());
    };
    let mut groups: IndexMap<Bdd, Vec<u32>> = IndexMap::default();
    for value in 0..array.size() {
        let has_value = encoding.value(index, false, value);
        let rest =
            letters.apply_exists(BooleanOperator::And, has_value, encoding.bits_of(index))?;
        if rest.satisfiable() {
            groups.entry(rest).or_default().push(value);
        }
    }
    for (rest, values) in groups {
        if cases.len() <= MAX_CASES {
            let prefix = format!("{prefix}{}", condition(array, &values));
            add_cases(encoding, &rest, index + 1, &prefix, cases)?;
        }
    }
    Ok(())
}

/// It starts with a space, unless it says nothing.
fn condition(array: &Array, values: &[u32]) -> String {
    let name = &array.name;
    match (&array.values, values) {
        _ if values.len() == array.size() as usize => String::new(),
        (None, [0]) => format!(" ~{name}"),
        (None, _) => format!(" {name}"),
        (Some(names), _) => {
            let names: Vec<&str> = values.iter().map(|&at| &*names[at as usize]).collect();
            format!(" {name}={}", names.join("|"))
        }
    }
}
