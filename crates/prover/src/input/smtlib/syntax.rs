//! Commands as they were written. Terms and sorts lie in flat tables, so no depth of nesting costs stack.

use hashbrown::DefaultHashBuilder;
use indexmap::IndexSet;
use std::ops::{Index, Range};

/// Bytes of the text that a command was read from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span(u32, u32);

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self(start as u32, end as u32)
    }

    pub fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Spanned<T> {
    pub span: Span,
    pub value: T,
}

/// The text of a token. Equal texts have equal names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name(u32);

#[derive(Clone, Copy, Debug)]
pub struct TermId(u32);

#[derive(Clone, Copy, Debug)]
pub struct SortId(u32);

/// `f`, `(_ f 1 2)`, or TIP's `(_ f Int)`.
#[derive(Debug)]
pub struct Identifier {
    pub name: Name,
    pub indices: Box<[Subscript]>,
}

/// A symbol may be meant as a name or as a sort.
#[derive(Debug)]
pub struct Subscript {
    pub name: Name,
    pub sort: Option<SortId>,
}

/// The sorts that `par` binds.
pub type SortParameters = Vec<Spanned<Name>>;

/// What `_` in a pattern is called. No symbol has a bar in it.
pub const WILDCARD: &str = "|";

#[derive(Debug)]
pub struct SortSyntax {
    pub head: Identifier,
    pub args: Vec<SortId>,
}

/// A variable, a parameter or a selector, with its sort.
pub type Sorted = (Spanned<Name>, SortId);

#[derive(Debug)]
pub enum TermSyntax {
    Literal(Name),
    /// The function, the sort that `as` gives its result, and the arguments.
    Apply(Identifier, Option<SortId>, Vec<TermId>),
    Let(Vec<(Spanned<Name>, TermId)>, TermId),
    Forall(Vec<Sorted>, TermId),
    Exists(Vec<Sorted>, TermId),
    Match(TermId, Vec<Case>),
    Annotated(TermId, Vec<Attribute>),
}

#[derive(Debug)]
pub struct Case {
    /// A constructor, or a variable that matches anything.
    pub head: Spanned<Name>,
    pub variables: Vec<Spanned<Name>>,
    pub body: TermId,
}

#[derive(Debug)]
pub enum Attribute {
    Named(Spanned<Name>),
    Pattern(Vec<TermId>),
    Other,
}

#[derive(Debug)]
pub struct FunctionHead {
    pub name: Spanned<Name>,
    pub sorts: SortParameters,
    pub parameters: Vec<Sorted>,
    pub result: SortId,
}

#[derive(Debug)]
pub struct DatatypeSyntax {
    pub parameters: Vec<Spanned<Name>>,
    pub constructors: Vec<(Spanned<Name>, Vec<Sorted>)>,
}

/// A command that adds to the assertion stack.
#[derive(Debug)]
pub enum Addition {
    Assert(TermId),
    AssertForAllSorts(SortParameters, TermId),
    /// TIP's conjecture.
    Prove(SortParameters, TermId),
    DeclareSort(Spanned<Name>, usize),
    DefineSort(Spanned<Name>, Vec<Spanned<Name>>, SortId),
    DeclareFunction(Spanned<Name>, SortParameters, Vec<SortId>, SortId),
    DefineFunction(FunctionHead, TermId),
    DefineRecursive(Vec<FunctionHead>, Vec<TermId>),
    /// Each with its arity, if that is stated.
    DeclareDatatypes(Vec<(Spanned<Name>, Option<usize>)>, Vec<DatatypeSyntax>),
}

impl Addition {
    pub fn is_statement(&self) -> bool {
        matches!(
            self,
            Self::Assert(_) | Self::AssertForAllSorts(..) | Self::Prove(..)
        )
    }
}

#[derive(Debug)]
pub enum Command {
    Add(Box<Addition>),
    CheckSatAssuming(Vec<TermId>),
    GetValue(Vec<TermId>),
    /// A command that holds no terms or sorts: its name, and where its arguments are.
    Other(Name, Vec<Span>),
}

#[derive(Default)]
pub struct Syntax {
    names: IndexSet<Box<str>, DefaultHashBuilder>,
    terms: Vec<Spanned<TermSyntax>>,
    sorts: Vec<Spanned<SortSyntax>>,
}

impl Syntax {
    pub fn name(&mut self, text: &str) -> Name {
        self.find(text)
            .unwrap_or_else(|| Name(self.names.insert_full(text.into()).0 as u32))
    }

    pub fn find(&self, text: &str) -> Option<Name> {
        self.names
            .get_index_of(text)
            .map(|index| Name(index as u32))
    }

    pub fn term(&mut self, start: usize, value: TermSyntax, end: usize) -> TermId {
        let span = Span::new(start, end);
        self.terms.push(Spanned { span, value });
        TermId(self.terms.len() as u32 - 1)
    }

    pub fn subscript(&mut self, sort: SortId) -> Subscript {
        let SortSyntax { head, args } = &self[sort].value;
        let is_symbol = head.indices.is_empty() && args.is_empty();
        let name = if is_symbol {
            head.name
        } else {
            self.name("(…)")
        };
        Subscript {
            name,
            sort: Some(sort),
        }
    }

    pub fn sort(&mut self, start: usize, value: SortSyntax, end: usize) -> SortId {
        let span = Span::new(start, end);
        self.sorts.push(Spanned { span, value });
        SortId(self.sorts.len() as u32 - 1)
    }
}

impl Index<Name> for Syntax {
    type Output = str;

    fn index(&self, name: Name) -> &str {
        &self.names[name.0 as usize]
    }
}

impl Index<TermId> for Syntax {
    type Output = Spanned<TermSyntax>;

    fn index(&self, term: TermId) -> &Self::Output {
        &self.terms[term.0 as usize]
    }
}

impl Index<SortId> for Syntax {
    type Output = Spanned<SortSyntax>;

    fn index(&self, sort: SortId) -> &Self::Output {
        &self.sorts[sort.0 as usize]
    }
}
