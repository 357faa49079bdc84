//! Ever deeper sweeps of one goal's circuit. The engines move to each result.

use super::attempt::Checking;
use super::{Guest, Host};
use crate::Signal;
use crate::reduce::Sweep;

/// The depth of each sweep's induction, and whether it merges gates as well as latches.
const STAGES: [(usize, bool); 4] = [(1, false), (1, true), (2, true), (4, true)];

pub(super) struct Reduction {
    goal: usize,
    stage: usize,
    sweep: Option<Sweep>,
    checking: Option<Checking>,
    /// That of the stages that are over.
    earlier_work: u64,
}

impl Reduction {
    pub fn new(goal: usize) -> Self {
        Self {
            goal,
            stage: 0,
            sweep: None,
            checking: None,
            earlier_work: 0,
        }
    }

    /// A deep sweep seldom pays, so its work is counted once for each step, and it gets less time.
    fn stage_work(&self) -> u64 {
        let counted = |sweep: &Sweep| sweep.work() * STAGES[self.stage].0 as u64;
        self.sweep.as_ref().map_or(0, counted)
    }
}

impl<Message> Guest<Message> for Reduction {
    fn name(&self) -> &'static str {
        "sweep"
    }

    fn run(&mut self, work: u64, host: &Host<Message>) -> Result<bool, String> {
        if let Some(checking) = &mut self.checking {
            return checking.run(work, host);
        }
        let Some(&(depth, merges_gates)) =
            STAGES.get(self.stage).filter(|_| host.is_open(self.goal))
        else {
            return Ok(false);
        };
        let subject = host.ledger.subject(self.goal);
        let start = || Sweep::new(subject.best(), depth, merges_gates);
        let sweep = self.sweep.get_or_insert_with(start);
        let Some(reduced) = sweep.run(work) else {
            return Ok(true);
        };
        self.earlier_work += self.stage_work();
        self.sweep = None;
        self.stage += 1;
        if reduced.netlist.bad == Signal::FALSE {
            let proof = subject.proof(&reduced, Vec::new(), 0);
            let checking = Checking::new(self.goal, proof, self.earlier_work, host);
            return self.checking.insert(checking).run(work, host);
        }
        subject.improve(reduced);
        Ok(true)
    }

    fn work(&self) -> u64 {
        self.earlier_work + self.stage_work() + self.checking.as_ref().map_or(0, Checking::work)
    }
}
