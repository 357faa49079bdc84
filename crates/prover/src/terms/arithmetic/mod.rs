//! Arithmetic on terms with variables: normal forms, and sums of comparisons.
//!
//! Terms and literals are read just as the kernel reads them, so that it accepts each lemma.

mod comparison;
mod lemmas;
mod normal_form;
mod polynomial;
mod summands;

pub use comparison::LinearForm;
pub use lemmas::Axioms;
pub use normal_form::{NormalForms, Value};
pub use summands::{compared_sort, is_guard, is_ring_operator, summands};

use mep_kernel::logic::{Derivation, Number, Operator, Premise, Sort, Term};

/// Computes with the terms of a derivation.
pub struct Arithmetic<'a> {
    pub derivation: &'a mut Derivation,
    pub axioms: &'a Axioms,
    /// Gets the lemmas that each result rests on. With none, no step is made.
    pub premises: Option<&'a mut Vec<Premise>>,
}

impl Arithmetic<'_> {
    pub fn apply(&mut self, operator: Operator, sort: Sort, args: &[Term]) -> Term {
        let symbol = self.derivation.signature.operator(operator, sort);
        let symbol = symbol.expect("a sort is declared with its operators");
        self.derivation.terms.apply(symbol, args)
    }

    pub fn equation(&mut self, sort: Sort, sides: [Term; 2]) -> Term {
        let equality = self.derivation.signature.equality(sort);
        self.derivation.terms.apply(equality, &sides)
    }

    pub fn numeral(&mut self, sort: Sort, value: &Number) -> Term {
        let kind = self.derivation.signature.number_kind(sort);
        let kind = kind.expect("the sort is one of numbers");
        self.derivation.terms.numeral(kind, value)
    }
}
