//! Paths of states: making them short, and finding the steps between them.

use super::{Exploration, Stepper, Violation};
use crate::evidence::{Certificate, Choice};
use crate::interpreter::Move;
use crate::machine::{Logs, Note, Role, States};
use hashbrown::HashSet;
use indexmap::IndexMap;

/// A search for a shorter path may visit so many states that are not on the long one.
const DETOUR: usize = 50_000;
const OTHER_STARTS: usize = 3;

type State = Box<[u8]>;

/// It starts at the first state.
pub struct Path {
    pub states: Vec<State>,
    /// The last state is this earlier one again. With none, the last shows the violation.
    pub loop_start: Option<usize>,
}

impl Exploration<'_> {
    /// Cuts short what a depth-first search has found. None if the check is cancelled.
    pub(super) fn shortened(&self, path: Path, violation: Violation) -> Option<Path> {
        let known: HashSet<&[u8]> = path.states.iter().map(|state| &**state).collect();
        let first = &path.states[0];
        let Some(loop_start) = path.loop_start else {
            let shows = |_: &[u8], stepper: &Stepper, _: &States| {
                stepper.vm.findings.intersects(violation.findings())
            };
            let states = self.shortest(first, &known, shows)?;
            return Some(Path {
                states,
                loop_start: None,
            });
        };
        let mut cycle = self.shortest_cycle(&path.states[loop_start..], &known)?;
        let known = known
            .into_iter()
            .chain(cycle.iter().map(|state| &**state))
            .collect();
        let on_cycle: HashSet<&[u8]> = cycle.iter().map(|state| &**state).collect();
        let mut states = self.shortest(first, &known, |state, _, _| on_cycle.contains(state))?;
        let entry = cycle
            .iter()
            .position(|state| Some(state) == states.last())?;
        drop((on_cycle, known));
        cycle.rotate_left(entry + 1);
        let loop_start = Some(states.len() - 1);
        states.extend(cycle);
        Some(Path { states, loop_start })
    }

    /// Through the loop's first accepting state, or through another that the step to it could have reached.
    fn shortest_cycle(&self, long: &[State], known: &HashSet<&[u8]>) -> Option<Vec<State>> {
        let mut stepper = self.stepper();
        let step = long
            .windows(2)
            .find(|step| stepper.is_accepting(&step[1]))?;
        let mut successors = States::new(step[0].len());
        stepper.expand(&step[0], &mut successors);
        let others = successors
            .iter()
            .filter(|&state| state != &*step[1] && stepper.is_accepting(state));
        let cycle = |start: &[u8]| {
            self.shortest(start, known, |_, _, successors| {
                successors.iter().any(|next| next == start)
            })
        };
        let starts = [&*step[1]].into_iter().chain(others.take(OTHER_STARTS));
        starts.filter_map(cycle).min_by_key(Vec::len)
    }

    /// A breadth-first search that keeps to the `known` states, once it has seen enough others.
    fn shortest(
        &self,
        from: &[u8],
        known: &HashSet<&[u8]>,
        is_goal: impl Fn(&[u8], &Stepper, &States) -> bool,
    ) -> Option<Vec<State>> {
        let mut stepper = self.stepper();
        let mut successors = States::new(from.len());
        let mut parents: IndexMap<State, usize> = [(from.into(), 0)].into();
        let mut at = 0;
        loop {
            let (state, _) = parents
                .get_index(at)
                .filter(|_| !self.task.cancellation.is_cancelled())?;
            successors.clear();
            stepper.expand(state, &mut successors);
            if is_goal(state, &stepper, &successors) {
                break;
            }
            for next in successors.iter() {
                if (parents.len() < DETOUR || known.contains(next)) && !parents.contains_key(next) {
                    parents.insert(next.into(), at);
                }
            }
            at += 1;
        }
        let indices = std::iter::successors(Some(at), |&at| (at > 0).then(|| parents[at]));
        let mut states: Vec<State> = indices.map(|at| parents.keys()[at].clone()).collect();
        states.reverse();
        Some(states)
    }
}

/// The steps of a path, by a `stepper` whose machine takes these `notes`. The interpreter should accept one of the results.
///
/// It keeps dead variables, so a loop may have to go round once before it closes. And a failure may come before
/// or after the steps that were deferred.
pub fn certificates(
    stepper: &mut Stepper,
    notes: &[Note],
    path: &Path,
    violation: Violation,
    has_claim_steps: bool,
) -> Vec<Certificate> {
    let mut steps = Steps {
        notes,
        has_claim_steps,
        taken: Vec::new(),
        deferred: Vec::new(),
    };
    let mut loop_start = None;
    let mut failure = None;
    for (at, state) in path.states.iter().enumerate() {
        if path.loop_start == Some(at) {
            loop_start = Some(steps.taken.len());
        }
        let mut successors = States::new(state.len());
        stepper.vm.logs = Some(Logs::default());
        stepper.expand(state, &mut successors);
        let logs = stepper.vm.logs.take().unwrap_or_default();
        failure = logs.of_failure.filter(|_| violation != Violation::EndState);
        let next = path.states.get(at + 1).map(|next| &**next);
        let ways = successors.iter().zip(logs.of_successors);
        let ways = ways
            .filter(|(successor, _)| Some(*successor) == next)
            .map(|(_, log)| log);
        steps.follow(&ways.min_by_key(Vec::len).unwrap_or_default());
        steps.catch_up(|_| true);
    }
    let certificate = |steps: &[Choice], loop_start| Certificate {
        steps: steps.to_vec(),
        loop_start,
        is_fair: false,
    };
    if let Some(start) = loop_start {
        let twice = [&steps.taken, &steps.taken[start..]].concat();
        return vec![
            certificate(&steps.taken, loop_start),
            certificate(&twice, Some(steps.taken.len())),
        ];
    }
    steps.follow(&failure.unwrap_or_default());
    let early = certificate(&steps.taken, None);
    steps.catch_up(|_| true);
    vec![early, certificate(&steps.taken, None)]
}

struct Steps<'a> {
    notes: &'a [Note],
    /// Those of a claim that was made from a formula are not shown.
    has_claim_steps: bool,
    taken: Vec<Choice>,
    deferred: Vec<Move>,
}

impl Steps<'_> {
    fn follow(&mut self, log: &[u32]) {
        for &note in log {
            let Note {
                role, pid, edge, ..
            } = self.notes[note as usize];
            let own = Move {
                process: pid,
                edge,
                receiver: None,
            };
            match role {
                Role::Mover => {
                    self.catch_up(|deferred| deferred.process == pid);
                    self.taken.push(Choice::Process(own));
                }
                Role::Receiver => {
                    if let Some(Choice::Process(sender)) = self.taken.last_mut() {
                        sender.receiver = Some((pid, edge));
                    }
                }
                Role::Deferred => self.deferred.push(own),
                Role::Claim if self.has_claim_steps => {
                    self.taken.push(Choice::Claim { claim: edge })
                }
                Role::Claim | Role::WithinDStep => (),
            }
        }
    }

    fn catch_up(&mut self, is_due: impl FnMut(&mut Move) -> bool) {
        self.taken
            .extend(self.deferred.extract_if(.., is_due).map(Choice::Process));
    }
}
