//! What a check tells its caller.

use crate::{Property, PropertyKind};
use mep_base::counters::Counters;
use mep_base::diagnostics::InputError;
use mep_base::limits::Stop;

#[derive(Clone, Debug)]
pub enum Verdict<Trace> {
    True,
    False(Trace),
    Delay(Delay),
}

/// The result of a `COMPUTE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delay {
    Steps(u64),
    Infinite,
    /// No fair, reachable state is at the start, or none is at the end.
    Undefined,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarningKind {
    /// Every property holds for nothing.
    NoInitialState,
    /// Every property of infinite runs holds for nothing.
    NoFairRun,
    /// The verdicts stand, but may not mean what the user thinks.
    Doubt,
}

impl WarningKind {
    /// Whether a check of these properties is vacuous.
    pub fn voids<'a>(self, mut properties: impl Iterator<Item = &'a Property>) -> bool {
        match self {
            Self::NoInitialState => true,
            Self::NoFairRun => properties
                .any(|property| matches!(property.kind, PropertyKind::Ctl | PropertyKind::Ltl)),
            Self::Doubt => false,
        }
    }
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Warning<Trace> {
    #[serde(skip)]
    pub kind: WarningKind,
    pub message: String,
    pub trace: Option<Trace>,
}

/// Properties are given by their index. A property that gets no verdict is undecided.
#[derive(Clone, Debug)]
pub enum Event<Trace, Certificate> {
    /// Verdicts come in any order, at most one for each property.
    Verdict(usize, Verdict<Trace>),
    /// How far an undecided property is known to hold, such as "it holds to depth 40". It replaces the last such remark.
    Coverage(usize, String),
    /// A remark on the verdict that is about to come, such as its invariant.
    Explanation(usize, String),
    /// The evidence for the verdict that is about to come. A verdict that rests on a complete search has none.
    Certificate(usize, Certificate),
    /// The trace or invariant of the verdict that is about to come, as a file in the requested form.
    Document(usize, String),
    /// This property cannot be read. The others are still checked.
    Refused(usize, std::sync::Arc<InputError>),
    Warning(Warning<Trace>),
    /// In decimal.
    ReachableStates(String),
    /// The counts so far. The last ones are the statistics of the check.
    Progress(Counters),
}

/// Why a check ended before its last verdict.
#[derive(Debug, thiserror::Error)]
pub enum CheckError {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error("stopped: {0:?}")]
    Stopped(Stop),
    #[error("please report this bug in mep: {0}")]
    Bug(String),
}
