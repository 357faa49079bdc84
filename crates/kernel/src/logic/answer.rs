//! Answers: the values that a refutation gives to the variables of a query.

use super::{
    Condition, Derivation, Format, FreeVariables, Problem, Role, Rule, Signature, StepId, Symbol,
    Term, TermMap, Terms,
};
use hashbrown::HashSet;

/// A larger disjunction tells nobody anything.
const MAX_ALTERNATIVES: usize = 100;
/// Numbers for the query variables that a clause does not have, above any that a step uses.
const UNBOUND: u32 = 1 << 27;

/// One of the alternatives is an answer, for all values of its variables that meet the conditions. A definite answer has only one.
#[derive(Clone, Debug)]
pub struct Answer {
    pub signature: Signature,
    pub terms: Terms,
    /// Each gives every named variable of a query its value.
    pub alternatives: Vec<Vec<(Box<str>, Term)>>,
    /// What a LOP program demands of those variables.
    pub conditions: Vec<Condition>,
}

/// A query's statement, and values for its variables.
type Tuple = (usize, Vec<Term>);

impl Problem {
    /// The named variables of a LOP goal, or those that a conjecture's leading quantifiers say exist.
    pub fn asked(&self, statement: usize) -> Vec<(&str, Term)> {
        let terms = &self.terms;
        let statement = &self.statements[statement];
        let mut formula = statement.formula;
        let mut existential = Vec::new();
        while terms.head(formula) == Symbol::EXISTS {
            existential.extend_from_slice(terms.binder(formula).0);
            formula = terms.binder(formula).1;
        }
        let is_asked = |&(name, variable): &(&str, Term)| match statement.role {
            Role::Conjecture => existential.contains(&variable),
            Role::NegatedConjecture => {
                name != "_"
                    && (self.format == Format::Lop || terms.as_clause(statement.formula).is_some())
            }
            _ => false,
        };
        statement
            .variables
            .split_terminator(',')
            .zip((0..).map(Term::variable))
            .filter(is_asked)
            .collect()
    }
}

impl Answer {
    /// Follows the query's variables through a refutation, as Green's (1969) answer literal would.
    /// None if it uses no query that has any.
    pub fn of(problem: &Problem, derivation: &Derivation) -> Option<Self> {
        let mut terms = derivation.terms.clone();
        let mut alternatives = Vec::new();
        for (query, values) in final_tuples(problem, derivation, &mut terms)? {
            let names = problem
                .asked(query)
                .into_iter()
                .map(|(name, _)| name.into());
            alternatives.push(Vec::from_iter(names.zip(values)));
        }
        if alternatives.is_empty() {
            return None;
        }
        let mut answer = Self {
            signature: derivation.signature.clone(),
            conditions: Vec::new(),
            terms,
            alternatives,
        };
        answer.add_conditions(problem, derivation);
        answer.renumber();
        Some(answer)
    }

    /// Visits the values, and then the terms of the conditions.
    #[doc(hidden)]
    pub fn update(&mut self, mut visit: impl FnMut(&mut Term)) {
        for (_, value) in self.alternatives.iter_mut().flatten() {
            visit(value);
        }
        for condition in &mut self.conditions {
            *condition = condition.map(|mut term| {
                visit(&mut term);
                term
            });
        }
    }

    /// The run has met each condition, so only those on the answer's own variables are left.
    fn add_conditions(&mut self, problem: &Problem, run: &Derivation) {
        let mut free = FreeVariables::default();
        let mut open = HashSet::new();
        for &(_, value) in self.alternatives.iter().flatten() {
            self.terms.visit(value, |part| {
                if part.is_variable() {
                    open.insert(part);
                }
            });
        }
        if open.is_empty() {
            return;
        }
        for condition in Condition::of_run(problem, run, &mut self.terms) {
            let mut is_open = |term| {
                free.of(&self.terms, term)
                    .iter()
                    .any(|variable| open.contains(variable))
            };
            let matters = match condition {
                Condition::Unequal(left, right) => is_open(left) || is_open(right),
                Condition::Holds(test) => is_open(test),
            };
            if matters {
                self.conditions.push(condition);
            }
        }
    }

    /// Numbers the variables from 0, in the order that they occur.
    fn renumber(&mut self) {
        let mut terms = std::mem::take(&mut self.terms);
        let mut numbers = TermMap::new();
        let mut done = TermMap::new();
        self.update(|term| {
            *term = terms.replace(*term, &mut done, &mut |_, part| {
                let next = Term::variable(numbers.len() as u32);
                part.is_variable()
                    .then(|| *numbers.entry(part).or_insert(next))
            });
        });
        self.terms = terms;
    }
}

/// The tuples of the last step. None if some step has too many.
fn final_tuples(
    problem: &Problem,
    derivation: &Derivation,
    terms: &mut Terms,
) -> Option<Vec<Tuple>> {
    let mut tuples: Vec<Vec<Tuple>> = Vec::new();
    for step in &derivation.steps {
        let mut own = Vec::new();
        let mut inherit = |parent: StepId, change: &mut dyn FnMut(Term) -> Term| {
            for (query, values) in &tuples[parent.index()] {
                own.push((*query, values.iter().map(|&value| change(value)).collect()));
            }
        };
        match &step.rule {
            Rule::Input(statement) => {
                let asked = problem.asked(*statement);
                if !asked.is_empty() {
                    own.push((
                        *statement,
                        asked.iter().map(|&(_, variable)| variable).collect(),
                    ));
                }
            }
            Rule::Negate(parent)
            | Rule::Normalize(parent)
            | Rule::Fold { parent, .. }
            | Rule::Skolemize { parent, .. } => inherit(*parent, &mut |value| value),
            Rule::Clausify { parent, variables } => {
                inherit(*parent, &mut |variable| match variables
                    .iter()
                    .position(|&old| old == variable)
                {
                    Some(new) => Term::variable(new as u32),
                    None => Term::variable(UNBOUND + variable.index() as u32),
                })
            }
            Rule::Infer { premises, .. } => {
                for premise in premises {
                    inherit(premise.step, &mut |value| {
                        terms.substitute(value, &premise.values)
                    });
                }
            }
            _ => (),
        }
        own.sort_unstable();
        own.dedup();
        if own.len() > MAX_ALTERNATIVES {
            return None;
        }
        tuples.push(own);
    }
    tuples.pop()
}
