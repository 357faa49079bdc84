//! The clauses, compiled for search.

use super::options::{Bound, Order, TableauOptions};
use crate::terms::{Bindings, Fingerprint, FingerprintIndex, Matcher, Scoped};
use mep_kernel::logic::{Clause, Literal, ProgramClause, Term, Terms};

/// A way into a clause: the literal that closes the goal, while the others become goals.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub atom: Term,
    pub clause: u32,
    pub literal: u32,
    /// What it takes of the bound.
    pub cost: u32,
}

/// The entries of one predicate and sign, cheap clauses first. A program's keep their order.
#[derive(Clone, Default)]
pub(super) struct Entries {
    pub fingerprints: Vec<Fingerprint>,
    pub entries: Vec<Entry>,
    pub units: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Template {
    pub atom: Term,
    /// An equation the other way round, and otherwise `Term::NONE`.
    pub mirror: Term,
    /// See [`Literal::key`].
    pub key: u32,
}

pub(super) struct Compiled {
    pub literals: Box<[Template]>,
    pub variables: u32,
    /// Pairs of terms that must not become identical: they would make a tautology, or a program says so.
    pub unequal: Box<[(Term, Term)]>,
    /// Atoms, each with a unit clause's atom that it must not become an instance of.
    pub subsumable: Box<[(Term, Term)]>,
}

pub(super) struct Matrix {
    pub clauses: Vec<Compiled>,
    /// By key.
    pub entries: Vec<Entries>,
    /// By clause: what it costs beyond its goals. Those past the end have the usual one.
    penalties: Vec<u32>,
    pub largest_atom: u32,
    /// False for a Horn program, which needs no reduction steps.
    pub reduces: bool,
}

/// Constraints cost time at every use of a clause, so each has only a few.
const MAX_CONSTRAINTS: usize = 6;
const MAX_CONSTRAINED_LITERALS: usize = 16;
const MAX_PATTERN_SIZE: u32 = 24;

impl Matrix {
    pub fn new(
        terms: &mut Terms,
        clauses: &[Clause],
        symbols: usize,
        options: &TableauOptions,
        program: Option<&[ProgramClause]>,
        penalties: Vec<u32>,
    ) -> Self {
        let cost =
            |clause: usize| cost(options, &penalties, clause, clauses[clause].literals.len());
        let mut compiled: Vec<Compiled> = clauses
            .iter()
            .map(|clause| compile(terms, clause, options.order))
            .collect();
        let mut entries = vec![Entries::default(); symbols * 2];
        let mut order: Vec<usize> = (0..clauses.len()).collect();
        let reduces = program.is_none() || !super::is_horn(clauses);
        match program {
            Some(program) => compiled
                .iter_mut()
                .zip(program)
                .for_each(|(clause, usage)| clause.unequal = usage.constraints[..].into()),
            None => order.sort_by_key(|&clause| (cost(clause), clauses[clause].literals.len())),
        }
        let mut matcher = Matcher::default();
        let mut units = FingerprintIndex::default();
        for clause in order {
            let literals = &compiled[clause].literals;
            let enters = |place: u32| {
                program
                    .map(|program| &program[clause])
                    .is_none_or(|usage| usage.fans && reduces || usage.has_head && place == 0)
            };
            for (place, literal) in (0..).zip(literals).filter(|&(place, _)| enters(place)) {
                let is_symmetric = literal.mirror == Term::NONE
                    || is_own_mirror(terms, &mut matcher, literals, literal);
                for atom in [literal.atom, literal.mirror]
                    .into_iter()
                    .take(2 - usize::from(is_symmetric))
                {
                    let list = &mut entries[literal.key as usize];
                    list.fingerprints.push(Fingerprint::of(terms, atom));
                    list.entries.push(Entry {
                        atom,
                        clause: clause as u32,
                        literal: place,
                        cost: cost(clause),
                    });
                    list.units += usize::from(literals.len() == 1 && program.is_none());
                    if options.subsumption
                        && literals.len() == 1
                        && terms.size(atom) <= MAX_PATTERN_SIZE
                        && list.units <= 500
                    {
                        units.insert(terms, atom, literal.key);
                    }
                }
            }
        }
        let mut bindings = Bindings::default();
        for clause in compiled
            .iter_mut()
            .filter(|clause| (2..=MAX_CONSTRAINED_LITERALS).contains(&clause.literals.len()))
        {
            bindings.reserve((clause.variables + MAX_PATTERN_SIZE) as usize);
            if options.tautology {
                clause.unequal = complementary_pairs(terms, &mut bindings, clause);
            }
            clause.subsumable = subsumable_atoms(terms, &mut bindings, &units, clause);
        }
        let largest_atom = clauses
            .iter()
            .flat_map(|clause| &clause.literals)
            .map(|literal| terms.size(literal.atom))
            .max()
            .unwrap_or(0);
        Self {
            clauses: compiled,
            entries,
            penalties,
            largest_atom,
            reduces,
        }
    }

    /// What a step with this clause takes of the bound, if it gives the tableau so many literals.
    pub fn cost(&self, options: &TableauOptions, clause: usize, literals: usize) -> u32 {
        cost(options, &self.penalties, clause, literals)
    }
}

fn cost(options: &TableauOptions, penalties: &[u32], clause: usize, literals: usize) -> u32 {
    let usual = options.guidance * 2 / 100;
    let penalty = penalties.get(clause).copied().unwrap_or(usual);
    match options.bound {
        _ if literals <= 1 => 0,
        Bound::Depth => 1 + penalty,
        _ => literals as u32 - 1 + penalty,
    }
}

pub(super) fn compile(terms: &mut Terms, clause: &Clause, order: Order) -> Compiled {
    let mut literals = clause.literals.to_vec();
    if order != Order::Written {
        let freedom = |literal: &Literal| {
            i64::from(terms.variable_mask(literal.atom).count_ones()) * 2
                - i64::from(terms.size(literal.atom))
        };
        literals.sort_by_key(freedom);
    }
    let template = |literal: Literal| {
        let mirror = terms
            .sides(literal.atom)
            .map_or(Term::NONE, |[left, right]| {
                terms.apply(terms.head(literal.atom), &[right, left])
            });
        Template {
            atom: literal.atom,
            mirror,
            key: literal.key(terms) as u32,
        }
    };
    Compiled {
        literals: literals.into_iter().map(template).collect(),
        variables: clause.variables,
        unequal: [].into(),
        subsumable: [].into(),
    }
}

/// Whether turning the equation round only renames the clause, so that one entry does for both.
fn is_own_mirror(
    terms: &Terms,
    matcher: &mut Matcher,
    clause: &[Template],
    equation: &Template,
) -> bool {
    let is_in_clause = |matcher: &mut Matcher, literal: &Template| {
        let mut images = clause
            .iter()
            .filter(|image| image.key == literal.key)
            .flat_map(|image| [image.atom, image.mirror]);
        images.any(|image| {
            let mark = matcher.mark();
            let matches = image != Term::NONE && matcher.extend(terms, literal.atom, image);
            matcher.undo(if matches { matcher.mark() } else { mark });
            matches
        })
    };
    clause.len() <= MAX_CONSTRAINED_LITERALS
        && terms.size(equation.atom) <= 4 * MAX_PATTERN_SIZE
        && matcher.matches(terms, equation.atom, equation.mirror)
        && clause
            .iter()
            .all(|literal| literal.atom == equation.atom || is_in_clause(matcher, literal))
        && matcher.is_renaming()
}

fn unifiable(terms: &Terms, bindings: &mut Bindings, one: Term, other: Scoped) -> bool {
    let unifies = bindings.unify(terms, Scoped::new(one, 0), other);
    bindings.undo(0);
    unifies
}

fn complementary_pairs(
    terms: &Terms,
    bindings: &mut Bindings,
    clause: &Compiled,
) -> Box<[(Term, Term)]> {
    let mut pairs = Vec::new();
    for (place, one) in clause.literals.iter().enumerate() {
        for other in clause.literals[..place]
            .iter()
            .filter(|other| other.key ^ one.key == 1)
        {
            let atoms = [other.atom, other.mirror]
                .into_iter()
                .filter(|&atom| atom != Term::NONE);
            pairs.extend(
                atoms
                    .filter(|&atom| unifiable(terms, bindings, one.atom, Scoped::new(atom, 0)))
                    .map(|atom| (one.atom, atom)),
            );
        }
    }
    pairs.into_iter().take(MAX_CONSTRAINTS).collect()
}

fn subsumable_atoms(
    terms: &Terms,
    bindings: &mut Bindings,
    units: &FingerprintIndex<u32>,
    clause: &Compiled,
) -> Box<[(Term, Term)]> {
    let mut pairs = Vec::new();
    for literal in clause
        .literals
        .iter()
        .filter(|literal| !literal.atom.is_ground())
    {
        units.unifiable(terms, literal.atom, |unit, keys| {
            if keys.contains(&literal.key)
                && unifiable(
                    terms,
                    bindings,
                    literal.atom,
                    Scoped::new(unit, clause.variables),
                )
            {
                pairs.push((literal.atom, unit));
            }
        });
    }
    // General units rule out the most.
    pairs.sort_by_key(|&(_, unit)| (unit.is_ground(), terms.size(unit)));
    pairs.into_iter().take(MAX_CONSTRAINTS).collect()
}
