//! Claims about recursive functions and datatypes. Two searches join the race for them: one for a
//! counterexample, and one for an induction with the lemmas that it needs.

mod agenda;
mod copy;
mod counterexamples;
mod discovery;
mod evaluation;
mod formulas;
mod goal;
mod hints;
mod obligations;
mod program;
mod proving;
mod rewriting;
mod search;
mod workspace;

use crate::engines::Engine;
use crate::portfolio::{Guest, Outcome, Pace, Prover, Threads, Watch};
use counterexamples::CounterexampleSearch;
use hints::SharedHints;
use mep_kernel::logic::{NumberKind, Problem};
use program::Program;
use search::InductionSearch;
use std::sync::Arc;
use std::time::Instant;

/// A problem with more statements is a verifier's, which seldom needs an induction.
const FEW_STATEMENTS: usize = 100;

/// For counterexamples and for inductions, where the claim is about a program and little else.
const EAGER: [Pace; 2] = [
    Pace {
        delay: 0,
        percent: 300,
    },
    Pace {
        delay: 300_000,
        percent: 800,
    },
];
/// Elsewhere they wait until the other engines have had their best chances.
const LATE: [Pace; 2] = [
    Pace {
        delay: 10_000_000,
        percent: 5,
    },
    Pace {
        delay: 10_000_000,
        percent: 15,
    },
];

pub fn prove<'a>(
    prover: &'a Prover,
    problem: &'a Arc<Problem>,
    started: Instant,
    watch: &'a mut Watch<'a>,
) -> (Outcome, Threads) {
    match obligations::obligations(problem).next() {
        Some(_) => obligations::prove(prover, problem, started, watch),
        None => race(prover, problem, problem.statements.len(), started, watch),
    }
}

/// The statements after the `given` ones follow from those, so a counterexample need not mind them.
fn race(
    prover: &Prover,
    problem: &Arc<Problem>,
    given: usize,
    started: Instant,
    watch: &mut Watch,
) -> (Outcome, Threads) {
    let Some(paces) = paces(problem) else {
        return prover.race(problem, Vec::new(), started, watch);
    };
    let mut essential = problem.clone();
    if given < problem.statements.len() {
        Arc::make_mut(&mut essential).statements.truncate(given);
    }
    let findings = SharedHints::default();
    let hints = findings.clone();
    let counterexamples = Guest::new("counterexample", essential, paces[0], move |problem, _| {
        Some(
            Box::new(CounterexampleSearch::new(problem.clone(), hints.clone())?) as Box<dyn Engine>,
        )
    });
    let hints = findings.clone();
    let chooser = prover.clone();
    let inductions = Guest::new(
        "induction",
        problem.clone(),
        paces[1],
        move |problem, cancellation| {
            let strategies = proving::strategies(&chooser);
            Some(Box::new(InductionSearch::new(
                problem,
                strategies,
                cancellation,
                hints.clone(),
            )?) as Box<dyn Engine>)
        },
    );
    let (mut outcome, threads) =
        prover.race(problem, vec![counterexamples, inductions], started, watch);
    if outcome.evidence.is_none() {
        match hints::checked(problem, &findings) {
            Ok(hints) => outcome.hints = Some(hints),
            Err(why) => outcome
                .bugs
                .push(format!("the kernel rejected a lemma: {why}")),
        }
    }
    (outcome, threads)
}

/// None if the problem can have no recursion.
fn paces(problem: &Problem) -> Option<[Pace; 2]> {
    let has_integers = problem.signature.number_sort(NumberKind::Integer).is_some();
    let is_ground = problem.statements.iter().all(|it| it.formula.is_ground());
    let is_for_smt = is_ground && problem.signature.has_theories();
    if problem.datatypes.is_empty() && !has_integers || is_for_smt || problem.program.is_some() {
        return None;
    } else if problem.statements.len() > FEW_STATEMENTS {
        return Some(LATE);
    }
    mep_kernel::check::check_problem(problem).ok()?;
    let program = Program::new(problem);
    let denials = program.denials(problem).statements;
    let reached = program.reached(
        &problem.terms,
        denials.iter().map(|&it| problem.statements[it].formula),
    );
    let is_recursive = reached
        .iter()
        .any(|&symbol| !program.recursion(symbol).is_empty());
    Some(if is_recursive || !problem.signature.has_theories() {
        EAGER
    } else {
        LATE
    })
}
