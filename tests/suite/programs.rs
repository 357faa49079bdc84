//! LOP programs, `.pl1` formulas, and answers to queries.

use crate::support::{mep, prove, read};

fn run(text: &str) -> (String, String) {
    let outcome = prove(&read(text), &[]);
    (
        outcome.status.to_string(),
        outcome.written + &outcome.error.unwrap_or_default(),
    )
}

#[test]
fn built_ins_succeed_and_fail_as_they_should() {
    let holds = [
        "X is 7 - 2 * 3, X == 1",
        "X is -7 / 2, X == -3",
        "X is 100000 * 100000, X > 9999999999, 1 =< 1, 2 >= 1",
        "f(X, b) = f(a, Y), $isconst(X), $isvar(Z), $isnumber(3), $iscompl([a]), $isnonvar(Y)",
        "$unifiable(X, a), $isvar(X), $notunifiable(X, f(X)), X =/= Y",
        "$size(f(a, g(X)), 4), $tdepth(f(a, g(X)), 3), $functor(f(a, b), F, 2), F == f, $arg(2, f(a, b), b)",
        "$tdepth3(f(g(f(X)), f(a)), f, 2), $tdepth3(f(a), g, 0), $tdepth3(f(a), a, N), N == 1",
        "$V := f(X), X = a, $V == f(a), $N :is 1 + 1, $N :is $N * 3, $N == 6",
    ];
    let fails = [
        "1 > 1",
        "2 is 1 + 2",
        "X == Y",
        "$isconst(1)",
        "$isvar(X), X = f(X)",
        "$arg(3, f(a), X)",
        "$cut, $fail",
        "$tdepth3(f(g(a)), f, 2)",
    ];
    for (tails, status) in [(&holds, "Unsatisfiable"), (&fails, "GaveUp")] {
        tails.iter().for_each(|tail| {
            assert_eq!(
                run(&format!("?- {tail}.")),
                (status.into(), String::new()),
                "{tail}"
            )
        });
    }
}

#[test]
fn programs_run_in_prolog_s_order() {
    for (text, status, written) in [
        (
            "d(1). d(2). d(2). all :- d(X), $write(X), $fail. all. ?- all, $write(\"\\t\\101\\n\").",
            "Unsatisfiable",
            "122\tA\n",
        ),
        (
            "d(1). d(2). first(X) :- $precut, d(X), $cut. first(3). ?- first(X), $write([X|T]), $fail.",
            "GaveUp",
            "[1|_0]",
        ),
        (
            "n(0). n(s(X)) :- n(X). no(X) :- $precut, n(X), $cut, $fail. no(X). ?- no(s(s(s(0)))).",
            "GaveUp",
            "",
        ),
        (
            "set :- $V := 2, $fail. set. ?- $V := 1, set, $write($V).",
            "Unsatisfiable",
            "1",
        ),
        (
            "a(X, Z) :- a(X, Y), e(Y, Z). a(X, Y) :- e(X, Y). e(1, 2). e(2, 3). ?- a(1, X), X > 2.",
            "Unsatisfiable",
            "",
        ),
        (
            "p(f(a)). p(g(a)). ?- p(X), $write(X) : [X] =/= [f(#Z)].",
            "Unsatisfiable",
            "g(a)",
        ),
        (
            "p(a, a). q(X, Y) <- p(X, Y) : [X] =/= [Y]. <- q(U, V).",
            "GaveUp",
            "",
        ),
        ("p(1) ; p(2) <- . <- p(X), X > 0.", "Unsatisfiable", ""),
        ("p(1) ; p(2) <- . ?- p(X), X > 0.", "GaveUp", ""),
        (
            "p.\n?- X is 1 / 0.",
            "InputError",
            "error: division by zero\n --> test:2",
        ),
        (
            "?- X is 9223372036854775807 + 1.",
            "InputError",
            "error: arithmetic overflow\n --> test:1",
        ),
        (
            "p :- X is 1 / 0. p :- $write(later). ?- p.",
            "InputError",
            "error: division by zero\n --> test:1",
        ),
        (
            "?- $tdepth3(f(a), F, N).",
            "InputError",
            "error: `$tdepth3` needs a symbol, not a variable\n --> test:1",
        ),
        (
            "?- X < 1.",
            "InputError",
            "error: an expression has an unbound variable\n --> test:1",
        ),
    ] {
        assert_eq!(run(text), (status.into(), written.into()), "{text}");
    }
}

/// Each predicate calls only earlier ones, so the program ends.
fn random_program(rng: &mut fastrand::Rng) -> String {
    let term = |rng: &mut fastrand::Rng| {
        rng.choice([
            "X",
            "Y",
            "Z",
            "_",
            "a",
            "b",
            "f(X)",
            "f(a)",
            "[X|Y]",
            "[]",
            "g(X, f(Y))",
        ])
        .unwrap()
    };
    let mut text = String::from("p0(_, _) :- $cut.");
    for predicate in (1..5).flat_map(|predicate| [predicate; 3]) {
        text += &format!(
            "p{predicate}({}, {}) :- $write({predicate})",
            term(rng),
            term(rng)
        );
        for _ in 0..rng.usize(..4) {
            text += &match rng.u32(..10) {
                0 => ", $cut".into(),
                1 => format!(", {} = {}", term(rng), term(rng)),
                2 => format!(", $V := {}", term(rng)),
                3 => format!(", $write([$V, {}])", term(rng)),
                _ => format!(
                    ", p{}({}, {})",
                    rng.usize(..predicate),
                    term(rng),
                    term(rng)
                ),
            };
        }
        text += ".\n";
    }
    text + &format!(
        "?- $V := a, p4(X, Y), p3(Y, Z), $write([X, Y, Z]), X = {}. ?- $V := b, p2(a, X).",
        term(rng)
    )
}

#[test]
fn compiled_programs_do_what_the_tableau_does() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let mut proved = 0;
    for _ in 0..500 {
        // Any constraint leaves the whole search to the tableau.
        let text = random_program(rng);
        let compiled = run(&text);
        let plain = run(&format!("{text} unused(X) :- $true : [X] =/= [a]."));
        assert_eq!(compiled, plain, "{text}");
        proved += usize::from(compiled.0 == "Unsatisfiable");
    }
    assert!((100..500).contains(&proved), "{proved}");
}

#[test]
fn what_a_program_writes_follows_the_status() {
    assert_eq!(
        mep(
            &[
                "prove",
                "--proof=none",
                "--answers=0",
                "problems/queens.lop"
            ],
            ""
        )
        .out,
        "% SZS status Unsatisfiable for queens\n[4,2,7,3,6,8,5,1]\n"
    );
}

#[test]
fn formulas_group_to_the_left_and_can_be_negated() {
    for (text, options, status) in [
        (
            "existsX (d(X) -> forall Y d(Y))",
            &["--negate"][..],
            "Theorem",
        ),
        ("p -> q -> p", &["--negate"], "CounterSatisfiable"),
        (
            "forall X,Y r(X,Y) & /* free */ ~r(Z,f(Z)) ; p & ~p",
            &[],
            "Unsatisfiable",
        ),
        ("p(X) <-> p(a)", &["--negate"], "CounterSatisfiable"),
        ("p.", &[], "SyntaxError"),
    ] {
        assert!(
            mep(&[&["prove", "--format=pl1"], options].concat(), text)
                .out
                .starts_with(&format!("% SZS status {status} ")),
            "{text}"
        );
    }
}

#[test]
fn answers_are_distinct_general_and_may_be_disjunctive() {
    for (text, count, expected) in [
        (
            "j([],L,L). j([H|T],L,[H|R]) :- j(T,L,R). ?- j(A,B,[a,b]).",
            "9",
            &["A = [], B = [a,b]", "A = [a], B = [b]", "A = [a,b], B = []"][..],
        ),
        (
            "n(0). n(s(X)) <- n(X). ?- n(N).",
            "2",
            &["N = 0", "N = s(0)"],
        ),
        ("p(f(X), X). p(f(a), a). ?- p(A, _).", "9", &["A = f(X)"]),
        ("r(a) ; r(b) <- . ?- r(X).", "1", &["X = a  or  X = b"]),
        (
            "d(1). d(2). d(3). ?- d(X), X > 1, Y is X * 50.",
            "9",
            &["X = 2, Y = 100", "X = 3, Y = 150"],
        ),
        (
            "fof(a, axiom, p(a) & p(b) & q(c)). fof(g, question, ? [P, Q] : (p(P) & q(Q))).",
            "9",
            &["P = a, Q = c", "P = b, Q = c"],
        ),
        ("p. ?- p.", "9", &[]),
        (
            "p(X) <- : [X] =/= [a]. p(b). p(a). ?- p(X).",
            "9",
            &["X = X  where  [X] =/= [a]", "X = a"],
        ),
        (
            "p(X) <- : [X] =/= [f(#Z)]. p(g(Y)). p(f(b)). p(Y) <- : [Y] =/= [f(#Z)]. ?- p(X).",
            "9",
            &["X = X  where  [X] =/= [f(#Z)]", "X = f(b)"],
        ),
        (
            "p(f(X), Y) <- : [f(X)] =/= [a], [Y] =/= [a]. ?- p(A, _).",
            "9",
            &["A = f(X)"],
        ),
        (
            "p(X) :- X =/= a. p(a). p(b). ?- p(X).",
            "9",
            &["X = X  where  X =/= a", "X = a"],
        ),
        (
            "p(X) :- $isvar(X). p(a). ?- p(X).",
            "9",
            &["X = X  where  $isvar(X)", "X = a"],
        ),
    ] {
        let output = mep(&["prove", "--proof=none", "--answers", count], text).out;
        assert_eq!(
            Vec::from_iter(
                output
                    .lines()
                    .filter_map(|line| line.strip_prefix("% answer: "))
            ),
            expected,
            "{text}"
        );
    }
    assert!(
        mep(&["prove", "--answers=1"], "r(a) ; r(b) <- . ?- r(X).")
            .out
            .contains("% SZS answers Tuple [([a]|[b])|_] for stdin\n")
    );
}

#[test]
fn an_error_in_the_search_for_further_answers_is_reported() {
    let run = mep(
        &["prove", "--answers=9"],
        "d(1). d(0). ?- d(X), Y is 1 / X.",
    );
    assert!(run.out.contains("% answer: X = 1, Y = 1\n"));
    assert!(
        run.errors
            .contains("further answers ended with an error: division by zero")
    );
}

#[test]
fn a_huge_term_is_never_spelt_out() {
    for (leaf, form, code) in [
        ("a", "text", 0),
        ("a", "latex", 0),
        ("a", "dot", 0),
        ("a", "json", 0),
        ("a", "tstp", 2),
        ("_", "none", 0),
        ("_", "text", 2),
    ] {
        let text =
            format!("d(0, {leaf}). d(N, f(T, T)) :- N > 0, M is N - 1, d(M, T). ?- d(22, T).");
        let run = mep(&["prove", "--answers=2", "--proof", form], text);
        assert_eq!(run.code, code, "{leaf} {form}: {}", run.errors);
        assert!(run.out.len() < 100_000, "{leaf} {form}");
        assert_eq!(run.out.matches("% answer: T = f(").count(), 1);
        assert_eq!(run.errors.contains("--proof json"), code == 2);
    }
}

#[test]
fn a_long_run_s_proof_has_no_more_than_its_steps() {
    let text = "c(0). c(N) :- N > 0, M is N - 1, c(M). ?- c(100000).";
    let Some(mep::Evidence::Proof(proof)) = prove(&read(text), &[]).evidence else {
        panic!("the query succeeds")
    };
    let derivation = proof.derivation();
    assert_eq!(derivation.steps.len(), 300_004);
    assert!(derivation.terms.count() < 500_100 && derivation.tableau.is_empty());
}
