//! Refutes ground clauses by rewriting, case splits, and instances of the hypotheses and lemmas.

use super::facts::OpenClauses;
use super::hypotheses::{Hypotheses, clause_instance};
use super::obstacles::{Obstacles, SELECTED};
use crate::induction::formulas::Clause;
use crate::induction::rewriting::{Kind, MAX_LEVEL, Reason, Rewriter, extend, premise};
use indexmap::{IndexMap, IndexSet};
use mep_base::deep;
use mep_kernel::logic::{Args, Instance, Literal, Premise, Term};

const MAX_LEMMA_INSTANCES: usize = 10;
const UNFOLDING_ROUNDS: u32 = 3;
const MAX_EARLY_HYPOTHESES: usize = 8;
const MAX_MATCHES: usize = 200;

/// A branch that stayed open.
#[derive(Clone, Default)]
pub struct Stuck {
    /// The negations of its facts. Empty if the search was cut off.
    pub clause: Clause,
    pub subjects: IndexMap<Term, u32>,
    pub hypotheses: Vec<Instance>,
}

/// What a branch has, beside the rewriter's facts.
#[derive(Clone, Default)]
struct Branch {
    clauses: OpenClauses,
    level: u32,
    hypotheses: Vec<Instance>,
    lemmas: Vec<(usize, Args)>,
    hypothesis_rounds: u32,
    lemma_rounds: u32,
    unfolding_rounds: u32,
    early_hypotheses: usize,
    unbounded_splits: u32,
    split_terms: Vec<Term>,
    /// As it was before lemmas' instances came in.
    stuck: Option<Stuck>,
}

pub struct Refuter<'a> {
    pub rewriter: Rewriter<'a>,
    hypotheses: Option<Hypotheses<'a>>,
    /// The reasons refer to these by their places.
    pub assumed: IndexSet<Instance>,
    /// The constants that splitting terms has made, each with the Skolem term that it stands for.
    pub parts: Vec<(Term, Term)>,
    /// The constants below this are the pattern's.
    first_constant: u32,
    next_constant: u32,
    effort: u32,
    deadline: u64,
}

impl<'a> Refuter<'a> {
    pub fn new(
        rewriter: Rewriter<'a>,
        hypotheses: Option<Hypotheses<'a>>,
        first_constant: u32,
        effort: u32,
        deadline: u64,
    ) -> Self {
        Self {
            rewriter,
            hypotheses,
            assumed: IndexSet::new(),
            parts: Vec::new(),
            first_constant,
            next_constant: first_constant,
            effort,
            deadline,
        }
    }

    pub fn refute(&mut self, clauses: OpenClauses) -> Result<Reason, Box<Stuck>> {
        self.close(Branch {
            clauses,
            ..Branch::default()
        })
    }

    fn close(&mut self, mut branch: Branch) -> Result<Reason, Box<Stuck>> {
        loop {
            self.rewriter.refuel();
            if let Err(conflict) = self.rewriter.saturate(&mut branch.clauses) {
                return Ok(conflict);
            } else if self.rewriter.fuel == 0
                || self.rewriter.workspace.work > self.deadline
                || branch.level == MAX_LEVEL
            {
                return Err(branch.stuck.unwrap_or_default().into());
            }
            if self.assume_early(&mut branch) {
                continue;
            }
            let obstacles = Obstacles::of(&mut self.rewriter);
            if let Some(literal) = self.choose_split(&mut branch, &obstacles) {
                let facts = self.rewriter.facts.clone();
                let mut inner = branch.clone();
                inner.level += 1;
                inner.clauses.insert(
                    0,
                    (
                        vec![literal],
                        self.rewriter.reasons.assumed(literal, branch.level),
                    ),
                );
                let conflict = deep(|| self.close(inner))?;
                let Some(reason) = self
                    .rewriter
                    .reasons
                    .refuted(literal, branch.level, conflict)
                else {
                    return Ok(conflict);
                };
                self.rewriter.facts = facts;
                self.rewriter.forget();
                branch.clauses.insert(0, (vec![literal.negated()], reason));
            } else if !self.extend(&mut branch, obstacles) {
                return Err(branch.stuck.unwrap_or_default().into());
            }
        }
    }

    /// A lemma's condition may need a hypothesis before a split has unfolded the lemma's function away.
    fn assume_early(&mut self, branch: &mut Branch) -> bool {
        let (known, rounds) = (branch.hypotheses.len(), branch.hypothesis_rounds);
        if self.effort % 2 == 1 && branch.early_hypotheses < MAX_EARLY_HYPOTHESES {
            self.add_hypotheses(branch, 0);
        }
        branch.hypothesis_rounds = rounds;
        branch.early_hypotheses += branch.hypotheses.len() - known;
        branch.hypotheses.len() > known
    }

    fn choose_split(&self, branch: &mut Branch, obstacles: &Obstacles) -> Option<Literal> {
        let condition = |kind| {
            obstacles
                .conditions
                .iter()
                .find(|it| it.1 == kind)
                .map(|it| Literal::new(it.0, true))
        };
        let shortest = || {
            branch
                .clauses
                .iter()
                .map(|it| &it.0)
                .min_by_key(|it| it.len())
                .map(|it| it[0])
        };
        if let Some(literal) = condition(Kind::Definition) {
            return Some(literal);
        }
        let may_unfold = branch.unbounded_splits <= branch.hypothesis_rounds.min(1) + self.effort;
        let unbounded = condition(Kind::Unbounded).filter(|_| may_unfold);
        let literal = shortest().or(unbounded);
        branch.unbounded_splits += u32::from(literal.is_some() && literal == unbounded);
        literal
    }

    /// Adds clauses to a branch on which nothing is left to split. False if there are none.
    fn extend(&mut self, branch: &mut Branch, obstacles: Obstacles) -> bool {
        if self.split_term(branch, &obstacles, false) {
            return true;
        }
        let is_hypotheses_turn = branch.hypothesis_rounds <= branch.lemma_rounds + 1;
        if is_hypotheses_turn && self.add_hypotheses(branch, self.effort) {
            return true;
        }
        if branch.unfolding_rounds < UNFOLDING_ROUNDS && self.add_lemmas(branch, true) {
            branch.unfolding_rounds += 1;
            return true;
        }
        if branch.lemma_rounds == 0 {
            let facts = self.rewriter.facts.iter();
            branch.stuck = Some(Stuck {
                clause: facts.map(|fact| fact.literal.negated()).collect(),
                subjects: obstacles.subjects.clone(),
                hypotheses: branch.hypotheses.clone(),
            });
        }
        if branch.lemma_rounds <= 1 + self.effort.min(1) && self.add_lemmas(branch, false) {
            branch.lemma_rounds += 1;
            return true;
        }
        self.effort > 0 && self.split_term(branch, &obstacles, true)
    }

    fn add_hypotheses(&mut self, branch: &mut Branch, effort: u32) -> bool {
        let Some(hypotheses) = &self.hypotheses else {
            return false;
        };
        let rewriter = &mut self.rewriter;
        let new = hypotheses.choose(
            rewriter.workspace,
            &rewriter.calls,
            &branch.hypotheses,
            effort,
        );
        for hypothesis in &new {
            let place = self.assumed.insert_full(hypothesis.clone()).0;
            for clause in hypotheses.clauses(rewriter.workspace, hypothesis) {
                branch
                    .clauses
                    .push((clause.clone(), rewriter.reasons.given(clause, Some(place))));
            }
        }
        branch.hypothesis_rounds += u32::from(!new.is_empty());
        branch.hypotheses.extend(new);
        !branch.clauses.is_empty()
    }

    fn add_lemmas(&mut self, branch: &mut Branch, only_unfoldings: bool) -> bool {
        let mut instances = Vec::new();
        for (lemma, values) in self.lemma_matches(only_unfoldings) {
            if branch.lemmas.contains(&(lemma, values.clone())) {
                continue;
            }
            let rewriter = &mut self.rewriter;
            let clause = clause_instance(
                rewriter.workspace,
                &rewriter.rules.lemmas[lemma].clause,
                &values,
            );
            let values_of = Vec::from_iter(
                clause
                    .iter()
                    .map(|it| (rewriter.normalize(it.atom).0, it.positive)),
            );
            let count = |holds| {
                values_of
                    .iter()
                    .filter(|it| it.0 == rewriter.workspace.truth(it.1 == holds))
                    .count()
            };
            if count(true) == 0 {
                instances.push((clause.len() - count(false), lemma, values, clause));
            }
        }
        instances.sort_by_key(|instance| instance.0);
        for (_, lemma, values, clause) in instances.into_iter().take(MAX_LEMMA_INSTANCES) {
            let premise = premise(self.rewriter.rules.lemmas[lemma].step, &values);
            branch
                .clauses
                .push((clause, self.rewriter.reasons.with(Reason::NONE, premise)));
            branch.lemmas.push((lemma, values));
        }
        !branch.clauses.is_empty()
    }

    /// Each lemma with the values at which a trigger matches calls in the facts.
    fn lemma_matches(&mut self, only_unfoldings: bool) -> IndexSet<(usize, Args)> {
        let rules = self.rewriter.rules;
        let lemmas = &rules.lemmas[..if only_unfoldings {
            rules.unfoldings
        } else {
            rules.lemmas.len()
        }];
        if lemmas.is_empty() {
            return IndexSet::new();
        }
        let workspace = &*self.rewriter.workspace;
        let terms = workspace.terms();
        let mut calls = IndexSet::new();
        for fact in &self.rewriter.facts {
            terms.visit(fact.literal.atom, |part| {
                calls.extend(Some(part).filter(|&it| workspace.is_call(it)))
            });
        }
        let mut found = IndexSet::new();
        let mut work = 0;
        for (place, lemma) in lemmas.iter().enumerate() {
            for trigger in &lemma.triggers {
                let mut matches = vec![Args::from_elem(Term::NONE, lemma.variables)];
                for &pattern in trigger {
                    let candidates = calls
                        .iter()
                        .filter(|&&call| terms.head(call) == terms.head(pattern));
                    let pairs = candidates
                        .flat_map(|&call| matches.iter().map(move |values| (call, values.clone())));
                    let extended = pairs.filter_map(|(call, mut values)| {
                        extend(terms, pattern, call, &mut values).then_some(values)
                    });
                    work += 2 + (calls.len() * matches.len()) as u64 / 2;
                    matches = extended.take(MAX_MATCHES).collect();
                }
                found.extend(matches.into_iter().map(|values| (place, values)));
            }
        }
        self.rewriter.workspace.work += work;
        found.truncate(MAX_MATCHES);
        found
    }

    /// Adds the clause that a term has some constructor. The pattern's own constants are split as cases instead.
    fn split_term(
        &mut self,
        branch: &mut Branch,
        obstacles: &Obstacles,
        is_last_resort: bool,
    ) -> bool {
        let workspace = &mut *self.rewriter.workspace;
        let is_due = |&(&term, &urgency): &(&Term, &u32)| {
            let is_own = workspace
                .variable_of(term)
                .is_some_and(|it| (it.index() as u32) < self.first_constant);
            let is_finite = !workspace.recursive_sorts.contains(&workspace.sort(term));
            let is_free = is_last_resort && branch.split_terms.len() < self.effort as usize;
            !is_own
                && !branch.split_terms.contains(&term)
                && (urgency >= SELECTED || is_finite || is_free)
        };
        let subject = obstacles.subjects.iter().find(is_due);
        let Some((&subject, _)) =
            subject.filter(|_| branch.split_terms.len() < 6 + 2 * self.effort as usize)
        else {
            return false;
        };
        branch.split_terms.push(subject);
        let step = workspace.exhaustiveness(workspace.sort(subject));
        let law = workspace
            .derivation
            .terms
            .substitute(workspace.derivation.formula(step), &[subject]);
        let mut clause = workspace
            .terms()
            .as_clause(law)
            .expect("the law is a clause");
        for literal in &mut clause {
            let general = workspace.terms().args(literal.atom)[1];
            let value =
                workspace.construct(workspace.terms().head(general), &mut self.next_constant);
            let terms = workspace.terms();
            self.parts.extend(
                terms
                    .args(value)
                    .iter()
                    .copied()
                    .zip(terms.copy_args(general)),
            );
            literal.atom = workspace.equation(workspace.sort(subject), [subject, value]);
        }
        let premise = Premise {
            step,
            values: [subject].into(),
        };
        branch
            .clauses
            .push((clause, self.rewriter.reasons.with(Reason::NONE, premise)));
        true
    }
}
