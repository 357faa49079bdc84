//! Clause evaluation: a key for each passive queue.

use super::clauses::{Conclusion, Leaves};
use super::options::SaturationOptions;
use super::symbols::SymbolFacts;
use mep_base::descend;
use mep_kernel::logic::{Term, Terms};

pub(super) const QUEUES: usize = 8;
const THEORY_QUEUE: usize = QUEUES - 2;
pub(super) const LEARNED_QUEUE: usize = QUEUES - 1;
/// The lower the sooner.
pub(super) type Keys = [u32; QUEUES];

/// Three weights in the 21-bit lanes of one word: plain, by the goal's symbols, and by distance from the goal.
type Lanes = u64;
const LANE: u32 = 21;
/// Keeps the lanes from overflowing.
const MAX_WEIGHED: u32 = 50_000;

fn lanes(weights: [u32; 3]) -> Lanes {
    weights
        .iter()
        .rfold(0, |word, &weight| word << LANE | u64::from(weight))
}

fn shares(options: &SaturationOptions) -> [u32; QUEUES] {
    const LIGHT_QUEUE: usize = 2;
    let mut shares = [
        options.oldest,
        options.shallow,
        options.light,
        options.goal,
        options.near,
        options.supported,
        options.theory,
        options.learned,
    ];
    if shares == [0; QUEUES] {
        shares[LIGHT_QUEUE] = 1;
    }
    shares
}

pub(super) struct ClauseEvaluation {
    symbols: Vec<Lanes>,
    variable: Lanes,
    options: SaturationOptions,
    /// How often each queue is served.
    pub shares: [u32; QUEUES],
    /// False if only age and the network choose.
    is_needed: bool,
}

impl ClauseEvaluation {
    pub fn new(facts: &[SymbolFacts], options: &SaturationOptions) -> Self {
        let symbols = facts.iter().map(|fact| {
            lanes([
                4,
                if fact.distance == 0 { 2 } else { 8 },
                2 + 2 * fact.distance,
            ])
        });
        let shares = shares(options);
        Self {
            symbols: symbols.collect(),
            variable: lanes([options.variable.min(32); 3]),
            options: options.clone(),
            shares,
            is_needed: shares[1..LEARNED_QUEUE].iter().any(|&share| share > 0),
        }
    }

    #[inline]
    fn weigh(&self, terms: &Terms, term: Term) -> Lanes {
        if term.is_variable() {
            self.variable
        } else {
            self.weigh_application(terms, term)
        }
    }

    fn weigh_application(&self, terms: &Terms, term: Term) -> Lanes {
        if terms.size(term) > MAX_WEIGHED {
            return lanes([MAX_WEIGHED * 4; 3]);
        }
        let args = terms.args(term).iter();
        self.symbols[terms.head(term).index()]
            + descend(terms.size(term), || {
                args.map(|&arg| self.weigh(terms, arg)).sum::<Lanes>()
            })
    }

    /// The last key, which is learned, is left to the caller.
    pub fn keys(&self, terms: &Terms, conclusion: &Conclusion) -> Keys {
        if !self.is_needed {
            return [1; QUEUES];
        }
        let options = &self.options;
        let mut totals = [u64::from(conclusion.level * options.level) * 100; 3];
        let mut add = |weights: Lanes, percent: u32| {
            for (lane, total) in totals.iter_mut().enumerate() {
                let weight = weights >> (lane as u32 * LANE) & ((1 << LANE) - 1);
                *total += weight * u64::from(percent);
            }
        };
        for literal in &conclusion.literals {
            let percent = if literal.positive {
                options.positive
            } else {
                100
            };
            match terms.sides(literal.atom) {
                Some(sides) => {
                    let [left, right] = sides.map(|side| self.weigh(terms, side));
                    add(left.max(right), percent);
                    add(left.min(right), percent * options.smaller / 100);
                }
                None => add(self.weigh_application(terms, literal.atom), percent),
            }
            add(lanes([1; 3]), options.literal * 100);
        }
        let [plain, goal, near] = totals.map(|total| (total / 25).min(1 << 20) as u32 + 1);
        [
            1,
            conclusion.level.min(1 << 10) << 21 | plain,
            plain,
            goal,
            near,
            u32::from(!conclusion.from_goal) << 21 | plain,
            plain,
            0,
        ]
    }

    /// Gives the consequences of a theory's axioms a queue of their own (Gleiss and Suda, 2020).
    pub fn separate_theory(&self, keys: &mut Keys, leaves: Leaves) {
        if self.shares[THEORY_QUEUE] == 0 {
            return;
        }
        let is_theory = 2.0 * leaves.theory >= leaves.all;
        for (queue, key) in keys.iter_mut().enumerate().skip(1) {
            if is_theory != (queue == THEORY_QUEUE) {
                *key = u32::MAX;
            }
        }
    }
}
