//! What the readers take a text to mean, and what they refuse.

use crate::support::{examples, prove, prove_within, read, status};
use mep::input::{InputErrorKind, read_file};

fn refusal(text: &str) -> (InputErrorKind, String) {
    let error = mep::input::read("test", text.as_bytes(), None)
        .err()
        .unwrap_or_else(|| panic!("accepted: {text}"));
    (error.kind, error.to_string())
}

#[test]
fn lop_dialects_have_their_meanings() {
    for (text, expected) in [
        ("p | q. ~p. <- q & q.", "Unsatisfiable"),
        ("<- .", "Unsatisfiable"),
        ("equal(a, b). p(a). <- p(b).", "Unsatisfiable"),
        ("f(X) = X. # E's comment\nf(a) != a.", "Unsatisfiable"),
        ("q(a, b). ?- q(_, _).", "Unsatisfiable"),
        ("q(a, b). ?- q(_X, _X).", "Satisfiable"),
        ("p(\"abc\"). <- p(abc).", "Unsatisfiable"),
        ("p('abc'). <- p(abc).", "Satisfiable"),
        ("p([a, b | T]). <- p([a | [b]]).", "Unsatisfiable"),
        ("p(007, -1, 1a). <- @p(7, -1, 1a).", "Unsatisfiable"),
        ("1 = 2.", "Satisfiable"),
        ("p(a). <- p(a, a).", "Satisfiable"),
        ("h :- $true. @clstart <- ^h.", "Unsatisfiable"),
    ] {
        assert_eq!(status(text), expected, "{text}");
    }
    assert_eq!(
        &*read("#clausename first\np.\nq.").statements[0].name,
        "first"
    );
}

#[test]
fn tptp_has_its_meanings() {
    for (text, expected) in [
        ("", "Satisfiable"),
        ("fof(g, conjecture, \"a\" != \"b\").", "Theorem"),
        ("fof(g, conjecture, \"a\" != a).", "CounterSatisfiable"),
        (
            "fof(a, axiom, ! [X, Y] : X = Y). fof(b, axiom, p(\"a\") | p(\"b\")).",
            "Unsatisfiable",
        ),
        ("fof(a, axiom, 'cat'). fof(g, conjecture, cat).", "Theorem"),
        (
            "fof(g, conjecture, ! [X] : (p(X) => ! [X] : p(X))).",
            "CounterSatisfiable",
        ),
        (
            "cnf(a, axiom, p(a)). cnf(g, conjecture, p(X)).",
            "CounterSatisfiable",
        ),
        (
            "fof(a, axiom, ? [X] : p(X)). fof(g, conjecture, p(sk1)).",
            "CounterSatisfiable",
        ),
        (
            "fof(1, axiom, include(fof), file('x', y), [a:[1.5, $fof(~ p)]]). fof(g, question, ? [X] : include(X)).",
            "Theorem",
        ),
        (
            "fof(a, axiom, $distinct(a, b, c)). fof(g, conjecture, c != a).",
            "Theorem",
        ),
        ("fof(a, axiom, p(+1)). fof(g, conjecture, p(1)).", "Theorem"),
        ("fof(g, conjecture, 1 = 2).", "CounterSatisfiable"),
    ] {
        assert_eq!(status(text), expected, "{text}");
    }
}

#[test]
fn no_answer_depends_on_whether_numerals_differ_and_the_search_ends_by_itself() {
    const AMPLE_WORK: u64 = 100_000_000;
    for goal in ["1 != 2", "\"a\" != 1", "1/2 != 0.6", "f(1) = a => 1 != 2"] {
        let problem = read(&format!("fof(g, conjecture, {goal})."));
        let outcome = prove_within(&problem, &[], AMPLE_WORK);
        assert_eq!(outcome.status.to_string(), "GaveUp", "{goal}");
        let work = outcome.counters.iter().find(|(name, _)| *name == "work");
        assert!(work.unwrap().1 < AMPLE_WORK / 2, "{goal}: {work:?}");
    }
}

const SORTS: &str = "tff(s, type, s: $tType). tff(t, type, t: $tType). tff(u, type, u: $tType). tff(w, type, u << t).
    tff(a, type, a: s). tff(b, type, b: t). tff(c, type, c: u). tff(f, type, f: (s * u) > u). tff(p, type, p: t > $o).";

#[test]
fn sorts_are_apart_and_subsorts_are_nonempty_subsets() {
    for (text, expected) in [
        (
            "tff(x, axiom, ! [X: s] : X = a). tff(g, conjecture, b = c).",
            "CounterSatisfiable",
        ),
        (
            "tff(x, axiom, ! [X: u] : p(X)). tff(g, conjecture, p(f(a, c)) & ? [Y: t] : p(Y)).",
            "Theorem",
        ),
        (
            "tff(x, axiom, ! [X: u] : p(X)). tff(g, conjecture, p(b)).",
            "CounterSatisfiable",
        ),
    ] {
        assert_eq!(status(&format!("{SORTS} {text}")), expected, "{text}");
    }
}

#[test]
fn refusals_name_their_cause() {
    for (text, kind, cause) in [
        (
            "fof(a, axiom, p(X)).",
            InputErrorKind::InputError,
            "no quantifier binds `X`",
        ),
        (
            "fof(a, axiom, p & q | r).",
            InputErrorKind::SyntaxError,
            "add brackets",
        ),
        (
            "fof(a, axiom, p)",
            InputErrorKind::SyntaxError,
            "end of the file",
        ),
        (
            "fof(a, axiom, p). /* open",
            InputErrorKind::SyntaxError,
            "comment is not closed",
        ),
        (
            "fof(a, guess, p).",
            InputErrorKind::SyntaxError,
            "`guess` is not a role",
        ),
        (
            "cnf(a, axiom, p & q).",
            InputErrorKind::SyntaxError,
            "disjunction of literals",
        ),
        ("p(a)\nq(a).", InputErrorKind::SyntaxError, "test:2:1"),
        (
            "?- $tell(\"file\").",
            InputErrorKind::Inappropriate,
            "`$tell/1`",
        ),
    ] {
        let (found, message) = refusal(text);
        assert!(
            found == kind && message.contains(cause),
            "{text}: {found:?} {message}"
        );
    }
}

#[test]
fn type_errors_name_their_cause() {
    for (text, cause) in [
        (
            "tff(x, axiom, p(a)).",
            "`p` expects `t` as argument 1, but found `s`",
        ),
        (
            "tff(x, axiom, p(f(a, b))).",
            "`f` expects `u` as argument 2, but found `t`",
        ),
        ("tff(x, axiom, a = b).", "expects `s` on both sides"),
        ("tff(x, axiom, p(b, b)).", "expects 1 arguments"),
        ("tff(x, axiom, q(a)).", "`q` is not declared"),
        (
            "tff(x, axiom, ! [X: v] : p(b)).",
            "`v` is not a declared sort",
        ),
        ("tff(x, type, a: t).", "another type"),
        ("tff(x, type, u << s).", "sorts form a tree"),
    ] {
        let (found, message) = refusal(&format!("{SORTS}\n{text}"));
        assert!(
            found == InputErrorKind::TypeError && message.contains(cause),
            "{text}: {found:?} {message}"
        );
    }
}

#[test]
fn includes_nest_select_and_do_not_loop() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("axioms")).unwrap();
    let file = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        read_file(folder.path().join(name), None).map(|problem| {
            Vec::from_iter(problem.statements.iter().map(|statement| &*statement.name)).join(" ")
        })
    };
    file("axioms/inner.ax", "fof(a, axiom, p). fof(b, axiom, q).").unwrap();
    assert_eq!(
        file("axioms/outer.ax", "include('inner.ax'). fof(c, axiom, r).").unwrap(),
        "a b c"
    );
    assert_eq!(
        file("some.p", "include('axioms/outer.ax', [c, a]).").unwrap(),
        "a c"
    );
    assert!(
        file("absent.p", "include('axioms/outer.ax', [d]).")
            .unwrap_err()
            .to_string()
            .contains("0 formulas named `d`")
    );
    assert!(
        file("loop.p", "include('./loop.p').")
            .unwrap_err()
            .to_string()
            .contains("includes itself")
    );
    assert!(
        file("lost.p", "include('lost.ax').")
            .unwrap_err()
            .to_string()
            .contains("cannot find lost.ax")
    );
}

#[test]
fn files_as_people_save_them_give_the_clean_result() {
    for (path, expected) in examples() {
        let text = std::fs::read_to_string(&path).unwrap();
        let saved = [
            b"\xEF\xBB\xBF% caf\xE9\r\n",
            text.trim_end().replace('\n', "\r\n").as_bytes(),
        ]
        .concat();
        let name = path.to_str().unwrap().to_uppercase();
        assert_eq!(
            prove(&mep::input::read(name, &*saved, None).unwrap().into(), &[])
                .status
                .to_string(),
            expected,
            "{path:?}"
        );
    }
    let merged_by_bad_bytes = b"fof(a, axiom, 'caf\xE9'). fof(g, conjecture, 'caf\xE8').";
    assert!(mep::input::read("test", &merged_by_bad_bytes[..], None).is_err());
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 2_000, ..Default::default() })]

    #[test]
    fn a_damaged_example_is_read_or_refused_with_its_place(example: proptest::sample::Index, place: proptest::sample::Index, cut in 0..9_usize, patch in "[(),.:'\"%é\\[\\]a-cX$<>=~|&!?#*/ -]{0,3}") {
        let examples = examples();
        let (path, _) = example.get(&examples);
        let mut bytes = std::fs::read(path).unwrap();
        let start = place.index(bytes.len() - cut);
        bytes.splice(start..start + cut, patch.bytes());
        if let Err(error) = mep::input::read(path, &*bytes, None) {
            let place = format!("--> {}:", path.display());
            proptest::prop_assert!(error.to_string().contains(&place));
        }
    }
}

#[test]
fn an_error_gives_its_position_as_data() {
    let text = "fof(a, axiom, p).\n/* é */ fof(b, axiom, q(X)).";
    let error = mep::input::read("two.p", text.as_bytes(), None).unwrap_err();
    let position = error.position.as_ref().unwrap();
    assert_eq!(
        (&*position.file, position.line, position.column),
        ("two.p", 2, 25)
    );
    assert_eq!(&text[position.span.clone()], "X");
    assert!(error.to_string().contains("two.p:2:25"), "{error}");
    assert!(error.cause.contains("`X`") && !error.cause.contains("two.p"));
}
