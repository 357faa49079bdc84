//! The fast way to a state's successors: a model compiled to the code of a small register machine.
//!
//! Each process that can exist gets its own code and its own bytes of the state, so that all addresses are fixed, and its
//! number, channels and constant parameters are folded in. Which processes can exist is found out by searching: a `run` that
//! starts an unknown one reports a *newcomer*, and the search starts again with a machine that has it.

mod code;
mod compiler;
mod layout;
mod liveness;
mod memory;
mod population;
mod reduction;
mod states;
mod vm;

pub use code::{Note, Role};
pub use liveness::Liveness;
pub use population::{Instance, Population};
pub use states::States;
pub use vm::{Entries, Findings, Logs, Vm};

use crate::program::{Proctype, Program};
use code::Code;
use layout::Layout;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reduction {
    #[default]
    None,
    /// Independent steps go first, but never round a loop.
    Acyclic,
    /// Also round loops that send or receive, in the hope that these soon block.
    Chasing,
}

#[derive(Clone, Copy, Default)]
pub struct Options {
    pub reduction: Reduction,
    /// Whether the state has a turn, which a process passes on when it moves.
    pub is_fair: bool,
    /// Whether each step is noted, for traces and for the statements that are never reached.
    pub takes_notes: bool,
    /// Whether the processes that start no others stand still. That makes the search for newcomers cheap.
    pub scouts: bool,
}

/// What is compiled.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub program: &'a Program,
    pub claim: Option<&'a Proctype>,
    pub liveness: &'a Liveness,
    pub population: &'a Population,
}

pub struct Machine {
    layout: Layout,
    code: Code,
    pub options: Options,
    /// As much as the model allows of what was asked for.
    pub reduction: Reduction,
}

/// The limit that a model passes, in words.
pub struct TooLarge(pub String);

impl Machine {
    pub fn new(subject: Subject, options: Options) -> Result<Self, TooLarge> {
        let layout = Layout::new(subject, options)?;
        let code = compiler::compile(subject, &layout, options)?;
        let reduction = if code.chased != code.ample {
            Reduction::Chasing
        } else if code.ample.iter().any(|&entry| entry != code::NO_ENTRY) {
            Reduction::Acyclic
        } else {
            Reduction::None
        };
        Ok(Self {
            layout,
            code,
            options,
            reduction,
        })
    }

    /// The bytes of a state. They fill whole words.
    pub fn width(&self) -> usize {
        self.layout.width
    }

    pub fn notes(&self) -> &[Note] {
        &self.code.notes
    }

    pub fn has_claim(&self) -> bool {
        self.layout.claim.is_some()
    }
}
