//! What a check has found so far, and what it still needs.

use super::agenda::Topic;
use super::warnings;
use crate::certificates::{Certificate, SavedRun, is_conclusive};
use crate::circuit::Translation;
use crate::model::{Design, Question, Vocabulary};
use crate::refutation::{OtherPaths, refutes};
use crate::run::{Run, failed_replay};
use crate::symbolic::jobs::Need;
use crate::symbolic::tasks::Needs;
use crate::trace::Trace;
use crate::{CheckError, Delay, Event, Verdict, waves};
use hashbrown::HashMap;
use mep_base::counters::Counters;
use mep_base::diagnostics::InputError;
use mep_verdicts::Request;
use std::sync::Arc;

/// What the questions are about.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub vocabulary: &'a Vocabulary,
    pub design: &'a Design,
    pub translation: &'a Translation,
}

struct Answer {
    verdict: Verdict,
    /// The events that come before it.
    evidence: Vec<Event>,
    /// Whether a shorter trace or a certificate is worth a short wait.
    is_provisional: bool,
}

enum Entry {
    Open,
    Answered(Answer),
    /// Its verdict or its refusal has been told.
    Told,
}

pub struct Ledger<'a> {
    subject: Subject<'a>,
    request: &'a Request,
    watch: &'a mut dyn FnMut(Event),
    pub topics: Vec<Topic>,
    pub needs: Arc<Needs>,
    /// By place. Verdicts are told in this order, in which traces are numbered.
    entries: Vec<Entry>,
    told: usize,
    traces: usize,
    /// The properties with no answer, and the count of states.
    open: usize,
    /// By task: no run of up to this many steps is bad.
    depths: HashMap<usize, usize>,
    /// By task, for a doubt that is resolved or a property with a truth value: whether there is such a run.
    has_run: HashMap<usize, bool>,
    checked_invariants: u64,
    unchecked_verdicts: u64,
}

fn is_asked(topic: Topic) -> bool {
    matches!(topic, Topic::Property { .. } | Topic::Count)
}

impl<'a> Ledger<'a> {
    pub fn new(
        subject: Subject<'a>,
        request: &'a Request,
        watch: &'a mut dyn FnMut(Event),
        topics: Vec<Topic>,
        places: usize,
    ) -> Self {
        let is_urgent = |&topic: &Topic| is_asked(topic) || places == 0;
        let needs = topics.iter().map(|topic| {
            if is_urgent(topic) {
                Need::Now
            } else {
                Need::Later
            }
        });
        Self {
            subject,
            request,
            watch,
            needs: Arc::new(Needs::new(needs)),
            entries: (0..places).map(|_| Entry::Open).collect(),
            told: 0,
            traces: 0,
            open: topics.iter().filter(|&&topic| is_asked(topic)).count(),
            topics,
            depths: HashMap::new(),
            has_run: HashMap::new(),
            checked_invariants: 0,
            unchecked_verdicts: 0,
        }
    }

    pub fn tell(&mut self, event: Event) {
        (self.watch)(event);
    }

    pub fn has_open_properties(&self) -> bool {
        self.open > 0
    }

    /// The tasks that are needed now.
    pub fn urgent(&self) -> impl Iterator<Item = usize> {
        (0..self.topics.len()).filter(|&task| self.needs.get(task) == Need::Now)
    }

    /// Whether it is a count, or in CTL.
    pub fn is_for_bdds(&self, task: usize) -> bool {
        match self.topics[task] {
            Topic::Property { index, .. } => !matches!(
                self.question(index),
                Question::Invariant(_) | Question::Ltl(_)
            ),
            topic => topic == Topic::Count,
        }
    }

    pub fn counters(&self) -> Counters {
        vec![
            ("checked invariants", self.checked_invariants),
            ("verdicts by BDDs alone", self.unchecked_verdicts),
        ]
    }

    fn question(&self, index: usize) -> Question {
        *self.subject.design.properties[index]
            .question
            .as_ref()
            .expect("it has a task")
    }

    fn is_wanted(&self, task: usize) -> bool {
        self.needs.get(task) != Need::Never
    }

    pub fn refuse(&mut self, place: usize, error: Arc<InputError>) {
        let is_own =
            |topic: &Topic| matches!(*topic, Topic::Property { place: own, .. } if own == place);
        if let Some(task) = self.topics.iter().position(is_own) {
            self.needs.set(task, Need::Never);
            self.set_premises(task, Need::Never);
            self.open -= 1;
        }
        self.entries[place] = Entry::Told;
        self.tell(Event::Refused(place, error));
    }

    /// A property's premises are the tasks right after it.
    fn premises(&self, task: usize) -> std::ops::Range<usize> {
        let later = self.topics[task + 1..].iter();
        task + 1
            ..task
                + 1
                + later
                    .take_while(|topic| matches!(topic, Topic::Premise { .. }))
                    .count()
    }

    fn set_premises(&self, task: usize, need: Need) {
        for premise in self
            .premises(task)
            .filter(|&premise| self.is_wanted(premise))
        {
            self.needs.set(premise, need);
        }
    }

    /// The tasks about the whole model are the last ones.
    fn doubt(&self, topic: Topic) -> Option<usize> {
        let mut last = (0..self.topics.len()).rev().take(4);
        last.find(|&task| self.topics[task] == topic)
    }

    pub fn holds_to(&mut self, task: usize, depth: usize) {
        if let Topic::Property { place, .. } = self.topics[task]
            && self.depths.get(&task).is_none_or(|&known| known < depth)
        {
            self.depths.insert(task, depth);
            self.remark(place, format!("it holds to depth {depth}"));
        }
    }

    pub fn is_being_checked(&mut self, task: usize) {
        if let Topic::Property { place, .. } = self.topics[task] {
            self.depths.insert(task, usize::MAX);
            self.remark(
                place,
                "the BDDs found an invariant, but its check has not ended".into(),
            );
        }
    }

    fn remark(&mut self, place: usize, text: String) {
        if let Entry::Open = self.entries[place] {
            self.tell(Event::Coverage(place, text));
        }
    }

    pub fn count(&mut self, task: usize, count: String) {
        self.needs.set(task, Need::Never);
        self.open -= 1;
        self.tell(Event::ReachableStates(count));
    }

    pub fn delay(&mut self, task: usize, delay: Delay) {
        if self.is_wanted(task) {
            self.unchecked_verdicts += 1;
            self.answer(task, Verdict::Delay(delay), Vec::new(), false);
        }
    }

    /// For a doubt, whose run is not shown.
    pub fn resolve(&mut self, task: usize, has_run: bool) {
        if self.is_wanted(task) {
            self.has_run.insert(task, has_run);
            self.needs.set(task, Need::Never);
        }
    }

    /// With no invariant, that rests on the BDDs.
    pub fn no_run(&mut self, task: usize, invariant: Option<&mep_circuits::Certificate>) {
        let Topic::Property { index, place } = self.topics[task] else {
            return self.resolve(task, false);
        };
        let is_known = self.has_run.get(&task) == Some(&false);
        if !self.is_wanted(task) || is_known && invariant.is_none() {
            return;
        }
        self.checked_invariants += u64::from(invariant.is_some());
        self.unchecked_verdicts += u64::from(invariant.is_none());
        self.unchecked_verdicts -= u64::from(is_known);
        let saved = invariant.filter(|_| self.request.wants_certificates);
        let saved =
            saved.map(|found| Event::Certificate(place, Certificate::Circuit(found.clone())));
        let could_be_saved =
            self.request.wants_certificates && !self.subject.translation.goals[index].is_empty();
        self.has_run.insert(task, false);
        self.set_premises(task, Need::Now);
        self.answer(
            task,
            Verdict::True,
            Vec::from_iter(saved),
            could_be_saved && invariant.is_none(),
        );
    }

    /// A run that the BDDs found in the task's cone. It is a shortest one where that matters.
    pub fn cone_run(&mut self, task: usize, run: &Run) -> Result<(), CheckError> {
        if !self.is_wanted(task) {
            return Ok(());
        }
        let Subject {
            vocabulary, design, ..
        } = self.subject;
        let run = run
            .completed(vocabulary, &design.machine)
            .ok_or_else(failed_replay)?;
        if self.topics[task] != Topic::DeadEnd {
            return self.refute(task, &run, None, true);
        }
        let trace = Trace::new(vocabulary, design, &run, "Dead End");
        self.tell(Event::Warning(warnings::dead_end(trace)));
        self.resolve(task, true);
        Ok(())
    }

    /// A trace that the circuit's checker has accepted.
    pub fn circuit_run(
        &mut self,
        task: usize,
        trace: mep_circuits::Trace,
    ) -> Result<(), CheckError> {
        let Topic::Property { index, .. } = self.topics[task] else {
            self.resolve(task, true);
            return Ok(());
        };
        let question = self.question(index);
        let is_invariant = matches!(question, Question::Invariant(_));
        let may_stop_short =
            trace.loop_start.is_none() && !is_invariant && !self.subject.design.machine.is_total();
        if may_stop_short || !self.is_wanted(task) {
            return Ok(());
        }
        let Subject {
            vocabulary,
            translation,
            ..
        } = self.subject;
        let run = translation.sequential.run(vocabulary, &trace, question);
        let earlier = trace.inputs.len().checked_sub(2);
        let is_shortest = !is_invariant || earlier <= self.depths.get(&task).copied();
        self.refute(task, &run, Some(trace), is_shortest)
    }

    fn refute(
        &mut self,
        task: usize,
        run: &Run,
        origin: Option<mep_circuits::Trace>,
        is_shortest: bool,
    ) -> Result<(), CheckError> {
        let Topic::Property { index, place } = self.topics[task] else {
            unreachable!("only a property is refuted");
        };
        let Subject {
            vocabulary, design, ..
        } = self.subject;
        let question = self.question(index);
        if !run.replays(vocabulary, &design.machine)
            || !refutes(vocabulary, run, question, OtherPaths::Granted)
        {
            return Err(failed_replay());
        }
        let mut evidence = Vec::new();
        if !is_shortest {
            evidence.push(Event::Explanation(
                place,
                "there may be a shorter trace".into(),
            ));
        }
        if self.request.form.is_some() {
            evidence.push(Event::Document(place, waves::vcd(vocabulary, design, run)));
        }
        if self.request.wants_certificates {
            let saved = match is_conclusive(vocabulary, design, run, question) {
                true => Some(Certificate::Run(SavedRun::new(
                    vocabulary,
                    &design.machine,
                    run,
                ))),
                false => origin
                    .map(|trace| Certificate::Circuit(mep_circuits::Certificate::Trace(trace))),
            };
            evidence.extend(saved.map(|saved| Event::Certificate(place, saved)));
        }
        let trace = Trace::new(vocabulary, design, run, question.trace_description());
        if self.has_run.insert(task, true) == Some(false) {
            return Err(CheckError::Bug(
                "the BDDs held a property true that has a trace".into(),
            ));
        }
        self.set_premises(task, Need::Never);
        let shown = [Topic::InitialState, Topic::FairRun];
        let shown = &shown[..if matches!(question, Question::Invariant(_)) {
            1
        } else {
            2
        }];
        for doubt in Vec::from_iter(shown.iter().filter_map(|&topic| self.doubt(topic))) {
            self.resolve(doubt, true);
        }
        self.answer(task, Verdict::False(trace), evidence, !is_shortest);
        Ok(())
    }

    fn answer(
        &mut self,
        task: usize,
        verdict: Verdict,
        evidence: Vec<Event>,
        is_provisional: bool,
    ) {
        let Topic::Property { index, place } = self.topics[task] else {
            unreachable!("only a property has a verdict");
        };
        // A failed invariant says nothing that the doubts could spoil.
        if !matches!(
            (&verdict, self.question(index)),
            (Verdict::False(_), Question::Invariant(_))
        ) {
            let doubts = [Topic::InitialState, Topic::FairRun, Topic::DeadEnd];
            for doubt in doubts.into_iter().filter_map(|topic| self.doubt(topic)) {
                self.needs.set(
                    doubt,
                    if self.is_wanted(doubt) {
                        Need::Now
                    } else {
                        Need::Never
                    },
                );
            }
        }
        if !is_provisional {
            self.needs.set(task, Need::Never);
        }
        self.open -= usize::from(matches!(self.entries[place], Entry::Open));
        self.entries[place] = Entry::Answered(Answer {
            verdict,
            evidence,
            is_provisional,
        });
    }

    /// Tells the verdicts whose turn has come, or at the end all that there are.
    pub fn tell_verdicts(&mut self, is_end: bool) {
        while let Some(entry) = self.entries.get_mut(self.told) {
            let is_settled = matches!(
                entry,
                Entry::Told
                    | Entry::Answered(Answer {
                        is_provisional: false,
                        ..
                    })
            );
            if !is_settled && !is_end {
                return;
            }
            if let Entry::Answered(mut answer) = std::mem::replace(entry, Entry::Told) {
                if let Verdict::False(trace) = &mut answer.verdict {
                    self.traces += 1;
                    trace.number = self.traces;
                }
                answer.evidence.into_iter().for_each(&mut self.watch);
                self.tell(Event::Verdict(self.told, answer.verdict));
            }
            self.told += 1;
        }
    }

    /// Whether it is still open if the model has any run of the kind that some true property speaks of.
    pub fn may_be_vacuous(&self) -> bool {
        let is_open = |topic| {
            self.doubt(topic)
                .is_some_and(|task| self.needs.get(task) == Need::Now)
        };
        self.has_run
            .iter()
            .any(|(&task, &has_run)| match self.topics[task] {
                Topic::Property { index, .. } if !has_run => {
                    let is_temporal = !matches!(self.question(index), Question::Invariant(_));
                    is_open(Topic::InitialState) || is_temporal && is_open(Topic::FairRun)
                }
                _ => false,
            })
    }

    pub fn tell_doubts(&mut self) {
        let has_no_run = |task| self.has_run.get(&task) == Some(&false);
        let mut found = Vec::new();
        if self.doubt(Topic::InitialState).is_some_and(has_no_run) {
            found.push(warnings::no_initial_state());
        } else if self.doubt(Topic::FairRun).is_some_and(has_no_run) {
            found.push(warnings::no_fair_run());
        } else {
            for task in (0..self.topics.len()).filter(|&task| has_no_run(task)) {
                if let Topic::Property { .. } = self.topics[task]
                    && let Some(premise) = self.premises(task).find(|&premise| has_no_run(premise))
                    && let Topic::Premise { index, premise } = self.topics[premise]
                {
                    found.push(warnings::idle_premise(
                        &self.subject.design.properties[index],
                        premise,
                    ));
                }
            }
            if self.open == 0 && self.may_be_vacuous() {
                found.push(warnings::no_run_found());
            }
        }
        found
            .into_iter()
            .map(Event::Warning)
            .for_each(&mut self.watch);
    }
}
