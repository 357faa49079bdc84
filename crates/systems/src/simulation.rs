//! Running a model one step at a time. The first choice is that of an initial state.

use crate::circuit::Sequential;
use crate::circuit::moves::{Move, Mover, menu};
use crate::expression::Expression;
use crate::model::{Design, Vocabulary};
use crate::run::Run;
use crate::trace::{self, Column, Values, write_block};
use mep_circuits::Signal;
use mep_verdicts::{Simulation, Step};

pub struct Walk<'a> {
    vocabulary: &'a Vocabulary,
    sequential: &'a Sequential,
    /// Each with its heading.
    invariants: Vec<(String, Expression)>,
    /// Those of states, and those of steps.
    columns: [Vec<Column<'a>>; 2],
    mover: Mover<'a>,
    choices: Vec<Move>,
    /// The states so far.
    length: usize,
    /// The values that were shown last, as the columns are.
    shown: [Option<Values>; 2],
}

impl<'a> Walk<'a> {
    pub fn new(
        vocabulary: &'a Vocabulary,
        design: &'a Design,
        sequential: &'a Sequential,
        invariants: Vec<(String, Expression)>,
    ) -> Self {
        Self {
            vocabulary,
            sequential,
            invariants,
            columns: trace::columns(vocabulary, design, &Run::default()),
            mover: Mover::new(&sequential.circuit),
            choices: Vec::new(),
            length: 0,
            shown: [None, None],
        }
    }

    /// The bits by which a user tells two choices apart.
    fn observed(&self) -> Vec<Signal> {
        let Sequential {
            codes, next_codes, ..
        } = self.sequential;
        let is_start = self.length == 0;
        let present = codes
            .iter()
            .filter(|(own, _)| self.vocabulary[**own].is_input != is_start);
        let next = next_codes.iter().filter(|_| !is_start);
        present
            .flat_map(|(_, code)| code)
            .chain(next)
            .copied()
            .collect()
    }

    /// The start of the run, or the two ends of a step.
    fn ends(&self, chosen: &Move) -> Run {
        let circuit = self.mover.circuit;
        let values = self.mover.values(chosen);
        let mut states = vec![self.sequential.state(self.vocabulary, &values)];
        if self.length > 0 {
            let later = circuit.evaluate(&circuit.next_state(&values), &chosen.inputs);
            states.push(self.sequential.state(self.vocabulary, &later));
        }
        Run {
            states,
            ..Run::default()
        }
    }

    fn values(&self, ends: &Run) -> [Values; 2] {
        let last = ends.states.len() - 1;
        let [of_states, of_steps] = &self.columns;
        let of_steps = if last == 0 { &[] } else { &of_steps[..] };
        [(&of_states[..], last), (of_steps, 0)]
            .map(|(columns, at)| trace::values(self.vocabulary, columns, ends, at))
    }

    fn failure(&self, ends: &Run) -> Option<String> {
        let last = ends.states.len() - 1;
        let fails = |&&(_, formula): &&(String, Expression)| {
            let position =
                last.checked_sub(self.vocabulary.expressions.is_of_steps(formula).into());
            position.is_some_and(|position| !ends.holds(self.vocabulary, formula, position))
        };
        self.invariants
            .iter()
            .find(fails)
            .map(|(heading, _)| format!("{heading} is false"))
    }
}

impl Simulation for Walk<'_> {
    fn choices(&mut self, most: usize, seed: u64) -> Vec<String> {
        let condition = if self.length == 0 {
            Signal::TRUE
        } else {
            self.sequential.is_allowed
        };
        let moves = self.mover.moves(condition, &self.observed(), most, seed);
        let lines;
        (lines, self.choices) = menu(moves, |own| {
            let [state, inputs] = self.values(&self.ends(own));
            trace::changes(&inputs, None)
                .chain(trace::changes(&state, self.shown[0].as_ref()))
                .collect()
        });
        lines
    }

    fn take(&mut self, choice: usize) -> Step {
        let chosen = self.choices.swap_remove(choice);
        let ends = self.ends(&chosen);
        if self.length == 0 {
            self.mover.settle(&chosen, &self.observed());
        } else {
            self.mover.take(&chosen);
        }
        self.length += 1;
        let [state, inputs] = self.values(&ends);
        let mut description = String::new();
        for (kind, values, shown) in [
            ("Input", &inputs, &self.shown[1]),
            ("State", &state, &self.shown[0]),
        ] {
            if kind == "State" || !values.is_empty() {
                let heading = format_args!("{kind}: 1.{}", self.length);
                write_block(&mut description, heading, values, shown.as_ref())
                    .expect("a string takes all text");
            }
        }
        self.shown = [Some(state), Some(inputs)];
        Step {
            description,
            printed: String::new(),
            failure: self.failure(&ends),
        }
    }

    fn ending(&self) -> String {
        match self.length {
            0 => "the model has no initial state".into(),
            _ => "this state has no successor".into(),
        }
    }
}
