//! A problem under construction, with the table from names to symbols.

use hashbrown::{Equivalent, HashMap, HashSet};
use mep_kernel::logic::{
    Format, Origin, Problem, Signature, Sort, Symbol, SymbolInfo, Term, Terms,
};
use smallvec::SmallVec;

pub(super) struct Builder {
    pub problem: Problem,
    /// By statement: where it starts in the text. Empty for a language that has users name each.
    pub starts: Vec<usize>,
    pub warnings: Vec<String>,
    /// A short name is in the table itself. In a large problem, each pointer to follow is a cache miss.
    symbols: HashMap<Identity<SmallVec<[u8; 16]>>, Symbol>,
}

/// A name, an arity, a result and an origin.
#[derive(Hash, PartialEq, Eq)]
struct Identity<Name>(Name, u32, Sort, Origin);

impl Equivalent<Identity<SmallVec<[u8; 16]>>> for Identity<&[u8]> {
    fn equivalent(&self, key: &Identity<SmallVec<[u8; 16]>>) -> bool {
        *self == Identity(&key.0[..], key.1, key.2, key.3)
    }
}

impl Builder {
    pub fn new(format: Format) -> Self {
        let problem = Problem {
            format,
            signature: Signature::default(),
            terms: Terms::default(),
            statements: Vec::new(),
            datatypes: Vec::new(),
            patterns: HashMap::new(),
            program: None,
            is_question: false,
        };
        Self {
            problem,
            starts: Vec::new(),
            warnings: Vec::new(),
            symbols: HashMap::new(),
        }
    }

    /// The symbol of this name whose arguments are all individuals.
    pub fn symbol(&mut self, name: &str, arity: usize, result: Sort, origin: Origin) -> Symbol {
        if let Some(&symbol) =
            self.symbols
                .get(&Identity(name.as_bytes(), arity as u32, result, origin))
        {
            return symbol;
        }
        let info = SymbolInfo {
            name: name.into(),
            args: vec![Sort::INDIVIDUAL; arity].into(),
            result,
            origin,
        };
        let symbol = self.problem.signature.declare(info);
        self.symbols.insert(
            Identity(name.as_bytes().into(), arity as u32, result, origin),
            symbol,
        );
        symbol
    }

    /// Whether [`symbol`](Self::symbol) has made a word of this name and arity.
    pub fn has_symbol(&self, name: &str, arity: usize) -> bool {
        self.has_word(name, arity, Sort::INDIVIDUAL) || self.has_word(name, arity, Sort::BOOLEAN)
    }

    /// Whether it has made a function where `result` is a predicate's, or the other way round.
    pub fn has_opposite(&self, name: &str, arity: usize, result: Sort) -> bool {
        match result {
            Sort::BOOLEAN => self.has_word(name, arity, Sort::INDIVIDUAL),
            _ => self.has_word(name, arity, Sort::BOOLEAN),
        }
    }

    fn has_word(&self, name: &str, arity: usize, result: Sort) -> bool {
        let identity = Identity(name.as_bytes(), arity as u32, result, Origin::Word);
        self.symbols.contains_key(&identity)
    }

    pub fn apply(&mut self, name: &str, result: Sort, origin: Origin, args: &[Term]) -> Term {
        let symbol = self.symbol(name, args.len(), result, origin);
        self.problem.terms.apply(symbol, args)
    }
}

/// The first datatype whose constructors build no finite value. Anything would follow from it.
pub(super) fn empty_datatype(problem: &Problem) -> Option<Sort> {
    let mut empty: HashSet<Sort> = problem
        .datatypes
        .iter()
        .map(|datatype| datatype.sort)
        .collect();
    loop {
        let before = empty.len();
        for datatype in &problem.datatypes {
            let builds_a_value = |&constructor: &Symbol| {
                let args = &problem.signature[constructor].args;
                !args.iter().any(|sort| empty.contains(sort))
            };
            if datatype.constructors.iter().any(builds_a_value) {
                empty.remove(&datatype.sort);
            }
        }
        if empty.len() == before {
            return empty.into_iter().min();
        }
    }
}

/// The name that the text between quotes stands for.
pub(super) fn unescape(quoted: &str) -> std::borrow::Cow<'_, str> {
    if !quoted.contains('\\') {
        return quoted.into();
    }
    let mut chars = quoted.chars();
    std::iter::from_fn(|| {
        chars.next().and_then(|next| {
            if next == '\\' {
                chars.next()
            } else {
                Some(next)
            }
        })
    })
    .collect()
}
