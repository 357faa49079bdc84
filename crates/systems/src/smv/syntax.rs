//! SMV as it is written.

use std::ops::Range;

pub type Span = Range<usize>;
pub type Name<'a> = (Span, &'a str);

/// An index into a [`Tree`].
#[derive(Clone, Copy, Debug)]
pub struct Phrase(usize);

#[derive(Debug)]
pub enum Form<'a> {
    Name(&'a str),
    Number(&'a str),
    Word(&'a str),
    Member(Phrase, &'a str),
    Element(Phrase, Phrase),
    Array(Vec<Phrase>),
    /// An operator by its spelling. `case` has conditions and values in turn; `[:]` selects bits.
    Operation(&'a str, Vec<Phrase>),
    /// PSL's `forall` or `forany`: its connective, its name, that name's values and ranges, and its body.
    Replication(&'a str, &'a str, Vec<Phrase>, Phrase),
    /// A built-in function, or a module with its arguments.
    Call(&'a str, Vec<Phrase>),
}

#[derive(Default)]
pub struct Tree<'a>(Vec<(Span, Form<'a>)>);

impl<'a> Tree<'a> {
    pub fn add(&mut self, span: Span, form: Form<'a>) -> Phrase {
        self.0.push((span, form));
        Phrase(self.0.len() - 1)
    }

    pub fn form(&self, phrase: Phrase) -> &Form<'a> {
        &self.0[phrase.0].1
    }

    pub fn span(&self, phrase: Phrase) -> Span {
        self.0[phrase.0].0.clone()
    }
}

pub enum Element {
    Boolean,
    Word {
        is_signed: bool,
        width: Phrase,
    },
    Process(Phrase),
    /// A range, an enumeration or a module.
    Other(Phrase),
}

pub struct VariableDeclaration<'a> {
    /// `VAR`, `IVAR` or `FROZENVAR`.
    pub section: &'a str,
    pub name: Phrase,
    /// The index ranges of an array, outermost first.
    pub dimensions: Vec<Phrase>,
    pub element: Element,
}

pub enum Item<'a> {
    Variable(VariableDeclaration<'a>),
    Define(Phrase, Phrase),
    Constant(Phrase),
    Assign(Phrase, Phrase),
    Isa(Name<'a>),
    /// By its section's keyword.
    Constraint(&'a str, Phrase),
    Compassion(Phrase, Phrase),
    /// From its keyword on.
    Property(Span),
}

pub struct Claim<'a> {
    /// That of its section, or `MIN` or `MAX`.
    pub keyword: &'a str,
    pub formulas: Vec<Phrase>,
    /// The instance after `IN`.
    pub context: Option<Phrase>,
}

pub struct Module<'a> {
    pub name: Name<'a>,
    pub parameters: Vec<Name<'a>>,
    pub items: Vec<Item<'a>>,
}
