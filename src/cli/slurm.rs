//! A Slurm job array whose tasks each run `mep` on their share. The nodes must see the same files.

use crate::complain;
use std::ffi::OsString;
use std::io::{BufRead, BufReader, Error, Result, Write};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// The controller is asked no more often than this.
const POLL: Duration = Duration::from_secs(2);

/// The states in squeue(1) that a task does not leave.
const ENDED: [&str; 10] = [
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "REVOKED",
    "TIMEOUT",
];

#[derive(clap::Args, Clone)]
pub struct SlurmOptions {
    /// Submit a Slurm job array of this many tasks, and collect it
    #[arg(long, value_name = "TASKS", conflicts_with = "share")]
    pub slurm: Option<std::num::NonZero<usize>>,
    /// Pass this to sbatch, as in --sbatch=--partition=short; may repeat
    #[arg(
        long,
        value_name = "OPTION",
        requires = "slurm",
        allow_hyphen_values = true
    )]
    sbatch: Vec<String>,
}

impl SlurmOptions {
    pub fn tasks(&self) -> usize {
        self.slurm.map_or(1, Into::into)
    }
}

/// Where the tasks write.
pub enum Folder<'a> {
    /// A new one, which goes with the array.
    Scratch,
    Lasting(&'a Path),
}

/// What is still queued or running is cancelled when this is dropped, or the process dies.
pub struct Array {
    /// The shell that runs `slurm_keeper.sh`.
    keeper: Child,
    job: String,
    /// Only if the options chose one.
    cluster: Option<String>,
    folder: PathBuf,
    asked: Instant,
    is_squeue_failing: bool,
}

/// Without the user's defaults for squeue and scancel, which are filters that could miss the job.
fn unfiltered(program: &str) -> Command {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os() {
        let bytes = name.as_encoded_bytes();
        if bytes.starts_with(b"SQUEUE_") || bytes.starts_with(b"SCANCEL_") {
            command.env_remove(name);
        }
    }
    command
}

fn quoted(word: impl Into<OsString>) -> Result<Vec<u8>> {
    shlex::bytes::try_quote(&word.into().into_vec())
        .map(Into::into)
        .map_err(Error::other)
}

pub fn task_file(folder: &Path, task: usize, extension: &str) -> PathBuf {
    folder.join(format!("{task}.{extension}"))
}

fn task_script(
    tasks: usize,
    folder: &Path,
    [command, file_option]: [&str; 2],
    arguments: Vec<OsString>,
) -> Result<Vec<u8>> {
    const TASK: &str = "\"$SLURM_ARRAY_TASK_ID\"";
    let mut script = Vec::new();
    write!(script, "#!/bin/sh\ntest -e {TASK}.json && exit\ncd ")?;
    script.extend(quoted(std::env::current_dir()?)?);
    write!(script, " && exec ")?;
    script.extend(quoted(crate::own_path()?)?);
    write!(script, " {command} --share {TASK}/{tasks} {file_option} ")?;
    script.extend(quoted(folder)?);
    write!(script, "/{TASK}.json")?;
    for argument in arguments {
        script.push(b' ');
        script.extend(quoted(argument)?);
    }
    script.push(b'\n');
    Ok(script)
}

impl Array {
    /// Task `I` runs `mep COMMAND --share I/N --FILE_OPTION FOLDER/I.json ARGUMENTS`, and prints to `FOLDER/I.log`.
    /// A task that Slurm starts again after it has written its file does nothing.
    pub fn submit(
        options: &SlurmOptions,
        folder: Folder,
        command_and_file_option: [&str; 2],
        arguments: Vec<OsString>,
    ) -> Result<Self> {
        let mut scratch = None;
        let folder = std::path::absolute(match folder {
            Folder::Lasting(path) => path,
            // Unlike the folder for temporary files, the current one is usually shared with the nodes.
            Folder::Scratch => scratch
                .insert(tempfile::TempDir::with_prefix_in(".mep-slurm-", ".")?)
                .path(),
        })?;
        let script = task_script(options.tasks(), &folder, command_and_file_option, arguments)?;
        std::fs::write(folder.join("job.sh"), script)?;
        let keeper = unfiltered("/bin/sh")
            .args(["-c", include_str!("slurm_keeper.sh"), "mep"])
            .arg(if scratch.is_some() {
                &folder
            } else {
                Path::new("")
            })
            .args(["--parsable", "--job-name=mep", "--output=%a.log"])
            .arg(format!("--array=1-{}", options.tasks()))
            .args(&options.sbatch)
            .current_dir(&folder)
            // It must survive a signal to mep's whole group.
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        if let Some(scratch) = scratch {
            // The keeper removes it from here on.
            _ = scratch.keep();
        }
        let mut array = Self {
            keeper,
            job: String::new(),
            cluster: None,
            folder,
            asked: Instant::now(),
            is_squeue_failing: false,
        };
        array.await_submission()?;
        Ok(array)
    }

    fn await_submission(&mut self) -> Result<()> {
        let said = self.keeper.stdout.take().expect("it is piped");
        let mut line = String::new();
        BufReader::new(said).read_line(&mut line)?;
        let mut fields = line.trim().split(';').map(String::from);
        self.job = fields.next().unwrap_or_default();
        self.cluster = fields.next();
        if self.job.parse::<u64>().is_err() {
            let log = std::fs::read(self.folder.join("sbatch.log"))?;
            let cause = String::from_utf8_lossy(&log) + line.as_str();
            return Err(Error::other(format!("sbatch failed: {}", cause.trim())));
        }
        Ok(())
    }

    /// A task's file with this extension.
    pub fn file(&self, task: usize, extension: &str) -> PathBuf {
        task_file(&self.folder, task, extension)
    }

    /// True until Slurm says that every task has ended. A controller that does not answer says nothing of the job.
    pub fn is_live(&mut self) -> bool {
        if self.asked.elapsed() < POLL {
            return true;
        }
        let answer = self.ask_squeue();
        self.asked = Instant::now();
        if let Err(error) = &answer
            && !self.is_squeue_failing
        {
            complain(format_args!(
                "warning: squeue failed, and job {} is taken to be running: {error}",
                self.job
            ));
        }
        self.is_squeue_failing = answer.is_err();
        answer.unwrap_or(true)
    }

    /// `--jobs` is no use: squeue fails for a job that it has forgotten, as it does when the controller is down.
    fn ask_squeue(&self) -> Result<bool> {
        let output = unfiltered("squeue")
            .args([
                "--noheader",
                "--me",
                "--all",
                "--states=all",
                "--format=%F %T",
            ])
            .args(self.cluster.iter().map(|name| format!("--clusters={name}")))
            .output()?;
        if !output.status.success() {
            return Err(Error::other(String::from_utf8_lossy(&output.stderr).trim()));
        }
        Ok(String::from_utf8_lossy(&output.stdout).lines().any(|line| {
            let mut words = line.split_whitespace();
            words.next() == Some(&self.job) && !words.any(|state| ENDED.contains(&state))
        }))
    }
}

impl Drop for Array {
    fn drop(&mut self) {
        // Waiting closes the keeper's standard input first.
        _ = self.keeper.wait();
    }
}
