//! From terms to checked expressions.

use super::Refusal;
use super::declarations::initial_value;
use super::names::Entity;
use super::syntax::{Form, Name, Path, Span, Term};
use super::units::{Context, Reader};
use crate::program::{Attribute, Expression, Features, Field, Operator, Predefined};
use mep_base::deep;
use std::ops::RangeInclusive;

pub fn is_predefined(name: &str) -> bool {
    matches!(
        name,
        "_" | "_pid" | "_nr_pr" | "_last" | "_priority" | "np_" | "timeout"
    )
}

fn operator(spelling: &str) -> Option<Operator> {
    Some(match spelling {
        "+" => Operator::Add,
        "-" => Operator::Subtract,
        "*" => Operator::Multiply,
        "/" => Operator::Divide,
        "%" => Operator::Remainder,
        "&" => Operator::BitAnd,
        "|" => Operator::BitOr,
        "^" => Operator::BitXor,
        "<<" => Operator::ShiftLeft,
        ">>" => Operator::ShiftRight,
        "==" => Operator::Equal,
        "!=" => Operator::Unequal,
        "<" => Operator::Less,
        "<=" => Operator::AtMost,
        ">" => Operator::Greater,
        ">=" => Operator::AtLeast,
        "&&" => Operator::And,
        "||" => Operator::Or,
        _ => return None,
    })
}

impl<'a> Reader<'a> {
    pub fn expression(&mut self, term: &'a Term<'a>) -> Result<Expression, Refusal> {
        let mut expression = self.unfolded(term)?;
        expression.fold(&|_| None);
        Ok(expression)
    }

    pub fn expressions(&mut self, terms: &'a [Term<'a>]) -> Result<Vec<Expression>, Refusal> {
        terms.iter().map(|term| self.expression(term)).collect()
    }

    /// As in SPIN, a global variable stands for its initial value.
    pub fn constant_within(
        &mut self,
        term: &'a Term<'a>,
        range: RangeInclusive<usize>,
    ) -> Result<usize, Refusal> {
        let mut expression = self.unfolded(term)?;
        expression.fold(&|part| initial_value(&self.program.variables, part));
        match expression.constant().map(usize::try_from) {
            Some(Ok(value)) if range.contains(&value) => Ok(value),
            _ => {
                let (least, most) = range.into_inner();
                let cause = format!("expected a constant from {least} to {most}");
                self.text.refuse(term.span, cause)
            }
        }
    }

    fn unfolded(&mut self, term: &'a Term<'a>) -> Result<Expression, Refusal> {
        let span = term.span;
        deep(|| match &*term.form {
            Form::Number(value) => Ok(Expression::Constant(*value)),
            Form::Path(path) => self.value_of(path),
            Form::Prefix(sign, operand) => self.prefix(sign, operand, span),
            Form::Infix(left, sign, right) => self.infix(left, sign, right, span),
            Form::Conditional([condition, then, otherwise]) => {
                let parts = [
                    self.unfolded(condition)?,
                    self.unfolded(then)?,
                    self.unfolded(otherwise)?,
                ];
                Ok(Expression::Conditional(parts.into()))
            }
            Form::Call(function, argument) => self.call(function, argument, span),
            Form::Poll(poll) => {
                let mut receive = self.receive(poll)?;
                for field in &mut receive.fields {
                    if let Field::Store(_) = field {
                        *field = Field::Ignore;
                    }
                }
                Ok(Expression::Poll(receive.into()))
            }
            Form::Run(..) => self.text.refuse(
                span,
                "`run` must be a statement, or the whole right side of an assignment",
            ),
            Form::RemoteLabel(proctype, process, label) => {
                let (proctype, process) = self.remote_process(*proctype, process.as_ref())?;
                let known = self.references.remote_labels.entry((proctype, label.text));
                let at = Attribute::At(known.index());
                known.or_insert(label.span);
                Ok(Expression::OfProcess(at, process.into()))
            }
            Form::RemoteVariable(proctype, process, path) => {
                self.remote_variable(*proctype, process.as_ref(), path)
            }
        })
    }

    fn misplaced_modality<T>(&self, sign: &str, span: Span) -> Result<T, Refusal> {
        let cause =
            format!("`{sign}` needs an `ltl` formula, and only logical operators around it");
        self.text.refuse(span, cause)
    }

    fn prefix(
        &mut self,
        sign: &str,
        operand: &'a Term<'a>,
        span: Span,
    ) -> Result<Expression, Refusal> {
        let operand = self.unfolded(operand)?;
        Ok(match sign {
            "!" => operand.is_zero(),
            "!!" => operand.is_zero().is_zero(),
            "-" => Expression::binary(Operator::Subtract, Expression::Constant(0), operand),
            "~" => Expression::binary(Operator::BitXor, operand, Expression::Constant(-1)),
            _ => return self.misplaced_modality(sign, span),
        })
    }

    fn infix(
        &mut self,
        left: &'a Term<'a>,
        sign: &str,
        right: &'a Term<'a>,
        span: Span,
    ) -> Result<Expression, Refusal> {
        let left = self.unfolded(left)?;
        let right = self.unfolded(right)?;
        Ok(match (sign, operator(sign)) {
            (_, Some(operator)) => Expression::binary(operator, left, right),
            ("implies", _) => Expression::binary(Operator::Or, left.is_zero(), right),
            ("<->", _) => Expression::binary(Operator::Equal, left.is_zero(), right.is_zero()),
            _ => return self.misplaced_modality(sign, span),
        })
    }

    fn call(
        &mut self,
        function: &str,
        argument: &'a Term<'a>,
        span: Span,
    ) -> Result<Expression, Refusal> {
        let attribute = match function {
            "eval" => return self.unfolded(argument),
            "pc_value" => {
                self.program.features |= Features::INTROSPECTION;
                Attribute::PcValue
            }
            "get_priority" => {
                self.note_exclusive(Features::PRIORITIES, span);
                Attribute::Priority
            }
            "enabled" if matches!(self.context, Context::Claim | Context::Provided(_)) => {
                self.note_exclusive(Features::ENABLED, span);
                Attribute::Enabled
            }
            "enabled" => {
                let cause = "`enabled` belongs in a claim or a `provided` clause";
                return self.text.refuse(span, cause);
            }
            _ => return self.channel_test(function, argument),
        };
        Ok(Expression::OfProcess(
            attribute,
            self.unfolded(argument)?.into(),
        ))
    }

    fn channel_test(
        &mut self,
        function: &str,
        argument: &'a Term<'a>,
    ) -> Result<Expression, Refusal> {
        let Form::Path(path) = &*argument.form else {
            return self.text.refuse(argument.span, "expected a channel");
        };
        let channel = self.channel(path)?.into();
        Ok(match function {
            "len" => Expression::Length(channel),
            "empty" => Expression::Length(channel).is_zero(),
            "nempty" => Expression::Length(channel).is_zero().is_zero(),
            "full" => Expression::IsFull(channel),
            _ => Expression::IsFull(channel).is_zero(),
        })
    }

    fn remote_process(
        &mut self,
        proctype: Name<'a>,
        process: Option<&'a Term<'a>>,
    ) -> Result<(usize, Expression), Refusal> {
        let proctype = self.find_proctype(proctype)?;
        match process {
            Some(term) => Ok((proctype, self.unfolded(term)?)),
            None => Ok((proctype, Expression::FirstProcess(proctype))),
        }
    }

    fn remote_variable(
        &mut self,
        name: Name<'a>,
        process: Option<&'a Term<'a>>,
        path: &'a Path<'a>,
    ) -> Result<Expression, Refusal> {
        let (proctype, process) = self.remote_process(name, process)?;
        let (first, _) = path.parts[0];
        let Some(member) = self.names.find_local(proctype, first.text) else {
            let cause = format!("`{}` has not declared `{}`", name.text, first.text);
            return self.text.refuse(first.span, cause);
        };
        let selection = self.select_in(&member, path)?;
        let reference = self.scalar_of(selection, path)?;
        Ok(Expression::Remote(process.into(), reference))
    }

    pub fn value_of(&mut self, path: &'a Path<'a>) -> Result<Expression, Refusal> {
        let Some(name) = path.plain() else {
            return Ok(Expression::Load(self.reference(path)?));
        };
        let is_in_process = matches!(self.context, Context::Proctype(_) | Context::Provided(_));
        let predefined = match name {
            "_pid" | "_priority" if !is_in_process => {
                return self
                    .text
                    .refuse(path.span, format!("`{name}` needs a process"));
            }
            "np_" if self.context != Context::Claim => {
                return self.text.refuse(path.span, "`np_` belongs in a claim");
            }
            "_" => return self.text.refuse(path.span, "`_` can only be written"),
            "_priority" => {
                self.note_exclusive(Features::PRIORITIES, path.span);
                let own = Expression::Predefined(Predefined::Pid);
                return Ok(Expression::OfProcess(Attribute::Priority, own.into()));
            }
            "_pid" => Predefined::Pid,
            "_nr_pr" => Predefined::ProcessCount,
            "np_" => Predefined::NoProgress,
            "_last" => {
                self.program.features |= Features::LAST;
                Predefined::Last
            }
            "timeout" => {
                self.program.features |= Features::TIMEOUT;
                Predefined::Timeout
            }
            _ if let Some(Entity::Constant(value)) = self.names.find(name) => {
                return Ok(Expression::Constant(value));
            }
            _ => return Ok(Expression::Load(self.reference(path)?)),
        };
        if self.context == Context::Claim && matches!(name, "np_" | "timeout") {
            self.program.features |= Features::INTROSPECTION;
        }
        Ok(Expression::Predefined(predefined))
    }
}
