//! Guards as sorts, after SPASS (Weidenbach, 2001) and the conditional rewriting of Boyer and Moore.
//!
//! A clause's negative literals are its guards. One that follows from the others is dropped, and an
//! equation under conditions rewrites where these follow.

use super::Simplifiers;
use super::rewrite::{RewriteRule, directions};
use crate::engines::saturation::clauses::{ClauseId, Conclusion};
use crate::engines::saturation::options::{Guarded, SaturationOptions};
use crate::engines::saturation::selection::is_sort_guard;
use crate::engines::saturation::store::Store;
use crate::terms::DiscriminationTree;
use mep_base::deep;
use mep_kernel::logic::{Args, Literal, Term, Terms};
use smallvec::SmallVec;

const MAX_CONDITIONS: usize = 8;
/// Of a clause that is to be simplified.
const MAX_LITERALS: usize = 30;
const MAX_SIZE: u32 = 200;
/// The most clauses that are tried for the conditions of one step.
const FUEL: u32 = 20;
const MAX_STEPS: u32 = 50;

#[derive(Default)]
pub(super) struct Guards {
    scope: Guarded,
    /// Whether the heads of closures take part in inferences.
    has_sorts: bool,
    /// Horn clauses such as `number(X) => number(s(X))`, by their heads.
    closures: DiscriminationTree<ClauseId>,
    rules: DiscriminationTree<RewriteRule>,
    has_rules: bool,
}

/// What may be assumed at one literal of a clause, and what has been used to show more.
struct Context {
    assumed: Args,
    used: Vec<(ClauseId, Args)>,
    fuel: u32,
}

impl Context {
    fn beside(literals: &[Literal], place: usize) -> Self {
        let others = literals.iter().enumerate().filter(|it| it.0 != place);
        Self {
            assumed: others
                .filter(|it| !it.1.positive)
                .map(|it| it.1.atom)
                .collect(),
            used: Vec::new(),
            fuel: FUEL,
        }
    }

    fn cite(self, store: &Store, conclusion: &mut Conclusion) {
        for (clause, values) in self.used {
            conclusion.simplified_by(&store.kept[clause], values.into_iter());
        }
    }
}

/// The one positive atom of a clause that has conditions, none of them an equation.
fn horn_head(store: &Store, id: ClauseId) -> Option<Term> {
    let clause = &store.kept[id];
    let mut positives = clause.literals.iter().filter(|literal| literal.positive);
    let (Some(head), None) = (positives.next(), positives.next()) else {
        return None;
    };
    let is_condition = |literal: &Literal| {
        literal.positive || store.derivation.terms.sides(literal.atom).is_none()
    };
    let fits = (2..=MAX_CONDITIONS).contains(&clause.literals.len())
        && clause.variables <= u32::BITS
        && clause.literals.iter().all(is_condition);
    fits.then_some(head.atom)
}

/// Whether a match of `trigger` settles all conditions, and makes none of them much larger.
fn settles(terms: &Terms, trigger: Term, literals: &[Literal], slack: u32) -> bool {
    literals.iter().filter(|it| !it.positive).all(|condition| {
        terms.variable_mask(condition.atom) & !terms.variable_mask(trigger) == 0
            && terms.size(condition.atom) <= terms.size(trigger) + slack
    })
}

impl Guards {
    pub fn new(options: &SaturationOptions) -> Self {
        Self {
            scope: options.guards,
            has_sorts: options.sorts,
            ..Self::default()
        }
    }

    #[inline]
    pub fn applies_to(&self, conclusion: &Conclusion) -> bool {
        self.scope == Guarded::New || self.scope == Guarded::Given && conclusion.is_recorded
    }

    fn head(&self, store: &Store, id: ClauseId) -> Option<Term> {
        (self.scope != Guarded::None).then(|| horn_head(store, id))?
    }

    fn closure(&self, store: &Store, id: ClauseId) -> Option<Term> {
        let terms = &store.derivation.terms;
        self.head(store, id).filter(|&head| {
            terms.sides(head).is_none() && settles(terms, head, &store.kept[id].literals, 0)
        })
    }

    fn rules(&self, store: &mut Store, id: ClauseId) -> SmallVec<[RewriteRule; 2]> {
        let head = self.head(store, id);
        let Some(sides) = head.and_then(|head| store.derivation.terms.sides(head)) else {
            return SmallVec::new();
        };
        let mut rules = directions(store, id, sides);
        let terms = &store.derivation.terms;
        rules.retain(|rule| {
            !rule.left.is_variable() && settles(terms, rule.left, &store.kept[id].literals, 2)
        });
        rules
    }

    /// The sides of an equation that holds for all members of some sorts.
    pub fn sorted_equation(&self, store: &Store, id: ClauseId) -> Option<[Term; 2]> {
        let terms = &store.derivation.terms;
        let sides = terms.sides(self.head(store, id)?)?;
        let clause = &store.kept[id];
        let is_plain = self.count_unguarded(terms, &clause.literals) == 1;
        (is_plain && clause.assertions.is_empty()).then_some(sides)
    }

    /// The number of literals, but for the sorts.
    pub fn count_unguarded(&self, terms: &Terms, literals: &[Literal]) -> usize {
        match self.scope {
            Guarded::None => literals.len(),
            _ => literals
                .iter()
                .filter(|&&it| !is_sort_guard(terms, it))
                .count(),
        }
    }

    pub fn insert(&mut self, store: &mut Store, id: ClauseId) {
        if let Some(head) = self.closure(store, id) {
            self.closures.insert(&store.derivation.terms, head, id);
        }
        for rule in self.rules(store, id) {
            self.rules.insert(&store.derivation.terms, rule.left, rule);
            self.has_rules = true;
        }
    }

    pub fn remove(&mut self, store: &mut Store, id: ClauseId) {
        if let Some(head) = self.closure(store, id) {
            self.closures.remove(&store.derivation.terms, head, id);
        }
        for rule in self.rules(store, id) {
            self.rules.remove(&store.derivation.terms, rule.left, rule);
        }
    }
}

impl Simplifiers {
    pub(super) fn simplify_under_guards(&mut self, store: &mut Store, conclusion: &mut Conclusion) {
        let is_small = |it: &Literal| store.derivation.terms.size(it.atom) <= MAX_SIZE;
        if conclusion.literals.len() > MAX_LITERALS || !conclusion.literals.iter().all(is_small) {
            return;
        }
        for _ in 0..MAX_STEPS {
            self.drop_implied_guards(store, conclusion);
            if !self.guards.has_rules || !self.rewrite_once(store, conclusion) {
                return;
            }
            self.rewrite(store, conclusion);
        }
    }

    /// Whether it only says of a term what the closures say too, as superposition into those does.
    pub(super) fn is_implied_by_sorts(
        &mut self,
        store: &mut Store,
        conclusion: &mut Conclusion,
    ) -> bool {
        let literals = &conclusion.literals;
        if !self.guards.has_sorts || conclusion.level == 0 || literals.len() > MAX_LITERALS {
            return false;
        }
        for place in 0..literals.len() {
            let Literal { atom, positive } = literals[place];
            if positive && store.derivation.terms.args(atom).len() == 1 && !atom.is_ground() {
                let mut context = Context::beside(literals, place);
                if self.follows_by_closure(store, &mut context, atom) {
                    context.cite(store, conclusion);
                    return true;
                }
            }
        }
        false
    }

    fn drop_implied_guards(&mut self, store: &mut Store, conclusion: &mut Conclusion) {
        for place in (0..conclusion.literals.len()).rev() {
            let literal = conclusion.literals[place];
            if literal.positive || store.derivation.terms.sides(literal.atom).is_some() {
                continue;
            }
            let mut context = Context::beside(&conclusion.literals, place);
            if self.follows_by_closure(store, &mut context, literal.atom) {
                context.cite(store, conclusion);
                conclusion.literals.remove(place);
            }
        }
    }

    /// Takes up to one step in each argument of each atom. False if there is none.
    fn rewrite_once(&mut self, store: &mut Store, conclusion: &mut Conclusion) -> bool {
        let mut has_rewritten = false;
        for place in 0..conclusion.literals.len() {
            let atom = conclusion.literals[place].atom;
            if store.derivation.terms.size(atom) > MAX_SIZE {
                continue;
            }
            let mut context = Context::beside(&conclusion.literals, place);
            if let Some(reduct) = self.rewrite_args(store, &mut context, atom) {
                context.cite(store, conclusion);
                conclusion.literals[place].atom = reduct;
                has_rewritten = true;
            }
        }
        has_rewritten
    }

    fn rewrite_args(
        &mut self,
        store: &mut Store,
        context: &mut Context,
        term: Term,
    ) -> Option<Term> {
        let mut args = store.derivation.terms.copy_args(term);
        let mut has_rewritten = false;
        for arg in args.iter_mut().filter(|arg| !arg.is_variable()) {
            let inner = deep(|| self.rewrite_args(store, context, *arg));
            if let Some(reduct) = inner.or_else(|| self.rewrite_top(store, context, *arg)) {
                *arg = reduct;
                has_rewritten = true;
            }
        }
        let terms = &mut store.derivation.terms;
        has_rewritten.then(|| terms.apply(terms.head(term), &args))
    }

    fn rewrite_top(
        &mut self,
        store: &mut Store,
        context: &mut Context,
        term: Term,
    ) -> Option<Term> {
        let terms = &store.derivation.terms;
        let mut candidates = SmallVec::<[RewriteRule; 4]>::new();
        self.work += 3;
        let (head, args) = (terms.head(term), terms.args(term));
        self.guards
            .rules
            .find(terms, head, args, &mut self.work, |rule| {
                candidates.push(rule);
                false
            });
        candidates.into_iter().find_map(|rule| {
            let reduct = self.rules.apply(store, rule, term)?;
            context.fuel = FUEL;
            self.conditions_follow(store, context, rule.clause, [rule.left, term])
                .then_some(reduct)
        })
    }

    fn follows(&mut self, store: &mut Store, context: &mut Context, atom: Term) -> bool {
        if context.assumed.contains(&atom) {
            return true;
        }
        let terms = &store.derivation.terms;
        let is_unit = self.units.find_atom(terms, atom, &mut self.work, |unit| {
            let clause = &store.kept[unit];
            let literal = clause.literals[0];
            let fits = literal.positive && self.matcher.matches(terms, literal.atom, atom);
            if fits {
                let values = self.matcher.values(clause.variables).collect();
                context.used.push((unit, values));
            }
            fits
        });
        is_unit || self.follows_by_closure(store, context, atom)
    }

    fn follows_by_closure(&mut self, store: &mut Store, context: &mut Context, atom: Term) -> bool {
        let terms = &store.derivation.terms;
        let mut candidates = SmallVec::<[ClauseId; 4]>::new();
        self.work += 3;
        self.guards
            .closures
            .find_atom(terms, atom, &mut self.work, |closure| {
                candidates.push(closure);
                false
            });
        candidates.into_iter().any(|closure| {
            let head = horn_head(store, closure).expect("a closure is a Horn clause");
            self.conditions_follow(store, context, closure, [head, atom])
        })
    }

    /// Shows the conditions of the clause's instance in which `trigger` is `target`.
    fn conditions_follow(
        &mut self,
        store: &mut Store,
        context: &mut Context,
        id: ClauseId,
        [trigger, target]: [Term; 2],
    ) -> bool {
        let terms = &mut store.derivation.terms;
        if context.fuel == 0 || !self.matcher.matches(terms, trigger, target) {
            return false;
        }
        context.fuel -= 1;
        let clause = &store.kept[id];
        self.work += 6 * clause.literals.len() as u64;
        let values = self.matcher.values(clause.variables).collect();
        let conditions = clause.literals.iter().filter(|literal| !literal.positive);
        let conditions = Args::from_iter(conditions.map(|it| self.matcher.apply(terms, it.atom)));
        let known = context.used.len();
        let all_follow = conditions
            .into_iter()
            .all(|it| self.follows(store, context, it));
        if all_follow {
            context.used.push((id, values));
        } else {
            context.used.truncate(known);
        }
        all_follow
    }

    /// The simplifiers that this clause may rewrite, under their guards.
    pub(super) fn rewritten_under_guards(
        &mut self,
        store: &mut Store,
        id: ClauseId,
    ) -> Vec<ClauseId> {
        let mut affected = Vec::new();
        for rule in self.guards.rules(store, id) {
            for term in self.redexes(store, rule) {
                for other in self.subterms.get(&store.derivation.terms, term).to_vec() {
                    let mut context = Context::beside(&store.kept[other].literals, usize::MAX);
                    if self.conditions_follow(store, &mut context, id, [rule.left, term]) {
                        affected.push(other);
                    }
                }
            }
        }
        affected
    }
}
