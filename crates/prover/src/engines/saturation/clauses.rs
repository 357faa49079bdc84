//! Clauses in their three states: a recipe that waits, a conclusion being simplified, and a kept clause.

use mep_base::sat::Lit;
use mep_kernel::logic::{Clause, Inference, Literal, Premise, StepId, Term, Terms};
use smallvec::SmallVec;
use std::cell::Cell;

pub(super) type ClauseId = u32;

/// The components that a clause depends on, sorted.
pub(super) type Assertions = SmallVec<[Lit; 4]>;

/// A side of a literal of a kept clause.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) struct Site {
    pub clause: ClauseId,
    /// Twice the literal's place, plus the side.
    code: u32,
}

impl Site {
    pub fn new(clause: ClauseId, literal: usize, side: usize) -> Self {
        Self {
            clause,
            code: (literal * 2 + side) as u32,
        }
    }

    /// For a term that stands at several sites of the clause.
    pub fn anywhere(clause: ClauseId) -> Self {
        Self {
            clause,
            code: u32::MAX,
        }
    }

    #[inline]
    pub fn literal(self) -> usize {
        self.code as usize / 2
    }

    #[inline]
    pub fn side(self) -> usize {
        self.code as usize % 2
    }
}

/// How to make a clause. A passive clause is no more than this, and is made again when it is given.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) enum Recipe {
    /// A clause that is not in use: an input, a component, or one that is to be simplified.
    Copy(ClauseId),
    /// A clause that simplifies others already, and has yet to take part in inferences.
    Waiting(ClauseId),
    Resolution(Site, Site),
    Superposition {
        from: Site,
        into: Site,
        target: Term,
    },
    Factoring(Site, Site),
    EqualityResolution(Site),
    EqualityFactoring(Site, Site),
    /// Two comparisons, and the places of the summands that are to cancel.
    Chaining {
        sites: [Site; 2],
        summands: [u16; 2],
    },
    /// A disequation of numbers becomes two inequalities.
    Trichotomy(Site),
}

impl Recipe {
    pub fn copied(self) -> Option<ClauseId> {
        match self {
            Self::Copy(id) => Some(id),
            _ => None,
        }
    }

    /// One clause may be both.
    #[inline]
    pub fn parents(self) -> [ClauseId; 2] {
        match self {
            Self::Copy(id) | Self::Waiting(id) => [id; 2],
            Self::Resolution(one, other)
            | Self::Chaining {
                sites: [one, other],
                ..
            }
            | Self::Superposition {
                from: one,
                into: other,
                ..
            } => [one.clause, other.clause],
            Self::Factoring(site, _)
            | Self::EqualityResolution(site)
            | Self::Trichotomy(site)
            | Self::EqualityFactoring(site, _) => [site.clause; 2],
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Status {
    Unused,
    /// It simplifies others, and has yet to be given.
    Waiting,
    /// It also takes part in inferences.
    Active,
}

/// A literal that inferences may use.
#[derive(Clone, Copy)]
pub(super) struct Eligible {
    pub literal: u32,
    /// Of an equation: the side that is greater in every instance, if any.
    pub greater_side: Option<u8>,
}

pub(super) struct Kept {
    pub literals: Box<[Literal]>,
    pub variables: u32,
    /// Concludes the literals, or else that some assertion fails.
    pub step: StepId,
    pub assertions: Assertions,
    pub status: Status,
    pub eligible: SmallVec<[Eligible; 2]>,
    /// The number of inferences on its longest path from the input.
    pub level: u32,
    pub from_goal: bool,
    pub leaves: Leaves,
    /// The number of symbols.
    pub size: u32,
    /// The number of queued clauses that it is a parent of.
    pub children: u32,
    /// The number of those that were then kept.
    pub kept_children: u32,
    /// The number of older clauses that it has simplified.
    pub backward_simplifications: u32,
    /// The number of newer clauses that it has simplified.
    pub forward_simplifications: Cell<u32>,
}

impl Kept {
    /// A clause that is not in use yet, and has no history.
    pub fn new(terms: &Terms, clause: Clause, assertions: Assertions) -> Self {
        let size = symbol_count(terms, &clause.literals);
        Self {
            literals: clause.literals,
            variables: clause.variables,
            step: clause.step,
            assertions,
            status: Status::Unused,
            eligible: SmallVec::new(),
            level: 0,
            from_goal: clause.from_goal,
            leaves: Leaves::default(),
            size: u32::try_from(size).unwrap_or(u32::MAX),
            children: 0,
            kept_children: 0,
            backward_simplifications: 0,
            forward_simplifications: Cell::new(0),
        }
    }
}

#[inline]
pub(super) fn symbol_count(terms: &Terms, literals: &[Literal]) -> u64 {
    literals
        .iter()
        .map(|literal| u64::from(terms.size(literal.atom)))
        .sum()
}

/// All clauses that were ever kept, in use or not.
#[derive(Default)]
pub(super) struct KeptClauses(Vec<Kept>);

impl KeptClauses {
    pub fn push(&mut self, clause: Kept) -> ClauseId {
        self.0.push(clause);
        self.count() - 1
    }

    pub fn count(&self) -> u32 {
        self.0.len() as u32
    }

    pub fn in_use(&self) -> impl Iterator<Item = &Kept> {
        self.0
            .iter()
            .filter(|clause| clause.status != Status::Unused)
    }

    /// False for an orphan: an inference whose premise is no longer in use.
    #[inline]
    pub fn is_live(&self, recipe: Recipe) -> bool {
        match recipe {
            Recipe::Copy(_) => true,
            Recipe::Waiting(id) => self[id].status == Status::Waiting,
            _ => recipe
                .parents()
                .iter()
                .all(|&parent| self[parent].status == Status::Active),
        }
    }
}

impl std::ops::Index<ClauseId> for KeptClauses {
    type Output = Kept;

    #[inline]
    fn index(&self, id: ClauseId) -> &Kept {
        &self.0[id as usize]
    }
}

impl std::ops::IndexMut<ClauseId> for KeptClauses {
    #[inline]
    fn index_mut(&mut self, id: ClauseId) -> &mut Kept {
        &mut self.0[id as usize]
    }
}

/// The input clauses of a derivation, counted as in a tree.
#[derive(Clone, Copy, Default)]
pub(super) struct Leaves {
    pub all: f32,
    pub from_goal: f32,
    /// The axioms of theories and datatypes.
    pub theory: f32,
    /// The sum of their distances from the goal.
    pub distance: f32,
    /// The size of the largest clause between them and this one.
    pub peak: u32,
    /// Of their [costs](crate::prepare::PremiseCosts): the sum, the greatest, and about the sum without repeats.
    pub cost: f32,
    pub most_cost: f32,
    pub distinct_cost: f32,
    /// A Bloom filter.
    pub set: u64,
}

impl Leaves {
    pub fn add(&mut self, other: Self) {
        // Only the share from the goal matters in a huge tree.
        let scale = if self.all + other.all > 1e9 { 0.5 } else { 1.0 };
        let [lesser, greater] = match self.distinct_cost < other.distinct_cost {
            true => [*self, other],
            false => [other, *self],
        };
        let novelty =
            (lesser.set & !greater.set).count_ones() as f32 / lesser.set.count_ones().max(1) as f32;
        *self = Self {
            all: (self.all + other.all) * scale,
            from_goal: (self.from_goal + other.from_goal) * scale,
            theory: (self.theory + other.theory) * scale,
            distance: (self.distance + other.distance) * scale,
            peak: self.peak.max(other.peak),
            cost: (self.cost + other.cost) * scale,
            most_cost: self.most_cost.max(other.most_cost),
            distinct_cost: greater.distinct_cost + novelty * lesser.distinct_cost,
            set: self.set | other.set,
        };
    }
}

/// A clause in the making. The premises are noted only if it `is_recorded`.
pub(super) struct Conclusion {
    pub literals: Vec<Literal>,
    pub is_recorded: bool,
    pub inference: Inference,
    pub premises: Vec<Premise>,
    /// Those of the parents.
    pub assertions: Assertions,
    /// The further assertions of the clauses that simplified it.
    pub simplifier_assertions: Assertions,
    /// Whether a clause with assertions may have simplified it, when that is not recorded.
    pub is_conditional: bool,
    pub level: u32,
    pub from_goal: bool,
    pub leaves: Leaves,
    /// The number of symbols before simplification.
    pub raw_size: u32,
    /// The term that a superposition rewrote, if that is noted.
    pub redex: Option<Term>,
}

impl Default for Conclusion {
    fn default() -> Self {
        Self {
            literals: Vec::new(),
            is_recorded: false,
            inference: Inference::Simplification,
            premises: Vec::new(),
            assertions: Assertions::new(),
            simplifier_assertions: Assertions::new(),
            is_conditional: false,
            level: 0,
            from_goal: false,
            leaves: Leaves::default(),
            raw_size: 0,
            redex: None,
        }
    }
}

impl Conclusion {
    #[inline]
    pub fn reset(&mut self, is_recorded: bool) {
        self.literals.clear();
        self.premises.clear();
        self.assertions.clear();
        self.simplifier_assertions.clear();
        self.leaves = Leaves::default();
        self.is_recorded = is_recorded;
        self.is_conditional = false;
        self.level = 0;
        self.redex = None;
        self.from_goal = false;
    }

    /// Notes that `clause` makes this one redundant, or helps to.
    #[inline]
    pub fn rely_on(&mut self, clause: &Kept) {
        self.is_conditional |= !clause.assertions.is_empty();
        if self.is_recorded {
            clause
                .forward_simplifications
                .update(|count| count.saturating_add(1));
            for assertion in &clause.assertions {
                if !self.assertions.contains(assertion)
                    && !self.simplifier_assertions.contains(assertion)
                {
                    self.simplifier_assertions.push(*assertion);
                }
            }
        }
    }

    /// Notes that an instance of `clause` simplified this one.
    #[inline]
    pub fn simplified_by(&mut self, clause: &Kept, values: impl Iterator<Item = Term>) {
        self.rely_on(clause);
        if self.is_recorded {
            self.from_goal |= clause.from_goal;
            self.premises.push(Premise {
                step: clause.step,
                values: values.collect(),
            });
        }
    }
}
