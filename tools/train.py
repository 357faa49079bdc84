"""Trains the clause-choice network on the searches from `mep-tune examples`, and prints its weights.

A used clause's rank is the weighted number of unused ones that score higher, made smooth. The loss of a search
is the mean logarithm of these ranks, and late clauses count for more, since the proof waits for its last one.
"""

import sys

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]

# As in crates/prover/src/engines/saturation/learned/mod.rs and tools/src/tune/examples.rs.
FEATURES = 86
HIDDEN = 48
USED = 32
UNUSED = 112

EPOCHS = 12
BATCH = 32
RATE = 0.004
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


def fit(features: Array, weights: Array) -> list[Array]:
    """Adam, at a rate that falls to zero in the second half. Returns the inputs' weights, the biases and the outputs'."""
    rng = np.random.default_rng(0)
    starts = [rng.normal(0, 0.08, (FEATURES, HIDDEN)), np.zeros(HIDDEN), rng.normal(0, 0.05, HIDDEN)]
    layers = inputs, biases, outputs = [start.astype(np.float32) for start in starts]
    moments = [(np.zeros_like(layer), np.zeros_like(layer)) for layer in layers]
    count = len(features) // BATCH
    batches = [batch for _ in range(EPOCHS) for batch in np.array_split(rng.permutation(len(features)), count)]
    for step, batch in enumerate(batches, 1):
        rows = features[batch].reshape(-1, FEATURES)
        hidden = np.maximum(rows @ inputs + biases, 0)
        by_score = score_gradient((hidden @ outputs).reshape(len(batch), -1), weights[batch]).ravel()
        by_hidden = np.outer(by_score, outputs) * (hidden > 0)
        gradients = [rows.T @ by_hidden, by_hidden.sum(0), by_score @ hidden]
        rate = RATE * min(1, 2 * (1 - step / len(batches)))
        for layer, (mean, square), gradient in zip(layers, moments, gradients):
            gradient += DECAY * layer
            mean += 0.1 * (gradient - mean)
            square += 0.005 * (gradient**2 - square)
            layer -= rate * mean / (np.sqrt(square / (1 - 0.995**step)) + 1e-8)
    return layers


def main(path: str) -> None:
    searches = np.fromfile(path, dtype=np.float32).reshape(-1, USED + UNUSED, 1 + FEATURES)
    weights, features = searches[:, :, 0], searches[:, :, 1:]
    weights[:, :USED] /= weights[:, :USED].sum(1).mean()
    real = features[::10][weights[::10] > 0]
    centre, spread = real.mean(0), real.std(0) + 1e-3
    inputs, biases, outputs = fit((features - centre) / spread, weights)
    # The scaling is folded into the first layer.
    inputs /= spread[:, None]
    np.savetxt(sys.stdout, np.vstack([inputs, biases - centre @ inputs, outputs]), fmt="%.4g")


if __name__ == "__main__":
    main(sys.argv[1])
