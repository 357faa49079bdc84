//! Fair CTL over the reachable states, its counterexamples, and the delays of `COMPUTE`.

use super::bdd::Bdd;
use super::encoding::Encoder;
use super::fairness::Fairness;
use super::system::{Search, System};
use crate::Delay;
use crate::expression::{Ctl, Expression, Expressions, Features, Node, Operator};
use crate::refutation::followed;
use crate::run::Run;
use hashbrown::HashMap;
use mep_base::deep;

pub struct Labelling<'a> {
    system: &'a System,
    expressions: &'a Expressions,
    fairness: &'a Fairness,
    /// The reachable states that have a fair path. No other state counts.
    fair: &'a Bdd,
    known: HashMap<Expression, Bdd>,
}

impl<'a> Labelling<'a> {
    pub fn new(system: &'a System, fairness: &'a Fairness, fair: &'a Bdd) -> Self {
        Self {
            system,
            expressions: &system.space.vocabulary.expressions,
            fairness,
            fair,
            known: HashMap::new(),
        }
    }

    /// The fair states where the formula has this truth value.
    fn states(&mut self, formula: Expression, truth: bool) -> Bdd {
        self.label(formula).with_truth(truth).and(self.fair)
    }

    /// Right for the fair states, and arbitrary for the others.
    fn label(&mut self, formula: Expression) -> Bdd {
        if let Some(states) = self.known.get(&formula) {
            return states.clone();
        }
        let (
            system,
            Node {
                operator,
                arguments,
                features,
                ..
            },
        ) = (self.system, &self.expressions[formula]);
        let states = deep(|| match operator {
            _ if !features.contains(Features::CTL) => Encoder::new(&system.space).truth(formula),
            Operator::Not => self.label(arguments[0]).not(),
            Operator::And => self.label(arguments[0]).and(&self.label(arguments[1])),
            Operator::Or => self.label(arguments[0]).or(&self.label(arguments[1])),
            Operator::Ctl(Ctl::Next) => system.preimage(&self.states(arguments[0], true)),
            Operator::Ctl(Ctl::Until) => system.ancestors(
                &self.states(arguments[1], true),
                &self.states(arguments[0], true),
            ),
            _ => self
                .fairness
                .always(system, &self.states(arguments[0], true)),
        });
        self.known.insert(formula, states.clone());
        states
    }

    /// A run that shows the formula to be false, if it is false in some initial state.
    pub fn counterexample(&mut self, formula: Expression) -> Option<Run> {
        let mut run = Run::default();
        let initial = self.system.initial.and(self.fair);
        let mut pending = vec![(formula, false)];
        let mut seen = hashbrown::HashSet::new();
        while let Some((formula, truth)) = pending.pop() {
            let Node {
                operator,
                arguments,
                features,
                ..
            } = &self.expressions[formula];
            let start = match (operator, truth) {
                _ if !seen.insert((formula, truth)) => continue,
                (Operator::Not, _) => {
                    pending.push((arguments[0], !truth));
                    continue;
                }
                (Operator::Or, true) | (Operator::And, false)
                    if features.contains(Features::CTL) =>
                {
                    pending.extend(arguments.iter().rev().map(|&argument| (argument, truth)));
                    continue;
                }
                // Every fair state is reachable, so `EF` needs no fixpoint here.
                (Operator::Ctl(Ctl::Until), true) if arguments[0] == Expression::TRUE => self
                    .system
                    .space
                    .truth(!self.states(arguments[1], true).is_empty())
                    .and(&initial),
                _ => self.states(formula, truth).and(&initial),
            };
            if !start.is_empty() {
                self.show(formula, truth, start, &mut run);
                return Some(run);
            }
        }
        None
    }

    /// Continues the run from one of the states `here`, as far as one path can show the formula's truth value.
    fn show(&mut self, mut formula: Expression, mut truth: bool, mut here: Bdd, run: &mut Run) {
        let system = self.system;
        while self.expressions.has(formula, Features::CTL) {
            let Node {
                operator,
                arguments,
                ..
            } = &self.expressions[formula];
            let last = arguments[arguments.len() - 1];
            let path = match (operator, truth) {
                (Operator::Ctl(_), false) => break,
                (Operator::Ctl(Ctl::Next), _) => {
                    let targets = self.states(last, true);
                    system.step(
                        &system
                            .point(&system.pick(&here))
                            .and(&system.steps_into(&targets)),
                    )
                }
                (Operator::Ctl(modality), _) => {
                    let within = self.states(arguments[0], true);
                    let goal = self.states(last, true);
                    let goal = if *modality == Ctl::Always {
                        self.fairness
                            .core_within(system, &self.states(formula, true))
                    } else {
                        goal
                    };
                    let path = system
                        .path(&here, &within, &goal)
                        .expect("the formula holds here");
                    if *modality == Ctl::Always {
                        run.append(path);
                        return self.fairness.close_loop(system, &goal, run);
                    }
                    path
                }
                (Operator::Not, _) => {
                    (formula, truth) = (last, !truth);
                    continue;
                }
                (Operator::And, true) | (Operator::Or, false) => {
                    formula = followed(self.expressions, arguments, truth);
                    continue;
                }
                _ => {
                    let first = self.label(arguments[0]).with_truth(truth).and(&here);
                    (formula, here) = if first.is_empty() {
                        (last, here)
                    } else {
                        (arguments[0], first)
                    };
                    continue;
                }
            };
            (formula, here) = (last, system.point(&path[path.len() - 1]));
            run.append(path);
        }
        run.append(vec![system.pick(&here)]);
    }

    pub fn shortest_delay(&mut self, ends: [Expression; 2]) -> Delay {
        let [start, goal] = ends.map(|end| self.states(end, true));
        let mut search = Search::new(&start);
        let mut steps = 0;
        while !search.frontier.meets(&goal) {
            if !search.advance(|states| self.system.image(states).and(self.fair)) {
                return Delay::Infinite;
            }
            steps += 1;
        }
        Delay::Steps(steps)
    }

    pub fn longest_delay(&mut self, ends: [Expression; 2]) -> Delay {
        let [start, goal] = ends.map(|end| self.states(end, true));
        if start.is_empty() || goal.is_empty() {
            return Delay::Undefined;
        }
        let mut waiting = self
            .system
            .descendants(&start.without(&goal), &self.fair.without(&goal));
        let mut steps = 0;
        // After each round, `waiting` holds the ends of the paths of that many steps that miss the goal.
        while !waiting.is_empty() {
            let later = self.system.image(&waiting).and(&waiting);
            if later == waiting {
                return Delay::Infinite;
            }
            (waiting, steps) = (later, steps + 1);
        }
        Delay::Steps(steps)
    }
}
