//! The finite model finder.

mod encoding;
mod enumeration;
mod flatten;

pub use enumeration::{Enumerated, Enumeration, GrowingEnumeration, TooLarge};

use crate::engines::ground::Herbrand;
use crate::engines::{Counters, Engine, Progress};
use crate::prepare::ClauseSet;
use encoding::Encoding;
pub(crate) use encoding::advance;
use flatten::FlatProblem;
use mep_base::options;
use mep_base::sat::Lit;
use std::sync::Arc;

options! {
    /// How finite models are searched.
    pub struct ModelOptions {
        /// Grow all sorts that were too small at once, instead of the cheapest.
        together: bool = [true, false],
        /// Look for a refutation among the ground instances instead. That is the next step anyway if no size is left.
        instantiate: bool = [false, true],
        /// Fill in the tables one cell at a time, as `mep models` does, with no SAT solver.
        orderly: bool = [false, true],
    }
}

/// Bounds the memory of the solver, in literals.
const MAX_COST: usize = 60_000_000;
const WORK_PER_CALL: u64 = 1_000_000;
/// For each this many literals, the solver waits for memory as long again as it works.
const LITERALS_IN_CACHE: usize = 1_000_000;
/// Keeping them apart is quadratic.
const MAX_OBJECTS: usize = 500;

pub struct ModelFinder {
    options: ModelOptions,
    set: Arc<ClauseSet>,
    /// Takes over when a function-free problem has no size left.
    refuter: Option<Herbrand>,
    encoding: Encoding,
    /// By inferred sort: a size beyond which nothing is gained.
    limits: Vec<usize>,
    /// Whether the caller set the limits, and wants to know only if there is a model within them.
    is_bounded: bool,
    /// The sizes whose instances were all added.
    done: Vec<usize>,
    /// The next instance to add.
    clause: usize,
    tuple: Vec<usize>,
    own_work: u64,
    rounds: u64,
    /// What the solver may have in its next call.
    conflicts: u64,
    cost: usize,
}

impl ModelFinder {
    /// The clauses must keep all of the problem's symbols. None if it has too many distinct objects.
    pub fn new(set: Arc<ClauseSet>, options: &ModelOptions) -> Option<Self> {
        let signature = &set.derivation.signature;
        let objects = signature
            .symbols()
            .filter(|&symbol| signature[symbol].origin.is_object());
        let problem = (objects.count() <= MAX_OBJECTS).then(|| FlatProblem::new(&set))?;
        let mut limits = vec![0_usize; problem.sorts.len()];
        for function in problem
            .relations
            .iter()
            .flatten()
            .filter(|relation| relation.is_function)
        {
            let limit = &mut limits[function.columns[function.columns.len() - 1]];
            *limit = limit.saturating_add(if function.columns.len() == 1 {
                1
            } else {
                usize::MAX
            });
        }
        let own_work = problem
            .clauses
            .iter()
            .map(|clause| 40 * clause.literals.len() as u64)
            .sum();
        let mut encoding = Encoding::new(problem, signature.sort_count());
        let done = encoding.resize(vec![1; limits.len()]);
        Some(Self {
            options: options.clone(),
            set,
            refuter: None,
            encoding,
            limits,
            is_bounded: false,
            done,
            clause: 0,
            tuple: Vec::new(),
            own_work,
            rounds: 0,
            conflicts: 100,
            cost: 0,
        })
    }

    /// A search among the models that are no larger than `bounds`, which is by declared sort.
    /// If it is exhausted and complete, there is none.
    pub fn within(set: Arc<ClauseSet>, bounds: &[u32]) -> Option<Self> {
        let mut finder = Self::new(set, &ModelOptions::default())?;
        for (limit, sort) in finder.limits.iter_mut().zip(&finder.encoding.problem.sorts) {
            *limit = (*limit).min(bounds[sort.declared.index()] as usize);
        }
        finder.is_bounded = true;
        Some(finder)
    }

    /// Adds the next few instances that have a new element.
    fn add_instances(&mut self) {
        let sorts = self.encoding.problem.clauses[self.clause].sorts.clone();
        self.tuple.resize(sorts.len(), 0);
        let has_grown = self.rounds == 0
            || sorts
                .iter()
                .any(|&sort| self.done[sort] < self.encoding.sizes[sort]);
        for _ in 0..1_000 {
            self.own_work += 2;
            if self.rounds == 0
                || self
                    .tuple
                    .iter()
                    .zip(&sorts)
                    .any(|(&element, &sort)| element >= self.done[sort])
            {
                self.encoding.instantiate(self.clause, &self.tuple);
            }
            if !has_grown || !advance(&mut self.tuple, |place| self.encoding.sizes[sorts[place]]) {
                self.clause += 1;
                return;
            }
        }
    }

    /// The sizes with one more element in these sorts. One that is not monotonic is as large as its declared sort.
    fn grown(&self, growing: &[usize]) -> Vec<usize> {
        let sorts = &self.encoding.problem.sorts;
        let mut sizes = self.encoding.sizes.clone();
        for &sort in growing {
            sizes[sort] += 1;
        }
        let mut largest = vec![0; self.set.derivation.signature.sort_count()];
        for (info, &size) in sorts.iter().zip(&sizes) {
            largest[info.declared.index()] = size.max(largest[info.declared.index()]);
        }
        sorts
            .iter()
            .zip(sizes)
            .map(|(info, size)| {
                if info.is_monotonic {
                    size
                } else {
                    largest[info.declared.index()]
                }
            })
            .collect()
    }

    /// One call, about as long whatever a conflict costs.
    fn solve(&mut self) -> Option<bool> {
        let assumptions: Vec<Lit> = self.encoding.closures.iter().flatten().copied().collect();
        let before = self.work();
        let answer = self.encoding.solver.solve(&assumptions, self.conflicts);
        self.own_work += (self.work() - before) * (self.cost / LITERALS_IN_CACHE).min(4) as u64;
        self.conflicts = (self.conflicts * WORK_PER_CALL / (self.work() - before)).clamp(30, 5_000);
        answer
    }

    /// False if no larger size can help, or fit.
    fn grow(&mut self) -> bool {
        let sizes = &self.encoding.sizes;
        let solver = &self.encoding.solver;
        let is_too_small = |&sort: &usize| {
            sizes[sort] < self.limits[sort]
                && self.encoding.closures[sort].is_some_and(|closure| solver.core_contains(closure))
        };
        let mut growing: Vec<usize> = (0..sizes.len()).filter(is_too_small).collect();
        if !self.options.together {
            growing.sort_by_key(|&sort| sizes[sort]);
            growing.truncate(4);
            growing = Vec::from_iter(growing.iter().copied().min_by_key(|&sort| {
                self.encoding
                    .cost(&self.grown(&[sort]))
                    .saturating_mul(sizes[sort])
            }));
        }
        let sizes = self.grown(&growing);
        self.own_work += 10 * self.encoding.problem.clauses.len() as u64;
        self.cost = self.encoding.cost(&sizes);
        if growing.is_empty() || solver.is_refuted() || self.cost > MAX_COST {
            return false;
        }
        self.done = self.encoding.resize(sizes);
        self.clause = 0;
        self.rounds += 1;
        self.conflicts = 100;
        true
    }
}

impl Engine for ModelFinder {
    fn run(&mut self, work: u64) -> Progress {
        let deadline = self.work().saturating_add(work);
        while self.work() < deadline {
            if let Some(refuter) = &mut self.refuter {
                return refuter.run(work);
            }
            if self.clause < self.encoding.problem.clauses.len() {
                self.add_instances();
                continue;
            }
            match self.solve() {
                Some(true) => {
                    return self
                        .encoding
                        .model(&self.set.derivation.signature)
                        .map_or(Progress::Exhausted { complete: false }, Progress::Modelled);
                }
                Some(false) if self.grow() => (),
                Some(false) if self.is_bounded => {
                    let complete = self.cost <= MAX_COST;
                    return Progress::Exhausted { complete };
                }
                Some(false) if self.limits.contains(&usize::MAX) => {
                    return Progress::Exhausted { complete: false };
                }
                Some(false) => self.refuter = Some(Herbrand::new((*self.set).clone())),
                None => (),
            }
        }
        Progress::Paused
    }

    fn work(&self) -> u64 {
        self.own_work + self.encoding.solver.work() + self.refuter.as_ref().map_or(0, Engine::work)
    }

    fn counters(&self) -> Counters {
        vec![("model sizes tried", self.rounds + 1)]
    }
}
