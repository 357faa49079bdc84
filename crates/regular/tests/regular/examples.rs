//! The models in `problems/`, their mutants, and models that need one method or another.

use crate::support::{WORK, check, check_with, problem, request};
use mep_verdicts::Request;

#[test]
fn the_examples_have_their_verdicts() {
    for (file, property, extent) in [
        ("token_passing.l", "1", None),
        ("token_passing.l", "leaky", Some((3, 3))),
        ("token_passing.l", "arrival", None),
        ("token_passing.l", "unfair_arrival", Some((2, 1))),
        ("priority_lock.l", "exclusion", None),
        ("priority_lock.l", "first_is_served", None),
        ("priority_lock.l", "all_are_served", Some((2, 4))),
        ("caches.rts", "1", None),
    ] {
        let report = check(&problem(file), property);
        assert_eq!(report.truth, Some(extent.is_none()), "{property}");
        assert_eq!(report.extent(), extent, "{property}");
    }
}

#[test]
fn each_mutant_gets_its_least_counterexample() {
    for (file, property, old, new, extent) in [
        ("token_passing.l", "1", " & s'[i] = 'n'", "", (2, 2)),
        (
            "token_passing.l",
            "1",
            "<=> i = 0",
            "<=> i = 0 | i = 6",
            (7, 1),
        ),
        (
            "token_passing.l",
            "arrival",
            "j = i + 1 & s[i]",
            "j = i + 2 & s[i]",
            (2, 1),
        ),
        ("priority_lock.l", "1", "& right_is_clear(i)", "", (2, 7)),
        ("priority_lock.l", "1", "(j > i =>", "(j = i + 1 =>", (3, 7)),
        (
            "priority_lock.l",
            "first_is_served",
            "'critical' & pc'[i] = 'idle' & ~",
            "'critical' & pc'[i] = 'idle' & ",
            (2, 7),
        ),
        ("caches.rts", "1", "has_read M/S", "has_read M/M", (2, 3)),
        (
            "caches.rts",
            "1",
            "write -> write S/I",
            "write -> write S/S",
            (2, 3),
        ),
    ] {
        let text = problem(file);
        assert!(text.contains(old), "{old}");
        let report = check(&text.replacen(old, new, 1), property);
        assert_eq!(report.extent(), Some(extent), "{old}");
    }
}

#[test]
fn each_engine_proves_safety_alone() {
    for engine in ["learning", "abstraction", "quotients"] {
        for file in ["token_passing.l", "caches.rts"] {
            let report = check_with(&problem(file), "1", &request(&[engine], WORK));
            assert_eq!(report.truth, Some(true), "{engine} {file}");
        }
    }
}

#[test]
fn a_run_is_a_table_of_positions_by_time() {
    let report = check(&problem("token_passing.l"), "leaky");
    let table = "-- n = 3; each cell shows s\n  time |  0  1  2\n     0 |  t  n  n\n     1 |  n  t  n\n\
        -- Loop starts here\n     2 |  n  t  t\n";
    assert_eq!(report.trace.unwrap().to_string(), table);
}

/// Each step turns the last `a` on the left and the first on the right into `b`, so the reachable set is not regular.
fn mirror(bad: &str) -> String {
    format!(
        "Initial {{ init: p; p -> p a; p -> q m; q -> q a; accepting: q; }}
        Transition {{ init: p; p -> p a/a; p -> q a/b; q -> q b/b; q -> r m/m; r -> r b/b; r -> s a/b; s -> s a/a; accepting: s; }}
        Bad {{ init: p; {bad} accepting: z; }}"
    )
}

#[test]
fn abstraction_proves_what_has_no_regular_reachable_set() {
    let text = mirror("p -> p a; p -> q b; q -> q b; q -> z m; z -> z a;");
    assert_eq!(check(&text, "1").truth, Some(true));
}

#[test]
fn an_undecided_property_says_how_far_it_holds() {
    let report = check_with(&problem("caches.rts"), "1", &request(&["sizes"], 500_000));
    assert_eq!(report.truth, None);
    let size = report.coverage.unwrap().replace("it holds up to n = ", "");
    assert!(size.parse::<u32>().unwrap() > 10, "{size}");
}

#[test]
fn a_counterexample_may_need_many_processes() {
    let chain: String = (0..40)
        .map(|at| format!("b{at} -> b{} b;", at + 1))
        .collect();
    let text = mirror(&format!("p -> b0; {chain} b40 -> z m; z -> z b;"));
    assert_eq!(check(&text, "1").extent(), Some((81, 41)));
}

#[test]
fn a_bad_state_counts_only_if_the_run_can_go_on() {
    let dead_end = "(all1 i ~x[i]) & alw (all1 i ~x[i] & x'[i]) & ev ex1 i x[i]";
    assert_eq!(check(dead_end, "1").truth, Some(true));
    let blinker = "(all1 i ~x[i]) & alw (all1 i (x[i] <=> ~x'[i])) & ev ex1 i x[i]";
    assert_eq!(check(blinker, "1").extent(), Some((1, 2)));
}

#[test]
fn a_loop_is_closed_on_arrays_that_the_property_ignores() {
    let text = "let c :: {0, 1, 2}
        in (all1 i c[i] = 0) & alw all1 i (c[i] = 0 <=> c'[i] = 1) & (c[i] = 1 <=> c'[i] = 2)";
    assert_eq!(check(text, "1").extent(), Some((1, 3)));
}

#[test]
fn letters_that_behave_alike_cost_nothing() {
    let keep: String = (0..40)
        .map(|at| format!(" & (b{at}[i] <=> b{at}'[i])"))
        .collect();
    let text = problem("token_passing.l").replace("s[i] = s'[i]", &format!("s[i] = s'[i]{keep}"));
    assert_eq!(
        check(&text, "1").remarks,
        ["invariant: [s=n]* [s=t] [s=n]*"]
    );
    assert_eq!(check(&text, "arrival").truth, Some(true));
    assert_eq!(check(&text, "leaky").extent(), Some((3, 3)));
}

#[test]
fn invariants_and_runs_are_drawn() {
    for (property, form, part) in [
        ("1", "dot", "s0 -> s1 [label=\"t\"]"),
        ("1", "svg", ">t</tspan>"),
        ("leaky", "dot", "t2 [label=\"2: n t t\""),
        ("leaky", "svg", ">2: n t t</tspan>"),
        ("arrival", "svg", "&lt;unseen&gt;"),
    ] {
        let request = Request {
            form: Some(form.into()),
            ..request(&[], WORK)
        };
        let report = check_with(&problem("token_passing.l"), property, &request);
        let document = report.document.unwrap();
        assert!(document.contains(part), "{document}");
    }
}

/// A process counts to 2²⁴ before it may pass the token, so no two values of the counter behave alike.
#[test]
fn a_proof_need_not_tell_all_letters_apart() {
    let all_below = |bit: usize| {
        (0..bit)
            .map(|at| format!("b{at}[i] & "))
            .collect::<String>()
            + "true"
    };
    let counts: String = (0..24)
        .map(|at| format!(" & (b{at}'[i] <=> (b{at}[i] <=> ~({})))", all_below(at)))
        .collect();
    let text = problem("token_passing.l")
        .replace(
            "idle = all1 i keeps(i)",
            &format!("idle = all1 i keeps(i){counts}"),
        )
        .replace("pass(i) = ", &format!("pass(i) = {} & ", all_below(24)));
    assert_eq!(check(&text, "1").truth, Some(true));
}
