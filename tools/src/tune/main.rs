//! The tuner: it searches for strategies on training problems, and writes the schedule table.

mod corpus;
mod cover;
mod examples;
mod explore;
mod premises;
mod results;
mod tail;

use clap::{Parser, Subcommand};
use cover::Schedule;
use fastrand::Rng;
use mep::portfolio::EngineKind::{self, Delta, Saturation, Tableau};
use mep_prover::portfolio::{ProblemClass, Strategy, WORK_PER_SECOND, tabled_slices};
use results::Results;
use std::fmt::Write;
use std::io::Result;
use std::path::PathBuf;
use std::time::Instant;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The sets of engines that get schedules of their own.
const ENGINE_SETS: [&[EngineKind]; 4] = [
    &EngineKind::ALL,
    &[Saturation],
    &[Tableau, Delta],
    &[Tableau],
];
/// The part of a table that covers the recorded runs ends here.
const TABLE_WORK: u64 = 10 * WORK_PER_SECOND;

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Tune mep's schedule. It counts work, not seconds, and resumes from its results file
#[derive(Parser)]
struct Tune {
    /// The folder that the lists' paths start from
    #[arg(long)]
    root: PathBuf,
    /// A table of training problems and their statuses; may repeat
    #[arg(long, required = true)]
    list: Vec<PathBuf>,
    /// Also make large problems from the theorems in this folder of the root, which share a library
    #[arg(long)]
    library: Option<String>,
    /// Hold out no problem, once the choices are made that those were to judge
    #[arg(long)]
    all: bool,
    /// The file of all runs so far
    #[arg(long)]
    results: PathBuf,
    /// The engines whose schedule is tuned
    #[arg(
        long,
        global = true,
        value_enum,
        value_delimiter = ',',
        default_value = "tableau,delta,saturation,model,smt"
    )]
    engine: Vec<EngineKind>,
    #[command(subcommand)]
    job: Job,
}

#[derive(Subcommand)]
enum Job {
    /// Run the start of the table that mep has now
    Baseline {
        #[arg(long)]
        work: u64,
    },
    /// Try candidates as `explore` does. Each line of standard input has a class, the work and a strategy
    Try,
    /// Print the data that `train_premises.py` learns from
    Premises,
    /// Count what each strategy solves
    Compare {
        strategies: Vec<Strategy>,
        #[arg(long, default_value_t = 3_000_000)]
        work: u64,
        /// Take every Nth problem
        #[arg(long, default_value_t = 1)]
        every: usize,
        /// Take only the problems that are held out
        #[arg(long)]
        held_out: bool,
    },
    /// Look for strategies that add to the schedule
    Explore {
        /// A candidate's work on each problem is one of these
        #[arg(long, value_delimiter = ',', default_value = "1000000,1000000,3000000")]
        work: Vec<u64>,
        #[arg(long)]
        seconds: u64,
        /// Options to give most candidates, such as `network=4`
        #[arg(long, default_value = "")]
        with: String,
    },
    /// Run the start of the tuned schedules with other options
    Retry {
        /// Such as `network=4`
        #[arg(long)]
        with: String,
        #[arg(long)]
        work: u64,
    },
    /// Print the data that `train.py` learns clause choice from
    Examples {
        /// Options to add to half of the runs, such as `learned=60,network=1`
        #[arg(long, default_value = "")]
        with: String,
        #[arg(long, default_value_t = 0)]
        seed: u64,
        /// The searches on each problem
        #[arg(long, default_value_t = 5)]
        proofs: usize,
    },
    /// Print the schedule table
    Table,
    /// Run the schedules' first slices where they were not run yet, and say what they solve
    Report {
        /// The work to fill in for
        #[arg(long, default_value_t = 0)]
        fill: u64,
    },
}

fn compare(
    results: &mut Results,
    strategies: Vec<Strategy>,
    work: u64,
    examples: &[usize],
) -> Result<()> {
    let mut first = None;
    println!("solved  gained  lost  ns/work");
    for strategy in strategies {
        let record = results.record(strategy);
        let started = Instant::now();
        let pace = results.run(record, examples, work).map(|done| {
            started.elapsed().as_nanos() as f64 * rayon::current_num_threads() as f64 / done as f64
        })?;
        let first = *first.get_or_insert(record);
        let solves = |record: usize, example: usize| {
            results.records[record]
                .solved(example)
                .is_some_and(|needed| needed <= work)
        };
        let count = |test: &dyn Fn(bool, bool) -> bool| {
            examples
                .iter()
                .filter(|&&example| test(solves(record, example), solves(first, example)))
                .count()
        };
        let solved = count(&|own, _| own);
        let gained = count(&|own, first| own && !first);
        let lost = count(&|own, first| !own && first);
        println!(
            "{solved:6}  {gained:6}  {lost:4}  {pace:7.1}  {}",
            results.records[record].strategy.text()
        );
    }
    Ok(())
}

fn explore(
    results: &mut Results,
    engines: &[EngineKind],
    works: &[u64],
    seconds: u64,
    with: &str,
) -> Result<()> {
    let started = Instant::now();
    let rng = &mut Rng::with_seed(results.records.len() as u64);
    // Each class gets time in proportion to its problems.
    let mut spent = ProblemClass::ALL.map(|class| {
        (
            class,
            results
                .examples
                .iter()
                .filter(|example| example.class == class)
                .count() as f64,
            0.0,
        )
    });
    while started.elapsed().as_secs() < seconds
        && let Some((class, _, time)) = spent
            .iter_mut()
            .filter(|entry| entry.1 > 0.0)
            .min_by(|a, b| (a.2 / a.1).total_cmp(&(b.2 / b.1)))
    {
        let began = Instant::now();
        let work = works[rng.usize(..works.len())];
        let candidate = |results: &Results, schedule: &Schedule, rng: &mut Rng| {
            let strategy = explore::variation(results, schedule, engines, rng);
            let changed = strategy.with(with).ok().filter(|_| rng.u32(..4) > 0);
            changed.unwrap_or(strategy)
        };
        explore::step(results, engines, *class, work, candidate, rng)?;
        *time += began.elapsed().as_secs_f64();
    }
    Ok(())
}

fn try_candidates(
    results: &mut Results,
    engines: &[EngineKind],
) -> std::result::Result<(), Failure> {
    let rng = &mut Rng::with_seed(results.records.len() as u64);
    for line in std::io::stdin().lines() {
        let line = line?;
        let [class, work, strategy] = Vec::from_iter(line.split(' '))[..] else {
            return Err(
                format!("`{line}` is not a class, an amount of work and a strategy").into(),
            );
        };
        let class = ProblemClass::ALL
            .into_iter()
            .find(|it| it.name() == class)
            .ok_or("no such class")?;
        let strategy: Strategy = strategy.parse()?;
        explore::step(
            results,
            engines,
            class,
            work.parse()?,
            |_, _, _| strategy,
            rng,
        )?;
    }
    Ok(())
}

/// The schedule that mep has now.
fn tabled(results: &mut Results, engines: &[EngineKind], class: ProblemClass) -> Schedule {
    let slices = tabled_slices(engines, class).into_iter();
    let slices = slices.map(|(strategy, work)| (results.record(strategy), work));
    Schedule {
        class,
        slices: slices.collect(),
    }
}

fn baseline(results: &mut Results, engines: &[EngineKind], work: u64) -> Result<()> {
    for class in ProblemClass::ALL {
        let mut schedule = tabled(results, engines, class);
        schedule.truncate(work);
        let examples =
            (0..results.examples.len()).filter(|&it| results.examples[it].class == class);
        let examples = examples.collect();
        explore::retry(results, &schedule, examples, "")?;
    }
    Ok(())
}

fn schedules(
    results: &Results,
    engines: &[EngineKind],
    work: u64,
) -> impl Iterator<Item = Schedule> + use<> {
    let mut schedules = ProblemClass::ALL.map(|class| Schedule::greedy(results, engines, class));
    schedules
        .iter_mut()
        .for_each(|schedule| schedule.truncate(work));
    schedules.into_iter()
}

fn names(engines: &[EngineKind]) -> String {
    Vec::from_iter(engines.iter().map(|engine| engine.name())).join(",")
}

fn table(results: &mut Results) -> std::result::Result<String, std::fmt::Error> {
    let mut definitions = String::new();
    let mut sections = String::new();
    let mut named = Vec::new();
    // Problems with theories have a table of their own.
    let has_theories = results
        .examples
        .iter()
        .any(|example| example.class == ProblemClass::Theories);
    let prefix = if has_theories { "theory-" } else { "" };
    for engines in ENGINE_SETS {
        for schedule in schedules(results, engines, TABLE_WORK) {
            if (schedule.class == ProblemClass::Theories) != has_theories {
                continue;
            }
            let old = tabled(results, engines, schedule.class);
            let mut schedule = schedule.continued_by(old, TABLE_WORK);
            if engines.contains(&Saturation) && !has_theories {
                tail::append(&mut schedule, engines, results);
            }
            writeln!(sections, "\n[{} {}]", names(engines), schedule.class.name())?;
            for (record, until) in schedule.slices {
                let strategy = &results.records[record].strategy;
                let place = named.iter().position(|&known| known == record);
                let name = format!(
                    "{prefix}{}-{}",
                    strategy.engine.name(),
                    place.unwrap_or(named.len()) + 1
                );
                if place.is_none() {
                    named.push(record);
                    writeln!(definitions, "{name} = {}", strategy.text())?;
                }
                writeln!(sections, "{name} {}", until / 1_000)?;
            }
        }
    }
    Ok(definitions + &sections)
}

fn report(results: &mut Results, fill: u64) -> Result<()> {
    for schedule in schedules(results, &EngineKind::ALL, fill) {
        let held_out = (0..results.examples.len())
            .filter(|&example| {
                results.examples[example].class == schedule.class
                    && results.examples[example].is_held_out
            })
            .collect();
        explore::retry(results, &schedule, held_out, "")?;
    }
    println!(
        "Percent of the theorems solved within 0.1, 0.3, 1 and 2 seconds' work, going by the recorded runs"
    );
    for (engines, cores, is_held_out) in ENGINE_SETS
        .map(|engines| (engines, 1, false))
        .into_iter()
        .chain(
            [(1, true), (2, false), (8, false), (64, false)]
                .map(|(cores, held)| (ENGINE_SETS[0], cores, held)),
        )
    {
        let mut times = Vec::new();
        let mut slices = 0;
        for schedule in schedules(results, engines, TABLE_WORK) {
            let examples = results.examples.iter().enumerate().filter(|(_, example)| {
                example.class == schedule.class
                    && example.is_held_out == is_held_out
                    && example.has_model != Some(true)
            });
            times.extend(
                examples.map(|(example, _)| schedule.work_to_solve(results, example, cores)),
            );
            slices += schedule.slices.len();
        }
        let percent = |tenths: u64| {
            100.0
                * times
                    .iter()
                    .flatten()
                    .filter(|&&time| time <= tenths * WORK_PER_SECOND / 10)
                    .count() as f64
                / times.len() as f64
        };
        let part = if is_held_out { "held out" } else { "training" };
        println!(
            "{:31}{part}, {cores:2} cores, {slices:4} slices: {:.1?}",
            names(engines),
            [1, 3, 10, 20].map(percent)
        );
    }
    Ok(())
}

fn main() -> std::result::Result<(), Failure> {
    let tune = Tune::parse();
    let mut examples = corpus::read(&tune.root, &tune.list)?;
    if let Some(folder) = &tune.library {
        examples.extend(corpus::diluted(&tune.root, folder, &examples)?);
    }
    for example in &mut examples {
        example.is_held_out &= !tune.all;
    }
    let results = &mut Results::open(&tune.results, &examples)?;
    let engines = &tune.engine;
    match tune.job {
        Job::Compare {
            strategies,
            work,
            every,
            held_out,
        } => {
            let all = (0..results.examples.len())
                .filter(|&it| !held_out || results.examples[it].is_held_out);
            let examples = Vec::from_iter(all.step_by(every));
            compare(results, strategies, work, &examples)?
        }
        Job::Baseline { work } => baseline(results, engines, work)?,
        Job::Try => try_candidates(results, engines)?,
        Job::Premises => premises::write(results, &mut std::io::stdout())?,
        Job::Explore {
            work,
            seconds,
            with,
        } => explore(results, engines, &work, seconds, &with)?,
        Job::Retry { with, work } => {
            schedules(results, engines, work).try_for_each(|schedule| {
                explore::retry(
                    results,
                    &schedule,
                    explore::worth_trying(results, schedule.class),
                    &with,
                )
            })?
        }
        Job::Examples { with, seed, proofs } => {
            examples::write(results, &with, seed, proofs, &mut std::io::stdout())?
        }
        Job::Table => print!("{}", table(results)?),
        Job::Report { fill } => report(results, fill)?,
    }
    Ok(())
}
