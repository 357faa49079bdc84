//! Saved traces and invariants of SMV models.

use crate::support::{Run, mep};
use serde_json::{Value, json};

const STORED_MODEL: &str = "tests/stored/gate.smv";

fn verify(model: &str, certificates: &Value) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["model.smv", "saved.json"].map(|name| folder.path().join(name));
    std::fs::write(&paths[0], model).unwrap();
    std::fs::write(&paths[1], certificates.to_string()).unwrap();
    mep(
        &[
            "verify",
            paths[0].to_str().unwrap(),
            paths[1].to_str().unwrap(),
        ],
        "",
    )
}

fn save(model: &str, options: &[&str]) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.json");
    mep(
        &[
            &["check", "-", "--certificate", path.to_str().unwrap()],
            options,
        ]
        .concat(),
        model,
    );
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn truths(run: &Run) -> String {
    assert_eq!(run.code, 0, "{}", run.out);
    Vec::from_iter(run.out.lines().map(|line| line.rsplit(' ').next().unwrap())).join(" ")
}

#[test]
fn what_is_saved_is_accepted_whichever_engine_found_it() {
    let model = std::fs::read_to_string(STORED_MODEL).unwrap();
    for (options, expected) in [
        (&[][..], "true true true true false false false"),
        (&["--engine=ic3"], "true true true true false false false"),
        (&["--engine=bdd"], "true true false false false"),
        (&["--property=6", "--property=4"], "false true"),
    ] {
        let saved = save(&model, options);
        assert_eq!(truths(&verify(&model, &saved)), expected, "{options:?}");
    }
}

#[test]
fn stored_certificates_are_accepted() {
    let run = mep(
        &[
            "verify",
            STORED_MODEL,
            "tests/stored/gate.smv.certificate.v1.json",
        ],
        "",
    );
    assert_eq!(truths(&run), "true true true true false false false");
}

#[test]
fn corrupted_certificates_are_rejected() {
    let model = std::fs::read_to_string(STORED_MODEL).unwrap();
    let saved = save(&model, &[]);
    let only = |number: usize| {
        let mut one = saved.clone();
        one["certificates"] = json!([saved["certificates"][number - 1]]);
        one
    };
    for (number, place, value) in [
        (1, "/property", json!("5")),
        (1, "/evidence/circuit/invariant/clauses", json!([[0]])),
        (3, "/property", json!("7")),
        (4, "/property", json!("7")),
        (5, "/property", json!("1")),
        (5, "/evidence/run/states/1/inside", json!("2")),
        (5, "/evidence/run/states/0/inside", json!("9")),
        (5, "/evidence/run/states", json!([])),
        (5, "/evidence/run/loop_start", json!(0)),
        (6, "/evidence/run/loop_start", json!(null)),
        (7, "/evidence/run/loop_start", json!(99)),
        (7, "/property", json!("4")),
    ] {
        let mut corrupted = only(number);
        *corrupted["certificates"][0]
            .pointer_mut(place)
            .expect(place) = value;
        let run = verify(&model, &corrupted);
        assert!(
            run.code == 1 && run.out.starts_with("rejected"),
            "{number} {place}: {}",
            run.out
        );
    }
    let faulty = model.replace("inside < 2", "inside < 3");
    assert_eq!(verify(&faulty, &only(1)).code, 1);
}

#[test]
fn a_trace_that_rests_on_other_paths_is_no_certificate() {
    let model = "MODULE main VAR b : boolean; ASSIGN next(b) := b; SPEC AG b SPEC AG EF b";
    let mut saved = save(model, &[]);
    assert_eq!(truths(&verify(model, &saved)), "false");
    saved["certificates"][0]["property"] = json!("2");
    assert_eq!(verify(model, &saved).code, 1);
}
