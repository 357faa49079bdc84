//! `mep simulate`, on the interpreter.

use super::trace::{Columns, Party, Trace, TraceStep, ending};
use crate::interpreter::{Fault, Interpreter, Move, Moves, State};
use crate::program::Program;
use fastrand::Rng;
use mep_verdicts::{Simulation, Step};

pub struct Simulator<'a> {
    interpreter: Interpreter<'a>,
    state: State,
    moves: Moves,
    listed: Vec<Move>,
    taken: usize,
    columns: Columns,
}

impl<'a> Simulator<'a> {
    pub fn new(program: &'a Program) -> Result<Self, Fault> {
        let interpreter = Interpreter { program };
        let state = interpreter.start()?;
        Ok(Self {
            interpreter,
            moves: interpreter.moves(&state),
            state,
            listed: Vec::new(),
            taken: 0,
            columns: Columns::default(),
        })
    }

    fn describe(&self, choice: Move) -> String {
        let sides = [(choice.process, choice.edge)]
            .into_iter()
            .chain(choice.receiver);
        let sides = sides.map(|side| {
            let party = Party::of(self.interpreter, &self.state, side);
            format!("{} {} {}", party.process, party.place(), party.statement)
        });
        sides.collect::<Vec<_>>().join("  &  ")
    }
}

impl Simulation for Simulator<'_> {
    fn choices(&mut self, most: usize, seed: u64) -> Vec<String> {
        self.listed = self.moves.list.clone();
        if self.listed.len() > most {
            Rng::with_seed(seed).shuffle(&mut self.listed);
            self.listed.truncate(most);
        }
        self.listed
            .iter()
            .map(|&choice| self.describe(choice))
            .collect()
    }

    fn take(&mut self, choice: usize) -> Step {
        let step = TraceStep::take(
            self.interpreter,
            &mut self.state,
            &self.moves,
            self.listed[choice],
        );
        self.moves = self.interpreter.moves(&self.state);
        if step.fault.is_some() {
            self.moves.list.clear();
        }
        self.taken += usize::from(!step.mover.statement.is_empty());
        self.columns.widen(&step);
        Step {
            description: step.lines(self.taken, self.columns),
            failure: step.trouble(),
            printed: step.printed,
        }
    }

    fn ending(&self) -> String {
        ending(self.interpreter, &self.state)
    }
}

impl Trace {
    /// The last step says what is wrong with the run.
    pub(crate) fn simulated(&self) -> Vec<Step> {
        let steps = self.descriptions().map(|(description, step)| Step {
            description,
            printed: step.printed.clone(),
            failure: step.trouble(),
        });
        let mut steps: Vec<Step> = steps.collect();
        if steps
            .last()
            .is_none_or(|last| last.failure.as_ref() != Some(&self.conclusion))
        {
            steps.push(Step {
                description: format!("-- {}\n", self.conclusion),
                ..Step::default()
            });
        }
        steps
    }
}
