//! One attempt at an induction: splits variables into cases until each case is refuted.

use super::engines::Fallback;
use super::hypotheses::{Hypotheses, Order, clause_instance, parts};
use super::obstacles::HALF_MATCHED;
use super::proof::{CaseProof, Closure};
use super::refutation::{Refuter, Stuck};
use super::{Claim, Theory};
use crate::induction::rewriting::{Reasons, Rewriter};
use mep_base::deep;
use mep_kernel::logic::{Instance, StepId, Term, TermMap};

/// What a further split takes from a case's allowance: one that a call is half way through, and any other.
const SPLIT_COSTS: [u32; 2] = [1, 3];
const ALLOWANCE: u32 = 4;
const FIRST_WORK: u64 = 250_000;

/// A case that stayed open.
pub struct Failure {
    pub pattern: Instance,
    pub stuck: Stuck,
    /// The number of variables that were split for it.
    pub depth: u32,
}

#[derive(Clone)]
struct Case {
    pattern: Instance,
    next_constant: u32,
    depth: u32,
    allowance: u32,
}

pub struct Attempt<'a> {
    theory: &'a mut Theory,
    claims: &'a [&'a Claim],
    order: Order,
    effort: u32,
    deadline: u64,
    /// For the cases that rewriting leaves open.
    fallback: Option<Fallback>,
    pub failures: Vec<Failure>,
}

impl<'a> Attempt<'a> {
    pub fn new(
        theory: &'a mut Theory,
        claims: &'a [&'a Claim],
        order: Order,
        effort: u32,
        fallback: Option<Fallback>,
    ) -> Self {
        let deadline = theory.workspace.work + FIRST_WORK * 3_u64.pow(effort.min(5));
        Self {
            theory,
            claims,
            order,
            effort,
            deadline,
            fallback,
            failures: Vec::new(),
        }
    }

    /// Splits the first variable of each claim's order, if it has one. Gives a step for each claim.
    pub fn run(&mut self) -> Option<Vec<StepId>> {
        let mut proofs = Vec::new();
        for (claim, Claim { sorts, .. }) in self.claims.iter().enumerate() {
            let constant = |(number, &sort)| self.theory.workspace.constant(sort, number);
            let values = (0..).zip(sorts).map(constant).collect();
            let mut case = Case {
                pattern: Instance { claim, values },
                next_constant: sorts.len() as u32,
                depth: 0,
                allowance: ALLOWANCE + 3 * self.effort,
            };
            proofs.extend(match &self.order {
                Order::Lexicographic(orders) if orders[claim].is_empty() => {
                    case.allowance = 0;
                    self.prove(&case)?
                }
                Order::Lexicographic(orders) => {
                    self.split(&case, case.pattern.values[orders[claim][0]], 0)?
                }
                Order::Measure(_) => self.prove(&case)?,
            });
        }
        Some(self.theory.conclude(self.claims, &self.order, proofs))
    }

    fn split(&mut self, case: &Case, constant: Term, cost: u32) -> Option<Vec<CaseProof>> {
        let workspace = &self.theory.workspace;
        let mut constructors = workspace
            .problem
            .constructors(workspace.sort(constant))?
            .to_vec();
        constructors.sort_by_key(|&it| {
            workspace.derivation.signature[it]
                .args
                .contains(&workspace.sort(constant))
        });
        let mut proofs = Vec::new();
        for constructor in constructors {
            let workspace = &mut self.theory.workspace;
            let mut inner = Case {
                depth: case.depth + 1,
                allowance: case.allowance - cost,
                ..case.clone()
            };
            let binding = TermMap::from_iter([(
                constant,
                workspace.construct(constructor, &mut inner.next_constant),
            )]);
            for value in &mut inner.pattern.values {
                *value = workspace.put(*value, &binding);
            }
            proofs.extend(deep(|| self.prove(&inner))?);
        }
        Some(proofs)
    }

    fn prove(&mut self, case: &Case) -> Option<Vec<CaseProof>> {
        let stuck = match self.refute(case) {
            Ok(proof) => return Some(vec![proof]),
            Err(stuck) => *stuck,
        };
        let splits = self.further_splits(case, &stuck);
        self.failures.push(Failure {
            pattern: case.pattern.clone(),
            stuck,
            depth: case.depth,
        });
        if let Some(proof) = self.fall_back(case) {
            return Some(vec![proof]);
        }
        let known = self.failures.len() - 1;
        for (constant, cost) in splits {
            if self.theory.workspace.work > self.deadline {
                break;
            } else if let Some(proofs) = self.split(case, constant, cost) {
                self.failures.truncate(known);
                return Some(proofs);
            }
        }
        None
    }

    /// The constants that the definitions wait for, the most urgent first, each with its cost.
    fn further_splits(&self, case: &Case, stuck: &Stuck) -> Vec<(Term, u32)> {
        let workspace = &self.theory.workspace;
        let is_own = |term| {
            workspace
                .variable_of(term)
                .is_some_and(|it| (it.index() as u32) < case.next_constant)
        };
        let mut subjects = Vec::from_iter(stuck.subjects.iter().filter(|it| is_own(*it.0)));
        subjects.sort_by_key(|it| std::cmp::Reverse(*it.1));
        let cost = |(&constant, &urgency): (&Term, &u32)| match workspace
            .recursive_sorts
            .contains(&workspace.sort(constant))
        {
            true => (constant, SPLIT_COSTS[usize::from(urgency < HALF_MATCHED)]),
            false => (constant, 0),
        };
        let mut splits = Vec::from_iter(subjects.into_iter().map(cost));
        if self.fallback.is_some() && splits.is_empty() {
            let untouched = case.pattern.values.iter().filter(|&&it| {
                is_own(it) && workspace.problem.constructors(workspace.sort(it)).is_some()
            });
            splits.extend(untouched.map(|&constant| (constant, ALLOWANCE)));
        }
        splits.retain(|split| split.1 <= case.allowance && case.allowance > 0);
        splits.truncate(if self.effort > 0 && case.depth <= self.effort {
            2
        } else {
            1
        });
        splits
    }

    fn refute(&mut self, case: &Case) -> Result<CaseProof, Box<Stuck>> {
        let Theory {
            workspace,
            rules,
            caches,
            ..
        } = &mut *self.theory;
        let mut reasons = Reasons::default();
        let mut clauses = Vec::new();
        for clause in &self.claims[case.pattern.claim].denial {
            let clause = clause_instance(workspace, clause, &case.pattern.values);
            clauses.push((clause.clone(), reasons.given(clause, None)));
        }
        let hypotheses = Hypotheses {
            claims: self.claims,
            order: &self.order,
            pattern: &case.pattern,
        };
        let may_descend = case.depth > 0 || matches!(self.order, Order::Measure(_));
        let rewriter = Rewriter::new(workspace, rules, caches, reasons);
        let mut refuter = Refuter::new(
            rewriter,
            may_descend.then_some(hypotheses),
            case.next_constant,
            self.effort,
            self.deadline,
        );
        let conflict = refuter.refute(clauses)?;
        let used = refuter.rewriter.reasons.hypotheses(conflict).into_iter();
        Ok(CaseProof {
            pattern: case.pattern.clone(),
            hypotheses: used.map(|place| refuter.assumed[place].clone()).collect(),
            closure: Closure::Rewriting {
                reasons: refuter.rewriter.reasons,
                conflict,
                parts: refuter.parts,
            },
        })
    }

    fn fall_back(&mut self, case: &Case) -> Option<CaseProof> {
        let fallback = self.fallback.filter(|it| case.depth <= it.depth)?;
        let hypotheses = self.general_hypotheses(case);
        let before = self.theory.workspace.work;
        let formula = self
            .theory
            .case(self.claims, &self.order, &case.pattern, &hypotheses)
            .1;
        let step = self.theory.prove_by_engines(formula, fallback);
        self.deadline += self.theory.workspace.work - before;
        Some(CaseProof {
            pattern: case.pattern.clone(),
            hypotheses,
            closure: Closure::Step(step?),
        })
    }

    /// All smaller instances: one variable is a part, those before it are as in the case, and the others are free.
    fn general_hypotheses(&mut self, case: &Case) -> Vec<Instance> {
        let workspace = &self.theory.workspace;
        let own = &case.pattern;
        let mut fresh = (case.next_constant..).map(Term::variable);
        let mut general = |claim: usize| {
            let values = fresh
                .by_ref()
                .take(self.claims[claim].sorts.len())
                .collect();
            Instance { claim, values }
        };
        let Order::Lexicographic(orders) = &self.order else {
            return vec![general(0)];
        };
        let mut hypotheses = Vec::new();
        for (claim, order) in orders.iter().enumerate() {
            for (place, (&old, &new)) in orders[own.claim].iter().zip(order).enumerate() {
                let sort = self.claims[claim].sorts[new];
                for part in parts(workspace, own.values[old])
                    .into_iter()
                    .filter(|&it| workspace.sort(it) == sort)
                {
                    let mut hypothesis = general(claim);
                    hypothesis.values[new] = part;
                    for &earlier in &order[..place] {
                        hypothesis.values[earlier] = own.values[earlier];
                    }
                    hypotheses.push(hypothesis);
                }
            }
        }
        hypotheses
    }
}
