"""Grow the set of active inputs, towards the best likelihood after a price for each input."""

from collections.abc import Set

import numpy as np

from vitalfew.gp.crowd import crowd
from vitalfew.gp.kernel import Kernel
from vitalfew.gp.likelihood import ExactFit
from vitalfew.gp.pairs import best_pair, best_triple, widening
from vitalfew.gp.problem import Problem
from vitalfew.gp.scan import Fit
from vitalfew.gp.wavy import wavy_pairs, wavy_triples

MOST_ACTIVE = 60
_PATIENCE = 3  # rounds without progress
_LITTLE_LEFT = 0.015  # of the variance: too little to be worth a long search
_ALL_AT_ONCE = 10  # inputs
_FEW_ROWS = 250  # with more, a few inputs no longer hide another


def grow(problem: Problem, fit: ExactFit, known: Set[int], price: float) -> ExactFit:
    """Inputs that hide each other only pay together, so doubtful ones are taken on trial."""
    best, tried, settled, idle_rounds = fit, set[int](), set(known), 0.0

    def worth(fit: ExactFit) -> float:
        return fit.log_likelihood - price * len(fit.kernel.active)

    while not best.is_exact and (starts := _next_starts(problem, fit, tried, price, idle_rounds)):
        before, fit = fit, max(map(problem.fit, starts), key=worth)
        new = set(fit.kernel.active) - set(before.kernel.active)
        tried |= new
        gains = problem.gains(fit, set(fit.kernel.active) - settled)
        fit = _prune(problem, fit, gains, price / 2)
        strict = _prune(problem, fit, gains, price)
        # A trial that is gaining ground, or keeping up, may be about to break through.
        keeps_up = worth(fit) > worth(before) - price / 2 and new & set(fit.kernel.active)
        idle_rounds += _PATIENCE if best.unexplained < _LITTLE_LEFT else 0.4 if keeps_up else 1
        if set(strict.kernel.active) != set(best.kernel.active):
            if strict is not fit:
                strict = problem.fit(strict.kernel)
            if worth(strict) > worth(best):
                best, fit, tried, idle_rounds = strict, strict, set(), 0
                settled |= {j for j, gain in gains.items() if gain > 5 * price}
    return best


def _next_starts(
    problem: Problem, fit: ExactFit, tried: set[int], price: float, idle_rounds: float
) -> list[Kernel]:
    """Kernels with the most promising inputs added; none when the search should end."""
    inputs, outside, n_rows = problem.inputs, problem.outside(fit, tried), len(problem.y)
    room = min(MOST_ACTIVE, len(fit.y) - 2) - len(fit.kernel.active)
    if not outside or room <= 0 or idle_rounds >= _PATIENCE:
        return []
    scan, statistics = problem.scan(fit)
    statistics[list(tried)] = -np.inf
    new, starts = problem.distinct(statistics, above=price, most=6), []
    if not new:
        pair, surprise = best_pair(inputs, scan.fit, outside)
        new = pair if surprise > 0 else []
        if idle_rounds == 0 and surprise < price:
            starts += _wavy_start(problem, fit, scan.fit, statistics, price)
            new += _acting_together(problem, scan.fit, outside)
            if len(outside) <= min(_ALL_AT_ONCE, room):
                starts.append(fit.kernel.adding(outside, fit.unexplained))
        if scan.fit is fit:
            new += crowd(inputs, fit, outside, 0.45 * price)
        if n_rows < _FEW_ROWS and len(set(new)) < 3:
            new += problem.distinct(statistics, above=-np.inf, most=2 if new else 3)
    if new:
        starts.append(fit.kernel.adding(list(dict.fromkeys(new))[:room], fit.unexplained))
    return starts


def _acting_together(problem: Problem, fit: Fit, outside: list[int]) -> list[int]:
    """Inputs that may act only in a product of three or more."""
    statistics = widening(problem.inputs, fit, outside)
    anchors = problem.distinct(statistics, above=-np.inf, most=6) + list(fit.kernel.active[:4])
    triple = [j for j in best_triple(problem.inputs, fit, anchors) if j in outside]
    widest = problem.distinct(statistics, above=np.log(len(outside)) - 1, most=5)
    return triple + (widest if len(widest) > 1 else [])


def _wavy_start(
    problem: Problem, fit: ExactFit, whole: Fit, statistics: np.ndarray, price: float
) -> list[Kernel]:
    groups = wavy_pairs(problem.inputs, whole, statistics, most=max(2, 1500 // len(fit.y)))
    if len(fit.y) >= _FEW_ROWS and fit.unexplained > 0.8:  # costly, so a last resort
        groups += wavy_triples(problem.inputs, whole, statistics)
    trials = [problem.quick_fit(fit.kernel.wavy_in(group, fit.unexplained)) for group in groups]
    best = max(trials, key=lambda trial: trial.log_likelihood, default=fit)
    return [best.kernel] if best.log_likelihood > fit.log_likelihood + price / 2 else []


def _prune(problem: Problem, fit: ExactFit, gains: dict[int, float], price: float) -> ExactFit:
    """Drop the inputs that gain less than the price, one at a time, since twins share a gain."""
    for j in sorted(gains.keys() & set(fit.kernel.active), key=gains.__getitem__):
        if gains[j] < price + 2:
            reduced = problem.without(fit, j)
            if fit.log_likelihood - reduced.log_likelihood < price:
                fit = reduced
    return fit
