//! A goal as a bad state of the smallest circuit that is known for it.

use super::Problem;
use crate::certify::monitored;
use crate::reduce::Reduced;
use crate::{Certificate, Goal, Invariant, Monitor, Signal};
use mep_base::race::lock;
use std::sync::{Arc, Mutex};

pub(super) struct Subject {
    monitor: Option<Monitor>,
    best: Mutex<Arc<Reduced>>,
}

impl Subject {
    /// Its bad state is reachable exactly if the goal is met.
    pub fn exact(problem: &Problem, goal: usize) -> Self {
        let circuit = &problem.circuit;
        match &problem.goals[goal] {
            Goal::Bad(bad) => Self::new(None, Reduced::of_cone(circuit.clone(), *bad)),
            justice => {
                let latches = circuit.cone(circuit.targets(justice)).latches;
                Self::with_monitor(problem, goal, Monitor::Loop(latches))
            }
        }
    }

    pub fn with_monitor(problem: &Problem, goal: usize, monitor: Monitor) -> Self {
        let targets = problem.circuit.targets(&problem.goals[goal]);
        let (extended, bad) =
            monitored(&problem.circuit, &targets, &monitor).expect("the monitor fits");
        Self::new(Some(monitor), Reduced::of_cone(extended.into(), bad))
    }

    fn new(monitor: Option<Monitor>, reduced: Reduced) -> Self {
        Self {
            monitor,
            best: Mutex::new(reduced.into()),
        }
    }

    pub fn best(&self) -> Arc<Reduced> {
        lock(&self.best).clone()
    }

    pub fn improve(&self, reduced: Arc<Reduced>) {
        *lock(&self.best) = reduced;
    }

    pub fn proof(&self, reduced: &Reduced, clauses: Vec<Vec<Signal>>, depth: usize) -> Certificate {
        Certificate::Invariant(Invariant {
            monitor: self.monitor.clone(),
            ..reduced.lift_invariant(clauses, depth)
        })
    }
}
