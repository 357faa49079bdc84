//! Promela's tokens.

use super::Refusal;
use logos::{FilterResult, Lexer, Logos};
use mep_base::syntax::SyntaxError;
use std::ops::Range;

#[derive(Clone, Copy, Debug, Logos, PartialEq)]
#[logos(skip r"[ \t\r\n\f\u{FEFF}]+|//[^\r\n]*|# [0-9][^\n]*")]
pub enum Token<'a> {
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Name(&'a str),
    #[regex("[0-9]+", |lexer| lexer.slice().parse::<u32>().ok().map(|value| value as i32))]
    #[regex(r"'([^'\\\n]|\\.)'", character)]
    Number(i32),
    #[regex(r#""([^"\\\n]|\\.)*""#)]
    Text(&'a str),
    /// Punctuation or a keyword.
    #[regex(r"[()\[\]{};:,.!&|?=<>+*/%^~@-]|::|\.\.|==|!=|<=|>=|<<|>>|->|\+\+|--|&&|\|\||!!|\?\?")]
    #[regex(r"\[\]|<>|<->|/\\|\\/")]
    #[token("/*", block_comment)]
    Fixed(&'a str),
    /// The name of a `typedef`.
    TypeName(&'a str),
    /// The name of a proctype, in a remote reference.
    ProctypeName(&'a str),
}

/// A token where it stands.
#[derive(Clone, Debug)]
pub struct Lexeme<'a> {
    pub token: Token<'a>,
    /// Bytes of the expanded text.
    pub span: Range<usize>,
    /// An offset in the line where it takes effect. For an argument of an `inline` that is in the body.
    pub effective: usize,
    pub spelling: &'a str,
    pub starts_line: bool,
    pub follows_space: bool,
}

impl<'a> Lexeme<'a> {
    /// Its punctuation or keyword, or else nothing.
    pub fn fixed(&self) -> &'a str {
        match self.token {
            Token::Fixed(text) => text,
            _ => "",
        }
    }

    pub fn name(&self) -> Option<&'a str> {
        match self.token {
            Token::Name(name) => Some(name),
            _ => None,
        }
    }

    /// A token that the user did not write, at the same place.
    pub fn implied(&self, text: &'a str) -> Self {
        Self {
            token: Token::Fixed(text),
            spelling: text,
            starts_line: false,
            ..self.clone()
        }
    }
}

/// The character that follows a backslash stands for this one.
pub fn unescape(letter: char) -> char {
    match letter {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'f' => '\x0c',
        other => other,
    }
}

fn character<'a>(lexer: &mut Lexer<'a, Token<'a>>) -> Option<i32> {
    let mut letters = lexer.slice().chars().skip(1);
    Some(match letters.next()? {
        '\\' => unescape(letters.next()?) as i32,
        letter => letter as i32,
    })
}

fn block_comment<'a>(lexer: &mut Lexer<'a, Token<'a>>) -> FilterResult<&'a str, ()> {
    match lexer.remainder().split_once("*/") {
        Some((comment, _)) => {
            lexer.bump(comment.len() + "*/".len());
            FilterResult::Skip
        }
        None => FilterResult::Error(()),
    }
}

#[rustfmt::skip]
fn is_keyword(name: &str) -> bool {
    matches!(
        name,
        "active" | "assert" | "atomic" | "bit" | "bool" | "break" | "byte" | "chan" | "d_step" | "do" | "else"
        | "empty" | "enabled" | "eval" | "false" | "fi" | "for" | "full" | "get_priority" | "goto" | "hidden" | "if"
        | "init" | "inline" | "int" | "len" | "local" | "ltl" | "mtype" | "nempty" | "never" | "nfull" | "od" | "of"
        | "pc_value" | "pid" | "printf" | "printm" | "priority" | "proctype" | "provided" | "return" | "run"
        | "select" | "set_priority" | "short" | "show" | "skip" | "true" | "typedef" | "unless" | "unsigned"
        | "xr" | "xs"
    )
}

fn refusal(name: &str) -> Option<&'static str> {
    match name {
        "c_code" | "c_decl" | "c_expr" | "c_state" | "c_track" => Some("embedded C"),
        "trace" | "notrace" => Some("an assertion on events"),
        "D_proctype" => Some("a check of determinism"),
        _ => None,
    }
}

pub fn lex(text: &str) -> Result<Vec<Lexeme<'_>>, Refusal> {
    let mut lexemes = Vec::new();
    let mut end = 0;
    for (token, span) in Token::lexer(text).spanned() {
        let spelling = &text[span.clone()];
        let token = match token {
            Ok(Token::Name(name)) if is_keyword(name) => Token::Fixed(name),
            Ok(Token::Name(name)) if let Some(what) = refusal(name) => {
                let cause = format!("`{name}` is {what}, which mep does not support");
                return Err(Refusal::inappropriate(span, cause));
            }
            Ok(token) => token,
            Err(()) if spelling.starts_with(|first: char| first.is_ascii_digit()) => {
                return Err(Refusal::syntax(span, "this number has more than 32 bits"));
            }
            Err(()) => return Err(SyntaxError::bad_token(text, span.start).into()),
        };
        let gap = &text[end..span.start];
        end = span.end;
        lexemes.push(Lexeme {
            token,
            effective: span.start,
            span,
            spelling,
            starts_line: gap.contains(['\n', '\r']),
            follows_space: !gap.is_empty(),
        });
    }
    Ok(lexemes)
}
