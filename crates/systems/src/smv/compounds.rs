//! Variables and definitions that are declared under a name with dots or indices, such as `bus.line[0]`.

use super::scopes::{Entity, Scope, Slot};
use super::syntax::{Form, Phrase, Span, Tree};
use super::{Reader, Result, wrong};
use crate::expression::Value;
use hashbrown::HashMap;
use indexmap::IndexMap;
use mep_base::deep;
use std::collections::BTreeSet;
use std::rc::Rc;

/// The most dots and indices in a declared name.
const MAX_STEPS: usize = 100;

#[derive(Default)]
pub struct Compounds {
    /// By full name.
    pub slots: IndexMap<String, usize>,
    /// What comes before a dot or an index in those names, with the indices that follow it.
    stems: HashMap<String, BTreeSet<Value>>,
}

/// A step from a stem to a longer name.
enum Step<'a> {
    Member(&'a str),
    Index(Value),
}

impl std::fmt::Display for Step<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Member(name) => write!(out, ".{name}"),
            Self::Index(index) => write!(out, "[{index}]"),
        }
    }
}

fn literal(tree: &Tree, phrase: Phrase) -> Option<Value> {
    let digits = |phrase| match tree.form(phrase) {
        Form::Number(digits) => digits.parse::<i64>().ok().map(Value::from),
        _ => None,
    };
    match tree.form(phrase) {
        Form::Operation("-", parts) if parts.len() == 1 => digits(parts[0]).map(|value| -value),
        _ => digits(phrase),
    }
}

/// The first name of a path and its steps, if its indices are numerals.
fn steps<'a>(tree: &Tree<'a>, mut phrase: Phrase) -> Option<(&'a str, Vec<Step<'a>>)> {
    let mut steps = Vec::new();
    while steps.len() <= MAX_STEPS {
        let (stem, step) = match *tree.form(phrase) {
            Form::Name(name) => {
                steps.reverse();
                return Some((name, steps));
            }
            Form::Member(stem, name) => (stem, Step::Member(name)),
            Form::Element(stem, index) => (stem, Step::Index(literal(tree, index)?)),
            _ => return None,
        };
        steps.push(step);
        phrase = stem;
    }
    None
}

/// The path with no spaces.
pub fn spell(tree: &Tree, phrase: Phrase) -> Option<String> {
    let (first, steps) = steps(tree, phrase)?;
    Some(
        steps
            .iter()
            .fold(first.into(), |stem: String, step| format!("{stem}{step}")),
    )
}

impl Reader<'_> {
    pub(super) fn declared_name(&self, name: Phrase) -> Result<String> {
        let cause = "expected a name, with numerals for its indices";
        spell(self.tree, name).map_or_else(|| wrong(self.tree.span(name), cause), Ok)
    }

    /// Binds a name of any form.
    pub(super) fn bind_path(&mut self, scope: Scope, name: Phrase, slot: Slot) -> Result<()> {
        let span = self.tree.span(name);
        let spelling = self.declared_name(name)?;
        let (first, steps) = steps(self.tree, name).expect("it has been spelt");
        if steps.is_empty() {
            return self.bind(scope, (span, first), slot);
        }
        let mut path = format!("{}{first}", self.instances[scope.0].prefix);
        for step in steps {
            let indices = self.compounds.stems.entry_ref(&path).or_default();
            if let Step::Index(index) = step {
                indices.insert(index);
            }
            path += &step.to_string();
        }
        if self
            .compounds
            .slots
            .insert(path, self.slots.len())
            .is_some()
        {
            return wrong(span, format!("`{spelling}` is declared twice"));
        }
        self.slots.push(slot);
        self.compound_names.push((scope, name));
        Ok(())
    }

    /// A compound name must not also be that of an array's element, or of an instance's member.
    pub(super) fn refuse_clashes(&mut self) -> Result<()> {
        for (scope, name) in std::mem::take(&mut self.compound_names) {
            let (first, steps) = steps(self.tree, name).expect("it has been bound");
            let slot = self.instances[scope.0].names.get(first);
            let Some(Slot::Variable(root)) = slot.map(|&slot| &self.slots[slot]) else {
                continue;
            };
            if self.has_part(root, &steps) {
                let cause = format!("`{}` is declared twice", self.declared_name(name)?);
                return wrong(self.tree.span(name), cause);
            }
        }
        Ok(())
    }

    fn has_part(&self, whole: &Entity, steps: &[Step]) -> bool {
        match (whole, steps) {
            (_, []) => true,
            (Entity::Array(first, elements), [Step::Index(index), rest @ ..]) => {
                let offset = usize::try_from(index - first).ok();
                let element = offset.and_then(|offset| elements.get(offset));
                element.is_some_and(|element| self.has_part(element, rest))
            }
            (Entity::Instance(scope), [Step::Member(name), rest @ ..]) => {
                let slot = self.instances[scope.0].names.get(name);
                slot.is_some_and(|&slot| match &self.slots[slot] {
                    Slot::Variable(part) => self.has_part(part, rest),
                    _ => rest.is_empty(),
                })
            }
            _ => false,
        }
    }

    /// The slot that was declared under just this path. Its stem may mean something else, as `x` does beside its bits `x.0` and `x.1`.
    pub(super) fn compound_slot(&self, scope: Scope, path: Phrase) -> Option<usize> {
        if self.compounds.slots.is_empty() {
            return None;
        }
        let name = format!(
            "{}{}",
            self.instances[scope.0].prefix,
            spell(self.tree, path)?
        );
        self.compounds.slots.get(&name).copied()
    }

    /// What a full name stands for among the compound names and their stems.
    pub(super) fn compound(&mut self, name: &str, span: Span) -> Result<Entity> {
        match self.compounds.slots.get(name) {
            Some(&slot) => self.read_slot(name, slot),
            None if self.compounds.stems.contains_key(name) => Ok(Entity::Stem(name.into())),
            None => wrong(span, format!("`{name}` is not declared")),
        }
    }

    pub(super) fn is_compound(&self, name: &str) -> bool {
        self.compounds.slots.contains_key(name) || self.compounds.stems.contains_key(name)
    }

    /// The array that `stem[0]`, `stem[1]` and so on make up.
    pub(super) fn declared_elements(
        &mut self,
        stem: &str,
        span: &Span,
    ) -> Result<(Value, Rc<[Entity]>)> {
        let indices = &self.compounds.stems[stem];
        let Some((&first, &last)) = indices.first().zip(indices.last()) else {
            return wrong(
                span.clone(),
                format!("`{stem}` is only the start of a name"),
            );
        };
        let elements = (first..=last)
            .map(|index| deep(|| self.compound(&format!("{stem}[{index}]"), span.clone())));
        Ok((first, elements.collect::<Result<_>>()?))
    }
}
