//! The laws of datatypes, and structural induction.

use super::{Checker, Verdict, require};
use crate::logic::{
    Args, Law, Literal, Origin, Problem, Signature, StepId, Symbol, Term, TermMap, Terms,
};
use hashbrown::HashSet;

/// What an induction must show for one constructor.
pub struct Case {
    /// The constructor, over new variables.
    pub pattern: Term,
    pub has_hypothesis: bool,
    pub formula: Term,
}

/// The cases that prove a closed formula `∀x z̄ P(x, z̄)` by induction on `x`. None if it is not such a formula.
///
/// For each constructor `c` that is `∀z̄ ȳ (⋀ᵢ ∀z̄' P(yᵢ, z̄') ⇒ P(c(ȳ), z̄))`, over the `yᵢ` of the sort of `x`.
pub fn induction_cases(
    problem: &Problem,
    signature: &Signature,
    terms: &mut Terms,
    claim: Term,
    variable: Term,
) -> Option<Vec<Case>> {
    if terms.head(claim) != Symbol::FORALL {
        return None;
    }
    let (bound, body) = terms.binder(claim);
    if !bound.contains(&variable) || binds(terms, body, variable) || !terms.contains(body, variable)
    {
        return None;
    }
    let mut others = Args::from_slice(bound);
    others.retain(|other| *other != variable);
    let mut renamed = variables(terms, claim);
    let first_fresh = renamed.last()?.index() as u32 + 1;
    renamed.retain(|&other| other != variable);
    let sort = terms.variable_sorts(signature, [claim]).of(variable);
    let general = terms.quantify(Symbol::FORALL, &others, body);

    let mut cases = Vec::new();
    for &constructor in problem.constructors(sort)? {
        let sorts = &signature[constructor].args;
        let mut fresh = (first_fresh..).map(Term::variable);
        let arguments: Args = fresh.by_ref().take(sorts.len()).collect();
        let mut hypotheses = Args::new();
        for (&argument, &argument_sort) in arguments.iter().zip(sorts) {
            if argument_sort == sort {
                let mut copies: TermMap = renamed.iter().copied().zip(&mut fresh).collect();
                copies.insert(variable, argument);
                hypotheses.push(put(terms, general, &copies));
            }
        }
        let pattern = terms.apply(constructor, &arguments);
        let mut goal = put(terms, body, &TermMap::from_iter([(variable, pattern)]));
        if !hypotheses.is_empty() {
            let hypothesis = terms.junction(Symbol::AND, &hypotheses);
            goal = terms.apply(Symbol::IMPLIES, &[hypothesis, goal]);
        }
        let universals = [&others[..], &arguments].concat();
        cases.push(Case {
            pattern,
            has_hypothesis: !hypotheses.is_empty(),
            formula: terms.quantify(Symbol::FORALL, &universals, goal),
        });
    }
    Some(cases)
}

/// Bound ones too, in ascending order.
fn variables(terms: &Terms, formula: Term) -> Vec<Term> {
    let mut variables = Vec::new();
    terms.visit(formula, |part| {
        if part.is_variable() {
            variables.push(part);
        }
    });
    variables.sort_unstable();
    variables.dedup();
    variables
}

/// Whether some quantifier in the formula binds the variable.
fn binds(terms: &Terms, formula: Term, variable: Term) -> bool {
    let mut found = false;
    terms.visit(formula, |part| {
        if !part.is_variable() && terms.head(part).is_quantifier() {
            found |= terms.binder(part).0.contains(&variable);
        }
    });
    found
}

fn put(terms: &mut Terms, formula: Term, values: &TermMap) -> Term {
    terms.replace(formula, &mut TermMap::new(), &mut |_, part| {
        values.get(&part).copied()
    })
}

impl Checker<'_> {
    /// ```text
    ///  F₁ … Fₙ
    /// ─────────  F₁ … Fₙ are the `induction_cases` of F, which is closed
    ///     F
    /// ```
    pub(super) fn induction(
        &mut self,
        variable: Term,
        cases: &[StepId],
        conclusion: Term,
    ) -> Verdict {
        require(
            self.free.of(&self.terms, conclusion).is_empty(),
            "the formula has a free variable",
        )?;
        let wanted = induction_cases(
            self.problem,
            &self.derivation.signature,
            &mut self.terms,
            conclusion,
            variable,
        );
        let wanted = wanted.ok_or("the formula is not about all values of a datatype")?;
        let shown = cases
            .iter()
            .map(|&case| self.truth_of(case))
            .collect::<Verdict<Vec<_>>>()?;
        require(
            wanted.iter().map(|case| case.formula).eq(shown),
            "the parents are not the cases of the induction",
        )
    }

    /// `c` and `d` are two constructors, and `≺` is a symbol that means "is a proper part of".
    ///
    /// ```text
    ///  distinct     c(s̄) ≠ d(t̄)
    ///  injective    c(s̄) ≠ c(t̄) ∨ sᵢ = tᵢ
    ///  exhaustive   ∃ȳ x = c₁(ȳ) ∨ … ∨ ∃ȳ x = cₙ(ȳ)
    ///  acyclic      ¬ t ≺ t        tᵢ ≺ c(t̄)        ¬ s ≺ tᵢ ∨ s ≺ c(t̄)
    /// ```
    pub(super) fn law(&self, law: Law, conclusion: Term) -> Verdict {
        let terms = &self.terms;
        let literals = terms.as_clause(conclusion).unwrap_or_default();
        let signature = &self.derivation.signature;
        let is_wanted = |head: Symbol| match law {
            // A problem may say anything of its own symbols.
            Law::Acyclic => {
                signature.is_introduced(head) && signature[head].origin == Origin::Subterm
            }
            _ => head.is_equality(),
        };
        let relation = |&Literal { atom, positive }: &Literal| match *terms.args(atom) {
            [left, right] if is_wanted(terms.head(atom)) => Some((positive, left, right)),
            _ => None,
        };
        let relations: Vec<_> = literals
            .iter()
            .map(relation)
            .collect::<Option<_>>()
            .unwrap_or_default();
        let has_part = |whole: Term, part: Term| {
            self.constructor(whole).is_some() && terms.args(whole).contains(&part)
        };
        let holds = match (law, &relations[..]) {
            (Law::Distinct, &[(false, left, right)]) => self
                .constructor(left)
                .zip(self.constructor(right))
                .is_some_and(|(c, d)| c != d),
            (Law::Injective, &[(false, left, right), (true, s, t)]) => {
                self.constructor(left)
                    .is_some_and(|c| Some(c) == self.constructor(right))
                    && terms
                        .args(left)
                        .iter()
                        .zip(terms.args(right))
                        .any(|pair| pair == (&s, &t))
            }
            (Law::Exhaustive, _) => self.is_exhaustive(conclusion).unwrap_or(false),
            (Law::Acyclic, &[(false, left, right)]) => left == right,
            (Law::Acyclic, &[(true, part, whole)]) => has_part(whole, part),
            (Law::Acyclic, &[(false, inner, part), (true, same, whole)]) => {
                inner == same && has_part(whole, part)
            }
            _ => false,
        };
        require(holds, "the formula is not that law of a datatype")
    }

    pub(super) fn constructor(&self, term: Term) -> Option<Symbol> {
        let signature = &self.derivation.signature;
        self.problem.constructor_of(signature, &self.terms, term)
    }

    fn is_exhaustive(&self, formula: Term) -> Option<bool> {
        let terms = &self.terms;
        let options = if terms.head(formula) == Symbol::OR {
            terms.args(formula)
        } else {
            std::slice::from_ref(&formula)
        };
        let mut subjects = HashSet::new();
        let mut heads = Vec::new();
        for &option in options {
            let (variables, equation) = if terms.head(option) == Symbol::EXISTS {
                terms.binder(option)
            } else {
                (&[][..], option)
            };
            let [subject, pattern] = terms.sides(equation)?;
            let head = self.constructor(pattern)?;
            let are_distinct =
                HashSet::<_>::from_iter(variables.iter().chain([&subject])).len() > variables.len();
            if !subject.is_variable() || terms.args(pattern) != variables || !are_distinct {
                return None;
            }
            subjects.insert(subject);
            heads.push(head);
        }
        let sort = self.derivation.signature[*heads.first()?].result;
        Some(subjects.len() == 1 && heads == self.problem.constructors(sort)?)
    }
}
