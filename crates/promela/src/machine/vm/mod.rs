//! Running the machine's code. Each thread has its own.

mod channels;
mod execution;
mod loops;
mod processes;

use super::code::{NO_ENTRY, REGISTERS, Target};
use super::layout::Slot;
use super::memory::{COUNT, MEMORY, Memory, ZERO};
use super::states::PIECE;
use super::{Instance, Machine, States};
use crate::program::{Marks, Place};
use bitflags::bitflags;
use fixedbitset::FixedBitSet;
use loops::Loops;
use mep_base::race::Cancellation;

bitflags! {
    /// What was met beside successors.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Findings: u16 {
        const FAILED_ASSERTION = 1;
        const FAULT = 1 << 1;
        const INVALID_END = 1 << 2;
        const VIOLATED_CLAIM = 1 << 3;
        /// An atomic sequence can go on for ever.
        const DIVERGENCE = 1 << 4;
        const NEWCOMER = 1 << 5;
        const ENDLESS_D_STEP = 1 << 6;
        /// Independent steps went on and on.
        const ENDLESS_CHASE = 1 << 7;
        const CANCELLED = 1 << 8;
    }
}

/// Which steps to take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Entries {
    /// All those of all processes.
    All,
    /// Those of the first process that may go first, and can.
    Ample,
    Chased,
    Claim,
}

/// A location whose edges are being tried.
#[derive(Clone, Copy, Default, PartialEq)]
struct Choice {
    /// Where to go on when the present edge is done with.
    next: Target,
    has_moved: bool,
    /// Of the present offer: the next partner, and the receivers of the last that are still to be tried.
    partner: u32,
    receiver: u32,
    receiver_limit: u32,
    log_length: u32,
    /// Tells it from earlier choices at the same depth.
    serial: u32,
}

pub struct Vm<'a> {
    memory: Memory,
    registers: [i32; REGISTERS],
    machine: &'a Machine,
    /// The choices around the present one, and the state at each, the present one included.
    outer: Vec<Choice>,
    saved: States,
    loops: Loops<'a>,
    pub findings: Findings,
    pub newcomers: Vec<Instance>,
    /// The loop of an endless `d_step`.
    pub endless: Option<&'a Place>,
    /// The notes that have been passed.
    pub reached: FixedBitSet,
    pub logs: Option<Logs>,
}

/// The notes on the way to each result.
#[derive(Default)]
pub struct Logs {
    pub present: Vec<u32>,
    pub of_successors: Vec<Vec<u32>>,
    /// Of the first failed assertion or run-time error.
    pub of_failure: Option<Vec<u32>>,
}

impl<'a> Vm<'a> {
    pub fn new(machine: &'a Machine, cancellation: &'a Cancellation) -> Box<Self> {
        let mut vm = Box::new(Self {
            memory: [0; MEMORY + PIECE],
            registers: [0; REGISTERS],
            machine,
            outer: Vec::new(),
            saved: States::new(machine.width()),
            loops: Loops::new(cancellation),
            findings: Findings::empty(),
            newcomers: Vec::new(),
            endless: None,
            reached: FixedBitSet::with_capacity(machine.notes().len()),
            logs: None,
        });
        for (register, &value) in vm.registers.iter_mut().rev().zip(&machine.code.constants) {
            *register = value;
        }
        vm
    }

    /// Puts out the first state, unless it has a newcomer.
    pub fn start(&mut self, out: &mut States) {
        self.load(&vec![0; self.machine.width()]);
        let counter = self.machine.layout.turn;
        let nobody = Slot {
            counter,
            first_spot: 0,
            bytes: 0..0,
        };
        self.run_slots(&[nobody], &[self.machine.code.start], false, out);
    }

    #[inline]
    pub fn load(&mut self, state: &[u8]) {
        self.memory[..state.len()].copy_from_slice(state);
    }

    pub fn state(&self) -> &[u8] {
        &self.memory[..self.machine.width()]
    }

    /// Puts out successors of the state that is loaded, and leaves that as it was. False if no step was executable.
    #[inline]
    pub fn expand(&mut self, entries: Entries, out: &mut States) -> bool {
        let Machine { layout, code, .. } = self.machine;
        match entries {
            Entries::Claim => self.run_slots(layout.claim.as_slice(), &code.entries, false, out),
            Entries::Ample => self.run_slots(&layout.slots, &code.ample, true, out),
            Entries::Chased => self.run_slots(&layout.slots, &code.chased, true, out),
            Entries::All => {
                self.with_timeout(|vm| vm.run_slots(&layout.slots, &code.entries, false, out))
            }
        }
    }

    /// Tries again with `timeout` true, if the first attempt gives false.
    #[inline]
    fn with_timeout(&mut self, mut attempt: impl FnMut(&mut Self) -> bool) -> bool {
        let timeout = self.machine.layout.timeout;
        attempt(self)
            || timeout != ZERO && {
                self.memory[timeout as usize] = 1;
                let has_moved = attempt(self);
                self.memory[timeout as usize] = 0;
                has_moved
            }
    }

    #[inline(never)]
    fn run_slots(
        &mut self,
        slots: &[Slot],
        entries: &[Target],
        stops_at_first: bool,
        out: &mut States,
    ) -> bool {
        self.loops.reset();
        self.saved.clear();
        self.saved.push_from(&self.memory);
        let mut has_moved = false;
        for slot in slots {
            let entry = entries[slot.first_spot + slot.counter.get(&self.memory)];
            if entry != NO_ENTRY {
                has_moved |= self.run::<false>(entry, out);
                if has_moved && stops_at_first {
                    break;
                }
            }
        }
        has_moved
    }

    fn process_count(&self) -> usize {
        self.memory[COUNT as usize].into()
    }

    /// Passes the turn on from the processes that are not enabled. If all have had theirs and the state is
    /// accepting, a new round starts (Choueka's flags). So a cycle that passes a state with no turn is weakly fair.
    pub fn pass_turn(&mut self, is_accepting: bool) {
        let counter = self.machine.layout.turn;
        let turn = counter.get(&self.memory);
        if turn == 0 && !is_accepting {
            return;
        }
        let mut waited_for = None;
        let first = turn.max(1) - 1;
        self.with_timeout(|vm| {
            waited_for = (first..vm.process_count()).find(|&pid| vm.can_move(pid));
            waited_for.is_some() || (0..first).any(|pid| vm.can_move(pid))
        });
        counter.set(&mut self.memory, waited_for.map_or(0, |pid| pid + 1));
    }
}

impl Machine {
    fn marks_at(&self, slot: &Slot, state: &[u8]) -> Marks {
        self.code.marks[slot.first_spot + slot.counter.get_in(state)]
    }

    pub fn is_valid_end(&self, state: &[u8]) -> bool {
        let mut slots = self.layout.slots.iter();
        slots.all(|slot| self.marks_at(slot, state).contains(Marks::END))
    }

    pub fn has_process_at(&self, mark: Marks, state: &[u8]) -> bool {
        let mut slots = self.layout.slots.iter();
        slots.any(|slot| self.marks_at(slot, state).contains(mark))
    }

    pub fn is_claim_accepting(&self, state: &[u8]) -> bool {
        let claim = self.layout.claim.as_ref();
        claim.is_some_and(|slot| self.marks_at(slot, state).contains(Marks::ACCEPT))
    }

    /// Whether fairness waits for no process.
    pub fn is_between_rounds(&self, state: &[u8]) -> bool {
        self.layout.turn.get_in(state) == 0
    }
}
