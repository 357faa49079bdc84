//! A problem as it was read.

use super::{FreeVariables, ProgramClause, Signature, Sort, Symbol, Term, Terms};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Lop,
    Tptp,
    /// One formula, as SETHEO's clausifier reads it
    Pl1,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Axiom,
    /// Assumed like an axiom, and taken as close to the goal.
    Hypothesis,
    /// Assumed, and where search starts. LOP's goals and queries have this role.
    NegatedConjecture,
    /// To be proved. A problem has at most one.
    Conjecture,
}

/// One named formula of the input. Its free variables are universal.
#[derive(Clone, Debug)]
pub struct Statement {
    pub name: Box<str>,
    pub role: Role,
    pub formula: Term,
    /// The name of each variable by its number, with commas between.
    pub variables: Box<str>,
    pub file: Arc<str>,
}

/// A sort whose elements are just the finite terms over its constructors.
#[derive(Clone, Debug)]
pub struct Datatype {
    pub sort: Sort,
    pub constructors: Vec<Symbol>,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub format: Format,
    pub signature: Signature,
    pub terms: Terms,
    pub statements: Vec<Statement>,
    pub datatypes: Vec<Datatype>,
    /// By statement, if the problem is a LOP program.
    pub program: Option<Vec<ProgramClause>>,
}

impl Problem {
    /// Makes the last statement, for all values of its free variables, the thing to prove.
    pub fn make_last_conjecture(&mut self) {
        if let Some(last) = self.statements.last_mut() {
            let free = FreeVariables::default().of(&self.terms, last.formula);
            (last.formula, last.role) = (self.terms.quantify(Symbol::FORALL, &free, last.formula), Role::Conjecture);
        }
    }

    pub fn has_conjecture(&self) -> bool {
        self.statements.iter().any(|statement| statement.role == Role::Conjecture)
    }
}
