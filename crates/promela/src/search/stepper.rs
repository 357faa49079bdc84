//! The successors of a state: a turn of the claim, and then one of the system, with the reduction and fairness.

use crate::machine::{Entries, Findings, Machine, Reduction, States, Vm};
use crate::program::Marks;
use mep_base::race::Cancellation;

/// A longer run of independent steps is taken for an endless one.
const LONGEST_CHASE: usize = 1 << 12;

pub struct Stepper<'a> {
    pub vm: Box<Vm<'a>>,
    machine: &'a Machine,
    processes_accept: bool,
    after_claim: States,
    before_chase: States,
    chased: States,
}

impl<'a> Stepper<'a> {
    pub fn new(
        machine: &'a Machine,
        processes_accept: bool,
        cancellation: &'a Cancellation,
    ) -> Self {
        let states = || States::new(machine.width());
        Self {
            vm: Vm::new(machine, cancellation),
            machine,
            processes_accept,
            after_claim: states(),
            before_chase: states(),
            chased: states(),
        }
    }

    pub fn is_accepting(&self, state: &[u8]) -> bool {
        let machine = self.machine;
        machine.is_between_rounds(state)
            && (machine.is_claim_accepting(state)
                || self.processes_accept && machine.has_process_at(Marks::ACCEPT, state))
    }

    /// Adds them to `out`. All else that it meets is among the machine's findings.
    #[inline]
    pub fn expand(&mut self, state: &[u8], out: &mut States) {
        self.vm.load(state);
        if self.machine.has_claim() {
            self.expand_with_claim(state, out);
        } else if !self.move_system(out) && !self.machine.is_valid_end(state) {
            self.vm.findings |= Findings::INVALID_END;
        }
    }

    fn expand_with_claim(&mut self, state: &[u8], out: &mut States) {
        let failures = Findings::FAILED_ASSERTION | Findings::FAULT;
        let earlier = std::mem::take(&mut self.vm.findings);
        self.after_claim.clear();
        self.vm.expand(Entries::Claim, &mut self.after_claim);
        let own = self.vm.findings;
        self.vm.findings = earlier | (own - failures);
        if own.intersects(failures) {
            self.vm.findings |= Findings::VIOLATED_CLAIM;
            return;
        }
        let mut logs = self.take_logs(0);
        for index in 0..self.after_claim.len() {
            self.vm.load(self.after_claim.get(index));
            self.resume_log(logs.next());
            if self.machine.options.is_fair {
                self.vm.pass_turn(self.is_accepting(state));
            }
            // A run that has ended repeats its last state.
            if !self.move_system(out) {
                out.push(self.vm.state());
                self.vm.log_successor();
            }
        }
    }

    /// False if no process can move.
    #[inline]
    fn move_system(&mut self, out: &mut States) -> bool {
        match self.machine.reduction {
            Reduction::None => self.vm.expand(Entries::All, out),
            Reduction::Acyclic => {
                self.vm.expand(Entries::Ample, out) || self.vm.expand(Entries::All, out)
            }
            Reduction::Chasing => self.vm.expand(Entries::Ample, out) || self.expand_and_chase(out),
        }
    }

    /// After each step, takes independent ones for as long as there is no choice (Nalumasu and Gopalakrishnan, 2002).
    /// This may go round loops, since it only follows a state where all processes had their chance.
    fn expand_and_chase(&mut self, out: &mut States) -> bool {
        self.before_chase.clear();
        let has_moved = self.vm.expand(Entries::All, &mut self.before_chase);
        let mut logs = self.take_logs(out.len());
        for index in 0..self.before_chase.len() {
            self.vm.load(self.before_chase.get(index));
            self.resume_log(logs.next());
            if (0..LONGEST_CHASE).all(|_| self.chase(out)) {
                self.vm.findings |= Findings::ENDLESS_CHASE;
            }
            out.push(self.vm.state());
            self.vm.log_successor();
        }
        has_moved
    }

    /// Takes one independent step, if there is just one.
    fn chase(&mut self, out: &States) -> bool {
        self.chased.clear();
        self.vm.expand(Entries::Chased, &mut self.chased);
        let mut logs = self.take_logs(out.len());
        let is_forced = self.chased.len() == 1;
        if is_forced {
            self.vm.load(self.chased.get(0));
            self.resume_log(logs.next());
        }
        is_forced
    }

    /// Those of the successors from this one on, which were only intermediate.
    fn take_logs(&mut self, first: usize) -> std::vec::IntoIter<Vec<u32>> {
        let logs = self.vm.logs.as_mut();
        logs.map_or(Vec::new(), |logs| logs.of_successors.split_off(first))
            .into_iter()
    }

    fn resume_log(&mut self, log: Option<Vec<u32>>) {
        if let (Some(logs), Some(log)) = (&mut self.vm.logs, log) {
            logs.present = log;
        }
    }
}
