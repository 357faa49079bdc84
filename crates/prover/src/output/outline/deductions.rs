//! A proof without variables in which each step is small, and suppositions nest.

use hashbrown::HashSet;
use mep_kernel::logic::Literal;

/// A step with no more premises than this needs no smaller steps.
const FEW_PREMISES: usize = 3;

/// A place in [`Deductions`]. It is above those of the deduction's facts.
pub(super) type DeductionId = usize;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A clause of one literal, as it is.
    Premise,
    Inference,
    /// An inference by equations alone.
    Rewriting,
    /// A block that is small enough to be one step.
    Case,
    /// Begins a block, in which the literals of its claim are supposed.
    Opening,
    /// One of those literals. Its fact is the opening.
    Supposition,
    /// Ends the block. Its facts are the suppositions, and then what they led to.
    Discharge,
}

pub(super) struct Deduction {
    pub kind: Kind,
    /// A disjunction, which holds under the suppositions that its facts rest on.
    pub claim: Vec<Literal>,
    pub clauses: Vec<usize>,
    pub facts: Vec<DeductionId>,
}

#[derive(Default)]
pub(super) struct Deductions(pub Vec<Deduction>);

impl Deductions {
    pub fn push(
        &mut self,
        kind: Kind,
        claim: Vec<Literal>,
        clauses: Vec<usize>,
        facts: Vec<DeductionId>,
    ) -> DeductionId {
        self.0.push(Deduction {
            kind,
            claim,
            clauses,
            facts,
        });
        self.0.len() - 1
    }

    /// Takes in the rewriting of its facts, if that leaves it few premises.
    pub fn infer(
        &mut self,
        claim: Option<Literal>,
        clause: Option<usize>,
        facts: Vec<DeductionId>,
    ) -> DeductionId {
        let mut unwritten = Vec::new();
        for &fact in &facts {
            match &self.0[fact] {
                rewriting if rewriting.kind == Kind::Rewriting => {
                    unwritten.extend(&rewriting.facts)
                }
                _ => unwritten.push(fact),
            }
        }
        let clauses = Vec::from_iter(clause);
        let is_small = clauses.len() + unwritten.len() <= FEW_PREMISES;
        let facts = if is_small { unwritten } else { facts };
        self.push(Kind::Inference, Vec::from_iter(claim), clauses, facts)
    }

    /// Returns the opening. A supposition for each literal follows it.
    pub fn suppose(&mut self, literals: &[Literal]) -> DeductionId {
        let opening = self.push(Kind::Opening, literals.into(), Vec::new(), Vec::new());
        for &literal in literals {
            self.push(Kind::Supposition, vec![literal], Vec::new(), vec![opening]);
        }
        opening
    }

    /// Concludes `claim` from the block that ends in `last`. A small block becomes one step.
    pub fn discharge(
        &mut self,
        opening: DeductionId,
        last: DeductionId,
        claim: Vec<Literal>,
    ) -> DeductionId {
        let mut clauses = Vec::new();
        let mut facts = Vec::new();
        let mut steps = 0;
        let mut is_flat = true;
        for id in self.reached(&[last], opening) {
            let deduction = &self.0[id];
            if id < opening {
                facts.push(id);
                continue;
            }
            clauses.extend(&deduction.clauses);
            steps += usize::from(matches!(deduction.kind, Kind::Inference | Kind::Rewriting));
            // The kernel's one step only propagates.
            is_flat &= !matches!(deduction.kind, Kind::Discharge | Kind::Case);
        }
        if is_flat && (steps <= 1 || clauses.len() + facts.len() <= FEW_PREMISES) {
            return self.push(Kind::Case, claim, clauses, facts);
        }
        let suppositions = (opening + 1..).take(self.0[opening].claim.len());
        self.push(
            Kind::Discharge,
            claim,
            Vec::new(),
            suppositions.chain([last]).collect(),
        )
    }

    /// In order, these and all that they rest on, but not the facts of one before `first`.
    pub fn reached(&self, ends: &[DeductionId], first: DeductionId) -> Vec<DeductionId> {
        let mut seen = HashSet::new();
        let mut pending = ends.to_vec();
        while let Some(id) = pending.pop() {
            if seen.insert(id) && id >= first {
                pending.extend(&self.0[id].facts);
            }
        }
        let mut reached = Vec::from_iter(seen);
        reached.sort_unstable();
        reached
    }

    /// The number of lines that it takes to show these.
    pub fn lines(&self, ends: &[DeductionId]) -> usize {
        let is_line = |&id: &DeductionId| !matches!(self.0[id].kind, Kind::Premise | Kind::Opening);
        self.reached(ends, 0).into_iter().filter(is_line).count()
    }
}
