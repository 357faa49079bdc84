//! Conditional rewriting under the facts of a case, with a reason for each result.

mod linear;
mod order;
mod reasons;
mod rules;

pub use order::Precedence;
pub use reasons::{MAX_LEVEL, Reason, Reasons, StepWriter};
pub use rules::{Kind, Rules, is_reduction, outer_calls};

use super::workspace::Workspace;
use crate::terms::arithmetic::{
    Arithmetic, LinearForm, NormalForms, compared_sort, is_ring_operator,
};
use hashbrown::HashMap;
use indexmap::IndexSet;
use mep_base::{deep, descend, grown};
use mep_kernel::logic::{Args, Literal, Number, Operator, Premise, Rule, StepId, Term, Terms};
use rules::RewriteRule;
use std::sync::Arc;

/// Rules may loop, so a rewriter stops after this many uses of them, and at terms of this size.
const FUEL: u32 = 3_000;
const MAX_SIZE: u32 = 600;
/// How deep the conditions of lemmas may be shown by further lemmas with conditions.
const MAX_BACKCHAINING: u32 = 2;

/// Extends a match. The target's variables count as constants.
pub fn extend(terms: &Terms, pattern: Term, target: Term, values: &mut Args) -> bool {
    if pattern.is_variable() {
        if values.len() <= pattern.index() {
            values.resize(pattern.index() + 1, Term::NONE);
        }
        let value = &mut values[pattern.index()];
        if *value == Term::NONE {
            *value = target;
        }
        return *value == target;
    } else if pattern.is_ground() || target.is_variable() {
        return pattern == target;
    }
    let mut pairs = terms.args(pattern).iter().zip(terms.args(target));
    terms.head(pattern) == terms.head(target)
        && pairs.all(|(&part, &own)| extend(terms, part, own, values))
}

/// The values of at least so many variables, with which the pattern is the target.
pub fn matched(terms: &Terms, pattern: Term, target: Term, variables: usize) -> Option<Args> {
    let mut values = Args::from_elem(Term::NONE, variables);
    extend(terms, pattern, target, &mut values).then_some(values)
}

/// For small terms, on which [`Terms::substitute`] spends its time in tables.
pub fn instance(terms: &mut Terms, pattern: Term, values: &[Term]) -> Term {
    if pattern.is_variable() {
        return values[pattern.index()];
    } else if pattern.is_ground() {
        return pattern;
    } else if terms.size(pattern) > MAX_SIZE {
        return terms.substitute(pattern, values);
    }
    let mut args = terms.copy_args(pattern);
    for arg in &mut args {
        *arg = instance(terms, *arg, values);
    }
    terms.apply(terms.head(pattern), &args)
}

/// What a match gives. A variable that it leaves open does not occur.
pub fn premise(step: StepId, values: &[Term]) -> Premise {
    let value = |(number, &value)| {
        if value == Term::NONE {
            Term::variable(number)
        } else {
            value
        }
    };
    Premise {
        step,
        values: (0..).zip(values).map(value).collect(),
    }
}

/// A literal that holds, as a rule: an equation rewrites its left side, and an atom becomes a truth value.
#[derive(Clone)]
pub struct Fact {
    pub literal: Literal,
    pub left: Term,
    pub right: Term,
    pub reason: Reason,
    pub bound: Option<Arc<LinearForm>>,
}

/// What outlasts one rewriter.
#[derive(Default)]
pub struct Caches {
    /// By term: the generation in which its normal form was found.
    normal: Vec<(u32, Option<(Term, Reason)>)>,
    generation: u32,
    /// By term: one more than the version of the rules that none of them matched.
    unmatched: Vec<u32>,
    linear: HashMap<Literal, Option<Arc<LinearForm>>>,
    pub polynomials: NormalForms,
}

pub struct Rewriter<'a> {
    pub workspace: &'a mut Workspace,
    pub rules: &'a Rules,
    pub caches: &'a mut Caches,
    pub reasons: Reasons,
    /// After a change, [`forget`](Self::forget) must be called.
    pub facts: Vec<Fact>,
    /// The calls that were met, with their arguments in normal form.
    pub calls: IndexSet<Term>,
    pub fuel: u32,
    backchaining: u32,
}

impl<'a> Rewriter<'a> {
    pub fn new(
        workspace: &'a mut Workspace,
        rules: &'a Rules,
        caches: &'a mut Caches,
        reasons: Reasons,
    ) -> Self {
        caches.generation += 1;
        Self {
            workspace,
            rules,
            caches,
            reasons,
            facts: Vec::new(),
            calls: IndexSet::new(),
            fuel: FUEL,
            backchaining: 0,
        }
    }

    pub fn forget(&mut self) {
        self.caches.generation += 1;
    }

    pub fn refuel(&mut self) {
        self.fuel = FUEL;
    }

    fn known(&self, term: Term) -> Option<(Term, Reason)> {
        let &(generation, known) = self.caches.normal.get(term.index())?;
        known.filter(|_| generation == self.caches.generation)
    }

    fn note(&mut self, term: Term, result: (Term, Reason)) -> (Term, Reason) {
        *grown(&mut self.caches.normal, term.index()) = (self.caches.generation, Some(result));
        result
    }

    /// An atom comes to a truth value or to an equivalent atom.
    pub fn normalize(&mut self, term: Term) -> (Term, Reason) {
        if term.is_variable() {
            return (term, Reason::NONE);
        } else if let Some(known) = self.known(term) {
            return known;
        }
        self.workspace.work += 4;
        let mut reason = Reason::NONE;
        let mut args = self.workspace.terms().copy_args(term);
        let mut has_changed = false;
        for arg in &mut args {
            let (normal, why) = descend(self.workspace.terms().size(*arg), || self.normalize(*arg));
            has_changed |= std::mem::replace(arg, normal) != normal;
            reason = self.reasons.both(reason, why);
        }
        let terms = &mut self.workspace.derivation.terms;
        let inner = if has_changed {
            terms.apply(terms.head(term), &args)
        } else {
            term
        };
        let (result, why) = self.known(inner).unwrap_or_else(|| self.reduce(inner));
        let reason = self.reasons.both(reason, why);
        self.note(term, (result, reason))
    }

    /// Whether a call in the atom has an argument that is not in normal form.
    pub fn has_reducible_argument(&mut self, atom: Term) -> bool {
        let mut calls = Vec::new();
        outer_calls(self.workspace, atom, &mut calls);
        let args: Vec<Term> = calls
            .iter()
            .flat_map(|&call| self.workspace.terms().copy_args(call))
            .collect();
        args.into_iter().any(|arg| self.normalize(arg).0 != arg)
    }

    /// Its arguments are in normal form.
    fn reduce(&mut self, term: Term) -> (Term, Reason) {
        // Until it is known better, which ends circles of conditions.
        let same = self.note(term, (term, Reason::NONE));
        if self.backchaining == 0 && self.workspace.is_call(term) {
            self.calls.insert(term);
        }
        if self.workspace.terms().size(term) > MAX_SIZE {
            self.fuel = 0;
        }
        if self.fuel == 0 {
            return same;
        }
        let Some((next, first)) = self.rewrite(term) else {
            return same;
        };
        self.fuel = self.fuel.saturating_sub(1);
        let (result, second) = deep(|| self.normalize(next));
        let reason = self.reasons.both(first, second);
        self.note(term, (result, reason))
    }

    fn rewrite(&mut self, term: Term) -> Option<(Term, Reason)> {
        let head = self.workspace.terms().head(term);
        let key = self.workspace.derivation.terms.oriented(term);
        if let Some(fact) = self.facts.iter().find(|fact| fact.left == key) {
            return Some((fact.right, fact.reason));
        } else if self.workspace.is_constructed(term) || head.is_numeral() {
            return None;
        } else if head.is_equality() {
            return self.equation(term);
        }
        match self.workspace.derivation.signature.operator_of(head) {
            Some(Operator::Less | Operator::LessOrEqual) => {
                self.comparison(term).or_else(|| self.by_rules(term))
            }
            Some(Operator::Quotient | Operator::Remainder) => {
                self.polynomial(term).or_else(|| self.by_rules(term))
            }
            Some(_) if is_ring_operator(&self.workspace.derivation.signature, head) => {
                self.polynomial(term)
            }
            _ => self.by_rules(term),
        }
    }

    fn by_rules(&mut self, term: Term) -> Option<(Term, Reason)> {
        let rules = self.rules.of(self.workspace.terms().head(term));
        if rules.is_empty()
            || *grown(&mut self.caches.unmatched, term.index()) == self.rules.version + 1
        {
            return None;
        }
        let mut may_apply_later = false;
        for rule in rules {
            self.workspace.work += 2;
            let Some(values) = matched(self.workspace.terms(), rule.left, term, rule.variables)
            else {
                continue;
            };
            may_apply_later |= !rule.conditions.is_empty();
            if let Some(result) = self.apply(rule, term, &values) {
                return Some(result);
            }
        }
        if !may_apply_later {
            self.caches.unmatched[term.index()] = self.rules.version + 1;
        }
        None
    }

    fn apply(&mut self, rule: &RewriteRule, term: Term, values: &[Term]) -> Option<(Term, Reason)> {
        let is_lemma = matches!(rule.kind, Kind::Oriented | Kind::Permutative);
        if is_lemma && !rule.conditions.is_empty() && self.backchaining == MAX_BACKCHAINING {
            return None;
        }
        self.backchaining += u32::from(is_lemma);
        let reason = self.show_all(&rule.conditions, values);
        self.backchaining -= u32::from(is_lemma);
        let reason = reason.ok()?;
        let right = instance(&mut self.workspace.derivation.terms, rule.right, values);
        self.workspace.work +=
            10 + 2 * u64::from(self.workspace.terms().size(rule.right).min(MAX_SIZE));
        let is_allowed = rule.kind != Kind::Permutative || self.workspace.is_greater(term, right);
        is_allowed.then(|| (right, self.reasons.with(reason, premise(rule.step, values))))
    }

    /// The error is the first condition that is not known to hold, in normal form.
    pub fn show_all(&mut self, conditions: &[Literal], values: &[Term]) -> Result<Reason, Term> {
        let mut reason = Reason::NONE;
        for condition in conditions {
            self.workspace.work += 5;
            let atom = instance(&mut self.workspace.derivation.terms, condition.atom, values);
            let (atom, why) = deep(|| self.normalize(atom));
            if atom != self.workspace.truth(condition.positive) {
                return Err(atom);
            }
            reason = self.reasons.both(reason, why);
        }
        Ok(reason)
    }

    fn equation(&mut self, atom: Term) -> Option<(Term, Reason)> {
        let [left, right] = self.workspace.terms().sides(atom)?;
        if left == right {
            return Some((self.workspace.truth(true), Reason::NONE));
        } else if self.workspace.is_constructed(left) && self.workspace.is_constructed(right) {
            return self.constructed_equation([left, right]);
        }
        let terms = &mut self.workspace.derivation.terms;
        let mirrored = terms.apply(terms.head(atom), &[right, left]);
        let refuted = self
            .refute(Literal::new(atom, true))
            .map(|it| (self.workspace.truth(false), it));
        refuted
            .or_else(|| self.by_rules(atom))
            .or_else(|| self.by_rules(mirrored))
    }

    /// The places in which two terms with one constructor differ, each with the equation there.
    pub fn differences(&mut self, sides: [Term; 2]) -> Vec<(usize, Term)> {
        let workspace = &mut *self.workspace;
        let [left, right] = sides.map(|side| workspace.terms().copy_args(side));
        let sorts = workspace.derivation.signature[workspace.terms().head(sides[0])]
            .args
            .clone();
        let places = (0..left.len()).filter(|&place| left[place] != right[place]);
        places
            .map(|place| {
                (
                    place,
                    workspace.equation(sorts[place], [left[place], right[place]]),
                )
            })
            .collect()
    }

    fn constructed_equation(&mut self, sides: [Term; 2]) -> Option<(Term, Reason)> {
        let falsity = self.workspace.truth(false);
        if self.workspace.terms().head(sides[0]) != self.workspace.terms().head(sides[1]) {
            let law = self.workspace.distinctness(sides);
            return Some((falsity, self.reasons.with(Reason::NONE, law)));
        }
        let differences = self.differences(sides);
        let is_only = differences.len() == 1;
        let mut decisive = differences.into_iter();
        let (place, part) =
            decisive.find(|&(_, part)| is_only || deep(|| self.normalize(part)).0 == falsity)?;
        let laws = [
            self.workspace.injectivity(sides, place),
            self.workspace.congruence(sides),
        ];
        Some((
            part,
            laws.into_iter()
                .fold(Reason::NONE, |reason, law| self.reasons.with(reason, law)),
        ))
    }

    /// Computes with numbers, and gives the reason for the result.
    pub fn calculate<T>(
        &mut self,
        calculation: impl FnOnce(&mut NormalForms, &mut Arithmetic, &Precedence) -> T,
    ) -> (T, Reason) {
        let mut premises = Vec::new();
        let Workspace {
            derivation,
            axioms,
            precedence,
            work,
            ..
        } = self.workspace;
        let mut arithmetic = Arithmetic {
            derivation,
            axioms,
            premises: Some(&mut premises),
        };
        let result = calculation(&mut self.caches.polynomials, &mut arithmetic, precedence);
        *work += std::mem::take(&mut self.caches.polynomials.work);
        (
            result,
            premises
                .into_iter()
                .fold(Reason::NONE, |reason, it| self.reasons.with(reason, it)),
        )
    }

    fn polynomial(&mut self, term: Term) -> Option<(Term, Reason)> {
        let result = self.calculate(|forms, arithmetic, _| forms.term(arithmetic, term));
        (result.0 != term).then_some(result)
    }

    fn comparison(&mut self, atom: Term) -> Option<(Term, Reason)> {
        [false, true].into_iter().find_map(|truth| {
            let reason = self.refute(Literal::new(atom, !truth))?;
            Some((self.workspace.truth(truth), reason))
        })
    }

    /// None unless the literal is an equation or an inequality of numbers.
    pub fn linear_form(&mut self, literal: Literal) -> Option<Arc<LinearForm>> {
        let Workspace {
            derivation,
            axioms,
            work,
            ..
        } = self.workspace;
        compared_sort(&derivation.signature, &derivation.terms, literal.atom)?;
        let form = self.caches.linear.entry(literal).or_insert_with(|| {
            *work += 100;
            Arithmetic {
                derivation,
                axioms,
                premises: None,
            }
            .linear_form(literal)
            .map(Arc::new)
        });
        form.clone()
    }

    /// Why the comparison contradicts the facts, if it does.
    fn refute(&mut self, literal: Literal) -> Option<Reason> {
        let form = self.linear_form(literal)?;
        let bounds = Vec::from_iter(self.facts.iter().filter(|fact| fact.bound.is_some()));
        let forms = bounds
            .iter()
            .filter_map(|fact| fact.bound.as_deref())
            .chain([&*form]);
        let mut reason = Reason::NONE;
        let mut clause = Vec::new();
        let mut coefficients = Vec::new();
        for (place, multiple) in linear::contradiction(forms, &mut self.workspace.work)? {
            let fact = bounds.get(place);
            reason = self
                .reasons
                .both(reason, fact.map_or(Reason::NONE, |fact| fact.reason));
            clause.push(fact.map_or(literal, |fact| fact.literal).negated());
            coefficients.push(Number::from(multiple));
        }
        let derivation = &mut self.workspace.derivation;
        let formula = derivation.terms.clause_formula(&clause);
        let sum = derivation.push(formula, Rule::Sum(coefficients.into()));
        Some(self.reasons.with(reason, sum.into()))
    }
}
