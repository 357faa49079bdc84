//! Terms and formulas in TPTP's syntax, or as mathematics.

mod dialect;
mod layout;
mod operators;
mod templates;

pub(super) use layout::Binding;
pub(super) use operators::tptp_name;

use super::names::{Names, variable, word};
use super::notation::{escape, identifier};
use hashbrown::HashSet;
use layout::Room;
use mep_base::deep;
use mep_kernel::logic::{
    Datatype, Dialect, FreeVariables, Origin, Signature, Sort, Symbol, Term, Terms, VariableSorts,
};
use std::borrow::Cow;
use std::fmt::{Display, Formatter, Result};
use std::io::Write;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Tptp,
    /// TPTP's, but with lists, numbers and arithmetic as LOP's users write them. Or else Prover9's, for its input.
    Text,
    Latex,
}

#[derive(Clone, Copy)]
pub(super) struct Printer<'a> {
    pub terms: &'a Terms,
    pub names: &'a Names<'a>,
    pub style: Style,
}

pub(super) struct Shown<'a> {
    printer: Printer<'a>,
    term: Term,
    sorts: VariableSorts,
    /// The names of the first variables.
    variables: Vec<&'a str>,
    /// Variables to quantify over the whole.
    closure: Vec<Term>,
}

impl<'a> Printer<'a> {
    pub fn show(self, term: Term) -> Shown<'a> {
        self.show_with(term, "")
    }

    /// With the variables named as in [`Statement::variables`](mep_kernel::logic::Statement::variables).
    pub fn show_with(self, term: Term, variables: &'a str) -> Shown<'a> {
        let sorts = self.terms.variable_sorts(self.names.signature, [term]);
        Shown {
            printer: self,
            term,
            sorts,
            variables: variables.split_terminator(',').collect(),
            closure: Vec::new(),
        }
    }

    /// The language that a formula needs, and the formula as that wants it.
    pub fn statement(self, formula: Term, may_be_clause: bool) -> (&'static str, Shown<'a>) {
        let is_sorted = self.names.signature.sort_count() > 1;
        if may_be_clause && !is_sorted && self.terms.as_clause(formula).is_some() {
            return ("cnf", self.show(formula));
        }
        let closure = FreeVariables::default().of(self.terms, formula).to_vec();
        (
            if is_sorted { "tff" } else { "fof" },
            Shown {
                closure,
                ..self.show(formula)
            },
        )
    }

    pub fn either(self, text: &'static str, latex: &'static str) -> &'static str {
        if matches!(self.style, Style::Latex) {
            latex
        } else {
            text
        }
    }

    /// None in TPTP.
    fn dialect(self) -> Option<&'a Dialect> {
        let dialect = self.names.signature.dialect();
        dialect.filter(|_| self.style != Style::Tptp)
    }

    /// A symbol by itself.
    pub fn name(self, symbol: Symbol) -> Cow<'a, str> {
        let name = self.names.plain(symbol);
        let info = &self.names.signature[symbol];
        let is_bare = matches!(info.origin, Origin::BuiltIn | Origin::Wildcard)
            || info.origin == Origin::Word && info.args.is_empty() && name.parse::<i128>().is_ok();
        match self.style {
            Style::Latex if info.origin == Origin::DistinctObject => {
                format!(r"\mbox{{``{}''}}", escape(name)).into()
            }
            Style::Latex => match self.dialect().and_then(|_| dialect::latex_sign(name)) {
                Some(sign) => format!("{{{sign}}}").into(),
                None => identifier(name, "mathsf").into(),
            },
            Style::Text if self.dialect().is_some() => name.replace(char::is_control, " ").into(),
            Style::Text if is_bare => name.into(),
            Style::Text => self.names.text(symbol),
            Style::Tptp => self.names.tptp(symbol),
        }
    }

    /// The name of a variable that has none from the input.
    fn usual_variable(self, number: usize) -> Cow<'static, str> {
        match self.dialect() {
            Some(dialect) if !dialect.has_capital_variables => dialect::variable(number),
            _ => variable(number),
        }
    }
}

impl Display for Shown<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        if self.closure.is_empty() {
            self.whole(f, self.term)
        } else {
            self.quantified(f, Symbol::FORALL, &self.closure, self.term)
        }
    }
}

impl Shown<'_> {
    fn whole(&self, f: &mut Formatter, term: Term) -> Result {
        let (
            printer,
            Printer {
                terms,
                names,
                style,
            },
        ) = (self.printer, self.printer);
        if term.is_variable() {
            let name = self
                .variables
                .get(term.index())
                .map_or_else(|| printer.usual_variable(term.index()), |&name| name.into());
            return f.write_str(&if matches!(style, Style::Latex) {
                identifier(&name, "mathit")
            } else {
                name.replace(char::is_control, " ")
            });
        }
        if let Some(layout) = printer.layout(term) {
            return deep(|| self.laid_out(f, &layout));
        }
        let head = terms.head(term);
        let args = terms.args(term);
        deep(|| match head {
            Symbol::AND if args.is_empty() => f.write_str(printer.either("$true", r"\top ")),
            Symbol::OR if args.is_empty() => f.write_str(printer.either("$false", r"\bot ")),
            Symbol::NOT => match terms.sides(args[0]) {
                Some(sides) => self.list(f, &sides, printer.either(" != ", r" \neq "), Self::side),
                None if printer.has_template(terms.head(args[0])) => f
                    .write_str(printer.either("~ ", r"\neg "))
                    .and_then(|()| self.operand(f, args[0], Room::TIGHT)),
                None if self.is_denied_infix(args[0]) => f
                    .write_str(printer.either("~ ", r"\neg "))
                    .and_then(|()| self.bracketed(f, args[0], true)),
                None => f
                    .write_str(printer.either("~ ", r"\neg "))
                    .and_then(|()| self.unit(f, args[0])),
            },
            Symbol::FORALL | Symbol::EXISTS => {
                self.quantified(f, head, terms.binder(term).0, terms.binder(term).1)
            }
            Symbol::AND => self.list(f, args, printer.either(" & ", r" \land "), Self::unit),
            Symbol::OR => self.list(f, args, printer.either(" | ", r" \lor "), Self::unit),
            Symbol::IMPLIES => self.list(
                f,
                args,
                printer.either(" => ", r" \rightarrow "),
                Self::unit,
            ),
            Symbol::IFF => self.list(
                f,
                args,
                printer.either(" <=> ", r" \leftrightarrow "),
                Self::unit,
            ),
            _ if head.is_equality() => self.list(f, args, " = ", Self::side),
            _ if !matches!(style, Style::Tptp) && names.signature[head].origin == Origin::List => {
                self.lop_list(f, term)
            }
            _ => self.application(f, term),
        })
    }

    fn application(&self, f: &mut Formatter, term: Term) -> Result {
        let terms = self.printer.terms;
        let args = terms.args(term);
        f.write_str(&self.printer.name(terms.head(term)))?;
        if args.is_empty() {
            return Ok(());
        }
        f.write_str("(")?;
        self.list(
            f,
            args,
            self.printer.either(",", ",\\allowbreak\n"),
            Self::whole,
        )?;
        f.write_str(")")
    }

    fn bracketed(&self, f: &mut Formatter, term: Term, needs_brackets: bool) -> Result {
        f.write_str(if needs_brackets { "(" } else { "" })?;
        self.whole(f, term)?;
        f.write_str(if needs_brackets { ")" } else { "" })
    }

    /// A side of an equation.
    fn side(&self, f: &mut Formatter, term: Term) -> Result {
        self.operand(f, term, Room::SIDE)
    }

    /// A formula, in brackets if it has a binary connective at its top.
    fn unit(&self, f: &mut Formatter, formula: Term) -> Result {
        let head = self.printer.terms.head(formula);
        let args = self.printer.terms.args(formula);
        self.bracketed(
            f,
            formula,
            head.is_connective()
                && !head.is_quantifier()
                && head != Symbol::NOT
                && !args.is_empty(),
        )
    }

    fn list(
        &self,
        f: &mut Formatter,
        items: &[Term],
        separator: &str,
        write: fn(&Self, &mut Formatter, Term) -> Result,
    ) -> Result {
        items.iter().enumerate().try_for_each(|(place, &item)| {
            f.write_str(if place == 0 { "" } else { separator })
                .and_then(|()| write(self, f, item))
        })
    }

    fn quantified(
        &self,
        f: &mut Formatter,
        quantifier: Symbol,
        variables: &[Term],
        body: Term,
    ) -> Result {
        let printer = self.printer;
        f.write_str(if quantifier == Symbol::FORALL {
            printer.either("! [", r"\forall ")
        } else {
            printer.either("? [", r"\exists ")
        })?;
        self.list(f, variables, ",", Self::declaration)?;
        f.write_str(printer.either("] : ", r".\, "))?;
        self.unit(f, body)
    }

    fn declaration(&self, f: &mut Formatter, variable: Term) -> Result {
        self.whole(f, variable)?;
        match (self.sorts.of(variable), self.printer.style) {
            (Sort::INDIVIDUAL, _) => Ok(()),
            (sort, Style::Latex) => {
                write!(
                    f,
                    "{{:}}{}",
                    identifier(self.printer.names.signature.sort_name(sort), "mathsf")
                )
            }
            (sort, Style::Text) if self.printer.names.has_theories => {
                let name = self.printer.names.signature.sort_name(sort);
                write!(f, ":{}", name.replace(char::is_control, " "))
            }
            (sort, _) => write!(f, ":{}", sort_name(self.printer.names.signature, sort)),
        }
    }

    fn lop_list(&self, f: &mut Formatter, mut rest: Term) -> Result {
        let Printer { terms, names, .. } = self.printer;
        let mut elements = Vec::new();
        let is_list = |term: Term| {
            !term.is_variable() && names.signature[terms.head(term)].origin == Origin::List
        };
        while let Some(&[first, others]) = is_list(rest).then(|| terms.args(rest)) {
            elements.push(first);
            rest = others;
        }
        f.write_str("[")?;
        self.list(
            f,
            &elements,
            self.printer.either(",", ",\\allowbreak\n"),
            Self::whole,
        )?;
        if !is_list(rest) {
            f.write_str(self.printer.dialect().map_or("|", |_| ":"))?;
            self.whole(f, rest)?;
        }
        f.write_str("]")
    }
}

pub(super) fn sort_name(signature: &Signature, sort: Sort) -> Cow<'_, str> {
    if matches!(sort, Sort::INDIVIDUAL | Sort::BOOLEAN) {
        signature.sort_name(sort).into()
    } else if let Some(kind) = signature.number_kind(sort) {
        ["$int", "$rat", "$real"][kind as usize].into()
    } else {
        word(signature.sort_name(sort))
    }
}

/// For a sorted problem: the declarations of its sorts, and of the symbols that have a name.
pub(super) fn write_declarations(
    out: &mut dyn Write,
    names: &Names,
    datatypes: &[Datatype],
) -> std::io::Result<()> {
    let signature = names.signature;
    let is_own = |&sort: &Sort| signature.number_kind(sort).is_none();
    for sort in signature.sorts().skip(1).filter(is_own) {
        let is_datatype = datatypes.iter().any(|datatype| datatype.sort == sort);
        let role = if is_datatype { "type-datatype" } else { "type" };
        writeln!(
            out,
            "tff(sort_{}, {role}, {}: $tType).",
            sort.index(),
            sort_name(signature, sort)
        )?;
    }
    let is_declared = |&symbol: &Symbol| {
        let needs_type = matches!(
            signature[symbol].origin,
            Origin::Word | Origin::Subsort | Origin::Skolem | Origin::Definition | Origin::Subterm
        ) || signature[symbol].origin == Origin::DistinctObject
            && signature[symbol].result != Sort::INDIVIDUAL
            || signature[symbol].origin.is_theory() && names.built_in(symbol).is_none();
        signature.sort_count() > 1 && needs_type && !names.plain(symbol).is_empty()
    };
    let constructors: HashSet<&Symbol> = datatypes
        .iter()
        .flat_map(|datatype| &datatype.constructors)
        .collect();
    for symbol in signature.symbols().filter(is_declared) {
        let args: Vec<_> = signature[symbol]
            .args
            .iter()
            .map(|&sort| sort_name(signature, sort))
            .collect();
        let domain = match &args[..] {
            [] => String::new(),
            [only] => format!("{only} > "),
            several => format!("({}) > ", several.join(" * ")),
        };
        let role = if constructors.contains(&symbol) {
            "type-datatype_constructor"
        } else {
            "type"
        };
        writeln!(
            out,
            "tff(type_{}, {role}, {}: {domain}{}).",
            symbol.index(),
            names.tptp(symbol),
            sort_name(signature, signature[symbol].result)
        )?;
    }
    Ok(())
}
