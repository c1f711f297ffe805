"""Grow the set of active inputs, towards the best likelihood after a price for each input."""

from collections.abc import Set

import numpy as np

from vitalfew.gp.crowd import crowd
from vitalfew.gp.kernel import Kernel
from vitalfew.gp.likelihood import ExactFit
from vitalfew.gp.pairs import best_pair, widening
from vitalfew.gp.problem import Problem
from vitalfew.gp.scan import Fit, Scan
from vitalfew.gp.wavy import wavy_pairs, wavy_triples

MOST_ACTIVE = 60
_PATIENCE = 3  # rounds without progress
_FEW_ROWS = 250  # with more, a few inputs no longer hide another


def grow(problem: Problem, fit: ExactFit, known: Set[int], price: float) -> ExactFit:
    """Inputs that hide each other only pay together, so doubtful ones are taken on trial."""
    best, tried, settled, idle_rounds = fit, set[int](), set(known), 0.0

    def worth(fit: ExactFit) -> float:
        return fit.log_likelihood - price * len(fit.kernel.active)

    while not best.is_exact and (start := _next_start(problem, fit, tried, price, idle_rounds)):
        new = set(start.active) - set(fit.kernel.active)
        tried |= new
        before, fit = worth(fit), problem.fit(start)
        gains = problem.gains(fit, set(fit.kernel.active) - settled)
        fit = _prune(problem, fit, gains, price / 2)
        strict = _prune(problem, fit, gains, price)
        # A trial that is gaining ground, or keeping up, may be about to break through.
        keeps_up = worth(fit) > before - price / 2 and new & set(fit.kernel.active)
        idle_rounds += 0.4 if keeps_up else 1
        if set(strict.kernel.active) != set(best.kernel.active):
            if strict is not fit:
                strict = problem.fit(strict.kernel)
            if worth(strict) > worth(best):
                best, fit, tried, idle_rounds = strict, strict, set(), 0
                settled |= {j for j, gain in gains.items() if gain > 5 * price}
    return best


def _next_start(
    problem: Problem, fit: ExactFit, tried: set[int], price: float, idle_rounds: float
) -> Kernel | None:
    """The kernel with the most promising inputs added; None when the search should end."""
    inputs, outside = problem.inputs, problem.outside(fit, tried)
    room = min(MOST_ACTIVE, len(fit.y) - 2) - len(fit.kernel.active)
    if not outside or room <= 0 or idle_rounds >= _PATIENCE:
        return None
    whole = problem.on_all_rows(fit)
    statistics = Scan(inputs, whole).of_inputs(outside)
    new = problem.distinct(statistics, above=price, most=6)
    if not new:
        pair, surprise = best_pair(inputs, whole, outside)
        new = pair if surprise > 0 else []
        if idle_rounds == 0:
            if surprise < price and (wavy := _wavy_start(problem, fit, whole, statistics, price)):
                return wavy
            widen = problem.distinct(widening(inputs, whole, outside), np.log(len(outside)) - 1, 5)
            new += widen if len(widen) > 1 else []
        if whole is fit:
            new += crowd(inputs, fit, outside, 0.45 * price)
        if len(problem.y) < _FEW_ROWS and len(set(new)) < 3:
            new += problem.distinct(statistics, above=-np.inf, most=2 if new else 3)
    return fit.kernel.adding(list(dict.fromkeys(new))[:room], fit.unexplained) if new else None


def _wavy_start(
    problem: Problem, fit: ExactFit, whole: Fit, statistics: np.ndarray, price: float
) -> Kernel | None:
    groups = wavy_pairs(problem.inputs, whole, statistics, most=max(2, 1500 // len(fit.y)))
    if len(fit.y) >= _FEW_ROWS and fit.unexplained > 0.8:  # costly, so a last resort
        groups += wavy_triples(problem.inputs, whole, statistics)
    trials = [problem.quick_fit(fit.kernel.wavy_in(group, fit.unexplained)) for group in groups]
    best = max(trials, key=lambda trial: trial.log_likelihood, default=fit)
    return best.kernel if best.log_likelihood > fit.log_likelihood + price / 2 else None


def _prune(problem: Problem, fit: ExactFit, gains: dict[int, float], price: float) -> ExactFit:
    """Drop the inputs that gain less than the price, one at a time, since twins share a gain."""
    for j in sorted(gains.keys() & set(fit.kernel.active), key=gains.__getitem__):
        if gains[j] < price + 2:
            reduced = problem.without(fit, j)
            if fit.log_likelihood - reduced.log_likelihood < price:
                fit = reduced
    return fit
