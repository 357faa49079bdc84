//! Code for what comes before and after the effect of an edge.

use super::locations::{Automaton, Piece};
use crate::machine::code::{Note, Op, Role};
use crate::machine::layout::Storage;
use crate::machine::reduction::Ampleness;
use crate::program::{Action, Edge, Features};

/// A process runs on through an ample location with at most so many edges. At a wider one the state is stored first,
/// since its successors would otherwise be computed again for each way there.
const MOST_MERGED_EDGES: usize = 3;

impl Automaton<'_, '_> {
    /// Tells the notes and the turn that an edge is taken.
    pub fn announce(&mut self, at: usize, index: usize, role: Role) {
        let location = &self.body.locations[at];
        let frame = self.compiler.frame;
        if self.compiler.options.is_fair && frame.is_some() && !location.is_in_d_step {
            self.emit(Op::Moved {
                pid: self.pid() as u16,
            });
        }
        if self.compiler.options.takes_notes {
            let note = Note {
                role: match frame {
                    _ if location.is_in_d_step => Role::WithinDStep,
                    Some(_) => role,
                    None => Role::Claim,
                },
                pid: self.pid(),
                edge: index,
                proctype: frame.map_or(usize::MAX, |frame| frame.instance.proctype),
                statement: location.edges[index].statement,
            };
            let code = &mut self.compiler.out.code;
            code.ops.push(Op::Note(code.notes.len() as u32));
            code.notes.push(note);
        }
    }

    pub fn clear_dead(&mut self, at: usize, edge: &Edge) {
        let Some(frame) = self.compiler.frame else {
            return;
        };
        let liveness = self.compiler.subject.liveness;
        for variable in liveness.dying(frame.instance.proctype, at, edge, self.body.action(edge)) {
            if let Storage::Memory(area) = *self.compiler.storage(variable) {
                self.compiler.clear(area);
            }
        }
    }

    /// What follows the effect of an edge.
    pub fn leave(&mut self, at: usize, edge: &Edge) {
        self.clear_dead(at, edge);
        let target = &self.body.locations[edge.target];
        if target.is_in_d_step {
            if edge.closes_loop {
                let code = &mut self.compiler.out.code;
                code.ops.push(Op::Round(code.d_step_loops.len() as u32));
                code.d_step_loops
                    .push(self.body.statements[edge.statement].place.clone());
            }
            return self.jump(Piece::Onward {
                at: edge.target,
                holds: true,
            });
        }
        if self.frame.is_none() && self.body.is_final(edge.target) {
            return self.emit(Op::Fault);
        }
        let layout = self.compiler.layout;
        if self.frame.is_some() && self.compiler.uses(Features::TIMEOUT) {
            self.compiler.set_byte(layout.timeout, 0);
        }
        if self.frame.is_some() && self.compiler.uses(Features::LAST) {
            self.compiler.set_byte(layout.last, self.pid());
        }
        let merges = self.ampleness(edge.target) == Ampleness::Ample
            && target.edges.len() <= MOST_MERGED_EDGES;
        if matches!(self.body.action(edge), Action::Exit) {
            self.emit(Op::Finish {
                counter: self.slot.counter,
                value: 0,
            });
        } else if edge.holds || merges {
            self.jump(Piece::Onward {
                at: edge.target,
                holds: edge.holds,
            });
        } else {
            self.emit(Op::Finish {
                counter: self.slot.counter,
                value: self.count(edge.target),
            });
        }
    }
}
