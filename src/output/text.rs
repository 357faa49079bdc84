//! Refutations as numbered lines.

use super::formula::Printer;
use super::names::{Names, label};
use super::tstp::{role_name, rule_name};
use crate::logic::{Derivation, Format, Problem, Rule};
use std::io::{Result, Write};

pub(super) fn write(out: &mut dyn Write, problem: &Problem, derivation: &Derivation) -> Result<()> {
    let names = Names::of(derivation);
    let printer = Printer { terms: &derivation.terms, names: &names, is_informal: problem.format == Format::Lop };
    let width = derivation.steps.len().to_string().len();
    for (number, step) in (1..).zip(&derivation.steps) {
        let parents: Vec<String> = step.rule.parents().iter().map(|parent| (parent.0 + 1).to_string()).collect();
        let reason = match step.rule {
            Rule::Input(index) => format!(
                "{} {}",
                role_name(problem.statements[index].role).replace('_', " "),
                label(&problem.statements[index].name)
            ),
            _ => format!("{} {}", rule_name(&step.rule).replace('_', " "), parents.join(", ")),
        };
        writeln!(out, "{number:width$}. {}   [{}]", printer.show(step.formula), reason.trim_end())?;
    }
    Ok(())
}
