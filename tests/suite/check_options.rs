//! The options that `mep check` has for every language.

use crate::support::mep;

const MODEL: &str = "
    MODULE main  VAR x : 0..3;  ASSIGN init(x) := 0; next(x) := (x + 1) mod 4;
    INVARSPEC NAME small := x < 3
    INVARSPEC x < 4";

fn verdicts(out: &str) -> Vec<&str> {
    out.lines()
        .filter(|line| line.starts_with("-- invariant"))
        .collect()
}

#[test]
fn properties_are_chosen_by_name_or_number() {
    let second = mep(&["check", "-", "--property", "2"], MODEL);
    assert_eq!(
        (second.code, verdicts(&second.out)),
        (0, vec!["-- invariant x < 4 is true"])
    );
    let first = mep(&["check", "-", "--property", "small"], MODEL);
    assert_eq!(
        (first.code, verdicts(&first.out)),
        (1, vec!["-- invariant small: x < 3 is false"])
    );
}

#[test]
fn an_unknown_choice_is_refused_with_the_known_ones() {
    for (option, value, hint) in [
        ("--property", "3", "small"),
        ("--property", "0", "small"),
        ("--engine", "tableau", "bdd"),
        ("--output", "trace.docx", "docx"),
    ] {
        let run = mep(&["check", "-", option, value], MODEL);
        assert_eq!((run.code, &*run.out), (2, ""), "{option}");
        assert!(run.errors.contains(hint), "{}", run.errors);
    }
}

#[test]
fn statistics_follow_the_verdicts_or_join_the_document() {
    let lines = mep(&["check", "-", "--stats"], MODEL).out;
    assert!(
        lines
            .lines()
            .last()
            .unwrap()
            .starts_with("% search seconds: "),
        "{lines}"
    );
    let json = mep(&["check", "-", "--stats", "--json"], MODEL).out;
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert!(json["statistics"]["search seconds"].is_number());
}

#[test]
fn a_certificate_never_replaces_the_model() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("counter.smv");
    std::fs::write(&path, MODEL).unwrap();
    let path = path.to_str().unwrap();
    assert_eq!(mep(&["check", path, "--certificate", path], "").code, 2);
    assert_eq!(std::fs::read_to_string(path).unwrap(), MODEL);
}

#[test]
fn a_certificate_with_no_evidence_or_of_a_later_version_is_not_accepted() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.json");
    for (version, entries, code) in [
        (1, "", 3),
        (1, r#"{"property": "1", "evidence": 7}"#, 1),
        (1, r#"{"property": "9", "evidence": 7}"#, 1),
        (2, "", 2),
    ] {
        let json = format!(
            r#"{{"format": "mep-certificate", "version": {version}, "certificates": [{entries}]}}"#
        );
        std::fs::write(&path, json).unwrap();
        let run = mep(&["verify", "-", path.to_str().unwrap()], MODEL);
        assert_eq!(run.code, code, "{}{}", run.out, run.errors);
    }
}
