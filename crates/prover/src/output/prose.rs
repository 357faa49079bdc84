//! An argument in words. The same sentences serve plain text, LaTeX, HTML and pictures.

use super::argument::{
    Argument, Citation, Line, Meaning, Move, NewName, Purpose, Section, Source, Sum, Variables,
};
use super::document::{Document, Entry, Part, Row, Span, Target};
use super::formula::{Printer, Style};
use super::notation::escape;
use hashbrown::HashMap;
use mep_kernel::check::Relation;
use mep_kernel::logic::{Axiom, Format, Literal, Role, Term};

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
    printer: Printer<'a>,
    /// What each given statement is cited by.
    labels: Vec<String>,
}

fn line_number(line: usize) -> Span {
    Span::Reference(Target::Line(line), (line + 1).to_string())
}

/// A name that is repeated, or that could be taken for a line's number, is told apart.
fn labels(argument: &Argument) -> Vec<String> {
    let mut counts = HashMap::<&str, usize>::new();
    let mut labels = Vec::new();
    for (statement, _) in &argument.given {
        let name = &*statement.name;
        let count = counts.entry(name).or_default();
        *count += 1;
        let kind = if name.bytes().all(|byte| byte.is_ascii_digit()) {
            "formula "
        } else {
            ""
        };
        labels.push(match count {
            1 => format!("{kind}{name}"),
            _ => format!("{kind}{name} ({count})"),
        });
    }
    labels
}

impl<'a> Prose<'a> {
    pub fn new(argument: &'a Argument<'a>, printer: Printer<'a>) -> Self {
        Self {
            argument,
            printer,
            labels: labels(argument),
        }
    }

    fn words(&self, text: &str) -> String {
        if matches!(self.printer.style, Style::Latex) {
            escape(text)
        } else {
            text.replace(char::is_control, " ")
        }
    }

    fn math(&self, term: Term, variables: Variables) -> String {
        let dollar = self.printer.either("", "$");
        format!(
            "{dollar}{}{dollar}",
            self.printer.show_with(term, variables)
        )
    }

    fn list(&self, terms: impl Iterator<Item = Term>, variables: Variables) -> String {
        Vec::from_iter(terms.map(|term| self.math(term, variables))).join(", ")
    }

    /// None if it changes no variable that has a name.
    fn substitution(&self, values: &[(Term, Term)], variables: Variables) -> Option<String> {
        let names = Vec::from_iter(variables.split_terminator(','));
        let mut pairs = Vec::new();
        for &(variable, value) in values
            .iter()
            .filter(|pair| names.get(pair.0.index()) != Some(&"_"))
        {
            let [variable, value] = [self.math(variable, variables), self.math(value, "")];
            if variable != value {
                pairs.push(format!("{variable} := {value}"));
            }
        }
        (!pairs.is_empty()).then(|| pairs.join(", "))
    }

    fn source(&self, source: Source) -> Span {
        match source {
            Source::Given(given) => {
                Span::Reference(Target::Given(given), self.words(&self.labels[given]))
            }
            Source::Definition(symbol) => {
                let name = self.words(self.printer.names.plain(symbol));
                Span::Reference(Target::Name(symbol), format!("the meaning of {name}"))
            }
            Source::Line(line) => line_number(line),
            Source::Logic => "logic".into(),
            Source::Evaluation => "evaluation".into(),
            Source::Arithmetic => "arithmetic".into(),
            Source::Otherwise => "if not".into(),
            Source::Rounding => "rounded, in integers".into(),
        }
    }

    /// `span` makes the text of each substitution into what shows it.
    fn cite<'b>(
        &self,
        citations: impl IntoIterator<Item = &'b Citation<'b>>,
        span: fn(String) -> Span,
    ) -> Vec<Span> {
        let mut spans = Vec::new();
        for citation in citations {
            if !spans.is_empty() {
                spans.push(Span::Comma);
            }
            spans.push(self.source(citation.source));
            let values = self.substitution(&citation.values, citation.variables);
            spans.extend(values.map(|values| span(format!(" [{values}]"))));
        }
        spans
    }

    pub fn statement(&self, given: usize) -> Entry {
        let (statement, formula) = self.argument.given[given];
        let clause = self.argument.terms.as_clause(formula);
        let text = match clause.filter(|clause| !clause.is_empty()) {
            Some(clause) if self.argument.problem.format == Format::Lop => {
                self.rule(&clause, statement.role, &statement.variables)
            }
            _ => self.math(formula, &statement.variables),
        };
        Entry {
            target: Some(Target::Given(given)),
            label: self.words(&self.labels[given]),
            text,
            ..Entry::default()
        }
    }

    /// A clause as LOP writes it. The literals of its head come first.
    fn rule(&self, clause: &[Literal], role: Role, variables: Variables) -> String {
        let terms = &self.argument.terms;
        let either = |text, latex| self.printer.either(text, latex);
        let in_head = |&(place, literal): &(usize, &Literal)| {
            role != Role::NegatedConjecture
                && literal.positive
                && (place == 0 || terms.sides(literal.atom).is_none())
        };
        let (head, tail) = clause.split_at(clause.iter().enumerate().take_while(in_head).count());
        let goal = |literal: &Literal| match terms.sides(literal.atom) {
            _ if !literal.positive => self.math(literal.atom, variables),
            Some(sides) => sides
                .map(|side| self.math(side, variables))
                .join(either(" != ", r" $\neq$ ")),
            None => format!(
                "{}{}",
                either("~ ", r"$\neg$"),
                self.math(literal.atom, variables)
            ),
        };
        let head = Vec::from_iter(
            head.iter()
                .map(|literal| self.math(literal.atom, variables)),
        )
        .join(" ; ");
        let tail = Vec::from_iter(tail.iter().map(goal)).join(", ");
        let is_query = role == Role::NegatedConjecture && self.argument.problem.is_question;
        let arrow = if is_query {
            "?-"
        } else {
            either("<-", r"$\leftarrow$")
        };
        match (head.is_empty(), tail.is_empty()) {
            (_, true) => head,
            (true, _) => format!("{arrow} {tail}"),
            _ => format!("{head} {arrow} {tail}"),
        }
    }

    pub fn line(&self, number: usize, section: &Section) -> Entry {
        let line = &self.argument.lines[number];
        let claim = line.claim.map_or("Contradiction".into(), |claim| {
            self.math(claim, line.variables)
        });
        Entry {
            target: Some(Target::Line(number)),
            label: format!("{}.", number + 1),
            depth: line.depth,
            text: match line.kind {
                Move::Assumption => format!("Assume {claim}"),
                Move::Denial | Move::Supposition => format!("Suppose {claim}"),
                _ => claim,
            },
            reason: self.reason(number, line, section),
            rows: self.rows(line),
        }
    }

    fn reason(&self, number: usize, line: &Line, section: &Section) -> Vec<Span> {
        let range = |first: usize| match number.saturating_sub(first) {
            0 => self.inference_reason(line),
            1 => vec!["by ".into(), line_number(first)],
            _ => vec![
                "by ".into(),
                line_number(first),
                " to ".into(),
                line_number(number - 1),
            ],
        };
        match &line.kind {
            Move::Assumption | Move::Supposition => Vec::new(),
            Move::Denial => vec!["for a contradiction".into()],
            Move::Discharge => range(line.cited_lines().next().unwrap_or(number)),
            Move::Summary => range(section.lines.start),
            Move::DistinctObjects => vec!["as distinct objects".into()],
            Move::Law(law) => vec![Span::Words(format!("as constructors are {}", law.name()))],
            Move::Axiom(axiom) => vec![axiom_reason(*axiom).into()],
            Move::Induction(on) => {
                let on = self.list(on.iter().copied(), "");
                self.with_cases(&format!("by induction on {on}, with the cases "), line)
            }
            Move::Cases => self.with_cases("by the cases ", line),
            Move::Inference => self.inference_reason(line),
        }
    }

    fn with_cases(&self, words: &str, line: &Line) -> Vec<Span> {
        [vec![words.into()], self.cite(&line.citations, Span::Words)].concat()
    }

    /// A chain shows the instances of its equations, so they are only named.
    fn inference_reason(&self, line: &Line) -> Vec<Span> {
        let mut citations = line.citations.clone();
        for citation in &mut citations {
            if line.sum.is_none()
                && line
                    .chain
                    .iter()
                    .any(|link| link.citations.contains(citation))
            {
                citation.values.clear();
            }
        }
        citations.dedup();
        if line.sum.is_some() {
            citations.push(Source::Arithmetic.into());
            citations.dedup();
        } else if citations.is_empty() {
            citations.push(Source::Logic.into());
        }
        let mut reason = [vec!["by ".into()], self.cite(&citations, Span::Words)].concat();
        let examples = self.substitution(&line.examples, line.variables);
        reason.extend(examples.map(|examples| Span::Words(format!(", with {examples}"))));
        if line.sum.is_some() && line.claim.is_some() {
            reason.push(", since otherwise".into());
        }
        reason
    }

    fn rows(&self, line: &Line) -> Vec<Row> {
        let terms = &self.argument.terms;
        let is_formula = |term: Term| {
            !term.is_variable() && !self.argument.signature[terms.head(term)].is_function()
        };
        let mut rows = Vec::new();
        for link in &line.chain {
            let sign = match &line.sum {
                _ if rows.is_empty() => "",
                Some(_) => "+",
                None if is_formula(link.term) => self.printer.either("<=>", r"\leftrightarrow"),
                None => "=",
            };
            rows.push(Row {
                sign,
                text: self.math(link.term, ""),
                reason: self.cite(&link.citations, Span::Detail),
            });
        }
        if let Some(sum) = &line.sum {
            self.add_up(&mut rows, sum);
        }
        rows
    }

    fn add_up(&self, comparisons: &mut Vec<Row>, sum: &Sum) {
        let either = |text, latex| self.printer.either(text, latex);
        for (row, coefficient) in comparisons.iter_mut().zip(&sum.coefficients) {
            row.text = format!("({})", row.text);
            if !coefficient.is_one() {
                row.text = format!("{coefficient} {} {}", either("*", r"$\cdot$"), row.text);
            }
        }
        let relation = match sum.relation {
            Relation::Equal => "=",
            Relation::Unequal => either("!=", r"\neq"),
            Relation::AtLeast => either("<=", r"\leq"),
            Relation::Above => "<",
        };
        let dollar = either("", "$");
        let text = format!("would give {dollar}0 {relation} {}{dollar}", sum.total);
        comparisons.push(Row {
            sign: "",
            text,
            reason: Vec::new(),
        });
    }

    fn new_name(&self, new: &NewName) -> Entry {
        let math = |term| self.math(term, new.variables);
        let symbol = self.argument.terms.head(new.name);
        let text = match new.meaning {
            Meaning::Any => format!(
                "Let {} be arbitrary",
                self.words(self.printer.names.plain(symbol))
            ),
            Meaning::Body(body) => format!("Let {} stand for {}", math(new.name), math(body)),
            Meaning::Witness {
                variable,
                condition,
                is_certain,
            } => format!(
                "Let {} be a value of {} such that {}{}",
                math(new.name),
                math(variable),
                math(condition),
                if is_certain { "" } else { ", if there is one" }
            ),
        };
        let reason = new
            .source
            .map(|source| vec!["from ".into(), self.source(source)]);
        Entry {
            target: Some(Target::Name(symbol)),
            text,
            reason: reason.unwrap_or_default(),
            ..Entry::default()
        }
    }

    fn arbitrary(&self, section: &Section) -> Option<Entry> {
        let pairs = &section.arbitrary;
        let values = if pairs.len() == 1 {
            "an arbitrary value"
        } else {
            "arbitrary values"
        };
        let constants = self.list(pairs.iter().map(|pair| pair.1), "");
        let variables = self.list(pairs.iter().map(|pair| pair.0), section.variables);
        let text = format!("Let {constants} be {values} of {variables}");
        (!pairs.is_empty()).then(|| Entry {
            text,
            ..Entry::default()
        })
    }

    /// `lemmas` counts those so far.
    fn heading(&self, section: &Section, lemmas: &mut usize) -> String {
        let argument = self.argument;
        let lines = &argument.lines[section.lines.clone()];
        match section.purpose {
            Purpose::Laws if lines.iter().any(|line| matches!(line.kind, Move::Axiom(_))) => {
                "Laws of the theories".into()
            }
            Purpose::Laws => "Laws of the datatypes".into(),
            Purpose::Obligation(index) => format!(
                "Lemma {}",
                self.words(&argument.problem.statements[index].name)
            ),
            Purpose::Case {
                induction,
                ref patterns,
                has_hypothesis,
            } => {
                let equation = |&(variable, pattern)| {
                    format!(" {} = {}", self.math(variable, ""), self.math(pattern, ""))
                };
                let patterns = Vec::from_iter(patterns.iter().map(equation)).join(",");
                let kind = if has_hypothesis { "Step" } else { "Base" };
                format!(
                    "{kind} case{patterns} of the induction at {}",
                    induction + 1
                )
            }
            Purpose::Induction if section.lines.end == argument.lines.len() => "Induction".into(),
            Purpose::Induction | Purpose::Lemma => {
                *lemmas += 1;
                format!("Lemma {}", letters(*lemmas))
            }
            Purpose::Main if argument.goal.is_some() => "Proof".into(),
            Purpose::Main => "These contradict each other".into(),
            Purpose::Conclusion => "Conclusion".into(),
        }
    }

    fn part(&self, section: &Section, lemmas: &mut usize) -> Part {
        let mut entries = Vec::from_iter(self.arbitrary(section));
        entries.extend(section.new_names.iter().map(|new| self.new_name(new)));
        entries.extend(
            section
                .lines
                .clone()
                .map(|number| self.line(number, section)),
        );
        let is_lemma = matches!(
            section.purpose,
            Purpose::Obligation(_) | Purpose::Case { .. } | Purpose::Lemma
        );
        let statement = entries.last().filter(|_| is_lemma && entries.len() > 1);
        Part {
            heading: self.heading(section, lemmas),
            statement: statement.map(|last| last.text.clone()),
            entries,
        }
    }

    pub fn document(&self) -> Document {
        let Argument {
            given,
            goal,
            sections,
            ..
        } = self.argument;
        let is_query = goal.is_some_and(|goal| given[goal].0.role != Role::Conjecture);
        let statements = |heading: &str, is_goal: bool| Part {
            heading: heading.into(),
            statement: None,
            entries: (0..given.len())
                .filter(|&it| (Some(it) == *goal) == is_goal)
                .map(|it| self.statement(it))
                .collect(),
        };
        let mut parts = vec![
            statements(if is_query { "Query" } else { "Claim" }, true),
            statements("Assumptions used", false),
        ];
        let mut lemmas = 0;
        parts.extend(
            sections
                .iter()
                .map(|section| self.part(section, &mut lemmas)),
        );
        parts.retain(|part| !part.entries.is_empty());
        let ending = match goal {
            None => "So the assumptions cannot all hold.",
            Some(_) if is_query => "So the query succeeds.",
            Some(_) => "So the claim holds.",
        };
        let title = goal.map_or("Refutation".into(), |goal| {
            format!("Proof of {}", self.words(&given[goal].0.name))
        });
        Document {
            title,
            parts,
            ending,
        }
    }
}

/// A, B, …, Z, AA, AB, …, so that no lemma is taken for a line.
fn letters(number: usize) -> String {
    match number.checked_sub(1) {
        None => String::new(),
        Some(below) => format!(
            "{}{}",
            letters(below / 26),
            char::from(b'A' + (below % 26) as u8)
        ),
    }
}
