//! Greedy covering: the next slice is the one that solves the most new problems for its work.

use crate::results::{Results, Run};
use mep_prover::portfolio::{EngineKind, ProblemClass};
use std::collections::HashMap;

/// What a slice costs beyond its search.
const SLICE_COST: f64 = 60_000.0;
/// A slice that wins one problem wins it partly by luck, which the next problem will not share.
const LUCK: f64 = 0.45;

/// A record, and the total work that it has done at the end of the slice.
pub type Slice = (usize, u64);

/// A record, the work that it has had, and the work for each of its unclaimed problems, cheapest first.
type Offer = (usize, u64, Vec<(u64, usize)>);

pub struct Schedule {
    pub class: ProblemClass,
    pub slices: Vec<Slice>,
}

impl Schedule {
    pub fn greedy(results: &Results, engines: &[EngineKind], class: ProblemClass) -> Self {
        let is_training = |example: usize| {
            results.examples[example].class == class && !results.examples[example].is_held_out
        };
        let records = results
            .records
            .iter()
            .enumerate()
            .filter(|(_, record)| engines.contains(&record.strategy.engine));
        let mut offers: Vec<Offer> = Vec::new();
        for (number, record) in records {
            let mut solved: Vec<_> = record
                .runs
                .keys()
                .filter(|&&example| is_training(example))
                .filter_map(|&example| Some((record.solved(example)?, example)))
                .collect();
            solved.sort_unstable();
            offers.push((number, 0, solved));
        }
        let mut slices: Vec<Slice> = Vec::new();
        loop {
            offers.retain(|offer| !offer.2.is_empty());
            let mut best: Option<(f64, usize, u64)> = None;
            for (place, (_, had, solved)) in offers.iter().enumerate() {
                for (count, &(work, _)) in (1..).zip(solved) {
                    let rate =
                        (f64::from(count) - LUCK) / (work.saturating_sub(*had) as f64 + SLICE_COST);
                    best = best
                        .filter(|&(other, ..)| other >= rate)
                        .or(Some((rate, place, work)));
                }
            }
            let Some((_, place, work)) = best else {
                return Self { class, slices };
            };
            // The margin takes in problems that are like these and a little harder.
            let record = offers[place].0;
            let until = (work + work / 4 + 30_000).next_multiple_of(1_000);
            let mut claimed = vec![false; results.examples.len()];
            offers[place]
                .2
                .iter()
                .filter(|offer| offer.0 <= until)
                .for_each(|offer| claimed[offer.1] = true);
            offers[place].1 = until;
            offers
                .iter_mut()
                .for_each(|offer| offer.2.retain(|&(_, example)| !claimed[example]));
            slices.pop_if(|last| last.0 == record);
            slices.push((record, until));
        }
    }

    /// The work of each core until the schedule solves an example, going by the known runs.
    pub fn work_to_solve(&self, results: &Results, example: usize, cores: usize) -> Option<u64> {
        let mut clocks = vec![0; cores];
        let mut had = HashMap::new();
        let mut soonest = None::<u64>;
        for &(record, until) in &self.slices {
            let clock = clocks.iter_mut().min()?;
            if soonest.is_some_and(|soonest| soonest <= *clock) {
                break;
            }
            // A strategy's slices cannot overlap.
            let (before, free_at) = had.get(&record).copied().unwrap_or((0, 0));
            let start = free_at.max(*clock);
            let run = results.records[record].runs.get(&example);
            let end = match run {
                Some(&(Run::Solved(work) | Run::GaveUp(work))) => work.min(until),
                _ => until,
            };
            *clock = start + end.saturating_sub(before) + SLICE_COST as u64 / 2;
            if matches!(run, Some(&Run::Solved(work)) if work <= until) {
                soonest = Some(soonest.unwrap_or(u64::MAX).min(*clock));
            }
            had.insert(record, (until, *clock));
        }
        soonest
    }

    /// Goes on with those slices of an earlier schedule that add to this one, up to this much work.
    pub fn continued_by(mut self, earlier: Self, work: u64) -> Self {
        for (record, until) in earlier.slices {
            if !self
                .slices
                .iter()
                .any(|own| own.0 == record && own.1 >= until)
            {
                self.slices.push((record, until));
            }
        }
        self.truncate(work);
        self
    }

    /// Cuts the schedule after the slice in which one core reaches this much work.
    pub fn truncate(&mut self, work: u64) {
        let mut had = HashMap::new();
        let mut total = 0;
        self.slices.retain(|&(record, until)| {
            let is_in_time = total < work;
            total += until.saturating_sub(had.insert(record, until).unwrap_or(0));
            is_in_time
        });
    }
}
