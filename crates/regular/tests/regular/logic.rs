//! Random formulas over one Boolean array `x`, and their meaning by definition. It shares nothing with the product.

use fastrand::Rng;
use std::fmt::{Display, Formatter};

/// A variable is named by its depth among the quantifiers.
pub enum Formula {
    Now(usize),
    Next(usize),
    Compare(usize, &'static str, usize),
    Successor(usize, usize),
    First(usize),
    Last(usize),
    Guard(Box<Formula>),
    Not(Box<Formula>),
    Binary(Box<Formula>, &'static str, Box<Formula>),
    Quantified(&'static str, usize, Box<Formula>),
    Temporal(&'static str, Box<Formula>),
}

use Formula::*;

impl Display for Formula {
    fn fmt(&self, out: &mut Formatter) -> std::fmt::Result {
        match self {
            Now(at) => write!(out, "x[v{at}]"),
            Next(at) => write!(out, "x'[v{at}]"),
            Compare(left, relation, right) => write!(out, "v{left} {relation} v{right}"),
            Successor(left, right) => write!(out, "v{left} = v{right} + 1"),
            First(at) => write!(out, "v{at} = 0"),
            Last(at) => write!(out, "v{at} = $"),
            Guard(body) => write!(out, "guard({body})"),
            Not(body) => write!(out, "~{body}"),
            Binary(left, operator, right) => write!(out, "({left} {operator} {right})"),
            Quantified(quantifier, variable, body) => {
                write!(out, "({quantifier} v{variable} {body})")
            }
            Temporal(operator, body) => write!(out, "{operator} {body}"),
        }
    }
}

pub fn binary(left: Formula, operator: &'static str, right: Formula) -> Formula {
    Binary(left.into(), operator, right.into())
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    State,
    Step,
    Run,
}

/// `scope` says of each bound variable whether it is a set.
pub fn random(rng: &mut Rng, level: Level, depth: u32, scope: &[bool]) -> Formula {
    let positions: Vec<usize> = (0..scope.len()).filter(|&at| !scope[at]).collect();
    let lower = depth.saturating_sub(1);
    let quantified = |rng: &mut Rng, is_set: bool| {
        let names = if is_set {
            ["all2", "ex2"]
        } else {
            ["all1", "ex1"]
        };
        let body = random(rng, level, lower, &[scope, &[is_set]].concat());
        Quantified(names[rng.usize(..2)], scope.len(), body.into())
    };
    if depth == 0 && !positions.is_empty() {
        return atom(rng, level, scope, &positions);
    }
    let part = |rng: &mut Rng, level| random(rng, level, lower, scope);
    match rng.u8(..20) {
        _ if depth == 0 => quantified(rng, false),
        0..=4 if level == Level::Run => {
            Temporal(["alw", "ev"][rng.usize(..2)], part(rng, level).into())
        }
        5..=9 if scope.len() < 3 => quantified(rng, false),
        10 if scope.len() < 2 && !scope.contains(&true) => quantified(rng, true),
        11 if depth < 4 && rng.bool() => Guard(part(rng, Level::Step).into()),
        12 | 13 => Not(part(rng, level).into()),
        _ => {
            let operator = ["&", "&", "|", "=>", "<=>"][rng.usize(..5)];
            binary(part(rng, level), operator, part(rng, level))
        }
    }
}

fn atom(rng: &mut Rng, level: Level, scope: &[bool], positions: &[usize]) -> Formula {
    let [this, other] = [(); 2].map(|()| positions[rng.usize(..positions.len())]);
    let set = scope.iter().position(|&is_set| is_set);
    match (rng.u8(..12), set) {
        (0..=2, Some(set)) => Compare(this, "in", set),
        (3, _) if this != other => Successor(this, other),
        (4 | 5, _) if this != other => {
            Compare(this, ["=", "<", "<=", ">", ">="][rng.usize(..5)], other)
        }
        (6, _) => First(this),
        (7, _) => Last(this),
        (8 | 9, _) if level > Level::State => Next(this),
        _ => Now(this),
    }
}

/// Each state has a bit for each position.
pub struct Lasso<'a> {
    pub size: usize,
    pub states: &'a [usize],
    pub loop_start: usize,
}

impl Formula {
    /// `values` has a position for each variable in scope, or a set as bits.
    pub fn holds(&self, lasso: &Lasso, time: usize, values: &mut Vec<usize>) -> bool {
        let Lasso {
            size,
            states,
            loop_start,
        } = *lasso;
        match self {
            Now(at) => states[time] >> values[*at] & 1 == 1,
            Next(at) => states.get(time + 1).unwrap_or(&states[loop_start]) >> values[*at] & 1 == 1,
            Compare(left, "in", right) => values[*right] >> values[*left] & 1 == 1,
            Compare(left, relation, right) => {
                let order = values[*left].cmp(&values[*right]);
                relation.contains(['<', '=', '>'][(order as isize + 1) as usize])
            }
            Successor(left, right) => values[*left] == values[*right] + 1,
            First(at) => values[*at] == 0,
            Last(at) => values[*at] == size - 1,
            Guard(body) => {
                (0..1 << size).any(|next| body.holds_of_step(size, [states[time], next], values))
            }
            Not(body) => !body.holds(lasso, time, values),
            Binary(left, operator, right) => match (*operator, left.holds(lasso, time, values)) {
                ("&", false) => false,
                ("|", true) | ("=>", false) => true,
                ("<=>", false) => !right.holds(lasso, time, values),
                _ => right.holds(lasso, time, values),
            },
            Quantified(quantifier, _, body) => {
                let mut domain = 0..if quantifier.ends_with('2') {
                    1 << size
                } else {
                    size
                };
                let sought = quantifier.starts_with("ex");
                sought
                    == domain.any(|value| {
                        values.push(value);
                        let truth = body.holds(lasso, time, values);
                        values.pop();
                        truth == sought
                    })
            }
            Temporal(operator, body) => {
                let sought = *operator == "ev";
                let mut later = time.min(loop_start)..states.len();
                sought == later.any(|time| body.holds(lasso, time, values) == sought)
            }
        }
    }

    pub fn holds_of_step(&self, size: usize, states: [usize; 2], values: &mut Vec<usize>) -> bool {
        let lasso = Lasso {
            size,
            states: &states,
            loop_start: 1,
        };
        self.holds(&lasso, 0, values)
    }
}
