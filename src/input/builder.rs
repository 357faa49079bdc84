//! A problem under construction, with the table from names to symbols.

use crate::logic::{Format, Origin, Problem, Signature, Sort, Symbol, SymbolInfo, Term, Terms};
use hashbrown::{DefaultHashBuilder, HashTable};
use std::hash::BuildHasher;

pub(super) struct Builder {
    pub problem: Problem,
    /// Each with its hash, so that growing the table looks nothing up.
    symbols: HashTable<(u64, Symbol)>,
    hasher: DefaultHashBuilder,
}

type Identity<'a> = (&'a str, usize, Sort, Origin);

fn identity(info: &SymbolInfo) -> Identity<'_> {
    (&info.name, info.args.len(), info.result, info.origin)
}

impl Builder {
    pub fn new(format: Format) -> Self {
        let (signature, terms) = (Signature::default(), Terms::default());
        let problem =
            Problem { format, signature, terms, statements: Vec::new(), datatypes: Vec::new(), program: None };
        Self { problem, symbols: HashTable::new(), hasher: DefaultHashBuilder::default() }
    }

    /// The symbol of this name whose arguments are all individuals.
    pub fn symbol(&mut self, name: &str, arity: usize, result: Sort, origin: Origin) -> Symbol {
        let wanted = (name, arity, result, origin);
        self.find(wanted).unwrap_or_else(|| {
            let (signature, hash) = (&mut self.problem.signature, self.hasher.hash_one(wanted));
            let symbol = signature.declare(SymbolInfo {
                name: name.into(),
                args: vec![Sort::INDIVIDUAL; arity].into(),
                result,
                origin,
            });
            self.symbols.insert_unique(hash, (hash, symbol), |entry| entry.0);
            symbol
        })
    }

    /// Whether [`symbol`](Self::symbol) has made a word of this name and arity.
    pub fn has_symbol(&self, name: &str, arity: usize) -> bool {
        [Sort::INDIVIDUAL, Sort::BOOLEAN]
            .into_iter()
            .any(|result| self.find((name, arity, result, Origin::Word)).is_some())
    }

    fn find(&self, wanted: Identity) -> Option<Symbol> {
        let hash = self.hasher.hash_one(wanted);
        self.symbols
            .find(hash, |entry| entry.0 == hash && identity(&self.problem.signature[entry.1]) == wanted)
            .map(|entry| entry.1)
    }

    pub fn apply(&mut self, name: &str, result: Sort, origin: Origin, args: &[Term]) -> Term {
        let symbol = self.symbol(name, args.len(), result, origin);
        self.problem.terms.apply(symbol, args)
    }
}

/// The name that the text between quotes stands for.
pub(super) fn unescape(quoted: &str) -> std::borrow::Cow<'_, str> {
    if !quoted.contains('\\') {
        return quoted.into();
    }
    let mut chars = quoted.chars();
    std::iter::from_fn(|| chars.next().and_then(|next| if next == '\\' { chars.next() } else { Some(next) })).collect()
}
