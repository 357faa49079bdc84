//! Code for the test and the effect of a statement.

use super::Compiler;
use crate::machine::code::{MESSAGE, Op, PLACE, Register, Target};
use crate::machine::memory::COUNT;
use crate::program::{Action, Expression, Features, Predefined};

impl Compiler<'_> {
    /// Jumps if the statement is blocked. A send to a rendezvous channel is a run-time error here.
    pub fn test(&mut self, action: &Action, blocked: Target) {
        match action {
            Action::Condition(condition) => self.jump_if(condition, false, blocked),
            Action::Exit => {
                if let Some(frame) = self.frame {
                    let is_youngest = |count| count == frame.instance.pid as i32 + 1;
                    self.jump_unless_byte(COUNT, is_youngest, blocked);
                }
            }
            Action::Receive(receive) => {
                let queue = self.resolve(&receive.channel);
                self.find_message(receive, queue, PLACE, MESSAGE, blocked);
            }
            Action::Send(send) => {
                let queue = self.resolve(&send.channel);
                let is_rendezvous = self.is_rendezvous(&send.channel);
                let buffered = self.out.label();
                if is_rendezvous.is_none() {
                    self.out.emit(Op::JumpIfBuffered(buffered));
                }
                if is_rendezvous != Some(false) {
                    self.out.emit(Op::Fault);
                }
                self.out.bind(buffered);
                self.out.emit(Op::JumpIfFull {
                    queue,
                    target: blocked,
                });
            }
            Action::Else
            | Action::Assign(_)
            | Action::Assert(_)
            | Action::Print(..)
            | Action::Run { .. }
            | Action::SetPriority { .. } => (),
        }
    }

    /// It finds the registers as the test left them.
    pub fn effect(&mut self, action: &Action) {
        let free = self.out.free;
        match action {
            Action::Condition(_) | Action::Else => (),
            Action::Assign(pairs) => {
                for (target, value) in pairs {
                    self.assign(target, value);
                }
            }
            Action::Assert(claim) => {
                let holds = self.out.label();
                self.jump_if(claim, true, holds);
                self.out.emit(Op::Fail);
                self.out.bind(holds);
            }
            Action::Print(_, arguments) => {
                for argument in arguments {
                    if self.subject.program.may_fault(argument) {
                        self.compute(MESSAGE, argument);
                    }
                }
            }
            Action::Send(send) => {
                self.compose_message(send);
                let queue = self.own_queue(&send.channel);
                self.out.emit(Op::Append {
                    queue,
                    is_sorted: send.is_sorted,
                });
            }
            Action::Receive(receive) => {
                if !receive.keeps {
                    let queue = self.own_queue(&receive.channel);
                    self.out.emit(Op::Remove { queue });
                }
                self.store_message(receive);
            }
            Action::Run {
                proctype,
                arguments,
                priority,
                result,
            } => {
                self.create(*proctype, arguments, *priority);
                if let Some(target) = result {
                    self.assign(target, &Expression::Predefined(Predefined::Pid));
                }
            }
            Action::SetPriority { process, priority } => {
                let pid = self.value(process);
                let from = self.value(priority);
                self.check_process(pid);
                self.set_priority(pid, from);
            }
            Action::Exit => self.exit(),
        }
        self.out.free = free;
    }

    pub fn set_priority(&mut self, index: Register, from: Register) {
        let priorities = self.layout.priorities;
        self.out.emit(Op::StoreByteAt {
            from,
            address: priorities.address,
            index,
            length: priorities.cells,
        });
    }

    fn exit(&mut self) {
        let Some(frame) = self.frame else {
            return;
        };
        let pid = frame.instance.pid;
        let bytes = &self.layout.slots[pid].bytes;
        self.out.emit(Op::Clear {
            address: bytes.start,
            bytes: bytes.end - bytes.start,
        });
        self.set_byte(COUNT, pid);
        if self.uses(Features::PRIORITIES) {
            self.set_byte(self.layout.priorities.address_of(pid), 0);
        }
    }
}
