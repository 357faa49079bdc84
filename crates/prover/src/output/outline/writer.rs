//! Plans as the steps of a new derivation, in which no clause is concluded twice.

use super::cases::SmallProof;
use super::deductions::{Deduction, Kind};
use super::regions::Plan;
use super::{Outline, Place};
use crate::output::chain::oriented;
use crate::output::origins::suppositions;
use hashbrown::HashMap;
use mep_kernel::logic::{Derivation, Inference, Literal, Premise, Rule, Step, StepId, Term};

struct Block {
    place: Place,
    /// The opposites of its suppositions, and of those of the blocks around it.
    denied: Vec<Literal>,
}

/// The kernel's supposition that a step may rest on, its block, and its claim in a normal order.
type Key = (Option<StepId>, usize, Vec<Literal>);

struct Writer {
    outline: Outline,
    /// The first is the whole proof.
    open: Vec<Block>,
    blocks: usize,
    supposition: Option<StepId>,
    known: HashMap<Key, StepId>,
    /// By step of the source.
    copies: Vec<StepId>,
}

pub(super) fn write(mut derivation: Derivation, plans: Vec<Option<Plan>>) -> Outline {
    let suppositions = suppositions(&derivation);
    let steps = std::mem::take(&mut derivation.steps);
    let mut writer = Writer {
        outline: Outline {
            derivation,
            places: Vec::new(),
        },
        open: vec![Block {
            place: Place::default(),
            denied: Vec::new(),
        }],
        blocks: 0,
        supposition: None,
        known: HashMap::new(),
        copies: Vec::new(),
    };
    for ((step, plan), supposition) in steps.iter().zip(plans).zip(suppositions) {
        writer.supposition = supposition;
        let copy = match (plan, &step.rule) {
            (None, _) => StepId(u32::MAX),
            (Some(Plan::Rebuild(premises, proof)), _) => writer.rebuild(&premises, &proof),
            (Some(Plan::Chain(premises)), _) => writer.restate(step.formula, &premises),
            (Some(Plan::Copy), Rule::Infer { premises, .. }) => {
                writer.restate(step.formula, premises)
            }
            (Some(Plan::Copy), _) => writer.copy(step, &steps),
        };
        writer.copies.push(copy);
    }
    let last = writer.copies[steps.len() - 1];
    writer.outline.trimmed(last)
}

impl Writer {
    fn push(&mut self, formula: Term, rule: Rule, place: Place) -> StepId {
        self.outline.places.push(place);
        self.outline.derivation.push(formula, rule)
    }

    fn renamed(&self, premise: &Premise) -> Premise {
        Premise {
            step: self.copies[premise.step.index()],
            values: premise.values.clone(),
        }
    }

    fn depth(&self, premise: &Premise) -> usize {
        self.outline.places[premise.step.index()].depth
    }

    fn copy(&mut self, step: &Step, source: &[Step]) -> StepId {
        let mut rule = step.rule.clone();
        rule.update(
            |parent| *parent = self.exactly(*parent, source[parent.index()].formula),
            |_| (),
        );
        let is_law = matches!(
            rule,
            Rule::Distinct | Rule::Evaluate | Rule::Sum(_) | Rule::Axiom(_) | Rule::Datatype(_)
        );
        match self.outline.derivation.terms.as_clause(step.formula) {
            Some(literals) if is_law => self.once(0, &literals, rule),
            _ => self.push(step.formula, rule, Place::default()),
        }
    }

    /// Only an inference takes its premises' literals in any order.
    fn exactly(&mut self, parent: StepId, formula: Term) -> StepId {
        let copy = self.copies[parent.index()];
        if self.outline.derivation.formula(copy) == formula {
            return copy;
        }
        self.push(formula, inference(vec![copy.into()]), Place::default())
    }

    fn restate(&mut self, formula: Term, premises: &[Premise]) -> StepId {
        let claim = self.outline.derivation.terms.as_clause(formula);
        let premises = premises
            .iter()
            .map(|premise| self.renamed(premise))
            .collect();
        self.once(
            0,
            &claim.expect("the kernel has seen a clause"),
            inference(premises),
        )
    }

    /// A step with this claim in the open block at this depth, unless an open block has one already.
    fn once(&mut self, depth: usize, claim: &[Literal], rule: Rule) -> StepId {
        let terms = &mut self.outline.derivation.terms;
        let mut literals = Vec::from_iter(claim.iter().map(|&literal| oriented(terms, literal)));
        literals.sort_unstable();
        let mut key = (self.supposition, 0, literals);
        for block in &self.open {
            key.1 = block.place.block;
            if let Some(&step) = self.known.get(&key) {
                return step;
            }
        }
        key.1 = self.open[depth].place.block;
        let step = self.within(depth, claim, rule);
        self.known.insert(key, step);
        step
    }

    fn within(&mut self, depth: usize, claim: &[Literal], rule: Rule) -> StepId {
        let Block { place, denied } = &self.open[depth];
        let formula = self
            .outline
            .derivation
            .terms
            .clause_formula(&[denied, claim].concat());
        self.push(formula, rule, *place)
    }

    fn rebuild(&mut self, leaves: &[Premise], proof: &SmallProof) -> StepId {
        let mut written: HashMap<usize, Premise> = HashMap::new();
        for id in proof.deductions.reached(&[proof.last], 0) {
            let Deduction {
                kind,
                claim,
                clauses,
                facts,
            } = &proof.deductions.0[id];
            let mut premises =
                Vec::from_iter(clauses.iter().map(|&clause| self.renamed(&leaves[clause])));
            premises.extend(facts.iter().filter_map(|fact| written.get(fact).cloned()));
            let premise = match kind {
                Kind::Opening => {
                    self.open_block(claim);
                    continue;
                }
                Kind::Premise => premises.remove(0),
                Kind::Supposition => self
                    .within(self.open.len() - 1, claim, inference(premises))
                    .into(),
                Kind::Discharge => self.close_block(claim, premises).into(),
                Kind::Inference | Kind::Rewriting | Kind::Case => {
                    let depth = premises.iter().map(|premise| self.depth(premise)).max();
                    self.once(depth.unwrap_or(0), claim, inference(premises))
                        .into()
                }
            };
            written.insert(id, premise);
        }
        written[&proof.last].step
    }

    fn open_block(&mut self, supposed: &[Literal]) {
        let depth = self.open.len();
        let mut denied = self.open[depth - 1].denied.clone();
        denied.extend(supposed.iter().map(|literal| literal.negated()));
        self.blocks += 1;
        let place = Place {
            block: self.blocks,
            depth,
            suppositions: denied.len(),
        };
        self.open.push(Block { place, denied });
    }

    /// The premises are the suppositions and the block's last step, which may have turned out not to need them.
    fn close_block(&mut self, claim: &[Literal], mut premises: Vec<Premise>) -> StepId {
        self.open.pop();
        let last = premises.len() - 1;
        if self.depth(&premises[last]) < self.open.len() {
            premises.drain(..last);
        }
        self.once(self.open.len() - 1, claim, inference(premises))
    }
}

fn inference(premises: Vec<Premise>) -> Rule {
    Rule::Infer {
        inference: Inference::Resolution,
        premises: premises.into(),
    }
}

impl Outline {
    /// Only `last` and the steps that it rests on.
    fn trimmed(mut self, last: StepId) -> Self {
        let steps = std::mem::take(&mut self.derivation.steps);
        let mut is_needed = vec![false; steps.len()];
        is_needed[last.index()] = true;
        for (index, step) in steps.iter().enumerate().rev() {
            if is_needed[index] {
                for parent in step.rule.parents() {
                    is_needed[parent.index()] = true;
                }
            }
        }
        let places = std::mem::take(&mut self.places);
        let mut copies = Vec::<StepId>::new();
        for ((mut step, place), is_needed) in steps.into_iter().zip(places).zip(is_needed) {
            copies.push(StepId(self.places.len() as u32));
            if is_needed {
                step.rule
                    .update(|parent| *parent = copies[parent.index()], |_| ());
                self.derivation.steps.push(step);
                self.places.push(place);
            }
        }
        self
    }
}
