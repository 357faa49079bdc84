//! Which inductions are tried for a claim, and in what order.

use super::cases::{Attempt, Failure};
use super::engines::Fallback;
use super::hypotheses::Order;
use super::obstacles::{HALF_MATCHED, SELECTED};
use super::{Claim, Theory};
use crate::induction::rewriting::{Kind, instance, matched};
use indexmap::IndexSet;
use mep_kernel::logic::{Literal, NumberKind, Operator, StepId, Term};
use std::cmp::Reverse;

const MAX_VARIABLES: usize = 3;
const MAX_MEASURES: usize = 3;
const FIRST_ENGINE_WORK: u64 = 100_000;

/// For each induction that failed, the cases that stayed open. The first tried no induction.
pub type Failures = Vec<Vec<Failure>>;

impl Theory {
    /// The first-order engines help with the cases, at this `strength` if it is not zero.
    pub fn prove(&mut self, claim: &Claim, effort: u32, strength: u32) -> Result<StepId, Failures> {
        let fallback = (strength > 0).then(|| Fallback {
            work: FIRST_ENGINE_WORK * 3_u64.pow(strength.min(7) - 1),
            strategies: 2 + strength.saturating_sub(4) as usize,
            depth: 1 + strength.saturating_sub(3),
        });
        let claims = [claim];
        let mut failures = Vec::new();
        let mut orders = vec![Order::Lexicographic(vec![Vec::new()])];
        while let Some(order) = orders.pop().filter(|_| !self.cancellation.is_cancelled()) {
            let mut attempt = Attempt::new(self, &claims, order, effort, fallback);
            if let Some(steps) = attempt.run() {
                return Ok(steps[0]);
            }
            failures.push(attempt.failures);
            if let [first] = &failures[..] {
                orders = self.orders(claim, first, effort.max(strength.min(1)));
                orders.reverse();
            }
        }
        Err(failures)
    }

    /// One induction for claims that need each other, on the likeliest variable of each.
    pub fn prove_together(&mut self, claims: &[&Claim], effort: u32) -> Option<Vec<StepId>> {
        let mut orders = Vec::new();
        for claim in claims {
            let alone = [*claim];
            let mut attempt = Attempt::new(
                self,
                &alone,
                Order::Lexicographic(vec![Vec::new()]),
                0,
                None,
            );
            attempt.run();
            let failures = attempt.failures;
            orders.push(vec![self.ranked_variables(claim, &failures).first()?.0]);
        }
        Attempt::new(self, claims, Order::Lexicographic(orders), effort, None).run()
    }

    /// The variables of datatypes, each with how urgently the definitions wait for it.
    fn ranked_variables(&mut self, claim: &Claim, failures: &[Failure]) -> Vec<(usize, u32)> {
        let mut ranked = Vec::new();
        for (variable, &sort) in claim.sorts.iter().enumerate() {
            let constant = self.workspace.constant(sort, variable as u32);
            let urgency = failures
                .first()
                .and_then(|it| it.stuck.subjects.get(&constant));
            if self.workspace.problem.constructors(sort).is_some() {
                // Before any split, a constructor beside it is only the claim's own.
                let plain = |&urgency: &u32| urgency % HALF_MATCHED + urgency / SELECTED;
                ranked.push((variable, urgency.map_or(0, plain)));
            }
        }
        let is_recursive = |variable: usize| {
            self.workspace
                .recursive_sorts
                .contains(&claim.sorts[variable])
        };
        ranked.sort_by_key(|&(variable, urgency)| {
            Reverse((urgency > 0, is_recursive(variable), urgency))
        });
        ranked
    }

    fn orders(&mut self, claim: &Claim, failures: &[Failure], effort: u32) -> Vec<Order> {
        let ranked = self.ranked_variables(claim, failures);
        let mut orders = Vec::new();
        for (place, &(first, urgency)) in ranked
            .iter()
            .take(MAX_VARIABLES + effort as usize)
            .enumerate()
        {
            if urgency > 0 || effort > 0 || place == 0 {
                let others = ranked.iter().map(|it| it.0).filter(|&other| other != first);
                orders.push(Order::Lexicographic(vec![
                    [first].into_iter().chain(others).collect(),
                ]));
            }
        }
        orders.extend(
            self.measures(claim)
                .into_iter()
                .take(MAX_MEASURES + effort as usize)
                .map(Order::Measure),
        );
        orders
    }

    /// The slack of each bound on integers that lets a function recurse, or that the claim assumes.
    fn measures(&mut self, claim: &Claim) -> IndexSet<Term> {
        let mut bounds = Vec::new();
        for &call in &claim.calls {
            let terms = &mut self.workspace.derivation.terms;
            let head = terms.head(call);
            for rule in self
                .rules
                .of(head)
                .iter()
                .filter(|rule| rule.kind == Kind::Unbounded)
            {
                let mut recurses = false;
                for part in rule.conditions.iter().map(|it| it.atom).chain([rule.right]) {
                    terms.visit_symbols(part, |callee| {
                        recurses |= self.workspace.program.recursion(head).contains(&callee)
                    });
                }
                if let Some(values) =
                    matched(terms, rule.left, call, rule.variables).filter(|_| recurses)
                {
                    let conditions = rule.conditions.iter();
                    bounds.extend(conditions.map(|it| Literal {
                        atom: instance(terms, it.atom, &values),
                        ..*it
                    }));
                }
            }
        }
        let has_calls = !claim.calls.is_empty();
        bounds.extend(
            claim
                .denial
                .iter()
                .filter(|it| it.len() == 1 && has_calls)
                .map(|it| it[0]),
        );
        bounds
            .into_iter()
            .filter_map(|bound| self.slack(bound))
            .collect()
    }

    fn slack(&mut self, bound: Literal) -> Option<Term> {
        let workspace = &mut self.workspace;
        let signature = &workspace.derivation.signature;
        let integers = signature.number_sort(NumberKind::Integer)?;
        let subtract = signature.operator(Operator::Subtract, integers)?;
        let terms = &workspace.derivation.terms;
        let head = terms.head(bound.atom);
        let is_order = matches!(
            signature.operator_of(head),
            Some(Operator::Less | Operator::LessOrEqual)
        );
        let is_bound = (is_order || head.is_equality() && !bound.positive)
            && signature[head].args[0] == integers;
        let &[left, right] = terms.args(bound.atom) else {
            return None;
        };
        let [greater, lesser] = if bound.positive {
            [right, left]
        } else {
            [left, right]
        };
        let mut is_plain = !bound.atom.is_ground();
        terms.visit(bound.atom, |part| {
            is_plain &= part == bound.atom || !workspace.is_call(part) || is_order
        });
        if !is_bound || !is_plain {
            return None;
        } else if terms.number(lesser).is_some_and(|it| it.is_zero()) {
            return Some(greater);
        }
        Some(
            workspace
                .derivation
                .terms
                .apply(subtract, &[greater, lesser]),
        )
    }
}
