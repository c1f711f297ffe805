"""Among correlated inputs, the first to be picked may only be a proxy for the real one."""

from collections.abc import Sequence, Set
from dataclasses import replace

import numpy as np

from vitalfew.gp.model.inputs import Inputs
from vitalfew.gp.model.likelihood import ExactFit
from vitalfew.gp.model.problem import Problem
from vitalfew.gp.model.regression import left_out_error

STAND_IN_CORRELATION = 0.95
_RELATED = 0.5  # squared rank correlation
_MOST_RELATIVES = 10


def swap_proxies(problem: Problem, fit: ExactFit, known: Set[int]) -> ExactFit:
    """Put a close relative in an input's place wherever it fits better."""
    for j in sorted(set(fit.kernel.active) - known):
        outside = np.array(problem.outside(fit), dtype=int)
        overlaps = problem.inputs.overlaps(j, outside.tolist())
        closest = np.argsort(-overlaps, kind="stable")[:_MOST_RELATIVES]
        trials = []
        for relative in outside[closest[overlaps[closest] > _RELATED]]:
            active = tuple(int(relative) if k == j else k for k in fit.kernel.active)
            trials.append(problem.quick_fit(replace(fit.kernel, active=active)))
        best = max(trials, key=lambda trial: trial.log_likelihood, default=None)
        # The kernel was tuned to the present input, so a relative may start a little behind.
        if best and best.log_likelihood > fit.log_likelihood - 2:
            best = problem.fit(best.kernel)
            if _is_better(problem, best, fit):
                fit = best
    return fit


def stand_ins(inputs: Inputs, active: Sequence[int]) -> dict[int, tuple[int, float]]:
    """Other inputs that nearly repeat an active one: the closest, and the rank correlation."""
    found = dict[int, tuple[int, float]]()
    outside = sorted(set(range(len(inputs))) - set(active))
    # In a few rows, unrelated inputs can agree closely by chance.
    by_chance = 1 - (20 * len(inputs)) ** (-2 / max(inputs.n_rows - 2, 1))
    for j in active:
        overlaps = inputs.overlaps(j, outside)
        for position in np.flatnonzero(overlaps > max(STAND_IN_CORRELATION**2, by_chance) - 1e-5):
            correlation = min(float(np.sqrt(overlaps[position])), 1.0)
            if correlation > found.get(outside[position], (j, 0))[1]:
                found[outside[position]] = j, correlation
    return found


def _is_better(problem: Problem, new: ExactFit, old: ExactFit) -> bool:
    if new.log_likelihood < old.log_likelihood + 1:
        return False
    if not problem.is_long:
        return True
    return left_out_error(problem.residuals(new)) < left_out_error(problem.residuals(old))
