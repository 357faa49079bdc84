//! Theory exploration, aimed at a stuck case as in CCLemma (Kurashige and others, 2024): each small pattern
//! in the case is looked up among the terms with the same values, so each guess would rewrite the case.

use super::bank::{Bank, Growth, TESTS, Values};
use super::{Discovery, Guesser, canonical};
use crate::induction::formulas::{Clause, implication};
use crate::induction::rewriting::{instance, is_reduction};
use crate::prepare::renumber;
use indexmap::{IndexMap, IndexSet};
use mep_kernel::logic::{Args, Literal, Sort, Symbol, Term, TermMap};

/// At the least effort. After that, one more.
const MAX_VARIABLES: usize = 3;
const MAX_CUTS: usize = 40;
const MAX_PATTERNS: usize = 60;
const MAX_EFFORT: u32 = 3;
const FIRST_ROOM: usize = 700;
/// Values must agree in so many tests.
const LEAST_TESTS: usize = 5;

type Subterms = IndexMap<Term, (Sort, u32)>;

/// Over variables whose sorts are in order, so that patterns share their banks.
struct Pattern {
    term: Term,
    sort: Sort,
    sorts: Vec<Sort>,
    condition: Option<Literal>,
}

fn agree(one: &Values, other: &Values) -> bool {
    let known = || {
        one.iter()
            .zip(other)
            .filter(|pair| pair.0.is_ground() && pair.1.is_ground())
    };
    known().all(|pair| pair.0 == pair.1) && known().count() >= LEAST_TESTS
}

impl Guesser<'_> {
    pub(super) fn explore_case(&mut self, clause: &[Literal]) {
        let subterms = self.subterms(clause);
        self.equate_subterms(clause, &subterms);
        let mut cuts = Vec::new();
        for &term in Vec::from_iter(subterms.keys().filter(|&&it| self.workspace.is_call(it))) {
            cuts.extend(
                self.cuts(term, &subterms, 3 + u32::from(self.effort > 1))
                    .into_iter()
                    .skip(1),
            );
        }
        cuts.sort_by_key(|cut| cut.1);
        let cuts = IndexSet::<(Term, u32)>::from_iter(cuts);
        for (cut, cost) in cuts.into_iter().take(MAX_PATTERNS << self.effort.min(2)) {
            let mut variants = vec![(self.linear(cut), None), (cut, None)];
            if cost < 3 {
                variants.extend(
                    self.conditions(clause, &subterms, cut)
                        .into_iter()
                        .map(|it| (cut, Some(it))),
                );
            }
            for (term, condition) in variants {
                let found = self
                    .pattern(term, condition)
                    .map_or(Vec::new(), |it| self.explore(&it));
                for &formula in &found {
                    self.offer_formula(formula, 1 + 2 * u32::from(condition.is_some()));
                }
                if !found.is_empty() && condition.is_none() {
                    break;
                }
            }
        }
    }

    /// Two different terms of the case that have the same values.
    fn equate_subterms(&mut self, clause: &[Literal], subterms: &Subterms) {
        let mut sorts =
            vec![Sort::INDIVIDUAL; self.workspace.terms().variable_bound(clause) as usize];
        for (variable, uses) in subterms.iter().filter(|it| it.0.is_variable()) {
            sorts[variable.index()] = uses.0;
        }
        let tester = &mut self.discovery.tester;
        let inputs: [Args; TESTS / 2] = std::array::from_fn(|_| tester.inputs(&sorts, true));
        let mut classes: IndexMap<_, Vec<Term>> = IndexMap::new();
        for (&term, uses) in subterms.iter().filter(|it| it.1.0 != Sort::BOOLEAN) {
            let values = inputs.each_ref().map(|it| {
                tester
                    .evaluator
                    .evaluate(self.workspace.terms(), term, it, 10_000)
            });
            classes.entry((uses.0, values)).or_default().push(term);
        }
        for ((sort, _), members) in classes {
            for (place, &one) in members.iter().enumerate().take(3) {
                for &other in members[place + 1..].iter().take(2) {
                    let equation = [Literal::new(
                        self.workspace.equation(sort, [one, other]),
                        true,
                    )];
                    if self.holds(&equation) {
                        let general = self.generalized(equation.into());
                        self.offer_apart(general, 0);
                    }
                }
            }
        }
    }

    /// The term with some parts made variables, which have the numbers of those parts. Each comes with the
    /// number of its applications. The first is a variable.
    fn cuts(&mut self, term: Term, subterms: &Subterms, room: u32) -> Vec<(Term, u32)> {
        let mut cuts = vec![(
            Term::variable(subterms.get_index_of(&term).unwrap_or(0) as u32),
            0,
        )];
        if term.is_variable() {
            return cuts;
        }
        let parts = self.workspace.terms().copy_args(term);
        let own = u32::from(!parts.is_empty());
        let mut tuples = vec![(Args::new(), own)];
        tuples.retain(|_| own <= room);
        for part in parts.into_iter().filter(|_| own <= room) {
            let options = self.cuts(part, subterms, room - 1);
            let longer = tuples.iter().flat_map(|(args, cost)| {
                options
                    .iter()
                    .map(move |it| (args.iter().copied().chain([it.0]).collect(), cost + it.1))
            });
            tuples = longer.filter(|it| it.1 <= room).take(MAX_CUTS).collect();
        }
        self.workspace.work += 20 * tuples.len() as u64;
        let terms = &mut self.workspace.derivation.terms;
        cuts.extend(
            tuples
                .into_iter()
                .map(|(args, cost)| (terms.apply(terms.head(term), &args), cost)),
        );
        cuts
    }

    /// With no variable twice.
    fn linear(&mut self, cut: Term) -> Term {
        let mut fresh = (0..).map(Term::variable);
        let apart = &mut |_: &mut _, part: Term| part.is_variable().then(|| fresh.next()).flatten();
        self.workspace
            .derivation
            .terms
            .replace(cut, &mut TermMap::new(), apart)
    }

    /// The facts of the case that are about the variables of a cut alone.
    fn conditions(&mut self, clause: &[Literal], subterms: &Subterms, cut: Term) -> Vec<Literal> {
        let terms = &mut self.workspace.derivation.terms;
        let mut variables = TermMap::new();
        terms.visit(cut, |part| {
            variables.extend(
                subterms
                    .get_index(part.index())
                    .filter(|_| part.is_variable())
                    .map(|it| (*it.0, part)),
            );
        });
        let mut conditions = Vec::new();
        for literal in clause {
            let mut is_covered = true;
            let atom = terms.replace(literal.atom, &mut TermMap::new(), &mut |_, part| {
                is_covered &= !part.is_variable() || variables.contains_key(&part);
                variables.get(&part).copied()
            });
            self.workspace.work += 40;
            if is_covered && terms.size(atom) <= 6 && !terms.contains(atom, cut) {
                conditions.push(Literal::new(atom, !literal.positive));
            }
        }
        conditions
    }

    fn pattern(&mut self, mut term: Term, mut condition: Option<Literal>) -> Option<Pattern> {
        let derivation = &mut self.workspace.derivation;
        let atoms = condition.iter_mut().map(|it| &mut it.atom);
        let count = renumber(&mut derivation.terms, [&mut term].into_iter().chain(atoms)).len();
        let sorts = derivation
            .terms
            .variable_sorts(&derivation.signature, [term]);
        let mut variables = Vec::from_iter((0..count as u32).map(Term::variable));
        variables.sort_by_key(|&it| sorts.of(it));
        let mut values = variables.clone();
        for (number, variable) in (0..).zip(&variables) {
            values[variable.index()] = Term::variable(number);
        }
        self.workspace.work += 100;
        (1..=MAX_VARIABLES + usize::from(self.effort > 0))
            .contains(&count)
            .then(|| Pattern {
                sort: derivation.signature[derivation.terms.head(term)].result,
                term: instance(&mut derivation.terms, term, &values),
                sorts: variables.iter().map(|&it| sorts.of(it)).collect(),
                condition: condition.map(|it| Literal {
                    atom: instance(&mut derivation.terms, it.atom, &values),
                    ..it
                }),
            })
    }

    /// Equations that rewrite the pattern.
    fn explore(&mut self, pattern: &Pattern) -> Vec<Term> {
        let clause = self.clause(pattern, pattern.term);
        let key = (
            implication(&mut self.workspace.derivation.terms, &clause),
            self.effort.min(MAX_EFFORT),
        );
        if let Some(known) = self.discovery.explored.get(&key) {
            return known.clone();
        }
        let mut found = Vec::new();
        let mut candidates = self.look_up(pattern, key.1);
        candidates.truncate(8);
        let mut accepted: Vec<Term> = Vec::new();
        for right in candidates.into_iter().chain(self.swaps(pattern)) {
            let clause = self.clause(pattern, right);
            let is_wanted =
                accepted.len() < 2 || !is_reduction(self.workspace, pattern.term, right);
            if is_wanted && self.holds(&clause) && !self.is_congruence([pattern.term, right]) {
                accepted.push(right);
                let mut general = self.generalized(clause);
                found.push(canonical(self.workspace, &mut general));
            }
        }
        self.discovery.explored.entry(key).or_insert(found).clone()
    }

    fn clause(&mut self, pattern: &Pattern, right: Term) -> Clause {
        let conclusion = match [false, true]
            .into_iter()
            .find(|&it| right == self.workspace.truth(it))
        {
            Some(truth) => Literal::new(pattern.term, truth),
            None => Literal::new(
                self.workspace.equation(pattern.sort, [pattern.term, right]),
                true,
            ),
        };
        pattern
            .condition
            .map(Literal::negated)
            .into_iter()
            .chain([conclusion])
            .collect()
    }

    /// Whether two terms are equal just because their arguments are.
    fn is_congruence(&mut self, sides: [Term; 2]) -> bool {
        let terms = self.workspace.terms();
        if sides[1].is_variable() || terms.head(sides[0]) != terms.head(sides[1]) {
            return false;
        }
        let [left, right] = sides.map(|side| terms.copy_args(side));
        let sorts = self.workspace.derivation.signature[terms.head(sides[0])]
            .args
            .clone();
        (0..left.len()).all(|place| {
            let equation = self
                .workspace
                .equation(sorts[place], [left[place], right[place]]);
            left[place] == right[place] || self.holds(&[Literal::new(equation, true)])
        })
    }

    /// The pattern with two of its variables exchanged.
    fn swaps(&mut self, pattern: &Pattern) -> Vec<Term> {
        let mut swaps = Vec::new();
        for one in (0..pattern.sorts.len())
            .filter(|_| pattern.condition.is_none() && pattern.sort != Sort::BOOLEAN)
        {
            for other in (0..one).filter(|&other| pattern.sorts[other] == pattern.sorts[one]) {
                let mut values =
                    Vec::from_iter((0..pattern.sorts.len() as u32).map(Term::variable));
                values.swap(one, other);
                swaps.push(instance(
                    &mut self.workspace.derivation.terms,
                    pattern.term,
                    &values,
                ));
            }
        }
        swaps
    }

    /// The terms that the pattern could be rewritten to, the best first.
    fn look_up(&mut self, pattern: &Pattern, effort: u32) -> Vec<Term> {
        let Discovery {
            banks,
            tester,
            vocabulary,
            ..
        } = self.discovery;
        let workspace = &mut *self.workspace;
        let bank = banks
            .entry((pattern.sorts.clone(), effort))
            .or_insert_with(|| {
                let functions = &vocabulary[..=usize::from(effort > 0)].concat();
                Bank::new(
                    &pattern.sorts,
                    Growth {
                        workspace,
                        tester,
                        functions,
                        room: FIRST_ROOM * 4_usize.pow(effort),
                    },
                )
            });
        let mut values = bank.values(workspace, tester, pattern.term);
        if let Some(condition) = pattern.condition {
            for (value, truth) in
                values
                    .iter_mut()
                    .zip(bank.values(workspace, tester, condition.atom))
            {
                if truth != tester.evaluator.truth(condition.positive) {
                    *value = Term::variable(0);
                }
            }
        }
        workspace.work += bank.classes.len() as u64;
        let classes = bank.classes.iter().filter(|(key, class)| {
            key.0 == pattern.sort
                && (pattern.condition.is_none() || class.cost <= 2)
                && agree(&values, &key.1)
        });
        let mut candidates = Vec::from_iter(
            classes
                .take(6)
                .flat_map(|entry| entry.1.members.iter().copied()),
        );
        candidates.retain(|&right| is_reduction(workspace, pattern.term, right));
        let all = candidates.clone();
        candidates.retain(|&right| {
            !all.iter().any(|&other| {
                workspace.is_greater(right, other)
                    && workspace.terms().size(other) < workspace.terms().size(right)
            })
        });
        if pattern.sort == Sort::BOOLEAN && pattern.condition.is_none() {
            let truth = tester.evaluator.truth(true);
            let mask = |values: &Values| {
                values
                    .iter()
                    .fold(0_u32, |mask, &it| mask << 1 | u32::from(it == truth))
            };
            let atoms = bank
                .classes
                .iter()
                .filter(|(key, class)| key.0 == Sort::BOOLEAN && class.cost == 1);
            let atoms = atoms
                .flat_map(|(key, class)| class.members.iter().map(|&atom| (atom, mask(&key.1))));
            let atoms = Vec::from_iter(
                atoms
                    .filter(|atom| workspace.is_greater(pattern.term, atom.0))
                    .take(40),
            );
            for (connective, parts) in junctions(&atoms, mask(&values)) {
                candidates.push(workspace.derivation.terms.apply(connective, &parts));
            }
        }
        candidates
    }
}

/// The conjunctions and disjunctions of two atoms that are true in just the `wanted` tests, though neither atom is.
fn junctions(atoms: &[(Term, u32)], wanted: u32) -> Vec<(Symbol, [Term; 2])> {
    let mut found = Vec::new();
    for (place, &(one, first)) in atoms.iter().enumerate().filter(|it| it.1.1 != wanted) {
        for &(other, second) in atoms[place + 1..].iter().filter(|it| it.1 != wanted) {
            if first & second == wanted {
                found.push((Symbol::AND, [one, other]));
            } else if first | second == wanted {
                found.push((Symbol::OR, [one, other]));
            }
        }
    }
    found
}
