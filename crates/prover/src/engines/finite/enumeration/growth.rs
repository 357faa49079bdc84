//! The search for one model by enumeration. On algebras it beats the SAT solver, since it skips
//! all isomorphic tables and does not flatten.

use super::{Enumerated, Enumeration};
use crate::engines::{Counters, Engine, Progress};
use mep_kernel::logic::Problem;
use std::sync::Arc;

/// A size that takes this much work has the next one searched beside it, as it may have no model.
const PATIENCE: u64 = 4_000_000;
const MAX_SEARCHES: usize = 3;
const TURN: u64 = 100_000;

pub struct GrowingEnumeration {
    problem: Arc<Problem>,
    /// The smallest size first.
    searches: Vec<Enumeration>,
    /// None once a size was too large.
    next_size: Option<u32>,
    work: u64,
}

impl GrowingEnumeration {
    /// None if a symbol has a meaning, or there are several sorts.
    pub fn new(problem: &Arc<Problem>) -> Option<Self> {
        let signature = &problem.signature;
        let is_object = |symbol| signature[symbol].origin.is_object();
        let is_plain = signature.sort_count() == 1 && !signature.symbols().any(is_object);
        is_plain.then(|| Self {
            problem: problem.clone(),
            searches: Vec::new(),
            next_size: Some(1),
            work: 0,
        })
    }

    fn add_size(&mut self, size: u32) {
        let search = Enumeration::new(&self.problem, &[size]).ok();
        self.work += TURN / 10 + search.as_ref().map_or(0, Enumeration::work);
        self.next_size = search.as_ref().map(|_| size + 1);
        self.searches.extend(search);
    }
}

impl Engine for GrowingEnumeration {
    fn run(&mut self, work: u64) -> Progress {
        let deadline = self.work.saturating_add(work);
        while self.work < deadline {
            let is_slow = self.searches.iter().all(|search| search.work() > PATIENCE);
            if let Some(size) = self
                .next_size
                .filter(|_| is_slow && self.searches.len() < MAX_SEARCHES)
            {
                self.add_size(size);
                continue;
            }
            // Each size gets half as much as the one before it.
            let places = 0..self.searches.len();
            let Some(place) = places.min_by_key(|&place| self.searches[place].work() << place)
            else {
                return Progress::Exhausted { complete: false };
            };
            let search = &mut self.searches[place];
            let before = search.work();
            let result = search.run(before + TURN);
            self.work += search.work() - before;
            match result {
                Enumerated::Model(model) => return Progress::Modelled(model),
                Enumerated::Exhausted => _ = self.searches.remove(place),
                Enumerated::Paused => (),
            }
        }
        Progress::Paused
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn counters(&self) -> Counters {
        Counters::new()
    }
}
