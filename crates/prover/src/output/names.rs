//! Names for symbols, and TPTP's quoting.

use super::formula::tptp_name;
use super::notation::Notation;
use hashbrown::{HashMap, HashSet};
use mep_kernel::logic::{Origin, Signature, Symbol};
use std::borrow::Cow;
use std::cell::LazyCell;

/// The text between `quote`s, with TPTP's two escapes. A control character, which TPTP cannot write, is spelt out.
pub(super) fn quoted(text: &str, quote: char) -> String {
    let escape = |next: char| match next {
        '\\' => r"\\".into(),
        _ if next == quote => format!("\\{quote}"),
        _ if next.is_control() => format!(r"\\u{:04x}", u32::from(next)),
        _ => String::from(next),
    };
    format!(
        "{quote}{}{}{quote}",
        text.chars().map(escape).collect::<String>(),
        if text.is_empty() && quote == '\'' {
            r"\\empty"
        } else {
            ""
        }
    )
}

/// A name as TPTP's grammar wants it.
pub(super) fn word(name: &str) -> Cow<'_, str> {
    let is_plain = name.starts_with(|first: char| first.is_ascii_lowercase())
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_plain {
        name.into()
    } else {
        quoted(name, '\'').into()
    }
}

/// A formula's name, which may also be an integer.
pub(super) fn label(name: &str) -> Cow<'_, str> {
    if name
        .parse::<u64>()
        .is_ok_and(|number| number.to_string() == name)
    {
        name.into()
    } else {
        word(name)
    }
}

/// An unquoted name for each symbol. Introduced ones get names that the input does not have.
pub(super) struct Names<'a> {
    pub signature: &'a Signature,
    /// Those that are not the input's own.
    made_up: HashMap<Symbol, String>,
    /// For TPTP, which lets no two symbols with sorts share a name, as the `nil`s of two sorts of lists do.
    renamed: HashMap<Symbol, String>,
    pub has_theories: bool,
    pub notation: Option<&'a Notation>,
}

impl<'a> Names<'a> {
    /// Only the introduced symbols that are `used` are numbered.
    pub fn new(signature: &'a Signature, used: impl Fn(Symbol) -> bool) -> Self {
        let words = signature
            .symbols()
            .filter(|&symbol| matches!(signature[symbol].origin, Origin::Word | Origin::Theory(_)))
            .map(|symbol| &*signature[symbol].name);
        // Each answer to a query gets its own names, and few need this.
        let taken = LazyCell::new(|| {
            words
                .chain(signature.sorts().map(|sort| signature.sort_name(sort)))
                .collect::<HashSet<_>>()
        });
        let mut counts = [0_usize; 4];
        let name = |symbol: Symbol| {
            let info = &signature[symbol];
            let mut fresh = |kind: usize| {
                counts[kind] += 1;
                format!("{}{}", ["sk", "def", "t", "part_of"][kind], counts[kind])
            };
            let mut name = match info.origin {
                Origin::Skolem | Origin::Definition | Origin::Subterm if !used(symbol) => {
                    return None;
                }
                Origin::Skolem => fresh(0),
                Origin::Definition => fresh(1 + usize::from(info.is_function())),
                Origin::Subterm => fresh(3),
                Origin::Subsort => format!("is_{}", info.name),
                Origin::Numeral if signature.sort_count() > 1 => (&*info.name).into(),
                Origin::List => (&*info.name).into(),
                _ => return None,
            };
            while taken.contains(&*name) {
                name += "_";
            }
            Some((symbol, name))
        };
        let mut names = Self {
            signature,
            made_up: signature.symbols().filter_map(name).collect(),
            renamed: HashMap::new(),
            has_theories: signature.has_theories(),
            notation: None,
        };
        if names.has_theories {
            names.renamed = names.tell_namesakes_apart();
        }
        names
    }

    pub fn with_notation(self, notation: &'a Notation) -> Self {
        Self {
            notation: Some(notation),
            ..self
        }
    }

    fn tell_namesakes_apart(&self) -> HashMap<Symbol, String> {
        let signature = self.signature;
        let is_declared = |&symbol: &Symbol| {
            matches!(signature[symbol].origin, Origin::Word | Origin::Theory(_))
                && self.built_in(symbol).is_none()
        };
        let mut uses: HashMap<&str, usize> = HashMap::new();
        uses.extend(signature.sorts().map(|sort| (signature.sort_name(sort), 1)));
        let mut taken: HashSet<String> = uses.keys().map(|&name| name.into()).collect();
        taken.extend(
            signature
                .symbols()
                .map(|symbol| self.plain(symbol).to_owned()),
        );
        let mut renamed = HashMap::new();
        for symbol in signature.symbols().filter(is_declared) {
            let count = uses.entry(self.plain(symbol)).or_default();
            *count += 1;
            if *count > 1 {
                let mut name = format!("{}_{count}", self.plain(symbol));
                while !taken.insert(name.clone()) {
                    name += "_";
                }
                renamed.insert(symbol, name);
            }
        }
        renamed
    }

    /// TPTP's own name for an operator, if it has one.
    pub fn built_in(&self, symbol: Symbol) -> Option<&'static str> {
        let result = self.signature.number_kind(self.signature[symbol].result);
        tptp_name(self.signature.operator_of(symbol)?, result)
    }

    /// Beside theories, a name has quotes only where it could be taken for something else.
    pub fn text(&self, symbol: Symbol) -> Cow<'_, str> {
        let origin = self.signature[symbol].origin;
        let name = self.plain(symbol);
        let is_variable = name.starts_with(['U', 'V', 'W', 'X', 'Y', 'Z'])
            && name[1..].bytes().all(|byte| byte.is_ascii_digit());
        let is_clear = name
            .starts_with(|first: char| first.is_alphabetic() || "_$#".contains(first))
            && name
                .chars()
                .all(|next| next.is_alphanumeric() || "_.'@$#%".contains(next))
            && !["if", "then", "else", "div", "mod"].contains(&name);
        match origin {
            _ if !self.has_theories || origin == Origin::DistinctObject => self.tptp(symbol),
            _ if is_clear && !is_variable => name.into(),
            _ => quoted(name, '\'').into(),
        }
    }

    /// For the symbols that the steps of a derivation have, and those that `signature` adds to its own.
    pub fn of(derivation: &mep_kernel::logic::Derivation, signature: &'a Signature) -> Self {
        let mut used = vec![false; derivation.signature.count()];
        // Steps share most of their terms.
        let mut is_seen = vec![false; derivation.terms.count()];
        let mut pending = Vec::from_iter(derivation.steps.iter().map(|step| step.formula));
        while let Some(term) = pending.pop() {
            if !term.is_variable() && !std::mem::replace(&mut is_seen[term.index()], true) {
                used[derivation.terms.head(term).index()] = true;
                pending.extend(derivation.terms.args(term));
            }
        }
        Self::new(signature, |symbol| used.get(symbol.index()) != Some(&false))
    }

    pub fn rename(&mut self, symbol: Symbol, name: String) {
        self.made_up.insert(symbol, name);
    }

    pub fn plain(&self, symbol: Symbol) -> &str {
        self.made_up
            .get(&symbol)
            .map_or(&self.signature[symbol].name, |name| name)
    }

    pub fn tptp(&self, symbol: Symbol) -> Cow<'_, str> {
        if let Some(name) = self.built_in(symbol) {
            return name.into();
        }
        match self.signature[symbol].origin {
            Origin::DistinctObject => quoted(self.plain(symbol), '"').into(),
            // Beside sorts, a bare number would be of the sort `$int`.
            Origin::Numeral if self.signature.sort_count() == 1 => self.plain(symbol).into(),
            _ => word(
                self.renamed
                    .get(&symbol)
                    .map_or(self.plain(symbol), |name| name),
            ),
        }
    }
}

pub(super) fn variable(number: usize) -> Cow<'static, str> {
    ["X", "Y", "Z", "U", "V", "W"]
        .get(number)
        .map_or_else(|| format!("X{number}").into(), |&name| name.into())
}
