//! `mep check` and `mep refine`.

mod certificates;
mod commands;
mod engines;
mod extensions;
mod language;
mod precedence;
mod simulation;

use mep::Limits;
use mep::temporal::{CheckError, Event, Model, Verdict};
use std::collections::HashSet;
use std::time::Instant;

fn events(text: &str) -> Result<Vec<Event>, CheckError> {
    let mut events = Vec::new();
    let limits = Limits {
        time: None,
        ..Limits::default()
    };
    Model::read("test.smv", text.as_bytes())?
        .check(&limits, Instant::now(), |event| events.push(event))
        .map(|()| events)
}

/// Why the model, or else the first of its properties, is refused.
fn refusal(text: &str) -> String {
    let refused = |event| match event {
        Event::Refused(_, error) => Some(error.to_string()),
        _ => None,
    };
    match events(text) {
        Ok(events) => events.into_iter().find_map(refused).unwrap_or_default(),
        Err(error) => error.to_string(),
    }
}

/// `T` or `F` for each property of `main`, whose body this is.
fn verdicts(body: &str) -> String {
    let letter = |event| match event {
        Event::Verdict(_, Verdict::True) => Some('T'),
        Event::Verdict(_, Verdict::False(_)) => Some('F'),
        Event::Refused(_, error) => panic!("{error}"),
        _ => None,
    };
    events(&format!("MODULE main {body}"))
        .unwrap_or_else(|failure| panic!("{failure}"))
        .into_iter()
        .filter_map(letter)
        .collect()
}

#[test]
fn random_models_and_refinements_agree_with_the_explicit_oracle() {
    let compare = |seed| mep_tools::smv::compare(seed).unwrap_or_else(|fault| panic!("{fault}"));
    let results: Vec<Vec<String>> = (0..600).map(compare).collect();
    for property in 0..results[0].len() {
        assert!(
            results
                .iter()
                .map(|own| &own[property])
                .collect::<HashSet<_>>()
                .len()
                > 1,
            "property {property}"
        );
    }
}

#[test]
fn reordering_keeps_the_answers() {
    // Nothing that the first order heeds relates the two rows, so their equality starts out exponential.
    let all = |part: &dyn Fn(usize) -> String| Vec::from_iter((0..18).map(part)).join(" & ");
    let model = format!(
        "FROZENVAR a : array 0..17 of boolean; b : array 0..17 of boolean; INIT {} INVARSPEC {} INVARSPEC a[3] = b[4]",
        all(&|place| format!("a[{place}] = b[{place}]")),
        all(&|place| format!("(a[{place}] | !b[{place}])")),
    );
    assert_eq!(verdicts(&model), "TF");
}

#[test]
fn a_loop_closes_or_leaves_out_what_does_not_come_round() {
    for (width, is_shown) in [(2, true), (30, false)] {
        let model = format!(
            "MODULE main VAR stuck : boolean; clock : word[{width}];
             ASSIGN next(stuck) := stuck; next(clock) := clock + 0ud{width}_1; SPEC AF stuck"
        );
        let Some(Event::Verdict(_, Verdict::False(trace))) = events(&model).unwrap().pop() else {
            panic!("it is false")
        };
        assert_eq!(
            trace.states[trace.loop_start.unwrap()],
            trace.states[trace.states.len() - 1]
        );
        assert_eq!(trace.states[0].contains_key("clock"), is_shown);
    }
}

#[test]
fn constraints_outside_the_cone_still_end_runs() {
    let model = "VAR fuel : 0..2; lit : boolean; INIT fuel = 2 TRANS next(fuel) < fuel ASSIGN init(lit) := FALSE; next(lit) := lit;";
    assert_eq!(
        verdicts(&format!("{model} SPEC AF lit LTLSPEC F lit INVARSPEC lit")),
        "TTF"
    );
}

#[test]
fn depth_and_sharing_cost_no_more_than_their_size() {
    let depth = 20_000;
    assert_eq!(
        verdicts(&format!(
            "VAR x : boolean; INVARSPEC {}x{}",
            "(x -> ".repeat(depth),
            ")".repeat(depth)
        )),
        "T"
    );
    assert_eq!(
        verdicts(&format!("VAR x : boolean; SPEC {}x", "AX ".repeat(2_000))),
        "F"
    );
    let doubling: String = (0..200)
        .map(|level| format!("d{} := d{level} xor (y & d{level});", level + 1))
        .collect();
    assert_eq!(
        verdicts(&format!(
            "VAR d0 : boolean; y : boolean; DEFINE {doubling} INVARSPEC d200 = (d0 & !y) INVARSPEC d200"
        )),
        "TF"
    );
}
