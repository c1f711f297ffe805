"""One QR decomposition of the full model, after which the number of rows drops out.

A response is then known by its scores: its coordinates in the orthonormal basis of the columns,
in units of its residual standard deviation. A model's extra residual sum of squares, in units of
that variance, is the squared length of the scores within the span of the dropped rows of `root`.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from vitalfew.core.errors import UserError, listing
from vitalfew.cp_bootstrap.factors import Factor, column_owners, factors_of, input_columns

MOST_COLUMNS = 1_000
MOST_CELLS = 100_000_000
COLLINEAR = 1e-7  # the share of a column's spread that the earlier columns must leave over
EXACT = 1e-10  # the same for the response
INVOLVED = 1e-5  # the least weight, against the largest, of a column named in a message


class UnsuitableData(UserError):
    """No linear model of all the inputs can be fitted and resampled."""


@dataclass(frozen=True)
class FullModel:
    factors: list[Factor]
    rows: int
    means: np.ndarray  # of the inputs' columns; they stand in for missing values
    scores: np.ndarray  # (columns,)
    to_coefficients: np.ndarray  # (columns, columns); times the scores gives the coefficients
    residual_sd: float

    @property
    def width(self) -> int:
        return len(self.scores)

    @property
    def spare_rows(self) -> int:
        """The residual degrees of freedom."""
        return self.rows - self.width

    @cached_property
    def owners(self) -> np.ndarray:
        return column_owners(self.factors)

    @cached_property
    def root(self) -> np.ndarray:
        """Times the scores gives t-values; times its transpose, their correlations.

        The rows of one factor are orthonormal, so its mean squared t-value is its F statistic.
        """
        root = self.to_coefficients / np.abs(self.to_coefficients).max(axis=1, keepdims=True)
        root /= np.linalg.norm(root, axis=1, keepdims=True)
        for factor in np.flatnonzero(np.bincount(self.owners) > 1):
            own = self.owners == factor
            root[own, 1:] = np.linalg.qr(root[own, 1:].T).Q.T
        return root

    def filled_columns(self, X: pd.DataFrame) -> np.ndarray:
        """The inputs' columns, with the mean for a missing value or an unknown level."""
        columns = input_columns(self.factors, X)
        return np.where(np.isnan(columns), self.means, columns)

    def r_squared(self, extra: float = 0.0) -> float:
        """Of a model with that extra residual sum of squares."""
        return float(1 - (self.spare_rows + extra) / (self.spare_rows + self.explained_squares))

    @property
    def explained_squares(self) -> float:
        return float(np.square(self.scores[1:]).sum())


def fit_full_model(X: pd.DataFrame, y: np.ndarray, response: str) -> FullModel:
    factors = factors_of(X)
    _check_size(factors, len(y))
    names = np.array([factor.name for factor in factors])[column_owners(factors)]

    # Centring first keeps an offset of 1e9, in an input or the response, out of the rounding.
    table = np.column_stack([input_columns(factors, X), y])
    means = np.nanmean(table, axis=0)
    table = np.nan_to_num(table - means, copy=False)
    scales = np.abs(table).max(axis=0)
    table /= scales
    table = np.column_stack([np.ones(len(y)), table])
    triangle = qr_triangle(table)
    rounding = 4 * np.finfo(float).eps * abs(means[-1]) / scales[-1] * np.sqrt(len(y))
    _check_collinearity(triangle[:-1, :-1], names)
    _check_residual(triangle, rounding, names, response)

    residual_sd = triangle[-1, -1] / np.sqrt(len(y) - len(names)) * scales[-1]
    scores = triangle[:-1, -1] * (scales[-1] / residual_sd)
    scores[0] += means[-1] / residual_sd * triangle[0, 0]
    to_coefficients = np.linalg.inv(triangle[:-1, :-1]) * residual_sd
    to_coefficients[1:] /= scales[:-1, None]
    to_coefficients[0] -= means[:-1] @ to_coefficients[1:]
    return FullModel(factors, len(y), means[:-1], scores, to_coefficients, float(residual_sd))


def qr_triangle(matrix: np.ndarray) -> np.ndarray:
    """R with no negative diagonal entry, which is the same on any LAPACK."""
    triangle = np.asarray(np.linalg.qr(matrix, mode="r"))
    return triangle * np.where(np.diag(triangle) < 0, -1, 1)[:, None]


def _check_size(factors: list[Factor], rows: int) -> None:
    width = sum(factor.width for factor in factors)
    wide = [f"{factor.name} takes {factor.width}" for factor in factors if factor.width > 1]
    count = f"{width:,} columns (the intercept and {len(factors) - 1:,} inputs"
    count += f"; of the categorical ones, {listing(wide)})" if wide else ")"
    if rows <= width:
        raise UnsuitableData(
            f"cp-bootstrap needs more rows than factors, but there are {rows:,} rows for {count}. "
            f"Supply at least {width + 1:,} rows, leave inputs out, or use the method gp."
        )
    if width > MOST_COLUMNS:
        raise UnsuitableData(
            f"cp-bootstrap takes at most {MOST_COLUMNS:,} columns, but there are {count}. "
            "Leave inputs out, or use the method gp."
        )
    if rows * width > MOST_CELLS:
        raise UnsuitableData(
            f"cp-bootstrap takes at most {MOST_CELLS // width:,} rows for {count}. "
            "Use a random sample of the rows."
        )


def _check_collinearity(triangle: np.ndarray, names: np.ndarray) -> None:
    redundant = np.diag(triangle) < COLLINEAR * np.linalg.norm(triangle, axis=0)
    if not redundant.any():
        return
    first = int(redundant.argmax())
    partners = [name for name in _sources(triangle, first, names) if name != names[first]]
    raise UnsuitableData(
        f"cp-bootstrap cannot tell collinear inputs apart: {names[first]} is a linear function "
        f"of {listing(partners)}, wholly or in some of its levels. "
        f"Leave out {listing(dict.fromkeys(names[redundant]))}, or use the method gp."
    )


def _check_residual(
    triangle: np.ndarray, rounding: float, names: np.ndarray, response: str
) -> None:
    if triangle[-1, -1] > EXACT * np.linalg.norm(triangle[:, -1]) + rounding:
        return
    raise UnsuitableData(
        f"cp-bootstrap found an exact fit: {response} is a linear function of "
        f"{listing(_sources(triangle, len(names), names))} to within rounding, so there is no "
        "error to resample. Those are the inputs that matter; if one of them is only a copy of "
        "the response, leave it out."
    )


def _sources(triangle: np.ndarray, column: int, names: np.ndarray) -> list[str]:
    """The inputs whose earlier columns add up to that column."""
    weights = np.abs(np.linalg.solve(triangle[:column, :column], triangle[:column, column]))[1:]
    return list(dict.fromkeys(names[1:column][weights >= INVOLVED * weights.max()]))
