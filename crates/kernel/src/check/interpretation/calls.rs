//! The equations by which an interpretation computes its defined symbols.

use super::domains::{Domains, Id, Shape};
use crate::check::{Definitions, Equation, Verdict};
use crate::logic::{Problem, Symbol, Term, Terms, VariableSorts};
use hashbrown::HashMap;
use std::collections::BTreeSet;
use std::rc::Rc;

pub type SortedEquation = (Equation, Rc<VariableSorts>);

#[derive(Default)]
pub struct Calls<'a> {
    /// None if there are none.
    definitions: Option<Definitions<'a>>,
    equations: HashMap<Symbol, Rc<[SortedEquation]>>,
    pub known: HashMap<(Symbol, Vec<Id>), Id>,
}

impl<'a> Calls<'a> {
    pub fn new(problem: &'a Problem, statements: &BTreeSet<usize>) -> Verdict<Self> {
        let mut calls = Self::default();
        if statements.is_empty() {
            return Ok(calls);
        }
        let mut definitions = Definitions::new(problem);
        let mut sorts = HashMap::new();
        for &statement in statements {
            definitions.add(statement)?;
            let formula = problem.statements[statement].formula;
            let own = problem.terms.variable_sorts(&problem.signature, [formula]);
            sorts.insert(statement, Rc::new(own));
        }
        for (&symbol, equations) in &definitions.equations {
            let sorted = |it: &Equation| (it.clone(), sorts[&it.statement].clone());
            calls
                .equations
                .insert(symbol, equations.iter().map(sorted).collect());
        }
        calls.definitions = Some(definitions);
        Ok(calls)
    }

    pub fn check_consistent(&mut self) -> Verdict {
        self.definitions
            .as_mut()
            .map_or(Ok(()), Definitions::check_consistent)
    }

    pub fn equations(&self, symbol: Symbol) -> Option<Rc<[SortedEquation]>> {
        self.equations.get(&symbol).cloned()
    }

    /// Of an equation's value that is a truth constant. The problem's terms may lack those.
    pub fn truth(&self, value: Term) -> Option<bool> {
        let terms = &self.definitions.as_ref()?.terms;
        let is_constant = value.is_ground() && terms.args(value).is_empty();
        let head = is_constant.then(|| terms.head(value))?;
        head.is_connective().then_some(head == Symbol::AND)
    }
}

/// The values of the variables with which a call's patterns are these arguments.
pub fn bindings(
    terms: &Terms,
    domains: &Domains,
    call: Term,
    args: &[Id],
) -> Option<HashMap<Term, Id>> {
    let mut variables = HashMap::new();
    let mut pending = Vec::from_iter(terms.args(call).iter().zip(args));
    while let Some((&pattern, &value)) = pending.pop() {
        let fits = match &domains[value] {
            _ if pattern.is_variable() => *variables.entry(pattern).or_insert(value) == value,
            Shape::Constructed(constructor, parts) => {
                pending.extend(terms.args(pattern).iter().zip(parts));
                terms.head(pattern) == *constructor
            }
            Shape::Number(number) => terms.number(pattern).as_ref() == Some(number),
            _ => false,
        };
        if !fits {
            return None;
        }
    }
    Some(variables)
}
