//! A check as a search of a race. It cannot pause, so it keeps its thread, and starts as many more as it may have.

mod inquiry;
mod unreached;

use crate::evidence::{Certificate, Trace, chart, replay};
use crate::program::{Goal, Program};
use crate::search::Gauges;
use crate::{Event, Settings};
use inquiry::Inquiry;
use mep_base::counters::Counters;
use mep_base::race::{Portfolio, Progress, Race, Reporter, Schedule, Search, Threads, lock};
use mep_verdicts::{CheckError, Request, Verdict};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

/// With several searches to do, each first gets so many states, so that a long one does not hold up an easy one.
const QUICK_STATES: u64 = 100_000;
/// The race's units of work for one transition.
const TRANSITION_WORK: u64 = 5;

enum Message {
    Event(Event),
    End(Result<(), CheckError>),
}

/// What a check's threads share with its caller.
pub struct Check {
    program: Program,
    goals: Vec<Goal>,
    settings: Settings,
    request: Request,
    gauges: Gauges,
    ledger: Mutex<Ledger>,
}

#[derive(Default)]
struct Ledger {
    is_settled: Vec<bool>,
    /// The properties of the present search.
    present: Vec<usize>,
    /// Of the searches that have ended.
    states: u64,
    transitions: u64,
    depth: u64,
    /// A counterexample that the interpreter rejected.
    bug: Option<String>,
}

#[derive(Clone)]
struct Entrant(Arc<Check>);

impl Portfolio for Entrant {
    type Strategy = &'static str;
    type Evidence = Message;

    fn start(&self, _: &&'static str, _: u64) -> Box<dyn Search<Message>> {
        Box::new(self.clone())
    }
}

impl Search<Message> for Entrant {
    fn run(&mut self, _: u64, reporter: &Reporter<Message>) -> Progress<Message> {
        Progress::Decided(Message::End(self.0.decide(reporter)))
    }

    fn work(&self) -> u64 {
        0
    }
}

pub fn run(
    program: Program,
    goals: Vec<Goal>,
    settings: Settings,
    request: &Request,
    mut watch: impl FnMut(Event),
) -> (Result<(), CheckError>, Threads) {
    let ledger = Ledger {
        is_settled: vec![false; goals.len()],
        ..Ledger::default()
    };
    let check = Arc::new(Check {
        program,
        goals,
        settings,
        request: request.clone(),
        gauges: Gauges::default(),
        ledger: Mutex::new(ledger),
    });
    let schedule = Schedule::equal(vec!["explicit"]);
    let mut race = Race::start(Entrant(check.clone()), schedule, request.race_settings());
    let end = loop {
        match race.next(|_| watch(Event::Progress(check.counters()))) {
            Ok(Message::Event(event)) => watch(event),
            Ok(Message::End(end)) => break end,
            Err(reason) => break Err(CheckError::Stopped(reason)),
        }
    };
    let mut summary = race.finish();
    for event in check.coverage() {
        watch(event);
    }
    watch(Event::Progress(check.counters()));
    let bug = summary.bugs.pop().or(lock(&check.ledger).bug.take());
    (
        bug.map_or(end, |bug| Err(CheckError::Bug(bug))),
        summary.threads,
    )
}

impl Check {
    fn decide(&self, reporter: &Reporter<Message>) -> Result<(), CheckError> {
        let mut inquiries = Inquiry::all(self, reporter);
        if inquiries.len() > 1 {
            for inquiry in &mut inquiries {
                inquiry.pursue(QUICK_STATES)?;
            }
        }
        inquiries
            .iter_mut()
            .try_for_each(|inquiry| inquiry.pursue(u64::MAX))
    }

    fn counters(&self) -> Counters {
        let ledger = lock(&self.ledger);
        vec![
            ("states", ledger.states + self.gauges.states.load(Relaxed)),
            (
                "transitions",
                ledger.transitions + self.gauges.transitions.load(Relaxed),
            ),
            ("depth", ledger.depth.max(self.gauges.depth.load(Relaxed))),
        ]
    }

    /// What the present search has shown so far. Only a verdict is more than a remark.
    fn coverage(&self) -> Vec<Event> {
        let states = self.gauges.states.load(Relaxed);
        let depth = self.gauges.depth.load(Relaxed);
        let mut text = format!("no violation was found in {states} states, to depth {depth}");
        if let Some(bytes) = self.settings.bitstate_bytes {
            let bits = bytes as f64 * 8.0 / states.max(1) as f64;
            text += &format!(
                "; the table had {bits:.1} bits for each, and states may have been missed"
            );
        }
        let ledger = lock(&self.ledger);
        let open = ledger
            .present
            .iter()
            .filter(|&&property| !ledger.is_settled[property]);
        open.map(|&property| Event::Coverage(property, text.clone()))
            .collect()
    }

    /// Resets the gauges for a search. The counts of one that is to be repeated are not kept.
    fn begin_search(&self, properties: &[usize], keeps_counts: bool) {
        let mut ledger = lock(&self.ledger);
        let [states, transitions, depth] = [
            &self.gauges.states,
            &self.gauges.transitions,
            &self.gauges.depth,
        ]
        .map(|gauge| gauge.swap(0, Relaxed));
        if keeps_counts {
            ledger.states += states;
            ledger.transitions += transitions;
            ledger.depth = ledger.depth.max(depth);
        }
        ledger.present = properties.to_vec();
    }

    fn transitions_left(&self) -> u64 {
        let limit = self
            .request
            .work_limit
            .map_or(u64::MAX, |work| work / TRANSITION_WORK);
        limit.saturating_sub(lock(&self.ledger).transitions)
    }

    fn is_settled(&self, property: usize) -> bool {
        lock(&self.ledger).is_settled[property]
    }

    fn settle(&self, property: usize, event: Event, reporter: &Reporter<Message>) {
        lock(&self.ledger).is_settled[property] = true;
        reporter.report(Message::Event(event));
    }

    /// Gives the verdict, if the interpreter accepts one of the candidates.
    fn refute(&self, property: usize, candidates: Vec<Certificate>, reporter: &Reporter<Message>) {
        let mut rejections = Vec::new();
        for certificate in candidates {
            match replay(&self.program, &self.goals[property], &certificate) {
                Ok(trace) => return self.publish(property, certificate, trace, reporter),
                Err(why) => rejections.push(why),
            }
        }
        lock(&self.ledger).bug = Some(format!("a trace was rejected: {}", rejections.join("; ")));
    }

    fn publish(
        &self,
        property: usize,
        mut certificate: Certificate,
        trace: Trace,
        reporter: &Reporter<Message>,
    ) {
        if self.request.wants_certificates {
            certificate.steps.truncate(trace.steps.len());
            reporter.report(Message::Event(Event::Certificate(property, certificate)));
        }
        if self.request.form.is_some() {
            reporter.report(Message::Event(Event::Document(property, chart(&trace))));
        }
        self.settle(
            property,
            Event::Verdict(property, Verdict::False(trace)),
            reporter,
        );
    }
}
