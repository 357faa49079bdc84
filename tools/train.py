"""Trains the clause-choice network on the rows from `mep-tune examples`, and prints its weights."""

import sys

import numpy as np
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

# As in src/saturate/learned/mod.rs.
FEATURES = 56
HIDDEN = 48


def main(path: str) -> None:
    rows = np.fromfile(path, dtype="<f4").reshape(-1, FEATURES + 2)
    used, weights, features = rows[:, 0], rows[:, 1], rows[:, 2:]
    scaler = StandardScaler().fit(features)
    network = MLPClassifier((HIDDEN,), alpha=0.02, batch_size=1024, learning_rate_init=0.003, max_iter=25, random_state=0)
    network.fit(scaler.transform(features), used, sample_weight=weights / weights.mean())
    # The scaling is folded into the first layer. The output's bias changes no ranking.
    inputs = network.coefs_[0] / scaler.scale_[:, None]
    biases = network.intercepts_[0] - scaler.mean_ @ inputs
    np.savetxt(sys.stdout, np.vstack([inputs, biases, network.coefs_[1].T]), fmt="%.4g")
    print(f"{len(rows)} rows, loss {network.loss_:.4f}", file=sys.stderr)


if __name__ == "__main__":
    main(sys.argv[1])
