//! The command line.

use crate::support::mep;
use serde_json::Value;

const PHILOSOPHERS: &str = "problems/philosophers.pml";
const PROTOCOL: &str = "problems/alternating_bit.pml";

#[test]
fn a_trace_names_process_line_statement_and_changes() {
    let text = "mtype = { ping };\nchan c = [0] of { mtype };\nactive proctype a() { c!ping }\n\
                active proctype b() { mtype m; c?m; printf(\"got %e\\n\", m)\n assert(m != ping) }";
    let run = mep(&["check", "-", "--property=assertions"], text);
    let expected = "-- invariant assertions is false
-- as demonstrated by the following execution sequence
    1  a(0)  -:3  c!ping
    &  b(1)  -:4  c?m                    m = ping
    2  b(1)  -:4  printf(\"got %e\\n\", m)
       | got ping
    3  b(1)  -:5  assert(m != ping)
-- assert(m != ping) fails at -:5
";
    assert_eq!((run.code, &*run.out), (1, expected));
    let json: Value = serde_json::from_str(&mep(&["check", "-", "--json"], text).out).unwrap();
    let step = &json["results"][0]["trace"]["steps"][0];
    assert_eq!(
        [
            &step["process"],
            &step["receiver"]["statement"],
            &step["changes"]["m"]
        ],
        ["a(0)", "c?m", "ping"]
    );
}

#[test]
fn saved_traces_are_verified_and_replayed_and_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let [saved, chart] = ["saved.json", "chart.svg"]
        .map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    let properties = ["--property=delivers", "--property=progress"];
    let run = mep(
        &[
            &[
                "check",
                PROTOCOL,
                "--certificate",
                &saved,
                "--output",
                &chart,
            ],
            &properties[..],
        ]
        .concat(),
        "",
    );
    assert_eq!(run.code, 1, "{}", run.errors);
    let verified = mep(&["verify", PROTOCOL, &saved], "");
    assert_eq!(
        (verified.code, verified.out.matches("accepted").count()),
        (0, 2)
    );
    assert_eq!(mep(&["verify", PHILOSOPHERS, &saved], "").code, 1);
    let replayed = mep(
        &[
            "simulate",
            PROTOCOL,
            "--trace",
            &saved,
            "--property=progress",
        ],
        "",
    );
    assert!(
        replayed.out.contains("-- the loop starts here") && run.out.ends_with(&replayed.out),
        "{}",
        replayed.out
    );
    assert_eq!(
        mep(
            &["simulate", PROTOCOL, "--trace", &saved, "--property=1"],
            ""
        )
        .code,
        2
    );
    let svg = std::fs::read_to_string(&chart).unwrap();
    assert!(
        svg.contains("class=\"arrow\"") && svg.contains(">data!0,0<"),
        "{svg}"
    );

    mep(
        &["check", "-", "--output", &chart],
        "byte x; init { printf(\"</svg>\"); x < 0 && x }",
    );
    let svg = std::fs::read_to_string(&chart).unwrap();
    assert!(
        svg.contains("&lt;/svg&gt;") && svg.matches("</svg>").count() == 1,
        "{svg}"
    );
}

#[test]
fn a_stored_certificate_still_verifies() {
    let run = mep(
        &[
            "verify",
            "tests/stored/handshake.pml",
            "tests/stored/handshake.pml.v1.json",
        ],
        "",
    );
    assert_eq!(
        (run.code, run.out.matches("accepted").count()),
        (0, 3),
        "{}",
        run.out
    );
}

#[test]
fn options_reach_the_model() {
    assert_eq!(mep(&["check", PHILOSOPHERS], "").code, 1);
    assert_eq!(
        mep(&["check", PHILOSOPHERS, "-D", "ORDERED", "-DN=4"], "").code,
        0
    );
    assert_eq!(mep(&["check", "problems/lift.smv", "--fair"], "").code, 2);
    let lossy = mep(&["check", PHILOSOPHERS, "-DORDERED", "--bitstate=1"], "");
    assert!(
        lossy.code == 3 && lossy.out.contains("bits for each"),
        "{}",
        lossy.out
    );
    let text = "byte n; init { n = 1;\n if :: n == 2 -> n = 3 :: else fi }";
    let run = mep(&["check", "-", "--unreached", "--reachable"], text);
    assert_eq!(
        run.errors,
        "warning: -:2: init never executes `n == 2`\nwarning: -:2: init never executes `n = 3`\n"
    );
    assert!(run.out.ends_with("-- reachable states: 4\n"), "{}", run.out);
}

#[test]
fn a_simulation_prints_what_the_model_prints_and_repeats_with_its_seed() {
    let text = "init { printf(\"%3d|%-3x|%03d|%c%%\\n\", 7, 255, -4, 'a'); assert(false) }";
    let run = mep(&["simulate", "-", "--quiet"], text);
    assert_eq!(
        (run.code, &*run.out),
        (1, "  7|ff |-04|a%\n-- assert(false) fails at -:1\n")
    );
    let with_seed = |seed| mep(&["simulate", PROTOCOL, "--steps=40", "--seed", seed], "").out;
    assert_eq!(with_seed("1").lines().count(), 40);
    assert_eq!(with_seed("1"), with_seed("1"));
    assert_ne!(with_seed("1"), with_seed("2"));
}

#[test]
fn an_interactive_run_takes_the_steps_that_are_chosen() {
    let run = mep(
        &["simulate", PHILOSOPHERS, "--interactive"],
        "3\n1\nnonsense\n2\n1\n1\n1\n",
    );
    assert!(run.errors.contains("[3] philosopher(2)"), "{}", run.errors);
    assert!(
        run.code == 0 && run.out.contains("-- nothing can move"),
        "{}",
        run.out
    );
}
