//! Code for the locations of one instance, or of the claim.

use super::Compiler;
use crate::machine::Reduction;
use crate::machine::code::{NO_ENTRY, Op, Question, Role, Spot, Target};
use crate::machine::layout::Slot;
use crate::machine::reduction::Ampleness;
use crate::program::{Action, Edge, Expression, Features, Proctype};
use hashbrown::HashMap;

/// A piece of code, which is written once something jumps to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Piece {
    /// Tries all edges of a location.
    Choices(usize),
    /// The effect of an edge of a location, and what follows.
    Effect(usize, usize),
    /// Goes on at a location without putting out a state: in an atomic sequence, or else because it is ample.
    Onward {
        at: usize,
        holds: bool,
    },
    /// Puts out the state, with the process at this location.
    Stop(usize),
    Fault,
}

pub struct Automaton<'c, 'a> {
    pub compiler: &'c mut Compiler<'a>,
    pub body: &'c Proctype,
    pub frame: Option<usize>,
    pub slot: &'c Slot,
    /// Empty with no reduction.
    ampleness: &'c [Ampleness],
    /// Whether the counter must be right within an atomic sequence too.
    is_watched: bool,
    is_loop_head: Vec<bool>,
    labels: HashMap<Piece, Target>,
    waiting: Vec<Piece>,
}

impl<'c, 'a> Automaton<'c, 'a> {
    pub fn new(
        compiler: &'c mut Compiler<'a>,
        frame: Option<usize>,
        body: &'c Proctype,
        slot: &'c Slot,
        ampleness: &'c [Ampleness],
        is_watched: bool,
    ) -> Self {
        compiler.frame = frame.map(|index| &compiler.layout.frames[index]);
        let mut is_loop_head = vec![false; body.locations.len()];
        for edge in body.locations.iter().flat_map(|location| &location.edges) {
            is_loop_head[edge.target] |= edge.closes_loop;
        }
        Self {
            compiler,
            body,
            frame,
            slot,
            ampleness,
            is_watched,
            is_loop_head,
            labels: HashMap::new(),
            waiting: Vec::new(),
        }
    }

    pub fn compile(mut self) {
        for (at, location) in self.body.locations.iter().enumerate() {
            if !location.is_in_d_step {
                self.add_spot(at);
            }
            while let Some(piece) = self.waiting.pop() {
                self.write(piece);
            }
        }
    }

    pub fn count(&self, at: usize) -> u16 {
        (self.compiler.frame.map_or(1, |frame| frame.first_count) + at) as u16
    }

    fn spot(&self, at: usize) -> usize {
        self.slot.first_spot + self.count(at) as usize
    }

    pub fn pid(&self) -> usize {
        self.compiler.frame.map_or(0, |frame| frame.instance.pid)
    }

    pub fn emit(&mut self, op: Op) {
        self.compiler.out.emit(op);
    }

    /// The piece that was asked for last is written next, which saves the jump to it.
    pub fn label(&mut self, piece: Piece) -> Target {
        self.waiting.push(piece);
        *self
            .labels
            .entry(piece)
            .or_insert_with(|| self.compiler.out.label())
    }

    pub fn jump(&mut self, piece: Piece) {
        let target = self.label(piece);
        self.emit(Op::Jump(target));
    }

    fn write(&mut self, piece: Piece) {
        let label = self.labels[&piece];
        if self.compiler.out.is_bound(label) {
            return;
        }
        self.compiler.out.bind(label);
        match piece {
            Piece::Choices(at) => self.choices(at),
            Piece::Effect(at, index) => {
                let edge = &self.body.locations[at].edges[index];
                self.announce(at, index, Role::Mover);
                self.compiler.effect(self.body.action(edge));
                self.leave(at, edge);
            }
            Piece::Onward { at, holds } => self.onward(at, holds),
            Piece::Stop(at) => self.emit(Op::Finish {
                counter: self.slot.counter,
                value: self.count(at),
            }),
            Piece::Fault => self.emit(Op::Fault),
        }
    }

    fn add_spot(&mut self, at: usize) {
        let spot = self.spot(at);
        let location = &self.body.locations[at];
        let receivers = self.receivers(at);
        let code = &mut self.compiler.out.code;
        code.marks[spot] = location.marks;
        code.spots[spot] = Spot {
            frame: self.frame,
            location: at,
            number: location.number,
            receivers,
            ..code.spots[spot]
        };
        if self.initiating(at).is_empty() && self.body.provided.is_none() {
            return;
        }
        self.compiler.out.code.entries[spot] = self.label(Piece::Choices(at));
        let chases = self.compiler.options.reduction == Reduction::Chasing;
        let ampleness = self.ampleness(at);
        if ampleness == Ampleness::Ample || ampleness == Ampleness::Chased && chases {
            let entry = self.compiler.out.bound_label();
            self.require_readiness(at, NO_ENTRY);
            self.jump(Piece::Choices(at));
            let code = &mut self.compiler.out.code;
            code.chased[spot] = entry;
            if ampleness == Ampleness::Ample {
                code.ample[spot] = entry;
            }
        }
    }

    pub fn ampleness(&self, at: usize) -> Ampleness {
        self.ampleness.get(at).copied().unwrap_or(Ampleness::None)
    }

    /// Jumps if another process could still make one of the location's sends or receives executable.
    fn require_readiness(&mut self, at: usize, target: Target) {
        for edge in &self.body.locations[at].edges {
            let must_wait = match self.body.action(edge) {
                Action::Send(send) => Expression::IsFull(send.channel.clone().into()),
                Action::Receive(receive) => {
                    Expression::Length(receive.channel.clone().into()).is_zero()
                }
                _ => continue,
            };
            self.compiler.jump_if(&must_wait, true, target);
        }
    }

    /// The edges that the process may take by itself, with their indices.
    fn initiating(&self, at: usize) -> Vec<(usize, &'c Edge)> {
        let body = self.body;
        let edges = body.locations[at].edges.iter().enumerate();
        let may_start = |(_, edge): &(usize, &Edge)| match body.action(edge) {
            Action::Condition(condition) => condition.constant() != Some(0),
            Action::Receive(receive) => self.compiler.is_rendezvous(&receive.channel) != Some(true),
            _ => true,
        };
        edges.filter(may_start).collect()
    }

    fn test_priority(&mut self, target: Target) {
        if self.frame.is_some() && self.compiler.uses(Features::PRIORITIES) {
            let pid = self.pid() as i32;
            let out = &mut self.compiler.out;
            let argument = out.constant(pid);
            let right = out.constant(0);
            let left = out.temporaries(1);
            out.free = left;
            self.compiler.ask(left, argument, Question::IsOutranked);
            self.emit(Op::JumpIfUnequal {
                left,
                right,
                target,
            });
        }
    }

    pub fn test_provided(&mut self, target: Target) {
        if let Some(clause) = &self.body.provided {
            self.compiler.jump_if(clause, false, target);
        }
    }

    /// If the code of `test` meets a run-time error, the machine goes on at `next`.
    fn guarded(&mut self, next: Target, test: impl FnOnce(&mut Self)) {
        let start = self.compiler.out.here();
        test(self);
        let out = &mut self.compiler.out;
        out.code.tests.push((start..out.here(), next));
    }

    fn choices(&mut self, at: usize) {
        let spot = self.spot(at);
        let done = self.compiler.out.label();
        self.test_priority(done);
        self.compiler.out.code.spots[spot].past_priority = self.compiler.out.bound_label();
        self.guarded(done, |own| own.test_provided(done));
        self.compiler.out.code.spots[spot].past_provided = self.compiler.out.bound_label();
        let edges = self.initiating(at);
        let mut rank = edges.first().map(|(_, edge)| edge.rank);
        for group in edges.chunk_by(|(_, a), (_, b)| a.d_step.is_some() && a.d_step == b.d_step) {
            let next = self.compiler.out.label();
            if rank.replace(group[0].1.rank) != rank {
                self.emit(Op::JumpIfMoved(done));
            }
            for &(index, edge) in group {
                let blocked = self.compiler.out.label();
                if self.body.is_else(edge) {
                    self.emit(Op::JumpIfMoved(blocked));
                }
                self.guarded(next, |own| own.choice(at, index, blocked, next));
                self.compiler.out.bind(blocked);
            }
            self.compiler.out.bind(next);
        }
        self.compiler.out.bind(done);
        self.emit(Op::Done);
    }

    fn choice(&mut self, at: usize, index: usize, blocked: Target, next: Target) {
        let edge = &self.body.locations[at].edges[index];
        if self.may_offer(edge) && !self.offer(at, index, blocked) {
            return;
        }
        self.compiler.test(self.body.action(edge), blocked);
        let effect = self.label(Piece::Effect(at, index));
        self.emit(Op::Take { effect, next });
    }

    fn onward(&mut self, at: usize, holds: bool) {
        let location = &self.body.locations[at];
        let edges = self.initiating(at);
        let blocked = self.label(if location.is_in_d_step {
            Piece::Fault
        } else {
            Piece::Stop(at)
        });
        let excludes = |earlier: &Edge, later: &Edge| {
            self.body.is_else(later)
                || earlier.rank != later.rank
                || later.d_step.is_some() && earlier.d_step == later.d_step
        };
        let is_deterministic = edges.windows(2).all(|pair| excludes(pair[0].1, pair[1].1))
            && !edges.iter().any(|(_, edge)| self.may_offer(edge));
        if !location.is_in_d_step {
            if !holds {
                self.require_readiness(at, blocked);
            }
            if self.is_watched || !is_deterministic {
                self.set_counter(at);
            }
            if !is_deterministic {
                self.emit(Op::Branch);
                return self.jump(Piece::Choices(at));
            }
            if holds && self.is_loop_head[at] {
                self.emit(Op::Loop);
            }
            self.test_priority(blocked);
            self.test_provided(blocked);
        }
        for (position, &(index, edge)) in edges.iter().enumerate() {
            let is_last = position + 1 == edges.len();
            let next = if is_last {
                blocked
            } else {
                self.compiler.out.label()
            };
            self.compiler.test(self.body.action(edge), next);
            self.jump(Piece::Effect(at, index));
            if !is_last {
                self.compiler.out.bind(next);
            }
        }
        if edges.is_empty() {
            self.emit(Op::Jump(blocked));
        }
    }

    pub fn set_counter(&mut self, at: usize) {
        self.emit(Op::SetCounter {
            counter: self.slot.counter,
            value: self.count(at),
        });
    }
}
