"""Trains the clause-choice network on the searches from `mep-tune examples`, and prints its weights.

A second argument names a network to start from.

A used clause's rank is the weighted number of unused ones that score higher, made smooth. The loss of a search
is the mean logarithm of these ranks, and late clauses count for more, since the proof waits for its last one.
"""

import sys

import numpy as np
from adam import Adam, Array

# As in crates/prover/src/engines/saturation/learned/mod.rs and tools/src/tune/examples.rs.
FEATURES = 98
HIDDEN = 48
USED = 32
UNUSED = 112

EPOCHS = 6
BATCH = 32
RATE = 0.003
DECAY = 0.0005
# Among the first few, the order does not matter.
FREE_RANKS = 10


def score_gradient(scores: Array, weights: Array) -> Array:
    """Both have a row for each search, with the used clauses first."""
    odds = np.exp(np.clip(scores[:, None, USED:] - scores[:, :USED, None], -30, 30))
    rivals, used = weights[:, None, USED:], weights[:, :USED]
    ranks = (np.log1p(odds) * rivals).sum(2) + FREE_RANKS
    shares = used * np.sqrt(ranks)
    shares *= used.sum(1, keepdims=True) / shares.sum(1, keepdims=True)
    pairs = rivals * odds / (1 + odds) * (shares / ranks)[:, :, None]
    gradient: Array = np.concatenate([-pairs.sum(2), pairs.sum(1)], 1) / len(scores)
    return gradient


def fit(features: Array, weights: Array, earlier: list[Array]) -> list[Array]:
    """Returns the inputs' weights, the biases and the outputs'."""
    rng = np.random.default_rng(0)
    starts = [rng.normal(0, 0.08, (FEATURES, HIDDEN)), np.zeros(HIDDEN), rng.normal(0, 0.05, HIDDEN)]
    for start, known in zip(starts, earlier):
        start[: len(known)] = known
        start[len(known) :] = 0
    layers = inputs, biases, outputs = [start.astype(np.float32) for start in starts]
    count = len(features) // BATCH
    batches = [batch for _ in range(EPOCHS) for batch in np.array_split(rng.permutation(len(features)), count)]
    adam = Adam(layers, RATE, DECAY, len(batches))
    for batch in batches:
        rows = features[batch].reshape(-1, FEATURES)
        hidden = np.maximum(rows @ inputs + biases, 0)
        by_score = score_gradient((hidden @ outputs).reshape(len(batch), -1), weights[batch]).ravel()
        by_hidden = np.outer(by_score, outputs) * (hidden > 0)
        adam.step([rows.T @ by_hidden, by_hidden.sum(0), by_score @ hidden])
    return layers


def main(path: str, network: str | None = None) -> None:
    searches = np.fromfile(path, dtype=np.float32).reshape(-1, USED + UNUSED, 1 + FEATURES)
    weights, features = searches[:, :, 0], searches[:, :, 1:]
    weights[:, :USED] /= weights[:, :USED].sum(1).mean()
    real = features[::10][weights[::10] > 0]
    centre, spread = real.mean(0), real.std(0) + 1e-3
    earlier = []
    if network:
        rows = np.loadtxt(network, dtype=np.float32)
        known = len(rows) - 2
        earlier = [rows[:-2] * spread[:known, None], rows[-2] + centre[:known] @ rows[:-2], rows[-1]]
    inputs, biases, outputs = fit((features - centre) / spread, weights, earlier)
    # The scaling is folded into the first layer.
    inputs /= spread[:, None]
    np.savetxt(sys.stdout, np.vstack([inputs, biases - centre @ inputs, outputs]), fmt="%.4g")


if __name__ == "__main__":
    main(*sys.argv[1:])
