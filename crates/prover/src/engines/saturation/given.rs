//! The given-clause loop.

use super::Saturation;
use super::clauses::{Assertions, ClauseId, Conclusion, Kept, Recipe, Status};
use super::options::{Eager, Split};
use super::simplification::rewrite_rules;
use super::splitting::is_splittable;
use crate::engines::Engine;
use mep_kernel::logic::{Clause, Literal};
use std::collections::VecDeque;

/// New clauses are weighed this many at a time. They share terms and normal forms while those
/// fit a cache.
const BATCH: usize = 1_000;

/// What is to be done before the next given clause is chosen.
#[derive(Default)]
pub(super) struct Agenda {
    /// Clauses that backward simplification has removed, and that are to be simplified.
    returning: Vec<ClauseId>,
    last_returned: Option<ClauseId>,
    /// Inferences of the last given clause that are yet to be tried.
    candidates: Vec<Recipe>,
    /// The size of the last given clause's largest atom.
    given_size: u32,
    /// Recipes that skip the queues, each with the status that it is to get.
    urgent: VecDeque<(Recipe, Status)>,
}

impl Saturation {
    pub(super) fn add_inputs(&mut self, clauses: Vec<Clause>) {
        let is_supported = self.options.support && clauses.iter().any(|clause| clause.from_goal);
        self.options.support = is_supported;
        let mut conclusion = Conclusion::default();
        let mut first = Vec::new();
        for (number, clause) in clauses.into_iter().enumerate() {
            let terms = &self.store.derivation.terms;
            let leaves = self.passive.statistics.leaf(terms, &clause, number);
            let mut clause = Kept::new(terms, clause, Assertions::new());
            clause.leaves = leaves;
            self.calculus.reserve(clause.variables);
            let id = self.store.kept.push(clause);
            let clause = &self.store.kept[id];
            if self.options.inputs || is_supported && !clause.from_goal {
                first.push((is_supported && clause.from_goal, clause.size, id));
            } else {
                let recipe = Recipe::Copy(id);
                conclusion.reset(false);
                self.conclude(recipe, &mut conclusion);
                self.passive.push(&mut self.store, recipe, &conclusion, 0);
            }
        }
        first.sort_unstable();
        for (.., id) in first {
            self.agenda
                .urgent
                .push_back((Recipe::Copy(id), Status::Active));
        }
    }

    /// Does the most pressing piece of work. False if there is none.
    pub(super) fn advance(&mut self, conclusion: &mut Conclusion) -> bool {
        if self.splitter.is_contradictory {
            self.switch_components(conclusion);
        } else if let Some(id) = self.agenda.returning.pop() {
            self.agenda.last_returned = Some(id);
            self.process(Recipe::Copy(id), Status::Waiting, conclusion);
        } else if !self.agenda.candidates.is_empty() {
            self.generate(conclusion);
        } else if let Some((recipe, status)) = self.agenda.urgent.pop_front() {
            self.process(recipe, status, conclusion);
        } else if self.splitter.is_unsatisfied
            && (self.passive.is_empty() || self.counts.switching_work * 4 < self.work())
        {
            self.switch_components(conclusion);
        } else if let Some(recipe) = self.passive.pop() {
            if self.process(recipe, Status::Active, conclusion) {
                self.passive.next_turn();
            }
        } else {
            return false;
        }
        true
    }

    /// Fills in the conclusion. False if the inference does not apply.
    #[inline]
    fn conclude(&mut self, recipe: Recipe, conclusion: &mut Conclusion) -> bool {
        self.calculus.conclude(&mut self.store, recipe, conclusion)
    }

    fn forget_terms(&mut self, count: usize) {
        self.simplifiers.forget_terms(&mut self.store, count);
    }

    /// Makes, simplifies and keeps a clause, and brings it to a status. False if it was redundant.
    fn process(&mut self, recipe: Recipe, status: Status, conclusion: &mut Conclusion) -> bool {
        let kept = &self.store.kept;
        let copied = recipe.copied();
        let is_switched_off = copied.is_some_and(|id| !self.splitter.are_on(&kept[id].assertions));
        if !kept.is_live(recipe) || is_switched_off {
            return false;
        }
        self.counts.processed += 1;
        self.counts.work += 40;
        if let Recipe::Waiting(id) = recipe {
            self.passive.note_kept(recipe, kept[id].step);
            self.activate(id, true);
            return true;
        }
        let known_terms = self.store.derivation.terms.count();
        let known_steps = self.store.derivation.steps.len();
        conclusion.reset(true);
        let is_needed = self.conclude(recipe, conclusion)
            && self.simplifiers.simplify_fully(&mut self.store, conclusion)
            && !self.calculus.is_overgrown(&mut self.store, conclusion);
        self.splitter
            .suspend(recipe, &conclusion.simplifier_assertions);
        if !is_needed {
            self.store.derivation.steps.truncate(known_steps);
            self.forget_terms(known_terms);
            return false;
        }
        let meaning = |assertion| self.splitter.meaning(assertion);
        let id = self.store.keep(conclusion, copied, meaning);
        for parent in recipe.parents() {
            self.store.kept[parent].kept_children += 1;
        }
        let clause = &self.store.kept[id];
        self.calculus.reserve(clause.variables);
        self.passive.note_kept(recipe, clause.step);
        if clause.literals.is_empty() && clause.assertions.is_empty() {
            self.refutation = Some(clause.step);
        } else if clause.literals.is_empty()
            || self.options.split != Split::Never
                && is_splittable(&self.store.derivation.terms, &clause.literals)
        {
            self.splitter.split(&mut self.store, id);
        } else {
            self.place(id, status, copied, conclusion, known_terms);
        }
        true
    }

    /// Brings a clause that was just kept to a status.
    fn place(
        &mut self,
        id: ClauseId,
        status: Status,
        copied: Option<ClauseId>,
        conclusion: &Conclusion,
        known_terms: usize,
    ) {
        let kept = &self.store.kept;
        if self.options.split != Split::Never {
            self.splitter
                .note_unit(&mut self.store.derivation, &kept[id]);
        }
        if status == Status::Unused {
            self.passive
                .push(&mut self.store, Recipe::Copy(id), conclusion, known_terms);
            return;
        }
        // Two equations can each seem to simplify the other, and must not do so for ever.
        let is_new = copied.is_none_or(|original| {
            self.agenda.last_returned != Some(original) || kept[original].step != kept[id].step
        });
        self.add_simplifier(id, is_new);
        if status == Status::Waiting {
            self.passive.push(
                &mut self.store,
                Recipe::Waiting(id),
                conclusion,
                known_terms,
            );
        } else {
            let is_axiom = copied.is_some_and(|original| self.store.is_axiom(original));
            self.activate(id, !(self.options.support && is_axiom));
        }
    }

    /// Lets a clause simplify those to come, and if it `is_new` the earlier ones too.
    fn add_simplifier(&mut self, id: ClauseId, is_new: bool) {
        let rules = rewrite_rules(&mut self.store, id);
        if is_new {
            for other in self.simplifiers.simplified_by(&mut self.store, id, &rules) {
                if self.store.kept[other].status != Status::Unused {
                    self.store.kept[id].backward_simplifications += 1;
                    // Forward simplification does the work when the clause comes back.
                    self.agenda.returning.push(other);
                    self.remove(other);
                }
            }
        }
        self.store.kept[id].status = Status::Waiting;
        self.simplifiers.insert(&mut self.store, id, &rules);
        self.splitter
            .note_dependent(id, &self.store.kept[id].assertions);
    }

    /// Lets a simplifier take part in inferences. If it `generates`, those that it has with the
    /// active clauses become candidates.
    fn activate(&mut self, id: ClauseId, generates: bool) {
        self.active
            .insert(&mut self.store, id, generates, &mut self.agenda.candidates);
        let terms = &self.store.derivation.terms;
        let clause = &self.store.kept[id];
        self.counts.given += 1;
        self.passive.statistics.note_given(terms, clause);
        let sizes = clause
            .literals
            .iter()
            .map(|literal| terms.size(literal.atom));
        self.agenda.given_size = sizes.max().unwrap_or(0);
    }

    /// Ends a clause's part in inferences and in simplification.
    fn remove(&mut self, id: ClauseId) {
        let status = std::mem::replace(&mut self.store.kept[id].status, Status::Unused);
        if status == Status::Active {
            self.active.remove(&mut self.store, id);
        }
        if status != Status::Unused {
            self.simplifiers.remove(&mut self.store, id);
        }
    }

    /// Makes and simplifies a batch of candidates, and queues the recipes of those that remain.
    fn generate(&mut self, conclusion: &mut Conclusion) {
        let known_terms = self.store.derivation.terms.count();
        for _ in 0..BATCH {
            let Some(recipe) = self.agenda.candidates.pop() else {
                break;
            };
            conclusion.reset(false);
            if !self.store.kept.is_live(recipe) || !self.conclude(recipe, conclusion) {
                continue;
            }
            self.counts.generated += 1;
            if self.simplifiers.is_composite(&mut self.store, conclusion) {
                continue;
            }
            if !self.simplifiers.simplify(&mut self.store, conclusion) {
                // Only a recorded pass can tell under which assertions it is redundant.
                if conclusion.is_conditional {
                    self.agenda.urgent.push_back((recipe, Status::Unused));
                }
            } else if self.promises_refutation(&conclusion.literals) {
                self.agenda.urgent.push_front((recipe, Status::Active));
            } else if self.is_eager(&conclusion.literals) {
                let status = match self.options.eager {
                    Eager::None => Status::Unused,
                    _ => Status::Waiting,
                };
                self.agenda.urgent.push_back((recipe, status));
            } else {
                self.passive
                    .push(&mut self.store, recipe, conclusion, known_terms);
            }
        }
        self.forget_terms(known_terms);
        self.drop_unreachable();
    }

    /// Whether the clause is empty, or a unit that contradicts itself or another unit.
    fn promises_refutation(&mut self, literals: &[Literal]) -> bool {
        let &[literal] = literals else {
            return literals.is_empty();
        };
        let opposite = self.simplifiers.unit_atoms(!literal.positive);
        self.calculus
            .has_unit_conflict(&self.store.derivation.terms, literal, opposite)
    }

    /// Whether a new clause is to simplify others, or to be split, before it is given.
    fn is_eager(&self, literals: &[Literal]) -> bool {
        let terms = &self.store.derivation.terms;
        let simplifies = match self.options.eager {
            Eager::None => false,
            Eager::Small => {
                matches!(literals, [unit] if terms.size(unit.atom) <= self.agenda.given_size)
            }
            Eager::Units => literals.len() == 1,
            Eager::All => true,
        };
        if simplifies {
            return true;
        }
        match self.options.split {
            Split::Never | Split::Given => false,
            Split::Ground => {
                literals.len() > 1 && literals.iter().all(|literal| literal.atom.is_ground())
            }
            Split::New => is_splittable(terms, literals),
        }
    }

    fn drop_unreachable(&mut self) {
        let work = self.work();
        let rate = self.counts.processed as f64 / work as f64;
        let expected = (rate * self.horizon.saturating_sub(work) as f64) as usize;
        if self.passive.drop_unreachable(&self.store.kept, expected) {
            self.store.is_complete = false;
        }
    }

    /// Brings the clauses in use into line with a new model of the split clauses.
    fn switch_components(&mut self, conclusion: &mut Conclusion) {
        let before = self.work();
        if let Some(switches) = self.splitter.switch() {
            if !switches.withdrawn.is_empty() {
                self.simplifiers.withdraw_conditional();
            }
            for id in switches.withdrawn {
                self.remove(id);
            }
            self.resume(switches.resumed, conclusion);
        }
        self.counts.switching_work += self.work() - before;
    }

    fn resume(&mut self, recipes: Vec<Recipe>, conclusion: &mut Conclusion) {
        let known_terms = self.store.derivation.terms.count();
        for recipe in recipes {
            conclusion.reset(false);
            if !self.store.kept.is_live(recipe) || !self.conclude(recipe, conclusion) {
                continue;
            }
            if self.options.components && conclusion.literals.len() == 1 {
                self.agenda.urgent.push_back((recipe, Status::Waiting));
            } else {
                self.passive
                    .push(&mut self.store, recipe, conclusion, known_terms);
            }
        }
        self.forget_terms(known_terms);
    }
}
