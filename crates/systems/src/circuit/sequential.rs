//! A machine as a sequential circuit, with the same runs.
//!
//! Saved invariants name latches and inputs by their numbers, so the order in which they are made is a stored format.

use super::blasting::{Blaster, Leaf};
use crate::evaluation::State;
use crate::expression::{Expression, Features, Occurrence, Time, Variable};
use crate::model::{Machine, Question, Vocabulary};
use crate::run::Run;
use hashbrown::{HashMap, HashSet};
use indexmap::IndexMap;
use mep_base::{deep, grown};
use mep_circuits::{Circuit, Node, Signal, Trace, Values};
use std::sync::Arc;

pub struct Sequential {
    pub circuit: Arc<Circuit>,
    /// The bits of each variable's code, from the lowest up. Only in the first step can those of a state read inputs.
    pub codes: IndexMap<Variable, Vec<Signal>>,
    /// The bits that those of the stored variables have in the next state.
    pub next_codes: Vec<Signal>,
    /// Says that the model allows the step out of the present state. A run may end where it does not.
    pub is_allowed: Signal,
}

/// Copies the blaster's gates, with latches, inputs and functions in place of its leaves.
pub struct Builder<'a> {
    pub(super) blaster: &'a mut Blaster,
    pub(super) circuit: Circuit,
    /// It is true in the first step only.
    pub(super) is_first: Signal,
    pub(super) is_allowed: Signal,
    latches: HashMap<Variable, Vec<Signal>>,
    codes: HashMap<Occurrence, Vec<Signal>>,
    /// By node of the blaster.
    images: Vec<Option<Signal>>,
    /// The variables whose next value is being worked out.
    open: HashSet<Occurrence>,
    /// Two processes may read each other's next values. Some of those are then guessed, and checked afterwards.
    guessed: Vec<Occurrence>,
}

impl<'a> Builder<'a> {
    pub fn new(blaster: &'a mut Blaster, machine: &Machine) -> Self {
        let mut circuit = Circuit::default();
        let is_first = circuit.add_latch(Some(true));
        circuit.set_next(is_first, Signal::FALSE);
        let mut builder = Self {
            blaster,
            circuit,
            is_first,
            is_allowed: Signal::TRUE,
            latches: HashMap::new(),
            codes: HashMap::new(),
            images: Vec::new(),
            open: HashSet::new(),
            guessed: Vec::new(),
        };
        builder.add_latches(machine);
        builder.start(machine);
        builder.step(machine);
        builder.add_fairness(machine);
        builder
    }

    pub fn finish(mut self, machine: &Machine) -> Sequential {
        let stored = machine
            .variables
            .iter()
            .filter(|&variable| self.latches.contains_key(variable));
        let next_codes = stored
            .flat_map(|&variable| self.codes[&(variable, Time::Next)].clone())
            .collect();
        let variables = machine.variables.iter();
        let codes = variables.map(|&variable| (variable, self.code((variable, Time::Now))));
        Sequential {
            codes: codes.collect(),
            next_codes,
            circuit: Arc::new(self.circuit),
            is_allowed: self.is_allowed,
        }
    }

    /// A variable with `x := e` and no choice needs none.
    fn add_latches(&mut self, machine: &Machine) {
        let vocabulary = &self.blaster.vocabulary;
        let expressions = &vocabulary.expressions;
        for &variable in &machine.variables {
            let declaration = &vocabulary[variable];
            let is_wire = declaration
                .initial
                .zip(declaration.next)
                .is_some_and(|(first, next)| {
                    expressions.is_next_of(next, first) && !expressions.has(first, Features::SET)
                });
            if !is_wire && !declaration.is_input {
                let latches = (0..declaration.bit_count()).map(|_| self.circuit.add_latch(None));
                self.latches.insert(variable, latches.collect());
            }
        }
    }

    /// What `INIT` says of single bits becomes their resets, and the rest a constraint on the first step.
    fn start(&mut self, machine: &Machine) {
        let invariants = HashSet::<_>::from_iter(&machine.invariants);
        let initial = machine
            .initial
            .iter()
            .filter(|formula| !invariants.contains(formula));
        let mut pending = Vec::from_iter(initial.map(|&formula| self.blaster.truth(formula)));
        let mut seen = HashSet::new();
        let mut rest = Vec::new();
        while let Some(conjunct) = pending.pop() {
            match self.blaster.graph.node(conjunct) {
                _ if !seen.insert(conjunct) => (),
                Node::And(left, right) if !conjunct.is_negated() => pending.extend([left, right]),
                Node::Input(leaf) if self.reset(leaf as usize, !conjunct.is_negated()) => (),
                _ => rest.push(conjunct),
            }
        }
        let rest = Vec::from_iter(rest.into_iter().map(|conjunct| self.image(conjunct)));
        let is_initial = self.circuit.graph.all(rest);
        let mut constraints = vec![self.circuit.graph.implies(self.is_first, is_initial)];
        constraints.extend(
            machine
                .invariants
                .iter()
                .map(|&formula| self.truth(formula)),
        );
        constraints.retain(|&constraint| constraint != Signal::TRUE);
        self.circuit.constraints.extend(constraints);
    }

    /// False if the bit's first value is already spoken for.
    fn reset(&mut self, leaf: usize, value: bool) -> bool {
        let Leaf::Bit((variable, _), place) = self.blaster.leaves[leaf] else {
            return false;
        };
        if self.blaster.vocabulary[variable].initial.is_some() {
            return false;
        }
        *self
            .reset_of(self.latches[&variable][place])
            .get_or_insert(value)
            == value
    }

    fn reset_of(&mut self, latch: Signal) -> &mut Option<bool> {
        let Node::Latch(number) = self.circuit.graph.node(latch) else {
            unreachable!("it is a latch");
        };
        &mut self.circuit.latches[number as usize].reset
    }

    /// The circuit's constraints hold in the last state of a run too, so a step's own are put off until it has been taken.
    fn step(&mut self, machine: &Machine) {
        for &variable in &machine.variables {
            self.code((variable, Time::Now));
            if let Some(latches) = self.latches.get(&variable).cloned() {
                for (latch, next) in latches.into_iter().zip(self.code((variable, Time::Next))) {
                    self.circuit.set_next(latch, next);
                }
            }
        }
        let mut conditions = Vec::from_iter(machine.steps.iter().map(|&step| self.truth(step)));
        while let Some(occurrence) = self.guessed.pop() {
            let obeys = self.blaster.obeys(occurrence);
            conditions.push(self.image(obeys));
        }
        self.is_allowed = self.circuit.graph.all(conditions);
        if self.is_allowed != Signal::TRUE {
            let was_allowed = self.circuit.add_latch(Some(true));
            self.circuit.set_next(was_allowed, self.is_allowed);
            self.circuit.constraints.push(was_allowed);
        }
    }

    /// A run meets compassion if it meets the response again and again, or guesses rightly that the premise is over.
    fn add_fairness(&mut self, machine: &Machine) {
        let mut fairness =
            Vec::from_iter(machine.justice.iter().map(|&formula| self.truth(formula)));
        for pair in &machine.compassion {
            let [premise, response] = pair.map(|formula| self.truth(formula));
            let guess = self.circuit.add_input();
            let is_over = self.ever(guess);
            let is_wrong = self.circuit.graph.and(is_over, premise);
            fairness.push(self.circuit.graph.or(is_over, response));
            fairness.push(!self.ever(is_wrong));
        }
        self.circuit.fairness = fairness;
    }

    /// Says that the signal is true now, or has been.
    pub(super) fn ever(&mut self, signal: Signal) -> Signal {
        let before = self.circuit.add_latch(Some(false));
        let ever = self.circuit.graph.or(before, signal);
        self.circuit.set_next(before, ever);
        ever
    }

    pub(super) fn truth(&mut self, formula: Expression) -> Signal {
        let signal = self.blaster.truth(formula);
        self.image(signal)
    }

    fn image(&mut self, signal: Signal) -> Signal {
        if let Some(image) = *grown(&mut self.images, signal.node()) {
            return image.negate_if(signal.is_negated());
        }
        let image = deep(|| match self.blaster.graph.node(signal) {
            Node::False | Node::Latch(_) => Signal::FALSE,
            Node::Input(leaf) => match self.blaster.leaves[leaf as usize] {
                Leaf::Bit(occurrence, place) => match self.codes.get(&occurrence) {
                    Some(code) => code[place],
                    None => self.code(occurrence)[place],
                },
                Leaf::Choice => self.circuit.add_input(),
            },
            Node::And(left, right) => {
                let [left, right] = [left, right].map(|side| self.image(side));
                self.circuit.graph.and(left, right)
            }
        });
        self.images[signal.node()]
            .get_or_insert(image)
            .negate_if(signal.is_negated())
    }

    fn code(&mut self, occurrence: Occurrence) -> Vec<Signal> {
        if let Some(code) = self.codes.get(&occurrence) {
            return code.clone();
        }
        let (variable, time) = occurrence;
        let code = match self.latches.get(&variable).cloned() {
            _ if !self.open.insert(occurrence) => {
                self.guessed.push(occurrence);
                self.chosen(variable, None)
            }
            Some(latches) if time == Time::Now => self.present(variable, latches),
            _ => self.chosen(variable, self.blaster.vocabulary[variable].assigned(time)),
        };
        self.codes.entry(occurrence).or_insert(code).clone()
    }

    fn chosen(&mut self, variable: Variable, set: Option<Expression>) -> Vec<Signal> {
        let code = self.blaster.choose(variable, set);
        code.into_iter().map(|bit| self.image(bit)).collect()
    }

    /// The latches, but in the first step a function, where a reset cannot say what the variable starts with.
    fn present(&mut self, variable: Variable, latches: Vec<Signal>) -> Vec<Signal> {
        let resets = Vec::from_iter(latches.iter().map(|&latch| *self.reset_of(latch)));
        let declaration = &self.blaster.vocabulary[variable];
        let greatest = resets.iter().rev().map(|reset| reset.unwrap_or(true));
        if declaration.initial.is_none() && declaration.value(greatest).is_some() {
            return latches;
        }
        let first = self.chosen(variable, declaration.initial);
        let mut code = Vec::new();
        for ((latch, first), reset) in latches.into_iter().zip(first).zip(resets) {
            if let Some(value) = reset {
                let agrees = self
                    .circuit
                    .graph
                    .implies(self.is_first, first.negate_if(!value));
                self.circuit.constraints.push(agrees);
            }
            *self.reset_of(latch) = Some(first == Signal::TRUE);
            code.push(match first.as_constant() {
                Some(_) => latch,
                None => self.circuit.graph.ite(self.is_first, first, latch),
            });
        }
        code
    }
}

impl Sequential {
    /// The values of the variables in one step.
    pub fn state(&self, vocabulary: &Vocabulary, values: &Values) -> State {
        let mut state = vec![None; vocabulary.declarations.len()];
        for (&variable, code) in &self.codes {
            let bits = code.iter().rev().map(|&bit| values.get(bit));
            state[variable.0 as usize] = vocabulary[variable].value(bits);
        }
        state
    }

    /// The run that a trace stands for. If it has a loop, or the question speaks of steps, it takes the trace's last step too.
    pub fn run(&self, vocabulary: &Vocabulary, trace: &Trace, question: Question) -> Run {
        let takes_last_step = vocabulary.expressions.is_of_steps(question.formulas()[0]);
        let mut trace = trace.clone();
        if takes_last_step || trace.loop_start.is_some() {
            trace.inputs.push(vec![false; self.circuit.inputs]);
        }
        let steps = trace.steps(&self.circuit);
        let states = Vec::from_iter(steps.map(|values| self.state(vocabulary, &values)));
        let drifts = |variable: &Variable| {
            let value = |position: usize| &states[position][variable.0 as usize];
            let is_stored = !vocabulary[*variable].is_input;
            is_stored
                && trace
                    .loop_start
                    .is_some_and(|start| value(start) != value(states.len() - 1))
        };
        let mut drifting = Vec::from_iter(self.codes.keys().copied().filter(drifts));
        drifting.sort();
        Run {
            states,
            loop_start: trace.loop_start,
            drifting,
        }
    }
}
