//! The translation and the engines, against brute force on the formula itself.

use crate::logic::Formula::{self, *};
use crate::logic::{Lasso, Level, binary, random};
use crate::support::{Report, check_with, request, seeds};
use fastrand::Rng;
use mep_regular::{Certificate, Value};

const MAX_SIZE: usize = 5;
const WORK: u64 = 5_000_000;

fn check(formula: &dyn std::fmt::Display) -> Report {
    check_with(&formula.to_string(), "1", &request(&[], WORK))
}

fn assert_is_model(formula: &Formula, report: &Report) {
    let Some(trace) = &report.trace else { return };
    let state = |row: &Vec<Vec<Value>>| {
        let cells = row.iter().rev();
        cells.fold(0, |bits, cell| {
            2 * bits + usize::from(cell[..] == [Value::Truth(true)])
        })
    };
    let lasso = Lasso {
        size: trace.size(),
        states: &Vec::from_iter(trace.states.iter().map(state)),
        loop_start: trace.loop_start.unwrap(),
    };
    assert!(
        formula.holds(&lasso, 0, &mut Vec::new()),
        "{formula}\n{trace}"
    );
}

/// The size and length of the least model among the lassos with at most ten cells.
fn least_small_model(formula: &Formula) -> Option<(usize, usize)> {
    let mut extents =
        (1..=MAX_SIZE).flat_map(|size| (1..=(10 / size).min(5)).map(move |length| (size, length)));
    extents.find(|&(size, length)| {
        (0..1 << (size * length)).any(|bits: usize| {
            let states =
                &Vec::from_iter((0..length).map(|time| (bits >> (time * size)) % (1 << size)));
            (0..length).any(|loop_start| {
                formula.holds(
                    &Lasso {
                        size,
                        states,
                        loop_start,
                    },
                    0,
                    &mut Vec::new(),
                )
            })
        })
    })
}

#[test]
fn any_formula_agrees_with_its_small_lassos() {
    let mut closures = 0;
    let mut long_lassos = 0;
    let mut undecided = 0;
    for seed in seeds(150) {
        let rng = &mut Rng::with_seed(seed);
        let mut part = |depth| random(rng, Level::Run, depth, &[]);
        let formula = binary(binary(part(4), "&", part(3)), "&", part(4));
        let report = check(&formula);
        if let Some(error) = &report.refusal {
            assert!(error.cause.contains("temporal"), "{error}");
            continue;
        }
        assert_is_model(&formula, &report);
        match (least_small_model(&formula), report.truth) {
            (_, None) => undecided += 1,
            (None, _) => (),
            (Some(least), _) => {
                let is_least = report.extent().is_some_and(|found| {
                    found <= least || found.0 == least.0 && !report.remarks.is_empty()
                });
                assert!(is_least, "{formula}\n{report:?}");
            }
        }
        closures += usize::from(matches!(report.certificate, Some(Certificate::Closure(_))));
        long_lassos += usize::from(report.extent().is_some_and(|extent| extent.1 > 1));
    }
    assert!(20 * undecided < seeds(150).end, "{undecided}");
    assert!(
        closures >= 5 && long_lassos >= 20,
        "{closures} {long_lassos}"
    );
}

/// `initial & alw (idle | ex1 i action(i)) & fairness for each action & ev goal`, or `ev alw goal`.
struct Protocol {
    initial: Formula,
    idle: Option<Formula>,
    action: Formula,
    is_fair: bool,
    goal: Formula,
    must_stay: bool,
}

fn unchanged(variable: usize) -> Formula {
    binary(Now(variable), "<=>", Next(variable))
}

impl Protocol {
    fn new(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let start = binary(Now(0), "<=>", random(rng, Level::State, 1, &[false]));
        let is_near = match rng.bool() {
            true => binary(Compare(1, "=", 0), "|", Successor(1, 0)),
            false => Compare(1, "=", 0),
        };
        let frame = Quantified("all1", 1, binary(is_near, "|", unchanged(1)).into());
        let change = binary(
            Not(unchanged(0).into()),
            "&",
            random(rng, Level::Step, 3, &[false]),
        );
        let least_size = if rng.bool() {
            Last(0)
        } else {
            Not(binary(First(0), "|", Last(0)).into())
        };
        let is_large = Quantified("ex1", 0, least_size.into());
        Self {
            initial: binary(Quantified("all1", 0, start.into()), "&", is_large),
            idle: (rng.u8(..4) > 0).then(|| Quantified("all1", 0, unchanged(0).into())),
            action: binary(frame, "&", change),
            is_fair: rng.bool(),
            goal: binary(
                random(rng, Level::State, 3, &[]),
                "&",
                random(rng, Level::State, 2, &[]),
            ),
            must_stay: rng.bool(),
        }
    }

    fn text(&self) -> String {
        let Self {
            initial,
            action,
            goal,
            ..
        } = self;
        let idle = self
            .idle
            .as_ref()
            .map_or("false".into(), Formula::to_string);
        let fairness = if self.is_fair {
            "(all1 i alw ev (a(i) | ~guard(a(i))))"
        } else {
            "true"
        };
        let stay = if self.must_stay { "alw" } else { "" };
        format!(
            "let a(v0) = {action} in {initial} & alw ({idle} | ex1 i a(i)) & {fairness} & ev {stay} {goal}"
        )
    }

    /// By the strongly connected parts of the graph of all states.
    fn has_model(&self, size: usize) -> bool {
        let states = || 0..1usize << size;
        let test =
            |formula: &Formula, state| formula.holds_of_step(size, [state; 2], &mut Vec::new());
        let actors = |step| {
            (0..size).filter(move |&at| self.action.holds_of_step(size, step, &mut vec![at]))
        };
        let actors: Vec<Vec<usize>> = states()
            .map(|from| {
                states()
                    .map(|to| actors([from, to]).map(|at| 1 << at).sum())
                    .collect()
            })
            .collect();
        let is_step =
            |from: usize, to: usize| actors[from][to] != 0 || from == to && self.idle.is_some();
        let is_goal: Vec<bool> = states().map(|state| test(&self.goal, state)).collect();
        let may_stay = |state: usize| is_goal[state] || !self.must_stay;
        let paths = closure(states().len(), is_step);
        let loops = closure(states().len(), |from, to| {
            is_step(from, to) && may_stay(from) && may_stay(to)
        });
        let is_fair_loop = |state: usize| {
            let part = || states().filter(|&other| loops[state][other] && loops[other][state]);
            let mut served = 0;
            for from in part() {
                served |= !actors[from].iter().fold(0, |all, some| all | some);
                served |= part().fold(0, |all, to| all | actors[from][to]);
            }
            loops[state][state] && (!self.is_fair || !served % (1 << size) == 0)
        };
        let reaches = |from: usize, to: usize| from == to || paths[from][to];
        let starts: Vec<usize> = states()
            .filter(|&state| test(&self.initial, state))
            .collect();
        let goals = states()
            .filter(|&goal| is_goal[goal] && starts.iter().any(|&start| reaches(start, goal)));
        let goals: Vec<usize> = goals.collect();
        states().any(|state| goals.iter().any(|&goal| reaches(goal, state)) && is_fair_loop(state))
    }
}

/// Whether there is a path of at least one edge.
fn closure(count: usize, is_edge: impl Fn(usize, usize) -> bool) -> Vec<Vec<bool>> {
    let row = |from| (0..count).map(|to| is_edge(from, to)).collect();
    let mut paths: Vec<Vec<bool>> = (0..count).map(row).collect();
    for middle in 0..count {
        let onward = paths[middle].clone();
        for row in paths.iter_mut().filter(|row| row[middle]) {
            for (has_path, goes_on) in row.iter_mut().zip(&onward) {
                *has_path |= goes_on;
            }
        }
    }
    paths
}

#[test]
fn a_protocol_agrees_with_its_graph_of_states() {
    let mut closures = 0;
    let mut large_runs = 0;
    for seed in seeds(250) {
        let protocol = Protocol::new(seed);
        let text = protocol.text();
        let report = check(&text);
        let expected = (1..=MAX_SIZE).find(|&size| protocol.has_model(size));
        let found = report.extent().map(|extent| extent.0);
        assert_eq!(
            found.filter(|&size| size <= MAX_SIZE),
            expected,
            "{text}\n{report:?}"
        );
        assert!(report.refusal.is_none(), "{text}\n{report:?}");
        closures += usize::from(matches!(report.certificate, Some(Certificate::Closure(_))));
        large_runs += usize::from(found.is_some_and(|size| size > 2));
    }
    assert!(
        closures >= 10 && large_runs >= 10,
        "{closures} {large_runs}"
    );
}
