//! From the instances of a program to the machine's code.

mod assembler;
mod channels;
mod conditions;
mod creation;
mod edges;
mod expressions;
mod locations;
mod rendezvous;
mod statements;
mod variables;

use super::code::{Code, NO_ENTRY, Spot};
use super::layout::{Frame, Layout, Slot, Storage};
use super::reduction::{self, Ampleness};
use super::{Options, Reduction, Subject, TooLarge};
use crate::program::{Action, Expression, Features, Marks, Proctype};
use assembler::Assembler;
use locations::Automaton;

/// Compiles the expressions and statements of one instance, or of the claim.
struct Compiler<'a> {
    subject: Subject<'a>,
    layout: &'a Layout,
    options: Options,
    out: Assembler,
    /// None for the claim.
    frame: Option<&'a Frame>,
    /// While a process is being set up, its proctype.
    staged: Option<usize>,
}

pub fn compile(subject: Subject, layout: &Layout, options: Options) -> Result<Code, TooLarge> {
    let program = subject.program;
    let mut compiler = Compiler {
        subject,
        layout,
        options,
        out: Assembler::new(),
        frame: None,
        staged: None,
    };
    let code = &mut compiler.out.code;
    code.entries = vec![NO_ENTRY; layout.spots];
    code.ample = code.entries.clone();
    code.chased = code.entries.clone();
    code.marks = vec![Marks::END; layout.spots];
    code.spots = vec![Spot::default(); layout.spots];
    code.labels = program.labels.clone();
    compiler.start();

    let body = |frame: &Frame| {
        let proctype = &program.proctypes[frame.instance.proctype];
        let mut statements = proctype.statements.iter();
        if options.scouts
            && !statements.any(|statement| matches!(statement.action, Action::Run { .. }))
        {
            return Proctype {
                locations: vec![Default::default()],
                ..Proctype::default()
            };
        }
        layout.specialised(program, Some(frame), proctype)
    };
    let bodies: Vec<Proctype> = layout.frames.iter().map(body).collect();
    let claim = subject
        .claim
        .map(|claim| layout.specialised(program, None, claim));
    let ampleness = (options.reduction != Reduction::None)
        .then(|| reduction::ampleness(subject, layout, &bodies, claim.as_ref()))
        .flatten();
    let is_watched = program.features.contains(Features::PRIORITIES) || looks_at_processes(subject);
    let mut add = |frame, body, slot: &Slot, ampleness: &[Ampleness]| {
        Automaton::new(&mut compiler, frame, body, slot, ampleness, is_watched).compile();
        compiler.out.check_size()
    };
    for (index, body) in bodies.iter().enumerate() {
        let slot = &layout.slots[layout.frames[index].instance.pid];
        add(
            Some(index),
            body,
            slot,
            ampleness.as_ref().map_or(&[], |all| &all[index]),
        )?;
    }
    if let (Some(claim), Some(slot)) = (&claim, &layout.claim) {
        add(None, claim, slot, &[])?;
    }
    let mut code = compiler.out.finish()?;
    find_partners(&mut code, layout);
    Ok(code)
}

/// Whether a process can ask where one stands. If not, a counter need not be set until a successor is put out.
fn looks_at_processes(Subject { program, .. }: Subject) -> bool {
    let mut looks = false;
    let expressions = program.proctypes.iter().flat_map(Proctype::expressions);
    for expression in expressions.chain(program.initial_values()) {
        expression.walk(&mut |part| looks |= matches!(part, Expression::OfProcess(..)));
    }
    looks
}

fn find_partners(code: &mut Code, layout: &Layout) {
    let mut listeners: Vec<_> = code
        .receivers
        .iter()
        .map(|receiver| (receiver.pid, receiver.channel))
        .collect();
    listeners.sort_unstable();
    listeners.dedup();
    for offer in &mut code.offers {
        let may_meet = |channel: Option<i32>| {
            channel.is_none() || offer.channel.is_none() || channel == offer.channel
        };
        let partners = listeners
            .iter()
            .filter(|(pid, channel)| *pid != offer.pid && may_meet(*channel));
        let mut pids: Vec<usize> = partners.map(|(pid, _)| *pid).collect();
        pids.dedup();
        let slots = pids.into_iter().map(|pid| &layout.slots[pid]);
        offer.partners = slots.map(|slot| (slot.counter, slot.first_spot)).collect();
    }
}

impl<'a> Compiler<'a> {
    fn uses(&self, feature: Features) -> bool {
        self.subject.program.features.contains(feature)
    }

    /// The instance whose constants are in force.
    fn scope(&self) -> Option<&'a Frame> {
        self.frame.filter(|_| self.staged.is_none())
    }

    fn storage(&self, variable: usize) -> std::borrow::Cow<'a, Storage> {
        use std::borrow::Cow;
        let program = self.subject.program;
        match self.staged {
            Some(proctype) if program.variables[variable].owner.is_some() => {
                let index = variable - program.proctypes[proctype].variables.start;
                Cow::Owned(Storage::Memory(self.layout.stages[proctype][index].area))
            }
            _ => Cow::Borrowed(self.layout.storage(self.frame, variable)),
        }
    }
}
