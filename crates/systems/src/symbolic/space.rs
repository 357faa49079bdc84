//! The BDD variables that stand for a model's variables, and the upkeep of their manager.

use super::bdd::Bdd;
use super::coroutine::{self, Clock};
use super::order::Block;
use super::sifting;
use super::tasks::StateSet;
use crate::circuit::blasting::Blaster;
use crate::evaluation::State;
use crate::expression::{Number, Occurrence, Time, Variable};
use crate::model::Vocabulary;
use hashbrown::HashMap;
use mep_base::counters::Counters;
use mep_base::deep;
use mep_base::race::lock;
use mep_circuits::{Graph, Signal};
use oxidd::bcdd::{BCDDFunction, BCDDManagerRef};
use oxidd::util::{SatCountCache, num::Natural};
use oxidd::{
    BooleanFunction, Function, FunctionSubst, HasLevel, Manager, ManagerRef, Subst, VarNo,
};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// A node, its place in the unique table, and room for the other engines.
const BYTES_PER_NODE: u64 = 48;
const MAX_NODES: u64 = 1 << 30;

const CACHE_ENTRIES: usize = 1 << 18;
/// Garbage is collected when the nodes have doubled, and grown by this many besides.
const COLLECTION_SLACK: usize = 200_000;
/// Fewer live nodes are not worth reordering: at first, and later.
const FIRST_SIFTING_NODES: usize = 2_000;
const SIFTING_NODES: usize = 10_000;
/// Sifting a new relation is cheap, because little else is alive.
const FIRST_SIFTING: Duration = Duration::from_millis(20);

/// What the threads that work on BDDs share with the one that waits for them.
#[derive(Debug, Default)]
pub struct Gauges {
    pub nodes: AtomicUsize,
    pub images: AtomicUsize,
    pub clock: Arc<Clock>,
}

impl Gauges {
    pub fn counters(&self) -> Counters {
        vec![
            ("images", self.images.load(Relaxed) as u64),
            ("BDD nodes", self.nodes.load(Relaxed) as u64),
        ]
    }
}

struct Upkeep {
    blocks: Vec<Range<VarNo>>,
    collect_at: usize,
    reorder_at: usize,
    reordering: Duration,
    has_relation: bool,
}

pub struct Space {
    pub vocabulary: Arc<Vocabulary>,
    pub blaster: Mutex<Blaster>,
    pub gauges: Arc<Gauges>,
    pub nothing: Bdd,
    pub everything: Bdd,
    manager: BCDDManagerRef,
    capacity: usize,
    /// For each variable and time, the bits of its code from the lowest up.
    bits: Vec<[Vec<Bdd>; 2]>,
    /// Moves a set of states to each time.
    renamings: [Subst<BCDDFunction>; 2],
    /// By BDD variable: whose bit it is.
    owners: Vec<(Variable, usize)>,
    upkeep: Mutex<Upkeep>,
}

impl Space {
    pub fn new(blaster: Blaster, order: Vec<Block>, memory: u64, gauges: Arc<Gauges>) -> Self {
        let vocabulary = blaster.vocabulary.clone();
        let capacity = (memory / BYTES_PER_NODE).clamp(1 << 16, MAX_NODES) as usize;
        let manager = oxidd::bcdd::new_manager(capacity, CACHE_ENTRIES, 1);
        let mut bits = vec![[Vec::new(), Vec::new()]; vocabulary.declarations.len()];
        let mut blocks = Vec::new();
        let mut owners = Vec::new();
        let mut renamings = [(Vec::new(), Vec::new()), (Vec::new(), Vec::new())];
        let everything = manager.with_manager_exclusive(|manager| {
            let mut number = 0;
            let times = |variable: Variable| if vocabulary[variable].is_input { 1 } else { 2 };
            manager.add_vars(
                order
                    .iter()
                    .flatten()
                    .map(|&(variable, _)| times(variable))
                    .sum(),
            );
            for block in order {
                let start = number;
                for (variable, place) in block {
                    for time in 0..times(variable) {
                        owners.push((variable, place as usize));
                        let bit = Bdd::from(BCDDFunction::var(manager, number + time));
                        if !vocabulary[variable].is_input {
                            renamings[time as usize].0.push(number + 1 - time);
                            renamings[time as usize].1.push(bit.0.clone());
                        }
                        bits[variable.0 as usize][time as usize].insert(0, bit);
                    }
                    number += times(variable);
                }
                blocks.push(start..number);
            }
            Bdd(BCDDFunction::t(manager))
        });
        let upkeep = Upkeep {
            blocks,
            collect_at: COLLECTION_SLACK,
            reorder_at: SIFTING_NODES,
            reordering: Duration::ZERO,
            has_relation: false,
        };
        Self {
            vocabulary,
            gauges,
            blaster: blaster.into(),
            nothing: everything.not(),
            everything,
            manager,
            capacity,
            bits,
            renamings: renamings.map(|(numbers, replacements)| Subst::new(numbers, replacements)),
            owners,
            upkeep: upkeep.into(),
        }
    }

    pub fn truth(&self, truth: bool) -> Bdd {
        if truth {
            &self.everything
        } else {
            &self.nothing
        }
        .clone()
    }

    pub fn bits(&self, (variable, time): Occurrence) -> &[Bdd] {
        &self.bits[variable.0 as usize][time as usize]
    }

    /// Joins neighbours first, which keeps the partial results small.
    pub fn fold(&self, mut parts: Vec<Bdd>, unit: bool, join: fn(&Bdd, &Bdd) -> Bdd) -> Bdd {
        while parts.len() > 1 {
            let join = |pair: &[Bdd]| {
                self.tidy();
                pair.get(1)
                    .map_or_else(|| pair[0].clone(), |right| join(&pair[0], right))
            };
            parts = parts.chunks(2).map(join).collect();
        }
        parts.pop().unwrap_or_else(|| self.truth(unit))
    }

    pub fn all(&self, parts: impl IntoIterator<Item = Bdd>) -> Bdd {
        self.fold(Vec::from_iter(parts), true, Bdd::and)
    }

    /// The variables' bits, as quantifiers take them.
    pub fn bit_set(&self, occurrences: impl IntoIterator<Item = Occurrence>) -> Bdd {
        self.all(
            occurrences
                .into_iter()
                .flat_map(|occurrence| self.bits(occurrence))
                .cloned(),
        )
    }

    pub fn has_value(&self, occurrence: Occurrence, value: &Number) -> Bdd {
        let code = self.vocabulary[occurrence.0]
            .bits(value)
            .expect("it is one of its values");
        let literals = self.bits(occurrence).iter().zip(code);
        literals.fold(self.truth(true), |lower, (bit, is_set)| {
            bit.with_truth(is_set).and(&lower)
        })
    }

    /// Says that these variables have, at that time, their values in the state.
    pub fn point(&self, state: &State, variables: &[Variable], time: Time) -> Bdd {
        self.all(variables.iter().filter_map(|&variable| {
            Some(self.has_value((variable, time), state[variable.0 as usize].as_ref()?))
        }))
    }

    /// The least values of the variables in a set that is not empty. They do not depend on the BDDs' order.
    pub fn pick(&self, set: &Bdd, variables: &[Variable], time: Time) -> State {
        let mut state = vec![None; self.bits.len()];
        let mut rest = set.clone();
        for &variable in variables {
            let code = self.bits((variable, time)).iter().rev().map(|bit| {
                let low = rest.cofactor(&bit.not());
                let is_set = low.is_empty();
                rest = if is_set { rest.cofactor(bit) } else { low };
                is_set
            });
            state[variable.0 as usize] = self.vocabulary[variable].value(code);
        }
        state
    }

    /// The same states, in the variables of that time.
    pub fn rename(&self, states: &Bdd, time: Time) -> Bdd {
        states.0.substitute(&self.renamings[time as usize]).into()
    }

    pub fn count(&self, states: &Bdd, variables: &[Variable]) -> Natural {
        let bits = variables
            .iter()
            .map(|&variable| self.vocabulary[variable].bit_count())
            .sum();
        states.0.sat_count(
            bits,
            &mut SatCountCache::<Natural, hashbrown::DefaultHashBuilder>::default(),
        )
    }

    /// The same states, as gates.
    pub fn export(&self, states: &Bdd) -> StateSet {
        let mut graph = Graph::default();
        let mut known = HashMap::new();
        StateSet {
            root: Self::gates(states, &mut graph, &mut known),
            graph,
            bits: self.owners.clone(),
        }
    }

    fn gates(bdd: &Bdd, graph: &mut Graph, known: &mut HashMap<Bdd, Signal>) -> Signal {
        if let Some(&signal) = known.get(bdd) {
            return signal;
        }
        let Some((then, otherwise)) = bdd.0.cofactors() else {
            return Signal::constant(bdd.is_everything());
        };
        let number = bdd.0.with_manager_shared(|manager, edge| {
            manager.level_to_var(manager.get_node(edge).unwrap_inner().level())
        });
        let [then, otherwise] =
            [then, otherwise].map(|part| deep(|| Self::gates(&Bdd(part), graph, known)));
        let condition = graph.latch(number as usize);
        let signal = graph.ite(condition, then, otherwise);
        known.insert(bdd.clone(), signal);
        signal
    }

    /// Sifts once, when the first relation has been built.
    pub fn improve_order(&self) {
        let is_first = !std::mem::replace(&mut lock(&self.upkeep).has_relation, true);
        if is_first && self.node_count() >= FIRST_SIFTING_NODES {
            self.collect(FIRST_SIFTING_NODES, FIRST_SIFTING);
        }
    }

    fn node_count(&self) -> usize {
        self.manager
            .with_manager_shared(|manager| manager.approx_num_inner_nodes())
    }

    /// Call between operations: collects garbage, reorders, and lets other work take its turn.
    pub fn tidy(&self) {
        coroutine::pause();
        let Upkeep {
            collect_at,
            reorder_at,
            reordering,
            ..
        } = *lock(&self.upkeep);
        let nodes = self.node_count();
        self.gauges.nodes.store(nodes, Relaxed);
        if nodes >= collect_at {
            // Whether reordering pays is not known beforehand, so it gets time in proportion to the other work.
            self.collect(
                reorder_at,
                coroutine::time().saturating_sub(reordering * 2) * 2,
            );
        }
    }

    /// Also sifts for at most this long, if at least `least` nodes are alive.
    fn collect(&self, least: usize, allowance: Duration) {
        let mut upkeep = lock(&self.upkeep);
        self.manager.with_manager_exclusive(|manager| {
            manager.gc();
            let live = manager.num_inner_nodes();
            let started = coroutine::time();
            let spent = || coroutine::time().saturating_sub(started);
            // OxiDD aborts the process if it runs out of nodes while it reorders.
            if (least..self.capacity / 8).contains(&live) && !allowance.is_zero() {
                sifting::sift(manager, &mut upkeep.blocks, || {
                    spent() < allowance && coroutine::pause_holding()
                });
                upkeep.reordering += spent();
                let left = manager.num_inner_nodes();
                upkeep.reorder_at =
                    SIFTING_NODES.max(left * if left < live / 10 * 9 { 2 } else { 4 });
            }
            upkeep.collect_at = manager.num_inner_nodes() * 2 + COLLECTION_SLACK;
        });
    }
}
