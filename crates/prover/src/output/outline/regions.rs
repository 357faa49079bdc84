//! Which steps of a derivation stay, and a new proof of each from instances of the others that stay.

use super::cases::{Instances, SmallProof};
use crate::output::chain;
use hashbrown::{HashMap, HashSet};
use mep_kernel::logic::{
    Derivation, FreeVariables, Literal, Origin, Premise, Rule, Sort, StepId, Term, TermMap,
};

/// Of the instances of steps that one region has.
const MAX_INSTANCES: usize = 600;
const WORK: usize = 5_000_000;
const WORK_PER_STEP: usize = 5_000;

/// Which inferences dissolve into those that use them. Under each, so does one that has just one premise.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Policy {
    Stepwise,
    /// Small ones that are used once.
    Small,
    /// Those too that conclude several literals.
    ToUnits,
    /// All but the general units that are used again.
    ToLemmas,
    All,
}

impl Policy {
    pub const ALL: [Self; 5] = [
        Self::Stepwise,
        Self::Small,
        Self::ToUnits,
        Self::ToLemmas,
        Self::All,
    ];

    /// By step.
    pub fn dissolved(self, derivation: &Derivation) -> Vec<bool> {
        const SMALL: usize = 5;
        let mut uses = vec![0_usize; derivation.steps.len()];
        for premise in (0..uses.len()).flat_map(|step| premises(derivation, StepId(step as u32))) {
            uses[premise.step.index()] += 1;
        }
        let mut dissolved = Vec::new();
        // By step, the number of premises that citing it comes to.
        let mut widths = Vec::new();
        for (step, uses) in derivation.steps.iter().zip(uses) {
            let Rule::Infer { premises, .. } = &step.rule else {
                dissolved.push(false);
                widths.push(1);
                continue;
            };
            let width = premises
                .iter()
                .map(|premise| widths[premise.step.index()])
                .fold(0, usize::saturating_add);
            let is_small = uses == 1 && width <= SMALL;
            let is_unit = derivation.terms.as_literal(step.formula).is_some();
            let dissolves = width <= 1
                || match self {
                    Self::Stepwise => false,
                    Self::Small => is_small,
                    Self::ToUnits => is_small || !is_unit,
                    Self::ToLemmas => uses == 1 || !is_unit || step.formula.is_ground(),
                    Self::All => true,
                };
            dissolved.push(dissolves);
            widths.push(if dissolves { width } else { 1 });
        }
        dissolved
    }
}

fn premises(derivation: &Derivation, step: StepId) -> &[Premise] {
    match &derivation.steps[step.index()].rule {
        Rule::Infer { premises, .. } => premises,
        _ => &[],
    }
}

/// What becomes of a step that stays.
pub(super) enum Plan {
    Copy,
    /// One chain of equations, from these premises.
    Chain(Vec<Premise>),
    /// The proof's clauses are these premises.
    Rebuild(Vec<Premise>, SmallProof),
}

pub(super) struct Planner<'a> {
    derivation: &'a mut Derivation,
    /// By step, whether it says that what is to be shown is false.
    denials: &'a [bool],
    free: FreeVariables,
    /// By sort, a constant for the variables whose values do not matter.
    any: HashMap<Sort, Term>,
    /// The kernel lets a program's proof have no such constant. It has one sort, so there a variable may stay.
    is_program: bool,
    work: usize,
}

impl<'a> Planner<'a> {
    pub fn new(derivation: &'a mut Derivation, denials: &'a [bool], is_program: bool) -> Self {
        Self {
            derivation,
            denials,
            is_program,
            free: FreeVariables::default(),
            any: HashMap::new(),
            work: 0,
        }
    }

    /// By step, and None for one that is not needed. Where a region has no small proof, its last step stays as it is.
    pub fn plans(mut self, dissolved: &[bool]) -> Vec<Option<Plan>> {
        let stepwise = Policy::Stepwise.dissolved(self.derivation);
        let count = dissolved.len();
        let mut plans = Vec::from_iter((0..count).map(|_| None));
        let mut is_needed = vec![false; count];
        is_needed[count - 1] = true;
        for step in (0..count as u32).rev().map(StepId) {
            if !is_needed[step.index()] {
                continue;
            }
            let is_inference =
                matches!(self.derivation.steps[step.index()].rule, Rule::Infer { .. });
            let mut plan = None;
            if is_inference && self.work < WORK + WORK_PER_STEP * count {
                plan = self
                    .plan(step, dissolved)
                    .or_else(|| self.plan(step, &stepwise));
            }
            let plan = plan.unwrap_or(Plan::Copy);
            for parent in self.parents(step, &plan) {
                is_needed[parent.index()] = true;
            }
            plans[step.index()] = Some(plan);
        }
        plans
    }

    fn parents(&self, step: StepId, plan: &Plan) -> Vec<StepId> {
        match plan {
            Plan::Copy => self.derivation.steps[step.index()].rule.parents(),
            Plan::Chain(premises) => premises.iter().map(|premise| premise.step).collect(),
            Plan::Rebuild(premises, SmallProof { deductions, last }) => {
                let reached = deductions.reached(&[*last], 0).into_iter();
                let clauses = reached.flat_map(|id| &deductions.0[id].clauses);
                clauses.map(|&clause| premises[clause].step).collect()
            }
        }
    }

    fn plan(&mut self, step: StepId, dissolved: &[bool]) -> Option<Plan> {
        let leaves = self.leaves(step, dissolved)?;
        let clauses = Vec::from_iter(leaves.iter().map(|leaf| instance(self.derivation, leaf)));
        let formula = self.derivation.formula(step);
        let terms = &mut self.derivation.terms;
        let conclusion = terms.as_clause(formula)?;
        let size = chain::size(terms, clauses.iter().flatten().chain(&conclusion));
        if size > chain::MAX_SIZE {
            return None;
        }
        self.work += 20 * size as usize;
        if let Some(chain) = chain::find(terms, &conclusion, &clauses) {
            let used = chain.premises().into_iter();
            return Some(Plan::Chain(
                used.map(|place| leaves[place].clone()).collect(),
            ));
        }
        let is_denial = |place: usize| self.denials[leaves[place].step.index()];
        let mut instances = Instances::new(terms, &conclusion, &clauses, is_denial);
        let proof = instances.prove();
        self.work += instances.work;
        Some(Plan::Rebuild(leaves, proof?))
    }

    /// The instances of the steps that stay which `step` comes from.
    fn leaves(&mut self, step: StepId, dissolved: &[bool]) -> Option<Vec<Premise>> {
        let mut leaves = Vec::new();
        let mut seen = HashSet::new();
        let mut pending = self.premises_of(&step.into());
        while let Some(premise) = pending.pop() {
            self.work += 200;
            if seen.len() > MAX_INSTANCES {
                return None;
            } else if !seen.insert(premise.clone()) {
                continue;
            }
            if dissolved[premise.step.index()] {
                pending.extend(self.premises_of(&premise));
            } else {
                leaves.push(premise);
            }
        }
        Some(leaves)
    }

    /// The premises of an instance of an inference, last first.
    fn premises_of(&mut self, conclusion: &Premise) -> Vec<Premise> {
        let own = self.free.of(
            &self.derivation.terms,
            self.derivation.formula(conclusion.step),
        );
        let mut instances = Vec::new();
        for premise in premises(self.derivation, conclusion.step)
            .to_vec()
            .iter()
            .rev()
        {
            let formula = self.derivation.formula(premise.step);
            let mut values = Vec::new();
            for &variable in self.free.of(&self.derivation.terms, formula).iter() {
                let mut value = value_of(premise, variable);
                for &inner in self.free.of(&self.derivation.terms, value).iter() {
                    if !self.is_program && !own.contains(&inner) {
                        value = self.without(value, inner, premise);
                    }
                }
                let value = self.derivation.terms.substitute(value, &conclusion.values);
                if value != variable {
                    values.extend(
                        (values.len()..variable.index())
                            .map(|skipped| Term::variable(skipped as u32)),
                    );
                    values.push(value);
                }
            }
            instances.push(Premise {
                step: premise.step,
                values: values.into(),
            });
        }
        instances
    }

    /// A variable that an inference's conclusion lacks must not be taken for one of another step's.
    fn without(&mut self, value: Term, variable: Term, premise: &Premise) -> Term {
        let formula = self.derivation.formula(premise.step);
        let Derivation {
            signature, terms, ..
        } = &mut *self.derivation;
        let instance = terms.substitute(formula, &premise.values);
        let sort = terms.variable_sorts(signature, [instance]).of(variable);
        let introduce = || terms.apply(signature.introduce([].into(), sort, Origin::Skolem), &[]);
        let any = *self.any.entry(sort).or_insert_with(introduce);
        terms.replace(value, &mut TermMap::new(), &mut |_, part| {
            (part == variable)
                .then_some(any)
                .or(part.is_ground().then_some(part))
        })
    }
}

pub(in crate::output) fn value_of(premise: &Premise, variable: Term) -> Term {
    *premise.values.get(variable.index()).unwrap_or(&variable)
}

fn instance(derivation: &mut Derivation, premise: &Premise) -> Vec<Literal> {
    let formula = derivation.formula(premise.step);
    let instance = derivation.terms.substitute(formula, &premise.values);
    derivation
        .terms
        .as_clause(instance)
        .expect("the kernel has seen a clause")
}
