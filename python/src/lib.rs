//! `_mep.native`, on which the Python package in `python/mep` is built. `_mep/native.pyi` has its types.

mod errors;
mod graph;
mod model;
mod outcome;
mod problem;
mod settings;
mod supervisor;
mod systems;

use pyo3::prelude::*;
use std::ffi::OsString;
use std::path::PathBuf;

/// The exit code of a Rust program that panics.
const PANICKED: i32 = 101;

/// Runs the `mep` command, and ends the process as that does.
#[pyfunction]
fn run_command(script: PathBuf, arguments: Vec<OsString>) {
    mep_command::SCRIPT.get_or_init(|| script);
    _ = std::panic::catch_unwind(|| mep_command::run(arguments));
    std::process::exit(PANICKED)
}

#[pymodule]
mod native {
    #[pymodule_export]
    use super::{
        outcome::Outcome,
        problem::Problem,
        run_command,
        systems::{check, refine},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
