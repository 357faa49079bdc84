//! Promela's meaning, one statement at a time, with no regard for speed.
//! It replays traces and simulates, and shares only the [`Program`] with the search.

mod evaluation;
mod execution;
mod moves;
mod printing;

pub use moves::{Move, Moves};

use crate::program::{Edge, Marks, Proctype, Program};
use fixedbitset::FixedBitSet;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct State {
    globals: Vec<i32>,
    processes: Vec<Process>,
    /// A channel's number is one more than its index.
    channels: Vec<Channel>,
    /// The process that goes on within an atomic sequence.
    holder: Option<usize>,
    last: i32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Process {
    proctype: usize,
    location: usize,
    priority: u8,
    locals: Vec<i32>,
    /// How many there were before its own.
    earlier_channels: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Channel {
    channel_type: usize,
    messages: Vec<Vec<i32>>,
    /// The process, variable and cell of its declaration.
    origin: (Option<usize>, usize, usize),
}

impl State {
    /// Whether claims see it, as they do all states but those within an atomic sequence.
    pub fn is_visible(&self) -> bool {
        self.holder.is_none()
    }

    pub fn process_count(&self) -> usize {
        self.processes.len()
    }

    pub fn channel_count(&self) -> usize {
        self.channels.len()
    }
}

/// A run-time error, in words.
pub type Fault = String;

/// What a step did beside changing the state.
#[derive(Debug, Default)]
pub struct Effects {
    pub printed: String,
    /// The first assertion that failed, in words. The run goes on.
    pub failure: Option<String>,
    /// The run ends here.
    pub fault: Option<Fault>,
    pub transfers: Vec<Transfer>,
}

/// A message on its way.
#[derive(Clone, Debug)]
pub struct Transfer {
    pub channel: usize,
    pub kind: TransferKind,
    /// Such as `line!ack,1`.
    pub text: String,
}

/// With the place of the message in its channel.
#[derive(Clone, Copy, Debug)]
pub enum TransferKind {
    Sent(usize),
    Received(usize),
    Copied(usize),
    Rendezvous,
}

#[derive(Clone, Copy)]
pub struct Interpreter<'a> {
    pub program: &'a Program,
}

/// Who evaluates or executes, and whether `timeout` holds for it.
#[derive(Clone, Copy)]
struct Actor<'a> {
    proctype: &'a Proctype,
    /// None for a claim.
    pid: Option<usize>,
    timeout: bool,
}

impl<'a> Interpreter<'a> {
    pub fn proctype_of(self, state: &State, pid: usize) -> &'a Proctype {
        &self.program.proctypes[state.processes[pid].proctype]
    }

    /// The edges at which a process stands.
    pub fn edges_of(self, state: &State, pid: usize) -> &'a [Edge] {
        &self.proctype_of(state, pid).locations[state.processes[pid].location].edges
    }

    pub fn marks_of(self, state: &State, pid: usize) -> Marks {
        self.proctype_of(state, pid).locations[state.processes[pid].location].marks
    }

    pub fn has_mark(self, state: &State, mark: Marks) -> bool {
        (0..state.processes.len()).any(|pid| self.marks_of(state, pid).contains(mark))
    }

    /// The processes that may not stay where they are for ever.
    pub fn unfinished(self, state: &State) -> Vec<usize> {
        let pids = 0..state.processes.len();
        pids.filter(|&pid| !self.marks_of(state, pid).contains(Marks::END))
            .collect()
    }

    /// The state with zero for each variable that is not among the `relevant`.
    pub fn projected(self, state: &State, relevant: &FixedBitSet) -> State {
        let mut state = state.clone();
        let locals = state
            .processes
            .iter_mut()
            .map(|process| (Some(process.proctype), &mut process.locals));
        for (owner, cells) in locals.chain([(None, &mut state.globals)]) {
            for (number, variable) in self.program.variables_of(owner) {
                if !relevant[number] {
                    cells[variable.offset..][..variable.cells()].fill(0);
                }
            }
        }
        state
    }

    fn actor(self, state: &State, pid: usize, timeout: bool) -> Actor<'a> {
        Actor {
            proctype: self.proctype_of(state, pid),
            pid: Some(pid),
            timeout,
        }
    }

    /// For a claim, `timeout` holds if no process can move without it.
    fn observer<'b>(self, state: &State, claim: &'b Proctype) -> Actor<'b> {
        Actor {
            proctype: claim,
            pid: None,
            timeout: self.all_moves(state, false).is_empty(),
        }
    }
}
