//! A finite model as tables, in text and in LaTeX.

use super::NamedModel;
use super::witness::failures;
use crate::output::formula::{Printer, Style, sort_name};
use crate::output::notation::identifier;
use mep_kernel::logic::{Args, Sort, Symbol, Term, Terms};
use std::io::{Result, Write};

/// An array cannot break across pages.
const ROWS_PER_ARRAY: usize = 40;

/// The last argument runs across, and the others down. The first row has the headings.
struct Table<'a> {
    rows: Vec<(String, Vec<&'a str>)>,
}

impl NamedModel<'_> {
    /// Each sort that matters, with its name and its elements.
    fn domains(&self) -> Vec<(String, Vec<&str>)> {
        let signature = &self.problem.signature;
        let is_used = |&sort: &Sort| {
            let mut infos = self.interpreted().map(|symbol| &signature[symbol]);
            sort != Sort::INDIVIDUAL
                || signature.sort_count() == 1
                || self.elements.of(sort).len() > 1
                || infos.any(|info| info.result == sort || info.args.contains(&sort))
        };
        let name = |sort| match (self.printer.style, signature.sort_count()) {
            (Style::Latex, 1) => r"\mathrm{domain}".into(),
            (Style::Latex, _) => identifier(signature.sort_name(sort), "mathsf"),
            (_, 1) => "domain".into(),
            _ => sort_name(signature, sort).into(),
        };
        let sorts = signature.sorts().filter(is_used);
        sorts
            .map(|sort| (name(sort), self.elements.names(sort)))
            .collect()
    }

    /// Its name, or its notation around variables.
    fn title(&self, symbol: Symbol) -> String {
        if !self.printer.has_template(symbol) {
            return self.printer.name(symbol).into();
        }
        let mut terms = Terms::default();
        let arity = self.problem.signature[symbol].args.len() as u32;
        let term = terms.apply(symbol, &Args::from_iter((0..arity).map(Term::variable)));
        let printer = Printer {
            terms: &terms,
            ..self.printer
        };
        printer.show(term).to_string()
    }

    fn value(&self, symbol: Symbol, row: usize) -> &str {
        let value = self.model.model().tables[symbol.index()][row];
        match self.problem.signature[symbol].result {
            Sort::BOOLEAN if value == 1 => self.printer.either("true", r"\top"),
            Sort::BOOLEAN => self.printer.either("false", r"\bot"),
            sort => self.elements.name(sort, value),
        }
    }

    fn constants(&self) -> Vec<String> {
        let is_constant = |&symbol: &Symbol| self.problem.signature[symbol].args.is_empty();
        let equation = |symbol| format!("{} = {}", self.title(symbol), self.value(symbol, 0));
        self.interpreted()
            .filter(is_constant)
            .map(equation)
            .collect()
    }

    /// None for a constant.
    fn table(&self, symbol: Symbol) -> Option<Table<'_>> {
        let model = self.model.model();
        let signature = &self.problem.signature;
        let (&across, down) = signature[symbol].args.split_last()?;
        let width = self.elements.of(across).len();
        let mut rows = vec![(self.title(symbol), self.elements.names(across))];
        for shown in (0..model.rows(signature, symbol)).step_by(width) {
            let mut heading = Vec::new();
            let mut row = 0;
            for (&sort, rank) in down.iter().zip(model.arguments(signature, symbol, shown)) {
                let element = self.elements.of(sort)[rank as usize];
                heading.push(self.elements.name(sort, element));
                row = row * model.size(sort) as usize + element as usize;
            }
            let cell = |&last: &u32| self.value(symbol, row * width + last as usize);
            let cells = self.elements.of(across).iter().map(cell).collect();
            rows.push((heading.join(self.printer.either(" ", r"\ ")), cells));
        }
        Some(Table { rows })
    }

    pub(in crate::output) fn write_text(&self, out: &mut dyn Write) -> Result<()> {
        for (name, elements) in self.domains() {
            writeln!(out, "{name} = {{{}}}", elements.join(", "))?;
        }
        for constant in self.constants() {
            writeln!(out, "{constant}")?;
        }
        for table in self.interpreted().filter_map(|symbol| self.table(symbol)) {
            writeln!(out)?;
            table.write_text(out)?;
        }
        for failure in failures(self) {
            writeln!(out, "\n{}", failure.heading)?;
            for detail in failure.details {
                writeln!(out, "  {detail}")?;
            }
        }
        Ok(())
    }

    pub(in crate::output) fn write_latex(&self, out: &mut dyn Write, heading: &str) -> Result<()> {
        writeln!(out, r"\subsection*{{{heading}}}\begin{{flushleft}}")?;
        for (name, elements) in self.domains() {
            writeln!(out, r"${name} = \{{{}\}}$\par", elements.join(", "))?;
        }
        for constant in self.constants() {
            writeln!(out, r"${constant}$\par")?;
        }
        for table in self.interpreted().filter_map(|symbol| self.table(symbol)) {
            table.write_latex(out)?;
        }
        for failure in failures(self) {
            writeln!(out, r"\medskip {}\par", failure.heading)?;
            for detail in failure.details {
                writeln!(out, r"\quad {detail}\par")?;
            }
        }
        writeln!(out, r"\end{{flushleft}}")
    }
}

impl Table<'_> {
    fn write_text(&self, out: &mut dyn Write) -> Result<()> {
        let headings = self.rows.iter().map(|row| row.0.chars().count());
        let margin = headings.max().unwrap_or(0);
        let cells = self.rows.iter().flat_map(|row| &row.1);
        let width = cells.map(|cell| cell.chars().count()).max().unwrap_or(0);
        let padded =
            |text: &str, width: usize| text.to_owned() + &" ".repeat(width - text.chars().count());
        for (place, (heading, cells)) in self.rows.iter().enumerate() {
            let cells = Vec::from_iter(cells.iter().map(|cell| padded(cell, width)));
            writeln!(
                out,
                "{} | {}",
                padded(heading, margin),
                cells.join(" ").trim_end()
            )?;
            if place == 0 {
                let rule = "-".repeat(cells.len() * (width + 1));
                writeln!(out, "{}+{rule}", "-".repeat(margin + 1))?;
            }
        }
        Ok(())
    }

    fn write_latex(&self, out: &mut dyn Write) -> Result<()> {
        // The braces keep `\\` from taking a `[` or `*` as its own.
        let line = |(heading, cells): &(String, Vec<&str>)| {
            format!(r"{{{heading}}} & {} \\", cells.join(" & "))
        };
        let (top, rows) = self.rows.split_first().expect("a table has its headings");
        for rows in rows.chunks(ROWS_PER_ARRAY) {
            writeln!(
                out,
                r"\medskip$\begin{{array}}{{c|{}}}",
                "c".repeat(top.1.len())
            )?;
            writeln!(out, r"{} \hline", line(top))?;
            for row in rows {
                writeln!(out, "{}", line(row))?;
            }
            writeln!(out, r"\end{{array}}$\par")?;
        }
        Ok(())
    }
}
