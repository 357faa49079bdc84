//! The machine's memory, and the kinds of things in it.

use super::states::PIECE;
use crate::program::{ChannelType, Scalar};

/// The machine's memory: a state, and then room to set up a new process. An address can be no wider, and so needs no check.
pub const MEMORY: usize = 1 << 16;
pub type Memory = [u8; MEMORY + PIECE];
/// This byte is always zero.
pub const ZERO: u16 = u16::MAX;
/// The address of the number of processes.
pub const COUNT: u16 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Byte = 1,
    Short = 2,
    Int = 4,
}

impl Width {
    fn of(scalar: Scalar) -> Self {
        match scalar.bits + u32::from(!scalar.is_signed) {
            ..=9 => Self::Byte,
            10..=16 => Self::Short,
            _ => Self::Int,
        }
    }

    #[inline(always)]
    pub fn load(self, memory: &Memory, address: u16) -> i32 {
        let bytes = &memory[address as usize..][..4];
        match self {
            Self::Byte => bytes[0].into(),
            Self::Short => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::Int => i32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        }
    }

    #[inline(always)]
    pub fn store(self, memory: &mut Memory, address: u16, value: i32) {
        let bytes = &mut memory[address as usize..][..4];
        match self {
            Self::Byte => bytes[0] = value as u8,
            Self::Short => bytes[..2].copy_from_slice(&(value as i16).to_le_bytes()),
            Self::Int => bytes.copy_from_slice(&value.to_le_bytes()),
        }
    }
}

/// A number of up to two bytes. One that needs fewer has the others at the byte that is always zero.
#[derive(Clone, Copy, Debug)]
pub struct Counter {
    low: u16,
    high: u16,
}

impl Counter {
    /// Its address, if it is one byte.
    pub fn byte(self) -> Option<u16> {
        (self.high == ZERO).then_some(self.low)
    }

    #[inline(always)]
    pub fn get(self, memory: &Memory) -> usize {
        memory[self.low as usize] as usize | (memory[self.high as usize] as usize) << 8
    }

    /// From a state that is not in the machine's memory.
    pub fn get_in(self, state: &[u8]) -> usize {
        let byte = |address: u16| state.get(address as usize).map_or(0, |&byte| byte as usize);
        byte(self.low) | byte(self.high) << 8
    }

    #[inline(always)]
    pub fn set(self, memory: &mut Memory, value: usize) {
        memory[self.low as usize] = value as u8;
        memory[self.high as usize] = (value >> 8) as u8;
    }
}

/// The cells of a variable, or a field of a message.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub address: u16,
    pub width: Width,
    pub cells: u16,
}

impl Area {
    pub fn bytes(self) -> u16 {
        self.cells * self.width as u16
    }

    pub fn address_of(self, cell: usize) -> u16 {
        self.address + cell as u16 * self.width as u16
    }
}

/// A channel's messages, which are kept at its front. The room after them is zero.
pub struct Queue {
    pub length: Counter,
    pub capacity: usize,
    pub start: usize,
    pub message_bytes: usize,
    /// Their addresses count from the start of a message.
    pub fields: Vec<(Area, Scalar)>,
    /// The instance that declares it.
    pub owner: Option<usize>,
}

/// Hands out addresses. They may wrap, since the end is checked before any is used.
#[derive(Clone, Copy)]
pub struct Allocator(pub usize);

impl Allocator {
    pub fn bytes(&mut self, count: usize) -> u16 {
        self.0 += count;
        (self.0 - count) as u16
    }

    pub fn byte_if(&mut self, is_needed: bool) -> u16 {
        if is_needed { self.bytes(1) } else { ZERO }
    }

    pub fn counter(&mut self, most: usize) -> Counter {
        Counter {
            low: self.byte_if(most > 0),
            high: self.byte_if(most > 255),
        }
    }

    pub fn area(&mut self, scalar: Scalar, cells: usize) -> Area {
        let width = Width::of(scalar);
        Area {
            address: self.bytes(cells * width as usize),
            width,
            cells: cells as u16,
        }
    }

    pub fn queue(&mut self, of: &ChannelType, owner: Option<usize>) -> Queue {
        let mut message = Self(0);
        let fields = of
            .fields
            .iter()
            .map(|&field| (message.area(field, 1), field))
            .collect();
        Queue {
            length: self.counter(of.capacity),
            capacity: of.capacity,
            start: self.bytes(of.capacity * message.0).into(),
            message_bytes: message.0,
            fields,
            owner,
        }
    }
}
