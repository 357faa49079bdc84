//! What training needs to know of a search.

use super::Features;
use crate::logic::StepId;
use crate::saturate::Saturation;
use crate::saturate::clauses::Recipe;
use hashbrown::{HashMap, HashSet};

#[derive(Default)]
pub(in crate::saturate) struct Trace {
    pub queued: Vec<(Recipe, Features)>,
    pub steps: HashMap<Recipe, StepId>,
}

impl Saturation {
    /// From now on, remembers what [`examples`](Self::examples) needs.
    pub fn trace(&mut self) {
        self.trace = Some(Box::default());
    }

    /// After a refutation: the features of each clause that was queued, whether it was kept, and whether the proof has it.
    pub fn examples(&self) -> Vec<(Features, bool, bool)> {
        let (mut used, mut pending) = (HashSet::new(), Vec::from_iter(self.refutation));
        while let Some(step) = pending.pop() {
            if used.insert(step) {
                pending.extend(self.derivation.steps[step.index()].rule.parents());
            }
        }
        let Some(trace) = &self.trace else { return Vec::new() };
        let example = |(recipe, features): &(Recipe, Features)| {
            let step = trace.steps.get(recipe);
            (*features, step.is_some(), step.is_some_and(|step| used.contains(step)))
        };
        trace.queued.iter().map(example).collect()
    }
}
