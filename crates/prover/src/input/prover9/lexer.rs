//! Tokens, one statement at a time, since a statement may declare operators for the next.

use super::operators::Operators;
use logos::{FilterResult, Lexer, Logos};
use mep_base::syntax::SyntaxError;
use std::ops::Range;

#[derive(Clone, Copy, Debug, Logos, PartialEq)]
#[logos(skip r"[ \t\r\n\f\x0B\u{FEFF}]+")]
pub enum Token {
    #[regex("[A-Za-z0-9_$]+")]
    Word,
    #[regex(r"[-+*/\\^<>=`~?@&|!#';]+")]
    Special,
    #[regex(r#""[^"\u{FFFD}]*""#)]
    #[token("%", comment)]
    Quoted,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token("[")]
    OpenList,
    #[token("]")]
    CloseList,
    #[token(",")]
    Comma,
    #[token(":")]
    Colon,
    #[token(".")]
    Stop,
}

impl Token {
    pub fn is_symbol(self) -> bool {
        matches!(self, Self::Word | Self::Special | Self::Quoted)
    }
}

fn comment(lexer: &mut Lexer<Token>) -> FilterResult<(), ()> {
    let rest = lexer.remainder();
    let length = if rest.starts_with("BEGIN") {
        let Some(end) = rest.find("END%") else {
            return FilterResult::Error(());
        };
        end + "END%".len()
    } else {
        rest.find(['\n', '\r']).unwrap_or(rest.len())
    };
    lexer.bump(length);
    FilterResult::Skip
}

fn bad_token(text: &str, start: usize) -> SyntaxError {
    match text[start..].starts_with("%BEGIN") {
        true => SyntaxError {
            span: start..start + "%BEGIN".len(),
            cause: "this comment has no `END%`".into(),
        },
        false => SyntaxError::bad_token(text, start),
    }
}

pub type Spanned = (Token, Range<usize>);

/// The tokens up to the next full stop, with it. Empty at the end of the text.
pub fn statement(
    lexer: &mut Lexer<Token>,
    operators: &Operators,
) -> Result<Vec<Spanned>, SyntaxError> {
    let text = lexer.source();
    let mut tokens = Vec::new();
    while let Some(token) = lexer.next() {
        let mut span = lexer.span();
        let token = token.map_err(|()| bad_token(text, span.start))?;
        while token == Token::Special && !span.is_empty() {
            let end = span.start + operators.first_symbol(&text[span.clone()]).len();
            tokens.push((token, span.start..end));
            span.start = end;
        }
        if token != Token::Special {
            tokens.push((token, span));
        }
        if token == Token::Stop {
            return Ok(tokens);
        }
    }
    match tokens.pop() {
        Some((_, span)) => Err(SyntaxError {
            span,
            cause: "expected `.` after this, but found the end of the file".into(),
        }),
        None => Ok(tokens),
    }
}
