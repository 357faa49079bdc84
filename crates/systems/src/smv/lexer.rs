//! SMV and PSL tokens.

use super::syntax::Span;
use logos::{FilterResult, Lexer, Logos};
use mep_base::diagnostics::{InputErrorKind, SpannedError};
use mep_base::syntax::SyntaxError;

pub type Lexeme<'a> = Result<(usize, Token<'a>, usize), SpannedError>;

#[derive(Clone, Copy, Debug, Logos, PartialEq)]
#[logos(skip r"[ \t\r\n\f\u{FEFF}]+|--[^\r\n]*")]
// The line markers of a preprocessor.
#[logos(skip r"#[ \t]*(line[ \t]+)?[0-9][^\r\n]*")]
#[logos(extras = Dialect)]
pub enum Token<'a> {
    /// The quotes of a quoted name are a part of it.
    #[regex("[A-Za-z_]", name)]
    #[regex(r#""[^"\x00-\x1F\x7F]+""#)]
    Name(&'a str),
    #[regex("[0-9]+")]
    Number(&'a str),
    #[regex("0[us]?[bBoOdDhH][0-9]*_[0-9a-fA-F_]+")]
    Word(&'a str),
    /// Punctuation or a keyword.
    #[regex(r"[()\[\]{};:,.!&|?=<>+*/%^-]|:=|::|\.\.|!=|<=|>=|<<|>>|->|<->|==|&&|\|\||\|->|\|=>")]
    #[token("/--", block_comment)]
    Fixed(&'a str),
    /// The bracket that opens the bounds of an LTL operator.
    Bounds,
    /// A temporal operator of PSL: before its operand, between its operands, or one that waits for an event.
    Prefix,
    Infix,
    Event,
    /// A whole property. Each is parsed by itself, so that an error in one leaves the others.
    Property,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Dialect {
    #[default]
    Smv,
    Psl,
}

/// A name may hold a hyphen, so `x-1` is one. `x->y` and `x--` end before it.
fn name<'a>(lexer: &mut Lexer<'a, Token<'a>>) -> &'a str {
    let continues = |byte: &u8| byte.is_ascii_alphanumeric() || b"_$#".contains(byte);
    let rest = lexer.remainder().as_bytes();
    let is_within = |at: usize| {
        continues(&rest[at]) || rest[at] == b'-' && rest.get(at + 1).is_some_and(continues)
    };
    lexer.bump((0..rest.len()).take_while(|&at| is_within(at)).count());
    if lexer.extras == Dialect::Psl {
        let start = lexer.span().start;
        let is_operator = |suffix: &&str| {
            lexer.remainder().starts_with(suffix)
                && psl_operator(&lexer.source()[start..lexer.span().end + suffix.len()]).is_some()
        };
        let suffix = ["!_", "!"].into_iter().find(is_operator);
        lexer.bump(suffix.map_or(0, str::len));
    }
    lexer.slice()
}

fn block_comment<'a>(lexer: &mut Lexer<'a, Token<'a>>) -> FilterResult<&'a str, ()> {
    let Some(length) = lexer.remainder().find("--/") else {
        return FilterResult::Error(());
    };
    lexer.bump(length + "--/".len());
    FilterResult::Skip
}

#[rustfmt::skip]
fn starts_property(name: &str) -> bool {
    matches!(name, "SPEC" | "CTLSPEC" | "LTLSPEC" | "INVARSPEC" | "PSLSPEC" | "COMPUTE")
}

#[rustfmt::skip]
fn starts_section(name: &str) -> bool {
    starts_property(name) || is_unsupported_section(name) || matches!(
        name,
        "MODULE" | "VAR" | "IVAR" | "FROZENVAR" | "DEFINE" | "MDEFINE" | "CONSTANTS" | "ASSIGN" | "INIT" | "INVAR" | "TRANS"
        | "ISA" | "FAIRNESS" | "JUSTICE" | "COMPASSION"
    )
}

fn is_unsupported_section(name: &str) -> bool {
    matches!(
        name,
        "CONSTRAINT" | "PRED" | "PREDICATES" | "MIRROR" | "FUN"
    )
}

#[rustfmt::skip]
fn is_keyword(name: &str) -> bool {
    starts_section(name) || matches!(
        name,
        "NAME" | "IN" | "MIN" | "MAX" | "process" | "array" | "of" | "boolean" | "word" | "signed" | "unsigned"
        | "case" | "esac" | "mod" | "union" | "in" | "xor" | "xnor" | "TRUE" | "FALSE" | "CONSTARRAY"
        | "EX" | "AX" | "EF" | "AF" | "EG" | "AG" | "E" | "A" | "EBF" | "ABF" | "EBG" | "ABG" | "BU"
        | "X" | "F" | "G" | "Y" | "Z" | "O" | "H" | "U" | "V" | "S" | "T"
    )
}

#[rustfmt::skip]
fn psl_operator(name: &str) -> Option<Token<'_>> {
    Some(match name {
        "always" | "never" | "eventually!" | "next" | "next!" | "next_a" | "next_a!" | "next_e" | "next_e!"
        | "X" | "X!" | "F" | "G" | "EX" | "AX" | "EF" | "AF" | "EG" | "AG" => Token::Prefix,
        "until" | "until!" | "until_" | "until!_" | "before" | "before!" | "before_" | "before!_" => Token::Infix,
        "next_event" | "next_event!" | "next_event_a" | "next_event_a!" | "next_event_e" | "next_event_e!" => Token::Event,
        "forall" | "forany" | "W" => Token::Fixed(name),
        _ => return None,
    })
}

fn tokens(text: &str, span: Span, dialect: Dialect) -> impl Iterator<Item = Lexeme<'_>> {
    let mut lexer = Token::lexer_with_extras(&text[..span.end], dialect);
    lexer.bump(span.start);
    let mut last = None;
    lexer.spanned().map(move |(token, span)| {
        let token = match token {
            Ok(Token::Name(name)) if is_unsupported_section(name) => {
                let cause = format!("`{name}` is not supported");
                return Err(InputErrorKind::Inappropriate.at(span, cause));
            }
            Ok(Token::Name(name)) => match psl_operator(name) {
                Some(operator) if dialect == Dialect::Psl => operator,
                _ if is_keyword(name) => Token::Fixed(name),
                _ => Token::Name(name),
            },
            Ok(Token::Fixed("[")) if dialect == Dialect::Smv && takes_bounds(last) => Token::Bounds,
            Ok(token) => token,
            Err(()) => return Err(bad_token(text, span)),
        };
        last = Some(token);
        Ok((span.start, token, span.end))
    })
}

fn takes_bounds(token: Option<Token>) -> bool {
    matches!(token, Some(Token::Fixed("F" | "G" | "O" | "H" | "U" | "S")))
}

fn bad_token(text: &str, span: Span) -> SpannedError {
    let cause = match &text[span.start..] {
        rest if rest.starts_with("/--") => "this comment is not closed",
        rest if rest.starts_with('#') => "mep runs no preprocessor; give it the output of `cpp`",
        _ => return SyntaxError::bad_token(text, span.start).into(),
    };
    InputErrorKind::SyntaxError.at(span, cause)
}

/// The tokens of a file, with one for each property.
pub fn file_tokens(text: &str) -> impl Iterator<Item = Lexeme<'_>> {
    let mut rest = tokens(text, 0..text.len(), Dialect::Smv);
    std::iter::from_fn(move || match rest.next()? {
        Ok((start, Token::Fixed(keyword), end)) if starts_property(keyword) => {
            let end = end + property_length(&text[end..]);
            rest = tokens(text, end..text.len(), Dialect::Smv);
            Some(Ok((start, Token::Property, end)))
        }
        lexeme => Some(lexeme),
    })
}

/// A property ends at its semicolon, at the next section, or at a comment that is not closed.
fn property_length(text: &str) -> usize {
    let mut length = 0;
    let mut depth = 0;
    for (token, span) in Token::lexer(text).spanned() {
        match token {
            Ok(Token::Name(name)) if starts_section(name) => break,
            Ok(Token::Fixed(";")) if depth <= 0 => break,
            Err(()) if text[span.start..].starts_with("/--") => break,
            Ok(Token::Name("case") | Token::Fixed("{")) => depth += 1,
            Ok(Token::Name("esac") | Token::Fixed("}")) => depth -= 1,
            _ => (),
        }
        length = span.end;
    }
    length
}

pub fn property_tokens(text: &str, span: Span) -> impl Iterator<Item = Lexeme<'_>> {
    let is_psl = text[span.clone()].starts_with("PSLSPEC");
    tokens(text, span, if is_psl { Dialect::Psl } else { Dialect::Smv })
}

/// A property's keyword, name and formula as they are written, even if they cannot be parsed.
pub fn outline(property: &str) -> (&str, Option<String>, String) {
    let spans: Vec<Span> = Token::lexer(property).spanned().map(|it| it.1).collect();
    let spelling = |span: &Span| &property[span.clone()];
    let is_named = spans.get(1).map(spelling) == Some("NAME");
    let (name, formula) = match spans.iter().position(|span| spelling(span) == ":=") {
        Some(at) if is_named => (Some(&spans[2..at]), &spans[at + 1..]),
        _ => (None, &spans[1..]),
    };
    let name = name.map(|spans| spans.iter().map(spelling).collect());
    (spelling(&spans[0]), name, join(property, formula))
}

/// The text with one space for each run of spaces, line breaks and comments.
pub fn on_one_line(text: &str) -> String {
    let spans: Vec<Span> = Token::lexer(text).spanned().map(|it| it.1).collect();
    join(text, &spans)
}

fn join(text: &str, spans: &[Span]) -> String {
    let mut line = String::new();
    let mut last_end = usize::MAX;
    for span in spans {
        if span.start > last_end {
            line.push(' ');
        }
        line.extend(text[span.clone()].chars().filter(|next| !next.is_control()));
        last_end = span.end;
    }
    line
}
