//! Models of problems with theories, whose sorts need not be finite.

use super::{Number, Sort, Symbol};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    /// Of a formula.
    Truth(bool),
    Number(Number),
    /// Of a plain sort that is no datatype: a number below its size.
    Element(u32),
    /// Of a datatype: a constructor and its arguments.
    Constructed(Symbol, Vec<Value>),
    /// The elements at some indices, and the one at all others.
    Array(BTreeMap<Value, Value>, Box<Value>),
}

impl Value {
    /// mep builds, writes and reads no value that is nested deeper, or that has more nodes.
    pub const MAX_DEPTH: usize = 1_000;
    pub const MAX_SIZE: usize = 2_000_000;
}

/// A function or predicate: its values at some arguments, and the one at all others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    pub rows: BTreeMap<Vec<Value>, Value>,
    pub otherwise: Value,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Interpretation {
    /// Of the plain sorts that are no datatypes.
    pub sizes: BTreeMap<Sort, u32>,
    /// Of the problem's own symbols, and of operators where they are left open, such as division by zero.
    pub tables: BTreeMap<Symbol, Table>,
    /// Values to try for the variables of this number, where a quantifier's sort has too many to try all.
    pub witnesses: BTreeSet<(u32, Value)>,
    /// Statements that define symbols by equations. The tables count only where these leave a call open.
    pub definitions: BTreeSet<usize>,
}
