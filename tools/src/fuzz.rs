//! Runs random strategies on random problems, against brute force.

use clap::Parser;
use mep::portfolio::{EngineKind, Strategy, Workshop};
use mep_tools::random::{Family, RandomProblem};
use mep_tools::trial::{Verdict, trial};
use rayon::prelude::*;
use std::process::ExitCode;

/// Look for wrong answers, panics and rejected evidence
#[derive(Parser)]
struct Fuzz {
    /// The seed of the first problem
    #[arg(long, default_value_t = 0)]
    first: u64,
    #[arg(long, default_value_t = 10_000)]
    problems: u64,
    /// The work for each strategy
    #[arg(long, default_value_t = 100_000)]
    work: u64,
}

/// The number of answers, or the first fault.
fn try_seed(seed: u64, work: u64) -> Result<u64, String> {
    let rng = &mut fastrand::Rng::with_seed(seed);
    let random = RandomProblem::new(Family::ALL[rng.usize(..Family::ALL.len())], rng);
    let wrong = if mep_tools::oracle::has_model(&random) { Verdict::Refuted } else { Verdict::HasModel };
    let problem =
        mep::input::read("random.p", random.to_string().as_bytes(), None).map_err(|error| error.to_string())?;
    let (workshop, mut answers) = (Workshop::new(problem.into()), 0);
    for engine in EngineKind::ALL {
        let strategy =
            engine.name().parse::<Strategy>().map_err(|error| error.to_string())?.varied(rng.usize(..30), rng);
        let fault = |why: String| format!("% seed {seed}, {}: {why}\n{random}", strategy.text());
        match trial(&workshop, &strategy, work).map_err(fault)?.0 {
            verdict if verdict == wrong => return Err(fault(format!("{verdict:?} is wrong"))),
            verdict => answers += u64::from(matches!(verdict, Verdict::Refuted | Verdict::HasModel)),
        }
    }
    Ok(answers)
}

fn main() -> ExitCode {
    let Fuzz { first, problems, work } = Fuzz::parse();
    let results = (first..first + problems)
        .into_par_iter()
        .map(|seed| try_seed(seed, work).inspect_err(|fault| println!("{fault}")));
    let (answers, faults) = results
        .map(|result| result.map_or((0, 1), |answers| (answers, 0)))
        .reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    println!("% {problems} problems, {answers} right answers, {faults} faults");
    ExitCode::from(u8::from(faults > 0))
}
