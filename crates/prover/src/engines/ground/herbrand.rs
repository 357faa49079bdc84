//! Instantiation guided by a model: each round adds the instances that the SAT solver's model makes false.
//! With no function symbols there are finitely many, so this refutes whatever has no model.

use super::{Grounding, Instances};
use crate::engines::{Counters, Engine, Progress};
use crate::prepare::ClauseSet;
use crate::prepare::{Equality, axiomatize_equality};
use crate::terms::{FingerprintIndex, Matcher};
use mep_kernel::logic::{Args, Clause, Derivation, Literal, Sort, Term};

/// One clause gives no more instances in a round, so that the solver has its say often.
const INSTANCES_PER_CLAUSE: usize = 50;
const MAX_SIZE: u32 = 200;
/// The search for an instance recurses on a clause's literals and variables.
const MAX_CLAUSE_SIZE: usize = 1_000;

pub struct Herbrand {
    derivation: Derivation,
    clauses: Vec<Clause>,
    /// By sort: its constants, or a variable that stands for a new one.
    constants: Vec<Vec<Term>>,
    instances: Instances,
    /// The atoms that were true when the round began, an equation both ways round.
    true_atoms: FingerprintIndex<()>,
    next_clause: usize,
    /// The number of instances when the round began.
    known: usize,
    /// The work that a round may spend on one clause.
    allowance: u64,
    was_cut_short: bool,
    matcher: Matcher,
    work: u64,
}

/// The search for one clause's false instances.
struct InstanceSearch<'a> {
    clause: &'a Clause,
    sorts: Vec<Sort>,
    found: Vec<Args>,
    deadline: u64,
}

impl Herbrand {
    pub fn new(mut set: ClauseSet) -> Self {
        axiomatize_equality(&mut set, Equality::Places);
        let used = set.symbols();
        let ClauseSet {
            mut derivation,
            mut clauses,
            ..
        } = set;
        let signature = &derivation.signature;
        let mut constants = vec![Vec::new(); signature.sort_count()];
        for constant in used
            .into_iter()
            .filter(|&symbol| signature[symbol].is_function() && signature[symbol].args.is_empty())
        {
            constants[signature[constant].result.index()]
                .push(derivation.terms.apply(constant, &[]));
        }
        for (sort, own) in constants.iter_mut().enumerate() {
            if own.is_empty() {
                own.push(Term::variable(sort as u32));
            }
        }
        clauses.retain(|clause| {
            clause.variables == 0
                || clause.literals.len() + clause.variables as usize <= MAX_CLAUSE_SIZE
        });
        let mut herbrand = Self {
            work: 100 * clauses.len() as u64,
            instances: Instances::new(&Grounding::default(), false),
            derivation,
            clauses,
            constants,
            true_atoms: FingerprintIndex::default(),
            next_clause: 0,
            known: 0,
            allowance: 20_000,
            was_cut_short: false,
            matcher: Matcher::default(),
        };
        herbrand.begin_round();
        herbrand
    }

    fn instantiate(&mut self, clause: &Clause) {
        let sorts = self.derivation.variable_sorts(clause);
        let sorts = (0..clause.variables)
            .map(|number| sorts.of(Term::variable(number)))
            .collect();
        let mut search = InstanceSearch {
            clause,
            sorts,
            found: Vec::new(),
            deadline: self.work + self.allowance,
        };
        if clause.variables == 0 {
            search.found.push(Args::new());
        } else {
            self.falsify(&mut search, &clause.literals);
        }
        self.was_cut_short |= self.work >= search.deadline;
        for values in &search.found {
            self.instances
                .add(&mut self.derivation.terms, clause, values);
        }
    }

    /// Extends the match so that the `open` literals are false too. An unknown atom is false.
    fn falsify(&mut self, search: &mut InstanceSearch, open: &[Literal]) {
        let terms = &mut self.derivation.terms;
        let mut rest = Vec::new();
        for &literal in open {
            let mut is_matched = true;
            terms.visit(literal.atom, |part| {
                is_matched &= !part.is_variable() || self.matcher.value(part).is_some()
            });
            self.work += 4 + u64::from(terms.size(literal.atom));
            if !is_matched {
                rest.push(literal);
                continue;
            }
            let instance = Literal::new(self.matcher.apply(terms, literal.atom), literal.positive);
            if terms.size(instance.atom) > MAX_SIZE + terms.size(literal.atom)
                || self
                    .instances
                    .value(terms, instance)
                    .map_or(!literal.positive, |(holds, _)| holds)
            {
                return;
            }
        }
        let Some(&next) = rest.iter().min_by_key(|literal| literal.positive) else {
            return search
                .found
                .push(self.matcher.values(search.clause.variables).collect());
        };
        let (pattern, targets) = self.choices(search, next);
        for target in targets {
            let mark = self.matcher.mark();
            if search.found.len() >= INSTANCES_PER_CLAUSE || self.work >= search.deadline {
                return;
            }
            self.work += 2;
            if self.matcher.extend(&self.derivation.terms, pattern, target) {
                self.falsify(search, &rest);
            }
            self.matcher.undo(mark);
        }
    }

    /// A negative literal must match a true atom. In a positive one, a variable takes each constant.
    fn choices(&mut self, search: &InstanceSearch, literal: Literal) -> (Term, Vec<Term>) {
        let terms = &mut self.derivation.terms;
        let mut unmatched = None;
        if literal.positive {
            terms.visit(literal.atom, |part| {
                if part.is_variable() && self.matcher.value(part).is_none() {
                    unmatched.get_or_insert(part);
                }
            });
        }
        if let Some(variable) = unmatched {
            return (
                variable,
                self.constants[search.sorts[variable.index()].index()].clone(),
            );
        }
        let query = self.matcher.apply(terms, literal.atom);
        let mut atoms = Vec::new();
        let compared = self
            .true_atoms
            .instances(terms, query, |atom, _| atoms.push(atom));
        self.work += 10 + compared as u64 / 8;
        (literal.atom, atoms)
    }

    fn begin_round(&mut self) {
        let terms = &mut self.derivation.terms;
        self.true_atoms = FingerprintIndex::default();
        let reflexive = self.derivation.signature.sorts().flat_map(|sort| {
            self.constants[sort.index()]
                .iter()
                .map(move |&constant| (sort, constant))
        });
        let mut atoms: Vec<Term> = reflexive
            .map(|(sort, constant)| {
                terms.apply(self.derivation.signature.equality(sort), &[constant; 2])
            })
            .collect();
        for atom in self.instances.true_atoms() {
            atoms.push(atom);
            atoms.extend(
                terms
                    .sides(atom)
                    .map(|[left, right]| terms.apply(terms.head(atom), &[right, left])),
            );
        }
        self.work += 8 * atoms.len() as u64;
        for atom in atoms {
            self.true_atoms.insert(terms, atom, ());
        }
        self.next_clause = 0;
        self.known = self.instances.count();
        self.was_cut_short = false;
    }
}

impl Engine for Herbrand {
    fn run(&mut self, work: u64) -> Progress {
        let deadline = self.work().saturating_add(work);
        while self.work() < deadline {
            if let Some(proof) = self.instances.proof(&mut self.derivation) {
                return Progress::Refuted(proof);
            } else if let Some(clause) = self.clauses.get(self.next_clause).cloned() {
                self.next_clause += 1;
                self.instantiate(&clause);
            } else if self.instances.needs_solving() {
                self.instances.solve(&mut self.derivation.terms);
            } else if self.instances.count() > self.known || self.was_cut_short {
                self.allowance <<= u32::from(self.instances.count() == self.known);
                self.begin_round();
            } else {
                return Progress::Exhausted { complete: false };
            }
        }
        Progress::Paused
    }

    fn work(&self) -> u64 {
        self.work + self.instances.work()
    }

    fn counters(&self) -> Counters {
        self.instances.counters()
    }
}
