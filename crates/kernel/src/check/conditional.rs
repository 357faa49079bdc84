//! Conditional terms. They can hide a quantifier inside an atom, so no rule that substitutes may meet one.

use super::{Checker, Verdict, require};
use crate::logic::{Operator, Rule, StepId, Symbol, Term};

impl Checker<'_> {
    /// ```text
    ///       r = ite(F, s, t)
    /// ───────────────────────────
    ///  (F ⇒ r = s) ∧ (F ∨ r = t)
    /// ```
    pub(super) fn conditional(&mut self, parent: StepId, conclusion: Term) -> Verdict {
        let parent = self.truth_of(parent)?;
        let [name, body] = self
            .terms
            .sides(parent)
            .ok_or("the parent is not an equation")?;
        require(
            !body.is_variable() && self.is_conditional(self.terms.head(body)),
            "the right side is not a conditional term",
        )?;
        let equality = self.terms.head(parent);
        let parts = self.terms.copy_args(body);
        let first = self.terms.apply(equality, &[name, parts[1]]);
        let second = self.terms.apply(equality, &[name, parts[2]]);
        let cases = [
            self.terms.apply(Symbol::IMPLIES, &[parts[0], first]),
            self.terms.apply(Symbol::OR, &[parts[0], second]),
        ];
        require(
            self.terms.apply(Symbol::AND, &cases) == conclusion,
            "the formula is not the two cases",
        )
    }

    /// `symbols` are those of a step's formula and instances.
    pub(super) fn confine_conditionals(&self, rule: &Rule, symbols: &[Symbol]) -> Verdict {
        let only_copies = matches!(
            rule,
            Rule::Input(_)
                | Rule::Negate(_)
                | Rule::Define
                | Rule::Fold { .. }
                | Rule::Conditional(_)
        );
        require(
            only_copies || !self.has_conditional(symbols),
            "a conditional term is not defined away",
        )
    }

    pub(super) fn has_conditional(&self, symbols: &[Symbol]) -> bool {
        symbols.iter().any(|&symbol| self.is_conditional(symbol))
    }

    fn is_conditional(&self, symbol: Symbol) -> bool {
        self.derivation.signature.operator_of(symbol) == Some(Operator::IfThenElse)
    }
}
