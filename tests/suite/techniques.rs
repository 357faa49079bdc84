//! Each technique for hard problems, on a problem that needs it. The kernel checks each answer.

use crate::support::{prove_within, read};
use mep_prover::prepare::{PremiseCosts, Preparation, prepare};

fn status(text: &str, strategy: &str, work: u64) -> String {
    prove_within(&read(text), &[strategy], work)
        .status
        .to_string()
}

/// That there are just so many elements, and `times` is a Latin square on them.
fn quasigroup(order: usize) -> String {
    let elements = Vec::from_iter((0..order).map(|number| format!("e{number}")));
    let cases = Vec::from_iter(elements.iter().map(|element| format!("X = {element}")));
    format!(
        "fof(all, axiom, ! [X] : ({})). fof(apart, axiom, $distinct({})).
        fof(rows, axiom, ! [X, Y, Z] : (times(X,Y) = times(X,Z) => Y = Z)).
        fof(columns, axiom, ! [X, Y, Z] : (times(Y,X) = times(Z,X) => Y = Z)).",
        cases.join(" | "),
        elements.join(",")
    )
}

#[test]
fn a_closed_domain_is_refuted_just_when_it_has_no_model() {
    // Steiner quasigroups have an order of 1 or 3 modulo 6.
    let steiner = "fof(laws, axiom, ! [X, Y] : (times(X,X) = X & times(X,Y) = times(Y,X) & times(X,times(X,Y)) = Y)).";
    for order in 3..=7 {
        let expected = if order % 6 == 1 || order % 6 == 3 {
            "GaveUp"
        } else {
            "Unsatisfiable"
        };
        let text = quasigroup(order) + steiner;
        assert_eq!(status(&text, "sat", 50_000_000), expected, "{order}");
    }
}

#[test]
fn elements_that_a_formula_names_are_not_swapped() {
    for (facts, expected) in [
        (
            "times(e0,e0) = e3 & c = e2 & d != e0 & d != e2 & d != e3",
            "GaveUp",
        ),
        (
            "times(e3,e3) = e3 & times(e3,c) = e3 & c != e3",
            "Unsatisfiable",
        ),
    ] {
        let text = format!("{} fof(facts, axiom, {facts}).", quasigroup(4));
        assert_eq!(status(&text, "sat", 50_000_000), expected, "{facts}");
    }
}

#[test]
fn guarded_equations_rewrite_only_where_their_guards_follow() {
    let problem = |known: &str| {
        format!(
            "fof(closed, axiom, ! [X, Y] : ((word(X) & word(Y)) => word(join(X,Y)))).
            fof(twice, axiom, ! [X] : (word(X) => flip(flip(X)) = X)).
            fof(known, axiom, {known}).
            fof(goal, conjecture, flip(flip(join(a,join(b,a)))) = join(a,join(b,a)))."
        )
    };
    for scope in ["given", "new"] {
        let strategy = format!("saturation:sorts=true,guards={scope}");
        assert_eq!(
            status(&problem("word(a) & word(b)"), &strategy, 1_000_000),
            "Theorem"
        );
        assert_eq!(status(&problem("word(a)"), &strategy, 1_000_000), "GaveUp");
    }
}

#[test]
fn the_tableau_rewrites_deep_inside_a_goal_with_no_axioms_of_equality() {
    let text = "fof(unit, axiom, ! [X] : times(one,X) = X). fof(fact, axiom, p(f(g(a,h(b))))).
        fof(goal, conjecture, p(f(g(times(one,a),h(times(one,b)))))).";
    assert_eq!(
        status(text, "tableau:equality=reflexivity", 1_000_000),
        "GaveUp"
    );
    for form in ["oriented", "both", "eager"] {
        let strategy = format!("tableau:equality=reflexivity,rewrite={form}");
        assert_eq!(status(text, &strategy, 1_000_000), "Theorem", "{form}");
    }
}

#[test]
fn enumeration_finds_a_group_that_does_not_commute() {
    let text = std::fs::read_to_string("problems/group_need_not_commute.p").unwrap();
    assert_eq!(
        status(&text, "model:orderly=true", 50_000_000),
        "CounterSatisfiable"
    );
}

/// One rule leads to the goal. Sixty others have nothing to do with it.
fn haystack(name: &str) -> String {
    let rule = |number: usize| {
        format!(
            "cnf(rule{number}, axiom, ~ {name}{number}(X) | {name}{}(f(X))).",
            number + 1
        )
    };
    let rules = String::from_iter((10..70).chain([0]).map(rule));
    format!(
        "{rules} cnf(hay, axiom, {name}10(b)). cnf(start, axiom, {name}0(a)). cnf(goal, negated_conjecture, ~ {name}1(f(a)))."
    )
}

#[test]
fn learned_selection_keeps_what_leads_to_the_goal_and_never_shows_a_model() {
    let text = haystack("p");
    let strategy = |count: u32| format!("saturation:eliminate=none,premises={count}");
    assert_eq!(status(&text, &strategy(24), 1_000_000), "Unsatisfiable");
    assert_eq!(status(&text, &strategy(1), 1_000_000), "GaveUp");
}

#[test]
fn the_costs_of_premises_ignore_spellings() {
    let [one, other] = ["p", "another_name"].map(|name| {
        let problem = read(&haystack(name));
        let all = Vec::from_iter(0..problem.statements.len() as u32);
        let set = prepare(&problem, &all, &Preparation::default());
        PremiseCosts::new(&set.derivation, &set.clauses).clauses
    });
    assert!(one.iter().any(|&cost| cost != one[0]));
    assert_eq!(one, other);
}
