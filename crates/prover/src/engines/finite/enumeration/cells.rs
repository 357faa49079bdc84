//! The elements of a structure, and the cells of its tables.

use super::TooLarge;
use crate::engines::finite::encoding::advance;
use mep_kernel::logic::{Model, Problem, Sort, Symbol};
use smallvec::SmallVec;

/// Falsity, truth, and then the elements of each sort in turn.
pub type Element = u8;

pub const UNKNOWN: Element = Element::MAX;
pub const ELEMENTS: usize = u128::BITS as usize;
const TRUTH_VALUES: u32 = 2;
const MAX_CELLS: usize = 1_000_000;

/// A set of elements. It gives them least first.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Set(u128);

impl Set {
    fn range(first: u32, count: u32) -> Self {
        Self(((1 << count) - 1) << first)
    }

    pub fn only(element: Element) -> Self {
        Self(1 << element)
    }

    pub fn has(self, element: Element) -> bool {
        self.0 >> element & 1 == 1
    }

    pub fn insert(&mut self, element: Element) {
        self.0 |= 1 << element;
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn size(self) -> u32 {
        self.0.count_ones()
    }

    /// The set must have one.
    pub fn least(self) -> Element {
        self.0.trailing_zeros() as Element
    }
}

impl Iterator for Set {
    type Item = Element;

    fn next(&mut self) -> Option<Element> {
        let least = (self.0 != 0).then(|| self.least())?;
        self.0 &= self.0 - 1;
        Some(least)
    }
}

#[derive(Default)]
pub struct Table {
    /// With each argument times its stride added, wrapping, this is the number of a cell.
    pub offset: usize,
    pub strides: SmallVec<[usize; 3]>,
    rows: std::ops::Range<usize>,
}

pub struct Cell {
    pub number: usize,
    pub symbol: usize,
    pub args: SmallVec<[Element; 8]>,
}

pub struct Cells {
    /// By sort.
    pub sorts: Vec<Set>,
    /// By element: those of its sort.
    pub kin: Vec<Set>,
    /// By symbol.
    pub tables: Vec<Table>,
    /// By cell: the values that it may have.
    pub ranges: Vec<Set>,
    /// By greatest argument, so that each prefix is about a few elements.
    pub order: Vec<Cell>,
    /// What no isomorphism moves: the truth values, numerals, distinct objects and constructors.
    pub fixed: Set,
}

impl Cells {
    /// Any datatype must have only constants as its constructors.
    pub fn new(problem: &Problem, sizes: &[u32]) -> Result<Self, TooLarge> {
        let total: u64 = sizes.iter().map(|&size| u64::from(size)).sum();
        if total + u64::from(TRUTH_VALUES) > ELEMENTS as u64 {
            return Err(TooLarge("126 elements"));
        }
        let truth_values = Set::range(0, TRUTH_VALUES);
        let mut cells = Self {
            sorts: Vec::new(),
            kin: vec![truth_values; TRUTH_VALUES as usize],
            tables: Vec::new(),
            ranges: Vec::new(),
            order: Vec::new(),
            fixed: truth_values,
        };
        for &size in sizes {
            let sort = Set::range(cells.kin.len() as u32, size);
            cells.sorts.push(sort);
            cells.kin.extend(sort.map(|_| sort));
        }
        for symbol in problem.signature.symbols() {
            cells.add_table(problem, symbol)?;
        }
        let kin = &cells.kin;
        cells.order.sort_by_cached_key(|cell| {
            let ranks = cell
                .args
                .iter()
                .map(|&arg| arg - kin[usize::from(arg)].least());
            (ranks.max(), cell.args.len(), cell.args.clone())
        });
        Ok(cells)
    }

    pub fn of_sort(&self, sort: Sort) -> Set {
        self.sorts.get(sort.index()).copied().unwrap_or(self.kin[0])
    }

    fn add_table(&mut self, problem: &Problem, symbol: Symbol) -> Result<(), TooLarge> {
        let info = &problem.signature[symbol];
        if symbol.is_connective() || symbol.is_equality() {
            self.tables.push(Table::default());
            return Ok(());
        }
        let columns = Vec::from_iter(info.args.iter().map(|&sort| self.of_sort(sort)));
        let first = self.ranges.len();
        let mut table = Table {
            offset: first,
            ..Table::default()
        };
        let mut rows = 1;
        for column in columns.iter().rev() {
            table.strides.push(rows);
            table.offset = table
                .offset
                .wrapping_sub(rows * usize::from(column.least()));
            rows = (rows * column.size() as usize).min(MAX_CELLS + 1);
        }
        if first + rows > MAX_CELLS {
            return Err(TooLarge("1,000,000 cells in its tables"));
        }
        table.strides.reverse();
        table.rows = first..first + rows;
        let mut tuple = vec![0; columns.len()];
        for number in table.rows.clone() {
            let args = columns.iter().zip(&tuple);
            self.order.push(Cell {
                number,
                symbol: symbol.index(),
                args: args
                    .map(|(column, &rank)| column.least() + rank as Element)
                    .collect(),
            });
            advance(&mut tuple, |place| columns[place].size() as usize);
        }
        self.tables.push(table);
        let mut range = self.of_sort(info.result);
        let is_constructor = problem
            .constructors(info.result)
            .is_some_and(|own| own.contains(&symbol));
        if is_constructor || info.origin.is_object() {
            // With no element left for it, there is no model.
            range = range
                .without(self.fixed)
                .next()
                .map_or(Set::default(), Set::only);
            self.fixed.0 |= range.0;
        }
        self.ranges.resize(first + rows, range);
        Ok(())
    }

    pub fn model(&self, values: &[Element]) -> Model {
        let rank = |&value: &Element| u32::from(value - self.kin[usize::from(value)].least());
        let table = |table: &Table| values[table.rows.clone()].iter().map(rank).collect();
        Model {
            sizes: self.sorts.iter().map(|sort| sort.size()).collect(),
            tables: self.tables.iter().map(table).collect(),
        }
    }
}
