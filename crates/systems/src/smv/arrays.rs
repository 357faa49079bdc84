//! Arrays: their elements, and the operators that take them whole.

use super::operators::Operand;
use super::scopes::{Entity, Scope};
use super::syntax::{Form, Phrase, Span};
use super::{Reader, Result, wrong};
use crate::expression::{Expression, Features, Value};
use mep_base::deep;
use std::rc::Rc;

/// An array over a wider index is past every limit.
const MAX_INDEX_BITS: u32 = 64;

/// What an operator makes of the single values at one place of several arrays.
type Combine<'c, 'a> = &'c mut dyn FnMut(&mut Reader<'a>, &[Operand]) -> Result<Expression>;

impl<'a> Reader<'a> {
    /// The first and the last index, from `low..high` or `word[width]`.
    pub(super) fn dimension(&mut self, scope: Scope, phrase: Phrase) -> Result<(Value, Value)> {
        let Form::Operation("word", width) = self.tree.form(phrase) else {
            return self.constant_range(scope, phrase);
        };
        let width = self.operand(scope, width[0])?;
        let width = self.word_width(&width, 0)?.min(MAX_INDEX_BITS);
        Ok((0, (1 << width) - 1))
    }

    /// Its first index and its elements.
    fn array(&mut self, entity: &Entity, span: &Span) -> Result<(Value, Rc<[Entity]>)> {
        match entity {
            Entity::Array(first, elements) => Ok((*first, elements.clone())),
            Entity::Stem(stem) => self.declared_elements(stem, span),
            _ => wrong(span.clone(), "expected an array"),
        }
    }

    pub(super) fn element(
        &mut self,
        array: &Entity,
        span: Span,
        index: &Operand,
    ) -> Result<Entity> {
        let position = self.integer(index)?;
        let constant = self.vocabulary.expressions.value(position);
        if let (Entity::Stem(stem), Some(constant)) = (array, constant) {
            return self.compound(&format!("{stem}[{constant}]"), index.span.clone());
        }
        let (first, elements) = self.array(array, &span)?;
        let offset = constant.and_then(|value| usize::try_from(value - first).ok());
        if let Some(element) = offset.and_then(|offset| elements.get(offset)) {
            return Ok(element.clone());
        }
        let (mut conditions, cause) = self.positions(first, elements.len(), index)?;
        if self.is_within(index, first, elements.len()) {
            conditions[elements.len() - 1] = Expression::TRUE;
        }
        self.elementwise(&elements, &index.span, &mut |reader, values| {
            reader.case(&conditions, values, index.span.clone(), &cause)
        })
    }

    fn is_within(&self, index: &Operand, first: Value, count: usize) -> bool {
        first <= self.ty(index).low && self.ty(index).high < first + count as Value
    }

    /// That the index has each value of an array's range, and the fault if it has none.
    fn positions(
        &mut self,
        first: Value,
        count: usize,
        index: &Operand,
    ) -> Result<(Vec<Expression>, String)> {
        self.allow(index, "an index", Features::NEXT | Features::INPUT)?;
        let position = self.integer(index)?;
        let last = first + count as Value - 1;
        let expressions = &mut self.vocabulary.expressions;
        let conditions = (first..=last).map(|value| {
            let value = expressions.scalar(value);
            expressions.equal(position, value)
        });
        let cause = format!("this index can lie outside {first}..{last}");
        Ok((conditions.collect(), cause))
    }

    /// Combines single values, or else arrays of one shape at each of their places.
    pub(super) fn elementwise(
        &mut self,
        entities: &[Entity],
        span: &Span,
        combine: Combine<'_, 'a>,
    ) -> Result<Entity> {
        self.parts += 1;
        self.check_size(span.clone())?;
        if let Entity::Instance(_) = entities[0] {
            return wrong(
                span.clone(),
                "an instance of a module is no value, and needs a constant index within its array's range",
            );
        }
        let values = entities.iter().map(|entity| entity.operand(span));
        if let Some(values) = values.collect::<Option<Vec<_>>>() {
            return combine(self, &values).map(Entity::Value);
        }
        let arrays = entities.iter().map(|entity| self.array(entity, span));
        let arrays: Vec<_> = arrays.collect::<Result<_>>()?;
        let (first, length) = (arrays[0].0, arrays[0].1.len());
        if arrays
            .iter()
            .any(|(low, row)| (*low, row.len()) != (first, length))
        {
            return wrong(span.clone(), "these arrays have different ranges");
        }
        let elements = (0..length).map(|at| {
            let column: Vec<_> = arrays.iter().map(|(_, row)| row[at].clone()).collect();
            deep(|| self.elementwise(&column, span, combine))
        });
        Ok(Entity::Array(first, elements.collect::<Result<_>>()?))
    }

    /// None unless the operator takes an array here.
    pub(super) fn array_operation(
        &mut self,
        operator: &str,
        arguments: &[Phrase],
        entities: &[Entity],
        span: &Span,
    ) -> Result<Option<Entity>> {
        let tree = self.tree;
        let value = |at: usize| entities[at].value(tree.span(arguments[at]));
        let is_array = |entity: &Entity| matches!(entity, Entity::Array(..) | Entity::Stem(_));
        Ok(Some(match (operator, entities) {
            ("READ", [array, _]) => self.element(array, tree.span(arguments[0]), &value(1)?)?,
            ("WRITE", [array, _, written]) => self.write(array, &value(1)?, written, span)?,
            _ if !entities.iter().any(is_array) => return Ok(None),
            ("next", [_]) => self.elementwise(entities, span, &mut |reader, values| {
                reader.operation("next", values, span.clone())
            })?,
            ("=" | "!=", _) => {
                let mut are_equal = Expression::TRUE;
                self.elementwise(entities, span, &mut |reader, values| {
                    let equal = reader.operation("=", values, span.clone())?;
                    are_equal = reader.vocabulary.expressions.and(are_equal, equal);
                    Ok(equal)
                })?;
                Entity::Value(self.negated_if(operator == "!=", are_equal))
            }
            ("?", [_, branches @ ..]) => {
                let conditions = [self.condition(&value(0)?)?, Expression::TRUE];
                self.choose(&conditions, branches, span)?
            }
            ("case", _) => {
                let places = (0..entities.len()).step_by(2);
                let conditions = places.map(|at| self.condition(&value(at)?));
                let conditions: Vec<_> = conditions.collect::<Result<_>>()?;
                let branches: Vec<_> = entities.iter().skip(1).step_by(2).cloned().collect();
                self.choose(&conditions, &branches, span)?
            }
            _ => return Ok(None),
        }))
    }

    fn choose(
        &mut self,
        conditions: &[Expression],
        arrays: &[Entity],
        span: &Span,
    ) -> Result<Entity> {
        self.elementwise(arrays, span, &mut |reader, values| {
            reader.case(
                conditions,
                values,
                span.clone(),
                "no condition of this case holds",
            )
        })
    }

    fn write(
        &mut self,
        array: &Entity,
        index: &Operand,
        written: &Entity,
        span: &Span,
    ) -> Result<Entity> {
        let (first, old) = self.array(array, span)?;
        let (conditions, cause) = self.positions(first, old.len(), index)?;
        let mut is_within = Expression::TRUE;
        if !self.is_within(index, first, old.len()) {
            let expressions = &mut self.vocabulary.expressions;
            is_within =
                (conditions.iter()).fold(Expression::FALSE, |any, &here| expressions.or(any, here));
        }
        let elements = conditions.iter().zip(old.iter()).map(|(&here, old)| {
            self.elementwise(
                &[written.clone(), old.clone()],
                span,
                &mut |reader, values| {
                    let value = reader.case(&[here, Expression::TRUE], values, span.clone(), "")?;
                    Ok(reader.require(is_within, value, index.span.clone(), &cause))
                },
            )
        });
        Ok(Entity::Array(first, elements.collect::<Result<_>>()?))
    }

    /// `CONSTARRAY`, whose shape is a dimension or `typeof(array)`.
    pub(super) fn constant_array(
        &mut self,
        scope: Scope,
        shape: Phrase,
        element: Entity,
    ) -> Result<Entity> {
        let span = self.tree.span(shape);
        let (first, count) = match self.tree.form(shape) {
            Form::Call("typeof", like) if like.len() == 1 => {
                let like = self.entity(scope, like[0])?;
                let (first, elements) = self.array(&like, &span)?;
                (first, elements.len())
            }
            Form::Operation("word" | "..", _) => {
                let (first, last) = self.dimension(scope, shape)?;
                (first, (last - first + 1).min(u32::MAX.into()) as usize)
            }
            _ => return wrong(span, "expected `typeof(…)` or the type of an array"),
        };
        self.parts += count;
        self.check_size(span)?;
        Ok(Entity::Array(first, vec![element; count].into()))
    }
}
