//! The base and the step of an induction, as formulas that must have no model.
//!
//! Within a step, a node that is claimed equal to an earlier one is replaced by it, and the claim
//! is checked on the gates so reduced (Mony, Baumgartner, Paruthi and Kanzelman, 2005). This is sound,
//! since nothing was replaced wrongly before the first claim that fails. A step's constraints may
//! read later nodes, so they do not count for its equalities.

use super::formula::Formula;
use super::monitored;
use crate::{Circuit, Goal, Graph, Invariant, Node, Signal};

/// The most nodes in all steps together.
const MAX_NODES: usize = 1 << 28;

pub(super) fn formulas(
    circuit: &Circuit,
    goal: &Goal,
    invariant: &Invariant,
) -> Result<[Formula; 4], String> {
    let (circuit, bad) = match (goal, &invariant.monitor) {
        (Goal::Bad(bad), None) => (circuit.clone(), *bad),
        (Goal::Justice(_), Some(monitor)) => monitored(circuit, &circuit.targets(goal), monitor)?,
        _ => return Err("the invariant must have a monitor exactly if it proves justice".into()),
    };
    let claims = Claims::new(circuit, bad, invariant)?;
    let size = claims.circuit.graph.nodes().len() + 16 * claims.clauses.len();
    if invariant.depth.max(invariant.equality_depth) >= MAX_NODES / size {
        return Err("the induction is too deep".into());
    }
    Ok([
        claims.base(Part::Equalities, invariant.equality_depth),
        claims.step(Part::Equalities, invariant.equality_depth),
        claims.base(Part::Clauses, invariant.depth),
        claims.step(Part::Clauses, invariant.depth),
    ])
}

/// The equalities are proved first, and the clauses rest on them.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Equalities,
    Clauses,
}

/// An invariant and the property, in the circuit's own graph.
struct Claims {
    circuit: Circuit,
    /// By node: the earlier signals that it is claimed to equal.
    equals: Vec<Vec<Signal>>,
    clauses: Vec<Vec<Signal>>,
    /// By node: whether a claim or a constraint depends on it.
    matters: Vec<bool>,
}

/// One step of a run. Each list of signals is a conjunction that breaks a claim.
struct Frame {
    constraint: Signal,
    broken_equalities: Vec<Vec<Signal>>,
    broken_clauses: Vec<Vec<Signal>>,
}

/// The steps so far, as a graph whose inputs are all free values.
#[derive(Default)]
struct Unrolling {
    graph: Graph,
    free_values: usize,
    /// By latch, for the next step. None is free.
    state: Vec<Option<Signal>>,
}

impl Unrolling {
    fn free_value(&mut self) -> Signal {
        self.free_values += 1;
        self.graph.input(self.free_values - 1)
    }
}

impl Claims {
    fn new(mut circuit: Circuit, bad: Signal, invariant: &Invariant) -> Result<Self, String> {
        let nodes = invariant.graph.nodes();
        let node_fits = |node: &Node| match *node {
            Node::False | Node::And(..) => true,
            Node::Input(number) => (number as usize) < circuit.inputs,
            Node::Latch(number) => (number as usize) < circuit.latches.len(),
        };
        let equated = invariant.equalities.iter().flatten();
        let signals = equated.chain(invariant.clauses.iter().flatten());
        if !nodes.iter().all(node_fits) || signals.clone().any(|s| s.node() >= nodes.len()) {
            return Err("the invariant does not fit the circuit's latches and inputs".into());
        }
        let images = circuit.graph.import(&invariant.graph);
        let image = |signal: &Signal| signal.image(&images);
        let mut equals = vec![Vec::new(); circuit.graph.nodes().len()];
        let mut clauses = Vec::new();
        for [left, right] in &invariant.equalities {
            let early = image(left).min(image(right));
            let late = image(left).max(image(right));
            if early.node() < late.node() {
                equals[late.node()].push(early.negate_if(late.is_negated()));
            } else if early != late {
                clauses.push(Vec::new());
            }
        }
        for clause in &invariant.clauses {
            clauses.push(clause.iter().map(image).collect());
        }
        clauses.push(vec![!bad]);
        let matters = circuit.cone(signals.map(image).chain([bad])).contains;
        Ok(Self {
            circuit,
            equals,
            clauses,
            matters,
        })
    }

    /// A run breaks a claim within its first `depth` steps.
    fn base(&self, part: Part, depth: usize) -> Formula {
        let latches = self.circuit.latches.iter();
        let mut unrolling = Unrolling {
            state: latches.map(|l| l.reset.map(Signal::constant)).collect(),
            ..Unrolling::default()
        };
        let mut failures = Vec::new();
        let mut is_run = Signal::TRUE;
        for _ in 0..depth {
            let frame = self.add_frame(&mut unrolling);
            let was_run = is_run;
            is_run = unrolling.graph.and(is_run, frame.constraint);
            failures.extend(match part {
                Part::Equalities => given(was_run, frame.broken_equalities),
                Part::Clauses => given(is_run, frame.broken_clauses),
            });
        }
        let complaint = "the invariant does not hold at the start";
        Formula::new(&unrolling.graph, &[], failures, complaint)
    }

    /// The claims hold in `depth` steps from any state, and one is broken in the next.
    fn step(&self, part: Part, depth: usize) -> Formula {
        let mut unrolling = Unrolling {
            state: vec![None; self.circuit.latches.len()],
            ..Unrolling::default()
        };
        let mut excluded = Vec::new();
        for _ in 0..depth {
            let frame = self.add_frame(&mut unrolling);
            excluded.push(vec![!frame.constraint]);
            excluded.extend(frame.broken_equalities);
            if part == Part::Clauses {
                excluded.extend(frame.broken_clauses);
            }
        }
        let frame = self.add_frame(&mut unrolling);
        let failures = match part {
            Part::Equalities => frame.broken_equalities,
            Part::Clauses => {
                excluded.push(vec![!frame.constraint]);
                excluded.extend(frame.broken_equalities);
                frame.broken_clauses
            }
        };
        let complaint = "the invariant and the property are not inductive";
        Formula::new(&unrolling.graph, &excluded, failures, complaint)
    }

    fn add_frame(&self, unrolling: &mut Unrolling) -> Frame {
        let nodes = self.circuit.graph.nodes();
        let mut images = vec![Signal::FALSE; nodes.len()];
        let mut broken_equalities = Vec::new();
        for index in (0..nodes.len()).filter(|&index| self.matters[index]) {
            let own = match nodes[index] {
                Node::Input(_) => unrolling.free_value(),
                Node::Latch(number) => {
                    unrolling.state[number as usize].unwrap_or_else(|| unrolling.free_value())
                }
                gate @ (Node::False | Node::And(..)) => unrolling.graph.copy(gate, &images),
            };
            images[index] = own;
            for earlier in &self.equals[index] {
                let claimed = earlier.image(&images);
                if claimed != own {
                    broken_equalities.extend([vec![own, !claimed], vec![!own, claimed]]);
                }
                images[index] = claimed;
            }
        }
        let image = |signal: &Signal| signal.image(&images);
        let latches = self.circuit.latches.iter();
        unrolling.state = latches.map(|latch| Some(image(&latch.next))).collect();
        let negation = |clause: &Vec<Signal>| clause.iter().map(|signal| !image(signal)).collect();
        let constraints = self.circuit.constraints.iter().map(image);
        Frame {
            constraint: unrolling.graph.all(constraints),
            broken_equalities,
            broken_clauses: self.clauses.iter().map(negation).collect(),
        }
    }
}

fn given(condition: Signal, mut conjunctions: Vec<Vec<Signal>>) -> Vec<Vec<Signal>> {
    for conjunction in &mut conjunctions {
        conjunction.push(condition);
    }
    conjunctions
}
