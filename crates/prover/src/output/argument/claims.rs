//! The beginning and the end of the proof of a conjecture, a lemma or a case.
//!
//! A derivation refutes the claim's negation. That is to assume its hypotheses of arbitrary values, and to deny
//! its conclusion. If only the last step uses that denial, and once, then its other premises give the conclusion.

use super::builder::Builder;
use super::sections::Part;
use super::{Argument, Line, Move, Purpose, Source, sugar};
use crate::output::origins::{Origins, put};
use hashbrown::HashMap;
use mep_kernel::check::{claims, induction_cases};
use mep_kernel::logic::{
    Args, Derivation, Premise, Problem, Role, Rule, Scheme, StepId, Symbol, Term, TermMap, Terms,
};
use std::collections::BTreeSet;

/// Of an induction.
struct Case {
    step: StepId,
    patterns: Vec<(Term, Term)>,
    has_hypothesis: bool,
}

pub(super) struct Claims {
    /// By the last step of a refutation, the root of the denial that only this step may use.
    direct: HashMap<StepId, StepId>,
    /// The statements that are proved along the way, by formula.
    obligations: HashMap<Term, usize>,
}

impl Claims {
    pub fn new(
        problem: &Problem,
        derivation: &Derivation,
        origins: &Origins,
        terms: &mut Terms,
    ) -> Self {
        let mut uses = HashMap::<StepId, usize>::new();
        let mut ends = HashMap::new();
        for (id, step) in (0..).map(StepId).zip(&derivation.steps) {
            let premises = match &step.rule {
                Rule::Infer { premises, .. } => {
                    premises.iter().map(|premise| premise.step).collect()
                }
                Rule::Discharge {
                    supposition,
                    contradiction,
                } => {
                    ends.insert(*supposition, *contradiction);
                    continue;
                }
                _ if origins.root(id) != id => continue,
                rule => rule.parents(),
            };
            for denial in premises
                .into_iter()
                .filter(|&premise| origins.is_denial(premise))
            {
                *uses.entry(origins.root(denial)).or_default() += 1;
            }
        }
        let mut direct = HashMap::new();
        for (root, _) in uses.iter().filter(|&(_, &count)| count == 1) {
            let last = StepId(derivation.steps.len() as u32 - 1);
            match derivation.steps[root.index()].rule {
                Rule::Suppose => direct.extend(ends.get(root).map(|&end| (end, *root))),
                Rule::Negate(_) => _ = direct.insert(last, *root),
                _ if problem.is_question && !problem.has_conjecture() && uses.len() == 1 => {
                    _ = direct.insert(last, *root)
                }
                _ => (),
            }
        }
        let mut obligations = HashMap::new();
        for (index, statement) in problem.statements.iter().enumerate() {
            if statement.role == Role::Obligation {
                obligations.insert(
                    terms.import(&problem.terms, statement.formula, &mut TermMap::new()),
                    index,
                );
            }
        }
        Self {
            direct,
            obligations,
        }
    }

    /// Its place among the premises, if the step ends a direct proof.
    pub fn denial_of_direct_proof(
        &self,
        origins: &Origins,
        step: StepId,
        premises: &[Premise],
    ) -> Option<usize> {
        let root = *self.direct.get(&step)?;
        premises.iter().position(|premise| {
            origins.root(premise.step) == root && origins.is_denial(premise.step)
        })
    }
}

impl<'a> Builder<'a, '_> {
    /// Returns a line for each hypothesis, and then one for the denial.
    pub fn open_claim(&mut self, step: StepId) -> Vec<Source> {
        let claim = &self.origins.claims[&step];
        let denial = sugar::opposite(&mut self.argument.terms, claim.conclusion);
        let hypotheses = claim
            .hypotheses
            .iter()
            .map(|&hypothesis| (hypothesis, Move::Assumption));
        let variables = self.ledger.variables(step);
        let line = |(formula, kind)| Line {
            claim: Some(formula),
            variables,
            kind,
            ..Line::default()
        };
        self.fact_lines.clear();
        hypotheses
            .chain([(denial, Move::Denial)])
            .map(line)
            .map(|line| Source::Line(self.add(line)))
            .collect()
    }

    /// Makes a contradiction, whose citations lack the denial, into the conclusion.
    pub fn conclude_directly(&mut self, mut line: Line<'a>, denial: &Premise) -> usize {
        let root = self.origins.root(denial.step);
        let mut citations = self.cite_root(denial);
        let cited = citations.pop().expect("the denial is the last part");
        line.citations.append(&mut citations);
        let terms = &mut self.argument.terms;
        if let Some(claim) = self.origins.claims.get(&root) {
            line.claim = Some(claim.conclusion);
            line.variables = cited.variables;
            line.examples = cited.values;
        } else if let Source::Given(query) = cited.source {
            let instance = put(
                terms,
                self.derivation.formula(root),
                &TermMap::from_iter(cited.values),
            );
            let goals = terms
                .as_clause(instance)
                .expect("a query is a clause")
                .into_iter();
            let goals: Args = goals
                .map(|goal| terms.literal_formula(goal.negated()))
                .collect();
            line.claim = Some(terms.junction(Symbol::AND, &goals));
            self.argument.goal = Some(query);
        }
        let is_restated = |&only: &usize| {
            self.argument.lines[only].claim == line.claim && line.citations.len() == 1
        };
        let restated = line.cited_lines().find(is_restated);
        restated.unwrap_or_else(|| self.add(line))
    }

    /// The last line of a refutation.
    fn end(&mut self, contradiction: StepId) -> usize {
        let is_root = self.origins.root(contradiction) == contradiction;
        match self.ledger.sources[contradiction.index()][..] {
            [Source::Line(line)]
                if is_root && !self.origins.claims.contains_key(&contradiction) =>
            {
                line
            }
            _ => self.add(Line {
                citations: self.bare_citations(contradiction),
                ..Line::default()
            }),
        }
    }

    fn part(&self, purpose: Purpose, last: usize, negation: Option<StepId>) -> Part<'a> {
        let claim = negation.map(|step| &self.origins.claims[&step]);
        Part {
            purpose,
            last,
            arbitrary: claim
                .map(|claim| claim.arbitrary.clone())
                .unwrap_or_default(),
            variables: negation.map_or("", |step| self.ledger.variables(step)),
        }
    }

    pub fn main_part(&mut self, contradiction: StepId) -> Part<'a> {
        let mut steps = self.derivation.steps.iter();
        let negation = steps.position(|step| matches!(step.rule, Rule::Negate(_)));
        let last = self.end(contradiction);
        self.part(
            Purpose::Main,
            last,
            negation.map(|step| StepId(step as u32)),
        )
    }

    fn purpose(&self, claim: Term, otherwise: Purpose) -> Purpose {
        let index = self.claims.obligations.get(&claim);
        index.map_or(otherwise, |&index| Purpose::Obligation(index))
    }

    pub fn close_claim(
        &mut self,
        claim: Term,
        supposition: StepId,
        contradiction: StepId,
    ) -> usize {
        let mut last = self.end(contradiction);
        if self.argument.lines[last].claim != Some(claim) {
            last = self.add(Line {
                claim: Some(claim),
                kind: Move::Summary,
                citations: vec![Source::Line(last).into()],
                ..Line::default()
            });
        }
        self.fact_lines.clear();
        self.parts
            .push(self.part(self.purpose(claim, Purpose::Lemma), last, Some(supposition)));
        last
    }

    pub fn induction(&mut self, claim: Term, variable: Term, parents: &[StepId]) -> usize {
        let Argument {
            problem,
            signature,
            terms,
            ..
        } = &mut self.argument;
        let cases = induction_cases(problem, signature, terms, claim, variable).unwrap_or_default();
        let cases = std::iter::zip(cases, parents).map(|(case, &step)| Case {
            step,
            patterns: vec![(variable, case.pattern)],
            has_hypothesis: case.has_hypothesis,
        });
        self.join_cases(claim, Move::Induction(vec![variable]), cases.collect())
    }

    pub fn well_founded(&mut self, conclusion: Term, scheme: &Scheme) -> usize {
        let terms = &self.argument.terms;
        let claims = claims(terms, conclusion);
        let mut cases = Vec::new();
        let mut split = BTreeSet::new();
        for case in &scheme.cases {
            let variables = terms.binder(claims[case.pattern.claim]).0.iter().copied();
            let mut patterns = Vec::from_iter(variables.zip(case.pattern.values.iter().copied()));
            patterns.retain(|(_, pattern)| !pattern.is_variable());
            split.extend(patterns.iter().map(|&(variable, _)| variable));
            cases.push(Case {
                step: case.step,
                patterns,
                has_hypothesis: !case.hypotheses.is_empty(),
            });
        }
        let kind = match scheme.measure {
            _ if cases.iter().all(|case| !case.has_hypothesis) => Move::Cases,
            Some(measure) => Move::Induction(vec![measure]),
            None => Move::Induction(Vec::from_iter(split)),
        };
        self.join_cases(conclusion, kind, cases)
    }

    fn join_cases(&mut self, claim: Term, kind: Move, cases: Vec<Case>) -> usize {
        let citations = cases
            .iter()
            .flat_map(|case| self.bare_citations(case.step))
            .collect();
        let induction = self.add(Line {
            claim: Some(claim),
            kind,
            citations,
            ..Line::default()
        });
        for Case {
            step,
            patterns,
            has_hypothesis,
        } in cases
        {
            let sources = &self.ledger.sources[step.index()];
            let is_its_own = |part: &&mut Part| {
                *sources == [Source::Line(part.last)] && part.purpose == Purpose::Lemma
            };
            if let Some(part) = self.parts.iter_mut().find(is_its_own) {
                part.purpose = Purpose::Case {
                    induction,
                    patterns,
                    has_hypothesis,
                };
            }
        }
        self.parts
            .push(self.part(self.purpose(claim, Purpose::Induction), induction, None));
        induction
    }
}
