//! Code that loads and stores.

use super::Compiler;
use super::expressions::Sum;
use crate::machine::code::{Op, Operands, Question, Register};
use crate::machine::layout::Storage;
use crate::machine::memory::{Area, Width};
use crate::program::{Expression, Reference};

/// A cell of a variable.
enum Cell {
    Fixed(usize),
    /// The `index` counts from the cell `first`, and is still to be checked against the `length`.
    Indexed {
        first: usize,
        index: Register,
        length: usize,
    },
}

impl Compiler<'_> {
    /// The address of a cell that is a byte, and needs no index.
    pub fn byte_cell(&self, reference: &Reference) -> Option<u16> {
        let cell =
            reference.cell(&self.subject.program.variables[reference.variable].dimensions)?;
        match *self.storage(reference.variable) {
            Storage::Memory(area) if area.width == Width::Byte => Some(area.address_of(cell)),
            _ => None,
        }
    }

    fn cell(&mut self, reference: &Reference) -> Cell {
        let variable = &self.subject.program.variables[reference.variable];
        if let Some(cell) = reference.cell(&variable.dimensions) {
            return Cell::Fixed(cell);
        }
        if let [only] = &reference.indices[..] {
            let index = self.value(only);
            return Cell::Indexed {
                first: 0,
                index,
                length: variable.cells(),
            };
        }
        let to = self.out.temporaries(1);
        let mut first = 0;
        let mut sum = self.out.constant(0);
        let mut stride = variable.cells();
        for (index, &length) in reference.indices.iter().zip(&variable.dimensions) {
            stride /= length;
            if let Some(fixed) = index
                .constant()
                .filter(|fixed| (0..length as i32).contains(fixed))
            {
                first += fixed as usize * stride;
                continue;
            }
            let index = self.value(index);
            let length = self.out.constant(length as i32);
            let right = self.out.constant(stride as i32);
            let scaled = self.out.temporaries(1);
            self.out.emit(Op::Check { index, length });
            self.out.emit(Op::Multiply(Operands {
                to: scaled,
                left: index,
                right,
            }));
            self.out.emit(Op::Add(Operands {
                to,
                left: sum,
                right: scaled,
            }));
            sum = to;
        }
        Cell::Indexed {
            first,
            index: to,
            length: variable.cells() - first,
        }
    }

    fn check(&mut self, cell: Cell) {
        if let Cell::Indexed { index, length, .. } = cell {
            let length = self.out.constant(length as i32);
            self.out.emit(Op::Check { index, length });
        }
    }

    pub fn load(&mut self, to: Register, reference: &Reference, storage: &Storage) {
        let op = match (storage, self.cell(reference)) {
            (Storage::Memory(area), Cell::Fixed(cell)) => Op::Load {
                to,
                address: area.address_of(cell),
                width: area.width,
            },
            (
                Storage::Memory(area),
                Cell::Indexed {
                    first,
                    index,
                    length,
                },
            ) => {
                let address = area.address_of(first);
                let length = length as u16;
                match area.width {
                    Width::Byte => Op::LoadByteAt {
                        to,
                        address,
                        index,
                        length,
                    },
                    width => Op::LoadAt {
                        to,
                        address,
                        index,
                        length,
                        width,
                    },
                }
            }
            (Storage::Constant(values), Cell::Fixed(cell)) => Op::Copy {
                to,
                from: self.out.constant(values[cell]),
            },
            (
                Storage::Constant(values),
                Cell::Indexed {
                    first,
                    index,
                    length,
                },
            ) => Op::LoadConstantAt {
                to,
                start: self.out.table(values) + first as u32,
                index,
                length: length as u32,
            },
            (Storage::Nowhere, cell) => {
                self.check(cell);
                Op::Copy {
                    to,
                    from: self.out.constant(0),
                }
            }
        };
        self.out.emit(op);
    }

    /// Tries each instance that may be that process.
    pub fn load_remote(&mut self, to: Register, pid: &Expression, reference: &Reference) {
        let owner = self.subject.program.variables[reference.variable].owner;
        let argument = self.value(pid);
        let left = self.out.temporaries(1);
        self.ask(left, argument, Question::Frame);
        self.compute(to, &Expression::Constant(0));
        for (index, frame) in self.layout.frames.iter().enumerate() {
            let may_be = pid
                .constant()
                .is_none_or(|pid| pid == frame.instance.pid as i32);
            if may_be && Some(frame.instance.proctype) == owner {
                let free = self.out.free;
                let target = self.out.label();
                let right = self.out.constant(index as i32);
                self.out.emit(Op::JumpIfUnequal {
                    left,
                    right,
                    target,
                });
                self.load(
                    to,
                    reference,
                    self.layout.storage(Some(frame), reference.variable),
                );
                self.out.bind(target);
                self.out.free = free;
            }
        }
    }

    pub fn assign(&mut self, target: &Reference, value: &Expression) {
        let scalar = self.subject.program.variables[target.variable].scalar;
        let Sum { constant, terms } = Sum::of(value);
        if let (Some(address), [(1, old)], 8) = (self.byte_cell(target), &terms[..], scalar.bits)
            && self.byte(old) == Some(address)
        {
            return self.out.emit(Op::IncreaseByte {
                address,
                by: constant as u8,
            });
        }
        let free = self.out.free;
        match value.constant() {
            Some(value) => {
                let from = self.out.constant(scalar.cut(value));
                self.store_cut(target, from);
            }
            None => {
                let from = self.value(value);
                self.store(target, from);
            }
        }
        self.out.free = free;
    }

    pub fn store(&mut self, target: &Reference, mut from: Register) {
        let free = self.out.free;
        let scalar = self.subject.program.variables[target.variable].scalar;
        if !scalar.is_signed && !matches!(scalar.bits, 8 | 32) {
            let operands = Operands {
                to: self.out.temporaries(1),
                left: from,
                right: self.out.constant(scalar.cut(-1)),
            };
            self.out.emit(Op::BitAnd(operands));
            from = operands.to;
        }
        self.store_cut(target, from);
        self.out.free = free;
    }

    /// Stores a value that needs no more cutting than the width of its cell gives.
    fn store_cut(&mut self, target: &Reference, from: Register) {
        let op = match (&*self.storage(target.variable), self.cell(target)) {
            (Storage::Memory(area), Cell::Fixed(cell)) => return self.store_in(*area, cell, from),
            (
                Storage::Memory(area),
                Cell::Indexed {
                    first,
                    index,
                    length,
                },
            ) => {
                let address = area.address_of(first);
                let length = length as u16;
                match area.width {
                    Width::Byte => Op::StoreByteAt {
                        from,
                        address,
                        index,
                        length,
                    },
                    width => Op::StoreAt {
                        from,
                        address,
                        index,
                        length,
                        width,
                    },
                }
            }
            (_, cell) => return self.check(cell),
        };
        self.out.emit(op);
    }

    pub fn store_in(&mut self, area: Area, cell: usize, from: Register) {
        let address = area.address_of(cell);
        self.out.emit(match area.width {
            Width::Byte => Op::StoreByte { from, address },
            width => Op::Store {
                from,
                address,
                width,
            },
        });
    }

    pub fn set_byte(&mut self, address: u16, value: usize) {
        let from = self.out.constant(value as i32);
        self.out.emit(Op::StoreByte { from, address });
    }

    pub fn clear(&mut self, area: Area) {
        if area.cells == 1 {
            let zero = self.out.constant(0);
            self.store_in(area, 0, zero);
        } else {
            self.out.emit(Op::Clear {
                address: area.address,
                bytes: area.bytes(),
            });
        }
    }
}
