//! Forward simplification: of a conclusion, by the kept clauses.

use super::Simplifiers;
use crate::engines::saturation::clauses::Conclusion;
use crate::engines::saturation::store::Store;
use crate::terms::{Redundancy, only_difference};
use mep_kernel::logic::{Literal, Term, TermMap, Terms};

/// The most rewrite steps on one clause.
const MAX_STEPS: u32 = 5_000;
/// Quadratic and repeated steps are left out on longer clauses.
const MAX_LITERALS: usize = 200;
const MAX_CONDENSED: usize = 20;

impl Simplifiers {
    /// The cheap simplifications, which every new clause gets. False if it is redundant.
    pub fn simplify(&mut self, store: &mut Store, conclusion: &mut Conclusion) -> bool {
        if store.has_equality {
            self.solve_disequations(store, conclusion);
            self.rewrite(store, conclusion);
            if store.has_numbers && !self.calculate(store, conclusion) {
                return false;
            }
        }
        if self.guards.applies_to(conclusion) && !store.has_numbers {
            self.simplify_under_guards(store, conclusion);
            if self.is_implied_by_sorts(store, conclusion) {
                return false;
            }
        }
        let mut place = 0;
        while let Some(&literal) = conclusion.literals.get(place) {
            match self.evaluate(store, conclusion, literal, place) {
                Some(true) => return false,
                Some(false) => _ = conclusion.literals.remove(place),
                None => place += 1,
            }
        }
        true
    }

    /// Whether a superposition is not prime (Kapur, Musser and Narendran, 1988).
    pub fn is_composite(&mut self, store: &mut Store, conclusion: &Conclusion) -> bool {
        let Some(redex) = conclusion.redex.filter(|_| !self.rules.is_empty()) else {
            return false;
        };
        let mut trial = Conclusion::default();
        let mut context = self.rules.begin(store, &mut trial);
        let mut steps_left = MAX_STEPS;
        let normal = self
            .rules
            .normalize_args(&mut context, redex, &mut steps_left);
        let is_composite = normal != redex && !trial.is_conditional;
        // The criterion is for unit equations, and is not known to keep this calculus complete.
        store.is_complete &= !is_composite;
        is_composite
    }

    /// All simplifications, which a clause gets before it is kept. False if it is redundant.
    pub fn simplify_fully(&mut self, store: &mut Store, conclusion: &mut Conclusion) -> bool {
        loop {
            let length = conclusion.literals.len();
            if !self.simplify(store, conclusion) || !self.resolve_subsumed(store, conclusion) {
                return false;
            }
            self.condense(store, conclusion);
            if conclusion.literals.len() == length {
                return !self.is_ground_joinable(store, conclusion);
            }
        }
    }

    pub(super) fn solve_disequations(&mut self, store: &mut Store, conclusion: &mut Conclusion) {
        let terms = &mut store.derivation.terms;
        while conclusion.literals.len() <= MAX_LITERALS
            && let Some((place, (variable, value))) = conclusion
                .literals
                .iter()
                .enumerate()
                .find_map(|(place, &literal)| Some((place, terms.solution(literal)?)))
            && conclusion
                .literals
                .iter()
                .all(|literal| terms.size(literal.atom) < 500)
        {
            conclusion.literals.remove(place);
            self.instantiate(terms, conclusion, variable, value);
        }
    }

    pub(super) fn instantiate(
        &mut self,
        terms: &mut Terms,
        conclusion: &mut Conclusion,
        variable: Term,
        value: Term,
    ) {
        self.matcher.matches(terms, variable, value);
        self.work += 10 * conclusion.literals.len() as u64;
        for literal in &mut conclusion.literals {
            literal.atom = self.matcher.apply(terms, literal.atom);
        }
        let mut done = TermMap::new();
        for term in conclusion
            .premises
            .iter_mut()
            .flat_map(|premise| &mut premise.values)
        {
            *term = terms.replace(*term, &mut done, &mut |_, part| {
                (part == variable).then_some(value)
            });
        }
    }

    pub(super) fn rewrite(&mut self, store: &mut Store, conclusion: &mut Conclusion) {
        if self.rules.is_empty() {
            return;
        }
        let mut literals = std::mem::take(&mut conclusion.literals);
        let mut steps_left = MAX_STEPS;
        let rules = &mut self.rules;
        let mut context = rules.begin(store, conclusion);
        let is_unit = literals.len() == 1;
        for literal in &mut literals {
            literal.atom = match context.terms.sides(literal.atom) {
                Some([left, right])
                    if is_unit && literal.positive && context.conclusion.is_recorded =>
                {
                    let left = rules.normalize_side(&mut context, left, right, &mut steps_left);
                    let right = rules.normalize_side(&mut context, right, left, &mut steps_left);
                    context
                        .terms
                        .apply(context.terms.head(literal.atom), &[left, right])
                }
                _ => rules.normalize_args(&mut context, literal.atom, &mut steps_left),
            };
        }
        conclusion.literals = literals;
    }

    /// A literal's truth value, going by its form, the literals before it and the unit clauses.
    #[inline]
    fn evaluate(
        &mut self,
        store: &mut Store,
        conclusion: &mut Conclusion,
        literal: Literal,
        place: usize,
    ) -> Option<bool> {
        let terms = &store.derivation.terms;
        let sides = terms.sides(literal.atom);
        self.work += 3;
        if sides.is_some_and(|[left, right]| left == right) {
            return Some(literal.positive);
        }
        let is_same = |other: &&Literal| {
            other.atom == literal.atom
                || sides.is_some_and(|[left, right]| terms.sides(other.atom) == Some([right, left]))
        };
        if let Some(earlier) = conclusion.literals[place.saturating_sub(MAX_LITERALS)..place]
            .iter()
            .find(is_same)
        {
            return Some(earlier.positive != literal.positive);
        }
        if literal.positive
            && sides.is_some_and(|sides| {
                self.ac_symbols.is_tautology(terms, sides, || {
                    self.guards.count_unguarded(terms, &conclusion.literals)
                })
            })
        {
            return Some(true);
        }
        let holds = match sides {
            None => self.unit_sign(store, conclusion, literal.atom),
            Some(sides) => self.unit_sign(store, conclusion, literal.atom).or_else(|| {
                self.are_equal_inside(store, conclusion, sides)
                    .then_some(true)
            }),
        };
        holds.map(|holds| holds == literal.positive)
    }

    /// The sign of a unit clause that the atom is an instance of.
    #[inline]
    fn unit_sign(
        &mut self,
        store: &mut Store,
        conclusion: &mut Conclusion,
        atom: Term,
    ) -> Option<bool> {
        let terms = &store.derivation.terms;
        let mut sign = None;
        self.units.find_atom(terms, atom, &mut self.work, |unit| {
            let clause = &store.kept[unit];
            if self
                .matcher
                .matches_atom(terms, clause.literals[0].atom, atom)
            {
                conclusion.simplified_by(clause, self.matcher.values(clause.variables));
                sign = Some(clause.literals[0].positive);
            }
            sign.is_some()
        });
        sign
    }

    /// Whether the terms differ in one place only, by an instance of a unit equation that is no rule.
    fn are_equal_inside(
        &mut self,
        store: &mut Store,
        conclusion: &mut Conclusion,
        mut sides: [Term; 2],
    ) -> bool {
        while self.unoriented > 0
            && let Some(inner) = only_difference(&store.derivation.terms, sides)
        {
            let signature = &store.derivation.signature;
            let terms = &mut store.derivation.terms;
            let sort = signature[terms.head(sides[0])].args[inner];
            sides = sides.map(|side| terms.args(side)[inner]);
            let equation = terms.apply(signature.equality(sort), &sides);
            let terms = &*terms;
            let is_instance = self
                .units
                .find_atom(terms, equation, &mut self.work, |unit| {
                    let clause = &store.kept[unit];
                    let fits = clause.literals[0].positive
                        && self
                            .matcher
                            .matches_atom(terms, clause.literals[0].atom, equation);
                    if fits {
                        conclusion.simplified_by(clause, self.matcher.values(clause.variables));
                    }
                    fits
                });
            if is_instance {
                return true;
            }
        }
        false
    }

    /// Subsumption, or one step of subsumption resolution. False if the clause is subsumed.
    fn resolve_subsumed(&mut self, store: &mut Store, conclusion: &mut Conclusion) -> bool {
        if conclusion.literals.len() < 2 {
            return true;
        }
        let terms = &store.derivation.terms;
        let mut found = None;
        self.subsumption
            .find_general(terms, &conclusion.literals, |general| {
                let general = &store.kept[general];
                if general.literals.len() > 1 {
                    found = self
                        .subsumer
                        .test(terms, &general.literals, &conclusion.literals)
                        .map(|redundancy| (general, redundancy));
                }
                found.is_some()
            });
        let Some((general, redundancy)) = found else {
            return true;
        };
        conclusion.simplified_by(general, self.subsumer.matcher.values(general.variables));
        if let Redundancy::Strengthened(place) = redundancy {
            conclusion.literals.remove(place);
        }
        redundancy != Redundancy::Subsumed
    }

    /// Drops a literal that becomes another one by binding only variables of its own.
    fn condense(&mut self, store: &mut Store, conclusion: &mut Conclusion) {
        let terms = &mut store.derivation.terms;
        let literals = &conclusion.literals;
        if literals.len() > MAX_CONDENSED {
            return;
        }
        let others = |place: usize| {
            literals
                .iter()
                .enumerate()
                .filter(move |&(other, _)| other != place)
                .map(|(_, literal)| literal)
        };
        let is_spare = |&place: &usize| {
            let literal = literals[place];
            let shared =
                others(place).fold(0, |mask, other| mask | terms.variable_mask(other.atom));
            terms.variable_mask(literal.atom) & !shared != 0
                && others(place)
                    .filter(|other| other.positive == literal.positive)
                    .any(|other| {
                        self.matcher.matches_atom(terms, literal.atom, other.atom)
                            && self.matcher.moved_variables() & shared == 0
                    })
        };
        if let Some(place) = (0..literals.len()).find(is_spare) {
            conclusion.literals.remove(place);
            for premise in &mut conclusion.premises {
                for term in &mut premise.values {
                    *term = self.matcher.apply(terms, *term);
                }
            }
        }
    }
}
