//! DELTA: bottom-up search and a tableau take turns. Each new tableau starts with the lemmas so far.

use super::Strategy;
use crate::engines::saturation::Saturation;
use crate::engines::tableau::Tableau;
use crate::engines::{Counters, Engine, Progress, add_counters};
use crate::prepare::ClauseSet;
use std::sync::Arc;

/// The work of the first pair of turns. Each pair gets `GROWTH` times the last.
const FIRST_TURNS: u64 = 200_000;
const GROWTH: u64 = 4;

pub(super) struct Delta {
    strategy: Strategy,
    input: Arc<ClauseSet>,
    bottom_up: Saturation,
    /// Whether bottom-up search can find more.
    has_more: bool,
    tableau: Option<Tableau>,
    turns: u64,
    /// Of the earlier tableaux.
    past_work: u64,
    past_counters: Counters,
}

impl Delta {
    pub fn new(input: Arc<ClauseSet>, strategy: &Strategy, horizon: u64) -> Self {
        let bottom_up = Saturation::new((*input).clone(), &strategy.saturation, horizon);
        Self {
            strategy: strategy.clone(),
            input,
            bottom_up,
            has_more: true,
            tableau: None,
            turns: FIRST_TURNS,
            past_work: 0,
            past_counters: Counters::new(),
        }
    }

    fn share(&self, percent: u32) -> u64 {
        self.turns / 100 * u64::from(percent.clamp(1, 99))
    }

    fn top_down(&mut self, work: u64) -> Progress {
        let Strategy {
            tableau: options,
            grounding,
            lemmas,
            ..
        } = &self.strategy;
        let allowance = if self.has_more {
            self.share(100_u32.saturating_sub(lemmas.bottom_up))
        } else {
            u64::MAX
        };
        let tableau = self.tableau.get_or_insert_with(|| {
            let set = self.bottom_up.with_lemmas(&self.input, lemmas);
            add_counters(
                &mut self.past_counters,
                [(
                    "lemmas",
                    set.clauses.len().saturating_sub(self.input.clauses.len()) as u64,
                )],
            );
            Tableau::new(set, options, grounding)
        });
        match tableau.run(work.min(allowance.saturating_sub(tableau.work()).max(1))) {
            Progress::Paused if tableau.work() < allowance => return Progress::Paused,
            Progress::Paused | Progress::Exhausted { complete: false } if self.has_more => (),
            end => return end,
        }
        self.past_work += tableau.work();
        add_counters(&mut self.past_counters, tableau.counters());
        self.tableau = None;
        self.turns = self.turns.saturating_mul(GROWTH);
        Progress::Paused
    }
}

impl Engine for Delta {
    fn run(&mut self, work: u64) -> Progress {
        let deadline = self.work().saturating_add(work);
        while let Some(left) = deadline.checked_sub(self.work()).filter(|&left| left > 0) {
            let owed = self
                .share(self.strategy.lemmas.bottom_up)
                .saturating_sub(self.bottom_up.work());
            let is_bottom_up = self.has_more && owed > 0;
            let progress = if is_bottom_up {
                self.bottom_up.run(left.min(owed))
            } else {
                self.top_down(left)
            };
            match progress {
                Progress::Paused => (),
                Progress::Exhausted { complete: false } if is_bottom_up => self.has_more = false,
                end => return end,
            }
        }
        Progress::Paused
    }

    fn work(&self) -> u64 {
        self.bottom_up.work() + self.past_work + self.tableau.as_ref().map_or(0, Engine::work)
    }

    fn shrink(&mut self) -> bool {
        self.bottom_up.shrink()
    }

    fn counters(&self) -> Counters {
        let mut counters = self.past_counters.clone();
        add_counters(
            &mut counters,
            self.tableau
                .iter()
                .flat_map(Engine::counters)
                .chain(self.bottom_up.counters()),
        );
        counters
    }
}
