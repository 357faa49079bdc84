//! What the BDD engine is asked, and what it finds. Tasks are given by their index.

use super::jobs::Need;
use crate::Delay;
use crate::expression::{Expression, Variable};
use crate::model::Machine;
use crate::run::Run;
use mep_circuits::{Graph, Invariant, Node, Signal};
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// Most ask for a run.
pub enum Task {
    /// A shortest one to a bad state, or through a bad step.
    Invariant(Expression),
    /// Whether there is such a run.
    Reachability(Expression),
    /// One that shows the formula to be false. If that is `AG !bad`, it comes with `bad`.
    Ctl(Expression, Option<Expression>),
    /// A fair lasso through a bad state or step.
    Lasso(Expression),
    /// A fair lasso of the plan's machine, which has a tableau.
    Emptiness,
    /// Whether there is a fair, infinite one.
    FairRun,
    /// One that cannot go on.
    DeadEnd,
    ShortestDelay([Expression; 2]),
    LongestDelay([Expression; 2]),
    /// The number of reachable states.
    Count,
}

pub struct Plan {
    pub task: Task,
    /// The task's cone of influence.
    pub machine: Machine,
    /// Whether the reachable states are to be given as evidence, if none is bad.
    pub wants_invariant: bool,
}

impl Plan {
    pub fn new(task: Task, machine: Machine) -> Self {
        Self {
            task,
            machine,
            wants_invariant: false,
        }
    }
}

pub enum Finding {
    Run(usize, Run),
    /// There is such a run.
    SomeRun(usize),
    NoRun(usize),
    /// These tasks have no run, since these states hold all the reachable ones, and none that is bad.
    Invariant(Vec<usize>, StateSet),
    /// No run of up to this many steps reaches what is bad.
    Depth(usize, usize),
    Delay(usize, Delay),
    Count(usize, String),
}

/// A BDD as gates.
pub struct StateSet {
    pub graph: Graph,
    pub root: Signal,
    /// By latch of the graph: a variable, and a bit of its code.
    pub bits: Vec<(Variable, usize)>,
}

impl StateSet {
    /// The claim that a circuit stays within the set. `code` gives each variable's bits in the circuit's graph.
    pub fn invariant<'a>(
        &self,
        circuit: &Graph,
        code: impl Fn(Variable) -> &'a [Signal],
    ) -> Invariant {
        let bit = |latch: u32| {
            let (variable, place) = self.bits[latch as usize];
            code(variable)[place]
        };
        let bits = self.graph.nodes().iter().filter_map(|node| match *node {
            Node::Latch(latch) => Some(bit(latch)),
            _ => None,
        });
        let mut graph = Graph::default();
        let mut copies = Vec::new();
        for (&node, is_read) in circuit.nodes().iter().zip(circuit.support(bits)) {
            copies.push(if is_read {
                graph.copy(node, &copies)
            } else {
                Signal::FALSE
            });
        }
        let mut images = Vec::new();
        for &node in self.graph.nodes() {
            images.push(match node {
                Node::Latch(latch) => bit(latch).image(&copies),
                gate => graph.copy(gate, &images),
            });
        }
        Invariant {
            graph,
            clauses: vec![vec![self.root.image(&images)]],
            depth: 1,
            ..Invariant::default()
        }
    }
}

/// By task: whether its answer is wanted. That only the engine's caller says.
pub struct Needs(Vec<AtomicU8>);

impl Needs {
    pub fn new(needs: impl IntoIterator<Item = Need>) -> Self {
        Self(needs.into_iter().map(|need| (need as u8).into()).collect())
    }

    pub fn get(&self, task: usize) -> Need {
        [Need::Never, Need::Later, Need::Now][self.0[task].load(Relaxed) as usize]
    }

    pub fn greatest(&self, tasks: &[usize]) -> Need {
        tasks
            .iter()
            .map(|&task| self.get(task))
            .max()
            .unwrap_or(Need::Never)
    }

    pub fn set(&self, task: usize, need: Need) {
        self.0[task].store(need as u8, Relaxed);
    }
}
