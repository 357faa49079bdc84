//! Questions about finite models: all those of a size, and whether one is the smallest.

use crate::engines::finite::{Enumerated, Enumeration, ModelFinder, TooLarge};
use crate::engines::{Engine, Progress};
use crate::portfolio::{Limits, Outcome, Stop};
use crate::prepare::{Elimination, Preparation, Unfolding, prepare};
use mep_kernel::check::{CheckedModel, ModelRejection, check_model, check_problem};
use mep_kernel::logic::{Format, Origin, Problem, Role, Sort, Symbol};
use std::sync::Arc;
use std::time::Instant;

/// Between two looks at the limits.
const WORK_PER_SLICE: u64 = 1_000_000;

#[derive(Debug, thiserror::Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModelsError {
    /// The problem has no finite models that could be listed.
    #[error("{0}")]
    Inappropriate(&'static str),
    #[error("at this size, the problem is past the limit of {0}")]
    TooLarge(&'static str),
    #[error("stopped: {0:?}")]
    Stopped(Stop),
    #[error("please report this bug in mep: the kernel rejected a model: {0}")]
    Rejected(ModelRejection),
}

/// The models of one size, one of each isomorphism class. In each, the conjecture is false.
///
/// The list is complete if it ends with no error. An error is its last item.
///
/// ```
/// let text = "fof(associative, axiom, ! [X, Y, Z] : f(f(X, Y), Z) = f(X, f(Y, Z))).";
/// let problem = mep::input::read("semigroups.p", text.as_bytes(), None)?;
/// let models: Result<Vec<_>, _> = mep::models::Models::new(&problem, 3)?.collect();
/// assert_eq!(models?.len(), 24);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Models<'a> {
    problem: &'a Problem,
    /// None once nothing is left to give.
    search: Option<Enumeration>,
    limits: Limits,
    started: Instant,
    /// The work at which the limits are looked at next.
    deadline: u64,
}

impl<'a> Models<'a> {
    /// With the [`usual_sizes`] and the default [`Limits`].
    pub fn new(problem: &'a Problem, size: u32) -> Result<Self, ModelsError> {
        Self::with_sizes(problem, &usual_sizes(problem, size))
    }

    /// `sizes` is by sort.
    pub fn with_sizes(problem: &'a Problem, sizes: &[u32]) -> Result<Self, ModelsError> {
        check_is_finite(problem).map_err(ModelsError::Inappropriate)?;
        if sizes.len() != problem.signature.sort_count() || sizes.contains(&0) {
            return Err(ModelsError::Inappropriate(
                "each sort needs a size of at least 1",
            ));
        }
        let search = Enumeration::new(problem, sizes);
        let search = search.map_err(|TooLarge(limit)| ModelsError::TooLarge(limit))?;
        Ok(Self {
            problem,
            search: fits(problem, sizes).then_some(search),
            limits: Limits::default(),
            started: Instant::now(),
            deadline: 0,
        })
    }

    /// Counts the time from `started`.
    pub fn within(self, limits: &Limits, started: Instant) -> Self {
        Self {
            limits: limits.clone(),
            started,
            ..self
        }
    }

    fn search(&mut self) -> Option<Result<CheckedModel, ModelsError>> {
        let search = self.search.as_mut()?;
        loop {
            match search.run(self.deadline) {
                Enumerated::Model(model) => {
                    // Checking and printing take time too.
                    self.deadline = self.deadline.saturating_sub(WORK_PER_SLICE / 100);
                    return Some(check_model(self.problem, model).map_err(ModelsError::Rejected));
                }
                Enumerated::Paused => self.deadline = search.work() + WORK_PER_SLICE,
                Enumerated::Exhausted => return None,
            }
            if let Err(reason) = self.limits.check(self.started) {
                return Some(Err(ModelsError::Stopped(reason)));
            }
        }
    }
}

impl Iterator for Models<'_> {
    type Item = Result<CheckedModel, ModelsError>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = self.search();
        if !matches!(item, Some(Ok(_))) {
            self.search = None;
        }
        item
    }
}

fn check_is_finite(problem: &Problem) -> Result<(), &'static str> {
    check_problem(problem)?;
    let has_arguments = |&symbol: &Symbol| !problem.signature[symbol].args.is_empty();
    let mut constructors = problem.datatypes.iter().flat_map(|own| &own.constructors);
    if problem.program.is_some() {
        Err("a LOP program has runs, not models")
    } else if problem.signature.has_theories() {
        Err(
            "models are listed only for problems with no numbers, arrays, selectors or conditional terms",
        )
    } else if constructors.any(has_arguments) {
        Err("models are listed only where each constructor of a datatype is a constant")
    } else {
        Ok(())
    }
}

/// Whether each datatype has just its values, and, as in Mace4, each numeral of Prover9's is an element.
fn fits(problem: &Problem, sizes: &[u32]) -> bool {
    let signature = &problem.signature;
    let is_element = |symbol: Symbol| {
        let info = &signature[symbol];
        info.origin != Origin::Numeral || info.name.parse().is_ok_and(|own: u32| own < sizes[0])
    };
    let mut datatypes = problem.datatypes.iter();
    datatypes.all(|own| own.constructors.len() == sizes[own.sort.index()] as usize)
        && (problem.format != Format::Prover9 || signature.symbols().all(is_element))
}

/// By sort: `size`, but a datatype has its own, and `$i` has 1 where only other sorts are used.
pub fn usual_sizes(problem: &Problem, size: u32) -> Vec<u32> {
    let signature = &problem.signature;
    let has_individuals = |symbol: Symbol| {
        let info = &signature[symbol];
        info.result == Sort::INDIVIDUAL || info.args.contains(&Sort::INDIVIDUAL)
    };
    let mut words = signature.symbols().filter(|symbol| !symbol.is_equality());
    let mut uses_individuals = signature.sort_count() == 1 || words.any(has_individuals);
    for statement in &problem.statements {
        let terms = &problem.terms;
        terms.visit_symbols(statement.formula, |own| {
            uses_individuals |= has_individuals(own)
        });
    }
    let size_of = |sort| match problem.constructors(sort) {
        Some(constructors) => constructors.len() as u32,
        None if sort == Sort::INDIVIDUAL && !uses_individuals => 1,
        None => size,
    };
    signature.sorts().map(size_of).collect()
}

/// What [`shrink`] comes to.
#[derive(Clone, Debug)]
pub struct Shrunk {
    pub model: CheckedModel,
    /// Whether a complete search has shown that no model is smaller in one sort and no larger in the others.
    pub is_smallest: bool,
}

/// What `mep prove` spends on [`shrink`]: a moment, and a share of what the model took.
pub fn usual_work(outcome: &Outcome) -> u64 {
    30_000_000 + outcome.work() / 4
}

/// Looks for a smaller model, with about this much work.
pub fn shrink(
    problem: &Problem,
    mut model: CheckedModel,
    mut work: u64,
    limits: &Limits,
    started: Instant,
) -> Shrunk {
    let mut is_smallest = true;
    for sort in problem.signature.sorts() {
        while model.model().size(sort) > 1 && problem.constructors(sort).is_none() {
            let mut bounds = model.model().sizes.clone();
            bounds[sort.index()] -= 1;
            match search_within(problem, &bounds, &mut work, limits, started) {
                Some(Some(smaller)) => model = smaller,
                Some(None) => break,
                None => {
                    is_smallest = false;
                    break;
                }
            }
        }
    }
    Shrunk { model, is_smallest }
}

/// A model within these sizes, or that there is none. None if the search does not end.
fn search_within(
    problem: &Problem,
    bounds: &[u32],
    work: &mut u64,
    limits: &Limits,
    started: Instant,
) -> Option<Option<CheckedModel>> {
    /// Preparation cannot pause, so it is paid for first.
    const WORK_PER_TERM: u64 = 300;
    *work = work.checked_sub(WORK_PER_TERM * problem.terms.count() as u64)?;
    limits.check(started).ok()?;
    let preparation = Preparation {
        unfold: Unfolding::None,
        eliminate: Elimination::None,
        ..Preparation::default()
    };
    let assumed = (0..)
        .zip(&problem.statements)
        .filter(|(_, own)| own.role != Role::Obligation);
    let set = prepare(
        problem,
        &Vec::from_iter(assumed.map(|(index, _)| index)),
        &preparation,
    );
    let mut finder = ModelFinder::within(Arc::new(set), bounds)?;
    while *work > 0 && limits.check(started).is_ok() {
        let before = finder.work();
        let progress = finder.run(WORK_PER_SLICE);
        *work = work.saturating_sub(finder.work() - before);
        match progress {
            Progress::Paused => (),
            Progress::Modelled(model) => return check_model(problem, model).ok().map(Some),
            Progress::Exhausted { complete: true } => return Some(None),
            _ => return None,
        }
    }
    None
}
