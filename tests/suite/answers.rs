//! What `mep prove` gives unasked: answers, and the form of the proof.

use crate::support::mep;

fn answers(options: &[&str], text: &str) -> Vec<String> {
    let output = mep(&[&["prove", "--proof=none"], options].concat(), text).out;
    let lines = output
        .lines()
        .filter_map(|line| line.strip_prefix("% answer: "));
    lines.map(Into::into).collect()
}

#[test]
fn only_a_query_or_question_is_answered_unasked() {
    for (text, expected) in [
        ("p(a). p(b). ?- p(X).", &["X = a"][..]),
        ("p(1). p(2). ?- p(X), X > 1.", &["X = 2"]),
        ("p(a). <- p(X).", &[]),
        (
            "fof(a, axiom, p(a)). fof(g, question, ? [X] : p(X)).",
            &["X = a"],
        ),
        (
            "fof(a, axiom, p(a)). fof(g, conjecture, ? [X] : p(X)).",
            &[],
        ),
        (
            "cnf(a, axiom, p(a)). cnf(g, negated_conjecture, ~ p(X)).",
            &[],
        ),
    ] {
        assert_eq!(answers(&[], text), expected, "{text}");
        assert_eq!(answers(&["--answers=0"], text), [""; 0], "{text}");
    }
}

#[test]
fn a_definite_answer_in_the_input_s_terms_is_preferred() {
    for (axioms, expected) in [
        ("? [X] : p(X) & p(a)", "X = a"),
        ("? [X] : (p(X) & X = f(a))", "X = f(a)"),
        ("(p(a) | p(b)) & (p(a) => q) & (q => p(b))", "X = b"),
        ("? [X] : (p(X) & (X = a | X = b))", "X = a  or  X = b"),
        ("? [X] : p(X) & q(a)", "X = sk1"),
    ] {
        let text = format!("fof(a, axiom, {axioms}). fof(g, question, ? [X] : p(X)).");
        assert_eq!(answers(&[], &text), [expected], "{axioms}");
    }
}

#[test]
fn the_proof_that_is_shown_gives_the_answer() {
    let path = "problems/locked_room.p";
    let output = mep(&["prove", "--proof=json", path], "").out;
    assert!(output.contains("% answer: Who = cy\n"), "{output}");
    let problem = mep::input::read_file(path, None).unwrap();
    let json = output.lines().find(|line| line.starts_with('{')).unwrap();
    let Ok(mep::Evidence::Proof(proof)) = mep::saved::verify(&problem, json) else {
        panic!("the proof is one of the problem as it was read")
    };
    let answer = mep::logic::Answer::of(&problem, proof.derivation()).unwrap();
    let mut written = Vec::new();
    mep::output::write_answer(&mut written, &answer, "").unwrap();
    assert!(written.ends_with(b"Who = cy\n"));
}

#[test]
fn the_form_follows_the_extension_unless_it_is_named() {
    let folder = tempfile::tempdir().unwrap();
    for (name, options, start) in [
        ("a.txt", &[][..], "Claim"),
        ("a.tex", &[], r"\documentclass"),
        ("a.JSON", &[], "{"),
        ("a.html", &[], "<!DOCTYPE html>"),
        ("a.dot", &[], "digraph"),
        ("a.svg", &[], "<?xml"),
        ("a.out", &[], "fof("),
        ("b.tex", &["--proof=text"], "Claim"),
    ] {
        let path = folder.path().join(name);
        let command = [
            "prove",
            "problems/drinker.p",
            "--output",
            path.to_str().unwrap(),
        ];
        assert_eq!(mep(&[&command, options].concat(), "").code, 0);
        let written = std::fs::read_to_string(path).unwrap();
        assert!(written.starts_with(start), "{name}: {written}");
    }
}

#[test]
fn a_terminal_gets_text() {
    let command = format!("'{}' prove problems/drinker.p", env!("CARGO_BIN_EXE_mep"));
    let output = std::process::Command::new("script")
        .args(["--quiet", "--command", &command, "/dev/null"])
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("Claim:"));
}
