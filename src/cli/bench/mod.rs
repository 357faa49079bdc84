//! `mep bench`.

mod html;
mod problems;
mod results;

use crate::settings::{Settings, catch_signals};
use crate::slurm::{Array, SlurmOptions};
use crate::{REFUSED, after_writing, complain, destination};
use indicatif::{ProgressBar, ProgressStyle};
use mep::portfolio::{Limits, Share};
use problems::Entry;
use rayon::prelude::*;
use results::{Journal, Record, Results, Verdict};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Error, Result, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Run many problems, each in a process of its own, and compare the answers with their `Status` headers
#[derive(clap::Args)]
pub struct Bench {
    /// Problems, folders of them, lists (.txt, .tsv, .list), and saved results to merge (.json)
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder that paths in lists start from [default: the list's own]
    #[arg(long, value_name = "FOLDER")]
    root: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    /// Problems at a time [default: the cores, over the threads]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Run only the Ith of N parts of the problems
    #[arg(long, value_name = "I/N")]
    share: Option<Share>,
    /// Save the results here as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Save the results here as a table
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a report with a cactus plot
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Set these saved results beside this run in the report; may repeat
    #[arg(long, value_name = "FILE", requires = "html")]
    compare: Vec<PathBuf>,
    #[command(flatten)]
    slurm: SlurmOptions,
}

impl Bench {
    pub fn run(mut self) -> i32 {
        self.settings.threads.get_or_insert(1);
        match self.results() {
            Ok(results) => after_writing(i32::from(results.count(Verdict::Wrong) > 0), write_summary(&results)),
            Err(error) => {
                complain(format_args!("error: {error}"));
                REFUSED
            }
        }
    }

    fn results(&self) -> Result<Results> {
        let others = self
            .compare
            .iter()
            .map(|path| Ok((path.display().to_string(), Results::read(path)?)))
            .collect::<Result<Vec<_>>>()?;
        let (saved, paths): (Vec<_>, Vec<_>) =
            self.paths.iter().partition(|path| problems::has_extension(path, &["json"]));
        let mut parts = saved.into_iter().map(|path| Results::read(path)).collect::<Result<Vec<_>>>()?;
        let mut leftovers = None;
        if !paths.is_empty() {
            let mut entries = problems::collect(&paths, self.root.as_deref())?;
            entries = entries
                .into_iter()
                .enumerate()
                .filter(|(number, _)| self.share.unwrap_or_default().has(*number))
                .map(|(_, entry)| entry)
                .collect();
            let progress = leftovers.insert(self.progress_path(&entries));
            parts.push(if self.slurm.slurm.is_some() {
                self.run_on_slurm(&entries, &paths, progress)?
            } else {
                self.run_here(&entries, progress)?
            });
        }
        let results = Results::merge(parts)?;
        self.json.iter().try_for_each(|path| destination::write_whole(path, |out| results.write_json(out)))?;
        self.csv.iter().try_for_each(|path| destination::write_whole(path, |out| results.write_csv(out)))?;
        let runs = Vec::from_iter(
            [("this run", &results)].into_iter().chain(others.iter().map(|(name, results)| (&**name, results))),
        );
        self.html.iter().try_for_each(|path| destination::write_whole(path, |out| html::write(out, &runs)))?;
        leftovers.map_or(Ok(()), |path| {
            if path.is_dir() { std::fs::remove_dir_all(path) } else { std::fs::remove_file(path) }
        })?;
        Ok(results)
    }

    /// Where an unfinished run keeps its results. The same command finds it again, and no other does.
    fn progress_path(&self, entries: &[Entry]) -> PathBuf {
        let mut hasher = DefaultHasher::new();
        (env!("CARGO_PKG_VERSION"), self.settings.arguments(), entries, self.slurm.slurm, &self.json).hash(&mut hasher);
        let beside = self.json.iter().chain(&self.csv).chain(&self.html).find(|path| path.is_file() || !path.exists());
        beside
            .map_or(Path::new("mep-bench"), PathBuf::as_path)
            .with_extension(format!("{:08x}.unfinished", hasher.finish() as u32))
    }

    fn run_here(&self, entries: &[Entry], progress: &Path) -> Result<Results> {
        let journal = Journal::open(progress)?;
        let waiting: Vec<&Entry> = entries.iter().filter(|entry| !journal.has(&entry.name())).collect();
        let (bar, journal) =
            (progress_bar(entries.len()).with_position((entries.len() - waiting.len()) as u64), Mutex::new(journal));
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let jobs = self.jobs.map_or((cores / usize::from(self.settings.threads.unwrap_or(1))).max(1), NonZero::get);
        rayon::ThreadPoolBuilder::new().num_threads(jobs).build().map_err(Error::other)?.install(|| {
            waiting.into_iter().par_bridge().try_for_each(|entry| {
                let record = self.attempt(entry)?;
                bar.inc(1);
                journal.lock().map_err(|_| Error::other("a job panicked"))?.add(record)
            })
        })?;
        bar.finish_and_clear();
        Ok(Results::new(
            self.settings.arguments(),
            journal.into_inner().map_err(|_| Error::other("a job panicked"))?.records(),
        ))
    }

    fn attempt(&self, entry: &Entry) -> Result<Record> {
        let (mut command, started) = (Command::new(std::env::current_exe()?), Instant::now());
        let output = command
            .args(["prove", "--proof=none"])
            .args(self.settings.arguments())
            .arg("--")
            .arg(&entry.path)
            .stdin(Stdio::null())
            .output()?;
        let (elapsed, printed) = (started.elapsed(), String::from_utf8_lossy(&output.stdout));
        let status = printed.strip_prefix("% SZS status ").and_then(|rest| rest.split(' ').next()).unwrap_or("Crash");
        // A signal for this process reaches its children too, and what they then say is no result.
        if status == "User"
            || status == "Timeout"
                && (elapsed < self.settings.limits.time_limit || self.settings.limits.time_limit.is_zero())
        {
            return Err(Error::other("interrupted; run the same command again to go on"));
        }
        Ok(Record {
            problem: entry.name(),
            expected: entry.expected(),
            status: status.into(),
            seconds: (elapsed.as_secs_f64() * 1e4).round() / 1e4,
        })
    }

    fn run_on_slurm(&self, entries: &[Entry], paths: &[&PathBuf], folder: &Path) -> Result<Results> {
        std::fs::create_dir_all(folder)?;
        let mut arguments: Vec<_> = self
            .settings
            .arguments()
            .into_iter()
            .chain(self.jobs.map(|jobs| format!("--jobs={jobs}")))
            .map(Into::into)
            .collect();
        arguments.extend(self.root.iter().flat_map(|root| ["--root".into(), root.into()]));
        arguments.extend(["--".into()].into_iter().chain(paths.iter().map(Into::into)));
        let limits = Limits { time: None, memory: None, interrupt: catch_signals() };
        let (mut array, bar) =
            (Array::submit(&self.slurm, folder, ["bench", "--json"], arguments)?, progress_bar(entries.len()));
        let tasks = Vec::from_iter((1..=self.slurm.slurm.map_or(1, NonZero::get)).map(|task| array.file(task, "json")));
        while !tasks.iter().all(|task| task.exists()) && array.is_live()? {
            limits
                .check(Instant::now())
                .map_err(|_| Error::other("interrupted; run the same command again to go on"))?;
            bar.set_position(results::count_saved(folder) as u64);
            std::thread::sleep(Duration::from_millis(500));
        }
        bar.finish_and_clear();
        let unfinished = |task: &PathBuf| {
            Error::other(format!(
                "a task did not finish; see {}, and run the same command again to go on",
                task.with_extension("log").display()
            ))
        };
        Results::merge(
            tasks
                .iter()
                .map(|task| if task.exists() { Results::read(task) } else { Err(unfinished(task)) })
                .collect::<Result<_>>()?,
        )
    }
}

fn progress_bar(problems: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left").expect("the template is valid");
    ProgressBar::new(problems as u64).with_style(style)
}

fn write_summary(results: &Results) -> Result<()> {
    let mut out = std::io::stdout().lock();
    for record in &results.results {
        match record.verdict() {
            Verdict::Wrong => writeln!(
                out,
                "wrong: {}: {}, but it is {}",
                record.problem,
                record.status,
                record.expected.as_deref().unwrap_or_default()
            )?,
            Verdict::Error => writeln!(out, "error: {}: {}", record.problem, record.status)?,
            _ => (),
        }
    }
    let [solved, undecided, errors, wrong] = Verdict::ALL.map(|verdict| results.count(verdict));
    writeln!(out, "{solved} of {} solved, {undecided} undecided, {errors} errors, {wrong} wrong", results.results.len())
}
