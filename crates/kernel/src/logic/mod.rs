//! Symbols, terms, formulas, problems and derivations: the vocabulary of every other module.

mod answer;
mod clause;
mod condition;
mod derivation;
mod dialect;
mod formula;
mod interpretation;
mod model;
mod number;
mod problem;
mod program;
mod symbol;
mod term;
mod theory;

pub use answer::Answer;
pub use clause::{Clause, Literal};
pub use condition::Condition;
pub use derivation::{
    Axiom, Branch, Derivation, Graft, InductionCase, Inference, Instance, Law, Premise, Rule,
    Scheme, Step, StepId,
};
pub use dialect::{Dialect, Fixity, Grouping, Keyword, Placement};
pub use formula::{FreeVariables, VariableSorts};
pub use interpretation::{Interpretation, Table, Value};
pub use model::Model;
pub use number::{Integer, Number, NumberKind};
pub use problem::{Datatype, Format, Problem, Role, Statement};
pub use program::{BuiltIn, ProgramClause};
pub use symbol::{Origin, Signature, Sort, Symbol, SymbolInfo};
pub use term::{Args, Term, TermMap, Terms};
pub use theory::{Operator, SortKind};

/// Runs one level of a recursion over input-sized data, on a new stack segment if this one is low.
#[inline]
pub(crate) fn deep<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, level)
}
