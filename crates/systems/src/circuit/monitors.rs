//! Properties as goals of the circuit. A monitor claims that the property is false, guesses what its claims put off
//! to the next step, and fails for good when one turns out wrong (Claessen, Eén and Sterin, 2013).
//! It adds no constraint, so the monitors of all properties fit in one circuit.

use super::sequential::Builder;
use crate::expression::{Ctl, Expression, Expressions, Features, Ltl, Node, Operator};
use crate::model::{Machine, Question};
use hashbrown::{HashMap, HashSet};
use mep_base::deep;
use mep_circuits::{Goal, Signal};

/// If no run reaches one of these, the property is true.
#[derive(Clone, Default)]
pub struct Goals {
    /// A finite run that refutes the property, however it goes on. Some model may not let it go on.
    pub bad: Option<Signal>,
    /// A fair run that refutes it meets each of these again and again.
    pub justice: Option<Vec<Signal>>,
}

impl Goals {
    pub fn is_empty(&self) -> bool {
        self.bad.is_none() && self.justice.is_none()
    }

    pub fn all(self) -> impl Iterator<Item = Goal> {
        self.bad
            .map(Goal::Bad)
            .into_iter()
            .chain(self.justice.map(Goal::Justice))
    }
}

/// Whether one path shows it, when the formula is false. That holds for all of LTL, and for the CTL that LTL can say too.
fn has_linear_counterexamples(expressions: &Expressions, formula: Expression) -> bool {
    let is_flat = |part: &&Expression| !expressions.has(**part, Features::CTL);
    let mut pending = vec![(formula, false)];
    let mut seen = HashSet::new();
    while let Some((formula, truth)) = pending.pop() {
        let Node {
            operator,
            arguments,
            ..
        } = &expressions[formula];
        let is_linear = match operator {
            _ if is_flat(&&formula) || !seen.insert((formula, truth)) => continue,
            Operator::Ctl(Ctl::Next) => truth,
            Operator::Ctl(_) => truth && is_flat(&&arguments[0]),
            Operator::Not => true,
            _ => {
                truth != (*operator == Operator::And) || arguments.iter().any(|part| is_flat(&part))
            }
        };
        if !is_linear {
            return false;
        }
        let truth = truth != (*operator == Operator::Not);
        pending.extend(arguments.iter().map(|&part| (part, truth)));
    }
    true
}

impl Builder<'_> {
    /// Says that the condition holds in this state, or in a step out of it that the model allows.
    pub fn meets(&mut self, condition: Expression) -> Signal {
        let holds = self.truth(condition);
        self.within_model(holds, condition)
    }

    fn within_model(&mut self, signal: Signal, formula: Expression) -> Signal {
        if self.blaster.vocabulary.expressions.is_of_steps(formula) {
            self.circuit.graph.and(signal, self.is_allowed)
        } else {
            signal
        }
    }

    pub fn goals(&mut self, machine: &Machine, question: Question) -> Goals {
        let vocabulary = self.blaster.vocabulary.clone();
        let expressions = &vocabulary.expressions;
        let formula = match question {
            Question::Invariant(formula) => {
                let fails = !self.truth(formula);
                let bad = Some(self.within_model(fails, formula));
                return Goals { bad, justice: None };
            }
            Question::Ctl(formula) | Question::Ltl(formula) => formula,
            Question::ShortestDelay(_) | Question::LongestDelay(_) => return Goals::default(),
        };
        if !has_linear_counterexamples(expressions, formula) {
            return Goals::default();
        }
        let simple = expressions.forbidden(formula).map(|bad| self.meets(bad));
        if simple.is_some() && machine.is_total() {
            return Goals {
                bad: simple,
                justice: None,
            };
        }
        let monitored = Monitor::new(self).watch(formula);
        Goals {
            bad: simple.or(monitored.bad),
            justice: monitored
                .justice
                .filter(|_| monitored.bad.is_none() || !machine.is_total()),
        }
    }
}

struct Monitor<'m, 'a> {
    builder: &'m mut Builder<'a>,
    /// A signal that is true only where the formula has that truth value, unless the monitor fails.
    claims: HashMap<(Expression, bool), Signal>,
    /// The inputs that put a claim off to the next step.
    deferrals: Vec<Signal>,
    /// Each says that a claim from the last step is not kept.
    breaches: Vec<Signal>,
    /// Each says that an eventuality is not being put off.
    fulfilments: Vec<Signal>,
    /// Whether some claim may be put off for ever.
    needs_loop: bool,
}

impl<'m, 'a> Monitor<'m, 'a> {
    fn new(builder: &'m mut Builder<'a>) -> Self {
        Self {
            builder,
            claims: HashMap::new(),
            deferrals: Vec::new(),
            breaches: Vec::new(),
            fulfilments: Vec::new(),
            needs_loop: false,
        }
    }

    fn watch(mut self, formula: Expression) -> Goals {
        let is_false = self.claim(formula, false);
        let graph = &mut self.builder.circuit.graph;
        self.breaches
            .push(graph.and(self.builder.is_first, !is_false));
        let breach = graph.any(self.breaches);
        let is_sound = !self.builder.ever(breach);
        let graph = &mut self.builder.circuit.graph;
        let is_pending = graph.any(self.deferrals);
        let is_shown = graph.and(is_sound, !is_pending);
        self.fulfilments.push(is_sound);
        Goals {
            bad: (!self.needs_loop).then(|| self.builder.within_model(is_shown, formula)),
            justice: Some(self.fulfilments),
        }
    }

    fn claim(&mut self, formula: Expression, truth: bool) -> Signal {
        if let Some(&claim) = self.claims.get(&(formula, truth)) {
            return claim;
        }
        let claim = deep(|| self.work_out(formula, truth));
        self.claims.insert((formula, truth), claim);
        claim
    }

    fn work_out(&mut self, formula: Expression, truth: bool) -> Signal {
        let Node {
            operator,
            arguments,
            features,
            ..
        } = self.builder.blaster.node(formula);
        if !features.intersects(Features::TEMPORAL) {
            return self.builder.truth(formula).negate_if(!truth);
        } else if operator == Operator::Not {
            return self.claim(arguments[0], !truth);
        }
        let first = self.claim(arguments[0], truth);
        let last = self.claim(arguments[arguments.len() - 1], truth);
        match operator {
            Operator::Ctl(Ctl::Next) | Operator::Ltl(Ltl::Next) => {
                let deferral = self.builder.circuit.add_input();
                self.keep(deferral, last);
                deferral
            }
            Operator::Ctl(Ctl::Until) | Operator::Ltl(Ltl::Until) => {
                self.future(truth, first, last)
            }
            Operator::Ctl(Ctl::Always) => self.future(false, Signal::FALSE, last),
            Operator::Ltl(modality) => {
                let before = self.builder.circuit.add_latch(Some(!truth));
                let claim = match modality {
                    Ltl::Previous => before,
                    _ => self.expand(truth, first, last, before),
                };
                let kept = if modality == Ltl::Previous {
                    last
                } else {
                    claim
                };
                self.builder.circuit.set_next(before, kept);
                claim
            }
            _ if truth == (operator == Operator::And) => {
                self.builder.circuit.graph.and(first, last)
            }
            _ => self.builder.circuit.graph.or(first, last),
        }
    }

    /// Until, or else release.
    fn future(&mut self, is_until: bool, first: Signal, last: Signal) -> Signal {
        let deferral = self.builder.circuit.add_input();
        let claim = self.expand(is_until, first, last, deferral);
        self.keep(deferral, claim);
        if is_until {
            self.fulfilments
                .push(self.builder.circuit.graph.implies(deferral, last));
        } else {
            self.needs_loop = true;
        }
        claim
    }

    /// `last | first & neighbour`, or its dual.
    fn expand(
        &mut self,
        is_primal: bool,
        first: Signal,
        last: Signal,
        neighbour: Signal,
    ) -> Signal {
        let graph = &mut self.builder.circuit.graph;
        let [first, last, neighbour] = [first, last, neighbour].map(|it| it.negate_if(!is_primal));
        let goes_on = graph.and(first, neighbour);
        graph.or(last, goes_on).negate_if(!is_primal)
    }

    /// The claim must be made in the step after each deferral.
    fn keep(&mut self, deferral: Signal, claim: Signal) {
        let circuit = &mut self.builder.circuit;
        let is_due = circuit.add_latch(Some(false));
        circuit.set_next(is_due, deferral);
        self.deferrals.push(deferral);
        self.breaches.push(circuit.graph.and(is_due, !claim));
    }
}
