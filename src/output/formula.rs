//! Terms and formulas in TPTP's syntax.

use super::names::{Names, variable, word};
use crate::logic::{FreeVariables, Origin, Signature, Sort, Symbol, Term, Terms, VariableSorts, deep};
use std::fmt::{Display, Formatter, Result};
use std::io::Write;

#[derive(Clone, Copy)]
pub(super) struct Printer<'a> {
    pub terms: &'a Terms,
    pub names: &'a Names<'a>,
    /// Writes LOP's lists and numbers as its users do, which TPTP does not allow.
    pub is_informal: bool,
}

pub(super) struct Shown<'a> {
    printer: Printer<'a>,
    term: Term,
    sorts: VariableSorts,
    /// Variables to quantify over the whole.
    closure: Vec<Term>,
}

impl<'a> Printer<'a> {
    pub fn show(self, term: Term) -> Shown<'a> {
        Shown {
            printer: self,
            term,
            sorts: self.terms.variable_sorts(self.names.signature, [term]),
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
        (if is_sorted { "tff" } else { "fof" }, Shown { closure, ..self.show(formula) })
    }
}

impl Display for Shown<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        if self.closure.is_empty() {
            self.whole(f, self.term)
        } else {
            self.quantified(f, "!", &self.closure, self.term)
        }
    }
}

impl Shown<'_> {
    fn whole(&self, f: &mut Formatter, term: Term) -> Result {
        if term.is_variable() {
            return f.write_str(&variable(term.index()));
        }
        let Printer { terms, names, is_informal } = self.printer;
        let (head, args) = (terms.head(term), terms.args(term));
        deep(|| match head {
            Symbol::AND | Symbol::OR if args.is_empty() => {
                f.write_str(if head == Symbol::AND { "$true" } else { "$false" })
            }
            Symbol::NOT => match terms.sides(args[0]) {
                Some(sides) => self.list(f, &sides, " != ", Self::whole),
                None => f.write_str("~ ").and_then(|()| self.unit(f, args[0])),
            },
            Symbol::FORALL | Symbol::EXISTS => {
                self.quantified(f, names.plain(head), terms.binder(term).0, terms.binder(term).1)
            }
            _ if head.is_connective() => self.list(f, args, &format!(" {} ", names.plain(head)), Self::unit),
            _ if head.is_equality() => self.list(f, args, " = ", Self::whole),
            _ if is_informal && names.signature[head].origin == Origin::List => self.lop_list(f, term),
            _ if is_informal
                && args.is_empty()
                && names.signature[head].origin == Origin::Word
                && names.plain(head).parse::<i128>().is_ok() =>
            {
                f.write_str(names.plain(head))
            }
            _ if args.is_empty() => f.write_str(&names.tptp(head)),
            _ => write!(f, "{}(", names.tptp(head))
                .and_then(|()| self.list(f, args, ",", Self::whole))
                .and_then(|()| f.write_str(")")),
        })
    }

    /// A formula, in brackets if it has a binary connective at its top.
    fn unit(&self, f: &mut Formatter, formula: Term) -> Result {
        let (head, args) = (self.printer.terms.head(formula), self.printer.terms.args(formula));
        if !head.is_connective() || head.is_quantifier() || head == Symbol::NOT || args.is_empty() {
            return self.whole(f, formula);
        }
        f.write_str("(")?;
        self.whole(f, formula)?;
        f.write_str(")")
    }

    fn list(
        &self,
        f: &mut Formatter,
        items: &[Term],
        separator: &str,
        write: fn(&Self, &mut Formatter, Term) -> Result,
    ) -> Result {
        items.iter().enumerate().try_for_each(|(place, &item)| {
            f.write_str(if place == 0 { "" } else { separator }).and_then(|()| write(self, f, item))
        })
    }

    fn quantified(&self, f: &mut Formatter, quantifier: &str, variables: &[Term], body: Term) -> Result {
        write!(f, "{quantifier} [")?;
        self.list(f, variables, ",", Self::declaration)?;
        f.write_str("] : ")?;
        self.unit(f, body)
    }

    fn declaration(&self, f: &mut Formatter, variable: Term) -> Result {
        self.whole(f, variable)?;
        match self.sorts.of(variable) {
            Sort::INDIVIDUAL => Ok(()),
            sort => write!(f, ":{}", sort_name(self.printer.names.signature, sort)),
        }
    }

    fn lop_list(&self, f: &mut Formatter, mut rest: Term) -> Result {
        let Printer { terms, names, .. } = self.printer;
        let (mut elements, is_list) =
            (Vec::new(), |term: Term| !term.is_variable() && names.signature[terms.head(term)].origin == Origin::List);
        while let Some(&[first, others]) = is_list(rest).then(|| terms.args(rest)) {
            elements.push(first);
            rest = others;
        }
        f.write_str("[")?;
        self.list(f, &elements, ",", Self::whole)?;
        if !is_list(rest) {
            f.write_str("|")?;
            self.whole(f, rest)?;
        }
        f.write_str("]")
    }
}

pub(super) fn sort_name(signature: &Signature, sort: Sort) -> std::borrow::Cow<'_, str> {
    if matches!(sort, Sort::INDIVIDUAL | Sort::BOOLEAN) {
        signature.sort_name(sort).into()
    } else {
        word(signature.sort_name(sort))
    }
}

/// For a sorted problem: the declarations of its sorts, and of the symbols that have a name.
pub(super) fn write_declarations(out: &mut dyn Write, names: &Names) -> std::io::Result<()> {
    let signature = names.signature;
    for sort in signature.sorts().skip(1) {
        writeln!(out, "tff(sort_{}, type, {}: $tType).", sort.index(), sort_name(signature, sort))?;
    }
    let is_declared = |&symbol: &Symbol| {
        let needs_type =
            matches!(signature[symbol].origin, Origin::Word | Origin::Subsort | Origin::Skolem | Origin::Definition);
        signature.sort_count() > 1 && needs_type && !names.plain(symbol).is_empty()
    };
    for symbol in signature.symbols().filter(is_declared) {
        let args: Vec<_> = signature[symbol].args.iter().map(|&sort| sort_name(signature, sort)).collect();
        let domain = match &args[..] {
            [] => String::new(),
            [only] => format!("{only} > "),
            several => format!("({}) > ", several.join(" * ")),
        };
        writeln!(
            out,
            "tff(type_{}, type, {}: {domain}{}).",
            symbol.index(),
            names.tptp(symbol),
            sort_name(signature, signature[symbol].result)
        )?;
    }
    Ok(())
}
