//! The model that is checked, and the replay of a counterexample on it.

use super::outbox::Answer;
use crate::certificates::{Certificate, SavedRun, is_conclusive};
use crate::circuit::Translation;
use crate::model::{Design, Question, Vocabulary};
use crate::refutation::{OtherPaths, refutes};
use crate::run::{Run, failed_replay};
use crate::trace::Trace;
use crate::{CheckError, Event, Verdict, waves};
use mep_verdicts::Request;

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub vocabulary: &'a Vocabulary,
    pub design: &'a Design,
    pub translation: &'a Translation,
    pub request: &'a Request,
}

pub struct Counterexample {
    pub run: Run,
    /// The circuit's trace, if a SAT engine found it.
    pub origin: Option<mep_circuits::Trace>,
    /// Whether a shortest one is promised, and this is not known to be one.
    pub may_be_long: bool,
}

impl Subject<'_> {
    /// The property must not be refused.
    pub fn question(self, index: usize) -> Question {
        let question = self.design.properties[index].question.as_ref();
        *question.expect("it has a task")
    }

    pub fn is_invariant(self, index: usize) -> bool {
        matches!(self.question(index), Question::Invariant(_))
    }

    /// The verdict, if the evaluator accepts the counterexample.
    pub fn refutation(
        self,
        index: usize,
        place: usize,
        found: Counterexample,
    ) -> Result<Answer, CheckError> {
        let Self {
            vocabulary, design, ..
        } = self;
        let question = self.question(index);
        let run = &found.run;
        if !run.replays(vocabulary, &design.machine)
            || !refutes(vocabulary, run, question, OtherPaths::Granted)
        {
            return Err(failed_replay());
        }
        let mut evidence = Vec::new();
        if found.may_be_long {
            evidence.push(Event::Explanation(
                place,
                "there may be a shorter trace".into(),
            ));
        }
        if self.request.form.is_some() {
            evidence.push(Event::Document(place, waves::vcd(vocabulary, design, run)));
        }
        if self.request.wants_certificates {
            if is_conclusive(vocabulary, design, run, question) {
                let saved = SavedRun::new(vocabulary, &design.machine, run);
                evidence.push(Event::Certificate(place, Certificate::Run(saved)));
            } else if let Some(trace) = found.origin {
                let saved = mep_circuits::Certificate::Trace(trace);
                evidence.push(Event::Certificate(place, Certificate::Circuit(saved)));
            }
        }
        let trace = Trace::new(vocabulary, design, run, question.trace_description());
        Ok(Answer {
            verdict: Verdict::False(trace),
            evidence,
            is_provisional: found.may_be_long,
        })
    }
}
