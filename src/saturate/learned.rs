//! Learned clause choice: a small network says how likely a new clause is to be in the proof.
//! Its features are counts of shape and origin, so no symbol's name matters. `tools/train.py` writes `network.txt`.

use super::Saturation;
use super::clauses::{Conclusion, Recipe};
use super::symbols::SymbolFacts;
use crate::logic::{Clause, Signature, StepId, Term, Terms};
use crate::search::descend;
use hashbrown::{HashMap, HashSet};
use std::sync::LazyLock;

pub const FEATURES: usize = 36;
const HIDDEN: usize = 32;
/// Keeps the lanes from overflowing.
const MAX_SIZE: u32 = 4_000;

pub type Features = [f32; FEATURES];

struct Network {
    inputs: [[f32; HIDDEN]; FEATURES],
    biases: [f32; HIDDEN],
    outputs: [f32; HIDDEN],
}

static NETWORK: LazyLock<Network> = LazyLock::new(|| {
    let mut numbers =
        include_str!("network.txt").split_whitespace().map(|number| number.parse().expect("the network is numbers"));
    let mut row = || std::array::from_fn(|_| numbers.next().expect("the network has all its weights"));
    Network { inputs: std::array::from_fn(|_| row()), biases: row(), outputs: row() }
});

/// A passive queue's key: the lower, the more promising.
pub(super) fn key(features: &Features) -> u32 {
    let network = &*NETWORK;
    let mut hidden = network.biases;
    for (weights, &feature) in network.inputs.iter().zip(features).filter(|&(_, &feature)| feature != 0.0) {
        hidden.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight * feature);
    }
    let log_odds: f32 = hidden.iter().zip(&network.outputs).map(|(sum, weight)| sum.max(0.0) * weight).sum();
    ((1_000.0 - log_odds) * 1_000.0) as u32
}

/// Eight counts of 16 bits, in the order of [`Census::new`], then variables, then subterms that are not new.
type Lanes = u128;
const VARIABLE: Lanes = 1 << 96;
const FAMILIAR: Lanes = 1 << 112;

/// What is counted of each symbol, and what is the same for all clauses.
pub(super) struct Census {
    symbols: Vec<Lanes>,
    problem: [f32; 4],
}

impl Census {
    pub fn new(signature: &Signature, terms: &Terms, clauses: &[Clause], facts: &[SymbolFacts]) -> Self {
        let commonest = facts.iter().map(|fact| fact.uses).max().unwrap_or(0);
        let lanes = signature.symbols().zip(facts).map(|(symbol, fact)| {
            let (is_goal, is_constant) = (fact.distance == 0, signature[symbol].args.is_empty());
            let rarity = (commonest / fact.uses.max(1)).max(1).ilog2().min(8);
            let counts = [
                is_goal.into(),
                fact.distance,
                signature.is_introduced(symbol).into(),
                rarity,
                is_constant.into(),
                (is_goal && is_constant).into(),
            ];
            if symbol.is_equality() {
                0
            } else {
                counts.iter().rfold(0, |word: Lanes, &count| word << 16 | Lanes::from(count))
            }
        });
        let share = |test: &dyn Fn(&Clause) -> bool| {
            clauses.iter().filter(|clause| test(clause)).count() as f32 / clauses.len().max(1) as f32
        };
        let problem = [
            (clauses.len() as f32).ln_1p(),
            share(&|clause| clause.literals.len() == 1),
            share(&|clause| clause.literals.iter().filter(|literal| literal.positive).count() > 1),
            share(&|clause| clause.literals.iter().any(|literal| terms.head(literal.atom).is_equality())),
        ];
        Self { symbols: lanes.collect(), problem }
    }

    #[inline]
    fn count(&self, terms: &Terms, term: Term, known_terms: usize, depth: &mut u32) -> Lanes {
        if term.is_variable() { VARIABLE } else { self.count_application(terms, term, known_terms, depth) }
    }

    fn count_application(&self, terms: &Terms, term: Term, known_terms: usize, depth: &mut u32) -> Lanes {
        let (mut sum, mut below) =
            (self.symbols[terms.head(term).index()] + if term.index() < known_terms { FAMILIAR } else { 0 }, 0);
        descend(terms.size(term), || {
            terms.args(term).iter().for_each(|&arg| sum += self.count(terms, arg, known_terms, &mut below))
        });
        *depth = (*depth).max(below + 1);
        sum
    }
}

impl Saturation {
    /// The terms before `known_terms` are those of the kept clauses.
    pub(super) fn features(&self, recipe: Recipe, conclusion: &Conclusion, known_terms: usize) -> Features {
        let (terms, literals) = (&self.derivation.terms, &conclusion.literals);
        let (mut lanes, mut size, mut positive_size, mut depth, mut variables) = (0, 0, 0, 0, 0);
        let (mut kinds, mut ground, mut familiar, mut smaller_sides) = ([0; 4], 0, 0, 0);
        for literal in literals {
            let own = terms.size(literal.atom).min(MAX_SIZE);
            size += own;
            if size >= MAX_SIZE {
                break;
            }
            let sides = terms.sides(literal.atom);
            lanes += self.census.count(terms, literal.atom, known_terms, &mut depth);
            positive_size += own * u32::from(literal.positive);
            variables |= terms.variable_mask(literal.atom);
            kinds[usize::from(literal.positive) + 2 * usize::from(sides.is_some())] += 1;
            ground += u32::from(literal.atom.is_ground());
            familiar += u32::from(literal.atom.index() < known_terms);
            smaller_sides += sides.map_or(0, |[left, right]| terms.size(left).min(terms.size(right)));
        }
        let parents = recipe.parents().map(|parent| &self.kept[parent as usize]);
        let parent_sizes = parents.map(|parent| parent.size);
        let count_parents =
            |test: fn(&super::Kept) -> bool| parents.iter().filter(|parent| test(parent)).count() as f32;
        let [root, lane] =
            [&|count: u32| (count as f32).sqrt(), &|place: u32| f32::from((lanes >> (16 * place)) as u16)]
                as [&dyn Fn(u32) -> f32; 2];
        let (per_symbol, per_literal) = (1.0 / size.max(1) as f32, 1.0 / literals.len().max(1) as f32);
        let flag = |holds: bool| f32::from(u8::from(holds));
        let [clauses, units, non_horn, equational] = self.census.problem;
        [
            root(size),
            root(positive_size),
            root(smaller_sides),
            root(depth),
            root(variables.count_ones()),
            root(kinds[0]),
            root(kinds[1]),
            root(kinds[2]),
            root(kinds[3]),
            ground as f32 * per_literal,
            familiar as f32 * per_literal,
            lane(0) * per_symbol,
            lane(1) * per_symbol,
            lane(2) * per_symbol,
            lane(3) * per_symbol,
            lane(4) * per_symbol,
            lane(5) * per_symbol,
            lane(6) * per_symbol,
            (size as f32 - lane(6) - lane(7)).max(0.0).sqrt(),
            root(conclusion.level),
            flag(conclusion.from_goal),
            conclusion.leaves.from_goal / conclusion.leaves.all,
            (conclusion.leaves.all.to_bits() as f32 / (1 << 23) as f32 - 127.0).min(20.0),
            root(parent_sizes[0].min(parent_sizes[1])),
            root(parent_sizes[0].max(parent_sizes[1])),
            count_parents(|parent| parent.literals.len() == 1),
            count_parents(|parent| parent.level == 0),
            count_parents(|parent| parent.variables == 0),
            root(parents.iter().map(|parent| parent.assertions.len() as u32).sum()),
            flag(matches!(recipe, Recipe::Copy(_) | Recipe::Waiting(_))),
            flag(matches!(recipe, Recipe::Superposition { .. })),
            flag(matches!(recipe, Recipe::Resolution(..))),
            clauses,
            units,
            non_horn,
            equational,
        ]
    }

    /// From now on, remembers what [`examples`](Self::examples) needs.
    pub fn trace(&mut self) {
        self.trace = Some(Box::default());
    }

    /// After a refutation: the features of each clause that was queued, whether it was given, and whether the proof has it.
    pub fn examples(&self) -> Vec<(Features, bool, bool)> {
        let (mut used, mut pending) = (HashSet::new(), Vec::from_iter(self.refutation));
        while let Some(step) = pending.pop() {
            if used.insert(step) {
                pending.extend(self.derivation.steps[step.index()].rule.parents());
            }
        }
        let Some(trace) = &self.trace else { return Vec::new() };
        let example = |(recipe, features): &(Recipe, Features)| {
            (
                *features,
                trace.steps.contains_key(recipe),
                trace.steps.get(recipe).is_some_and(|step| used.contains(step)),
            )
        };
        trace.queued.iter().map(example).collect()
    }
}

#[derive(Default)]
pub(super) struct Trace {
    pub queued: Vec<(Recipe, Features)>,
    pub steps: HashMap<Recipe, StepId>,
}
