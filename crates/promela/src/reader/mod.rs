//! From Promela's text to a checked [`Program`].

mod actions;
mod context;
mod declarations;
mod expressions;
mod flow;
mod formulas;
mod inlines;
mod lexer;
mod locations;
mod loops;
mod names;
mod paths;
mod preprocessor;
mod statements;
mod syntax;
mod units;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, private_interfaces)]
    grammar,
    "/reader/grammar.rs"
);

use crate::program::{Claim, Place, Program};
use lexer::Lexeme;
use mep_base::diagnostics::{InputError, InputErrorKind};
use mep_base::source::Source;
use mep_base::syntax::SyntaxError;
use preprocessor::Expanded;
use std::ops::Range;
use syntax::{Span, TooDeep, Unit};

/// An `ltl` formula or a `never` claim.
pub struct NamedClaim {
    pub name: String,
    pub text: String,
    pub claim: Claim,
}

pub fn read(source: Source, macros: &[String]) -> Result<(Program, Vec<NamedClaim>), InputError> {
    let expanded = Expanded::new(source, macros)?;
    let read = || {
        let lexemes = context::resolve(&inlines::expand(&lexer::lex(&expanded.text)?)?)?;
        let text = Text {
            lexemes: &lexemes,
            expanded: &expanded,
        };
        units::check(&text.parse()?, text)
    };
    read().map_err(|refusal: Refusal| expanded.error(refusal.kind, refusal.bytes, refusal.cause))
}

/// An error within the expanded text.
#[derive(Debug)]
struct Refusal {
    kind: InputErrorKind,
    bytes: Range<usize>,
    cause: String,
}

impl Refusal {
    fn syntax(bytes: Range<usize>, cause: impl Into<String>) -> Self {
        Self {
            kind: InputErrorKind::SyntaxError,
            bytes,
            cause: cause.into(),
        }
    }

    fn inappropriate(bytes: Range<usize>, cause: String) -> Self {
        Self {
            kind: InputErrorKind::Inappropriate,
            bytes,
            cause,
        }
    }
}

impl From<SyntaxError> for Refusal {
    fn from(error: SyntaxError) -> Self {
        Self::syntax(error.span, error.cause)
    }
}

/// The tokens that the parser gets, and where they came from.
#[derive(Clone, Copy)]
struct Text<'a> {
    lexemes: &'a [Lexeme<'a>],
    expanded: &'a Expanded,
}

impl<'a> Text<'a> {
    fn parse(self) -> Result<Vec<Unit<'a>>, Refusal> {
        let tokens = self.lexemes.iter().enumerate();
        let tokens = tokens.map(|(at, lexeme)| Ok((2 * at, lexeme.token, 2 * at + 1)));
        let parsed = grammar::UnitsParser::new().parse(self.lexemes, tokens);
        parsed.map_err(|error| {
            let offset = |location: usize| match self.lexemes.get(location / 2) {
                Some(lexeme) if location.is_multiple_of(2) => lexeme.span.start,
                Some(lexeme) => lexeme.span.end,
                None => 0,
            };
            let error = error.map_error(|TooDeep(span)| TooDeep::refusal(self.bytes(span)));
            SyntaxError::from_parser(error.map_location(offset), &self.expanded.text)
        })
    }

    /// The tokens of an inline and of its arguments lie apart, and then only the first is marked.
    fn bytes(self, span: Span) -> Range<usize> {
        let lexemes = &self.lexemes[span.tokens()];
        let (Some(first), Some(last)) = (lexemes.first(), lexemes.last()) else {
            return 0..0;
        };
        if lexemes.is_sorted_by_key(|lexeme| lexeme.span.start) {
            first.span.start..last.span.end
        } else {
            first.span.clone()
        }
    }

    fn refuse<T>(self, span: Span, cause: impl Into<String>) -> Result<T, Refusal> {
        Err(Refusal {
            kind: InputErrorKind::TypeError,
            bytes: self.bytes(span),
            cause: cause.into(),
        })
    }

    fn place(self, span: Span) -> Place {
        let first = &self.lexemes[span.tokens().start];
        self.expanded.place(first.effective)
    }

    /// On one line, and cut after about `most` bytes.
    fn spell(self, span: Span, most: usize) -> String {
        let mut text = String::new();
        for lexeme in &self.lexemes[span.tokens()] {
            if text.len() > most {
                return text + " …";
            }
            if lexeme.follows_space && !text.is_empty() && lexeme.spelling != ";" {
                text.push(' ');
            }
            text += lexeme.spelling;
        }
        text
    }
}
