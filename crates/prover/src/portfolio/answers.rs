//! Answers to a query. A search goes on after each proof, and the kernel checks each.

use super::known_answers::KnownAnswers;
use super::restriction::{Query, Restriction};
use super::{EngineFactory, Limits, Strategy};
use crate::engines::Progress;
use crate::engines::prolog::Program;
use mep_kernel::check::{self as kernel, Proof};
use mep_kernel::logic::{Answer, Derivation, Origin, Problem, Term};
use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::{Arc, mpsc};
use std::time::Instant;

/// Nothing here may drop a solution because another one will do.
const ENUMERATION: &str = "tableau:unfold=none,solve=false,subsume=false,subsumption=false,failures=false,folding=none,order=written";
/// The tableau's answers are more general than another engine's, so it has this much work before the first proof's
/// counts. Its own vague answers wait as long.
const HEAD_START: u64 = 3_000_000;
const STRIDE: u64 = 100_000;
/// Each alternative that is tried by itself costs a short search.
const MAX_TRIED: usize = 6;

/// Answers to the query that `proof` refutes, of which none follows from an earlier one. Definite ones in the
/// input's own terms are preferred. The search starts when the first is asked for, and ends when it is exhausted
/// or a limit, counted from `started`, is reached.
pub fn find_answers<'a>(
    problem: &'a Arc<Problem>,
    proof: &'a Proof,
    limits: &'a Limits,
    started: Instant,
) -> Answers<'a> {
    Answers {
        problem,
        proof,
        limits,
        started,
        phase: Phase::Unasked,
        waiting: VecDeque::new(),
        messages: None,
        known: KnownAnswers::default(),
        first_proof: None,
        warnings: Vec::new(),
    }
}

/// See [`find_answers`].
pub struct Answers<'a> {
    problem: &'a Arc<Problem>,
    proof: &'a Proof,
    limits: &'a Limits,
    started: Instant,
    phase: Phase,
    /// Those that the head start holds back.
    waiting: VecDeque<Proved<'a>>,
    messages: Option<mpsc::Receiver<Message>>,
    known: KnownAnswers,
    first_proof: Option<Cow<'a, Proof>>,
    warnings: Vec<String>,
}

#[derive(PartialEq)]
enum Phase {
    Unasked,
    HeadStart,
    Enumeration,
    NoQuery,
}

struct Proved<'a> {
    answer: Answer,
    proof: Cow<'a, Proof>,
}

enum Message {
    Found(Box<Proved<'static>>),
    /// The work so far.
    Searching(u64),
    Warning(String),
}

/// Whether the value names something that the input only says exists.
fn has_witness(answer: &Answer, value: Term) -> bool {
    let mut found = false;
    answer.terms.visit_symbols(value, |symbol| {
        found |= matches!(
            answer.signature[symbol].origin,
            Origin::Skolem | Origin::Definition
        );
    });
    found
}

impl<'a> Proved<'a> {
    fn of(problem: &Problem, proof: Cow<'a, Proof>) -> Option<Self> {
        let answer = Answer::of(problem, proof.derivation())?;
        Some(Self { answer, proof })
    }

    fn has_witnesses(&self) -> bool {
        let mut bindings = self.answer.alternatives.iter().flatten();
        bindings.any(|&(_, value)| has_witness(&self.answer, value))
    }

    /// A lesser one is preferred.
    fn vagueness(&self) -> (bool, usize) {
        (self.has_witnesses(), self.answer.alternatives.len())
    }

    fn is_vague(&self) -> bool {
        self.vagueness() > (false, 1)
    }
}

impl<'a> Answers<'a> {
    /// Why answers may be missing: a proof that the kernel rejected, or a LOP program's error.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The proof of the first answer, once that has been given.
    pub fn first_proof(&self) -> Option<&Proof> {
        self.first_proof.as_deref()
    }

    fn start(&mut self) {
        let own = Proved::of(self.problem, Cow::Borrowed(self.proof));
        self.phase = match own {
            None => Phase::NoQuery,
            // A second run would begin with the same answer.
            Some(_) if self.problem.program.is_some() => Phase::Enumeration,
            Some(_) => Phase::HeadStart,
        };
        self.waiting.extend(own);
    }

    /// None once the search has ended.
    fn receive(&mut self) -> Option<Message> {
        self.limits.check(self.started).ok()?;
        let messages = self.messages.get_or_insert_with(|| {
            // With no room in the channel, the search waits for its reader and ends when that has gone.
            let (sender, receiver) = mpsc::sync_channel(0);
            let problem = self.problem.clone();
            std::thread::spawn(move || enumerate(&problem, &sender));
            receiver
        });
        self.limits.wait(self.started, messages, |_| ()).ok()
    }

    fn next_candidate(&mut self) -> Option<Proved<'a>> {
        loop {
            let has_head_start = self.phase == Phase::HeadStart;
            if !has_head_start && !self.waiting.is_empty() {
                return self.waiting.pop_front();
            }
            match self.receive() {
                Some(Message::Found(found)) if has_head_start && found.is_vague() => {
                    self.waiting.push_back(*found);
                }
                Some(Message::Found(found)) => return Some(*found),
                Some(Message::Warning(warning)) => self.warnings.push(warning),
                Some(Message::Searching(work)) if !has_head_start || work <= HEAD_START => (),
                _ if has_head_start => self.end_head_start(),
                _ => return None,
            }
        }
    }

    fn end_head_start(&mut self) {
        self.phase = Phase::Enumeration;
        self.waiting
            .make_contiguous()
            .sort_by_key(Proved::vagueness);
        if self.first_proof.is_none()
            && let Some(sharper) = self.sharpened(&self.waiting[0])
        {
            self.waiting.push_front(sharper);
        }
    }

    /// Asks again: for the input's own terms in place of witnesses, and then for each alternative by itself.
    fn sharpened(&self, vague: &Proved) -> Option<Proved<'a>> {
        let query = Query::of(self.problem, vague.proof.derivation())?;
        let ask = |restriction: Restriction| {
            let proof = restriction.prove(self.limits, self.started)?;
            Proved::of(self.problem, Cow::Owned(proof)).filter(|it| !it.has_witnesses())
        };
        let mut named = None;
        if vague.has_witnesses() {
            named = Some(ask(query.among_input_terms())?);
        }
        let answer = &named.as_ref().unwrap_or(vague).answer;
        if answer.alternatives.len() == 1 {
            return named;
        }
        let alternatives = answer.alternatives.iter().take(MAX_TRIED);
        let definite = alternatives
            .filter_map(|bindings| ask(query.at(&answer.terms, bindings)))
            .find(|found| !found.is_vague());
        definite.or(named)
    }
}

impl Iterator for Answers<'_> {
    type Item = Answer;

    fn next(&mut self) -> Option<Answer> {
        if self.phase == Phase::Unasked {
            self.start();
        }
        while self.phase != Phase::NoQuery {
            let Proved { answer, proof } = self.next_candidate()?;
            if self.known.is_new(&answer) {
                self.known.insert(&answer);
                self.first_proof.get_or_insert(proof);
                return Some(answer);
            }
        }
        None
    }
}

fn enumerate(problem: &Arc<Problem>, sender: &mpsc::SyncSender<Message>) {
    if let Some(mut program) = Program::new(problem) {
        return send_answers(problem, sender, || {
            Ok((program.run(STRIDE)?, program.work()))
        });
    }
    let strategy: Strategy = ENUMERATION.parse().expect("the strategy is valid");
    if let Ok(mut engine) = EngineFactory::new(problem.clone()).engine(&strategy, u64::MAX) {
        send_answers(problem, sender, || Ok((engine.run(STRIDE), engine.work())));
    }
}

/// `search` goes on a little, and gives its progress and its work so far, or a program's error.
fn send_answers(
    problem: &Problem,
    sender: &mpsc::SyncSender<Message>,
    mut search: impl FnMut() -> Result<(Progress, u64), String>,
) {
    let mut known = KnownAnswers::default();
    let mut next_report = STRIDE;
    loop {
        let (found, work) = match search() {
            Ok((Progress::Paused, work)) => (None, work),
            Ok((Progress::Refuted(derivation), work)) => {
                (check(problem, derivation, &mut known), work)
            }
            Ok(_) => return,
            Err(error) => {
                let warning = format!("the search for further answers ended with an {error}");
                _ = sender.send(Message::Warning(warning));
                return;
            }
        };
        if found.is_some_and(|message| sender.send(message).is_err()) {
            return;
        }
        if work >= next_report {
            next_report = work + STRIDE;
            if sender.send(Message::Searching(work)).is_err() {
                return;
            }
        }
    }
}

/// None if the proof gives no new answer.
fn check(problem: &Problem, derivation: Derivation, known: &mut KnownAnswers) -> Option<Message> {
    let answer = Answer::of(problem, &derivation).filter(|answer| known.is_new(answer))?;
    Some(match kernel::check_run(problem, derivation) {
        Ok(proof) => {
            known.insert(&answer);
            let proof = Cow::Owned(proof);
            Message::Found(Box::new(Proved { answer, proof }))
        }
        Err(why) => Message::Warning(format!(
            "please report this bug in mep: the kernel rejected an answer's proof: {why}"
        )),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rejected_proof_is_reported_and_does_not_hide_its_answer() {
        let text = b"p(1). ?- p(X), X > 0.";
        let problem = Arc::new(crate::input::read("test.lop", &text[..], None).unwrap());
        let Ok(Progress::Refuted(right)) = Program::new(&problem).unwrap().run(STRIDE) else {
            panic!("the query succeeds")
        };
        let mut wrong = right.clone();
        wrong.steps[0].formula = wrong.terms.truth(true);
        let mut proofs = vec![right, wrong];
        let (sender, receiver) = mpsc::sync_channel(2);
        send_answers(&problem, &sender, || {
            let end = Progress::Exhausted { complete: false };
            Ok((proofs.pop().map_or(end, Progress::Refuted), 0))
        });
        assert!(
            matches!(receiver.try_recv(), Ok(Message::Warning(why)) if why.contains("rejected"))
        );
        assert!(matches!(receiver.try_recv(), Ok(Message::Found(_))));
    }
}
