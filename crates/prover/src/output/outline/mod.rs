//! A derivation rebuilt for a reader. The result is a derivation again, so the kernel can check it.
//!
//! A search leaves steps where its calculus happened to put them. Here a [`Policy`] keeps some of them,
//! and each of those is proved anew from instances of the others, in small steps.

mod cases;
mod deductions;
mod propagation;
mod regions;
mod writer;

pub(super) use regions::value_of;

use super::origins::Origins;
use mep_kernel::logic::{Derivation, Inference, Problem, Rule, StepId, TermMap};
use regions::{Planner, Policy};

/// A longer derivation is shown as it is.
const MAX_STEPS: usize = 20_000;
/// Of a longer one, only the large steps are taken apart.
const MAX_REGROUPED: usize = 3_000;

/// Where a step stands. The default is outside all blocks.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub block: usize,
    pub depth: usize,
    /// So many of the clause's first literals only deny what the blocks suppose.
    pub suppositions: usize,
}

/// A block begins with a tautology for each supposition. It ends in a step outside that cites these and its last step.
pub(super) struct Outline {
    pub derivation: Derivation,
    /// By step.
    pub places: Vec<Place>,
}

impl Outline {
    pub fn unchanged(derivation: &Derivation) -> Self {
        Self {
            derivation: derivation.clone(),
            places: vec![Place::default(); derivation.steps.len()],
        }
    }

    /// One for each policy that makes a difference.
    pub fn candidates(problem: &Problem, derivation: &Derivation) -> Vec<Self> {
        let is_program = problem.program.is_some();
        let policies = match derivation.steps.len() {
            count if count > MAX_STEPS => return Vec::new(),
            count if count > MAX_REGROUPED || is_program => &Policy::ALL[..1],
            _ => &Policy::ALL,
        };
        let mut source = derivation.clone();
        if !source.signature.has_theories() {
            unfold_constants(&mut source);
        }
        let origins = Origins::new(problem, &source, &mut source.terms.clone());
        let steps = (0..source.steps.len() as u32).map(StepId);
        let denials = Vec::from_iter(steps.map(|step| origins.is_denial(step)));
        let mut choices = Vec::from_iter(policies.iter().map(|policy| policy.dissolved(&source)));
        choices.dedup();
        let outline = |dissolved: &Vec<bool>| {
            let mut source = source.clone();
            let plans = Planner::new(&mut source, &denials, is_program).plans(dissolved);
            writer::write(source, plans)
        };
        choices.iter().map(outline).collect()
    }
}

/// Puts back the terms that a search named only to make clauses light.
fn unfold_constants(derivation: &mut Derivation) {
    let Derivation { terms, steps, .. } = derivation;
    let mut is_only_premise = vec![true; steps.len()];
    for step in steps
        .iter()
        .filter(|step| !matches!(step.rule, Rule::Infer { .. }))
    {
        for parent in step.rule.parents() {
            is_only_premise[parent.index()] = false;
        }
    }
    let mut bodies = TermMap::new();
    let mut done = TermMap::new();
    for (step, is_only_premise) in steps.iter_mut().zip(is_only_premise) {
        if step.rule == Rule::Define
            && is_only_premise
            && let Some([name, body]) = terms
                .sides(step.formula)
                .filter(|_| step.formula.is_ground())
        {
            let body = terms.replace(body, &mut done, &mut |_, part| bodies.get(&part).copied());
            bodies.insert(name, body);
            step.rule = Rule::Infer {
                inference: Inference::Simplification,
                premises: [].into(),
            };
        }
        if !bodies.is_empty() {
            let mut unfold =
                |term| terms.replace(term, &mut done, &mut |_, part| bodies.get(&part).copied());
            step.formula = unfold(step.formula);
            step.rule.update(|_| (), |term| *term = unfold(*term));
        }
    }
}
