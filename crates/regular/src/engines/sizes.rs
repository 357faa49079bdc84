//! Searches one size after the other for a shortest run to a bad word. What it reaches teaches the learner.

use super::learning::hypothesis;
use super::operations::run_back;
use super::saturation::Saturation;
use super::words::{Node, WordSets};
use super::{Engine, Finding};
use crate::automaton::Word;
use crate::certify::invariant::flaw;
use crate::meter::{Halt, Meter};
use crate::system::{Run, TransitionSystem};
use mep_base::counters::Counters;

/// The learner may do this much more work than the search.
const LEARNING_CREDIT: u64 = 5_000_000;

#[derive(Default)]
pub struct Sizes {
    sets: WordSets,
    saturation: Saturation,
    /// By length, the reachable words. None of them is bad.
    reachable: Vec<Node>,
    /// Is there once the next length is known to reach a bad word.
    search: Option<BreadthFirst>,
    learns: bool,
    has_news: bool,
    searching_work: u64,
    learning_work: u64,
    hypotheses: u64,
}

impl Sizes {
    pub fn new(learns: bool) -> Self {
        Self {
            learns,
            ..Self::default()
        }
    }

    fn next_size(
        &mut self,
        system: &TransitionSystem,
        meter: &Meter,
    ) -> Result<Option<Finding>, Halt> {
        let length = self.reachable.len().next_multiple_of(system.width);
        let initial = self.sets.slice(&system.initial, length, meter)?;
        let reachable =
            (self.saturation).reachable(&mut self.sets, &system.step, initial, meter)?;
        if bad_word(&self.sets, reachable, system, meter)?.is_some() {
            self.search = Some(BreadthFirst::new(length));
            return Ok(None);
        }
        self.reachable.resize(length, Node::EMPTY);
        self.reachable.push(reachable);
        self.has_news = true;
        Ok(Some(Finding::HoldsUpTo(length / system.width)))
    }

    fn learn(&mut self, system: &TransitionSystem, meter: &Meter) -> Result<Option<Finding>, Halt> {
        let candidate = hypothesis(&self.sets, &self.reachable, meter)?;
        let finding = match flaw(system, &candidate, meter)? {
            Some(_) => None,
            None => Some(Finding::Invariant(candidate.minimal(meter)?)),
        };
        self.has_news = false;
        self.hypotheses += 1;
        Ok(finding)
    }
}

impl Engine for Sizes {
    fn advance(
        &mut self,
        system: &TransitionSystem,
        meter: &Meter,
    ) -> Result<Option<Finding>, Halt> {
        if let Some(search) = &mut self.search {
            let run = search.advance(&mut self.sets, system, meter)?;
            return Ok(run.map(Finding::LeastRun));
        }
        let has_credit = self.learning_work <= self.searching_work + LEARNING_CREDIT;
        if self.learns && self.has_news && has_credit {
            let finding = self.learn(system, meter);
            self.learning_work += meter.spent();
            return finding;
        }
        let finding = self.next_size(system, meter);
        self.searching_work += meter.spent();
        finding
    }

    fn counters(&self) -> Counters {
        vec![
            ("word lengths", self.reachable.len() as u64),
            ("nodes", self.sets.node_count() as u64),
            ("hypotheses", self.hypotheses),
        ]
    }
}

/// The search for a shortest run at one length, which is known to have one.
struct BreadthFirst {
    length: usize,
    /// The words that are reached in just so many steps.
    layers: Vec<Node>,
}

impl BreadthFirst {
    fn new(length: usize) -> Self {
        Self {
            length,
            layers: Vec::new(),
        }
    }

    fn advance(
        &mut self,
        sets: &mut WordSets,
        system: &TransitionSystem,
        meter: &Meter,
    ) -> Result<Option<Run>, Halt> {
        let layer = match self.layers.last() {
            None => sets.slice(&system.initial, self.length, meter)?,
            Some(&last) => sets.image(&system.step, last, meter)?,
        };
        let Some(last) = bad_word(sets, layer, system, meter)? else {
            self.layers.push(layer);
            return Ok(None);
        };
        let earlier = self.layers.iter().rev();
        let earlier = earlier.map(|&layer| sets.automaton(layer, meter));
        run_back(last, earlier, &system.step.inverse(), meter).map(Some)
    }
}

/// A shortest run among the words of this length, which must have one.
pub fn shortest_run(system: &TransitionSystem, length: usize, meter: &Meter) -> Result<Run, Halt> {
    let mut sets = WordSets::default();
    let mut search = BreadthFirst::new(length);
    loop {
        if let Some(run) = search.advance(&mut sets, system, meter)? {
            return Ok(run);
        }
    }
}

fn bad_word(
    sets: &WordSets,
    words: Node,
    system: &TransitionSystem,
    meter: &Meter,
) -> Result<Option<Word>, Halt> {
    let bad = sets
        .automaton(words, meter)?
        .intersection(&system.bad, meter)?;
    Ok(bad.shortest_word())
}
