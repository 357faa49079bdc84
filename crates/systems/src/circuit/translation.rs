//! A design with all its properties, as one circuit.

use super::blasting::Blaster;
use super::monitors::Goals;
use super::sequential::{Builder, Sequential};
use crate::model::Design;
use mep_circuits::Signal;
use std::sync::Arc;

/// The monitors of all properties are there, whichever are checked, so a latch has the same number in every check.
pub struct Translation {
    pub sequential: Arc<Sequential>,
    /// By property.
    pub goals: Vec<Goals>,
    /// By property: says that each of its premises is met.
    pub premises: Vec<Vec<Signal>>,
}

impl Translation {
    /// The blaster must be new.
    pub fn new(blaster: &mut Blaster, design: &Design) -> Self {
        let mut builder = Builder::new(blaster, &design.machine);
        let mut goals = Vec::new();
        let mut premises = Vec::new();
        for property in &design.properties {
            goals.push(match property.question {
                Ok(question) => builder.goals(&design.machine, question),
                Err(_) => Goals::default(),
            });
            let conditions = property.premises.iter().map(|premise| premise.condition);
            premises.push(
                conditions
                    .map(|condition| builder.meets(condition))
                    .collect(),
            );
        }
        Self {
            sequential: Arc::new(builder.finish(&design.machine)),
            goals,
            premises,
        }
    }
}
