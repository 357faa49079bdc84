"""The optimiser that the training scripts share."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]


class Adam:
    """It changes the layers in place, at a rate that falls to zero in the second half of its steps."""

    def __init__(self, layers: list[Array], rate: float, decay: float, steps: int) -> None:
        self.layers = layers
        self.rate = rate
        self.decay = decay
        self.steps = steps
        self.done = 0
        self.moments = [(np.zeros_like(layer), np.zeros_like(layer)) for layer in layers]

    def step(self, gradients: list[Array]) -> None:
        self.done += 1
        rate = self.rate * min(1, 2 * (1 - self.done / self.steps))
        for layer, (mean, square), gradient in zip(self.layers, self.moments, gradients):
            gradient += self.decay * layer
            mean += 0.1 * (gradient - mean)
            square += 0.005 * (gradient**2 - square)
            layer -= rate * mean / (np.sqrt(square / (1 - 0.995**self.done)) + 1e-8)
