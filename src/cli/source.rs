//! The problem that a command reads.

use mep::input::{self, InputError, Purpose, Reading};
use mep::logic::{Format, Problem};
use mep::output::Notation;
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

/// The values of `--format`.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum FormatName {
    Lop,
    Tptp,
    /// One formula, as SETHEO's clausifier reads it
    Pl1,
    Smtlib,
    Prover9,
}

impl From<FormatName> for Format {
    fn from(name: FormatName) -> Self {
        match name {
            FormatName::Lop => Self::Lop,
            FormatName::Tptp => Self::Tptp,
            FormatName::Pl1 => Self::Pl1,
            FormatName::Smtlib => Self::Smtlib,
            FormatName::Prover9 => Self::Prover9,
        }
    }
}

#[derive(clap::Args, Clone)]
pub struct Source {
    /// The problem; `-` or none is standard input
    file: Option<PathBuf>,
    /// The input's language [default: by extension, else by the first statement]
    #[arg(long, value_enum)]
    format: Option<FormatName>,
    /// Prove a `.pl1` formula instead of refuting it
    #[arg(long)]
    negate: bool,
    /// Prove the `lemma` formulas in order, instead of assuming them
    #[arg(long)]
    pub lemmas: bool,
}

impl Source {
    pub fn path(&self) -> Option<&Path> {
        self.file.as_deref().filter(|path| *path != Path::new("-"))
    }

    /// The name for SZS lines, which must stay one line each.
    pub fn name(&self) -> String {
        self.path()
            .and_then(Path::file_stem)
            .map_or("stdin".into(), |stem| {
                stem.to_string_lossy().replace(char::is_control, "_")
            })
    }

    /// The name for messages. Includes are looked for beside it.
    pub fn file_name(&self) -> &Path {
        self.path().unwrap_or(Path::new("stdin"))
    }

    pub fn open(&self) -> Result<Box<dyn Read>, InputError> {
        Ok(match self.path() {
            Some(path) => Box::new(input::open(path)?),
            None => Box::new(std::io::stdin()),
        })
    }

    pub fn read(&self) -> Result<Problem, InputError> {
        self.parse(self.open()?)
    }

    pub fn parse(&self, text: impl Read) -> Result<Problem, InputError> {
        Ok(self.parse_for(Purpose::Proof, text)?.problem)
    }

    pub fn parse_for(&self, purpose: Purpose, text: impl Read) -> Result<Reading, InputError> {
        let format = self.format.map(Format::from);
        let mut reading = input::read_for(purpose, self.file_name(), text, format)?;
        for warning in &reading.warnings {
            crate::complain(format_args!("warning: {warning}"));
        }
        let problem = &mut reading.problem;
        if self.negate && problem.format == Format::Pl1 {
            problem.make_last_conjecture();
        }
        if self.lemmas {
            problem.doubt_lemmas();
        }
        Ok(reading)
    }

    /// The arguments that give another `mep` this source.
    pub fn arguments(&self) -> Vec<OsString> {
        let format = self
            .format
            .map(|format| format!("--format={format:?}").to_lowercase());
        let options = format
            .into_iter()
            .chain(self.negate.then(|| "--negate".into()))
            .chain(["--".into()]);
        options
            .map(Into::into)
            .chain(self.path().map(Into::into))
            .collect()
    }
}

/// The value of `--notation`.
pub fn read_notation(
    path: PathBuf,
) -> Result<(PathBuf, Notation), Box<dyn std::error::Error + Send + Sync>> {
    let notation = String::from_utf8_lossy(&std::fs::read(&path)?).parse()?;
    Ok((path, notation))
}
