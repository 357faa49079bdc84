//! A clause's features. They are counts of shape and origin, so no symbol's name matters.

use super::Features;
use crate::logic::{Clause, Literal, Signature, Symbol, Term, Terms};
use crate::saturate::Saturation;
use crate::saturate::clauses::{Conclusion, Kept, Recipe};
use crate::saturate::symbols::SymbolFacts;
use crate::search::{descend, grown};

/// Keeps the lanes from overflowing.
const MAX_SIZE: u32 = 4_000;

#[derive(Clone, Copy, Default)]
struct SymbolCounts {
    /// In 16 bits each: is in the goal, distance from it, is introduced, rarity, is a constant, is one of the goal's.
    lanes: [u16; 8],
    /// One of the low 8 bits for its distance, and one of the others for itself.
    bits: u64,
}

/// What the input says of symbols, terms and literals.
pub(in crate::saturate) struct Census {
    symbols: Vec<SymbolCounts>,
    /// A Bloom filter of the goal's pairs of a symbol and its argument's head.
    goal_shapes: [u64; 32],
    /// By term.
    in_goal: Vec<bool>,
    /// By key: the logarithm of the number of input literals, and whether the goal has one.
    literals: Vec<(f32, bool)>,
    problem: [f32; 4],
}

/// What one walk over a clause finds.
#[derive(Default)]
struct Tally {
    lanes: [u16; 8],
    bits: u64,
    variables: u32,
    /// Masks of the variables that occur, and of those that occur again.
    once: u32,
    twice: u32,
    new_terms: u32,
    goal_terms: u32,
    goal_shapes: u32,
    depth: u32,
    known_terms: usize,
}

fn shape(parent: Symbol, child: Symbol) -> (usize, u64) {
    let hash = ((parent.index() * 1021 + child.index()) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 53;
    (hash as usize / 64, 1 << (hash % 64))
}

/// Near enough to the binary logarithm, for numbers from one on.
fn log(number: f32) -> f32 {
    number.to_bits() as f32 / (1 << 23) as f32 - 127.0
}

fn root(count: u32) -> f32 {
    (count as f32).sqrt()
}

fn flag(holds: bool) -> f32 {
    u8::from(holds).into()
}

impl Census {
    pub fn new(signature: &Signature, terms: &Terms, clauses: &[Clause], facts: &[SymbolFacts]) -> Self {
        let commonest = facts.iter().map(|fact| fact.uses).max().unwrap_or(0);
        let counts = |(symbol, fact): (Symbol, &SymbolFacts)| {
            let (is_goal, is_constant) = (fact.distance == 0, signature[symbol].args.is_empty());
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
            let counts = SymbolCounts {
                lanes: lanes.map(|count| count as u16),
                bits: 1 << fact.distance | 256 << (symbol.index() % 56),
            };
            if symbol.is_equality() { SymbolCounts::default() } else { counts }
        };
        let share = |test: &dyn Fn(&Clause) -> bool| {
            clauses.iter().filter(|clause| test(clause)).count() as f32 / clauses.len().max(1) as f32
        };
        let problem = [
            log(clauses.len() as f32 + 1.0),
            share(&|clause| clause.literals.len() == 1),
            share(&|clause| clause.literals.iter().filter(|literal| literal.positive).count() > 1),
            share(&|clause| clause.literals.iter().any(|literal| terms.head(literal.atom).is_equality())),
        ];
        let (symbols, literals) =
            (signature.symbols().zip(facts).map(counts).collect(), vec![(1.0, false); 2 * signature.count()]);
        let mut census = Self { symbols, goal_shapes: [0; 32], in_goal: Vec::new(), literals, problem };
        clauses.iter().for_each(|clause| {
            clause.literals.iter().for_each(|&literal| census.note(terms, literal, clause.from_goal))
        });
        census.literals.iter_mut().for_each(|(count, _)| *count = log(*count));
        census
    }

    fn note(&mut self, terms: &Terms, literal: Literal, from_goal: bool) {
        let (count, is_in_goal) = &mut self.literals[literal.key(terms)];
        (*count, *is_in_goal) = (*count + 1.0, *is_in_goal || from_goal);
        if !from_goal {
            return;
        }
        terms.visit(literal.atom, |part| {
            for &arg in if part.is_variable() { &[] } else { terms.args(part) } {
                *grown(&mut self.in_goal, part.index()) = true;
                if !arg.is_variable() {
                    let (word, bit) = shape(terms.head(part), terms.head(arg));
                    self.goal_shapes[word] |= bit;
                }
            }
        });
    }

    fn walk(&self, terms: &Terms, term: Term, depth: u32, tally: &mut Tally) {
        let head = terms.head(term);
        let counts = &self.symbols[head.index()];
        tally.lanes = std::array::from_fn(|lane| tally.lanes[lane] + counts.lanes[lane]);
        tally.bits |= counts.bits;
        tally.depth = tally.depth.max(depth);
        tally.new_terms += u32::from(term.index() >= tally.known_terms);
        tally.goal_terms += u32::from(self.in_goal.get(term.index()) == Some(&true));
        for &arg in terms.args(term) {
            if arg.is_variable() {
                tally.variables += 1;
                tally.twice |= tally.once & terms.variable_mask(arg);
                tally.once |= terms.variable_mask(arg);
            } else {
                let (word, bit) = shape(head, terms.head(arg));
                tally.goal_shapes += u32::from(self.goal_shapes[word] & bit != 0);
                descend(terms.size(arg), || self.walk(terms, arg, depth + 1, tally));
            }
        }
    }
}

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
}

impl Shape {
    fn add(&mut self, terms: &Terms, census: &Census, literal: Literal, known_terms: usize) {
        let (size, sign, sides) = (terms.size(literal.atom), usize::from(literal.positive), terms.sides(literal.atom));
        let (partners, meets_goal) = census.literals[literal.key(terms) ^ 1];
        self.sizes[sign] += size;
        self.variables[sign] |= terms.variable_mask(literal.atom);
        self.kinds[sign + 2 * usize::from(sides.is_some())] += 1;
        self.largest = self.largest.max(size);
        self.ground += u32::from(literal.atom.is_ground());
        self.known += u32::from(literal.atom.index() < known_terms);
        self.smaller_sides += sides.map_or(0, |[left, right]| terms.size(left).min(terms.size(right)));
        self.naked_variables += u32::from(sides.is_some_and(|[left, right]| left.is_variable() || right.is_variable()));
        self.meet_goal += u32::from(meets_goal);
        self.partners += partners;
        self.most_partners = self.most_partners.max(partners);
    }
}

impl Saturation {
    /// The terms before `known_terms` are those of the kept clauses.
    pub(in crate::saturate) fn features(
        &self,
        recipe: Recipe,
        conclusion: &Conclusion,
        known_terms: usize,
    ) -> Features {
        let (terms, literals) = (&self.derivation.terms, &conclusion.literals);
        let (mut tally, mut shape, mut size) = (Tally { known_terms, ..Tally::default() }, Shape::default(), 0);
        for &literal in literals {
            size += terms.size(literal.atom).min(MAX_SIZE);
            if size >= MAX_SIZE {
                break;
            }
            self.census.walk(terms, literal.atom, 1, &mut tally);
            shape.add(terms, &self.census, literal, known_terms);
        }
        let ids = recipe.parents();
        let parents = ids.map(|parent| &self.kept[parent as usize]);
        let count_parents = |test: fn(&Kept) -> bool| flag(test(parents[0])) + flag(test(parents[1]));
        let (per_symbol, per_literal) = (1.0 / size.max(1) as f32, 1.0 / literals.len().max(1) as f32);
        let lane = |lane: usize| f32::from(tally.lanes[lane]) * per_symbol;
        let [clauses, units, non_horn, equational] = self.census.problem;
        [
            root(size),
            root(shape.sizes[1]),
            root(shape.largest),
            root(shape.smaller_sides),
            root(tally.depth),
            root(shape.kinds[0]),
            root(shape.kinds[1]),
            root(shape.kinds[2]),
            root(shape.kinds[3]),
            flag(literals.len() == 1),
            root(tally.once.count_ones()),
            root((tally.once & !tally.twice).count_ones()),
            root((shape.variables[1] & !shape.variables[0]).count_ones()),
            root((shape.variables[0] & !shape.variables[1]).count_ones()),
            tally.variables as f32 * per_symbol,
            root(shape.naked_variables),
            shape.ground as f32 * per_literal,
            shape.known as f32 * per_literal,
            shape.meet_goal as f32 * per_literal,
            shape.partners * per_literal,
            shape.most_partners,
            lane(0),
            lane(1),
            lane(2),
            lane(3),
            lane(4),
            lane(5),
            (tally.bits as u8 | 1).ilog2() as f32,
            root((tally.bits >> 8).count_ones()),
            root(tally.new_terms),
            root(tally.goal_terms),
            tally.goal_shapes as f32 * per_symbol,
            root(conclusion.raw_size.saturating_sub(size)),
            root(conclusion.level),
            flag(conclusion.from_goal),
            conclusion.leaves.from_goal / conclusion.leaves.all,
            log(conclusion.leaves.all).min(20.0),
            log(conclusion.leaves.from_goal + 1.0).min(20.0),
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
            flag(matches!(recipe, Recipe::Resolution(..))),
            flag(matches!(recipe, Recipe::Superposition { target, .. } if terms.size(target) == 1)),
            clauses,
            units,
            non_horn,
            equational,
        ]
    }
}
