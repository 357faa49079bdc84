//! The clauses, and the *items* that they share: symbols, and pairs of a symbol and its
//! argument's head. The features are counts, so no symbol's name matters.

use crate::neural::{flag, log, log_count, root};
use hashbrown::HashMap;
use mep_kernel::logic::{Clause, Derivation, Symbol, Terms};

pub(super) const CLAUSE_FEATURES: usize = 20;
pub(super) const ITEM_FEATURES: usize = 16;
pub(super) const KINDS: usize = 4;
/// A random walk from the goal takes so many steps, and each gives a feature.
const STEPS: usize = 3;

/// How an item occurs in a clause.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Occurrence {
    Denied,
    Asserted,
    Function,
    Pair,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    pub clause: u32,
    pub kind: Occurrence,
    pub item: u32,
}

pub struct PremiseGraph {
    pub clauses: Vec<[f32; CLAUSE_FEATURES]>,
    pub items: Vec<[f32; ITEM_FEATURES]>,
    /// By item. None for a pair.
    pub symbols: Vec<Option<Symbol>>,
    /// Sorted.
    pub edges: Vec<Edge>,
    /// By item and kind: the number of edges.
    pub(super) degrees: Vec<[u32; KINDS]>,
}

/// A symbol, and of a pair also its parent and its place there.
type Item = (Symbol, Option<(Symbol, usize)>);

impl PremiseGraph {
    pub fn new(derivation: &Derivation, clauses: &[Clause]) -> Self {
        let (items, edges) = connect(&derivation.terms, clauses);
        let mut degrees = vec![[0; KINDS]; items.len()];
        for edge in &edges {
            degrees[edge.item as usize][edge.kind as usize] += 1;
        }
        let mut graph = Self {
            clauses: Vec::from_iter(clauses.iter().map(|it| shape(&derivation.terms, it))),
            items: Vec::new(),
            symbols: Vec::from_iter(items.iter().map(|it| it.1.is_none().then_some(it.0))),
            edges,
            degrees,
        };
        let size = log_count(clauses.len() as u32);
        for (&item, degrees) in items.iter().zip(&graph.degrees) {
            graph.items.push(describe(derivation, item, degrees, size));
        }
        graph.add_goal_features(clauses, size);
        graph
    }

    /// Which items the goal has, and how often a random walk from it meets each node.
    fn add_goal_features(&mut self, clauses: &[Clause], size: f32) {
        let has_goal = clauses.iter().any(|clause| clause.from_goal);
        let is_start = |clause: &Clause| match has_goal {
            true => clause.from_goal,
            false => clause.literals.iter().all(|literal| !literal.positive),
        };
        let starts = clauses.iter().filter(|clause| is_start(clause)).count();
        let share = clauses.len() as f32 / starts.max(1) as f32;
        let mut visits = Vec::from_iter(clauses.iter().map(|it| flag(is_start(it)) * share));
        let mut sizes = vec![0.0_f32; clauses.len()];
        for edge in &self.edges {
            sizes[edge.clause as usize] += 1.0;
            if is_start(&clauses[edge.clause as usize]) {
                self.items[edge.item as usize][ITEM_FEATURES - STEPS - 1] = 1.0;
            }
        }
        for edge in &self.edges {
            let in_goal = self.items[edge.item as usize][ITEM_FEATURES - STEPS - 1];
            let clause = edge.clause as usize;
            self.clauses[clause][CLAUSE_FEATURES - STEPS - 2] += in_goal / sizes[clause];
        }
        for features in &mut self.clauses {
            features[CLAUSE_FEATURES - STEPS - 1] = size;
        }
        for step in 0..STEPS {
            let mut means = vec![0.0; self.items.len()];
            for edge in &self.edges {
                let clause = edge.clause as usize;
                means[edge.item as usize] += visits[clause] / sizes[clause];
            }
            for (item, mean) in means.iter_mut().enumerate() {
                *mean /= self.degrees[item].iter().sum::<u32>() as f32;
                self.items[item][ITEM_FEATURES - STEPS + step] = log(*mean + 1e-3);
            }
            visits.fill(0.0);
            for edge in &self.edges {
                visits[edge.clause as usize] += means[edge.item as usize];
            }
            for (features, visit) in self.clauses.iter_mut().zip(&visits) {
                features[CLAUSE_FEATURES - STEPS + step] = log(visit + 1e-2);
            }
        }
    }
}

fn connect(terms: &Terms, clauses: &[Clause]) -> (Vec<Item>, Vec<Edge>) {
    let mut items = Vec::new();
    let mut numbers = HashMap::<Item, u32>::new();
    let mut edges = Vec::new();
    let mut own = Vec::new();
    for (clause, Clause { literals, .. }) in (0..).zip(clauses) {
        let mut add = |item: Item, kind| {
            let item = *numbers.entry(item).or_insert_with(|| {
                items.push(item);
                items.len() as u32 - 1
            });
            own.push(Edge { clause, kind, item });
        };
        for literal in literals {
            terms.visit(literal.atom, |part| {
                if part.is_variable() {
                    return;
                }
                let head = terms.head(part);
                let kind = match (part == literal.atom, literal.positive) {
                    (true, false) => Occurrence::Denied,
                    (true, true) => Occurrence::Asserted,
                    (false, _) => Occurrence::Function,
                };
                add((head, None), kind);
                for (place, &arg) in terms.args(part).iter().enumerate() {
                    if !arg.is_variable() {
                        let place = if head.is_equality() { 0 } else { place };
                        add((terms.head(arg), Some((head, place))), Occurrence::Pair);
                    }
                }
            });
        }
        own.sort_unstable();
        own.dedup();
        edges.append(&mut own);
    }
    (items, edges)
}

/// The features that are about the goal are left at zero.
fn shape(terms: &Terms, clause: &Clause) -> [f32; CLAUSE_FEATURES] {
    // All by sign.
    let mut atoms = [0; 2];
    let mut equations = [0; 2];
    let mut sizes = [0_u32; 2];
    let mut variables = [0; 2];
    let mut occurrences = 0;
    let mut naked_variables = 0;
    for literal in &clause.literals {
        let sign = usize::from(literal.positive);
        match terms.sides(literal.atom) {
            Some([left, right]) => {
                equations[sign] += 1;
                naked_variables += u32::from(left.is_variable()) + u32::from(right.is_variable());
            }
            None => atoms[sign] += 1,
        }
        sizes[sign] = sizes[sign].saturating_add(terms.size(literal.atom));
        variables[sign] |= terms.variable_mask(literal.atom);
        terms.visit(literal.atom, |part| {
            occurrences += u32::from(part.is_variable())
        });
    }
    let own = [
        flag(clause.from_goal),
        flag(clause.literals.len() == 1),
        flag(clause.variables == 0),
        log_count(atoms[0]),
        log_count(atoms[1]),
        log_count(equations[0]),
        log_count(equations[1]),
        log_count(sizes[0]),
        log_count(sizes[1]),
        log_count(clause.variables),
        root((variables[1] & !variables[0]).count_ones()),
        root((variables[0] & !variables[1]).count_ones()),
        occurrences as f32 / (sizes[0] as f32 + sizes[1] as f32 + 1.0),
        log_count(occurrences) - log_count(clause.variables),
        log_count(naked_variables),
    ];
    std::array::from_fn(|place| own.get(place).copied().unwrap_or_default())
}

/// The features that are about the goal are left at zero.
fn describe(
    derivation: &Derivation,
    (symbol, parent): Item,
    degrees: &[u32; KINDS],
    size: f32,
) -> [f32; ITEM_FEATURES] {
    let signature = &derivation.signature;
    let arity = signature[symbol].args.len() as u32;
    let own = [
        flag(parent.is_some()),
        flag(parent.is_some_and(|it| it.0 == symbol)),
        flag(parent.map_or(symbol, |it| it.0).is_equality()),
        flag(signature.is_introduced(symbol)),
        flag(arity == 0),
        flag(arity == 1),
        log_count(arity),
        log_count(degrees[0]),
        log_count(degrees[1]),
        log_count(degrees[2]),
        log_count(degrees[3]),
        size,
    ];
    std::array::from_fn(|place| own.get(place).copied().unwrap_or_default())
}
