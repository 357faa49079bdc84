//! A file in one language is never read as another.

use crate::support::{mep, status};
use mep::input::InputErrorKind;
use mep::temporal::Model;

/// Each language that mep does not read: its name, an extension, and a text.
const UNREAD: [(&str, &str, &str); 5] = [
    ("AIGER", "aag", "aag 1 1 0 1 0\n2\n2\n"),
    (
        "Promela",
        "pml",
        "#define N 2\n/* a */ active [N] proctype p() { skip }",
    ),
    ("Promela", "pml", "// a\nbyte turn;"),
    ("LTL(MSO)", "l", "let\nbad = ev ex1 i t[i]\nin bad()"),
    (
        "regular transition system",
        "rts",
        "// a\nInitial { init: s; }",
    ),
];

#[test]
fn an_unread_language_is_refused_by_name() {
    for (language, extension, text) in UNREAD {
        let named = format!("file.{extension}");
        for (name, text) in [("file", text), (&*named, text), (&*named, "p.")] {
            let by_prove = mep::input::read(name, text.as_bytes(), None).unwrap_err();
            let by_check = Model::read(name, text.as_bytes()).unwrap_err();
            for error in [by_prove, by_check] {
                assert_eq!(error.kind, InputErrorKind::Inappropriate, "{error}");
                assert!(error.cause.contains(language), "{name} {text}: {error}");
            }
        }
    }
}

#[test]
fn a_file_for_the_other_command_names_that_command() {
    let run = mep(&["prove"], "-- a model\nMODULE main");
    assert_eq!(run.code, 2);
    assert!(run.errors.contains("`mep check` reads"), "{}", run.errors);
    for text in [
        "fof(a, axiom, p).",
        "; a comment\n(set-logic QF_UF)",
        "formulas(goals). p # label(a). end_of_list.",
    ] {
        let run = mep(&["check", "-"], text);
        assert_eq!(run.code, 2);
        assert!(run.errors.contains("`mep prove` reads"), "{}", run.errors);
    }
}

#[test]
fn lop_may_use_the_words_of_other_languages() {
    for text in [
        "list(nil). mark(end_of_list). % end_of_list.",
        "int(zero). init. let(x). aag.",
        "active. formulas(goals).",
    ] {
        assert_eq!(status(text), "Satisfiable", "{text}");
    }
    let run = mep(&["prove", "--format=lop"], "list(a). end_of_list.");
    assert_eq!(run.code, 1);
}

#[test]
fn a_readable_text_is_read_under_a_vague_extension() {
    assert!(mep::input::read("a.in", &b"fof(a, axiom, p)."[..], None).is_ok());
    assert!(Model::read("a.in", &b"MODULE main"[..]).is_ok());
}

#[test]
fn a_wide_encoding_is_named() {
    let text = "fof(a, axiom, p).";
    for mark in ["", "\u{FEFF}"] {
        let text = format!("{mark}{text}");
        let narrow = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        let wide =
            |bytes: fn(u32) -> [u8; 4]| text.chars().map(u32::from).flat_map(bytes).collect();
        let encoded: [(&str, Vec<u8>); 4] = [
            ("UTF-16", narrow(u16::to_le_bytes)),
            ("UTF-16", narrow(u16::to_be_bytes)),
            ("UTF-32", wide(u32::to_le_bytes)),
            ("UTF-32", wide(u32::to_be_bytes)),
        ];
        for (encoding, bytes) in encoded {
            let by_prove = mep::input::read("a.p", &*bytes, None).unwrap_err();
            let by_check = Model::read("a.smv", &*bytes).unwrap_err();
            assert!(by_prove.cause.contains(encoding), "{by_prove}");
            assert!(by_check.cause.contains(encoding), "{by_check}");
        }
    }
}

#[test]
fn a_problem_with_no_formula_gets_a_warning() {
    let run = mep(&["prove"], "% nothing\ntff(s, type, s: $tType).");
    assert_eq!(run.code, 1);
    assert!(run.errors.contains("has no formula"), "{}", run.errors);
    assert_eq!(mep(&["prove"], "p.").errors, "");
}
