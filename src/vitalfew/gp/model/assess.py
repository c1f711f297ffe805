"""A converged model's surface and draws, and how well it predicts rows that it has not seen."""

from dataclasses import dataclass, replace

import numpy as np

from vitalfew.gp.model.fit import OPTIMISM, Converged, converge
from vitalfew.gp.model.link import Link
from vitalfew.gp.model.shrinkage import Shrinkage
from vitalfew.gp.model.surface import Surface

N_DRAWS = 128
_NEARLY_EXACT = 0.99  # R2
_FADED = 0.01  # signal-to-noise ratio, over all rows, below which the product kernel is dropped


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


def _assess(converged: Converged, rng: np.random.Generator) -> ModelFit:
    problem, shrinkage, scale = converged.problem, converged.shrinkage, converged.scale
    y, coefficients = problem.scales.apply(scale, problem.y), _coefficients(shrinkage, rng)
    errors = _left_out_errors(shrinkage, coefficients[:, 0], problem.structure.folds)
    optimism = np.exp(OPTIMISM * _tuned_parameters(shrinkage) / len(y))
    latent_error = float(optimism * np.mean(errors**2))
    modelled, latent_noise = _noise(shrinkage, latent_error)

    if len(np.unique(y)) == 2:
        link = Link.of_two_values(problem.y, y - errors)
    else:
        link = Link.of_scale(problem.scales, scale, y, latent_error)
    predicted = link.average(y - errors, np.sqrt(latent_error))
    error = float(optimism * np.mean((problem.y - predicted) ** 2))
    surface = _surface(shrinkage, coefficients, max(latent_noise, modelled), link)

    # Terms that the process overlaps must keep their draws' correlation with it.
    term_draws = np.column_stack([shrinkage.means, shrinkage.marginal_draws(N_DRAWS, rng)])
    overlaps = surface.terms.within(surface.process.inputs)
    of_terms = coefficients[len(shrinkage.process.features) :]
    term_draws[shrinkage.fitted[overlaps]] = of_terms[overlaps]
    # Terms outside the fit were counted as noise, and now have draws of their own.
    outside = np.delete(shrinkage.second_moments, shrinkage.fitted).sum()
    latent_noise = max(latent_noise - outside, latent_noise / 2)
    unexplained = error * latent_noise / latent_error
    return ModelFit(
        shrinkage, surface, term_draws, problem.y, predicted, error, unexplained, latent_noise
    )


def _coefficients(shrinkage: Shrinkage, rng: np.random.Generator) -> np.ndarray:
    """(features, 1 + draws): the posterior mean, then antithetic draws."""
    posterior = shrinkage.posterior
    means = posterior.variances * posterior.scores
    means[len(shrinkage.process.features) :] += shrinkage.sites.means[shrinkage.fitted]
    deviations = posterior.deviations(N_DRAWS // 2, rng)
    return means[:, None] + np.hstack([0 * means[:, None], deviations, -deviations])


def _left_out_errors(
    shrinkage: Shrinkage, means: np.ndarray, folds: np.ndarray | None
) -> np.ndarray:
    """On the latent scale, given the coefficients' `means`."""
    posterior, process, weights = shrinkage.posterior, shrinkage.process, shrinkage.row_weights
    errors = posterior.left_out_errors(folds) / weights
    # Neighbours in time predict a row's drift, but new rows have no such neighbours.
    drift = means[process.of_rows] @ process.features[process.of_rows]
    residuals = posterior.noise * posterior.alpha / weights + drift
    return max(errors, residuals, key=lambda values: values @ values)


def _noise(shrinkage: Shrinkage, latent_error: float) -> tuple[float, float]:
    """The latent noise as modelled; and as the error shows it, less the surface's uncertainty."""
    posterior, process, weights = shrinkage.posterior, shrinkage.process, shrinkage.row_weights
    shared = np.mean(posterior.variances[process.of_rows] @ process.features[process.of_rows] ** 2)
    missed = process.beyond_rank * shrinkage.weights[-1]
    modelled = posterior.noise * np.mean(weights**-2) + shared + missed
    uncertain = np.mean((1 / posterior.precisions - posterior.noise)[weights == 1])
    return float(modelled), float(min(max(modelled, latent_error - uncertain), latent_error))


def _surface(shrinkage: Shrinkage, coefficients: np.ndarray, noise: float, link: Link) -> Surface:
    process = shrinkage.process
    sizes = [int(kept.sum()) for kept in process.process.kept]
    surface = Surface(
        coefficients[0],
        shrinkage.terms[shrinkage.fitted],
        coefficients[len(process.features) :],
        process.process,
        np.split(coefficients[process.of_inputs], np.cumsum(sizes))[:-1],
        process.nystrom.T @ coefficients[process.of_landmarks],
        noise,
        link,
    )
    if shrinkage.weights[-1] * shrinkage.inputs.n_rows >= _FADED * shrinkage.posterior.noise:
        return surface
    faded = replace(surface.process, landmarks=surface.process.landmarks[:0])
    return replace(surface, process=faded, of_landmarks=surface.of_landmarks[:0])


def _tuned_parameters(shrinkage: Shrinkage) -> float:
    """How many parameters of the process the left-out rows have helped to choose."""
    used, process = shrinkage.part_freedoms, shrinkage.process.process
    n_steps = sum(len(shapes.steps) for shapes in process.shapes)
    return float(used[1:].clip(0, 1).sum() + min(used[-1], len(process.inputs)) + n_steps)
