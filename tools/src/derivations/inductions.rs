//! Cases of formulas and well-founded inductions that are right or nearly so.

use super::growth::Growth;
use mep_kernel::check::case_formula;
use mep_kernel::logic::{
    Args, InductionCase, Instance, Literal, Rule, Scheme, Sort, StepId, Symbol, Term,
};

impl Growth<'_> {
    /// Some atoms of an instance of the parent, with random signs.
    pub fn specialization(&mut self, parent: StepId) -> (Term, Rule) {
        let premise = self.premise(parent, true);
        let formula = self.derivation.formula(parent);
        let terms = &mut self.derivation.terms;
        let mut atoms = Vec::new();
        let mut pending = vec![formula];
        while let Some(part) = pending.pop().filter(|_| atoms.len() < 6) {
            match terms.head(part) {
                head if head.is_quantifier() => pending.push(terms.binder(part).1),
                head if head.is_connective() => pending.extend(terms.args(part)),
                _ => atoms.push(terms.substitute(part, &premise.values)),
            }
        }
        atoms.retain(|_| self.rng.u32(..4) > 0);
        let clause = Vec::from_iter(
            atoms
                .into_iter()
                .map(|atom| Literal::new(atom, self.rng.bool())),
        );
        (
            self.derivation.terms.clause_formula(&clause),
            Rule::Specialize(premise),
        )
    }

    /// A case whose hypothesis is its own pattern is easy to show, and must not give the claim.
    pub fn well_founded(&mut self) -> Option<(Term, Rule)> {
        let datatype = self.rng.choice(&self.problem.datatypes)?;
        let variable = self.variable(datatype.sort);
        let value = if self.rng.bool() {
            variable
        } else {
            self.term(datatype.sort, 1, false)
        };
        let equation = self.equation(datatype.sort, [variable, value], true);
        let truth = self.derivation.terms.truth(self.rng.bool());
        let body = self.derivation.terms.apply(Symbol::OR, &[equation, truth]);
        let claim = self
            .derivation
            .terms
            .quantify(Symbol::FORALL, &[variable], body);
        let mut cases = Vec::new();
        for &constructor in &datatype.constructors {
            if !self.one_in(6) {
                cases.push(self.case(claim, constructor, datatype.sort));
            }
        }
        Some((
            claim,
            Rule::WellFounded(
                Scheme {
                    measure: None,
                    cases,
                }
                .into(),
            ),
        ))
    }

    fn case(&mut self, claim: Term, constructor: Symbol, sort: Sort) -> InductionCase {
        let sorts = self.derivation.signature[constructor].args.clone();
        let args: Args = sorts.iter().map(|&part| self.variable(part)).collect();
        let pattern = self.derivation.terms.apply(constructor, &args);
        let smaller = args
            .iter()
            .zip(&sorts)
            .find(|it| *it.1 == sort)
            .map(|it| *it.0);
        let hypothesis = if self.one_in(3) {
            Some(pattern)
        } else {
            smaller
        };
        let instance = |value| Instance {
            claim: 0,
            values: [value].into(),
        };
        let mut case = InductionCase {
            step: self.step(),
            pattern: instance(pattern),
            hypotheses: hypothesis.into_iter().map(instance).collect(),
        };
        let derivation = &mut self.derivation;
        let formula = case_formula(
            &derivation.signature,
            &mut derivation.terms,
            &[claim],
            None,
            &case,
        );
        let denial = derivation.terms.not(formula);
        case.step = self
            .offer(formula, Rule::Normalize(case.step))
            .or_else(|| self.by_contradiction(formula, denial))
            .unwrap_or(case.step);
        case
    }

    /// Shows a formula such as `F ⇒ F`, whose variables need no witnesses to refute its denial.
    fn by_contradiction(&mut self, formula: Term, denial: Term) -> Option<StepId> {
        let supposition = self.offer(denial, Rule::Suppose)?;
        let falsity = self.derivation.terms.truth(false);
        let terms = &mut self.derivation.terms;
        let mut atom = None;
        terms.visit(formula, |part| {
            atom = atom.or(Some(part).filter(|&it| !it.is_variable() && terms.sides(it).is_some()))
        });
        let sides = [atom?, terms.not(atom?)]
            .map(|side| self.offer(side, Rule::Specialize(supposition.into())));
        let contradiction = self.offer(falsity, Rule::Contradict([sides[0]?, sides[1]?]))?;
        self.offer(
            formula,
            Rule::Discharge {
                supposition,
                contradiction,
            },
        )
    }
}
