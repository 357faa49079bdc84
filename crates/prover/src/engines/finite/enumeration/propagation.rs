//! Evaluates one instance in the partial tables, and fills in what it forces (Zhang and Zhang, 1995).

use super::cells::{Cells, Element, Set, UNKNOWN};
use super::instances::{is_conjunction, sign_of_part};
use super::state::State;
use mep_base::deep;
use mep_kernel::logic::{Symbol, Term, Terms, VariableSorts};

/// A term this small cannot exhaust the stack.
const SHALLOW: u32 = 64;

/// Whether a formula has the truth value that is wanted. None comes with a blocking cell, and may hide an answer.
type Truth = Option<bool>;

#[derive(Clone, Copy, PartialEq)]
enum Value {
    Known(Element),
    /// That of this unknown cell.
    Cell(usize),
    /// An argument is unknown.
    Blocked,
}

pub struct Propagation<'a> {
    pub terms: &'a Terms,
    pub cells: &'a Cells,
    pub sorts: &'a VariableSorts,
    pub state: &'a mut State,
    /// By variable.
    pub variables: &'a mut [Element],
    /// The unknown cells that the evaluation met.
    pub blocking: &'a mut Vec<usize>,
    pub work: &'a mut u64,
}

impl Propagation<'_> {
    /// If it is `forced` to have the truth value `holds`, the tables are narrowed to fit.
    pub fn formula(&mut self, formula: Term, holds: bool, forced: bool) -> Truth {
        if self.terms.size(formula) > SHALLOW {
            deep(|| self.by_connective(formula, holds, forced))
        } else {
            self.by_connective(formula, holds, forced)
        }
    }

    fn by_connective(&mut self, formula: Term, holds: bool, forced: bool) -> Truth {
        let head = self.terms.head(formula);
        let args = self.terms.args(formula);
        match head {
            Symbol::NOT => self.formula(args[0], !holds, forced),
            Symbol::AND | Symbol::OR | Symbol::IMPLIES => {
                let part = |this: &mut Self, place, forced| {
                    this.formula(args[place], sign_of_part(head, place, holds), forced)
                };
                self.junction(is_conjunction(head, holds), args.len(), forced, part)
            }
            Symbol::IFF => match self.formula(args[0], true, false) {
                Some(left) => self.formula(args[1], left == holds, forced),
                None if forced => {
                    let right = self.formula(args[1], true, false)?;
                    self.formula(args[0], right == holds, true)
                }
                None => None,
            },
            Symbol::FORALL | Symbol::EXISTS => {
                self.quantified(args, is_conjunction(head, holds), holds, forced)
            }
            _ if head.is_equality() => {
                let sides = [self.term(args[0]), self.term(args[1])];
                self.equation(sides, holds, forced)
            }
            _ => {
                let sides = [self.term(formula), Value::Known(holds.into())];
                self.equation(sides, true, forced)
            }
        }
    }

    /// `rest` has the variables that are left, and then the body.
    fn quantified(&mut self, rest: &[Term], needs_all: bool, holds: bool, forced: bool) -> Truth {
        if let &[body] = rest {
            return self.formula(body, holds, forced);
        }
        let domain = self.cells.of_sort(self.sorts.of(rest[0]));
        let case = |this: &mut Self, rank, forced| {
            this.variables[rest[0].index()] = domain.least() + rank as Element;
            this.quantified(&rest[1..], needs_all, holds, forced)
        };
        deep(|| self.junction(needs_all, domain.size() as usize, forced, case))
    }

    fn junction(
        &mut self,
        needs_all: bool,
        count: usize,
        forced: bool,
        part: impl Fn(&mut Self, usize, bool) -> Truth,
    ) -> Truth {
        let mut unknown = None;
        for place in 0..count {
            let blocking = self.blocking.len();
            match part(self, place, forced && needs_all) {
                Some(truth) if truth != needs_all => return Some(truth),
                Some(_) => self.blocking.truncate(blocking),
                // Nothing follows from a disjunction until one of two open parts is decided.
                None if !needs_all && unknown.is_some() => return None,
                None => unknown = Some(place),
            }
        }
        match unknown {
            None => Some(needs_all),
            Some(last) if forced && !needs_all => part(self, last, true),
            Some(_) => None,
        }
    }

    fn equation(&mut self, sides: [Value; 2], holds: bool, forced: bool) -> Truth {
        match sides {
            [Value::Known(left), Value::Known(right)] => Some((left == right) == holds),
            [Value::Known(value), Value::Cell(cell)] | [Value::Cell(cell), Value::Known(value)] => {
                let candidates = self.state.candidates[cell];
                if !candidates.has(value) {
                    return Some(!holds);
                }
                forced.then(|| {
                    let only = Set::only(value);
                    self.state.narrow(
                        cell,
                        if holds {
                            only
                        } else {
                            candidates.without(only)
                        },
                    );
                    true
                })
            }
            [Value::Cell(left), Value::Cell(right)] if left == right => Some(holds),
            _ => None,
        }
    }

    #[inline]
    fn term(&mut self, term: Term) -> Value {
        if term.is_variable() {
            Value::Known(self.variables[term.index()])
        } else if self.terms.size(term) > SHALLOW {
            deep(|| self.application(term))
        } else {
            self.application(term)
        }
    }

    fn application(&mut self, term: Term) -> Value {
        *self.work += 1;
        let table = &self.cells.tables[self.terms.head(term).index()];
        let mut cell = table.offset;
        for (&arg, stride) in self.terms.args(term).iter().zip(&table.strides) {
            let Value::Known(element) = self.term(arg) else {
                return Value::Blocked;
            };
            cell = cell.wrapping_add(stride * usize::from(element));
        }
        match self.state.values[cell] {
            UNKNOWN => {
                self.blocking.push(cell);
                Value::Cell(cell)
            }
            element => Value::Known(element),
        }
    }
}
