//! The operators and keywords that are in force, which `op` and `redeclare` change.

use hashbrown::HashMap;
use mep_kernel::logic::{Dialect, Fixity, Grouping, Keyword, Origin, Placement, Signature};

/// Each with its name in `redeclare`, and its usual spelling.
const KEYWORDS: [(Keyword, &str, &str); 13] = [
    (Keyword::Truth, "true", "$T"),
    (Keyword::Falsity, "false", "$F"),
    (Keyword::Not, "negation", "-"),
    (Keyword::Or, "disjunction", "|"),
    (Keyword::And, "conjunction", "&"),
    (Keyword::Implies, "implication", "->"),
    (Keyword::ImpliedBy, "backward_implication", "<-"),
    (Keyword::Iff, "equivalence", "<->"),
    (Keyword::All, "universal_quantification", "all"),
    (Keyword::Exists, "existential_quantification", "exists"),
    (Keyword::Equal, "equality", "="),
    (Keyword::Unequal, "negated_equality", "!="),
    (Keyword::Attribute, "attribute", "#"),
];

const BUILT_IN: [(u16, &str, &[&str]); 8] = [
    (810, "infix_right", &["#"]),
    (800, "infix", &["<->", "->", "<-"]),
    (790, "infix_right", &["|"]),
    (780, "infix_right", &["&"]),
    (700, "infix", &["=", "!=", "==", "<", "<=", ">", ">="]),
    (500, "infix", &["+", "*", "@", "/", "\\", "^", "v"]),
    (350, "prefix", &["-"]),
    (300, "postfix", &["'"]),
];

pub const QUANTIFIER_PRECEDENCE: u16 = 750;
pub const MAX_PRECEDENCE: u16 = 998;

/// By the name of its type in `op`.
pub fn fixity(precedence: u16, kind: &str) -> Option<Fixity> {
    let (placement, grouping) = match kind {
        "infix" => (Placement::Infix, Grouping::None),
        "infix_left" => (Placement::Infix, Grouping::Left),
        "infix_right" => (Placement::Infix, Grouping::Right),
        "prefix" => (Placement::Prefix, Grouping::Right),
        "prefix_paren" => (Placement::Prefix, Grouping::None),
        "postfix" => (Placement::Postfix, Grouping::Left),
        "postfix_paren" => (Placement::Postfix, Grouping::None),
        _ => return None,
    };
    Some(Fixity {
        precedence,
        placement,
        grouping,
    })
}

pub fn keyword_named(name: &str) -> Option<Keyword> {
    let row = KEYWORDS.iter().find(|row| row.1 == name)?;
    Some(row.0)
}

/// How many operands a keyword takes. A quantifier's first is its variable.
pub fn arity(keyword: Keyword) -> usize {
    match keyword {
        Keyword::Truth | Keyword::Falsity => 0,
        Keyword::Not => 1,
        _ => 2,
    }
}

pub struct Operators<'a> {
    /// By name and arity.
    fixities: HashMap<(&'a str, usize), Fixity>,
    spellings: [(Keyword, &'a str); KEYWORDS.len()],
    /// No name of an operator or keyword is longer.
    longest: usize,
}

impl<'a> Operators<'a> {
    pub fn built_in() -> Self {
        let mut operators = Self {
            fixities: HashMap::new(),
            spellings: KEYWORDS.map(|(keyword, _, spelling)| (keyword, spelling)),
            longest: 0,
        };
        for (precedence, kind, names) in BUILT_IN {
            for name in names {
                operators.declare(name, fixity(precedence, kind));
            }
        }
        operators
    }

    /// With no fixity, the name becomes an ordinary one.
    pub fn declare(&mut self, name: &'a str, fixity: Option<Fixity>) {
        self.longest = self.longest.max(name.len());
        match fixity {
            Some(fixity) => {
                let arity = 1 + usize::from(fixity.placement == Placement::Infix);
                self.fixities.insert((name, arity), fixity);
            }
            None => {
                self.fixities.remove(&(name, 1));
                self.fixities.remove(&(name, 2));
            }
        }
    }

    /// The new spelling is an operator as the old one was. False if it is another keyword's.
    pub fn redeclare(&mut self, keyword: Keyword, name: &'a str) -> bool {
        if self.keyword(name).is_some_and(|other| other != keyword) {
            return false;
        }
        self.declare(name, self.keyword_fixity(keyword));
        self.spellings[keyword as usize].1 = name;
        true
    }

    pub fn keyword(&self, name: &str) -> Option<Keyword> {
        let row = self.spellings.iter().find(|row| row.1 == name)?;
        Some(row.0)
    }

    fn keyword_fixity(&self, keyword: Keyword) -> Option<Fixity> {
        self.fixity(self.spellings[keyword as usize].1, arity(keyword))
    }

    pub fn fixity(&self, name: &str, arity: usize) -> Option<Fixity> {
        self.fixities.get(&(name, arity)).copied()
    }

    pub fn placed(&self, name: &str, placement: Placement) -> Option<Fixity> {
        let fixity = self.fixity(name, 1 + usize::from(placement == Placement::Infix));
        fixity.filter(|fixity| fixity.placement == placement)
    }

    /// The longest known symbol that a run of special characters starts with, or else its first character.
    pub fn first_symbol<'t>(&self, run: &'t str) -> &'t str {
        let is_known = |name: &&str| {
            let fixity = self.fixity(name, 1).or(self.fixity(name, 2));
            fixity.is_some() || self.keyword(name).is_some()
        };
        let starts = (2..=self.longest.min(run.len())).map(|length| &run[..length]);
        starts.rev().find(is_known).unwrap_or(&run[..1])
    }

    /// For printing. A connective that was made ordinary is printed as it usually is.
    pub fn dialect(&self, has_capital_variables: bool) -> Dialect {
        let usual = Self::built_in();
        let mut dialect = Dialect {
            operators: HashMap::new(),
            spellings: HashMap::new(),
            fixities: HashMap::new(),
            has_capital_variables,
        };
        for (keyword, spelling) in self.spellings {
            dialect.spellings.insert(keyword, spelling.into());
            if let Some(usual) = usual.keyword_fixity(keyword) {
                let fixity = self.keyword_fixity(keyword).unwrap_or(usual);
                dialect.fixities.insert(keyword, fixity);
            }
        }
        dialect
    }

    /// Tells the dialect which of the symbols are operators.
    pub fn describe(&self, signature: &Signature, dialect: &mut Dialect) {
        for symbol in signature.symbols() {
            let info = &signature[symbol];
            if info.origin == Origin::Word
                && let Some(fixity) = self.fixity(&info.name, info.args.len())
            {
                dialect.operators.insert(symbol, fixity);
            }
        }
    }
}
