"""The whole model of one number, and how well it predicts rows that it has not seen."""

from dataclasses import dataclass, replace

import numpy as np

from vitalfew.gp.model.kernel import NOISE_FLOOR
from vitalfew.gp.model.likelihood import ExactFit
from vitalfew.gp.model.link import Link
from vitalfew.gp.model.problem import Problem
from vitalfew.gp.model.regression import Regression
from vitalfew.gp.model.shrinkage import Shrinkage
from vitalfew.gp.model.surface import Surface

N_DRAWS = 128
_MOST_ROUNDS, _ROUNDS_OF_SCALE = 8, 3
_SETTLED = 0.07  # relative change of the left-out error in a round
_ODD = 4.0  # standard deviations from a row's left-out prediction
_FEWEST_FOR_ODD_ROWS = 30
_OPTIMISM = 2.0  # degrees of freedom that each tuned parameter of the process is charged
_PARAMETERS_PER_INPUT = 4  # of the seven that it has in the process, about so many are at work
_NEARLY_EXACT = 0.99  # R2


@dataclass(frozen=True)
class ModelFit:
    """Variances are in the response's units, unless they are called latent."""

    shrinkage: Shrinkage
    surface: Surface
    term_draws: np.ndarray  # for indices: of all `shrinkage.terms`, (terms, 1 + draws)
    y: np.ndarray
    predicted: np.ndarray  # each row without itself and the rows that it depends on
    error: float  # the mean squared error to expect on new rows
    unexplained: float  # the part of it that no draw of the surface explains
    latent_noise: float

    @property
    def explained(self) -> float:
        return 1 - self.error / float(self.y.var())


@dataclass(frozen=True)
class Converged:
    """The model after its last sweep, before its errors are assessed."""

    problem: Problem
    fit: ExactFit  # that tuned the process
    shrinkage: Shrinkage
    scale: int

    def relative_error(self, fit: ExactFit) -> float:
        """The error of a process alone over this model's, allowing for all that was tuned in it."""
        optimism = np.exp(_OPTIMISM * _PARAMETERS_PER_INPUT * len(fit.kernel.active) / len(fit.y))
        return float(optimism * fit.unexplained / self.shrinkage.left_out_error)


def converge(
    problem: Problem, fit: ExactFit, expected: np.ndarray, start: Converged | None = None
) -> Converged:
    """Fits the polynomial, the process, the response's scale and the odd rows in turn."""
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


def assess(converged: Converged, rng: np.random.Generator) -> ModelFit:
    """The scale that shows effects best may not predict best in the response's own units."""
    model, fit = _assess(converged, rng), converged.fit
    if model.surface.link.warp.kind in ("plain", "logit") or model.explained > _NEARLY_EXACT:
        return model
    plain = converged.problem.on_plain_scale()
    if fit.scale:
        fit = plain.fit(fit.kernel.adding([], max(fit.unexplained, 0.01)))
    other = _assess(converge(plain, fit, converged.shrinkage.expected), rng)
    return min(model, other, key=lambda model: model.error)


def _row_weights(shrinkage: Shrinkage) -> np.ndarray:
    """An odd row gets as much noise as its error, so that it cannot bend a curve."""
    posterior, weights, noise = (
        shrinkage.posterior,
        shrinkage.row_weights,
        shrinkage.posterior.noise,
    )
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


def _assess(converged: Converged, rng: np.random.Generator) -> ModelFit:
    problem, shrinkage, scale = converged.problem, converged.shrinkage, converged.scale
    posterior, process, weights = shrinkage.posterior, shrinkage.process, shrinkage.row_weights
    y = problem.scales.apply(scale, problem.y)
    means = posterior.variances * posterior.scores
    means[len(process.features) :] += shrinkage.sites.means[shrinkage.fitted]
    deviations = posterior.deviations(N_DRAWS // 2, rng)
    coefficients = means[:, None] + np.hstack([0 * means[:, None], deviations, -deviations])

    of_rows = means[process.of_rows] @ process.features[process.of_rows]
    shared = np.mean(posterior.variances[process.of_rows] @ process.features[process.of_rows] ** 2)
    errors = posterior.left_out_errors(problem.structure.folds) / weights
    # Neighbours in time predict a row's drift, but new rows have no such neighbours.
    residuals = posterior.noise * posterior.alpha / weights + of_rows
    errors = max(errors, residuals, key=lambda values: values @ values)
    optimism = np.exp(_OPTIMISM * _tuned_parameters(shrinkage) / len(y))
    latent_error = float(optimism * np.mean(errors**2))
    missed = process.beyond_rank * shrinkage.weights[-1]
    modelled = posterior.noise * np.mean(weights**-2) + shared + missed
    uncertain = np.mean((1 / posterior.precisions - posterior.noise)[weights == 1])
    latent_noise = float(min(max(modelled, latent_error - uncertain), latent_error))

    if len(np.unique(y)) == 2:
        link = Link.of_two_values(problem.y, y - errors)
    else:
        link = Link.of_scale(problem.scales, scale, y, latent_error)
    predicted = link.average(y - errors, np.sqrt(latent_error))
    error = float(optimism * np.mean((problem.y - predicted) ** 2))

    of_terms = coefficients[len(process.features) :]
    sizes = [int(kept.sum()) for kept in process.process.kept]
    surface = Surface(
        coefficients[0],
        shrinkage.terms[shrinkage.fitted],
        of_terms,
        process.process,
        np.split(coefficients[process.of_inputs], np.cumsum(sizes))[:-1],
        process.nystrom.T @ coefficients[process.of_landmarks],
        max(latent_noise, float(modelled)),
        link,
    )
    if shrinkage.weights[-1] * len(y) < 0.01 * posterior.noise:
        faded = replace(surface.process, landmarks=surface.process.landmarks[:0])
        surface = replace(surface, process=faded, of_landmarks=surface.of_landmarks[:0])
    # Terms that the process overlaps must keep their draws' correlation with it.
    term_draws = np.column_stack([shrinkage.means, shrinkage.marginal_draws(N_DRAWS, rng)])
    overlaps = surface.terms.within(surface.process.inputs)
    term_draws[shrinkage.fitted[overlaps]] = of_terms[overlaps]
    # Terms outside the fit were counted as noise, and now have draws of their own.
    outside = np.delete(shrinkage.second_moments, shrinkage.fitted).sum()
    latent_noise = max(latent_noise - outside, latent_noise / 2)
    unexplained = error * latent_noise / latent_error
    return ModelFit(
        shrinkage, surface, term_draws, problem.y, predicted, error, unexplained, latent_noise
    )


def _tuned_parameters(shrinkage: Shrinkage) -> float:
    """How many parameters of the process the left-out rows have helped to choose."""
    used, process = shrinkage.part_freedoms, shrinkage.process.process
    n_steps = sum(len(shapes.steps) for shapes in process.shapes)
    return float(used[1:].clip(0, 1).sum() + min(used[-1], len(process.inputs)) + n_steps)
