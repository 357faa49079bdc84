//! `mep simulate` on SMV models and on circuits.

use crate::support::{Run, mep};

fn simulate(name: &str, model: &str, options: &[&str], typed: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, model).unwrap();
    mep(
        &[&["simulate", path.to_str().unwrap()], options].concat(),
        typed,
    )
}

#[test]
fn a_random_run_keeps_the_constraints_and_ends_with_them() {
    let model = "MODULE main VAR n : 0..40; INIT n > 30 TRANS next(n) < n INVAR n mod 2 = 0";
    let runs = ["1", "1", "2", "3"].map(|seed| simulate("a.smv", model, &["--seed", seed], "").out);
    for out in &runs {
        let values = out
            .lines()
            .filter_map(|line| line.strip_prefix("    n = ")?.parse().ok());
        let values: Vec<u32> = values.collect();
        assert!(
            values[0] > 30 && values.is_sorted_by(|a, b| a > b && b % 2 == 0),
            "{out}"
        );
        assert!(
            out.ends_with("n = 0\n-- this state has no successor\n"),
            "{out}"
        );
    }
    assert!(runs[0] == runs[1] && (runs[0] != runs[2] || runs[0] != runs[3]));
}

#[test]
fn a_user_picks_among_all_steps_until_an_invariant_fails() {
    let model = "MODULE main VAR n : 0..5; ASSIGN init(n) := {1, 2}; next(n) := {0, min(n + 3, 5)}; INVARSPEC n < 5";
    let run = simulate("a.smv", model, &["--interactive"], "2\n2\n");
    let expected = "  -> State: 1.1 <-\n    n = 2\n  -> State: 1.2 <-\n    n = 5\n-- invariant n < 5 is false\n";
    assert_eq!((run.code, &*run.out), (1, expected));
    let menus = Vec::from_iter(run.errors.lines().filter(|line| line.starts_with("  [")));
    assert_eq!(
        menus,
        ["  [1] n = 1", "  [2] n = 2", "  [1] n = 0", "  [2] n = 5"]
    );
}

#[test]
fn a_saved_trace_is_followed() {
    let saved = "tests/stored/gate.smv.certificate.v1.json";
    let run = mep(&["simulate", "tests/stored/gate.smv", "--trace", saved], "");
    assert_eq!((run.code, run.out.matches("State:").count()), (1, 3));
    assert!(
        run.out
            .ends_with("light = red\n-- invariant light = green is false\n"),
        "{}",
        run.out
    );
}

#[test]
fn a_circuit_runs_until_it_is_bad() {
    // The latch takes the input, which the constraint holds high.
    let run = simulate("a.aag", "aag 2 1 1 0 0 1 1\n2\n4 2\n4\n2\n", &[], "");
    let expected = "  -> Step: 0 <-\n    l0 = 0\n    i0 = 1\n  -> Step: 1 <-\n    l0 = 1\n-- invariant !b0 is false\n";
    assert_eq!((run.code, &*run.out), (1, expected));
}
