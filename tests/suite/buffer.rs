//! The case study's right answers.

use crate::support::{mep, prove_with};
use mep::portfolio::{EngineKind, Prover};
use serde_json::Value;

fn model(name: &str, values: u32) -> String {
    std::fs::read_to_string(format!("problems/buffer/{name}.smv"))
        .unwrap()
        .replace("values := 3", &format!("values := {values}"))
}

fn refine(implementation: &str, values: u32) -> Value {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, model("abstract", values)).unwrap();
    let run = mep(
        &[
            "refine",
            "--json",
            "--time-limit=0",
            file.path().to_str().unwrap(),
            "-",
        ],
        model(implementation, values),
    );
    serde_json::from_str::<Value>(&run.out).unwrap()["results"][0].take()
}

#[test]
fn the_outputs_agree_and_both_relations_hold_in_so_many_pairs() {
    for (values, pairs) in [(1, 9), (2, 76), (3, 297)] {
        let run = mep(&["check", "-", "--reachable"], model("pair", values));
        assert_eq!((run.code, run.out.matches("is true").count()), (0, 3));
        assert!(
            run.out
                .ends_with(&format!("-- reachable states: {pairs}\n")),
            "{}",
            run.out
        );
    }
}

#[test]
fn only_the_stronger_relation_is_inductive() {
    for (relation, verdict) in [("r", "false"), ("r_plus", "true")] {
        let step = format!("{relation} -> a.written = b.written & next({relation})");
        let anywhere =
            model("pair", 3).replace("INIT a.starts & b.starts", &format!("INVARSPEC {step}"));
        assert!(
            mep(&["check", "-"], anywhere)
                .out
                .starts_with(&format!("-- invariant {step} is {verdict}\n"))
        );
    }
}

#[test]
fn the_distributed_buffer_refines_the_abstract_one_and_the_frozen_one_does_not() {
    for values in [1, 3, 256] {
        assert_eq!(refine("distributed", values)["result"], true);
        let trace = refine("frozen", values)["trace"].take();
        let inputs = Vec::from_iter(
            trace["inputs"]
                .as_array()
                .unwrap()
                .iter()
                .map(|step| step["input"].as_str().unwrap()),
        );
        // A ignores its input at the fourth step, so any will do there.
        assert_eq!(
            (&inputs[..3], inputs.len(), &trace["states"][4]["output"]),
            (&["0", "-2", "-2"][..], 4, &"-1".into())
        );
    }
}

#[test]
fn the_published_trace_makes_only_the_abstract_buffer_answer() {
    let script = "VAR time : 0..5; ASSIGN init(time) := 0; next(time) := min(time + 1, 5);
        TRANS input = case time = 0 : 2; time < 3 : req; TRUE : tick; esac SPEC AF (time = 4 & output = 2)\nINIT";
    for (name, code) in [("abstract", 0), ("distributed", 0), ("frozen", 1)] {
        assert_eq!(
            mep(&["check", "-"], model(name, 3).replacen("INIT", script, 1)).code,
            code,
            "{name}"
        );
    }
}

#[test]
fn the_tableau_proves_the_eight_cases_from_their_goals() {
    for name in ["lemma", "theorem"] {
        for streams in ["nil_nil", "nil_snoc", "snoc_nil", "snoc_snoc"] {
            let mut problem =
                mep::input::read_file(format!("problems/buffer/{name}_{streams}.lop"), None)
                    .unwrap();
            let prover = || Prover {
                engines: vec![EngineKind::Tableau, EngineKind::Delta],
                ..Prover::default()
            };
            assert_eq!(
                prove_with(prover(), &problem.clone().into(), 10_000_000).status,
                mep::Status::Unsatisfiable
            );
            // The streams of the other cases differ in length, so that their runs are impossible.
            if matches!(streams, "nil_nil" | "snoc_snoc") {
                problem.statements.pop();
                assert_ne!(
                    prove_with(prover(), &problem.into(), 2_000_000).status,
                    mep::Status::Unsatisfiable
                );
            }
        }
    }
}

#[test]
fn one_command_proves_the_whole_development() {
    let run = mep(
        &[
            "prove",
            "--lemmas",
            "--threads=1",
            "--time-limit=0",
            "--proof=latex",
            "problems/buffer/buffer.p",
        ],
        "",
    );
    assert_eq!(
        (
            run.code,
            run.out.matches(": Theorem\n").count(),
            &*run.errors
        ),
        (0, 4, "")
    );
    assert_eq!(run.out.matches("So the claim holds").count(), 1);
    assert!(
        run.out.contains("\\subsection*{Lemma step}")
            && run.out.contains("\\subsection*{Step case")
    );
}
