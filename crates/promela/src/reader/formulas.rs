//! From terms to formulas of linear temporal logic.

use super::Refusal;
use super::syntax::{Form, Term};
use super::units::Reader;
use crate::program::Formula;
use mep_base::deep;

/// In operators and atoms, with `<->` and `W` written out.
const MAX_SIZE: usize = 500;

impl<'a> Reader<'a> {
    /// Each largest part with no temporal operator is one atom.
    pub fn formula(&mut self, term: &'a Term<'a>) -> Result<Formula, Refusal> {
        let formula = deep(|| {
            Ok::<_, Refusal>(match &*term.form {
                Form::Prefix(sign @ ("!" | "!!" | "[]" | "<>" | "X"), operand)
                    if term.is_temporal =>
                {
                    prefix(sign, self.formula(operand)?)
                }
                Form::Infix(
                    left,
                    sign @ ("&&" | "||" | "implies" | "<->" | "U" | "V" | "W"),
                    right,
                ) if term.is_temporal => infix(self.formula(left)?, sign, self.formula(right)?),
                _ => {
                    let atom = self.expression(term)?;
                    match atom.constant() {
                        Some(value) => Formula::constant(value != 0),
                        None => Formula::Atom(atom, true),
                    }
                }
            })
        })?;
        if formula.parts().len() > MAX_SIZE {
            let cause = format!("a formula may have {MAX_SIZE} temporal parts");
            return self.text.refuse(term.span, cause);
        }
        Ok(formula)
    }
}

fn prefix(sign: &str, operand: Formula) -> Formula {
    match sign {
        "!" => operand.negated(),
        "[]" => operand.always(),
        "<>" => operand.eventually(),
        "X" => Formula::Next(operand.into()),
        _ => operand,
    }
}

fn infix(left: Formula, sign: &str, right: Formula) -> Formula {
    match sign {
        "&&" => Formula::And(left.into(), right.into()),
        "||" => Formula::Or(left.into(), right.into()),
        "U" => Formula::Until(left.into(), right.into()),
        "V" => Formula::Release(left.into(), right.into()),
        "W" => infix(right.clone(), "V", infix(left, "||", right)),
        "implies" => infix(left.negated(), "||", right),
        _ => {
            let neither = infix(left.negated(), "&&", right.negated());
            infix(infix(left, "&&", right), "||", neither)
        }
    }
}
