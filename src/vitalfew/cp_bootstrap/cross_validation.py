"""The R2 that the best model would show on new rows.

Each fold repeats the whole selection without its rows, so the figure owes nothing to chance picks.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from math import ceil

import numpy as np
import pandas as pd
from scipy.linalg import solve_triangular

from vitalfew.cp_bootstrap.bootstrap import best_factors
from vitalfew.cp_bootstrap.full_model import FullModel
from vitalfew.cp_bootstrap.options import CpOptions
from vitalfew.cp_bootstrap.submodel import Submodel

MOST_FOLDS = 16
MOST_RESAMPLES = 100  # in a fold
# A fold takes at most these shares of the rows and of the residual degrees of freedom. Without the
# second, a nearly saturated design would be judged by fits far worse than its own.
ROW_SHARE, SPARE_SHARE = 1 / 10, 1 / 8
# In a designed table, a few rows together can be all that tells some inputs apart. A fold is used
# only if the rest keep, in every direction, this share of what they keep without its worst row.
LEAST_KEPT = 1 / 3
NEGLIGIBLE = 1e-6  # as a share of a sum of squares


def cross_validated_r2(
    full: FullModel, X: pd.DataFrame, y: np.ndarray, options: CpOptions, seed: int
) -> float | None:
    """None where the full model cannot spare a row."""
    columns = full.filled_columns(X)
    basis = (columns - full.means) @ (full.to_coefficients[1:] / full.residual_sd)
    centred = (y - y.mean()) / full.residual_sd
    residuals = centred - basis[:, 1:] @ full.scores[1:]
    basis[:, 0] = full.rows**-0.5

    options = replace(options, n_resamples=min(options.n_resamples, MOST_RESAMPLES))
    errors = []
    for fold in islice(folds(basis, seed), MOST_FOLDS):
        if rest := _without_rows(full, basis[fold], residuals[fold]):
            model = Submodel(rest, best_factors(rest, options, seed))
            errors += list((y[fold] - model.predict_columns(columns[fold])) / full.residual_sd)
    return float(1 - np.mean(np.square(errors)) / centred.var(ddof=1)) if errors else None


def folds(basis: np.ndarray, seed: int) -> Iterator[np.ndarray]:
    """Disjoint sets of rows of Q. None holds a row that the fit needs, such as a level's only."""
    count, width = basis.shape
    size = ceil(min(count * ROW_SHARE, (count - width) * SPARE_SHARE))
    kept_without = 1 - np.einsum("ij,ij->i", basis, basis)
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(kept_without > NEGLIGIBLE))
    for fold in np.split(rows, range(size, len(rows), size)):
        narrow = basis[fold] if len(fold) > width else basis[fold].T
        if 1 - np.linalg.eigvalsh(narrow.T @ narrow)[-1] > LEAST_KEPT * kept_without[fold].min():
            yield fold


def _without_rows(full: FullModel, basis: np.ndarray, residuals: np.ndarray) -> FullModel | None:
    """The full model with some rows taken out of its QR, or None if the rest fit exactly.

    `basis` holds those rows of Q, and `residuals` theirs in units of the residual deviation.
    """
    lower = np.linalg.cholesky(np.eye(full.width) - basis.T @ basis)
    shift = solve_triangular(lower, residuals @ basis, lower=True)
    rss = full.spare_rows - residuals @ residuals - shift @ shift
    if len(basis) >= full.spare_rows or rss < NEGLIGIBLE:
        return None
    sd_ratio = float(np.sqrt(rss / (full.spare_rows - len(basis))))
    return replace(
        full,
        rows=full.rows - len(basis),
        scores=(full.scores @ lower - shift) / sd_ratio,
        to_coefficients=solve_triangular(lower, full.to_coefficients.T, lower=True).T * sd_ratio,
        residual_sd=full.residual_sd * sd_ratio,
    )
