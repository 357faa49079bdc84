//! A lexicographic path order (Kamin and Lévy, 1980) in which a function is above those that it calls,
//! and functions on richer datatypes are above those on simpler ones.

use crate::induction::program::Program;
use hashbrown::HashMap;
use mep_base::descend;
use mep_kernel::check::Equation;
use mep_kernel::logic::{Origin, Problem, Sort, Symbol, Term, Terms};

/// Comparing takes exponential time at worst, so past this many steps two terms count as unordered.
const MAX_STEPS: u32 = 20_000;

/// A tier, the depth of the richest sort, whether there is an accumulator, and a place in the order of calls.
type Rank = (u8, u32, bool, u32);

/// By symbol of the problem. Numerals, and then the constants of cases, are below these.
pub struct Precedence(Vec<Rank>);

/// How many datatypes lie within each other in a sort.
fn depth(problem: &Problem, sort: Sort, known: &mut HashMap<Sort, u32>) -> u32 {
    if let Some(&depth) = known.get(&sort) {
        return depth;
    }
    known.insert(sort, 0);
    let constructors = problem.constructors(sort).unwrap_or_default().iter();
    let parts = constructors.flat_map(|&constructor| &problem.signature[constructor].args);
    let deepest = parts
        .map(|&part| 1 + mep_base::deep(|| depth(problem, part, known)))
        .max();
    known.insert(sort, deepest.unwrap_or(0));
    known[&sort]
}

/// Whether a recursive call makes an argument larger.
fn accumulates(terms: &Terms, equation: &Equation) -> bool {
    let mut found = false;
    terms.visit(equation.value, |part| {
        if !part.is_variable() && terms.head(part) == terms.head(equation.call) {
            let mut pairs = terms.args(equation.call).iter().zip(terms.args(part));
            found |= pairs.any(|(&old, &new)| {
                let is_selection = !new.is_variable() && terms.args(new) == [old];
                old != new && !is_selection && terms.contains(new, old)
            });
        }
    });
    found
}

impl Precedence {
    pub fn new(problem: &Problem, program: &Program) -> Self {
        let signature = &problem.signature;
        let mut depths = HashMap::new();
        let rank = |symbol: Symbol| {
            let info = &signature[symbol];
            let constructors = problem.constructors(info.result).unwrap_or_default();
            if constructors.contains(&symbol) {
                return (2, 0, !info.args.is_empty(), 0);
            } else if !matches!(info.origin, Origin::Word | Origin::Definition) {
                return (3, 0, false, 0);
            }
            let sorts = info.args.iter().chain([&info.result]);
            let richest = sorts.map(|&sort| depth(problem, sort, &mut depths)).max();
            (4, richest.unwrap_or(0), false, 0)
        };
        let mut ranks: Vec<Rank> = signature.symbols().map(rank).collect();
        for (place, group) in (1..).zip(&program.groups) {
            let mut highest = (4, 0, false, 0);
            for &symbol in group {
                let mut equations = program.equations[&symbol].iter();
                ranks[symbol.index()].2 = equations.any(|it| accumulates(&program.terms, it));
                let used = program.callees(symbol).chain([symbol]);
                highest = used.map(|it| ranks[it.index()]).fold(highest, Rank::max);
            }
            for symbol in group {
                ranks[symbol.index()] = (4, highest.1, highest.2, place);
            }
        }
        Self(ranks)
    }

    pub fn rank(&self, symbol: Symbol) -> (Rank, Symbol) {
        let rank = match self.0.get(symbol.index()) {
            _ if symbol.is_numeral() => (0, 0, false, 0),
            Some(&rank) => rank,
            None => (1, 0, false, 0),
        };
        (rank, symbol)
    }

    pub fn is_greater(&self, terms: &Terms, one: Term, other: Term) -> bool {
        self.exceeds(terms, one, other, &mut { MAX_STEPS })
    }

    fn exceeds(&self, terms: &Terms, one: Term, other: Term, steps: &mut u32) -> bool {
        if one == other || one.is_variable() || *steps == 0 {
            return false;
        } else if other.is_variable() {
            return terms.contains(one, other);
        }
        *steps -= 1;
        let [own, others] = [one, other].map(|term| terms.args(term));
        let mut exceeds = |one, other| {
            descend(terms.size(one).max(terms.size(other)), || {
                self.exceeds(terms, one, other, steps)
            })
        };
        let mut first = 0;
        if terms.head(one) == terms.head(other) {
            first = own
                .iter()
                .zip(others)
                .take_while(|pair| pair.0 == pair.1)
                .count();
            if exceeds(own[first], others[first]) {
                return others[first + 1..].iter().all(|&part| exceeds(one, part));
            }
            first += 1;
        } else if self.rank(terms.head(one)) > self.rank(terms.head(other)) {
            return others.iter().all(|&part| exceeds(one, part));
        }
        own[first..]
            .iter()
            .any(|&part| part == other || exceeds(part, other))
    }
}
