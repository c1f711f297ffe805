"""Rank correlations among inputs, by a Gaussian copula."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import scipy  # loads `special` on first use, and most studies have no correlations
from numpy.polynomial import hermite_e, polynomial

from vitalfew.core.errors import UserError, listing
from vitalfew.inputs.marginal import EDGE, Discrete, Marginal

# Gibbs sweeps over the normal scores of several integer inputs. One such input needs only one.
_SWEEPS = 30
# With this many values, ties among an integer's ranks no longer weaken a correlation.
_AS_IF_CONTINUOUS = 200
_HERMITE_TERMS = 100


@dataclass(frozen=True)
class Correlation:
    names: list[str]
    value: float  # Spearman's

    def __str__(self) -> str:
        return f"the correlation of {' and '.join(self.names)}"


class Copula:
    def __init__(self, pairs: Sequence[Correlation], marginals: Mapping[str, Marginal]) -> None:
        self.names = list(dict.fromkeys(name for pair in pairs for name in pair.names))
        self._marginals, self._place = marginals, {name: j for j, name in enumerate(self.names)}
        self._matrix = np.eye(len(self.names))
        for pair in pairs:
            i, j = (self._place[name] for name in pair.names)
            self._matrix[i, j] = self._matrix[j, i] = _normal_correlation(pair, marginals)
        if pairs and np.linalg.eigvalsh(self._matrix)[0] < EDGE:
            raise UserError(
                f"The correlations among {listing(self.names)} cannot hold together. A pair that "
                "is not listed counts as uncorrelated, so list those too, or weaken the others."
            )
        self._precision = np.linalg.inv(self._matrix)

    def given_others(
        self,
        values: Mapping[str, np.ndarray],
        moving: Sequence[str],
        noise: np.ndarray,
        rng: np.random.Generator,
    ) -> dict[str, np.ndarray]:
        """New values of `moving`. Standard normal `noise` (moving, rows) makes them a draw."""
        free = [self._place[name] for name in moving]
        held = sorted(set(range(len(self.names))) - set(free))
        covariance = np.linalg.inv(self._precision[np.ix_(free, free)])
        scores = np.linalg.cholesky(covariance) @ noise
        if held:
            slopes = -covariance @ self._precision[np.ix_(free, held)]
            scores += slopes @ self._scores(values, held, rng)
        return {
            name: self._marginals[name].quantile(scipy.special.ndtr(row))
            for name, row in zip(moving, scores, strict=True)
        }

    def _scores(
        self, values: Mapping[str, np.ndarray], held: list[int], rng: np.random.Generator
    ) -> np.ndarray:
        """(held, rows) normal scores. An integer's is drawn within the interval that it gives."""
        marginals = [self._marginals[self.names[j]] for j in held]
        unit = np.array(
            [m.probability(values[self.names[j]]) for j, m in zip(held, marginals, strict=True)]
        )
        scores = _normal_score(unit)
        intervals = {
            j: (_normal_score(unit[j] - 0.5 / m.count), _normal_score(unit[j] + 0.5 / m.count))
            for j, m in enumerate(marginals)
            if isinstance(m, Discrete)
        }
        if not intervals:
            return scores
        precision = np.linalg.inv(self._matrix[np.ix_(held, held)])
        for _ in range(_SWEEPS if len(intervals) > 1 else 1):
            for j, (low, high) in intervals.items():
                sd = precision[j, j] ** -0.5
                mean = scores[j] - precision[j] @ scores * sd**2
                u = rng.uniform(*(scipy.special.ndtr((end - mean) / sd) for end in (low, high)))
                scores[j] = (mean + sd * scipy.special.ndtri(u)).clip(low, high)
        return scores


def _normal_score(u: np.ndarray) -> np.ndarray:
    return scipy.special.ndtri(u.clip(EDGE, 1 - EDGE))


def _normal_correlation(pair: Correlation, marginals: Mapping[str, Marginal]) -> float:
    """The correlation of normal scores that gives the pair its rank correlation."""
    counts = [
        min(m.count, _AS_IF_CONTINUOUS) if isinstance(m, Discrete) else _AS_IF_CONTINUOUS
        for m in (marginals[name] for name in pair.names)
    ]
    if min(counts) == _AS_IF_CONTINUOUS:
        return 2 * np.sin(np.pi * pair.value / 6)
    # By Mehler's formula the rank correlation is a power series in the normal one.
    normal = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 1001))
    ranks = normal * polynomial.polyval(normal, _rank_terms(counts[0]) * _rank_terms(counts[1]))
    if not ranks[0] < pair.value < ranks[-1]:
        raise UserError(
            f"With so few values, {pair} must lie between {ranks[0]:.2f} and {ranks[-1]:.2f}."
        )
    return float(np.interp(pair.value, ranks, normal))


def _rank_terms(count: int) -> np.ndarray:
    """Orthonormal Hermite coefficients, from degree 1, of a discrete input's standardised rank."""
    steps = scipy.special.ndtri(np.arange(1, count) / count)
    density = np.exp(-(steps**2) / 2) / np.sqrt(2 * np.pi)
    terms = density @ hermite_e.hermevander(steps, _HERMITE_TERMS - 1)
    factorials = scipy.special.factorial(np.arange(1, _HERMITE_TERMS + 1))
    return terms / np.sqrt(factorials * (count**2 - 1) / 12)
