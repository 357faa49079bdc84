//! The library's errors as Python's exceptions.

use mep::input::InputError;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::borrow::Borrow;

pyo3::import_exception!(mep._errors, UndecidedError);

/// The exception of `mep._errors` for this kind of error.
pub fn refusal(py: Python, error: impl Borrow<InputError>) -> PyErr {
    let error: &InputError = error.borrow();
    let place = error.position.as_ref();
    let place = place.map(|place| (&*place.file, place.line, place.column));
    let kind = format!("{:?}", error.kind);
    let arguments = (kind, error.to_string(), &error.cause, place);
    py.import("mep._errors")
        .and_then(|errors| errors.call_method1("input_error", arguments))
        .map_or_else(|failure| failure, PyErr::from_value)
}

/// The value of one of the command's options, by the name that it has there.
pub fn choice<T: clap::ValueEnum>(what: &str, name: &str) -> PyResult<T> {
    T::from_str(name, true).map_err(|_| {
        let known = T::value_variants().iter().filter_map(T::to_possible_value);
        unknown(what, name, known.map(|value| value.get_name().into()))
    })
}

pub fn unknown(what: &str, name: &str, known: impl Iterator<Item = String>) -> PyErr {
    let known = Vec::from_iter(known).join(", ");
    PyValueError::new_err(format!("there is no {what} `{name}`; choose from: {known}"))
}
