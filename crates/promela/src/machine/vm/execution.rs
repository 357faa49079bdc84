//! The loop over instructions.

use super::{Choice, Findings, Vm};
use crate::machine::States;
use crate::machine::code::{Op, Operands, QUEUE, Register, Target};

impl Vm<'_> {
    #[inline(always)]
    pub(super) fn get(&self, register: Register) -> i32 {
        self.registers[register as usize]
    }

    #[inline(always)]
    pub(super) fn set(&mut self, register: Register, value: i32) {
        self.registers[register as usize] = value;
    }

    #[inline(always)]
    fn apply(
        &mut self,
        Operands { to, left, right }: Operands,
        operator: impl Fn(i32, i32) -> i32,
    ) {
        self.set(to, operator(self.get(left), self.get(right)));
    }

    /// Whether the code at `entry` finds an executable edge. If it only `PROBES`, it takes none.
    ///
    /// This is one function, since the search spends most of its time here, and `at` and `choice` must stay in registers.
    #[inline(always)]
    pub(super) fn run<const PROBES: bool>(&mut self, entry: Target, out: &mut States) -> bool {
        let machine = self.machine;
        let ops = &machine.code.ops[..];
        let mut at = entry as usize;
        let mut choice = Choice {
            log_length: self.log_length(),
            ..Choice::default()
        };
        let mut sender_move = 0;

        macro_rules! backtrack {
            () => {{
                self.saved.copy_last_to(&mut self.memory);
                if let Some(logs) = &mut self.logs {
                    logs.present.truncate(choice.log_length as usize);
                }
                at = choice.next as usize;
                continue;
            }};
        }
        macro_rules! fault {
            () => {{
                if PROBES {
                    return true;
                }
                choice.has_moved = true;
                choice.next = self.fault(at - 1).unwrap_or(choice.next);
                backtrack!()
            }};
        }
        macro_rules! checked {
            ($index:expr, $length:expr) => {{
                let index = self.get($index) as u32;
                if index >= $length as u32 {
                    fault!()
                }
                index
            }};
        }
        macro_rules! jump_if {
            ($condition:expr, $target:expr) => {
                if $condition {
                    // Without this the compiler selects the target with no branch, and the next dispatch must wait for the test.
                    std::hint::black_box(());
                    at = $target as usize;
                }
            };
        }

        loop {
            let op = &ops[at];
            at += 1;
            match *op {
                Op::Copy { to, from } => self.set(to, self.get(from)),
                Op::AddByte {
                    to,
                    sum,
                    address,
                    factor,
                } => {
                    let term = factor.wrapping_mul(self.memory[address as usize].into());
                    self.set(to, self.get(sum).wrapping_add(term));
                }
                Op::Load { to, address, width } => self.set(to, width.load(&self.memory, address)),
                Op::LoadByteAt {
                    to,
                    address,
                    index,
                    length,
                } => {
                    let address = address.wrapping_add(checked!(index, length) as u16);
                    self.set(to, self.memory[address as usize].into());
                }
                Op::LoadAt {
                    to,
                    address,
                    index,
                    length,
                    width,
                } => {
                    let address = address + checked!(index, length) as u16 * width as u16;
                    self.set(to, width.load(&self.memory, address));
                }
                Op::LoadConstantAt {
                    to,
                    start,
                    index,
                    length,
                } => {
                    let cell = start + checked!(index, length);
                    self.set(to, machine.code.tables[cell as usize]);
                }
                Op::StoreByteAt {
                    from,
                    address,
                    index,
                    length,
                } => {
                    let address = address.wrapping_add(checked!(index, length) as u16);
                    self.memory[address as usize] = self.get(from) as u8;
                }
                Op::StoreAt {
                    from,
                    address,
                    index,
                    length,
                    width,
                } => {
                    let address = address + checked!(index, length) as u16 * width as u16;
                    width.store(&mut self.memory, address, self.registers[from as usize]);
                }
                Op::Check { index, length } => _ = checked!(index, self.get(length)),
                Op::StoreByte { from, address } => {
                    self.memory[address as usize] = self.get(from) as u8
                }
                Op::Store {
                    from,
                    address,
                    width,
                } => width.store(&mut self.memory, address, self.registers[from as usize]),
                Op::IncreaseByte { address, by } => {
                    let byte = &mut self.memory[address as usize];
                    *byte = byte.wrapping_add(by);
                }
                Op::SetCounter { counter, value } => counter.set(&mut self.memory, value.into()),
                Op::Clear { address, bytes } => {
                    self.memory[address as usize..][..bytes as usize].fill(0)
                }

                Op::Add(operands) => self.apply(operands, i32::wrapping_add),
                Op::Subtract(operands) => self.apply(operands, i32::wrapping_sub),
                Op::Multiply(operands) => self.apply(operands, i32::wrapping_mul),
                Op::Divide(operands) | Op::Remainder(operands) if self.get(operands.right) == 0 => {
                    fault!()
                }
                Op::Divide(operands) => self.apply(operands, i32::wrapping_div),
                Op::Remainder(operands) => self.apply(operands, i32::wrapping_rem),
                Op::BitAnd(operands) => self.apply(operands, |left, right| left & right),
                Op::BitOr(operands) => self.apply(operands, |left, right| left | right),
                Op::BitXor(operands) => self.apply(operands, |left, right| left ^ right),
                Op::ShiftLeft(operands) => self.apply(operands, |left, right| left << (right & 31)),
                Op::ShiftRight(operands) => {
                    self.apply(operands, |left, right| left >> (right & 31))
                }
                Op::Equal(operands) => self.apply(operands, |left, right| (left == right).into()),
                Op::Unequal(operands) => self.apply(operands, |left, right| (left != right).into()),
                Op::Less(operands) => self.apply(operands, |left, right| (left < right).into()),
                Op::AtMost(operands) => self.apply(operands, |left, right| (left <= right).into()),

                Op::Jump(target) => at = target as usize,
                Op::JumpUnlessByte {
                    address,
                    least,
                    span,
                    target,
                } => {
                    jump_if!(
                        self.memory[address as usize].wrapping_sub(least) > span,
                        target
                    );
                }
                Op::JumpIfEqual {
                    left,
                    right,
                    target,
                } => jump_if!(self.get(left) == self.get(right), target),
                Op::JumpIfUnequal {
                    left,
                    right,
                    target,
                } => jump_if!(self.get(left) != self.get(right), target),
                Op::JumpIfLess {
                    left,
                    right,
                    target,
                } => jump_if!(self.get(left) < self.get(right), target),
                Op::JumpIfAtMost {
                    left,
                    right,
                    target,
                } => jump_if!(self.get(left) <= self.get(right), target),
                Op::JumpIfMoved(target) => jump_if!(choice.has_moved, target),

                Op::Take { .. } | Op::Accept { .. } if PROBES => return true,
                Op::Take { effect, next } => {
                    choice.has_moved = true;
                    choice.next = next;
                    at = effect as usize;
                }
                Op::Finish { counter, value } => {
                    counter.set(&mut self.memory, value.into());
                    self.put_out(out);
                    backtrack!()
                }
                Op::Done if PROBES => return false,
                Op::Done => {
                    let Some(outer) = self.outer.pop() else {
                        return choice.has_moved;
                    };
                    if !choice.has_moved {
                        self.put_out(out);
                    }
                    self.saved.pop();
                    choice = outer;
                    backtrack!()
                }
                Op::Branch | Op::Loop if self.loops.tick() && self.is_explored(at, choice) => {
                    backtrack!()
                }
                Op::Loop => (),
                Op::Branch => {
                    self.outer.push(choice);
                    self.saved.push_from(&self.memory);
                    choice = Choice {
                        log_length: self.log_length(),
                        serial: self.loops.ticks,
                        ..Choice::default()
                    };
                }
                Op::Round(number) => {
                    if let Err(finding) = self.loops.round() {
                        self.findings |= finding;
                        self.endless
                            .get_or_insert(&machine.code.d_step_loops[number as usize]);
                        backtrack!()
                    }
                }
                Op::Fail => self.fail(Findings::FAILED_ASSERTION),
                Op::Fault => fault!(),

                Op::Resolve { to, channel } => match self.resolve(self.get(channel)) {
                    Some(queue) => self.set(to, queue as i32),
                    None => fault!(),
                },
                Op::Length { to, queue } => {
                    self.set(to, self.queue(queue).length.get(&self.memory) as i32)
                }
                Op::JumpIfFull { queue, target } => {
                    let queue = self.queue(queue);
                    jump_if!(
                        queue.capacity > 0 && queue.length.get(&self.memory) == queue.capacity,
                        target
                    );
                }
                Op::JumpIfBuffered(target) => jump_if!(self.queue(QUEUE).capacity > 0, target),
                Op::CheckFields { queue, count } => {
                    if self.queue(queue).fields.len() != count as usize {
                        fault!()
                    }
                }
                Op::Peek {
                    queue,
                    place,
                    to,
                    count,
                    is_poll,
                    target,
                } => match self.peek(queue, self.get(place) as usize, to, count.into(), is_poll) {
                    Some(is_there) => jump_if!(!is_there, target),
                    None => fault!(),
                },
                Op::Remove { queue } => self.remove(queue),
                Op::Append { queue, is_sorted } => self.append(queue, is_sorted),
                Op::Offer(offer) => {
                    let offer = &machine.code.offers[offer as usize];
                    sender_move = offer.sender_move as usize;
                    at = self.next_receiver(offer, &mut choice) as usize;
                }
                Op::Accept { skip_to, limit } => {
                    choice.has_moved = true;
                    choice.receiver = skip_to;
                    choice.receiver_limit = limit;
                    std::mem::swap(&mut at, &mut sender_move);
                }
                Op::Return => at = sender_move,
                Op::Decline => at = choice.next as usize,

                Op::Spawn { proctype } => {
                    if !self.spawn(proctype as usize) {
                        backtrack!()
                    }
                }
                Op::Ask {
                    to,
                    argument,
                    question,
                } => {
                    let answer = self.answer(question, self.get(argument));
                    self.set(to, answer);
                }
                Op::Moved { pid } => self.note_turn(pid.into()),
                Op::Note(note) => {
                    self.reached.insert(note as usize);
                    if let Some(logs) = &mut self.logs {
                        logs.present.push(note);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn log_length(&self) -> u32 {
        self.logs
            .as_ref()
            .map_or(0, |logs| logs.present.len() as u32)
    }

    #[inline(always)]
    fn put_out(&mut self, out: &mut States) {
        out.push_from(&self.memory);
        if self.logs.is_some() {
            self.log_successor();
        }
    }

    #[cold]
    pub fn log_successor(&mut self) {
        if let Some(logs) = &mut self.logs {
            logs.of_successors.push(logs.present.clone());
        }
    }

    #[cold]
    fn fail(&mut self, finding: Findings) {
        self.findings |= finding;
        if let Some(logs) = &mut self.logs {
            logs.of_failure.get_or_insert_with(|| logs.present.clone());
        }
    }

    /// Gives where to go on, if the instruction is part of a test.
    #[cold]
    fn fault(&mut self, at: usize) -> Option<Target> {
        self.fail(Findings::FAULT);
        let tests = &self.machine.code.tests;
        let (code, next) = tests.get(tests.partition_point(|(code, _)| code.end <= at))?;
        code.contains(&at).then_some(*next)
    }
}
