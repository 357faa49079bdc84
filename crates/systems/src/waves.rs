//! Runs as value change dumps.

use crate::expression::{FIRST_SYMBOL, Kind, Number, Type};
use crate::model::{Design, Vocabulary};
use crate::run::Run;
use crate::trace::columns;
use dashu_base::BitTest;
use mep_circuits::vcd::{self, Sample, Wave};

/// An input has its value from the state that its step leaves, and none in the last state.
pub fn vcd(vocabulary: &Vocabulary, design: &Design, run: &Run) -> String {
    let [of_states, of_steps] = columns(vocabulary, design, run);
    let all = [&of_states[..], &of_steps].concat();
    let mut waves: Vec<Wave> = Vec::new();
    for &(name, _) in &all {
        let samples = Vec::new();
        waves.push(Wave {
            path: path(name),
            samples,
        });
    }
    for position in 0..run.states.len() {
        let mut step = run.step(vocabulary, position);
        for (number, (wave, &(_, value))) in waves.iter_mut().zip(&all).enumerate() {
            let is_known = number < of_states.len() || position + 1 < run.states.len();
            let number = is_known.then(|| step.value(value).ok()).flatten();
            wave.samples
                .push(sample(vocabulary, number, vocabulary.expressions[value].ty));
        }
    }
    vcd::dump(&waves, run.states.len(), run.loop_start)
}

/// The instances are the scopes. A dot within quotes is a part of its name.
fn path(name: &str) -> Vec<String> {
    let mut is_quoted = false;
    let parts = name.split(|next| {
        is_quoted ^= next == '"';
        next == '.' && !is_quoted
    });
    std::iter::once("main")
        .chain(parts)
        .map(String::from)
        .collect()
}

/// A viewer shows bits as unsigned, so an integer that can be negative is text, as a symbolic value is.
fn sample(vocabulary: &Vocabulary, value: Option<Number>, ty: Type) -> Sample {
    if ty.kind == Kind::Scalar && (ty.is_signed() || ty.high >= FIRST_SYMBOL) {
        return Sample::Text(value.map_or("?".into(), |value| vocabulary.spell(&value, ty)));
    }
    let value = value.map(|value| value & ty.mask());
    let places = (0..ty.width().max(1) as usize).rev();
    Sample::Bits(
        places
            .map(|place| value.as_ref().map(|value| value.bit(place)))
            .collect(),
    )
}
