//! Sorts, symbols and the table that describes them.

use super::number::NUMERAL;
use super::{Dialect, Operator, SortKind};
use hashbrown::HashMap;
use std::sync::Arc;

/// A nonempty domain, disjoint from the others, or the truth values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Sort(u32);

impl Sort {
    /// TPTP's `$i`, the one sort of unsorted problems.
    pub const INDIVIDUAL: Self = Self(0);
    /// What predicates and connectives give. No variable has it, and no argument but the condition of `ite`.
    pub const BOOLEAN: Self = Self(u32::MAX);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A connective, predicate or function. A name used at two arities is two symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(pub(super) u32);

/// Each sort has its own equality, so the sort of every variable follows from where it stands.
const EQUALITY: u32 = 1 << 31;

impl Symbol {
    pub const NOT: Self = Self(0);
    /// Takes any number of arguments; with none it is truth.
    pub const AND: Self = Self(1);
    /// Takes any number of arguments; with none it is falsity.
    pub const OR: Self = Self(2);
    pub const IMPLIES: Self = Self(3);
    pub const IFF: Self = Self(4);
    /// A quantifier's arguments are its variables and then its body.
    pub const FORALL: Self = Self(5);
    pub const EXISTS: Self = Self(6);

    /// A place in tables by symbol. Numerals all share the place of negation, which is in no term.
    #[inline]
    pub fn index(self) -> usize {
        if self.is_numeral() {
            0
        } else {
            self.hash_word() as usize
        }
    }

    /// Like [`index`](Self::index), but different for each numeral.
    #[inline]
    pub fn hash_word(self) -> u32 {
        self.0 & !EQUALITY
    }

    #[inline]
    pub fn is_equality(self) -> bool {
        self.0 & EQUALITY != 0
    }

    pub fn is_connective(self) -> bool {
        self <= Self::EXISTS
    }

    pub fn is_quantifier(self) -> bool {
        self == Self::FORALL || self == Self::EXISTS
    }

    /// The De Morgan dual when `positive` is false, and the connective itself otherwise.
    pub fn under_sign(self, positive: bool) -> Self {
        match (self, positive) {
            (Self::AND, false) => Self::OR,
            (Self::OR, false) => Self::AND,
            (Self::FORALL, false) => Self::EXISTS,
            (Self::EXISTS, false) => Self::FORALL,
            _ => self,
        }
    }
}

/// Where a symbol comes from. Two symbols of different origins may share a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Origin {
    Connective,
    Equality,
    Word,
    /// A TPTP `"string"`, unequal to every other one.
    DistinctObject,
    /// An integer in TPTP's CNF or FOF.
    Numeral,
    /// LOP's empty list or list constructor.
    List,
    /// The predicate that holds of the members of a subsort.
    Subsort,
    /// In a LOP program: a built-in, an arithmetic operator or a global variable.
    BuiltIn,
    /// In a LOP constraint: `#Name`, which stands for any term.
    Wildcard,
    Skolem,
    Definition,
    /// Holds if its first argument is a proper part of its second, a value of a datatype.
    Subterm,
    /// A number of a theory. [`Symbol::number`] is its value, and it has no name.
    Number,
    Theory(Operator),
}

impl Origin {
    pub fn is_theory(self) -> bool {
        matches!(self, Self::Number | Self::Theory(_))
    }

    /// Whether such a constant is unequal to every other one of its kind.
    pub fn is_object(self) -> bool {
        matches!(self, Self::DistinctObject | Self::Numeral)
    }

    /// Whether an interpretation chooses values of such a symbol, unless it is a constructor.
    pub fn is_open(self) -> bool {
        use Operator::{Divide, Quotient, Remainder, Selector};
        match self {
            Self::Connective | Self::Equality | Self::Number => false,
            Self::Theory(operator) => {
                matches!(operator, Divide | Quotient | Remainder | Selector { .. })
            }
            _ => true,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SymbolInfo {
    /// Unquoted. Empty for Skolem and defined symbols, which a printer names.
    pub name: Box<str>,
    pub args: Box<[Sort]>,
    pub result: Sort,
    pub origin: Origin,
}

impl SymbolInfo {
    pub fn is_function(&self) -> bool {
        self.result != Sort::BOOLEAN
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Declared {
    symbols: Vec<SymbolInfo>,
    sorts: Vec<SortInfo>,
    /// By kind of number: what all its numerals have in common.
    pub numerals: [Option<SymbolInfo>; 3],
    pub operators: HashMap<(Operator, Sort), Symbol>,
    dialect: Option<Dialect>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct SortInfo {
    name: Box<str>,
    kind: SortKind,
    equality: Symbol,
}

/// The input's sorts and symbols, shared by all copies, and then the symbols that a derivation introduced.
#[derive(Clone, Debug)]
pub struct Signature {
    pub(super) declared: Arc<Declared>,
    introduced: Vec<SymbolInfo>,
}

impl Default for Signature {
    fn default() -> Self {
        let mut signature = Self {
            declared: Arc::default(),
            introduced: Vec::new(),
        };
        for name in ["~", "&", "|", "=>", "<=>", "!", "?"] {
            signature.declare(SymbolInfo {
                name: name.into(),
                args: [].into(),
                result: Sort::BOOLEAN,
                origin: Origin::Connective,
            });
        }
        signature.declare_sort("$i");
        signature
    }
}

impl Signature {
    /// Adds a symbol of the input. All of these come before the first introduced one.
    pub fn declare(&mut self, info: SymbolInfo) -> Symbol {
        assert!(
            !info.origin.is_theory(),
            "a theory declares its own symbols"
        );
        self.declare_unchecked(info)
    }

    pub(super) fn declare_unchecked(&mut self, info: SymbolInfo) -> Symbol {
        assert!(self.introduced.is_empty(), "input symbols come first");
        assert!(
            self.count() < NUMERAL as usize,
            "there are too many symbols"
        );
        self.declared_mut().symbols.push(info);
        self.symbol(self.count() - 1)
    }

    pub(super) fn declared_mut(&mut self) -> &mut Declared {
        Arc::make_mut(&mut self.declared)
    }

    pub fn declare_sort(&mut self, name: &str) -> Sort {
        self.declare_sort_of(name, SortKind::Plain)
    }

    pub(super) fn declare_sort_of(&mut self, name: &str, kind: SortKind) -> Sort {
        let sort = Sort(self.sort_count() as u32);
        let equality = self.declare(SymbolInfo {
            name: "=".into(),
            args: [sort; 2].into(),
            result: Sort::BOOLEAN,
            origin: Origin::Equality,
        });
        let declared = self.declared_mut();
        declared.sorts.push(SortInfo {
            name: name.into(),
            kind,
            equality,
        });
        if let SortKind::Number(kind) = kind {
            declared.numerals[kind as usize] = Some(SymbolInfo {
                name: "".into(),
                args: [].into(),
                result: sort,
                origin: Origin::Number,
            });
        }
        sort
    }

    pub fn introduce(&mut self, args: Box<[Sort]>, result: Sort, origin: Origin) -> Symbol {
        assert!(!origin.is_theory(), "a theory declares its own symbols");
        self.introduced.push(SymbolInfo {
            name: "".into(),
            args,
            result,
            origin,
        });
        self.symbol(self.count() - 1)
    }

    /// A number that a LOP program has computed.
    pub fn introduce_number(&mut self, number: i64) -> Symbol {
        self.introduced.push(SymbolInfo {
            name: number.to_string().into(),
            args: [].into(),
            result: Sort::INDIVIDUAL,
            origin: Origin::Word,
        });
        self.symbol(self.count() - 1)
    }

    pub fn count(&self) -> usize {
        self.declared.symbols.len() + self.introduced.len()
    }

    /// The symbol with this [`Symbol::index`].
    pub fn symbol(&self, index: usize) -> Symbol {
        let plain = Symbol(index as u32);
        if self[plain].origin == Origin::Equality {
            Symbol(plain.0 | EQUALITY)
        } else {
            plain
        }
    }

    pub fn symbols(&self) -> impl Iterator<Item = Symbol> {
        (0..self.count()).map(|index| self.symbol(index))
    }

    pub fn sort_count(&self) -> usize {
        self.declared.sorts.len()
    }

    pub fn sorts(&self) -> impl Iterator<Item = Sort> + use<> {
        (0..self.sort_count() as u32).map(Sort)
    }

    pub fn sort_name(&self, sort: Sort) -> &str {
        self.declared
            .sorts
            .get(sort.index())
            .map_or("$o", |info| &info.name)
    }

    /// The truth values count as plain.
    pub fn sort_kind(&self, sort: Sort) -> SortKind {
        self.declared
            .sorts
            .get(sort.index())
            .map_or(SortKind::Plain, |info| info.kind)
    }

    /// Whether the symbol is this signature's, or a numeral of one of its sorts.
    pub fn contains(&self, symbol: Symbol) -> bool {
        match symbol.number_kind() {
            Some(kind) => self.number_sort(kind).is_some(),
            None => symbol.index() < self.count() && self.symbol(symbol.index()) == symbol,
        }
    }

    pub fn equality(&self, sort: Sort) -> Symbol {
        self.declared.sorts[sort.index()].equality
    }

    pub fn is_introduced(&self, symbol: Symbol) -> bool {
        symbol.index() >= self.declared.symbols.len()
    }

    /// None unless the input was in Prover9's language.
    pub fn dialect(&self) -> Option<&Dialect> {
        self.declared.dialect.as_ref()
    }

    pub fn set_dialect(&mut self, dialect: Dialect) {
        self.declared_mut().dialect = Some(dialect);
    }

    pub fn declares_the_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.declared, &other.declared) || self.declared == other.declared
    }
}

impl std::ops::Index<Symbol> for Signature {
    type Output = SymbolInfo;

    fn index(&self, symbol: Symbol) -> &SymbolInfo {
        let declared = &self.declared.symbols;
        let index = symbol.hash_word() as usize;
        declared
            .get(index)
            .unwrap_or_else(|| match symbol.number_kind() {
                Some(kind) => self.declared.numerals[kind as usize]
                    .as_ref()
                    .expect("a numeral's sort is declared"),
                None => &self.introduced[index - declared.len()],
            })
    }
}
