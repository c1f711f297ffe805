"""Grow the set of active inputs, towards the best likelihood after a price for each input."""

from collections.abc import Set

import numpy as np

from vitalfew.gp.likelihood import ExactFit
from vitalfew.gp.pairs import best_pair
from vitalfew.gp.problem import Problem
from vitalfew.gp.scan import Scan

MOST_ACTIVE = 60
_PATIENCE = 3  # rounds without progress
_TRIAL_PRICE = 2.0  # log likelihood that keeps an input on trial


def grow(problem: Problem, fit: ExactFit, known: Set[int], price: float) -> ExactFit:
    """Inputs that hide each other only pay together, so a few doubtful ones are taken on trial."""
    best, tried, idle_rounds = fit, set[int](), 0

    def worth(fit: ExactFit) -> float:
        return fit.log_likelihood - price * len(fit.kernel.active)

    while idle_rounds < _PATIENCE and (new := _candidates(problem, fit, tried, price)):
        tried.update(new)
        fit = problem.adding(fit, new)
        gains = problem.gains(fit, set(fit.kernel.active) - known)
        fit = _prune(problem, fit, gains, min(_TRIAL_PRICE, price))
        strict = _prune(problem, fit, gains, price)
        idle_rounds += 1
        if set(strict.kernel.active) != set(best.kernel.active):
            if strict is not fit:
                strict = problem.fit(strict.kernel)
            if worth(strict) > worth(best):
                best, fit, tried, idle_rounds = strict, strict, set(), 0
    return best


def _candidates(problem: Problem, fit: ExactFit, tried: set[int], price: float) -> list[int]:
    outside = problem.outside(fit, tried)
    room = min(MOST_ACTIVE, len(fit.y) - 2) - len(fit.kernel.active)
    if not outside or room <= 0:
        return []
    whole = problem.on_all_rows(fit)
    statistics = Scan(problem.inputs, whole).of_inputs(outside)
    ranked = np.argsort(-statistics, kind="stable")[: len(outside)]
    clear = ranked[statistics[ranked] > price]
    if len(clear):
        return problem.distinct(clear, min(room, 6))
    pair, surprise = best_pair(problem.inputs, whole, outside)
    singles = problem.distinct(ranked, 3)
    return list(dict.fromkeys(pair + singles if surprise > 0 else singles))[:room]


def _prune(problem: Problem, fit: ExactFit, gains: dict[int, float], price: float) -> ExactFit:
    """Drop the inputs that gain less than the price, one at a time, since twins share a gain."""
    for j in sorted(gains.keys() & set(fit.kernel.active), key=gains.__getitem__):
        if gains[j] < price + 2:
            reduced = problem.without(fit, j)
            if fit.log_likelihood - reduced.log_likelihood < price:
                fit = reduced
    return fit
