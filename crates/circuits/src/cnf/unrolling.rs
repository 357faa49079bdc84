//! Steps of a network in a SAT solver. A gate gets its clauses when it is first asked for.

use super::Network;
use super::truth::{self, Cover, Covers, MAX_VARIABLES, VARIABLES};
use crate::{Signal, Trace};
use hashbrown::HashMap;
use mep_base::sat::{Lit, Solver};
use smallvec::SmallVec;
use std::sync::Arc;

type Operands = SmallVec<[Lit; MAX_VARIABLES]>;

#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Reset,
    Anywhere,
}

pub struct Unrolling {
    pub solver: Solver,
    network: Arc<Network>,
    start: Start,
    truth: Lit,
    /// By step, and then by node.
    literals: Vec<Vec<Option<Lit>>>,
    /// From the reset on, constants simplify the gates, and equal ones are shared.
    known: HashMap<(u64, Operands), Lit>,
    covers: Covers,
    variables: usize,
    overhead: u64,
    /// Whether the solver may branch on the gates that are loaded from now on.
    pub decides_gates: bool,
}

impl Unrolling {
    pub fn new(network: Arc<Network>, start: Start) -> Self {
        let mut solver = Solver::new();
        let truth = solver.new_variable();
        solver.add_clause(&[truth], 0);
        Self {
            solver,
            network,
            start,
            truth,
            literals: Vec::new(),
            known: HashMap::new(),
            covers: Covers::default(),
            variables: 0,
            overhead: 0,
            decides_gates: true,
        }
    }

    pub fn work(&self) -> u64 {
        self.solver.work() + self.overhead
    }

    /// How many nodes have a variable.
    pub fn variables(&self) -> usize {
        self.variables
    }

    /// Whether one more step would take an unreasonable amount of memory.
    pub fn is_full(&self) -> bool {
        self.variables > 1 << 22 || self.literals.len() * (self.network.len() + 16) > 1 << 25
    }

    pub fn assert_constraints(&mut self, step: usize) {
        for place in 0..self.network.constraints.len() {
            let literal = self.literal(step, self.network.constraints[place]);
            self.solver.add_clause(&[literal], 0);
        }
    }

    pub fn bad(&mut self, step: usize) -> Lit {
        self.literal(step, self.network.bad)
    }

    #[inline]
    pub fn literal(&mut self, step: usize, signal: Signal) -> Lit {
        self.loaded(step, signal)
            .unwrap_or_else(|| self.load(step, signal))
    }

    /// In the model that was just found. None if nothing has read the signal.
    #[inline]
    pub fn value(&self, step: usize, signal: Signal) -> Option<bool> {
        Some(self.solver.value(self.loaded(step, signal)?))
    }

    /// The run in the model that was just found.
    pub fn trace(&self, steps: usize) -> Trace {
        let value = |step, node| self.value(step, Signal::of_node(node));
        let latches = self.network.latches.iter().zip(1..);
        let initial = latches.map(|(latch, node)| value(0, node).or(latch.reset) == Some(true));
        let inputs = 1 + self.network.latches.len()..self.network.first_gate;
        let inputs_in = |step| {
            inputs
                .clone()
                .map(move |node| value(step, node) == Some(true))
        };
        Trace {
            initial: initial.collect(),
            inputs: (0..steps).map(|step| inputs_in(step).collect()).collect(),
            loop_start: None,
        }
    }

    #[inline]
    fn loaded(&self, step: usize, signal: Signal) -> Option<Lit> {
        let literal = self.literals.get(step)?[signal.node()]?;
        Some(literal.apply_sign(!signal.is_negated()))
    }

    fn load(&mut self, step: usize, signal: Signal) -> Lit {
        while self.literals.len() <= step {
            self.literals.push(vec![None; self.network.len()]);
            self.overhead += self.network.len() as u64 / 8;
        }
        let network = self.network.clone();
        let mut pending = vec![(step, signal.node())];
        while let Some(&(step, node)) = pending.last() {
            if self.literals[step][node].is_none() {
                self.literals[step][node] = self.try_define(&network, step, node, &mut pending);
            } else {
                pending.pop();
            }
        }
        self.literal(step, signal)
    }

    /// None if it reads nodes that have no literal yet. They are added to `pending`.
    fn try_define(
        &mut self,
        network: &Network,
        step: usize,
        node: usize,
        pending: &mut Vec<(usize, usize)>,
    ) -> Option<Lit> {
        self.overhead += 3;
        let mut operand = |step, signal: Signal| {
            let literal = self.loaded(step, signal);
            if literal.is_none() {
                pending.push((step, signal.node()));
            }
            literal
        };
        if let Some(gate) = node.checked_sub(network.first_gate) {
            let gate = &network.gates[gate];
            let operands = gate
                .operands
                .iter()
                .filter_map(|&signal| operand(step, signal));
            let operands = Operands::from_iter(operands);
            return (operands.len() == gate.operands.len()).then(|| match self.start {
                Start::Reset => self.simplified_gate(gate.truth, operands),
                Start::Anywhere => self.gate(&gate.cover, &operands),
            });
        }
        if node == 0 {
            return Some(!self.truth);
        }
        let latch = network.latches.get(node - 1);
        match (latch, latch.and_then(|latch| latch.reset)) {
            (Some(latch), _) if step > 0 => operand(step - 1, latch.next),
            (_, Some(value)) if self.start == Start::Reset => Some(self.truth.apply_sign(value)),
            _ => {
                self.variables += 1;
                Some(self.solver.new_variable())
            }
        }
    }

    fn gate(&mut self, cover: &Cover, operands: &[Lit]) -> Lit {
        self.variables += 1;
        let output = if self.decides_gates {
            self.solver.new_variable()
        } else {
            self.solver.new_implied_variable()
        };
        for implicant in cover {
            let mut clause = SmallVec::<[Lit; MAX_VARIABLES + 1]>::new();
            clause.push(output.apply_sign(implicant.value));
            for (variable, operand) in operands.iter().enumerate() {
                if (implicant.ones | implicant.zeros) >> variable & 1 == 1 {
                    clause.push(operand.apply_sign(implicant.zeros >> variable & 1 == 1));
                }
            }
            self.solver.add_clause(&clause, 0);
        }
        output
    }

    fn simplified_gate(&mut self, mut truth: u64, mut operands: Operands) -> Lit {
        self.overhead += 10;
        for variable in 0..operands.len() {
            let operand = operands[variable];
            operands[variable] = Lit::new(operand.variable(), true);
            let first = operands
                .iter()
                .take_while(|other| other.variable() != operand.variable());
            let function = match VARIABLES[first.count()] {
                _ if self.solver.is_fixed(operand) => !0,
                _ if self.solver.is_fixed(!operand) => 0,
                function if operand.is_positive() => function,
                function => !function,
            };
            truth = truth::substitute(truth, variable, function);
        }
        let count = truth::shrink(&mut truth, &mut operands);
        operands.truncate(count);
        let is_positive = truth & 1 == 0;
        let key = (if is_positive { truth } else { !truth }, operands);
        let literal = match (&key.1[..], self.known.get(&key)) {
            ([], _) => !self.truth,
            (&[only], _) | (_, Some(&only)) => only,
            (operands, None) => {
                let cover = self.covers.of(key.0).clone();
                let output = self.gate(&cover, operands);
                self.known.insert(key, output);
                output
            }
        };
        literal.apply_sign(is_positive)
    }
}
