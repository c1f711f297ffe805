"""Inputs that the search takes on trial when no single input stands out."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from vitalfew.gp.model.inputs import Inputs
from vitalfew.gp.model.likelihood import ExactFit
from vitalfew.gp.model.problem import Problem
from vitalfew.gp.model.regression import Residuals
from vitalfew.gp.selection.oscillations import oscillating_pairs, oscillating_triples
from vitalfew.gp.selection.products import best_pair, best_triple, dispersion_effects
from vitalfew.gp.selection.sparse_fit import sparse_fit

_FEW_ROWS = 250  # with more, a few inputs no longer hide another
_TRIAL_PENALTY = 0.45  # of the full one: lines and parabolas show only part of an effect
_ALIKE = 0.5  # squared rank correlation


@dataclass(frozen=True)
class Impasse:
    problem: Problem
    fit: ExactFit
    residuals: Residuals  # on all rows
    statistics: np.ndarray  # of the score test; minus infinity for inputs that are not on offer
    penalty: float  # log likelihood that an input must gain
    is_first: bool  # since the search last made progress; costly searches run only then

    @property
    def offered(self) -> list[int]:
        return np.flatnonzero(np.isfinite(self.statistics)).tolist()


@dataclass(frozen=True)
class Trial:
    inputs: list[int]
    oscillates: bool = False  # the product kernel should start with short length scales


def product_of_two(at: Impasse) -> Trial:
    pair, significance = best_pair(at.problem.inputs, at.residuals, at.offered)
    return Trial(pair if significance > 0 else [])


def product_of_more(at: Impasse) -> Trial:
    """Factors of a product change the size of the residuals, however many they are."""
    inputs, offered = at.problem.inputs, at.offered
    if not at.is_first:
        return Trial([])
    statistics = dispersion_effects(inputs, at.residuals, offered)
    anchors = distinct(inputs, statistics, above=-np.inf, most=6) + list(at.fit.kernel.active[:4])
    triple = [j for j in best_triple(inputs, at.residuals, anchors) if j in offered]
    widest = distinct(inputs, statistics, above=np.log(len(offered)) - 1, most=5)
    return Trial(triple + (widest if len(widest) > 1 else []))


def oscillating_surface(at: Impasse) -> Trial:
    problem, fit = at.problem, at.fit
    if not at.is_first:
        return Trial([])
    most = max(2, 1500 // len(fit.y))
    groups = oscillating_pairs(problem.inputs, at.residuals, fit.kernel.active, at.statistics, most)
    if len(fit.y) >= _FEW_ROWS and fit.unexplained > 0.8:  # costly, so a last resort
        groups += oscillating_triples(problem.inputs, at.residuals, at.statistics)
    gains = [
        problem.quick_fit(fit.kernel.oscillating_in(group, fit.unexplained)).log_likelihood
        - fit.log_likelihood
        for group in groups
    ]
    is_promising = max(gains, default=0) > at.penalty / 2
    return Trial(groups[int(np.argmax(gains))] if is_promising else [], oscillates=True)


def hidden_by_each_other(at: Impasse) -> Trial:
    """With few rows, inputs of like strength show only when all are fitted at once."""
    if len(at.problem.y) >= _FEW_ROWS:
        return Trial([])
    return Trial(sparse_fit(at.problem.inputs, at.fit, at.offered, _TRIAL_PENALTY * at.penalty))


# Each is here because a case of the benchmarks is lost without it.
CANDIDATES: list[Callable[[Impasse], Trial]] = [
    product_of_two,
    product_of_more,
    oscillating_surface,
    hidden_by_each_other,
]


def distinct(inputs: Inputs, statistics: np.ndarray, above: float, most: int) -> list[int]:
    """The inputs with the highest statistics, less those that resemble a better one."""
    chosen: list[int] = []
    for j in np.argsort(-statistics, kind="stable").tolist():
        if len(chosen) >= most or statistics[j] <= above:
            break
        if not np.any(inputs.overlaps(j, chosen) > _ALIKE):
            chosen.append(j)
    return chosen
