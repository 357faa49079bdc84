//! What each engine decides, and how the engines share a check.

use crate::support::mep;
use std::collections::BTreeSet;

const COUNTER: &str = "MODULE main VAR c : word[32]; ASSIGN init(c) := 0ud32_0;";

/// The last word of each verdict's line.
fn results(options: &[&str], model: impl Into<Vec<u8>>) -> String {
    let run = mep(&[&["check", "-", "--threads=1"], options].concat(), model);
    let lines = run
        .out
        .lines()
        .filter(|line| line.starts_with("-- invariant") || line.starts_with("-- spec"));
    Vec::from_iter(lines.map(|line| line.rsplit(' ').next().unwrap())).join(" ")
}

fn kinds_of_results(engine: &str, seeds: u64) -> BTreeSet<String> {
    let compare = |seed| mep_tools::smv::compare_engine(seed, engine, 3_000_000);
    let results =
        (0..seeds).flat_map(|seed| compare(seed).unwrap_or_else(|fault| panic!("{fault}")));
    results
        .map(|result| Vec::from_iter(result.split(' ').take(2)).join(" "))
        .collect()
}

#[test]
fn each_engine_alone_agrees_with_the_explicit_oracle() {
    for (engine, seeds, truths) in [
        ("bdd", 60, &["true", "false"][..]),
        ("ic3", 60, &["true", "false"]),
        ("induction", 20, &["true"]),
        ("bmc", 20, &["false"]),
        ("simulation", 20, &["false"]),
        ("sweep", 20, &["true"]),
    ] {
        let found = kinds_of_results(engine, seeds);
        for kind in ["INVARSPEC", "SPEC", "LTLSPEC"] {
            for truth in truths {
                assert!(
                    found.contains(&format!("{kind} {truth}")),
                    "{engine}: {found:?}"
                );
            }
        }
    }
}

#[test]
fn sat_engines_decide_what_bdds_cannot() {
    let even = "INVARSPEC c[0:0] = 0ub1_0 SPEC AG c[0:0] = 0ub1_0 LTLSPEC G (c[1:1] = 0ub1_0 -> X c[1:1] = 0ub1_1)
        SPEC AG AF c[1:1] = 0ub1_1 LTLSPEC G c != 0ud32_6 LTLSPEC F G c[1:1] = 0ub1_0";
    for step in [
        "ASSIGN next(c) := c + 0ud32_2;",
        "TRANS next(c) = c + 0ud32_2",
    ] {
        assert_eq!(
            results(&[], format!("{COUNTER} {step} {even}")),
            "true true true true false false"
        );
    }
    let product = "IVAR a : word[16]; b : word[16]; ASSIGN next(c) := extend(a, 16) * extend(b, 16); INVARSPEC c != 0ud32_77";
    assert_eq!(results(&[], format!("{COUNTER} {product}")), "false");
}

#[test]
fn a_bad_state_with_no_fair_way_on_refutes_only_the_invariant() {
    let properties = "INVARSPEC n != 2 SPEC AG n != 2 LTLSPEC G n != 2 LTLSPEC G n != 1";
    for constraint in ["TRANS n != 2", "JUSTICE n = 0", "COMPASSION (n = 2, n = 0)"] {
        let model = format!(
            "MODULE main VAR n : 0..2; ASSIGN init(n) := 0; next(n) := n = 2 ? 2 : {{0, n + 1}}; {constraint} {properties}"
        );
        assert_eq!(
            results(&["--engine=bmc,ic3"], model),
            "false true true false"
        );
    }
}

#[test]
fn processes_may_read_each_others_next_values() {
    let model = "MODULE copier(to, from) ASSIGN next(to) := next(from);
        MODULE main VAR a : 0..2; b : 0..2; p : process copier(a, b); q : process copier(b, a);
        INIT a = 0 & b = 1 INVARSPEC a != 2 INVARSPEC a = 0";
    for engine in ["--engine=bdd", "--engine=ic3"] {
        assert_eq!(results(&[engine], model), "true false");
    }
}

#[test]
fn a_hard_property_starves_no_other() {
    let model = format!(
        "{COUNTER} next(c) := c + 0ud32_1; VAR a : boolean; b : boolean; ASSIGN next(b) := !b;
        INVARSPEC c != 0ud32_4000000000 SPEC AG EF (c = 0ud32_0 & a & b) INVARSPEC c != 0ud32_3 SPEC AG EF b"
    );
    let options = ["check", "-", "--threads=1", "--work-limit=150000000"];
    let out = mep(&options, model).out;
    let lines = Vec::from_iter(out.lines().filter(|line| line.starts_with("--")));
    assert!(
        lines[0].ends_with("undecided") && lines[1].contains("it holds to depth"),
        "{out}"
    );
    assert!(
        lines[2].ends_with("undecided")
            && lines[3].ends_with("false")
            && lines[5].ends_with("true"),
        "{out}"
    );
}

#[test]
fn an_index_comes_before_its_array() {
    let swap = |from: &str, to: &str| format!("next(a[(i + {to}) mod 6]) = a[(i + {from}) mod 6]");
    let moves = [swap("0", "1"), swap("1", "0")]
        .into_iter()
        .chain(["2", "3", "4", "5"].map(|at| swap(at, at)));
    let start = Vec::from_iter((0..6).map(|at| format!("a[{at}] = {at}"))).join(" & ");
    let model = format!(
        "MODULE main VAR a : array 0..5 of 0..5; i : 0..5; INIT {start} TRANS {} SPEC AG EF a[5] = 0",
        Vec::from_iter(moves).join(" & ")
    );
    assert_eq!(results(&["--engine=bdd"], model), "true");
}

#[test]
fn bdds_decide_circuits_too() {
    // Two latches count in binary while the input is high. They reach 3, and the second is set again and again.
    let counter = "aag 11 1 2 0 8 2 0 1\n2\n4 13\n6 19\n20\n22\n1\n6\n8 4 3\n10 5 2\n12 9 11\n14 4 2\n16 14 7\n18 17 7\n20 4 6\n22 20 5\n";
    for engine in ["--engine=bdd", "--engine=ic3"] {
        assert_eq!(results(&[engine], counter), "false true false");
    }
}
