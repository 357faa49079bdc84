"""Trains the network for premise selection on the graphs from `mep-tune premises`, and prints its weights.

It learns whether a proof uses each clause, and each symbol. The loss on held-out problems goes to standard error.
"""

import sys
from dataclasses import dataclass

import numpy as np
from adam import Adam, Array
from scipy.sparse import block_diag, csr_array

# As in crates/prover/src/prepare/premises/. Each pair is for clauses and for items.
FEATURES = (20, 16)
KINDS = 4
WIDTH = 24
ROUNDS = 2

EPOCHS = 16
BATCH = 8
RATE = 0.006
DECAY = 0.0003
ITEM_WEIGHT = 0.3


@dataclass
class Graph:
    features: list[Array]
    labels: list[Array]
    weights: list[Array]
    # Times the other side's states, it gives a row for each node and kind of neighbour.
    means: list[csr_array]


def read(path: str) -> tuple[list[Graph], list[Graph]]:
    """The graphs to train on, and those that are held out."""
    numbers = np.fromfile(path, dtype=np.float32)
    graphs: tuple[list[Graph], list[Graph]] = [], []
    while len(numbers):
        clauses, items, edges, is_held_out = numbers[:4].astype(int)
        shapes = [(clauses, 1 + FEATURES[0]), (items, 1 + FEATURES[1]), (edges, 3)]
        *parts, numbers = np.split(numbers[4:], np.cumsum([rows * columns for rows, columns in shapes]))
        *nodes, ends = [part.reshape(shape) for part, shape in zip(parts, shapes)]
        clause, kind, item = ends.astype(np.int32).T
        means = []
        for own, other, shape in (clause, item, (clauses * KINDS, items)), (item, clause, (items * KINDS, clauses)):
            rows = own * KINDS + kind
            means.append(csr_array(((1 / np.bincount(rows)[rows]).astype(np.float32), (rows, other)), shape))
        # A large problem counts for more, but not in proportion.
        weights = [np.full(len(side), weight / len(side) ** 0.6, np.float32) for side, weight in zip(nodes, (1, ITEM_WEIGHT))]
        graphs[is_held_out].append(Graph([side[:, 1:] for side in nodes], [side[:, 0] for side in nodes], weights, means))
    return graphs


def join(graphs: list[Graph]) -> Graph:
    return Graph(
        [np.concatenate([graph.features[side] for graph in graphs]) for side in (0, 1)],
        [np.concatenate([graph.labels[side] for graph in graphs]) for side in (0, 1)],
        [np.concatenate([graph.weights[side] for graph in graphs]) for side in (0, 1)],
        [block_diag([graph.means[side] for graph in graphs], "csr") for side in (0, 1)],
    )


def apply(layer: Array, inputs: Array) -> Array:
    """A layer's last row has its biases."""
    sums: Array = inputs @ layer[:-1] + layer[-1]
    return sums


def slope(inputs: Array, by_sums: Array) -> Array:
    return np.vstack([inputs.T @ by_sums, by_sums.sum(0)])


def loss_and_gradients(layers: list[Array], graph: Graph) -> tuple[float, list[Array]]:
    """The loss is that of the clauses. The layers alternate between clauses and items, and items are updated first."""
    firsts = [np.maximum(apply(layers[side], graph.features[side]), 0) for side in (0, 1)]
    states = list(firsts)
    tape = []
    for number in [2 + 2 * round_number + side for round_number in range(ROUNDS) for side in (1, 0)]:
        side = number % 2
        inputs = np.hstack([states[side], (graph.means[side] @ states[1 - side]).reshape(-1, KINDS * WIDTH)])
        change = np.maximum(apply(layers[number], inputs), 0)
        states[side] = states[side] + change
        tape.append((number, inputs, change))

    gradients = list(layers)
    losses = []
    by_states = []
    for side in 0, 1:
        odds = np.clip(apply(layers[side - 2], states[side])[:, 0], -30, 30)
        losses.append(graph.weights[side] @ (np.logaddexp(0, odds) - graph.labels[side] * odds))
        by_odds = (graph.weights[side] * (1 / (1 + np.exp(-odds)) - graph.labels[side]))[:, None] / BATCH
        gradients[side - 2] = slope(states[side], by_odds)
        by_states.append(by_odds @ layers[side - 2][:-1].T)
    for number, inputs, change in reversed(tape):
        side = number % 2
        by_sums = by_states[side] * (change > 0)
        gradients[number] = slope(inputs, by_sums)
        by_states[side] += by_sums @ layers[number][:WIDTH].T
        by_means = by_sums @ layers[number][WIDTH:-1].T
        by_states[1 - side] += graph.means[side].T @ by_means.reshape(-1, WIDTH)
    for side in 0, 1:
        gradients[side] = slope(graph.features[side], by_states[side] * (firsts[side] > 0))
    return float(losses[0]), gradients


def fit(training: list[Graph], held_out: list[Graph]) -> list[Array]:
    rng = np.random.default_rng(0)
    shapes = [(inputs, WIDTH) for inputs in [*FEATURES, *[(1 + KINDS) * WIDTH] * 2 * ROUNDS]] + [(WIDTH, 1)] * 2
    layers = [rng.normal(0, 0.7 / rows**0.5, (rows + 1, columns)).astype(np.float32) for rows, columns in shapes]
    parts = np.array_split(rng.permutation(len(training)), len(training) // BATCH)
    batches = [join([training[number] for number in part]) for part in parts]
    adam = Adam(layers, RATE, DECAY, EPOCHS * len(batches))
    for _ in range(EPOCHS):
        total = 0.0
        for number in rng.permutation(len(batches)):
            loss, gradients = loss_and_gradients(layers, batches[number])
            adam.step(gradients)
            total += loss
        print(f"training {total / len(training):.4f}", file=sys.stderr)
    if held_out:
        print(f"held out {np.mean([loss_and_gradients(layers, graph)[0] for graph in held_out]):.4f}", file=sys.stderr)
    return layers


def main(path: str) -> None:
    training, held_out = read(path)
    scales = []
    for side in 0, 1:
        sample = np.concatenate([graph.features[side] for graph in training[::10]])
        centre, spread = sample.mean(0), sample.std(0) + 0.1
        scales.append((centre, spread))
        for graph in training + held_out:
            graph.features[side] = (graph.features[side] - centre) / spread
    layers = fit(training, held_out)
    # The scaling is folded into the first layers.
    for layer, (centre, spread) in zip(layers, scales):
        layer[:-1] /= spread[:, None]
        layer[-1] -= centre @ layer[:-1]
    np.savetxt(sys.stdout, np.vstack([np.pad(layer, ((0, 0), (0, WIDTH - layer.shape[1]))) for layer in layers]), fmt="%.4g")


if __name__ == "__main__":
    main(sys.argv[1])
