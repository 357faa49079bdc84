//! The SAT solvers of the frames.
//!
//! A model gives a value to all that its solver has loaded, though a query needs only its own cone.
//! So a solver is built anew once the needless part has cost more than building does.

use super::frames::{Cube, Frames};
use crate::Signal;
use crate::cnf::{Network, Start, Unrolling};
use mep_base::sat::Lit;
use std::sync::Arc;

/// Loading a node costs about as much as carrying it through this many queries.
const LOADING_COST: usize = 30;
/// So many switched-off clauses slow a query as much as one node does.
const CLAUSES_PER_NODE: usize = 8;
/// A solver that this many queries have passed by is freed.
const IDLE_QUERIES: u64 = 50_000;

struct FrameSolver {
    unrolling: Unrolling,
    /// How many of the frames' lemmas it has looked at.
    lemmas_seen: usize,
    lemma_signals: usize,
    /// Each temporary clause stays behind, switched off.
    spent_clauses: usize,
    waste: usize,
    last_query: u64,
}

pub struct Solvers {
    network: Arc<Network>,
    /// By level.
    solvers: Vec<Option<FrameSolver>>,
    /// The level of the last query.
    asked: usize,
    assumptions: Vec<Lit>,
    /// Until then the solvers decide only latches and inputs, which makes easy queries much cheaper.
    has_met_hard_query: bool,
    pub queries: u64,
    pub work: u64,
}

impl FrameSolver {
    fn new(network: Arc<Network>, frames: &Frames, level: usize, decides_gates: bool) -> Self {
        let start = if level == 0 {
            Start::Reset
        } else {
            Start::Anywhere
        };
        let mut solver = Self {
            unrolling: Unrolling::new(network, start),
            lemmas_seen: frames.lemmas.len(),
            lemma_signals: 0,
            spent_clauses: 0,
            waste: 0,
            last_query: 0,
        };
        solver.unrolling.decides_gates = decides_gates;
        solver.unrolling.assert_constraints(0);
        if level > 0 {
            for cube in frames.cubes_from(level) {
                solver.exclude(cube, None);
            }
        }
        solver
    }

    fn exclude(&mut self, cube: &[Signal], switch: Option<Lit>) {
        let literals = cube
            .iter()
            .map(|&signal| !self.unrolling.literal(0, signal));
        let clause: Vec<Lit> = literals.chain(switch.map(|switch| !switch)).collect();
        self.unrolling.solver.add_clause(&clause, 0);
        match switch {
            Some(_) => self.spent_clauses += 1,
            None => self.lemma_signals += cube.len(),
        }
    }

    fn solve_outside(
        &mut self,
        cube: &[Signal],
        assumptions: &[Lit],
        conflicts: u64,
    ) -> Option<bool> {
        let switch = self.unrolling.solver.new_implied_variable();
        self.exclude(cube, Some(switch));
        let solver = &mut self.unrolling.solver;
        let answer = solver.solve_locally(&[&[switch], assumptions].concat(), conflicts);
        solver.add_clause(&[!switch], 0);
        answer
    }

    fn catch_up(&mut self, frames: &Frames, level: usize) {
        for lemma in &frames.lemmas[self.lemmas_seen..] {
            if (lemma.lowest..=lemma.level).contains(&level) {
                self.exclude(&lemma.cube, None);
            }
        }
        self.lemmas_seen = frames.lemmas.len();
    }

    fn is_wasteful(&self) -> bool {
        self.waste > LOADING_COST * (100 + self.unrolling.variables() + self.lemma_signals / 8)
    }
}

/// What to find in a frame.
#[derive(Clone, Copy)]
pub enum Query<'a> {
    Bad,
    /// A state with a successor in this cube. A core favours the first of these signals.
    Predecessor(&'a [Signal]),
    /// The same, outside the cube.
    OuterPredecessor(&'a [Signal]),
}

impl Solvers {
    pub fn new(network: Arc<Network>) -> Self {
        Self {
            network,
            solvers: Vec::new(),
            asked: 0,
            assumptions: Vec::new(),
            has_met_hard_query: false,
            queries: 0,
            work: 0,
        }
    }

    /// Whether the frame has such a state; None if the conflicts ran out.
    pub fn ask(
        &mut self,
        frames: &Frames,
        level: usize,
        query: Query,
        conflicts: u64,
    ) -> Option<bool> {
        let mut solver = self.take_solver(frames, level);
        let before = solver.unrolling.work();
        solver.catch_up(frames, level);
        let targets = match query {
            Query::Bad => vec![self.network.bad],
            Query::Predecessor(cube) | Query::OuterPredecessor(cube) => cube
                .iter()
                .map(|&signal| self.network.next(signal))
                .collect(),
        };
        self.assumptions.clear();
        for &target in &targets {
            self.assumptions.push(solver.unrolling.literal(0, target));
        }
        let answer = match query {
            Query::OuterPredecessor(cube) if level > 0 => {
                solver.solve_outside(cube, &self.assumptions, conflicts)
            }
            _ => solver
                .unrolling
                .solver
                .solve_locally(&self.assumptions, conflicts),
        };
        self.has_met_hard_query |= answer.is_none();
        if answer == Some(true) {
            let needed = targets.iter().chain(&self.network.constraints).copied();
            let needed = self.network.cone_size(needed)
                + solver.lemma_signals.min(self.network.latches.len());
            solver.waste += solver.unrolling.variables().saturating_sub(needed);
        }
        solver.waste += solver.spent_clauses / CLAUSES_PER_NODE;
        self.work += solver.unrolling.work() - before + 30 + 2 * targets.len() as u64;
        self.solvers[level] = Some(solver);
        answer
    }

    fn take_solver(&mut self, frames: &Frames, level: usize) -> FrameSolver {
        self.asked = level;
        self.queries += 1;
        self.solvers.resize_with(frames.top() + 1, || None);
        if self.queries.is_multiple_of(IDLE_QUERIES) {
            for slot in &mut self.solvers {
                slot.take_if(|solver| solver.last_query + IDLE_QUERIES < self.queries);
            }
        }
        let kept = self.solvers[level].take().filter(|solver| {
            !solver.is_wasteful() && solver.unrolling.decides_gates == self.has_met_hard_query
        });
        let mut solver = kept.unwrap_or_else(|| {
            let solver =
                FrameSolver::new(self.network.clone(), frames, level, self.has_met_hard_query);
            self.work += solver.unrolling.work();
            solver
        });
        solver.last_query = self.queries;
        solver
    }

    /// The solver that has just answered.
    pub fn last(&self) -> &Unrolling {
        let solver = self.solvers[self.asked].as_ref();
        &solver.expect("a query was asked").unrolling
    }

    /// The signals of the cube in the last query that sufficed to deny it, in the same order.
    pub fn core(&self, cube: &[Signal]) -> Cube {
        let solver = &self.last().solver;
        let pairs = cube.iter().zip(&self.assumptions);
        let needed = pairs.filter(|&(_, &assumption)| solver.core_contains(assumption));
        needed.map(|(&signal, _)| signal).collect()
    }

    /// Those that are false in the state that was just found.
    pub fn false_signals(&self, cube: &[Signal]) -> Cube {
        let is_false = |&signal: &Signal| self.last().value(0, signal) != Some(true);
        cube.iter().copied().filter(is_false).collect()
    }

    /// By latch: its value in the state that was just found, and its next one.
    pub fn transition(&self) -> impl Iterator<Item = [Option<bool>; 2]> {
        let unrolling = self.last();
        let latches = self.network.latches.iter().zip(1..);
        latches
            .map(|(latch, node)| [Signal::of_node(node), latch.next].map(|s| unrolling.value(0, s)))
    }

    /// The state that was just found, as far as it has values.
    pub fn state(&mut self) -> Cube {
        self.work += self.network.latches.len() as u64 / 3;
        let unrolling = self.last();
        let latches = (1..=self.network.latches.len()).map(Signal::of_node);
        latches
            .filter_map(|latch| Some(latch.negate_if(!unrolling.value(0, latch)?)))
            .collect()
    }
}
