//! From the sections of a file to a circuit. In ASCII, gates may come in any order.

use super::parse::{Fault, Number, Sections};
use crate::{Circuit, Signal};
use hashbrown::HashMap;

#[derive(Clone, Copy)]
enum Definition {
    Gate([Number; 2]),
    /// Its operands are being built.
    Open([Number; 2]),
    Built(Signal),
}

pub struct Builder {
    pub circuit: Circuit,
    /// By the file's variable.
    definitions: HashMap<usize, Definition>,
}

impl Builder {
    pub fn new(sections: &Sections) -> Result<Self, Fault> {
        let mut builder = Self {
            circuit: Circuit::default(),
            definitions: [(0, Definition::Built(Signal::FALSE))].into(),
        };
        for &input in &sections.inputs {
            let signal = builder.circuit.add_input();
            builder.define(input, Definition::Built(signal))?;
        }
        for latch in &sections.latches {
            let signal = builder.circuit.add_latch(latch.reset);
            builder.define(latch.own, Definition::Built(signal))?;
        }
        for &[own, left, right] in &sections.gates {
            builder.define(own, Definition::Gate([left, right]))?;
        }
        for &[own, ..] in &sections.gates {
            builder.build(own)?;
        }
        for (number, latch) in sections.latches.iter().enumerate() {
            builder.circuit.latches[number].next = builder.signal(latch.next)?;
        }
        builder.circuit.constraints = builder.signals(&sections.constraints)?;
        builder.circuit.fairness = builder.signals(&sections.fairness)?;
        Ok(builder)
    }

    pub fn signals(&self, literals: &[Number]) -> Result<Vec<Signal>, Fault> {
        literals
            .iter()
            .map(|&literal| self.signal(literal))
            .collect()
    }

    fn signal(&self, literal: Number) -> Result<Signal, Fault> {
        match self.definition(literal)? {
            Definition::Built(signal) => Ok(signal.negate_if(literal.value % 2 == 1)),
            _ => Err(literal.fault("this gate depends on itself")),
        }
    }

    fn definition(&self, literal: Number) -> Result<Definition, Fault> {
        let definition = self.definitions.get(&(literal.value / 2)).copied();
        definition.ok_or_else(|| literal.fault("this literal is no input, latch or gate"))
    }

    fn define(&mut self, literal: Number, definition: Definition) -> Result<(), Fault> {
        match self.definitions.insert(literal.value / 2, definition) {
            Some(_) => Err(literal.fault("this literal is defined twice")),
            None => Ok(()),
        }
    }

    fn build(&mut self, gate: Number) -> Result<(), Fault> {
        let mut pending = vec![gate];
        while let Some(literal) = pending.pop() {
            let definition = match self.definition(literal)? {
                Definition::Built(_) => continue,
                Definition::Gate(operands) => {
                    pending.push(literal);
                    pending.extend(operands);
                    Definition::Open(operands)
                }
                // On a cycle, an operand is still open.
                Definition::Open([left, right]) => {
                    let left = self.signal(left)?;
                    let right = self.signal(right)?;
                    Definition::Built(self.circuit.graph.and(left, right))
                }
            };
            self.definitions.insert(literal.value / 2, definition);
        }
        Ok(())
    }
}
