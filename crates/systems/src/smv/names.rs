//! What names stand for: values, instances and arrays of them.

use super::compounds::spell;
use super::operators::Operand;
use super::scopes::{Entity, Scope, Slot};
use super::syntax::{Form, Name, Phrase, Span};
use super::{Reader, Result, wrong};
use crate::expression::{Expression, Features};
use crate::model::SELECTOR;
use indexmap::IndexMap;
use mep_base::deep;
use mep_base::diagnostics::InputErrorKind;

const NO_INSTANCE: &str =
    "expected an instance of a module, or an element of an array at a constant index";

impl<'a> Reader<'a> {
    pub(super) fn bind(&mut self, scope: Scope, (span, name): Name<'a>, slot: Slot) -> Result<()> {
        if self.instances[scope.0]
            .names
            .insert(name, self.slots.len())
            .is_some()
        {
            return wrong(span, format!("`{name}` is declared twice"));
        }
        self.slots.push(slot);
        Ok(())
    }

    pub(super) fn read_slot(&mut self, name: &str, index: usize) -> Result<Entity> {
        match self.slots[index] {
            Slot::Definition(ref entity)
            | Slot::Parameter(ref entity)
            | Slot::Variable(ref entity) => Ok(entity.clone()),
            Slot::Reading(phrase) => wrong(
                self.tree.span(phrase),
                format!("the definition of `{name}` is circular"),
            ),
            Slot::Unread {
                scope,
                phrase,
                is_parameter,
            } => {
                self.slots[index] = Slot::Reading(phrase);
                let entity = self.entity(scope, phrase).inspect_err(|_| {
                    // The error may only cost one property, and then it must show again at the next use.
                    self.slots[index] = Slot::Unread {
                        scope,
                        phrase,
                        is_parameter,
                    };
                })?;
                self.slots[index] = if is_parameter {
                    Slot::Parameter(entity.clone())
                } else {
                    Slot::Definition(entity.clone())
                };
                Ok(entity)
            }
        }
    }

    fn member(&mut self, scope: Scope, name: &str, span: Span) -> Result<Entity> {
        let instance = &self.instances[scope.0];
        match (instance.names.get(name), self.selector) {
            (Some(&index), _) => self.read_slot(name, index),
            (None, _) if name == "self" => Ok(Entity::Instance(scope)),
            (None, Some(_)) if name == "running" => {
                Ok(Entity::Value(self.running(instance.process)))
            }
            (None, Some(selector)) if name == SELECTOR => {
                Ok(Entity::Value(self.vocabulary[selector].current))
            }
            (None, _) if self.is_compound(&format!("{}{name}", instance.prefix)) => {
                self.compound(&format!("{}{name}", instance.prefix), span)
            }
            (None, _) if name.contains('-') => wrong(
                span,
                format!("`{name}` is not declared; a minus sign needs a space before it"),
            ),
            (None, _) => wrong(span, format!("`{name}` is not declared")),
        }
    }

    pub(super) fn running(&mut self, process: usize) -> Expression {
        let Some(selector) = self.selector else {
            return Expression::TRUE;
        };
        let selector = self.vocabulary[selector].current;
        let name = self.vocabulary.symbol(&self.process_names[process]);
        let name = self.vocabulary.expressions.scalar(name);
        self.vocabulary.expressions.equal(selector, name)
    }

    pub(super) fn instance(&mut self, scope: Scope, phrase: Phrase) -> Result<Scope> {
        match self.entity(scope, phrase)? {
            Entity::Instance(instance) => Ok(instance),
            _ => wrong(self.tree.span(phrase), NO_INSTANCE),
        }
    }

    pub(super) fn operand(&mut self, scope: Scope, phrase: Phrase) -> Result<Operand> {
        self.entity(scope, phrase)?.value(self.tree.span(phrase))
    }

    pub(super) fn entity(&mut self, scope: Scope, phrase: Phrase) -> Result<Entity> {
        let span = self.tree.span(phrase);
        self.check_size(span.clone())?;
        if let Some(slot) = self.compound_slot(scope, phrase) {
            return deep(|| self.read_slot(&self.source.text()[span], slot));
        }
        deep(|| match *self.tree.form(phrase) {
            Form::Name(name) if self.constants.contains(name) => {
                if self.instances[scope.0].names.contains_key(name) {
                    return wrong(
                        span,
                        format!("`{name}` is both a symbolic constant and a declared name"),
                    );
                }
                Ok(self.symbol(name))
            }
            Form::Name(name) => self.member(scope, name, span),
            Form::Member(owner, name) => match self.dotted_constant(phrase) {
                Some(constant) => Ok(self.symbol(&constant)),
                None => self.member_of(scope, owner, name, span),
            },
            Form::Element(array, index) => {
                let whole = self.entity(scope, array)?;
                let index = self.operand(scope, index)?;
                self.element(&whole, self.tree.span(array), &index)
            }
            Form::Array(ref elements) => {
                Ok(Entity::Array(0, self.entities(scope, elements)?.into()))
            }
            Form::Number(digits) => self.number(digits, span).map(Entity::Value),
            Form::Word(text) => self.word_constant(text, span).map(Entity::Value),
            Form::Replication(connective, name, ref values, body) => self
                .replicate(scope, connective, name, values, body)
                .map(Entity::Value),
            Form::Operation("CONSTARRAY", ref arguments) => {
                let element = self.entity(scope, arguments[1])?;
                self.constant_array(scope, arguments[0], element)
            }
            Form::Operation(operator, ref arguments) => {
                self.apply(scope, operator, arguments, span)
            }
            Form::Call(function, ref arguments) if is_function(function) => {
                self.apply(scope, function, arguments, span)
            }
            Form::Call(function, _) => Err(InputErrorKind::Inappropriate
                .at(span, format!("the function `{function}` is not supported"))),
        })
    }

    fn entities(&mut self, scope: Scope, phrases: &[Phrase]) -> Result<Vec<Entity>> {
        let entities = phrases.iter().map(|&phrase| self.entity(scope, phrase));
        entities.collect()
    }

    fn apply(
        &mut self,
        scope: Scope,
        operator: &str,
        arguments: &[Phrase],
        span: Span,
    ) -> Result<Entity> {
        let entities = self.entities(scope, arguments)?;
        if let Some(result) = self.array_operation(operator, arguments, &entities, &span)? {
            return Ok(result);
        }
        let operands = entities.iter().zip(arguments);
        let operands = operands.map(|(entity, &argument)| entity.value(self.tree.span(argument)));
        let operands: Vec<_> = operands.collect::<Result<_>>()?;
        self.operation(operator, &operands, span).map(Entity::Value)
    }

    fn symbol(&mut self, name: &str) -> Entity {
        let value = self.vocabulary.symbol(name);
        Entity::Value(self.vocabulary.expressions.scalar(value))
    }

    fn dotted_constant(&self, path: Phrase) -> Option<String> {
        spell(self.tree, path).filter(|name| self.constants.contains(name))
    }

    fn member_of(&mut self, scope: Scope, owner: Phrase, name: &str, span: Span) -> Result<Entity> {
        match self.entity(scope, owner)? {
            Entity::Instance(owner) => self.member(owner, name, span),
            Entity::Stem(stem) => self.compound(&format!("{stem}.{name}"), span),
            _ => wrong(self.tree.span(owner), NO_INSTANCE),
        }
    }

    /// The body for each value of the name, joined by the connective.
    fn replicate(
        &mut self,
        scope: Scope,
        connective: &str,
        name: &'a str,
        values: &[Phrase],
        body: Phrase,
    ) -> Result<Expression> {
        let span = self.tree.span(body);
        let mut members = Vec::new();
        for &value in values {
            if let Form::Operation("..", _) = self.tree.form(value) {
                let (low, high) = self.constant_range(scope, value)?;
                self.parts += (high - low).min(u32::MAX.into()) as usize;
                self.check_size(self.tree.span(value))?;
                members
                    .extend((low..=high).map(|member| self.vocabulary.expressions.scalar(member)));
            } else {
                members.push(self.operand(scope, value)?.expression);
            }
        }
        self.parts += self.instances[scope.0].names.len();
        let slot = self.slots.len();
        let inner = Scope(self.instances.len());
        self.slots.push(Slot::Reading(body));
        self.instances.push(self.instances[scope.0].clone());
        self.instances[inner.0].names.insert(name, slot);
        let mut whole = if connective == "&" {
            Expression::TRUE
        } else {
            Expression::FALSE
        };
        for member in members {
            self.parts += 1;
            self.slots[slot] = Slot::Parameter(Entity::Value(member));
            let so_far = Operand {
                expression: whole,
                span: span.clone(),
            };
            let sides = [so_far, self.operand(inner, body)?];
            whole = self.operation(connective, &sides, span.clone())?;
        }
        Ok(whole)
    }

    /// Reads the definitions that nothing uses too, so that their errors show.
    pub(super) fn full_names(&mut self) -> Result<IndexMap<String, Expression>> {
        let variables = self.machine.variables.iter();
        let variables = variables.filter(|&&variable| Some(variable) != self.selector);
        let mut names: IndexMap<_, _> = variables
            .map(|&variable| &self.vocabulary[variable])
            .map(|declaration| (declaration.name.clone(), declaration.current))
            .collect();
        let simple = self.instances.iter().flat_map(|instance| {
            let names = instance.names.iter();
            names.map(|(name, &slot)| (format!("{}{name}", instance.prefix), slot))
        });
        let slots: Vec<_> = simple.chain(self.compounds.slots.clone()).collect();
        for (name, slot) in slots {
            if let Slot::Unread {
                is_parameter: false,
                ..
            }
            | Slot::Definition(_) = self.slots[slot]
            {
                let entity = self.read_slot(&name, slot)?;
                self.name_values(name, &entity, &mut names);
            }
        }
        Ok(names)
    }

    fn name_values(&self, name: String, entity: &Entity, names: &mut IndexMap<String, Expression>) {
        let is_single = |value| {
            let unnamed = Features::SET | Features::TEMPORAL;
            !self.vocabulary.expressions.has(value, unnamed)
        };
        match entity {
            &Entity::Value(value) if is_single(value) => _ = names.insert(name, value),
            // Definitions can double an array again and again, so only one level is spelt out.
            Entity::Array(first, elements) => {
                for (index, element) in (*first..).zip(elements.iter()) {
                    if let &Entity::Value(value) = element
                        && is_single(value)
                    {
                        names.insert(format!("{name}[{index}]"), value);
                    }
                }
            }
            _ => (),
        }
    }
}

#[rustfmt::skip]
fn is_function(name: &str) -> bool {
    matches!(
        name,
        "next" | "init" | "abs" | "min" | "max" | "count" | "toint" | "bool" | "word1" | "signed" | "unsigned" | "extend"
        | "resize" | "select" | "sizeof" | "uwconst" | "swconst" | "READ" | "WRITE"
    )
}
