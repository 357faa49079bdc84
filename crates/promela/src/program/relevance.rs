//! Which variables can affect a run. One that is only printed, or only counts something up, cannot.

use super::{Action, Attribute, Expression, Operator, Program};
use fixedbitset::FixedBitSet;

/// Those that remote references read are among them.
pub fn variables_in<'a>(expressions: impl IntoIterator<Item = &'a Expression>) -> Vec<usize> {
    let mut variables = Vec::new();
    for expression in expressions {
        expression.walk(&mut |part| {
            if let Expression::Load(reference) | Expression::Remote(_, reference) = part {
                variables.push(reference.variable);
            }
        });
    }
    variables
}

impl Program {
    /// Whether it can meet a run-time error.
    pub fn may_fault(&self, expression: &Expression) -> bool {
        let mut may_fault = false;
        expression.walk(&mut |part| {
            may_fault |= match part {
                Expression::Load(reference) | Expression::Remote(_, reference) => reference
                    .cell(&self.variables[reference.variable].dimensions)
                    .is_none(),
                Expression::Binary(Operator::Divide | Operator::Remainder, _, right) => {
                    right.constant().is_none_or(|divisor| divisor == 0)
                }
                Expression::Length(_) | Expression::IsFull(_) | Expression::Poll(_) => true,
                Expression::OfProcess(attribute, _) => *attribute == Attribute::Priority,
                _ => false,
            }
        });
        may_fault
    }

    /// The variables that decide whether it meets a run-time error.
    fn deciding(&self, expression: &Expression) -> Vec<usize> {
        let mut parts = Vec::new();
        expression.walk(&mut |part| match part {
            Expression::Load(reference) => parts.extend(&reference.indices),
            Expression::Binary(Operator::Divide | Operator::Remainder, _, right) => {
                parts.push(&**right)
            }
            Expression::Binary(Operator::And | Operator::Or, left, right)
                if self.may_fault(right) =>
            {
                parts.push(&**left)
            }
            Expression::Conditional(choice) if self.may_fault(part) => parts.push(&choice[0]),
            Expression::Constant(_) | Expression::Binary(..) | Expression::Conditional(_) => (),
            _ => parts.push(part),
        });
        variables_in(parts)
    }

    /// The variables on which it depends whether an action is executable, and what it does to the `relevant` ones.
    pub fn needed_by(&self, action: &Action, relevant: &FixedBitSet) -> Vec<usize> {
        match action {
            Action::Print(_, arguments) => arguments
                .iter()
                .flat_map(|argument| self.deciding(argument))
                .collect(),
            Action::Assign(pairs) => {
                let needed = pairs.iter().flat_map(|(target, value)| {
                    let of_value = if relevant[target.variable] {
                        variables_in([value])
                    } else {
                        self.deciding(value)
                    };
                    [variables_in(&target.indices), of_value]
                });
                needed.flatten().collect()
            }
            _ => variables_in(action.expressions()),
        }
    }

    /// Two states that differ in no relevant variable have the same futures. A claim has the `watched` expressions.
    pub fn relevant<'a>(&self, watched: impl IntoIterator<Item = &'a Expression>) -> FixedBitSet {
        let mut relevant = FixedBitSet::with_capacity(self.variables.len());
        let clauses = self
            .proctypes
            .iter()
            .flat_map(|proctype| &proctype.provided);
        relevant.extend(variables_in(clauses.chain(self.initial_values())));
        relevant.extend(variables_in(watched));
        loop {
            let before = relevant.count_ones(..);
            for statement in self
                .proctypes
                .iter()
                .flat_map(|proctype| &proctype.statements)
                .rev()
            {
                let needed = self.needed_by(&statement.action, &relevant);
                relevant.extend(needed);
            }
            if relevant.count_ones(..) == before {
                return relevant;
            }
        }
    }
}
