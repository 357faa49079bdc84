//! The instructions on channels.

use super::{Choice, Vm};
use crate::machine::code::{CHANNEL, MESSAGE, Offer, PLACE, QUEUE, Register, Target};
use crate::machine::memory::Queue;

impl<'a> Vm<'a> {
    #[inline(always)]
    pub(super) fn queue(&self, register: Register) -> &'a Queue {
        &self.machine.layout.queues[self.get(register) as usize]
    }

    /// The queue of the channel with this number, if that exists.
    pub(super) fn resolve(&self, channel: i32) -> Option<usize> {
        let layout = &self.machine.layout;
        let exists = |&queue: &usize| {
            let owner = layout.queues[queue].owner;
            owner.is_none_or(|owner| {
                self.frame_of(layout.frames[owner].instance.pid as i32) == Some(owner)
            })
        };
        layout
            .channels
            .get(channel as usize)?
            .iter()
            .copied()
            .find(exists)
    }

    /// Whether there is a message at this place. None for a run-time error.
    #[inline]
    pub(super) fn peek(
        &mut self,
        queue: Register,
        place: usize,
        to: Register,
        count: usize,
        is_poll: bool,
    ) -> Option<bool> {
        let queue = self.queue(queue);
        if place >= queue.length.get(&self.memory) {
            return (!is_poll || queue.capacity > 0).then_some(false);
        }
        if !is_poll && count != queue.fields.len() {
            return None;
        }
        let start = (queue.start + place * queue.message_bytes) as u16;
        for (index, (field, _)) in queue.fields.get(..count)?.iter().enumerate() {
            self.set(
                to + index as Register,
                field.width.load(&self.memory, start + field.address),
            );
        }
        Some(true)
    }

    pub(super) fn remove(&mut self, queue: Register) {
        let queue = self.queue(queue);
        let length = queue.length.get(&self.memory);
        let start = queue.start + self.get(PLACE) as usize * queue.message_bytes;
        let end = queue.start + length * queue.message_bytes;
        self.memory
            .copy_within(start + queue.message_bytes..end, start);
        self.memory[end - queue.message_bytes..end].fill(0);
        queue.length.set(&mut self.memory, length - 1);
    }

    #[inline(always)]
    fn cut_message(&mut self, queue: &Queue) {
        for (value, (_, scalar)) in self.registers[MESSAGE as usize..]
            .iter_mut()
            .zip(&queue.fields)
        {
            *value = scalar.cut(*value);
        }
    }

    pub(super) fn append(&mut self, queue: Register, is_sorted: bool) {
        let queue = self.queue(queue);
        self.cut_message(queue);
        let message = &self.registers[MESSAGE as usize..][..queue.fields.len()];
        let length = queue.length.get(&self.memory);
        let start_of = |place: usize| queue.start + place * queue.message_bytes;
        let mut start = start_of(length);
        if is_sorted {
            let is_greater = |&other: &usize| {
                let fields = queue.fields.iter();
                let values = fields
                    .map(|(field, _)| field.width.load(&self.memory, other as u16 + field.address));
                values.gt(message.iter().copied())
            };
            start = (0..length).map(start_of).find(is_greater).unwrap_or(start);
            self.memory
                .copy_within(start..start_of(length), start + queue.message_bytes);
        }
        for (&value, (field, _)) in message.iter().zip(&queue.fields) {
            field
                .width
                .store(&mut self.memory, start as u16 + field.address, value);
        }
        queue.length.set(&mut self.memory, length + 1);
    }

    /// The code of the next edge that may take the offer, or else what follows the offer.
    #[inline(always)]
    pub(super) fn next_receiver(&mut self, offer: &Offer, choice: &mut Choice) -> Target {
        let code = &self.machine.code;
        let channel = offer.channel.unwrap_or(self.get(CHANNEL));
        loop {
            while choice.receiver < choice.receiver_limit {
                let receiver = &code.receivers[choice.receiver as usize];
                choice.receiver += 1;
                if receiver.channel.is_none_or(|own| own == channel) {
                    if let Some(channel) = offer.channel {
                        self.set(CHANNEL, channel);
                        self.set(
                            QUEUE,
                            self.machine.layout.channels[channel as usize][0] as i32,
                        );
                    }
                    self.cut_message(self.queue(QUEUE));
                    choice.next = offer.again;
                    return receiver.code;
                }
            }
            let Some(&(counter, first_spot)) = offer.partners.get(choice.partner as usize) else {
                choice.partner = 0;
                return offer.exhausted;
            };
            choice.partner += 1;
            let receivers = &code.spots[first_spot + counter.get(&self.memory)].receivers;
            choice.receiver = receivers.start;
            choice.receiver_limit = receivers.end;
        }
    }
}
