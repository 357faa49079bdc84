//! SMT-LIB's sorts. They are called types here, since the logic's sorts have no parameters and no `Bool`.

use super::error::{Error, Result, wrong_count};
use super::lexer::quoted;
use hashbrown::DefaultHashBuilder;
use indexmap::IndexMap;
use smallvec::SmallVec;
use std::sync::Arc;

/// The most names in one sort. It stops `define-sort` and nested datatypes from growing without end.
const MAX_SIZE: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(u32);

impl Type {
    pub const BOOL: Self = Self(0);
    pub const INT: Self = Self(1);
    pub const REAL: Self = Self(2);
}

pub type TypeList = SmallVec<[Type; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    Bool,
    Int,
    Real,
    Array,
    /// A place in [`Types::declared`].
    Declared(usize),
    /// Of a datatype or a `define-sort`, by its place.
    Parameter(usize),
    BitVec(u32),
    FloatingPoint(u32, u32),
    RoundingMode,
    String,
    RegLan,
    Seq,
}

impl Head {
    /// A sort of a theory, with its arity.
    pub fn built_in(name: &str, indices: &[u32]) -> Option<(Self, usize)> {
        Some(match (name, indices) {
            ("Bool", []) => (Self::Bool, 0),
            ("Int", []) => (Self::Int, 0),
            ("Real", []) => (Self::Real, 0),
            ("Array", []) => (Self::Array, 2),
            ("BitVec", &[width @ 1..=u32::MAX]) => (Self::BitVec(width), 0),
            ("FloatingPoint", &[exponent, digits]) => (Self::FloatingPoint(exponent, digits), 0),
            ("Float16", []) => (Self::FloatingPoint(5, 11), 0),
            ("Float32", []) => (Self::FloatingPoint(8, 24), 0),
            ("Float64", []) => (Self::FloatingPoint(11, 53), 0),
            ("Float128", []) => (Self::FloatingPoint(15, 113), 0),
            ("RoundingMode", []) => (Self::RoundingMode, 0),
            ("String", []) => (Self::String, 0),
            ("RegLan", []) => (Self::RegLan, 0),
            // Z3's name, which Boogie sends.
            ("RegEx", []) => (Self::RegLan, 1),
            ("Seq", []) => (Self::Seq, 1),
            _ => return None,
        })
    }
}

#[derive(Debug)]
pub struct Constructor {
    pub name: Box<str>,
    /// The name of each selector, and its type over the datatype's parameters.
    pub fields: Vec<(Box<str>, Type)>,
}

#[derive(Clone, Debug)]
pub struct DeclaredSort {
    pub name: Box<str>,
    /// Empty unless the sort is a datatype.
    pub constructors: Arc<[Constructor]>,
}

#[derive(Clone)]
pub struct Types {
    /// Each type, with its size.
    table: IndexMap<(Head, TypeList), usize, DefaultHashBuilder>,
    pub declared: Vec<DeclaredSort>,
}

impl Default for Types {
    fn default() -> Self {
        let first = [Head::Bool, Head::Int, Head::Real];
        Self {
            table: first
                .map(|head| ((head, TypeList::new()), 1))
                .into_iter()
                .collect(),
            declared: Vec::new(),
        }
    }
}

impl Types {
    pub fn apply(&mut self, head: Head, args: &[Type]) -> Result<Type> {
        let sizes = args.iter().map(|arg| self.table[arg.0 as usize]);
        let size = 1 + sizes.sum::<usize>();
        if size > MAX_SIZE {
            return Err(Error::unsupported(format!(
                "this needs a sort of more than {MAX_SIZE} names"
            )));
        }
        let (index, _) = self.table.insert_full((head, args.into()), size);
        Ok(Type(index as u32))
    }

    /// A new sort, over these arguments.
    pub fn declare(&mut self, name: &str, args: &[Type]) -> Result<Type> {
        self.declared.push(DeclaredSort {
            name: name.into(),
            constructors: Arc::default(),
        });
        self.apply(Head::Declared(self.declared.len() - 1), args)
    }

    fn parts(&self, ty: Type) -> &(Head, TypeList) {
        let entry = self.table.get_index(ty.0 as usize);
        entry.expect("a type is in its table").0
    }

    pub fn head(&self, ty: Type) -> Head {
        self.parts(ty).0
    }

    pub fn args(&self, ty: Type) -> &[Type] {
        &self.parts(ty).1
    }

    /// None if the type is not a datatype.
    pub fn constructors(&self, ty: Type) -> Option<Arc<[Constructor]>> {
        let Head::Declared(index) = self.head(ty) else {
            return None;
        };
        Some(self.declared[index].constructors.clone()).filter(|all| !all.is_empty())
    }

    /// Puts the values for the parameters.
    pub fn substitute(&mut self, ty: Type, values: &[Type]) -> Result<Type> {
        let (head, mut args) = self.parts(ty).clone();
        if let Head::Parameter(place) = head {
            return Ok(values[place]);
        }
        for arg in &mut args {
            *arg = self.substitute(*arg, values)?;
        }
        self.apply(head, &args)
    }

    /// Gives values to the parameters of `pattern` that have none, by where they stand in `ty`.
    pub fn infer(&self, pattern: Type, ty: Type, values: &mut [Option<Type>]) {
        if let Head::Parameter(place) = self.head(pattern) {
            // An integer may stand for a real.
            if values[place].is_none() || (values[place], ty) == (Some(Type::INT), Type::REAL) {
                values[place] = Some(ty);
            }
        } else if self.head(pattern) == self.head(ty) {
            for (&pattern, &ty) in self.args(pattern).iter().zip(self.args(ty)) {
                self.infer(pattern, ty, values);
            }
        }
    }

    /// The type in SMT-LIB. No two types have the same text.
    pub fn text(&self, ty: Type) -> String {
        let head = match self.head(ty) {
            Head::Declared(index) => declared_name(&self.declared[index].name),
            Head::Parameter(place) => format!("@parameter{place}"),
            Head::BitVec(width) => format!("(_ BitVec {width})"),
            Head::FloatingPoint(exponent, digits) => {
                format!("(_ FloatingPoint {exponent} {digits})")
            }
            Head::RegLan if !self.args(ty).is_empty() => "RegEx".into(),
            other => format!("{other:?}"),
        };
        let args: Vec<String> = self.args(ty).iter().map(|&arg| self.text(arg)).collect();
        if args.is_empty() {
            head
        } else {
            format!("({head} {})", args.join(" "))
        }
    }

    pub fn mismatch(&self, wanted: &str, found: Type) -> Error {
        Error::ill_sorted(format!(
            "expected {wanted}, but found a term of sort `{}`",
            self.text(found)
        ))
    }
}

/// Bars keep a declared sort apart from a built-in one of the same name.
fn declared_name(name: &str) -> String {
    if Head::built_in(name, &[]).is_some() || matches!(name, "$i" | "$o" | "Rat") {
        format!("|{name}|")
    } else {
        quoted(name).into()
    }
}

pub fn check_count(name: &str, wanted: usize, found: usize) -> Result<()> {
    if wanted == found {
        Ok(())
    } else {
        Err(wrong_count(name, wanted, found))
    }
}
