//! What a search found, and its proof or model in each form.

use crate::errors::choice;
use crate::graph::{Exporter, Graph};
use crate::model::{self, ModelRows};
use crate::settings::Settings;
use crate::supervisor::{interruptible, search};
use mep::logic::{Answer, Condition, Problem, Sort, Term};
use mep::models::{shrink, usual_work};
use mep::output::{self, Form, Notation};
use mep::portfolio::{Stop, Threads, find_answers};
use mep::{Evidence, Prover, Status};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::sync::Arc;
use std::time::Instant;

#[pyclass(frozen, module = "_mep.native")]
pub struct Outcome {
    problem: Arc<Problem>,
    outcome: Arc<mep::Outcome>,
    answers: Vec<Answer>,
    #[pyo3(get)]
    warnings: Vec<String>,
    /// Whether a complete search has found no smaller model.
    #[pyo3(get)]
    is_smallest: bool,
}

#[derive(IntoPyObject)]
struct Summary<'a> {
    status: String,
    /// `proof`, `model`, or nothing to show.
    evidence: Option<&'static str>,
    strategy: Option<&'a str>,
    counters: &'a [(&'static str, u64)],
    seconds: f64,
    lemmas: Vec<(&'a str, String)>,
    written: &'a str,
    error: Option<&'a str>,
}

#[derive(IntoPyObject)]
struct AnswerRows {
    graph: Graph,
    /// Each has a node for each name.
    alternatives: Vec<Vec<(String, usize)>>,
    /// Each is a test that must hold, or two terms that must differ.
    conditions: Vec<Vec<usize>>,
}

impl Outcome {
    pub fn search(
        problem: Arc<Problem>,
        prover: &Prover,
        started: Instant,
        most_answers: usize,
    ) -> (Self, Threads) {
        let (mut outcome, threads) = prover.prove_promptly(&problem, started, |_| ());
        let mut warnings = outcome.warnings();
        let mut answers = Vec::new();
        match &outcome.evidence {
            Some(Evidence::Proof(proof)) => {
                let mut found = find_answers(&problem, proof, &prover.limits, started);
                answers.extend(found.by_ref().take(most_answers));
                warnings.extend_from_slice(found.warnings());
                if let Some(proof) = found.first_proof().cloned() {
                    outcome.evidence = Some(Evidence::Proof(proof));
                }
            }
            Some(Evidence::Exhaustion) => {
                if let Some(model) = prover.find_model(&problem, started) {
                    outcome.evidence = Some(Evidence::Model(model));
                }
            }
            _ => (),
        }
        let mut is_smallest = false;
        if let Some(Evidence::Model(model)) = &outcome.evidence {
            let work = usual_work(&outcome);
            let shrunk = shrink(&problem, model.clone(), work, &prover.limits, started);
            is_smallest = shrunk.is_smallest;
            outcome.evidence = Some(Evidence::Model(shrunk.model));
        }
        let outcome = Self {
            answers,
            warnings,
            is_smallest,
            ..Self::new(problem, outcome)
        };
        (outcome, threads)
    }

    pub fn undecided(problem: Arc<Problem>, reason: Stop) -> Self {
        Self::new(problem, mep::Outcome::new(Status::Undecided(reason)))
    }

    pub fn showing(problem: Arc<Problem>, evidence: Evidence) -> Self {
        let mut outcome = mep::Outcome::new(Status::of(&evidence, &problem));
        outcome.evidence = Some(evidence);
        Self::new(problem, outcome)
    }

    fn new(problem: Arc<Problem>, outcome: mep::Outcome) -> Self {
        Self {
            problem,
            outcome: outcome.into(),
            answers: Vec::new(),
            warnings: Vec::new(),
            is_smallest: false,
        }
    }
}

#[pymethods]
impl Outcome {
    fn summary(&self) -> Summary<'_> {
        let outcome = &self.outcome;
        let lemmas = outcome.lemmas.iter();
        Summary {
            status: outcome.status.to_string(),
            evidence: match outcome.evidence {
                Some(Evidence::Proof(_)) => Some("proof"),
                Some(Evidence::Exhaustion) | None => None,
                Some(_) => Some("model"),
            },
            strategy: outcome.strategy.as_deref(),
            counters: &outcome.counters,
            seconds: (outcome.search_time + outcome.check_time).as_secs_f64(),
            lemmas: Vec::from_iter(lemmas.map(|(name, status)| (&**name, status.to_string()))),
            written: &outcome.written,
            error: outcome.error.as_deref(),
        }
    }

    fn answers(&self) -> Vec<AnswerRows> {
        let answers = self.answers.iter();
        answers.map(|it| answer_rows(&self.problem, it)).collect()
    }

    /// The same with a proof that is easier to read, if a brief search finds one.
    fn shortened(&self, py: Python, settings: Settings) -> PyResult<Option<Self>> {
        let prover = Prover {
            limits: settings.limits(),
            threads: settings.threads,
            ..Prover::default()
        };
        let problem = self.problem.clone();
        let outcome = self.outcome.clone();
        let found = search(py, prover.limits.clone(), move |started| {
            let shorter = match &outcome.evidence {
                Some(Evidence::Proof(proof)) => prover.shorten(&problem, proof, started),
                _ => None,
            };
            let shorter = shorter.map(|proof| Self::showing(problem, Evidence::Proof(proof)));
            (shorter, Threads::default())
        })?;
        Ok(found.unwrap_or_default())
    }

    fn write(&self, py: Python, form: &str, notation: &str) -> PyResult<String> {
        let form = choice("form", form)?;
        let notation = notation.parse::<Notation>();
        let notation = notation.map_err(|why| PyValueError::new_err(format!("notation, {why}")))?;
        let problem = self.problem.clone();
        let outcome = self.outcome.clone();
        interruptible(py, move || write(&problem, &outcome, form, &notation))?
            .map_err(|why| PyValueError::new_err(why.to_string()))
    }

    fn model<'py>(&self, py: Python<'py>) -> PyResult<ModelRows<'py>> {
        model::rows(py, &self.problem, &self.outcome)
    }

    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        graph: Graph,
        node: usize,
    ) -> PyResult<Bound<'py, PyAny>> {
        model::evaluate(py, self.problem.clone(), self.outcome.clone(), graph, node)
    }
}

fn write(
    problem: &Problem,
    outcome: &mep::Outcome,
    form: Form,
    notation: &Notation,
) -> std::io::Result<String> {
    let out = &mut Vec::new();
    match &outcome.evidence {
        Some(Evidence::Proof(proof)) => output::write_proof(out, problem, proof, form, notation)?,
        Some(Evidence::Model(model)) => {
            output::write_model_with(out, problem, model, form, notation)?
        }
        Some(Evidence::Interpretation(it)) => output::write_interpretation(out, problem, it, form)?,
        Some(Evidence::Exhaustion) | None => (),
    }
    Ok(String::from_utf8_lossy(out).into())
}

fn answer_rows(problem: &Problem, answer: &Answer) -> AnswerRows {
    let names = output::symbol_names(answer);
    let mut exporter = Exporter::of_proof(problem, &answer.signature, &names);
    let bindings = || answer.alternatives.iter().flatten();
    let values = bindings().map(|binding| binding.1);
    let sorts = answer.terms.variable_sorts(&answer.signature, values);
    let variable = |it: Term| {
        let whole = bindings().find(|binding| binding.1 == it);
        let sort = whole.and_then(|(name, _)| asked_sort(problem, name));
        (format!("_{}", it.index() + 1), sort.unwrap_or(sorts.of(it)))
    };
    let mut nodes = |terms: &[Term]| exporter.terms(&answer.terms, terms, &variable);
    let mut alternatives = Vec::new();
    for bindings in &answer.alternatives {
        let rows = bindings
            .iter()
            .map(|(name, value)| (name.to_string(), nodes(&[*value])[0]));
        alternatives.push(rows.collect());
    }
    let conditions = answer.conditions.iter().map(|condition| match *condition {
        Condition::Holds(test) => nodes(&[test]),
        Condition::Unequal(left, right) => nodes(&[left, right]),
    });
    AnswerRows {
        conditions: conditions.collect(),
        alternatives,
        graph: exporter.finish(),
    }
}

/// A variable that is a whole value stands in no place that could tell its sort, so the goal has to.
fn asked_sort(problem: &Problem, name: &str) -> Option<Sort> {
    let mut goals = problem.statements.iter().filter(|it| it.role.is_goal());
    goals.find_map(|goal| {
        let number = goal.variables.split(',').position(|own| own == name)?;
        let sorts = problem
            .terms
            .variable_sorts(&problem.signature, [goal.formula]);
        Some(sorts.of(Term::variable(number as u32)))
    })
}
