//! The evidence for a verdict. It names only inputs and latches, so it outlasts any change to the gates.

use crate::circuit::{Circuit, Values};
use crate::graph::{Graph, Signal};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Certificate {
    /// The property is false.
    Trace(Trace),
    /// The property is true.
    Invariant(Invariant),
}

/// A run of a circuit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "TraceText", try_from = "TraceText")]
pub struct Trace {
    /// By latch.
    pub initial: Vec<bool>,
    /// By step, and then by input.
    pub inputs: Vec<Vec<bool>>,
    /// For an infinite run: the step that follows the last. The latches in the goal's
    /// [cone](Circuit::cone) are then as they were in that step. The others may differ.
    pub loop_start: Option<usize>,
}

impl Trace {
    /// The values of all signals in each step.
    pub fn steps<'a>(&'a self, circuit: &'a Circuit) -> impl Iterator<Item = Values> + 'a {
        self.inputs
            .iter()
            .scan(self.initial.clone(), |state, inputs| {
                let values = circuit.evaluate(state, inputs);
                *state = circuit.next_state(&values);
                Some(values)
            })
    }
}

/// Claims that hold in every step of every run. Together with the property they are inductive.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Invariant {
    /// Its inputs and latches are the circuit's, followed by the monitor's. All signals below are its own.
    pub graph: Graph,
    /// They are inductive by themselves. In a step they hold even if that step breaks a constraint.
    pub equalities: Vec<[Signal; 2]>,
    /// The induction for the equalities assumes them in this many steps.
    pub equality_depth: usize,
    /// Disjunctions. They are checked in order, and each may rest on the earlier ones.
    pub clauses: Vec<Vec<Signal>>,
    /// The induction for the clauses and the property assumes them in this many steps.
    pub depth: usize,
    /// For a justice goal, the reduction to a bad state.
    pub monitor: Option<Monitor>,
}

/// Logic that reaches a bad state on some run, if the circuit has a run that meets a justice goal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Monitor {
    /// These latches return to earlier values, with all targets met in between (Biere, Artho and Schuppan, 2002).
    Loop(Vec<usize>),
    /// All targets are met more than this many times over (Claessen and Sörensson, 2012).
    Count(usize),
}

#[derive(Serialize, Deserialize)]
struct TraceText {
    initial: String,
    inputs: Vec<String>,
    loop_start: Option<usize>,
}

pub(crate) fn digits(bits: &[bool]) -> String {
    bits.iter()
        .map(|&bit| if bit { '1' } else { '0' })
        .collect()
}

fn bits(digits: &str) -> Result<Vec<bool>, &'static str> {
    let bit = |digit| match digit {
        '0' => Ok(false),
        '1' => Ok(true),
        _ => Err("a trace has only the digits 0 and 1"),
    };
    digits.chars().map(bit).collect()
}

impl From<Trace> for TraceText {
    fn from(trace: Trace) -> Self {
        Self {
            initial: digits(&trace.initial),
            inputs: trace.inputs.iter().map(|step| digits(step)).collect(),
            loop_start: trace.loop_start,
        }
    }
}

impl TryFrom<TraceText> for Trace {
    type Error = &'static str;

    fn try_from(text: TraceText) -> Result<Self, Self::Error> {
        let inputs = text.inputs.iter().map(|step| bits(step));
        Ok(Self {
            initial: bits(&text.initial)?,
            inputs: inputs.collect::<Result<_, _>>()?,
            loop_start: text.loop_start,
        })
    }
}
