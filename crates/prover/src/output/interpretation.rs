//! Interpretations and values in SMT-LIB.

use crate::input::smtlib::quoted;
use mep_base::deep;
use mep_kernel::check::{Valuation, defined_symbols};
use mep_kernel::logic::{
    Format, Interpretation, Number, NumberKind, Operator, Problem, Sort, SortKind, Symbol, Table,
    Term, Value,
};
use std::io::{Result, Write};

/// One `define-fun` for each of the problem's own symbols. What an operator or a definition leaves open follows under
/// its name with an `@`, such as `@div` for division by zero.
///
/// Bit-vectors and the like have no true values, so their symbols are left out.
pub fn write_definitions(
    out: &mut dyn Write,
    problem: &Problem,
    interpretation: &Interpretation,
) -> Result<()> {
    let signature = &problem.signature;
    let printer = Printer { problem };
    for (&sort, &size) in &interpretation.sizes {
        let is_used = |symbol: &Symbol| printer.sorts(*symbol).any(|own| own == sort);
        let is_shown = sort != Sort::INDIVIDUAL || interpretation.tables.keys().any(is_used);
        if is_shown && signature.sort_kind(sort) == SortKind::Plain {
            let name = printer.sort(sort).replace(char::is_control, " ");
            let noun = if size == 1 { "element" } else { "elements" };
            writeln!(out, "; {name} has {size} {noun}")?;
        }
    }
    let defined = defined_symbols(problem, interpretation);
    if !defined.is_empty() {
        writeln!(
            out,
            "; The functions that the problem defines have the values that their definitions compute."
        )?;
    }
    let mut tables = Vec::from_iter(&interpretation.tables);
    tables.sort_by_key(|(symbol, _)| signature.operator_of(**symbol).is_some());
    for (&symbol, table) in tables {
        let has_meaning = signature.operator_of(symbol).is_some() || defined.contains(&symbol);
        let name = match has_meaning {
            _ if printer.sorts(symbol).any(|sort| printer.is_opaque(sort)) => continue,
            true if table.rows.is_empty() => continue,
            true => format!("@{}", signature[symbol].name),
            false => signature[symbol].name.to_string(),
        };
        printer.write_definition(out, &name, symbol, table)?;
    }
    Ok(())
}

/// The value of each closed term or formula, or else why one cannot be computed.
pub fn written_values(
    problem: &Problem,
    interpretation: &Interpretation,
    terms: &[Term],
) -> std::result::Result<Vec<String>, &'static str> {
    let printer = Printer { problem };
    let mut valuation = Valuation::new(problem, interpretation)?;
    let written = |&term: &Term| {
        let value = valuation.value(term)?;
        let sort = problem.signature[problem.terms.head(term)].result;
        match printer.is_opaque(sort) {
            true => Err("the term is of a theory that mep does not know"),
            false => Ok(printer.value(&value, sort)),
        }
    };
    terms.iter().map(written).collect()
}

struct Printer<'a> {
    problem: &'a Problem,
}

impl Printer<'_> {
    fn sorts(&self, symbol: Symbol) -> impl Iterator<Item = Sort> {
        let info = &self.problem.signature[symbol];
        info.args.iter().copied().chain([info.result])
    }

    /// Whether a value of the sort can hold one of an opaque sort.
    fn is_opaque(&self, sort: Sort) -> bool {
        let signature = &self.problem.signature;
        let mut reached = indexmap::IndexSet::from([sort]);
        let mut done = 0;
        while let Some(&sort) = reached.get_index(done) {
            done += 1;
            match signature.sort_kind(sort) {
                SortKind::Opaque => return true,
                SortKind::Array { index, element } => reached.extend([index, element]),
                _ => {
                    for &constructor in self.problem.constructors(sort).unwrap_or_default() {
                        reached.extend(signature[constructor].args.iter().copied());
                    }
                }
            }
        }
        false
    }

    fn sort(&self, sort: Sort) -> String {
        let signature = &self.problem.signature;
        match signature.sort_kind(sort) {
            _ if sort == Sort::BOOLEAN => "Bool".into(),
            // That reader names a sort by its text.
            _ if self.problem.format == Format::Smtlib => signature.sort_name(sort).into(),
            SortKind::Array { index, element } => {
                format!("(Array {} {})", self.sort(index), self.sort(element))
            }
            _ => name(signature.sort_name(sort)),
        }
    }

    /// No constructor starts with it. Why3 takes any name with an `@` for an element.
    fn parameter_stem(&self) -> String {
        let datatypes = self.problem.datatypes.iter();
        let constructors = datatypes.flat_map(|datatype| &datatype.constructors);
        let names = constructors.map(|&constructor| &self.problem.signature[constructor].name);
        let mut stem = String::from("x");
        while names.clone().any(|name| name.starts_with(&stem)) {
            stem.push('_');
        }
        stem
    }

    fn write_definition(
        &self,
        out: &mut dyn Write,
        own_name: &str,
        symbol: Symbol,
        table: &Table,
    ) -> Result<()> {
        let info = &self.problem.signature[symbol];
        let stem = self.parameter_stem();
        let parameters = (1..).zip(&info.args);
        let parameters =
            parameters.map(|(place, &sort)| format!("({stem}{place} {})", self.sort(sort)));
        write!(
            out,
            "(define-fun {} ({}) {}",
            name(own_name),
            Vec::from_iter(parameters).join(" "),
            self.sort(info.result)
        )?;
        for (args, value) in &table.rows {
            let tests = (1..).zip(args.iter().zip(&info.args));
            let tests = tests.map(|(place, (arg, &sort))| {
                format!("(= {stem}{place} {})", self.value(arg, sort))
            });
            let test = match &Vec::from_iter(tests)[..] {
                [] => "true".into(),
                [only] => only.clone(),
                several => format!("(and {})", several.join(" ")),
            };
            write!(out, "\n  (ite {test} {}", self.value(value, info.result))?;
        }
        let gap = if table.rows.is_empty() { " " } else { "\n  " };
        let otherwise = self.value(&table.otherwise, info.result);
        writeln!(out, "{gap}{otherwise}{})", ")".repeat(table.rows.len()))
    }

    fn value(&self, value: &Value, sort: Sort) -> String {
        let signature = &self.problem.signature;
        deep(|| match (value, signature.sort_kind(sort)) {
            (Value::Truth(truth), _) => truth.to_string(),
            (Value::Number(value), kind) => number(value, kind),
            (Value::Element(element), _) => {
                // Why3 looks for the sort between two underscores.
                let own = name(&format!("@element_{}_{element}", signature.sort_name(sort)));
                format!("(as {own} {})", self.sort(sort))
            }
            (Value::Constructed(constructor, args), _) => {
                let info = &signature[*constructor];
                let mut text = name(&info.name);
                // The arguments need not settle the parameters of a sort.
                if self.sort(sort).starts_with('(') {
                    text = format!("(as {text} {})", self.sort(sort));
                }
                for (arg, &part) in args.iter().zip(&info.args) {
                    text += " ";
                    text += &self.value(arg, part);
                }
                if args.is_empty() {
                    text
                } else {
                    format!("({text})")
                }
            }
            (Value::Array(rows, rest), _) => {
                let store = signature.operator(Operator::Store, sort);
                let sorts = &signature[store.expect("the sort is one of arrays")].args;
                let rest = self.value(rest, sorts[2]);
                let mut text = "(store ".repeat(rows.len());
                text += &format!("((as const {}) {rest})", self.sort(sort));
                for (place, content) in rows {
                    let place = self.value(place, sorts[1]);
                    text += &format!(" {place} {})", self.value(content, sorts[2]));
                }
                text
            }
        })
    }
}

/// No symbol of SMT-LIB can hold a bar.
fn name(text: &str) -> String {
    quoted(&text.replace('|', "!")).into()
}

fn number(value: &Number, kind: SortKind) -> String {
    if *value < Number::ZERO {
        format!("(- {})", number(&-value, kind))
    } else if kind == SortKind::Number(NumberKind::Integer) {
        value.to_string()
    } else if value.is_int() {
        format!("{value}.0")
    } else {
        format!("(/ {}.0 {}.0)", value.numerator(), value.denominator())
    }
}
