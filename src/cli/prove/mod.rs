//! `mep prove`.

mod cluster;
mod report;

use crate::settings::{Settings, catch_signals};
use crate::slurm::SlurmOptions;
use crate::source::Source;
use crate::{REFUSED, after_writing, complain};
use indicatif::ProgressBar;
use mep::logic::Problem;
use mep::portfolio::{Outcome, Prover, Share, Status};
use report::Report;
use std::io::IsTerminal;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

/// Prove a conjecture, refute a set of clauses, find a model, or run a LOP program
#[derive(clap::Args)]
pub struct Prove {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    report: Report,
    /// Run only the Ith of N parts of the schedule
    #[arg(long, value_name = "I/N")]
    share: Option<Share>,
    #[command(flatten)]
    slurm: SlurmOptions,
}

/// One run of the command.
struct Run {
    name: String,
    started: Instant,
    prover: Prover,
}

fn exit_code(status: Status) -> i32 {
    match status {
        Status::Theorem | Status::Unsatisfiable => 0,
        Status::CounterSatisfiable | Status::Satisfiable => 1,
        Status::InputError => REFUSED,
        Status::Undecided(_) => 3,
    }
}

impl Prove {
    pub fn run(self) -> i32 {
        let prover = Prover { share: self.share.unwrap_or_default(), ..self.settings.prover(catch_signals()) };
        let run = Run { name: self.source.name(), started: Instant::now(), prover };
        let ((sender, receiver), source) = (mpsc::channel(), self.source.clone());
        // Reading may be slow, or wait for ever on a pipe, so it too runs under the limits.
        std::thread::spawn(move || _ = sender.send(source.read()));
        let problem = match run.prover.limits.wait(run.started, &receiver, |_| ()) {
            Ok(Ok(problem)) => Arc::new(problem),
            Ok(Err(error)) => return run.refuse(format_args!("{:?}", error.fault), &error),
            Err(reason) => {
                return after_writing(
                    exit_code(Status::Undecided(reason)),
                    run.write_status(Status::Undecided(reason)),
                );
            }
        };
        // A program is one search, which cannot be shared out.
        let outcome = if self.slurm.slurm.is_some() && problem.program.is_none() {
            cluster::race(&self, &run, &problem)
        } else {
            Ok(run.search(&problem))
        };
        let code = match outcome {
            Ok(outcome) => after_writing(exit_code(outcome.status), self.report.write(&run, &problem, outcome)),
            Err(error) => run.refuse("InputError", format_args!("error: {error}")),
        };
        std::mem::forget(problem);
        code
    }
}

impl Run {
    fn write_status(&self, status: impl std::fmt::Display) -> std::io::Result<()> {
        std::io::Write::write_fmt(&mut std::io::stdout(), format_args!("% SZS status {status} for {}\n", self.name))
    }

    fn refuse(&self, status: impl std::fmt::Display, message: impl std::fmt::Display) -> i32 {
        let written = self.write_status(status);
        complain(message);
        after_writing(REFUSED, written)
    }

    fn search(&self, problem: &Arc<Problem>) -> Outcome {
        /// A quick answer is shown with no flicker before it.
        const QUIET: Duration = Duration::from_millis(300);
        let (is_terminal, mut spinner) = (std::io::stderr().is_terminal(), None);
        let outcome = self.prover.prove_watched(problem, self.started, |counters| {
            if is_terminal && self.started.elapsed() > QUIET {
                let shown = counters()
                    .into_iter()
                    .filter(|(name, _)| matches!(*name, "strategies" | "inferences" | "generated clauses"));
                let counts: Vec<String> =
                    shown.map(|(name, count)| format!("{} {name}", indicatif::HumanCount(count))).collect();
                let message = format!("{:.1} s, {}", self.started.elapsed().as_secs_f64(), counts.join(", "));
                spinner.get_or_insert_with(ProgressBar::new_spinner).set_message(message);
            }
        });
        spinner.iter().for_each(ProgressBar::finish_and_clear);
        outcome
    }
}
