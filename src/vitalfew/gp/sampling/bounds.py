"""Confidence bounds on a share of variance, from pairs of runs. No model takes part.

A pair is a run and a copy of it with some inputs redrawn. Its *square* is half the squared change
of the response, summed over a series' positions. The mean square is the variance that those inputs
cause (Jansen, 1999), plus the simulator's noise.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaincinv, ndtri

CONFIDENCE = 0.95
_FIRST_LOOK = 2 / 3  # of the risk. Each later look gets the same part of what is left.
_ENOUGH_FOR_A_TAIL = 20  # the largest of fewer numbers is scaled up, as they miss a long tail
_POWER = 0.8  # the chance to pass that a check is planned for


@dataclass(frozen=True)
class Bounds:
    estimate: float
    low: float
    high: float


def risk_at(look: int) -> float:
    """The chance of error allowed at a study's first, second, ... check of a response.

    These add up to 1 - CONFIDENCE, so the bounds hold whichever check ends the study.
    """
    return (1 - CONFIDENCE) * _FIRST_LOOK * (1 - _FIRST_LOOK) ** (look - 1)


def mean_bounds(squares: np.ndarray, risk: float, possible: float = 0.0) -> Bounds:
    """Gamma limits on the mean of non-negative numbers, each wrong with chance `risk`.

    The upper limit counts the largest number once more, or `possible` if that is larger: a value
    that is known to occur. For many zeros and ones these are the exact Poisson limits.
    """
    if len(squares) == 0:
        return Bounds(0, 0, math.inf)
    unseen = max(squares.max() * max(1, _ENOUGH_FOR_A_TAIL / len(squares)), possible)
    extended = np.append(squares, unseen)
    low, high = _gamma_quantile(squares, risk), _gamma_quantile(extended, 1 - risk)
    return Bounds(float(squares.mean()), low / len(squares), high / len(squares))


def difference(total: Bounds, part: Bounds) -> Bounds:
    """Errors of independent terms add in quadrature (Donner and Zou, 2012)."""
    estimate = total.estimate - part.estimate
    below = math.hypot(total.estimate - total.low, part.high - part.estimate)
    above = math.hypot(total.high - total.estimate, part.estimate - part.low)
    # A negative estimate is luck, which must not tighten the upper bound.
    high = min(max(estimate, 0) + above, total.high)
    return Bounds(max(estimate, 0), max(estimate - below, 0), high)


def ratio(part: Bounds, whole: Bounds) -> Bounds:
    """The shares r at which a bound on part - r whole, formed as in `difference`, is zero."""
    if whole.estimate == 0:
        return Bounds(float(part.estimate > 0), 0, 1)
    estimate = part.estimate / whole.estimate

    def limit(top: float, bottom: float, is_upper: bool) -> float:
        top, bottom = top / whole.estimate, bottom / whole.estimate
        constant, leading = top * (2 * estimate - top), bottom * (2 - bottom)
        root = math.sqrt(max(estimate**2 - constant * leading, 0))
        return (estimate + root) / leading if is_upper else constant / (estimate + root)

    low = limit(part.low, whole.high, False) if part.low > 0 else 0
    high = limit(part.high, whole.low, True) if whole.low > 0 and part.high < math.inf else 1
    return Bounds(min(estimate, 1), min(low, 1), min(high, 1))


def exceedance(count: int, risk: float) -> float:
    """At most this share of all draws exceeds the largest of `count` random ones."""
    return 1 - risk ** (1 / count) if count else 1.0


def pairs_to_pass(share: float, noise: float, tolerance: float, risk: float) -> float:
    """About how many pairs a pass takes, given shares of the variance and as many repeats."""
    if share >= tolerance:
        return math.inf
    scatter = 3 * ((share + noise) ** 2 + noise**2)  # 3 is the mean square of a chi-square
    return math.ceil(scatter * ((ndtri(1 - risk) + ndtri(_POWER)) / (tolerance - share)) ** 2)


def _gamma_quantile(terms: np.ndarray, probability: float) -> float:
    """Of the gamma law whose mean is the terms' sum, and whose variance is their sum of squares."""
    if not (total := float(terms.sum())):
        return 0.0
    shape = 1 / np.sum((terms / total) ** 2)
    return float(total * gammaincinv(shape, probability) / shape)
