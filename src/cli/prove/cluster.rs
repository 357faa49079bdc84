//! One problem raced over a Slurm array. What a task finds is checked again here.

use super::{Prove, Run};
use crate::slurm::{Array, Folder};
use mep::portfolio::Stop;
use mep::{Evidence, Outcome, Problem, Status};
use std::io::{Error, Result};
use std::time::Duration;

const POLL: Duration = Duration::from_millis(100);

pub(super) fn race(command: &Prove, run: &Run, problem: &Problem) -> Result<Outcome> {
    command.source.path().ok_or_else(|| {
        Error::other("`--slurm` needs a file that the nodes can read, not standard input")
    })?;
    let settings = command
        .settings
        .arguments()
        .into_iter()
        .chain(["--proof=json".into(), "--answers=0".into()])
        .map(Into::into);
    let mut array = Array::submit(
        &command.slurm,
        Folder::Scratch,
        ["prove", "--output"],
        settings.chain(command.source.arguments()).collect(),
    )?;
    let tasks = 1..=command.slurm.tasks();
    let (evidence, stop) = loop {
        let is_live = array.is_live();
        let logs: Vec<String> = tasks
            .clone()
            .map(|task| std::fs::read_to_string(array.file(task, "log")).unwrap_or_default())
            .collect();
        let saved = tasks
            .clone()
            .find_map(|task| std::fs::read_to_string(array.file(task, "json")).ok());
        let any_says = |words: &str| logs.iter().any(|log| log.contains(words));
        match (saved, run.prover.limits.check(run.started)) {
            (Some(json), _) => {
                break (
                    Some(mep::saved::verify(problem, &json).map_err(Error::other)?),
                    Stop::GaveUp,
                );
            }
            _ if any_says("\n% A complete search ended") => {
                break (Some(Evidence::Exhaustion), Stop::GaveUp);
            }
            (_, Err(reason)) => break (None, reason),
            _ if is_live => std::thread::sleep(POLL),
            _ if any_says("% SZS status MemoryOut") => break (None, Stop::MemoryOut),
            _ if any_says("% SZS status Timeout") => break (None, Stop::Timeout),
            _ if any_says("% SZS status GaveUp") => break (None, Stop::GaveUp),
            _ => {
                return Err(Error::other(format!(
                    "no task gave an answer; the first said: {}",
                    logs[0].trim()
                )));
            }
        }
    };
    let status = evidence
        .as_ref()
        .map_or(Status::Undecided(stop), |evidence| {
            Status::of(evidence, problem)
        });
    let mut outcome = Outcome::new(status);
    (outcome.evidence, outcome.search_time) = (evidence, run.started.elapsed());
    Ok(outcome)
}
