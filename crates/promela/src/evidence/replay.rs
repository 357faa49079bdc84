//! The checker of counterexamples. It runs them on the interpreter, and rejects whatever does not show its property false.

use super::lasso::satisfies;
use super::trace::{Trace, TraceStep};
use super::{Certificate, Choice};
use crate::interpreter::{Interpreter, Move, State};
use crate::program::{Claim, Expression, Formula, Goal, Marks, Proctype, Program};
use hashbrown::HashMap;

/// Gives the trace, or else why the certificate is rejected.
pub fn replay(program: &Program, goal: &Goal, certificate: &Certificate) -> Result<Trace, String> {
    let interpreter = Interpreter { program };
    let mut run = Run {
        interpreter,
        certificate,
        state: interpreter.start()?,
        steps: Vec::new(),
        round: None,
    };
    let conclusion = match goal {
        Goal::Assertions => run.find_failure()?,
        Goal::EndStates => run.find_deadlock()?,
        Goal::Claim(Claim::Formula(formula)) => run.refute(formula)?,
        Goal::Claim(Claim::Never(claim)) => run.follow(claim)?,
    };
    Ok(Trace {
        steps: run.steps,
        loop_start: run.round.map(|round| round.first_step),
        conclusion,
    })
}

struct Run<'a> {
    interpreter: Interpreter<'a>,
    certificate: &'a Certificate,
    state: State,
    /// One for each of the certificate's that has been taken.
    steps: Vec<TraceStep>,
    round: Option<Round>,
}

/// The loop, as far as it has been run.
struct Round {
    first_step: usize,
    first_state: State,
    /// The processes that have been enabled throughout, and have not moved.
    neglected: Vec<usize>,
}

impl Run<'_> {
    fn next_choice(&self) -> Option<Choice> {
        self.certificate.steps.get(self.steps.len()).copied()
    }

    fn reject<T>(&self, why: &str) -> Result<T, String> {
        Err(format!("after {} steps, {why}", self.steps.len()))
    }

    fn is_stuck(&self) -> bool {
        self.interpreter.moves(&self.state).list.is_empty()
    }

    /// Takes the next step, which must be a process's.
    fn step(&mut self) -> Result<&TraceStep, String> {
        let moves = self.interpreter.moves(&self.state);
        let chosen = match self.next_choice() {
            Some(Choice::Process(chosen)) if moves.list.contains(&chosen) => chosen,
            _ => return self.reject("the trace has no step that a process can take"),
        };
        if let Some(round) = &mut self.round {
            let is_enabled = |pid: usize| moves.list.iter().any(|other| other.process == pid);
            let takes_part = |pid| {
                chosen.process == pid || chosen.receiver.is_some_and(|(other, _)| other == pid)
            };
            let is_seen = self.state.is_visible();
            round
                .neglected
                .retain(|&pid| !takes_part(pid) && (is_enabled(pid) || !is_seen));
        }
        self.steps.push(TraceStep::take(
            self.interpreter,
            &mut self.state,
            &moves,
            chosen,
        ));
        Ok(&self.steps[self.steps.len() - 1])
    }

    /// Goes on to the next state that claims see.
    fn advance(&mut self) -> Result<(), String> {
        loop {
            if self.step()?.fault.is_some() {
                return self.reject("a run-time error has ended the run");
            }
            if self.state.is_visible() {
                return Ok(());
            }
        }
    }

    /// The step that fails may be left out of the certificate.
    fn find_failure(&mut self) -> Result<String, String> {
        while self.next_choice().is_some() {
            if let Some(failure) = self.step()?.trouble() {
                return Ok(failure);
            }
        }
        let moves = self.interpreter.moves(&self.state);
        let attempt = |&chosen: &Move| {
            TraceStep::take(self.interpreter, &mut self.state.clone(), &moves, chosen)
        };
        let mut attempts = moves.list.iter().map(attempt);
        let Some((failure, step)) = attempts.find_map(|step| Some((step.trouble()?, step))) else {
            return self.reject("no assertion has failed");
        };
        self.steps.push(step);
        Ok(failure)
    }

    fn find_deadlock(&mut self) -> Result<String, String> {
        while self.next_choice().is_some() {
            self.advance()?;
        }
        if !self.is_stuck() || self.interpreter.unfinished(&self.state).is_empty() {
            return self.reject("the run is not in an invalid end state");
        }
        Ok(super::trace::ending(self.interpreter, &self.state))
    }

    /// Is called at each state that claims see. True if the loop starts here.
    fn may_start_loop(&mut self) -> bool {
        let starts = self.round.is_none() && self.certificate.loop_start == Some(self.steps.len());
        if starts {
            self.round = Some(Round {
                first_step: self.steps.len(),
                first_state: self.state.clone(),
                neglected: (0..self.state.process_count()).collect(),
            });
        }
        starts
    }

    /// A counter that affects nothing need not come back to its value.
    fn close_loop<'e>(
        &self,
        watched: impl Iterator<Item = &'e Expression>,
    ) -> Result<String, String> {
        let relevant = self.interpreter.program.relevant(watched);
        let essence = |state| self.interpreter.projected(state, &relevant);
        let Some(round) = self
            .round
            .as_ref()
            .filter(|round| essence(&round.first_state) == essence(&self.state))
        else {
            return self.reject("the loop does not close");
        };
        if self.is_stuck() {
            let ending = super::trace::ending(self.interpreter, &self.state);
            return Ok(format!("the last state repeats for ever, since {ending}"));
        }
        if round.first_step == self.steps.len() {
            return self.reject("the loop has no step");
        }
        if self.certificate.is_fair && !round.neglected.is_empty() {
            return self.reject("the loop is not fair");
        }
        Ok("the loop repeats for ever".into())
    }

    fn refute(&mut self, formula: &Formula) -> Result<String, String> {
        let mut atoms = Atoms::new(formula);
        let mut states = 0;
        let mut loop_start = None;
        loop {
            if self.may_start_loop() {
                loop_start = Some(states);
            }
            let fault = atoms.observe(self.interpreter, &self.state);
            states += 1;
            if self.next_choice().is_some() {
                self.advance()?;
            } else if let (Some(fault), None) = (fault, self.certificate.loop_start) {
                return Ok(format!("the formula meets a run-time error: {fault}"));
            } else {
                break;
            }
        }
        let (length, loop_start, conclusion) = match loop_start {
            Some(start) => (
                (states - 1).max(start + 1),
                start,
                self.close_loop(atoms.values.keys().copied())?,
            ),
            None if self.is_stuck() => {
                let ending = super::trace::ending(self.interpreter, &self.state);
                (
                    states,
                    states - 1,
                    format!("the formula is false, and {ending}"),
                )
            }
            // One more state, of which nothing is known, stands for all that may follow.
            None => (
                states + 1,
                states,
                "the formula is false, however the run goes on".into(),
            ),
        };
        let truth = |atom: &Expression, at: usize| *atoms.values[atom].get(at)?;
        if !satisfies(&formula.negated(), length, loop_start, &truth) {
            return self.reject("the formula is not false");
        }
        Ok(conclusion)
    }

    /// The claim and the system take turns, the claim first.
    fn follow(&mut self, claim: &Proctype) -> Result<String, String> {
        let mut location = 0;
        let mut first_location = None;
        let mut is_accepting = false;
        loop {
            if self.may_start_loop() {
                first_location = Some(location);
                is_accepting = false;
            }
            is_accepting |= claim.locations[location].marks.contains(Marks::ACCEPT)
                || self.interpreter.has_mark(&self.state, Marks::ACCEPT);
            if self.next_choice().is_none() && self.round.is_some() {
                break;
            }
            if let Some(violation) = self.move_claim(claim, &mut location)? {
                self.round = None;
                return Ok(violation);
            }
            if !self.is_stuck() {
                self.advance()?;
            }
        }
        let has_steps = self.certificate.loop_start < Some(self.steps.len());
        if !is_accepting || !has_steps || first_location != Some(location) {
            return self.reject("the claim is not in an accepting loop");
        }
        self.close_loop(claim.expressions())
    }

    /// One turn of the claim. Gives the violation, if it finds one. A step that fails may be left out of the certificate.
    fn move_claim(
        &mut self,
        claim: &Proctype,
        location: &mut usize,
    ) -> Result<Option<String>, String> {
        let interpreter = self.interpreter;
        let mut executable = interpreter.claim_edges(&self.state, claim, *location);
        while !claim.is_final(*location) {
            let edges = &claim.locations[*location].edges;
            let faults = |&index: &usize| {
                let (effects, _) =
                    interpreter.take_claim(&mut self.state.clone(), claim, edges[index]);
                effects.fault.is_some()
            };
            let index = match self.next_choice() {
                Some(Choice::Claim { claim }) => executable.contains(&claim).then_some(claim),
                Some(Choice::Process(_)) => None,
                None => executable.iter().copied().find(faults),
            };
            let Some(index) = index else {
                return self.reject("the trace has no step that the claim can take");
            };
            let (step, last) =
                TraceStep::take_claim(interpreter, &mut self.state, claim, edges[index]);
            let trouble = step.trouble();
            self.steps.push(step);
            *location = last.target;
            executable = interpreter.claim_edges(&self.state, claim, *location);
            let goes_on = claim.is_final(*location) || last.holds && !executable.is_empty();
            if trouble.is_some() || !goes_on {
                return Ok(trouble);
            }
        }
        Ok(Some("the claim reaches its end".into()))
    }
}

/// The atoms of a formula, with their values in the states so far.
struct Atoms<'a> {
    values: HashMap<&'a Expression, Vec<Option<bool>>>,
}

impl<'a> Atoms<'a> {
    fn new(formula: &'a Formula) -> Self {
        let atoms = formula.parts().into_iter().filter_map(|part| match part {
            Formula::Atom(atom, _) => Some((atom, Vec::new())),
            _ => None,
        });
        Self {
            values: atoms.collect(),
        }
    }

    /// Gives a run-time error, if an atom meets one.
    fn observe(&mut self, interpreter: Interpreter, state: &State) -> Option<String> {
        let mut faults = Vec::new();
        for (atom, values) in &mut self.values {
            values.push(
                interpreter
                    .holds(state, atom)
                    .map_err(|fault| faults.push(fault))
                    .ok(),
            );
        }
        faults.into_iter().min()
    }
}
