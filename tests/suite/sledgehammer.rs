//! `contrib/isabelle`, called as Sledgehammer calls iProver.

use std::path::Path;
use std::process::Command;

/// The equivalences get definitions, which are `introduced`.
const PROBLEM: &str = "
    tff(ty_nat, type, nat: $tType).
    tff(sy_a, type, a: nat > $o).  tff(sy_b, type, b: nat > $o).  tff(sy_c, type, c: nat > $o).
    tff(sy_d, type, d: nat > $o).  tff(sy_e, type, e: nat > $o).  tff(sy_f, type, f: nat > $o).
    tff(fact_0_chain, axiom, ![N: nat]: (a(N) <=> (b(N) <=> (c(N) <=> (d(N) <=> (e(N) <=> f(N))))))).
    tff(fact_1_unused, axiom, ![N: nat]: (N = N)).
    tff(conj_0, conjecture, ![N: nat]: (f(N) <=> (e(N) <=> (d(N) <=> (c(N) <=> (b(N) <=> a(N))))))).";

fn arity(arguments: &str) -> usize {
    let mut depth = 0;
    let mut count = 1;
    for character in arguments.chars() {
        match character {
            '(' | '[' => depth += 1,
            ')' | ']' => depth -= 1,
            ',' if depth == 0 => count += 1,
            _ => (),
        }
    }
    count
}

#[test]
fn the_proof_has_the_form_that_isabelle_parses() {
    let folder = tempfile::tempdir().unwrap();
    let problem = folder.path().join("prob 1_1.p");
    std::fs::write(&problem, PROBLEM).unwrap();
    let binaries = Path::new(env!("CARGO_BIN_EXE_mep")).parent().unwrap();
    let output = Command::new("contrib/isabelle/iproveropt")
        .env("PATH", format!("{}:/usr/bin:/bin", binaries.display()))
        .args(["--clausifier", "/vampire"])
        .args(["--clausifier_options", "--mode clausify"])
        .args(["--time_out_real", "600.0"])
        .arg(&problem)
        .output()
        .unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    // Under `CNFRefutation`, Isabelle would not read iProver's proof.
    assert!(text.contains("% SZS output start Refutation"), "{text}");
    assert!(text.contains(", fact_0_chain)).") && !text.contains("fact_1_unused"));
    let sources = text
        .lines()
        .filter_map(|line| line.split_once("introduced("));
    let arities: Vec<usize> = sources.map(|(_, arguments)| arity(arguments)).collect();
    assert!(
        !arities.is_empty() && arities.iter().all(|&arity| arity == 2),
        "{text}"
    );
}
