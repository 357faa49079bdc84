//! The syntax tree. It borrows its names from the text.

use std::ops::Range;

#[derive(Debug)]
pub struct Clause<'a> {
    /// From a `#clausename` line before the clause.
    pub label: Option<&'a str>,
    pub form: Form,
    pub head: Vec<Literal<'a>>,
    /// The clause holds the complements of these.
    pub tail: Vec<Literal<'a>>,
    pub constraints: Vec<Constraint<'a>>,
    pub span: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `H1 ; H2 <- T1, T2.`, and a fact.
    Axiom,
    /// `<- T1, T2.`
    Goal,
    /// `H :- T1, T2.`
    Rule,
    /// `?- T1, T2.`
    Query,
}

#[derive(Debug)]
pub struct Literal<'a> {
    /// False after `~`.
    pub positive: bool,
    pub atom: Term<'a>,
}

/// `left =/= right`, after a clause's colon.
#[derive(Debug)]
pub struct Constraint<'a> {
    pub left: Term<'a>,
    pub right: Term<'a>,
}

/// A term, an atom or an arithmetic expression.
#[derive(Debug)]
pub struct Term<'a> {
    pub shape: Shape<'a>,
    pub args: Vec<Term<'a>>,
    pub span: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape<'a> {
    /// A name, or what stands between the double quotes of a string.
    Name(&'a str),
    /// What stands between single quotes, escapes included.
    Quoted(&'a str),
    Number(&'a str),
    Variable(&'a str),
    /// `$name`, with the dollar sign.
    BuiltIn(&'a str),
    /// `$Name`, with the dollar sign.
    Global(&'a str),
    /// `#Name`, with the hash sign.
    ConstraintVariable(&'a str),
    /// The arguments are the elements, and then the rest if the list is written with a bar.
    List {
        has_rest: bool,
    },
    /// An infix operator with two arguments, or `-` with one.
    Operator(&'a str),
}

impl Drop for Term<'_> {
    /// The default would recurse as deep as the term.
    fn drop(&mut self) {
        while let Some(mut last) = self.args.pop() {
            self.args.append(&mut last.args);
        }
    }
}
