//! From formulas to the clauses that are their cases, and back.

use super::program::tested;
use super::workspace::Workspace;
use crate::prepare::{negation_normal_form, renumber, skolemize};
use mep_kernel::check::{Equation, PartialEvaluator};
use mep_kernel::logic::{
    Args, Derivation, FreeVariables, Literal, Operator, Premise, Rule, StepId, Symbol, Term,
    TermMap, Terms,
};

/// Splitting on atoms can take exponentially many cases.
const MAX_CASES: usize = 600;
const MAX_DEFINITION_CASES: usize = 3_000;

pub type Clause = Vec<Literal>;

/// A step without the existential quantifiers of one in negation normal form, and each variable's witness.
pub fn skolemized(derivation: &mut Derivation, parent: StepId) -> (StepId, TermMap) {
    let formula = derivation.formula(parent);
    let sorts = derivation
        .terms
        .variable_sorts(&derivation.signature, [formula]);
    let (result, witnesses) = skolemize(derivation, &mut FreeVariables::default(), &sorts, formula);
    if witnesses.is_empty() {
        return (parent, TermMap::new());
    }
    let mut values = TermMap::new();
    let mut unused = witnesses.iter().copied();
    derivation.terms.replace_existentials(
        formula,
        &mut TermMap::new(),
        &mut |_, _, variable, _| {
            values.insert(variable, unused.next()?);
            None
        },
    );
    let witnesses = witnesses.into();
    (
        derivation.push(result, Rule::Skolemize { parent, witnesses }),
        values,
    )
}

/// Likewise, for any formula with no conditional terms.
pub fn with_witnesses(derivation: &mut Derivation, parent: StepId) -> (StepId, TermMap) {
    let formula = derivation.formula(parent);
    if formula.is_ground() {
        return (parent, TermMap::new());
    }
    let normal = negation_normal_form(&mut derivation.terms, formula);
    let step = derivation.push(normal, Rule::Normalize(parent));
    skolemized(derivation, step)
}

/// The clause as people write it: its negative literals imply its positive ones.
pub fn implication(terms: &mut Terms, clause: &[Literal]) -> Term {
    let atoms = |sign| {
        clause
            .iter()
            .filter(move |it| it.positive == sign)
            .map(|it| it.atom)
    };
    let conditions: Args = atoms(false).collect();
    let results: Args = atoms(true).collect();
    let condition = terms.junction(Symbol::AND, &conditions);
    let result = terms.junction(Symbol::OR, &results);
    match (conditions.len(), results.len()) {
        (0, _) => result,
        (_, 0) => terms.not(condition),
        _ => terms.apply(Symbol::IMPLIES, &[condition, result]),
    }
}

/// One way through the cases of a definition: under the conditions, the call is the value.
pub struct Branch {
    pub step: StepId,
    pub conditions: Vec<Literal>,
    pub call: Term,
    pub value: Term,
}

/// What has been chosen on the way: the values of the statement's variables, and literals over those.
#[derive(Clone)]
struct Path {
    values: Vec<Term>,
    assumed: Vec<Literal>,
    next_variable: u32,
}

impl Workspace {
    fn evaluator<'a>(
        &'a mut self,
        values: &'a [Term],
        assumed: &[Literal],
    ) -> PartialEvaluator<'a> {
        self.work += 100 + 40 * assumed.len() as u64;
        let Derivation {
            signature, terms, ..
        } = &mut self.derivation;
        PartialEvaluator::new(&self.problem, signature, terms, values, assumed)
    }

    /// The clauses that say that the formula has this truth value, but for its cases with inner quantifiers.
    /// None if they are too many.
    pub fn clauses(&mut self, formula: Term, truth: bool) -> Option<Vec<Clause>> {
        let mut clauses = Vec::new();
        let mut pending = vec![(formula, truth, Vec::new())];
        for _ in 0..MAX_CASES {
            let Some((formula, truth, assumed)) = pending.pop() else {
                return Some(clauses);
            };
            let parts = self.terms().args(formula);
            let mut require = |part, truth| pending.push((part, truth, Vec::new()));
            match self.terms().head(formula) {
                Symbol::NOT => require(parts[0], !truth),
                Symbol::IMPLIES if !truth => [1, 0]
                    .into_iter()
                    .for_each(|it| require(parts[it], it == 0)),
                head if head == Symbol::FORALL.under_sign(truth) => {
                    require(parts[parts.len() - 1], truth)
                }
                head if head == Symbol::AND.under_sign(truth) => {
                    parts.iter().rev().for_each(|&it| require(it, truth))
                }
                _ => match self.evaluator(&[], &assumed).truth(formula) {
                    Ok(found) if found == truth => (),
                    Ok(_) => {
                        let clause = self.shortened(formula, !truth, assumed);
                        if !clauses.contains(&clause) {
                            clauses.push(clause);
                        }
                    }
                    Err(open) => {
                        let open = self.first_atom(open, &assumed);
                        for literal in open
                            .iter()
                            .flat_map(|&it| [false, true].map(|sign| Literal::new(it, sign)))
                        {
                            pending.push((formula, truth, [&assumed[..], &[literal]].concat()));
                        }
                    }
                },
            }
        }
        None
    }

    /// The undecided atom itself, or one under its quantifiers.
    fn first_atom(&mut self, mut open: Term, assumed: &[Literal]) -> Option<Term> {
        while self.terms().head(open).is_quantifier() {
            let body = self.terms().binder(open).1;
            open = self.evaluator(&[], assumed).truth(body).err()?;
        }
        Some(open)
    }

    /// The negations of as few of the literals as give the formula this truth value.
    fn shortened(&mut self, formula: Term, truth: bool, mut assumed: Vec<Literal>) -> Clause {
        for place in (0..assumed.len().saturating_sub(1)).rev() {
            let literal = assumed.remove(place);
            if self.evaluator(&[], &assumed).truth(formula) != Ok(truth) {
                assumed.insert(place, literal);
            }
        }
        assumed.into_iter().map(Literal::negated).collect()
    }

    /// Derives a case of a step, with its variables numbered afresh. `values` are for the step's variables.
    pub fn specialize(
        &mut self,
        parent: StepId,
        clause: &mut [Literal],
        mut values: Vec<Term>,
    ) -> StepId {
        let terms = &mut self.derivation.terms;
        let atoms = clause.iter_mut().map(|literal| &mut literal.atom);
        renumber(terms, atoms.chain(&mut values));
        let formula = terms.clause_formula(clause);
        let values = values.into();
        self.derivation.push(
            formula,
            Rule::Specialize(Premise {
                step: parent,
                values,
            }),
        )
    }

    /// Each variable of a step as its own value.
    pub fn identity(&self, step: StepId) -> Vec<Term> {
        let count = super::evaluation::variable_count(self.terms(), self.derivation.formula(step));
        (0..count as u32).map(Term::variable).collect()
    }

    /// The branches of an equation that `step` states, on constructor patterns wherever it tests a variable.
    pub fn branches(&mut self, step: StepId, equation: &Equation) -> Vec<Branch> {
        let values = self.identity(step);
        let mut pending = vec![Path {
            next_variable: values.len() as u32,
            values,
            assumed: Vec::new(),
        }];
        let mut branches = Vec::new();
        for _ in 0..MAX_DEFINITION_CASES {
            let Some(path) = pending.pop() else {
                break;
            };
            let open = match self.follow(&path, equation) {
                Ok(None) => continue,
                Ok(Some(sides)) => match self.selected_variable(sides[1]) {
                    Some(selection) => selection,
                    None => {
                        branches.extend(self.branch(step, path, sides));
                        continue;
                    }
                },
                Err(open) => open,
            };
            pending.extend(self.split(&path, open).into_iter().rev());
        }
        branches
    }

    /// The call and its value. None if a condition fails.
    fn follow(&mut self, path: &Path, equation: &Equation) -> Result<Option<[Term; 2]>, Term> {
        let is_predicate =
            !self.derivation.signature[self.terms().head(equation.call)].is_function();
        let truths = [false, true].map(|truth| self.truth(truth));
        let mut evaluator = self.evaluator(&path.values, &path.assumed);
        for &(condition, truth) in &equation.conditions {
            if evaluator.truth(condition)? != truth {
                return Ok(None);
            }
        }
        let value = match is_predicate {
            true => truths[usize::from(evaluator.truth(equation.value)?)],
            false => evaluator.term(equation.value)?,
        };
        Ok(Some([evaluator.term(equation.call)?, value]))
    }

    /// A part that applies a selector to a variable.
    fn selected_variable(&self, term: Term) -> Option<Term> {
        let terms = self.terms();
        let mut found = None;
        terms.visit(term, |part| {
            if !part.is_variable()
                && let Some(Operator::Selector { .. }) =
                    self.derivation.signature.operator_of(terms.head(part))
                && terms.args(part)[0].is_variable()
            {
                found.get_or_insert(part);
            }
        });
        found
    }

    /// The cases of an atom, or of the variable that an atom or a selector looks into.
    fn split(&mut self, path: &Path, open: Term) -> Vec<Path> {
        let terms = self.terms();
        if terms.head(open).is_quantifier() {
            return Vec::new();
        }
        let is_test = terms.sides(open).is_some_and(|[subject, other]| {
            let is_constant = self.is_constructed(other) && terms.args(other).is_empty();
            subject.is_variable()
                && (is_constant || tested(&self.derivation.signature, terms, open).is_some())
        });
        let Some(user) = Some(open)
            .filter(|_| is_test)
            .or_else(|| self.selected_variable(open))
        else {
            let assuming = |truth| Path {
                assumed: [&path.assumed[..], &[Literal::new(open, truth)]].concat(),
                ..path.clone()
            };
            return [true, false].map(assuming).into();
        };
        let variable = terms.args(user)[0];
        let sort = self.derivation.signature[terms.head(user)].args[0];
        let constructors = self.problem.constructors(sort).unwrap_or_default().to_vec();
        let case = |constructor| self.with_constructor(path, variable, constructor);
        constructors.into_iter().filter_map(case).collect()
    }

    /// None if that contradicts the path.
    fn with_constructor(
        &mut self,
        path: &Path,
        variable: Term,
        constructor: Symbol,
    ) -> Option<Path> {
        let next_variable =
            path.next_variable + self.derivation.signature[constructor].args.len() as u32;
        let args: Args = (path.next_variable..next_variable)
            .map(Term::variable)
            .collect();
        let binding =
            TermMap::from_iter([(variable, self.derivation.terms.apply(constructor, &args))]);
        let mut assumed = Vec::new();
        for literal in &path.assumed {
            let atom = self.put(literal.atom, &binding);
            match self.evaluator(&[], &assumed).truth(atom) {
                Ok(truth) if truth != literal.positive => return None,
                Ok(_) => (),
                Err(atom) => assumed.push(Literal { atom, ..*literal }),
            }
        }
        let values = path
            .values
            .iter()
            .map(|&value| self.put(value, &binding))
            .collect();
        Some(Path {
            values,
            assumed,
            next_variable,
        })
    }

    fn branch(&mut self, parent: StepId, path: Path, [call, value]: [Term; 2]) -> Option<Branch> {
        let is_predicate = !self.derivation.signature[self.terms().head(call)].is_function();
        let result = match is_predicate {
            true => Literal::new(call, value == self.truth(true)),
            false => Literal::new(self.equation(self.sort(call), [call, value]), true),
        };
        if call == value || path.assumed.iter().any(|literal| literal.atom == call) {
            return None;
        }
        let mut clause = vec![result];
        clause.extend(path.assumed.iter().map(|literal| literal.negated()));
        let step = self.specialize(parent, &mut clause, path.values);
        let [call, value] = self
            .terms()
            .sides(clause[0].atom)
            .unwrap_or([clause[0].atom, value]);
        let conditions = clause[1..]
            .iter()
            .map(|literal| literal.negated())
            .collect();
        Some(Branch {
            step,
            conditions,
            call,
            value,
        })
    }
}
