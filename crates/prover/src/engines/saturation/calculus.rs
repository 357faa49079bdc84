//! The superposition calculus (Bachmair and Ganzinger, 1994): from a recipe to its conclusion.

use super::abstraction::unify_abstracted;
use super::clauses::{ClauseId, Conclusion, Eligible, Kept, Recipe, Site, symbol_count};
use super::options::SaturationOptions;
use super::store::Store;
use crate::terms::arithmetic::summands;
use crate::terms::{Bindings, FingerprintIndex, Instantiation, Scoped};
use mep_base::descend;
use mep_kernel::logic::{Clause, Inference, Literal, Premise, Term, TermMap, Terms};

/// A conclusion is dropped if it has this many symbols more than two input clauses.
const MAX_SIZE: u64 = 4_000;
/// Only the symbols of a conclusion beyond this many count as extra work.
const SMALL: u64 = 100;
/// To compare a literal with more than this many others costs more than it saves.
const MAX_COMPARED: usize = 8;
/// The most unit clauses that a new one is tried against.
const MAX_UNITS_TRIED: usize = 20;

pub(super) struct Calculus {
    bindings: Bindings,
    instance: Instantiation,
    max_size: u64,
    notes_redexes: bool,
    work: u64,
}

/// A premise of an inference: where it is used, and the offset of its variables.
#[derive(Clone, Copy)]
struct Parent {
    site: Site,
    offset: u32,
}

impl Parent {
    fn first(site: Site) -> Self {
        Self { site, offset: 0 }
    }

    /// Two premises with their variables apart.
    fn pair(store: &Store, one: Site, other: Site) -> [Self; 2] {
        let second = Self {
            site: other,
            offset: store.kept[one.clause].variables,
        };
        [Self::first(one), second]
    }

    fn atom(self, store: &Store) -> Scoped {
        let literal = store.kept[self.site.clause].literals[self.site.literal()];
        Scoped::new(literal.atom, self.offset)
    }

    /// The side at the site, and the other one.
    fn sides(self, store: &Store) -> [Scoped; 2] {
        let atom = self.atom(store);
        let args = store.derivation.terms.args(atom.term);
        let side = self.site.side();
        [atom.with(args[side]), atom.with(args[1 - side])]
    }
}

impl Calculus {
    pub fn new(terms: &Terms, inputs: &[Clause], options: &SaturationOptions) -> Self {
        let sizes = inputs
            .iter()
            .map(|clause| symbol_count(terms, &clause.literals));
        Self {
            bindings: Bindings::default(),
            instance: Instantiation::default(),
            max_size: MAX_SIZE + 2 * sizes.max().unwrap_or(0),
            notes_redexes: options.prime,
            work: 0,
        }
    }

    pub fn work(&self) -> u64 {
        self.work + self.bindings.work
    }

    /// Makes room for the inferences of a clause with this many variables.
    pub fn reserve(&mut self, variables: u32) {
        self.bindings.reserve(3 * variables as usize);
    }

    /// Fills in the conclusion. False if the inference does not apply.
    pub fn conclude(
        &mut self,
        store: &mut Store,
        recipe: Recipe,
        conclusion: &mut Conclusion,
    ) -> bool {
        self.bindings.undo(0);
        self.work += 6;
        let applies = match recipe {
            Recipe::Copy(id) | Recipe::Waiting(id) => {
                copy(&store.kept[id], conclusion);
                return true;
            }
            Recipe::Resolution(one, other) => self.resolution(store, one, other, conclusion),
            Recipe::Superposition { from, into, target } => {
                self.superposition(store, from, into, target, conclusion)
            }
            Recipe::Factoring(site, other) => self.factoring(store, site, other, conclusion),
            Recipe::EqualityResolution(site) => self.equality_resolution(store, site, conclusion),
            Recipe::EqualityFactoring(site, other) => {
                self.equality_factoring(store, site, other, conclusion)
            }
            Recipe::Chaining { sites, summands } => {
                self.chaining(store, sites, summands, conclusion)
            }
            Recipe::Trichotomy(site) => self.trichotomy(store, site, conclusion),
        };
        let size = symbol_count(&store.derivation.terms, &conclusion.literals);
        // The ordering may rule out a conclusion after it is built, and a large one misses the cache.
        self.work += 3 * (size.clamp(SMALL, 4 * MAX_SIZE) - SMALL);
        if !applies {
            return false;
        }
        let fits = size <= self.max_size;
        self.work += size.min(MAX_SIZE) * 3 / 2;
        conclusion.raw_size = size.min(MAX_SIZE) as u32;
        store.is_complete &= fits;
        fits
    }

    /// Rewriting can make a clause exponentially large, and each inference would walk all of it.
    pub fn is_overgrown(&self, store: &mut Store, conclusion: &Conclusion) -> bool {
        let literals = &conclusion.literals;
        let is_overgrown = symbol_count(&store.derivation.terms, literals) > self.max_size
            && !literals.iter().all(|literal| literal.atom.is_ground());
        store.is_complete &= !is_overgrown;
        is_overgrown
    }

    /// Whether the unit just concluded is a disequation whose sides unify, or unifies with one of
    /// the `opposite` atoms. It may miss some.
    pub fn has_unit_conflict(
        &mut self,
        terms: &Terms,
        unit: Literal,
        opposite: &FingerprintIndex<ClauseId>,
    ) -> bool {
        // The conclusion's variables are no more than the slots that made it.
        let offset = self.instance.variables();
        let mut unifies = |one: Term, other: Scoped| {
            self.bindings.undo(0);
            self.bindings.unify(terms, Scoped::new(one, 0), other)
        };
        let mut found = !unit.positive
            && terms
                .sides(unit.atom)
                .is_some_and(|[left, right]| unifies(left, Scoped::new(right, 0)));
        let mut tried = 0;
        let compared = opposite.unifiable(terms, unit.atom, |atom, _| {
            tried += 1;
            if !found && tried < MAX_UNITS_TRIED {
                found = unifies(unit.atom, Scoped::new(atom, offset));
            }
        });
        self.work += 3 + compared as u64 / 10;
        found
    }

    #[inline]
    fn unify(&mut self, store: &Store, one: Scoped, other: Scoped) -> bool {
        let unifies = self.bindings.unify(&store.derivation.terms, one, other);
        self.instance.reset(&self.bindings);
        unifies
    }

    /// With numbers, the terms may unify on conditions, whose negations go into the conclusion.
    #[inline]
    fn unify_or_abstract(
        &mut self,
        store: &mut Store,
        one: Scoped,
        other: Scoped,
        conclusion: &mut Conclusion,
    ) -> bool {
        self.unify(store, one, other)
            || store.has_numbers && self.abstract_sums(store, [one, other], conclusion)
    }

    #[inline(never)]
    fn abstract_sums(
        &mut self,
        store: &mut Store,
        pair: [Scoped; 2],
        conclusion: &mut Conclusion,
    ) -> bool {
        self.bindings.undo(0);
        self.work += 10;
        let derivation = &mut store.derivation;
        let mut conditions = Vec::new();
        if !unify_abstracted(derivation, &mut self.bindings, pair, &mut conditions) {
            return false;
        }
        self.instance.reset(&self.bindings);
        for sides in conditions {
            let terms = &mut derivation.terms;
            let sort = derivation.signature[terms.head(sides[0].term)].result;
            let sides = sides.map(|side| self.instantiate(terms, side));
            let equation = terms.apply(derivation.signature.equality(sort), &sides);
            conclusion.literals.push(Literal::new(equation, false));
        }
        true
    }

    #[inline]
    fn instantiate(&mut self, terms: &mut Terms, term: Scoped) -> Term {
        self.instance.apply(terms, &self.bindings, term)
    }

    #[inline]
    fn instantiate_literal(&mut self, terms: &mut Terms, literal: Literal, offset: u32) -> Literal {
        let atom = self.instantiate(terms, Scoped::new(literal.atom, offset));
        Literal::new(atom, literal.positive)
    }

    fn resolution(
        &mut self,
        store: &mut Store,
        one: Site,
        other: Site,
        conclusion: &mut Conclusion,
    ) -> bool {
        let parents = Parent::pair(store, one, other);
        if !self.unify_or_abstract(
            store,
            parents[0].atom(store),
            parents[1].atom(store),
            conclusion,
        ) {
            return false;
        }
        for parent in parents {
            self.add_other_literals(store, parent, conclusion);
        }
        self.finish(store, Inference::Resolution, &parents, conclusion)
    }

    /// Replaces the target everywhere in its clause at once.
    fn superposition(
        &mut self,
        store: &mut Store,
        from: Site,
        into: Site,
        target: Term,
        conclusion: &mut Conclusion,
    ) -> bool {
        let [into, from] = Parent::pair(store, into, from);
        let [left, right] = from.sides(store);
        if left.term.is_variable() {
            let signature = &store.derivation.signature;
            let terms = &store.derivation.terms;
            let sort = signature[terms.head(from.atom(store).term)].args[0];
            if sort != signature[terms.head(target)].result {
                return false;
            }
        }
        if !self.unify_or_abstract(store, left, Scoped::new(target, 0), conclusion) {
            return false;
        }
        for literal in &store.kept[into.site.clause].literals {
            let atom = self.replace(&mut store.derivation.terms, literal.atom, target, right);
            conclusion
                .literals
                .push(Literal::new(atom, literal.positive));
        }
        self.add_other_literals(store, from, conclusion);
        if self.notes_redexes && !conclusion.is_recorded && !target.is_ground() {
            let terms = &mut store.derivation.terms;
            conclusion.redex = Some(self.instantiate(terms, Scoped::new(target, 0)));
        }
        self.finish(store, Inference::Superposition, &[into, from], conclusion)
    }

    fn replace(
        &mut self,
        terms: &mut Terms,
        term: Term,
        target: Term,
        replacement: Scoped,
    ) -> Term {
        if term == target {
            return self.instantiate(terms, replacement);
        }
        if terms.size(term) <= terms.size(target) {
            return self.instantiate(terms, Scoped::new(term, 0));
        }
        let head = terms.head(term);
        let mut args = terms.copy_args(term);
        descend(terms.size(term), || {
            for arg in &mut args {
                *arg = self.replace(terms, *arg, target, replacement);
            }
        });
        terms.apply(head, &args)
    }

    fn factoring(
        &mut self,
        store: &mut Store,
        site: Site,
        other: Site,
        conclusion: &mut Conclusion,
    ) -> bool {
        let parent = Parent::first(site);
        let dropped = Parent::first(other);
        if !self.unify(store, parent.atom(store), dropped.atom(store)) {
            return false;
        }
        self.add_other_literals(store, dropped, conclusion);
        self.finish(store, Inference::Factoring, &[parent], conclusion)
    }

    fn equality_resolution(
        &mut self,
        store: &mut Store,
        site: Site,
        conclusion: &mut Conclusion,
    ) -> bool {
        let parent = Parent::first(site);
        let [left, right] = parent.sides(store);
        if !self.unify_or_abstract(store, left, right, conclusion) {
            return false;
        }
        self.add_other_literals(store, parent, conclusion);
        self.finish(store, Inference::EqualityResolution, &[parent], conclusion)
    }

    fn equality_factoring(
        &mut self,
        store: &mut Store,
        site: Site,
        other: Site,
        conclusion: &mut Conclusion,
    ) -> bool {
        let parent = Parent::first(site);
        let [left, right] = parent.sides(store);
        let [other_left, other_right] = Parent::first(other).sides(store);
        if !self.unify(store, left, other_left) {
            return false;
        }
        self.add_other_literals(store, parent, conclusion);
        let equality = store.derivation.terms.head(parent.atom(store).term);
        let terms = &mut store.derivation.terms;
        let sides = [right, other_right].map(|side| self.instantiate(terms, side));
        let equation = terms.apply(equality, &sides);
        conclusion.literals.push(Literal::new(equation, false));
        self.finish(store, Inference::EqualityFactoring, &[parent], conclusion)
    }

    fn chaining(
        &mut self,
        store: &mut Store,
        [one, other]: [Site; 2],
        places: [u16; 2],
        conclusion: &mut Conclusion,
    ) -> bool {
        let parents = Parent::pair(store, one, other);
        let literals = [one, other].map(|site| store.kept[site.clause].literals[site.literal()]);
        let cancelled = [0, 1].map(|side| {
            let derivation = &store.derivation;
            let all = summands(&derivation.signature, &derivation.terms, literals[side]);
            Scoped::new(all[usize::from(places[side])].0, parents[side].offset)
        });
        self.work += 10;
        if !self.unify_or_abstract(store, cancelled[0], cancelled[1], conclusion) {
            return false;
        }
        self.work += 150;
        let terms = &mut store.derivation.terms;
        let [summand, counterpart] = cancelled.map(|term| self.instantiate(terms, term));
        let mut literals = [0, 1]
            .map(|side| self.instantiate_literal(terms, literals[side], parents[side].offset));
        if summand != counterpart {
            literals[1].atom =
                terms.replace(literals[1].atom, &mut TermMap::new(), &mut |_, part| {
                    (part == counterpart).then_some(summand)
                });
        }
        let premises = conclusion.is_recorded.then_some(&mut conclusion.premises);
        let Some(sum) = store.arithmetic(premises).chain(literals, summand) else {
            return false;
        };
        conclusion.literals.extend(sum);
        for parent in parents {
            self.add_other_literals(store, parent, conclusion);
        }
        self.finish(store, Inference::Resolution, &parents, conclusion)
    }

    /// The disequation is ground.
    fn trichotomy(&mut self, store: &mut Store, site: Site, conclusion: &mut Conclusion) -> bool {
        let parent = Parent::first(site);
        let equality = store.derivation.terms.head(parent.atom(store).term);
        let sort = store.derivation.signature[equality].args[0];
        let sides = parent.sides(store).map(|side| side.term);
        let premises = conclusion.is_recorded.then_some(&mut conclusion.premises);
        let cases = store.arithmetic(premises).strict_cases(sort, sides);
        conclusion.literals.extend(cases);
        self.instance.reset(&self.bindings);
        self.add_other_literals(store, parent, conclusion);
        self.finish(store, Inference::Resolution, &[parent], conclusion)
    }

    #[inline]
    fn add_other_literals(
        &mut self,
        store: &mut Store,
        parent: Parent,
        conclusion: &mut Conclusion,
    ) {
        let terms = &mut store.derivation.terms;
        for (place, &literal) in store.kept[parent.site.clause].literals.iter().enumerate() {
            if place != parent.site.literal() {
                let instance = self.instantiate_literal(terms, literal, parent.offset);
                conclusion.literals.push(instance);
            }
        }
    }

    /// Checks the ordering on the instances, and notes what the conclusion inherits.
    fn finish(
        &mut self,
        store: &mut Store,
        inference: Inference,
        parents: &[Parent],
        conclusion: &mut Conclusion,
    ) -> bool {
        let checks_sides = matches!(
            inference,
            Inference::Superposition | Inference::EqualityFactoring
        );
        if !conclusion.is_recorded
            && !parents
                .iter()
                .all(|&parent| self.stays_eligible(store, parent, checks_sides))
        {
            return false;
        }
        conclusion.inference = inference;
        for parent in parents {
            let clause = &store.kept[parent.site.clause];
            conclusion.level = conclusion.level.max(clause.level + 1);
            conclusion.from_goal |= clause.from_goal;
            conclusion.leaves.add(clause.leaves);
            if conclusion.is_recorded {
                conclusion.assertions.extend_from_slice(&clause.assertions);
                let values = self.instance.values(
                    &mut store.derivation.terms,
                    &self.bindings,
                    clause.variables,
                    parent.offset,
                );
                conclusion.premises.push(Premise {
                    step: clause.step,
                    values,
                });
            }
        }
        true
    }

    /// Whether the ordering still allows the use of the parent's site, once it is instantiated.
    fn stays_eligible(&mut self, store: &mut Store, parent: Parent, checks_sides: bool) -> bool {
        let clause = &store.kept[parent.site.clause];
        let place = parent.site.literal();
        let is_own = |eligible: &&Eligible| eligible.literal as usize == place;
        // A target that stands at several sites names no literal.
        let Some(eligible) = clause.eligible.iter().find(is_own) else {
            return true;
        };
        let literal = clause.literals[place];
        if clause.variables == 0 {
            return true;
        }
        let is_small = |terms: &Terms, one: Term, other: Term| {
            terms.size(one).max(terms.size(other)) <= MAX_SIZE as u32
        };
        if checks_sides
            && eligible.greater_side.is_none()
            && store.derivation.terms.head(literal.atom).is_equality()
        {
            let sides = parent.sides(store);
            let terms = &mut store.derivation.terms;
            let [used, other] = sides.map(|side| self.instantiate(terms, side));
            if used == other && literal.positive
                || is_small(terms, used, other) && store.order.is_greater(terms, other, used)
            {
                return false;
            }
        }
        let terms = &mut store.derivation.terms;
        for other in clause.eligible.iter().take(MAX_COMPARED) {
            if is_own(&other) {
                continue;
            }
            let other = clause.literals[other.literal as usize];
            let other = self.instantiate_literal(terms, other, parent.offset);
            let own = self.instantiate_literal(terms, literal, parent.offset);
            if is_small(terms, other.atom, own.atom)
                && store.order.is_greater_literal(terms, other, own)
            {
                return false;
            }
        }
        true
    }
}

fn copy(clause: &Kept, conclusion: &mut Conclusion) {
    conclusion.literals.extend_from_slice(&clause.literals);
    conclusion.inference = Inference::Simplification;
    conclusion.level = clause.level;
    conclusion.from_goal = clause.from_goal;
    conclusion.leaves = clause.leaves;
    conclusion.raw_size = clause.size;
    conclusion.assertions.extend_from_slice(&clause.assertions);
    conclusion.premises.push(Premise {
        step: clause.step,
        values: (0..clause.variables).map(Term::variable).collect(),
    });
}
