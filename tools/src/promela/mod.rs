//! Random Promela models, and their comparison with a search of the plain interpreter's states, and with SPIN.

mod oracle;
mod random;
mod spin;

pub use random::RandomModel;

use mep::promela::Model;
use mep::verdicts::{Event, Request, System, Verdict};
use oracle::Graph;

/// What one check of all properties has found.
#[derive(Debug, PartialEq)]
struct Results {
    verdicts: Vec<Option<bool>>,
    states: Option<String>,
}

fn check(model: &Model, engine: &str) -> Result<Results, String> {
    let mut request = Request {
        threads: 1.try_into().ok(),
        engines: vec![engine.into()],
        ..Request::default()
    };
    request.limits.time = None;
    let mut model = model.clone();
    model.settings.counts_states = engine == "full";
    let mut results = Results {
        verdicts: vec![None; model.properties().len()],
        states: None,
    };
    let end = model.check_with(&request, |event| match event {
        Event::Verdict(property, verdict) => {
            results.verdicts[property] = Some(matches!(verdict, Verdict::True))
        }
        Event::ReachableStates(count) => results.states = Some(count),
        _ => (),
    });
    end.map(|()| results)
        .map_err(|error| format!("{engine}: {error}"))
}

/// The verdicts for the seed's model, or none if it has too many states or SPIN refuses it.
/// An error shows a model on which they differ.
pub fn compare(seed: u64, asks_spin: bool) -> Result<Vec<bool>, String> {
    let random = RandomModel::new(seed, asks_spin);
    compare_on(&random, asks_spin).map_err(|why| {
        format!(
            "/* seed {seed}, fair: {}: {why} */\n{}",
            random.is_fair, random.text
        )
    })
}

fn compare_on(random: &RandomModel, asks_spin: bool) -> Result<Vec<bool>, String> {
    let mut model = Model::read("random.pml", random.text.as_bytes(), &[])
        .map_err(|error| error.to_string())?;
    model.settings.is_fair = random.is_fair;
    let names = ["assertions", "end states", random.claim].map(String::from);
    model.select(&names).map_err(|error| error.to_string())?;
    let Some(graph) = Graph::new(model.program()) else {
        return Ok(Vec::new());
    };
    let full = check(&model, "full")?;
    let reduced = check(&model, "reduced")?;
    let expected = (0..names.len()).map(|property| {
        // Where runs are cut short, the oracle may miss a violation. Those of mep have been replayed.
        graph
            .decide(model.goal(property), random.is_fair)
            .or(full.verdicts[property])
    });
    let expected = Results {
        verdicts: expected.collect(),
        states: Some(graph.size().to_string()),
    };
    if full != expected
        || reduced.verdicts != expected.verdicts
        || expected.verdicts.contains(&None)
    {
        return Err(format!(
            "the oracle has {expected:?}, the full search {full:?}, the reduced one {reduced:?}"
        ));
    }
    let verdicts: Vec<bool> = full.verdicts.into_iter().flatten().collect();
    if !asks_spin {
        return Ok(verdicts);
    }
    match spin::verdicts(random).map_err(|error| format!("cannot run SPIN: {error}"))? {
        Some(theirs) if theirs != verdicts => {
            Err(format!("SPIN has {theirs:?}, and mep {verdicts:?}"))
        }
        theirs => Ok(theirs.unwrap_or_default()),
    }
}
