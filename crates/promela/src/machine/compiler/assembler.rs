//! Labels, registers and the growing code.

use crate::machine::TooLarge;
use crate::machine::code::{Code, FIRST_TEMPORARY, NO_ENTRY, Op, REGISTERS, Register, Target};
use hashbrown::HashMap;
use indexmap::IndexSet;

const MAX_OPS: usize = 1 << 25;

pub struct Assembler {
    pub code: Code,
    /// Of each label, once it is bound.
    addresses: Vec<Option<usize>>,
    last_bound: usize,
    constants: IndexSet<i32>,
    tables: HashMap<Vec<i32>, u32>,
    /// The first free register. Setting it back frees the later ones.
    pub free: Register,
}

impl Assembler {
    pub fn new() -> Self {
        Self {
            code: Code {
                ops: vec![Op::Done],
                temporaries_end: FIRST_TEMPORARY.into(),
                ..Code::default()
            },
            addresses: vec![Some(NO_ENTRY as usize)],
            last_bound: 0,
            constants: IndexSet::new(),
            tables: HashMap::new(),
            free: FIRST_TEMPORARY,
        }
    }

    pub fn emit(&mut self, op: Op) {
        self.code.ops.push(op);
    }

    pub fn here(&self) -> usize {
        self.code.ops.len()
    }

    pub fn label(&mut self) -> Target {
        self.addresses.push(None);
        self.addresses.len() as Target - 1
    }

    pub fn is_bound(&self, label: Target) -> bool {
        self.addresses[label as usize].is_some()
    }

    /// Drops a jump to the very next instruction.
    pub fn bind(&mut self, label: Target) {
        if self.last_bound < self.here() {
            self.code
                .ops
                .pop_if(|last| matches!(last, Op::Jump(target) if *target == label));
        }
        self.last_bound = self.here();
        self.addresses[label as usize] = Some(self.here());
    }

    pub fn bound_label(&mut self) -> Target {
        let label = self.label();
        self.bind(label);
        label
    }

    /// Gives the first of so many.
    pub fn temporaries(&mut self, count: usize) -> Register {
        let first = self.free;
        self.code.temporaries_end = self.code.temporaries_end.max(first as usize + count);
        self.free = first.saturating_add(count as Register);
        first
    }

    pub fn constant(&mut self, value: i32) -> Register {
        (REGISTERS - 1).wrapping_sub(self.constants.insert_full(value).0) as Register
    }

    /// Where a constant array starts.
    pub fn table(&mut self, values: &[i32]) -> u32 {
        *self.tables.entry_ref(values).or_insert_with(|| {
            self.code.tables.extend(values);
            (self.code.tables.len() - values.len()) as u32
        })
    }

    pub fn check_size(&self) -> Result<(), TooLarge> {
        if self.here() > MAX_OPS || self.code.temporaries_end + self.constants.len() > REGISTERS {
            let limit = format!(
                "its processes may have {MAX_OPS} instructions, and about 60000 different numbers"
            );
            return Err(TooLarge(limit));
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Code, TooLarge> {
        self.check_size()?;
        let mut code = self.code;
        let address =
            |label: Target| self.addresses[label as usize].expect("each label is bound") as Target;
        for op in &mut code.ops {
            op.retarget(address);
        }
        let entries = [&mut code.entries, &mut code.ample, &mut code.chased]
            .into_iter()
            .flatten();
        let spots = code
            .spots
            .iter_mut()
            .flat_map(|spot| [&mut spot.past_priority, &mut spot.past_provided]);
        let receivers = code.receivers.iter_mut().map(|receiver| &mut receiver.code);
        let offers = code.offers.iter_mut();
        let offers = offers.flat_map(|offer| {
            [
                &mut offer.again,
                &mut offer.sender_move,
                &mut offer.exhausted,
            ]
        });
        let tests = code.tests.iter_mut().map(|(_, next)| next);
        for label in entries
            .chain(spots)
            .chain(receivers)
            .chain(offers)
            .chain(tests)
            .chain([&mut code.start])
        {
            *label = address(*label);
        }
        code.constants = self.constants.into_iter().collect();
        Ok(code)
    }
}
