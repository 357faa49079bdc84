//! From a [`Graph`] to the logic. Python has checked the sorts, and the kernel checks them again.

use super::{ARRAY, CONNECTIVES, Graph, NUMBER, ORIGINS, SELECTOR, SORTS, VARIABLE};
use super::{SortRow, meaning_of};
use mep::logic::{Datatype, Number, Operator, Origin, Problem, Sort, SortKind, Symbol};
use mep::logic::{SymbolInfo, Term, Terms};
use mep_kernel::logic::{Args, TermMap};
use std::collections::{HashMap, HashSet};

type Result<T> = std::result::Result<T, String>;
type Identity = (Origin, Box<str>, Box<[Sort]>, Sort);

/// Adds a graph's expressions to a problem.
pub struct Importer<'a> {
    graph: &'a Graph,
    problem: &'a mut Problem,
    /// Whether the graph may have sorts and symbols of the user's that the problem lacks.
    may_declare: bool,
    known: HashMap<Identity, Symbol>,
    sorts: Vec<Sort>,
    symbols: Vec<Option<Symbol>>,
    /// All nodes. Whatever a quantifier may bind is a variable here, a constant too.
    drafts: Terms,
    nodes: Vec<Term>,
    variables: Vec<Variable>,
}

#[derive(Clone, Copy)]
struct Variable {
    symbol: usize,
    is_bound: bool,
}

fn identity(info: &SymbolInfo) -> Identity {
    (
        info.origin,
        info.name.clone(),
        info.args.clone(),
        info.result,
    )
}

fn private(name: &str) -> String {
    format!("`{name}` has a meaning only within the problem or proof that it came from")
}

fn absent(name: &str) -> String {
    format!("the problem has no `{name}` of that sort")
}

impl<'a> Importer<'a> {
    pub fn new(graph: &'a Graph, problem: &'a mut Problem, may_declare: bool) -> Result<Self> {
        let signature = &problem.signature;
        let known = signature.symbols().map(|it| (identity(&signature[it]), it));
        let mut importer = Self {
            graph,
            may_declare,
            known: known.collect(),
            problem,
            sorts: Vec::new(),
            symbols: vec![None; graph.symbols.len()],
            drafts: Terms::default(),
            nodes: Vec::new(),
            variables: Vec::new(),
        };
        for row in &graph.sorts {
            let sort = importer.sort(row)?;
            importer.sorts.push(sort);
        }
        importer.declare_datatypes()?;
        importer.draft_nodes()?;
        Ok(importer)
    }

    /// A node in the problem's terms, and the names of its variables as a statement has them.
    pub fn term(&mut self, node: usize) -> Result<(Term, Box<str>)> {
        let mut occurring = Vec::new();
        self.drafts.visit(self.nodes[node], |part| {
            if part.is_variable() {
                occurring.push(part);
            }
        });
        let mut names = Vec::new();
        let mut values = TermMap::new();
        for draft in occurring {
            if values.contains_key(&draft) {
                continue;
            }
            let Variable { symbol, is_bound } = self.variables[draft.index()];
            let (kind, name, ..) = &self.graph.symbols[symbol];
            if is_bound || kind == VARIABLE {
                values.insert(draft, Term::variable(names.len() as u32));
                names.push(name.replace(',', "_"));
            } else {
                let constant = self.symbol(symbol)?;
                values.insert(draft, self.drafts.apply(constant, &[]));
            }
        }
        let term = self.replace(self.nodes[node], &values);
        let terms = &mut self.problem.terms;
        let term = terms.import(&self.drafts, term, &mut TermMap::new());
        Ok((term, names.join(",").into()))
    }

    fn sort(&mut self, (kind, name, parts): &SortRow) -> Result<Sort> {
        let signature = &mut self.problem.signature;
        if kind == ARRAY {
            return Ok(signature.declare_arrays(self.sorts[parts[0]], self.sorts[parts[1]]));
        }
        let kind = meaning_of(SORTS, kind).ok_or_else(|| private(name))?;
        if let SortKind::Number(kind) = kind {
            return Ok(signature.declare_numbers(kind));
        }
        let is_it = |&it: &Sort| signature.sort_name(it) == name && signature.sort_kind(it) == kind;
        match signature.sorts().find(is_it) {
            Some(sort) => Ok(sort),
            None if self.may_declare => Ok(signature.declare_sort(name)),
            None => Err(format!("the problem has no sort `{name}`")),
        }
    }

    fn declare_datatypes(&mut self) -> Result<()> {
        for (sort, constructors) in &self.graph.datatypes {
            let sort = self.sorts[*sort];
            let constructors = constructors.iter().map(|&row| self.symbol(row));
            let constructors = constructors.collect::<Result<_>>()?;
            if self.may_declare {
                self.problem.datatypes.push(Datatype { sort, constructors });
            }
        }
        Ok(())
    }

    fn symbol(&mut self, row: usize) -> Result<Symbol> {
        let symbol = match self.symbols[row] {
            Some(symbol) => symbol,
            None => self.declare(row)?,
        };
        self.symbols[row] = Some(symbol);
        Ok(symbol)
    }

    fn declare(&mut self, row: usize) -> Result<Symbol> {
        let (kind, name, args, result) = &self.graph.symbols[row];
        let args: Box<[Sort]> = args.iter().map(|&arg| self.sorts[arg]).collect();
        let result = result.map_or(Sort::BOOLEAN, |result| self.sorts[result]);
        let signature = &mut self.problem.signature;
        let symbol = match meaning_of(ORIGINS, kind) {
            Some(Origin::Equality) => Some(signature.equality(args[0])),
            Some(Origin::Theory(Operator::IfThenElse)) => {
                Some(signature.declare_conditional(result))
            }
            Some(Origin::Theory(operator @ (Operator::FromInteger | Operator::ConstantArray))) => {
                signature.operator(operator, result)
            }
            Some(Origin::Theory(operator)) => signature.operator(operator, args[0]),
            Some(origin) => {
                let name = name.as_str().into();
                return self.word(SymbolInfo {
                    name,
                    args,
                    result,
                    origin,
                });
            }
            None if kind == NUMBER => (signature.number_kind(result))
                .zip(name.parse::<Number>().ok())
                .map(|(kind, value)| Symbol::numeral(kind, &value)),
            None if kind.starts_with(SELECTOR) => self.selector(kind, name, args[0]),
            None => meaning_of(CONNECTIVES, kind),
        };
        symbol.ok_or_else(|| private(name))
    }

    fn word(&mut self, info: SymbolInfo) -> Result<Symbol> {
        match self.known.get(&identity(&info)) {
            Some(&symbol) => Ok(symbol),
            None if self.may_declare => Ok(self.problem.signature.declare(info)),
            None => Err(absent(&info.name)),
        }
    }

    fn selector(&mut self, kind: &str, name: &str, sort: Sort) -> Option<Symbol> {
        let (number, place) = kind.strip_prefix(SELECTOR)?.split_once(' ')?;
        let constructor = self.problem.constructors(sort)?[number.parse::<usize>().ok()?];
        let place = place.parse().ok()?;
        let signature = &mut self.problem.signature;
        let known = signature.operator(Operator::Selector { constructor, place }, sort);
        Some(known.unwrap_or_else(|| signature.declare_selector(name, constructor, place)))
    }

    fn is_quantifier(&self, symbol: usize) -> bool {
        meaning_of(CONNECTIVES, &self.graph.symbols[symbol].0).is_some_and(Symbol::is_quantifier)
    }

    fn draft_nodes(&mut self) -> Result<()> {
        let graph = self.graph;
        let quantified = graph.nodes.iter().filter(|it| self.is_quantifier(it.0));
        let bound = quantified.flat_map(|(_, args)| &args[..args.len() - 1]);
        let bound: HashSet<&usize> = bound.collect();
        for (node, (symbol, args)) in graph.nodes.iter().enumerate() {
            let args: Args = args.iter().map(|&arg| self.nodes[arg]).collect();
            let draft = if bound.contains(&node) || graph.symbols[*symbol].0 == VARIABLE {
                self.new_variable(*symbol, false)
            } else {
                match self.symbol(*symbol)? {
                    head if head.is_quantifier() => self.bind(head, &args),
                    head => self.drafts.apply(head, &args),
                }
            };
            self.nodes.push(draft);
        }
        Ok(())
    }

    fn new_variable(&mut self, symbol: usize, is_bound: bool) -> Term {
        self.variables.push(Variable { symbol, is_bound });
        Term::variable(self.variables.len() as u32 - 1)
    }

    /// Each quantifier gets variables of its own, so that none shadows another.
    fn bind(&mut self, quantifier: Symbol, args: &[Term]) -> Term {
        let (&body, free) = args.split_last().expect("a quantifier has a body");
        let mut bound = Args::new();
        for variable in free {
            bound.push(self.new_variable(self.variables[variable.index()].symbol, true));
        }
        let values = free.iter().copied().zip(bound.iter().copied()).collect();
        let body = self.replace(body, &values);
        self.drafts.quantify(quantifier, &bound, body)
    }

    fn replace(&mut self, draft: Term, values: &TermMap) -> Term {
        let mut value = |_: &mut Terms, part: Term| match values.get(&part) {
            Some(&value) => Some(value),
            None => part.is_ground().then_some(part),
        };
        self.drafts.replace(draft, &mut TermMap::new(), &mut value)
    }
}
