//! An interpretation as TFF formulas: the elements of each finite sort, and the values of each symbol.

use super::formula::{Printer, Style, write_declarations};
use super::names::Names;
use hashbrown::{HashMap, HashSet};
use mep_base::deep;
use mep_kernel::check::defined_symbols;
use mep_kernel::logic::{
    Args, FreeVariables, Interpretation, Operator, Origin, Problem, Signature, Sort, Symbol,
    SymbolInfo, Table, Term, TermMap, Terms, Value,
};
use std::io::{Result, Write};

pub(super) fn write(
    out: &mut dyn Write,
    problem: &Problem,
    interpretation: &Interpretation,
) -> Result<()> {
    let mut writer = Writer {
        signature: problem.signature.clone(),
        terms: Terms::default(),
        elements: HashMap::new(),
        parts: Vec::new(),
    };
    let symbols = problem.signature.symbols();
    let mut taken = HashSet::from_iter(symbols.map(|it| problem.signature[it].name.to_string()));
    for (&sort, &size) in &interpretation.sizes {
        writer.add_domain(sort, size, &mut taken);
    }
    let defined = defined_symbols(problem, interpretation);
    for (&symbol, table) in &interpretation.tables {
        let is_whole =
            problem.signature.operator_of(symbol).is_none() && !defined.contains(&symbol);
        writer.add_table(symbol, table, is_whole);
    }
    for &statement in &interpretation.definitions {
        let formula = problem.statements[statement].formula;
        let formula = writer
            .terms
            .import(&problem.terms, formula, &mut TermMap::new());
        let closed = FreeVariables::default().closure(&mut writer.terms, formula);
        writer.parts.push(closed);
    }
    let names = Names::new(&writer.signature, |_| false);
    write_declarations(out, &names, &problem.datatypes)?;
    let printer = Printer {
        terms: &writer.terms,
        names: &names,
        style: Style::Tptp,
    };
    write!(out, "tff(model, interpretation,")?;
    for (place, &part) in writer.parts.iter().enumerate() {
        let opening = if place == 0 { '(' } else { '&' };
        match writer.terms.head(part) {
            Symbol::AND | Symbol::OR | Symbol::IMPLIES | Symbol::IFF => {
                write!(out, "\n    {opening} ({})", printer.show(part))?
            }
            _ => write!(out, "\n    {opening} {}", printer.show(part))?,
        }
    }
    writeln!(out, " )).")
}

struct Writer {
    /// With a constant for each element.
    signature: Signature,
    terms: Terms,
    elements: HashMap<Sort, Vec<Term>>,
    parts: Vec<Term>,
}

impl Writer {
    fn equation(&mut self, sort: Sort, left: Term, right: Term) -> Term {
        self.terms
            .apply(self.signature.equality(sort), &[left, right])
    }

    fn add_domain(&mut self, sort: Sort, size: u32, taken: &mut HashSet<String>) {
        let variable = Term::variable(0);
        let mut elements = Vec::new();
        let mut cases = Vec::new();
        for number in 1..=size {
            let mut name = match sort {
                Sort::INDIVIDUAL => format!("e{number}"),
                _ => format!("{}_{number}", self.signature.sort_name(sort)),
            };
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            let constant = self.signature.declare(SymbolInfo {
                name: name.into(),
                args: [].into(),
                result: sort,
                origin: Origin::Word,
            });
            let element = self.terms.apply(constant, &[]);
            for &earlier in &elements {
                let equal = self.equation(sort, earlier, element);
                self.parts.push(self.terms.not(equal));
            }
            cases.push(self.equation(sort, variable, element));
            elements.push(element);
        }
        let body = self.terms.junction(Symbol::OR, &cases);
        self.parts
            .push(self.terms.quantify(Symbol::FORALL, &[variable], body));
        self.elements.insert(sort, elements);
    }

    /// An operator has only its rows, since it has a fixed meaning at most other places.
    /// Unless the table `is_whole`, only its rows are stated.
    fn add_table(&mut self, symbol: Symbol, table: &Table, is_whole: bool) {
        let sorts = self.signature[symbol].args.clone();
        let variables: Args = (0..sorts.len() as u32).map(Term::variable).collect();
        let mut cases = Vec::new();
        for (args, value) in &table.rows {
            let args = self.values(args, &sorts);
            let row = self.entry(symbol, &args, value);
            self.parts.push(row);
            let tests = (0..args.len()).map(|it| self.equation(sorts[it], variables[it], args[it]));
            let tests: Args = tests.collect();
            cases.push(self.terms.junction(Symbol::AND, &tests));
        }
        let is_settled = variables.is_empty() && !cases.is_empty();
        if is_whole && !is_settled {
            cases.push(self.entry(symbol, &variables, &table.otherwise));
            let body = self.terms.junction(Symbol::OR, &cases);
            self.parts
                .push(self.terms.quantify(Symbol::FORALL, &variables, body));
        }
    }

    fn entry(&mut self, symbol: Symbol, args: &[Term], value: &Value) -> Term {
        let application = self.terms.apply(symbol, args);
        let sort = self.signature[symbol].result;
        match value {
            Value::Truth(true) => application,
            Value::Truth(false) => self.terms.not(application),
            _ => {
                let value = self.value(value, sort);
                self.equation(sort, application, value)
            }
        }
    }

    fn values(&mut self, values: &[Value], sorts: &[Sort]) -> Args {
        let value = |(value, &sort)| self.value(value, sort);
        values.iter().zip(sorts).map(value).collect()
    }

    fn value(&mut self, value: &Value, sort: Sort) -> Term {
        deep(|| match value {
            Value::Truth(truth) => self.terms.truth(*truth),
            Value::Number(number) => {
                let kind = self.signature.number_kind(sort);
                self.terms
                    .numeral(kind.expect("the kernel has seen the sort"), number)
            }
            Value::Element(element) => self.elements[&sort][*element as usize],
            Value::Constructed(constructor, args) => {
                let args = self.values(args, &self.signature[*constructor].args.clone());
                self.terms.apply(*constructor, &args)
            }
            Value::Array(rows, rest) => {
                let [constant, store] = [Operator::ConstantArray, Operator::Store]
                    .map(|it| self.signature.operator(it, sort).expect("arrays have it"));
                let sorts = self.signature[store].args.clone();
                let rest = self.value(rest, sorts[2]);
                let mut array = self.terms.apply(constant, &[rest]);
                for (place, content) in rows {
                    let args = [
                        array,
                        self.value(place, sorts[1]),
                        self.value(content, sorts[2]),
                    ];
                    array = self.terms.apply(store, &args);
                }
                array
            }
        })
    }
}
