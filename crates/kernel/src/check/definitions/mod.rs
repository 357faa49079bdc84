//! Statements that define functions by equations. If they neither disagree nor recurse without end,
//! then they have a model, in which a call has the value that they compute.

mod overlap;
mod recursion;

use super::{Verdict, require};
use crate::logic::{FreeVariables, Origin, Problem, Role, Symbol, Term, Terms, deep};
use indexmap::IndexMap;

/// Each pair of a symbol's equations is compared.
const MAX_EQUATIONS: usize = 400;
const MAX_PATTERN: u32 = 1_000;
/// A statement is followed as a tree.
const MAX_VISITS: usize = 100_000;

/// A formula, and the truth value that it has.
pub type Condition = (Term, bool);

/// Under the conditions, `call` is `value`. The call's arguments are patterns that have all free variables.
#[derive(Clone, Debug)]
pub struct Equation {
    pub statement: usize,
    pub conditions: Vec<Condition>,
    pub call: Term,
    /// A formula if the call is an atom.
    pub value: Term,
}

/// Equations of which no two give one call different values.
pub struct Definitions<'a> {
    problem: &'a Problem,
    /// The problem's terms, and more.
    pub terms: Terms,
    pub equations: IndexMap<Symbol, Vec<Equation>>,
    free: FreeVariables,
}

impl<'a> Definitions<'a> {
    /// The problem is well formed.
    pub fn new(problem: &'a Problem) -> Self {
        Self {
            problem,
            terms: problem.terms.clone(),
            equations: IndexMap::new(),
            free: FreeVariables::default(),
        }
    }

    /// The equations that together say just what the statement does.
    pub fn read(&mut self, statement: usize) -> Verdict<Vec<Equation>> {
        let stated = self.problem.statements.get(statement);
        let stated = stated.filter(|it| !matches!(it.role, Role::Conjecture | Role::Obligation));
        let formula = stated.ok_or("a definition is no assumption")?.formula;
        let mut equations = Vec::new();
        let mut pending = vec![(formula, Vec::new())];
        for _ in 0..MAX_VISITS {
            let Some((formula, mut conditions)) = pending.pop() else {
                return Ok(equations);
            };
            match (self.terms.head(formula), self.terms.args(formula)) {
                (Symbol::FORALL, [.., body]) => pending.push((*body, conditions)),
                (Symbol::AND, parts) => {
                    pending.extend(parts.iter().rev().map(|&part| (part, conditions.clone())));
                }
                (head @ (Symbol::IMPLIES | Symbol::OR), [others @ .., last]) => {
                    conditions.extend(others.iter().map(|&it| (it, head == Symbol::IMPLIES)));
                    pending.push((*last, conditions));
                }
                _ => equations.push(self.equation(statement, conditions, formula)?),
            }
        }
        Err("a definition is too large")
    }

    fn equation(
        &mut self,
        statement: usize,
        conditions: Vec<Condition>,
        formula: Term,
    ) -> Verdict<Equation> {
        let head = self.terms.head(formula);
        let readings = match *self.terms.args(formula) {
            [left, right] if head == Symbol::IFF || head.is_equality() => {
                vec![(left, right), (right, left)]
            }
            [atom] if head == Symbol::NOT => vec![(atom, self.terms.truth(false))],
            _ => vec![(formula, self.terms.truth(true))],
        };
        for (call, value) in readings {
            let mut parts = conditions
                .iter()
                .map(|condition| condition.0)
                .chain([value]);
            if self.is_call(call) && parts.all(|part| self.is_determined(part, call)) {
                return Ok(Equation {
                    statement,
                    conditions,
                    call,
                    value,
                });
            }
        }
        Err("a statement does not define a symbol on patterns")
    }

    fn is_call(&self, term: Term) -> bool {
        if term.is_variable() || self.terms.size(term) > MAX_PATTERN {
            return false;
        }
        let origin = self.problem.signature[self.terms.head(term)].origin;
        matches!(origin, Origin::Word | Origin::Definition)
            && self.constructor(term).is_none()
            && self
                .terms
                .args(term)
                .iter()
                .all(|&arg| self.is_pattern(arg))
    }

    fn constructor(&self, term: Term) -> Option<Symbol> {
        let signature = &self.problem.signature;
        self.problem.constructor_of(signature, &self.terms, term)
    }

    fn is_pattern(&self, term: Term) -> bool {
        term.is_variable()
            || self.terms.head(term).is_numeral()
            || self.constructor(term).is_some()
                && deep(|| {
                    self.terms
                        .args(term)
                        .iter()
                        .all(|&arg| self.is_pattern(arg))
                })
    }

    /// Whether the call has each free variable of the part, and none of its bound ones.
    fn is_determined(&mut self, part: Term, call: Term) -> bool {
        let known = self.free.of(&self.terms, call);
        let mut binds_known = false;
        self.terms.visit(part, |inner| {
            if !inner.is_variable() && self.terms.head(inner).is_quantifier() {
                let bound = self.terms.binder(inner).0;
                binds_known |= bound.iter().any(|variable| known.contains(variable));
            }
        });
        let free = self.free.of(&self.terms, part);
        !binds_known && free.iter().all(|variable| known.contains(variable))
    }

    /// Adds all of the statement's equations, or none.
    pub fn add(&mut self, statement: usize) -> Verdict {
        let new = self.read(statement)?;
        for (place, equation) in new.iter().enumerate() {
            let symbol = self.terms.head(equation.call);
            let old = self.equations.get(&symbol).into_iter().flatten();
            let own = new[..place].iter();
            let rivals: Vec<&Equation> = old
                .chain(own.filter(|it| self.terms.head(it.call) == symbol))
                .collect();
            require(
                rivals.len() < MAX_EQUATIONS,
                "a symbol has too many equations",
            )?;
            for rival in rivals {
                overlap::check_agreement(self.problem, &mut self.terms, [rival, equation])?;
            }
        }
        for equation in new {
            let symbol = self.terms.head(equation.call);
            self.equations.entry(symbol).or_default().push(equation);
        }
        Ok(())
    }

    /// Checks that the equations have a model, whatever the other symbols mean.
    pub fn check_consistent(&mut self) -> Verdict {
        for group in self.groups() {
            self.check_recursion(&group)?;
        }
        Ok(())
    }
}
