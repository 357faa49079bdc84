//! A problem as it was read.

use super::{FreeVariables, ProgramClause, Signature, Sort, Symbol, Term, Terms};
use hashbrown::HashMap;
use std::sync::Arc;

/// The language that a problem was written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Lop,
    Tptp,
    /// One formula, as SETHEO's clausifier reads it.
    Pl1,
    Smtlib,
    Prover9,
}

/// Releases add roles, so a `match` outside mep needs a `_` arm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Axiom,
    /// Assumed like an axiom, and taken as close to the goal.
    Hypothesis,
    /// Assumed, and where search starts. LOP's goals and queries have this role.
    NegatedConjecture,
    /// To be proved. A problem has at most one.
    Conjecture,
    /// Assumed like an axiom, unless [`Problem::doubt_lemmas`] is called.
    Lemma,
    /// A closed formula that may be used once it has been proved.
    Obligation,
}

impl Role {
    pub fn is_goal(self) -> bool {
        matches!(self, Self::Conjecture | Self::NegatedConjecture)
    }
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
    /// By quantified formula: the lists of terms that the input wants it instantiated by. They are advice only.
    pub patterns: HashMap<Term, Vec<Box<[Term]>>>,
    /// By statement, if the problem is a LOP program.
    pub program: Option<Vec<ProgramClause>>,
    /// Whether the input asks for an [`Answer`](super::Answer), by a LOP query or a TPTP question.
    pub is_question: bool,
}

impl Problem {
    /// Makes the last statement, for all values of its free variables, the thing to prove.
    pub fn make_last_conjecture(&mut self) {
        if let Some(last) = self.statements.last_mut() {
            (last.formula, last.role) = (
                FreeVariables::default().closure(&mut self.terms, last.formula),
                Role::Conjecture,
            );
        }
    }

    /// Makes each lemma an obligation. If the problem has no other goal, it is that they all hold.
    pub fn doubt_lemmas(&mut self) {
        let mut all = Vec::new();
        let mut used = 0;
        let terms = &mut self.terms;
        for lemma in self
            .statements
            .iter_mut()
            .filter(|statement| statement.role == Role::Lemma)
        {
            (lemma.formula, lemma.role) = (
                FreeVariables::default().closure(terms, lemma.formula),
                Role::Obligation,
            );
            all.push(terms.with_new_variables(lemma.formula, &mut used));
        }
        let is_goal = |statement: &Statement| statement.role.is_goal();
        if let Some(last) = self
            .statements
            .last()
            .filter(|_| !all.is_empty() && !self.statements.iter().any(is_goal))
        {
            let formula = terms.junction(Symbol::AND, &all);
            let file = last.file.clone();
            self.statements.push(Statement {
                name: "all_lemmas".into(),
                role: Role::Conjecture,
                formula,
                variables: "".into(),
                file,
            });
        }
    }

    /// None if the sort is not a datatype.
    pub fn constructors(&self, sort: Sort) -> Option<&[Symbol]> {
        self.datatypes
            .iter()
            .find(|datatype| datatype.sort == sort)
            .map(|datatype| &datatype.constructors[..])
    }

    /// The head of a term, if that is a constructor. The signature may have introduced symbols.
    pub fn constructor_of(
        &self,
        signature: &Signature,
        terms: &Terms,
        term: Term,
    ) -> Option<Symbol> {
        let head = (!term.is_variable()).then(|| terms.head(term))?;
        let constructors = self.constructors(signature[head].result)?;
        constructors.contains(&head).then_some(head)
    }

    pub fn has_conjecture(&self) -> bool {
        self.statements
            .iter()
            .any(|statement| statement.role == Role::Conjecture)
    }
}
