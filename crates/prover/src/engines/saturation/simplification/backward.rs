//! Backward simplification: finding the clauses that a new one simplifies.

use super::Simplifiers;
use super::rewrite::RewriteRule;
use crate::engines::saturation::clauses::ClauseId;
use crate::engines::saturation::store::Store;
use mep_kernel::logic::Term;

impl Simplifiers {
    /// The clauses that this one subsumes, shortens, or rewrites by its `rules`. Some may repeat.
    pub fn simplified_by(
        &mut self,
        store: &mut Store,
        id: ClauseId,
        rules: &[RewriteRule],
    ) -> Vec<ClauseId> {
        let terms = &store.derivation.terms;
        let literals = &store.kept[id].literals;
        let mut affected = self.subsumption.specific(terms, literals);
        affected.retain(|&other| {
            let specific = &store.kept[other].literals;
            self.subsumer.test(terms, literals, specific).is_some()
        });
        let known_terms = terms.count();
        for &rule in rules {
            for term in self.redexes(store, rule) {
                affected.extend_from_slice(self.subterms.get(&store.derivation.terms, term));
            }
        }
        affected.extend(self.rewritten_under_guards(store, id));
        self.forget_terms(store, known_terms);
        affected
    }

    /// The subterms of the simplifiers that the rule rewrites.
    pub(super) fn redexes(&mut self, store: &mut Store, rule: RewriteRule) -> Vec<Term> {
        let mut candidates = Vec::new();
        let terms = &store.derivation.terms;
        let compared = self
            .subterms
            .instances(terms, rule.left, |term, _| candidates.push(term));
        self.work += compared as u64 / 10;
        candidates.retain(|&term| self.rules.apply(store, rule, term).is_some());
        candidates
    }
}
