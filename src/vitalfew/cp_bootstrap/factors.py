"""Inputs as columns of a linear model. A factor is the intercept, or all columns of one input."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

INTERCEPT = "(intercept)"


@dataclass(frozen=True)
class Factor:
    name: str
    levels: pd.Index | None = None  # of a categorical input

    @property
    def width(self) -> int:
        return 1 if self.levels is None else len(self.levels) - 1

    @property
    def terms(self) -> list[str]:
        """What a reader sees a coefficient for: the input, or each of its levels."""
        if self.levels is None:
            return [self.name]
        return [f"{self.name} = {level}" for level in self.levels]

    @property
    def coding(self) -> np.ndarray:
        """(terms, width). Level effects sum to zero, so that no level is a special baseline."""
        if self.levels is None:
            return np.eye(1)
        return np.vstack([np.eye(self.width), -np.ones(self.width)])

    def columns(self, values: pd.Series) -> np.ndarray:
        """(rows, width), with NaN where the value is missing or the level unknown."""
        if self.levels is None:
            return values.to_numpy(dtype=float)[:, None]
        codes = self.levels.get_indexer(pd.Index(values))
        return np.where(codes[:, None] < 0, np.nan, self.coding[codes])


def factors_of(X: pd.DataFrame) -> list[Factor]:
    """The intercept, then a factor per input."""
    return [Factor(INTERCEPT)] + [
        Factor(str(name), values.cat.remove_unused_categories().cat.categories)
        if isinstance(values.dtype, pd.CategoricalDtype)
        else Factor(str(name))
        for name, values in X.items()
    ]


def input_columns(factors: list[Factor], X: pd.DataFrame) -> np.ndarray:
    """(rows, columns): those of every factor but the intercept."""
    return np.hstack([factor.columns(X[factor.name]) for factor in factors[1:]])


def column_owners(factors: list[Factor]) -> np.ndarray:
    """For each column, the position of its factor."""
    return np.repeat(np.arange(len(factors)), [factor.width for factor in factors])
