//! The BDD engine's part in a check. Its invariants go through the circuit's checker, like any other engine's.

use crate::CheckError;
use crate::circuit::Sequential;
use crate::symbolic::coroutine;
use crate::symbolic::guest::Turns;
use crate::symbolic::jobs::{Job, Need};
use crate::symbolic::tasks::{Finding, Needs, StateSet};
use mep_circuits::certify::Check;
use mep_circuits::race::{Guest, Host};
use mep_circuits::{Certificate, Circuit, Goal, Signal};
use std::sync::Arc;
use std::sync::mpsc::Sender;

/// The checker pauses after this much work.
const STRIDE: u64 = 100_000;

pub enum News {
    Found(Finding),
    /// The checker has been given an invariant for these tasks.
    Checking(Vec<usize>),
    Proved(Vec<usize>, Certificate),
    Failed(CheckError),
}

/// Passes on what the BDDs find.
#[derive(Clone)]
pub struct Certifier {
    pub sequential: Arc<Sequential>,
    /// By task.
    pub bad: Arc<[Option<Signal>]>,
    pub needs: Arc<Needs>,
    pub jobs: Sender<Job>,
    pub news: Sender<News>,
}

impl Certifier {
    pub fn receive(&self, finding: Finding) {
        let Finding::Invariant(tasks, states) = finding else {
            _ = self.news.send(News::Found(finding));
            return;
        };
        _ = self.news.send(News::Checking(tasks.clone()));
        let need = {
            let (needs, tasks) = (self.needs.clone(), tasks.clone());
            move || needs.greatest(&tasks)
        };
        let certifier = self.clone();
        _ = self.jobs.send(Job {
            need: Box::new(need),
            is_spare: false,
            work: Box::new(move || _ = certifier.news.send(certifier.certify(tasks, &states))),
        });
    }

    /// One induction serves for all the tasks.
    fn certify(&self, mut tasks: Vec<usize>, states: &StateSet) -> News {
        tasks.retain(|&task| self.needs.get(task) != Need::Never);
        let mut circuit = Circuit::clone(&self.sequential.circuit);
        let invariant =
            states.invariant(&circuit.graph, |variable| &self.sequential.codes[&variable]);
        let certificate = Certificate::Invariant(invariant);
        let bad = tasks
            .iter()
            .map(|&task| self.bad[task].expect("an invariant has a bad state"));
        let goal = Goal::Bad(circuit.graph.any(bad));
        let mut check = Check::new(&circuit, &goal, &certificate);
        loop {
            match check.run(STRIDE) {
                None => coroutine::pause(),
                Some(Ok(_)) => return News::Proved(tasks, certificate),
                Some(Err(why)) => {
                    let bug = format!("the BDDs' invariant was rejected: {why}");
                    return News::Failed(CheckError::Bug(bug));
                }
            }
        }
    }
}

/// Its messages only say that there may be news.
pub struct BddGuest {
    pub turns: Turns,
    pub news: Sender<News>,
    pub share: u64,
}

impl Guest<()> for BddGuest {
    fn name(&self) -> &'static str {
        "bdd"
    }

    fn share(&self) -> u64 {
        self.share
    }

    fn run(&mut self, _: u64, host: &Host<()>) -> Result<bool, String> {
        let has_more = self
            .turns
            .take(host.cancellation())
            .unwrap_or_else(|error| {
                _ = self.news.send(News::Failed(error));
                true
            });
        host.send(());
        Ok(has_more)
    }

    fn work(&self) -> u64 {
        self.turns.work
    }
}
