//! Whether a few linear comparisons contradict each other, by Fourier and Motzkin's elimination.

use crate::terms::arithmetic::LinearForm;
use mep_kernel::logic::Term;
use smallvec::{SmallVec, smallvec};

/// Each elimination can square the number of rows.
const MAX_ROWS: usize = 120;

/// Multiples of some comparisons, by their places.
pub type Multiples = SmallVec<[(usize, i64); 4]>;

/// The summands and the constant add up to at least zero, or to more.
#[derive(Clone)]
struct Row {
    summands: SmallVec<[(Term, i64); 4]>,
    constant: i64,
    is_strict: bool,
    multiples: Multiples,
}

/// None on overflow.
fn combine<K: Copy + PartialEq>(parts: [(&[(K, i64)], i64); 2]) -> Option<SmallVec<[(K, i64); 4]>> {
    let mut sum: SmallVec<[(K, i64); 4]> = SmallVec::new();
    for (entries, factor) in parts {
        for &(key, coefficient) in entries {
            let scaled = coefficient.checked_mul(factor)?;
            match sum.iter_mut().find(|entry| entry.0 == key) {
                Some(entry) => entry.1 = entry.1.checked_add(scaled)?,
                None => sum.push((key, scaled)),
            }
        }
    }
    sum.retain(|entry| entry.1 != 0);
    Some(sum)
}

impl Row {
    fn new(place: usize, form: &LinearForm, sign: i64) -> Self {
        Self {
            summands: form
                .summands
                .iter()
                .map(|&(term, it)| (term, sign * i64::from(it)))
                .collect(),
            constant: sign * form.constant,
            is_strict: form.is_strict,
            multiples: smallvec![(place, sign)],
        }
    }

    fn coefficient(&self, unknown: Term) -> i64 {
        self.summands
            .iter()
            .find(|it| it.0 == unknown)
            .map_or(0, |it| it.1)
    }

    fn cancelled(&self, other: &Self, unknown: Term) -> Option<Self> {
        let own = other.coefficient(unknown).checked_abs()?;
        let others = self.coefficient(unknown).checked_abs()?;
        Some(Self {
            summands: combine([(&self.summands, own), (&other.summands, others)])?,
            constant: self
                .constant
                .checked_mul(own)?
                .checked_add(other.constant.checked_mul(others)?)?,
            is_strict: self.is_strict || other.is_strict,
            multiples: combine([(&self.multiples, own), (&other.multiples, others)])?,
        })
    }

    fn is_false(&self) -> bool {
        self.summands.is_empty() && self.constant < i64::from(self.is_strict)
    }
}

/// Multiples that add up to a false comparison.
pub fn contradiction<'a>(
    forms: impl Iterator<Item = &'a LinearForm>,
    work: &mut u64,
) -> Option<Multiples> {
    let mut rows = Vec::new();
    for (place, form) in forms.enumerate() {
        rows.push(Row::new(place, form, 1));
        if form.is_equation {
            rows.push(Row::new(place, form, -1));
        }
    }
    loop {
        *work += 4 * rows.len() as u64;
        if let Some(row) = rows.iter().find(|row| row.is_false()) {
            return Some(row.multiples.clone());
        }
        rows.retain(|row| !row.summands.is_empty());
        let unknown = rows.last()?.summands[0].0;
        let lower: Vec<Row> = rows
            .extract_if(.., |row| row.coefficient(unknown) > 0)
            .collect();
        let upper: Vec<Row> = rows
            .extract_if(.., |row| row.coefficient(unknown) < 0)
            .collect();
        for one in &lower {
            rows.extend(
                upper
                    .iter()
                    .filter_map(|other| one.cancelled(other, unknown)),
            );
        }
        rows.truncate(MAX_ROWS);
    }
}
