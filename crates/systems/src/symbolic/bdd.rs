//! OxiDD's BDDs with complement edges, with operations that cannot fail.

use mep_base::limits::Stop;
use oxidd::bcdd::BCDDFunction;
use oxidd::util::AllocResult;
use oxidd::{BooleanFunction, BooleanFunctionQuant, BooleanOperator, Function};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Bdd(pub(super) BCDDFunction);

/// Abandons the work of this thread. Whoever started it catches the reason.
pub fn halt(reason: Stop) -> ! {
    std::panic::resume_unwind(Box::new(reason))
}

impl From<AllocResult<BCDDFunction>> for Bdd {
    fn from(result: AllocResult<BCDDFunction>) -> Self {
        Self(result.unwrap_or_else(|_| halt(Stop::MemoryOut)))
    }
}

impl Bdd {
    pub fn not(&self) -> Self {
        self.0.not().into()
    }

    pub fn and(&self, other: &Self) -> Self {
        self.0.and(&other.0).into()
    }

    pub fn or(&self, other: &Self) -> Self {
        self.0.or(&other.0).into()
    }

    pub fn xor(&self, other: &Self) -> Self {
        self.0.xor(&other.0).into()
    }

    pub fn without(&self, other: &Self) -> Self {
        other.0.imp_strict(&self.0).into()
    }

    pub fn select(&self, then: &Self, otherwise: &Self) -> Self {
        self.0.ite(&then.0, &otherwise.0).into()
    }

    pub fn with_truth(&self, truth: bool) -> Self {
        if truth { self.clone() } else { self.not() }
    }

    pub fn exists(&self, variables: &Self) -> Self {
        self.0.exists(&variables.0).into()
    }

    pub fn and_exists(&self, other: &Self, variables: &Self) -> Self {
        self.0
            .apply_exists(BooleanOperator::And, &other.0, &variables.0)
            .into()
    }

    pub fn cofactor(&self, literals: &Self) -> Self {
        self.0.restrict(&literals.0).into()
    }

    pub fn is_empty(&self) -> bool {
        !self.0.satisfiable()
    }

    pub fn is_everything(&self) -> bool {
        self.0.valid()
    }

    pub fn meets(&self, other: &Self) -> bool {
        !self.and(other).is_empty()
    }

    pub fn size(&self) -> usize {
        self.0.node_count()
    }
}
