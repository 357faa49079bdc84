//! The values of each sort, as terms: constructor terms, numerals, and chains of `store`.
//! The elements of other sorts are numerals too.

use crate::prepare::datatype_components;
use fastrand::Rng;
use hashbrown::HashMap;
use mep_base::deep;
use mep_kernel::logic::{
    Args, Number, NumberKind, Operator, Problem, Sort, SortKind, Symbol, Term, Terms, Value,
};
use std::collections::BTreeMap;

/// The size of each sort that the problem leaves open.
pub const ELEMENTS: u32 = 4;
const MAX_NUMERALS: usize = 12;

pub struct Constructor {
    pub symbol: Symbol,
    pub args: Box<[Sort]>,
    /// Whether the least deep values of its sort have it at their top.
    is_base: bool,
}

pub enum Domain {
    /// The bases come first.
    Constructed(Vec<Constructor>),
    Numbers(NumberKind),
    Elements,
}

pub struct Domains {
    by_sort: Vec<Domain>,
    components: HashMap<Sort, usize>,
    /// The problem's larger numerals and their neighbours, where its cases change.
    pub landmarks: Vec<Number>,
}

impl std::ops::Index<Sort> for Domains {
    type Output = Domain;

    fn index(&self, sort: Sort) -> &Domain {
        &self.by_sort[sort.index()]
    }
}

impl Domains {
    pub fn new(problem: &Problem) -> Self {
        let signature = &problem.signature;
        let constructor = |symbol: Symbol| Constructor {
            symbol,
            args: signature[symbol].args.clone(),
            is_base: false,
        };
        let domain = |sort| match (signature.sort_kind(sort), problem.constructors(sort)) {
            (_, Some(all)) => Domain::Constructed(all.iter().copied().map(constructor).collect()),
            (SortKind::Number(kind), _) => Domain::Numbers(kind),
            (SortKind::Array { .. }, _) => {
                let operators = [Operator::ConstantArray, Operator::Store].into_iter();
                let symbols = operators.filter_map(|operator| signature.operator(operator, sort));
                Domain::Constructed(symbols.map(constructor).collect())
            }
            _ => Domain::Elements,
        };
        let mut domains = Self {
            by_sort: signature.sorts().map(domain).collect(),
            components: datatype_components(problem),
            landmarks: landmarks(problem),
        };
        while domains.find_bases() {}
        domains
    }

    /// Goes one level up. False if no sort had bases there.
    fn find_bases(&mut self) -> bool {
        let has_base = |domain: &Domain| match domain {
            Domain::Constructed(constructors) => constructors[0].is_base,
            _ => true,
        };
        let known: Vec<bool> = self.by_sort.iter().map(has_base).collect();
        let mut has_found = false;
        for (domain, &is_known) in self.by_sort.iter_mut().zip(&known) {
            if let (Domain::Constructed(constructors), false) = (domain, is_known) {
                for constructor in constructors.iter_mut() {
                    constructor.is_base = constructor.args.iter().all(|sort| known[sort.index()]);
                    has_found |= constructor.is_base;
                }
                constructors.sort_by_key(|it| (!it.is_base, it.args.len()));
            }
        }
        has_found
    }

    pub fn least(&self, values: &mut Terms, sort: Sort) -> Term {
        if sort == Sort::BOOLEAN {
            return values.truth(false);
        }
        let Domain::Constructed(constructors) = &self[sort] else {
            return self.numeral(values, sort, &Number::ZERO);
        };
        let args = constructors[0].args.iter();
        let args: Args = deep(|| args.map(|&part| self.least(values, part)).collect());
        values.apply(constructors[0].symbol, &args)
    }

    pub fn numeral(&self, values: &mut Terms, sort: Sort, number: &Number) -> Term {
        match self[sort] {
            Domain::Numbers(kind) => values.numeral(kind, number),
            _ => values.numeral(NumberKind::Integer, number),
        }
    }

    /// The length of a list is uniform up to `size`.
    pub fn random(&self, values: &mut Terms, sort: Sort, size: u32, rng: &mut Rng) -> Term {
        if sort == Sort::BOOLEAN {
            return values.truth(rng.bool());
        }
        let constructors = match &self[sort] {
            Domain::Constructed(constructors) => constructors,
            Domain::Elements => return self.numeral(values, sort, &rng.u32(..ELEMENTS).into()),
            Domain::Numbers(_) => {
                return self.numeral(values, sort, &self.random_number(size, rng));
            }
        };
        let bases = constructors.partition_point(|it| it.is_base);
        let ends = bases == constructors.len() || rng.u32(..=size) == 0;
        let chosen = &constructors[rng.usize(if ends {
            0..bases
        } else {
            bases..constructors.len()
        })];
        // The parts that can hold this sort again share the size, so that the value stays small.
        let component = self.components.get(&sort);
        let is_heir = |part: Sort| {
            part == sort || component.is_some() && self.components.get(&part) == component
        };
        let heirs = chosen.args.iter().filter(|&&part| is_heir(part)).count() as u32;
        let mut part = |&part: &Sort| {
            let size = match (is_heir(part), heirs) {
                (true, _) => size.saturating_sub(1).div_ceil(heirs),
                (false, 0) if ends => size,
                (false, 0) => size - 1,
                (false, _) => 3.min(size + 1),
            };
            self.random(values, part, size, rng)
        };
        let args: Args = deep(|| chosen.args.iter().map(&mut part).collect());
        values.apply(chosen.symbol, &args)
    }

    fn random_number(&self, size: u32, rng: &mut Rng) -> Number {
        let size = size.max(2) as i32;
        match rng.u32(..8) {
            0 => Number::from(-rng.i32(1..=size)),
            1 if !self.landmarks.is_empty() => {
                self.landmarks[rng.usize(..self.landmarks.len())].clone()
            }
            _ => Number::from(rng.i32(0..=size)),
        }
    }

    /// The kernel's form of a value that has no holes.
    pub fn export(&self, problem: &Problem, values: &Terms, value: Term, sort: Sort) -> Value {
        let head = values.head(value);
        if sort == Sort::BOOLEAN {
            return Value::Truth(head == Symbol::AND);
        }
        match (&self[sort], head.number()) {
            (Domain::Numbers(_), Some(number)) => return Value::Number(number),
            (_, Some(number)) => {
                return Value::Element(u32::try_from(number.numerator()).unwrap_or(0));
            }
            _ => (),
        }
        let parts = values.args(value).iter().zip(&problem.signature[head].args);
        let export = |(&part, &sort)| deep(|| self.export(problem, values, part, sort));
        let parts: Vec<Value> = parts.map(export).collect();
        match (problem.signature.operator_of(head), &parts[..]) {
            (Some(Operator::ConstantArray), [rest]) => {
                Value::Array(BTreeMap::new(), rest.clone().into())
            }
            (Some(Operator::Store), [Value::Array(rows, rest), index, element]) => {
                let mut rows = rows.clone();
                rows.insert(index.clone(), element.clone());
                Value::Array(rows, rest.clone())
            }
            _ => Value::Constructed(head, parts),
        }
    }
}

fn landmarks(problem: &Problem) -> Vec<Number> {
    let mut found = indexmap::IndexSet::new();
    for statement in problem.statements.iter().rev() {
        problem.terms.visit_symbols(statement.formula, |symbol| {
            let is_large =
                |it: &Number| it.is_int() && (*it > Number::from(2) || *it < Number::from(-2));
            if let Some(number) = symbol.number().filter(is_large) {
                found.extend([0, 1, -1].map(|offset| &number + Number::from(offset)));
            }
        });
    }
    found.into_iter().take(MAX_NUMERALS).collect()
}
