//! Code for the two halves of a rendezvous.

use super::locations::Automaton;
use crate::machine::code::{CHANNEL, MESSAGE, Offer, Op, Receiver, Role, Target};
use crate::machine::reduction::Ampleness;
use crate::program::{Action, Edge, Expression, Receive};
use std::ops::Range;

impl Automaton<'_, '_> {
    pub fn may_offer(&self, edge: &Edge) -> bool {
        match self.body.action(edge) {
            Action::Send(send) => {
                edge.d_step.is_none() && self.compiler.is_rendezvous(&send.channel) != Some(false)
            }
            _ => false,
        }
    }

    /// The number of a channel that is sure to exist.
    fn fixed_number(&self, channel: &Expression) -> Option<i32> {
        self.compiler.fixed_queue(channel).and(channel.constant())
    }

    /// Offers the message to each receiver, and then goes to `exhausted`. True if the channel may be buffered, and the code for that must follow.
    pub fn offer(&mut self, at: usize, index: usize, exhausted: Target) -> bool {
        let edge = &self.body.locations[at].edges[index];
        let Action::Send(send) = self.body.action(edge) else {
            return true;
        };
        let channel = self.fixed_number(&send.channel);
        let buffered = self.compiler.out.label();
        let again = self.compiler.out.bound_label();
        self.compiler.resolve(&send.channel);
        if channel.is_none() {
            self.emit(Op::JumpIfBuffered(buffered));
        }
        self.compiler.compose_message(send);
        let pid = self.pid();
        let out = &mut self.compiler.out;
        out.emit(Op::Offer(out.code.offers.len() as u32));
        let sender_move = out.bound_label();
        out.code.offers.push(Offer {
            channel,
            pid,
            partners: Vec::new(),
            again,
            sender_move,
            exhausted,
        });
        self.announce(at, index, Role::Mover);
        self.clear_dead(at, edge);
        let stop = self.run_on(edge.target);
        self.set_counter(stop);
        self.emit(Op::Return);
        self.compiler.out.bind(buffered);
        channel.is_none()
    }

    /// Takes the sender's next steps too, while they are independent and cannot go wrong. Gives the location after them.
    fn run_on(&mut self, mut at: usize) -> usize {
        while let [edge] = &self.body.locations[at].edges[..] {
            let action = self.body.action(edge);
            let program = self.compiler.subject.program;
            let is_sure = action.never_blocks()
                && !matches!(action, Action::Assert(_))
                && !action
                    .expressions()
                    .into_iter()
                    .any(|part| program.may_fault(part))
                && action
                    .targets()
                    .iter()
                    .all(|target| target.indices.is_empty());
            if !is_sure
                || edge.d_step.is_some()
                || self.body.provided.is_some()
                || self.ampleness(at) != Ampleness::Ample
            {
                break;
            }
            self.announce(at, 0, Role::Deferred);
            self.compiler.effect(action);
            self.clear_dead(at, edge);
            at = edge.target;
        }
        at
    }

    /// Adds the edges of a location that may be the second half of a rendezvous.
    pub fn receivers(&mut self, at: usize) -> Range<u32> {
        let body = self.body;
        let edges = body.locations[at].edges.iter().enumerate();
        let edges = edges.filter_map(|(index, edge)| match body.action(edge) {
            Action::Receive(receive)
                if self.compiler.is_rendezvous(&receive.channel) != Some(false) =>
            {
                Some((index, edge, receive))
            }
            _ => None,
        });
        let edges: Vec<(usize, &Edge, &Receive)> = edges.collect();
        let first = self.compiler.out.code.receivers.len();
        for (position, &(index, edge, receive)) in edges.iter().enumerate() {
            let end_of = |is_with: &dyn Fn(&Edge) -> bool| {
                let later = edges[position + 1..]
                    .iter()
                    .take_while(|(_, other, _)| is_with(other));
                (first + position + 1 + later.count()) as u32
            };
            let accept = Op::Accept {
                skip_to: end_of(&|other| edge.d_step.is_some() && other.d_step == edge.d_step),
                limit: end_of(&|other| other.rank == edge.rank),
            };
            self.receiver(at, index, receive, accept);
        }
        first as u32..(first + edges.len()) as u32
    }

    fn receiver(&mut self, at: usize, index: usize, receive: &Receive, accept: Op) {
        let target = self.compiler.out.bound_label();
        self.emit(Op::Decline);
        let receiver = Receiver {
            channel: self.fixed_number(&receive.channel),
            pid: self.pid(),
            code: self.compiler.out.bound_label(),
        };
        if receiver.channel.is_none() {
            let left = self.compiler.out.temporaries(1);
            self.compiler.compute(left, &receive.channel);
            self.compiler.out.free = left;
            self.emit(Op::JumpIfUnequal {
                left,
                right: CHANNEL,
                target,
            });
        }
        self.compiler.out.code.receivers.push(receiver);
        self.test_provided(target);
        self.compiler
            .check_fields(&receive.channel, receive.fields.len());
        self.compiler.match_message(receive, MESSAGE, target);
        self.emit(accept);
        self.announce(at, index, Role::Receiver);
        self.compiler.store_message(receive);
        self.leave(at, &self.body.locations[at].edges[index]);
    }
}
