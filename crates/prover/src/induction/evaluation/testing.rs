//! Tests a guess before any proof of it is tried.

use super::{Evaluator, Narrowing, Step, World, variable_count};
use crate::induction::program::Program;
use hashbrown::HashMap;
use mep_kernel::logic::{Args, FreeVariables, Problem, Signature, Sort, Symbol, Term, Terms};

const POOL: usize = 48;
const FUEL: u64 = 10_000;
const RANDOM_TESTS: u32 = 20;
const NARROWING_STEPS: u32 = 40;

/// A formula whose free variables are numbered from 0.
#[derive(Clone, Debug)]
pub struct Query {
    pub formula: Term,
    pub sorts: Vec<Sort>,
}

impl Query {
    pub fn new(signature: &Signature, terms: &Terms, formula: Term) -> Self {
        let sorts = terms.variable_sorts(signature, [formula]);
        let variables = (0..variable_count(terms, formula) as u32).map(Term::variable);
        Self {
            formula,
            sorts: variables.map(|variable| sorts.of(variable)).collect(),
        }
    }
}

/// Whether a few tests find none of these formulas false.
pub fn pass_tests(evaluator: &mut Evaluator, terms: &Terms, closed: &[Term]) -> bool {
    let falsity = evaluator.truth(false);
    closed
        .iter()
        .all(|&it| evaluator.evaluate(terms, it, &[], 50 * FUEL) != falsity)
}

pub struct Tester {
    pub evaluator: Evaluator,
    /// By sort: random values, the smaller first.
    pools: HashMap<Sort, Vec<Term>>,
}

impl Tester {
    /// Chooses a world in which the `axioms` seem to hold. The terms have the program's.
    pub fn new(problem: &Problem, program: &Program, terms: &mut Terms, axioms: &[Term]) -> Self {
        let mut evaluator = Evaluator::new(problem, program);
        let closure = |&axiom: &Term| FreeVariables::default().closure(terms, axiom);
        let axioms: Vec<Term> = axioms.iter().map(closure).collect();
        for world in [World::Intended, World::Least, World::Unknown] {
            evaluator.enter(world);
            if pass_tests(&mut evaluator, terms, &axioms) {
                break;
            }
        }
        Self {
            evaluator,
            pools: HashMap::new(),
        }
    }

    /// True if all values so far have become invalid.
    pub fn make_room(&mut self) -> bool {
        let is_fresh = self.evaluator.make_room();
        if is_fresh {
            self.pools.clear();
        }
        is_fresh
    }

    /// Random values, of the smaller half or of all.
    pub fn inputs(&mut self, sorts: &[Sort], are_small: bool) -> Args {
        let evaluator = &mut self.evaluator;
        let mut input = |&sort: &Sort| {
            let pool = self.pools.entry(sort).or_insert_with(|| {
                let sizes = (0..POOL as u32).map(|place| 3 + place / 16);
                sizes.map(|size| evaluator.random(sort, size)).collect()
            });
            pool[evaluator
                .rng
                .usize(..if are_small { POOL / 2 } else { POOL })]
        };
        sorts.iter().map(&mut input).collect()
    }

    /// None if no test had a result, and else whether none failed. The tests grow in number with `rigour`.
    pub fn test(&mut self, terms: &Terms, query: &Query, rigour: u32) -> Option<bool> {
        let premise = match terms.head(query.formula) {
            Symbol::IMPLIES | Symbol::NOT => Some(terms.args(query.formula)[0]),
            _ => None,
        };
        let mut passes = 0;
        let mut telling_passes = 0;
        let mut failures_to_end = 0;
        for test in 0..RANDOM_TESTS * rigour {
            let inputs = self.inputs(&query.sorts, test < RANDOM_TESTS / 2 || failures_to_end > 0);
            let evaluator = &mut self.evaluator;
            match evaluator.evaluate(terms, query.formula, &inputs, FUEL) {
                result if result == evaluator.truth(false) => return Some(false),
                result if result == evaluator.truth(true) => passes += 1,
                _ if failures_to_end > 2 + passes / 4 => break,
                _ => failures_to_end += 1,
            }
            let is_telling = |premise| {
                evaluator.evaluate(terms, premise, &inputs, FUEL) == evaluator.truth(true)
            };
            telling_passes +=
                u32::from(telling_passes < RANDOM_TESTS / 2 && premise.is_none_or(is_telling));
        }
        // Random values seldom meet a strong condition.
        if (telling_passes < RANDOM_TESTS / 2 || rigour > 1) && self.narrow(terms, query, rigour) {
            return Some(false);
        }
        (passes > 0).then_some(true)
    }

    fn narrow(&mut self, terms: &Terms, query: &Query, rigour: u32) -> bool {
        let size = query.sorts.len() as u32;
        let runs = [(4, false), (4 + 2 * size, true), (6 + 3 * size, true)];
        for (run, &(bound, is_random)) in (0..3 * rigour).zip(runs.iter().cycle()) {
            let limit = self.evaluator.work + u64::from(rigour) * FUEL / 2;
            let mut narrowing = Narrowing::new(query, bound + run / 3, is_random || run > 3);
            for _ in 0..NARROWING_STEPS + 10 * rigour {
                match narrowing.step(&mut self.evaluator, terms, query, FUEL) {
                    Step::Going if self.evaluator.work < limit => (),
                    Step::Found(_) => return true,
                    Step::Ended {
                        has_hit_bound: true,
                    }
                    | Step::Going => break,
                    Step::Ended { .. } => return false,
                }
            }
        }
        false
    }
}
