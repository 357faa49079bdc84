//! Whether some renaming of the elements makes the tables lexicographically smaller.
//!
//! Each class of isomorphic structures has one least member. If a renaming lessens the cells that are known,
//! it lessens every completion of them (Read, 1978; Faradžev, 1978).

use super::cells::{Cell, Cells, ELEMENTS, Element, Set, UNKNOWN};
use std::cmp::Ordering;

#[derive(Clone, Copy, PartialEq)]
pub enum Minimality {
    /// No completion is the least of its class.
    Refuted,
    /// Each completion is.
    Settled,
    /// That depends on the unknown cells. With none, the tables are the least.
    Open,
    OutOfSteps,
}

/// Why the renamings below some choice need no further look.
enum Exit {
    Smaller,
    /// One leaves the tables as they are, so they mirror those below the identity's choice (McKay, 1981).
    Automorphism,
    OutOfSteps,
}

struct Automorphism {
    moved: Set,
    /// Those that are not the least of their cycles.
    redundant: Set,
}

/// The least tables that are isomorphic to these complete ones.
pub fn least(cells: &Cells, mut values: Vec<Element>, work: &mut u64) -> Vec<Element> {
    loop {
        let mut renamings = Renamings::new(cells, &values, u64::MAX);
        let verdict = renamings.check();
        *work += u64::MAX - renamings.steps_left + values.len() as u64;
        if verdict != Minimality::Refuted {
            return values;
        }
        values = renamings.smaller_tables();
    }
}

/// A renaming is built as the cells need it. The new names in use are the first of each sort.
pub struct Renamings<'a> {
    cells: &'a Cells,
    values: &'a [Element],
    new_name: [Element; ELEMENTS],
    old_name: [Element; ELEMENTS],
    renamed: Set,
    names_in_use: Set,
    automorphisms: Vec<Automorphism>,
    is_open: bool,
    pub steps_left: u64,
}

impl<'a> Renamings<'a> {
    pub fn new(cells: &'a Cells, values: &'a [Element], steps: u64) -> Self {
        let identity = std::array::from_fn(|element| element as Element);
        Self {
            cells,
            values,
            new_name: identity,
            old_name: identity,
            renamed: cells.fixed,
            names_in_use: cells.fixed,
            automorphisms: Vec::new(),
            is_open: false,
            steps_left: steps,
        }
    }

    pub fn check(&mut self) -> Minimality {
        match self.compare(0, true) {
            Err(Exit::Smaller) => Minimality::Refuted,
            Err(Exit::OutOfSteps) => Minimality::OutOfSteps,
            _ if self.is_open => Minimality::Open,
            _ => Minimality::Settled,
        }
    }

    fn rename(&mut self, element: Element, name: Element) {
        self.new_name[usize::from(element)] = name;
        self.old_name[usize::from(name)] = element;
        self.renamed.insert(element);
        self.names_in_use.insert(name);
    }

    /// The cell that is renamed to this one, or else an argument that is nobody's name yet.
    #[inline]
    fn source(&self, cell: &Cell) -> Result<usize, Element> {
        let table = &self.cells.tables[cell.symbol];
        let mut source = table.offset;
        for (&name, stride) in cell.args.iter().zip(&table.strides) {
            if !self.names_in_use.has(name) {
                return Err(name);
            }
            source = source.wrapping_add(stride * usize::from(self.old_name[usize::from(name)]));
        }
        Ok(source)
    }

    /// Goes on from this place in the order. The renamed cells before it are as they were.
    fn compare(&mut self, start: usize, is_identity: bool) -> Result<(), Exit> {
        let cells = self.cells;
        for (place, cell) in cells.order.iter().enumerate().skip(start) {
            self.steps_left = self.steps_left.checked_sub(1).ok_or(Exit::OutOfSteps)?;
            let own = self.values[cell.number];
            if own == UNKNOWN {
                let has_choice = |sort: &Set| sort.without(self.renamed).size() > 1;
                self.is_open |= !is_identity || cells.sorts.iter().any(has_choice);
                return Ok(());
            }
            let value = match self.source(cell) {
                Ok(source) => self.values[source],
                Err(name) => return self.choose(name, place, is_identity),
            };
            if value == UNKNOWN {
                self.is_open = true;
                return Ok(());
            }
            if !self.renamed.has(value) {
                // Any later name would make this cell greater.
                let free = cells.kin[usize::from(value)].without(self.names_in_use);
                self.rename(value, free.least());
            }
            match self.new_name[usize::from(value)].cmp(&own) {
                Ordering::Less => return Err(Exit::Smaller),
                Ordering::Greater => return Ok(()),
                Ordering::Equal => (),
            }
        }
        if is_identity {
            return Ok(());
        }
        self.record_automorphism();
        Err(Exit::Automorphism)
    }

    /// Tries each element for this name.
    fn choose(&mut self, name: Element, place: usize, is_identity: bool) -> Result<(), Exit> {
        let before = (self.renamed, self.names_in_use);
        for element in self.cells.kin[usize::from(name)].without(self.renamed) {
            let mirrors_another = |automorphism: &Automorphism| {
                automorphism.redundant.has(element) && !automorphism.moved.meets(self.renamed)
            };
            if self.automorphisms.iter().any(mirrors_another) {
                continue;
            }
            self.rename(element, name);
            match self.compare(place, is_identity && element == name) {
                Err(Exit::Automorphism) if is_identity => (),
                result => result?,
            }
            (self.renamed, self.names_in_use) = before;
        }
        Ok(())
    }

    /// After [`Minimality::Refuted`] of complete tables: the smaller ones.
    fn smaller_tables(&mut self) -> Vec<Element> {
        let cells = self.cells;
        for sort in &cells.sorts {
            for (element, name) in sort
                .without(self.renamed)
                .zip(sort.without(self.names_in_use))
            {
                self.rename(element, name);
            }
        }
        let mut smaller = self.values.to_vec();
        for cell in &cells.order {
            let source = self.source(cell).expect("each name is in use");
            smaller[cell.number] = self.new_name[usize::from(self.values[source])];
        }
        smaller
    }

    fn record_automorphism(&mut self) {
        let mut automorphism = Automorphism {
            moved: Set::default(),
            redundant: Set::default(),
        };
        for least in self.renamed {
            if automorphism.moved.has(least) {
                continue;
            }
            let mut element = self.new_name[usize::from(least)];
            while element != least {
                automorphism.moved.insert(least);
                automorphism.moved.insert(element);
                automorphism.redundant.insert(element);
                element = self.new_name[usize::from(element)];
            }
        }
        self.automorphisms.push(automorphism);
    }
}
