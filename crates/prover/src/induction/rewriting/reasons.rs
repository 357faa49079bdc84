//! Why a term was rewritten or a literal holds: the instances from which unit propagation and equality give it.

use hashbrown::{HashMap, HashSet};
use indexmap::IndexSet;
use mep_base::deep;
use mep_kernel::logic::{
    Derivation, Inference, Literal, Premise, Rule, Step, StepId, Term, TermMap,
};

/// Case splits may be nested this deep.
pub const MAX_LEVEL: u32 = 63;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Reason(u32);

impl Reason {
    /// Equality alone gives it.
    pub const NONE: Self = Self(0);
}

enum Node {
    Both(Reason, Reason),
    Instance(Premise),
    /// A clause that the supposition gives, and the hypothesis that it is a part of.
    Given(Vec<Literal>, Option<usize>),
    /// One side of a case split.
    Assumed(Literal),
    /// The other side, since assuming the literal led to this conflict.
    Refuted(Literal, Reason),
}

/// Each node comes with a bit for each level of case split that it rests on.
pub struct Reasons(Vec<(Node, u64)>);

impl Default for Reasons {
    fn default() -> Self {
        Self(vec![(Node::Both(Reason::NONE, Reason::NONE), 0)])
    }
}

impl Reasons {
    fn add(&mut self, node: Node, levels: u64) -> Reason {
        self.0.push((node, levels));
        Reason(self.0.len() as u32 - 1)
    }

    fn levels(&self, reason: Reason) -> u64 {
        self.0[reason.0 as usize].1
    }

    pub fn both(&mut self, first: Reason, second: Reason) -> Reason {
        match (first, second) {
            (Reason::NONE, only) | (only, Reason::NONE) => only,
            _ => self.add(
                Node::Both(first, second),
                self.levels(first) | self.levels(second),
            ),
        }
    }

    /// The reason, and then the premise.
    pub fn with(&mut self, reason: Reason, premise: Premise) -> Reason {
        let instance = self.add(Node::Instance(premise), 0);
        self.both(reason, instance)
    }

    pub fn given(&mut self, clause: Vec<Literal>, hypothesis: Option<usize>) -> Reason {
        self.add(Node::Given(clause, hypothesis), 0)
    }

    pub fn assumed(&mut self, literal: Literal, level: u32) -> Reason {
        self.add(Node::Assumed(literal), 1 << level)
    }

    /// The reason for the literal's negation. None if the conflict does not rest on the literal.
    pub fn refuted(&mut self, literal: Literal, level: u32, conflict: Reason) -> Option<Reason> {
        let levels = self.levels(conflict);
        (levels >> level & 1 == 1)
            .then(|| self.add(Node::Refuted(literal, conflict), levels ^ 1 << level))
    }

    /// The nodes that the reason rests on, each after those that it needs.
    fn leaves(&self, reason: Reason, enters_splits: bool) -> Vec<Reason> {
        let mut leaves = Vec::new();
        let mut seen = HashSet::<Reason>::from_iter([Reason::NONE]);
        let mut pending = vec![reason];
        while let Some(reason) = pending.pop() {
            match self.0[reason.0 as usize].0 {
                _ if !seen.insert(reason) => (),
                Node::Both(first, second) => pending.extend([second, first]),
                Node::Refuted(_, conflict) if enters_splits => pending.push(conflict),
                _ => leaves.push(reason),
            }
        }
        leaves
    }

    pub fn hypotheses(&self, reason: Reason) -> IndexSet<usize> {
        let hypothesis = |leaf: Reason| match self.0[leaf.0 as usize].0 {
            Node::Given(_, hypothesis) => hypothesis,
            _ => None,
        };
        self.leaves(reason, true)
            .into_iter()
            .filter_map(hypothesis)
            .collect()
    }
}

/// Turns reasons into steps.
pub struct StepWriter<'a> {
    reasons: &'a Reasons,
    derivation: &'a mut Derivation,
    /// The step that the given clauses are cases of.
    supposition: Option<StepId>,
    /// What the constants of a case become.
    renaming: TermMap,
    renamed: TermMap,
    /// Each with the assumed literals that its step still rests on.
    written: HashMap<Reason, (Premise, Vec<Literal>)>,
}

impl<'a> StepWriter<'a> {
    pub fn new(
        reasons: &'a Reasons,
        derivation: &'a mut Derivation,
        supposition: Option<StepId>,
        renaming: TermMap,
    ) -> Self {
        Self {
            reasons,
            derivation,
            supposition,
            renaming,
            renamed: TermMap::new(),
            written: HashMap::new(),
        }
    }

    fn term(&mut self, term: Term) -> Term {
        let renamed = &mut |_: &mut _, part| self.renaming.get(&part).copied();
        self.derivation
            .terms
            .replace(term, &mut self.renamed, renamed)
    }

    fn literals(&mut self, literals: impl IntoIterator<Item = Literal>) -> Vec<Literal> {
        let renamed = |literal: Literal| Literal {
            atom: self.term(literal.atom),
            ..literal
        };
        literals.into_iter().map(renamed).collect()
    }

    /// A step for the clause, whose negation leads to a conflict for this reason.
    pub fn conclude(&mut self, clause: &[Literal], reason: Reason) -> StepId {
        self.infer(clause.first().copied(), clause, reason).0
    }

    /// Also gives the assumptions that the step's clause denies, but for the one that `own` does.
    fn infer(
        &mut self,
        own: Option<Literal>,
        clause: &[Literal],
        reason: Reason,
    ) -> (StepId, Vec<Literal>) {
        let mut premises = IndexSet::new();
        let mut assumed = IndexSet::new();
        for leaf in self.reasons.leaves(reason, false) {
            if let Node::Assumed(literal) = self.reasons.0[leaf.0 as usize].0 {
                assumed.insert(literal);
                continue;
            }
            if !self.written.contains_key(&leaf) {
                let written = deep(|| self.write(leaf));
                self.written.insert(leaf, written);
            }
            premises.insert(self.written[&leaf].0.clone());
            assumed.extend(&self.written[&leaf].1);
        }
        assumed.retain(|literal: &Literal| Some(literal.negated()) != own);
        let denied = assumed.iter().map(|literal| literal.negated());
        let literals = self.literals(denied.chain(clause.iter().copied()));
        let step = self.derivation.infer(
            Inference::Simplification,
            &literals,
            premises.into_iter().collect(),
        );
        (step, assumed.into_iter().collect())
    }

    fn write(&mut self, leaf: Reason) -> (Premise, Vec<Literal>) {
        match &self.reasons.0[leaf.0 as usize].0 {
            Node::Refuted(literal, conflict) => {
                let denial = literal.negated();
                let (step, assumed) = self.infer(Some(denial), &[denial], *conflict);
                (step.into(), assumed)
            }
            Node::Given(clause, _) => {
                let clause = self.literals(clause.iter().copied());
                let formula = self.derivation.terms.clause_formula(&clause);
                let parent = self.supposition.expect("a given clause has a supposition");
                (
                    self.derivation
                        .push(formula, Rule::Specialize(parent.into()))
                        .into(),
                    Vec::new(),
                )
            }
            Node::Instance(premise) => {
                let values = premise
                    .values
                    .iter()
                    .map(|&value| self.term(value))
                    .collect();
                (
                    Premise {
                        step: self.step(premise.step),
                        values,
                    },
                    Vec::new(),
                )
            }
            Node::Both(..) | Node::Assumed(_) => unreachable!("it needs no step"),
        }
    }

    /// A sum may be about the constants themselves.
    fn step(&mut self, step: StepId) -> StepId {
        let Step { formula, rule } = &self.derivation.steps[step.index()];
        let Rule::Sum(_) = rule else {
            return step;
        };
        let (formula, rule) = (*formula, rule.clone());
        let formula = self.term(formula);
        self.derivation.push(formula, rule)
    }
}
