//! An argument in words. The same sentences serve plain text and LaTeX.

use super::argument::{Argument, Citation, Line, Meaning, Move, Purpose};
use super::formula::{Printer, Style};
use super::notation::escape;
use super::sum::Sum;
use mep_kernel::check::Relation;
use mep_kernel::logic::{Axiom, Role, Statement, Term};
use std::io::{Result, Write};

/// One entry of a list.
pub(super) struct Entry {
    pub label: String,
    pub text: String,
    pub reason: String,
    pub chain: Vec<Link>,
}

/// A term of a chain of equations, or a comparison of a sum.
pub(super) struct Link {
    /// What joins it to the one before.
    sign: &'static str,
    text: String,
    reason: String,
}

fn axiom_reason(axiom: Axiom) -> &'static str {
    match axiom {
        Axiom::Trichotomy => "by trichotomy",
        Axiom::Sign => "by the sign of a product",
        Axiom::Division => "by the meaning of division",
        Axiom::Remainder => "by the range of a remainder",
        Axiom::Floor => "by the meaning of rounding down",
        Axiom::ReadOverWrite => "by reading over a write",
        Axiom::Extensionality => "as arrays are extensional",
        Axiom::ConstantArray => "as the array is constant",
        Axiom::Selector => "as a selector undoes its constructor",
    }
}

pub(super) struct Prose<'a> {
    pub argument: &'a Argument<'a>,
    pub printer: Printer<'a>,
}

impl Prose<'_> {
    fn words(&self, text: &str) -> String {
        if matches!(self.printer.style, Style::Latex) {
            escape(text)
        } else {
            text.replace(char::is_control, " ")
        }
    }

    fn math(&self, term: Term, source: Option<&Statement>) -> String {
        let shown = self
            .printer
            .show_with(term, source.map_or("", |statement| &statement.variables));
        if matches!(self.printer.style, Style::Latex) {
            format!("${shown}$")
        } else {
            shown.to_string()
        }
    }

    fn cite(&self, citations: &[Citation]) -> String {
        let cite = |citation: &Citation| match *citation {
            Citation::Given(given) if self.argument.given[given].0.role == Role::Conjecture => {
                "the supposition".into()
            }
            Citation::Given(given) => self.words(&self.argument.given[given].0.name),
            Citation::Definition(symbol) => format!(
                "the meaning of {}",
                self.words(self.printer.names.plain(symbol))
            ),
            Citation::Line(line) => (line + 1).to_string(),
            Citation::Supposition => "the supposition".into(),
            Citation::Equality => "logic".into(),
            Citation::Evaluation => "evaluation".into(),
            Citation::Arithmetic => "arithmetic".into(),
            Citation::Rounding => "rounded, in integers".into(),
        };
        Vec::from_iter(citations.iter().map(cite)).join(", ")
    }

    pub fn statement(&self, (statement, formula): (&Statement, Term)) -> Entry {
        Entry {
            label: self.words(&statement.name),
            text: self.math(formula, Some(statement)),
            reason: String::new(),
            chain: Vec::new(),
        }
    }

    pub fn line(&self, number: usize, line: &Line) -> Entry {
        let cases =
            Vec::from_iter(line.cases.iter().map(|&case| self.math(case, None))).join(" and ");
        let claim = line.claim.map(|claim| {
            format!(
                "{}{}",
                if line.kind == Move::Split {
                    "There are cases: "
                } else {
                    ""
                },
                self.math(claim, None)
            )
        });
        let text = match (claim, cases.is_empty()) {
            (Some(claim), true) => claim,
            (Some(claim), false) => format!("In case {cases}: {claim}"),
            (None, true) => "Contradiction".into(),
            (None, false) => format!("Case {cases} is impossible"),
        };
        let reason = match line.kind {
            Move::DistinctObjects => "as distinct objects".into(),
            Move::Law(law) => format!("as constructors are {}", law.name()),
            Move::Axiom(axiom) => axiom_reason(axiom).into(),
            _ if line.sum.is_some() => "by arithmetic, since otherwise".into(),
            Move::Claim => "to be shown; suppose that it is false".into(),
            Move::Induction(variable) => {
                format!(
                    "by induction on {}, with the cases {}",
                    self.math(variable, None),
                    self.cite(&line.citations)
                )
            }
            Move::Inference | Move::Split => format!("by {}", self.cite(&line.citations)),
        };
        let link = |(term, citations): &(Term, Vec<Citation>)| Link {
            sign: if citations.is_empty() { "" } else { "=" },
            text: self.math(*term, None),
            reason: self.cite(citations),
        };
        let mut chain: Vec<Link> = line.chain.iter().map(link).collect();
        if let Some(sum) = &line.sum {
            self.add_up(&mut chain, sum);
        }
        Entry {
            label: format!("{}.", number + 1),
            text,
            reason,
            chain,
        }
    }

    fn add_up(&self, comparisons: &mut Vec<Link>, sum: &Sum) {
        let either = |text, latex| self.printer.either(text, latex);
        for (place, (link, coefficient)) in
            comparisons.iter_mut().zip(&sum.coefficients).enumerate()
        {
            link.sign = if place == 0 { "" } else { "+" };
            link.text = format!("({})", link.text);
            if !coefficient.is_one() {
                link.text = format!("{coefficient} {} {}", either("*", r"$\cdot$"), link.text);
            }
        }
        let relation = match sum.relation {
            Relation::Equal => "=",
            Relation::Unequal => either("!=", r"\neq"),
            Relation::AtLeast => either("<=", r"\leq"),
            Relation::Above => "<",
        };
        let dollar = either("", "$");
        comparisons.push(Link {
            sign: "",
            text: format!("would give {dollar}0 {relation} {}{dollar}", sum.total),
            reason: String::new(),
        });
    }

    /// None unless the line begins a part of the argument.
    fn heading(&self, line: &Line) -> Option<String> {
        Some(match (line.purpose, line.kind) {
            (
                Some(Purpose::Case {
                    induction,
                    variable,
                    pattern,
                    has_hypothesis,
                }),
                _,
            ) => format!(
                "{} {} = {} of the induction at {}",
                if has_hypothesis {
                    "Step case"
                } else {
                    "Base case"
                },
                self.math(variable, None),
                self.math(pattern, None),
                induction + 1
            ),
            (Some(Purpose::Lemma(index)), _) => {
                format!(
                    "Lemma {}",
                    self.words(&self.argument.problem.statements[index].name)
                )
            }
            (Some(Purpose::Main), _) => self.main_heading(),
            (None, Move::Claim) => "Lemma".into(),
            (None, Move::Induction(_)) => "Induction".into(),
            _ => return None,
        })
    }

    fn main_heading(&self) -> String {
        if self.argument.conjecture().is_some() {
            "Suppose that the claim is false. Then"
        } else {
            "These contradict each other"
        }
        .into()
    }

    /// Each section's heading and entries. Empty ones are left out.
    pub fn sections(&self) -> Vec<(String, Vec<Entry>)> {
        let argument = self.argument;
        let assumptions = argument
            .given
            .iter()
            .copied()
            .filter(|(statement, _)| statement.role != Role::Conjecture);
        let new_names = argument.new_names.iter().map(|new| {
            let name = self.math(new.name, new.source);
            let math = |term| self.math(term, new.source);
            let text = match new.meaning {
                Meaning::Body(body) => format!("{name} stands for {}", math(body)),
                Meaning::Counterexample(variable, line) => {
                    format!(
                        "{name} is the value of {} in a counterexample to {}",
                        math(variable),
                        line + 1
                    )
                }
                Meaning::Witness(variable, formula) => {
                    format!(
                        "{name} is a value for {} in {}",
                        math(variable),
                        math(formula)
                    )
                }
            };
            Entry {
                label: String::new(),
                text,
                reason: new
                    .source
                    .map(|source| format!("from {}", self.words(&source.name)))
                    .unwrap_or_default(),
                chain: Vec::new(),
            }
        });
        let mut sections = vec![
            (
                "Claim".into(),
                argument
                    .conjecture()
                    .into_iter()
                    .map(|conjecture| self.statement(conjecture))
                    .collect(),
            ),
            (
                "Assumptions used".into(),
                assumptions
                    .map(|assumption| self.statement(assumption))
                    .collect(),
            ),
            ("New names".into(), new_names.collect()),
        ];
        let has_axioms = (argument.lines.iter()).any(|line| matches!(line.kind, Move::Axiom(_)));
        let starts_with_laws = argument
            .lines
            .first()
            .is_some_and(|line| matches!(line.kind, Move::Law(_)));
        let mut part = (
            if has_axioms {
                "Laws of the theories".into()
            } else if starts_with_laws {
                "Laws of the datatypes".into()
            } else {
                self.main_heading()
            },
            Vec::new(),
        );
        for (number, line) in argument.lines.iter().enumerate() {
            sections.extend(
                self.heading(line)
                    .map(|heading| std::mem::replace(&mut part, (heading, Vec::new()))),
            );
            part.1.push(self.line(number, line));
        }
        sections.push(part);
        sections.retain(|section| !section.1.is_empty());
        sections
    }

    pub fn write_text(&self, out: &mut dyn Write) -> Result<()> {
        /// Reasons line up in a column after the texts that are no longer than this.
        const ALIGNED: usize = 60;
        let width = |texts: &mut dyn Iterator<Item = &String>| {
            texts
                .map(|text| text.chars().count())
                .filter(|&width| width <= ALIGNED)
                .max()
                .unwrap_or(0)
        };
        for (place, (heading, entries)) in self.sections().iter().enumerate() {
            writeln!(out, "{}{heading}:", if place == 0 { "" } else { "\n" })?;
            let labels = width(&mut entries.iter().map(|entry| &entry.label));
            let texts = width(&mut entries.iter().map(|entry| &entry.text));
            for Entry {
                label,
                text,
                reason,
                chain,
            } in entries
            {
                writeln!(
                    out,
                    "{}",
                    format!(
                        "  {label:labels$}{}{text:texts$}   {reason}",
                        if labels == 0 { "" } else { "  " }
                    )
                    .trim_end()
                )?;
                let terms = width(&mut chain.iter().map(|link| &link.text));
                for Link { sign, text, reason } in chain {
                    writeln!(
                        out,
                        "{}",
                        format!("  {:labels$}    {sign:1} {text:terms$}   {reason}", "").trim_end()
                    )?;
                }
            }
        }
        Ok(())
    }

    pub fn write_latex(&self, out: &mut dyn Write) -> Result<()> {
        write_document(out, |out| {
            for (heading, entries) in self.sections() {
                writeln!(
                    out,
                    "\\subsection*{{{heading}}}\n\\begin{{description}}\\raggedright"
                )?;
                for Entry {
                    label,
                    text,
                    reason,
                    chain,
                } in entries
                {
                    writeln!(out, "\\item[{{{label}}}] {text}\\reason{{{reason}}}")?;
                    for Link { sign, text, reason } in chain {
                        writeln!(
                            out,
                            "\\\\ \\makebox[2em][r]{{${}$\\ }}{text}\\reason{{{reason}}}",
                            if sign.is_empty() { "\\," } else { sign }
                        )?;
                    }
                }
                writeln!(out, "\\end{{description}}")?;
            }
            Ok(())
        })
    }
}

/// A whole document, with no package that a minimal LaTeX lacks.
pub(super) fn write_document(
    out: &mut dyn Write,
    body: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    writeln!(
        out,
        "\\documentclass{{article}}\n\\usepackage[margin=25mm]{{geometry}}\n\\usepackage{{amssymb}}"
    )?;
    // A long term may break after a comma.
    writeln!(
        out,
        r"\mathchardef\comma=\mathcode`, {{\catcode`,=13 \gdef,{{\comma\allowbreak}}}} \AtBeginDocument{{\mathcode`,=32768 }}"
    )?;
    writeln!(
        out,
        "\\newcommand{{\\reason}}[1]{{\\unskip\\hfill\\penalty50\\hspace*{{1em}}\\hfill{{\\small #1}}}}\n\\begin{{document}}"
    )?;
    body(out)?;
    writeln!(out, "\\end{{document}}")
}
