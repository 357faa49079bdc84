//! Makes a stuck case more general, as Boyer and Moore (1979) do, for as long as the tests agree.

use super::Guesser;
use crate::induction::formulas::Clause;
use hashbrown::HashSet;
use indexmap::IndexSet;
use mep_kernel::logic::{Literal, Sort, Symbol, Term, TermMap, Terms};
use std::cmp::Reverse;

/// Of more occurrences than this, only one or two are told apart from the rest.
const MAX_SUBSETS: u32 = 5;
const MAX_OCCURRENCES: u32 = 10;

/// Replaces the occurrences whose bits are set, from the left. The bits are used up.
fn replace_some(terms: &mut Terms, term: Term, [old, new]: [Term; 2], bits: &mut u32) -> Term {
    if term == old {
        let is_chosen = *bits & 1 == 1;
        *bits >>= 1;
        return if is_chosen { new } else { old };
    } else if terms.size(term) <= terms.size(old) {
        return term;
    }
    let mut args = terms.copy_args(term);
    for arg in &mut args {
        *arg = replace_some(terms, *arg, [old, new], bits);
    }
    terms.apply(terms.head(term), &args)
}

impl Guesser<'_> {
    pub(super) fn generalize_case(&mut self, clause: &[Literal]) {
        if self.verdict(clause).is_none() {
            return self.offer(clause.into(), 0);
        }
        // A condition may be needed only once the clause is more general.
        let general = self.generalized(clause.into());
        let general = self.shortened(general);
        self.offer_apart(general, 0);
        let short = self.shortened(clause.into());
        let general = self.generalized(short);
        self.offer_apart(general, 0);
        for restricted in self.restricted(clause) {
            let general = self.generalized(restricted);
            let general = self.shortened(general);
            self.offer(general, 1);
        }
        for fertilized in self.fertilized(clause) {
            if self.holds(&fertilized) {
                let general = self.generalized(fertilized);
                let general = self.shortened(general);
                self.offer_apart(general, 1);
            }
        }
    }

    /// Also offers the clause with its repeated terms told apart, as an accumulator must be from its start.
    pub(super) fn offer_apart(&mut self, clause: Clause, penalty: u32) {
        let mut general = clause.clone();
        while let Some(next) = self.told_apart(&general) {
            general = self.generalized(next);
        }
        if general != clause {
            let general = self.shortened(general);
            self.offer(general, penalty);
        }
        self.offer(clause, penalty + 1);
    }

    fn fresh(&self, clause: &[Literal]) -> Term {
        Term::variable(self.workspace.terms().variable_bound(clause))
    }

    /// With as few literals as the tests allow. The large ones go first.
    fn shortened(&mut self, mut clause: Clause) -> Clause {
        clause.sort_by_key(|it| (!it.positive, self.workspace.terms().size(it.atom)));
        for place in (0..clause.len()).rev() {
            let literal = clause.remove(place);
            if clause.is_empty() || !self.holds(&clause) {
                clause.insert(place, literal);
            }
        }
        clause
    }

    /// With a variable for each term that the tests allow, the large ones first.
    pub(super) fn generalized(&mut self, mut clause: Clause) -> Clause {
        let mut failed = HashSet::new();
        loop {
            let mut subterms = self.subterms(&clause);
            subterms.retain(|term, uses| {
                !term.is_variable() && uses.0 != Sort::BOOLEAN && !failed.contains(term)
            });
            subterms.sort_by_cached_key(|&term, uses| {
                Reverse((uses.1 > 1, self.workspace.terms().size(term)))
            });
            let fresh = self.fresh(&clause);
            let general = subterms.into_keys().find_map(|term| {
                failed.insert(term);
                let general = self.replaced(&clause, [term, fresh], u32::MAX);
                self.holds(&general).then_some(general)
            });
            match general {
                Some(general) => clause = general,
                None => return clause,
            }
        }
    }

    fn replaced(&mut self, clause: &[Literal], change: [Term; 2], mut bits: u32) -> Clause {
        let terms = &mut self.workspace.derivation.terms;
        clause
            .iter()
            .map(|it| Literal {
                atom: replace_some(terms, it.atom, change, &mut bits),
                ..*it
            })
            .collect()
    }

    /// With a new variable for some occurrences of a term.
    fn told_apart(&mut self, clause: &[Literal]) -> Option<Clause> {
        let fresh = self.fresh(clause);
        for (term, (sort, count)) in self.subterms(clause) {
            if sort == Sort::BOOLEAN || !(3..=MAX_OCCURRENCES).contains(&count) {
                continue;
            }
            let subsets = 1..(1 << (count - u32::from(term.is_variable())));
            let is_worthwhile = |bits: &u32| {
                bits.count_ones() == 2 || count <= MAX_SUBSETS && bits.count_ones() < count
            };
            for bits in subsets.filter(is_worthwhile) {
                let general = self.replaced(clause, [term, fresh], bits);
                if self.holds(&general) {
                    return Some(general);
                }
            }
        }
        None
    }

    /// The clause with a variable for a term, on the condition of a predicate of the clause that the term meets.
    fn restricted(&mut self, clause: &[Literal]) -> Vec<Clause> {
        let signature = &self.workspace.derivation.signature;
        let heads = clause.iter().map(|it| self.workspace.terms().head(it.atom));
        let predicates: IndexSet<Symbol> =
            heads.filter(|&it| signature[it].args.len() == 1).collect();
        let fresh = self.fresh(clause);
        let mut results = Vec::new();
        for predicate in predicates {
            let wanted = self.workspace.derivation.signature[predicate].args[0];
            for (term, _) in self
                .subterms(clause)
                .into_iter()
                .filter(|it| it.1.0 == wanted && !it.0.is_variable())
            {
                let [met, assumed] =
                    [term, fresh].map(|it| self.workspace.derivation.terms.apply(predicate, &[it]));
                let mut general = self.replaced(clause, [term, fresh], u32::MAX);
                let is_new = general.iter().all(|it| it.atom != assumed);
                general.push(Literal::new(assumed, false));
                if is_new
                    && results.len() < 2
                    && self.holds(&[Literal::new(met, true)])
                    && self.holds(&general)
                {
                    results.push(general);
                }
            }
        }
        results
    }

    /// The ways to use an assumed equation backwards on one side of a conclusion, and to drop it.
    fn fertilized(&mut self, clause: &[Literal]) -> Vec<Clause> {
        let mut results = Vec::new();
        for (used, hypothesis) in clause.iter().enumerate().filter(|it| !it.1.positive) {
            let Some([left, right]) = self.workspace.terms().sides(hypothesis.atom) else {
                continue;
            };
            for (changed, conclusion) in clause.iter().enumerate().filter(|it| it.1.positive) {
                for binding in [(left, right), (right, left)] {
                    let sides = self.workspace.terms().copy_args(conclusion.atom);
                    for place in 0..sides.len().min(2) {
                        let mut args = sides.clone();
                        args[place] = self
                            .workspace
                            .put(args[place], &TermMap::from_iter([binding]));
                        if args != sides {
                            let terms = &mut self.workspace.derivation.terms;
                            let mut result = clause.to_vec();
                            result[changed].atom = terms.apply(terms.head(conclusion.atom), &args);
                            result.remove(used);
                            results.push(result);
                        }
                    }
                }
            }
        }
        results.truncate(4 << self.effort.min(3));
        results
    }
}
