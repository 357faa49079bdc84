//! Orderly generation: the cells are filled in depth first, and a branch is left as soon as a renaming of the
//! elements would make it smaller. So each isomorphism class is met once, and no model is remembered.

use super::TooLarge;
use super::cells::{Cells, Element, Set, UNKNOWN};
use super::instances::Instances;
use super::minimality::{Minimality, Renamings};
use super::propagation::Propagation;
use super::state::{Mark, State};
use mep_kernel::logic::{Problem, Terms};

/// The steps for one look at the renamings. To give up on partial tables loses only pruning.
const STEPS_PER_CELL: u64 = 200;

/// What holds of all the branches below some decision.
#[derive(Clone, Copy)]
struct Prefix {
    /// The cells before this place in the order are known.
    length: usize,
    /// The elements that those cells mention, and the fixed ones.
    mentioned: Set,
    /// Whether each completion is the least of its class.
    is_settled: bool,
}

struct Decision {
    cell: usize,
    untried: Set,
    mark: Mark,
    prefix: Prefix,
}

pub struct Search {
    terms: Terms,
    pub cells: Cells,
    instances: Instances,
    state: State,
    decisions: Vec<Decision>,
    pub is_exhausted: bool,
    /// For complete tables. It doubles until it is enough.
    final_steps: u64,
    variables: Vec<Element>,
    blocking: Vec<usize>,
    pub work: u64,
}

impl Search {
    pub fn new(problem: &Problem, sizes: &[u32]) -> Result<Self, TooLarge> {
        let cells = Cells::new(problem, sizes)?;
        let instances = Instances::new(problem, &cells)?;
        Ok(Self {
            terms: problem.terms.clone(),
            state: State::new(&cells.ranges, instances.count()),
            decisions: Vec::new(),
            is_exhausted: cells.ranges.contains(&Set::default()),
            final_steps: 1_000_000,
            variables: vec![UNKNOWN; instances.variable_count],
            blocking: Vec::new(),
            work: 0,
            cells,
            instances,
        })
    }

    /// The values of the cells in the next model, unless the work reaches the deadline or nothing is left.
    pub fn run(&mut self, deadline: u64) -> Option<Vec<Element>> {
        while !self.is_exhausted && self.work < deadline {
            if let Some(instance) = self.state.next_instance() {
                self.propagate(instance);
            } else if let Some(model) = self.descend() {
                return Some(model);
            }
        }
        None
    }

    fn propagate(&mut self, instance: u32) {
        let conjunct = self.instances.open(instance, &mut self.variables);
        self.work += 2;
        self.blocking.clear();
        let mut propagation = Propagation {
            terms: &self.terms,
            cells: &self.cells,
            sorts: &self.instances.sorts[conjunct.statement],
            state: &mut self.state,
            variables: &mut self.variables,
            blocking: &mut self.blocking,
            work: &mut self.work,
        };
        match propagation.formula(conjunct.formula, conjunct.holds, true) {
            Some(true) => self.state.satisfy(instance),
            Some(false) => self.next_branch(),
            None => self.state.wait(instance, &self.blocking),
        }
    }

    /// Makes a decision, or leaves a branch that is complete or not the least.
    fn descend(&mut self) -> Option<Vec<Element>> {
        let mut prefix = self.prefix();
        let is_complete = prefix.length == self.cells.order.len();
        if !prefix.is_settled {
            match self.minimality(&prefix, is_complete) {
                Minimality::Refuted => {
                    self.next_branch();
                    return None;
                }
                Minimality::OutOfSteps if is_complete => {
                    self.final_steps = self.final_steps.saturating_mul(2);
                    return None;
                }
                verdict => prefix.is_settled = verdict == Minimality::Settled,
            }
        }
        let model = is_complete.then(|| self.state.values.clone());
        if !is_complete {
            let (cell, untried) = self.choice(&prefix);
            self.decisions.push(Decision {
                cell,
                untried,
                mark: self.state.mark(),
                prefix,
            });
        }
        self.work += 10;
        self.next_branch();
        model
    }

    fn prefix(&self) -> Prefix {
        let empty = Prefix {
            length: 0,
            mentioned: self.cells.fixed,
            is_settled: false,
        };
        let mut prefix = self.decisions.last().map_or(empty, |last| last.prefix);
        for cell in &self.cells.order[prefix.length..] {
            for &arg in &cell.args {
                prefix.mentioned.insert(arg);
            }
            match self.state.values[cell.number] {
                UNKNOWN => break,
                value => prefix.mentioned.insert(value),
            }
            prefix.length += 1;
        }
        prefix
    }

    fn minimality(&mut self, prefix: &Prefix, is_complete: bool) -> Minimality {
        let steps = if is_complete {
            self.final_steps
        } else {
            STEPS_PER_CELL * (prefix.length as u64 + 1)
        };
        let mut renamings = Renamings::new(&self.cells, &self.state.values, steps);
        let verdict = renamings.check();
        self.work += steps - renamings.steps_left;
        verdict
    }

    /// The cell to decide, and the values to try.
    fn choice(&mut self, prefix: &Prefix) -> (usize, Set) {
        let rest = &self.cells.order[prefix.length..];
        let mut best = rest[0].number;
        let candidates = &self.state.candidates;
        if !prefix.is_settled {
            // The elements that nothing has mentioned are alike, so the least stands for them all.
            let mut alike = self.cells.ranges[best].without(prefix.mentioned);
            alike.next();
            return (best, candidates[best].without(alike));
        }
        for cell in rest {
            self.work += 1;
            if candidates[best].size() == 2 {
                break;
            }
            if (2..candidates[best].size()).contains(&candidates[cell.number].size()) {
                best = cell.number;
            }
        }
        (best, candidates[best])
    }

    fn next_branch(&mut self) {
        while let Some(decision) = self.decisions.last_mut() {
            if let Some(value) = decision.untried.next() {
                self.state.undo(decision.mark);
                return self.state.narrow(decision.cell, Set::only(value));
            }
            self.decisions.pop();
        }
        self.is_exhausted = true;
    }
}
