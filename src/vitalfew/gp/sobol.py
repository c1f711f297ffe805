"""Sobol indices of several functions at once, by pick-and-freeze on a Halton sequence."""

from collections.abc import Callable
from itertools import count, islice

import numpy as np

from vitalfew.gp.marginals import Marginal

N_POINTS = 2048
_TRIALS, _TRIAL_POINTS = 8, 256


class Sobol:
    """`function` maps (inputs, rows) to (rows, functions); each index has a value per function.

    The values also carry the error of the integration, which short trials measure, each with a
    sequence and plausible marginals of its own. The sequences are most even in the inputs that
    come first in `order`.
    """

    def __init__(
        self,
        function: Callable[[np.ndarray], np.ndarray],
        marginals: list[Marginal],
        order: list[int],
        rng: np.random.Generator,
    ) -> None:
        def units(n_points: int) -> np.ndarray:
            points = halton(2 * len(marginals), n_points, rng)
            return points.reshape(len(marginals), 2, -1)[np.argsort(order)]

        blocks = [[m.quantiles(u) for m, u in zip(marginals, units(N_POINTS), strict=True)]]
        for _ in range(_TRIALS):
            trial = zip(marginals, units(_TRIAL_POINTS), strict=True)
            blocks.append([m.plausible_quantiles(u, rng) for m, u in trial])
        self._a, self._b = np.concatenate(blocks, axis=2).swapaxes(0, 1)
        self._function = function
        self._at_a, at_b = function(self._a), function(self._b)
        errors = rng.standard_t(_TRIALS - 1, (at_b.shape[1] + 1) // 2)
        self._errors = np.append(errors, -errors)[: at_b.shape[1]]
        centre = at_b.mean(axis=0)
        squares = ((self._at_a - centre) ** 2 + (at_b - centre) ** 2) / 2
        self._variances = np.maximum(_block_means(squares), np.finfo(float).tiny)
        self._changes = [self._change([i]) for i in range(len(marginals))]

        # Jansen (1999) and Saltelli et al. (2010), table 2: (inputs, functions)
        self.total = np.array([self._share(change**2 / 2) for change in self._changes])
        first_order = [self._share((at_b - centre) * change) for change in self._changes]
        self.first_order = np.minimum(first_order, self.total)

    def interaction(self, i: int, k: int) -> np.ndarray:
        """The share of all the effects that need both inputs (Liu and Owen, 2006)."""
        return self._share((self._change([i, k]) - self._changes[i] - self._changes[k]) ** 2 / 4)

    def _change(self, redrawn: list[int]) -> np.ndarray:
        mixed = self._a.copy()
        mixed[redrawn] = self._b[redrawn]
        return self._function(mixed) - self._at_a

    def _share(self, products: np.ndarray) -> np.ndarray:
        shares = _block_means(products) / self._variances
        error = shares[1:].mean(axis=1).std(ddof=1)
        return np.clip(shares[0] + error * self._errors, 0, 1)


def _block_means(rows: np.ndarray) -> np.ndarray:
    """Over the main sequence and over each trial: (1 + trials, functions)."""
    trials = rows[N_POINTS:].reshape(_TRIALS, _TRIAL_POINTS, -1)
    return np.vstack([rows[:N_POINTS].mean(axis=0), trials.mean(axis=1)])


def halton(dimensions: int, n_points: int, rng: np.random.Generator) -> np.ndarray:
    """Points with scrambled digits, (dimensions, points). SciPy's would cost a slow import."""
    primes = (k for k in count(2) if all(k % divisor for divisor in range(2, k)))
    points = np.zeros((dimensions, n_points))
    for row, base in zip(points, islice(primes, dimensions), strict=True):
        place = 1
        while place < n_points:
            row += rng.permutation(base)[np.arange(n_points) // place % base] / (place * base)
            place *= base
        row += rng.random(n_points) / place
    return points
