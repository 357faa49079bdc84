//! Random circuits, an oracle that lists their states, and a race on one goal.

use fastrand::Rng;
use mep_circuits::race::{self, Finding, Problem};
use mep_circuits::{Certificate, Circuit, Goal, Signal, Values};
use mep_verdicts::Request;
use std::collections::BTreeMap;
use std::num::NonZero;

pub fn pick(rng: &mut Rng, signals: &[Signal]) -> Signal {
    signals[rng.usize(..signals.len())].negate_if(rng.bool())
}

pub fn all_signals(circuit: &Circuit) -> Vec<Signal> {
    Vec::from_iter((0..circuit.graph.nodes().len()).map(Signal::of_node))
}

/// Some latches copy or follow others, so that there are equalities to find and depths to reach.
pub fn random_problem(seed: u64, is_justice: bool) -> (Circuit, Goal) {
    let rng = &mut Rng::with_seed(seed);
    let mut circuit = Circuit::default();
    let mut signals: Vec<Signal> = (0..rng.usize(..3)).map(|_| circuit.add_input()).collect();
    let resets = [
        None,
        Some(true),
        Some(true),
        Some(false),
        Some(false),
        Some(false),
    ];
    let latches: Vec<Signal> = (0..rng.usize(2..9))
        .map(|_| circuit.add_latch(resets[rng.usize(..resets.len())]))
        .collect();
    signals.extend(&latches);
    for _ in 0..rng.usize(..30) {
        let [a, b, c] = [(); 3].map(|()| pick(rng, &signals));
        signals.push(match rng.usize(..4) {
            0 => circuit.graph.xor(a, b),
            1 => circuit.graph.ite(a, b, c),
            _ => circuit.graph.and(a, b),
        });
    }
    for (number, &latch) in latches.iter().enumerate() {
        let next = match rng.usize(..6) {
            0 if number > 0 => circuit.latches[number - 1].next,
            1 if number > 0 => latches[number - 1],
            2 => {
                let carry = circuit.graph.all(latches[..number].iter().copied());
                circuit.graph.xor(latch, carry)
            }
            _ => pick(rng, &signals),
        };
        circuit.set_next(latch, next);
    }
    for _ in 0..rng.usize(..5).saturating_sub(2) {
        let constraint = circuit.graph.or(pick(rng, &signals), pick(rng, &signals));
        circuit.constraints.push(constraint);
    }
    circuit.fairness = (0..rng.usize(..2)).map(|_| pick(rng, &signals)).collect();
    let goal = if is_justice {
        Goal::Justice((0..rng.usize(..3)).map(|_| pick(rng, &signals)).collect())
    } else {
        let parts = [
            pick(rng, &latches),
            pick(rng, &latches),
            pick(rng, &signals),
        ];
        Goal::Bad(circuit.graph.all(parts))
    };
    (circuit, goal)
}

/// A step of some run.
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// The fewest transitions before it.
    pub depth: usize,
    pub values: Values,
}

fn bits(number: usize, count: usize) -> Vec<bool> {
    (0..count).map(|bit| number >> bit & 1 == 1).collect()
}

/// In the order of their depths.
pub fn edges(circuit: &Circuit) -> Vec<Edge> {
    let width = circuit.latches.len();
    let is_initial = |state: &usize| {
        let mut latches = circuit.latches.iter().zip(bits(*state, width));
        latches.all(|(latch, bit)| latch.reset != Some(!bit))
    };
    let mut queue: Vec<usize> = (0..1 << width).filter(is_initial).collect();
    let mut depths = BTreeMap::from_iter(queue.iter().map(|&state| (state, 0)));
    let mut edges = Vec::new();
    let mut done = 0;
    while let Some(&from) = queue.get(done) {
        done += 1;
        let depth = depths[&from];
        for inputs in 0..1 << circuit.inputs {
            let values = circuit.evaluate(&bits(from, width), &bits(inputs, circuit.inputs));
            if circuit.constraints.iter().all(|&signal| values.get(signal)) {
                let next = circuit.next_state(&values).into_iter();
                let to = next.rfold(0, |number, bit| 2 * number + usize::from(bit));
                depths.entry(to).or_insert_with(|| {
                    queue.push(to);
                    depth + 1
                });
                edges.push(Edge {
                    from,
                    to,
                    depth,
                    values,
                });
            }
        }
    }
    edges
}

pub fn bad_depth(circuit: &Circuit, bad: Signal) -> Option<usize> {
    let first = edges(circuit).into_iter().find(|edge| edge.values.get(bad));
    first.map(|edge| edge.depth)
}

/// Whether no run meets the goal.
pub fn holds(circuit: &Circuit, goal: &Goal) -> bool {
    let signals = match goal {
        Goal::Bad(bad) => return bad_depth(circuit, *bad).is_none(),
        Goal::Justice(signals) => [signals, &circuit.fairness, &[Signal::TRUE][..]].concat(),
    };
    let edges = edges(circuit);
    let mut is_fair = vec![true; 1 << circuit.latches.len()];
    loop {
        let before = is_fair.clone();
        for &signal in &signals {
            let mut reaches = vec![false; is_fair.len()];
            while let Some(edge) = edges.iter().find(|edge| {
                let meets = is_fair[edge.to] && edge.values.get(signal);
                is_fair[edge.from] && !reaches[edge.from] && (meets || reaches[edge.to])
            }) {
                reaches[edge.from] = true;
            }
            is_fair = reaches;
        }
        if is_fair == before {
            return !is_fair.contains(&true);
        }
    }
}

pub fn request(engines: &[&str], work: u64) -> Request {
    let mut request = Request {
        threads: NonZero::new(1),
        work_limit: Some(work),
        engines: engines.iter().map(|&name| name.into()).collect(),
        ..Request::default()
    };
    request.limits.time = None;
    request
}

pub struct Answer {
    pub certificate: Option<Certificate>,
    pub depth: Option<usize>,
}

/// No engine may panic, or give evidence that is rejected.
pub fn decide(circuit: &Circuit, goal: &Goal, request: &Request) -> Answer {
    let problem = Problem::new(circuit.clone().into(), vec![goal.clone()]);
    let mut race = race::start::<()>(problem, Vec::new(), request);
    let mut answer = Answer {
        certificate: None,
        depth: None,
    };
    while answer.certificate.is_none() {
        match race.next(|_| ()) {
            Ok(Finding::Decided(_, certificate)) => answer.certificate = Some(certificate),
            Ok(Finding::Depth(_, depth)) => answer.depth = answer.depth.max(Some(depth)),
            Ok(Finding::Guest(())) | Err(_) => break,
        }
    }
    assert_eq!(race.finish().bugs, [""; 0]);
    answer
}

pub fn add_counter(circuit: &mut Circuit, width: usize, enable: Signal) -> Vec<Signal> {
    let mut carry = enable;
    let add_bit = |_| {
        let bit = circuit.add_latch(Some(false));
        let next = circuit.graph.xor(bit, carry);
        circuit.set_next(bit, next);
        carry = circuit.graph.and(bit, carry);
        bit
    };
    (0..width).map(add_bit).collect()
}
