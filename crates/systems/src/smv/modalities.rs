//! Connectives and temporal operators, reduced to the few that the checker knows.

use super::operators::Operand;
use super::syntax::Span;
use super::{Reader, Result, wrong};
use crate::expression::{Ctl, Expression, Expressions, Features, Ltl, Operator, Type, Value};
use mep_base::diagnostics::InputErrorKind;

const MAX_BOUND: Value = 100_000;

/// The steps at which a bounded operator looks.
#[derive(Clone, Copy)]
struct Window {
    low: Value,
    high: Option<Value>,
}

impl Reader<'_> {
    /// None if the operator does not work on formulas.
    pub(super) fn logical(
        &mut self,
        operator: &str,
        operands: &[Operand],
        span: &Span,
    ) -> Result<Option<Expression>> {
        let are_formulas = operands
            .iter()
            .all(|operand| self.ty(operand) == Type::BOOLEAN);
        let formulas = match operator {
            "=" | "!=" if are_formulas => operands,
            "TRUE" | "FALSE" | "!" | "&" | "|" | "->" | "<->" | "xor" | "xnor" => operands,
            "EX" | "AX" | "EF" | "AF" | "EG" | "AG" | "X" | "Y" | "Z" | "never" => operands,
            "F" | "G" | "O" | "H" | "EBF" | "ABF" | "EBG" | "ABG" => {
                &operands[operands.len() - 1..]
            }
            "U" | "V" | "S" | "T" | "E" | "A" => &operands[operands.len() - 2..],
            _ if ["until", "before", "next_event"]
                .iter()
                .any(|stem| operator.starts_with(stem)) =>
            {
                &operands[operands.len() - 2..]
            }
            _ => return Ok(None),
        };
        let conditions: Vec<_> = formulas
            .iter()
            .map(|formula| self.condition(formula))
            .collect::<Result<_>>()?;
        let window = self.window(&operands[..operands.len() - formulas.len()], span)?;
        let expressions = &mut self.vocabulary.expressions;
        Ok(Some(match window {
            Some(Window { low: 0, .. }) if operator.starts_with("next_event") => {
                return wrong(span.clone(), "events are counted from 1");
            }
            _ if operator.starts_with("next_event") => {
                let first = Window {
                    low: 1,
                    high: Some(1),
                };
                at_events(expressions, operator, window.unwrap_or(first), &conditions)
            }
            Some(Window { low: 1.., .. }) if matches!(operator, "U" | "S") => {
                let cause = format!(
                    "NuSMV's manual gives no meaning to `{operator}` with a lower bound above 0"
                );
                return Err(InputErrorKind::Inappropriate.at(span.clone(), cause));
            }
            Some(window) => bounded(expressions, operator, window, &conditions),
            None => unbounded(expressions, operator, &conditions),
        }))
    }

    /// From a range, from both its ends, or from a lower bound alone.
    fn window(&self, bounds: &[Operand], span: &Span) -> Result<Option<Window>> {
        let (low, high) = match bounds {
            [] => return Ok(None),
            [range]
                if self.vocabulary.expressions[range.expression].operator == Operator::Range =>
            {
                (self.ty(range).low, Some(self.ty(range).high))
            }
            [low] => (self.integer_constant(low)?, None),
            [low, high, ..] => (
                self.integer_constant(low)?,
                Some(self.integer_constant(high)?),
            ),
        };
        match high.unwrap_or(low) {
            last if low < 0 || last < low => {
                wrong(span.clone(), "these bounds are negative or out of order")
            }
            last if last > MAX_BOUND => wrong(
                span.clone(),
                format!("this bound is past the limit of {MAX_BOUND} steps"),
            ),
            _ => Ok(Some(Window { low, high })),
        }
    }
}

/// The operator that gives the negation when its operands are negated.
fn dual(operator: &str) -> Option<&'static str> {
    let pairs = [
        ("AX", "EX"),
        ("AG", "EF"),
        ("AF", "EG"),
        ("G", "F"),
        ("V", "U"),
        ("Z", "Y"),
        ("H", "O"),
        ("T", "S"),
    ];
    pairs
        .into_iter()
        .find(|pair| pair.0 == operator)
        .map(|pair| pair.1)
}

fn unbounded(expressions: &mut Expressions, operator: &str, operands: &[Expression]) -> Expression {
    if let Some(dual) = dual(operator) {
        let negated: Vec<_> = operands
            .iter()
            .map(|&operand| expressions.not(operand))
            .collect();
        let negation = unbounded(expressions, dual, &negated);
        return expressions.not(negation);
    }
    match (operator, operands) {
        ("TRUE", _) => Expression::TRUE,
        ("FALSE", _) => Expression::FALSE,
        ("!", _) => expressions.predicate(Operator::Not, operands),
        ("&", _) => expressions.predicate(Operator::And, operands),
        ("|", _) => expressions.predicate(Operator::Or, operands),
        ("->", &[left, right]) => expressions.implies(left, right),
        ("EX", _) => expressions.predicate(Operator::Ctl(Ctl::Next), operands),
        ("EG", _) => expressions.predicate(Operator::Ctl(Ctl::Always), operands),
        ("E", _) => expressions.predicate(Operator::Ctl(Ctl::Until), operands),
        ("X", _) => expressions.predicate(Operator::Ltl(Ltl::Next), operands),
        ("U", _) => expressions.predicate(Operator::Ltl(Ltl::Until), operands),
        ("Y", _) => expressions.predicate(Operator::Ltl(Ltl::Previous), operands),
        ("S", _) => expressions.predicate(Operator::Ltl(Ltl::Since), operands),
        ("EF", &[goal]) => unbounded(expressions, "E", &[Expression::TRUE, goal]),
        ("F", &[goal]) => unbounded(expressions, "U", &[Expression::TRUE, goal]),
        ("O", &[goal]) => unbounded(expressions, "S", &[Expression::TRUE, goal]),
        ("never", &[bad]) => {
            let negation = unbounded(expressions, "F", &[bad]);
            expressions.not(negation)
        }
        (_, &[left, right]) if operator.starts_with("until") || operator.starts_with("before") => {
            let is_inclusive = operator.ends_with('_');
            let hold = if operator.starts_with("until") {
                left
            } else {
                expressions.not(right)
            };
            let goal = match (operator.starts_with("until"), is_inclusive) {
                (true, false) => right,
                (true, true) => expressions.and(left, right),
                (false, false) => expressions.and(left, hold),
                (false, true) => left,
            };
            until(expressions, operator.contains('!'), hold, goal)
        }
        ("A", &[hold, goal]) => {
            let broken = expressions.not(hold);
            let missed = expressions.not(goal);
            let failure = expressions.and(broken, missed);
            let fails = unbounded(expressions, "E", &[missed, failure]);
            let waits = unbounded(expressions, "EG", &[missed]);
            let negation = expressions.or(fails, waits);
            expressions.not(negation)
        }
        (_, &[left, right]) => {
            let same = if operands
                .iter()
                .any(|&operand| expressions.has(operand, Features::TEMPORAL))
            {
                let forth = expressions.implies(left, right);
                let back = expressions.implies(right, left);
                expressions.and(forth, back)
            } else {
                expressions.equal(left, right)
            };
            if matches!(operator, "xor" | "!=") {
                expressions.not(same)
            } else {
                same
            }
        }
        _ => unreachable!("the grammar gives each operator its operands"),
    }
}

/// A weak until also holds if its goal never comes.
fn until(
    expressions: &mut Expressions,
    is_strong: bool,
    hold: Expression,
    goal: Expression,
) -> Expression {
    if is_strong {
        return unbounded(expressions, "U", &[hold, goal]);
    }
    let either = expressions.or(hold, goal);
    unbounded(expressions, "V", &[goal, either])
}

/// PSL's `next_event`: the formula holds at all, or at some, of the event's occurrences with these counts.
fn at_events(
    expressions: &mut Expressions,
    operator: &str,
    counts: Window,
    operands: &[Expression],
) -> Expression {
    let (event, formula) = (operands[0], operands[1]);
    let waits = expressions.not(event);
    let at_next_event = |expressions: &mut Expressions, then| {
        let goal = expressions.and(event, then);
        until(expressions, operator.ends_with('!'), waits, goal)
    };
    let mut rest = at_next_event(expressions, formula);
    for count in (1..counts.high.unwrap_or(counts.low)).rev() {
        let later = unbounded(expressions, "X", &[rest]);
        let here = match operator.starts_with("next_event_e") {
            _ if count < counts.low => later,
            true => expressions.or(formula, later),
            false => expressions.and(formula, later),
        };
        rest = at_next_event(expressions, here);
    }
    rest
}

/// Unrolls an operator of real-time CTL, or a bounded one of LTL.
fn bounded(
    expressions: &mut Expressions,
    operator: &str,
    window: Window,
    operands: &[Expression],
) -> Expression {
    let next = match operator {
        "F" | "G" | "U" => "X",
        "O" | "S" => "Y",
        "H" => "Z",
        _ if operator.starts_with('E') => "EX",
        _ => "AX",
    };
    let goal = operands[operands.len() - 1];
    let hold = if operands.len() == 2 {
        operands[0]
    } else {
        Expression::TRUE
    };
    let (steps, last) = match window.high {
        Some(high) => (high, goal),
        None => (window.low, unbounded(expressions, operator, operands)),
    };
    (0..steps).rev().fold(last, |rest, step| {
        let later = unbounded(expressions, next, &[rest]);
        if step < window.low {
            return later;
        }
        let later = expressions.and(hold, later);
        if operator.ends_with(['G', 'H']) {
            expressions.and(goal, later)
        } else {
            expressions.or(goal, later)
        }
    })
}
