//! Finite models, as tables and as a TPTP interpretation.

mod elements;
mod tables;
mod witness;

use super::formula::{Printer, Style, sort_name, write_declarations};
use super::names::Names;
use elements::Elements;
use mep_kernel::check::CheckedModel;
use mep_kernel::logic::{Problem, Sort, Symbol};
use std::io::{Result, Write};

/// A model, with the names to print it in.
pub(super) struct NamedModel<'a> {
    problem: &'a Problem,
    model: &'a CheckedModel,
    printer: Printer<'a>,
    elements: Elements,
}

impl<'a> NamedModel<'a> {
    pub fn new(
        problem: &'a Problem,
        model: &'a CheckedModel,
        names: &'a Names<'a>,
        style: Style,
    ) -> Self {
        let printer = Printer {
            terms: &problem.terms,
            names,
            style,
        };
        Self {
            problem,
            model,
            printer,
            elements: Elements::new(printer, model.model()),
        }
    }

    /// The symbols whose values need to be shown.
    fn interpreted(&self) -> impl Iterator<Item = Symbol> {
        self.problem.signature.symbols().filter(|symbol| {
            !symbol.is_connective()
                && !symbol.is_equality()
                && !self.elements.literals.contains(symbol)
        })
    }

    /// One formula with the role `interpretation`: the domains, and then each table row by row.
    pub fn write_tptp(&self, out: &mut dyn Write) -> Result<()> {
        let signature = &self.problem.signature;
        let is_sorted = signature.sort_count() > 1;
        write_declarations(out, self.printer.names, &[])?;
        for sort in signature.sorts().filter(|_| is_sorted) {
            let type_name = sort_name(signature, sort);
            for (number, element) in self.elements.names(sort).iter().enumerate() {
                if !element.starts_with('"') {
                    let index = sort.index();
                    writeln!(
                        out,
                        "tff(element_{index}_{number}, type, {element}: {type_name})."
                    )?;
                }
            }
        }
        let language = if is_sorted { "tff" } else { "fof" };
        write!(out, "{language}(model, interpretation,")?;
        for sort in signature.sorts() {
            self.write_tptp_domain(out, sort)?;
        }
        for symbol in self.interpreted() {
            self.write_tptp_table(out, symbol)?;
        }
        writeln!(out, " )).")?;
        for failure in witness::failures(self) {
            writeln!(out, "% {}", failure.heading)?;
            for detail in failure.details {
                writeln!(out, "%   {detail}")?;
            }
        }
        Ok(())
    }

    fn write_tptp_domain(&self, out: &mut dyn Write, sort: Sort) -> Result<()> {
        let elements = self.elements.names(sort);
        let (opening, declaration) = if sort == Sort::INDIVIDUAL {
            ('(', String::new())
        } else {
            (
                '&',
                format!(":{}", sort_name(&self.problem.signature, sort)),
            )
        };
        let cases = elements.join(" | X = ");
        write!(out, "\n    {opening} ! [X{declaration}] : (X = {cases})")?;
        for (place, second) in elements.iter().enumerate() {
            for first in &elements[..place] {
                write!(out, "\n    & {first} != {second}")?;
            }
        }
        Ok(())
    }

    fn write_tptp_table(&self, out: &mut dyn Write, symbol: Symbol) -> Result<()> {
        let signature = &self.problem.signature;
        let model = self.model.model();
        for (row, &value) in model.tables[symbol.index()].iter().enumerate() {
            let args = signature[symbol]
                .args
                .iter()
                .zip(model.arguments(signature, symbol, row));
            let args =
                Vec::from_iter(args.map(|(&sort, element)| self.elements.name(sort, element)));
            let mut application = self.printer.name(symbol).into_owned();
            if !args.is_empty() {
                application += &format!("({})", args.join(","));
            }
            match signature[symbol].result {
                Sort::BOOLEAN if value == 1 => write!(out, "\n    & {application}")?,
                Sort::BOOLEAN => write!(out, "\n    & ~ {application}")?,
                sort => write!(
                    out,
                    "\n    & {application} = {}",
                    self.elements.name(sort, value)
                )?,
            }
        }
        Ok(())
    }
}
