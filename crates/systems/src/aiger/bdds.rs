//! A small circuit as a machine for the BDD engine. All that this finds goes through the circuit's checker.

use crate::CheckError;
use crate::circuit::blasting::Blaster;
use crate::expression::{Expression, Type, Variable};
use crate::model::{Machine, Vocabulary};
use crate::run::Run;
use crate::symbolic::engine::{self, Assignment};
use crate::symbolic::guest::{SharedJobs, Turns};
use crate::symbolic::jobs::Need;
use crate::symbolic::tasks::{Finding, Needs, Plan, Task};
use mep_base::counters::Counters;
use mep_circuits::race::{Guest, Host, Submission};
use mep_circuits::{Certificate, Circuit, Goal, Node, Signal, Trace, aiger};
use mep_verdicts::Request;
use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

/// Beside other engines, BDDs are not tried on a cone with more latches and inputs, or more gates, than these.
const PROMISING_BITS: usize = 300;
const PROMISING_GATES: usize = 10_000;
/// Nor are they, alone, on more than this.
pub const MAX_BITS: usize = 100_000;

/// The goals' cone of influence, with a Boolean variable for each latch and input.
struct Machinery {
    /// By variable.
    signals: Vec<Signal>,
    /// By goal: whether a run ends with the step that refutes it.
    takes_last_step: Vec<bool>,
    needs: Arc<Needs>,
    findings: Receiver<Finding>,
}

pub struct BddGuest {
    circuit: Arc<Circuit>,
    goals: Vec<Goal>,
    is_alone: bool,
    memory: u64,
    jobs: SharedJobs,
    turns: Turns,
    machinery: Option<Machinery>,
    submissions: VecDeque<Submission>,
    checking: u64,
}

/// The machine, the signal of each of its variables, and by node its expression.
fn machine(
    circuit: &Circuit,
    cone: &[bool],
    vocabulary: &mut Vocabulary,
) -> (Machine, Vec<Signal>, Vec<[Expression; 2]>) {
    let mut machine = Machine::default();
    let mut signals = Vec::new();
    let mut images = vec![[Expression::FALSE, Expression::TRUE]; cone.len()];
    for (index, &node) in circuit
        .graph
        .nodes()
        .iter()
        .enumerate()
        .filter(|it| cone[it.0])
    {
        let own = match node {
            Node::False => continue,
            Node::And(left, right) => vocabulary
                .expressions
                .and(image(&images, left), image(&images, right)),
            Node::Input(_) | Node::Latch(_) => {
                let variable = vocabulary.declare(
                    String::new(),
                    Type::BOOLEAN,
                    None,
                    matches!(node, Node::Input(_)),
                );
                machine.variables.push(variable);
                signals.push(Signal::of_node(index));
                vocabulary[variable].current
            }
        };
        images[index] = [own, vocabulary.expressions.not(own)];
    }
    for (declaration, &signal) in vocabulary.declarations.iter_mut().zip(&signals) {
        if let Node::Latch(number) = circuit.graph.node(signal) {
            let latch = circuit.latches[number as usize];
            declaration.initial = latch
                .reset
                .map(|value| image(&images, Signal::constant(value)));
            declaration.next = Some(image(&images, latch.next));
        }
    }
    machine.steps = circuit
        .constraints
        .iter()
        .map(|&signal| image(&images, signal))
        .collect();
    (machine, signals, images)
}

fn image(images: &[[Expression; 2]], signal: Signal) -> Expression {
    images[signal.node()][usize::from(signal.is_negated())]
}

impl BddGuest {
    pub fn new(model: &aiger::Model, jobs: SharedJobs, request: &Request) -> Self {
        Self {
            circuit: model.circuit.clone(),
            goals: model.goals(),
            is_alone: request.engines.len() == 1,
            memory: request.limits.memory_bytes(),
            turns: Turns::new(jobs.clone()),
            jobs,
            machinery: None,
            submissions: VecDeque::new(),
            checking: 0,
        }
    }

    /// None if the circuit is too large.
    fn start(&self) -> Option<Machinery> {
        let circuit = &*self.circuit;
        let cone = circuit
            .cone(self.goals.iter().flat_map(|goal| circuit.targets(goal)))
            .contains;
        let nodes = circuit.graph.nodes().iter().zip(&cone).filter(|it| *it.1);
        let gates = nodes
            .clone()
            .filter(|it| matches!(it.0, Node::And(..)))
            .count();
        let bits = nodes.count() - gates;
        if bits > MAX_BITS || !self.is_alone && (bits > PROMISING_BITS || gates > PROMISING_GATES) {
            return None;
        }
        let mut vocabulary = Vocabulary::default();
        let (whole, signals, images) = machine(circuit, &cone, &mut vocabulary);
        let mut plans = Vec::new();
        let mut takes_last_step = Vec::new();
        for goal in &self.goals {
            let targets = Vec::from_iter(
                circuit
                    .targets(goal)
                    .into_iter()
                    .map(|signal| image(&images, signal)),
            );
            let mut machine = vocabulary.cone(&whole, &targets);
            let expressions = &mut vocabulary.expressions;
            let task = match goal {
                Goal::Bad(_) => Task::Invariant(
                    whole
                        .steps
                        .iter()
                        .fold(targets[0], |bad, &step| expressions.and(bad, step)),
                ),
                Goal::Justice(_) => {
                    machine.justice = targets;
                    Task::Emptiness
                }
            };
            takes_last_step
                .push(!matches!(task, Task::Invariant(bad) if !expressions.is_of_steps(bad)));
            plans.push(Plan {
                task,
                machine,
                wants_invariant: true,
            });
        }
        let needs = Arc::new(Needs::new(plans.iter().map(|_| Need::Now)));
        let (sender, findings) = channel();
        let assignment = Assignment {
            blaster: Blaster::new(Arc::new(vocabulary)),
            plans,
            needs: needs.clone(),
            report: Box::new(move |finding| _ = sender.send(finding)),
            closes_loops: false,
            memory: self.memory,
        };
        engine::start(assignment, &self.jobs);
        Some(Machinery {
            signals,
            takes_last_step,
            needs,
            findings,
        })
    }
}

impl Machinery {
    fn trace(&self, circuit: &Circuit, goal: usize, run: &Run) -> Trace {
        let steps = run.states.len() - usize::from(self.takes_last_step[goal]);
        let mut trace = Trace {
            initial: circuit
                .latches
                .iter()
                .map(|latch| latch.reset == Some(true))
                .collect(),
            inputs: vec![vec![false; circuit.inputs]; steps],
            loop_start: run.loop_start,
        };
        for (step, state) in run.states[..steps].iter().enumerate() {
            for (&signal, value) in self.signals.iter().zip(state) {
                match (circuit.graph.node(signal), value) {
                    (Node::Input(number), Some(value)) => {
                        trace.inputs[step][number as usize] = !value.is_zero()
                    }
                    (Node::Latch(number), Some(value)) if step == 0 => {
                        trace.initial[number as usize] = !value.is_zero()
                    }
                    _ => (),
                }
            }
        }
        trace
    }

    /// That no fair cycle exists has no certificate, so it is left to the other engines.
    fn certificates(
        &self,
        circuit: &Circuit,
        host: &Host<Infallible>,
    ) -> Vec<(usize, Certificate)> {
        let mut certificates = Vec::new();
        for finding in self.findings.try_iter() {
            match finding {
                Finding::Run(goal, run) => {
                    certificates.push((goal, Certificate::Trace(self.trace(circuit, goal, &run))))
                }
                Finding::Invariant(goals, states) => {
                    let code = |variable: Variable| {
                        std::slice::from_ref(&self.signals[variable.0 as usize])
                    };
                    let invariant = Certificate::Invariant(states.invariant(&circuit.graph, code));
                    certificates.extend(goals.into_iter().map(|goal| (goal, invariant.clone())));
                }
                Finding::Depth(goal, depth) => host.holds_to(goal, depth),
                _ => (),
            }
        }
        certificates
    }
}

impl Guest<Infallible> for BddGuest {
    fn name(&self) -> &'static str {
        "bdd"
    }

    fn share(&self) -> u64 {
        10
    }

    fn run(&mut self, work: u64, host: &Host<Infallible>) -> Result<bool, String> {
        if let Some(mut submission) = self.submissions.pop_front() {
            let before = submission.work();
            let judgement = host.advance(&mut submission, work);
            self.checking += 1 + submission.work() - before;
            match judgement {
                None => self.submissions.push_back(submission),
                Some(judgement) => judgement?,
            }
        }
        if self.machinery.is_none() {
            self.machinery = self.start();
        }
        let Some(machinery) = &self.machinery else {
            return Ok(false);
        };
        for goal in (0..self.goals.len()).filter(|&goal| !host.is_open(goal)) {
            machinery.needs.set(goal, Need::Never);
        }
        let has_more = match self.turns.take(host.cancellation()) {
            Err(CheckError::Bug(bug)) => return Err(bug),
            end => end.unwrap_or(true),
        };
        let certificates = machinery.certificates(&self.circuit, host).into_iter();
        self.submissions
            .extend(certificates.map(|(goal, certificate)| host.submit(goal, certificate)));
        Ok(has_more || !self.submissions.is_empty())
    }

    fn work(&self) -> u64 {
        self.turns.work + self.checking
    }

    fn counters(&self) -> Counters {
        self.jobs.gauges.counters()
    }
}
