//! Proofs as people read them.

mod referee;

use crate::support::{mep, prove, prove_within, read};
use mep::kernel::Proof;
use mep::output::{Form, Notation, write_proof};
use mep::{Evidence, Limits, Problem, Prover};
use mep_tools::random::{Family, RandomProblem};
use referee::review;
use std::fmt::Write;
use std::time::Instant;

const STRATEGIES: [&str; 4] = [
    "superposition",
    "setheo",
    "saturation:naming=2,flatten=true,split=new",
    "tableau:sat=refute",
];

fn written(problem: &Problem, proof: &Proof, form: Form) -> String {
    let mut out = Vec::new();
    write_proof(&mut out, problem, proof, form, &Notation::default()).unwrap();
    String::from_utf8(out).unwrap()
}

fn printed(text: &str, strategy: &str, form: Form) -> String {
    let problem = read(text);
    let Some(Evidence::Proof(proof)) = prove(&problem, &[strategy]).evidence else {
        panic!("{strategy} does not prove {text}")
    };
    written(&problem, &proof, form)
}

fn argument(text: &str) -> String {
    printed(text, "unsplit", Form::Text)
}

fn example(name: &str) -> String {
    std::fs::read_to_string(format!("problems/{name}")).unwrap()
}

/// Any run of spaces and line breaks counts as one space.
#[track_caller]
fn assert_says(proof: &str, parts: &[&str]) {
    let words = Vec::from_iter(proof.split_whitespace()).join(" ");
    for part in parts {
        assert!(words.contains(part), "{part}\n{proof}");
    }
}

/// There is one more pigeon than there are holes.
fn pigeons(holes: usize) -> String {
    let places = Vec::from_iter((0..holes).map(|hole| format!("in(P, h{hole})")));
    let mut text = format!("cnf(somewhere, axiom, {}).", places.join(" | "));
    for (one, other) in (0..=holes).flat_map(|one| (0..one).map(move |other| (one, other))) {
        write!(
            text,
            "cnf(apart_{one}_{other}, axiom, ~ in(p{one}, H) | ~ in(p{other}, H))."
        )
        .unwrap();
    }
    text
}

#[test]
fn each_step_of_random_proofs_follows_from_what_it_cites() {
    let mut lines = 0;
    for family in Family::ALL {
        let rng = &mut fastrand::Rng::with_seed(family as u64);
        for strategy in STRATEGIES.iter().cycle().take(400) {
            let problem = read(&RandomProblem::new(family, rng).to_string());
            let Some(Evidence::Proof(proof)) =
                prove_within(&problem, &[strategy], 300_000).evidence
            else {
                continue;
            };
            let text = written(&problem, &proof, Form::Text);
            // A line does not say the sorts of its variables, so there only the kernel checks the steps.
            if family != Family::Sorted {
                lines += review(&text).len();
            }
        }
    }
    assert!(lines > 1_000, "{lines}");
}

#[test]
fn each_step_of_the_examples_follows_and_none_comes_twice() {
    for name in [
        "barber.p",
        "drinker.p",
        "exponent_two.p",
        "locked_room.p",
        "socrates.p",
    ] {
        for strategy in [
            "unsplit",
            "saturation:naming=2,flatten=true,select=any,network=4",
        ] {
            let proof = printed(&example(name), strategy, Form::Text);
            review(&proof);
            let outermost = proof
                .lines()
                .filter_map(|line| line.split_once(".  "))
                .filter(|(_, rest)| !rest.starts_with("  "));
            let mut claims =
                Vec::from_iter(outermost.map(|(_, rest)| rest.trim().split("  ").next()));
            claims.sort_unstable();
            assert!(claims.windows(2).all(|pair| pair[0] != pair[1]), "{proof}");
        }
    }
}

#[test]
#[should_panic(expected = "CounterSatisfiable")]
fn the_referee_finds_a_wrong_substitution() {
    review(&argument(&example("socrates.p")).replace("X := socrates", "X := plato"));
}

#[test]
fn a_proof_is_direct_and_shows_its_substitutions() {
    let proof = argument(
        "fof(step, axiom, ! [A, B] : ((r(A, B) & p(A)) => p(B))). fof(serial, axiom, ! [A] : ? [Next] : r(A, Next)).
         fof(g, conjecture, ! [Start] : (p(Start) => ? [End] : (r(Start, End) & p(End)))).",
    );
    assert_says(
        &proof,
        &[
            "Let start be an arbitrary value of Start Let next be a value of Next such that r(start,Next) from serial",
            "1. Assume p(start) 2. p(next) by step [A := start, B := next], serial [A := start], 1",
            "3. ? [End] : (r(start,End) & p(End)) by serial [A := start], 2, with End := next So the claim holds.",
        ],
    );
    review(&proof);
}

#[test]
fn a_witness_that_need_not_exist_says_so_and_takes_no_name_of_the_input() {
    let proof = argument(
        "fof(a, axiom, ! [X] : (p(X) => ? [Y] : q(X, Y))). fof(b, axiom, p(y)).
         fof(c, axiom, ! [X, Y] : (q(X, Y) => r)). fof(g, conjecture, r).",
    );
    assert_says(
        &proof,
        &["Let y1 be a value of Y such that q(y,Y), if there is one from a"],
    );
}

#[test]
fn a_witness_s_condition_tells_namesakes_apart() {
    review(&argument(
        "fof(a, axiom, ! [X] : ? [Z] : (p(X, Z) & ? [X] : r(Z, X))).
         fof(g, conjecture, ? [A, B, C, D] : (p(a, A) & r(A, B) & p(b, C) & r(C, D))).",
    ));
}

#[test]
fn citations_tell_formulas_from_their_namesakes_and_from_lines() {
    let proof = argument("cnf(1, axiom, p). cnf(c, axiom, ~ p | q). cnf(c, axiom, ~ q).");
    assert_says(
        &proof,
        &["formula 1 p c ~ p | q c (2) ~ q", "by formula 1, c, c (2)"],
    );
}

#[test]
fn de_morgan_s_law_takes_fifteen_lines() {
    let proof = printed(
        "fof(same, axiom, ! [S, T] : (S = T <=> ! [E] : (has(S, E) <=> has(T, E)))).
         fof(either, axiom, ! [S, T, E] : (has(or(S, T), E) <=> (has(S, E) | has(T, E)))).
         fof(both, axiom, ! [S, T, E] : (has(and(S, T), E) <=> (has(S, E) & has(T, E)))).
         fof(but, axiom, ! [S, T, E] : (has(but(S, T), E) <=> (has(S, E) & ~ has(T, E)))).
         fof(law, conjecture, ! [R, S, T] : but(R, or(S, T)) = and(but(R, S), but(R, T))).",
        "e-matching",
        Form::Text,
    );
    assert!(review(&proof).len() <= 15, "{proof}");
}

#[test]
fn a_step_with_many_equations_has_its_chain() {
    let mut text =
        String::from("fof(g, conjecture, f(a0, a0, a0, a0, a0) = f(a8, a8, a8, a8, a8)).");
    for number in 0..8 {
        write!(text, "fof(e{number}, axiom, a{number} = a{}).", number + 1).unwrap();
    }
    for strategy in ["superposition", "smt:"] {
        let proof = printed(&text, strategy, Form::Text);
        assert_eq!(review(&proof).len(), 1, "{proof}");
        assert_says(&proof, &["= f(a1,a1,a1,a1,a1) e0 = f(a2,a2,a2,a2,a2) e1"]);
    }
}

#[test]
fn a_long_proof_has_lemmas_and_no_large_step() {
    let proof = printed(&pigeons(3), "sat", Form::Text);
    review(&proof);
    assert_says(&proof, &["Lemma A:", "Lemma B:", "Suppose", "Conclusion:"]);
    assert!(
        proof.lines().all(|line| line.matches(", ").count() < 6),
        "{proof}"
    );
}

#[test]
fn a_lop_query_is_proved_forwards_from_rules_as_they_were_written() {
    assert_says(
        &argument("e(a, b). e(b, c). w(X, Y) <- e(X, Y). w(X, Z) <- e(X, Y), w(Y, Z). ?- w(a, c)."),
        &[
            "Query: clause_5 ?- w(a,c)",
            "clause_4 w(X,Z) <- e(X,Y), w(Y,Z)",
            "1. w(b,c) by clause_2, clause_3 [X := b, Y := c] 2. w(a,c) by",
            "So the query succeeds.",
        ],
    );
}

#[test]
fn a_second_search_does_without_the_first_one_s_definitions() {
    let problem = read(
        "fof(a, axiom, ! [X] : ((p(X) & q(X) & r(X)) | (s(X) & q(X) & p(X)))).
         fof(g, conjecture, ! [X] : ((p(X) & r(X) & q(X)) | (q(X) & s(X)))).",
    );
    let Some(Evidence::Proof(long)) = prove(&problem, &["saturation:naming=2"]).evidence else {
        panic!("it is a theorem")
    };
    let mut prover = Prover {
        limits: Limits {
            time: None,
            ..Limits::default()
        },
        ..Prover::default()
    };
    let short = prover.shorten(&problem, &long, Instant::now()).unwrap();
    let [before, after] = [&long, &short].map(|proof| written(&problem, proof, Form::Text));
    assert!(
        before.contains("def1") && !after.contains("def1"),
        "{after}"
    );
    assert!(review(&after).len() < review(&before).len());
    prover.limits.time = Some(std::time::Duration::ZERO);
    assert!(prover.shorten(&problem, &long, Instant::now()).is_none());
}

#[test]
fn each_citation_of_a_page_links_to_its_line() {
    let page = printed(&pigeons(3), "sat", Form::Html);
    let targets = Vec::from_iter(
        page.split("<a href=\"#")
            .skip(1)
            .map(|rest| rest.split('"').next().unwrap()),
    );
    assert!(targets.len() > 50 && page.contains("<details class=\"part\"><summary><h2>Lemma A"));
    for target in targets {
        assert_eq!(
            page.matches(&format!(" id=\"{target}\"")).count(),
            1,
            "{target}"
        );
    }
    let model = mep(&["prove", "--proof=html"], "cnf(a, axiom, '<p>'(a)).").out;
    assert!(
        model.contains("<pre>") && model.contains("&lt;p&gt;"),
        "{model}"
    );
}
