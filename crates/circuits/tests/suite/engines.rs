//! Each engine alone against the oracle, and the race as a whole.

use crate::support::{add_counter, bad_depth, decide, holds, random_problem, request};
use mep_circuits::race::{self, Finding, Problem};
use mep_circuits::{Certificate, Circuit, Goal, Signal};
use std::num::NonZero;

const SEEDS: u64 = 200;

/// The shares of the true and of the false goals that get a verdict. Each verdict is right.
fn agreement(engines: &[&str], is_justice: bool, work: u64) -> [f64; 2] {
    let mut totals = [0.0; 2];
    let mut decided = [0.0; 2];
    for seed in 0..SEEDS {
        let (circuit, goal) = random_problem(seed, is_justice);
        let holds = holds(&circuit, &goal);
        let answer = decide(&circuit, &goal, &request(engines, work));
        totals[usize::from(!holds)] += 1.0;
        if let Some(certificate) = &answer.certificate {
            let proves = matches!(certificate, Certificate::Invariant(_));
            assert_eq!(proves, holds, "seed {seed}");
            decided[usize::from(!holds)] += 1.0;
        }
        if let Goal::Bad(bad) = goal
            && let Some(depth) = bad_depth(&circuit, bad)
        {
            assert!(answer.depth < Some(depth), "seed {seed}");
            if let Some(Certificate::Trace(trace)) = answer.certificate {
                assert_eq!(trace.inputs.len(), depth + 1, "seed {seed}");
                assert_eq!(answer.depth, depth.checked_sub(1), "seed {seed}");
            }
        }
    }
    assert!(totals.iter().all(|&total| total > 50.0), "{totals:?}");
    [decided[0] / totals[0], decided[1] / totals[1]]
}

#[test]
fn ic3_decides_all_goals() {
    for engines in [&["ic3"][..], &["ic3", "sweep"], &[]] {
        for is_justice in [false, true] {
            assert_eq!(agreement(engines, is_justice, 1 << 30), [1.0; 2]);
        }
    }
}

#[test]
fn bmc_and_simulation_refute_and_never_prove() {
    for engine in ["bmc", "simulation"] {
        for is_justice in [false, true] {
            let [proved, refuted] = agreement(&[engine], is_justice, 30_000);
            assert!(proved == 0.0 && refuted > 0.9, "{engine} {refuted}");
        }
    }
}

#[test]
fn induction_and_sweeping_prove_many_goals() {
    for engine in ["induction", "sweep"] {
        for is_justice in [false, true] {
            let [proved, _] = agreement(&[engine], is_justice, 50_000);
            let expected = if is_justice { 0.1 } else { 0.5 };
            assert!(proved > expected, "{engine} {is_justice} {proved}");
        }
    }
}

#[test]
fn many_threads_agree_with_the_oracle() {
    let mut request = request(&[], 1 << 32);
    request.threads = NonZero::new(8);
    for seed in 1_000..1_040 {
        let (circuit, goal) = random_problem(seed, seed % 2 == 0);
        let certificate = decide(&circuit, &goal, &request).certificate.unwrap();
        let proves = matches!(certificate, Certificate::Invariant(_));
        assert_eq!(proves, holds(&circuit, &goal), "seed {seed}");
    }
}

#[test]
fn a_hard_goal_has_a_depth_and_starves_no_other() {
    let mut circuit = Circuit::default();
    let bits = add_counter(&mut circuit, 40, Signal::TRUE);
    let goals = [bits[39], bits[2], Signal::FALSE].map(Goal::Bad);
    let request = request(&[], 10_000_000);
    let mut race = race::start::<()>(Problem::new(circuit.into(), goals.into()), vec![], &request);
    let mut decided = Vec::new();
    let mut depth = 0;
    while let Ok(finding) = race.next(|_| ()) {
        match finding {
            Finding::Decided(goal, _) => decided.push(goal),
            Finding::Depth(0, reached) => depth = reached,
            _ => (),
        }
    }
    assert_eq!(decided, [1, 2]);
    assert!(depth > 100, "{depth}");
}

#[test]
fn sweeping_proves_that_two_wide_counters_agree() {
    let mut circuit = Circuit::default();
    let enable = circuit.add_input();
    let [first, second] = [(); 2].map(|()| add_counter(&mut circuit, 64, enable));
    let goal = Goal::Bad(circuit.graph.xor(first[63], second[63]));
    let answer = decide(&circuit, &goal, &request(&["sweep"], 1 << 30));
    assert!(matches!(
        answer.certificate,
        Some(Certificate::Invariant(_))
    ));
}

#[test]
fn justice_is_proved_beside_a_wide_counter() {
    let mut circuit = Circuit::default();
    let enable = circuit.add_input();
    let bits = add_counter(&mut circuit, 48, enable);
    let mut is_young = Signal::FALSE;
    for _ in 0..5 {
        let later = circuit.add_latch(Some(true));
        circuit.set_next(later, is_young);
        is_young = later;
    }
    let goal = Goal::Justice(vec![circuit.graph.and(is_young, !bits[47])]);
    let answer = decide(&circuit, &goal, &request(&["ic3"], 1 << 30));
    assert!(matches!(
        answer.certificate,
        Some(Certificate::Invariant(_))
    ));
}

#[test]
fn a_loop_is_closed_on_the_latches_outside_the_cone_if_that_is_soon() {
    for (width, steps) in [(3, 8), (40, 1)] {
        let mut circuit = Circuit::default();
        let goal = Goal::Justice(vec![circuit.add_input()]);
        add_counter(&mut circuit, width, Signal::TRUE);
        let answer = decide(&circuit, &goal, &request(&["bmc"], 1 << 30));
        let Some(Certificate::Trace(trace)) = answer.certificate else {
            panic!("the input may stay high");
        };
        assert_eq!((trace.inputs.len(), trace.loop_start), (steps, Some(0)));
    }
}
