//! The `mep` command. `python/command` builds it as a library too, for the wheel.

mod allocator;
mod bench;
mod check;
mod clausify;
mod destination;
mod includes;
mod manual;
mod models;
mod prove;
mod settings;
mod simulate;
mod slurm;
mod smt;
mod source;
mod spinner;
mod strategies;
mod verify;
mod watchdog;

// The Python module reads its input as the command does.
pub use check::{Certificates, LanguageOptions, ModelFile, Task, refuse_unknown};
pub use source::FormatName;

use clap::Parser;
use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::sync::OnceLock;

/// The exit code for bad input, bad usage, and output that cannot be written.
const REFUSED: i32 = 2;
/// The exit code for work that a limit or a signal ended, or that came to no answer.
const UNDECIDED: i32 = 3;

/// A theorem prover and model checker whose answers are checked
#[derive(Parser)]
#[command(name = "mep", version)]
enum Command {
    Prove(prove::Prove),
    Models(models::Models),
    Smt(smt::Smt),
    Clausify(clausify::Clausify),
    Verify(verify::Verify),
    Bench(bench::Bench),
    Check(check::Check),
    Refine(check::Refine),
    Simulate(simulate::Simulate),
    Strategies(strategies::Strategies),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// The script that runs this command, if the process is a Python interpreter.
pub static SCRIPT: OnceLock<PathBuf> = OnceLock::new();

/// The file to run for another `mep`.
fn own_path() -> std::io::Result<PathBuf> {
    SCRIPT.get().cloned().map_or_else(std::env::current_exe, Ok)
}

/// Writes a line to standard error. If that fails too, there is nobody left to tell.
fn complain(message: impl std::fmt::Display) {
    _ = writeln!(std::io::stderr(), "{message}");
}

/// The exit code of a command that has come to `code` and then written its output.
fn after_writing(code: i32, written: std::io::Result<()>) -> i32 {
    match written {
        // A reader such as `head` has all that it wants.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            complain(format_args!("error: cannot write the output: {error}"));
            REFUSED
        }
        _ => code,
    }
}

pub fn main() {
    run(std::env::args_os().collect())
}

/// Takes over the process, which must have no other thread. The first argument is the command's name.
pub fn run(arguments: Vec<OsString>) -> ! {
    // OxiDD's one worker thread is idle here, but would reserve 1 GiB, which `ulimit -v` may not allow.
    // SAFETY: there is no other thread yet.
    unsafe { std::env::set_var("OXIDD_STACK_SIZE", "1000000") };
    let code = match Command::parse_from(arguments) {
        Command::Prove(command) => command.run(),
        Command::Models(command) => command.run(),
        Command::Smt(command) => command.run(),
        Command::Clausify(command) => command.run(),
        Command::Verify(command) => command.run(),
        Command::Bench(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Refine(command) => command.run(),
        Command::Simulate(command) => command.run(),
        Command::Strategies(command) => command.run(),
        Command::Completions(command) => command.run(),
        Command::Man(command) => command.run(),
    };
    // Searching threads may still be running, and their memory need not be freed.
    std::process::exit(code)
}
