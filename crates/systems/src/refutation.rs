//! Whether a run refutes a property, decided without BDDs.

use super::expression::{Ctl, Expression, Expressions, Features, Ltl, Operator};
use super::model::{Question, Vocabulary};
use super::run::Run;
use hashbrown::{HashMap, HashSet};
use mep_base::deep;
use std::rc::Rc;

/// A truth value for each position.
type Column = Rc<[bool]>;

/// What to make of the parts of a CTL formula that one path cannot show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OtherPaths {
    Granted,
    Doubted,
}

/// A run with no loop must refute a temporal formula however it goes on.
pub fn refutes(
    vocabulary: &Vocabulary,
    run: &Run,
    question: Question,
    other_paths: OtherPaths,
) -> bool {
    let expressions = &vocabulary.expressions;
    let end = run.states.len() - 1;
    let line = |rounds: usize| {
        let start = run.loop_start.unwrap_or(end);
        let repeated = (0..rounds).flat_map(|_| start..end);
        let positions: Vec<_> = (0..start)
            .chain(repeated)
            .chain(run.loop_start.is_none().then_some(end))
            .collect();
        let after_last = run.loop_start.map(|_| positions.len() - (end - start));
        Line {
            vocabulary,
            run,
            positions,
            after_last,
            other_paths,
            known: HashMap::new(),
        }
    };
    match question {
        Question::Invariant(formula) => {
            let position = end.checked_sub(expressions.is_of_steps(formula).into());
            position
                .is_some_and(|position| run.step(vocabulary, position).holds(formula) == Ok(false))
        }
        Question::Ctl(formula) => line(1).shows(formula, false, true)[0],
        Question::Ltl(formula) => {
            // Each operator of the past may take another round of the loop to settle.
            let is_past = |part: &Expression| {
                matches!(
                    expressions[*part].operator,
                    Operator::Ltl(Ltl::Previous | Ltl::Since)
                )
            };
            let rounds = 1 + expressions
                .unseen([formula], &mut HashSet::new())
                .filter(is_past)
                .count();
            line(rounds).shows(formula, false, true)[0]
        }
        Question::ShortestDelay(_) | Question::LongestDelay(_) => false,
    }
}

/// Of two CTL formulas that must both have this truth value, the one that a single path goes on to show.
pub fn followed(expressions: &Expressions, both: &[Expression], truth: bool) -> Expression {
    let mut pending = vec![(both[0], truth)];
    let mut seen = HashSet::new();
    while let Some((formula, truth)) = pending.pop() {
        let node = &expressions[formula];
        match node.operator {
            _ if !node.features.contains(Features::CTL) || !seen.insert((formula, truth)) => (),
            Operator::Ctl(_) if truth => return both[0],
            Operator::Ctl(_) => (),
            operator => pending.extend(
                node.arguments
                    .iter()
                    .map(|&part| (part, truth != (operator == Operator::Not))),
            ),
        }
    }
    both[1]
}

/// A run with its loop unrolled.
struct Line<'a> {
    vocabulary: &'a Vocabulary,
    run: &'a Run,
    positions: Vec<usize>,
    after_last: Option<usize>,
    other_paths: OtherPaths,
    known: HashMap<(Expression, bool, bool), Column>,
}

impl Line<'_> {
    /// Where the formula has this truth value. That is exact for LTL on a lasso. One path cannot
    /// show a claim about all paths, nor about a path that it has not followed.
    fn shows(&mut self, formula: Expression, truth: bool, is_followed: bool) -> Column {
        if let Some(column) = self.known.get(&(formula, truth, is_followed)) {
            return column.clone();
        }
        let column = deep(|| self.work_out(formula, truth, is_followed));
        self.known
            .insert((formula, truth, is_followed), column.clone());
        column
    }

    fn work_out(&mut self, formula: Expression, truth: bool, is_followed: bool) -> Column {
        let expressions = &self.vocabulary.expressions;
        let length = self.positions.len();
        let (arguments, always): (_, Column) =
            (&expressions[formula].arguments, vec![true; length].into());
        let negated = |column: &Column| column.iter().map(|holds| !holds).collect::<Column>();
        match expressions[formula].operator {
            _ if !expressions.has(formula, Features::TEMPORAL) => self
                .positions
                .iter()
                .map(|&position| {
                    let is_known =
                        position + 1 < self.run.states.len() || !expressions.is_of_steps(formula);
                    is_known && self.run.holds(self.vocabulary, formula, position) == truth
                })
                .collect(),
            Operator::Not => self.shows(arguments[0], !truth, is_followed),
            Operator::Ctl(_) if !(truth && is_followed) => {
                vec![self.other_paths == OtherPaths::Granted; length].into()
            }
            Operator::Ctl(Ctl::Next) | Operator::Ltl(Ltl::Next) => {
                let later = self.shows(arguments[0], truth, true);
                later[1..]
                    .iter()
                    .copied()
                    .chain([self.after_last.is_some_and(|at| later[at])])
                    .collect()
            }
            Operator::Ctl(Ctl::Until) | Operator::Ltl(Ltl::Until) => {
                let hold = self.shows(arguments[0], truth, expressions.has(formula, Features::LTL));
                let goal = self.shows(arguments[1], truth, true);
                if truth {
                    self.until(&hold, &goal, false)
                } else {
                    negated(&self.until(&negated(&hold), &negated(&goal), true))
                }
            }
            Operator::Ctl(Ctl::Always) => {
                let broken = negated(&self.shows(arguments[0], true, false));
                negated(&self.until(&always, &broken, true))
            }
            Operator::Ltl(Ltl::Previous) => [!truth]
                .iter()
                .chain(&self.shows(arguments[0], truth, true)[..length - 1])
                .copied()
                .collect(),
            Operator::Ltl(Ltl::Since) => {
                let hold = self.shows(arguments[0], truth, true);
                let start = self.shows(arguments[1], truth, true);
                let mut holds = !truth;
                (0..length)
                    .map(|at| {
                        holds = if truth {
                            start[at] || hold[at] && holds
                        } else {
                            start[at] && (hold[at] || holds)
                        };
                        holds
                    })
                    .collect()
            }
            operator => {
                let needs_both = truth == (operator == Operator::And);
                let is_branching = expressions.has(formula, Features::CTL);
                let only =
                    (needs_both && is_branching).then(|| followed(expressions, arguments, truth));
                let [left, right] = [arguments[0], arguments[1]].map(|part| {
                    self.shows(
                        part,
                        truth,
                        is_followed && only.is_none_or(|only| only == part),
                    )
                });
                (0..length)
                    .map(|at| {
                        if needs_both {
                            left[at] && right[at]
                        } else {
                            left[at] || right[at]
                        }
                    })
                    .collect()
            }
        }
    }

    /// `beyond` is what it comes to after the end of a run with no loop.
    fn until(&self, hold: &[bool], goal: &[bool], beyond: bool) -> Column {
        let mut column = goal.to_vec();
        // The second pass carries what the first found round the loop.
        for _ in 0..2 {
            let mut later = self.after_last.map_or(beyond, |at| column[at]);
            for at in (0..column.len()).rev() {
                column[at] |= hold[at] && later;
                later = column[at];
            }
        }
        column.into()
    }
}
