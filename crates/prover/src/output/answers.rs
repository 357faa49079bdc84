//! Answers to queries.

use super::formula::{Printer, Style};
use super::huge::{is_huge, name_repeats};
use super::names::Names;
use mep_kernel::logic::{Answer, Condition, Term};
use std::io::{Result, Write};

/// An `SZS answers` line if one can state the answer, and a line that names the variables.
pub fn write_answer(out: &mut dyn Write, answer: &Answer, problem_name: &str) -> Result<()> {
    let mut answer = answer.clone();
    let definitions = abbreviate(&mut answer);
    let names = Names::new(&answer.signature, |_| true);
    let printer = |style| Printer {
        terms: &answer.terms,
        names: &names,
        style,
    };
    if definitions.is_empty() && answer.conditions.is_empty() {
        let tuples = tuples(&answer, printer(Style::Tptp));
        writeln!(out, "% SZS answers Tuple [{tuples}|_] for {problem_name}")?;
    }

    let show = |term| printer(Style::Text).show(term);
    let mut alternatives = Vec::new();
    for bindings in &answer.alternatives {
        let bindings = bindings
            .iter()
            .map(|(name, value)| format!("{name} = {}", show(*value)));
        alternatives.push(Vec::from_iter(bindings).join(", "));
    }
    let mut provisos = Vec::new();
    for &condition in &answer.conditions {
        provisos.push(match condition {
            Condition::Unequal(left, right) => format!("{} =/= {}", show(left), show(right)),
            Condition::Holds(test) => show(test).to_string(),
        });
    }
    for &(name, body) in definitions.iter().rev() {
        provisos.push(format!("{} = {}", show(name), show(body)));
    }
    write!(out, "% answer: {}", alternatives.join("  or  "))?;
    if !provisos.is_empty() {
        write!(out, "  where  {}", provisos.join(", "))?;
    }
    writeln!(out)
}

/// The unquoted name that [`write_answer`] gives each symbol, by its index.
pub fn symbol_names(answer: &Answer) -> Vec<String> {
    let names = Names::new(&answer.signature, |_| true);
    let symbols = answer.signature.symbols();
    symbols.map(|symbol| names.plain(symbol).into()).collect()
}

fn tuples(answer: &Answer, printer: Printer) -> String {
    let mut tuples = Vec::new();
    for bindings in &answer.alternatives {
        let values = bindings
            .iter()
            .map(|&(_, value)| printer.show(value).to_string());
        tuples.push(format!("[{}]", Vec::from_iter(values).join(",")));
    }
    match &tuples[..] {
        [only] => only.clone(),
        several => format!("({})", several.join("|")),
    }
}

/// If the answer has a huge term, names what it repeats. Returns each name with its meaning.
fn abbreviate(answer: &mut Answer) -> Vec<(Term, Term)> {
    let mut shown = Vec::new();
    answer.update(|term| shown.push(*term));
    if !shown.iter().any(|&term| is_huge(&answer.terms, term)) {
        return Vec::new();
    }
    let definitions = name_repeats(&mut answer.signature, &mut answer.terms, &mut shown);
    let mut short = shown.into_iter();
    answer.update(|term| *term = short.next().expect("the terms are the same"));
    definitions
}
