//! What to write instead, where a syntax error is a habit from another language.

use mep_base::syntax::SyntaxError;

/// How one language writes things.
pub(super) struct Spellings {
    name: &'static str,
    /// For each row of `FOREIGN`: an example, or nothing if the language has no such thing.
    examples: [&'static str; FOREIGN.len()],
    has_capital_variables: bool,
}

/// Each notion, and ways to write it.
const FOREIGN: [(&str, &[&str]); 9] = [
    (
        "implication",
        &["->", "=>", "==>", "-->", "<-", "→", "⇒", "implies"],
    ),
    ("equivalence", &["<->", "<=>", "<==>", "↔", "⇔", "iff"]),
    ("conjunction", &["&&", "/\\", "∧", "and"]),
    ("disjunction", &["||", "\\/", "∨", "or"]),
    ("negation", &["~", "-", "!", "\\+", "¬", "not"]),
    ("equality", &["=="]),
    ("inequality", &["<>", "/=", "~=", "\\=", "≠"]),
    ("“for all”", &["∀", "forall", "all"]),
    ("“there is”", &["∃", "exists", "some"]),
];

pub(super) const TPTP: Spellings = Spellings {
    name: "TPTP",
    examples: [
        "p => q",
        "p <=> q",
        "p & q",
        "p | q",
        "~ p",
        "a = b",
        "a != b",
        "! [X] : p(X)",
        "? [X] : p(X)",
    ],
    has_capital_variables: true,
};

pub(super) const LOP: Spellings = Spellings {
    name: "LOP",
    examples: [
        "q <- p",
        "",
        "r <- p, q",
        "p ; q",
        "~p",
        "",
        "a != b",
        "",
        "",
    ],
    has_capital_variables: true,
};

pub(super) const PROVER9: Spellings = Spellings {
    name: "Prover9",
    examples: [
        "p -> q",
        "p <-> q",
        "p & q",
        "p | q",
        "-p",
        "",
        "a != b",
        "all x p(x)",
        "exists x p(x)",
    ],
    has_capital_variables: false,
};

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn is_in_sign(character: char) -> bool {
    "-+/\\<>=~&|!:".contains(character)
}

/// The whole word or sign of which the character at `place` is a part.
fn around(text: &str, place: usize) -> &str {
    let Some(own) = text[place..].chars().next() else {
        return "";
    };
    let Some(is_alike) = [is_in_word, is_in_sign].into_iter().find(|test| test(own)) else {
        return &text[place..place + own.len_utf8()];
    };
    let start = text[..place].trim_end_matches(is_alike).len();
    let end = text.len() - text[place..].trim_start_matches(is_alike).len();
    &text[start..end]
}

/// The last word or sign before `place`.
fn before(text: &str, place: usize) -> &str {
    let last = text[..place].trim_end().char_indices().next_back();
    last.map_or("", |(last, _)| around(&text[..place], last))
}

impl Spellings {
    fn translation(&self, written: &str) -> Option<String> {
        let row = FOREIGN.iter().position(|row| row.1.contains(&written))?;
        let example = self.examples[row];
        let mut parts = self.examples.iter().flat_map(|own| own.split(' '));
        let is_native = parts.any(|part| part.trim_end_matches('p') == written);
        (!example.is_empty() && !is_native)
            .then(|| format!("{} writes {} as `{example}`", self.name, FOREIGN[row].0))
    }

    /// For a syntax error at this place.
    pub fn cure(&self, text: &str, place: usize) -> Option<String> {
        let found = around(text, place);
        let previous = before(text, place);
        if self.has_capital_variables && found == "(" && previous.starts_with(char::is_uppercase) {
            let (first, rest) = previous.split_at(previous.ceil_char_boundary(1));
            let lower = first.to_lowercase();
            return Some(format!(
                "a name with a capital is a variable, so write `{lower}{rest:.40}` or `'{previous:.40}'`"
            ));
        }
        self.translation(found)
            .or_else(|| self.translation(previous))
    }
}

pub(super) fn add(mut error: SyntaxError, text: &str, spellings: &Spellings) -> SyntaxError {
    if let Some(cure) = spellings.cure(text, error.span.start) {
        error.cause = with(&error.cause, &cure);
    }
    error
}

/// A list of the tokens that were expected would only hide the cure.
fn with(cause: &str, cure: &str) -> String {
    match cause.rsplit_once(", but found ") {
        Some((_, found)) => format!("unexpected {found}: {cure}"),
        None => format!("{cause}: {cure}"),
    }
}
