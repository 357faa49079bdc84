//! A run as users see it.

use crate::interpreter::{Effects, Interpreter, Move, Moves, State, Transfer};
use crate::program::{Edge, Place, Proctype};
use indexmap::IndexMap;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

/// A longer statement pushes its changes to the right, instead of widening the column.
const WIDEST_STATEMENT: usize = 36;

#[derive(Clone, Debug, Serialize)]
pub struct Trace {
    pub steps: Vec<TraceStep>,
    /// The index of the first step that repeats.
    pub loop_start: Option<usize>,
    /// What is wrong with the run.
    pub conclusion: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct TraceStep {
    #[serde(flatten)]
    pub mover: Party,
    /// The other side of a rendezvous.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub receiver: Option<Party>,
    /// The new values of variables and channels.
    pub changes: IndexMap<String, String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub printed: String,
    #[serde(skip)]
    pub failure: Option<String>,
    #[serde(skip)]
    pub fault: Option<String>,
    #[serde(skip)]
    pub transfers: Vec<Transfer>,
    /// How many channels exist afterwards.
    #[serde(skip)]
    pub channels: usize,
}

/// A process at a statement.
#[derive(Clone, Debug, Serialize)]
pub struct Party {
    /// Such as `producer(1)`.
    pub process: String,
    /// None for a claim.
    pub pid: Option<usize>,
    pub file: String,
    pub line: usize,
    /// Empty for a step that the user did not write, such as the one out of a loop.
    pub statement: String,
}

impl Party {
    fn new(process: String, pid: Option<usize>, proctype: &Proctype, edge: &Edge) -> Self {
        let statement = &proctype.statements[edge.d_step.unwrap_or(edge.statement)];
        let Place { file, line } = &statement.place;
        Self {
            process,
            pid,
            file: file.to_string(),
            line: *line,
            statement: statement.text.to_string(),
        }
    }

    pub fn of(interpreter: Interpreter, state: &State, (pid, edge): (usize, usize)) -> Self {
        let name = interpreter.process_name(state, pid);
        let edge = &interpreter.edges_of(state, pid)[edge];
        Self::new(name, Some(pid), interpreter.proctype_of(state, pid), edge)
    }

    /// The folder is left out, since it is nearly always the same.
    pub fn place(&self) -> String {
        let name = self.file.rsplit('/').next().unwrap_or_default();
        format!("{name}:{}", self.line)
    }
}

impl TraceStep {
    pub(super) fn take(
        interpreter: Interpreter,
        state: &mut State,
        moves: &Moves,
        chosen: Move,
    ) -> Self {
        let before = state.clone();
        let effects = interpreter.take(state, moves, chosen);
        let mover = Party::of(interpreter, &before, (chosen.process, chosen.edge));
        let last_mover = chosen.receiver.map_or(chosen.process, |(pid, _)| pid);
        Self {
            receiver: chosen
                .receiver
                .map(|side| Party::of(interpreter, &before, side)),
            ..Self::new(
                mover,
                effects,
                interpreter.changes(&before, state, Some(last_mover)),
                state,
            )
        }
    }

    pub(super) fn take_claim(
        interpreter: Interpreter,
        state: &mut State,
        claim: &Proctype,
        edge: Edge,
    ) -> (Self, Edge) {
        let before = state.clone();
        let (effects, last) = interpreter.take_claim(state, claim, edge);
        let mover = Party::new(claim.name.clone(), None, claim, &edge);
        (
            Self::new(
                mover,
                effects,
                interpreter.changes(&before, state, None),
                state,
            ),
            last,
        )
    }

    fn new(mover: Party, effects: Effects, changes: Vec<(String, String)>, after: &State) -> Self {
        Self {
            mover,
            receiver: None,
            changes: changes.into_iter().collect(),
            printed: effects.printed,
            failure: effects.failure,
            fault: effects.fault,
            transfers: effects.transfers,
            channels: after.channel_count(),
        }
    }

    /// The assertion that failed or the run-time error, in words.
    pub(super) fn trouble(&self) -> Option<String> {
        let Party { file, line, .. } = self.receiver.as_ref().unwrap_or(&self.mover);
        let fault = self.fault.as_ref();
        let fault = fault.map(|fault| format!("run-time error at {file}:{line}: {fault}"));
        self.failure.clone().or(fault)
    }

    pub(super) fn parties(&self) -> impl Iterator<Item = &Party> {
        [&self.mover].into_iter().chain(&self.receiver)
    }

    /// A line for each party, or none if the user did not write the step.
    pub(super) fn lines(&self, number: usize, columns: Columns) -> String {
        let changes = self
            .changes
            .iter()
            .map(|(name, value)| format!("{name} = {value}"));
        let changes = changes.collect::<Vec<_>>().join(", ");
        let mut lines = String::new();
        for (at, party) in self.parties().enumerate() {
            let is_last = at + 1 == self.parties().count();
            let line = format!(
                "{:>5}  {:4$}  {:5$}  {:6$}  {7}",
                if at == 0 {
                    number.to_string()
                } else {
                    "&".into()
                },
                party.process,
                party.place(),
                party.statement,
                columns.process,
                columns.place,
                columns.statement,
                if is_last { &changes } else { "" },
            );
            if !party.statement.is_empty() {
                lines = lines + line.trim_end() + "\n";
            }
        }
        lines
    }
}

/// Their widths.
#[derive(Clone, Copy, Default)]
pub struct Columns {
    process: usize,
    place: usize,
    statement: usize,
}

impl Columns {
    pub fn widen(&mut self, step: &TraceStep) {
        for party in step.parties() {
            self.process = self.process.max(party.process.len());
            self.place = self.place.max(party.place().len());
            self.statement = self
                .statement
                .max(party.statement.len().min(WIDEST_STATEMENT));
        }
    }
}

/// Why a state with no move has none.
pub fn ending(interpreter: Interpreter, state: &State) -> String {
    let unfinished = interpreter.unfinished(state).into_iter().map(|pid| {
        let waiting = Party::of(
            interpreter,
            state,
            (pid, interpreter.edges_of(state, pid).len() - 1),
        );
        format!("{} is blocked at {}", waiting.process, waiting.place())
    });
    match unfinished.collect::<Vec<_>>().join(", ") {
        blocked if !blocked.is_empty() => format!("nothing can move: {blocked}"),
        _ if state.process_count() == 0 => "all processes have ended".into(),
        _ => "all processes are at valid end states".into(),
    }
}

impl Trace {
    /// The lines of each step, with the start of the loop marked.
    pub(crate) fn descriptions(&self) -> impl Iterator<Item = (String, &TraceStep)> {
        let mut columns = Columns::default();
        for step in &self.steps {
            columns.widen(step);
        }
        let mut number = 0;
        self.steps.iter().enumerate().map(move |(at, step)| {
            number += usize::from(!step.mover.statement.is_empty());
            let lines = step.lines(number, columns);
            if self.loop_start == Some(at) {
                (format!("-- the loop starts here\n{lines}"), step)
            } else {
                (lines, step)
            }
        })
    }
}

impl Display for Trace {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for (lines, step) in self.descriptions() {
            write!(out, "{lines}")?;
            for line in step.printed.split_terminator(['\n', '\r']) {
                writeln!(out, "       | {line}")?;
            }
        }
        writeln!(out, "-- {}", self.conclusion)
    }
}
