//! Problems: read, built from a graph, or turned into one.

use crate::errors::{UndecidedError, choice, refusal};
use crate::graph::{Exporter, Graph, Importer};
use crate::outcome::Outcome;
use crate::settings::Settings;
use crate::supervisor::{interruptible, search};
use mep::input::{InputErrorKind, ProblemBuilder, Purpose, open, read_for};
use mep::logic::{self, Operator, Role, SortKind, Statement, Term};
use mep::models::{Models, ModelsError, usual_sizes};
use mep::portfolio::Threads;
use mep::{Evidence, Prover, Status};
use mep_command::FormatName;
use mep_kernel::check::check_problem;
use mep_kernel::logic::FreeVariables;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

/// A name, a role and a node.
type StatementRow = (String, String, usize);

const AXIOM: &str = "axiom";
const LEMMA: &str = "lemma";
const CONJECTURE: &str = "conjecture";

#[pyclass(frozen, module = "_mep.native")]
pub struct Problem(Arc<logic::Problem>);

#[pymethods]
impl Problem {
    /// Reads the text as if it were the file, or the file itself. Also gives the warnings.
    #[staticmethod]
    fn read(
        py: Python,
        file: PathBuf,
        text: Option<String>,
        language: Option<&str>,
        lemmas: bool,
    ) -> PyResult<(Self, Vec<String>)> {
        let format = language.map(|name| choice::<FormatName>("language", name));
        let format = format.transpose()?.map(Into::into);
        let reading = interruptible(py, move || match text {
            Some(text) => read_for(Purpose::Proof, &file, text.as_bytes(), format),
            None => read_for(Purpose::Proof, &file, open(&file)?, format),
        })?;
        let mut reading = reading.map_err(|error| refusal(py, error))?;
        if lemmas {
            reading.problem.doubt_lemmas();
        }
        Ok((Self(reading.problem.into()), reading.warnings))
    }

    #[staticmethod]
    fn build(py: Python, graph: Graph, statements: Vec<StatementRow>) -> PyResult<Self> {
        let problem = interruptible(py, move || build(&graph, statements))?
            .map_err(|cause| refusal(py, InputErrorKind::InputError.plain(cause)))?;
        Ok(Self(problem.into()))
    }

    fn statements(&self, py: Python) -> PyResult<(Graph, Vec<StatementRow>)> {
        let problem = self.0.clone();
        interruptible(py, move || statements(&problem))?
            .map_err(|cause| refusal(py, InputErrorKind::Inappropriate.plain(cause)))
    }

    fn prove(
        &self,
        py: Python,
        settings: Settings,
        strategies: Vec<String>,
        answers: usize,
    ) -> PyResult<Outcome> {
        let engines = settings.engines.iter().map(|name| choice("engine", name));
        let strategies = strategies.iter().map(|name| {
            (name.parse()).map_err(|error| PyValueError::new_err(format!("`{name}`: {error}")))
        });
        let prover = Prover {
            limits: settings.limits(),
            threads: settings.threads,
            work_limit: settings.work_limit,
            engines: engines.collect::<PyResult<_>>()?,
            strategies: strategies.collect::<PyResult<_>>()?,
            ..Prover::default()
        };
        let problem = self.0.clone();
        let outcome = search(py, prover.limits.clone(), move |started| {
            Outcome::search(problem, &prover, started, answers)
        })?;
        Ok(outcome.unwrap_or_else(|reason| Outcome::undecided(self.0.clone(), reason)))
    }

    /// At most the `first` models, one of each isomorphism class. Some sorts, by name, have sizes of their own.
    fn models(
        &self,
        py: Python,
        size: u32,
        exceptions: HashMap<String, u32>,
        first: Option<usize>,
        settings: Settings,
    ) -> PyResult<Vec<Outcome>> {
        let problem = self.0.clone();
        let signature = &problem.signature;
        let mut sizes = usual_sizes(&problem, size);
        for (name, size) in exceptions {
            let sort = signature
                .sorts()
                .find(|&it| signature.sort_name(it) == name);
            let cause = || PyValueError::new_err(format!("the problem has no sort `{name}`"));
            sizes[sort.ok_or_else(cause)?.index()] = size;
        }
        let limits = settings.limits();
        let found = search(py, limits.clone(), move |started| {
            let found = Models::with_sizes(&problem, &sizes).and_then(|models| {
                let models = models
                    .within(&limits, started)
                    .take(first.unwrap_or(usize::MAX));
                models
                    .map(|model| Ok(Outcome::showing(problem.clone(), Evidence::Model(model?))))
                    .collect()
            });
            (found, Threads::default())
        })?;
        let found = found.unwrap_or_else(|reason| Err(ModelsError::Stopped(reason)));
        found.map_err(|error| match error {
            ModelsError::Stopped(_) => {
                UndecidedError::new_err(format!("{error}; the list is incomplete"))
            }
            _ => refusal(py, InputErrorKind::Inappropriate.plain(error)),
        })
    }

    /// The status that a saved proof or model shows.
    fn verify(&self, py: Python, json: String) -> PyResult<String> {
        let problem = self.0.clone();
        let status = interruptible(py, move || {
            mep::saved::verify(&problem, &json).map(|evidence| Status::of(&evidence, &problem))
        })?;
        let status = status.map_err(|why| PyValueError::new_err(format!("not accepted: {why}")))?;
        Ok(status.to_string())
    }
}

fn build(graph: &Graph, rows: Vec<StatementRow>) -> Result<logic::Problem, String> {
    let mut problem = ProblemBuilder::default().finish();
    let mut importer = Importer::new(graph, &mut problem, true)?;
    let formulas = rows.iter().map(|row| importer.term(row.2));
    let formulas = formulas.collect::<Result<Vec<_>, _>>()?;
    for ((name, role, _), (mut formula, variables)) in rows.into_iter().zip(formulas) {
        let role = match &*role {
            CONJECTURE => Role::Conjecture,
            LEMMA => Role::Lemma,
            _ => Role::Axiom,
        };
        if role == Role::Conjecture {
            formula = FreeVariables::default().closure(&mut problem.terms, formula);
        }
        problem.statements.push(Statement {
            name: name.into(),
            role,
            formula,
            variables,
            file: "python".into(),
        });
    }
    problem.doubt_lemmas();
    check_problem(&problem)?;
    Ok(problem)
}

fn statements(problem: &logic::Problem) -> Result<(Graph, Vec<StatementRow>), &'static str> {
    refuse_unstatable(problem)?;
    let mut exporter = Exporter::new(problem);
    let mut rows = Vec::new();
    for statement in &problem.statements {
        let formula = [statement.formula];
        let names = distinct_names(statement, &problem.terms);
        let sorts = problem.terms.variable_sorts(&problem.signature, formula);
        let variable = |it: Term| (names[it.index()].clone(), sorts.of(it));
        let role = match statement.role {
            Role::Conjecture => CONJECTURE,
            Role::Obligation => LEMMA,
            _ => AXIOM,
        };
        let node = exporter.terms(&problem.terms, &formula, &variable)[0];
        rows.push((statement.name.to_string(), role.into(), node));
    }
    Ok((exporter.finish(), rows))
}

/// Python's formulas must mean just what the problem's do, and there a name and its sorts make a symbol.
fn refuse_unstatable(problem: &logic::Problem) -> Result<(), &'static str> {
    let signature = &problem.signature;
    let is_opaque_sort = |sort| signature.sort_kind(sort) == SortKind::Opaque;
    let is_opaque = |symbol| signature.operator_of(symbol) == Some(Operator::Opaque);
    let mut sorts = HashSet::new();
    let mut symbols = HashSet::new();
    let mut infos = signature.symbols().map(|symbol| &signature[symbol]);
    if problem.program.is_some() {
        Err("a LOP program is no set of formulas; prove it as a whole")
    } else if signature.sorts().any(is_opaque_sort) || signature.symbols().any(is_opaque) {
        Err(
            "the problem is polymorphic, or has a theory that mep does not know; prove it as a whole",
        )
    } else if !(signature.sorts())
        .all(|it| sorts.insert((signature.sort_kind(it), signature.sort_name(it))))
        || !infos.all(|it| symbols.insert((it.origin, &it.name, &it.args, it.result)))
    {
        Err("two sorts or symbols of the problem differ in nothing; prove it as a whole")
    } else {
        Ok(())
    }
}

/// By number. In Python, variables of one name and sort are one variable.
fn distinct_names(statement: &Statement, terms: &logic::Terms) -> Vec<String> {
    let mut count = 0;
    terms.visit(statement.formula, |part| {
        if part.is_variable() {
            count = count.max(part.index() + 1);
        }
    });
    let written = statement.variables.split_terminator(',');
    let mut taken = HashSet::new();
    let mut names = Vec::new();
    for (number, stem) in written
        .chain(std::iter::repeat("X"))
        .take(count)
        .enumerate()
    {
        let mut name = stem.to_owned();
        while !taken.insert(name.clone()) {
            name += &format!("_{number}");
        }
        names.push(name);
    }
    names
}
