//! `mep prove`.

mod cluster;
mod hints;
mod output_file;
mod report;

use crate::settings::{Settings, catch_signals};
use crate::slurm::SlurmOptions;
use crate::source::Source;
use crate::spinner::Spinner;
use crate::watchdog::{Watchdog, cut_short};
use crate::{REFUSED, UNDECIDED, after_writing, complain};
use indicatif::HumanCount;
use mep::logic::Problem;
use mep::portfolio::{Outcome, Prover, Share, Status, Stop};
use report::Report;
use std::io::Write;
use std::sync::Arc;
use std::time::Instant;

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
        Status::Undecided(_) => UNDECIDED,
    }
}

impl Prove {
    pub fn run(self) -> i32 {
        let prover = Prover {
            share: self.share.unwrap_or_default(),
            ..self.settings.prover(catch_signals())
        };
        let run = Run {
            name: self.source.name(),
            started: Instant::now(),
            prover,
        };
        let watchdog = Watchdog::start(&run.prover.limits, run.started, self.report_stop());
        let problem = match self.report.output_file().clear_and_read(&self.source) {
            Ok(problem) => Arc::new(problem),
            Err(error) => {
                watchdog.enter(cut_short);
                self.report.warn_unwritten();
                return run.refuse(format_args!("{:?}", error.kind), &error);
            }
        };
        watchdog.enter(self.report_stop());
        // A program is one search, and each lemma waits for the last, so neither is shared out.
        let outcome =
            if self.slurm.slurm.is_some() && problem.program.is_none() && !self.source.lemmas {
                cluster::race(&self, &run, &problem)
            } else {
                Ok(run.search(&problem))
            };
        watchdog.enter(cut_short);
        let code = match outcome {
            Ok(outcome) => after_writing(
                exit_code(outcome.status),
                self.report.write(&run, &problem, outcome),
            ),
            Err(error) => run.refuse("InputError", format_args!("error: {error}")),
        };
        std::mem::forget(problem);
        code
    }

    /// What the watchdog does if it ends the run before there is a status.
    fn report_stop(&self) -> impl FnOnce(Stop) -> i32 + Send + use<> {
        let name = self.source.name();
        let output = self.report.output_file().path;
        move |reason| {
            let written = write_status(Status::Undecided(reason), &name);
            if let Some(output) = &output {
                output_file::warn_unwritten(output);
            }
            after_writing(UNDECIDED, written)
        }
    }
}

fn write_status(status: impl std::fmt::Display, name: &str) -> std::io::Result<()> {
    writeln!(std::io::stdout(), "% SZS status {status} for {name}")
}

impl Run {
    fn write_status(&self, status: impl std::fmt::Display) -> std::io::Result<()> {
        write_status(status, &self.name)
    }

    fn refuse(&self, status: impl std::fmt::Display, message: impl std::fmt::Display) -> i32 {
        let written = self.write_status(status);
        complain(message);
        after_writing(REFUSED, written)
    }

    fn search(&self, problem: &Arc<Problem>) -> Outcome {
        let mut spinner = Spinner::new(self.started);
        let (outcome, threads) = self
            .prover
            .prove_promptly(problem, self.started, |counters| {
                spinner.show(|| {
                    let shown = counters().into_iter().filter(|(name, _)| {
                        matches!(*name, "strategies" | "inferences" | "generated clauses")
                    });
                    shown
                        .map(|(name, count)| format!("{} {name}", HumanCount(count)))
                        .collect::<Vec<_>>()
                        .join(", ")
                });
            });
        threads.detach();
        spinner.clear();
        outcome
    }
}
