//! What `mep simulate` prints.

use crate::complain;
use mep::verdicts::Step;
use std::io::{BufWriter, Result, StdoutLock, Write};

pub struct Transcript {
    out: BufWriter<StdoutLock<'static>>,
    is_quiet: bool,
    /// Whether the model has printed a part of a line.
    is_within_line: bool,
    has_failure: bool,
}

impl Transcript {
    pub fn new(is_quiet: bool) -> Self {
        Self {
            out: BufWriter::new(std::io::stdout().lock()),
            is_quiet,
            is_within_line: false,
            has_failure: false,
        }
    }

    pub fn has_failure(&self) -> bool {
        self.has_failure
    }

    pub fn step(&mut self, step: &Step) -> Result<()> {
        self.has_failure |= step.failure.is_some();
        if !self.is_quiet {
            self.lines(&step.description)?;
        }
        if !step.printed.is_empty() {
            self.out.write_all(step.printed.as_bytes())?;
            self.is_within_line = !step.printed.ends_with('\n');
        }
        match &step.failure {
            Some(failure) => self.lines(&format!("-- {failure}")),
            None => Ok(()),
        }
    }

    pub fn remark(&mut self, text: &str) -> Result<()> {
        if self.is_quiet {
            return Ok(());
        }
        self.lines(&format!("-- {text}"))
    }

    pub fn cut_short(&mut self, steps: u64) -> Result<()> {
        self.flush()?;
        complain(format_args!(
            "stopped after {steps} steps; `--steps` sets that limit"
        ));
        Ok(())
    }

    pub fn flush(&mut self) -> Result<()> {
        self.out.flush()
    }

    fn lines(&mut self, text: &str) -> Result<()> {
        if std::mem::take(&mut self.is_within_line) {
            writeln!(self.out)?;
        }
        text.lines()
            .try_for_each(|line| writeln!(self.out, "{line}"))
    }
}
