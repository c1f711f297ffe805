"""How often bounds from random pairs alone hold, where the discarded share is known exactly."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from vitalfew.gp.sampling.bounds import Bounds, difference, mean_bounds, ratio, risk_at

_DESIGN_ROWS = 60
_RARE = 0.02


@dataclass(frozen=True)
class Shape:
    """An effect of columns 1 to 4 on [-1, 1]; column 0 is kept, and does not shift its mean."""

    effect: Callable[[np.ndarray], np.ndarray]
    variance: float


SHAPES = {
    "one linear": Shape(lambda X: X[:, 1], 1 / 3),
    "four linear": Shape(lambda X: X[:, 1:].sum(axis=1), 4 / 3),
    "sine": Shape(lambda X: np.sin(3 * np.pi * X[:, 1]), 1 / 2),
    "exponential": Shape(lambda X: np.exp(3 * X[:, 1]), np.sinh(6) / 6 - (np.sinh(3) / 3) ** 2),
    "through a kept input": Shape(lambda X: X[:, 0] * X[:, 1], 1 / 9),
    "product of two": Shape(lambda X: X[:, 1] * X[:, 2], 1 / 9),
    "product of four": Shape(lambda X: X[:, 1:].prod(axis=1), 1 / 81),
    "a step in 2% of the space": Shape(lambda X: X[:, 1] > 1 - 2 * _RARE, _RARE * (1 - _RARE)),
}


@dataclass(frozen=True)
class Model:
    """The variance is 1: `share` from the discarded inputs, `noise`, and the kept input's rest."""

    shape: Shape
    share: float
    noise: float = 0.0

    def run(self, X: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        kept = np.sqrt(3 * (1 - self.share - self.noise)) * X[:, 0]
        discarded = np.sqrt(self.share / self.shape.variance) * self.shape.effect(X)
        return kept + discarded + np.sqrt(self.noise) * rng.standard_normal(len(X))

    def pairs(self, count: int, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        """Random runs, and the change in each on a redraw and on a repeat."""
        X, redrawn = rng.uniform(-1, 1, (2, count, 5))
        redrawn[:, 0] = X[:, 0]
        y = self.run(X, rng)
        return y, self.run(redrawn, rng) - y, self.run(X, rng) - y

    def looks(self, sizes: list[int], rng: np.random.Generator) -> list[Bounds]:
        """Bounds from ever more of the same pairs, with the variance and the noise estimated."""
        y, changes, repeats = self.pairs(max(_DESIGN_ROWS, *sizes), rng)
        shares = []
        for look, size in enumerate(sizes, start=1):
            risk, values = risk_at(look), y[: max(_DESIGN_ROWS, size)]
            both, noise = (mean_bounds(part[:size] ** 2 / 2, risk) for part in (changes, repeats))
            variance = mean_bounds((values - values.mean()) ** 2, risk)
            shares.append(
                ratio(difference(both, noise if self.noise else Bounds(0, 0, 0)), variance)
            )
        return shares


def bound_coverage(model: Model, sizes: list[int], trials: int, seed: int) -> tuple[float, float]:
    """How often the upper bound, and the lower, is right at every look."""
    rng = np.random.default_rng(seed)
    studies = [model.looks(sizes, rng) for _ in range(trials)]
    upper = np.mean([all(share.high >= model.share for share in study) for study in studies])
    lower = np.mean([all(share.low <= model.share for share in study) for study in studies])
    return float(upper), float(lower)
