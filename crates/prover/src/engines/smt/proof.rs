//! From the SAT solver's refutation to a derivation. Only the theory lemmas that it needs are proved.

use super::arithmetic::Reason;
use super::context::{Context, Justification, TheoryLemma};
use super::egraph::Node;
use crate::engines::ground::derive_refutation;
use mep_base::sat::{Lit, Solver};
use mep_kernel::logic::{Derivation, Inference, Law, Literal, Number, Premise, Rule, StepId, Term};

pub fn refutation(solver: &Solver, context: &Context, derivation: &mut Derivation) -> Derivation {
    let last = derive_refutation(
        &solver.refutation(),
        derivation,
        |_, literal| meaning(context, literal),
        |derivation, tag| justify(context, tag, derivation),
    );
    derivation.extract(last)
}

/// The premise that stands for the solver's clause with this tag.
pub fn justify(context: &Context, tag: u32, derivation: &mut Derivation) -> Premise {
    match &context.justifications[tag as usize] {
        Justification::Instance(premise) => premise.clone(),
        Justification::Lemma(lemma) => prove(context, lemma, derivation).into(),
    }
}

fn meaning(context: &Context, literal: Lit) -> Literal {
    let (atom, holds) = context
        .atom(literal)
        .expect("a literal of a clause has an atom");
    Literal::new(context.graph.term(atom), holds)
}

fn equation(context: &Context, sides: [Node; 2], derivation: &mut Derivation) -> Term {
    let sort = derivation.signature[context.graph.head(sides[0])].result;
    let sides = sides.map(|side| context.graph.term(side));
    derivation
        .terms
        .apply(derivation.signature.equality(sort), &sides)
}

fn prove(context: &Context, lemma: &TheoryLemma, derivation: &mut Derivation) -> StepId {
    let mut premises: Vec<Premise> = Vec::new();
    if !lemma.conflict.is_empty() {
        let step = sum(context, lemma, derivation);
        if lemma
            .conflict
            .iter()
            .all(|(reason, _)| matches!(reason, Reason::Literal(_)))
        {
            return step;
        }
        premises.push(step.into());
    }
    for &sides in &lemma.same_polynomials {
        let formula = equation(context, sides, derivation);
        premises.push(
            derivation
                .push(formula, Rule::Sum([Number::ONE].into()))
                .into(),
        );
    }
    if let Some(values) = lemma.clash {
        let equal = equation(context, values, derivation);
        let unequal = derivation.terms.not(equal);
        premises.push(
            derivation
                .push(unequal, Rule::Datatype(Law::Distinct))
                .into(),
        );
    }
    let literals: Vec<Literal> = lemma
        .literals
        .iter()
        .map(|&literal| meaning(context, literal))
        .collect();
    derivation.infer(Inference::Congruence, &literals, premises)
}

/// The simplex multiplies bounds on its variables. The kernel multiplies the literals as they stand.
fn sum(context: &Context, lemma: &TheoryLemma, derivation: &mut Derivation) -> StepId {
    let mut literals = Vec::new();
    let mut coefficients = Vec::new();
    for (reason, multiple) in &lemma.conflict {
        let (literal, [lesser, greater]) = match *reason {
            Reason::Equal(left, right) => (
                Literal::new(equation(context, [left, right], derivation), true),
                [left, right],
            ),
            Reason::Literal(literal) => {
                let (atom, holds) = context.atom(literal).expect("a bound has an atom");
                let sides = context.graph.args(atom);
                (
                    meaning(context, literal),
                    [sides[usize::from(!holds)], sides[usize::from(holds)]],
                )
            }
        };
        literals.push(literal.negated());
        coefficients.push(multiple / &context.arithmetic.difference(lesser, greater).content());
    }
    let unit = coefficients
        .iter()
        .fold(Default::default(), |unit, next| next.gcd(&unit));
    let coefficients = coefficients
        .iter()
        .map(|coefficient| (coefficient / &unit).to_number());
    let formula = derivation.terms.clause_formula(&literals);
    derivation.push(formula, Rule::Sum(coefficients.collect()))
}
