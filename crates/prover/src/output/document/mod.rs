//! A proof in words, and the forms that it is laid out in. Its strings are LaTeX for LaTeX, and otherwise plain text.

pub(super) mod html;
pub(super) mod latex;
pub(super) mod text;

use mep_kernel::logic::Symbol;

pub(super) struct Document {
    pub title: String,
    pub parts: Vec<Part>,
    pub ending: &'static str,
}

pub(super) struct Part {
    pub heading: String,
    /// What it shows, if it is a lemma.
    pub statement: Option<String>,
    pub entries: Vec<Entry>,
}

/// What can be cited.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Given(usize),
    Line(usize),
    Name(Symbol),
}

#[derive(Default)]
pub(super) struct Entry {
    pub target: Option<Target>,
    pub label: String,
    /// The number of suppositions' blocks around it.
    pub depth: usize,
    pub text: String,
    pub reason: Vec<Span>,
    pub rows: Vec<Row>,
}

/// A term of a chain of equations, or a comparison of a sum.
pub(super) struct Row {
    /// What joins it to the one before.
    pub sign: &'static str,
    pub text: String,
    pub reason: Vec<Span>,
}

#[derive(Clone)]
pub(super) enum Span {
    Words(String),
    Reference(Target, String),
    /// Between two citations.
    Comma,
    /// Words that only a page has room for.
    Detail(String),
}

impl From<&str> for Span {
    fn from(words: &str) -> Self {
        Self::Words(words.into())
    }
}

pub(super) fn without_details(spans: &[Span]) -> String {
    let words = spans.iter().map(|span| match span {
        Span::Words(words) | Span::Reference(_, words) => words.as_str(),
        Span::Comma => ", ",
        Span::Detail(_) => "",
    });
    words.collect()
}
