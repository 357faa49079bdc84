//! `ASSIGN`: each variable's set of first values and of next values, process by process.

use super::operators::Operand;
use super::scopes::{Entity, Scope};
use super::syntax::{Form, Item, Phrase, Span};
use super::{Reader, Result, wrong};
use crate::expression::{Expression, Expressions, Features, Operator, Time, Variable};
use crate::model::Vocabulary;
use hashbrown::HashMap;
use mep_base::deep;
use std::collections::BTreeMap;

/// The values that the variables take at one moment, and where that is written.
type Assignments = BTreeMap<Variable, Operand>;

impl Reader<'_> {
    pub(super) fn assign_all(&mut self, items: &[(Scope, &Item)]) -> Result<()> {
        let mut initial = Assignments::new();
        let mut always = Assignments::new();
        let mut by_process = vec![Assignments::new(); self.process_names.len()];
        for &(scope, item) in items {
            let &Item::Assign(target, value) = item else {
                continue;
            };
            let (moment, name) = match self.tree.form(target) {
                Form::Call(moment @ ("init" | "next"), arguments) if arguments.len() == 1 => {
                    (*moment, arguments[0])
                }
                _ => ("", target),
            };
            for (variable, expression) in self.assigned_sets(scope, name, value, moment)? {
                let span = self.tree.span(target);
                let assigned = Operand { expression, span };
                match moment {
                    "init" => self.record(&mut initial, variable, assigned)?,
                    "next" => {
                        let process = self.instances[scope.0].process;
                        self.record(&mut by_process[process], variable, assigned)?;
                    }
                    _ => {
                        let expression = self.vocabulary.expressions.next(expression);
                        let later = Operand {
                            expression,
                            ..assigned.clone()
                        };
                        self.record(&mut always, variable, later)?;
                        self.record(&mut initial, variable, assigned)?;
                    }
                }
            }
        }
        self.store_assignments(&initial, &always, &by_process)
    }

    /// Turns each conjunct `next(x) = e` of `TRANS` into an assignment, where that means the same. An assignment
    /// never blocks a step, so cones can leave it out, and it becomes a latch's function.
    pub(super) fn assign_from_steps(&mut self) {
        let Vocabulary {
            expressions,
            declarations,
            ..
        } = &mut *self.vocabulary;
        let mut kept = Vec::new();
        for step in std::mem::take(&mut self.machine.steps) {
            // A conjunct may guard the requirements of a later one.
            if expressions.has(step, Features::REQUIREMENT) {
                kept.push(step);
                continue;
            }
            for conjunct in expressions.operands(step, Operator::And) {
                let node = &expressions[conjunct];
                let assignment = |side: usize| {
                    let (variable, Time::Next) = expressions.occurrence(node.arguments[side])?
                    else {
                        return None;
                    };
                    let value = node.arguments[1 - side];
                    let declaration = &declarations[variable.0 as usize];
                    let fits =
                        declaration.next.is_none() && declaration.covers(expressions[value].ty);
                    (fits && !expressions.has(value, Features::NEXT)).then_some((variable, value))
                };
                let sides = if node.operator == Operator::Equal {
                    0..2
                } else {
                    0..0
                };
                match sides.filter_map(assignment).next() {
                    Some((variable, value)) => declarations[variable.0 as usize].next = Some(value),
                    None if conjunct == Expression::TRUE => (),
                    None => kept.push(conjunct),
                }
            }
        }
        self.machine.steps = kept;
    }

    /// Gives each variable's declaration its first and next values.
    fn store_assignments(
        &mut self,
        initial: &Assignments,
        always: &Assignments,
        by_process: &[Assignments],
    ) -> Result<()> {
        self.refuse_cycles(&[initial], Time::Now)?;
        for (process, assignments) in by_process.iter().enumerate().rev() {
            self.refuse_cycles(&[assignments, always], Time::Next)?;
            let running = self.running(process);
            for (&variable, assigned) in assignments {
                if always.contains_key(&variable) {
                    return self.assigned_twice(variable, assigned.span.clone());
                }
                // It keeps its value while a process runs that does not assign it.
                let declaration = &mut self.vocabulary.declarations[variable.0 as usize];
                let otherwise = declaration.next.unwrap_or(declaration.current);
                declaration.next = Some(self.vocabulary.expressions.if_then_else(
                    running,
                    assigned.expression,
                    otherwise,
                ));
            }
        }
        for variable in &self.machine.variables {
            let declaration = &mut self.vocabulary.declarations[variable.0 as usize];
            let unchanged = self
                .frozen
                .binary_search(variable)
                .is_ok()
                .then_some(declaration.current);
            declaration.initial = initial.get(variable).map(|assigned| assigned.expression);
            declaration.next = declaration
                .next
                .or(always.get(variable).map(|assigned| assigned.expression))
                .or(unchanged);
        }
        Ok(())
    }

    fn record(
        &self,
        assignments: &mut Assignments,
        variable: Variable,
        assigned: Operand,
    ) -> Result<()> {
        let span = assigned.span.clone();
        assignments
            .insert(variable, assigned)
            .map_or(Ok(()), |_| self.assigned_twice(variable, span))
    }

    fn assigned_twice(&self, variable: Variable, span: Span) -> Result<()> {
        wrong(
            span,
            format!("`{}` is assigned twice", self.vocabulary[variable].name),
        )
    }

    /// For each variable of the target, which may be an array.
    fn assigned_sets(
        &mut self,
        scope: Scope,
        target: Phrase,
        value: Phrase,
        moment: &str,
    ) -> Result<Vec<(Variable, Expression)>> {
        let sides = [self.entity(scope, target)?, self.entity(scope, value)?];
        let target = self.tree.span(target);
        let value = self.tree.span(value);
        if let Entity::Value(_) = sides[0] {
            sides[1].value(value.clone())?;
        }
        let mut sets = Vec::new();
        self.elementwise(&sides, &value, &mut |reader, sides| {
            let variable = reader.assignable(sides[0].expression, target.clone(), moment)?;
            let set = reader.assigned_set(variable, sides[1].clone(), moment)?;
            sets.push((variable, set));
            Ok(set)
        })?;
        Ok(sets)
    }

    fn assignable(&self, expression: Expression, span: Span, moment: &str) -> Result<Variable> {
        match self.vocabulary.expressions.occurrence(expression) {
            Some((variable, _)) if self.vocabulary[variable].is_input => {
                wrong(span, "an input variable cannot be assigned")
            }
            Some((variable, _))
                if moment != "init" && self.frozen.binary_search(&variable).is_ok() =>
            {
                wrong(span, "only `init` of a frozen variable can be assigned")
            }
            Some((variable, Time::Now)) => Ok(variable),
            _ => wrong(
                span,
                "expected a variable, or an element of an array at a constant index within its range",
            ),
        }
    }

    /// The value, required to be among the variable's own.
    fn assigned_set(
        &mut self,
        variable: Variable,
        value: Operand,
        moment: &str,
    ) -> Result<Expression> {
        let declaration = self.vocabulary[variable].clone();
        match moment {
            "next" => self.allow(
                &value,
                "an assignment",
                Features::SET | Features::NEXT | Features::INPUT,
            ),
            _ => self.allow(&value, "an assignment other than to `next`", Features::SET),
        }?;
        self.compare(
            &Operand {
                expression: declaration.current,
                ..value.clone()
            },
            &value,
        )?;
        let ty = self.ty(&value);
        let expressions = &mut self.vocabulary.expressions;
        if declaration.covers(ty) {
            return Ok(value.expression);
        }
        let allowed = match &declaration.listed {
            None => self.range(declaration.ty),
            Some(values) => {
                let members: Vec<_> = values
                    .iter()
                    .map(|&member| expressions.scalar(member))
                    .collect();
                let union = |set, member| {
                    expressions.apply(Operator::Union, &[set, member], declaration.ty)
                };
                members
                    .into_iter()
                    .reduce(union)
                    .expect("an enumeration has a member")
            }
        };
        let fits = self
            .vocabulary
            .expressions
            .predicate(Operator::In, &[value.expression, allowed]);
        Ok(self.require(
            fits,
            value.expression,
            value.span,
            format!("this value is out of the range of `{}`", declaration.name),
        ))
    }

    fn refuse_cycles(&self, assignments: &[&Assignments], time: Time) -> Result<()> {
        let mut search = CycleSearch {
            expressions: &self.vocabulary.expressions,
            assignments,
            time,
            is_open: HashMap::new(),
        };
        for assigned in assignments
            .iter()
            .flat_map(|assignments| assignments.values())
        {
            if let Err((variable, span)) = search.visit(assigned.expression) {
                return wrong(
                    span,
                    format!(
                        "the assignment to `{}` is circular",
                        self.vocabulary[variable].name
                    ),
                );
            }
        }
        Ok(())
    }
}

/// A search for a variable whose value at one moment depends on itself.
struct CycleSearch<'a> {
    expressions: &'a Expressions,
    assignments: &'a [&'a Assignments],
    time: Time,
    /// Open variables are on the search's path. Only finished expressions of other kinds are entered.
    is_open: HashMap<Expression, bool>,
}

impl CycleSearch<'_> {
    fn visit(&mut self, expression: Expression) -> std::result::Result<(), (Variable, Span)> {
        let is_timeless =
            self.time == Time::Next && !self.expressions.has(expression, Features::NEXT);
        if is_timeless || self.is_open.get(&expression) == Some(&false) {
            return Ok(());
        }
        if let Some((variable, _)) = self.expressions.occurrence(expression)
            && let Some(assigned) = self
                .assignments
                .iter()
                .find_map(|assignments| assignments.get(&variable))
        {
            if self.is_open.insert(expression, true).is_some() {
                return Err((variable, assigned.span.clone()));
            }
            deep(|| self.visit(assigned.expression))?;
        }
        self.expressions[expression]
            .arguments
            .iter()
            .try_for_each(|&argument| deep(|| self.visit(argument)))?;
        self.is_open.insert(expression, false);
        Ok(())
    }
}
