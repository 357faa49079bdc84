//! A query that allows only some values for its variables. That says less than the query itself,
//! so its refutation is one of the problem too, and gives one of those values.

use super::{Limits, Prover};
use indexmap::IndexSet;
use mep_kernel::check::{self as kernel, Evidence, Proof};
use mep_kernel::logic::{
    Args, Derivation, Problem, Role, Rule, Step, StepId, Symbol, Term, TermMap, Terms,
};
use std::num::NonZero;
use std::sync::Arc;
use std::time::Instant;

const WORK: u64 = 10_000_000;
/// For each variable.
const MAX_CHOICES: usize = 100;

#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    problem: &'a Problem,
    statement: usize,
}

pub(super) struct Restriction<'a> {
    query: Query<'a>,
    restricted: Problem,
}

impl<'a> Query<'a> {
    /// None unless the derivation uses just one.
    pub fn of(problem: &'a Problem, derivation: &Derivation) -> Option<Self> {
        let mut queries = derivation.steps.iter().filter_map(|step| match step.rule {
            Rule::Input(statement) if !problem.asked(statement).is_empty() => Some(statement),
            _ => None,
        });
        let statement = queries.next()?;
        queries
            .all(|other| other == statement)
            .then_some(Self { problem, statement })
    }

    /// To the smallest terms without variables that the input has.
    pub fn among_input_terms(self) -> Restriction<'a> {
        let Problem {
            signature,
            terms,
            statements,
            ..
        } = self.problem;
        let mut ground = IndexSet::new();
        for statement in statements {
            terms.visit(statement.formula, |part| {
                if part.is_ground() {
                    ground.insert(part);
                }
            });
        }
        ground.sort_by_key(|&term| terms.size(term));
        let sorts = terms.variable_sorts(signature, [statements[self.statement].formula]);
        self.restrict(|_, _, variable| {
            let fits = |&term: &Term| signature[terms.head(term)].result == sorts.of(variable);
            ground
                .iter()
                .copied()
                .filter(fits)
                .take(MAX_CHOICES)
                .collect()
        })
    }

    /// To one alternative of an answer whose values are in `bank`. A value with variables restricts nothing.
    pub fn at(self, bank: &Terms, bindings: &[(Box<str>, Term)]) -> Restriction<'a> {
        self.restrict(|terms, place, _| match bindings[place].1 {
            value if value.is_ground() => vec![terms.import(bank, value, &mut TermMap::new())],
            _ => Vec::new(),
        })
    }

    /// `choices` is told each variable and its place. One that has none stays free.
    fn restrict(self, choices: impl Fn(&mut Terms, usize, Term) -> Vec<Term>) -> Restriction<'a> {
        let mut restricted = self.problem.clone();
        let Problem {
            signature,
            terms,
            statements,
            ..
        } = &mut restricted;
        let statement = &mut statements[self.statement];
        let sorts = terms.variable_sorts(signature, [statement.formula]);
        let mut guards = Args::new();
        for (place, (_, variable)) in self.problem.asked(self.statement).into_iter().enumerate() {
            let equality = signature.equality(sorts.of(variable));
            let values = choices(terms, place, variable).into_iter();
            let equations: Args = values
                .map(|value| terms.apply(equality, &[variable, value]))
                .collect();
            if !equations.is_empty() && terms.contains(statement.formula, variable) {
                guards.push(terms.junction(Symbol::OR, &equations));
            }
        }
        let guard = terms.junction(Symbol::AND, &guards);
        statement.formula = guarded(terms, statement.role, guard, statement.formula);
        Restriction {
            query: self,
            restricted,
        }
    }
}

fn guarded(terms: &mut Terms, role: Role, guard: Term, mut formula: Term) -> Term {
    if role != Role::Conjecture {
        return terms.apply(Symbol::IMPLIES, &[guard, formula]);
    }
    let mut variables = Vec::new();
    while terms.head(formula) == Symbol::EXISTS {
        variables.extend_from_slice(terms.binder(formula).0);
        formula = terms.binder(formula).1;
    }
    let body = terms.apply(Symbol::AND, &[guard, formula]);
    terms.quantify(Symbol::EXISTS, &variables, body)
}

impl Restriction<'_> {
    /// A proof of the original problem, if a short search finds one.
    pub fn prove(self, limits: &Limits, started: Instant) -> Option<Proof> {
        limits.check(started).ok()?;
        let prover = Prover {
            limits: limits.clone(),
            threads: Some(NonZero::<usize>::MIN),
            work_limit: Some(WORK),
            ..Prover::default()
        };
        let (outcome, _) =
            prover.race(&Arc::new(self.restricted), Vec::new(), started, &mut |_| ());
        let Some(Evidence::Proof(proof)) = outcome.evidence else {
            return None;
        };
        let lifted = self.query.lift(proof.derivation());
        kernel::check(self.query.problem, lifted).ok()
    }
}

impl Query<'_> {
    /// Derives the restricted query from the problem's own.
    fn lift(self, refutation: &Derivation) -> Derivation {
        let mut lifted = Derivation::new(refutation.signature.clone());
        lifted.terms = refutation.terms.clone();
        let query = &self.problem.statements[self.statement];
        let terms = &mut lifted.terms;
        let formula = terms.import(&self.problem.terms, query.formula, &mut TermMap::new());
        let mut assumed = lifted.push(formula, Rule::Input(self.statement));
        let is_conjecture = query.role == Role::Conjecture;
        if is_conjecture {
            let negation = lifted.terms.not(formula);
            assumed = lifted.push(negation, Rule::Negate(assumed));
        }
        let mut copies: Vec<StepId> = Vec::new();
        for Step { formula, rule } in &refutation.steps {
            let mut rule = rule.clone();
            rule.update(|parent| *parent = copies[parent.index()], |_| ());
            copies.push(match rule {
                Rule::Input(statement) if statement != self.statement => {
                    lifted.push(*formula, rule)
                }
                Rule::Input(_) if is_conjecture => assumed,
                Rule::Input(_) | Rule::Negate(_) => lifted.push(*formula, Rule::Normalize(assumed)),
                _ => lifted.push(*formula, rule),
            });
        }
        lifted.extract(copies[copies.len() - 1])
    }
}
