//! From terms to checked expressions.

use super::Refusal;
use super::declarations::initial_value;
use super::names::{Entity, Member, Shape};
use super::syntax::{Form, Name, Path, Reception, Span, Term};
use super::units::{Context, Reader};
use crate::program::{
    Attribute, Expression, Features, Field, MAX_FIELDS, Meaning, Operator, Predefined, Receive,
    Reference,
};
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

/// What a path leads to.
pub struct Selection {
    /// One, or else all cells of a structure or of an array.
    pub cells: Vec<Reference>,
    pub is_scalar: bool,
    /// The length of an array that has no index.
    pub length: Option<usize>,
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

    pub fn reference(&mut self, path: &'a Path<'a>) -> Result<Reference, Refusal> {
        let selection = self.select(path)?;
        self.scalar_of(selection, path)
    }

    pub fn channel(&mut self, path: &'a Path<'a>) -> Result<Expression, Refusal> {
        let reference = self.reference(path)?;
        if self.program.variables[reference.variable].scalar.meaning != Meaning::Channel {
            return self.text.refuse(path.span, "expected a channel");
        }
        Ok(Expression::Load(reference))
    }

    fn scalar_of(&self, mut selection: Selection, path: &Path) -> Result<Reference, Refusal> {
        match selection.cells.pop() {
            Some(reference) if selection.is_scalar => Ok(reference),
            _ if selection.length.is_some() => {
                self.text.refuse(path.span, "this array needs an index")
            }
            _ => self.text.refuse(path.span, "this structure needs a field"),
        }
    }

    pub fn select(&mut self, path: &'a Path<'a>) -> Result<Selection, Refusal> {
        let (name, _) = path.parts[0];
        let cause = match self.names.find(name.text) {
            Some(Entity::Data(member)) => return self.select_in(&member, path),
            None if !is_predefined(name.text) => "is not declared",
            _ => "is no variable",
        };
        self.text
            .refuse(name.span, format!("`{}` {cause}", name.text))
    }

    fn select_in(
        &mut self,
        mut member: &Member<'a>,
        path: &'a Path<'a>,
    ) -> Result<Selection, Refusal> {
        let mut indices = Vec::new();
        for (at, (name, index)) in path.parts.iter().enumerate() {
            if at > 0 {
                let fields = match &member.shape {
                    Shape::Structure(fields) => &fields[..],
                    Shape::Variable(_) => &[],
                };
                let Some(field) = fields.iter().find(|field| field.name == name.text) else {
                    let cause = format!("`{}` has no field `{}`", member.name, name.text);
                    return self.text.refuse(name.span, cause);
                };
                member = field;
            }
            match (index, member.length) {
                (Some(index), Some(_)) => indices.push(self.expression(index)?),
                (None, None) => (),
                (Some(_), None) => return self.text.refuse(name.span, "this is no array"),
                (None, length) if at + 1 == path.parts.len() => {
                    return Ok(Selection {
                        cells: member.cells(&indices),
                        is_scalar: false,
                        length,
                    });
                }
                (None, _) => return self.text.refuse(name.span, "this array needs an index"),
            }
        }
        Ok(Selection {
            cells: member.shape.cells(&indices),
            is_scalar: matches!(member.shape, Shape::Variable(_)),
            length: None,
        })
    }

    /// The cells of a term that is a variable or a whole structure.
    fn cells_of(&mut self, term: &'a Term<'a>) -> Result<Option<Vec<Reference>>, Refusal> {
        let Form::Path(path) = &*term.form else {
            return Ok(None);
        };
        if let Some(name) = path.plain()
            && !matches!(self.names.find(name), Some(Entity::Data(_)))
        {
            return Ok(None);
        }
        let selection = self.select(path)?;
        if selection.length.is_some() {
            return self.text.refuse(path.span, "this array needs an index");
        }
        Ok(Some(selection.cells))
    }

    fn each_field<T>(
        &mut self,
        terms: &'a [Term<'a>],
        of_cell: fn(Reference) -> T,
        of_term: fn(&mut Self, &'a Term<'a>) -> Result<T, Refusal>,
    ) -> Result<Vec<T>, Refusal> {
        let mut fields = Vec::new();
        for term in terms {
            match self.cells_of(term)? {
                Some(cells) => fields.extend(cells.into_iter().map(of_cell)),
                None => fields.push(of_term(self, term)?),
            }
            self.limit_fields(fields.len(), term.span)?;
        }
        Ok(fields)
    }

    pub fn limit_fields(&self, count: usize, span: Span) -> Result<(), Refusal> {
        if count > MAX_FIELDS {
            let cause = format!("at most {MAX_FIELDS} values can be passed at once");
            return self.text.refuse(span, cause);
        }
        Ok(())
    }

    /// The values of a message or of a `run`, where a structure stands for all its cells.
    pub fn values(&mut self, terms: &'a [Term<'a>]) -> Result<Vec<Expression>, Refusal> {
        self.each_field(terms, Expression::Load, Self::expression)
    }

    pub fn receive(&mut self, reception: &'a Reception<'a>) -> Result<Receive, Refusal> {
        let channel = self.channel(&reception.channel)?;
        let fields = self.each_field(
            &reception.fields,
            Field::Store,
            |reader, term| match &*term.form {
                Form::Path(path) if path.plain() == Some("_") => Ok(Field::Ignore),
                _ => reader.expression(term).map(Field::Match),
            },
        )?;
        Ok(Receive {
            channel,
            fields,
            is_random: reception.is_random,
            keeps: reception.keeps,
        })
    }
}
