//! Values for what a search has left open.

use hashbrown::HashMap;
use mep_base::deep;
use mep_kernel::logic::{
    Interpretation, Model, Number, Problem, Sort, SortKind, Symbol, Table, Value,
};
use std::collections::BTreeMap;

/// Some values of each sort of a problem.
pub struct Samples<'a> {
    problem: &'a Problem,
    /// By datatype: a constructor whose arguments have smaller first values.
    bases: HashMap<Sort, Option<Symbol>>,
    /// By datatype that is infinite without its arrays: a constructor, and its argument that is so too.
    growth: HashMap<Sort, (Symbol, usize)>,
}

impl<'a> Samples<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let signature = &problem.signature;
        let datatypes = problem.datatypes.iter();
        let mut samples = Self {
            problem,
            bases: datatypes.map(|datatype| (datatype.sort, None)).collect(),
            growth: HashMap::new(),
        };
        let datatypes = problem.datatypes.iter();
        let mut constructors =
            Vec::from_iter(datatypes.flat_map(|datatype| datatype.constructors.clone()));
        constructors.sort_by_key(|&constructor| signature[constructor].args.len());
        while samples.extend(&constructors) {}
        // Where no number can grow instead, the values get deeper.
        let mut recursive: Vec<Sort> = problem.datatypes.iter().map(|it| it.sort).collect();
        loop {
            let steps = constructors.iter().filter_map(|&constructor| {
                let info = &signature[constructor];
                let place = info.args.iter().position(|arg| recursive.contains(arg))?;
                Some((info.result, (constructor, place)))
            });
            let steps: BTreeMap<Sort, (Symbol, usize)> = steps.collect();
            if steps.len() == recursive.len() {
                for (sort, step) in steps {
                    samples.growth.entry(sort).or_insert(step);
                }
                return samples;
            }
            recursive = steps.into_keys().collect();
        }
    }

    /// Finds more bases, and more ways down to a number. False if there are none.
    fn extend(&mut self, constructors: &[Symbol]) -> bool {
        let signature = &self.problem.signature;
        let mut has_changed = false;
        for &constructor in constructors {
            let info = &signature[constructor];
            let has_base = |sort: &Sort| self.bases.get(sort) != Some(&None);
            if !has_base(&info.result) && info.args.iter().all(has_base) {
                self.bases.insert(info.result, Some(constructor));
                has_changed = true;
            }
            let grows = |sort: &Sort| {
                signature.number_kind(*sort).is_some() || self.growth.contains_key(sort)
            };
            if !grows(&info.result)
                && let Some(place) = info.args.iter().position(grows)
            {
                self.growth.insert(info.result, (constructor, place));
                has_changed = true;
            }
        }
        has_changed
    }

    /// Whether [`nth`](Self::nth) has ever more values of this datatype.
    pub fn grows(&self, sort: Sort) -> bool {
        self.growth.contains_key(&sort)
    }

    pub fn nth(&self, sort: Sort, number: usize) -> Value {
        let signature = &self.problem.signature;
        let growth = self.growth.get(&sort).filter(|_| number > 0);
        let base = self.bases.get(&sort).copied().flatten();
        if let Some(constructor) = growth.map(|growth| growth.0).or(base) {
            let arg = |(place, &part): (usize, &Sort)| match growth {
                Some(growth) if growth.1 == place => deep(|| self.nth(part, number - 1)),
                _ => deep(|| self.nth(part, 0)),
            };
            let args = signature[constructor].args.iter().enumerate();
            return Value::Constructed(constructor, args.map(arg).collect());
        }
        match signature.sort_kind(sort) {
            SortKind::Number(_) => Value::Number(Number::from(number)),
            SortKind::Array { element, .. } => {
                Value::Array(BTreeMap::new(), self.nth(element, 0).into())
            }
            _ if sort == Sort::BOOLEAN => Value::Truth(false),
            SortKind::Plain | SortKind::Opaque => Value::Element(0),
        }
    }

    /// Gives a size to each sort that needs one and has none, and likewise a table to each symbol.
    pub fn complete(&self, interpretation: &mut Interpretation) {
        let signature = &self.problem.signature;
        for sort in signature.sorts() {
            let is_plain = matches!(
                signature.sort_kind(sort),
                SortKind::Plain | SortKind::Opaque
            );
            if is_plain && !self.bases.contains_key(&sort) {
                interpretation.sizes.entry(sort).or_insert(1);
            }
        }
        for symbol in signature.symbols() {
            let info = &signature[symbol];
            let constructors = self.problem.constructors(info.result).unwrap_or_default();
            if info.origin.is_open() && !constructors.contains(&symbol) {
                interpretation
                    .tables
                    .entry(symbol)
                    .or_insert_with(|| Table {
                        rows: BTreeMap::new(),
                        otherwise: self.nth(info.result, 0),
                    });
            }
        }
    }
}

/// The function with these values, which are not none. The commonest one needs no rows.
pub fn table(mut rows: BTreeMap<Vec<Value>, Value>) -> Table {
    let mut tally: BTreeMap<&Value, usize> = BTreeMap::new();
    for value in rows.values() {
        *tally.entry(value).or_default() += 1;
    }
    let commonest = tally.into_iter().rev().max_by_key(|&(_, count)| count);
    let otherwise = commonest.expect("there is a row").0.clone();
    rows.retain(|_, value| *value != otherwise);
    Table { rows, otherwise }
}

/// The problem may have gained sorts and symbols since the model was checked.
pub fn interpretation_of(problem: &Problem, model: &Model) -> Interpretation {
    let signature = &problem.signature;
    let constructed = constructed_values(problem, model);
    let value = |sort: Sort, element: u32| match constructed.get(&(sort, element)) {
        Some(value) => value.clone(),
        None if sort == Sort::BOOLEAN => Value::Truth(element == 1),
        None => Value::Element(element),
    };
    let mut tables = BTreeMap::new();
    for (symbol, values) in signature.symbols().zip(&model.tables) {
        let info = &signature[symbol];
        let row = |(row, &element): (usize, &u32)| {
            let args = info
                .args
                .iter()
                .zip(model.arguments(signature, symbol, row));
            let args = args.map(|(&sort, arg)| value(sort, arg));
            (args.collect(), value(info.result, element))
        };
        let constructors = problem.constructors(info.result).unwrap_or_default();
        if !values.is_empty() && !constructors.contains(&symbol) {
            tables.insert(symbol, table(values.iter().enumerate().map(row).collect()));
        }
    }
    let sizes = signature.sorts().zip(model.sizes.clone());
    Interpretation {
        sizes: BTreeMap::from_iter(sizes.filter(|&(sort, _)| problem.constructors(sort).is_none())),
        tables,
        ..Interpretation::default()
    }
}

/// The constructor term that each element of a datatype is.
fn constructed_values(problem: &Problem, model: &Model) -> HashMap<(Sort, u32), Value> {
    let signature = &problem.signature;
    let mut values: HashMap<(Sort, u32), Value> = HashMap::new();
    loop {
        let known = values.len();
        for &constructor in problem.datatypes.iter().flat_map(|it| &it.constructors) {
            let info = &signature[constructor];
            let elements = model.tables.get(constructor.index()).into_iter().flatten();
            for (row, &element) in elements.enumerate() {
                let args = info
                    .args
                    .iter()
                    .zip(model.arguments(signature, constructor, row));
                let args = args.map(|(&sort, arg)| match problem.constructors(sort) {
                    Some(_) => values.get(&(sort, arg)).cloned(),
                    None => Some(Value::Element(arg)),
                });
                if let Some(args) = args.collect() {
                    let value = Value::Constructed(constructor, args);
                    values.insert((info.result, element), value);
                }
            }
        }
        if values.len() == known {
            return values;
        }
    }
}
