//! Expressions as they pass to and from Python: tables whose rows refer to earlier rows.
//!
//! Shared parts stay shared, and Python needs no recursion for deep ones.

mod export;
mod import;

pub use export::Exporter;
pub use import::Importer;

use mep::logic::{NumberKind, Operator, Origin, SortKind, Symbol};
use pyo3::prelude::*;

/// A kind, a name, and for arrays the sorts of indices and elements.
type SortRow = (String, String, Vec<usize>);
/// A kind, a name, the sorts of the arguments, and that of the result, which a predicate lacks.
/// Connectives, variables and numbers are symbols too.
type SymbolRow = (String, String, Vec<usize>, Option<usize>);

#[derive(Default, FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct Graph {
    sorts: Vec<SortRow>,
    symbols: Vec<SymbolRow>,
    /// Each is a sort and its constructors.
    datatypes: Vec<(usize, Vec<usize>)>,
    /// Each is a symbol and its arguments.
    nodes: Vec<(usize, Vec<usize>)>,
}

const ARRAY: &str = "array";
const VARIABLE: &str = "variable";
const NUMBER: &str = "number";
/// Followed by the number of the constructor in its datatype, and that of the argument.
const SELECTOR: &str = "selector ";
/// Means nothing outside its problem or proof, as a Skolem symbol or a built-in does.
const PRIVATE: &str = "private";

const SORTS: &[(&str, SortKind)] = &[
    ("plain", SortKind::Plain),
    ("integer", SortKind::Number(NumberKind::Integer)),
    ("rational", SortKind::Number(NumberKind::Rational)),
    ("real", SortKind::Number(NumberKind::Real)),
];

const CONNECTIVES: &[(&str, Symbol)] = &[
    ("not", Symbol::NOT),
    ("and", Symbol::AND),
    ("or", Symbol::OR),
    ("implies", Symbol::IMPLIES),
    ("iff", Symbol::IFF),
    ("forall", Symbol::FORALL),
    ("exists", Symbol::EXISTS),
];

const ORIGINS: &[(&str, Origin)] = &[
    ("word", Origin::Word),
    ("equal", Origin::Equality),
    ("distinct_object", Origin::DistinctObject),
    ("numeral", Origin::Numeral),
    ("list", Origin::List),
    ("subsort", Origin::Subsort),
    ("add", Origin::Theory(Operator::Add)),
    ("subtract", Origin::Theory(Operator::Subtract)),
    ("negate", Origin::Theory(Operator::Negate)),
    ("multiply", Origin::Theory(Operator::Multiply)),
    ("less", Origin::Theory(Operator::Less)),
    ("less_or_equal", Origin::Theory(Operator::LessOrEqual)),
    ("divide", Origin::Theory(Operator::Divide)),
    ("quotient", Origin::Theory(Operator::Quotient)),
    ("remainder", Origin::Theory(Operator::Remainder)),
    ("from_integer", Origin::Theory(Operator::FromInteger)),
    ("floor", Origin::Theory(Operator::Floor)),
    ("select", Origin::Theory(Operator::Select)),
    ("store", Origin::Theory(Operator::Store)),
    ("constant_array", Origin::Theory(Operator::ConstantArray)),
    ("if", Origin::Theory(Operator::IfThenElse)),
];

fn meaning_of<T: Copy>(table: &[(&str, T)], kind: &str) -> Option<T> {
    table.iter().find(|row| row.0 == kind).map(|row| row.1)
}

fn kind_of<T: PartialEq>(table: &[(&'static str, T)], meaning: T) -> Option<&'static str> {
    table.iter().find(|row| row.1 == meaning).map(|row| row.0)
}
