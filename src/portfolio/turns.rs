//! Whose turn it is. After the schedule's last slice it starts again with more work for each
//! strategy, and with seeded variations of them.

use super::schedule::{self, Slice};
use super::{Share, Strategy};
use crate::search::{Counters, Engine};

/// More idle threads than strategies are filled with variations, up to this many strategies.
const MAX_ENTRANTS: usize = 2_000;
const FIRST_SLICE: u64 = 200_000;

enum Source {
    Named(&'static str),
    Given(Box<Strategy>),
}

enum Seat {
    /// Before its first turn it has no engine.
    Waiting(Option<Box<dyn Engine>>),
    Running,
    Out,
}

struct Entrant {
    source: Source,
    seat: Seat,
    work: u64,
    counters: Counters,
}

/// A strategy's leave to go on until it has done `until` work.
pub(super) struct Turn {
    pub entrant: usize,
    pub strategy: Strategy,
    pub engine: Option<Box<dyn Engine>>,
    pub until: u64,
    /// Its part of all work, in the long run.
    pub share: f64,
}

pub(super) struct Turns {
    entrants: Vec<Entrant>,
    /// Each an entrant and its work in the first lap.
    slices: Vec<(usize, u64)>,
    next: usize,
    lap: u32,
    /// The number of entrants that variations are made of.
    originals: usize,
    rng: fastrand::Rng,
    pub total_work: u64,
}

impl Turns {
    pub fn scheduled(slices: &[Slice], share: Share) -> Self {
        let mut turns = Self::of(&[]);
        for &(name, work) in slices {
            let known = turns
                .entrants
                .iter()
                .position(|entrant| matches!(entrant.source, Source::Named(other) if other == name));
            match known {
                Some(entrant) => turns.slices.push((entrant, work)),
                None => turns.enter(Source::Named(name), work),
            }
        }
        (turns.originals, turns.rng) = (turns.entrants.len(), fastrand::Rng::with_seed(share.index as u64));
        turns
            .entrants
            .iter_mut()
            .enumerate()
            .filter(|(number, _)| !share.has(*number))
            .for_each(|(_, entrant)| entrant.seat = Seat::Out);
        turns
    }

    /// Only these strategies, with equal shares.
    pub fn of(strategies: &[Strategy]) -> Self {
        let rng = fastrand::Rng::with_seed(0);
        let mut turns =
            Self { entrants: Vec::new(), slices: Vec::new(), next: 0, lap: 0, originals: 0, rng, total_work: 0 };
        strategies.iter().for_each(|strategy| turns.enter(Source::Given(strategy.clone().into()), FIRST_SLICE));
        turns
    }

    fn enter(&mut self, source: Source, work: u64) {
        self.slices.push((self.entrants.len(), work));
        self.entrants.push(Entrant { source, seat: Seat::Waiting(None), work: 0, counters: Vec::new() });
    }

    fn strategy(&self, entrant: usize) -> Strategy {
        match &self.entrants[entrant].source {
            Source::Named(name) => schedule::strategy(name),
            Source::Given(strategy) => (**strategy).clone(),
        }
    }

    /// Adds a variation of a scheduled strategy, with that one's slice. False if there may be no more.
    fn vary(&mut self) -> bool {
        if self.originals == 0 || self.entrants.len() >= MAX_ENTRANTS {
            return false;
        }
        let (entrant, work) = self.slices[self.rng.usize(..self.slices.len())];
        let variation = self.strategy(entrant).varied(4, &mut self.rng);
        self.enter(Source::Given(variation.into()), work);
        true
    }

    /// None if all strategies are running or out.
    pub fn next(&mut self) -> Option<Turn> {
        if !self.entrants.iter().any(|entrant| matches!(entrant.seat, Seat::Waiting(_))) && !self.vary() {
            return None;
        }
        loop {
            let Some(&(entrant, slice)) = self.slices.get(self.next) else {
                (self.next, self.lap) = (0, self.lap + 1);
                (0..self.originals / 4).for_each(|_| _ = self.vary());
                continue;
            };
            self.next += 1;
            let (until, Entrant { seat, work, .. }) =
                ((slice as f64 * 1.6_f64.powi(self.lap as i32)) as u64, &mut self.entrants[entrant]);
            if let Seat::Waiting(engine) = seat
                && *work < until
            {
                let engine = engine.take();
                *seat = Seat::Running;
                let largest = |wanted: usize| {
                    self.slices.iter().filter(|slice| slice.0 == wanted).map(|slice| slice.1).max().unwrap_or(0)
                };
                let share = largest(entrant) as f64 / self.slices.iter().map(|slice| slice.1).sum::<u64>() as f64;
                return Some(Turn { entrant, strategy: self.strategy(entrant), engine, until, share });
            }
        }
    }

    pub fn report(&mut self, entrant: usize, engine: &dyn Engine) {
        let entrant = &mut self.entrants[entrant];
        self.total_work += engine.work() - entrant.work;
        (entrant.work, entrant.counters) = (engine.work(), engine.counters());
    }

    /// With no engine, the strategy is out.
    pub fn end_turn(&mut self, entrant: usize, engine: Option<Box<dyn Engine>>) {
        self.entrants[entrant].seat = engine.map_or(Seat::Out, |engine| Seat::Waiting(Some(engine)));
    }

    /// Takes out the waiting strategies that did a third of all live work, the oldest first, for the caller to free.
    /// None if the running one has done more than that itself.
    pub fn shed(&mut self, running: usize) -> Option<Vec<Box<dyn Engine>>> {
        let own = self.entrants[running].work;
        let mut waiting: Vec<_> =
            self.entrants.iter_mut().filter(|entrant| matches!(entrant.seat, Seat::Waiting(Some(_)))).collect();
        let mut wanted = (waiting.iter().map(|entrant| entrant.work).sum::<u64>() + own) / 3;
        waiting.sort_by_key(|entrant| entrant.work);
        let mut freed = Vec::new();
        while let Some(entrant) = waiting.pop().filter(|_| own <= wanted || !freed.is_empty()).filter(|_| wanted > 0) {
            wanted = wanted.saturating_sub(entrant.work);
            if let Seat::Waiting(Some(engine)) = std::mem::replace(&mut entrant.seat, Seat::Out) {
                freed.push(engine);
            }
        }
        (!freed.is_empty()).then_some(freed)
    }

    pub fn counters(&self) -> Counters {
        let started = self.entrants.iter().filter(|entrant| entrant.work > 0);
        let mut counters =
            vec![("inferences", 0), ("work", self.total_work), ("strategies", started.clone().count() as u64)];
        crate::search::add_counters(&mut counters, started.flat_map(|entrant| entrant.counters.iter().copied()));
        counters
    }
}
