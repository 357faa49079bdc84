//! Saved proofs and models, and `mep verify`.

use crate::support::{examples, mep};

#[test]
fn each_example_s_evidence_is_accepted_for_it_and_for_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("evidence.json");
    for (path, status) in examples()
        .into_iter()
        .filter(|(path, _)| !path.ends_with("socrates.p"))
    {
        let [path, file] = [&path, &file].map(|path| path.to_str().unwrap());
        mep(&["prove", "--proof=json", "--output", file, path], "");
        let verdict = mep(&["verify", path, file], "");
        assert_eq!(
            (verdict.code, verdict.out),
            (0, format!("accepted: {status}\n")),
            "{path}"
        );
        assert_eq!(
            mep(&["verify", "problems/socrates.p", file], "").code,
            1,
            "{path}"
        );
    }
}

#[test]
fn files_of_every_format_version_are_still_accepted() {
    for problem in [
        "keys_and_doors.p",
        "distributive_sets.p",
        "traffic_light.p",
        "quantifier_swap.p",
        "three_blocks.lop",
        "queens.lop",
    ] {
        let verdict = mep(
            &[
                "verify",
                &format!("problems/{problem}"),
                &format!("tests/stored/{problem}.v1.json"),
            ],
            "",
        );
        assert_eq!((verdict.code, &*verdict.errors), (0, ""), "{problem}");
    }
    assert_eq!(
        mep(
            &[
                "verify",
                "--lemmas",
                "problems/list_reverse.p",
                "tests/stored/list_reverse.p.v2.json"
            ],
            ""
        )
        .code,
        0
    );
    assert_eq!(
        mep(&["bench", "tests/stored/bench.v1.json"], "")
            .out
            .lines()
            .last()
            .unwrap(),
        "3 of 3 solved, 0 undecided, 0 errors, 0 wrong"
    );
}

#[test]
fn the_first_bad_step_is_named_and_other_files_are_refused() {
    let stored = "tests/stored/three_blocks.lop.v1.json";
    let weaker = std::fs::read_to_string("problems/three_blocks.lop")
        .unwrap()
        .replace("on(middle, bottom)", "on(bottom, middle)");
    let verdict = mep(&["verify", "-", stored], weaker);
    assert_eq!(
        (verdict.code, &*verdict.out),
        (1, "rejected: step 2: the formula is not the problem's\n")
    );
    let newer = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &newer,
        std::fs::read_to_string(stored)
            .unwrap()
            .replace("\"version\":1", "\"version\":5"),
    )
    .unwrap();
    for (file, cause) in [
        (newer.path().to_str().unwrap(), "version 5"),
        ("problems/socrates.p", "line 1"),
        ("absent.json", "absent.json"),
    ] {
        let verdict = mep(&["verify", "problems/three_blocks.lop", file], "");
        assert!(
            verdict.code == 2 && verdict.errors.contains(cause),
            "{}",
            verdict.errors
        );
    }
}

#[test]
fn a_tiny_file_cannot_claim_a_huge_sort() {
    let json =
        r#"{"format": "mep-evidence", "version": 1, "symbols": [], "sizes": [["$i", 4294967295]]}"#;
    let refusal = mep::saved::verify(&crate::support::read("fof(a, axiom, ! [X] : X = X)."), json)
        .unwrap_err();
    assert!(refusal.to_string().contains("past the limit"));
}

#[test]
fn no_changed_number_makes_the_reader_or_the_kernel_panic() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let mut rejected = 0;
    for name in [
        "keys_and_doors.p",
        "distributive_sets.p",
        "quantifier_swap.p",
    ] {
        let problem = mep::input::read_file(format!("problems/{name}"), None).unwrap();
        let json = std::fs::read_to_string(format!("tests/stored/{name}.v1.json")).unwrap();
        let digits: Vec<usize> = json
            .match_indices(|next: char| next.is_ascii_digit())
            .map(|(place, _)| place)
            .collect();
        for _ in 0..500 {
            let mut changed = json.clone();
            let place = digits[rng.usize(..digits.len())];
            changed.replace_range(place..=place, &rng.u32(..12).to_string());
            rejected += usize::from(mep::saved::verify(&problem, &changed).is_err());
        }
    }
    assert!(rejected > 1_000, "{rejected}");
}
