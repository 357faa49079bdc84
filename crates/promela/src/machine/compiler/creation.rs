//! Code that starts processes. A new one is set up beside the state, since its slot and its instance are not yet known.

use super::Compiler;
use crate::machine::code::{CHANNEL, MESSAGE, Op, Operands, Question};
use crate::machine::layout::{Storage, channel_count, global_values};
use crate::machine::memory::COUNT;
use crate::program::{
    Expression, Features, Initial, MAX_CHANNELS, MAX_PROCESSES, Predefined, Reference, Variable,
};

/// The reference to one cell of a variable.
fn reference_to(number: usize, variable: &Variable, cell: usize) -> Reference {
    let mut stride = variable.cells();
    let indices = variable.dimensions.iter().map(|length| {
        stride /= length;
        Expression::Constant((cell / stride % length) as i32)
    });
    Reference {
        variable: number,
        indices: indices.collect(),
    }
}

impl Compiler<'_> {
    /// Sets up the first state, from one that is all zero.
    pub fn start(&mut self) {
        let program = self.subject.program;
        self.out.code.start = self.out.bound_label();
        let effect = self.out.label();
        let next = self.out.label();
        self.out.emit(Op::Take { effect, next });
        self.out.bind(next);
        self.out.emit(Op::Done);
        self.out.bind(effect);
        let mut channels = 0;
        for (number, variable) in program.globals() {
            if let Storage::Memory(area) = self.layout.globals[number]
                && self.subject.liveness.matters_at_start(None, number)
            {
                let values = global_values(variable, channels).into_iter().enumerate();
                for (cell, value) in values.filter(|(_, value)| *value != 0) {
                    let from = self.out.constant(value);
                    self.store_in(area, cell, from);
                }
            }
            channels += channel_count(variable);
        }
        for &(proctype, priority) in &program.active {
            self.create(proctype, &[], priority);
        }
        let (counter, value) = match &self.layout.claim {
            Some(claim) => (claim.counter, 1),
            None => (self.layout.turn, 0),
        };
        self.out.emit(Op::Finish { counter, value });
    }

    pub fn create(&mut self, proctype: usize, arguments: &[Expression], priority: u8) {
        let program = self.subject.program;
        let free = self.out.free;
        for (to, argument) in (MESSAGE..).zip(arguments) {
            self.compute(to, argument);
        }
        let pid = self.value(&Expression::Predefined(Predefined::ProcessCount));
        let length = self.out.constant(MAX_PROCESSES as i32);
        self.out.emit(Op::Check { index: pid, length });
        self.ask(CHANNEL, CHANNEL, Question::ChannelCount);
        self.out.emit(Op::IncreaseByte {
            address: COUNT,
            by: 1,
        });
        if self.uses(Features::PRIORITIES) {
            let from = self.out.constant(priority.into());
            self.set_priority(pid, from);
        }

        self.staged = Some(proctype);
        for staged in &self.layout.stages[proctype] {
            self.clear(staged.area);
        }
        let parameters = &program.proctypes[proctype].parameters;
        for (from, parameter) in (MESSAGE..).zip(&parameters[..arguments.len()]) {
            self.store(parameter, from);
        }
        let mut channels = 0;
        for (number, variable) in program.variables_of(Some(proctype)) {
            self.initialise(number, variable, channels);
            channels += channel_count(variable);
        }
        self.staged = None;

        let length = self
            .out
            .constant((MAX_CHANNELS + 1).saturating_sub(channels) as i32);
        self.out.emit(Op::Check {
            index: CHANNEL,
            length,
        });
        self.out.emit(Op::Spawn {
            proctype: proctype as u32,
        });
        self.out.free = free;
    }

    /// The process has declared so many `channels` before this variable.
    fn initialise(&mut self, number: usize, variable: &Variable, channels: usize) {
        for cell in 0..variable.cells() {
            match &variable.initial {
                Initial::Parameter => (),
                Initial::Values(values) => {
                    let mut value = values[cell % values.len()].clone();
                    self.layout.fold(self.subject.program, None, &mut value);
                    if value.constant() != Some(0) {
                        self.assign(&reference_to(number, variable, cell), &value);
                    }
                }
                Initial::Channels(_) => {
                    let right = self.out.constant((channels + cell + 1) as i32);
                    self.out.emit(Op::Add(Operands {
                        to: MESSAGE,
                        left: CHANNEL,
                        right,
                    }));
                    self.store(&reference_to(number, variable, cell), MESSAGE);
                }
            }
        }
    }
}
