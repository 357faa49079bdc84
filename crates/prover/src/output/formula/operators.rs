//! The numerals and operators of theories: by TPTP's names, or infix with only the brackets that they need.

use super::layout::{Binding, Layout, Room};
use super::{Printer, Shown, Style};
use mep_kernel::logic::{Grouping, Number, NumberKind, Operator, Symbol, Term};

const CONDITIONAL: Binding = Binding::ungrouped(720);
const SUM: Binding = Binding::new(500, Grouping::Left);
const PRODUCT: Binding = Binding::new(400, Grouping::Left);
const SIGN: Binding = Binding::ungrouped(350);

/// None for those that TPTP lacks, which are declared like the problem's own symbols.
pub fn tptp_name(operator: Operator, result: Option<NumberKind>) -> Option<&'static str> {
    Some(match operator {
        Operator::Add => "$sum",
        Operator::Subtract => "$difference",
        Operator::Negate => "$uminus",
        Operator::Multiply => "$product",
        Operator::Less => "$less",
        Operator::LessOrEqual => "$lesseq",
        Operator::Divide => "$quotient",
        Operator::Quotient => "$quotient_e",
        Operator::Remainder => "$remainder_e",
        Operator::FromInteger if result == Some(NumberKind::Rational) => "$to_rat",
        Operator::FromInteger => "$to_real",
        Operator::Floor => "$to_int",
        Operator::IfThenElse => "$ite",
        _ => return None,
    })
}

fn tptp_numeral(value: &Number, kind: NumberKind) -> String {
    let numerator = value.numerator();
    let denominator = value.denominator();
    match kind {
        NumberKind::Integer => numerator.to_string(),
        NumberKind::Rational => format!("{numerator}/{denominator}"),
        NumberKind::Real if value.is_int() => format!("{numerator}.0"),
        NumberKind::Real => format!("$quotient({numerator}.0,{denominator}.0)"),
    }
}

/// The text and the LaTeX around and between an operator's arguments.
type Spelling = (&'static [&'static str], &'static [&'static str]);

/// None for one that is written as a function. A comparison that does not hold is its opposite.
fn spelling(operator: Operator, holds: bool) -> Option<Spelling> {
    Some(match operator {
        Operator::Less if holds => (&["", " < "], &["", " < "]),
        Operator::Less => (&["", " >= "], &["", r" \geq "]),
        Operator::LessOrEqual if holds => (&["", " <= "], &["", r" \leq "]),
        Operator::LessOrEqual => (&["", " > "], &["", " > "]),
        Operator::Add => (&["", " + "], &["", " + "]),
        Operator::Subtract => (&["", " - "], &["", " - "]),
        Operator::Negate => (&["-"], &["-"]),
        Operator::Multiply => (&["", " * "], &["", r" \cdot "]),
        Operator::Divide => (&["", " / "], &["", " / "]),
        Operator::Quotient => (&["", " div "], &["", r" \mathbin{\mathrm{div}} "]),
        Operator::Remainder => (&["", " mod "], &["", r" \bmod "]),
        Operator::Floor => (&["to_int(", ")"], &[r"\lfloor ", r"\rfloor "]),
        Operator::Select => (&["", "[", "]"], &["", "[", "]"]),
        Operator::Store => (&["", "[", " := ", "]"], &["", "[", " := ", "]"]),
        Operator::IfThenElse => (
            &["if ", " then ", " else "],
            &[r"\mathbf{if}\ ", r"\ \mathbf{then}\ ", r"\ \mathbf{else}\ "],
        ),
        _ => return None,
    })
}

fn binding(operator: Operator) -> Binding {
    match operator {
        Operator::IfThenElse => CONDITIONAL,
        Operator::Less | Operator::LessOrEqual => Binding::RELATION,
        Operator::Add | Operator::Subtract => SUM,
        Operator::Multiply | Operator::Divide | Operator::Quotient | Operator::Remainder => PRODUCT,
        Operator::Negate => SIGN,
        _ => Binding::CLOSED,
    }
}

fn room(operator: Operator, place: usize) -> Room {
    match (operator, place) {
        (Operator::Select | Operator::Store, 0) => Room::CLOSED,
        (Operator::Select | Operator::Store | Operator::Floor, _) => Room::ANY,
        (Operator::IfThenElse, 0 | 2) => Room::ANY,
        (_, 0) => binding(operator).room(Grouping::Left),
        _ => binding(operator).room(Grouping::Right),
    }
}

impl<'a> Printer<'a> {
    /// None in TPTP, which writes every operator as a function.
    fn infix_operator(self, term: Term) -> Option<Operator> {
        if self.style == Style::Tptp {
            return None;
        }
        self.names.signature.operator_of(self.terms.head(term))
    }

    pub(super) fn numeral_layout(self, term: Term) -> Option<Layout<'a>> {
        let head = self.terms.head(term);
        let (value, kind) = head.number().zip(head.number_kind())?;
        let (binding, text) = match self.style {
            Style::Tptp => (Binding::CLOSED, tptp_numeral(&value, kind)),
            _ if !value.is_int() => (PRODUCT, value.to_string()),
            _ if value < Number::ZERO => (SIGN, value.to_string()),
            _ => (Binding::CLOSED, value.to_string()),
        };
        let mut layout = Layout::new(binding);
        layout.text(text);
        Some(layout)
    }

    pub(super) fn theory_layout(self, term: Term) -> Option<Layout<'a>> {
        let holds = self.terms.head(term) != Symbol::NOT;
        let term = if holds {
            term
        } else {
            self.terms.args(term)[0]
        };
        let operator = self.infix_operator(term)?;
        let (text, latex) = spelling(operator, holds)?;
        let mut layout = Layout::new(binding(operator));
        for (place, (text, latex)) in text.iter().zip(latex).enumerate() {
            layout.text(self.either(text, latex));
            if let Some(&arg) = self.terms.args(term).get(place) {
                layout.operand(arg, room(operator, place));
            }
        }
        Some(layout)
    }
}

impl Shown<'_> {
    /// Whether the formula is written as `a != b` or `a >= b`. TFF allows no `~` directly before the first.
    pub(super) fn is_denied_infix(&self, formula: Term) -> bool {
        let terms = self.printer.terms;
        terms.as_literal(formula).is_some_and(|literal| {
            let is_infix = terms.head(literal.atom).is_equality()
                || self.printer.infix_operator(literal.atom).is_some();
            is_infix && !literal.positive
        })
    }
}
