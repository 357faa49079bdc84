//! What all parts of the search share: the terms, their ordering, and the kept clauses.

use super::clauses::{ClauseId, Conclusion, Kept, KeptClauses};
use super::ordering::TermOrder;
use crate::prepare::renumber;
use crate::terms::arithmetic::{Arithmetic, Axioms};
use mep_base::sat::Lit;
use mep_kernel::logic::{Clause, Derivation, Literal, Premise, StepId};

/// A kept clause is walked many times, by the indexes and for the statistics. That shows only past `SMALL` symbols.
const WORK_PER_SYMBOL: u64 = 8;
const SMALL: u32 = 200;
/// A larger clause mostly has shared parts, which a walk meets once.
const LARGE: u32 = 20_000;

pub(super) struct Store {
    pub derivation: Derivation,
    pub order: TermOrder,
    pub kept: KeptClauses,
    /// The first kept clauses are the input.
    inputs: ClauseId,
    pub has_equality: bool,
    pub has_numbers: bool,
    pub axioms: Axioms,
    /// Whatever may lose a proof clears this. Only a complete search that ends shows a model.
    pub is_complete: bool,
    work: u64,
}

impl Store {
    /// The `inputs` must be the first clauses to be kept.
    pub fn new(
        derivation: Derivation,
        order: TermOrder,
        inputs: &[Clause],
        is_complete: bool,
    ) -> Self {
        let axioms = Axioms::of(&derivation);
        let has_numbers = !axioms.is_empty();
        // Bounds that meet give equations.
        let has_equality = has_numbers
            || inputs
                .iter()
                .flat_map(|clause| &clause.literals)
                .any(|literal| derivation.terms.head(literal.atom).is_equality());
        Self {
            derivation,
            order,
            kept: KeptClauses::default(),
            inputs: inputs.len() as ClauseId,
            has_equality,
            has_numbers,
            axioms,
            is_complete,
            work: 100 * inputs.len() as u64,
        }
    }

    pub fn work(&self) -> u64 {
        self.work + self.order.work
    }

    pub fn arithmetic<'a>(&'a mut self, premises: Option<&'a mut Vec<Premise>>) -> Arithmetic<'a> {
        Arithmetic {
            derivation: &mut self.derivation,
            axioms: &self.axioms,
            premises,
        }
    }

    pub fn is_axiom(&self, id: ClauseId) -> bool {
        id < self.inputs && !self.kept[id].from_goal
    }

    /// Forgets the terms made since the bank had this many. No kept clause may have one.
    pub fn forget_terms(&mut self, count: usize) {
        self.work += 2 * (self.derivation.terms.count() - count) as u64;
        self.derivation.terms.truncate(count);
        self.order.truncate(count);
    }

    /// Gives a recorded conclusion its step and its number. It is not in use yet.
    /// `meaning` gives the literal that an assertion stands for.
    pub fn keep(
        &mut self,
        conclusion: &mut Conclusion,
        copied: Option<ClauseId>,
        meaning: impl Fn(Lit) -> Literal,
    ) -> ClauseId {
        let mut assertions = std::mem::take(&mut conclusion.assertions);
        assertions.extend_from_slice(&conclusion.simplifier_assertions);
        assertions.sort_unstable();
        assertions.dedup();
        let unchanged = copied.map(|id| &self.kept[id]).filter(|original| {
            *original.literals == conclusion.literals && original.assertions == assertions
        });
        let (step, variables) = match unchanged {
            Some(original) => (original.step, original.variables),
            None => {
                let denials = assertions.iter().map(|&assertion| meaning(!assertion));
                self.derive(conclusion, denials)
            }
        };
        self.work += 100 + 20 * conclusion.premises.len() as u64;
        let clause = Clause {
            literals: conclusion.literals[..].into(),
            variables,
            step,
            from_goal: conclusion.from_goal,
        };
        let mut clause = Kept::new(&self.derivation.terms, clause, assertions);
        clause.level = conclusion.level;
        clause.leaves = conclusion.leaves;
        if clause.level > 0 {
            clause.leaves.peak = clause.leaves.peak.max(clause.size);
        }
        self.work += WORK_PER_SYMBOL * u64::from(clause.size.clamp(SMALL, LARGE) - SMALL);
        self.kept.push(clause)
    }

    /// The step that concludes the literals or a denial, and the number of its variables.
    fn derive(
        &mut self,
        conclusion: &mut Conclusion,
        denials: impl Iterator<Item = Literal>,
    ) -> (StepId, u32) {
        let terms = &mut self.derivation.terms;
        let mut premises = std::mem::take(&mut conclusion.premises);
        let atoms = conclusion
            .literals
            .iter_mut()
            .map(|literal| &mut literal.atom);
        let values = premises.iter_mut().flat_map(|premise| &mut premise.values);
        renumber(terms, atoms.chain(values));
        let variables = terms.variable_bound(&conclusion.literals);
        let literals: Vec<Literal> = conclusion.literals.iter().copied().chain(denials).collect();
        // The simplifiers were applied last, so they propagate first.
        premises.reverse();
        let step = self
            .derivation
            .infer(conclusion.inference, &literals, premises);
        (step, variables)
    }
}
