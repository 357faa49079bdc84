//! Every run so far, in a file that only grows. A line is a strategy's text, or a run of the last one named.

use crate::corpus::Example;
use crate::premises::used_premises;
use mep_prover::portfolio::{EngineFactory, Strategy};
use mep_tools::trial::{Verdict, observed_trial};
use rayon::prelude::*;
use std::collections::HashMap;
use std::fs::File;
use std::io::{Result, Write};
use std::path::Path;

#[derive(Clone, Copy)]
pub enum Run {
    Solved(u64),
    /// The strategy ended by itself after this work.
    GaveUp(u64),
    Unsolved(u64),
}

impl Run {
    fn parts(self) -> (&'static str, u64) {
        match self {
            Self::Solved(work) => ("solved", work),
            Self::GaveUp(work) => ("gave-up", work),
            Self::Unsolved(work) => ("unsolved", work),
        }
    }
}

pub struct Record {
    pub strategy: Strategy,
    /// By example.
    pub runs: HashMap<usize, Run>,
    /// By example: the steps of the prepared clauses that the proof used.
    pub premises: HashMap<usize, Vec<u32>>,
}

impl Record {
    pub fn solved(&self, example: usize) -> Option<u64> {
        self.runs.get(&example).and_then(|run| {
            if let Run::Solved(work) = *run {
                Some(work)
            } else {
                None
            }
        })
    }
}

pub struct Results<'a> {
    pub examples: &'a [Example],
    pub records: Vec<Record>,
    file: File,
}

impl<'a> Results<'a> {
    /// Runs of strategies that no longer exist, and of other problems, are passed over.
    pub fn open(path: &Path, examples: &'a [Example]) -> Result<Self> {
        let mut results = Self {
            examples,
            records: Vec::new(),
            file: File::options().create(true).append(true).open(path)?,
        };
        let numbers: HashMap<&str, usize> = examples
            .iter()
            .enumerate()
            .map(|(number, example)| (&*example.path, number))
            .collect();
        let mut record = None;
        for line in std::fs::read_to_string(path)?.lines() {
            let fields = Vec::from_iter(line.split('\t'));
            let [path, kind, work, ref used @ ..] = fields[..] else {
                record = line.parse().ok().map(|strategy| results.record(strategy));
                continue;
            };
            let run = work.parse().ok().and_then(|work| {
                [Run::Solved(work), Run::GaveUp(work), Run::Unsolved(work)]
                    .into_iter()
                    .find(|run| run.parts().0 == kind)
            });
            if let (Some(record), Some(&example), Some(run)) = (record, numbers.get(path), run) {
                let record = &mut results.records[record];
                record.runs.insert(example, run);
                let used = Vec::from_iter(used.iter().filter_map(|step| step.parse().ok()));
                if !used.is_empty() {
                    record.premises.insert(example, used);
                }
            }
        }
        Ok(results)
    }

    /// The number of a strategy's record, which is made if need be.
    pub fn record(&mut self, strategy: Strategy) -> usize {
        self.records
            .iter()
            .position(|record| record.strategy.text() == strategy.text())
            .unwrap_or_else(|| {
                self.records.push(Record {
                    strategy,
                    runs: HashMap::new(),
                    premises: HashMap::new(),
                });
                self.records.len() - 1
            })
    }

    /// Makes those of the runs whose result is not known, and returns the work that they took.
    pub fn run(&mut self, record: usize, examples: &[usize], work: u64) -> Result<u64> {
        let Record {
            strategy,
            runs,
            premises,
        } = &mut self.records[record];
        let is_open = |example: &&usize| {
            runs.get(*example)
                .is_none_or(|run| matches!(*run, Run::Unsolved(tried) if tried < work))
        };
        let new: Vec<(usize, (Run, Vec<u32>))> = examples
            .par_iter()
            .with_max_len(1)
            .filter(is_open)
            .map(|&number| (number, run(&self.examples[number], strategy, work)))
            .collect();
        let mut lines = format!("{}\n", strategy.text());
        let mut total = 0;
        for (number, (run, used)) in new {
            let (kind, work) = run.parts();
            let steps = String::from_iter(used.iter().map(|step| format!("\t{step}")));
            lines += &format!("{}\t{kind}\t{work}{steps}\n", self.examples[number].path);
            total += work;
            runs.insert(number, run);
            if !used.is_empty() {
                premises.insert(number, used);
            }
        }
        self.file.write_all(lines.as_bytes()).map(|()| total)
    }
}

/// The result, and the premises of the proof.
fn run(example: &Example, strategy: &Strategy, limit: u64) -> (Run, Vec<u32>) {
    let started = std::time::Instant::now();
    let factory = EngineFactory::new(example.problem.clone());
    let mut used = Vec::new();
    let result = observed_trial(&factory, strategy, limit, |refutation| {
        used = used_premises(&factory, strategy, refutation)
    });
    let complain = |why: &str| eprintln!("{why}: {} --strategy {}", example.path, strategy.text());
    if started.elapsed().as_secs_f64()
        > 0.1 + 6.0 * limit as f64 / mep::portfolio::WORK_PER_SECOND as f64
    {
        complain(&format!("{:.2?} for {limit} work", started.elapsed()));
    }
    let run = match result {
        Ok((Verdict::OutOfWork, work)) => Run::Unsolved(work),
        Ok((Verdict::GaveUp, work)) => Run::GaveUp(work),
        Ok((verdict, work))
            if example
                .has_model
                .is_none_or(|has_model| has_model == (verdict == Verdict::HasModel)) =>
        {
            Run::Solved(work)
        }
        Ok((_, work)) => {
            complain("WRONG");
            Run::GaveUp(work)
        }
        Err(why) => {
            complain(&why);
            Run::GaveUp(limit)
        }
    };
    (run, used)
}
