//! SMV models: their CTL, LTL and invariant properties, and the refinement of one by another.
//!
//! ```
//! use mep_systems::{Event, Model, Verdict};
//!
//! let text = "MODULE main  VAR x : 0..3;  ASSIGN init(x) := 0; next(x) := (x + 1) mod 4;  INVARSPEC x < 3";
//! let model = Model::read("counter.smv", text.as_bytes())?;
//! model.check(&mep_base::limits::Limits::default(), std::time::Instant::now(), |event| {
//!     if let Event::Verdict(_, verdict) = event {
//!         assert!(matches!(verdict, Verdict::False(trace) if trace.states.len() == 4));
//!     }
//! })?;
//! # Ok::<(), mep_systems::CheckError>(())
//! ```

mod checker;
mod evaluation;
mod expression;
mod model;
mod refinement;
mod refutation;
mod run;
mod smv;
mod symbolic;
mod tableau;
mod trace;
mod warnings;
mod worker;

pub use mep_verdicts::{CheckError, Delay, Property, PropertyKind};
pub use refinement::Refinement;
pub use trace::{Trace, Values};

use mep_base::diagnostics::InputError;
use mep_base::limits::Limits;
use mep_base::race::Threads;
use mep_base::source::Source;
use mep_verdicts::{Request, System, find_property};
use model::{Design, Question, Vocabulary};
use std::io::Read;
use std::path::Path;
use std::time::Instant;

pub type Verdict = mep_verdicts::Verdict<Trace>;
pub type Warning = mep_verdicts::Warning<Trace>;
pub type Event = mep_verdicts::Event<Trace, Certificate>;

/// No verdict on an SMV model is saved.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub enum Certificate {}

#[derive(Clone, Debug)]
pub struct Model {
    vocabulary: Vocabulary,
    design: Design,
    /// Whether a check ends by counting the reachable states, over all the variables.
    pub counts_states: bool,
}

impl Model {
    /// Reads a model from a stream or from bytes, as if they were the file `name`.
    pub fn read(name: impl AsRef<Path>, reader: impl Read) -> Result<Self, InputError> {
        let mut vocabulary = Vocabulary::default();
        let design = smv::read(Source::new(name.as_ref(), reader)?, &mut vocabulary)?;
        Ok(Self {
            vocabulary,
            design,
            counts_states: false,
        })
    }

    /// Decides the properties with the default settings. The time limit counts from `started`.
    /// No thread of the check is left when this returns, so a BDD operation that is under way at a limit is finished first.
    pub fn check(
        self,
        limits: &Limits,
        started: Instant,
        watch: impl FnMut(Event),
    ) -> Result<(), CheckError> {
        self.check_with(&Request::new(limits, started), watch)
    }

    /// Reads a model that is meant to refine this one. With no names `observed`, the shared variables are compared.
    pub fn refined_by(
        mut self,
        name: impl AsRef<Path>,
        reader: impl Read,
        observed: &[String],
    ) -> Result<Refinement, InputError> {
        let implementation = smv::read(Source::new(name.as_ref(), reader)?, &mut self.vocabulary)?;
        Refinement::new(self.vocabulary, [self.design, implementation], observed)
    }
}

impl System for Model {
    type Trace = Trace;
    type Certificate = Certificate;

    const ENGINES: &[&str] = &["bdd"];
    const FORMS: &[&str] = &[];

    fn properties(&self) -> Vec<Property> {
        let kind = |question| match question {
            Question::Ctl(_) => PropertyKind::Ctl,
            Question::Ltl(_) => PropertyKind::Ltl,
            Question::Invariant(_) => PropertyKind::Invariant,
            Question::ShortestDelay(_) | Question::LongestDelay(_) => PropertyKind::Compute,
        };
        let describe = |found: &model::Property| Property {
            kind: kind(found.question),
            text: found.text.clone(),
            name: found.name.clone(),
        };
        self.design.properties.iter().map(describe).collect()
    }

    fn select(&mut self, wanted: &[String]) -> Result<(), InputError> {
        let all = self.properties();
        let mut kept = Vec::new();
        for name in wanted {
            kept.push(self.design.properties[find_property(&all, name)?].clone());
        }
        self.design.properties = kept;
        Ok(())
    }

    fn check_promptly(
        self,
        request: &Request,
        watch: impl FnMut(Event),
    ) -> (Result<(), CheckError>, Threads) {
        worker::race(&request.limits, request.started, watch, move |worker| {
            checker::check(self.vocabulary, &self.design, self.counts_states, worker)
        })
    }

    fn verify(&self, _: usize, certificate: &Certificate) -> Result<bool, String> {
        match *certificate {}
    }
}

impl Refinement {
    /// Gives `watch` one verdict. A trace is a shortest run of the implementation that the specification cannot follow.
    pub fn check(
        self,
        limits: &Limits,
        started: Instant,
        watch: impl FnMut(Event),
    ) -> Result<(), CheckError> {
        self.check_promptly(limits, started, watch).0
    }

    /// Like [`check`](Self::check), but returns before the threads have stopped.
    pub fn check_promptly(
        self,
        limits: &Limits,
        started: Instant,
        watch: impl FnMut(Event),
    ) -> (Result<(), CheckError>, Threads) {
        worker::race(limits, started, watch, move |worker| self.decide(worker))
    }
}
