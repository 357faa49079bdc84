//! The stored form. Users keep these files, so nothing here changes without a new version and a migration.

use mep_kernel::logic::{Axiom, Law, Operator, Origin, Signature, Symbol};
use serde::{Deserialize, Serialize};

pub(super) const FORMAT: &str = "mep-evidence";
/// Version 2 adds the rules from `Datatype` on, version 3 theories, and version 4 recursive definitions.
/// A file has the first that can hold it.
pub(super) const VERSIONS: [u32; 4] = [1, 2, 3, 4];

#[derive(Deserialize)]
pub(super) struct Header {
    pub format: String,
    pub version: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Document {
    pub format: String,
    pub version: u32,
    pub symbols: Vec<SavedSymbol>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub terms: Vec<SavedTerm>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<SavedStep>,
    /// Only a model has these: each sort's name and size.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sizes: Vec<(String, u32)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interpretation: Option<SavedInterpretation>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedInterpretation {
    pub values: Vec<SavedValue>,
    pub tables: Vec<SavedTable>,
    /// A variable's number and a value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub witnesses: Vec<(u32, usize)>,
    /// The place and the name of each statement that is taken as a definition.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub definitions: Vec<(usize, String)>,
}

/// Its parts are places among the values, and a constructor is a place among the symbols.
#[derive(Serialize, Deserialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "snake_case")]
pub(super) enum SavedValue {
    Truth(bool),
    Number(String),
    Element(u32),
    Constructed(usize, Vec<usize>),
    Array(Vec<(usize, usize)>, usize),
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedTable {
    pub symbol: usize,
    pub rows: Vec<(Vec<usize>, usize)>,
    pub otherwise: usize,
}

#[derive(Serialize, Deserialize, PartialEq, Eq, Hash)]
pub(super) struct SavedSymbol {
    pub name: String,
    pub kind: String,
    pub args: Vec<String>,
    pub result: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub table: Vec<u32>,
}

/// A variable's number, or a symbol and then earlier terms.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum SavedTerm {
    Variable(u32),
    Application(Vec<usize>),
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedStep {
    pub formula: usize,
    #[serde(flatten)]
    pub rule: SavedRule,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "rule", rename_all = "snake_case")]
pub(super) enum SavedRule {
    Input {
        statement: usize,
        name: String,
    },
    Negate {
        parent: u32,
    },
    Define,
    Fold {
        parent: u32,
        definitions: Vec<u32>,
    },
    Normalize {
        parent: u32,
    },
    Skolemize {
        parent: u32,
        witnesses: Vec<usize>,
    },
    Clausify {
        parent: u32,
        variables: Vec<usize>,
    },
    Distinct,
    Evaluate,
    Infer {
        inference: String,
        premises: Vec<(u32, Vec<usize>)>,
    },
    Datatype {
        law: Law,
    },
    Induction {
        variable: usize,
        cases: Vec<u32>,
    },
    Suppose,
    Discharge {
        supposition: u32,
        contradiction: u32,
    },
    Contradict {
        parents: [u32; 2],
    },
    Sum {
        coefficients: Vec<String>,
    },
    Axiom {
        axiom: Axiom,
    },
    Conditional {
        parent: u32,
    },
    Specialize {
        parent: u32,
        values: Vec<usize>,
    },
    WellFounded {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        measure: Option<usize>,
        cases: Vec<SavedCase>,
    },
}

/// A claim's place, and the terms for its variables.
pub(super) type SavedInstance = (usize, Vec<usize>);

#[derive(Serialize, Deserialize)]
pub(super) struct SavedCase {
    pub step: u32,
    pub pattern: SavedInstance,
    pub hypotheses: Vec<SavedInstance>,
}

pub(super) const KINDS: [(Origin, &str); 13] = [
    (Origin::Connective, "connective"),
    (Origin::Equality, "equality"),
    (Origin::Word, "word"),
    (Origin::DistinctObject, "distinct_object"),
    (Origin::Numeral, "numeral"),
    (Origin::List, "list"),
    (Origin::Subsort, "subsort"),
    (Origin::BuiltIn, "built_in"),
    (Origin::Wildcard, "wildcard"),
    (Origin::Skolem, "skolem"),
    (Origin::Definition, "definition"),
    (Origin::Subterm, "subterm"),
    (Origin::Number, "number"),
];

impl SavedSymbol {
    pub fn of(signature: &Signature, symbol: Symbol) -> Self {
        let info = &signature[symbol];
        let kind = match info.origin {
            Origin::Theory(Operator::Selector { .. }) => "selector",
            Origin::Theory(Operator::Opaque) => "opaque",
            Origin::Theory(_) => "operator",
            origin => KINDS
                .iter()
                .find(|kind| kind.0 == origin)
                .map_or("", |kind| kind.1),
        };
        let args = info
            .args
            .iter()
            .map(|&sort| signature.sort_name(sort).into())
            .collect();
        Self {
            name: match symbol.number() {
                Some(value) => value.to_string(),
                None => info.name.to_string(),
            },
            kind: kind.into(),
            args,
            result: signature.sort_name(info.result).into(),
            table: Vec::new(),
        }
    }
}
