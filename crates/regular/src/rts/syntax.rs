//! The tokens and the syntax tree of automata files.

pub use crate::logic::syntax::Name;
use logos::{FilterResult, Lexer, Logos};

#[derive(Clone, Copy, Debug, Logos, PartialEq)]
#[logos(skip r"[ \t\r\n\f\u{FEFF}]+|//[^\r\n]*")]
pub enum Token<'a> {
    #[regex("[A-Za-z0-9_]+")]
    Name(&'a str),
    #[regex(r"[{};:,/]|->|\.\.")]
    #[token("/*", skip_comment)]
    Fixed(&'a str),
}

fn skip_comment<'a>(lexer: &mut Lexer<'a, Token<'a>>) -> FilterResult<&'a str, ()> {
    match lexer.remainder().split_once("*/") {
        Some((comment, _)) => {
            lexer.bump(comment.len() + "*/".len());
            FilterResult::Skip
        }
        None => FilterResult::Error(()),
    }
}

pub struct Block<'a> {
    pub name: Name<'a>,
    pub statements: Vec<Statement<'a>>,
}

pub enum Statement<'a> {
    /// A keyword and states.
    List(Name<'a>, Vec<Name<'a>>),
    Edge {
        source: Name<'a>,
        target: Name<'a>,
        /// The letter that it reads, and the one that it writes. None is an empty move.
        label: Option<(Name<'a>, Option<Name<'a>>)>,
    },
}
