//! The command line's contract.

use crate::support::{examples, mep};

#[test]
fn each_example_gets_its_status_and_exit_code() {
    for (path, status) in examples() {
        let run = mep(&["prove", path.to_str().unwrap()], "");
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert_eq!(
            run.out.lines().next().unwrap(),
            format!("% SZS status {status} for {name}")
        );
        assert_eq!(
            (run.code, &*run.errors),
            (i32::from(status.contains("Satisfiable")), ""),
            "{name}"
        );
    }
}

#[test]
fn a_proof_stands_between_szs_lines_in_the_form_of_the_input() {
    let tptp = mep(&["prove", "problems/socrates.p"], "").out;
    assert_eq!(
        tptp.lines().nth(1).unwrap(),
        "% SZS output start Refutation for socrates"
    );
    assert!(
        tptp.contains("file('problems/socrates.p', all_humans_die)")
            && tptp.ends_with("% SZS output end Refutation for socrates\n")
    );
    assert!(
        !mep(&["prove", "problems/ancestors.lop"], "")
            .out
            .contains("cnf(")
    );
    assert_eq!(
        mep(&["prove", "-", "--proof", "none"], "p. <- p.").out,
        "% SZS status Unsatisfiable for stdin\n"
    );
}

#[test]
fn contradictory_axioms_give_a_theorem_and_a_warning() {
    let run = mep(&["prove"], "fof(a, axiom, p & ~ p). fof(g, conjecture, q).");
    assert!(
        run.out.starts_with("% SZS status Theorem")
            && run.errors.contains("axioms contradict each other")
    );
}

#[test]
fn bad_input_gets_a_status_its_place_and_its_line() {
    let run = mep(&["prove"], "fof(a, axiom, p).\nfof(b, axiom, p & ).\n");
    assert_eq!(
        (run.code, &*run.out),
        (2, "% SZS status SyntaxError for stdin\n")
    );
    assert!(
        run.errors.contains("stdin:2:19") && run.errors.contains("fof(b, axiom, p & )."),
        "{}",
        run.errors
    );
    assert!(
        mep(&["prove", "problems/lift.smv"], "")
            .errors
            .contains("mep check")
    );
    let missing = mep(&["prove", "no such file.p"], "");
    assert!(
        missing.code == 2
            && missing.out.contains("InputError")
            && missing.errors.contains("no such file.p")
    );
}

#[test]
fn bad_options_are_refused() {
    for option in [
        "--time-limit=-1",
        "--time-limit=nan",
        "--threads=0",
        "--engine=oracle",
        "--strategy=x",
        "--strategy=tableau:cut=deep",
        "--strategy=model:sine=100",
    ] {
        let run = mep(&["prove", option], "");
        assert_eq!((run.code, &*run.out), (2, ""), "{option}");
    }
}

#[test]
fn output_goes_whole_to_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("proof.p");
    let run = mep(
        &[
            "prove",
            "problems/socrates.p",
            "--output",
            file.to_str().unwrap(),
        ],
        "",
    );
    assert_eq!(
        (run.code, &*run.out),
        (0, "% SZS status Theorem for socrates\n")
    );
    assert!(
        std::fs::read_to_string(&file)
            .unwrap()
            .lines()
            .last()
            .unwrap()
            .contains("$false")
    );
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
    let unwritable = mep(
        &[
            "prove",
            "problems/socrates.p",
            "--output",
            folder.path().join("none/proof.p").to_str().unwrap(),
        ],
        "",
    );
    assert!(unwritable.code == 2 && unwritable.errors.contains("none/proof.p"));
}

#[test]
fn statistics_count_inferences() {
    let run = mep(
        &[
            "prove",
            "--strategy=setheo",
            "--stats",
            "--proof=none",
            "problems/river_crossing.lop",
        ],
        "",
    );
    let value = |name: &str| {
        run.out
            .lines()
            .find_map(|line| line.strip_prefix(&format!("% {name}: ")))
            .unwrap()
            .parse::<f64>()
            .unwrap()
    };
    assert!(value("inferences") >= 7.0 && value("search seconds") > 0.0);
}

#[test]
fn one_thread_with_a_work_limit_repeats_itself() {
    let run = || {
        mep(
            &[
                "prove",
                "--threads=1",
                "--time-limit=0",
                "--work-limit=100000000",
                "problems/distributive_sets.p",
            ],
            "",
        )
        .out
    };
    assert!(run().contains("$false") && run() == run());
}

#[test]
fn listed_strategies_can_be_chosen() {
    let stable = mep(&["strategies"], "").out;
    assert!(stable.lines().count() < 10 && stable.contains("\nsetheo "));
    let listing = mep(&["strategies", "--all"], "").out;
    assert!(listing.starts_with(&stable) && listing.lines().count() > 40);
    for name in listing
        .lines()
        .step_by(40)
        .map(|line| line.split(' ').next().unwrap())
    {
        assert_eq!(
            mep(&["prove", "--strategy", name], "p. <- p.").code,
            0,
            "{name}"
        );
    }
    assert!(
        mep(&["strategies", "--options"], "")
            .out
            .contains("cut=none|exclusive|inclusive")
    );
}

#[test]
fn clausified_examples_keep_their_answers_in_both_languages() {
    // Clauses cannot say what induction does.
    for (path, status) in examples()
        .into_iter()
        .filter(|(path, _)| !path.ends_with("list_reverse.p"))
    {
        for language in ["tptp", "lop"] {
            let clauses = mep(&["clausify", path.to_str().unwrap(), "--to", language], "");
            if !clauses.errors.contains("LOP has no sorts")
                && !clauses.errors.contains("LOP program")
            {
                let code = mep(&["prove", "--format", language], clauses.out).code;
                assert_eq!(
                    (clauses.code, code),
                    (0, i32::from(status.contains("Satisfiable"))),
                    "{path:?} as {language}"
                );
            }
        }
    }
}

#[test]
fn completions_and_man_pages_know_the_options() {
    assert!(
        mep(&["completions", "bash"], "")
            .out
            .contains("--time-limit")
    );
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(mep(&["man", folder.path().to_str().unwrap()], "").code, 0);
    assert!(
        std::fs::read_to_string(folder.path().join("mep-prove.1"))
            .unwrap()
            .contains(r"time\-limit")
    );
}

#[test]
fn each_share_of_the_schedule_can_answer() {
    for share in ["1/3", "3/3", "500/500"] {
        assert_eq!(
            mep(&["prove", "--share", share, "problems/barber.p"], "").code,
            0
        );
    }
}
