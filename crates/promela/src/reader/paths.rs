//! From paths to the cells of variables, and from lists of terms to messages.

use super::Refusal;
use super::expressions::is_predefined;
use super::names::{Entity, Member, Shape};
use super::syntax::{Form, Path, Reception, Span, Term};
use super::units::Reader;
use crate::program::{Expression, Field, MAX_FIELDS, Meaning, Receive, Reference};

/// What a path leads to.
pub struct Selection {
    /// One, or else all cells of a structure or of an array.
    pub cells: Vec<Reference>,
    pub is_scalar: bool,
    /// The length of an array that has no index.
    pub length: Option<usize>,
}

impl<'a> Reader<'a> {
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

    pub fn scalar_of(&self, mut selection: Selection, path: &Path) -> Result<Reference, Refusal> {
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

    pub fn select_in(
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
                // To SPIN, any variable is an array of one.
                (Some(index), None) if matches!(*index.form, Form::Number(0)) => (),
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
