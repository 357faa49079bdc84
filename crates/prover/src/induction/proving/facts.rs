//! Keeps the facts and clauses of a branch simplified by each other.

use crate::induction::formulas::Clause;
use crate::induction::rewriting::{Fact, Reason, Rewriter};
use crate::terms::arithmetic::{Value, compared_sort, is_ring_operator};
use mep_kernel::logic::{Literal, Operator, Term};

/// Facts can rewrite each other in circles.
const MAX_PASSES: u32 = 12;

/// The clauses of a branch that have two or more open literals, or that are still to be looked at.
pub type OpenClauses = Vec<(Clause, Reason)>;

/// The error is the reason for a conflict.
pub type Consistent<T = ()> = Result<T, Reason>;

impl Rewriter<'_> {
    pub fn saturate(&mut self, clauses: &mut OpenClauses) -> Consistent {
        for _ in 0..MAX_PASSES {
            let mut has_changed = false;
            for (clause, reason) in std::mem::take(clauses) {
                has_changed |= self.add_clause(&clause, reason, clauses)?;
            }
            for _ in 0..self.facts.len() {
                let Fact {
                    literal, reason, ..
                } = self.facts.remove(0);
                self.forget();
                let count = clauses.len();
                self.add_fact(literal, reason, clauses)?;
                has_changed |= clauses.len() > count
                    || self.facts.last().is_none_or(|it| it.literal != literal);
            }
            if !has_changed && !self.add_trichotomy(clauses) || self.fuel == 0 {
                break;
            }
        }
        Ok(())
    }

    /// Whether it gave a fact.
    fn add_clause(
        &mut self,
        clause: &[Literal],
        mut reason: Reason,
        clauses: &mut OpenClauses,
    ) -> Consistent<bool> {
        let mut open = Vec::new();
        for literal in clause {
            let (atom, why) = self.normalize(literal.atom);
            let normal = Literal { atom, ..*literal };
            if atom == self.workspace.truth(literal.positive) || open.contains(&normal.negated()) {
                return Ok(false);
            } else if atom != self.workspace.truth(!literal.positive) && !open.contains(&normal) {
                open.push(normal);
            }
            reason = self.reasons.both(reason, why);
        }
        match open[..] {
            [] => Err(reason),
            [only] => self.add_fact(only, reason, clauses).map(|()| true),
            _ => {
                clauses.push((open, reason));
                Ok(false)
            }
        }
    }

    fn add_fact(
        &mut self,
        literal: Literal,
        reason: Reason,
        clauses: &mut OpenClauses,
    ) -> Consistent {
        let (atom, why) = self.normalize(literal.atom);
        let reason = if atom == literal.atom {
            reason
        } else {
            self.reasons.both(reason, why)
        };
        let literal = Literal { atom, ..literal };
        if atom == self.workspace.truth(literal.positive) {
            return Ok(());
        } else if atom == self.workspace.truth(!literal.positive) {
            return Err(reason);
        } else if self.fuel == 0 {
            return Ok(());
        }
        match self.workspace.terms().sides(atom) {
            Some(sides)
                if sides
                    .iter()
                    .all(|&side| self.workspace.is_constructed(side)) =>
            {
                self.decompose(sides, literal.positive, reason, clauses);
                Ok(())
            }
            Some(_) if literal.positive => self.add_equation(literal, reason),
            _ => {
                let left = self.workspace.derivation.terms.oriented(atom);
                let bound = self.linear_form(literal);
                let right = self.workspace.truth(literal.positive);
                self.push(Fact {
                    literal,
                    left,
                    right,
                    reason,
                    bound,
                });
                Ok(())
            }
        }
    }

    fn push(&mut self, fact: Fact) {
        self.workspace.work += 10;
        self.facts.push(fact);
        self.forget();
    }

    fn decompose(
        &mut self,
        sides: [Term; 2],
        are_equal: bool,
        reason: Reason,
        clauses: &mut OpenClauses,
    ) {
        let differences = self.differences(sides);
        if !are_equal {
            let law = self.workspace.congruence(sides);
            let clause = differences
                .iter()
                .map(|it| Literal::new(it.1, false))
                .collect();
            return clauses.push((clause, self.reasons.with(reason, law)));
        }
        for (place, part) in differences {
            let law = self.workspace.injectivity(sides, place);
            clauses.push((
                vec![Literal::new(part, true)],
                self.reasons.with(reason, law),
            ));
        }
    }

    fn add_equation(&mut self, literal: Literal, reason: Reason) -> Consistent {
        let (value, why) = self.calculate(|forms, arithmetic, precedence| {
            let derivation = &arithmetic.derivation;
            match compared_sort(&derivation.signature, &derivation.terms, literal.atom) {
                Some(_) => forms.literal(arithmetic, literal, |terms, one, other| {
                    precedence.is_greater(terms, one, other)
                }),
                None => Value::Literal(literal),
            }
        });
        let reason = self.reasons.both(reason, why);
        let literal = match value {
            Value::Truth(true) => return Ok(()),
            Value::Truth(false) => return Err(reason),
            Value::Literal(solved) => solved,
        };
        let workspace = &*self.workspace;
        let terms = workspace.terms();
        let [mut left, mut right] = terms.sides(literal.atom).expect("it is an equation");
        let is_sum = |side| is_ring_operator(&workspace.derivation.signature, terms.head(side));
        let is_value_for =
            |value, other| workspace.is_constructed(value) && !terms.contains(value, other);
        let is_backwards = is_value_for(left, right)
            || !is_value_for(right, left) && workspace.is_greater(right, left);
        if is_backwards && !is_sum(left) && !is_sum(right) {
            (left, right) = (right, left);
        }
        let bound = is_sum(left).then(|| self.linear_form(literal)).flatten();
        self.push(Fact {
            literal,
            left,
            right,
            reason,
            bound,
        });
        Ok(())
    }

    /// Where two numbers differ and one is not less, or neither is less, trichotomy tells more.
    fn add_trichotomy(&mut self, clauses: &mut OpenClauses) -> bool {
        if self.facts.iter().all(|fact| fact.bound.is_none()) {
            return false;
        }
        for place in 0..self.facts.len() {
            let Literal { atom, positive } = self.facts[place].literal;
            let derivation = &self.workspace.derivation;
            let is_equation = derivation.terms.head(atom).is_equality();
            let sort = compared_sort(&derivation.signature, &derivation.terms, atom);
            let Some(sort) = sort.filter(|_| !is_equation || !positive) else {
                continue;
            };
            let is_strict = derivation
                .signature
                .operator_of(derivation.terms.head(atom))
                == Some(Operator::Less);
            if !is_equation && is_strict == positive {
                continue;
            }
            let sides = [0, 1].map(|side| derivation.terms.args(atom)[side]);
            let (cases, reason) =
                self.calculate(|_, arithmetic, _| arithmetic.strict_cases(sort, sides));
            let values = cases.map(|case| self.normalize(case.atom).0);
            let count = |truth| {
                values
                    .iter()
                    .filter(|&&it| it == self.workspace.truth(truth))
                    .count()
            };
            if count(true) == 0 && count(false) + usize::from(is_equation) >= 2 {
                let equal = Literal::new(self.workspace.equation(sort, sides), true);
                clauses.push((vec![equal, cases[0], cases[1]], reason));
                return true;
            }
        }
        false
    }
}
