//! How an input in Prover9's language spells things. It is advice for printers, and no check reads it.

use super::Symbol;
use hashbrown::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    Prefix,
    Infix,
    Postfix,
}

/// On which side an operator takes an operand of its own precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    None,
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixity {
    /// A lower one binds more tightly.
    pub precedence: u16,
    pub placement: Placement,
    pub grouping: Grouping,
}

/// What has a meaning of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keyword {
    Truth,
    Falsity,
    Not,
    Or,
    And,
    Implies,
    ImpliedBy,
    Iff,
    All,
    Exists,
    Equal,
    Unequal,
    Attribute,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dialect {
    pub operators: HashMap<Symbol, Fixity>,
    pub spellings: HashMap<Keyword, Box<str>>,
    /// Those of the keywords that are operators.
    pub fixities: HashMap<Keyword, Fixity>,
    pub has_capital_variables: bool,
}

impl Dialect {
    /// Whether the name is a variable where no quantifier binds it.
    pub fn is_variable(&self, name: &str) -> bool {
        if self.has_capital_variables {
            name.starts_with(|first: char| first.is_ascii_uppercase())
        } else {
            name.starts_with(|first| matches!(first, 'u'..='z'))
        }
    }
}
