//! Users' names in LaTeX, and their own notation for them.

mod plain;
mod template;

pub(super) use template::{Part, Slot, Template};

use super::formula::Binding;
use hashbrown::HashMap;
use mep_kernel::logic::Grouping;

/// How the user's symbols are written in text and LaTeX.
///
/// Each line is `name/arity options = template`, where the template is LaTeX for math mode and `#1` to `#9` are
/// the arguments. The options are a precedence, where lower binds more tightly; `left` or `right` for how the
/// operator groups; and `text` or `latex` for a template that serves only that form.
/// Blank lines and lines that start with `%` are passed over.
///
/// ```
/// let notation: mep::output::Notation = r"times/2 400 left = #1 \cdot #2".parse().unwrap();
/// ```
#[derive(Clone, Debug, Default)]
pub struct Notation(HashMap<(Box<str>, usize), Entry>);

#[derive(Clone, Debug, Default)]
pub(super) struct Entry {
    pub text: Option<Template>,
    pub latex: Option<Template>,
    pub binding: Option<Binding>,
}

#[derive(Debug, thiserror::Error, PartialEq, Eq)]
#[error("line {line}: {cause}")]
pub struct NotationError {
    pub line: usize,
    pub cause: &'static str,
}

impl std::str::FromStr for Notation {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let mut notation = Self::default();
        let lines = text.trim_start_matches('\u{FEFF}').lines().map(str::trim);
        for (line, text) in (1..).zip(lines) {
            if !text.is_empty() && !text.starts_with('%') {
                let added = notation.add(text);
                added.map_err(|cause| NotationError { line, cause })?;
            }
        }
        Ok(notation)
    }
}

/// The name, the arity, the options and the template. A name may have `=` and `/`.
fn split(line: &str) -> Option<(&str, usize, &str, &str)> {
    line.match_indices('=').find_map(|(place, _)| {
        let (name, rest) = line[..place].rsplit_once('/')?;
        let (arity, options) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        Some((name, arity.parse().ok()?, options, line[place + 1..].trim()))
    })
}

impl Notation {
    fn add(&mut self, line: &str) -> Result<(), &'static str> {
        let (name, arity, options, source) =
            split(line).ok_or("expected `name/arity = template`")?;
        let template = Template::new(source, arity)
            .ok_or("each `#` must be followed by an argument's number")?;
        let mut precedence = None;
        let mut grouping = Grouping::None;
        let mut only = None;
        for option in options.split_whitespace() {
            match (option, option.parse()) {
                ("left", _) => grouping = Grouping::Left,
                ("right", _) => grouping = Grouping::Right,
                ("text" | "latex", _) => only = Some(option),
                (_, Ok(number @ 1..=998)) => precedence = Some(number),
                _ => {
                    return Err(
                        "expected a precedence from 1 to 998, `left`, `right`, `text` or `latex`",
                    );
                }
            }
        }
        let entry = self.0.entry((name.into(), arity)).or_default();
        match precedence {
            Some(precedence) => entry.binding = Some(Binding::new(precedence, grouping)),
            None if grouping == Grouping::None => (),
            None => return Err("`left` and `right` need a precedence, such as 500"),
        }
        if only.is_none() && entry.text.is_none() {
            entry.text = plain::plain_text(source).and_then(|text| Template::new(&text, arity));
        }
        match only {
            Some("text") => entry.text = Some(template),
            _ => entry.latex = Some(template),
        }
        Ok(())
    }

    pub(super) fn entry(&self, name: &str, arity: usize) -> Option<&Entry> {
        if self.0.is_empty() {
            return None;
        }
        self.0.get(&(name.into(), arity))
    }
}

/// Text for text mode. What a plain pdfLaTeX has no glyph for is given by its code point.
pub(super) fn escape(text: &str) -> String {
    let escape = |next: char| match next {
        '#' | '%' | '&' | '_' | '{' | '}' => format!(r"\{next}"),
        '\\' | '$' | '^' | '~' | '<' | '>' | '|' | '"' => {
            format!(r"{{\ttfamily\char{}}}", u32::from(next))
        }
        // Braces keep these from forming ligatures, or from being read as an optional argument.
        '-' | '`' | '\'' | '[' | ']' => format!("{{{next}}}"),
        ' '..='~' => next.into(),
        'À'..='ÿ' if !"ÐÞðþ×÷".contains(next) => next.into(),
        _ => format!("{{[}}U+{:04X}{{]}}", u32::from(next)),
    };
    text.chars().map(escape).collect()
}

/// A name for math mode in this font, with its trailing digits as a subscript.
pub(super) fn identifier(name: &str, font: &str) -> String {
    let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
    match (stem, &name[stem.len()..]) {
        ("" | "-", digits) if !digits.is_empty() => format!("{{{name}}}"),
        _ if !name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') =>
        {
            format!(r"\mbox{{\textsf{{{}}}}}", escape(name))
        }
        (_, "") => format!(r"\{font}{{{}}}", escape(name)),
        (stem, digits) => format!(r"{{\{font}{{{}}}_{{{digits}}}}}", escape(stem)),
    }
}
