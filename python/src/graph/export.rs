//! From the logic to a [`Graph`].

use super::{ARRAY, CONNECTIVES, Graph, NUMBER, ORIGINS, PRIVATE, SELECTOR, SORTS, VARIABLE};
use super::{SortRow, kind_of};
use mep::logic::{Operator, Origin, Problem, Signature, Sort, SortKind, Symbol, Term, Terms};
use mep_base::deep;
use std::collections::HashMap;

/// A sort's row is its index.
pub struct Exporter<'a> {
    problem: &'a Problem,
    /// The problem's, with what a proof has added.
    signature: &'a Signature,
    /// By symbol, if any has been added.
    names: &'a [String],
    symbols: HashMap<Symbol, usize>,
    graph: Graph,
}

/// The terms of one statement or answer, within which a number is one variable.
struct Scope<'a> {
    terms: &'a Terms,
    variable: &'a dyn Fn(Term) -> (String, Sort),
    nodes: HashMap<Term, usize>,
}

fn sort_row(signature: &Signature, sort: Sort) -> SortRow {
    let (kind, parts) = match signature.sort_kind(sort) {
        SortKind::Array { index, element } => (ARRAY, vec![index.index(), element.index()]),
        kind => (kind_of(SORTS, kind).unwrap_or(PRIVATE), Vec::new()),
    };
    (kind.into(), signature.sort_name(sort).into(), parts)
}

impl<'a> Exporter<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self::of_proof(problem, &problem.signature, &[])
    }

    pub fn of_proof(problem: &'a Problem, signature: &'a Signature, names: &'a [String]) -> Self {
        let mut exporter = Self {
            problem,
            signature,
            names,
            symbols: HashMap::new(),
            graph: Graph::default(),
        };
        let sorts = signature.sorts().map(|sort| sort_row(signature, sort));
        exporter.graph.sorts = sorts.collect();
        for datatype in &problem.datatypes {
            let constructors = datatype.constructors.iter();
            let rows = constructors.map(|&it| exporter.symbol(it)).collect();
            exporter.graph.datatypes.push((datatype.sort.index(), rows));
        }
        exporter
    }

    pub fn finish(self) -> Graph {
        self.graph
    }

    /// The row of a symbol.
    pub fn symbol(&mut self, symbol: Symbol) -> usize {
        if let Some(&row) = self.symbols.get(&symbol) {
            return row;
        }
        let info = &self.signature[symbol];
        let name = match symbol.number() {
            Some(number) => number.to_string(),
            None if self.signature.is_introduced(symbol) => self.names[symbol.index()].clone(),
            None => info.name.to_string(),
        };
        let row = self.add_symbol(self.kind(symbol), name, &info.args, info.result);
        self.symbols.insert(symbol, row);
        row
    }

    /// The node of each term. `variable` gives the name and sort of each of their variables.
    pub fn terms(
        &mut self,
        terms: &Terms,
        roots: &[Term],
        variable: &dyn Fn(Term) -> (String, Sort),
    ) -> Vec<usize> {
        let mut scope = Scope {
            terms,
            variable,
            nodes: HashMap::new(),
        };
        Vec::from_iter(roots.iter().map(|&root| self.node(root, &mut scope)))
    }

    fn kind(&self, symbol: Symbol) -> String {
        match self.signature[symbol].origin {
            Origin::Number => NUMBER.into(),
            Origin::Theory(Operator::Selector { constructor, place }) => {
                let siblings = self
                    .problem
                    .constructors(self.signature[constructor].result);
                let number = siblings.and_then(|all| all.iter().position(|&it| it == constructor));
                number.map_or(PRIVATE.into(), |it| format!("{SELECTOR}{it} {place}"))
            }
            origin => kind_of(CONNECTIVES, symbol)
                .or(kind_of(ORIGINS, origin))
                .unwrap_or(PRIVATE)
                .into(),
        }
    }

    fn add_symbol(&mut self, kind: String, name: String, args: &[Sort], result: Sort) -> usize {
        // Only the condition of an `if` is a formula.
        let args = args.iter().filter(|&&sort| sort != Sort::BOOLEAN);
        let args = args.map(|sort| sort.index()).collect();
        let result = (result != Sort::BOOLEAN).then(|| result.index());
        self.graph.symbols.push((kind, name, args, result));
        self.graph.symbols.len() - 1
    }

    fn node(&mut self, term: Term, scope: &mut Scope) -> usize {
        if let Some(&node) = scope.nodes.get(&term) {
            return node;
        }
        let terms = scope.terms;
        let row = if term.is_variable() {
            let (name, sort) = (scope.variable)(term);
            let symbol = self.add_symbol(VARIABLE.into(), name, &[], sort);
            (symbol, Vec::new())
        } else {
            let args = terms.args(term).iter();
            let args = deep(|| args.map(|&arg| self.node(arg, scope)).collect());
            (self.symbol(terms.head(term)), args)
        };
        self.graph.nodes.push(row);
        scope.nodes.insert(term, self.graph.nodes.len() - 1);
        self.graph.nodes.len() - 1
    }
}
