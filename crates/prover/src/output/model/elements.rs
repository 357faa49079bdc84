//! Names for the elements of a finite model.

use crate::output::formula::{Printer, Style};
use crate::output::names::word;
use crate::output::notation::identifier;
use hashbrown::HashSet;
use mep_kernel::logic::{Model, Origin, Sort, Symbol};

pub struct Elements {
    /// By sort and element.
    names: Vec<Vec<String>>,
    /// By sort: its elements as they are listed.
    orders: Vec<Vec<u32>>,
    /// The constants that are their own elements' names.
    pub literals: HashSet<Symbol>,
}

impl Elements {
    pub fn new(printer: Printer, model: &Model) -> Self {
        let signature = printer.names.signature;
        let has_numbers = signature.dialect().is_some() && printer.style != Style::Tptp;
        let literal = if has_numbers {
            Origin::Numeral
        } else {
            Origin::DistinctObject
        };
        let literals = signature
            .symbols()
            .filter(|&symbol| signature[symbol].origin == literal);
        let literals = HashSet::from_iter(literals);
        let mut names = if has_numbers {
            vec![numbers(printer, model, &literals)]
        } else {
            words(printer, model)
        };
        for &symbol in literals.iter().filter(|_| !has_numbers) {
            let element = model.tables[symbol.index()][0] as usize;
            names[signature[symbol].result.index()][element] = printer.name(symbol).into();
        }
        let order = |own: &Vec<String>| {
            let mut order = Vec::from_iter(0..own.len() as u32);
            if has_numbers {
                order.sort_by_key(|&element| (own[element as usize].len(), &own[element as usize]));
            }
            order
        };
        Self {
            orders: names.iter().map(order).collect(),
            names,
            literals,
        }
    }

    pub fn name(&self, sort: Sort, element: u32) -> &str {
        &self.names[sort.index()][element as usize]
    }

    pub fn of(&self, sort: Sort) -> &[u32] {
        &self.orders[sort.index()]
    }

    pub fn names(&self, sort: Sort) -> Vec<&str> {
        self.of(sort)
            .iter()
            .map(|&element| self.name(sort, element))
            .collect()
    }
}

/// As in Mace4: a numeral names its element, and the others have the least numbers that are left.
fn numbers(printer: Printer, model: &Model, numerals: &HashSet<Symbol>) -> Vec<String> {
    let mut names = vec![None; model.size(Sort::INDIVIDUAL) as usize];
    let mut taken = HashSet::new();
    for &numeral in numerals {
        let name = printer.names.plain(numeral);
        names[model.tables[numeral.index()][0] as usize] = Some(name.to_owned());
        taken.insert(name);
    }
    let mut left = (0_u32..)
        .map(|number| number.to_string())
        .filter(|own| !taken.contains(&**own));
    let named = names
        .into_iter()
        .filter_map(|name| name.or_else(|| left.next()));
    named.collect()
}

/// By sort: a name for each element that no symbol has.
fn words(printer: Printer, model: &Model) -> Vec<Vec<String>> {
    let signature = printer.names.signature;
    let symbols = signature
        .symbols()
        .map(|symbol| printer.names.plain(symbol));
    let taken: HashSet<&str> = symbols
        .chain(signature.sorts().map(|sort| signature.sort_name(sort)))
        .collect();
    let fresh = |sort: Sort, number: u32| {
        let mut name = if sort == Sort::INDIVIDUAL {
            format!("e{number}")
        } else {
            format!("{}_{number}", signature.sort_name(sort))
        };
        while taken.contains(&*name) {
            name.push('_');
        }
        match printer.style {
            Style::Latex => identifier(&name, "mathsf"),
            _ => word(&name).into_owned(),
        }
    };
    let of_sort = |sort| {
        (1..=model.size(sort))
            .map(|number| fresh(sort, number))
            .collect()
    };
    signature.sorts().map(of_sort).collect()
}
