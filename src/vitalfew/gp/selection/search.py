"""Grow the Gaussian process's inputs, towards the best likelihood after a penalty for each."""

from collections.abc import Set

import numpy as np

from vitalfew.gp.model.kernel import Kernel
from vitalfew.gp.model.likelihood import ExactFit
from vitalfew.gp.model.problem import Problem
from vitalfew.gp.selection.candidates import CANDIDATES, Impasse, distinct
from vitalfew.gp.selection.jumps import with_steps
from vitalfew.gp.selection.score_test import score_outside

MOST_ACTIVE = 18  # further inputs are left to the polynomial
_AT_A_TIME = 6
_PATIENCE = 3  # rounds without progress
_KEEPING_UP = 0.4  # what a round counts in which the trial may be about to break through
_LITTLE_LEFT = 0.015  # of the variance: too little to be worth a long search


def grow(problem: Problem, fit: ExactFit, known: Set[int], penalty: float) -> ExactFit:
    """Inputs that hide each other only pay together, so doubtful ones are taken on trial."""
    best = fit = with_steps(problem, fit)
    tried, settled, idle_rounds = set[int](), set(known), 0.0

    def worth(fit: ExactFit) -> float:
        return fit.log_likelihood - penalty * len(fit.kernel.active)

    while not best.is_exact and idle_rounds < _PATIENCE:
        starts = _next_starts(problem, fit, tried, penalty, is_first=idle_rounds == 0)
        if not starts:
            break
        before, fit = fit, max(map(problem.fit, starts), key=worth)
        new = set(fit.kernel.active) - set(before.kernel.active)
        tried |= new
        gains = {
            j: fit.log_likelihood - problem.without(fit, j).log_likelihood
            for j in set(fit.kernel.active) - settled
        }
        fit = _prune(problem, fit, gains, penalty / 2)
        strict = _prune(problem, fit, gains, penalty)
        keeps_up = worth(fit) > worth(before) - penalty / 2 and new & set(fit.kernel.active)
        if best.unexplained < _LITTLE_LEFT:
            idle_rounds = _PATIENCE
        idle_rounds += _KEEPING_UP if keeps_up else 1
        if set(strict.kernel.active) != set(best.kernel.active):
            if strict is not fit:
                strict = problem.fit(strict.kernel)
            if worth(strict) > worth(best):
                best = fit = with_steps(problem, strict)
                tried, idle_rounds = set(), 0
                settled |= {j for j, gain in gains.items() if gain > 5 * penalty}
    return best


def _next_starts(
    problem: Problem, fit: ExactFit, tried: set[int], penalty: float, is_first: bool
) -> list[Kernel]:
    """Kernels with the most promising inputs added; none when the search should end."""
    room = min(MOST_ACTIVE, len(fit.y) - 2) - len(fit.kernel.active)
    if room <= 0 or not problem.outside(fit, tried):
        return []
    test, statistics = score_outside(problem, fit)
    statistics[list(tried)] = -np.inf
    new, starts = distinct(problem.inputs, statistics, above=penalty, most=_AT_A_TIME), []
    if not new:
        impasse = Impasse(problem, fit, test.fit, statistics, penalty, is_first)
        for trial in (propose(impasse) for propose in CANDIDATES):
            if not trial.oscillates:
                new += trial.inputs
            elif trial.inputs:
                starts.append(fit.kernel.oscillating_in(trial.inputs, fit.unexplained))
    if new:
        starts.append(fit.kernel.adding(list(dict.fromkeys(new))[:room], fit.unexplained))
    return starts


def _prune(problem: Problem, fit: ExactFit, gains: dict[int, float], penalty: float) -> ExactFit:
    """Drop the inputs that gain less than the penalty, one at a time, since twins share a gain."""
    for j in sorted(gains.keys() & set(fit.kernel.active), key=gains.__getitem__):
        if gains[j] < penalty + 2:
            reduced = problem.without(fit, j)
            if fit.log_likelihood - reduced.log_likelihood < penalty:
                fit = reduced
    return fit
