//! The tokens and the syntax tree of LTL(MSO).

use super::formula::Mode;
use logos::Logos;
use mep_base::diagnostics::SpannedError;
use mep_base::syntax::SyntaxError;
use std::ops::Range;

#[derive(Clone, Copy, Debug, Logos, PartialEq)]
#[logos(skip r"[ \t\r\n\f\u{FEFF}]+|#[^\r\n]*")]
pub enum Token<'a> {
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Name(&'a str),
    #[regex("[0-9]+")]
    Number(&'a str),
    #[regex("'[A-Za-z0-9_]+'")]
    Quoted(&'a str),
    /// Punctuation or a keyword.
    #[regex(r"[()\[\]{},'$+=<>~&|]|::|<=|>=|=>|<=>")]
    #[regex("let|in|sub|true|false|guard|alw|ev|all1|ex1|all2|ex2", priority = 20)]
    Fixed(&'a str),
}

/// The tokens of either language, as the parsers take them.
pub fn tokens<'a, T: Logos<'a, Source = str, Extras = ()>>(
    text: &'a str,
) -> impl Iterator<Item = Result<(usize, T, usize), SpannedError>> {
    T::lexer(text).spanned().map(|(token, span)| match token {
        Ok(token) => Ok((span.start, token, span.end)),
        Err(_) => Err(SyntaxError::bad_token(text, span.start).into()),
    })
}

/// A name, a number or a value.
#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Name<'_> {
    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// The index of a formula in its tree.
#[derive(Clone, Copy, Debug)]
pub struct Phrase(usize);

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub array: Name<'a>,
    pub is_next: bool,
    pub position: Name<'a>,
}

#[derive(Clone, Copy)]
pub enum Comparison {
    Equal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Member,
    Subset,
}

pub enum Form<'a> {
    Constant(bool),
    Flag(Cell<'a>),
    HasValue(Cell<'a>, Name<'a>),
    SameValue(Cell<'a>, Cell<'a>),
    Compare(Name<'a>, Comparison, Name<'a>),
    Offset(Name<'a>, Name<'a>, Name<'a>),
    At(Name<'a>, Name<'a>),
    Last(Name<'a>),
    Call(Name<'a>, Vec<Name<'a>>),
    Guard(Phrase),
    Not(Phrase),
    Junction(Mode, Phrase, Phrase),
    Implies(Phrase, Phrase),
    Iff(Phrase, Phrase),
    Temporal(Mode, Phrase),
    Quantified {
        mode: Mode,
        is_set: bool,
        name: Name<'a>,
        body: Phrase,
    },
}

pub struct Definition<'a> {
    pub name: Name<'a>,
    pub parameters: Vec<Name<'a>>,
    pub body: Phrase,
}

/// It is flat, so that no depth of nesting overflows the stack when it is dropped.
#[derive(Default)]
pub struct Tree<'a> {
    phrases: Vec<(Form<'a>, Range<usize>)>,
    pub definitions: Vec<Definition<'a>>,
    /// Arrays and their values.
    pub declarations: Vec<(Name<'a>, Vec<Name<'a>>)>,
}

impl<'a> Tree<'a> {
    pub fn add(&mut self, form: Form<'a>, span: Range<usize>) -> Phrase {
        self.phrases.push((form, span));
        Phrase(self.phrases.len() - 1)
    }

    pub fn form(&self, phrase: Phrase) -> &Form<'a> {
        &self.phrases[phrase.0].0
    }

    pub fn span(&self, phrase: Phrase) -> Range<usize> {
        self.phrases[phrase.0].1.clone()
    }
}
