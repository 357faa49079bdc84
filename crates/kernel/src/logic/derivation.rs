//! The one proof type. `kernel` says what each rule allows.

use super::{Clause, Literal, Number, Signature, Symbol, Term, TermMap, Terms, VariableSorts};
use hashbrown::{HashMap, HashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StepId(pub u32);

impl StepId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An instance of an earlier clause: its variable `n` takes `values[n]`, and any further ones stay.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Premise {
    pub step: StepId,
    pub values: Box<[Term]>,
}

impl From<StepId> for Premise {
    fn from(step: StepId) -> Self {
        Self {
            step,
            values: Box::default(),
        }
    }
}

/// One of an induction's claims, at a value for each variable that it binds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    pub claim: usize,
    pub values: Box<[Term]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InductionCase {
    /// It says that the hypotheses imply the claim at the pattern.
    pub step: StepId,
    pub pattern: Instance,
    pub hypotheses: Vec<Instance>,
}

/// How a well-founded induction goes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scheme {
    /// An integer that the hypotheses lower. With none, they lower the sizes of datatypes' values.
    pub measure: Option<Term>,
    pub cases: Vec<InductionCase>,
}

/// What a prover calls an [`Rule::Infer`] step. It is for readers; the kernel ignores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inference {
    Simplification,
    EqualityAxiom,
    Extension,
    Resolution,
    Factoring,
    Superposition,
    EqualityResolution,
    EqualityFactoring,
    Splitting,
    Propagation,
    Congruence,
}

/// What the constructors of a datatype are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Law {
    Distinct,
    Injective,
    Exhaustive,
    Acyclic,
}

impl Law {
    pub fn name(self) -> &'static str {
        ["distinct", "injective", "exhaustive", "acyclic"][self as usize]
    }
}

/// A kind of formula that the meaning of an operator makes true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Axiom {
    Trichotomy,
    Sign,
    Division,
    Remainder,
    Floor,
    ReadOverWrite,
    Extensionality,
    ConstantArray,
    Selector,
}

impl Axiom {
    pub fn is_about_numbers(self) -> bool {
        matches!(
            self,
            Self::Trichotomy | Self::Sign | Self::Division | Self::Remainder | Self::Floor
        )
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Trichotomy => "trichotomy",
            Self::Sign => "sign",
            Self::Division => "division",
            Self::Remainder => "remainder",
            Self::Floor => "floor",
            Self::ReadOverWrite => "read_over_write",
            Self::Extensionality => "extensionality",
            Self::ConstantArray => "constant_array",
            Self::Selector => "selector",
        }
    }
}

/// Why a step holds. Releases add rules, so a `match` outside mep needs a `_` arm.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rule {
    /// The problem's statement at this index.
    Input(usize),
    Negate(StepId),
    /// Gives a new predicate or function its meaning.
    Define,
    /// Replaces subformulas by the atoms that name them. A definition follows those that it uses.
    Fold {
        parent: StepId,
        definitions: Box<[StepId]>,
    },
    /// Negation normal form, truth constants and miniscoping.
    Normalize(StepId),
    /// One Skolem term for each existential variable, from left to right.
    Skolemize {
        parent: StepId,
        witnesses: Box<[Term]>,
    },
    /// A clause whose variable `n` is the parent's `variables[n]`.
    Clausify {
        parent: StepId,
        variables: Box<[Term]>,
    },
    /// Two distinct objects are unequal.
    Distinct,
    /// A built-in of a LOP program holds.
    Evaluate,
    /// A clause that follows from instances of clauses, by unit propagation and equality.
    Infer {
        inference: Inference,
        premises: Box<[Premise]>,
    },
    Datatype(Law),
    /// One parent for each constructor of the variable's sort.
    Induction {
        variable: Term,
        cases: Box<[StepId]>,
    },
    /// Assumes, until it is discharged, that a lemma or case is false.
    Suppose,
    Discharge {
        supposition: StepId,
        contradiction: StepId,
    },
    /// A formula and its negation.
    Contradict([StepId; 2]),
    /// A clause of comparisons whose negations, times these coefficients, add up to a false one.
    Sum(Box<[Number]>),
    Axiom(Axiom),
    /// The two cases of an equation with a conditional term.
    Conditional(StepId),
    /// A clause that is one case of an instance of any formula.
    Specialize(Premise),
    WellFounded(Box<Scheme>),
}

impl Inference {
    /// As saved proofs spell them.
    pub const NAMES: [(Self, &str); 11] = [
        (Self::Simplification, "simplification"),
        (Self::EqualityAxiom, "equality"),
        (Self::Extension, "extension"),
        (Self::Resolution, "resolution"),
        (Self::Factoring, "factoring"),
        (Self::Superposition, "superposition"),
        (Self::EqualityResolution, "equality_resolution"),
        (Self::EqualityFactoring, "equality_factoring"),
        (Self::Splitting, "splitting"),
        (Self::Propagation, "propagation"),
        (Self::Congruence, "congruence"),
    ];
}

impl Rule {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Input(_) => "input",
            Self::Negate(_) => "negate_conjecture",
            Self::Define => "definition",
            Self::Fold { .. } => "fold_definitions",
            Self::Normalize(_) => "normalize",
            Self::Skolemize { .. } => "skolemize",
            Self::Clausify { .. } => "clausify",
            Self::Distinct => "distinct_objects",
            Self::Evaluate => "evaluation",
            Self::Infer { inference, .. } => Inference::NAMES[*inference as usize].1,
            Self::Datatype(law) => law.name(),
            Self::Induction { .. } => "induction",
            Self::Suppose => "supposition",
            Self::Discharge { .. } => "discharge",
            Self::Contradict(_) => "contradiction",
            Self::Sum(_) => "arithmetic",
            Self::Axiom(axiom) => axiom.name(),
            Self::Conditional(_) => "conditional",
            Self::Specialize(_) => "specialize",
            Self::WellFounded(_) => "well_founded_induction",
        }
    }

    /// Each once, in order.
    pub fn parents(&self) -> Vec<StepId> {
        let mut parents = Vec::new();
        self.clone().update(|parent| parents.push(*parent), |_| ());
        parents.sort_unstable();
        parents.dedup();
        parents
    }

    #[doc(hidden)]
    pub fn update(&mut self, mut step: impl FnMut(&mut StepId), mut term: impl FnMut(&mut Term)) {
        match self {
            Self::Input(_)
            | Self::Define
            | Self::Distinct
            | Self::Evaluate
            | Self::Datatype(_)
            | Self::Suppose
            | Self::Sum(_)
            | Self::Axiom(_) => (),
            Self::Induction { variable, cases } => {
                cases.iter_mut().for_each(step);
                term(variable);
            }
            Self::Discharge {
                supposition,
                contradiction,
            } => [supposition, contradiction].into_iter().for_each(step),
            Self::Contradict(parents) => parents.iter_mut().for_each(step),
            Self::Negate(parent) | Self::Normalize(parent) | Self::Conditional(parent) => {
                step(parent)
            }
            Self::Fold {
                parent,
                definitions,
            } => [parent].into_iter().chain(definitions).for_each(step),
            Self::Skolemize {
                parent,
                witnesses: terms,
            }
            | Self::Clausify {
                parent,
                variables: terms,
            } => {
                step(parent);
                terms.iter_mut().for_each(term);
            }
            Self::Specialize(premise) => {
                step(&mut premise.step);
                premise.values.iter_mut().for_each(term);
            }
            Self::WellFounded(scheme) => {
                scheme.measure.iter_mut().for_each(&mut term);
                for case in &mut scheme.cases {
                    step(&mut case.step);
                    for instance in case.hypotheses.iter_mut().chain([&mut case.pattern]) {
                        instance.values.iter_mut().for_each(&mut term);
                    }
                }
            }
            Self::Infer { premises, .. } => {
                for premise in premises {
                    step(&mut premise.step);
                    premise.values.iter_mut().for_each(&mut term);
                }
            }
        }
    }
}

/// A formula, whose free variables are universal, and why it holds.
#[derive(Clone, Debug)]
pub struct Step {
    pub formula: Term,
    pub rule: Rule,
}

/// Steps in order, each from earlier ones. A refutation ends in falsity.
#[derive(Clone, Debug)]
pub struct Derivation {
    pub signature: Signature,
    pub terms: Terms,
    pub steps: Vec<Step>,
    /// The tree of a proof that a tableau found, for display only. A parent comes before its children.
    pub tableau: Vec<Branch>,
}

/// A node of a tableau. The numbers are places in [`Derivation::tableau`].
#[derive(Clone, Debug)]
pub struct Branch {
    pub literal: Term,
    pub parent: Option<usize>,
    /// Of a leaf: the ancestor or lemma that closes it.
    pub closed_by: Option<usize>,
}

/// What has been copied from one derivation into another.
#[derive(Default)]
pub struct Graft {
    /// The number of leading steps that the two have in common.
    shared: usize,
    steps: HashMap<StepId, StepId>,
    terms: TermMap,
}

impl Graft {
    pub fn sharing(shared: usize) -> Self {
        Self {
            shared,
            ..Self::default()
        }
    }
}

impl Derivation {
    pub fn new(signature: Signature) -> Self {
        Self {
            signature,
            terms: Terms::default(),
            steps: Vec::new(),
            tableau: Vec::new(),
        }
    }

    pub fn formula(&self, step: StepId) -> Term {
        self.steps[step.index()].formula
    }

    pub fn push(&mut self, formula: Term, rule: Rule) -> StepId {
        self.steps.push(Step { formula, rule });
        StepId(self.steps.len() as u32 - 1)
    }

    pub fn infer(
        &mut self,
        inference: Inference,
        literals: &[Literal],
        premises: Vec<Premise>,
    ) -> StepId {
        let formula = self.terms.clause_formula(literals);
        self.push(
            formula,
            Rule::Infer {
                inference,
                premises: premises.into(),
            },
        )
    }

    /// The clause that `step` concludes.
    pub fn clause(&self, step: StepId, from_goal: bool) -> Clause {
        let literals = self
            .terms
            .as_clause(self.formula(step))
            .expect("the step concludes a clause");
        Clause {
            variables: self.terms.variable_bound(&literals),
            literals: literals.into(),
            step,
            from_goal,
        }
    }

    pub fn variable_sorts(&self, clause: &Clause) -> VariableSorts {
        let atoms = clause.literals.iter().map(|literal| literal.atom);
        self.terms.variable_sorts(&self.signature, atoms)
    }

    pub fn is_falsity(&self, step: StepId) -> bool {
        let formula = self.formula(step);
        self.terms.head(formula) == Symbol::OR && self.terms.args(formula).is_empty()
    }

    /// Copies `last` and the steps that it rests on from `source`, whose symbols this derivation has too.
    pub fn graft(&mut self, source: &Self, last: StepId, graft: &mut Graft) -> StepId {
        let mut needed = HashSet::new();
        let mut pending = vec![last];
        while let Some(step) = pending.pop() {
            if step.index() >= graft.shared
                && !graft.steps.contains_key(&step)
                && needed.insert(step)
            {
                pending.extend(source.steps[step.index()].rule.parents());
            }
        }
        let mut needed = Vec::from_iter(needed);
        needed.sort_unstable();
        for original in needed {
            let Step { formula, mut rule } = source.steps[original.index()].clone();
            let mut import = |term: Term| self.terms.import(&source.terms, term, &mut graft.terms);
            let formula = import(formula);
            rule.update(
                |step| *step = *graft.steps.get(step).unwrap_or(step),
                |term| *term = import(*term),
            );
            let copy = self.push(formula, rule);
            graft.steps.insert(original, copy);
        }
        *graft.steps.get(&last).unwrap_or(&last)
    }

    /// Only `last` and the steps that it rests on.
    pub fn extract(&self, last: StepId) -> Self {
        let mut extract = Self::new(self.signature.clone());
        extract.graft(self, last, &mut Graft::default());
        extract
    }
}
