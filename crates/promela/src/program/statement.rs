//! The basic statements, which label the edges of a proctype.

use super::{Expression, Reference};
use std::sync::Arc;

/// A line of the user's text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub file: Arc<str>,
    pub line: usize,
}

impl std::fmt::Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}:{}", self.file, self.line)
    }
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub action: Action,
    pub place: Place,
    /// Empty for a step that the user did not write, such as the one out of a loop.
    pub text: Arc<str>,
}

#[derive(Clone, Debug)]
pub enum Action {
    Condition(Expression),
    /// It is executable if no earlier edge of its location is.
    Else,
    /// One after the other.
    Assign(Vec<(Reference, Expression)>),
    Assert(Expression),
    Print(Arc<str>, Vec<Expression>),
    Send(Send),
    Receive(Receive),
    Run {
        proctype: usize,
        arguments: Vec<Expression>,
        priority: u8,
        /// It gets the number of the new process.
        result: Option<Reference>,
    },
    SetPriority {
        process: Expression,
        priority: Expression,
    },
    /// It is executable once all younger processes are gone.
    Exit,
}

#[derive(Clone, Debug)]
pub struct Send {
    pub channel: Expression,
    pub fields: Vec<Expression>,
    pub is_sorted: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Receive {
    pub channel: Expression,
    pub fields: Vec<Field>,
    /// Whether it takes the first message that matches, wherever that is.
    pub is_random: bool,
    /// Whether the message stays in the channel.
    pub keeps: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Match(Expression),
    Store(Reference),
    Ignore,
}

impl Receive {
    pub fn expressions(&self) -> Vec<&Expression> {
        let in_fields = self.fields.iter().flat_map(|field| match field {
            Field::Match(value) => std::slice::from_ref(value),
            Field::Store(target) => &target.indices,
            Field::Ignore => &[],
        });
        in_fields.chain([&self.channel]).collect()
    }

    pub fn expressions_mut(&mut self) -> Vec<&mut Expression> {
        let mut expressions = vec![&mut self.channel];
        for field in &mut self.fields {
            match field {
                Field::Match(value) => expressions.push(value),
                Field::Store(target) => expressions.extend(&mut target.indices),
                Field::Ignore => (),
            }
        }
        expressions
    }
}

impl Action {
    pub const SKIP: Self = Self::Condition(Expression::Constant(1));

    /// The channel that it sends to or receives from.
    pub fn channel(&self) -> Option<&Expression> {
        match self {
            Self::Send(Send { channel, .. }) | Self::Receive(Receive { channel, .. }) => {
                Some(channel)
            }
            _ => None,
        }
    }

    /// What it stores into.
    pub fn targets(&self) -> Vec<&Reference> {
        match self {
            Self::Assign(pairs) => pairs.iter().map(|(target, _)| target).collect(),
            Self::Run { result, .. } => result.iter().collect(),
            Self::Receive(receive) => {
                let stores = receive.fields.iter().filter_map(|field| match field {
                    Field::Store(target) => Some(target),
                    _ => None,
                });
                stores.collect()
            }
            _ => Vec::new(),
        }
    }

    /// All that it evaluates, the indices of its targets included.
    pub fn expressions(&self) -> Vec<&Expression> {
        let mut expressions = match self {
            Self::Else | Self::Exit => Vec::new(),
            Self::Condition(value) | Self::Assert(value) => vec![value],
            Self::Assign(pairs) => pairs.iter().map(|(_, value)| value).collect(),
            Self::Print(_, arguments) | Self::Run { arguments, .. } => arguments.iter().collect(),
            Self::Send(send) => send.fields.iter().chain([&send.channel]).collect(),
            Self::Receive(receive) => return receive.expressions(),
            Self::SetPriority { process, priority } => vec![process, priority],
        };
        let targets = self.targets().into_iter();
        expressions.extend(targets.flat_map(|target| &target.indices));
        expressions
    }

    pub fn expressions_mut(&mut self) -> Vec<&mut Expression> {
        match self {
            Self::Else | Self::Exit => Vec::new(),
            Self::Condition(value) | Self::Assert(value) => vec![value],
            Self::Assign(pairs) => pairs
                .iter_mut()
                .flat_map(|(target, value)| target.indices.iter_mut().chain([value]))
                .collect(),
            Self::Print(_, arguments) => arguments.iter_mut().collect(),
            Self::Run {
                arguments, result, ..
            } => {
                let indices = result.iter_mut().flat_map(|target| &mut target.indices);
                indices.chain(arguments).collect()
            }
            Self::Send(send) => send.fields.iter_mut().chain([&mut send.channel]).collect(),
            Self::Receive(receive) => receive.expressions_mut(),
            Self::SetPriority { process, priority } => vec![process, priority],
        }
    }

    /// Whether it is executable in every state.
    pub fn never_blocks(&self) -> bool {
        match self {
            Self::Condition(value) => value.constant().is_some_and(|truth| truth != 0),
            Self::Else | Self::Send(_) | Self::Receive(_) | Self::Exit => false,
            Self::Assign(_)
            | Self::Assert(_)
            | Self::Print(..)
            | Self::Run { .. }
            | Self::SetPriority { .. } => true,
        }
    }
}
