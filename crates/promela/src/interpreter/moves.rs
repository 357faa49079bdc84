//! Which steps can be taken. A step whose test meets a run-time error counts as executable, and taking it gives the error.

use super::evaluation::wrong_length;
use super::{Actor, Fault, Interpreter, State};
use crate::program::{Action, Edge, Proctype, Send};
use serde::{Deserialize, Serialize};

/// A step of a process, by the index of an edge at its location.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Move {
    pub process: usize,
    pub edge: usize,
    /// The other process of a rendezvous, and its edge.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub receiver: Option<(usize, usize)>,
}

pub struct Moves {
    pub list: Vec<Move>,
    pub(super) timeout: bool,
}

pub(super) enum Readiness {
    Blocked,
    Executable,
    /// It needs a receiver for this message on the channel with this number.
    Offers(i32, Vec<i32>),
}

/// Whether an earlier executable edge of the same location rules this one out.
fn yields(edge: &Edge, earlier: &Edge) -> bool {
    earlier.rank != edge.rank || edge.d_step.is_some() && earlier.d_step == edge.d_step
}

impl Interpreter<'_> {
    pub fn moves(self, state: &State) -> Moves {
        let list = match state.holder {
            Some(pid) => self.moves_of(state, pid, false),
            None => self.all_moves(state, false),
        };
        let timeout = list.is_empty();
        Moves {
            list: if timeout {
                self.all_moves(state, true)
            } else {
                list
            },
            timeout,
        }
    }

    /// The executable edges of a claim.
    pub fn claim_edges(self, state: &State, claim: &Proctype, location: usize) -> Vec<usize> {
        let found = self.executable_at(state, self.observer(state, claim), location);
        found.into_iter().map(|found| found.edge).collect()
    }

    pub(super) fn all_moves(self, state: &State, timeout: bool) -> Vec<Move> {
        let pids = 0..state.processes.len();
        pids.flat_map(|pid| self.moves_of(state, pid, timeout))
            .collect()
    }

    pub(super) fn moves_of(self, state: &State, pid: usize, timeout: bool) -> Vec<Move> {
        let priority = |pid: usize| state.processes[pid].priority;
        let is_outranked = (0..state.processes.len()).any(|other| {
            priority(other) > priority(pid) && !self.permitted(state, other, timeout).is_empty()
        });
        if is_outranked {
            return Vec::new();
        }
        self.permitted(state, pid, timeout)
    }

    fn permitted(self, state: &State, pid: usize, timeout: bool) -> Vec<Move> {
        let actor = self.actor(state, pid, timeout);
        match self.is_provided(state, actor) {
            Ok(true) => self.executable(state, actor),
            Ok(false) => Vec::new(),
            Err(_) => vec![Move {
                process: pid,
                edge: 0,
                receiver: None,
            }],
        }
    }

    pub(super) fn is_provided(self, state: &State, actor: Actor) -> Result<bool, Fault> {
        match &actor.proctype.provided {
            Some(clause) => Ok(self.value(state, actor, clause)? != 0),
            None => Ok(true),
        }
    }

    /// The moves of a process, whatever its priority and its `provided` clause.
    pub(super) fn executable(self, state: &State, actor: Actor) -> Vec<Move> {
        let location = actor.pid.map_or(0, |pid| state.processes[pid].location);
        self.executable_at(state, actor, location)
    }

    pub(super) fn executable_at(self, state: &State, actor: Actor, location: usize) -> Vec<Move> {
        let edges = &actor.proctype.locations[location].edges;
        let mut moves: Vec<Move> = Vec::new();
        for (index, edge) in edges.iter().enumerate() {
            let is_else = actor.proctype.is_else(edge);
            if moves
                .last()
                .is_some_and(|last| is_else || yields(edge, &edges[last.edge]))
            {
                continue;
            }
            let receivers = match self.readiness(state, actor, edge) {
                Ok(Readiness::Blocked) => Vec::new(),
                Ok(Readiness::Executable) | Err(_) => vec![None],
                Ok(Readiness::Offers(channel, message)) => {
                    let others = (0..state.processes.len()).filter(|&pid| Some(pid) != actor.pid);
                    let others = others.map(|pid| self.actor(state, pid, actor.timeout));
                    let takers =
                        others.flat_map(|other| self.takers(state, other, channel, &message));
                    takers.map(Some).collect()
                }
            };
            moves.extend(receivers.into_iter().map(|receiver| Move {
                process: actor.pid.unwrap_or(0),
                edge: index,
                receiver,
            }));
        }
        moves
    }

    pub(super) fn readiness(
        self,
        state: &State,
        actor: Actor,
        edge: &Edge,
    ) -> Result<Readiness, Fault> {
        let is_executable = match actor.proctype.action(edge) {
            Action::Condition(condition) => self.value(state, actor, condition)? != 0,
            Action::Exit => actor.pid.is_none_or(|pid| pid + 1 == state.processes.len()),
            Action::Receive(receive) => {
                let (channel, _) =
                    self.channel(state, self.value(state, actor, &receive.channel)?)?;
                let fits = |count| count == receive.fields.len();
                self.find_message(state, actor, receive, channel, fits)?
                    .is_some()
            }
            Action::Send(send) => {
                let number = self.value(state, actor, &send.channel)?;
                let (channel, of) = self.channel(state, number)?;
                if of.capacity == 0 && edge.d_step.is_some() {
                    return Err("a `d_step` sends to a rendezvous channel".into());
                }
                if of.capacity == 0 {
                    return Ok(Readiness::Offers(
                        number,
                        self.message(state, actor, send, number)?,
                    ));
                }
                channel.messages.len() < of.capacity
            }
            Action::Else
            | Action::Assign(_)
            | Action::Assert(_)
            | Action::Print(..)
            | Action::Run { .. }
            | Action::SetPriority { .. } => true,
        };
        Ok(if is_executable {
            Readiness::Executable
        } else {
            Readiness::Blocked
        })
    }

    pub(super) fn message(
        self,
        state: &State,
        actor: Actor,
        send: &Send,
        channel: i32,
    ) -> Result<Vec<i32>, Fault> {
        let fields = &self.channel(state, channel)?.1.fields;
        if fields.len() != send.fields.len() {
            return Err(wrong_length(send.fields.len(), fields.len()));
        }
        let values = self
            .values(state, actor, &send.fields)?
            .into_iter()
            .zip(fields);
        Ok(values.map(|(value, field)| field.cut(value)).collect())
    }

    /// The edges by which a process can take part in a rendezvous.
    fn takers(
        self,
        state: &State,
        actor: Actor,
        channel: i32,
        message: &[i32],
    ) -> Vec<(usize, usize)> {
        let pid = actor.pid.expect("a claim does not receive");
        let edges = self.edges_of(state, pid);
        let mut takers = Vec::new();
        let mut last_taker = None;
        for (index, edge) in edges.iter().enumerate() {
            if last_taker.is_some_and(|last| yields(edge, last)) {
                continue;
            }
            match self.takes(state, actor, edge, channel, message) {
                Ok(false) => continue,
                Ok(true) => last_taker = Some(edge),
                Err(_) => (),
            }
            takers.push((pid, index));
        }
        takers
    }

    pub(super) fn takes(
        self,
        state: &State,
        actor: Actor,
        edge: &Edge,
        channel: i32,
        message: &[i32],
    ) -> Result<bool, Fault> {
        let Action::Receive(receive) = actor.proctype.action(edge) else {
            return Ok(false);
        };
        if self.value(state, actor, &receive.channel)? != channel
            || !self.is_provided(state, actor)?
        {
            return Ok(false);
        }
        if receive.fields.len() != message.len() {
            return Err(wrong_length(receive.fields.len(), message.len()));
        }
        self.matches(state, actor, receive, message)
    }
}
