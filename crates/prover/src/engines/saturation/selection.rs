//! Literal selection.

use super::clauses::{ClauseId, Eligible};
use super::options::{Pick, SaturationOptions, Select};
use super::ordering::TermOrder;
use super::store::Store;
use crate::terms::arithmetic::is_guard;
use mep_kernel::logic::{Literal, Operator, Term, Terms};
use smallvec::SmallVec;

/// Finding the maximal literals is quadratic. In a longer clause, all count as maximal.
const MAX_COMPARED: usize = 60;

pub(super) struct LiteralSelection {
    select: Select,
    pick: Pick,
    has_sorts: bool,
}

impl LiteralSelection {
    pub fn new(options: &SaturationOptions) -> Self {
        Self {
            select: options.select,
            pick: options.pick,
            has_sorts: options.sorts,
        }
    }

    /// The literals of a clause that inferences may use. `partners` estimates how many inferences
    /// a literal would have.
    pub fn eligible_literals(
        &self,
        store: &mut Store,
        id: ClauseId,
        mut partners: impl FnMut(&Terms, Literal) -> usize,
    ) -> SmallVec<[Eligible; 2]> {
        let terms = &store.derivation.terms;
        let order = &mut store.order;
        let literals = &store.kept[id].literals;
        let signature = &store.derivation.signature;
        let is_sort = |literal: Literal| is_sort_guard(terms, literal);
        let skips_sorts = self.has_sorts && !literals.iter().copied().all(is_sort);
        let is_maximal = if store.has_numbers {
            maximal_besides(terms, order, literals, |it| is_guard(signature, terms, it))
        } else if skips_sorts {
            maximal_besides(terms, order, literals, is_sort)
        } else {
            maximal_literals(terms, order, literals)
        };
        // The sign of an inequality is an accident of its normal form.
        let is_inequality = |place: usize| {
            store.has_numbers
                && signature.operator_of(terms.head(literals[place].atom))
                    == Some(Operator::LessOrEqual)
        };
        let maximal_count = is_maximal.iter().filter(|&&is| is).count();
        let is_sole_maximal = |place: usize| maximal_count == 1 && is_maximal[place];
        let is_unambiguous =
            (0..literals.len()).any(|place| is_sole_maximal(place) && literals[place].positive);
        let may_select = |&place: &usize| match self.select {
            _ if is_inequality(place) || skips_sorts && is_sort(literals[place]) => false,
            Select::Negative => !literals[place].positive,
            Select::Ambiguous => !literals[place].positive && !is_unambiguous,
            Select::Maximal => !literals[place].positive && is_maximal[place],
            Select::Any => true,
            Select::Never => false,
        };
        let candidates: SmallVec<[usize; 16]> = (0..literals.len())
            .filter(may_select)
            .take(MAX_COMPARED)
            .collect();
        let selected = match candidates[..] {
            [only] => Some(only),
            _ => candidates.into_iter().max_by_key(|&place| {
                self.preference(
                    terms,
                    order,
                    literals,
                    place,
                    is_maximal[place],
                    &mut partners,
                )
            }),
        };
        if selected.is_some_and(|place| literals[place].positive && !is_sole_maximal(place)) {
            store.is_complete = false;
        }
        (0..literals.len())
            .filter(|&place| selected.map_or(is_maximal[place], |selected| place == selected))
            .map(|place| Eligible {
                literal: place as u32,
                greater_side: greater_side(terms, order, literals[place].atom),
            })
            .collect()
    }

    /// The literal with the greatest key is selected.
    fn preference(
        &self,
        terms: &Terms,
        order: &TermOrder,
        clause: &[Literal],
        place: usize,
        is_maximal: bool,
        partners: &mut impl FnMut(&Terms, Literal) -> usize,
    ) -> (i64, i64, i64) {
        let literal = clause[place];
        let size = i64::from(terms.size(literal.atom));
        let head = terms.head(literal.atom);
        let variables = i64::from(terms.variable_mask(literal.atom).count_ones());
        let complexity = match terms.sides(literal.atom) {
            _ if variables == 0 => (1 << 32) - size,
            Some([left, right]) => i64::from(terms.size(left).abs_diff(terms.size(right))),
            None => size,
        };
        let rank = if head.is_equality() {
            0
        } else {
            i64::from(order.rank(head))
        };
        let sign = i64::from(!literal.positive);
        match self.pick {
            Pick::Heavy => (size, sign, -variables),
            Pick::Light => (-size, sign, -variables),
            Pick::Complex => (complexity, sign, -variables),
            Pick::Avoiding => {
                let asserted = clause
                    .iter()
                    .filter(|other| other.positive && terms.head(other.atom) == head)
                    .count();
                (i64::from(is_maximal), -(asserted as i64), complexity)
            }
            Pick::Specific => {
                let occurrences = variable_occurrences(terms, literal.atom);
                (size - 2 * occurrences, sign, -variables)
            }
            Pick::Lookahead => (-(partners(terms, literal) as i64), sign, size - variables),
            Pick::Low => (i64::from(rank != 0), -rank, complexity),
            Pick::High => (rank, sign, complexity),
        }
    }
}

/// Whether it only restricts one variable, as `~ number(X)` and `~ in(X, naturals)` do.
pub(super) fn is_sort_guard(terms: &Terms, literal: Literal) -> bool {
    let mut open = terms
        .args(literal.atom)
        .iter()
        .filter(|arg| !arg.is_ground());
    !literal.positive
        && !terms.head(literal.atom).is_equality()
        && matches!((open.next(), open.next()), (Some(arg), None) if arg.is_variable())
}

/// By place: whether no other literal is greater.
fn maximal_literals(
    terms: &Terms,
    order: &mut TermOrder,
    literals: &[Literal],
) -> SmallVec<[bool; 16]> {
    let is_maximal = |&literal: &Literal| {
        literals.len() > MAX_COMPARED
            || !literals
                .iter()
                .any(|&other| other != literal && order.is_greater_literal(terms, other, literal))
    };
    literals.iter().map(is_maximal).collect()
}

/// Guards count only in a clause that has nothing else.
fn maximal_besides(
    terms: &Terms,
    order: &mut TermOrder,
    literals: &[Literal],
    is_guard: impl Fn(Literal) -> bool,
) -> SmallVec<[bool; 16]> {
    let counts = |literal: &Literal| !is_guard(*literal);
    let others: SmallVec<[Literal; 16]> = literals.iter().copied().filter(counts).collect();
    if others.is_empty() {
        return maximal_literals(terms, order, literals);
    }
    let mut is_maximal = maximal_literals(terms, order, &others).into_iter();
    literals
        .iter()
        .map(|literal| counts(literal) && is_maximal.next() == Some(true))
        .collect()
}

fn greater_side(terms: &Terms, order: &mut TermOrder, atom: Term) -> Option<u8> {
    let [left, right] = terms.sides(atom)?;
    if order.is_greater(terms, left, right) {
        Some(0)
    } else if order.is_greater(terms, right, left) {
        Some(1)
    } else {
        None
    }
}

fn variable_occurrences(terms: &Terms, atom: Term) -> i64 {
    let mut count = 0;
    terms.visit(atom, |part| count += i64::from(part.is_variable()));
    count
}
