//! A line, or something else to cite, for each step of an outline. Lines that nothing cites are dropped later.

use super::citations::Ledger;
use super::claims::Claims;
use super::sections::{self, Part};
use super::{Argument, Citation, Line, Meaning, Move, NewName, Source, Variables, sugar};
use crate::output::origins::Origins;
use crate::output::outline::Outline;
use hashbrown::HashMap;
use mep_kernel::logic::{Derivation, Premise, Problem, Role, Rule, StepId, Term, Terms};

pub(super) struct Builder<'a, 'b> {
    pub argument: Argument<'a>,
    pub outline: &'b Outline,
    pub derivation: &'b Derivation,
    pub origins: &'b Origins,
    pub ledger: Ledger<'a>,
    pub claims: Claims,
    pub parts: Vec<Part<'a>>,
    /// By block and citations, the line of the facts that follow from just those.
    pub fact_lines: HashMap<(usize, Vec<Citation<'a>>), usize>,
}

pub(super) fn build<'a>(problem: &'a Problem, outline: &Outline) -> Argument<'a> {
    let derivation = &outline.derivation;
    let mut terms = derivation.terms.clone();
    let origins = &Origins::new(problem, derivation, &mut terms);
    let inputs = derivation.steps.iter().filter_map(|step| match step.rule {
        Rule::Input(index) => Some((index, step.formula)),
        _ => None,
    });
    let inputs = std::collections::BTreeMap::from_iter(inputs);
    let given = Vec::from_iter(
        inputs
            .iter()
            .map(|(&index, &formula)| (&problem.statements[index], formula)),
    );
    let mut builder = Builder {
        claims: Claims::new(problem, derivation, origins, &mut terms),
        argument: Argument {
            problem,
            signature: derivation.signature.clone(),
            terms,
            goal: given
                .iter()
                .position(|(statement, _)| statement.role == Role::Conjecture),
            given,
            lines: Vec::new(),
            sections: Vec::new(),
        },
        outline,
        derivation,
        origins,
        ledger: Ledger::new(problem, derivation, origins),
        parts: Vec::new(),
        fact_lines: HashMap::new(),
    };
    let statements = Vec::from_iter(inputs.into_keys());
    let count = derivation.steps.len() as u32;
    for step in (0..count).map(StepId) {
        let sources = builder.step(step, &statements);
        builder.ledger.sources.push(sources);
    }
    let main = builder.main_part(StepId(count - 1));
    let names = builder.new_names();
    let mut argument = builder.argument;
    sections::arrange(&mut argument, builder.parts, main);
    argument.introduce(names);
    argument
}

impl<'a> Builder<'a, '_> {
    pub fn add(&mut self, line: Line<'a>) -> usize {
        self.argument.lines.push(line);
        self.argument.lines.len() - 1
    }

    /// What citing the step comes to. `statements` are the indexes of those that are given.
    fn step(&mut self, step: StepId, statements: &[usize]) -> Vec<Source> {
        let derivation = self.derivation;
        let formula = derivation.formula(step);
        let terms = &self.argument.terms;
        vec![match &derivation.steps[step.index()].rule {
            Rule::Input(index) => Source::Given(statements.partition_point(|other| other < index)),
            Rule::Define => Source::Definition(terms.head(terms.args(formula)[0])),
            Rule::Negate(_) | Rule::Suppose => return self.open_claim(step),
            Rule::Normalize(_)
            | Rule::Conditional(_)
            | Rule::Fold { .. }
            | Rule::Skolemize { .. }
            | Rule::Clausify { .. }
            | Rule::Specialize(_) => {
                return self.ledger.inherited(self.origins, step);
            }
            Rule::Evaluate => Source::Evaluation,
            Rule::Sum(coefficients) if coefficients.len() == 1 => Source::Arithmetic,
            Rule::Sum(_) => Source::Line(self.sum(step)),
            Rule::Distinct => self.law(formula, Move::DistinctObjects),
            Rule::Datatype(law) => self.law(formula, Move::Law(*law)),
            Rule::Axiom(axiom) => self.law(formula, Move::Axiom(*axiom)),
            Rule::Discharge {
                supposition,
                contradiction,
            } => Source::Line(self.close_claim(formula, *supposition, *contradiction)),
            Rule::Induction { variable, cases } => {
                Source::Line(self.induction(formula, *variable, cases))
            }
            Rule::WellFounded(scheme) => Source::Line(self.well_founded(formula, scheme)),
            Rule::Contradict(parents) => self.inference(step, &parents.map(Premise::from)),
            Rule::Infer { premises, .. } => self.inference(step, premises),
        }]
    }

    fn law(&mut self, formula: Term, kind: Move) -> Source {
        let terms = &mut self.argument.terms;
        let claim = match terms.as_clause(formula) {
            Some(literals) => sugar::rule(terms, &literals),
            None => Some(formula),
        };
        Source::Line(self.add(Line {
            claim,
            kind,
            ..Line::default()
        }))
    }

    /// All definitions and witnesses, each after those that its meaning has.
    fn new_names(&mut self) -> Vec<NewName<'a>> {
        let terms = &mut self.argument.terms;
        let mut names = Vec::new();
        for (id, step) in (0..).map(StepId).zip(&self.derivation.steps) {
            if step.rule == Rule::Define {
                names.push(NewName {
                    name: terms.args(step.formula)[0],
                    meaning: Meaning::Body(terms.args(step.formula)[1]),
                    variables: self.ledger.variables(id),
                    source: None,
                });
            }
        }
        for witness in &self.origins.witnesses {
            let variables = self.ledger.variables(witness.root);
            // Names come before the lines of their section, so only a statement can vouch for one.
            let source = self.ledger.sources[witness.root.index()].first().copied();
            let source = source.filter(|source| matches!(source, Source::Given(_)));
            names.push(NewName {
                name: witness.name,
                meaning: Meaning::Witness {
                    variable: witness.variable,
                    condition: sugar::restored(terms, witness.condition),
                    is_certain: witness.is_certain && source.is_some(),
                },
                variables: if is_ambiguous(terms, witness.condition, variables) {
                    ""
                } else {
                    variables
                },
                source,
            });
        }
        names.sort_by_key(|name| terms.head(name.name));
        names
    }
}

/// Whether two variables of a formula have one name. An outer witness can bring one into the scope of the other.
fn is_ambiguous(terms: &Terms, formula: Term, variables: Variables) -> bool {
    let names = Vec::from_iter(variables.split_terminator(','));
    let mut owners = HashMap::new();
    let mut is_ambiguous = false;
    terms.visit(formula, |part| {
        if let Some(name) = names.get(part.index()).filter(|_| part.is_variable()) {
            is_ambiguous |= *owners.entry(name).or_insert(part) != part;
        }
    });
    is_ambiguous
}
