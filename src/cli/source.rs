//! The problem that a command reads.

use mep::input::{self, InputError};
use mep::logic::{Format, Problem};
use std::path::{Path, PathBuf};

#[derive(clap::Args, Clone)]
pub struct Source {
    /// The problem; `-` or none is standard input
    file: Option<PathBuf>,
    /// The input's language [default: by extension, else by the first statement]
    #[arg(long, value_enum)]
    format: Option<Format>,
}

impl Source {
    fn path(&self) -> Option<&Path> {
        self.file.as_deref().filter(|path| *path != Path::new("-"))
    }

    /// The name for SZS lines, which must stay one line each.
    pub fn name(&self) -> String {
        self.path()
            .and_then(Path::file_stem)
            .map_or("stdin".into(), |stem| stem.to_string_lossy().replace(char::is_control, "_"))
    }

    pub fn read(&self) -> Result<Problem, InputError> {
        match self.path() {
            Some(path) => input::read_file(path, self.format),
            None => input::read("stdin", std::io::stdin(), self.format),
        }
    }
}
