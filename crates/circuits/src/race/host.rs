//! What the engines of a race know together, and their way to report.

use super::subject::Subject;
use super::{Finding, Problem};
use crate::Certificate;
use crate::certify::Check;
use mep_base::race::{Cancellation, Reporter, lock};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

pub(super) struct Ledger {
    pub problem: Problem,
    /// By goal: no run with up to this many states refutes it.
    safe_steps: Vec<AtomicUsize>,
    /// By goal, from the first engine that asks for it until the goal is closed.
    subjects: Vec<Mutex<Option<Arc<Subject>>>>,
}

impl Ledger {
    pub fn new(problem: Problem) -> Self {
        Self {
            safe_steps: problem.goals.iter().map(|_| 0.into()).collect(),
            subjects: problem.goals.iter().map(|_| Mutex::default()).collect(),
            problem,
        }
    }

    pub fn safe_steps(&self, goal: usize) -> usize {
        self.safe_steps[goal].load(Relaxed)
    }

    pub fn subject(&self, goal: usize) -> Arc<Subject> {
        let make = || Arc::new(Subject::exact(&self.problem, goal));
        lock(&self.subjects[goal]).get_or_insert_with(make).clone()
    }
}

/// An engine's line to the race.
pub struct Host<'a, Message> {
    pub(super) ledger: &'a Arc<Ledger>,
    pub(super) reporter: &'a Reporter<Finding<Message>>,
}

impl<Message> Host<'_, Message> {
    /// Whether the goal still needs a verdict.
    pub fn is_open(&self, goal: usize) -> bool {
        !self.ledger.problem.closed[goal].load(Relaxed)
    }

    /// Stops all work on the goal. True if it was open, so that the caller owes the verdict.
    pub fn close(&self, goal: usize) -> bool {
        let was_open = !self.ledger.problem.closed[goal].swap(true, Relaxed);
        *lock(&self.ledger.subjects[goal]) = None;
        was_open
    }

    /// Notes that no run of up to this many transitions refutes the goal.
    pub fn holds_to(&self, goal: usize, depth: usize) {
        if self.ledger.safe_steps[goal].fetch_max(depth + 1, Relaxed) <= depth {
            self.reporter.report(Finding::Depth(goal, depth));
        }
    }

    /// Has the checker look at a certificate. Pass it to [`advance`](Self::advance) until that gives a result.
    pub fn submit(&self, goal: usize, certificate: Certificate) -> Submission {
        let problem = &self.ledger.problem;
        Submission {
            goal,
            check: Check::new(&problem.circuit, &problem.goals[goal], &certificate),
            certificate: Some(certificate),
        }
    }

    /// None if the check takes more work than this. An accepted certificate closes its goal, and is reported.
    pub fn advance(&self, submission: &mut Submission, work: u64) -> Option<Result<(), String>> {
        if !self.is_open(submission.goal) {
            return Some(Ok(()));
        }
        Some(submission.check.run(work)?.map(|_| {
            if let Some(certificate) = submission.certificate.take()
                && self.close(submission.goal)
            {
                let finding = Finding::Decided(submission.goal, certificate);
                self.reporter.report(finding);
            }
        }))
    }

    pub fn send(&self, message: Message) {
        self.reporter.report(Finding::Guest(message));
    }

    pub fn cancellation(&self) -> &Cancellation {
        self.reporter.cancellation()
    }
}

/// A certificate that is being checked.
pub struct Submission {
    goal: usize,
    certificate: Option<Certificate>,
    check: Check,
}

impl Submission {
    pub fn work(&self) -> u64 {
        self.check.work()
    }
}
