//! Traces as users see them.

use crate::certificate::digits;
use crate::vcd::{self, Sample, Wave};
use crate::{Circuit, Trace};
use serde::Serialize;
use std::fmt;

/// A trace with the values of all latches and inputs.
#[derive(Clone, Debug, Serialize)]
pub struct Run {
    /// The names from the symbol table, or else `l0`, `l1` and so on.
    pub latches: Vec<String>,
    pub inputs: Vec<String>,
    pub steps: Vec<RunStep>,
    /// The step that follows the last.
    pub loop_start: Option<usize>,
    /// False if only the latches that bear on the property return to their values.
    #[serde(skip)]
    pub(super) returns_wholly: bool,
}

/// One digit for each latch, and for each input.
#[derive(Clone, Debug, Serialize)]
pub struct RunStep {
    pub latches: String,
    pub inputs: String,
}

impl Run {
    pub(super) fn new(
        circuit: &Circuit,
        trace: &Trace,
        latches: Vec<String>,
        inputs: Vec<String>,
    ) -> Self {
        let mut steps = Vec::new();
        let mut state = digits(&trace.initial);
        for (values, inputs) in trace.steps(circuit).zip(&trace.inputs) {
            steps.push(RunStep {
                latches: std::mem::replace(&mut state, digits(&circuit.next_state(&values))),
                inputs: digits(inputs),
            });
        }
        Self {
            returns_wholly: trace
                .loop_start
                .is_none_or(|start| steps[start].latches == state),
            latches,
            inputs,
            steps,
            loop_start: trace.loop_start,
        }
    }

    /// In AIGER's witness format. `label` is such as `b0`.
    pub(super) fn witness(&self, label: &str) -> String {
        let mut lines = vec!["1", label, &self.steps[0].latches];
        lines.extend(self.steps.iter().map(|step| step.inputs.as_str()));
        lines.join("\n") + "\n.\n"
    }

    pub(super) fn vcd(&self) -> String {
        let mut waves = self.waves("latches", &self.latches, |step| &step.latches);
        waves.extend(self.waves("inputs", &self.inputs, |step| &step.inputs));
        vcd::dump(&waves, self.steps.len(), self.loop_start)
    }

    fn waves(&self, scope: &str, names: &[String], digits: fn(&RunStep) -> &str) -> Vec<Wave> {
        let wave = |(position, name): (usize, &String)| {
            let bits = self
                .steps
                .iter()
                .map(|step| digits(step).as_bytes()[position] == b'1');
            Wave {
                path: vec![scope.into(), name.clone()],
                samples: bits.map(|bit| Sample::Bits(vec![Some(bit)])).collect(),
            }
        };
        names.iter().enumerate().map(wave).collect()
    }
}

impl RunStep {
    fn digits(&self) -> impl Iterator<Item = char> {
        self.latches.chars().chain(self.inputs.chars())
    }
}

/// The first step has all values, and each later one those that changed.
impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut before = vec![' '; self.latches.len() + self.inputs.len()];
        for (number, step) in self.steps.iter().enumerate() {
            if self.loop_start == Some(number) {
                writeln!(f, "  -- Loop starts here")?;
            }
            writeln!(f, "  -> Step: {number} <-")?;
            let names = self.latches.iter().chain(&self.inputs);
            for ((name, digit), old) in names.zip(step.digits()).zip(&mut before) {
                if std::mem::replace(old, digit) != digit {
                    writeln!(f, "    {name} = {digit}")?;
                }
            }
        }
        Ok(())
    }
}
