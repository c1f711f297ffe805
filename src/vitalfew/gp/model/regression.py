"""Bayesian linear regression with independent normal priors, solved in the smaller space.

P is the precision matrix of the rows, the inverse of F' diag(variances) F + noise x I.
"""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy.linalg import blas, lapack

from vitalfew.gp.model.encoding import chunks

_DOUBLE_UP_TO = 20_000_000  # features x rows


class Residuals(Protocol):
    """What a score test needs of a fit."""

    @property
    def alpha(self) -> np.ndarray:
        """P y."""

    @property
    def precisions(self) -> np.ndarray:
        """The diagonal of P."""

    @property
    def fitted(self) -> np.ndarray: ...

    def information(self, functions: np.ndarray) -> np.ndarray:
        """B P B' for each B in a stack, (..., functions, rows)."""


class Regression:
    def __init__(self, features: np.ndarray) -> None:
        """`features` is (features, rows)."""
        is_small = features.size <= _DOUBLE_UP_TO
        self.features = features.astype(float if is_small else np.float32, copy=False)

    @cached_property
    def gram(self) -> np.ndarray:
        gram = np.zeros((len(self.features),) * 2)
        for rows in chunks(np.arange(self.features.shape[1]), len(self.features) // 8):
            part = self.features[:, rows[0] : rows[-1] + 1].astype(float)
            gram += part @ part.T
        return gram

    def posterior(self, y: np.ndarray, variances: np.ndarray, noise: float) -> Posterior:
        kind = _ByRows if len(y) <= 1.5 * len(variances) else _ByFeatures
        return kind(self, y, variances, noise)


class Posterior(ABC):
    trace: float  # of P
    feature_information: np.ndarray  # f P f' of each feature
    alpha: np.ndarray

    def __init__(
        self, regression: Regression, y: np.ndarray, variances: np.ndarray, noise: float
    ) -> None:
        self.features, self.y, self.variances, self.noise = regression.features, y, variances, noise

    @abstractmethod
    def solve(self, vectors: np.ndarray) -> np.ndarray:
        """V P, for V of (..., rows)."""

    @abstractmethod
    def information(self, functions: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def _left_out(self, rows: np.ndarray) -> np.ndarray: ...

    @property
    @abstractmethod
    def precisions(self) -> np.ndarray: ...

    @property
    def fitted(self) -> np.ndarray:
        return self.y - self.noise * self.alpha

    @cached_property
    def scores(self) -> np.ndarray:
        """f P y of each feature. The posterior mean of its coefficient is this x its variance."""
        return self.features @ self.alpha.astype(self.features.dtype)

    def left_out_errors(self, folds: np.ndarray | None) -> np.ndarray:
        """Each row's error when its fold is left out. Without folds, each row is one."""
        errors = self.alpha / self.precisions
        if folds is not None:
            order = np.argsort(folds, kind="stable")
            for rows in np.split(order, np.flatnonzero(np.diff(folds[order])) + 1):
                if len(rows) > 1:
                    errors[rows] = self._left_out(rows)
        return errors

    def deviations(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Draws of the coefficients less their mean, (features, count), by Matheron's rule."""
        prior = rng.standard_normal((count, len(self.variances))) * np.sqrt(self.variances)
        data = prior.astype(self.features.dtype) @ self.features
        data = data + np.sqrt(self.noise) * rng.standard_normal(data.shape)
        return (prior - self.solve(data) @ self.features.T * self.variances).T


class _ByRows(Posterior):
    def __init__(
        self, regression: Regression, y: np.ndarray, variances: np.ndarray, noise: float
    ) -> None:
        super().__init__(regression, y, variances, noise)
        scaled = self.features * np.sqrt(variances)[:, None]
        self._whitener = _inverse_root(blas.dsyrk(1.0, scaled.T, lower=True), noise)
        self.alpha = self.solve(y)
        self.trace = float(self.precisions.sum())
        white = blas.dtrmm(1.0, self._whitener, self.features.T, lower=True)
        self.feature_information = np.einsum("ij,ij->j", white, white)

    @cached_property
    def precisions(self) -> np.ndarray:
        return np.einsum("ij,ij->j", self._whitener, self._whitener)

    def solve(self, vectors: np.ndarray) -> np.ndarray:
        return vectors @ self._whitener.T @ self._whitener

    def information(self, functions: np.ndarray) -> np.ndarray:
        flat = functions.reshape(-1, len(self.y))
        white = (flat @ self._whitener.T.astype(flat.dtype)).reshape(functions.shape)
        return white @ white.swapaxes(-1, -2)

    def _left_out(self, rows: np.ndarray) -> np.ndarray:
        return np.linalg.solve(
            self._whitener[:, rows].T @ self._whitener[:, rows], self.alpha[rows]
        )


class _ByFeatures(Posterior):
    """Here P = (I - Q'Q) / noise, with Q = `_mixing` F."""

    def __init__(
        self, regression: Regression, y: np.ndarray, variances: np.ndarray, noise: float
    ) -> None:
        super().__init__(regression, y, variances, noise)
        sds = np.sqrt(variances)
        inverse_root = _inverse_root(regression.gram * np.outer(sds, sds), noise)
        self._mixing = inverse_root * sds
        fitted_shares = (1 - noise * np.einsum("ij,ij->j", inverse_root, inverse_root)).clip(1e-12)
        self.feature_information = fitted_shares / variances
        self.trace = float(len(y) - fitted_shares.sum()) / noise
        self.alpha = self.solve(y)

    @cached_property
    def _absorbed(self) -> np.ndarray:
        # Single precision would lose the difference from I where there is next to no noise.
        kind = np.float32 if self.noise > 1e-4 else self.features.dtype
        return self._mixing.astype(kind) @ self.features.astype(kind, copy=False)

    @cached_property
    def precisions(self) -> np.ndarray:
        leverages = np.einsum("ij,ij->j", self._absorbed, self._absorbed)
        return np.maximum(1.0 - leverages, 1e-7).astype(float) / self.noise

    def solve(self, vectors: np.ndarray) -> np.ndarray:
        kind = self.features.dtype
        coefficients = vectors.astype(kind) @ self.features.T @ self._mixing.T @ self._mixing
        return (vectors - coefficients.astype(kind) @ self.features) / self.noise

    def information(self, functions: np.ndarray) -> np.ndarray:
        functions = functions.astype(self._absorbed.dtype, copy=False)
        taken = functions.reshape(-1, len(self.y)) @ self._absorbed.T
        taken = taken.reshape(*functions.shape[:-1], -1)
        return (
            functions @ functions.swapaxes(-1, -2) - taken @ taken.swapaxes(-1, -2)
        ) / self.noise

    def _left_out(self, rows: np.ndarray) -> np.ndarray:
        q, residuals = self._mixing @ self.features[:, rows], self.noise * self.alpha[rows]
        if len(rows) < len(q):
            return np.linalg.solve(np.eye(len(rows)) - q.T @ q, residuals)
        return residuals + np.linalg.solve(np.eye(len(q)) - q @ q.T, q @ residuals) @ q


class Reduced:
    """A posterior less some features, whose priors had these means (Woodbury's identity)."""

    def __init__(self, full: Posterior, which: np.ndarray, means: np.ndarray) -> None:
        features = full.features[which].astype(float)
        solved = full.solve(features)
        taken = np.diag(1 / full.variances[which]) - solved @ features.T
        sizes, directions = np.linalg.eigh(taken)
        self._full, self._returned = full, (directions / np.sqrt(sizes.clip(1e-12))).T @ solved
        y = full.y + means @ features
        self.alpha = full.alpha + means @ solved + (self._returned @ y) @ self._returned
        self.precisions = full.precisions + np.sum(self._returned**2, axis=0)
        self.fitted = y - full.noise * self.alpha

    def information(self, functions: np.ndarray) -> np.ndarray:
        returned = functions @ self._returned.T.astype(functions.dtype)
        return self._full.information(functions) + returned @ returned.swapaxes(-1, -2)


def left_out_error(fit: Residuals) -> float:
    """The mean squared leave-one-out error."""
    return float(np.mean((fit.alpha / fit.precisions) ** 2))


def g_prior(n_terms: np.ndarray) -> np.ndarray:
    """Zellner's g for an effect at the edge of detection, spread over so many terms."""
    return 2 + 32 / np.maximum(n_terms, 1)


def _inverse_root(matrix: np.ndarray, ridge: float) -> np.ndarray:
    """The inverse of the lower Cholesky factor of matrix + ridge x I. It overwrites the matrix."""
    matrix[np.diag_indices(len(matrix))] += max(ridge, 1e-13 * matrix.diagonal().max())
    root, failed = lapack.dpotrf(matrix, lower=True, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("the covariance matrix is not positive definite")
    return lapack.dtrtri(root, lower=True, overwrite_c=True)[0]
