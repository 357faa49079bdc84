//! JSON back to evidence for the kernel. Nothing in the file is trusted.

use super::schema::{
    Document, FORMAT, Header, KINDS, SavedCase, SavedInstance, SavedInterpretation, SavedRule,
    SavedSymbol, SavedTerm, VERSIONS,
};
use hashbrown::HashMap;
use mep_kernel::check::{self as kernel, Evidence};
use mep_kernel::logic::{
    Derivation, InductionCase, Inference, Instance, Integer, Interpretation, Model, Number,
    NumberKind, Origin, Premise, Problem, Rule, Scheme, Signature, Sort, StepId, Symbol, Term,
};

/// A sort that no table has could otherwise be of any size in a tiny file.
const MAX_ELEMENTS: u32 = 1_000_000;

#[derive(Debug, thiserror::Error, PartialEq, Eq)]
pub enum Refusal {
    /// The text is not a proof or model in a format that this release knows.
    #[error("{0}")]
    Unreadable(String),
    /// It is one, but not a right one for this problem.
    #[error("{0}")]
    Rejected(String),
    /// It is a LOP program's run that is right only if these steps are, each of which names a built-in.
    #[error("{} built-ins depend on the state of the run", .0.len())]
    Unconfirmed(Vec<(StepId, String)>),
}

/// Checks a saved proof or model with the kernel alone.
pub fn verify(problem: &Problem, json: &str) -> Result<Evidence, Refusal> {
    let json = json.trim_start_matches('\u{FEFF}');
    let unreadable = |error: serde_json::Error| Refusal::Unreadable(error.to_string());
    let header: Header = serde_json::from_str(json).map_err(unreadable)?;
    if header.format != FORMAT || !VERSIONS.contains(&header.version) {
        return Err(Refusal::Unreadable(format!(
            "expected `{FORMAT}` version {} to {}, but found `{}` version {}",
            VERSIONS[0],
            VERSIONS[VERSIONS.len() - 1],
            header.format,
            header.version
        )));
    }
    let document: Document = serde_json::from_str(json).map_err(unreadable)?;
    let known = problem
        .signature
        .symbols()
        .map(|symbol| (SavedSymbol::of(&problem.signature, symbol), symbol))
        .collect();
    if let Some(saved) = &document.interpretation {
        kernel::check_interpretation(problem, interpretation(problem, &document, saved, &known)?)
            .map(Evidence::Interpretation)
            .map_err(|why| Refusal::Rejected(why.to_string()))
    } else if document.sizes.is_empty() {
        let proof = kernel::check_run(problem, derivation(problem, &document, &known)?)
            .map_err(|why| Refusal::Rejected(why.to_string()))?;
        let unconfirmed =
            Vec::from_iter(proof.unconfirmed().map(|(step, name)| (step, name.into())));
        if !unconfirmed.is_empty() {
            return Err(Refusal::Unconfirmed(unconfirmed));
        }
        Ok(Evidence::Proof(proof))
    } else {
        kernel::check_model(problem, model(problem, document, &known)?)
            .map(Evidence::Model)
            .map_err(|why| Refusal::Rejected(why.to_string()))
    }
}

fn sort(signature: &Signature, name: &str) -> Result<Sort, Refusal> {
    let found = signature
        .sorts()
        .chain([Sort::BOOLEAN])
        .find(|&sort| signature.sort_name(sort) == name);
    found.ok_or_else(|| Refusal::Rejected(format!("the problem has no sort `{name}`")))
}

fn unknown(symbol: &SavedSymbol) -> Refusal {
    Refusal::Rejected(format!(
        "the problem has no symbol `{}` with {} arguments and these sorts",
        symbol.name,
        symbol.args.len()
    ))
}

fn model(
    problem: &Problem,
    document: Document,
    known: &HashMap<SavedSymbol, Symbol>,
) -> Result<Model, Refusal> {
    let signature = &problem.signature;
    let mut model = Model {
        sizes: vec![0; signature.sort_count()],
        tables: vec![Vec::new(); signature.count()],
    };
    for (name, size) in &document.sizes {
        if *size > MAX_ELEMENTS {
            return Err(Refusal::Unreadable(format!(
                "the sort `{name}` is past the limit of {MAX_ELEMENTS} elements"
            )));
        }
        model
            .sizes
            .get_mut(sort(signature, name)?.index())
            .into_iter()
            .for_each(|known| *known = *size);
    }
    for mut symbol in document.symbols {
        let table = std::mem::take(&mut symbol.table);
        model.tables[known.get(&symbol).ok_or_else(|| unknown(&symbol))?.index()] = table;
    }
    Ok(model)
}

fn interpretation(
    problem: &Problem,
    document: &Document,
    saved: &SavedInterpretation,
    known: &HashMap<SavedSymbol, Symbol>,
) -> Result<Interpretation, Refusal> {
    let symbol = |saved| known.get(saved).copied().ok_or_else(|| unknown(saved));
    let symbols: Result<Vec<Symbol>, _> = document.symbols.iter().map(symbol).collect();
    let size = |(name, size): &(String, u32)| Ok((sort(&problem.signature, name)?, *size));
    let statement = |(index, name): &(usize, String)| statement_named(problem, name, *index);
    Ok(Interpretation {
        definitions: saved.definitions.iter().map(statement).collect(),
        sizes: document.sizes.iter().map(size).collect::<Result<_, _>>()?,
        ..super::interpretation::load(saved, &symbols?)?
    })
}

/// An integer in decimal, or a fraction of two.
pub(super) fn number(text: &str) -> Result<Number, Refusal> {
    let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
    match (numerator.parse(), denominator.parse::<Integer>()) {
        (Ok(numerator), Ok(denominator)) if denominator > Integer::ZERO => {
            Ok(Number::from_parts_signed(numerator, denominator))
        }
        _ => Err(Refusal::Unreadable(format!("`{text}` is not a number"))),
    }
}

fn numeral(signature: &Signature, saved: &SavedSymbol) -> Result<Symbol, Refusal> {
    let value = number(&saved.name)?;
    match signature.number_kind(sort(signature, &saved.result)?) {
        Some(kind) if kind != NumberKind::Integer || value.is_int() => {
            Ok(Symbol::numeral(kind, &value))
        }
        _ => Err(unknown(saved)),
    }
}

pub(super) fn entry<T: Copy>(table: &[T], number: usize) -> Result<T, Refusal> {
    table
        .get(number)
        .copied()
        .ok_or_else(|| Refusal::Unreadable(format!("there is no earlier term or symbol {number}")))
}

fn derivation(
    problem: &Problem,
    document: &Document,
    known: &HashMap<SavedSymbol, Symbol>,
) -> Result<Derivation, Refusal> {
    let mut derivation = Derivation::new(problem.signature.clone());
    let mut symbols = Vec::new();
    for saved in &document.symbols {
        symbols.push(match known.get(saved) {
            Some(&symbol) => symbol,
            None => new_symbol(&mut derivation.signature, saved)?,
        });
    }
    let mut terms = Vec::new();
    for saved in &document.terms {
        terms.push(match saved {
            SavedTerm::Variable(number) if *number < Term::MAX_VARIABLES => Term::variable(*number),
            SavedTerm::Application(parts) if !parts.is_empty() => derivation
                .terms
                .apply(entry(&symbols, parts[0])?, &entries(&terms, &parts[1..])?),
            _ => {
                return Err(Refusal::Unreadable(format!(
                    "term {} is malformed",
                    terms.len()
                )));
            }
        });
    }
    for step in &document.steps {
        let rule = rule(problem, &step.rule, &terms)?;
        derivation.push(entry(&terms, step.formula)?, rule);
    }
    Ok(derivation)
}

/// For a symbol that the problem does not declare.
fn new_symbol(signature: &mut Signature, saved: &SavedSymbol) -> Result<Symbol, Refusal> {
    let kind = KINDS.iter().find(|kind| kind.1 == saved.kind);
    match (kind.map(|kind| kind.0), saved.name.parse::<i64>()) {
        (Some(origin @ (Origin::Skolem | Origin::Definition | Origin::Subterm)), _) => {
            let args = saved.args.iter().map(|name| sort(signature, name));
            let args = args.collect::<Result<_, _>>()?;
            let result = sort(signature, &saved.result)?;
            Ok(signature.introduce(args, result, origin))
        }
        (Some(Origin::Number), _) => numeral(signature, saved),
        (Some(Origin::Word), Ok(number)) => Ok(signature.introduce_number(number)),
        _ => Err(unknown(saved)),
    }
}

fn entries(terms: &[Term], numbers: &[usize]) -> Result<Box<[Term]>, Refusal> {
    numbers.iter().map(|&number| entry(terms, number)).collect()
}

/// A statement is found by its name if others have come before it since.
fn statement_named(problem: &Problem, name: &str, saved: usize) -> usize {
    let statements = &problem.statements;
    let is_named = |&index: &usize| {
        statements
            .get(index)
            .is_some_and(|statement| *statement.name == *name)
    };
    let mut indices = [saved].into_iter().chain(0..statements.len());
    indices.find(is_named).unwrap_or(usize::MAX)
}

fn case(saved: &SavedCase, terms: &[Term]) -> Result<InductionCase, Refusal> {
    let instance = |(claim, values): &SavedInstance| {
        Ok(Instance {
            claim: *claim,
            values: entries(terms, values)?,
        })
    };
    Ok(InductionCase {
        step: StepId(saved.step),
        pattern: instance(&saved.pattern)?,
        hypotheses: saved
            .hypotheses
            .iter()
            .map(instance)
            .collect::<Result<_, _>>()?,
    })
}

fn rule(problem: &Problem, saved: &SavedRule, terms: &[Term]) -> Result<Rule, Refusal> {
    Ok(match saved {
        SavedRule::Input { statement, name } => {
            Rule::Input(statement_named(problem, name, *statement))
        }
        SavedRule::Negate { parent } => Rule::Negate(StepId(*parent)),
        SavedRule::Define => Rule::Define,
        SavedRule::Fold {
            parent,
            definitions,
        } => Rule::Fold {
            parent: StepId(*parent),
            definitions: definitions.iter().copied().map(StepId).collect(),
        },
        SavedRule::Normalize { parent } => Rule::Normalize(StepId(*parent)),
        SavedRule::Skolemize { parent, witnesses } => Rule::Skolemize {
            parent: StepId(*parent),
            witnesses: entries(terms, witnesses)?,
        },
        SavedRule::Clausify { parent, variables } => Rule::Clausify {
            parent: StepId(*parent),
            variables: entries(terms, variables)?,
        },
        SavedRule::Distinct => Rule::Distinct,
        SavedRule::Evaluate => Rule::Evaluate,
        SavedRule::Datatype { law } => Rule::Datatype(*law),
        SavedRule::Induction { variable, cases } => Rule::Induction {
            variable: entry(terms, *variable)?,
            cases: cases.iter().copied().map(StepId).collect(),
        },
        SavedRule::Suppose => Rule::Suppose,
        SavedRule::Sum { coefficients } => {
            let coefficients = coefficients.iter().map(|text| number(text));
            Rule::Sum(coefficients.collect::<Result<_, _>>()?)
        }
        SavedRule::Axiom { axiom } => Rule::Axiom(*axiom),
        SavedRule::Conditional { parent } => Rule::Conditional(StepId(*parent)),
        SavedRule::Specialize { parent, values } => Rule::Specialize(Premise {
            step: StepId(*parent),
            values: entries(terms, values)?,
        }),
        SavedRule::WellFounded { measure, cases } => Rule::WellFounded(Box::new(Scheme {
            measure: measure.map(|measure| entry(terms, measure)).transpose()?,
            cases: cases
                .iter()
                .map(|saved| case(saved, terms))
                .collect::<Result<_, _>>()?,
        })),
        SavedRule::Discharge {
            supposition,
            contradiction,
        } => Rule::Discharge {
            supposition: StepId(*supposition),
            contradiction: StepId(*contradiction),
        },
        SavedRule::Contradict { parents } => Rule::Contradict(parents.map(StepId)),
        SavedRule::Infer {
            inference,
            premises,
        } => {
            let premise = |(step, values): &(u32, Vec<usize>)| {
                Ok(Premise {
                    step: StepId(*step),
                    values: entries(terms, values)?,
                })
            };
            let inference = Inference::NAMES
                .iter()
                .find(|known| known.1 == inference)
                .map_or(Inference::Simplification, |known| known.0);
            Rule::Infer {
                inference,
                premises: premises.iter().map(premise).collect::<Result<_, _>>()?,
            }
        }
    })
}
