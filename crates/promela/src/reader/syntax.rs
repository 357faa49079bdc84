//! The syntax tree.

use super::Refusal;
use crate::program::Operator;

/// Of an expression. The tree is dropped and cloned by recursion.
const MAX_DEPTH: u32 = 2000;

/// The parser's location `2 * n` is the start of token `n`, and `2 * n + 1` is its end.
#[derive(Clone, Copy, Debug)]
pub struct Span(pub usize, pub usize);

impl Span {
    pub fn tokens(self) -> std::ops::Range<usize> {
        self.0.div_ceil(2)..self.1.div_ceil(2)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

pub enum Unit<'a> {
    Process(Process<'a>),
    Never(Option<Name<'a>>, Body<'a>),
    Ltl(Option<Name<'a>>, Term<'a>),
    Declaration(Declaration<'a>),
    Typedef(Name<'a>, Vec<Declaration<'a>>),
    Mtype(Option<Name<'a>>, Vec<Name<'a>>),
}

pub struct Process<'a> {
    pub name: Name<'a>,
    /// None if it is not active, and then None again for just one.
    pub active: Option<Option<Term<'a>>>,
    pub parameters: Vec<Declaration<'a>>,
    pub priority: Option<Term<'a>>,
    pub provided: Option<Term<'a>>,
    pub body: Body<'a>,
}

pub struct Body<'a> {
    pub steps: Vec<Step<'a>>,
    pub closing_brace: Span,
}

#[derive(Clone, Copy)]
pub enum Type<'a> {
    Basic(Name<'a>),
    Mtype(Option<Name<'a>>),
    Structure(Name<'a>),
}

pub struct Declaration<'a> {
    pub of: Type<'a>,
    pub declarators: Vec<Declarator<'a>>,
}

pub struct Declarator<'a> {
    pub name: Name<'a>,
    pub length: Option<Term<'a>>,
    pub bits: Option<Term<'a>>,
    pub initial: Option<Initializer<'a>>,
    pub span: Span,
}

pub enum Initializer<'a> {
    Value(Term<'a>),
    List(Vec<Term<'a>>),
    Channel(Term<'a>, Vec<Type<'a>>),
}

pub struct Step<'a> {
    pub labels: Vec<Name<'a>>,
    pub form: StepForm<'a>,
    pub span: Span,
}

pub enum StepForm<'a> {
    Declaration(Declaration<'a>),
    /// `xr` or `xs`.
    Exclusive(Vec<Path<'a>>),
    Basic(Basic<'a>),
    If(Vec<Vec<Step<'a>>>),
    Do(Vec<Vec<Step<'a>>>),
    Block(BlockKind, Vec<Step<'a>>),
    Unless(Box<Step<'a>>, Box<Step<'a>>),
    For(Box<Range<'a>>, Vec<Step<'a>>),
    ForEach(Path<'a>, Path<'a>, Vec<Step<'a>>),
    Select(Box<Range<'a>>),
    Goto(Name<'a>),
    Break,
}

#[derive(Clone, Copy, PartialEq)]
pub enum BlockKind {
    Plain,
    Atomic,
    DStep,
}

pub struct Range<'a> {
    pub counter: Path<'a>,
    pub from: Term<'a>,
    pub to: Term<'a>,
}

pub enum Basic<'a> {
    Skip,
    Else,
    Condition(Term<'a>),
    Assign(Path<'a>, Term<'a>),
    Increment(Path<'a>, Operator),
    Assert(Term<'a>),
    Print(&'a str, Vec<Term<'a>>),
    Send {
        channel: Path<'a>,
        fields: Vec<Term<'a>>,
        is_sorted: bool,
    },
    Receive(Reception<'a>),
    SetPriority(Term<'a>, Term<'a>),
}

pub struct Reception<'a> {
    pub channel: Path<'a>,
    pub fields: Vec<Term<'a>>,
    pub is_random: bool,
    pub keeps: bool,
}

/// Such as `table[i].key`.
pub struct Path<'a> {
    pub parts: Vec<(Name<'a>, Option<Term<'a>>)>,
    pub span: Span,
}

pub struct Term<'a> {
    pub form: Box<Form<'a>>,
    pub span: Span,
    depth: u32,
    /// Whether it has an operator of temporal logic.
    pub is_temporal: bool,
}

pub enum Form<'a> {
    Number(i32),
    Path(Path<'a>),
    Prefix(&'a str, Term<'a>),
    Infix(Term<'a>, &'a str, Term<'a>),
    Conditional([Term<'a>; 3]),
    /// Such as `len(c)` or `eval(x)`.
    Call(&'a str, Term<'a>),
    Poll(Reception<'a>),
    Run(Name<'a>, Vec<Term<'a>>, Option<Term<'a>>),
    RemoteLabel(Name<'a>, Option<Term<'a>>, Name<'a>),
    RemoteVariable(Name<'a>, Option<Term<'a>>, Path<'a>),
}

impl<'a> Path<'a> {
    fn indices(&self) -> impl Iterator<Item = &Term<'a>> {
        self.parts.iter().flat_map(|(_, index)| index)
    }

    /// Its name, if that is all.
    pub fn plain(&self) -> Option<&'a str> {
        match &self.parts[..] {
            [(name, None)] => Some(name.text),
            _ => None,
        }
    }
}

/// An expression that is nested too deeply.
pub struct TooDeep(pub Span);

impl TooDeep {
    pub fn refusal(bytes: std::ops::Range<usize>) -> Refusal {
        let cause = format!("an expression may nest {MAX_DEPTH} deep");
        Refusal::syntax(bytes, cause)
    }
}

impl<'a> Term<'a> {
    pub fn new(form: Form<'a>, span: Span) -> Result<Self, TooDeep> {
        let parts: Vec<&Self> = match &form {
            Form::Number(_) => Vec::new(),
            Form::Path(path) => path.indices().collect(),
            Form::Prefix(_, part) | Form::Call(_, part) => vec![part],
            Form::Infix(left, _, right) => vec![left, right],
            Form::Conditional(parts) => parts.iter().collect(),
            Form::Poll(poll) => poll.channel.indices().chain(&poll.fields).collect(),
            Form::Run(_, arguments, priority) => arguments.iter().chain(priority).collect(),
            Form::RemoteLabel(_, process, _) => process.iter().collect(),
            Form::RemoteVariable(_, process, path) => path.indices().chain(process).collect(),
        };
        let depth = 1 + parts.iter().map(|part| part.depth).max().unwrap_or(0);
        let is_temporal = parts.iter().any(|part| part.is_temporal)
            || matches!(
                form,
                Form::Prefix("[]" | "<>" | "X", _) | Form::Infix(_, "U" | "V" | "W", _)
            );
        if depth > MAX_DEPTH {
            return Err(TooDeep(span));
        }
        Ok(Self {
            form: form.into(),
            span,
            depth,
            is_temporal,
        })
    }
}
