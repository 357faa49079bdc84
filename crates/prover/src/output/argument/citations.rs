//! How a premise is cited: by the formula that the user wrote, with values for the user's variables.

use super::builder::Builder;
use super::{Citation, Line, Source, Variables, sugar};
use crate::output::origins::{Origins, put};
use crate::output::outline::value_of;
use hashbrown::HashMap;
use mep_kernel::logic::{
    Derivation, FreeVariables, Origin, Premise, Problem, Rule, StepId, Term, TermMap,
};

/// In a formula with no more symbols, a reader finds the rule that a step applies.
const SURVEYABLE: u32 = 60;
const MAX_RESTATED: u32 = 500;

pub(super) struct Ledger<'a> {
    /// By step. It has several only if it is not known which part of a claim it comes from.
    pub sources: Vec<Vec<Source>>,
    /// By root.
    variables: HashMap<StepId, Variables<'a>>,
    /// The clauses of other formulas that have a line of their own.
    extracted: HashMap<StepId, usize>,
    free: FreeVariables,
}

impl<'a> Ledger<'a> {
    pub fn new(problem: &'a Problem, derivation: &Derivation, origins: &Origins) -> Self {
        let mut variables = HashMap::<StepId, Variables>::new();
        for (id, step) in (0..).map(StepId).zip(&derivation.steps) {
            let of = |step| {
                variables
                    .get(&origins.root(step))
                    .copied()
                    .unwrap_or_default()
            };
            match &step.rule {
                Rule::Input(index) => {
                    _ = variables.insert(id, &problem.statements[*index].variables)
                }
                Rule::Negate(parent) => _ = variables.insert(id, of(*parent)),
                Rule::Fold {
                    parent,
                    definitions,
                } => {
                    let names = of(*parent);
                    for &definition in definitions {
                        variables.entry(definition).or_insert(names);
                    }
                }
                _ => (),
            }
        }
        Self {
            sources: Vec::new(),
            variables,
            extracted: HashMap::new(),
            free: FreeVariables::default(),
        }
    }

    pub fn variables(&self, root: StepId) -> Variables<'a> {
        self.variables.get(&root).copied().unwrap_or_default()
    }

    /// The sources of a step that only reshapes its root.
    pub fn inherited(&self, origins: &Origins, step: StepId) -> Vec<Source> {
        let all = &self.sources[origins.root(step).index()];
        match origins.parts.get(&step) {
            Some(parts) => parts.iter().map(|&part| all[part]).collect(),
            None => all.clone(),
        }
    }
}

impl<'a> Builder<'a, '_> {
    /// Cites the root of the premise. `is_applied` says that the step is an instance of the premise, and no more.
    /// Where a reader could not tell which of the root's clauses is meant, that clause gets a line.
    pub fn cite(&mut self, premise: &Premise, is_applied: bool) -> Vec<Citation<'a>> {
        if self.is_plain_from_root(premise.step, is_applied) {
            return self.cite_root(premise);
        }
        let line = match self.ledger.extracted.get(&premise.step) {
            Some(&line) => line,
            None => self.extract(premise.step),
        };
        let values = self.values(premise);
        vec![Citation {
            source: Source::Line(line),
            values,
            variables: "",
        }]
    }

    pub fn cite_root(&mut self, premise: &Premise) -> Vec<Citation<'a>> {
        let values = self.root_values(premise);
        let variables = self.ledger.variables(self.origins.root(premise.step));
        let cite = |&source: &Source| match source {
            Source::Given(_) | Source::Definition(_) | Source::Line(_) => Citation {
                source,
                values: values.clone(),
                variables,
            },
            _ => source.into(),
        };
        self.ledger.sources[premise.step.index()]
            .iter()
            .map(cite)
            .collect()
    }

    /// The values that the premise gives to the variables of its root.
    fn root_values(&mut self, premise: &Premise) -> Vec<(Term, Term)> {
        let mut values = self.values(premise);
        let derivation = self.derivation;
        let rule = |step: StepId| &derivation.steps[step.index()].rule;
        match rule(premise.step) {
            Rule::Specialize(case)
                if matches!(rule(case.step), Rule::Clausify { .. } | Rule::Specialize(_)) =>
            {
                values.clear()
            }
            Rule::Clausify { variables, .. } => {
                for (variable, _) in &mut values {
                    *variable = variables[variable.index()];
                }
                values.sort_unstable();
            }
            Rule::Specialize(case) if !case.values.is_empty() => {
                let terms = &mut self.argument.terms;
                let own = TermMap::from_iter(values.drain(..));
                for (variable, &value) in (0..).map(Term::variable).zip(&case.values) {
                    let is_used = self
                        .ledger
                        .free
                        .of(terms, value)
                        .iter()
                        .all(|inner| own.contains_key(inner));
                    if is_used && terms.contains(self.derivation.formula(case.step), variable) {
                        values.push((variable, put(terms, value, &own)));
                    }
                }
            }
            _ => (),
        }
        values
    }

    fn values(&mut self, premise: &Premise) -> Vec<(Term, Term)> {
        let free = self
            .ledger
            .free
            .of(&self.argument.terms, self.derivation.formula(premise.step));
        free.iter()
            .map(|&variable| (variable, value_of(premise, variable)))
            .collect()
    }

    fn is_plain_from_root(&self, step: StepId, is_applied: bool) -> bool {
        let terms = &self.argument.terms;
        let root = self.origins.root(step);
        let clause = self.derivation.formula(step);
        if root == step || terms.as_clause(clause).is_none() {
            return true;
        }
        let whole = match self.ledger.sources[step.index()][..] {
            [Source::Line(line)] => self.argument.lines[line].claim.unwrap_or(clause),
            [_] => self.derivation.formula(root),
            _ => return false,
        };
        let is_simple = is_applied || terms.as_literal(clause).is_some();
        match terms.size(whole) {
            ..=SURVEYABLE if is_simple => true,
            ..=MAX_RESTATED => self.atoms(clause) == self.atoms(whole),
            _ => false,
        }
    }

    /// How many there are, and how many defined names.
    fn atoms(&self, formula: Term) -> [usize; 2] {
        let mut counts = [0; 2];
        self.argument.terms.visit_symbols(formula, |symbol| {
            let info = &self.argument.signature[symbol];
            counts[0] += usize::from(!symbol.is_connective() && !info.is_function());
            counts[1] += usize::from(info.origin == Origin::Definition);
        });
        counts
    }

    fn extract(&mut self, step: StepId) -> usize {
        let terms = &mut self.argument.terms;
        let literals = terms
            .as_clause(self.derivation.formula(step))
            .unwrap_or_default();
        let claim = sugar::rule(terms, &literals);
        let line = self.add(Line {
            claim,
            citations: self.bare_citations(step),
            ..Line::default()
        });
        self.ledger.extracted.insert(step, line);
        line
    }

    pub fn bare_citations(&self, step: StepId) -> Vec<Citation<'a>> {
        self.ledger.sources[step.index()]
            .iter()
            .map(|&source| source.into())
            .collect()
    }
}

/// In order, and without one whose values another of the same source has too.
pub(super) fn tidied<'a>(mut citations: Vec<Citation<'a>>) -> Vec<Citation<'a>> {
    citations.sort_unstable();
    citations.dedup();
    let mut kept = Vec::new();
    for same in citations.chunk_by(|one, other| one.source == other.source) {
        let is_within = |one: &Citation, other: &Citation| {
            one.values.len() < other.values.len()
                && one.values.iter().all(|pair| other.values.contains(pair))
        };
        let adds_something = |one: &&Citation| !same.iter().any(|other| is_within(one, other));
        kept.extend(same.iter().filter(adds_something).cloned());
    }
    kept
}
