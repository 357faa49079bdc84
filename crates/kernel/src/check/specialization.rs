//! One case of a formula, such as the equation that a definition by cases gives for one constructor.

use super::syntax::Syntax;
use super::{Checker, Verdict, require};
use crate::logic::{Literal, Operator, Premise, Problem, Signature, Symbol, Term, Terms, deep};
use hashbrown::HashMap;

/// The error is the first atom or quantified formula whose truth would help.
pub type Decided<T> = Result<T, Term>;

/// Evaluates formulas as far as connectives, constructors, selectors and some assumed literals allow.
pub struct PartialEvaluator<'a> {
    problem: &'a Problem,
    signature: &'a Signature,
    terms: &'a mut Terms,
    /// By variable, bound or free. Those past the end stay.
    values: &'a [Term],
    assumed: HashMap<Term, bool>,
    known_terms: HashMap<Term, Decided<Term>>,
    known_truths: HashMap<Term, Decided<bool>>,
}

impl<'a> PartialEvaluator<'a> {
    /// The `assumed` literals are about the values, and have no conditional terms.
    pub fn new(
        problem: &'a Problem,
        signature: &'a Signature,
        terms: &'a mut Terms,
        values: &'a [Term],
        assumed: &[Literal],
    ) -> Self {
        let mut evaluator = Self {
            problem,
            signature,
            terms,
            values: &[],
            assumed: HashMap::new(),
            known_terms: HashMap::new(),
            known_truths: HashMap::new(),
        };
        for literal in assumed {
            if let Ok(atom) = evaluator.term(literal.atom) {
                let atom = evaluator.terms.oriented(atom);
                evaluator.assumed.insert(atom, literal.positive);
            }
        }
        evaluator.known_terms.clear();
        evaluator.values = values;
        evaluator
    }

    /// A term that equals this one and has no conditional, or likewise an atom.
    pub fn term(&mut self, term: Term) -> Decided<Term> {
        if let Some(&known) = self.known_terms.get(&term) {
            return known;
        }
        let result = match term.is_variable() {
            true => Ok(self.simplified(*self.values.get(term.index()).unwrap_or(&term))),
            false => deep(|| self.application(term)),
        };
        self.known_terms.insert(term, result);
        result
    }

    /// A value with its selectors applied, as they are in the assumed literals.
    fn simplified(&mut self, value: Term) -> Term {
        if value.is_variable() {
            return value;
        }
        let mut plain = PartialEvaluator::new(self.problem, self.signature, self.terms, &[], &[]);
        plain.term(value).unwrap_or(value)
    }

    fn application(&mut self, term: Term) -> Decided<Term> {
        let head = self.terms.head(term);
        let mut args = self.terms.copy_args(term);
        let operator = self.signature.operator_of(head);
        if operator == Some(Operator::IfThenElse) {
            let chosen = if self.truth(args[0])? { 1 } else { 2 };
            return self.term(args[chosen]);
        }
        for arg in &mut args {
            *arg = self.term(*arg)?;
        }
        if let Some(Operator::Selector { constructor, place }) = operator
            && self.constructor(args[0]) == Some(constructor)
        {
            return Ok(self.terms.args(args[0])[place as usize]);
        }
        Ok(self.terms.apply(head, &args))
    }

    fn constructor(&self, term: Term) -> Option<Symbol> {
        self.problem
            .constructor_of(self.signature, self.terms, term)
    }

    pub fn truth(&mut self, formula: Term) -> Decided<bool> {
        if let Some(&known) = self.known_truths.get(&formula) {
            return known;
        }
        let result = deep(|| self.decide(formula));
        self.known_truths.insert(formula, result);
        result
    }

    fn decide(&mut self, formula: Term) -> Decided<bool> {
        let head = self.terms.head(formula);
        let args = self.terms.copy_args(formula);
        match head {
            Symbol::NOT => Ok(!self.truth(args[0])?),
            Symbol::OR => self.any(args.iter().map(|&part| (part, true))),
            Symbol::AND => Ok(!self.any(args.iter().map(|&part| (part, false)))?),
            Symbol::IMPLIES => self.any([(args[0], false), (args[1], true)].into_iter()),
            Symbol::IFF => Ok(self.truth(args[0])? == self.truth(args[1])?),
            // One instance can refute a universal formula or confirm an existential one.
            Symbol::FORALL | Symbol::EXISTS => match self.truth(args[args.len() - 1]) {
                Ok(truth) if truth == (head == Symbol::EXISTS) => Ok(truth),
                _ => Err(formula),
            },
            _ => self.atom(formula),
        }
    }

    /// Whether some part has the truth value beside it.
    fn any(&mut self, parts: impl Iterator<Item = (Term, bool)>) -> Decided<bool> {
        let mut result = Ok(false);
        for (part, wanted) in parts {
            match self.truth(part) {
                Ok(truth) if truth == wanted => return Ok(true),
                Ok(_) => (),
                Err(open) => result = result.and(Err(open)),
            }
        }
        result
    }

    fn atom(&mut self, atom: Term) -> Decided<bool> {
        let atom = self.term(atom)?;
        if let Some(&truth) = self.assumed.get(&self.terms.oriented(atom)) {
            return Ok(truth);
        }
        let [left, right] = self.terms.sides(atom).ok_or(atom)?;
        match (self.constructor(left), self.constructor(right)) {
            _ if left == right => Ok(true),
            (Some(one), Some(other)) if one != other => Ok(false),
            _ => Err(atom),
        }
    }
}

impl Checker<'_> {
    /// ```text
    ///  F
    /// ───  C is a clause, and Fσ evaluates to falsity once the literals of C are false
    ///  C
    /// ```
    ///
    /// σ only says where F is evaluated. Nothing is put under a quantifier, so nothing is captured.
    pub(super) fn specialize(
        &mut self,
        premise: &Premise,
        conclusion: Term,
        syntax: &mut Syntax,
    ) -> Verdict {
        let clause = self.terms.as_clause(conclusion);
        let mut assumed = clause.ok_or("the formula is not a clause")?;
        let parent = self.truth_of(premise.step)?;
        let signature = &self.derivation.signature;
        let mut occurrences = Vec::new();
        self.terms.visit(parent, |part| {
            if !part.is_variable() {
                let sorts = &signature[self.terms.head(part)].args;
                let places = self.terms.args(part).iter().zip(sorts);
                occurrences.extend(places.filter(|(arg, _)| arg.is_variable()));
            }
        });
        for (&variable, &sort) in occurrences {
            let value = *premise.values.get(variable.index()).unwrap_or(&variable);
            self.check_syntax(value, sort, syntax)?;
        }
        for literal in &mut assumed {
            *literal = literal.negated();
        }
        let terms = &mut self.terms;
        let mut evaluator =
            PartialEvaluator::new(self.problem, signature, terms, &premise.values, &assumed);
        require(
            evaluator.truth(parent) == Ok(false),
            "the clause is not a case of its parent",
        )
    }
}
