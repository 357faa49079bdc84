//! Where each variable, channel and program counter is among the bytes of a state.

use super::memory::{Allocator, Area, COUNT, Counter, MEMORY, Queue, Width, ZERO};
use super::states::PIECE;
use super::{Instance, Options, Subject, TooLarge};
use crate::program::{Expression, Features, Initial, Predefined, Proctype, Program, Variable};
use std::ops::Range;

#[derive(Clone, Debug)]
pub enum Storage {
    Memory(Area),
    Constant(Vec<i32>),
    /// It is irrelevant, and reads as zero.
    Nowhere,
}

/// The room of the process with one number, which the instances with that number share.
#[derive(Clone)]
pub struct Slot {
    /// Zero if there is no such process.
    pub counter: Counter,
    /// Added to the counter, it gives a *spot*: a number for the location that no other slot uses.
    pub first_spot: usize,
    pub bytes: Range<u16>,
}

/// The layout of an instance.
pub struct Frame {
    pub instance: Instance,
    /// The value of the slot's counter at the first location.
    pub first_count: usize,
    pub first_variable: usize,
    pub locals: Vec<Storage>,
    /// Those that it finds and those that it declares.
    pub channels: usize,
}

/// A local variable of a process that is being set up.
pub struct Staged {
    pub area: Area,
    pub is_constant: bool,
    pub matters: bool,
}

pub struct Layout {
    pub width: usize,
    /// By variable. The locals are `Nowhere`.
    pub globals: Vec<Storage>,
    pub timeout: u16,
    pub last: u16,
    pub priorities: Area,
    /// One more than the number of the process that fairness waits for, or zero.
    pub turn: Counter,
    pub claim: Option<Slot>,
    pub slots: Vec<Slot>,
    pub spots: usize,
    pub frames: Vec<Frame>,
    pub queues: Vec<Queue>,
    /// The queues that a channel's number can stand for.
    pub channels: Vec<Vec<usize>>,
    pub global_channels: usize,
    /// For each proctype.
    pub stages: Vec<Vec<Staged>>,
}

/// The initial values of a global variable, after so many channels.
pub fn global_values(variable: &Variable, channels: usize) -> Vec<i32> {
    let value = |cell: usize| match &variable.initial {
        Initial::Values(values) => values[cell % values.len()].constant().unwrap_or(0),
        Initial::Channels(_) | Initial::Parameter => (channels + cell + 1) as i32,
    };
    (0..variable.cells()).map(value).collect()
}

/// How many channels a variable declares.
pub fn channel_count(variable: &Variable) -> usize {
    match variable.initial {
        Initial::Channels(_) => variable.cells(),
        Initial::Values(_) | Initial::Parameter => 0,
    }
}

impl Layout {
    pub fn new(subject: Subject, options: Options) -> Result<Self, TooLarge> {
        let Subject {
            program,
            population,
            ..
        } = subject;
        let uses = |feature| program.features.contains(feature);
        let mut room = Allocator(COUNT as usize + 1);
        let priorities = if uses(Features::PRIORITIES) {
            population.size() + 1
        } else {
            0
        };
        let mut layout = Self {
            width: 0,
            globals: vec![Storage::Nowhere; program.variables.len()],
            timeout: room.byte_if(uses(Features::TIMEOUT)),
            last: room.byte_if(uses(Features::LAST)),
            priorities: Area {
                address: room.bytes(priorities),
                width: Width::Byte,
                cells: priorities as u16,
            },
            turn: room.counter(if options.is_fair {
                population.size() + 1
            } else {
                0
            }),
            claim: None,
            slots: Vec::new(),
            spots: 0,
            frames: Vec::new(),
            queues: Vec::new(),
            channels: vec![Vec::new()],
            global_channels: 0,
            stages: Vec::new(),
        };
        if let Some(claim) = subject.claim {
            layout.claim = Some(layout.slot(&mut room, claim.locations.len())?);
        }
        layout.add_globals(subject, &mut room);
        for instances in population.instances.chunk_by(|a, b| a.pid == b.pid) {
            layout.add_process(subject, instances, &mut room)?;
        }
        layout.width = room.0.next_multiple_of(8);
        let end = layout.add_stages(subject, Allocator(layout.width + PIECE));
        if end > ZERO as usize {
            return Err(TooLarge(format!(
                "a state may have about {MEMORY} bytes, and this model needs {end}"
            )));
        }
        Ok(layout)
    }

    fn slot(&mut self, room: &mut Allocator, locations: usize) -> Result<Slot, TooLarge> {
        if locations > u16::MAX as usize {
            return Err(TooLarge(format!(
                "a process may have {} locations",
                u16::MAX
            )));
        }
        let start = room.0 as u16;
        self.spots += locations + 1;
        Ok(Slot {
            counter: room.counter(locations),
            first_spot: self.spots - locations - 1,
            bytes: start..room.0 as u16,
        })
    }

    fn add_globals(&mut self, subject: Subject, room: &mut Allocator) {
        let mut channels = 0;
        for (number, variable) in subject.program.globals() {
            let values = || global_values(variable, channels);
            let constant = (!subject.liveness.assigned[number]).then(values);
            self.globals[number] = storage(subject, number, constant, room);
            self.add_queues(subject, variable, None, &mut channels, room);
        }
        self.global_channels = channels;
    }

    fn add_queues(
        &mut self,
        subject: Subject,
        variable: &Variable,
        owner: Option<usize>,
        channels: &mut usize,
        room: &mut Allocator,
    ) {
        let Initial::Channels(channel_type) = variable.initial else {
            return;
        };
        for _ in 0..variable.cells() {
            *channels += 1;
            mep_base::grown(&mut self.channels, *channels).push(self.queues.len());
            self.queues
                .push(room.queue(&subject.program.channel_types[channel_type], owner));
        }
    }

    fn add_process(
        &mut self,
        subject: Subject,
        instances: &[Instance],
        room: &mut Allocator,
    ) -> Result<(), TooLarge> {
        let proctype = |instance: &Instance| &subject.program.proctypes[instance.proctype];
        let locations = instances
            .iter()
            .map(|instance| proctype(instance).locations.len());
        let mut slot = self.slot(room, locations.sum())?;
        let start = *room;
        let mut first_count = 1;
        for instance in instances {
            let mut own = start;
            let mut channels = instance.earlier_channels;
            let mut locals = Vec::new();
            for (number, constant) in proctype(instance)
                .variables
                .clone()
                .zip(&instance.constants)
            {
                locals.push(storage(subject, number, constant.clone(), &mut own));
                let variable = &subject.program.variables[number];
                self.add_queues(
                    subject,
                    variable,
                    Some(self.frames.len()),
                    &mut channels,
                    &mut own,
                );
            }
            self.frames.push(Frame {
                instance: instance.clone(),
                first_count,
                first_variable: proctype(instance).variables.start,
                locals,
                channels,
            });
            first_count += proctype(instance).locations.len();
            room.0 = room.0.max(own.0);
        }
        slot.bytes.end = room.0 as u16;
        self.slots.push(slot);
        Ok(())
    }

    /// Gives the end of the largest.
    fn add_stages(&mut self, subject: Subject, start: Allocator) -> usize {
        let Subject {
            program, liveness, ..
        } = subject;
        let mut end = start.0;
        for proctype in 0..program.proctypes.len() {
            let mut room = start;
            let variables = program.variables_of(Some(proctype)).into_iter();
            let stage = variables.map(|(number, variable)| Staged {
                area: room.area(variable.scalar, variable.cells()),
                is_constant: liveness.relevant[number] && !liveness.assigned[number],
                matters: liveness.matters_at_start(Some(proctype), number),
            });
            self.stages.push(stage.collect());
            end = end.max(room.0);
        }
        end
    }

    pub fn storage<'a>(&'a self, frame: Option<&'a Frame>, variable: usize) -> &'a Storage {
        let local = frame.and_then(|frame| {
            frame
                .locals
                .get(variable.checked_sub(frame.first_variable)?)
        });
        local.unwrap_or(&self.globals[variable])
    }

    /// Folds the constants of an instance, or else the global ones, into an expression.
    pub fn fold(&self, program: &Program, frame: Option<&Frame>, expression: &mut Expression) {
        expression.fold(&|part| match part {
            Expression::Predefined(Predefined::Pid) => Some(frame?.instance.pid as i32),
            Expression::Load(reference) => match self.storage(frame, reference.variable) {
                Storage::Constant(values) => Some(
                    values[reference.cell(&program.variables[reference.variable].dimensions)?],
                ),
                Storage::Memory(_) | Storage::Nowhere => None,
            },
            _ => None,
        });
    }

    /// A copy of a proctype or a claim, with the constants folded in.
    pub fn specialised(
        &self,
        program: &Program,
        frame: Option<&Frame>,
        body: &Proctype,
    ) -> Proctype {
        let mut body = body.clone();
        let statements = body.statements.iter_mut();
        let expressions = statements.flat_map(|statement| statement.action.expressions_mut());
        for expression in expressions.chain(&mut body.provided) {
            self.fold(program, frame, expression);
        }
        body
    }

    /// The queue of a channel that is a constant, if that exists for as long as the process does.
    pub fn fixed_queue(&self, frame: Option<&Frame>, channel: &Expression) -> Option<usize> {
        let number = usize::try_from(channel.constant()?).ok()?;
        let lasting = frame.map_or(self.global_channels, |frame| frame.channels);
        match self.channels.get(number)?[..] {
            [only] if number <= lasting => Some(only),
            _ => None,
        }
    }
}

fn storage(
    subject: Subject,
    number: usize,
    constant: Option<Vec<i32>>,
    room: &mut Allocator,
) -> Storage {
    let variable = &subject.program.variables[number];
    match constant {
        _ if !subject.liveness.relevant[number] => Storage::Nowhere,
        Some(values) => Storage::Constant(values),
        None => Storage::Memory(room.area(variable.scalar, variable.cells())),
    }
}
