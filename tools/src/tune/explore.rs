//! Local search. A candidate is a variation of a scheduled strategy, tried on the problems that the
//! schedule solves late or never, and dropped as soon as it falls behind.

use crate::cover::Schedule;
use crate::results::Results;
use fastrand::Rng;
use mep_prover::portfolio::{EngineKind, ProblemClass, Strategy};

/// A problem that the schedule solves within this many times a candidate's work is not worth the candidate's while.
const EASY: u64 = 6;

pub fn variation(
    results: &Results,
    schedule: &Schedule,
    engines: &[EngineKind],
    rng: &mut Rng,
) -> Strategy {
    let mut member = || {
        // Early slices are drawn more often: they solve more.
        let place = (rng.f64().powi(2) * schedule.slices.len() as f64) as usize;
        schedule
            .slices
            .get(place)
            .map(|slice| &results.records[slice.0].strategy)
    };
    match (member(), member(), rng.u32(..10)) {
        (Some(one), Some(other), 0..3)
            if one.engine == other.engine && one.text() != other.text() =>
        {
            let settings = [one, other]
                .map(|parent| parent.text().split([':', ',']).skip(1))
                .into_iter()
                .flatten();
            let mixed: Vec<&str> = settings.filter(|_| rng.u32(..5) < 3).collect();
            format!("{}:{}", one.engine.name(), mixed.join(","))
                .parse::<Strategy>()
                .map_or_else(|_| one.clone(), |child| child.varied(2, rng))
        }
        (Some(parent), _, 0..8) => parent.varied(rng.usize(3..12), rng),
        _ => {
            let others: Vec<_> = results
                .records
                .iter()
                .filter(|record| {
                    engines.contains(&record.strategy.engine) && record.runs.len() > 150
                })
                .collect();
            let plain = engines[rng.usize(..engines.len())]
                .name()
                .parse()
                .expect("an engine is a strategy");
            rng.choice(others)
                .map_or(&plain, |record| &record.strategy)
                .varied(rng.usize(..20), rng)
        }
    }
}

fn is_unsolved(results: &Results, example: usize) -> bool {
    results
        .records
        .iter()
        .all(|record| record.solved(example).is_none())
}

/// The training problems of a class, but for first-order ones that no prover has settled.
pub fn worth_trying(results: &Results, class: ProblemClass) -> Vec<usize> {
    let examples = results
        .examples
        .iter()
        .enumerate()
        .filter(|&(number, example)| {
            example.class == class
                && !example.is_held_out
                && (example.has_model.is_some()
                    || class == ProblemClass::Theories
                    || !is_unsolved(results, number))
        });
    examples.map(|(number, _)| number).collect()
}

/// Runs the schedule on the `open` problems, with these settings in each strategy that takes them.
pub fn retry(
    results: &mut Results,
    schedule: &Schedule,
    mut open: Vec<usize>,
    settings: &str,
) -> std::io::Result<()> {
    for &(record, until) in &schedule.slices {
        let changed = results.records[record]
            .strategy
            .with(settings)
            .ok()
            .filter(|_| !settings.is_empty());
        let record = changed.map_or(record, |changed| results.record(changed));
        results.run(record, &open, until)?;
        open.retain(|&example| {
            results.records[record]
                .solved(example)
                .is_none_or(|work| work > until)
        });
    }
    Ok(())
}

/// Tries one candidate with this much work for each problem, and prints what it won.
pub fn step(
    results: &mut Results,
    engines: &[EngineKind],
    class: ProblemClass,
    work: u64,
    candidate: impl FnOnce(&Results, &Schedule, &mut Rng) -> Strategy,
    rng: &mut Rng,
) -> std::io::Result<()> {
    let schedule = Schedule::greedy(results, engines, class);
    let training = worth_trying(results, class);
    let mut hard = Vec::new();
    let mut easy = Vec::new();
    let mut unsolved = Vec::new();
    let seeks_models = engines.contains(&EngineKind::Model);
    for example in training
        .into_iter()
        .filter(|&example| seeks_models || results.examples[example].has_model != Some(true))
    {
        match schedule.work_to_solve(results, example, 1) {
            Some(time) if time <= EASY * work => easy.push(example),
            None if is_unsolved(results, example) => unsolved.push(example),
            _ => hard.push(example),
        }
    }
    // Most of what nothing has solved is out of reach, so only some of it is tried.
    rng.shuffle(&mut unsolved);
    let (sampled, rest) = unsolved.split_at(unsolved.len().min(hard.len() / 2 + 10));
    hard.extend(sampled);
    rng.shuffle(&mut hard);
    let strategy = candidate(results, &schedule, rng);
    let wants_model =
        strategy.engine == EngineKind::Model && !strategy.text().contains("instantiate");
    let is_partial = ["sine=", "premises=", "guards=", "sorts="]
        .iter()
        .any(|option| strategy.text().contains(option));
    let can_answer = |example: &usize| {
        if results.examples[*example].has_model == Some(true) {
            !is_partial
        } else {
            !wants_model
        }
    };
    let [hard, rest, easy] = [&hard[..], rest, &easy]
        .map(|examples| Vec::from_iter(examples.iter().copied().filter(can_answer)));
    let record = results.record(strategy);
    let mut tried = 0;
    let mut won = 0;
    for batch in hard.chunks(16) {
        results.run(record, batch, work)?;
        tried += batch.len();
        won += batch
            .iter()
            .filter(|&&example| results.records[record].solved(example).is_some())
            .count();
        if (won + 1) * 20 <= tried {
            break;
        }
    }
    if won * 10 >= tried {
        results.run(record, &rest, work)?;
        results.run(record, &easy, work.min(400_000))?;
    }
    let text = results.records[record].strategy.text();
    println!(
        "{:14}{won:3} of {tried:3} at {work:9}  {text}",
        class.name()
    );
    Ok(())
}
