"""The model of all inputs at once: the polynomial under its shrinkage prior, with the process.

The posterior is approximated by expectation propagation (Minka, 2001). Each coefficient's prior is
replaced by a normal *site*, chosen so that the coefficient has the right mean and variance given
its *cavity*, which is what the data and all other sites say of it. A cavity is also an estimate
that the coefficient's own prior has not shrunk, so tests and intervals start from it.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from vitalfew.gp.model.evidence import log_bayes_factors
from vitalfew.gp.model.extra_terms import leading_terms, unaliased
from vitalfew.gp.model.kernel import NOISE_FLOOR
from vitalfew.gp.model.likelihood import ExactFit
from vitalfew.gp.model.prior import Cavities, Prior
from vitalfew.gp.model.problem import Problem
from vitalfew.gp.model.regression import Posterior, Reduced, Regression, Residuals, left_out_error
from vitalfew.gp.model.shapes import N_SHAPES
from vitalfew.gp.model.terms import Terms

_BASE_DEGREE = 3  # of every input
_HEREDITY = 0.7  # a pair's expected size goes as this power of the product of its inputs' sizes
_MOST_FITTED = 600  # terms; the others are too faint to explain anything, and count as noise
_FAINT = 0.002  # a term's posterior variance over its cavity's
_NOISE_SHARE = 0.1  # of what the process leaves, to start with; the rest goes to the polynomial
_NOISE_COUNT = 0.3  # keeps a fit with hardly any degrees of freedom from claiming to be exact
_DAMPING = 0.6
_SWEEPS = 4  # between two choices of terms
_PART_PENALTY = 0.5  # degrees of freedom that each part of the process must earn
_STEP_LIMITS = (0.1, 10)  # of the factor by which one sweep changes a part's variance
_DEGREE_DECAY = 0.2  # each degree starts with this share of the variance of the one below
_NEW_TERMS_SHARE = 0.3  # of the unexplained variance, with which new terms start together
_TERMS_AT_A_TIME = 256
_SAMPLED_TERMS = 100  # from which the design effect is estimated


@dataclass
class Sites:
    means: np.ndarray
    variances: np.ndarray


class Shrinkage:
    """`expected` scales each input's prior size; an input with 0 there is left out."""

    posterior: Posterior
    cavities: Cavities

    def __init__(self, problem: Problem, fit: ExactFit, expected: np.ndarray) -> None:
        """It starts from the process that `fit` tuned."""
        inputs, process = problem.inputs, problem.low_rank(fit, beside_polynomial=True)
        self.inputs, self.process, self.noise = inputs, process, _NOISE_SHARE * fit.kernel.noise
        noise, folds, self._is_design = self.noise, problem.structure.folds, problem.is_design
        start = (1 - _NOISE_SHARE) * fit.unexplained * expected / expected.sum()
        start[list(fit.kernel.active)] += fit.kernel.weights[1:].sum(axis=1).clip(0.01, 1)
        self.weights, self._is_long = process.weights.copy(), problem.is_long
        self.row_weights = np.ones(inputs.n_rows)  # square roots of each row's relative precision
        self.expected, self._folds = expected, folds
        self._base = Terms.of_singles(inputs.encoding, _BASE_DEGREE * (expected > 0))
        self._base_values = self._base.evaluate(inputs.encoding, inputs.values, inputs.n_rows)
        self.terms, self._unexplained = self._base, fit.unexplained
        degrees = self.terms.degrees[:, 0].clip(1, _BASE_DEGREE)
        variances = start[self.terms.inputs[:, 0]] * _DEGREE_DECAY ** (degrees - 1)
        self.sites = Sites(np.zeros(len(variances)), variances)
        self.means, self.variances = np.zeros(len(variances)), variances
        self._errors = np.full(len(variances), noise / inputs.n_rows)
        self._priors: list[tuple[np.ndarray, Prior]] = []

    @property
    def second_moments(self) -> np.ndarray:
        """The expected square of each term's coefficient."""
        return self.means**2 + self.variances

    @property
    def part_freedoms(self) -> np.ndarray:
        """The degrees of freedom that each part of the process uses."""
        spectra = self.process.spectra
        return self.weights * (self.posterior.feature_information[: len(spectra)] @ spectra)

    @property
    def sizes(self) -> np.ndarray:
        """The expected variance of the terms that have each input."""
        return self.terms.sum_by_input(self.second_moments, len(self.inputs))

    @property
    def left_out_error(self) -> float:
        return left_out_error(self.posterior)

    def continue_from(self, other: Shrinkage) -> None:
        """Starts from a polynomial that was fitted without this process."""
        self.terms, self.sites, self.noise = other.terms, other.sites, other.noise
        self.means, self.variances, self._errors = other.means, other.variances, other._errors
        self._unexplained = other.noise
        self.row_weights, self._priors = other.row_weights, other._priors
        self.weights[: 1 + N_SHAPES] = other.weights[: 1 + N_SHAPES]

    def refine(self, y: np.ndarray, least_noise: float, with_pairs: bool) -> None:
        """Chooses the terms anew, then updates all sites and variances a few times."""
        self._choose_terms(with_pairs)
        self._choose_priors()
        regression = self._choose_fitted()
        for sweep in range(_SWEEPS):
            self._condition(regression, y, is_first=sweep == 0)
            self._update_sites()
            self._update_variances(max(least_noise, NOISE_FLOOR))
        self._condition(regression, y, is_first=False)
        self._unexplained = self.noise

    def evidence(self) -> np.ndarray:
        """For each input, the log Bayes factor for an effect of its own on top of all the rest."""
        return log_bayes_factors(self.inputs, self.terms, self.cavities)

    def strengths(self) -> np.ndarray:
        """For each input, the squared scores of the fitted terms that have it, pairs included."""
        return self.terms.sum_by_input(self.means**2 / self.cavities.variances, len(self.inputs))

    def without(self, j: int) -> Residuals:
        """The fit as it would be without input j's terms."""
        own = np.flatnonzero(self.terms[self.fitted].involving([j]))
        features = len(self.process.features) + own
        return Reduced(self.posterior, features, self.sites.means[self.fitted[own]])

    def marginal_draws(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Each effect's coefficients from its own posterior, which is far from normal if small."""
        draws = np.empty((len(self.terms), count))
        for own, prior in self._priors:
            draws[own] = prior.draw(count, rng)
        return draws

    def _choose_terms(self, with_pairs: bool) -> None:
        inputs, sizes = self.inputs, self.sizes
        extra = leading_terms(inputs.encoding, sizes, with_pairs)
        extra = extra[~np.isin(extra.keys, self._base.keys)]
        self._extra_values = extra.evaluate(inputs.encoding, inputs.values, inputs.n_rows)
        if self._is_design:
            is_distinct = unaliased(self._extra_values, self._base_values)
            extra, self._extra_values = extra[is_distinct], self._extra_values[is_distinct]

        terms = self._base + extra
        before = pd.Index(self.terms.keys).get_indexer(pd.Index(terms.keys))
        fresh = _NEW_TERMS_SHARE * self._unexplained / max(len(extra), 1)

        def carried(values: np.ndarray, default: float) -> np.ndarray:
            return np.where(before < 0, default, values[before])

        self.sites = Sites(carried(self.sites.means, 0), carried(self.sites.variances, fresh))
        self.means, self.variances = carried(self.means, 0), carried(self.variances, fresh)
        self._errors = carried(self._errors, float(np.median(self._errors)))
        self.terms, self._sizes = terms, sizes

    def _choose_priors(self) -> None:
        terms, mixes = self.terms, [prior.mix for _, prior in self._priors]
        expected = self.expected[terms.inputs[:, 0]]
        if terms.is_pair.any():
            products = self._sizes[terms.inputs[terms.is_pair]].prod(axis=1)
            expected[terms.is_pair] = (products / products.max()) ** _HEREDITY
        # All effects of the smallest size together must be lost in the noise.
        smallest = 0.01 * np.median(self._errors) * min(self.inputs.n_rows / len(self.inputs), 0.3)
        singles = np.flatnonzero(~terms.is_pair)
        singles = singles[np.argsort(terms.inputs[singles, 0], kind="stable")]
        self._priors = [
            (own, Prior(self.inputs.encoding, terms[own], expected[own], min(smallest, 1e-4)))
            for own in (singles, np.flatnonzero(terms.is_pair))
            if len(own)
        ]
        for (_, prior), mix in zip(self._priors, mixes, strict=False):
            prior.mix = mix

    def _choose_fitted(self) -> Regression:
        relevance = self.second_moments / self._errors
        best = np.argsort(-relevance, kind="stable")[:_MOST_FITTED]
        self.fitted = np.sort(best[relevance[best] > _FAINT])
        # A term that joins the fit starts from what is known of it.
        self.sites.variances = np.where(
            self.sites.variances > 0, self.sites.variances, self.second_moments
        )
        is_fitted = np.isin(np.arange(len(self.terms)), self.fitted)
        self.sites = Sites(self.sites.means * is_fitted, self.sites.variances * is_fitted)
        n_base = len(self._base)
        fitted_values = np.vstack(
            [self._base_values[is_fitted[:n_base]], self._extra_values[is_fitted[n_base:]]]
        )
        features = np.vstack([self.process.features, fitted_values])
        features *= self.row_weights.astype(features.dtype)
        return Regression(features)

    def _condition(self, regression: Regression, y: np.ndarray, is_first: bool) -> None:
        fitted, own = self.fitted, slice(len(self.process.features), None)
        means, variances = self.sites.means[fitted], self.sites.variances[fitted]
        offset = means.astype(regression.features.dtype) @ regression.features[own]
        posterior = self.posterior = regression.posterior(
            y * self.row_weights - offset,
            np.append(self.process.spectra @ self.weights + 1e-16, variances),
            self.noise,
        )
        # With dependent rows, the terms' information does not change in step as the noise does.
        if is_first or (self._folds is not None and not self._is_long):
            self._relative_information = self._information_of_all() / posterior.trace
            self._design_effect = self._estimate_design_effect()
        information = self._relative_information * posterior.trace
        information[fitted] = posterior.feature_information[own]
        weighted = (posterior.alpha * self.row_weights).astype(np.float32)
        scores = np.append(self._base_values @ weighted, self._extra_values @ weighted)
        scores = scores.astype(float)
        scores[fitted] = posterior.scores[own]
        information = information.clip(1e-9)
        self._errors = np.maximum(1 / information - self.sites.variances, 1e-4 / information)
        # Where the fit is worse than it claims, the cavities must not be overconfident.
        dispersion = max(posterior.alpha @ posterior.alpha / posterior.trace, 1)
        dispersion *= self._design_effect
        self.cavities = Cavities(self.sites.means + scores / information, self._errors * dispersion)

    def _information_of_all(self) -> np.ndarray:
        weights = self.row_weights.astype(np.float32)
        parts = [
            self.posterior.information(batch[:, None] * weights).ravel()
            for values in (self._base_values, self._extra_values)
            for batch in np.split(values, range(_TERMS_AT_A_TIME, len(values), _TERMS_AT_A_TIME))
            if len(batch)
        ]
        return np.concatenate(parts).astype(float)

    def _estimate_design_effect(self) -> float:
        """How much the dependence that the process does not model inflates a score's variance."""
        if self._folds is None or self.process.of_rows.stop > 1:
            return 1.0
        sampled = self._base_values[:: 1 + len(self._base) // _SAMPLED_TERMS]
        products = sampled * self.posterior.alpha
        sums = np.array([np.bincount(self._folds, row) for row in products])
        return max(float(np.sum(sums**2) / np.sum(products**2)), 1)

    def _update_sites(self) -> None:
        for own, prior in self._priors:
            self.means[own], self.variances[own] = prior.update(self.cavities[own])
        fitted = self.fitted
        cavities, means = self.cavities[fitted], self.means[fitted]
        shares = _attainable(
            self.variances[fitted] / cavities.variances, means**2 / cavities.variances
        )
        variances = self._errors[fitted] * shares / (1 - shares)
        centres = means + (means - cavities.means) * shares / (1 - shares)
        new, old = _DAMPING / variances, (1 - _DAMPING) / self.sites.variances[fitted]
        self.sites.means[fitted] = (new * centres + old * self.sites.means[fitted]) / (new + old)
        self.sites.variances[fitted] = 1 / (new + old)

    def _update_variances(self, least_noise: float) -> None:
        """MacKay's (1992) updates, for the noise and for each part of the process."""
        posterior, spectra = self.posterior, self.process.spectra
        earned = self.weights * (posterior.scores[: len(spectra)] ** 2 @ spectra)
        used = self.part_freedoms
        factors = earned / (used + _PART_PENALTY)
        # Noise that rows share is noise, and need not earn its place.
        shared = slice(1, 1 + N_SHAPES)
        factors[shared] = (earned[shared] + _NOISE_COUNT / 2) / (used[shared] + _NOISE_COUNT / 2)
        self.weights[1:] *= factors[1:].clip(*_STEP_LIMITS)
        ratio = (self.noise * posterior.alpha @ posterior.alpha + _NOISE_COUNT) / (
            self.noise * posterior.trace
        )
        self.noise = float(np.clip(self.noise * ratio, least_noise, 2))


def _attainable(shares: np.ndarray, squared_scores: np.ndarray) -> np.ndarray:
    """Posterior over cavity variances that normal sites can give, with the same sum.

    A doubtful term's posterior is wider than its cavity, which no site can match, and a wide site
    for it makes the sweeps oscillate. The sum is the fit's degrees of freedom, so the other terms
    take up what is cut. Without that, leave-one-out errors are too small by a third.
    """
    caps = np.minimum(1 - 1 / (2 + 0.3 * squared_scores), 0.97)
    shares, factor = shares.clip(1e-9), 1.0
    for _ in range(4):
        is_free = factor * shares < caps
        factor = min((shares.sum() - caps[~is_free].sum()) / (shares[is_free].sum() + 1e-9), 3)
    return np.minimum(max(factor, 1) * shares, caps)
