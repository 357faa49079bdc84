//! Which instances of the claims a case may assume, and which of those it is likely to need.
//! They follow the calls that rewriting meets, so an induction follows the functions' own recursion.

use super::Claim;
use crate::induction::formulas::Clause;
use crate::induction::rewriting::{extend, instance};
use crate::induction::workspace::Workspace;
use indexmap::IndexSet;
use mep_kernel::check::{Size, descent};
use mep_kernel::logic::{Args, Instance, Literal, Number, NumberKind, Operator, Term};

const MAX_CANDIDATES: usize = 60;
/// At the least effort, beside the instances that only put a part for a variable.
const CHOSEN: usize = 3;

/// What makes one instance smaller than another.
#[derive(Clone)]
pub enum Order {
    /// By claim: the variables whose sizes are compared, the first first.
    Lexicographic(Vec<Vec<usize>>),
    /// An integer over the variables of the only claim.
    Measure(Term),
}

pub struct Hypotheses<'a> {
    pub claims: &'a [&'a Claim],
    pub order: &'a Order,
    /// Over constants.
    pub pattern: &'a Instance,
}

/// The proper parts of a constructor term, the outermost first.
pub fn parts(workspace: &Workspace, pattern: Term) -> Vec<Term> {
    let mut parts = Vec::new();
    workspace.terms().visit(pattern, |part| parts.push(part));
    parts.split_off(1)
}

impl Hypotheses<'_> {
    fn is_smaller(&self, workspace: &Workspace, other: &Instance) -> bool {
        let Order::Lexicographic(orders) = self.order else {
            return other != self.pattern;
        };
        let size = |instance: &Instance, variable: usize| {
            let value = instance.values[variable];
            let derivation = &workspace.derivation;
            Size::of(
                &workspace.problem,
                &derivation.signature,
                &derivation.terms,
                (value, workspace.sort(value)),
                |_| None,
            )
        };
        for (&old, &new) in orders[self.pattern.claim].iter().zip(&orders[other.claim]) {
            match size(other, new).descent_from(&size(self.pattern, old)) {
                Some(false) => (),
                verdict => return verdict.is_some(),
            }
        }
        false
    }

    /// The best of the smaller instances that are not `known`.
    pub fn choose(
        &self,
        workspace: &mut Workspace,
        calls: &IndexSet<Term>,
        known: &[Instance],
        effort: u32,
    ) -> Vec<Instance> {
        let mut candidates = IndexSet::new();
        let mut plain = 0;
        for with_matches in [false, true] {
            plain = candidates.len();
            for (
                claim,
                Claim {
                    sorts,
                    calls: triggers,
                    ..
                },
            ) in self.claims.iter().enumerate()
            {
                let mut matches = IndexSet::from([Args::from_elem(Term::NONE, sorts.len())]);
                for &trigger in triggers.iter().filter(|_| with_matches) {
                    add_matches(workspace, trigger, calls, &mut matches);
                }
                for values in matches {
                    candidates.extend(self.completions(workspace, claim, values));
                }
            }
        }
        let mut scored = Vec::new();
        for (place, candidate) in candidates.into_iter().enumerate() {
            let claim = self.claims[candidate.claim];
            let terms = &mut workspace.derivation.terms;
            let mut met = |triggers: &[Term]| {
                triggers
                    .iter()
                    .filter(|&&it| calls.contains(&instance(terms, it, &candidate.values)))
                    .count()
            };
            let score = 2 * met(&claim.calls)
                + 4 * met(&claim.outer_calls)
                + 3 * usize::from(place < plain);
            workspace.work += 60;
            scored.push((score, place < plain, candidate));
        }
        scored.sort_by_key(|entry| std::cmp::Reverse(entry.0));
        let best = scored.first().map_or(0, |entry| entry.0);
        let room = CHOSEN + 2 * effort as usize;
        let is_good = |(place, (score, is_plain, _)): &(usize, (usize, bool, Instance))| {
            *is_plain && *place < 2 * room || *place < room && (effort > 0 || 2 * score > best)
        };
        let chosen = scored
            .into_iter()
            .enumerate()
            .filter(is_good)
            .map(|entry| entry.1.2);
        chosen.filter(|it| !known.contains(it)).collect()
    }

    /// Gives each open variable its value in the case, or else one of them a smaller one.
    fn completions(
        &self,
        workspace: &mut Workspace,
        claim: usize,
        mut values: Args,
    ) -> Vec<Instance> {
        let sorts = &self.claims[claim].sorts;
        let open = Vec::from_iter((0..values.len()).filter(|&it| values[it] == Term::NONE));
        let own = &self.pattern.values;
        for &variable in &open {
            let mut options = own
                .get(variable)
                .into_iter()
                .chain(own)
                .copied()
                .chain(own.iter().flat_map(|&it| parts(workspace, it)));
            let Some(value) = options.find(|&it| workspace.sort(it) == sorts[variable]) else {
                return Vec::new();
            };
            values[variable] = value;
        }
        let whole = Instance {
            claim,
            values: values[..].into(),
        };
        workspace.work += 30;
        if self.is_smaller(workspace, &whole) {
            return vec![whole];
        }
        let mut found = Vec::new();
        for variable in open {
            for value in self.predecessors(workspace, claim, variable) {
                let mut smaller = whole.clone();
                smaller.values[variable] = value;
                if workspace.sort(value) == sorts[variable] && self.is_smaller(workspace, &smaller)
                {
                    found.push(smaller);
                }
            }
        }
        found
    }

    fn predecessors(&self, workspace: &mut Workspace, claim: usize, variable: usize) -> Vec<Term> {
        let own = &self.pattern.values;
        match self.order {
            Order::Lexicographic(_) if claim == self.pattern.claim => {
                parts(workspace, own[variable])
            }
            Order::Lexicographic(orders) => parts(workspace, own[orders[self.pattern.claim][0]]),
            Order::Measure(measure) => {
                let signature = &workspace.derivation.signature;
                let add = signature.operator(Operator::Add, workspace.sort(own[variable]));
                let is_integer = signature.number_kind(workspace.sort(own[variable]))
                    == Some(NumberKind::Integer);
                let is_measured = workspace
                    .terms()
                    .contains(*measure, Term::variable(variable as u32));
                let Some(add) = add.filter(|_| is_integer && is_measured) else {
                    return parts(workspace, own[variable]);
                };
                let terms = &mut workspace.derivation.terms;
                let steps = [Number::NEG_ONE, Number::ONE]
                    .map(|it| terms.numeral(NumberKind::Integer, &it));
                steps
                    .map(|step| terms.apply(add, &[own[variable], step]))
                    .into()
            }
        }
    }

    pub fn clauses(&self, workspace: &mut Workspace, hypothesis: &Instance) -> Vec<Clause> {
        let derivation = &mut workspace.derivation;
        let mut guard = Vec::new();
        if let Order::Measure(measure) = *self.order {
            let values = [hypothesis, self.pattern]
                .map(|it| instance(&mut derivation.terms, measure, &it.values));
            let both = descent(&derivation.signature, &mut derivation.terms, values);
            guard.extend(
                derivation
                    .terms
                    .args(both)
                    .iter()
                    .map(|&atom| Literal::new(atom, false)),
            );
        }
        let clauses = self.claims[hypothesis.claim].clauses.iter();
        clauses
            .map(|clause| {
                [
                    &guard[..],
                    &clause_instance(workspace, clause, &hypothesis.values),
                ]
                .concat()
            })
            .collect()
    }
}

pub fn clause_instance(workspace: &mut Workspace, clause: &[Literal], values: &[Term]) -> Clause {
    workspace.work += 20 * clause.len() as u64;
    let terms = &mut workspace.derivation.terms;
    clause
        .iter()
        .map(|it| Literal {
            atom: instance(terms, it.atom, values),
            ..*it
        })
        .collect()
}

/// Adds each way to extend one of the matches by the trigger.
fn add_matches(
    workspace: &mut Workspace,
    trigger: Term,
    calls: &IndexSet<Term>,
    matches: &mut IndexSet<Args>,
) {
    let terms = &workspace.derivation.terms;
    let known = matches.len();
    for &call in calls
        .iter()
        .filter(|&&call| terms.head(call) == terms.head(trigger))
    {
        for place in 0..known {
            workspace.work += 3;
            let mut values = matches[place].clone();
            if matches.len() < MAX_CANDIDATES && extend(terms, trigger, call, &mut values) {
                matches.insert(values);
            }
        }
    }
}
