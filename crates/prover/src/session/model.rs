//! `get-model`, `get-value` and `get-assignment`. After `unknown` they tell of a candidate, which nothing has checked.

use super::check::Check;
use super::list;
use crate::input::smtlib::error::{Error, Result};
use crate::input::smtlib::quoted;
use crate::input::smtlib::syntax::{Syntax, TermId};
use crate::input::smtlib::translate::Translator;
use crate::output::{write_definitions, written_values};
use hashbrown::HashSet;
use mep_kernel::logic::{Interpretation, Problem, Term};

/// `problem` is the check's own, perhaps with more symbols.
fn interpretation(check: &Check, problem: &Problem) -> Result<Interpretation> {
    let interpretation = check.outcome.interpretation(problem);
    interpretation.ok_or_else(|| check.wrong_verdict("model"))
}

/// A definition of each declared function, used or not, and of nothing else.
pub fn definitions(check: &Check) -> Result<String> {
    let mut encoder = check.context.encoder.clone();
    let functions = check.context.functions.iter();
    let declared: HashSet<_> = functions
        .map(|function| encoder.function(function))
        .collect::<Result<_>>()?;
    let problem = &encoder.encoding.problem;
    let mut interpretation = interpretation(check, problem)?;
    interpretation
        .tables
        .retain(|symbol, _| declared.contains(symbol));
    let mut text = Vec::new();
    write_definitions(&mut text, problem, &interpretation).expect("memory can be written to");
    Ok(format!("(\n{})", String::from_utf8_lossy(&text)))
}

/// `text` is that of the command which has the terms.
pub fn values(check: &Check, syntax: &Syntax, asked: &[TermId], text: &str) -> Result<String> {
    let mut context = check.context.clone();
    let mut terms = Vec::new();
    for &term in asked {
        let value = Translator::new(syntax, &mut context).term(term)?;
        terms.push((&text[syntax[term].span.range()], value.term));
    }
    if context.has_undefined() {
        return Err(Error::unsupported(
            "the assertions do not use this function at these sorts",
        ));
    }
    pairs(check, context.problem(), &terms)
}

pub fn assignment(check: &Check, syntax: &Syntax) -> Result<String> {
    let named = check.context.named_formulas.iter();
    let named: Vec<_> = named
        .map(|&(name, formula)| (quoted(&syntax[name]), formula))
        .collect();
    pairs(check, &check.context.encoder.encoding.problem, &named)
}

/// Each label with the value of its term.
fn pairs(
    check: &Check,
    problem: &Problem,
    labelled: &[(impl std::fmt::Display, Term)],
) -> Result<String> {
    let terms: Vec<Term> = labelled.iter().map(|&(_, term)| term).collect();
    let values = written_values(problem, &interpretation(check, problem)?, &terms)
        .map_err(|cause| Error::unsupported(format!("cannot compute a value: {cause}")))?;
    let pairs = labelled.iter().zip(values);
    Ok(list(
        pairs.map(|((label, _), value)| format!("({label} {value})")),
    ))
}
