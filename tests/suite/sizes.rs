//! Inputs that are deep, wide, or exponentially large when unshared.

use crate::support::{prove, prove_within, read, status};
use mep_prover::prepare::{FirstOrder, Preparation, prepare};
use std::fmt::Write;

const DEEP: usize = 50_000;

fn nest(opening: &str, core: &str, closing: &str, depth: usize) -> String {
    format!("{}{core}{}", opening.repeat(depth), closing.repeat(depth))
}

#[test]
fn depth_overflows_no_stack() {
    let term = |core| nest("f(", core, ")", DEEP);
    for text in [
        format!(
            "fof(a, axiom, ! [X] : p({})). fof(g, conjecture, p({})).",
            term("X"),
            term("a")
        ),
        format!("p({}). <- p({}).", term("X"), term("a")),
        format!(
            "p([{}X]). <- p([{}b]).",
            "a,".repeat(DEEP),
            "a,".repeat(DEEP)
        ),
        format!(
            "fof(g, conjecture, {}).",
            nest("~ ~ ", "(p | ~ p)", "", DEEP)
        ),
        format!("fof(g, conjecture, {}).", nest("(q => ", "q", ")", DEEP)),
        format!(
            "fof(g, conjecture, {}).",
            nest("! [X] : ", "(p(X) | ~ p(X))", "", DEEP)
        ),
    ] {
        let problem = read(&text);
        for strategy in ["setheo", "superposition", "tableau:sat=model"] {
            let Some(mep::Evidence::Proof(proof)) = prove(&problem, &[strategy]).evidence else {
                panic!("{strategy}: {text:.60}")
            };
            mep::output::write_proof(
                &mut std::io::sink(),
                &problem,
                &proof,
                mep::output::Form::Tstp,
                &Default::default(),
            )
            .unwrap();
        }
    }
}

#[test]
fn nested_equivalences_give_linearly_many_clauses() {
    let formula = (0..2_000).fold("p".to_owned(), |inner, number| {
        format!("(p{number} <=> {inner})")
    });
    let options = Preparation {
        eliminate: mep_prover::prepare::Elimination::None,
        ..Preparation::default()
    };
    assert!(
        (2_000..20_000).contains(
            &prepare(&read(&format!("fof(a, axiom, {formula}).")), &[0], &options)
                .clauses
                .len()
        )
    );
}

#[test]
fn alternating_connectives_give_linearly_many_literals() {
    let formula = (0..3_000).fold("p".to_owned(), |inner, number| {
        format!("(p{number} & (q{number} | {inner}))")
    });
    let options = Preparation {
        eliminate: mep_prover::prepare::Elimination::None,
        ..Preparation::default()
    };
    let clauses = prepare(&read(&format!("fof(a, axiom, {formula}).")), &[0], &options).clauses;
    assert!(
        clauses
            .iter()
            .map(|clause| clause.literals.len())
            .sum::<usize>()
            < 3_000 * 110
    );
}

#[test]
fn a_long_chain_and_a_long_clause_are_proved() {
    let mut chain = String::from("p(0). <- p(3000).");
    (0..3_000).for_each(|number| write!(chain, "p({}) <- p({number}).", number + 1).unwrap());
    assert_eq!(status(&chain), "Unsatisfiable");
    let atoms = Vec::from_iter((0..3_000).map(|number| format!("q({number})")));
    assert_eq!(
        status(&format!("{}. <- {}.", atoms.join(". "), atoms.join(", "))),
        "Unsatisfiable"
    );
}

#[test]
fn a_long_chain_of_clauses_that_split_is_proved() {
    let step = |n| {
        format!(
            "fof(a, axiom, ! [X] : (p(c{n}, X) => ? [Y] : p(c{}, Y))).",
            n + 1
        )
    };
    let steps: String = (0..8_000).map(step).collect();
    assert_eq!(
        status(&format!(
            "{steps} fof(g, conjecture, p(c0, c0) => ? [X] : p(c8000, X))."
        )),
        "Theorem"
    );
}

#[test]
fn a_large_enumeration_takes_little_work() {
    let case = |n| format!("tff(c, type-datatype_constructor, c{n}: e). tff(a, axiom, p(c{n})).");
    let cases: String = (0..200).map(case).collect();
    let text = format!(
        "tff(e, type-datatype, e: $tType). tff(p, type, p: e > $o). {cases} tff(g, conjecture, ! [X: e] : p(X))."
    );
    let outcome = prove_within(&read(&text), &[], 100_000_000);
    assert_eq!(outcome.status, mep::Status::Theorem);
}

/// Datatypes of which each holds the one before it. In a ring, the first may also hold the last.
fn datatypes(count: usize, is_ring: bool) -> FirstOrder {
    let mut text = String::new();
    for n in 0..count {
        write!(text, "tff(s, type-datatype, s{n}: $tType).").unwrap();
    }
    text += "tff(c, type-datatype_constructor, leaf: s0).";
    for n in usize::from(!is_ring)..count {
        let before = (n + count - 1) % count;
        write!(
            text,
            "tff(c, type-datatype_constructor, c{n}: s{before} > s{n})."
        )
        .unwrap();
    }
    FirstOrder::new(&read(&text))
}

#[test]
fn many_datatypes_give_linearly_many_laws() {
    let chain = datatypes(5_000, false);
    assert_eq!(chain.laws.len(), 2 * 5_000 - 1);
    let ring = datatypes(5_000, true);
    assert_eq!(ring.laws.len(), 2 * 5_000 + 1);
}

#[test]
fn a_long_clause_leaves_predicate_elimination_linear() {
    let count = 100_000;
    let atoms = Vec::from_iter((0..count).map(|number| format!("p{number}")));
    let mut text = format!("cnf(a, axiom, {}).", atoms.join(" | "));
    for atom in atoms {
        write!(text, "cnf(u, axiom, ~ {atom}).").unwrap();
    }
    let options = Preparation {
        eliminate: mep_prover::prepare::Elimination::Predicates,
        ..Preparation::default()
    };
    let set = prepare(&read(&text), &Vec::from_iter(0..=count), &options);
    assert_eq!(set.clauses.len(), count as usize + 1);
}

#[test]
fn wide_formulas_are_proved_and_checked() {
    let chain = Vec::from_iter((0..20_000).map(|number| format!("(p{number} => p{})", number + 1)))
        .join(" & ");
    assert_eq!(
        status(&format!(
            "fof(a, axiom, {chain}). fof(g, conjecture, p0 => p20000)."
        )),
        "Theorem"
    );
    let clause = Vec::from_iter((0..20_000).map(|number| format!("p(c{number})"))).join(" | ");
    assert_eq!(
        status(&format!(
            "cnf(a, axiom, {clause}). cnf(g, negated_conjecture, ~ p(X))."
        )),
        "Unsatisfiable"
    );
}

#[test]
fn a_unifier_that_is_exponential_as_a_tree_is_found_and_checked() {
    let list = |element: &dyn Fn(usize) -> String| Vec::from_iter((0..200).map(element)).join(",");
    let text = format!(
        "same(X, X). <- same(t({}), t({})).",
        list(&|n| format!("X{}", n + 1)),
        list(&|n| format!("f(X{n},X{n})"))
    );
    for strategy in ["setheo", "superposition", "tableau:sat=model"] {
        assert_eq!(
            prove(&read(&text), &[strategy]).status.to_string(),
            "Unsatisfiable"
        );
    }
}

#[test]
fn a_long_chain_of_growing_terms_takes_linear_work() {
    let goal = nest("next(", "start", ")", 5_000);
    let problem = read(&format!(
        "reached(start). reached(next(X)) <- reached(X). <- reached({goal})."
    ));
    let outcome = crate::support::prove_within(&problem, &[], 3_000_000);
    assert_eq!(outcome.status, mep::Status::Unsatisfiable);
}
