"""The statistics of the check, which involve no surrogate.

A pair is a random run and a copy of it with the discarded inputs redrawn. Half the mean squared
change is the variance that those inputs cause (Jansen, 1999), plus the simulator's own noise.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import chdtri, ndtri

CONFIDENCE = 0.95
LEAST_PAIRS = 10  # with fewer, the bounds have no say in the verdict

Verdict = Literal["passed", "failed", "inconclusive", "not run"]


@dataclass(frozen=True)
class Bounds:
    estimate: float
    low: float
    high: float


@dataclass(frozen=True)
class Check:
    share: Bounds  # of the response's variance, caused by the discarded inputs together
    pairs: int
    largest_change: float
    exceedance: float  # at most this share of all redraws would change the response by more

    def verdict(self, tolerance: float) -> Verdict:
        if self.pairs < LEAST_PAIRS:
            return "inconclusive"
        if self.share.high < tolerance:
            return "passed"
        return "failed" if self.share.low > tolerance else "inconclusive"


def risk_at(look: int) -> float:
    """The chance of error allowed at a study's first, second, ... look at a response.

    These add up to 1 - CONFIDENCE, so the bounds hold whichever look ends the study.
    """
    return (1 - CONFIDENCE) * 12 / ((look + 1) * (look + 2) * (look + 3))


def check(changes: np.ndarray, noise: Bounds, variance: Bounds, risk: float) -> Check:
    """Each bound is wrong with chance `risk`. `noise` and `variance` are bounded at that risk."""
    spread = _half_mean_square(changes, risk)
    return Check(
        share=_share(_difference(spread, noise), variance),
        pairs=len(changes),
        largest_change=float(np.abs(changes).max()),
        exceedance=1 - risk ** (1 / len(changes)),
    )


def noise_variance(repeat_changes: np.ndarray, risk: float) -> Bounds:
    """From the changes between runs at the same inputs. With none, it may be anything."""
    if len(repeat_changes) == 0:
        return Bounds(0, 0, math.inf)
    return _half_mean_square(repeat_changes, risk)


def response_variance(values: np.ndarray, risk: float) -> Bounds:
    """From at least two runs at random inputs."""
    count = len(values)
    return _mean_square((values - values.mean()) ** 2 * count / (count - 1), count - 1, risk)


def pairs_to_pass(share: float, noise: float, tolerance: float, risk: float) -> int:
    """About how many pairs pass four times in five, given shares of the response's variance."""
    share = min(share, tolerance / 2)  # a first estimate is too rough to plan a closer call
    scatter = 2 * ((tolerance + noise) ** 2 + noise**2 + share**2)
    return math.ceil(scatter * ((ndtri(1 - risk) + ndtri(0.8)) / (tolerance - share)) ** 2)


def _half_mean_square(changes: np.ndarray, risk: float) -> Bounds:
    # A small sample understates a long tail, so it gets only half its degrees of freedom.
    return _mean_square(changes**2 / 2, max(len(changes) / 2, len(changes) - 25), risk)


def _mean_square(squares: np.ndarray, most_freedom: float, risk: float) -> Bounds:
    """Chi-square bounds on the mean, with Satterthwaite's degrees of freedom or fewer."""
    mean = float(squares.mean())
    if mean == 0:
        return Bounds(0, 0, 0)
    scatter = float(np.var(squares / mean, ddof=1)) if len(squares) > 1 else 0
    freedom = most_freedom / max(1, most_freedom * scatter / (2 * len(squares)))
    low, high = mean * freedom / chdtri(freedom, [risk, 1 - risk])
    return Bounds(mean, float(low), float(high))


def _difference(total: Bounds, part: Bounds) -> Bounds:
    """Errors of independent terms add in quadrature (Donner and Zou, 2012)."""
    estimate = total.estimate - part.estimate
    below = math.hypot(total.estimate - total.low, part.high - part.estimate)
    above = math.hypot(total.high - total.estimate, part.estimate - part.low)
    # A negative estimate is luck, which must not tighten the upper bound.
    return Bounds(max(estimate, 0), max(estimate - below, 0), max(estimate, 0) + above)


def _share(part: Bounds, whole: Bounds) -> Bounds:
    """The ratios r at which a bound on part - r whole, formed as above, is zero."""
    if whole.estimate == 0:
        return Bounds(float(part.estimate > 0), 0, 1)
    estimate = part.estimate / whole.estimate

    def limit(top: float, bottom: float, sign: int) -> float:
        top, bottom = top / whole.estimate, bottom / whole.estimate
        constant, leading = top * (2 * estimate - top), bottom * (2 - bottom)
        root = math.sqrt(max(estimate**2 - constant * leading, 0))
        return (estimate + root) / leading if sign > 0 else constant / (estimate + root)

    low = limit(part.low, whole.high, -1) if part.low > 0 else 0
    return Bounds(min(estimate, 1), min(low, 1), min(limit(part.high, whole.low, 1), 1))
