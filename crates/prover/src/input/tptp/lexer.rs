//! TPTP tokens.

use crate::input::cures;
use logos::Logos;
use lop::{block_comment, inside_quotes};
use mep_base::diagnostics::SpannedError;

#[derive(Clone, Copy, Debug, Logos, PartialEq)]
#[logos(skip r"[ \t\r\n\f\u{FEFF}]+|%[^\r\n]*")]
pub enum Token<'a> {
    #[regex("[a-z][A-Za-z0-9_]*")]
    Word(&'a str),
    #[regex(r"'([^'\\\x00-\x1F\u{FFFD}]|\\['\\])+'", inside_quotes)]
    #[regex("`[A-Z][A-Za-z0-9_]*", |lexer| &lexer.slice()[1..])]
    Quoted(&'a str),
    #[regex(r#""([^"\\\x00-\x1F\u{FFFD}]|\\["\\])*""#, inside_quotes)]
    DistinctObject(&'a str),
    #[regex("[A-Z][A-Za-z0-9_]*")]
    Variable(&'a str),
    #[regex(r"\$\$?[A-Za-z0-9_]*")]
    Defined(&'a str),
    #[regex(r"[+-]?[0-9]+(/[0-9]+|(\.[0-9]+)?([eE][+-]?[0-9]+)?)")]
    Number(&'a str),
    #[token("include")]
    Include,
    #[regex(r"\$ite(_[tf])?", priority = 20)]
    Conditional(&'a str),
    #[token("$let")]
    Let,
    #[regex(r"\$let_[tf][tf]", priority = 20)]
    OldLet(&'a str),
    #[token(":=")]
    Assign,
    #[token("!>")]
    ForallTypes,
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
    #[token(".")]
    Stop,
    #[token(":")]
    Colon,
    #[token("~")]
    Not,
    #[token("&")]
    And,
    #[token("|")]
    Or,
    #[token("!")]
    Forall,
    #[token("?")]
    Exists,
    #[token("=")]
    Equal,
    #[token("!=")]
    Unequal,
    #[token("-")]
    Dash,
    #[token("*")]
    Star,
    #[token(">")]
    Arrow,
    #[token("<<")]
    Subsort,
    #[regex(r"<=>|=>|<=|<~>|~\||~&")]
    Binary(&'a str),
    /// Punctuation of the other TPTP languages, which annotations may hold.
    #[regex(r"[<@^+{}#]|\?\*|==|\[\.\]|<\.>|\{\.\}|\(\.\)")]
    #[token("/*", block_comment)]
    Other(&'a str),
}

pub(super) fn tokens(
    text: &str,
) -> impl Iterator<Item = Result<(usize, Token<'_>, usize), SpannedError>> {
    Token::lexer(text)
        .spanned()
        .map(|(token, span)| match token {
            Ok(token) => Ok((span.start, token, span.end)),
            Err(()) => {
                let error = lop::Error::bad_token(text, span.start);
                Err(cures::add(error, text, &cures::TPTP).into())
            }
        })
}
