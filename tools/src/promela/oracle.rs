//! All states of a model by the plain interpreter, and its verdicts by textbook methods.

use mep::promela::interpreter::{Interpreter, State};
use mep::promela::program::{Claim, Formula, Goal, Marks, Proctype, Program};
use petgraph::graphmap::DiGraphMap;
use std::collections::{HashMap, HashSet};

const MAX_STATES: usize = 1500;

/// A set of processes.
type Pids = u64;

/// The states that claims see.
pub struct Graph<'a> {
    interpreter: Interpreter<'a>,
    nodes: Vec<Node>,
    has_failure: bool,
    has_deadlock: bool,
    /// Whether a run may end in a run-time error, or stay in an atomic sequence.
    may_be_cut: bool,
}

struct Node {
    state: State,
    enabled: Pids,
    /// Each with the processes that move on the way. A run that has ended repeats its last state.
    successors: Vec<(usize, Pids)>,
}

/// A node, and what the claim remembers. Each edge has the processes that may move on it.
type Product = DiGraphMap<(usize, usize), Pids>;

impl<'a> Graph<'a> {
    /// None if it is too large.
    pub fn new(program: &'a Program) -> Option<Self> {
        let interpreter = Interpreter { program };
        let mut graph = Self {
            interpreter,
            nodes: Vec::new(),
            has_failure: false,
            has_deadlock: false,
            may_be_cut: false,
        };
        let mut states = vec![interpreter.start().ok()?];
        let mut numbers = HashMap::from([(states[0].clone(), 0)]);
        while let Some(state) = states.get(graph.nodes.len()).cloned() {
            let moves = interpreter.moves(&state).list;
            let mut successors = Vec::new();
            for (next, movers) in graph.visible_successors(&state)? {
                let number = *numbers.entry(next.clone()).or_insert_with(|| {
                    states.push(next);
                    states.len() - 1
                });
                successors.push((number, movers));
            }
            if moves.is_empty() {
                graph.has_deadlock |= !interpreter.unfinished(&state).is_empty();
                successors.push((graph.nodes.len(), 0));
            }
            if states.len() > MAX_STATES || state.process_count() > 8 {
                return None;
            }
            let enabled = moves
                .iter()
                .fold(0, |pids, chosen| pids | 1 << chosen.process);
            graph.nodes.push(Node {
                state,
                enabled,
                successors,
            });
        }
        Some(graph)
    }

    fn visible_successors(&mut self, state: &State) -> Option<Vec<(State, Pids)>> {
        let mut found = Vec::new();
        let mut seen = HashSet::new();
        let mut waiting = vec![(state.clone(), 0)];
        while let Some((state, movers)) = waiting.pop() {
            let moves = self.interpreter.moves(&state);
            for &chosen in &moves.list {
                let mut next = state.clone();
                let effects = self.interpreter.take(&mut next, &moves, chosen);
                self.has_failure |= effects.failure.is_some() || effects.fault.is_some();
                let movers =
                    movers | 1 << chosen.process | chosen.receiver.map_or(0, |(pid, _)| 1 << pid);
                let is_hidden_again = !next.is_visible() && seen.contains(&(next.clone(), movers));
                self.may_be_cut |= effects.fault.is_some() || is_hidden_again;
                if seen.len() > MAX_STATES || next.process_count() > 8 {
                    return None;
                } else if effects.fault.is_none() && seen.insert((next.clone(), movers)) {
                    if next.is_visible() {
                        &mut found
                    } else {
                        &mut waiting
                    }
                    .push((next, movers));
                }
            }
        }
        Some(found)
    }

    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    /// None if it finds no violation, but some runs are cut short.
    pub fn decide(&self, goal: &Goal, is_fair: bool) -> Option<bool> {
        match goal {
            Goal::Assertions => Some(!self.has_failure),
            Goal::EndStates => Some(!self.has_deadlock),
            Goal::Claim(Claim::Never(claim)) => Some(!self.is_accepted_by(claim, is_fair)),
            Goal::Claim(Claim::Formula(formula)) if self.satisfies(&formula.negated(), is_fair) => {
                Some(false)
            }
            Goal::Claim(_) => (!self.may_be_cut).then_some(true),
        }
    }

    /// `next` gives what the claim may remember after a step from a pair to a node.
    fn product(
        &self,
        starts: Vec<usize>,
        mut next: impl FnMut((usize, usize), usize) -> Vec<usize>,
    ) -> Product {
        let mut product = Product::new();
        let mut waiting: Vec<_> = starts
            .into_iter()
            .map(|start| product.add_node((0, start)))
            .collect();
        while let Some(pair) = waiting.pop() {
            for &(node, movers) in &self.nodes[pair.0].successors {
                for target in next(pair, node).into_iter().map(|memory| (node, memory)) {
                    if !product.contains_node(target) {
                        waiting.push(target);
                    }
                    let known = product.edge_weight(pair, target).copied().unwrap_or(0);
                    product.add_edge(pair, target, known | movers);
                }
            }
        }
        product
    }

    /// Whether a strongly connected component has a cycle, is fair, and is one that `accepts` takes.
    fn has_cycle(
        &self,
        product: &Product,
        is_fair: bool,
        accepts: impl Fn(&[(usize, usize)]) -> bool,
    ) -> bool {
        petgraph::algo::kosaraju_scc(product)
            .iter()
            .any(|component| {
                let members: HashSet<_> = component.iter().collect();
                let edges = component.iter().flat_map(|&pair| product.edges(pair));
                let inner = edges.filter(|(_, target, _)| members.contains(target));
                let always_enabled = component
                    .iter()
                    .fold(!0, |pids, pair| pids & self.nodes[pair.0].enabled);
                let movers = inner.map(|(.., movers)| *movers).reduce(|a, b| a | b);
                movers.is_some_and(|movers| !is_fair || always_enabled & !movers == 0)
                    && accepts(component)
            })
    }

    /// Where the claim may be after a turn. None if it finds a violation.
    fn turn(&self, claim: &Proctype, state: &State, location: usize) -> Option<Vec<usize>> {
        let mut targets = Vec::new();
        for index in self.interpreter.claim_edges(state, claim, location) {
            let (effects, last) = self.interpreter.take_claim(
                &mut state.clone(),
                claim,
                claim.locations[location].edges[index],
            );
            if effects.failure.is_some() || effects.fault.is_some() || claim.is_final(last.target) {
                return None;
            }
            let further = if last.holds {
                self.turn(claim, state, last.target)?
            } else {
                Vec::new()
            };
            targets.extend(if further.is_empty() {
                vec![last.target]
            } else {
                further
            });
        }
        Some(targets)
    }

    fn is_accepted_by(&self, claim: &Proctype, is_fair: bool) -> bool {
        let turn =
            |(node, location): (usize, usize)| self.turn(claim, &self.nodes[node].state, location);
        let product = self.product(vec![0], |pair, _| turn(pair).unwrap_or_default());
        let is_accepting = |&(node, location): &(usize, usize)| {
            claim.locations[location].marks.contains(Marks::ACCEPT)
                || self
                    .interpreter
                    .has_mark(&self.nodes[node].state, Marks::ACCEPT)
        };
        product.nodes().any(|pair| turn(pair).is_none())
            || self.has_cycle(&product, is_fair, |component| {
                component.iter().any(is_accepting)
            })
    }

    /// Whether some run does. The product guesses, for each part of the formula that speaks of the next state, whether it will hold there.
    fn satisfies(&self, formula: &Formula, is_fair: bool) -> bool {
        let parts = formula.parts();
        let awaited = parts.iter().filter_map(|&part| match part {
            Formula::Next(inner) => Some(&**inner),
            Formula::Until(..) | Formula::Release(..) => Some(part),
            _ => None,
        });
        let awaited: Vec<&Formula> = awaited.collect::<HashSet<_>>().into_iter().collect();
        let guesses = 0..1 << awaited.len();
        let atoms = |node: &Node| {
            let truths = parts.iter().filter_map(|part| match part {
                Formula::Atom(atom, truth) => Some((
                    *part,
                    self.interpreter.holds(&node.state, atom) == Ok(*truth),
                )),
                _ => None,
            });
            truths.collect::<Vec<_>>()
        };
        let atoms: Vec<_> = self.nodes.iter().map(atoms).collect();
        let holds = |part: &Formula, (node, guess): (usize, usize)| {
            truth(part, &atoms[node], &awaited, guess)
        };
        let outcome = |pair| {
            awaited
                .iter()
                .rev()
                .fold(0, |bits, part| bits << 1 | usize::from(holds(part, pair)))
        };
        let outcomes = |node| {
            guesses
                .clone()
                .map(|guess| outcome((node, guess)))
                .collect()
        };
        let outcomes: Vec<Vec<usize>> = (0..self.nodes.len()).map(outcomes).collect();
        let starts = guesses
            .clone()
            .filter(|&guess| holds(formula, (0, guess)))
            .collect();
        let product = self.product(starts, |(_, guess), node| {
            guesses
                .clone()
                .filter(|&next| outcomes[node][next] == guess)
                .collect()
        });
        self.has_cycle(&product, is_fair, |component| {
            parts.iter().all(|part| match part {
                Formula::Until(_, right) => component
                    .iter()
                    .any(|&pair| !holds(part, pair) || holds(right, pair)),
                _ => true,
            })
        })
    }
}

fn truth(
    formula: &Formula,
    atoms: &[(&Formula, bool)],
    awaited: &[&Formula],
    guess: usize,
) -> bool {
    let now = |part| truth(part, atoms, awaited, guess);
    let next = |part: &Formula| {
        awaited
            .iter()
            .position(|other| *other == part)
            .is_some_and(|bit| guess >> bit & 1 == 1)
    };
    match formula {
        Formula::Atom(..) => atoms.contains(&(formula, true)),
        Formula::And(left, right) => now(left) && now(right),
        Formula::Or(left, right) => now(left) || now(right),
        Formula::Next(inner) => next(inner),
        Formula::Until(left, right) => now(right) || now(left) && next(formula),
        Formula::Release(left, right) => now(right) && (now(left) || next(formula)),
    }
}
