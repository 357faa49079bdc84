//! Running a circuit one step at a time.

use crate::circuit::moves::{Move, Mover, menu};
use crate::trace::{self, Values, write_block};
use mep_circuits::aiger::{Model, Run};
use mep_circuits::{Goal, Signal, Trace};
use mep_verdicts::{Simulation, Step, System};

/// The latches and the inputs of each step.
fn rows(run: &Run) -> impl Iterator<Item = Values> {
    run.steps.iter().map(|step| {
        let names = run.latches.iter().chain(&run.inputs).cloned();
        names
            .zip(
                step.latches
                    .chars()
                    .chain(step.inputs.chars())
                    .map(String::from),
            )
            .collect()
    })
}

fn describe(number: usize, values: &Values, earlier: Option<&Values>) -> String {
    let mut text = String::new();
    write_block(&mut text, format_args!("Step: {number}"), values, earlier)
        .expect("a string takes all text");
    text
}

fn failure(model: &Model, property: usize) -> String {
    model.properties()[property].heading() + " is false"
}

pub fn replay(model: &Model, property: usize, trace: &Trace) -> Vec<Step> {
    let rows = Vec::from_iter(rows(&model.run(trace)));
    let step = |number: usize| {
        let marker = if trace.loop_start == Some(number) {
            "  -- Loop starts here\n"
        } else {
            ""
        };
        let earlier = number.checked_sub(1).map(|earlier| &rows[earlier]);
        Step {
            description: marker.to_owned() + &describe(number, &rows[number], earlier),
            printed: String::new(),
            failure: (number + 1 == rows.len()).then(|| failure(model, property)),
        }
    };
    (0..rows.len()).map(step).collect()
}

pub struct Walk<'a> {
    model: &'a Model,
    goals: Vec<Goal>,
    mover: Mover<'a>,
    choices: Vec<Move>,
    steps: usize,
    shown: Option<Values>,
}

impl<'a> Walk<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self {
            model,
            goals: model.goals(),
            mover: Mover::new(&model.circuit),
            choices: Vec::new(),
            steps: 0,
            shown: None,
        }
    }

    fn values(&self, chosen: &Move) -> Values {
        let trace = Trace {
            initial: chosen.latches.clone(),
            inputs: vec![chosen.inputs.clone()],
            loop_start: None,
        };
        rows(&self.model.run(&trace)).flatten().collect()
    }
}

impl Simulation for Walk<'_> {
    fn choices(&mut self, most: usize, seed: u64) -> Vec<String> {
        let free = self.mover.free().to_vec();
        let moves = self.mover.moves(Signal::TRUE, &free, most, seed);
        let lines;
        (lines, self.choices) = menu(moves, |own| {
            let values = self.values(own);
            trace::changes(&values, self.shown.as_ref()).collect()
        });
        lines
    }

    fn take(&mut self, choice: usize) -> Step {
        let chosen = self.choices.swap_remove(choice);
        let signals = self.mover.values(&chosen);
        let is_met = |goal: &Goal| matches!(*goal, Goal::Bad(bad) if signals.get(bad));
        let values = self.values(&chosen);
        let step = Step {
            description: describe(self.steps, &values, self.shown.as_ref()),
            printed: String::new(),
            failure: self
                .goals
                .iter()
                .position(is_met)
                .map(|property| failure(self.model, property)),
        };
        self.mover.take(&chosen);
        self.steps += 1;
        self.shown = Some(values);
        step
    }

    fn ending(&self) -> String {
        "no input meets the constraints".into()
    }
}
