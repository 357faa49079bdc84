//! Datatypes, induction, and lemmas that are proved instead of assumed.

use crate::support::{mep, prove_within, read};
use mep::Status;

const NUMBERS: &str = "
    tff(t, type-datatype, nat: $tType). tff(t, type-datatype_constructor, z: nat). tff(t, type-datatype_constructor, s: nat > nat).
    tff(t, type, add: (nat * nat) > nat). tff(t, type, even: nat > $o). tff(t, type, n: nat). tff(t, type, m: nat).
    tff(add, axiom, ! [X: nat, Y: nat] : (add(z,Y) = Y & add(s(X),Y) = s(add(X,Y)))).
    tff(even, axiom, even(z) & ! [X: nat] : (even(s(X)) <=> ~ even(X))).";

const COINS: &str = "
    tff(t, type-datatype, side: $tType). tff(t, type-datatype_constructor, heads: side). tff(t, type-datatype_constructor, tails: side).
    tff(t, type-datatype, toss: $tType). tff(t, type-datatype_constructor, both: (side * side) > toss).";

/// Its relations are defined by cases with existential variables, not by patterns.
const LIGHT: &str = "
    tff(t, type-datatype, button: $tType). tff(t, type-datatype_constructor, idle: button). tff(t, type-datatype_constructor, press: $i > button).
    tff(t, type-datatype, light: $tType). tff(t, type-datatype_constructor, lit: (button * button) > light).
    tff(t, type, safe: light > $o). tff(t, type, moves: (light * button * light) > $o).
    tff(safe, axiom, ! [L: light] : (safe(L) <=> ? [W] : (L = lit(idle,idle) | L = lit(press(W),idle) | L = lit(idle,press(W))))).
    tff(moves, axiom, ! [L: light, B: button, M: light] : (moves(L,B,M) <=> ? [C: button, D: button] : (L = lit(C,D) & M = lit(idle,B)))).";

const TREES: &str = "
    tff(t, type-datatype, tree: $tType). tff(t, type-datatype, forest: $tType).
    tff(t, type-datatype_constructor, node: forest > tree).
    tff(t, type-datatype_constructor, none: forest). tff(t, type-datatype_constructor, more: (tree * forest) > forest).";

fn status(theory: &str, goal: &str, work: u64) -> String {
    prove_within(&read(&format!("{theory} tff(goal, {goal}).")), &[], work)
        .status
        .to_string()
}

#[test]
fn the_laws_and_induction_prove_these() {
    for (theory, conjecture) in [
        (NUMBERS, "! [X: nat, Y: nat] : add(X,Y) = add(Y,X)"),
        (NUMBERS, "! [X: nat] : (X = z | ? [Y: nat] : X = s(Y))"),
        (
            NUMBERS,
            "! [X: nat, Y: nat, Z: nat] : (add(X,Y) = add(X,Z) => Y = Z)",
        ),
        (
            NUMBERS,
            "! [Y: nat] : (even(Y) => ! [X: nat] : (even(add(X,Y)) <=> even(X)))",
        ),
        (NUMBERS, "~ ? [X: nat] : add(X,z) != X"),
        (
            NUMBERS,
            "(! [X: nat] : add(X,z) = X) & ! [X: nat] : add(X,s(z)) = s(X)",
        ),
        (NUMBERS, "add(n,z) = n"),
        (NUMBERS, "~ (n = s(m) & m = s(s(n)))"),
        (
            COINS,
            "! [T: toss] : (T = both(heads,heads) | ? [S: side] : (T = both(tails,S) | T = both(S,tails)))",
        ),
        (
            LIGHT,
            "! [L: light, B: button] : (safe(L) => ? [M: light] : (moves(L,B,M) & safe(M)))",
        ),
        (
            TREES,
            "! [T: tree, F: forest] : T != node(more(node(F),more(T,F)))",
        ),
    ] {
        assert_eq!(
            status(theory, &format!("conjecture, {conjecture}"), 2_000_000_000),
            "Theorem",
            "{conjecture}"
        );
    }
    assert_eq!(
        status(NUMBERS, "negated_conjecture, add(n,z) != n", 2_000_000_000),
        "Unsatisfiable"
    );
}

#[test]
fn the_lemma_that_a_case_is_stuck_on_is_guessed() {
    let lists = std::fs::read_to_string("problems/list_reverse.p").unwrap();
    let definitions = lists.split_once("tff(last_comes_first").unwrap().0;
    for claim in [
        "reverse(reverse(L)) = L",
        "reverse(append(K,L)) = append(reverse(L),reverse(K))",
    ] {
        assert_eq!(
            status(
                definitions,
                &format!("conjecture, ! [K: list, L: list] : {claim}"),
                2_000_000_000
            ),
            "Theorem"
        );
    }
    // Definitions that never end must not hang the guessing.
    let endless = "tff(t, type, loop: nat > nat). tff(loop, axiom, ! [X: nat] : loop(X) = s(add(loop(X),loop(s(X))))).";
    assert_ne!(
        status(
            &format!("{NUMBERS} {endless}"),
            "conjecture, ! [X: nat] : loop(X) = X",
            5_000_000
        ),
        "CounterSatisfiable"
    );
}

#[test]
fn clauses_carry_the_laws() {
    let clauses = mep(
        &["clausify"],
        format!("{NUMBERS} tff(goal, conjecture, n != s(s(n)))."),
    )
    .out;
    assert_eq!(mep(&["prove"], clauses).code, 0);
}

#[test]
fn only_a_model_of_the_datatypes_is_claimed() {
    let five = "? [A: toss, B: toss, C: toss, D: toss, E: toss] : $distinct(A,B,C,D,E)";
    assert_eq!(
        status(COINS, &format!("conjecture, {five}"), 2_000_000_000),
        "CounterSatisfiable"
    );
    // Each is false, but only in infinite models.
    for claim in [
        "z = s(z)",
        "even(n)",
        "! [X: nat] : (even(X) => even(add(X,s(z))))",
    ] {
        assert_eq!(
            status(NUMBERS, &format!("conjecture, {claim}"), 10_000_000),
            "CounterSatisfiable"
        );
    }
}

#[test]
fn random_equations_between_sums_are_proved_just_if_they_hold() {
    let rng = &mut fastrand::Rng::with_seed(3);
    for holds in [true, false].repeat(10) {
        let mut sum = |last: &str| {
            let mut parts = ["X", "Y", last];
            rng.shuffle(&mut parts);
            let [first, second, third] = parts;
            if rng.bool() {
                format!("add({first},add({second},{third}))")
            } else {
                format!("add(add({first},{second}),{third})")
            }
        };
        let goal = format!(
            "conjecture, ! [X: nat, Y: nat] : {} = {}",
            sum("z"),
            sum(if holds { "z" } else { "X" })
        );
        let (expected, work) = if holds {
            ("Theorem", 2_000_000_000)
        } else {
            ("CounterSatisfiable", 5_000_000)
        };
        assert_eq!(status(NUMBERS, &goal, work), expected, "{goal}");
    }
}

#[test]
fn datatypes_without_values_or_over_subsorts_are_refused() {
    for (text, cause) in [
        ("tff(t, type-datatype, d: $tType).", "build no finite value"),
        (
            "tff(t, type-datatype, d: $tType). tff(t, type-datatype_constructor, c: d > d).",
            "build no finite value",
        ),
        (
            "tff(t, type, u: $tType). tff(t, type, u << $i). tff(t, type-datatype, u: $tType).",
            "is a subsort",
        ),
        (
            "tff(t, type, u: $tType). tff(t, type, u << $i). tff(t, type-datatype, d: $tType). tff(t, type-datatype_constructor, c: u > d).",
            "is a subsort",
        ),
    ] {
        assert!(
            mep::input::read("test.p", text.as_bytes(), None)
                .unwrap_err()
                .to_string()
                .contains(cause),
            "{text}"
        );
    }
}

#[test]
fn a_lemma_is_used_only_once_it_is_proved() {
    let problem = "fof(a, axiom, p & (p => q)). fof(right, lemma, q). fof(wrong, lemma, r).";
    let goal = format!("{problem} fof(goal, conjecture, q & r).");
    assert_eq!(mep(&["prove"], &*goal).code, 0);
    for text in [problem, &goal] {
        let run = mep(&["prove", "--lemmas", "--proof=none"], text);
        let expected = "% SZS status CounterSatisfiable for stdin\n% lemma right: Theorem\n% lemma wrong: CounterSatisfiable\n";
        assert_eq!((run.code, &*run.out), (1, expected));
    }
    let mut from_goal = (*read("cnf(l, lemma, p(X)). cnf(g, negated_conjecture, p(X)).")).clone();
    from_goal.doubt_lemmas();
    assert_eq!(
        prove_within(&from_goal.into(), &[], 10_000_000).lemmas,
        [("l".into(), Status::CounterSatisfiable)]
    );
}

#[test]
fn proofs_show_their_cases_and_are_saved_with_their_lemmas() {
    let file = "problems/list_reverse.p";
    let text = mep(
        &["prove", "--threads=1", "--lemmas", "--proof=text", file],
        "",
    )
    .out;
    for part in [
        "Base case Y = nil of the induction at",
        "Step case X = cons(",
        "Lemma last_comes_first:",
        "by induction on",
    ] {
        assert!(text.contains(part), "{part}\n{text}");
    }
    assert!(
        mep(&["prove", "--lemmas", file], "")
            .out
            .contains("discharge(discharge, [f")
    );
    let saved = tempfile::NamedTempFile::new().unwrap();
    let saved = saved.path().to_str().unwrap();
    for (options, code) in [(&["--lemmas"][..], 0), (&[], 1)] {
        mep(
            &[
                &[
                    "prove",
                    "--threads=1",
                    "--proof=json",
                    "--output",
                    saved,
                    file,
                ],
                options,
            ]
            .concat(),
            "",
        );
        assert_eq!(mep(&["verify", "--lemmas", file, saved], "").code, code);
    }
}
