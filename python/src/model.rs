//! A checked model as Python's values.

use crate::errors::refusal;
use crate::graph::{Exporter, Graph, Importer};
use crate::supervisor::interruptible;
use mep::Outcome;
use mep::input::InputErrorKind;
use mep::kernel::{Valuation, defined_symbols};
use mep::logic::{Interpretation, NumberKind, Problem, Signature, Sort, SortKind, Value};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use std::sync::Arc;

type Object<'py> = Bound<'py, PyAny>;

#[derive(IntoPyObject)]
pub struct ModelRows<'py> {
    graph: Graph,
    /// Each is a sort and the number of its elements.
    sizes: Vec<(usize, u32)>,
    /// Each is a symbol, its values at some arguments, and its value at all others.
    tables: Vec<(usize, Bound<'py, PyDict>, Object<'py>)>,
}

fn interpretation(problem: &Problem, outcome: &Outcome) -> Interpretation {
    let interpretation = outcome.interpretation(problem);
    interpretation.expect("Python asks only if there is a model")
}

pub fn rows<'py>(
    py: Python<'py>,
    problem: &Problem,
    outcome: &Outcome,
) -> PyResult<ModelRows<'py>> {
    let interpretation = py.detach(|| interpretation(problem, outcome));
    let signature = &problem.signature;
    let converter = Converter::new(py, signature)?;
    let mut exporter = Exporter::new(problem);
    let defined = defined_symbols(problem, &interpretation);
    let mut tables = Vec::new();
    for (&symbol, table) in &interpretation.tables {
        let info = &signature[symbol];
        if info.origin.is_theory() || defined.contains(&symbol) {
            continue;
        }
        let rows = PyDict::new(py);
        for (args, value) in &table.rows {
            let args = converter.tuple(args, &info.args)?;
            rows.set_item(args, converter.value(value, info.result)?)?;
        }
        let otherwise = converter.value(&table.otherwise, info.result)?;
        tables.push((exporter.symbol(symbol), rows, otherwise));
    }
    let sizes = interpretation.sizes.iter();
    Ok(ModelRows {
        graph: exporter.finish(),
        sizes: sizes.map(|(sort, &size)| (sort.index(), size)).collect(),
        tables,
    })
}

/// The kernel evaluates the node, in a copy of the problem that has gained it.
pub fn evaluate(
    py: Python<'_>,
    problem: Arc<Problem>,
    outcome: Arc<Outcome>,
    graph: Graph,
    node: usize,
) -> PyResult<Object<'_>> {
    let evaluated = interruptible(py, move || -> Result<_, String> {
        let mut problem = Problem::clone(&problem);
        let (term, _) = Importer::new(&graph, &mut problem, false)?.term(node)?;
        let interpretation = interpretation(&problem, &outcome);
        let value = Valuation::new(&problem, &interpretation)?.value(term)?;
        let sort = problem.signature[problem.terms.head(term)].result;
        Ok((problem.signature, value, sort))
    })?;
    let (signature, value, sort) =
        evaluated.map_err(|cause| refusal(py, InputErrorKind::InputError.plain(cause)))?;
    Converter::new(py, &signature)?.value(&value, sort)
}

struct Converter<'a, 'py> {
    classes: Bound<'py, PyModule>,
    signature: &'a Signature,
}

impl<'a, 'py> Converter<'a, 'py> {
    fn new(py: Python<'py>, signature: &'a Signature) -> PyResult<Self> {
        let classes = py.import("mep._values")?;
        Ok(Self { classes, signature })
    }

    /// The kernel bounds the depth of a value, and so of this recursion.
    fn value(&self, value: &Value, sort: Sort) -> PyResult<Object<'py>> {
        let py = self.classes.py();
        match value {
            Value::Truth(truth) => truth.into_bound_py_any(py),
            Value::Element(element) => element.into_bound_py_any(py),
            Value::Number(number) => {
                let is_integer = self.signature.number_kind(sort) == Some(NumberKind::Integer);
                (self.classes).call_method1("read_number", (number.to_string(), is_integer))
            }
            Value::Constructed(constructor, args) => {
                let info = &self.signature[*constructor];
                let args = self.tuple(args, &info.args)?;
                (self.classes).call_method1("Constructed", (&*info.name, args))
            }
            Value::Array(rows, otherwise) => {
                let SortKind::Array { index, element } = self.signature.sort_kind(sort) else {
                    unreachable!("the kernel has checked the sorts");
                };
                let items = PyDict::new(py);
                for (place, content) in rows {
                    items.set_item(self.value(place, index)?, self.value(content, element)?)?;
                }
                (self.classes).call_method1("Array", (items, self.value(otherwise, element)?))
            }
        }
    }

    fn tuple(&self, values: &[Value], sorts: &[Sort]) -> PyResult<Bound<'py, PyTuple>> {
        let values = values
            .iter()
            .zip(sorts)
            .map(|(value, &sort)| self.value(value, sort));
        PyTuple::new(self.classes.py(), values.collect::<PyResult<Vec<_>>>()?)
    }
}
