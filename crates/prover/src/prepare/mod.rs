//! From a problem's formulas to simplified clauses, with a derivation of each.

mod abstraction;
mod clause_set;
mod clausify;
mod datatypes;
mod definitions;
mod elimination;
mod equality;
mod flatten;
mod laws;
mod naming;
mod normal_form;
mod order;
mod premises;
mod selection;
mod simplify;
mod skolem;
mod store;
mod theories;
mod unfold;

pub use clausify::{Block, Clausifier};
pub use datatypes::{FirstOrder, datatype_components};
pub use equality::{Equality, axiomatize_equality};
pub use laws::{exhaustiveness, recursive_datatypes};
pub(crate) use normal_form::negation_normal_form;
pub use order::{NumberFacts, axiomatize_numbers};
pub use premises::{PremiseCosts, PremiseGraph, select_premises};
pub use selection::Relevance;
pub(crate) use skolem::skolemize;
pub(crate) use store::renumber;

pub use clause_set::ClauseSet;
use mep_base::race::Cancellation;
use mep_base::{choice, options};
use mep_kernel::logic::{Derivation, Origin, Problem};

choice! {
    pub enum Unfolding {
        None,
        Constants,
        Functions,
    }
}

choice! {
    pub enum Elimination {
        /// A model of the clauses is then a model of the problem as it stands.
        None,
        /// Unused definitions and pure predicates.
        Pure,
        /// Also predicates whose resolvents are no more than their clauses.
        Predicates,
    }
}

options! {
    /// How a problem becomes clauses.
    pub struct Preparation {
        /// SInE's tolerance in percent; 0 takes all axioms.
        sine: u32 = [0, 100, 120, 150, 200, 300, 500],
        /// SInE's depth; 0 is no limit.
        sine_depth: u32 = [0, 1, 2, 3, 4, 6],
        /// Beside the goal's clauses, keep this many that a trained network finds likeliest; 0 keeps all.
        premises: u32 = [0, 24, 48, 100, 200, 400],
        /// Subformulas are named where a formula would give more clauses than this.
        naming: u32 = [16, 2, 6, 64],
        /// Push existential quantifiers inwards before Skolemizing.
        miniscope: bool = [true, false],
        /// Which symbols that an equation defines are replaced.
        unfold: Unfolding = [constants, none, functions],
        /// Which predicates are removed with their clauses.
        eliminate: Elimination = [pure, none, predicates],
        /// Turn `X != t | C` into `C` with `t` for `X`.
        solve: bool = [true, false],
        /// Remove subsumed clauses, and literals by subsumption resolution.
        subsume: bool = [true, false],
        /// Name each ground term of the goal by a new constant.
        flatten: bool = [false, true],
    }
}

/// The clauses of the statements that `selected` lists, in order.
pub fn prepare(problem: &Problem, selected: &[u32], options: &Preparation) -> ClauseSet {
    prepare_unless_cancelled(problem, selected, options, &Cancellation::default())
        .expect("nobody can cancel it")
}

/// Like [`prepare`], but gives up between formulas and between passes once its race is over.
pub fn prepare_unless_cancelled(
    problem: &Problem,
    selected: &[u32],
    options: &Preparation,
    cancellation: &Cancellation,
) -> Option<ClauseSet> {
    let complete = selected.len() == problem.statements.len() && !has_unstated_axioms(problem);
    let mut derivation = Derivation::new(problem.signature.clone());
    let used = match options.eliminate {
        Elimination::None => selected.to_vec(),
        _ => definitions::without_unused(problem, selected),
    };
    let mut clausifier = Clausifier::new(problem, &mut derivation, options);
    for statement in used {
        if cancellation.is_cancelled() {
            return None;
        }
        clausifier.add_statement(statement as usize);
    }
    let clauses = clausifier.clauses;
    let mut store = store::Store::new(
        ClauseSet {
            derivation,
            clauses,
            complete,
        },
        options.solve,
    );
    unfold::unfold_definitions(&mut store, problem, options.unfold);
    if problem.signature.has_theories() {
        theories::add_theories(&mut store, problem, options);
    } else {
        datatypes::add_laws(&mut store, problem, options);
    }
    elimination::eliminate_predicates(&mut store, options.eliminate.min(Elimination::Pure));
    if cancellation.is_cancelled() {
        return None;
    }
    if options.subsume {
        simplify::remove_subsumed(&mut store);
    }
    if cancellation.is_cancelled() {
        return None;
    }
    elimination::eliminate_predicates(&mut store, options.eliminate);
    if options.flatten {
        flatten::flatten_goals(&mut store);
    }
    let mut set = store.finish();
    equality::separate_distinct_objects(&mut set);
    Some(set)
}

/// Whether a model of the statements might not be a model of what they mean.
pub fn has_unstated_axioms(problem: &Problem) -> bool {
    problem.signature.has_theories() || !datatypes::have_exact_laws(problem)
}

/// Whether it may matter that a numeral differs from another, or from a distinct object. Some users
/// mean that and others do not, so no proof assumes it, and a search that ends shows no model.
pub fn may_equate_numerals(problem: &Problem) -> bool {
    let count = |origin| {
        let symbols = problem.signature.symbols();
        symbols
            .filter(|&symbol| problem.signature[symbol].origin == origin)
            .count()
    };
    let numerals = count(Origin::Numeral);
    let may_differ = numerals > 1 || numerals == 1 && count(Origin::DistinctObject) > 0;
    may_differ && has_equality(problem)
}

pub fn has_equality(problem: &Problem) -> bool {
    let mut found = false;
    for statement in &problem.statements {
        problem
            .terms
            .visit_symbols(statement.formula, |symbol| found |= symbol.is_equality());
    }
    found
}
