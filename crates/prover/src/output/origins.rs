//! Where the clauses of a derivation come from: which statement, which part of a claim, and with which witnesses.

use hashbrown::{HashMap, HashSet};
use mep_kernel::logic::{
    Args, Derivation, Literal, Origin, Premise, Problem, Role, Rule, StepId, Symbol, Term, TermMap,
    Terms,
};

/// A Skolem term: a value of the variable that meets the condition, if any does.
pub(super) struct Witness {
    pub name: Term,
    pub variable: Term,
    pub condition: Term,
    /// Whether its root says outright that there is one.
    pub is_certain: bool,
    pub root: StepId,
}

/// A formula that the derivation supposes false, taken apart as a proof of it would begin.
pub(super) struct Claim {
    /// Its leading variables, each with the constant that stands for it.
    pub arbitrary: Vec<(Term, Term)>,
    pub hypotheses: Vec<Term>,
    pub conclusion: Term,
    /// For each hypothesis, and then for the denial of the conclusion: the literals that its clauses can have.
    literals: Vec<HashSet<Literal>>,
}

pub(super) struct Origins {
    /// By step, the one that it only reshapes. That is the step itself unless it belongs to clausification.
    roots: Vec<StepId>,
    pub witnesses: Vec<Witness>,
    /// By the step that supposes it false.
    pub claims: HashMap<StepId, Claim>,
    /// For a step whose root is a claim's, the parts that it may come from. The conclusion is numbered after the hypotheses.
    pub parts: HashMap<StepId, Vec<usize>>,
    denials: HashSet<StepId>,
}

impl Origins {
    /// `terms` has the derivation's terms.
    pub fn new(problem: &Problem, derivation: &Derivation, terms: &mut Terms) -> Self {
        let mut origins = Self {
            roots: Vec::new(),
            witnesses: Vec::new(),
            claims: HashMap::new(),
            parts: HashMap::new(),
            denials: HashSet::new(),
        };
        let steps = || (0..).map(StepId).zip(&derivation.steps);
        for (id, step) in steps() {
            origins.roots.push(match step.rule {
                Rule::Normalize(parent)
                | Rule::Conditional(parent)
                | Rule::Fold { parent, .. }
                | Rule::Skolemize { parent, .. }
                | Rule::Clausify { parent, .. }
                | Rule::Specialize(Premise { step: parent, .. }) => origins.root(parent),
                _ => id,
            });
            if let Rule::Skolemize { parent, witnesses } = &step.rule {
                origins.add_witnesses(
                    terms,
                    derivation.formula(*parent),
                    witnesses,
                    origins.root(id),
                );
            }
        }
        let witnesses = origins.witnesses.iter();
        let variables =
            TermMap::from_iter(witnesses.map(|witness| (witness.name, witness.variable)));
        for (id, step) in steps() {
            let root = origins.root(id);
            if matches!(step.rule, Rule::Negate(_) | Rule::Suppose) {
                let claim = origins.open(terms, terms.args(step.formula)[0], id);
                origins.claims.insert(id, claim);
            }
            let mut is_denial = is_query(problem, derivation, root);
            if let Some(claim) = origins.claims.get(&root) {
                let parts = claim.parts_with(&own_literals(derivation, terms, id, &variables));
                is_denial = parts.contains(&claim.hypotheses.len());
                origins.parts.insert(id, parts);
            }
            if is_denial {
                origins.denials.insert(id);
            }
        }
        origins
    }

    pub fn root(&self, step: StepId) -> StepId {
        self.roots[step.index()]
    }

    /// Whether the step may come from the denial of a claim's conclusion, or from a query.
    pub fn is_denial(&self, step: StepId) -> bool {
        self.denials.contains(&step)
    }

    fn add_witnesses(&mut self, terms: &mut Terms, formula: Term, names: &[Term], root: StepId) {
        let asserted = asserted_parts(terms, formula);
        let mut names = names.iter();
        terms.replace_existentials(
            formula,
            &mut TermMap::new(),
            &mut |terms, quantified, variable, values| {
                let (variables, body) = terms.binder(quantified);
                let later: Args = variables
                    .iter()
                    .copied()
                    .skip_while(|&other| other != variable)
                    .skip(1)
                    .collect();
                let body = put(terms, body, values);
                let name = *names.next()?;
                self.witnesses.push(Witness {
                    name,
                    variable,
                    condition: terms.quantify(Symbol::EXISTS, &later, body),
                    is_certain: asserted.contains(&quantified),
                    root,
                });
                Some(name)
            },
        );
    }

    /// The constants of the variables that are bound once in the claim, and have just one witness.
    fn constants(&self, terms: &Terms, claim: Term, root: StepId) -> HashMap<Term, Option<Term>> {
        let mut constants = HashMap::new();
        for witness in self.witnesses.iter().filter(|witness| witness.root == root) {
            let only = Some(witness.name).filter(|name| name.is_ground());
            constants
                .entry(witness.variable)
                .and_modify(|name| *name = None)
                .or_insert(only);
        }
        let mut bound = HashSet::new();
        terms.visit(claim, |part| {
            if !part.is_variable() && terms.head(part).is_quantifier() {
                for &variable in terms
                    .binder(part)
                    .0
                    .iter()
                    .filter(|&&variable| !bound.insert(variable))
                {
                    constants.insert(variable, None);
                }
            }
        });
        constants
    }

    fn open(&self, terms: &mut Terms, mut rest: Term, root: StepId) -> Claim {
        let constants = self.constants(terms, rest, root);
        let occurring = occurring_variables(terms, rest);
        let mut arbitrary = Vec::new();
        let mut values = TermMap::new();
        let mut hypotheses = Vec::new();
        let mut literals = Vec::new();
        loop {
            if terms.head(rest) == Symbol::IMPLIES {
                for hypothesis in conjuncts(terms, terms.args(rest)[0]) {
                    literals.push(signed_atoms(terms, hypothesis, true));
                    hypotheses.push(put(terms, hypothesis, &values));
                }
                rest = terms.args(rest)[1];
                continue;
            } else if terms.head(rest) != Symbol::FORALL {
                break;
            }
            let (variables, body) = terms.binder(rest);
            let variables = variables
                .iter()
                .filter(|&variable| occurring.contains(variable));
            let with_constant = |variable: &Term| Some((*variable, (*constants.get(variable)?)?));
            let Some(pairs) = variables.map(with_constant).collect::<Option<Vec<_>>>() else {
                break;
            };
            values.extend(pairs.iter().copied());
            arbitrary.extend(pairs);
            rest = body;
        }
        literals.push(signed_atoms(terms, rest, false));
        Claim {
            arbitrary,
            hypotheses,
            conclusion: put(terms, rest, &values),
            literals,
        }
    }
}

impl Claim {
    /// A clause comes from one part, which has all its literals. Where they do not tell which, all are named.
    fn parts_with(&self, literals: &[Literal]) -> Vec<usize> {
        let all = 0..self.literals.len();
        let has_all = |&part: &usize| {
            literals
                .iter()
                .all(|literal| self.literals[part].contains(literal))
        };
        let parts = Vec::from_iter(all.clone().filter(has_all));
        if parts.is_empty() {
            all.collect()
        } else {
            parts
        }
    }
}

/// A clause that the input marks as the goal, and that only denies.
fn is_query(problem: &Problem, derivation: &Derivation, step: StepId) -> bool {
    let Rule::Input(statement) = derivation.steps[step.index()].rule else {
        return false;
    };
    let denies = |literals: Vec<Literal>| {
        problem.is_question || literals.iter().all(|literal| !literal.positive)
    };
    problem.statements[statement].role == Role::NegatedConjecture
        && derivation
            .terms
            .as_clause(derivation.formula(step))
            .is_some_and(denies)
}

/// The literals of a clause as its root has them. Those with a defined name are left out.
fn own_literals(
    derivation: &Derivation,
    terms: &mut Terms,
    step: StepId,
    variables: &TermMap,
) -> Vec<Literal> {
    let mut formula = derivation.formula(step);
    match &derivation.steps[step.index()].rule {
        Rule::Clausify { variables, .. } => formula = terms.substitute(formula, variables),
        Rule::Specialize(case) if !case.values.is_empty() => return Vec::new(),
        _ => (),
    }
    let mut literals = terms.as_clause(formula).unwrap_or_default();
    literals.retain_mut(|literal| {
        literal.atom = terms.replace(literal.atom, &mut TermMap::new(), &mut |_, part| {
            variables.get(&part).copied()
        });
        let mut is_own = true;
        terms.visit_symbols(literal.atom, |symbol| {
            is_own &= derivation.signature[symbol].origin != Origin::Definition
        });
        is_own
    });
    literals
}

pub(super) fn put(terms: &mut Terms, term: Term, values: &TermMap) -> Term {
    terms.replace(term, &mut TermMap::new(), &mut |_, part| {
        values
            .get(&part)
            .copied()
            .or(part.is_ground().then_some(part))
    })
}

fn occurring_variables(terms: &Terms, formula: Term) -> HashSet<Term> {
    let mut variables = HashSet::new();
    terms.visit(formula, |part| {
        if !part.is_variable() && !terms.head(part).is_quantifier() {
            variables.extend(terms.args(part).iter().filter(|arg| arg.is_variable()));
        }
    });
    variables
}

fn conjuncts(terms: &Terms, formula: Term) -> Vec<Term> {
    let mut conjuncts = Vec::new();
    let mut seen = HashSet::new();
    let mut pending = vec![formula];
    while let Some(part) = pending.pop() {
        match terms.head(part) {
            _ if !seen.insert(part) => (),
            Symbol::AND => pending.extend(terms.args(part).iter().rev()),
            _ => conjuncts.push(part),
        }
    }
    conjuncts
}

/// The subformulas that stand under no disjunction, in a negation normal form.
fn asserted_parts(terms: &Terms, formula: Term) -> HashSet<Term> {
    let mut asserted = HashSet::new();
    let mut pending = vec![formula];
    while let Some(part) = pending.pop() {
        match terms.head(part) {
            _ if !asserted.insert(part) => (),
            Symbol::AND => pending.extend(terms.args(part)),
            Symbol::FORALL | Symbol::EXISTS => pending.push(terms.binder(part).1),
            _ => (),
        }
    }
    asserted
}

/// Each subformula of a formula, or of its negation, with each sign that it has there.
fn signed_atoms(terms: &Terms, formula: Term, positive: bool) -> HashSet<Literal> {
    let mut seen = HashSet::new();
    let mut pending = vec![Literal::new(formula, positive)];
    while let Some(part) = pending.pop() {
        let args = terms.args(part.atom);
        let signed = |arg: &Term| Literal::new(*arg, part.positive);
        match terms.head(part.atom) {
            _ if !seen.insert(part) => (),
            Symbol::NOT => pending.push(signed(&args[0]).negated()),
            Symbol::AND | Symbol::OR => pending.extend(args.iter().map(signed)),
            Symbol::IMPLIES => pending.extend([signed(&args[0]).negated(), signed(&args[1])]),
            Symbol::IFF => pending.extend(
                args.iter()
                    .map(signed)
                    .flat_map(|side| [side, side.negated()]),
            ),
            Symbol::FORALL | Symbol::EXISTS => pending.push(signed(&terms.binder(part.atom).1)),
            _ => (),
        }
    }
    seen
}

/// By step, the supposition that it rests on.
pub(super) fn suppositions(derivation: &Derivation) -> Vec<Option<StepId>> {
    let mut suppositions: Vec<Option<StepId>> = Vec::new();
    for (id, step) in (0..).map(StepId).zip(&derivation.steps) {
        suppositions.push(match &step.rule {
            Rule::Suppose => Some(id),
            Rule::Discharge { .. } => None,
            rule => rule
                .parents()
                .iter()
                .find_map(|parent| suppositions[parent.index()]),
        });
    }
    suppositions
}
