//! Taking steps.

use super::evaluation::existing;
use super::moves::Readiness;
use super::{
    Actor, Channel, Effects, Fault, Interpreter, Move, Moves, Process, State, TransferKind,
};
use crate::program::{
    Action, Edge, Features, Field, Initial, MAX_CHANNELS, MAX_PROCESSES, MAX_ROUNDS, Proctype,
    Receive, Reference, Send,
};

/// A step that is being taken.
struct Execution<'a, 's> {
    interpreter: Interpreter<'a>,
    state: &'s mut State,
    effects: Effects,
}

impl<'a> Interpreter<'a> {
    pub fn start(self) -> Result<State, Fault> {
        let mut state = State::default();
        let mut execution = Execution::new(self, &mut state);
        let nobody = Proctype::default();
        let actor = Actor {
            proctype: &nobody,
            pid: None,
            timeout: false,
        };
        execution.initialise(actor, None)?;
        for &(proctype, priority) in &self.program.active {
            execution.create(proctype, &[], priority, false)?;
        }
        Ok(state)
    }

    /// Takes one of the state's `moves`.
    pub fn take(self, state: &mut State, moves: &Moves, chosen: Move) -> Effects {
        let mut execution = Execution::new(self, state);
        execution.effects.fault = execution.take(chosen, moves.timeout).err();
        execution.effects
    }

    /// Takes an executable edge of a claim. Also gives the last edge that was taken, since a `d_step` has several.
    pub fn take_claim(self, state: &mut State, claim: &Proctype, edge: Edge) -> (Effects, Edge) {
        let actor = self.observer(state, claim);
        let mut execution = Execution::new(self, state);
        let taken = execution
            .step(actor, edge)
            .and_then(|()| execution.finish(actor, edge));
        let last = *taken.as_ref().unwrap_or(&edge);
        execution.effects.fault = taken.err();
        (execution.effects, last)
    }
}

impl<'a, 's> Execution<'a, 's> {
    fn new(interpreter: Interpreter<'a>, state: &'s mut State) -> Self {
        Self {
            interpreter,
            state,
            effects: Effects::default(),
        }
    }

    fn take(&mut self, chosen: Move, timeout: bool) -> Result<(), Fault> {
        let interpreter = self.interpreter;
        let mut pid = chosen.process;
        let mut actor = interpreter.actor(self.state, pid, timeout);
        let mut edge = interpreter.edges_of(self.state, pid)[chosen.edge];
        interpreter.is_provided(self.state, actor)?;
        if let Some((receiver, index)) = chosen.receiver
            && let Readiness::Offers(channel, message) =
                interpreter.readiness(self.state, actor, &edge)?
        {
            let sent = edge;
            actor = interpreter.actor(self.state, receiver, timeout);
            edge = interpreter.edges_of(self.state, receiver)[index];
            interpreter.takes(self.state, actor, &edge, channel, &message)?;
            self.state.processes[pid].location = sent.target;
            self.note(channel, TransferKind::Rendezvous, &message);
            if let Action::Receive(receive) = actor.proctype.action(&edge) {
                self.store_message(actor, receive, &message)?;
            }
            pid = receiver;
        } else {
            self.step(actor, edge)?;
        }
        let last = self.finish(actor, edge)?;
        self.state.holder = None;
        if interpreter.program.features.contains(Features::LAST) {
            self.state.last = pid as i32;
        }
        if let Some(process) = self.state.processes.get_mut(pid) {
            process.location = last.target;
            if last.holds && !interpreter.moves_of(self.state, pid, false).is_empty() {
                self.state.holder = Some(pid);
            }
        }
        Ok(())
    }

    /// Runs the rest of a `d_step`, if `edge` leads into one. Gives the last edge.
    fn finish(&mut self, actor: Actor, mut edge: Edge) -> Result<Edge, Fault> {
        let mut rounds = 0;
        while actor.proctype.locations[edge.target].is_in_d_step {
            rounds += u32::from(edge.closes_loop);
            if rounds > MAX_ROUNDS {
                return Err(format!("a `d_step` loops more than {MAX_ROUNDS} times"));
            }
            let edges = &actor.proctype.locations[edge.target].edges;
            let executable = self
                .interpreter
                .executable_at(self.state, actor, edge.target);
            let Some(first) = executable.first() else {
                let blocked = &actor.proctype.statements[edges[0].statement];
                return Err(format!("a `d_step` blocks at {}", blocked.place));
            };
            edge = edges[first.edge];
            self.step(actor, edge)?;
        }
        Ok(edge)
    }

    fn step(&mut self, actor: Actor, edge: Edge) -> Result<(), Fault> {
        let interpreter = self.interpreter;
        interpreter.readiness(self.state, actor, &edge)?;
        let statement = &actor.proctype.statements[edge.statement];
        match &statement.action {
            Action::Condition(_) | Action::Else => (),
            Action::Assign(pairs) => {
                for (target, value) in pairs {
                    let value = interpreter.value(self.state, actor, value)?;
                    self.store(actor, target, value)?;
                }
            }
            Action::Assert(claim) => {
                if interpreter.value(self.state, actor, claim)? == 0 {
                    let failure = format!("{} fails at {}", statement.text, statement.place);
                    self.effects.failure.get_or_insert(failure);
                }
            }
            Action::Print(format, arguments) => {
                let values = interpreter.values(self.state, actor, arguments)?;
                self.effects.printed += &interpreter.format(format, arguments, &values);
            }
            Action::Send(send) => self.send(actor, send)?,
            Action::Receive(receive) => self.receive(actor, receive)?,
            Action::Run {
                proctype,
                arguments,
                priority,
                result,
            } => {
                let arguments = interpreter.values(self.state, actor, arguments)?;
                let pid = self.create(*proctype, &arguments, *priority, actor.timeout)?;
                if let Some(target) = result {
                    self.store(actor, target, pid as i32)?;
                }
            }
            Action::SetPriority { process, priority } => {
                let pid = interpreter.value(self.state, actor, process)?;
                let priority = interpreter.value(self.state, actor, priority)?;
                let pid = existing(self.state, pid).ok_or(format!("there is no process {pid}"))?;
                self.state.processes[pid].priority = priority as u8;
            }
            Action::Exit => {
                if let Some(process) = actor.pid.and_then(|_| self.state.processes.pop()) {
                    self.state.channels.truncate(process.earlier_channels);
                }
            }
        }
        Ok(())
    }

    fn cells(&mut self, owner: Option<usize>, pid: Option<usize>) -> &mut Vec<i32> {
        match owner.and(pid) {
            Some(pid) => &mut self.state.processes[pid].locals,
            None => &mut self.state.globals,
        }
    }

    fn store(&mut self, actor: Actor, target: &Reference, value: i32) -> Result<(), Fault> {
        let cell = self.interpreter.cell(self.state, actor, target)?;
        let variable = &self.interpreter.program.variables[target.variable];
        self.cells(variable.owner, actor.pid)[cell] = variable.scalar.cut(value);
        Ok(())
    }

    fn store_message(
        &mut self,
        actor: Actor,
        receive: &Receive,
        message: &[i32],
    ) -> Result<(), Fault> {
        for (field, &value) in receive.fields.iter().zip(message) {
            if let Field::Store(target) = field {
                self.store(actor, target, value)?;
            }
        }
        Ok(())
    }

    fn note(&mut self, channel: i32, kind: TransferKind, message: &[i32]) {
        let transfer = self
            .interpreter
            .transfer(self.state, channel as usize - 1, kind, message);
        self.effects.transfers.push(transfer);
    }

    fn send(&mut self, actor: Actor, send: &Send) -> Result<(), Fault> {
        let channel = self.interpreter.value(self.state, actor, &send.channel)?;
        let message = self.interpreter.message(self.state, actor, send, channel)?;
        let messages = &mut self.state.channels[channel as usize - 1].messages;
        let greater = messages
            .iter()
            .position(|other| send.is_sorted && *other > message);
        let place = greater.unwrap_or(messages.len());
        messages.insert(place, message.clone());
        self.note(channel, TransferKind::Sent(place), &message);
        Ok(())
    }

    fn receive(&mut self, actor: Actor, receive: &Receive) -> Result<(), Fault> {
        let interpreter = self.interpreter;
        let number = interpreter.value(self.state, actor, &receive.channel)?;
        let (channel, _) = interpreter.channel(self.state, number)?;
        let place = interpreter.find_message(self.state, actor, receive, channel, |_| true)?;
        let place = place.expect("the statement is executable");
        let message = channel.messages[place].clone();
        if receive.keeps {
            self.note(number, TransferKind::Copied(place), &message);
        } else {
            self.state.channels[number as usize - 1]
                .messages
                .remove(place);
            self.note(number, TransferKind::Received(place), &message);
        }
        self.store_message(actor, receive, &message)
    }

    /// An active process has no `arguments`, and its parameters are zero.
    fn create(
        &mut self,
        proctype: usize,
        arguments: &[i32],
        priority: u8,
        timeout: bool,
    ) -> Result<usize, Fault> {
        let pid = self.state.processes.len();
        if pid == MAX_PROCESSES {
            return Err(format!("there are more than {MAX_PROCESSES} processes"));
        }
        let variables = self.interpreter.program.variables_of(Some(proctype));
        self.state.processes.push(Process {
            proctype,
            location: 0,
            priority,
            locals: vec![0; variables.iter().map(|(_, variable)| variable.cells()).sum()],
            earlier_channels: self.state.channels.len(),
        });
        let actor = self.interpreter.actor(self.state, pid, timeout);
        for (parameter, &value) in actor.proctype.parameters.iter().zip(arguments) {
            self.store(actor, parameter, value)?;
        }
        self.initialise(actor, Some(proctype))?;
        Ok(pid)
    }

    /// Gives the variables of a proctype their first values, or else the globals.
    fn initialise(&mut self, actor: Actor, owner: Option<usize>) -> Result<(), Fault> {
        for (number, variable) in self.interpreter.program.variables_of(owner) {
            if owner.is_none() {
                self.state
                    .globals
                    .resize(variable.offset + variable.cells(), 0);
            }
            for cell in 0..variable.cells() {
                let value = match &variable.initial {
                    Initial::Parameter => continue,
                    Initial::Values(values) => {
                        self.interpreter
                            .value(self.state, actor, &values[cell % values.len()])?
                    }
                    Initial::Channels(channel_type) => {
                        self.open(*channel_type, (actor.pid, number, cell))?
                    }
                };
                self.cells(owner, actor.pid)[variable.offset + cell] = variable.scalar.cut(value);
            }
        }
        Ok(())
    }

    fn open(
        &mut self,
        channel_type: usize,
        origin: (Option<usize>, usize, usize),
    ) -> Result<i32, Fault> {
        let channels = &mut self.state.channels;
        if channels.len() == MAX_CHANNELS {
            return Err(format!("there are more than {MAX_CHANNELS} channels"));
        }
        channels.push(Channel {
            channel_type,
            messages: Vec::new(),
            origin,
        });
        Ok(channels.len() as i32)
    }
}
