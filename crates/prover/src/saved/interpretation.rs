//! Interpretations to and from their stored form, in which each value is listed once.

use super::read::{Refusal, entry, number};
use super::schema::{SavedInterpretation, SavedTable, SavedValue};
use indexmap::IndexSet;
use mep_base::deep;
use mep_kernel::logic::{Interpretation, Symbol, Table, Value};
use std::collections::BTreeMap;

/// Also gives the symbols that it refers to, in order.
pub(super) fn save(interpretation: &Interpretation) -> (SavedInterpretation, IndexSet<Symbol>) {
    let mut writer = Writer::default();
    let mut tables = Vec::new();
    for (&symbol, table) in &interpretation.tables {
        let symbol = writer.symbols.insert_full(symbol).0;
        let row = |(args, value): (&Vec<Value>, _)| (writer.values(args), writer.value(value));
        tables.push(SavedTable {
            symbol,
            rows: table.rows.iter().map(row).collect(),
            otherwise: writer.value(&table.otherwise),
        });
    }
    let witness = |(variable, value): &(u32, Value)| (*variable, writer.value(value));
    let witnesses = interpretation.witnesses.iter().map(witness).collect();
    let values = writer.values.into_iter().collect();
    (
        SavedInterpretation {
            values,
            tables,
            witnesses,
            definitions: Vec::new(),
        },
        writer.symbols,
    )
}

#[derive(Default)]
struct Writer {
    symbols: IndexSet<Symbol>,
    values: IndexSet<SavedValue>,
}

impl Writer {
    fn values(&mut self, values: &[Value]) -> Vec<usize> {
        values.iter().map(|value| self.value(value)).collect()
    }

    fn value(&mut self, value: &Value) -> usize {
        let saved = deep(|| match value {
            Value::Truth(truth) => SavedValue::Truth(*truth),
            Value::Number(number) => SavedValue::Number(number.to_string()),
            Value::Element(element) => SavedValue::Element(*element),
            Value::Constructed(constructor, args) => {
                SavedValue::Constructed(self.symbols.insert_full(*constructor).0, self.values(args))
            }
            Value::Array(rows, rest) => {
                let row = |(place, content)| (self.value(place), self.value(content));
                SavedValue::Array(rows.iter().map(row).collect(), self.value(rest))
            }
        });
        self.values.insert_full(saved).0
    }
}

/// All but the sizes and the definitions, which name parts of the problem.
pub(super) fn load(
    saved: &SavedInterpretation,
    symbols: &[Symbol],
) -> Result<Interpretation, Refusal> {
    let mut reader = Reader {
        values: &saved.values,
        symbols,
        room: 10 * Value::MAX_SIZE,
    };
    let mut tables = BTreeMap::new();
    for table in &saved.tables {
        let mut rows = BTreeMap::new();
        for (args, value) in &table.rows {
            rows.insert(reader.values(args, 0)?, reader.value(*value, 0)?);
        }
        let otherwise = reader.value(table.otherwise, 0)?;
        tables.insert(entry(symbols, table.symbol)?, Table { rows, otherwise });
    }
    let witness = |&(variable, value)| Ok((variable, reader.value(value, 0)?));
    Ok(Interpretation {
        tables,
        witnesses: saved
            .witnesses
            .iter()
            .map(witness)
            .collect::<Result<_, _>>()?,
        ..Interpretation::default()
    })
}

struct Reader<'a> {
    values: &'a [SavedValue],
    symbols: &'a [Symbol],
    /// A short file can share its way to a huge tree.
    room: usize,
}

impl Reader<'_> {
    fn values(&mut self, places: &[usize], depth: usize) -> Result<Vec<Value>, Refusal> {
        places
            .iter()
            .map(|&place| self.value(place, depth))
            .collect()
    }

    fn value(&mut self, place: usize, depth: usize) -> Result<Value, Refusal> {
        let Some(saved) = self.values.get(place) else {
            return Err(Refusal::Unreadable(format!("there is no value {place}")));
        };
        if self.room == 0 || depth >= Value::MAX_DEPTH {
            return Err(Refusal::Unreadable(format!("value {place} is too large")));
        }
        self.room -= 1;
        deep(|| {
            Ok(match saved {
                SavedValue::Truth(truth) => Value::Truth(*truth),
                SavedValue::Number(text) => {
                    self.room = self.room.saturating_sub(text.len() / 20);
                    Value::Number(number(text)?)
                }
                SavedValue::Element(element) => Value::Element(*element),
                SavedValue::Constructed(constructor, args) => {
                    let constructor = entry(self.symbols, *constructor)?;
                    Value::Constructed(constructor, self.values(args, depth + 1)?)
                }
                SavedValue::Array(saved_rows, rest) => {
                    let mut rows = BTreeMap::new();
                    for &(index, element) in saved_rows {
                        let index = self.value(index, depth + 1)?;
                        rows.insert(index, self.value(element, depth + 1)?);
                    }
                    Value::Array(rows, self.value(*rest, depth + 1)?.into())
                }
            })
        })
    }
}
