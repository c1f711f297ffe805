"""Sobol indices of several functions at once, by pick-and-freeze on a Halton sequence."""

from collections.abc import Callable
from itertools import count, islice

import numpy as np

from vitalfew.gp.marginals import Marginal

_BLOCKS, _BLOCK_POINTS = 8, 192
_TRIALS, _TRIAL_POINTS = 8, 64


class Sobol:
    """`function` maps (inputs, rows) to (rows, functions); each index has a value per function.

    The estimators are those of Azzini, Mara and Rosati (2021). The values also carry the error of
    the integration, from blocks of the sequence, and that of the marginals, from trials with other
    plausible ones. The sequence is most even in the inputs that come first in `order`.
    """

    def __init__(
        self,
        function: Callable[[np.ndarray], np.ndarray],
        marginals: list[Marginal],
        order: list[int],
        rng: np.random.Generator,
    ) -> None:
        units = halton(2 * len(marginals), _BLOCKS * _BLOCK_POINTS, rng)
        units = units.reshape(len(marginals), 2, -1)[np.argsort(order)]
        points = []
        for marginal, own in zip(marginals, units, strict=True):
            few = own[:, :_TRIAL_POINTS]
            trials = [marginal.plausible_quantiles(few, rng) for _ in range(_TRIALS)]
            points.append(np.hstack([marginal.quantiles(own), *trials]))
        self._a, self._b = np.swapaxes(points, 0, 1)
        self._function = function
        self._at_a, at_b = function(self._a), function(self._b)
        errors = rng.standard_t(_TRIALS - 1, (at_b.shape[1] + 1) // 2)
        self._errors = np.append(errors, -errors)[: at_b.shape[1]]

        self._spread = (self._at_a - at_b) ** 2
        self._changes, first_order, total = [], [], []
        for i in range(len(marginals)):
            from_a, from_b = self._swap(self._a, self._b, [i]), self._swap(self._b, self._a, [i])
            there, back = from_a - self._at_a, at_b - from_b
            spread = self._spread + (from_a - from_b) ** 2
            first_order.append(self._share(2 * there * back, spread))
            total.append(self._share(there**2 + back**2, spread))
            self._changes.append(there)
        self.total = np.array(total)  # (inputs, functions)
        self.first_order = np.minimum(first_order, self.total)

    def interaction(self, i: int, k: int) -> np.ndarray:
        """The share of all the effects that need both inputs (Liu and Owen, 2006)."""
        both = self._swap(self._a, self._b, [i, k]) - self._at_a
        return self._share((both - self._changes[i] - self._changes[k]) ** 2 / 2, self._spread)

    def _swap(self, base: np.ndarray, other: np.ndarray, which: list[int]) -> np.ndarray:
        mixed = base.copy()
        mixed[which] = other[which]
        return self._function(mixed)

    def _share(self, part: np.ndarray, whole: np.ndarray) -> np.ndarray:
        def shares(rows: slice, n_groups: int) -> np.ndarray:
            above, below = (
                values[rows].reshape(n_groups, -1, part.shape[1]).sum(axis=1)
                for values in (part, whole)
            )
            return above / np.maximum(below, np.finfo(float).tiny)

        main, trials = slice(_BLOCKS * _BLOCK_POINTS), slice(_BLOCKS * _BLOCK_POINTS, None)
        variance = shares(main, _BLOCKS).mean(axis=1).var(ddof=1) / _BLOCKS
        variance += shares(trials, _TRIALS).mean(axis=1).var(ddof=1)
        return np.clip(shares(main, 1)[0] + np.sqrt(variance) * self._errors, 0, 1)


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
