//! A clause's features. They are counts of shape and origin, so no symbol's name matters.

use super::history::History;
use super::statistics::{MAX_SIZE, Statistics, TermCounts};
use super::{FEATURES, FIRST_COST, Features};
use crate::engines::saturation::clauses::{Conclusion, Kept, KeptClauses, Leaves, Recipe};
use crate::engines::saturation::selection::is_sort_guard;
use crate::engines::saturation::store::Store;
use crate::neural::{flag, log, log_count, root};
use crate::terms::only_difference;
use mep_kernel::logic::{Derivation, Literal, Symbol, Terms};

/// What is counted literal by literal.
#[derive(Default)]
struct Shape {
    /// By sign.
    sizes: [u32; 2],
    variables: [u32; 2],
    /// By sign, and then again for equations.
    kinds: [u32; 4],
    largest: u32,
    ground: u32,
    known: u32,
    smaller_sides: u32,
    naked_variables: u32,
    meet_goal: u32,
    partners: f32,
    most_partners: f32,
    /// Negative literals that no active unit could resolve.
    unresolvable: u32,
    active_partners: f32,
    active_units: f32,
    /// Equations.
    same_heads: u32,
    same_variables: u32,
}

impl Shape {
    fn add(
        &mut self,
        terms: &Terms,
        statistics: &Statistics,
        literal: Literal,
        known_terms: usize,
    ) {
        let size = terms.size(literal.atom);
        let sign = usize::from(literal.positive);
        let sides = terms.sides(literal.atom);
        let (partners, meets_goal) = statistics.literals[literal.key(terms) ^ 1];
        self.sizes[sign] += size;
        self.variables[sign] |= terms.variable_mask(literal.atom);
        self.kinds[sign + 2 * usize::from(sides.is_some())] += 1;
        self.largest = self.largest.max(size);
        self.ground += u32::from(literal.atom.is_ground());
        self.known += u32::from(literal.atom.index() < known_terms);
        self.smaller_sides +=
            sides.map_or(0, |[left, right]| terms.size(left).min(terms.size(right)));
        self.naked_variables +=
            u32::from(sides.is_some_and(|[left, right]| left.is_variable() || right.is_variable()));
        self.meet_goal += u32::from(meets_goal);
        self.partners += partners;
        let own = statistics.history.active_counts(literal.key(terms));
        let opposite = statistics.history.active_counts(literal.key(terms) ^ 1);
        self.unresolvable += u32::from(!literal.positive && opposite.units == 0);
        self.active_partners += log_count(opposite.eligible);
        self.active_units += log_count(own.units);
        if let Some([left, right]) =
            sides.filter(|sides| !sides[0].is_variable() && !sides[1].is_variable())
        {
            self.same_heads += u32::from(terms.head(left) == terms.head(right));
            self.same_variables +=
                u32::from(terms.variable_mask(left) == terms.variable_mask(right));
        }
        self.most_partners = self.most_partners.max(partners);
    }
}

/// What is counted over a whole clause.
struct ClauseCounts {
    size: u32,
    literals: usize,
    shape: Shape,
    symbols: TermCounts,
}

impl ClauseCounts {
    #[inline]
    fn new(
        terms: &Terms,
        statistics: &Statistics,
        literals: &[Literal],
        known_terms: usize,
    ) -> Self {
        let mut counts = Self {
            size: 0,
            literals: literals.len(),
            shape: Shape::default(),
            symbols: TermCounts {
                known_terms,
                ..TermCounts::default()
            },
        };
        for &literal in literals {
            counts.size += terms.size(literal.atom).min(MAX_SIZE);
            if counts.size >= MAX_SIZE {
                break;
            }
            statistics.walk(terms, literal.atom, 1, &mut counts.symbols);
            counts.shape.add(terms, statistics, literal, known_terms);
        }
        counts
    }

    fn per_symbol(&self) -> f32 {
        1.0 / self.size.max(1) as f32
    }

    fn per_literal(&self) -> f32 {
        1.0 / self.literals.max(1) as f32
    }

    fn lane(&self, lane: usize) -> f32 {
        f32::from(self.symbols.lanes[lane]) * self.per_symbol()
    }
}

/// The trained networks depend on the order of the features. The terms before `known_terms` are
/// those of the kept clauses.
pub(in crate::engines::saturation) fn features(
    statistics: &mut Statistics,
    store: &Store,
    recipe: Recipe,
    conclusion: &Conclusion,
    known_terms: usize,
    selects_any_literal: bool,
) -> Features {
    let terms = &store.derivation.terms;
    let counts = ClauseCounts::new(terms, statistics, &conclusion.literals, known_terms);
    let mut features = [0.0; FEATURES];
    features[..32].copy_from_slice(&shape_features(&counts));
    features[32..38].copy_from_slice(&ancestry_features(conclusion, counts.size));
    features[38..52].copy_from_slice(&inference_features(store, recipe));
    features[52..56].copy_from_slice(&statistics.problem);
    let history = &mut statistics.history;
    let search = search_features(history, &store.kept, recipe, conclusion.leaves, &counts);
    features[56..79].copy_from_slice(&search);
    features[79] = flag(selects_any_literal);
    if store.derivation.signature.has_theories() {
        features[80..86].copy_from_slice(&theory_features(store, recipe, conclusion, &counts));
    }
    if !statistics.costs.is_empty() {
        features[86..FIRST_COST]
            .copy_from_slice(&further_features(store, recipe, conclusion, &counts));
        features[FIRST_COST..].copy_from_slice(&cost_features(
            store,
            recipe,
            conclusion.leaves,
            &counts,
        ));
    }
    features
}

#[inline]
fn further_features(
    store: &Store,
    recipe: Recipe,
    conclusion: &Conclusion,
    counts: &ClauseCounts,
) -> [f32; 6] {
    let terms = &store.derivation.terms;
    let mut guards = 0;
    let mut most_general = 0;
    // Of the equations: what is left of the sides without their common context.
    let mut differences = 0_u32;
    let mut imbalance = 0_u32;
    for &literal in &conclusion.literals {
        guards += u32::from(is_sort_guard(terms, literal));
        most_general += u32::from(terms.args(literal.atom).iter().all(|it| it.is_variable()));
        if let Some(mut sides) = terms.sides(literal.atom).filter(|_| counts.size < MAX_SIZE) {
            while let Some(place) = only_difference(terms, sides) {
                sides = sides.map(|side| terms.args(side)[place]);
            }
            let [left, right] = sides.map(|side| terms.size(side));
            differences += left + right;
            imbalance += left.abs_diff(right);
        }
    }
    let [one, other] = recipe.parents();
    [
        root(guards),
        root(most_general),
        differences as f32 * counts.per_symbol(),
        imbalance as f32 * counts.per_symbol(),
        log_count(store.kept[one.min(other)].kept_children),
        log_count(store.kept[one.max(other)].kept_children),
    ]
}

#[inline]
fn cost_features(store: &Store, recipe: Recipe, leaves: Leaves, counts: &ClauseCounts) -> [f32; 6] {
    let parents = recipe.parents().map(|parent| store.kept[parent].leaves);
    let inherited = parents[0].distinct_cost.max(parents[1].distinct_cost);
    [
        leaves.cost / leaves.all,
        leaves.most_cost,
        log(leaves.distinct_cost + 1.0),
        log((leaves.distinct_cost - inherited).max(0.0) + 1.0),
        counts.symbols.cost * counts.per_symbol(),
        counts.symbols.most_cost,
    ]
}

fn theory_features(
    store: &Store,
    recipe: Recipe,
    conclusion: &Conclusion,
    counts: &ClauseCounts,
) -> [f32; 6] {
    let Derivation {
        signature, terms, ..
    } = &store.derivation;
    let is_operator =
        |symbol: Symbol| !symbol.is_numeral() && signature.operator_of(symbol).is_some();
    let mut comparisons = 0;
    let mut operators = 0;
    let mut numerals = 0;
    for literal in conclusion
        .literals
        .iter()
        .filter(|_| counts.size < MAX_SIZE)
    {
        comparisons += u32::from(is_operator(terms.head(literal.atom)));
        terms.visit_symbols(literal.atom, |symbol| {
            operators += u32::from(is_operator(symbol));
            numerals += u32::from(symbol.is_numeral());
        });
    }
    [
        conclusion.leaves.theory / conclusion.leaves.all,
        flag(matches!(recipe, Recipe::Chaining { .. })),
        flag(matches!(recipe, Recipe::Trichotomy(_))),
        comparisons as f32 * counts.per_literal(),
        operators as f32 * counts.per_symbol(),
        root(numerals),
    ]
}

#[inline]
fn shape_features(counts: &ClauseCounts) -> [f32; 32] {
    let ClauseCounts { shape, symbols, .. } = counts;
    let per_symbol = counts.per_symbol();
    let per_literal = counts.per_literal();
    [
        root(counts.size),
        root(shape.sizes[1]),
        root(shape.largest),
        root(shape.smaller_sides),
        root(symbols.depth),
        root(shape.kinds[0]),
        root(shape.kinds[1]),
        root(shape.kinds[2]),
        root(shape.kinds[3]),
        flag(counts.literals == 1),
        root(symbols.once.count_ones()),
        root((symbols.once & !symbols.twice).count_ones()),
        root((shape.variables[1] & !shape.variables[0]).count_ones()),
        root((shape.variables[0] & !shape.variables[1]).count_ones()),
        symbols.variables as f32 * per_symbol,
        root(shape.naked_variables),
        shape.ground as f32 * per_literal,
        shape.known as f32 * per_literal,
        shape.meet_goal as f32 * per_literal,
        shape.partners * per_literal,
        shape.most_partners,
        counts.lane(0),
        counts.lane(1),
        counts.lane(2),
        counts.lane(3),
        counts.lane(4),
        counts.lane(5),
        (symbols.bits as u8 | 1).ilog2() as f32,
        root((symbols.bits >> 8).count_ones()),
        root(symbols.new_terms),
        root(symbols.goal_terms),
        symbols.goal_shapes as f32 * per_symbol,
    ]
}

#[inline]
fn ancestry_features(conclusion: &Conclusion, size: u32) -> [f32; 6] {
    [
        root(conclusion.raw_size.saturating_sub(size)),
        root(conclusion.level),
        flag(conclusion.from_goal),
        conclusion.leaves.from_goal / conclusion.leaves.all,
        log(conclusion.leaves.all).min(20.0),
        log(conclusion.leaves.from_goal + 1.0).min(20.0),
    ]
}

#[inline]
fn inference_features(store: &Store, recipe: Recipe) -> [f32; 14] {
    let terms = &store.derivation.terms;
    let parents = recipe.parents().map(|parent| &store.kept[parent]);
    let count_parents = |test: fn(&Kept) -> bool| flag(test(parents[0])) + flag(test(parents[1]));
    [
        root(parents[0].size.min(parents[1].size)),
        root(parents[0].size.max(parents[1].size)),
        root(parents[0].level.min(parents[1].level)),
        log((parents[0].children.min(parents[1].children) + 1) as f32),
        log((parents[0].children.max(parents[1].children) + 1) as f32),
        count_parents(|parent| parent.literals.len() == 1),
        count_parents(|parent| parent.level == 0),
        count_parents(|parent| parent.variables == 0),
        count_parents(|parent| parent.from_goal),
        root((parents[0].assertions.len() + parents[1].assertions.len()) as u32),
        flag(matches!(recipe, Recipe::Copy(_) | Recipe::Waiting(_))),
        flag(matches!(recipe, Recipe::Superposition { .. })),
        flag(matches!(
            recipe,
            Recipe::Resolution(..) | Recipe::Chaining { .. }
        )),
        flag(matches!(recipe, Recipe::Superposition { target, .. } if terms.size(target) == 1)),
    ]
}

/// How the clause compares with those that the search has seen, among which it counts from now on.
#[inline]
fn search_features(
    history: &mut History,
    kept: &KeptClauses,
    recipe: Recipe,
    leaves: Leaves,
    counts: &ClauseCounts,
) -> [f32; 23] {
    let ClauseCounts { shape, symbols, .. } = counts;
    let per_symbol = counts.per_symbol();
    let per_literal = counts.per_literal();
    let [one, other] = recipe.parents();
    let older = one.min(other);
    let newer = one.max(other);
    let most = |count: fn(&Kept) -> u32| count(&kept[one]).max(count(&kept[other]));
    let size_and_variables = u64::from(counts.size << 12 | symbols.variables);
    let similarity = symbols.bits.wrapping_mul(size_and_variables * 2 + 1);
    [
        log_count(kept.count()),
        older as f32 / kept.count() as f32,
        log_count(counts.size) - log(history.usual_size + 1.0),
        root(symbols.terms.count_ones()),
        symbols.terms.count_ones() as f32 * per_symbol,
        root(symbols.subgoal_terms),
        symbols.largest_known as f32 * per_symbol,
        counts.lane(6),
        counts.lane(7),
        log_count(history.given.get(symbols.bits)),
        log_count(history.queued.add(symbols.bits)),
        log_count(history.similar.add(similarity)),
        log_count(history.ancestries.add(leaves.set)),
        root(leaves.set.count_ones()),
        leaves.distance / leaves.all,
        root(leaves.peak.min(MAX_SIZE)),
        log_count(kept[newer].backward_simplifications),
        log_count(most(|parent| parent.forward_simplifications.get())),
        root(most(|parent| parent.literals.len() as u32)),
        root(shape.unresolvable),
        shape.active_partners * per_literal,
        shape.active_units * per_literal,
        root(shape.same_heads) - root(shape.same_variables) / 2.0,
    ]
}
