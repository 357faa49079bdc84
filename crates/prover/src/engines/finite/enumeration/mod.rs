//! All models of given sizes, one of each isomorphism class.
//!
//! One search evaluates the input's own formulas. It learns little from "there is an inverse" until a table is
//! nearly full, so a second has Skolem functions. That meets a model once for each choice of witnesses, which may
//! be far worse. The two take turns, and the list is complete when either ends.

mod cells;
mod growth;
mod instances;
mod minimality;
mod propagation;
mod search;
mod skolem;
mod state;

pub use growth::GrowingEnumeration;

use cells::Element;
use hashbrown::HashSet;
use mep_kernel::logic::{Model, Problem};
use search::Search;

const WORK_PER_TURN: u64 = 100_000;

/// The limit that a search would be past.
#[derive(Debug)]
pub struct TooLarge(pub &'static str);

pub enum Enumerated {
    Model(Model),
    Paused,
    Exhausted,
}

pub struct Enumeration {
    plain: Search,
    skolemized: Option<Search>,
    /// Stays empty if there is only one search.
    seen: HashSet<Vec<Element>>,
}

impl Enumeration {
    /// The problem must be well formed, with no theory and only constants as constructors. No size is 0.
    pub fn new(problem: &Problem, sizes: &[u32]) -> Result<Self, TooLarge> {
        Ok(Self {
            plain: Search::new(problem, sizes)?,
            skolemized: skolem::skolemized(problem).and_then(|own| Search::new(&own, sizes).ok()),
            seen: HashSet::new(),
        })
    }

    /// Searches until the next model, or until [`work`](Self::work) reaches the deadline.
    pub fn run(&mut self, deadline: u64) -> Enumerated {
        while self.work() < deadline {
            if self.searches().any(|search| search.is_exhausted) {
                return Enumerated::Exhausted;
            }
            if let Some(values) = self.take_turn()
                && (self.skolemized.is_none() || self.seen.insert(values.clone()))
            {
                return Enumerated::Model(self.plain.cells.model(&values));
            }
        }
        Enumerated::Paused
    }

    pub fn work(&self) -> u64 {
        self.searches().map(|search| search.work).sum()
    }

    fn searches(&self) -> impl Iterator<Item = &Search> {
        [&self.plain].into_iter().chain(&self.skolemized)
    }

    fn take_turn(&mut self) -> Option<Vec<Element>> {
        match &mut self.skolemized {
            Some(search) if search.work < self.plain.work => {
                let mut values = search.run(search.work + WORK_PER_TURN)?;
                values.truncate(self.plain.cells.ranges.len());
                Some(minimality::least(
                    &self.plain.cells,
                    values,
                    &mut search.work,
                ))
            }
            _ => self.plain.run(self.plain.work + WORK_PER_TURN),
        }
    }
}
