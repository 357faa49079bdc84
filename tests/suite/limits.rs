//! Every way of being stopped ends with a status line.

use crate::support::{ENDLESS, mep, read};
use mep::portfolio::{Prover, Status, Stop};
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

#[test]
fn limits_give_their_statuses() {
    for (option, status) in [
        ("--time-limit=0.05", "Timeout"),
        ("--memory-limit=1", "MemoryOut"),
        ("--work-limit=500000", "GaveUp"),
    ] {
        let run = mep(&["prove", option], ENDLESS);
        assert_eq!(
            (run.code, run.out),
            (3, format!("% SZS status {status} for stdin\n"))
        );
    }
}

#[test]
fn a_strategy_that_outgrows_memory_is_memory_out() {
    let grows = "p(a). p(f(X, Y)) <- p(X), p(Y). q(g(X)) <- p(X). <- q(X), q(h(X)).";
    let run = mep(
        &[
            "prove",
            "--memory-limit=100",
            "--strategy=saturation:eager=all,eliminate=none",
        ],
        grows,
    );
    assert_eq!(run.out, "% SZS status MemoryOut for stdin\n");
}

#[test]
fn signals_give_their_statuses_while_reading_and_while_searching() {
    for (signal, status, ends_input) in [
        ("INT", "User", true),
        ("TERM", "Timeout", true),
        ("XCPU", "Timeout", true),
        ("INT", "User", false),
    ] {
        let mut child = Command::new(env!("CARGO_BIN_EXE_mep"))
            .arg("prove")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut input = child.stdin.take().unwrap();
        // More than a pipe holds, so the process is reading, with its handlers set, once this returns.
        write!(input, "{ENDLESS}{}", " ".repeat(1 << 20)).unwrap();
        let _kept_open = (!ends_input).then_some(input);
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -s {signal} {}", child.id())])
                .status()
                .unwrap()
                .success()
        );
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (
                output.status.code(),
                String::from_utf8(output.stdout).unwrap()
            ),
            (Some(3), format!("% SZS status {status} for stdin\n"))
        );
    }
}

#[test]
fn each_engine_heeds_the_memory_limit() {
    for engine in ["tableau", "delta", "saturation", "model"] {
        assert_eq!(
            mep(&["prove", "--memory-limit=30", "--engine", engine], ENDLESS).out,
            "% SZS status MemoryOut for stdin\n"
        );
    }
}

fn shell(script: &str) -> (Option<i32>, String) {
    let output = Command::new("sh")
        .args(["-c", script])
        .env("MEP", env!("CARGO_BIN_EXE_mep"))
        .output()
        .unwrap();
    (
        output.status.code(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error_and_a_closed_pipe_is_not() {
    for command in [
        "prove problems/socrates.p",
        "clausify problems/socrates.p",
        "check problems/peterson.smv",
        "check --json problems/peterson.smv",
    ] {
        let (code, text) = shell(&format!("\"$MEP\" {command} > /dev/full"));
        assert!(
            code == Some(2) && text.contains("cannot write the output"),
            "{command}: {text}"
        );
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Command::new(env!("CARGO_BIN_EXE_mep"))
            .args(command.split(' '))
            .stdout(writer)
            .output()
            .unwrap();
        // A check that nobody reads is left undecided.
        assert!(
            matches!(output.status.code(), Some(0 | 3)) && output.stderr.is_empty(),
            "{command}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_cap_on_address_space_is_a_memory_limit() {
    assert_eq!(
        shell("ulimit -v 1000000; \"$MEP\" check problems/peterson.smv").0,
        Some(0)
    );
    let endless = shell(&format!(
        "ulimit -v 600000; echo '{ENDLESS}' | \"$MEP\" prove --strategy=finite-models"
    ));
    assert_eq!(
        endless,
        (Some(3), "% SZS status MemoryOut for stdin\n".into())
    );
}

#[test]
#[cfg(target_os = "linux")]
fn many_threads_under_a_cap_on_address_space_give_a_status() {
    for threads in [16, 64] {
        let prove = format!("\"$MEP\" prove --threads={threads} --proof=none");
        assert_eq!(
            shell(&format!("ulimit -v 1024000; {prove} problems/socrates.p")),
            (Some(0), "% SZS status Theorem for socrates\n".into())
        );
        let (code, text) = shell(&format!(
            "ulimit -v 1024000; echo '{ENDLESS}' | {prove} --time-limit=1"
        ));
        assert!(
            code == Some(3) && text.starts_with("% SZS status "),
            "{text}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_failed_allocation_is_memory_out() {
    // The reader asks for room for the whole file at once, or doubles its buffer up to the cap.
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("large.p");
    std::fs::File::create(&path)
        .unwrap()
        .set_len(900 << 20)
        .unwrap();
    assert_eq!(
        shell(&format!(
            "ulimit -v 400000; \"$MEP\" prove '{}'",
            path.display()
        )),
        (Some(3), "% SZS status MemoryOut for large\n".into())
    );
}

/// Starts a command, and keeps its input open and its output unread until it has ended.
fn stalled(args: &[&str]) -> (Option<i32>, String, String) {
    let mut child = Command::new(env!("CARGO_BIN_EXE_mep"))
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let _input = child.stdin.take();
    child.wait().unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (
        output.status.code(),
        text(output.stdout),
        text(output.stderr),
    )
}

#[test]
fn each_command_heeds_the_time_limit_while_it_reads() {
    for command in [
        "prove -",
        "clausify -",
        "verify - tests/stored/three_blocks.lop.v1.json",
        "check -",
        "refine - -",
    ] {
        let args: Vec<_> = command.split(' ').chain(["--time-limit=0.05"]).collect();
        let (code, out, errors) = stalled(&args);
        assert_eq!(code, Some(3), "{command}");
        assert!((out + &errors).contains("Timeout"), "{command}");
    }
}

#[test]
fn a_signal_ends_output_that_nobody_reads() {
    let name = "p".repeat(1 << 20);
    let mut child = Command::new(env!("CARGO_BIN_EXE_mep"))
        .arg("prove")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    write!(child.stdin.take().unwrap(), "{name}. <- {name}.").unwrap();
    let mut out = BufReader::new(child.stdout.take().unwrap());
    let mut status = String::new();
    out.read_line(&mut status).unwrap();
    assert_eq!(status, "% SZS status Unsatisfiable for stdin\n");
    assert_eq!(shell(&format!("kill -s TERM {}", child.id())).0, Some(0));
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert_eq!(
        output.stderr,
        b"error: stopped: Timeout; the output is incomplete\n"
    );
}

#[test]
fn the_library_finds_a_model_to_show() {
    let prover = Prover::default();
    let finite = read("p(a). <- p(b).");
    assert!(prover.find_model(&finite, Instant::now()).is_some());
    let contradictory = read("p(a). <- p(a).");
    assert!(prover.find_model(&contradictory, Instant::now()).is_none());
}

#[test]
fn more_threads_than_cores_or_strategies_do_no_harm() {
    assert_eq!(
        mep(&["prove", "--threads=200", "problems/list_reverse.p"], "").code,
        0
    );
}

#[test]
fn the_library_can_be_cancelled() {
    let prover = Prover::default();
    prover.limits.interrupt.cancel();
    assert_eq!(
        prover.prove(&read(ENDLESS)).status,
        Status::Undecided(Stop::User)
    );
}

/// Each thread of a race holds on to the problem until it ends.
#[test]
fn no_thread_outlives_a_call_of_the_library() {
    for (text, status) in [
        (ENDLESS, Status::Undecided(Stop::GaveUp)),
        ("p(a) ; p(b) <- . <- p(X).", Status::Unsatisfiable),
    ] {
        let prover = Prover {
            threads: 8.try_into().ok(),
            work_limit: Some(2_000_000),
            ..Prover::default()
        };
        let problem = read(text);
        assert_eq!(prover.prove(&problem).status, status);
        assert_eq!(std::sync::Arc::strong_count(&problem), 1);
    }
}
