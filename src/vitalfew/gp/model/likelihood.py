"""The exact Gaussian process on a few hundred rows, and the kernel that fits them best.

The mean has a flat prior and the overall variance is profiled out (restricted likelihood).
Of the response's candidate scales, each evaluation takes the likeliest.
"""

from functools import cached_property

import numpy as np
from scipy.linalg import blas, lapack

from vitalfew.gp.model.kernel import NOISE_FLOOR, Design, Kernel
from vitalfew.gp.model.regression import left_out_error
from vitalfew.gp.model.warp import Scales

_LONGEST_STEP = 2.5  # in the logarithm of any parameter
_MOST_STEPS = 30
_TOLERANCE = 0.1  # in log likelihood


class ExactFit:
    """With P the precision matrix of the rows once the mean is removed, `alpha` is P y."""

    def __init__(
        self,
        kernel: Kernel,
        design: Design,
        scales: Scales,
        signal: tuple[np.ndarray, np.ndarray] | None = None,
    ) -> None:
        self.design, self.scales = design, scales
        n_rows = len(scales.columns)
        covariance, self._product = signal or kernel.signal(design)
        covariance = covariance.copy()
        covariance.flat[:: n_rows + 1] += kernel.noise
        self._root, failed = lapack.dpotrf(covariance.T, lower=True, overwrite_a=True)
        if failed:
            raise np.linalg.LinAlgError("the covariance matrix is not positive definite")

        sides = np.column_stack([np.ones(n_rows), scales.columns])
        solved = blas.dtrsm(1.0, self._root, sides, lower=True)
        ones_length = np.linalg.norm(solved[:, 0])
        self._ones = solved[:, 0] / ones_length
        white = solved[:, 1:] - np.outer(self._ones, self._ones @ solved[:, 1:])
        misfits = np.sum(white**2, axis=0) / (n_rows - 1)
        # Rows that repeat each other exactly must not shrink the whole covariance.
        floor = NOISE_FLOOR * bool(design.n_row_features)
        by_scale, factors = scales.profile(misfits, kernel.noise, floor)
        self.scale = int(by_scale.argmax())
        log_determinant = np.log(self._root.diagonal()).sum() + np.log(ones_length)
        self.log_likelihood = float(by_scale[self.scale] - log_determinant)
        self.inflation = float(factors[self.scale])
        self._white = white[:, self.scale] / np.sqrt(self.inflation)
        self.kernel = kernel.scaled(self.inflation)
        self.y = scales.columns[:, self.scale]

    @cached_property
    def whitener(self) -> np.ndarray:
        """W, with P = W'W."""
        inverse = lapack.dtrtri(self._root, lower=True)[0]
        inverse -= np.outer(self._ones @ inverse, self._ones).T
        inverse /= np.sqrt(self.inflation)
        return inverse

    @cached_property
    def alpha(self) -> np.ndarray:
        return self._white @ self.whitener

    @cached_property
    def precisions(self) -> np.ndarray:
        """The diagonal of P."""
        return np.einsum("ij,ij->j", self.whitener, self.whitener)

    @property
    def unexplained(self) -> float:
        """The mean squared leave-one-out error, with the noise that rows share; at most 1."""
        shared = slice(self.design.n_row_features)
        variances = self.kernel.variances(self.design)[shared]
        of_rows = np.mean(self.design.features[:, shared] ** 2 @ variances)
        return min(left_out_error(self) + float(of_rows), 1.0)

    @property
    def is_exact(self) -> bool:
        """Whether what is left is rounding error, in which no input should be sought."""
        return self.unexplained < 10 * NOISE_FLOOR

    @property
    def normality(self) -> float:
        """Box's factor, at most 1, for likelihood ratios among long-tailed residuals."""
        squares = self.alpha**2 / self.precisions
        return min(1.0, 2 * squares.mean() ** 2 / max(squares.var(), 1e-300))

    @property
    def fitted(self) -> np.ndarray:
        """The inputs' part of the fit, without the noise that rows share."""
        shared = slice(self.design.n_row_features)
        features = self.design.features[:, shared]
        of_rows = features @ (self.kernel.variances(self.design)[shared] * (self.alpha @ features))
        return self.y - self.kernel.noise * self.alpha - of_rows

    @cached_property
    def _single_whitener(self) -> np.ndarray:
        return self.whitener.T.astype(np.float32)

    def information(self, functions: np.ndarray) -> np.ndarray:
        """B P B' for each B in a stack of single-precision functions, (..., functions, rows)."""
        white = (functions.reshape(-1, len(self.y)) @ self._single_whitener).reshape(
            functions.shape
        )
        return white @ white.swapaxes(-1, -2)

    def derivatives(self) -> tuple[np.ndarray, np.ndarray]:
        """The gradient and the average information (Gilmour et al.) in the log parameters."""
        kernel, design, alpha = self.kernel, self.design, self.alpha
        precision = self.whitener.T @ self.whitener
        features, shares = design.features, design.spectra * kernel.weights.ravel()
        z, product = kernel.stretched(design), self.inflation * self._product
        weighted = precision * product
        row_sums, product_alpha = weighted.sum(axis=1), product @ alpha
        moved = z * alpha[:, None]
        # For each parameter's derivative D of the covariance: D P y, and the trace of P D.
        by_rate = z * (product @ moved) - 0.5 * (
            z**2 * product_alpha[:, None] + product @ (z * moved)
        )
        directions = np.column_stack(
            [
                features @ (shares * (alpha @ features)[:, None]),
                by_rate @ design.owners,
                product_alpha,
                kernel.noise * alpha,
            ]
        )
        traces = np.concatenate(
            [
                np.einsum("ij,ij->j", precision @ features, features) @ shares,
                (np.einsum("ij,ij->j", weighted @ z, z) - row_sums @ z**2) @ design.owners,
                [row_sums.sum(), kernel.noise * precision.trace()],
            ]
        )
        along = alpha @ directions
        information = directions.T @ precision @ directions - np.outer(along, along) / (
            alpha @ self.y
        )
        return 0.5 * (along - traces), 0.5 * information


def maximise(start: Kernel, design: Design, scales: Scales) -> ExactFit:
    """Damped Newton steps, which need about a fifth of the evaluations of L-BFGS here."""
    lowest, highest = start.limits()
    fit = ExactFit(start.with_parameters(start.parameters().clip(lowest, highest)), design, scales)
    for _ in range(_MOST_STEPS if design.features.size else 0):
        gradient, information = fit.derivatives()
        now = fit.kernel.parameters()
        lowest[-1] = max(NOISE_FLOOR, scales.least_noise[fit.scale] / 1.4)
        free = np.where(gradient < 0, now > 1.5 * lowest, now < highest / 1.5)
        # This damping limits each step, however faint its part of the kernel has become.
        damping = np.abs(gradient[free]) / _LONGEST_STEP + 1e-6
        step = np.zeros(len(now))
        step[free] = np.linalg.solve(
            information[np.ix_(free, free)] + np.diag(damping), gradient[free]
        )
        step = step.clip(-2 * _LONGEST_STEP, 2 * _LONGEST_STEP)
        for length in (1, 0.4, 0.1):
            parameters = (now * np.exp(length * step)).clip(lowest, highest)
            trial = ExactFit(start.with_parameters(parameters), design, scales)
            if trial.log_likelihood > fit.log_likelihood:
                break
        else:
            break
        fit, gain = trial, trial.log_likelihood - fit.log_likelihood
        if gain < _TOLERANCE:
            break
    return fit


def with_enough_noise(kernel: Kernel, design: Design, scales: Scales) -> ExactFit:
    """A quick fit for a kernel that has lost an input, whose effect now counts as noise."""
    signal = kernel.signal(design)
    fit = ExactFit(kernel, design, scales, signal)
    while fit.inflation > 1.2:
        kernel = kernel.with_noise_times(fit.inflation**1.5)
        trial = ExactFit(kernel, design, scales, signal)
        if trial.log_likelihood <= fit.log_likelihood:
            break
        fit = trial
    return fit
