"""The distribution of one input, over which the indices integrate."""

import numpy as np


class Marginal:
    """From values of the input. Where they are `only_a_sample`, the distribution is uncertain.

    A sample that looks uniform, as designed experiments do, is taken to be so: the gaps and
    clusters in a few hundred rows would otherwise move an index by several hundredths.
    """

    def __init__(self, values: np.ndarray, only_a_sample: bool) -> None:
        self._values = np.sort(values)
        self._uniform = only_a_sample and _looks_uniform(self._values)
        self._uncertain = only_a_sample

    def quantiles(self, units: np.ndarray) -> np.ndarray:
        return self._quantiles(self._values, units)

    def plausible_quantiles(self, units: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The quantiles of a distribution that could as well have given the values."""
        if not self._uncertain:
            return self.quantiles(units)
        return self._quantiles(np.sort(self.quantiles(rng.random(len(self._values)))), units)

    def _quantiles(self, ordered: np.ndarray, units: np.ndarray) -> np.ndarray:
        if not self._uniform:
            return ordered[(units * len(ordered)).astype(int)]
        gap = (ordered[-1] - ordered[0]) / (len(ordered) - 1)
        return ordered[0] - gap + units * gap * (len(ordered) + 1)


def _looks_uniform(ordered: np.ndarray) -> bool:
    """Untied, likelier uniform than normal, and within Kolmogorov's limit at the 0.1% level."""
    span, n_values = ordered[-1] - ordered[0], len(ordered)
    if np.isnan(span) or len(np.unique(ordered)) < max(10, n_values / 4):
        return False
    distance = np.abs((ordered - ordered[0]) / span - np.linspace(0, 1, n_values)).max()
    return bool(span**2 < 2 * np.pi * np.e * ordered.var() and distance**2 < 3.8 / n_values)
