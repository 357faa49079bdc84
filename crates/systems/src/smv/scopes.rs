//! The instances of modules, and what the names in each stand for.

use super::operators::Operand;
use super::syntax::{Phrase, Span};
use super::{Result, wrong};
use crate::expression::{Expression, Value};
use indexmap::IndexMap;
use std::rc::Rc;

/// An index of an instance, in which names are looked up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scope(pub usize);

#[derive(Clone)]
pub struct Instance<'a> {
    /// Empty for `main`, else the instance's path and a dot.
    pub prefix: String,
    /// Indices of slots.
    pub names: IndexMap<&'a str, usize>,
    pub process: usize,
    /// The modules that led here, by instantiation and by `ISA`.
    pub depth: usize,
}

#[derive(Clone, Debug)]
pub enum Entity {
    Value(Expression),
    Instance(Scope),
    /// With its first index.
    Array(Value, Rc<[Entity]>),
    /// The start of some full names, such as `a` where `a[0]` and `a[1]` are declared.
    Stem(Rc<str>),
}

impl Entity {
    /// None unless it is a single value.
    pub fn operand(&self, span: &Span) -> Option<Operand> {
        let &Self::Value(expression) = self else {
            return None;
        };
        let span = span.clone();
        Some(Operand { expression, span })
    }

    pub fn value(&self, span: Span) -> Result<Operand> {
        let found = match self {
            &Self::Value(expression) => return Ok(Operand { expression, span }),
            Self::Instance(_) => "an instance of a module",
            Self::Array(..) => "a whole array",
            Self::Stem(_) => "only the start of a name",
        };
        wrong(span, format!("expected a value, but this is {found}"))
    }
}

/// The meaning of a name. Definitions and arguments are read when they are first needed.
pub enum Slot {
    Unread {
        scope: Scope,
        phrase: Phrase,
        is_parameter: bool,
    },
    Reading(Phrase),
    Definition(Entity),
    Parameter(Entity),
    Variable(Entity),
}

impl Slot {
    pub fn definition(scope: Scope, phrase: Phrase) -> Self {
        Self::Unread {
            scope,
            phrase,
            is_parameter: false,
        }
    }
}
