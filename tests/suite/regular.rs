//! Regular model checking from the command line. Its methods are tested in `crates/regular`.

use crate::support::mep;
use serde_json::{Value, json};

const TOKEN: &str = "problems/token_passing.l";

#[test]
fn each_verdict_is_saved_and_verified() {
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("evidence.json");
    let saved = saved.to_str().unwrap();
    let properties = ["--property=1", "--property=leaky", "--property=arrival"];
    let arguments = [&["check", TOKEN, "--certificate", saved], &properties[..]].concat();
    assert_eq!(mep(&arguments, "").code, 1);
    let run = mep(&["verify", TOKEN, saved], "");
    let expected = "accepted: specification exclusion() is true\n\
        accepted: specification leaky is false\n\
        accepted: specification arrival is true\n";
    assert_eq!((run.code, &*run.out), (0, expected));
}

#[test]
fn stored_certificates_are_accepted_for_their_own_model_only() {
    for (file, old, new) in [
        ("token_passing.l", " & s'[i] = 'n'", ""),
        ("caches.rts", "has_read M/S", "has_read M/M"),
    ] {
        let stored = format!("tests/stored/{file}.v1.json");
        let text = std::fs::read_to_string(format!("problems/{file}")).unwrap();
        let run = mep(&["verify", "-", &stored], &*text);
        assert_eq!(run.code, 0, "{}{}", run.out, run.errors);
        let run = mep(&["verify", "-", &stored], text.replace(old, new));
        assert_eq!(run.code, 1, "{}{}", run.out, run.errors);
    }
}

#[test]
fn json_has_the_run_by_time_position_and_array() {
    let run = mep(&["check", TOKEN, "--property=unfair_arrival", "--json"], "");
    let report: Value = serde_json::from_str(&run.out).unwrap();
    let trace = json!({"arrays": ["s"], "states": [[["t"], ["n"]]], "loop_start": 0});
    assert_eq!(report["results"][0]["trace"], trace);
}

#[test]
fn an_undecided_property_says_up_to_which_size_it_holds() {
    let run = mep(
        &["check", TOKEN, "--engine=sizes", "--work-limit=1000000"],
        "",
    );
    assert_eq!(run.code, 3);
    let start = "-- specification exclusion() is undecided\n--   it holds up to n = ";
    assert!(run.out.starts_with(start), "{}", run.out);
}

#[test]
fn a_refused_property_leaves_the_others_their_verdicts() {
    let text = "let pairs = all1 i all1 j ev (x[i] & ~x[j] | i = j) & ex1 k k = 1\nin false";
    let run = mep(&["check", "-", "--property=pairs", "--property=1"], text);
    assert_eq!(run.code, 2);
    assert!(run.errors.contains("-:1:27"), "{}", run.errors);
    assert!(
        run.out
            .ends_with("false is true\n--   invariant: no word\n"),
        "{}",
        run.out
    );
}
