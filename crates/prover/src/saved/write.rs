//! Evidence to JSON. Terms are listed once each, so the file is linear in the shared proof.

use super::schema::{
    Document, FORMAT, SavedCase, SavedInstance, SavedRule, SavedStep, SavedSymbol, SavedTerm,
    VERSIONS,
};
use hashbrown::HashMap;
use mep_base::deep;
use mep_kernel::logic::{
    Derivation, InductionCase, Instance, Interpretation, Model, Problem, Rule, Symbol, Term,
};
use std::io::{Result, Write};

fn document(symbols: Vec<SavedSymbol>) -> Document {
    Document {
        format: FORMAT.into(),
        version: VERSIONS[0],
        symbols,
        terms: Vec::new(),
        steps: Vec::new(),
        sizes: Vec::new(),
        interpretation: None,
    }
}

fn write(out: &mut dyn Write, document: &Document) -> Result<()> {
    serde_json::to_writer(&mut *out, document)?;
    writeln!(out)
}

pub(crate) fn write_model(out: &mut dyn Write, problem: &Problem, model: &Model) -> Result<()> {
    let signature = &problem.signature;
    let interpreted = signature
        .symbols()
        .zip(&model.tables)
        .filter(|(_, table)| !table.is_empty());
    let symbols = interpreted.map(|(symbol, table)| SavedSymbol {
        table: table.clone(),
        ..SavedSymbol::of(signature, symbol)
    });
    let sizes = signature
        .sorts()
        .map(|sort| (signature.sort_name(sort).into(), model.size(sort)))
        .collect();
    write(
        out,
        &Document {
            sizes,
            ..document(symbols.collect())
        },
    )
}

pub(crate) fn write_interpretation(
    out: &mut dyn Write,
    problem: &Problem,
    interpretation: &Interpretation,
) -> Result<()> {
    let signature = &problem.signature;
    let (mut saved, symbols) = super::interpretation::save(interpretation);
    let named = |&index: &usize| (index, problem.statements[index].name.to_string());
    saved.definitions = interpretation.definitions.iter().map(named).collect();
    let symbols = symbols
        .iter()
        .map(|&symbol| SavedSymbol::of(signature, symbol));
    let sizes = interpretation.sizes.iter();
    let document = Document {
        version: VERSIONS[if saved.definitions.is_empty() { 2 } else { 3 }],
        sizes: sizes
            .map(|(&sort, &size)| (signature.sort_name(sort).into(), size))
            .collect(),
        interpretation: Some(saved),
        ..document(symbols.collect())
    };
    write(out, &document)
}

pub(crate) fn write_proof(
    out: &mut dyn Write,
    problem: &Problem,
    derivation: &Derivation,
) -> Result<()> {
    let mut writer = Writer {
        derivation,
        document: document(Vec::new()),
        symbols: HashMap::new(),
        terms: HashMap::new(),
    };
    for step in &derivation.steps {
        let rule = match &step.rule {
            Rule::Input(statement) => SavedRule::Input {
                statement: *statement,
                name: problem.statements[*statement].name.to_string(),
            },
            Rule::Negate(parent) => SavedRule::Negate { parent: parent.0 },
            Rule::Define => SavedRule::Define,
            Rule::Fold {
                parent,
                definitions,
            } => SavedRule::Fold {
                parent: parent.0,
                definitions: definitions.iter().map(|step| step.0).collect(),
            },
            Rule::Normalize(parent) => SavedRule::Normalize { parent: parent.0 },
            Rule::Skolemize { parent, witnesses } => SavedRule::Skolemize {
                parent: parent.0,
                witnesses: writer.terms(witnesses),
            },
            Rule::Clausify { parent, variables } => SavedRule::Clausify {
                parent: parent.0,
                variables: writer.terms(variables),
            },
            Rule::Distinct => SavedRule::Distinct,
            Rule::Evaluate => SavedRule::Evaluate,
            Rule::Infer { premises, .. } => {
                let premises = premises
                    .iter()
                    .map(|premise| (premise.step.0, writer.terms(&premise.values)))
                    .collect();
                SavedRule::Infer {
                    inference: step.rule.name().into(),
                    premises,
                }
            }
            Rule::Datatype(law) => SavedRule::Datatype { law: *law },
            Rule::Induction { variable, cases } => SavedRule::Induction {
                variable: writer.term(*variable),
                cases: cases.iter().map(|case| case.0).collect(),
            },
            Rule::Suppose => SavedRule::Suppose,
            Rule::Sum(coefficients) => SavedRule::Sum {
                coefficients: coefficients.iter().map(ToString::to_string).collect(),
            },
            Rule::Axiom(axiom) => SavedRule::Axiom { axiom: *axiom },
            Rule::Conditional(parent) => SavedRule::Conditional { parent: parent.0 },
            Rule::Specialize(premise) => SavedRule::Specialize {
                parent: premise.step.0,
                values: writer.terms(&premise.values),
            },
            Rule::WellFounded(scheme) => SavedRule::WellFounded {
                measure: scheme.measure.map(|measure| writer.term(measure)),
                cases: scheme.cases.iter().map(|case| writer.case(case)).collect(),
            },
            Rule::Discharge {
                supposition,
                contradiction,
            } => SavedRule::Discharge {
                supposition: supposition.0,
                contradiction: contradiction.0,
            },
            Rule::Contradict(parents) => SavedRule::Contradict {
                parents: parents.map(|parent| parent.0),
            },
        };
        let version = match step.rule {
            Rule::Specialize(_) | Rule::WellFounded(_) => VERSIONS[3],
            Rule::Sum(_) | Rule::Axiom(_) | Rule::Conditional(_) => VERSIONS[2],
            Rule::Datatype(_) | Rule::Induction { .. } | Rule::Suppose | Rule::Contradict(_) => {
                VERSIONS[1]
            }
            _ => VERSIONS[0],
        };
        writer.document.version = writer.document.version.max(version);
        let formula = writer.term(step.formula);
        writer.document.steps.push(SavedStep { formula, rule });
    }
    let mut symbols = writer.symbols.keys();
    if symbols.any(|&symbol| derivation.signature[symbol].origin.is_theory()) {
        writer.document.version = writer.document.version.max(VERSIONS[2]);
    }
    write(out, &writer.document)
}

struct Writer<'a> {
    derivation: &'a Derivation,
    document: Document,
    symbols: HashMap<Symbol, usize>,
    terms: HashMap<Term, usize>,
}

impl Writer<'_> {
    fn case(&mut self, case: &InductionCase) -> SavedCase {
        let mut instance = |it: &Instance| -> SavedInstance { (it.claim, self.terms(&it.values)) };
        SavedCase {
            step: case.step.0,
            pattern: instance(&case.pattern),
            hypotheses: case.hypotheses.iter().map(instance).collect(),
        }
    }

    fn terms(&mut self, terms: &[Term]) -> Vec<usize> {
        terms.iter().map(|&term| self.term(term)).collect()
    }

    fn term(&mut self, term: Term) -> usize {
        if let Some(&number) = self.terms.get(&term) {
            return number;
        }
        let saved = if term.is_variable() {
            SavedTerm::Variable(term.index() as u32)
        } else {
            let Derivation {
                signature, terms, ..
            } = self.derivation;
            let head = *self.symbols.entry(terms.head(term)).or_insert_with(|| {
                self.document
                    .symbols
                    .push(SavedSymbol::of(signature, terms.head(term)));
                self.document.symbols.len() - 1
            });
            SavedTerm::Application([vec![head], deep(|| self.terms(terms.args(term)))].concat())
        };
        self.terms.insert(term, self.document.terms.len());
        self.document.terms.push(saved);
        self.document.terms.len() - 1
    }
}
