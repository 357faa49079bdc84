//! Well-founded induction: on several variables and several claims at once, or on an integer.

use super::size_change::{Graph, Size, check_descent};
use super::syntax::Syntax;
use super::{Checker, Verdict, require};
use crate::logic::{
    Args, FreeVariables, InductionCase, Instance, Number, NumberKind, Operator, Scheme, Signature,
    Sort, Symbol, Term, TermMap, Terms, deep,
};
use hashbrown::HashSet;

/// Deciding whether patterns cover everything takes exponential time at worst.
const MAX_ROWS: usize = 1_000_000;

/// The claims that an induction concludes: a universal formula, or a conjunction of those.
pub fn claims(terms: &Terms, conclusion: Term) -> Args {
    match terms.head(conclusion) {
        Symbol::AND => terms.copy_args(conclusion),
        _ => Args::from_slice(&[conclusion]),
    }
}

/// What a case has to show. Its instances fit the claims, which have no inner quantifiers.
///
/// For the pattern `p̄` and hypotheses at `h̄ᵢ` that is `∀z̄ (⋀ᵢ ∀ȳᵢ Hᵢ ⇒ F(p̄))`, where `z̄` are the variables
/// of `p̄`, and `ȳᵢ` the others of `h̄ᵢ`. `Hᵢ` is `F(h̄ᵢ)`, or with a measure `0 ≤ m(p̄) ∧ m(h̄ᵢ) < m(p̄) ⇒ F(h̄ᵢ)`.
pub fn case_formula(
    signature: &Signature,
    terms: &mut Terms,
    claims: &[Term],
    measure: Option<Term>,
    case: &InductionCase,
) -> Term {
    let mut free = FreeVariables::default();
    let put = |terms: &mut Terms, instance: &Instance, term: Option<Term>| {
        let (variables, body) = terms.binder(claims[instance.claim]);
        let values = TermMap::from_iter(variables.iter().copied().zip(instance.values.clone()));
        terms.replace(term.unwrap_or(body), &mut TermMap::new(), &mut |_, part| {
            values.get(&part).copied()
        })
    };
    let goal = put(terms, &case.pattern, None);
    let own = free.of(terms, goal);
    let mut hypotheses = Args::new();
    for instance in &case.hypotheses {
        let mut hypothesis = put(terms, instance, None);
        if measure.is_some() {
            let values = [instance, &case.pattern].map(|instance| put(terms, instance, measure));
            let guard = descent(signature, terms, values);
            hypothesis = terms.apply(Symbol::IMPLIES, &[guard, hypothesis]);
        }
        let mut others = free.of(terms, hypothesis).to_vec();
        others.retain(|variable| !own.contains(variable));
        hypotheses.push(terms.quantify(Symbol::FORALL, &others, hypothesis));
    }
    let mut body = goal;
    if !hypotheses.is_empty() {
        let hypothesis = terms.junction(Symbol::AND, &hypotheses);
        body = terms.apply(Symbol::IMPLIES, &[hypothesis, goal]);
    }
    terms.quantify(Symbol::FORALL, &own, body)
}

/// `0 ≤ old ∧ new < old`, in a signature that has integers.
pub fn descent(signature: &Signature, terms: &mut Terms, [new, old]: [Term; 2]) -> Term {
    let integers = signature.number_sort(NumberKind::Integer);
    let operator = |operator| {
        let symbol = integers.and_then(|sort| signature.operator(operator, sort));
        symbol.expect("the measure is an integer")
    };
    let zero = terms.numeral(NumberKind::Integer, &Number::ZERO);
    let parts = [
        terms.apply(operator(Operator::LessOrEqual), &[zero, old]),
        terms.apply(operator(Operator::Less), &[new, old]),
    ];
    terms.apply(Symbol::AND, &parts)
}

impl Checker<'_> {
    /// ```text
    ///      C₁ … Cₙ
    /// ─────────────────────  each Cᵢ is a `case_formula`; the patterns of each claim cover all values;
    ///  ∀x̄ F₁ ∧ … ∧ ∀x̄ Fₖ     and with no measure, no chain of hypotheses goes on for ever
    /// ```
    ///
    /// A counterexample would match a case, and so give another at a hypothesis, and so on without end.
    pub(super) fn well_founded(
        &mut self,
        scheme: &Scheme,
        conclusion: Term,
        syntax: &mut Syntax,
    ) -> Verdict {
        let claims = claims(&self.terms, conclusion);
        let sorts = claims.iter().map(|&claim| self.parameter_sorts(claim));
        let sorts = sorts.collect::<Verdict<Vec<_>>>()?;
        if let Some(measure) = scheme.measure {
            self.check_measure(measure, &claims, syntax)?;
        }
        let mut calls = Vec::new();
        for case in &scheme.cases {
            let mut own_syntax = Syntax::default();
            let before = self.sizes(&case.pattern, &sorts, &mut own_syntax)?;
            for hypothesis in &case.hypotheses {
                let after = self.sizes(hypothesis, &sorts, &mut own_syntax)?;
                calls.push(Graph::new(
                    (case.pattern.claim, &before),
                    (hypothesis.claim, &after),
                ));
            }
            syntax.symbols.extend(own_syntax.symbols);
            self.check_pattern(&case.pattern.values)?;
            let signature = &self.derivation.signature;
            let wanted = case_formula(signature, &mut self.terms, &claims, scheme.measure, case);
            require(
                self.truth_of(case.step)? == wanted,
                "a parent is not its case of the induction",
            )?;
        }
        for (claim, sorts) in sorts.iter().enumerate() {
            let patterns = scheme.cases.iter().map(|case| &case.pattern);
            let own = patterns.filter(|pattern| pattern.claim == claim);
            let rows = own.map(|pattern| pattern.values.to_vec()).collect();
            self.check_coverage(rows, sorts.clone(), &mut { MAX_ROWS })?;
        }
        match scheme.measure {
            Some(_) => Ok(()),
            None => check_descent(calls),
        }
    }

    /// Checks that the claim is `∀x̄ F`, where `F` has no quantifier and just the variables `x̄`.
    fn parameter_sorts(&mut self, claim: Term) -> Verdict<Vec<Sort>> {
        const MALFORMED: &str = "a claim is not a universal formula with no other quantifier";
        require(self.terms.head(claim) == Symbol::FORALL, MALFORMED)?;
        let (variables, body) = self.terms.binder(claim);
        let mut is_plain = true;
        self.terms
            .visit_symbols(body, |symbol| is_plain &= !symbol.is_quantifier());
        let mut sorted = variables.to_vec();
        sorted.sort_unstable();
        require(
            is_plain && sorted == *self.free.of(&self.terms, body),
            MALFORMED,
        )?;
        let signature = &self.derivation.signature;
        let sorts = self.terms.variable_sorts(signature, [body]);
        Ok(variables.iter().map(|&it| sorts.of(it)).collect())
    }

    fn check_measure(&mut self, measure: Term, claims: &[Term], syntax: &mut Syntax) -> Verdict {
        let integers = self.derivation.signature.number_sort(NumberKind::Integer);
        self.check_syntax(measure, integers.ok_or("there are no integers")?, syntax)?;
        let &[claim] = claims else {
            return Err("a measure is for one claim");
        };
        let variables = self.terms.binder(claim).0;
        let free = self.free.of(&self.terms, measure);
        require(
            free.iter().all(|variable| variables.contains(variable)),
            "the measure has a variable that the claim lacks",
        )
    }

    /// Also checks that the values fit their claim.
    fn sizes(
        &self,
        instance: &Instance,
        sorts: &[Vec<Sort>],
        syntax: &mut Syntax,
    ) -> Verdict<Vec<Size>> {
        let sorts = sorts.get(instance.claim);
        let sorts = sorts.filter(|sorts| sorts.len() == instance.values.len());
        let sorts = sorts.ok_or("an instance does not fit a claim")?;
        let signature = &self.derivation.signature;
        let size = |(&value, &sort): (&Term, &Sort)| {
            self.check_syntax(value, sort, syntax)?;
            let sorted = (value, sort);
            Ok(Size::of(
                self.problem,
                signature,
                &self.terms,
                sorted,
                |_| None,
            ))
        };
        instance.values.iter().zip(sorts).map(size).collect()
    }

    fn check_pattern(&self, values: &[Term]) -> Verdict {
        let mut variables = HashSet::new();
        let mut pending = values.to_vec();
        let mut room = MAX_ROWS;
        while let Some(part) = pending.pop() {
            room = room.checked_sub(1).ok_or("a pattern is too large")?;
            if part.is_variable() {
                require(variables.insert(part), "a pattern has a variable twice")?;
            } else {
                require(
                    self.constructor(part).is_some(),
                    "a pattern has more than constructors",
                )?;
                pending.extend(self.terms.args(part));
            }
        }
        Ok(())
    }

    /// Checks that some row matches each tuple of values of these sorts (Maranget, 2007).
    fn check_coverage(
        &self,
        rows: Vec<Vec<Term>>,
        mut sorts: Vec<Sort>,
        room: &mut usize,
    ) -> Verdict {
        require(!rows.is_empty(), "the cases do not cover all values")?;
        *room = room
            .checked_sub(rows.len())
            .ok_or("the cases are too many")?;
        let Some(column) = rows[0].iter().position(|part| !part.is_variable()) else {
            return Ok(());
        };
        let constructors = self.problem.constructors(sorts.remove(column));
        for &constructor in constructors.ok_or("a pattern is of no datatype")? {
            let parts = &self.derivation.signature[constructor].args;
            let mut matching = Vec::new();
            for mut row in rows.iter().cloned() {
                let pattern = row.remove(column);
                if pattern.is_variable() {
                    row.extend(parts.iter().map(|_| pattern));
                } else if self.terms.head(pattern) == constructor {
                    row.extend(self.terms.args(pattern));
                } else {
                    continue;
                }
                matching.push(row);
            }
            deep(|| self.check_coverage(matching, [&sorts[..], parts].concat(), room))?;
        }
        Ok(())
    }
}
