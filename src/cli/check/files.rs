//! The files that `mep check` saves beside what it prints.

use super::certificates::Certificates;
use crate::{complain, destination};
use mep::input::{InputError, InputErrorKind};
use mep::verdicts::Event;
use serde::Serialize;
use std::io::Result;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct FileOptions {
    /// Save the traces and invariants, which `mep verify` checks
    #[arg(long, value_name = "FILE")]
    pub certificate: Option<PathBuf>,
    /// Save the first trace, or else the first invariant, in the form that the extension names
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl FileOptions {
    /// Removes what an earlier run left, so that it cannot pass for this run's.
    pub fn clear(&self, model: &Path) -> std::result::Result<(), InputError> {
        let options = [
            ("--certificate", &self.certificate),
            ("--output", &self.output),
        ];
        let outputs: Vec<(&str, &Path)> = options
            .iter()
            .filter_map(|(option, path)| Some((*option, path.as_deref()?)))
            .collect();
        let input = if model == Path::new("-") {
            Path::new("/dev/stdin")
        } else {
            model
        };
        destination::refuse_overwriting(&outputs, [input])
            .and_then(|()| {
                outputs
                    .iter()
                    .try_for_each(|(_, path)| destination::clear(path))
            })
            .map_err(|error| InputErrorKind::InputError.plain(error))
    }

    /// The extension of `--output`.
    pub fn form(&self) -> Option<String> {
        let extension = self.output.as_ref()?.extension().unwrap_or_default();
        Some(extension.to_string_lossy().to_lowercase())
    }
}

/// What the files are to hold, as it comes.
pub struct Files {
    /// For each property, the value of `--property` that selects it.
    selectors: Vec<String>,
    certificates: Certificates,
    documents: Vec<(usize, String)>,
    refuted: Vec<usize>,
}

impl Files {
    pub fn new(selectors: Vec<String>) -> Self {
        Self {
            selectors,
            certificates: Certificates::default(),
            documents: Vec::new(),
            refuted: Vec::new(),
        }
    }

    pub fn record<Trace>(&mut self, event: &Event<Trace, impl Serialize>) {
        match event {
            Event::Certificate(index, evidence) => self
                .certificates
                .add(self.selectors[*index].clone(), evidence),
            Event::Document(index, text) => self.documents.push((*index, text.clone())),
            Event::Verdict(index, mep::verdicts::Verdict::False(_)) => self.refuted.push(*index),
            _ => (),
        }
    }

    pub fn write(&self, options: &FileOptions) -> Result<()> {
        if let Some(path) = &options.certificate {
            destination::write_whole(path, |out| {
                serde_json::to_writer(&mut *out, &self.certificates)?;
                writeln!(out)
            })?;
        }
        let Some(path) = &options.output else {
            return Ok(());
        };
        let rank = |(index, _): &&(usize, String)| (!self.refuted.contains(index), *index);
        match self.documents.iter().min_by_key(rank) {
            Some((_, text)) => destination::write_whole(path, |out| out.write_all(text.as_bytes())),
            None => {
                complain(format_args!(
                    "warning: nothing was written to {}",
                    path.display()
                ));
                Ok(())
            }
        }
    }
}
