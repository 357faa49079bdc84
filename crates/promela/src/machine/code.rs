//! The machine's instructions, and the tables beside them.

use super::memory::{Counter, Width};
use crate::program::{Label, MAX_FIELDS, Marks, Place};
use std::ops::Range;

pub type Register = u16;
/// The index of an instruction. While compiling, the number of a label.
pub type Target = u32;

pub const REGISTERS: usize = 1 << 16;
/// The fields of the message that is being passed are in the registers from this one on.
pub const MESSAGE: Register = 0;
/// Of the statement's channel: its number, its queue, and the place of the message in it.
pub const CHANNEL: Register = MAX_FIELDS as Register;
pub const QUEUE: Register = CHANNEL + 1;
pub const PLACE: Register = CHANNEL + 2;
/// Intermediate values grow up from here, and constants down from the last register.
pub const FIRST_TEMPORARY: Register = CHANNEL + 3;
/// No code starts here.
pub const NO_ENTRY: Target = 0;

/// The code of a location tests each edge in turn. `Take` notes where to go on, and runs the edge's effect on the state.
/// `Finish` puts out the successor, restores the state, and goes on where `Take` said.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug)]
pub enum Op {
    Copy { to: Register, from: Register },
    /// `to = sum + factor * byte`. Most indices are one or two of these.
    AddByte { to: Register, sum: Register, address: u16, factor: i32 },
    Load { to: Register, address: u16, width: Width },
    /// These check their `index`.
    LoadByteAt { to: Register, address: u16, index: Register, length: u16 },
    LoadAt { to: Register, address: u16, index: Register, length: u16, width: Width },
    LoadConstantAt { to: Register, start: u32, index: Register, length: u32 },
    StoreByteAt { from: Register, address: u16, index: Register, length: u16 },
    StoreAt { from: Register, address: u16, index: Register, length: u16, width: Width },
    Check { index: Register, length: Register },
    StoreByte { from: Register, address: u16 },
    Store { from: Register, address: u16, width: Width },
    IncreaseByte { address: u16, by: u8 },
    SetCounter { counter: Counter, value: u16 },
    Clear { address: u16, bytes: u16 },

    Add(Operands), Subtract(Operands), Multiply(Operands), Divide(Operands), Remainder(Operands),
    BitAnd(Operands), BitOr(Operands), BitXor(Operands), ShiftLeft(Operands), ShiftRight(Operands),
    Equal(Operands), Unequal(Operands), Less(Operands), AtMost(Operands),

    Jump(Target),
    /// Jumps unless the byte is from `least` to `least + span`, which may wrap round.
    JumpUnlessByte { address: u16, least: u8, span: u8, target: Target },
    JumpIfEqual { left: Register, right: Register, target: Target },
    JumpIfUnequal { left: Register, right: Register, target: Target },
    JumpIfLess { left: Register, right: Register, target: Target },
    JumpIfAtMost { left: Register, right: Register, target: Target },
    /// Whether an earlier edge of this location was executable.
    JumpIfMoved(Target),

    Take { effect: Target, next: Target },
    Finish { counter: Counter, value: u16 },
    /// All edges of the location have been tried.
    Done,
    /// The process goes on at a location with several choices.
    Branch,
    /// The process goes round a loop within an atomic sequence.
    Loop,
    /// It goes round this one of the loops within a `d_step`.
    Round(u32),
    /// An assertion fails.
    Fail,
    /// A run-time error.
    Fault,

    /// From a channel's number to its queue.
    Resolve { to: Register, channel: Register },
    Length { to: Register, queue: Register },
    JumpIfFull { queue: Register, target: Target },
    JumpIfBuffered(Target),
    CheckFields { queue: Register, count: u16 },
    /// Copies a message's first fields into registers, or jumps if there is none at that place.
    Peek { queue: Register, place: Register, to: Register, count: u16, is_poll: bool, target: Target },
    Remove { queue: Register },
    Append { queue: Register, is_sorted: bool },
    /// Goes to the next receiver that may take part in this one of the offers.
    Offer(u32),
    /// The receiver takes part. Its edges from `skip_to` to `limit` are still to be tried. The sender moves first.
    Accept { skip_to: u32, limit: u32 },
    /// From the sender's move to the receiver's.
    Return,
    Decline,

    /// Moves the process that has been set up into its slot.
    Spawn { proctype: u32 },
    Ask { to: Register, argument: Register, question: Question },
    /// Passes the turn on, if it is this process's.
    Moved { pid: u16 },
    Note(u32),
}

/// Finding the next instruction is the hottest path of the search.
const _: () = assert!(size_of::<Op>() == 16);

#[derive(Clone, Copy, Debug)]
pub struct Operands {
    pub to: Register,
    pub left: Register,
    pub right: Register,
}

#[derive(Clone, Copy, Debug)]
pub enum Question {
    IsEnabled,
    IsOutranked,
    PcValue,
    /// Whether a process stands at this one of the labels.
    IsAt(u32),
    /// The index of a process's frame, or -1.
    Frame,
    FirstProcess(u32),
    ChannelCount,
    IsStuck,
    NoProgress,
    IsAccepting,
}

impl Op {
    pub fn retarget(&mut self, address: impl Fn(Target) -> Target) {
        match self {
            Self::Take { effect, next } => (*effect, *next) = (address(*effect), address(*next)),
            Self::Jump(target)
            | Self::JumpIfMoved(target)
            | Self::JumpIfBuffered(target)
            | Self::JumpUnlessByte { target, .. }
            | Self::JumpIfEqual { target, .. }
            | Self::JumpIfUnequal { target, .. }
            | Self::JumpIfLess { target, .. }
            | Self::JumpIfAtMost { target, .. }
            | Self::JumpIfFull { target, .. }
            | Self::Peek { target, .. } => *target = address(*target),
            _ => (),
        }
    }
}

/// A location of an instance.
#[derive(Clone, Default)]
pub struct Spot {
    pub frame: Option<usize>,
    pub location: usize,
    pub number: i32,
    /// The code after the test of priorities, and after that of the `provided` clause too.
    pub past_priority: Target,
    pub past_provided: Target,
    pub receivers: Range<u32>,
}

/// An edge that may be the second half of a rendezvous.
pub struct Receiver {
    /// None if it is not a constant.
    pub channel: Option<i32>,
    pub pid: usize,
    pub code: Target,
}

/// An edge that may be the first half of a rendezvous.
pub struct Offer {
    pub channel: Option<i32>,
    pub pid: usize,
    /// The slots that may hold a receiver.
    pub partners: Vec<(Counter, usize)>,
    /// Computes the message again, for the next receiver.
    pub again: Target,
    pub sender_move: Target,
    pub exhausted: Target,
}

/// An edge that has been taken.
#[derive(Clone, Copy, Debug)]
pub struct Note {
    pub role: Role,
    pub pid: usize,
    pub edge: usize,
    pub proctype: usize,
    pub statement: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Mover,
    Receiver,
    /// A step after a rendezvous. The machine takes it early, but a run has it when the receiver has lost control.
    Deferred,
    WithinDStep,
    Claim,
}

#[derive(Default)]
pub struct Code {
    pub ops: Vec<Op>,
    /// The values of the last registers, from the end.
    pub constants: Vec<i32>,
    pub temporaries_end: usize,
    /// The constant arrays.
    pub tables: Vec<i32>,
    /// Sets up the first state.
    pub start: Target,
    /// For each spot: the code of all its edges, and the same only where they may go first, or be chased.
    pub entries: Vec<Target>,
    pub ample: Vec<Target>,
    pub chased: Vec<Target>,
    pub marks: Vec<Marks>,
    pub spots: Vec<Spot>,
    pub receivers: Vec<Receiver>,
    pub offers: Vec<Offer>,
    /// The code of each test that comes before a `Take`, in order, and where to go on if it meets a run-time error.
    pub tests: Vec<(Range<usize>, Target)>,
    pub notes: Vec<Note>,
    pub labels: Vec<Label>,
    pub d_step_loops: Vec<Place>,
}
