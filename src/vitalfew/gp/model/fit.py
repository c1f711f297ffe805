"""Fits the whole model of one number: the polynomial, the process, the scale and the odd rows."""

from dataclasses import dataclass

import numpy as np

from vitalfew.gp.model.kernel import NOISE_FLOOR
from vitalfew.gp.model.likelihood import ExactFit
from vitalfew.gp.model.problem import Problem
from vitalfew.gp.model.regression import Regression
from vitalfew.gp.model.shrinkage import Shrinkage

_MOST_ROUNDS, _ROUNDS_OF_SCALE = 8, 3
_SETTLED = 0.07  # relative change of the left-out error in a round
_ODD = 4.0  # standard deviations from a row's left-out prediction
_FEWEST_FOR_ODD_ROWS = 30
OPTIMISM = 2.0  # degrees of freedom that each tuned parameter of the process is charged
_PARAMETERS_PER_INPUT = 4  # of the seven that it has in the process, about so many are at work


@dataclass(frozen=True)
class Converged:
    """The model after its last sweep, before its errors are assessed."""

    problem: Problem
    fit: ExactFit  # that tuned the process
    shrinkage: Shrinkage
    scale: int

    def relative_error(self, fit: ExactFit) -> float:
        """The error of a process alone over this model's, allowing for all that was tuned in it."""
        optimism = np.exp(OPTIMISM * _PARAMETERS_PER_INPUT * len(fit.kernel.active) / len(fit.y))
        return float(optimism * fit.unexplained / self.shrinkage.left_out_error)


def converge(
    problem: Problem, fit: ExactFit, expected: np.ndarray, start: Converged | None = None
) -> Converged:
    """Updates each part in turn, until the left-out error settles."""
    shrinkage, scale, before = Shrinkage(problem, fit, expected), fit.scale, np.inf
    if start:
        shrinkage.continue_from(start.shrinkage)
        scale = start.scale
    y, is_binary = problem.scales.apply(scale, problem.y), len(np.unique(problem.y)) == 2
    for number in range(_MOST_ROUNDS):
        with_pairs = number > 0 or bool(fit.kernel.active) or len(expected) < len(y) / 3
        shrinkage.refine(y, problem.scales.least_noise[scale], with_pairs)
        if number == _MOST_ROUNDS - 1:
            break
        weights = shrinkage.row_weights if is_binary else _row_weights(shrinkage)
        may_change = number < _ROUNDS_OF_SCALE and problem.scales.has_choice and not problem.is_long
        new_scale = _best_scale(problem, shrinkage, scale) if may_change else scale
        error = shrinkage.left_out_error
        is_settled = abs(error - before) < _SETTLED * error or error < 10 * NOISE_FLOOR
        same_rows = np.array_equal(weights < 1, shrinkage.row_weights < 1)
        if is_settled and with_pairs and new_scale == scale and same_rows:
            break
        shrinkage.row_weights, scale, before = weights, new_scale, error
        y = problem.scales.apply(scale, problem.y)
    return Converged(problem, fit, shrinkage, scale)


def _row_weights(shrinkage: Shrinkage) -> np.ndarray:
    """An odd row gets as much noise as its error, so that it cannot bend a curve."""
    posterior, weights = shrinkage.posterior, shrinkage.row_weights
    noise = posterior.noise
    if len(weights) < _FEWEST_FOR_ODD_ROWS:
        return weights
    squares = (posterior.alpha / posterior.precisions / weights) ** 2
    variances = noise + (1 / posterior.precisions - noise) / weights**2
    is_odd = squares > _ODD**2 * variances
    return np.sqrt(np.where(is_odd, noise / (squares + 1e-300), 1))


def _best_scale(problem: Problem, shrinkage: Shrinkage, scale: int) -> int:
    """The likeliest scale, if each coefficient's variance is its posterior second moment."""
    posterior, scales, fitted = shrinkage.posterior, problem.scales, shrinkage.fitted
    variances = posterior.variances.copy()
    variances[len(variances) - len(fitted) :] = shrinkage.second_moments[fitted] + 1e-16
    centred = Regression(posterior.features).posterior(posterior.y, variances, posterior.noise)
    columns = scales.columns.T * shrinkage.row_weights
    misfits = np.sum(centred.solve(columns) * columns, axis=1) / (len(posterior.y) - 1)
    likelihoods, _ = scales.profile(misfits, posterior.noise)
    return int(likelihoods.argmax()) if likelihoods.max() > likelihoods[scale] + 1 else scale
