//! Message passing between clauses and items. A node hears the mean of its neighbours of each kind.

use super::graph::{CLAUSE_FEATURES, Edge, ITEM_FEATURES, KINDS, PremiseGraph};
use crate::neural::{accumulate, rows};
use std::sync::LazyLock;

const WIDTH: usize = 24;
const ROUNDS: usize = 2;

type Vector = [f32; WIDTH];

struct Layer {
    weights: Vec<Vector>,
    biases: Vector,
}

/// Each pair is for clauses and for items. The file has the layers in this order.
struct Network {
    inputs: [Layer; 2],
    /// The weights for a node's own state, and then those for each kind of neighbour.
    rounds: [[Layer; 2]; ROUNDS],
    /// Only the first unit counts.
    outputs: [Layer; 2],
}

static NETWORK: LazyLock<Network> = LazyLock::new(|| {
    let mut rows = rows(include_str!("network.txt")).into_iter();
    let mut layer = |inputs: usize| Layer {
        weights: rows.by_ref().take(inputs).collect(),
        biases: rows.next().expect("a layer ends with its biases"),
    };
    Network {
        inputs: [CLAUSE_FEATURES, ITEM_FEATURES].map(&mut layer),
        rounds: [[(1 + KINDS) * WIDTH; 2]; ROUNDS].map(|round| round.map(&mut layer)),
        outputs: [WIDTH; 2].map(&mut layer),
    }
});

impl Layer {
    #[inline(always)]
    fn apply(&self, inputs: &[f32]) -> Vector {
        let mut sums = self.biases;
        accumulate(&mut sums, &self.weights, inputs);
        sums
    }

    /// What neighbours of the edge's kind with this state add to a node's sums.
    #[inline(always)]
    fn message(&self, edge: Edge, state: &Vector) -> Vector {
        let mut sums = [0.0; WIDTH];
        let first = (1 + edge.kind as usize) * WIDTH;
        accumulate(&mut sums, &self.weights[first..], state);
        sums
    }
}

#[inline(always)]
fn add(sums: &mut Vector, vector: Vector, factor: f32) {
    accumulate(sums, &[vector], &[factor]);
}

#[inline(always)]
fn rectified(sums: Vector) -> Vector {
    sums.map(|sum| sum.max(0.0))
}

/// For each clause, and for each item.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub(super) fn log_odds(graph: &PremiseGraph) -> [Vec<f32>; 2] {
    let network = &*NETWORK;
    let mut clauses = Vec::with_capacity(graph.clauses.len());
    for features in &graph.clauses {
        clauses.push(rectified(network.inputs[0].apply(features)));
    }
    let mut items = Vec::with_capacity(graph.items.len());
    for features in &graph.items {
        items.push(rectified(network.inputs[1].apply(features)));
    }
    let groups = || {
        let edges = &graph.edges;
        edges.chunk_by(|one, other| (one.clause, one.kind) == (other.clause, other.kind))
    };
    for [to_clauses, to_items] in &network.rounds {
        let mut sums = Vec::with_capacity(items.len());
        for state in &items {
            sums.push(to_items.apply(state));
        }
        for group in groups() {
            let message = to_items.message(group[0], &clauses[group[0].clause as usize]);
            for edge in group {
                let degree = graph.degrees[edge.item as usize][edge.kind as usize];
                add(&mut sums[edge.item as usize], message, 1.0 / degree as f32);
            }
        }
        for (state, sums) in items.iter_mut().zip(sums.drain(..)) {
            add(state, rectified(sums), 1.0);
        }
        for state in &clauses {
            sums.push(to_clauses.apply(state));
        }
        for group in groups() {
            let mut mean = [0.0; WIDTH];
            for edge in group {
                add(
                    &mut mean,
                    items[edge.item as usize],
                    1.0 / group.len() as f32,
                );
            }
            let message = to_clauses.message(group[0], &mean);
            add(&mut sums[group[0].clause as usize], message, 1.0);
        }
        for (state, sums) in clauses.iter_mut().zip(sums) {
            add(state, rectified(sums), 1.0);
        }
    }
    let output = |layer: &Layer, states: &[Vector]| {
        Vec::from_iter(states.iter().map(|state| layer.apply(state)[0]))
    };
    [
        output(&network.outputs[0], &clauses),
        output(&network.outputs[1], &items),
    ]
}
