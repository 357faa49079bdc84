//! `mep verify`.

use crate::check::{Certificates, Macros, ModelFile};
use crate::settings::LimitOptions;
use crate::source::Source;
use crate::{REFUSED, after_writing, complain};
use mep::saved::{Refusal, verify};
use std::io::Write;
use std::path::PathBuf;

/// Check what `mep prove --proof json --output FILE` or `mep check --certificate FILE` saved
#[derive(clap::Args)]
#[command(mut_arg("file", |file| file.index(1).required(true).value_name("PROBLEM").help("The problem or model; `-` is standard input")))]
#[command(mut_arg("time_limit", |limit| limit.default_value("0")))]
pub struct Verify {
    #[command(flatten)]
    source: Source,
    /// The saved proof, model or certificate
    #[arg(index = 2)]
    proof: PathBuf,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    macros: Macros,
}

pub const REJECTED: i32 = 1;
pub const UNCONFIRMED: i32 = 3;

impl Verify {
    pub fn run(self) -> i32 {
        let _watchdog = self.limits.enforce();
        match self.verdict() {
            Ok((code, text)) => after_writing(code, writeln!(std::io::stdout(), "{text}")),
            Err(message) => {
                complain(message);
                REFUSED
            }
        }
    }

    /// The exit code and what to print, or else why a file cannot be read.
    fn verdict(&self) -> Result<(i32, String), String> {
        let unreadable = |why| format!("error: cannot read {}: {why}", self.proof.display());
        let json = std::fs::read_to_string(&self.proof);
        let json = json.map_err(|error| unreadable(error.to_string()))?;
        if Certificates::is_format_of(&json) {
            let certificates = Certificates::parse(&json).map_err(unreadable)?;
            let model = self
                .source
                .open()
                .and_then(|reader| ModelFile::read(self.source.file_name(), reader));
            return model
                .and_then(|model| certificates.verify(&model, &self.macros))
                .map_err(|error| error.to_string());
        }
        let problem = self.source.read().map_err(|error| error.to_string())?;
        match verify(&problem, &json) {
            Ok(evidence) => Ok((
                0,
                format!("accepted: {}", mep::Status::of(&evidence, &problem)),
            )),
            Err(Refusal::Rejected(why)) => Ok((REJECTED, format!("rejected: {why}"))),
            Err(Refusal::Unconfirmed(steps)) => {
                let mut text =
                    String::from("unconfirmed: these steps depend on the state of the run");
                for (step, built_in) in steps {
                    text += &format!("\nstep {}: `{built_in}`", step.index() + 1);
                }
                Ok((UNCONFIRMED, text))
            }
            Err(Refusal::Unreadable(why)) => Err(unreadable(why)),
        }
    }
}
