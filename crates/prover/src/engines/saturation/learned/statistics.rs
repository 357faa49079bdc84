//! What the input and the given clauses say of symbols, terms and literals.

use super::history::History;
use crate::engines::saturation::clauses::{Kept, Leaves};
use crate::engines::saturation::symbols::SymbolFacts;
use crate::neural::{flag, log};
use crate::prepare::PremiseCosts;
use mep_base::{descend, grown};
use mep_kernel::logic::{Clause, Derivation, Literal, Rule, Signature, Symbol, Term, Terms};

/// Keeps the lanes from overflowing.
pub(super) const MAX_SIZE: u32 = 4_000;

#[derive(Clone, Copy, Default)]
struct SymbolCounts {
    /// In 16 bits each: is in the goal, distance from it, is introduced, rarity, is a constant, is one of the goal's,
    /// the logarithm of `given`, and is in a given unit that descends from the goal.
    lanes: [u16; 8],
    /// One of the low 8 bits for its distance, and one of the others for itself.
    bits: u64,
    /// Its occurrences in the given clauses.
    given: u32,
    cost: f32,
}

impl SymbolCounts {
    /// `commonest` is the most uses that any symbol has in the input.
    fn new(signature: &Signature, symbol: Symbol, fact: SymbolFacts, commonest: u32) -> Self {
        if symbol.is_equality() {
            return Self::default();
        }
        let is_goal = fact.distance == 0;
        // Numerals are counted under negation, which has no arguments either.
        let is_constant = signature[symbol].args.is_empty();
        let rarity = (commonest / fact.uses.max(1)).max(1).ilog2().min(8);
        let lanes = [
            is_goal.into(),
            fact.distance,
            signature.is_introduced(symbol).into(),
            rarity,
            is_constant.into(),
            (is_goal && is_constant).into(),
            0,
            0,
        ];
        Self {
            lanes: lanes.map(|count| count as u16),
            bits: 1 << fact.distance | 256 << (symbol.index() % 56),
            given: 0,
            cost: 0.0,
        }
    }
}

/// The logarithm of the number of clauses, and the shares of unit, non-Horn and equational ones.
fn problem_features(terms: &Terms, clauses: &[Clause]) -> [f32; 4] {
    let share = |test: &dyn Fn(&[Literal]) -> bool| {
        let count = clauses
            .iter()
            .filter(|clause| test(&clause.literals))
            .count();
        count as f32 / clauses.len().max(1) as f32
    };
    let is_equation = |literal: &Literal| terms.head(literal.atom).is_equality();
    [
        log(clauses.len() as f32 + 1.0),
        share(&|literals| literals.len() == 1),
        share(&|literals| literals.iter().filter(|literal| literal.positive).count() > 1),
        share(&|literals| literals.iter().any(is_equation)),
    ]
}

/// By step: whether it rests on theories alone.
fn theory_steps(derivation: &Derivation) -> Vec<bool> {
    let mut is_theory = Vec::new();
    if derivation.signature.has_theories() {
        for step in &derivation.steps {
            let is_own = matches!(step.rule, Rule::Input(_) | Rule::Define);
            let parents = step.rule.parents();
            is_theory.push(!is_own && parents.iter().all(|parent| is_theory[parent.index()]));
        }
    }
    is_theory
}

pub(in crate::engines::saturation) struct Statistics {
    symbols: Vec<SymbolCounts>,
    /// A Bloom filter of the goal's pairs of a symbol and its argument's head.
    goal_shapes: [u64; 32],
    /// By term.
    in_goal: Vec<bool>,
    /// By key: the logarithm of the number of input literals, and whether the goal has one.
    pub(super) literals: Vec<(f32, bool)>,
    pub(super) problem: [f32; 4],
    /// By term: whether a given negative unit that descends from the goal has it.
    in_subgoal: Vec<bool>,
    pub(super) history: History,
    /// By step of the input. It is empty if the problem has no theories.
    theory_steps: Vec<bool>,
    /// By input clause. It is empty if nothing needs them.
    pub(super) costs: Vec<f32>,
}

/// What one walk over a clause finds.
#[derive(Default)]
pub(super) struct TermCounts {
    pub lanes: [u16; 8],
    pub bits: u64,
    pub variables: u32,
    /// Masks of the variables that occur, and of those that occur again.
    pub once: u32,
    pub twice: u32,
    pub new_terms: u32,
    pub goal_terms: u32,
    pub goal_shapes: u32,
    pub subgoal_terms: u32,
    /// A Bloom filter of the subterms.
    pub terms: u64,
    pub largest_known: u32,
    pub depth: u32,
    pub known_terms: usize,
    /// The sum of the symbols' costs, and the greatest.
    pub cost: f32,
    pub most_cost: f32,
}

fn shape(parent: Symbol, child: Symbol) -> (usize, u64) {
    let hash = ((parent.index() * 1021 + child.hash_word() as usize) as u64)
        .wrapping_mul(0x9E37_79B9_7F4A_7C15)
        >> 53;
    (hash as usize / 64, 1 << (hash % 64))
}

impl Statistics {
    pub fn new(
        derivation: &Derivation,
        clauses: &[Clause],
        facts: &[SymbolFacts],
        costs: Option<PremiseCosts>,
    ) -> Self {
        let Derivation {
            signature, terms, ..
        } = derivation;
        let commonest = facts.iter().map(|fact| fact.uses).max().unwrap_or(0);
        let symbols = signature
            .symbols()
            .map(|symbol| SymbolCounts::new(signature, symbol, facts[symbol.index()], commonest));
        let mut statistics = Self {
            symbols: symbols.collect(),
            goal_shapes: [0; 32],
            in_goal: Vec::new(),
            literals: vec![(1.0, false); 2 * signature.count()],
            problem: problem_features(terms, clauses),
            in_subgoal: Vec::new(),
            history: History::default(),
            theory_steps: theory_steps(derivation),
            costs: Vec::new(),
        };
        if let Some(costs) = costs {
            for (counts, cost) in statistics.symbols.iter_mut().zip(costs.symbols) {
                counts.cost = cost;
            }
            statistics.costs = costs.clauses;
        }
        for clause in clauses {
            for &literal in &clause.literals {
                statistics.note(terms, literal, clause.from_goal);
            }
        }
        for (count, _) in &mut statistics.literals {
            *count = log(*count);
        }
        statistics
    }

    fn note(&mut self, terms: &Terms, literal: Literal, from_goal: bool) {
        let (count, is_in_goal) = &mut self.literals[literal.key(terms)];
        *count += 1.0;
        *is_in_goal |= from_goal;
        if !from_goal {
            return;
        }
        terms.visit(literal.atom, |part| {
            if part.is_variable() {
                return;
            }
            for &arg in terms.args(part) {
                *grown(&mut self.in_goal, part.index()) = true;
                if !arg.is_variable() {
                    let (word, bit) = shape(terms.head(part), terms.head(arg));
                    self.goal_shapes[word] |= bit;
                }
            }
        });
    }

    /// The leaves of the input clause with this number.
    pub fn leaf(&self, terms: &Terms, clause: &Clause, number: usize) -> Leaves {
        let mut distance = 0;
        for literal in &clause.literals {
            terms.visit_symbols(literal.atom, |symbol| {
                distance = distance.max(self.symbols[symbol.index()].lanes[1])
            });
        }
        let cost = self.costs.get(number).copied().unwrap_or_default();
        Leaves {
            all: 1.0,
            from_goal: flag(clause.from_goal),
            theory: flag(self.theory_steps.get(clause.step.index()) == Some(&true)),
            distance: distance.into(),
            peak: 0,
            cost,
            most_cost: cost,
            distinct_cost: cost,
            set: 1 << (number % 64),
        }
    }

    pub fn note_given(&mut self, terms: &Terms, clause: &Kept) {
        let is_unit = clause.literals.len() == 1;
        let mut bits = 0;
        for literal in &clause.literals {
            terms.visit(literal.atom, |part| {
                if part.is_variable() || terms.head(part).is_equality() {
                    return;
                }
                let counts = &mut self.symbols[terms.head(part).index()];
                counts.given = counts.given.saturating_add(1);
                counts.lanes[6] = (counts.given.ilog2() + 1).min(15) as u16;
                counts.lanes[7] |= u16::from(is_unit && clause.from_goal);
                bits |= counts.bits;
                if is_unit && clause.from_goal && !literal.positive {
                    *grown(&mut self.in_subgoal, part.index()) = true;
                }
            });
        }
        let history = &mut self.history;
        history.given.add(bits);
        history.usual_size += (clause.size.min(MAX_SIZE) as f32 - history.usual_size) / 16.0;
        for eligible in &clause.eligible {
            history.note_eligible(terms, clause.literals[eligible.literal as usize], is_unit);
        }
    }

    pub(super) fn walk(&self, terms: &Terms, term: Term, depth: u32, found: &mut TermCounts) {
        let head = terms.head(term);
        let counts = &self.symbols[head.index()];
        found.lanes = std::array::from_fn(|lane| found.lanes[lane] + counts.lanes[lane]);
        found.bits |= counts.bits;
        found.cost += counts.cost;
        found.most_cost = found.most_cost.max(counts.cost);
        found.depth = found.depth.max(depth);
        found.new_terms += u32::from(term.index() >= found.known_terms);
        found.goal_terms += u32::from(self.in_goal.get(term.index()) == Some(&true));
        found.subgoal_terms += u32::from(self.in_subgoal.get(term.index()) == Some(&true));
        found.terms |= 1 << (term.index() % 64);
        if term.index() < found.known_terms {
            found.largest_known = found.largest_known.max(terms.size(term));
        }
        for &arg in terms.args(term) {
            if arg.is_variable() {
                found.variables += 1;
                found.twice |= found.once & terms.variable_mask(arg);
                found.once |= terms.variable_mask(arg);
            } else {
                let (word, bit) = shape(head, terms.head(arg));
                found.goal_shapes += u32::from(self.goal_shapes[word] & bit != 0);
                descend(terms.size(arg), || self.walk(terms, arg, depth + 1, found));
            }
        }
    }
}
