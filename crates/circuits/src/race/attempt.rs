//! One engine's attempt on one goal, up to the check of what it finds.

use super::schedule::{Method, View};
use super::subject::Subject;
use super::{Guest, Host, Submission, lasso};
use crate::engines::{Bmc, Engine, Ic3, Induction, Outcome, Simulation};
use crate::reduce::Reduced;
use crate::{Certificate, Goal, Monitor, Trace};
use mep_base::counters::Counters;
use std::sync::Arc;

/// Work that is spent at once on a check, and on shortening a trace, however easy the search was.
const CHECKING_ALLOWANCE: u64 = 30_000_000;
const SHORTENING_ALLOWANCE: u64 = 8_000_000;
const MAX_COUNT: usize = 1 << 12;

/// The check of a certificate.
pub(super) struct Checking {
    submission: Submission,
    /// The other engines wait until it has done this much work.
    priority: u64,
}

impl Checking {
    pub fn new<M>(goal: usize, certificate: Certificate, search_work: u64, host: &Host<M>) -> Self {
        Self {
            submission: host.submit(goal, certificate),
            priority: CHECKING_ALLOWANCE + 4 * search_work,
        }
    }

    /// False once it is over.
    pub fn run<M>(&mut self, work: u64, host: &Host<M>) -> Result<bool, String> {
        loop {
            if let Some(result) = host.advance(&mut self.submission, work) {
                return result
                    .map(|()| false)
                    .map_err(|why| format!("its evidence was rejected: {why}"));
            }
            if self.work() >= self.priority || host.cancellation().is_cancelled() {
                return Ok(true);
            }
        }
    }

    pub fn work(&self) -> u64 {
        self.submission.work()
    }
}

struct Running {
    subject: Arc<Subject>,
    reduced: Arc<Reduced>,
    engine: Box<dyn Engine>,
}

pub(super) struct Attempt {
    goal: usize,
    method: Method,
    /// For a counting monitor.
    count: Option<usize>,
    running: Option<Running>,
    checking: Option<Checking>,
    /// That of the engines that are gone.
    earlier_work: u64,
    counters: Counters,
}

impl Attempt {
    pub fn new(goal: usize, method: Method, view: View) -> Self {
        Self {
            goal,
            method,
            count: (view == View::Counting).then_some(0),
            running: None,
            checking: None,
            earlier_work: 0,
            counters: Counters::new(),
        }
    }

    fn start(&self, subject: Arc<Subject>) -> Running {
        let reduced = subject.best();
        let engine: Box<dyn Engine> = match self.method {
            Method::Simulation => Box::new(Simulation::new(reduced.clone())),
            Method::Bmc => Box::new(Bmc::new(reduced.network())),
            Method::Induction => Box::new(Induction::new(reduced.network())),
            Method::Ic3(options) => Box::new(Ic3::new(reduced.clone(), options)),
        };
        Running {
            subject,
            reduced,
            engine,
        }
    }

    /// The engine so far, or a new one if the circuit has shrunk enough to pay for that.
    fn resume<M>(&mut self, host: &Host<M>) -> Running {
        let Some(running) = self.running.take() else {
            let problem = &host.ledger.problem;
            return self.start(match self.count {
                Some(count) => {
                    Subject::with_monitor(problem, self.goal, Monitor::Count(count)).into()
                }
                None => host.ledger.subject(self.goal),
            });
        };
        let old = &running.reduced.netlist;
        let new = &running.subject.best().netlist;
        let has_shrunk = |new: usize, old: usize| 10 * new < 9 * old;
        if !has_shrunk(new.len(), old.len()) && !has_shrunk(new.latches.len(), old.latches.len()) {
            return running;
        }
        self.earlier_work += running.engine.work();
        self.start(running.subject)
    }

    fn search<M>(&self, engine: &mut dyn Engine, work: u64, host: &Host<M>) -> Option<Outcome> {
        let is_exact = self.count.is_none();
        let safe_steps = if is_exact {
            host.ledger.safe_steps(self.goal)
        } else {
            0
        };
        let until = engine.work() + work;
        let mut outcome = None;
        while outcome.is_none() && engine.work() < until {
            outcome = engine.step(safe_steps);
        }
        if is_exact && let Some(depth) = engine.safe_steps().checked_sub(1) {
            host.holds_to(self.goal, depth);
        }
        outcome
    }

    /// None if a counting monitor's run has no fair loop.
    fn refutation<M>(
        &mut self,
        reduced: &Reduced,
        mut trace: Trace,
        host: &Host<M>,
    ) -> Option<Trace> {
        let problem = &host.ledger.problem;
        if problem.shortens_traces && self.count.is_none() {
            trace = self.shorten(reduced, trace, host);
        }
        let trace = reduced.lift_trace(&trace);
        match &problem.goals[self.goal] {
            Goal::Bad(_) => Some(trace),
            justice => lasso::find(&problem.circuit, &problem.circuit.targets(justice), trace),
        }
    }

    /// False if it is too high to go on.
    fn raise_count(&mut self) -> Result<bool, String> {
        let count = self.count.as_mut().ok_or("its trace has no fair loop")?;
        *count = (2 * *count).max(1);
        Ok(*count <= MAX_COUNT)
    }

    /// A shortest trace, if bounded model checking finds one soon.
    fn shorten<M>(&mut self, reduced: &Reduced, trace: Trace, host: &Host<M>) -> Trace {
        let mut bmc = Bmc::new(reduced.network());
        let budget = SHORTENING_ALLOWANCE + self.earlier_work / 8;
        let safe_steps = host.ledger.safe_steps(self.goal);
        let mut outcome = None;
        while outcome.is_none()
            && safe_steps.max(bmc.safe_steps()) + 1 < trace.inputs.len()
            && bmc.work() < budget
            && !host.cancellation().is_cancelled()
        {
            outcome = bmc.step(safe_steps);
        }
        self.earlier_work += bmc.work();
        if let Some(depth) = bmc.safe_steps().checked_sub(1) {
            host.holds_to(self.goal, depth);
        }
        match outcome {
            Some(Outcome::Trace(shortest)) => shortest,
            _ => trace,
        }
    }
}

impl<Message> Guest<Message> for Attempt {
    fn name(&self) -> &'static str {
        self.method.name()
    }

    fn run(&mut self, work: u64, host: &Host<Message>) -> Result<bool, String> {
        if let Some(checking) = &mut self.checking {
            return checking.run(work, host);
        }
        if !host.is_open(self.goal) {
            return Ok(false);
        }
        let mut running = self.resume(host);
        let outcome = self.search(&mut *running.engine, work, host);
        self.counters = running.engine.counters();
        let Some(outcome) = outcome else {
            self.running = Some(running);
            return Ok(true);
        };
        let Running {
            subject,
            reduced,
            engine,
        } = running;
        self.earlier_work += engine.work();
        let certificate = match outcome {
            Outcome::GaveUp => return Ok(false),
            Outcome::Invariant(clauses, depth) => subject.proof(&reduced, clauses, depth),
            Outcome::Trace(trace) => match self.refutation(&reduced, trace, host) {
                Some(trace) => Certificate::Trace(trace),
                None => return self.raise_count(),
            },
        };
        let checking = Checking::new(self.goal, certificate, self.earlier_work, host);
        self.checking.insert(checking).run(work, host)
    }

    fn work(&self) -> u64 {
        self.earlier_work
            + self
                .running
                .as_ref()
                .map_or(0, |running| running.engine.work())
            + self.checking.as_ref().map_or(0, Checking::work)
    }

    fn counters(&self) -> Counters {
        self.counters.clone()
    }
}
