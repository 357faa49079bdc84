//! The clauses that simplify others, and their indexes.

mod ac;
mod arithmetic;
mod backward;
mod forward;
mod guards;
mod joinability;
mod rewrite;

pub(super) use rewrite::rewrite_rules;

use super::clauses::ClauseId;
use super::options::SaturationOptions;
use super::store::Store;
use crate::terms::arithmetic::NormalForms;
use crate::terms::{DiscriminationTree, FingerprintIndex, Matcher, Subsumer, SubsumptionIndex};
use ac::AcSymbols;
use guards::Guards;
use mep_kernel::logic::{Literal, Term, Terms};
use rewrite::{RewriteRule, Rules};

#[derive(Default)]
pub(super) struct Simplifiers {
    rules: Rules,
    /// The number of unit equations that are not rules in every instance.
    unoriented: usize,
    ac_symbols: AcSymbols,
    guards: Guards,
    normal_forms: NormalForms,
    /// The most variables of an equation that is tested for ground joinability.
    joinable_variables: u32,
    units: DiscriminationTree<ClauseId>,
    /// By sign.
    unit_atoms: [FingerprintIndex<ClauseId>; 2],
    /// Where a new rule may rewrite.
    subterms: FingerprintIndex<ClauseId>,
    subsumption: SubsumptionIndex,
    matcher: Matcher,
    subsumer: Subsumer,
    work: u64,
}

impl Simplifiers {
    pub fn new(options: &SaturationOptions) -> Self {
        Self {
            joinable_variables: options.joinable,
            guards: Guards::new(options),
            ..Self::default()
        }
    }

    pub fn work(&self) -> u64 {
        self.work
            + self.rules.work
            + self.normal_forms.work
            + self.subsumer.work()
            + self.matcher.work / 2
            + self.subsumption.work
    }

    pub fn rewrite_steps(&self) -> u64 {
        self.rules.steps
    }

    /// The atoms of the unit clauses of one sign.
    pub fn unit_atoms(&self, positive: bool) -> &FingerprintIndex<ClauseId> {
        &self.unit_atoms[usize::from(positive)]
    }

    /// [`Store::forget_terms`], and the normal forms that were cached for them.
    pub fn forget_terms(&mut self, store: &mut Store, count: usize) {
        store.forget_terms(count);
        self.rules.truncate(count);
        self.normal_forms.truncate(count);
    }

    /// Drops the cached normal forms that rest on assertions.
    pub fn withdraw_conditional(&mut self) {
        self.rules.withdraw_conditional();
    }

    /// Adds a clause, which has these [`rewrite_rules`].
    pub fn insert(&mut self, store: &mut Store, id: ClauseId, rules: &[RewriteRule]) {
        self.guards.insert(store, id);
        if let Some(sides) = self.guards.sorted_equation(store, id) {
            self.ac_symbols.learn(&store.derivation.terms, sides);
        }
        let terms = &store.derivation.terms;
        let clause = &store.kept[id];
        for &rule in rules {
            self.rules.insert(terms, rule);
        }
        self.subsumption.insert(terms, &clause.literals, id);
        if store.has_equality {
            for part in subterms(terms, &clause.literals) {
                self.subterms.insert(terms, part, id);
                self.work += 10;
            }
        }
        if let &[literal] = &*clause.literals {
            self.units.insert(terms, literal.atom, id);
            self.unit_atoms[usize::from(literal.positive)].insert(terms, literal.atom, id);
        }
        if let Some(sides) = unit_equation(terms, &clause.literals) {
            self.unoriented += usize::from(!rules.iter().any(|rule| rule.is_oriented));
            if clause.assertions.is_empty() {
                self.ac_symbols.learn(terms, sides);
            }
        }
        self.work += 100 + 30 * clause.literals.len() as u64;
    }

    pub fn remove(&mut self, store: &mut Store, id: ClauseId) {
        self.guards.remove(store, id);
        let rules = rewrite_rules(store, id);
        let terms = &store.derivation.terms;
        let clause = &store.kept[id];
        for &rule in &rules {
            self.rules.remove(terms, rule);
        }
        self.subsumption.remove(terms, &clause.literals, id);
        if store.has_equality {
            for part in subterms(terms, &clause.literals) {
                self.subterms.remove(terms, part, id);
            }
        }
        if let &[literal] = &*clause.literals {
            self.units.remove(terms, literal.atom, id);
            self.unit_atoms[usize::from(literal.positive)].remove(terms, literal.atom, id);
        }
        if unit_equation(terms, &clause.literals).is_some() {
            self.unoriented -= usize::from(!rules.iter().any(|rule| rule.is_oriented));
        }
        self.work += 100 + 15 * u64::from(clause.size);
    }
}

/// The sides of a clause that is one positive equation.
fn unit_equation(terms: &Terms, literals: &[Literal]) -> Option<[Term; 2]> {
    match literals {
        [literal] if literal.positive => terms.sides(literal.atom),
        _ => None,
    }
}

/// Each term below the atoms once, but no variable or numeral.
fn subterms(terms: &Terms, literals: &[Literal]) -> Vec<Term> {
    let mut parts = Vec::new();
    for &arg in literals.iter().flat_map(|literal| terms.args(literal.atom)) {
        terms.visit(arg, |part| {
            if !part.is_variable() && !terms.head(part).is_numeral() {
                parts.push(part);
            }
        });
    }
    parts.sort_unstable();
    parts.dedup();
    parts
}
