//! `mep check` and `mep simulate` on Promela.

mod commands;
mod errors;
mod evidence;
mod language;
mod search;

use mep::promela::{Event, Model, Trace};
use mep::verdicts::{Request, System, Verdict};

fn read(text: &str) -> Model {
    Model::read("test.pml", text.as_bytes(), &[]).unwrap_or_else(|error| panic!("{text}\n{error}"))
}

fn request() -> Request {
    let mut request = Request::default();
    request.limits.time = None;
    request.threads = 1.try_into().ok();
    request
}

fn events(model: Model, request: &Request) -> Vec<Event> {
    let mut events = Vec::new();
    model
        .check_with(request, |event| events.push(event))
        .unwrap();
    events
}

/// `T`, `F` or `?` for each property.
fn letters(model: Model, request: &Request) -> String {
    let mut letters = vec!['?'; model.properties().len()];
    for event in events(model, request) {
        if let Event::Verdict(property, verdict) = event {
            letters[property] = if matches!(verdict, Verdict::True) {
                'T'
            } else {
                'F'
            };
        }
    }
    letters.into_iter().collect()
}

/// With the reduction, and without.
fn assert_verdicts(cases: &[(&str, &str)]) {
    for (expected, text) in cases {
        for engine in Model::ENGINES {
            let request = Request {
                engines: vec![engine.to_string()],
                ..request()
            };
            assert_eq!(letters(read(text), &request), *expected, "{engine}: {text}");
        }
    }
}

fn first_trace(model: Model) -> Trace {
    let traces = events(model, &request())
        .into_iter()
        .filter_map(|event| match event {
            Event::Verdict(property, Verdict::False(trace)) => Some((property, trace)),
            _ => None,
        });
    traces.min_by_key(|(property, _)| *property).unwrap().1
}

/// Each reduced and full search agrees with the oracle, and the full one also on the number of states.
#[test]
fn random_models_get_the_verdicts_of_the_oracle() {
    let compare =
        |seed| mep_tools::promela::compare(seed, false).unwrap_or_else(|fault| panic!("{fault}"));
    let verdicts: Vec<Vec<bool>> = (0..300).map(compare).collect();
    for property in 0..3 {
        for truth in [false, true] {
            let count = verdicts
                .iter()
                .filter(|verdicts| verdicts.get(property) == Some(&truth))
                .count();
            assert!(
                count >= 30,
                "property {property} is {truth} in {count} models"
            );
        }
    }
}
