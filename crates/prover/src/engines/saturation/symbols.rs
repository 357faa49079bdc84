//! What the input says of each symbol, for orderings and clause weights.

use mep_kernel::logic::{Clause, Terms};

#[derive(Clone, Copy, Default)]
pub(super) struct SymbolFacts {
    pub uses: u32,
    /// Zero for the goal's symbols, and one more for each step of SInE from there.
    pub distance: u32,
}

pub(super) const FARTHEST: u32 = 5;

pub(super) fn symbol_facts(terms: &Terms, clauses: &[Clause], symbols: usize) -> Vec<SymbolFacts> {
    let mut facts = vec![
        SymbolFacts {
            uses: 0,
            distance: FARTHEST
        };
        symbols
    ];
    let mut by_clause = Vec::new();
    for clause in clauses {
        let mut own = Vec::new();
        for literal in &clause.literals {
            terms.visit_symbols(literal.atom, |symbol| own.push(symbol));
        }
        for symbol in &own {
            facts[symbol.index()].uses += 1;
        }
        own.retain(|symbol| !symbol.is_equality());
        by_clause.push(own);
    }
    for distance in 0..FARTHEST {
        for (clause, own) in clauses.iter().zip(&by_clause) {
            let rarest = own
                .iter()
                .map(|symbol| facts[symbol.index()].uses)
                .min()
                .unwrap_or(0);
            let triggers = |fact: SymbolFacts| fact.distance < distance && fact.uses <= 2 * rarest;
            if clause.from_goal || own.iter().any(|symbol| triggers(facts[symbol.index()])) {
                for symbol in own {
                    let fact = &mut facts[symbol.index()];
                    fact.distance = fact.distance.min(distance);
                }
            }
        }
    }
    facts
}

/// The facts with each count up to twice as large, at random. The seed 0 leaves them as they are.
pub(super) fn blurred(facts: &[SymbolFacts], seed: u32) -> Vec<SymbolFacts> {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    let mut facts = facts.to_vec();
    if seed != 0 {
        for fact in &mut facts {
            fact.uses += rng.u32(..=fact.uses);
        }
    }
    facts
}
