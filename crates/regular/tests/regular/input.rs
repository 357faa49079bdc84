//! The two languages: what they mean, and what is refused.

use crate::support::{check, problem};
use mep_base::diagnostics::InputError;
use mep_regular::Model;
use mep_verdicts::System;

fn refusal(name: &str, text: &str) -> InputError {
    match Model::read(name, text.as_bytes()) {
        Ok(_) => check(text, "1")
            .refusal
            .unwrap_or_else(|| panic!("{text:.200}")),
        Err(error) => error,
    }
}

fn assert_refused(name: &str, text: &str, place: &str, cause: &str) {
    let error = refusal(name, text);
    assert!(error.cause.contains(cause), "{error}");
    assert_eq!(
        &text[error.position.clone().unwrap().span],
        place,
        "{error}"
    );
}

#[test]
fn a_formula_has_its_least_model() {
    for (text, size) in [
        ("true", Some(1)),
        ("false", None),
        ("false & false | true", Some(1)),
        ("false => false => false", Some(1)),
        ("~true | true", Some(1)),
        ("false & ex1 i false | true", None),
        ("~ex1 i false | true", None),
        ("ex1 i ex1 j i = j + 3", Some(4)),
        ("ex1 i i = 5 & ~(i = $)", Some(7)),
        ("ex2 A ex2 B A sub B & ~(A = B) & ex1 i A[i]", Some(2)),
        ("ex2 A ex2 B A sub B & ex1 i i in A & ~(i in B)", None),
        (
            "let a :: {1, 'x'} b :: {'x', 2} in ex1 i a[i] = b[i] & a[i] = '1'",
            None,
        ),
        (
            "let a :: {1, 'x'} b :: {'x', 2} in ex1 i ex1 j a[i] = b[j] & b[i] = 2",
            Some(2),
        ),
        (
            "let a :: {1, 2, 3} in ex1 i ~(a[i] = 1 | a[i] = 2 | a[i] = 3)",
            None,
        ),
        ("let a :: {1} in ex1 i ~guard(a'[i] = 1)", None),
        ("ex1 i x[i] = y[i] & x[i] & ~y[i]", None),
        // A macro sees the variables of the place of use, and its own do not capture its arguments.
        ("let late = i = 2 in ex1 i late()", Some(3)),
        (
            "let has_left(i) = ex1 j j < i in ex1 j has_left(j)",
            Some(2),
        ),
        ("let on(a, i) = a[i] in ex1 i on(x, i) & ~x[i]", None),
        (
            "let unused = nothing(z) & q[k] = 'v' in let used = true in used()",
            Some(1),
        ),
        (
            "all1 i all1 j (i < j => alw (x[i] | x[j])) & ev ~x[i] & ex1 k k = 1",
            Some(2),
        ),
        (
            "ex2 A (alw all1 i (x[i] <=> i in A)) & ev ex1 i ~(x[i] <=> x'[i])",
            None,
        ),
        (
            "ex1 i ex1 j i < j & alw ev (x[i] & ~x[j]) & alw ev (x[j] & ~x[i])",
            Some(2),
        ),
    ] {
        let report = check(text, "1");
        assert_eq!(report.truth, Some(size.is_none()), "{text}\n{report:?}");
        assert_eq!(report.extent().map(|extent| extent.0), size, "{text}");
    }
}

#[test]
fn a_bad_formula_is_refused_with_its_place() {
    for (text, place, cause) in [
        ("let a = true", "", "the end of the file"),
        ("ex1 i x[i] ! y", "!", "unexpected character"),
        ("x[i]", "i", "no quantifier binds `i`"),
        ("let f(k) = x[k] in f(i)", "k", "`k` stands for `i`"),
        ("ex1 i f(i)", "f", "`f` is not defined"),
        ("let f(i) = true in f()", "f", "takes 1 argument, not 0"),
        ("let f = g() g = f() in f()", "f", "in terms of itself"),
        ("let f = true f = false in f()", "f", "defined twice"),
        (
            "let a :: {1} a :: {2} in ex1 i a[i] = 1",
            "a",
            "declared twice",
        ),
        ("let a :: {1, '1'} in ex1 i a[i] = 1", "1", "already has"),
        ("let a :: {1} in ex1 i a[i] = '2'", "2", "has no value '2'"),
        ("let a :: {1} in ex1 i a[i]", "a", "is not Boolean"),
        ("ex1 i a[i] = '2'", "2", "is Boolean"),
        (
            "let a :: {1} in ex1 i a[i] = b[i]",
            "a[i] = b[i]",
            "only one",
        ),
        ("ex2 A x[A]", "A", "is a set, not a position"),
        ("ex1 i i in i", "i", "is a position, not a set"),
        ("ex1 i ex2 A A'[i]", "A", "is a set, not an array"),
        ("ex1 i i = 99999999999", "99999999999", "at most 1000"),
        ("guard(ev true)", "guard(ev true)", "one step"),
        (
            "all1 i all1 j ev (x[i] & x[j])",
            "ev (x[i] & x[j])",
            "more than one position",
        ),
        (
            "all2 A ev all1 i (x[i] <=> i in A)",
            "ev all1 i (x[i] <=> i in A)",
            "a set",
        ),
    ] {
        assert_refused("test.l", text, place, cause);
    }
}

#[test]
fn a_bad_automata_file_is_refused_with_its_place() {
    let good = problem("caches.rts");
    for (old, new, place, cause) in [
        ("Bad {", "Worse {", "Worse", "expected `Initial`"),
        ("Bad {", "Initial {", "Initial", "an earlier"),
        ("init: none;", "", "Bad", "no `init:`"),
        ("accepting: both;", "", "Bad", "no `accepting:`"),
        ("loop: none", "loops: none", "loops", "expected `init`"),
        ("all I;", "all I/S;", "I", "only an edge of `Transition`"),
        ("I/S", "I", "I", "needs a pair"),
        ("all I;", "all I", "accepting", "expected one of"),
        ("// A modified copy beside", "/* A", "/", "not closed"),
    ] {
        assert_refused("test.rts", &good.replacen(old, new, 1), place, cause);
    }
    assert_refused("test.rts", "", "", "no `Initial` block");
}

#[test]
fn hints_are_never_trusted() {
    let hints = "closedUnderTransitions; /** a **/ guess: 1 .. 4; symmetries: rotation, from { I, S };\nBad {";
    let text = problem("caches.rts").replace("Bad {", hints);
    assert_eq!(check(&text, "1").truth, Some(true));
    assert_eq!(
        check(&text.replace("read M/S", "read M/M"), "1").truth,
        Some(false)
    );
}

#[test]
fn line_ends_marks_and_accents_change_nothing() {
    for (file, comment) in [("token_passing.l", "#"), ("caches.rts", "//")] {
        let clean = problem(file);
        let text = format!("\u{FEFF}{comment} déjà vu\n{clean}").replace('\n', "\r\n");
        assert_eq!(check(&text, "1").remarks, check(&clean, "1").remarks);
    }
}

#[test]
fn properties_are_the_formula_and_the_definitions_with_no_parameters() {
    let text = "let a = true b(i) = true in (a() # why\n & a())";
    let mut model = Model::read("test.l", text.as_bytes()).unwrap();
    assert_eq!(model.properties()[0].text, "a() & a()");
    assert!(model.select(&["b".into()]).is_err());
    model.select(&["a".into(), "1".into()]).unwrap();
    assert_eq!(model.properties()[0].name.as_deref(), Some("a"));
}

#[test]
fn no_depth_overflows_the_stack() {
    let depth = 20_000;
    for prefix in ["~~", "x[i] & ", "x[i] => ", "ev ", "alw ", "~ev ~"] {
        let text = format!("ex1 i {}x[i]", prefix.repeat(depth));
        assert_eq!(check(&text, "1").extent(), Some((1, 1)), "{prefix}");
    }
}

#[test]
fn a_huge_formula_is_refused() {
    let doublings: String = (0..60)
        .map(|at| format!("m{} = m{at}() & m{at}() ", at + 1))
        .collect();
    let arrays: String = (0..200).map(|at| format!("x{at}[i] & ")).collect();
    for (text, cause) in [
        (
            format!("let m0 = true {doublings} in m60()"),
            "a million parts",
        ),
        (format!("{}true", "ex1 i ".repeat(100)), "64 quantifiers"),
        (format!("ex1 i {arrays}true"), "128 arrays"),
        (
            format!("ex1 i ~x[i] & {}x[i]", "ev alw ".repeat(100)),
            "32 nested",
        ),
    ] {
        let error = refusal("test.l", &text);
        assert!(error.cause.contains(cause), "{error}");
    }
}
