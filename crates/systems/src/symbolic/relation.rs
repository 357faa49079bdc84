//! A transition relation kept as a conjunction of clusters (Burch, Clarke and Long, 1991).

use super::actions::actions;
use super::bdd::Bdd;
use super::encoding::Encoder;
use super::space::Space;
use crate::expression::{Occurrence, Operator, Time};
use crate::model::Machine;
use hashbrown::HashMap;
use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;

const MAX_CLUSTER_NODES: usize = 5_000;

#[derive(Clone)]
struct Cluster {
    steps: Bdd,
    support: BTreeSet<Occurrence>,
}

#[derive(Clone)]
pub struct Relation(Vec<Cluster>);

/// An order of the clusters, each with the variables that no later one has.
pub struct Schedule {
    unconstrained: Bdd,
    stages: Vec<(Bdd, Bdd)>,
}

impl Relation {
    pub fn new(space: &Space, machine: &Machine) -> Self {
        let mut clusters = Vec::<Cluster>::new();
        for part in in_batches(space, conjuncts(space, machine)) {
            space.tidy();
            let last = clusters
                .last_mut()
                .filter(|_| part.steps.size() <= MAX_CLUSTER_NODES);
            match last.map(|last| (last.steps.and(&part.steps), last)) {
                Some((joined, last)) if joined.size() <= MAX_CLUSTER_NODES => {
                    last.steps = joined;
                    last.support.extend(part.support);
                }
                _ => clusters.push(part),
            }
        }
        Self(clusters)
    }

    /// Relations whose union is the machine's, one for each action of its widest constraint. Empty if it has none.
    pub fn of_actions(space: &Space, machine: &Machine) -> Vec<Self> {
        let expressions = &space.vocabulary.expressions;
        let mut steps: Vec<_> = machine
            .steps
            .iter()
            .flat_map(|&step| expressions.operands(step, Operator::And))
            .collect();
        let all = steps
            .iter()
            .map(|&step| actions(expressions, step))
            .enumerate();
        let Some((place, actions)) = all
            .max_by_key(|entry| entry.1.len())
            .filter(|entry| entry.1.len() > 1)
        else {
            return Vec::new();
        };
        let support = BTreeSet::from_iter(expressions.occurrences(steps.remove(place)));
        let others = Self::new(
            space,
            &Machine {
                steps,
                ..machine.clone()
            },
        );
        let mut encoder = Encoder::new(space);
        let relation = |alternatives: Vec<_>| {
            let steps = space.fold(
                alternatives
                    .into_iter()
                    .map(|part| encoder.truth(part))
                    .collect(),
                false,
                Bdd::or,
            );
            Self(vec![Cluster {
                steps,
                support: support.clone(),
            }])
            .join(&others)
        };
        actions.into_values().map(relation).collect()
    }

    pub fn join(&self, other: &Self) -> Self {
        Self(self.0.iter().chain(&other.0).cloned().collect())
    }

    pub fn mentions(&self, occurrence: Occurrence) -> bool {
        self.0
            .iter()
            .any(|cluster| cluster.support.contains(&occurrence))
    }

    /// Those of the steps that the relation has, with the values of `literals` put in.
    pub fn cofactor(&self, steps: &Bdd, literals: &Bdd) -> Bdd {
        self.0
            .iter()
            .fold(steps.cofactor(literals), |steps, cluster| {
                steps.and(&cluster.steps.cofactor(literals))
            })
    }

    /// Next comes the cluster that rids the product of most bits, less those that it brings in.
    pub fn schedule(&self, space: &Space, quantified: &[Occurrence]) -> Schedule {
        let mut users: HashMap<Occurrence, usize> = quantified
            .iter()
            .map(|&occurrence| (occurrence, 0))
            .collect();
        for occurrence in self.0.iter().flat_map(|cluster| &cluster.support) {
            users.entry(*occurrence).and_modify(|count| *count += 1);
        }
        let unconstrained = space.bit_set(
            quantified
                .iter()
                .copied()
                .filter(|occurrence| users[occurrence] == 0),
        );
        let mut left = Vec::from_iter(&self.0);
        let mut present = hashbrown::HashSet::new();
        let mut stages = Vec::new();
        while !left.is_empty() {
            let gain = |occurrence: &Occurrence| {
                let bits = space.bits(*occurrence).len() as f64;
                match users.get(occurrence) {
                    Some(&count) => bits / (count * count) as f64,
                    None if present.contains(occurrence) => 0.0,
                    None => -bits,
                }
            };
            let gains = left
                .iter()
                .map(|cluster| cluster.support.iter().map(gain).sum::<f64>());
            let best = gains
                .enumerate()
                .reduce(|best, other| if other.1 > best.1 { other } else { best });
            let cluster = left.remove(best.map_or(0, |best| best.0));
            present.extend(cluster.support.iter().copied());
            let finished = cluster.support.iter().copied().filter(|occurrence| {
                users.get_mut(occurrence).is_some_and(|count| {
                    *count -= 1;
                    *count == 0
                })
            });
            stages.push((cluster.steps.clone(), space.bit_set(finished)));
        }
        Schedule {
            unconstrained,
            stages,
        }
    }
}

/// Joins neighbours in pairs while they are tiny, so that a cluster is not rebuilt for each of thousands.
fn in_batches(space: &Space, mut parts: Vec<Cluster>) -> Vec<Cluster> {
    const TINY: usize = 100;
    const FEW: usize = 200;
    let mut before = usize::MAX;
    while parts.len() > FEW && std::mem::replace(&mut before, parts.len()) > parts.len() {
        let mut rest = std::mem::take(&mut parts).into_iter().peekable();
        while let Some(mut part) = rest.next() {
            space.tidy();
            if let Some(next) = rest.next_if(|next| part.steps.size() + next.steps.size() <= TINY) {
                part.steps = part.steps.and(&next.steps);
                part.support.extend(next.support);
            }
            parts.push(part);
        }
    }
    parts
}

/// Those that concern the same variables are neighbours.
fn conjuncts(space: &Space, machine: &Machine) -> Vec<Cluster> {
    let mut encoder = Encoder::new(space);
    let vocabulary = &*space.vocabulary;
    let mut parts = Vec::new();
    for &variable in &machine.variables {
        let own = (
            variable,
            if vocabulary[variable].is_input {
                Time::Now
            } else {
                Time::Next
            },
        );
        let read = vocabulary[variable]
            .next
            .into_iter()
            .flat_map(|assigned| vocabulary.expressions.occurrences(assigned));
        parts.push((
            Some(variable),
            Cluster {
                steps: encoder.obeys(own),
                support: read.chain([own]).collect(),
            },
        ));
    }
    for constraint in machine
        .steps
        .iter()
        .flat_map(|&constraint| vocabulary.expressions.operands(constraint, Operator::And))
    {
        let support = BTreeSet::from_iter(vocabulary.expressions.occurrences(constraint));
        let last = support
            .iter()
            .filter(|(variable, _)| !vocabulary[*variable].is_input)
            .max_by_key(|(variable, time)| (time, variable));
        parts.push((
            last.map(|last| last.0),
            Cluster {
                steps: encoder.truth(constraint),
                support,
            },
        ));
    }
    parts.sort_by_key(|part| part.0);
    parts
        .into_iter()
        .map(|part| part.1)
        .filter(|part| !part.steps.is_everything())
        .collect()
}

impl Schedule {
    pub fn cofactor(&self, space: &Space, literals: &Bdd) -> Self {
        space.tidy();
        let stages = self
            .stages
            .iter()
            .map(|(cluster, finished)| (cluster.cofactor(literals), finished.clone()));
        Self {
            unconstrained: self.unconstrained.clone(),
            stages: stages.collect(),
        }
    }

    /// The conjunction of the set and the relation, with the scheduled variables quantified away.
    pub fn product(&self, space: &Space, set: &Bdd) -> Bdd {
        space.gauges.images.fetch_add(1, Relaxed);
        space.tidy();
        self.stages.iter().fold(
            set.exists(&self.unconstrained),
            |product, (cluster, finished)| {
                space.tidy();
                product.and_exists(cluster, finished)
            },
        )
    }
}
