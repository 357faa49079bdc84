//! SMT-LIB tokens.

use super::error::{Error, Result, function_values};
use super::syntax::Span;
use logos::Logos;
use mep_base::syntax::SyntaxError;

#[derive(Clone, Copy, Debug, Logos, PartialEq)]
#[logos(skip r"[ \t\r\n\u{FEFF}]+|;[^\r\n]*")]
pub enum Token<'a> {
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    /// Without its bars, if it has any.
    #[regex(r"[a-zA-Z~!@$%^&*_+=<>.?/-][0-9a-zA-Z~!@$%^&*_+=<>.?/-]*")]
    #[regex(r"\|[^|]*\|", lop::inside_quotes)]
    Symbol(&'a str),
    #[regex(r":[0-9a-zA-Z~!@$%^&*_+=<>.?/-]+")]
    Keyword(&'a str),
    #[regex("[0-9]+")]
    Numeral(&'a str),
    /// A decimal, a bit-vector or a string, as written.
    #[regex(r#"[0-9]+\.[0-9]+|#x[0-9a-fA-F]+|#b[01]+|"([^"]|"")*""#)]
    Literal(&'a str),
    #[token("!", priority = 10)]
    Annotate,
    #[token("_", priority = 10)]
    Underscore,
    #[token("as")]
    As,
    #[token("let")]
    Let,
    #[token("forall")]
    Forall,
    #[token("exists")]
    Exists,
    #[token("match")]
    Match,
    #[token("par")]
    Par,
    #[token(":named")]
    Named,
    #[token(":pattern")]
    Pattern,
    /// A `par` as Why3 writes it, with no brackets around what follows its sorts.
    FlatPar,
    Assert,
    CheckSatAssuming,
    DeclareConst,
    DeclareDatatype,
    DeclareDatatypes,
    DeclareFun,
    DeclareSort,
    DefineConst,
    DefineFun,
    DefineFunRec,
    DefineFunsRec,
    DefineSort,
    GetValue,
    Prove,
}

impl Token<'_> {
    /// A command's name is special only at the start of one, since files use `push` and the like for functions.
    fn as_command(self) -> Self {
        match self {
            Self::Symbol("assert") => Self::Assert,
            Self::Symbol("check-sat-assuming") => Self::CheckSatAssuming,
            Self::Symbol("declare-const") => Self::DeclareConst,
            Self::Symbol("declare-datatype") => Self::DeclareDatatype,
            Self::Symbol("declare-datatypes") => Self::DeclareDatatypes,
            Self::Symbol("declare-fun") => Self::DeclareFun,
            Self::Symbol("declare-sort") => Self::DeclareSort,
            Self::Symbol("define-const") => Self::DefineConst,
            Self::Symbol("define-fun") => Self::DefineFun,
            Self::Symbol("define-fun-rec") => Self::DefineFunRec,
            Self::Symbol("define-funs-rec") => Self::DefineFunsRec,
            Self::Symbol("define-sort") => Self::DefineSort,
            Self::Symbol("get-value") => Self::GetValue,
            Self::Symbol("prove") => Self::Prove,
            other => other,
        }
    }
}

pub type Lexer<'a> = logos::Lexer<'a, Token<'a>>;

/// The tokens of the next command: up to the bracket that closes the first one.
pub fn command<'a>(
    lexer: &mut Lexer<'a>,
) -> impl Iterator<Item = Result<(usize, Token<'a>, usize)>> {
    let mut depth = 0;
    let mut count = 0;
    std::iter::from_fn(move || {
        if count > 0 && depth <= 0 {
            return None;
        }
        let Ok(mut token) = lexer.next()? else {
            return Some(Err(bad_token(lexer.source(), lexer.span().start)));
        };
        count += 1;
        match token {
            Token::Open => depth += 1,
            Token::Close => depth -= 1,
            Token::Symbol("lambda") if starts_binders(lexer.clone()) => {
                let span = Span::new(lexer.span().start, lexer.span().end);
                return Some(Err(function_values("lambda").at(span)));
            }
            Token::Par if has_third_item(lexer.clone()) => token = Token::FlatPar,
            _ if count == 2 => token = token.as_command(),
            _ => {}
        }
        Some(Ok((lexer.span().start, token, lexer.span().end)))
    })
}

/// Whether the list that the lexer is in goes on after two more items.
fn has_third_item(lexer: Lexer) -> bool {
    let mut depth = 0;
    let mut items = 0;
    for token in lexer.map_while(|token| token.ok()) {
        items += usize::from(depth == 0 && token != Token::Close);
        depth += i64::from(token == Token::Open) - i64::from(token == Token::Close);
        if items == 3 || depth < 0 {
            break;
        }
    }
    items == 3
}

/// No argument of a function looks like `((x`.
fn starts_binders(mut lexer: Lexer) -> bool {
    let mut next = || lexer.next().and_then(|token| token.ok());
    matches!(
        [next(), next(), next()],
        [Some(Token::Open), Some(Token::Open), Some(Token::Symbol(_))]
    )
}

fn bad_token(text: &str, start: usize) -> Error {
    let cause = match text.as_bytes()[start] {
        b'"' => "this string is not closed",
        b'|' => "this quoted symbol is not closed",
        b'\'' => "unexpected character `'`; a symbol that has one needs bars around it",
        _ => return SyntaxError::bad_token(text, start).into(),
    };
    Error::syntax(cause).at(Span::new(start, start + 1))
}

/// A name as SMT-LIB writes it: between bars, unless it is a simple symbol.
pub fn quoted(name: &str) -> std::borrow::Cow<'_, str> {
    if Lexer::new(name).next() == Some(Ok(Token::Symbol(name))) {
        name.into()
    } else {
        format!("|{name}|").into()
    }
}
