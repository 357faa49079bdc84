//! The `mep` command.

mod allocator;
mod bench;
mod check;
mod clausify;
mod destination;
mod includes;
mod manual;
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

use clap::Parser;
use std::io::{ErrorKind, Write};

/// The exit code for bad input, bad usage, and output that cannot be written.
const REFUSED: i32 = 2;
/// The exit code for work that a limit or a signal ended, or that came to no answer.
const UNDECIDED: i32 = 3;

/// A first-order theorem prover whose every proof is checked
#[derive(Parser)]
#[command(name = "mep", version)]
enum Command {
    Prove(prove::Prove),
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

fn main() {
    // OxiDD's one worker thread is idle here, but would reserve 1 GiB, which `ulimit -v` may not allow.
    // SAFETY: there is no other thread yet.
    unsafe { std::env::set_var("OXIDD_STACK_SIZE", "1000000") };
    let code = match Command::parse() {
        Command::Prove(command) => command.run(),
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
