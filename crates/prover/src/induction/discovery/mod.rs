//! Guesses the lemmas that a stuck case lacks. Each guess has passed tests, and is then a claim like any other.

mod bank;
mod exploration;
mod generalization;

use super::evaluation::{Query, Tester};
use super::formulas::{Clause, implication};
use super::workspace::Workspace;
use crate::prepare::renumber;
use bank::Bank;
use hashbrown::HashMap;
use indexmap::{IndexMap, IndexSet};
use mep_kernel::logic::{Literal, Sort, Symbol, Term, TermMap, Terms};

/// A larger case gives no guesses.
const MAX_CASE: u32 = 400;

/// Formulas, each with a penalty for how far-fetched it is.
pub type Guesses = IndexMap<Term, u32>;

pub struct Discovery {
    pub tester: Tester,
    /// The functions of the goal, and then the others.
    vocabulary: [Vec<Symbol>; 2],
    verdicts: HashMap<Term, Option<bool>>,
    /// By the sorts of the variables, and by effort.
    banks: HashMap<(Vec<Sort>, u32), Bank>,
    /// By a pattern under its conditions, and by effort: the equations that were found for it.
    explored: HashMap<(Term, u32), Vec<Term>>,
    cases: HashMap<(Term, u32), Guesses>,
}

/// One case's search for guesses.
struct Guesser<'a> {
    discovery: &'a mut Discovery,
    workspace: &'a mut Workspace,
    effort: u32,
    guesses: Guesses,
}

impl Discovery {
    pub fn new(workspace: &Workspace, tester: Tester, goal: Term) -> Self {
        Self {
            tester,
            vocabulary: bank::vocabulary(workspace, goal),
            verdicts: HashMap::new(),
            banks: HashMap::new(),
            explored: HashMap::new(),
            cases: HashMap::new(),
        }
    }

    /// The clause is over the constants of a case. None if it is false.
    pub fn guesses(
        &mut self,
        workspace: &mut Workspace,
        stuck: &[Literal],
        effort: u32,
    ) -> Option<Guesses> {
        if self.tester.make_room() {
            self.banks.clear();
        }
        let mut clause: Clause = stuck
            .iter()
            .map(|it| Literal {
                atom: workspace.with_variables(it.atom),
                ..*it
            })
            .collect();
        clause.retain(|&literal| workspace.terms().solution(literal).is_none());
        without_witnesses(workspace, &mut clause);
        let size: u32 = clause
            .iter()
            .map(|it| workspace.terms().size(it.atom))
            .sum();
        if clause.is_empty() || size > MAX_CASE {
            return Some(Guesses::new());
        }
        let key = (canonical(workspace, &mut clause), effort);
        if let Some(known) = self.cases.get(&key) {
            return Some(known.clone());
        }
        let mut guesser = Guesser {
            discovery: self,
            workspace,
            effort,
            guesses: Guesses::new(),
        };
        if guesser.verdict(&clause) == Some(false) {
            return None;
        }
        guesser.generalize_case(&clause);
        guesser.explore_case(&clause);
        let guesses = guesser.guesses;
        Some(self.cases.entry(key).or_insert(guesses).clone())
    }
}

/// Puts variables for the Skolem terms of named quantifiers, which no test can evaluate.
fn without_witnesses(workspace: &mut Workspace, clause: &mut Clause) {
    let known = workspace.problem.signature.count();
    let terms = &mut workspace.derivation.terms;
    let first = terms.variable_bound(clause);
    let mut witnesses = IndexSet::new();
    for literal in clause {
        literal.atom = terms.replace(literal.atom, &mut TermMap::new(), &mut |terms, part| {
            let is_witness = !part.is_variable() && terms.head(part).index() >= known;
            is_witness.then(|| Term::variable(first + witnesses.insert_full(part).0 as u32))
        });
    }
}

/// Orders the literals and their sides, and numbers the variables, so that most variants of a clause give one formula.
pub fn canonical(workspace: &mut Workspace, clause: &mut Clause) -> Term {
    let terms = &mut workspace.derivation.terms;
    let weight = |terms: &Terms, term: Term| {
        (
            terms.size(term),
            (!term.is_variable()).then(|| terms.head(term)),
        )
    };
    for literal in clause.iter_mut() {
        workspace.work += 20 + 6 * u64::from(terms.size(literal.atom));
        if let Some([left, right]) = terms
            .sides(literal.atom)
            .filter(|it| weight(terms, it[0]) < weight(terms, it[1]))
        {
            literal.atom = terms.apply(terms.head(literal.atom), &[right, left]);
        }
    }
    clause.sort_by_key(|it| std::cmp::Reverse((it.positive, weight(terms, it.atom))));
    clause.dedup();
    renumber(terms, clause.iter_mut().map(|it| &mut it.atom));
    implication(terms, clause)
}

impl Guesser<'_> {
    fn verdict(&mut self, clause: &[Literal]) -> Option<bool> {
        let formula = canonical(self.workspace, &mut clause.to_vec());
        let Discovery {
            verdicts, tester, ..
        } = self.discovery;
        let derivation = &self.workspace.derivation;
        *verdicts.entry(formula).or_insert_with(|| {
            let query = Query::new(&derivation.signature, &derivation.terms, formula);
            tester.test(&derivation.terms, &query, 1)
        })
    }

    fn holds(&mut self, clause: &[Literal]) -> bool {
        self.verdict(clause) == Some(true)
    }

    fn offer(&mut self, mut clause: Clause, penalty: u32) {
        let formula = canonical(self.workspace, &mut clause);
        self.offer_formula(formula, penalty);
    }

    fn offer_formula(&mut self, formula: Term, penalty: u32) {
        let known = self.guesses.entry(formula).or_insert(penalty);
        *known = penalty.min(*known);
    }

    /// The terms of a clause, each once with its sort and its number of occurrences, the outermost first.
    fn subterms(&self, clause: &[Literal]) -> IndexMap<Term, (Sort, u32)> {
        let derivation = &self.workspace.derivation;
        let mut found = IndexMap::new();
        let mut pending = Vec::from_iter(clause.iter().rev().map(|it| (it.atom, Sort::BOOLEAN)));
        while let Some((term, sort)) = pending.pop() {
            found.entry(term).or_insert((sort, 0)).1 += 1;
            if !term.is_variable() {
                let sorts = &derivation.signature[derivation.terms.head(term)].args;
                let parts = derivation.terms.args(term).iter().enumerate().rev();
                pending.extend(
                    parts.map(|(place, &part)| (part, *sorts.get(place).unwrap_or(&Sort::BOOLEAN))),
                );
            }
        }
        found
    }
}
