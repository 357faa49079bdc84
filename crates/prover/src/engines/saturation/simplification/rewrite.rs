//! Ordered rewriting with cached normal forms.

use super::unit_equation;
use crate::engines::saturation::clauses::{ClauseId, Conclusion, KeptClauses};
use crate::engines::saturation::ordering::TermOrder;
use crate::engines::saturation::store::Store;
use crate::terms::{DiscriminationTree, Matcher};
use mep_base::{deep, descend, grown};
use mep_kernel::logic::{Args, Signature, Term, TermMap, Terms};
use smallvec::SmallVec;

/// One direction of an equation.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engines::saturation) struct RewriteRule {
    pub left: Term,
    pub right: Term,
    pub clause: ClauseId,
    /// If not, each instance is compared.
    pub is_oriented: bool,
}

/// What a term was rewritten to, or the term itself if it was irreducible, and when.
#[derive(Clone, Copy)]
struct Cached {
    result: Term,
    /// Twice the time, plus one if a rule with assertions was used.
    stamp: u32,
}

impl Cached {
    fn time(self) -> u32 {
        self.stamp / 2
    }

    fn is_conditional(self) -> bool {
        self.stamp % 2 == 1
    }
}

impl Default for Cached {
    fn default() -> Self {
        Self {
            result: Term::NONE,
            stamp: 0,
        }
    }
}

/// The clock ticks whenever the rules change.
#[derive(Default)]
pub(super) struct Rules {
    tree: DiscriminationTree<RewriteRule>,
    time: u32,
    /// By head: when its newest rule came.
    newest: Vec<u32>,
    /// When the newest rule with a variable on its left came.
    newest_general: u32,
    /// When assertions were last withdrawn.
    withdrawal: u32,
    /// By term.
    cache: Vec<Cached>,
    /// The terms whose cached results may be newer than they are.
    rewritten: Vec<Term>,
    /// Stands in for the cache while steps are recorded, or while variables are ordered.
    memo: TermMap,
    matcher: Matcher,
    pub work: u64,
    pub steps: u64,
}

/// What rewriting needs from the rest of the engine.
pub(super) struct Context<'a> {
    pub terms: &'a mut Terms,
    pub signature: &'a Signature,
    pub order: &'a mut TermOrder,
    pub kept: &'a KeptClauses,
    pub conclusion: &'a mut Conclusion,
}

/// Larger terms are not rewritten.
const MAX_SIZE: u32 = 20_000;

impl Rules {
    pub fn is_empty(&self) -> bool {
        self.time == 0
    }

    pub fn insert(&mut self, terms: &Terms, rule: RewriteRule) {
        self.time += 1;
        if rule.left.is_variable() {
            self.newest_general = self.time;
        } else {
            *grown(&mut self.newest, terms.head(rule.left).index()) = self.time;
        }
        self.tree.insert(terms, rule.left, rule);
    }

    pub fn remove(&mut self, terms: &Terms, rule: RewriteRule) {
        self.tree.remove(terms, rule.left, rule);
    }

    /// Drops the cached results that rest on assertions.
    pub fn withdraw_conditional(&mut self) {
        self.time += u32::from(self.time != 0);
        self.withdrawal = self.time;
    }

    /// The bank was cut back to this many terms.
    pub fn truncate(&mut self, terms: usize) {
        self.cache.truncate(terms);
        for term in self.rewritten.drain(..) {
            if let Some(cached) = self
                .cache
                .get_mut(term.index())
                .filter(|cached| !cached.result.is_variable() && cached.result.index() >= terms)
            {
                *cached = Cached::default();
            }
        }
    }

    /// Starts the rewriting of a conclusion.
    #[inline]
    pub fn begin<'a>(
        &mut self,
        store: &'a mut Store,
        conclusion: &'a mut Conclusion,
    ) -> Context<'a> {
        if !self.memo.is_empty() {
            self.memo.clear();
        }
        Context {
            terms: &mut store.derivation.terms,
            signature: &store.derivation.signature,
            order: &mut store.order,
            kept: &store.kept,
            conclusion,
        }
    }

    /// Rewriting stops early if no steps are left.
    #[inline]
    pub fn normalize(&mut self, context: &mut Context, term: Term, steps_left: &mut u32) -> Term {
        if term.is_variable() {
            return term;
        }
        let cached = self.cache.get(term.index()).copied().unwrap_or_default();
        if cached.result == term && cached.time() == self.time && !context.order.orders_variables {
            return term;
        }
        descend(context.terms.size(term), || {
            self.normalize_anew(context, term, cached, steps_left)
        })
    }

    fn normalize_anew(
        &mut self,
        context: &mut Context,
        term: Term,
        mut cached: Cached,
        steps_left: &mut u32,
    ) -> Term {
        self.work += 3;
        let uses_cache = !context.conclusion.is_recorded && !context.order.orders_variables;
        if context.order.orders_variables {
            cached = Cached::default();
        }
        let was_rewritten = cached.result != term && cached.result != Term::NONE;
        if uses_cache
            && was_rewritten
            && (!cached.is_conditional() || cached.time() >= self.withdrawal)
        {
            context.conclusion.is_conditional |= cached.is_conditional();
            return if cached.time() == self.time {
                cached.result
            } else {
                deep(|| self.normalize(context, cached.result, steps_left))
            };
        }
        if !uses_cache && let Some(&known) = self.memo.get(&term) {
            return known;
        }
        let was_conditional = std::mem::take(&mut context.conclusion.is_conditional);
        let mut result = self.normalize_args(context, term, steps_left);
        let head = context.terms.head(term).index();
        let newest = self
            .newest
            .get(head)
            .map_or(0, |&time| time)
            .max(self.newest_general);
        // Only a rule that came since the term was found irreducible can apply.
        let irreducible_at = if cached.result == term {
            cached.time()
        } else {
            0
        };
        if result != term {
            result = self.normalize(context, result, steps_left);
        } else if newest > irreducible_at
            && let Some(reduct) = self.step(context, term, None, steps_left)
        {
            result = deep(|| self.normalize(context, reduct, steps_left));
        }
        if *steps_left > 0 && !context.order.orders_variables && (uses_cache || result == term) {
            *grown(&mut self.cache, term.index()) = Cached {
                result,
                stamp: self.time * 2 + u32::from(context.conclusion.is_conditional),
            };
            if result.index() > term.index() {
                self.rewritten.push(term);
            }
        } else {
            self.memo.insert(term, result);
        }
        context.conclusion.is_conditional |= was_conditional;
        result
    }

    #[inline]
    pub fn normalize_args(
        &mut self,
        context: &mut Context,
        term: Term,
        steps_left: &mut u32,
    ) -> Term {
        let mut changed: Option<Args> = None;
        for place in 0..context.terms.args(term).len() {
            let arg = context.terms.args(term)[place];
            let normal = self.normalize(context, arg, steps_left);
            if normal != arg {
                changed.get_or_insert_with(|| context.terms.copy_args(term))[place] = normal;
            }
        }
        changed.map_or(term, |args| {
            context.terms.apply(context.terms.head(term), &args)
        })
    }

    /// Normalizes a side of a unit equation. To stay complete, a mere renaming of a rule rewrites the
    /// whole side only to something below the `other` side (Duarte and Korovin, 2021).
    pub fn normalize_side(
        &mut self,
        context: &mut Context,
        side: Term,
        other: Term,
        steps_left: &mut u32,
    ) -> Term {
        if side.is_variable() {
            return side;
        }
        let inner = self.normalize_args(context, side, steps_left);
        if inner != side || !context.conclusion.is_recorded {
            return self.normalize(context, inner, steps_left);
        }
        self.step(context, side, Some(other), steps_left)
            .map_or(side, |reduct| self.normalize(context, reduct, steps_left))
    }

    /// One step at the top of `term`.
    fn step(
        &mut self,
        context: &mut Context,
        term: Term,
        other_side: Option<Term>,
        steps_left: &mut u32,
    ) -> Option<Term> {
        if *steps_left == 0 || context.terms.size(term) > MAX_SIZE {
            return None;
        }
        let mut candidates = SmallVec::<[RewriteRule; 4]>::new();
        let terms = &*context.terms;
        let matcher = &mut self.matcher;
        self.work += 2;
        self.tree.find(
            terms,
            terms.head(term),
            terms.args(term),
            &mut self.work,
            |rule| {
                candidates.push(rule);
                rule.is_oriented && other_side.is_none() && matcher.matches(terms, rule.left, term)
            },
        );
        for &rule in candidates.iter().rev() {
            let Some(reduct) = self.reduce(
                context.terms,
                context.signature,
                context.order,
                context.kept,
                rule,
                term,
            ) else {
                continue;
            };
            let is_too_large = |order: &mut TermOrder, other| {
                !order.is_greater(context.terms, other, reduct)
                    && !order.is_greater(context.terms, other, term)
            };
            if other_side.is_some_and(|other| {
                self.matcher.is_renaming() && is_too_large(context.order, other)
            }) {
                continue;
            }
            let clause = &context.kept[rule.clause];
            context
                .conclusion
                .simplified_by(clause, self.matcher.values(clause.variables));
            self.steps += 1;
            *steps_left -= 1;
            return Some(reduct);
        }
        None
    }

    /// What one rule makes of the whole of `term`, if it applies.
    pub fn apply(&mut self, store: &mut Store, rule: RewriteRule, term: Term) -> Option<Term> {
        let terms = &mut store.derivation.terms;
        let signature = &store.derivation.signature;
        self.reduce(terms, signature, &mut store.order, &store.kept, rule, term)
    }

    #[inline]
    fn reduce(
        &mut self,
        terms: &mut Terms,
        signature: &Signature,
        order: &mut TermOrder,
        kept: &KeptClauses,
        rule: RewriteRule,
        term: Term,
    ) -> Option<Term> {
        self.work += 4;
        let fits_sort = || {
            signature[terms.head(kept[rule.clause].literals[0].atom)].args[0]
                == signature[terms.head(term)].result
        };
        if rule.left.is_variable() && !fits_sort() || !self.matcher.matches(terms, rule.left, term)
        {
            return None;
        }
        self.work += u64::from(terms.size(rule.right));
        let reduct = self.matcher.apply(terms, rule.right);
        (rule.is_oriented || order.is_greater(terms, term, reduct)).then_some(reduct)
    }
}

/// The directions in which a clause can rewrite. Only a unit equation has any.
pub(in crate::engines::saturation) fn rewrite_rules(
    store: &mut Store,
    clause: ClauseId,
) -> SmallVec<[RewriteRule; 2]> {
    match unit_equation(&store.derivation.terms, &store.kept[clause].literals) {
        Some(sides) => directions(store, clause, sides),
        None => SmallVec::new(),
    }
}

/// The directions in which an equation of this clause can rewrite.
pub(super) fn directions(
    store: &mut Store,
    clause: ClauseId,
    [one, other]: [Term; 2],
) -> SmallVec<[RewriteRule; 2]> {
    let terms = &store.derivation.terms;
    let mut rules = SmallVec::new();
    let mut matcher = Matcher::default();
    let is_symmetric = matcher.matches(terms, one, other) && matcher.extend(terms, other, one);
    for (left, right, is_repeat) in [(one, other, false), (other, one, is_symmetric)] {
        let mut binds_all = matcher.matches(terms, left, left);
        terms.visit(right, |part| {
            binds_all &= !part.is_variable() || matcher.value(part).is_some()
        });
        if binds_all && !store.order.is_greater(terms, right, left) && !is_repeat {
            rules.push(RewriteRule {
                left,
                right,
                clause,
                is_oriented: store.order.is_greater(terms, left, right),
            });
        }
    }
    rules
}
