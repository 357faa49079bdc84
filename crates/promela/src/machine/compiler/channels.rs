//! Code for the operations on channels.

use super::Compiler;
use crate::machine::code::{CHANNEL, MESSAGE, Op, Operands, PLACE, QUEUE, Register, Target};
use crate::program::{Expression, Features, Field, Receive, Send};

impl Compiler<'_> {
    pub fn fixed_queue(&self, channel: &Expression) -> Option<usize> {
        self.layout.fixed_queue(self.scope(), channel)
    }

    /// None if that is not known before the search.
    pub fn is_rendezvous(&self, channel: &Expression) -> Option<bool> {
        match self.fixed_queue(channel) {
            Some(queue) => Some(self.layout.queues[queue].capacity == 0),
            None => (!self.uses(Features::RENDEZVOUS)).then_some(false),
        }
    }

    /// The register with the queue of a channel within an expression.
    pub fn queue(&mut self, channel: &Expression) -> Register {
        if let Some(queue) = self.fixed_queue(channel) {
            return self.out.constant(queue as i32);
        }
        let channel = self.value(channel);
        let to = self.out.temporaries(1);
        self.out.emit(Op::Resolve { to, channel });
        to
    }

    /// The register with the queue of a statement's channel, once that has been resolved.
    pub fn own_queue(&mut self, channel: &Expression) -> Register {
        match self.fixed_queue(channel) {
            Some(queue) => self.out.constant(queue as i32),
            None => QUEUE,
        }
    }

    pub fn resolve(&mut self, channel: &Expression) -> Register {
        if self.fixed_queue(channel).is_none() {
            self.compute(CHANNEL, channel);
            self.out.emit(Op::Resolve {
                to: QUEUE,
                channel: CHANNEL,
            });
        }
        self.own_queue(channel)
    }

    pub fn jump_on_channel(&mut self, test: &Expression, truth: bool, target: Target) {
        let past = self.out.label();
        let (if_true, if_false) = if truth {
            (target, past)
        } else {
            (past, target)
        };
        match test {
            Expression::Poll(poll) => {
                let queue = self.queue(&poll.channel);
                let place = self.out.temporaries(1 + poll.fields.len());
                self.find_message(poll, queue, place, place.saturating_add(1), if_false);
                self.out.emit(Op::Jump(if_true));
            }
            Expression::IsFull(channel) => {
                let queue = self.queue(channel);
                self.out.emit(Op::JumpIfFull {
                    queue,
                    target: if_true,
                });
                self.out.emit(Op::Jump(if_false));
            }
            _ => unreachable!("these are all tests of a channel"),
        }
        self.out.bind(past);
    }

    /// Leaves the message in the registers from `to` on, and its place in `place`.
    pub fn find_message(
        &mut self,
        receive: &Receive,
        queue: Register,
        place: Register,
        to: Register,
        missing: Target,
    ) {
        self.compute(
            place,
            &Expression::Constant(if receive.is_random { -1 } else { 0 }),
        );
        let mut mismatch = missing;
        if receive.is_random {
            mismatch = self.out.bound_label();
            let right = self.out.constant(1);
            self.out.emit(Op::Add(Operands {
                to: place,
                left: place,
                right,
            }));
        }
        self.out.emit(Op::Peek {
            queue,
            place,
            to,
            count: receive.fields.len() as u16,
            is_poll: place != PLACE,
            target: missing,
        });
        self.match_message(receive, to, mismatch);
    }

    pub fn match_message(&mut self, receive: &Receive, message: Register, target: Target) {
        for (left, field) in (message..=Register::MAX).zip(&receive.fields) {
            if let Field::Match(wanted) = field {
                let free = self.out.free;
                let right = self.value(wanted);
                self.out.emit(Op::JumpIfUnequal {
                    left,
                    right,
                    target,
                });
                self.out.free = free;
            }
        }
    }

    pub fn store_message(&mut self, receive: &Receive) {
        for (from, field) in (MESSAGE..).zip(&receive.fields) {
            if let Field::Store(target) = field {
                self.store(target, from);
            }
        }
    }

    pub fn check_fields(&mut self, channel: &Expression, count: usize) {
        match self.fixed_queue(channel) {
            Some(queue) if self.layout.queues[queue].fields.len() == count => (),
            Some(_) => self.out.emit(Op::Fault),
            None => self.out.emit(Op::CheckFields {
                queue: QUEUE,
                count: count as u16,
            }),
        }
    }

    pub fn compose_message(&mut self, send: &Send) {
        self.check_fields(&send.channel, send.fields.len());
        for (to, field) in (MESSAGE..).zip(&send.fields) {
            self.compute(to, field);
        }
    }
}
