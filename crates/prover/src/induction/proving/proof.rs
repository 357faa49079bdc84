//! From refuted cases to the steps of an induction, and from the proved claim to falsity.

use super::hypotheses::{Order, clause_instance};
use super::refutation::Refuter;
use super::{Claim, Theory};
use crate::induction::formulas::with_witnesses;
use crate::induction::goal::Goal;
use crate::induction::rewriting::{Caches, Reason, Reasons, Rewriter, Rules, StepWriter};
use mep_kernel::check::case_formula;
use mep_kernel::logic::{
    Derivation, InductionCase, Instance, Premise, Rule, Scheme, StepId, Symbol, Term, TermMap,
};

/// The denials contradict the claim by logic alone, which takes little.
const CLOSING_WORK: u64 = 20_000_000;

pub enum Closure {
    Rewriting {
        reasons: Reasons,
        conflict: Reason,
        /// Each constant from the split of a term, with its Skolem term.
        parts: Vec<(Term, Term)>,
    },
    /// It has the case's formula.
    Step(StepId),
}

/// Its instances are over the case's constants.
pub struct CaseProof {
    pub pattern: Instance,
    pub hypotheses: Vec<Instance>,
    pub closure: Closure,
}

/// Supposes the formula false, and gives it once `refute` has derived falsity from that step.
pub fn by_contradiction(
    derivation: &mut Derivation,
    formula: Term,
    refute: impl FnOnce(&mut Derivation, StepId) -> StepId,
) -> StepId {
    let denial = derivation.terms.not(formula);
    let supposition = derivation.push(denial, Rule::Suppose);
    let contradiction = refute(derivation, supposition);
    derivation.push(
        formula,
        Rule::Discharge {
            supposition,
            contradiction,
        },
    )
}

fn measure(order: &Order) -> Option<Term> {
    match *order {
        Order::Measure(measure) => Some(measure),
        Order::Lexicographic(_) => None,
    }
}

impl Theory {
    /// The claims for all values, with their variables apart.
    fn closed(&mut self, claims: &[&Claim]) -> Vec<Term> {
        let terms = &mut self.workspace.derivation.terms;
        let mut next = 0;
        let mut closed = |claim: &&Claim| {
            let variables = Vec::from_iter((next..).take(claim.sorts.len()).map(Term::variable));
            next += variables.len() as u32;
            let body = terms.substitute(claim.body, &variables);
            terms.quantify(Symbol::FORALL, &variables, body)
        };
        claims.iter().map(&mut closed).collect()
    }

    /// The case over variables, which lacks its step, and its formula.
    pub(super) fn case(
        &mut self,
        claims: &[&Claim],
        order: &Order,
        pattern: &Instance,
        hypotheses: &[Instance],
    ) -> (InductionCase, Term) {
        let closed = self.closed(claims);
        let workspace = &mut self.workspace;
        let mut general = |instance: &Instance| Instance {
            claim: instance.claim,
            values: instance
                .values
                .iter()
                .map(|&it| workspace.with_variables(it))
                .collect(),
        };
        let case = InductionCase {
            step: StepId(0),
            pattern: general(pattern),
            hypotheses: hypotheses.iter().map(general).collect(),
        };
        let Derivation {
            signature, terms, ..
        } = &mut workspace.derivation;
        let formula = case_formula(signature, terms, &closed, measure(order), &case);
        (case, formula)
    }

    fn write_case(
        &mut self,
        claims: &[&Claim],
        order: &Order,
        mut proof: CaseProof,
    ) -> InductionCase {
        let mut renaming = TermMap::new();
        if let Closure::Rewriting { parts, .. } = &proof.closure {
            for &(constant, part) in parts {
                renaming.insert(constant, self.workspace.put(part, &renaming));
            }
            for value in proof.hypotheses.iter_mut().flat_map(|it| &mut it.values) {
                *value = self.workspace.put(*value, &renaming);
            }
        }
        let (case, formula) = self.case(claims, order, &proof.pattern, &proof.hypotheses);
        let (reasons, conflict) = match proof.closure {
            Closure::Step(step) => return InductionCase { step, ..case },
            Closure::Rewriting {
                reasons, conflict, ..
            } => (reasons, conflict),
        };
        let mut constants = Vec::new();
        for &value in &proof.pattern.values {
            let workspace = &self.workspace;
            workspace.terms().visit(value, |part| {
                constants.extend(workspace.variable_of(part).map(|it| (part, it)))
            });
        }
        let step = by_contradiction(
            &mut self.workspace.derivation,
            formula,
            |derivation, supposition| {
                let (instance, witnesses) = with_witnesses(derivation, supposition);
                let witness = |&(constant, variable)| {
                    (constant, *witnesses.get(&variable).unwrap_or(&variable))
                };
                let own = TermMap::from_iter(constants.iter().map(witness));
                for part in renaming.values_mut() {
                    *part = derivation
                        .terms
                        .replace(*part, &mut TermMap::new(), &mut |_, it| {
                            own.get(&it).copied()
                        });
                }
                renaming.extend(own);
                StepWriter::new(&reasons, derivation, Some(instance), renaming)
                    .conclude(&[], conflict)
            },
        );
        InductionCase { step, ..case }
    }

    /// A step for each claim.
    pub(super) fn conclude(
        &mut self,
        claims: &[&Claim],
        order: &Order,
        proofs: Vec<CaseProof>,
    ) -> Vec<StepId> {
        self.workspace.work += 3_000 * proofs.len() as u64;
        let cases = Vec::from_iter(
            proofs
                .into_iter()
                .map(|proof| self.write_case(claims, order, proof)),
        );
        let closed = self.closed(claims);
        let derivation = &mut self.workspace.derivation;
        let all = derivation.terms.junction(Symbol::AND, &closed);
        if let [only] = &cases[..]
            && derivation.formula(only.step) == all
        {
            return vec![only.step];
        }
        let scheme = Scheme {
            measure: measure(order),
            cases,
        };
        let step = derivation.push(all, Rule::WellFounded(scheme.into()));
        let part = |claim| {
            if claim == all {
                step
            } else {
                derivation.push(claim, Rule::Normalize(step))
            }
        };
        closed.into_iter().map(part).collect()
    }

    /// Derives falsity from the step that proves the goal's claim.
    pub fn refute_denials(&mut self, goal: &Goal, proof: StepId) -> Option<StepId> {
        let workspace = &mut self.workspace;
        let claim = workspace.derivation.formula(proof);
        let opposite = workspace.derivation.terms.not(claim);
        if let Some(&denial) = goal
            .denials
            .iter()
            .find(|&&it| workspace.derivation.formula(it) == opposite)
        {
            return Some(
                workspace
                    .derivation
                    .push(workspace.truth(false), Rule::Contradict([proof, denial])),
            );
        }
        // A claim that was proved together with others has its variables numbered after theirs.
        let first = workspace.terms().binder(claim).0[0].index() as u32;
        let values = Vec::from_iter(
            (0..first)
                .map(Term::variable)
                .chain(goal.values.iter().copied()),
        );
        let mut reasons = Reasons::default();
        let mut clauses = Vec::new();
        for &step in goal.instances.iter().chain([&proof]) {
            for clause in workspace.clauses(workspace.derivation.formula(step), true)? {
                let clause = clause_instance(workspace, &clause, &values);
                let formula = workspace.derivation.terms.clause_formula(&clause);
                let premise = Premise {
                    step,
                    values: values[..].into(),
                };
                let case = workspace
                    .derivation
                    .push(formula, Rule::Specialize(premise));
                clauses.push((clause, reasons.with(Reason::NONE, case.into())));
            }
        }
        let rules = Rules::default();
        let mut caches = Caches::default();
        let deadline = workspace.work + CLOSING_WORK;
        let mut refuter = Refuter::new(
            Rewriter::new(workspace, &rules, &mut caches, reasons),
            None,
            0,
            0,
            deadline,
        );
        let conflict = refuter.refute(clauses).ok()?;
        let reasons = refuter.rewriter.reasons;
        Some(
            StepWriter::new(&reasons, &mut workspace.derivation, None, TermMap::new())
                .conclude(&[], conflict),
        )
    }
}
