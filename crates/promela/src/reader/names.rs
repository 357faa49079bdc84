//! Scopes, and what the names in them stand for.

use super::Refusal;
use super::syntax::{Declaration, Name, Type};
use super::units::Reader;
use crate::program::{Expression, Reference};
use hashbrown::HashMap;
use std::rc::Rc;

/// What a name stands for.
#[derive(Clone)]
pub enum Entity<'a> {
    Constant(i32),
    Data(Rc<Member<'a>>),
}

/// A variable, or a field of a structure.
pub struct Member<'a> {
    pub name: &'a str,
    pub length: Option<usize>,
    pub shape: Shape<'a>,
}

pub enum Shape<'a> {
    Variable(usize),
    Structure(Vec<Member<'a>>),
}

impl Member<'_> {
    /// Its cells in the order of a message, below these indices of the arrays around it.
    pub fn cells(&self, indices: &[Expression]) -> Vec<Reference> {
        let Some(length) = self.length else {
            return self.shape.cells(indices);
        };
        let element = |index| [indices, &[Expression::Constant(index as i32)]].concat();
        let elements = (0..length).flat_map(|index| self.shape.cells(&element(index)));
        elements.collect()
    }
}

impl Shape<'_> {
    pub fn cells(&self, indices: &[Expression]) -> Vec<Reference> {
        match self {
            Self::Variable(variable) => vec![Reference {
                variable: *variable,
                indices: indices.to_vec(),
            }],
            Self::Structure(fields) => fields
                .iter()
                .flat_map(|field| field.cells(indices))
                .collect(),
        }
    }
}

pub struct Names<'a> {
    /// The globals come first.
    scopes: Vec<HashMap<&'a str, Entity<'a>>>,
    /// For remote references: each proctype's first variable of each name.
    pub locals: HashMap<(usize, &'a str), Rc<Member<'a>>>,
    types: HashMap<&'a str, &'a [Declaration<'a>]>,
    mtypes: HashMap<Option<&'a str>, usize>,
    /// The cells so far, of each proctype and of the globals.
    pub cells: HashMap<Option<usize>, usize>,
}

impl<'a> Names<'a> {
    pub fn new() -> Self {
        Self {
            scopes: vec![HashMap::new()],
            locals: HashMap::new(),
            types: HashMap::new(),
            mtypes: HashMap::new(),
            cells: HashMap::new(),
        }
    }

    pub fn open_scope(&mut self) {
        self.scopes.push(HashMap::new());
    }

    pub fn close_scope(&mut self) {
        self.scopes.pop();
    }

    pub fn find(&self, name: &str) -> Option<Entity<'a>> {
        let mut scopes = self.scopes.iter().rev();
        scopes.find_map(|scope| scope.get(name)).cloned()
    }

    pub fn find_local(&self, proctype: usize, name: &'a str) -> Option<Rc<Member<'a>>> {
        self.locals.get(&(proctype, name)).cloned()
    }
}

impl<'a> Reader<'a> {
    pub fn bind(&mut self, name: Name<'a>, entity: Entity<'a>) -> Result<(), Refusal> {
        let is_constant = matches!(self.names.find(name.text), Some(Entity::Constant(_)));
        let scope = self.names.scopes.last_mut().expect("the globals stay");
        if scope.insert(name.text, entity).is_some()
            || is_constant
            || super::expressions::is_predefined(name.text)
        {
            let cause = format!("`{}` is already declared", name.text);
            return self.text.refuse(name.span, cause);
        }
        Ok(())
    }

    pub fn define_type(
        &mut self,
        name: Name<'a>,
        fields: &'a [Declaration<'a>],
    ) -> Result<(), Refusal> {
        for field in fields {
            if let Type::Structure(inner) = field.of {
                self.find_type(inner)?;
            }
        }
        match self.names.types.insert(name.text, fields) {
            Some(_) => self
                .text
                .refuse(name.span, format!("`{}` is defined twice", name.text)),
            None => Ok(()),
        }
    }

    pub fn find_type(&self, name: Name) -> Result<&'a [Declaration<'a>], Refusal> {
        match self.names.types.get(name.text) {
            Some(fields) => Ok(fields),
            None => self
                .text
                .refuse(name.span, format!("`{}` is not yet defined", name.text)),
        }
    }

    pub fn mtype(&mut self, subtype: Option<Name<'a>>) -> usize {
        let known = self.names.mtypes.entry(subtype.map(|name| name.text));
        *known.or_insert_with(|| {
            self.program.mtypes.push(Vec::new());
            self.program.mtypes.len() - 1
        })
    }

    /// As in SPIN, the names of one declaration are numbered from the last.
    pub fn define_mtype(
        &mut self,
        subtype: Option<Name<'a>>,
        names: &[Name<'a>],
    ) -> Result<(), Refusal> {
        let mtype = self.mtype(subtype);
        for name in names.iter().rev() {
            self.program.mtypes[mtype].push(name.text.into());
            let value = self.program.mtypes[mtype].len();
            if value > 255 {
                return self
                    .text
                    .refuse(name.span, "an mtype has at most 255 names");
            }
            self.bind(*name, Entity::Constant(value as i32))?;
        }
        Ok(())
    }
}
