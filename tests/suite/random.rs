//! Seeded random problems, against brute force.

use mep_prover::portfolio::{EngineFactory, EngineKind, Strategy};
use mep_tools::oracle::has_model;
use mep_tools::random::{Family, RandomProblem};
use mep_tools::trial::{Verdict, trial};

struct Case {
    text: String,
    factory: EngineFactory,
    expected: Verdict,
}

fn cases(family: Family, count: usize) -> Vec<Case> {
    let rng = &mut fastrand::Rng::with_seed(family as u64);
    let case = |_| {
        let random = RandomProblem::new(family, rng);
        let text = random.to_string();
        let expected = if has_model(&random) {
            Verdict::HasModel
        } else {
            Verdict::Refuted
        };
        Case {
            factory: EngineFactory::new(crate::support::read(&text)),
            text,
            expected,
        }
    };
    let cases: Vec<Case> = (0..count).map(case).collect();
    let refutable = cases
        .iter()
        .filter(|case| case.expected == Verdict::Refuted)
        .count();
    assert!(
        refutable * 8 > count && refutable * 8 < count * 7,
        "{family:?}: {refutable} of {count}"
    );
    cases
}

impl Case {
    /// Fails on a wrong answer, a panic or rejected evidence.
    fn run(&self, strategy: &Strategy, work: u64) -> Verdict {
        let verdict = trial(&self.factory, strategy, work).map(|(verdict, _)| verdict);
        let is_right = verdict.as_ref().is_ok_and(|&verdict| {
            verdict == self.expected || matches!(verdict, Verdict::GaveUp | Verdict::OutOfWork)
        });
        assert!(is_right, "{}: {verdict:?}\n{}", strategy.text(), self.text);
        verdict.unwrap()
    }
}

fn combinations(engine: &str, options: &[(&str, &[&str])]) -> Vec<Strategy> {
    let extend = |texts: Vec<String>, (name, values): &(&str, &[&str])| {
        texts
            .iter()
            .flat_map(|text| {
                values
                    .iter()
                    .map(move |value| format!("{text},{name}={value}"))
            })
            .collect()
    };
    options
        .iter()
        .fold(vec![engine.to_owned()], extend)
        .iter()
        .map(|text| text.parse().unwrap())
        .collect()
}

const EITHER: &[&str] = &["true", "false"];

#[test]
fn every_combination_of_complete_refinements_finds_each_proof() {
    let strategies = combinations(
        "tableau:eliminate=none",
        &[
            ("bound", &["depth", "inferences", "length", "weighted"]),
            ("regularity", EITHER),
            ("tautology", EITHER),
            ("subsumption", EITHER),
            ("failures", EITHER),
            ("folding", &["none", "identical", "unifiable"]),
            ("order", &["dynamic", "static", "written"]),
            ("start", &["goal", "negative", "positive"]),
        ],
    );
    let cases = [cases(Family::Ground, 200), cases(Family::FunctionFree, 200)];
    for (number, strategy) in strategies.iter().enumerate() {
        for case in cases
            .iter()
            .flat_map(|family| family.iter().skip(number % 40).step_by(40))
        {
            // A goal that no proof uses can keep the search from the other start clauses for ever.
            let must_prove =
                case.expected == Verdict::Refuted && !strategy.text().contains("start=goal");
            let verdict = case.run(strategy, if must_prove { 200_000_000 } else { 20_000 });
            assert!(
                verdict == case.expected || verdict == Verdict::OutOfWork && !must_prove,
                "{}: {verdict:?}\n{}",
                strategy.text(),
                case.text
            );
        }
    }
}

#[test]
fn each_form_of_equality_and_grounding_is_sound_and_proves_nearly_all() {
    let options: [(_, &[_]); 3] = [
        ("equality", &["places", "symbols"]),
        ("sat", &["none", "refute", "ground", "model"]),
        ("congruence", EITHER),
    ];
    let cases = cases(Family::Equational, 100);
    for strategy in combinations("tableau:start=negative,shuffle=1", &options) {
        let missed = cases.iter().filter(|case| {
            case.run(&strategy, 300_000) != case.expected && case.expected == Verdict::Refuted
        });
        assert!(missed.count() <= 10, "{}", strategy.text());
    }
}

#[test]
fn complete_saturation_decides_clauses() {
    let options: [(_, &[_]); 4] = [
        ("ordering", &["kbo", "lpo"]),
        ("select", &["negative", "ambiguous", "maximal", "never"]),
        ("eager", &["none", "all"]),
        ("split", &["never", "given", "new"]),
    ];
    let cases =
        [Family::Ground, Family::FunctionFree, Family::Equational].map(|family| cases(family, 60));
    for strategy in combinations("saturation:", &options) {
        for case in cases.iter().flatten() {
            let verdict = case.run(
                &strategy,
                if case.expected == Verdict::Refuted {
                    100_000_000
                } else {
                    100_000
                },
            );
            assert!(
                verdict == case.expected
                    || verdict == Verdict::OutOfWork && case.expected == Verdict::HasModel,
                "{}\n{}",
                strategy.text(),
                case.text
            );
        }
    }
}

#[test]
fn clausification_keeps_models_and_contradictions() {
    let options: [(_, &[_]); 3] = [
        ("naming", &["1", "64"]),
        ("miniscope", EITHER),
        ("solve", EITHER),
    ];
    let finders = combinations("model:", &options);
    let provers = combinations(
        "saturation:split=given,eliminate=predicates,unfold=functions",
        &options,
    );
    for case in [Family::Formulas, Family::Sorted]
        .into_iter()
        .flat_map(|family| cases(family, 150))
    {
        for (finder, prover) in finders.iter().zip(&provers) {
            let (decider, other) = if case.expected == Verdict::HasModel {
                (finder, prover)
            } else {
                (prover, finder)
            };
            assert_eq!(
                case.run(decider, 100_000_000),
                case.expected,
                "{}\n{}",
                decider.text(),
                case.text
            );
            case.run(other, 50_000);
        }
    }
}

#[test]
fn no_strategy_gives_a_wrong_answer_and_each_engine_gives_its_share_of_right_ones() {
    let rng = &mut fastrand::Rng::with_seed(9);
    for family in Family::ALL {
        let cases = cases(family, 200);
        let count = |verdict| cases.iter().filter(|case| case.expected == verdict).count();
        for engine in EngineKind::ALL {
            let plain: Strategy = engine.name().parse().unwrap();
            let verdicts: Vec<Verdict> = cases
                .iter()
                .map(|case| {
                    let strategy = plain.varied(20, rng);
                    let verdict = case.run(&strategy, 50_000);
                    // Enumeration never refutes, so the share is that of the SAT encoding.
                    match strategy.with("orderly=false") {
                        Ok(encoding) => case.run(&encoding, 50_000),
                        Err(_) => verdict,
                    }
                })
                .collect();
            let percent = |verdict| {
                100 * verdicts.iter().filter(|&&own| own == verdict).count() / count(verdict)
            };
            let proofs = percent(Verdict::Refuted);
            let models = percent(Verdict::HasModel);
            let (least_proofs, least_models) = match engine {
                EngineKind::Model => (60, 20),
                EngineKind::Tableau | EngineKind::Delta => (80, 20),
                EngineKind::Saturation => (85, 5),
                // E-matching has only the instances that its patterns match.
                _ => (30, 0),
            };
            assert!(
                proofs >= least_proofs && models >= least_models,
                "{engine:?} on {family:?}: {proofs}% of proofs and {models}% of models"
            );
        }
    }
}

#[test]
fn the_schedule_hands_a_hard_propositional_problem_to_the_sat_solver() {
    const HOLES: usize = 7;
    let mut text = String::new();
    for pigeon in 0..=HOLES {
        let atoms: Vec<String> = (0..HOLES)
            .map(|hole| format!("in(p{pigeon},h{hole})"))
            .collect();
        text += &format!(
            "cnf(housed,axiom,{}).
",
            atoms.join("|")
        );
        for other in 0..pigeon {
            for (hole, atom) in atoms.iter().enumerate() {
                text += &format!(
                    "cnf(alone,axiom,~{atom}|~in(p{other},h{hole})).
"
                );
            }
        }
    }
    let outcome = crate::support::prove(&crate::support::read(&text), &[]);
    assert_eq!(outcome.status.to_string(), "Unsatisfiable");
    assert_eq!(outcome.strategy.as_deref(), Some("sat"));
}
