"""Jumps in an input's effect, which smooth shapes can only blur."""

from collections.abc import Sequence

import numpy as np
from scipy.special import gammaln

from vitalfew.gp.model.likelihood import ExactFit
from vitalfew.gp.model.problem import Problem
from vitalfew.gp.model.regression import Residuals

_MOST_STEPS = 4  # of one input
_THRESHOLDS_TRIED = 4
_STEP_PENALTY = 3.0  # log likelihood, beyond that for the choice of input and threshold
_ROW_ALLOWANCE = 2.0  # the factor by which one row may raise the evidence for a step
_EDGE_ROWS = np.arange(2, 7)
_EDGE_CHANCES = np.array([0.6, 0.2, 0.1, 0.05, 0.05])  # longer edges are clear by a wide margin
_ALIKE = 0.35  # the smallest error beyond a cliff, over the largest
_OUTLYING = 4.5  # robust standard deviations


def with_steps(problem: Problem, fit: ExactFit) -> ExactFit:
    """The fit with a step wherever an active input's effect clearly has one."""
    inputs = problem.inputs
    while fit.kernel.active and not fit.is_exact:
        residuals, n_rows = problem.residuals(fit), inputs.n_rows
        penalty = np.log(n_rows * len(fit.kernel.active)) + _STEP_PENALTY
        steps = [
            (j, *_best_step(inputs.values[j], residuals))
            for j in fit.kernel.active
            if j not in inputs.levels and len(problem.steps(j)) < _MOST_STEPS
        ]
        clear = [(j, low, high) for j, gain, low, high in steps if gain > penalty]
        clear = [step for step in clear if step[1] not in problem.steps(step[0])[:, 0]]
        if not clear:
            break
        for j, low, high in clear:
            problem.add_step(j, low, high)
        fit = problem.fit(fit.kernel.with_steps_in([j for j, _, _ in clear], fit.unexplained))
    return fit


def best_edge(
    problem: Problem, errors: np.ndarray, which: Sequence[int]
) -> tuple[float, int, float, float]:
    """The input whose last few values have the outlying errors: a cliff at its range's end.

    Gives the significance, allowing for all that was tried, the input, and the values around the
    jump. The p-value counts arrangements of the rows, so it holds for any noise.
    """
    inputs, best = problem.inputs, (0.0, -1, 0.0, 0.0)
    errors = errors - np.median(errors)
    is_outlying = np.abs(errors) > _OUTLYING * 1.48 * np.median(np.abs(errors))
    numeric = [j for j in which if j not in inputs.levels and j not in problem.structure]
    if is_outlying.sum() < 2 or not numeric or inputs.n_rows < 4 * _EDGE_ROWS[-1]:
        return best
    sizes = np.sort(np.abs(errors))
    for side in (1, -1):
        keys = np.nan_to_num(side * inputs.ranks[numeric], nan=2)
        for position in np.flatnonzero(is_outlying[keys.argmin(axis=1)]):
            j, rows = numeric[position], np.argsort(keys[position])[: _EDGE_ROWS[-1] + 1]
            weakest = np.minimum.accumulate(errors[rows] * np.sign(errors[rows[0]]))
            for k, chance in zip(_EDGE_ROWS.tolist(), _EDGE_CHANCES, strict=True):
                last, first_other = inputs.values[j, rows[k - 1 : k + 1]]
                least = max(sizes[-is_outlying.sum()], _ALIKE * np.abs(errors[rows[:k]]).max())
                if weakest[k - 1] < least or not abs(last - first_other) > 0:
                    continue
                rivals = len(sizes) - int(np.searchsorted(sizes, weakest[k - 1]))
                significance = _log_choose(len(sizes), k) - _log_choose(rivals, k)
                significance -= np.log(2 * len(numeric) / chance)
                best = max(best, (significance, j, min(last, first_other), max(last, first_other)))
    return best


def _best_step(values: np.ndarray, fit: Residuals) -> tuple[float, float, float]:
    """The log likelihood that the best step gains, and the values around it."""
    order = np.argsort(values)[: np.sum(~np.isnan(values))]
    ordered, n_rows = values[order], len(order)
    below = np.flatnonzero(np.diff(ordered) > 0) + 1
    # One row alone could be an error, and polynomials fit an input of a few levels as well.
    below = below[(below > 1) & (below < n_rows - 1)]
    if len(below) < 4:
        return 0.0, 0.0, 0.0
    scores = np.cumsum(fit.alpha[order])[below - 1] - below / n_rows * fit.alpha[order].sum()
    tried = np.union1d(
        np.argsort(-np.abs(scores))[:_THRESHOLDS_TRIED],
        np.argsort(-(scores**2) / (below * (n_rows - below)))[:_THRESHOLDS_TRIED],
    )
    steps = (values < ordered[below[tried], None]) - below[tried, None] / n_rows * ~np.isnan(values)
    squares = scores[tried] ** 2 / (fit.information(steps[:, None]).ravel() + 1e-9)
    cut = below[tried[squares.argmax()]]
    # The step must hold without any one of the rows beside it, or it only shields an odd row.
    beside = order[cut - 2 : cut + 2]
    stack = np.vstack([steps[squares.argmax()], np.arange(len(values)) == beside[:, None]])
    information, alpha = fit.information(stack[None])[0], fit.alpha[beside]
    slopes = information[0, 1:] / information.diagonal()[1:]
    without = (scores[tried[squares.argmax()]] - slopes * alpha) ** 2
    without /= (information[0, 0] - slopes * information[0, 1:]).clip(1e-9)
    freedom, square = len(values) - 1, min(squares.max(), _ROW_ALLOWANCE * without.min())
    gain = -0.5 * freedom * np.log1p(-min(square / freedom, 0.999))
    return float(gain), ordered[cut - 1], ordered[cut]


def _log_choose(n: int, k: int) -> float:
    return float(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))
