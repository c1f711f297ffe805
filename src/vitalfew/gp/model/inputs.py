"""The table of inputs as arrays. An input is known by its column's position."""

from collections.abc import Iterator, Sequence
from copy import copy

import numpy as np
import pandas as pd

from vitalfew.gp.model.encoding import Columns, Encoding

N_TEST_FUNCTIONS = 16  # they resolve about half as many oscillations over an input's range
_FEW_ROWS = 10


class Inputs:
    """`population` has rows that stand for the inputs' distributions better than X does."""

    def __init__(self, X: pd.DataFrame, population: pd.DataFrame | None = None) -> None:
        self.columns = Columns.of(X)
        self.names, self.levels = self.columns.names, self.columns.levels
        self.values = self.columns.to_array(X)  # (inputs, rows)
        typical = self.values if population is None else self.columns.to_array(population)
        self.encoding = Encoding.of(typical, list(self.levels))
        ranks = pd.DataFrame(self.values.T, copy=False).rank().to_numpy(dtype=np.float32).T
        counts = (~np.isnan(ranks)).sum(axis=1, keepdims=True, dtype=np.float32)
        self.ranks = np.ascontiguousarray((ranks - 0.5) / counts)  # from 0 to 1

    def __len__(self) -> int:
        return len(self.names)

    @property
    def n_rows(self) -> int:
        return self.values.shape[1]

    def at(self, rows: np.ndarray) -> Inputs:
        """The same inputs on some of the rows, or in another order."""
        taken = copy(self)
        taken.values, taken.ranks = self.values.take(rows, axis=1), self.ranks.take(rows, axis=1)
        return taken

    def test_functions(self, j: int, count: int = N_TEST_FUNCTIONS) -> np.ndarray:
        """Centred functions of an input, (functions, rows), the simplest first.

        A category has no simplest function, and gives all its contrasts whatever the count.
        """
        if j in self.levels:
            return self.encoding.of_category(j, self.values[j])
        return self.of_ranks([j], count)[0]

    def of_ranks(self, which: Sequence[int], count: int = N_TEST_FUNCTIONS) -> np.ndarray:
        """A line, a parabola and cosines in each input's ranks, (inputs, functions, rows)."""
        ranks = self.ranks[list(which), None, :]
        line = np.float32(np.sqrt(12)) * (ranks - 0.5)
        waves = np.cos(ranks * (np.pi * np.arange(3, count + 1, dtype=np.float32)[:, None]))
        functions = np.concatenate([line, 1.118 * line**2, 1.414 * waves], axis=1)[:, :count]
        missing = np.isnan(ranks)
        if not missing.any():
            return functions - functions.mean(axis=2, keepdims=True)
        return np.where(missing, 0, functions - np.nanmean(functions, axis=2, keepdims=True))

    def batches(
        self, which: Sequence[int], size: int, count: int = N_TEST_FUNCTIONS
    ) -> Iterator[tuple[list[int], np.ndarray]]:
        """Inputs and their test functions, (inputs, functions, rows); each category on its own."""
        numeric = [j for j in which if j not in self.levels]
        for start in range(0, len(numeric), size):
            batch = numeric[start : start + size]
            yield batch, self.of_ranks(batch, count)
        for j in which:
            if j in self.levels:
                yield [j], self.test_functions(j)[None]

    def overlaps(self, j: int, others: Sequence[int]) -> np.ndarray:
        """Squared rank correlations with input j; with a category, the mean canonical one."""
        own, overlaps = _orthonormal(self.test_functions(j, 1)[None])[0], dict[int, float]()
        for batch, functions in self.batches(others, 256, count=1):
            spans = _orthonormal(functions)
            shared = np.sum((spans @ own.T) ** 2, axis=(1, 2)) / max(len(own), spans.shape[1])
            overlaps.update(zip(batch, shared, strict=True))
        return np.array([overlaps[k] for k in others])

    def dependence(self, j: int, others: Sequence[int]) -> tuple[np.ndarray, float] | None:
        """Input j as the others predict it, and the share of it that they do; None if slight."""
        predictors = [self.test_functions(k, 2) for k in others if k != j]
        size, own = sum(map(len, predictors)), self.test_functions(j, 1)
        if not 0 < size < self.n_rows / 2:
            return None
        basis = np.vstack(predictors).astype(float)
        coefficients = np.linalg.solve(basis @ basis.T + 1e-3 * np.eye(size), basis @ own.T)
        predicted = coefficients.T @ basis
        shares = np.minimum(np.sum(predicted**2, axis=1) / (np.sum(own**2, axis=1) + 1e-9), 1)
        by_chance = (size + 4 * np.sqrt(2 * size)) / self.n_rows
        slight = shares.max() < by_chance + min(0.1, 10 / self.n_rows)
        return None if slight else (predicted[shares.argmax()], float(shares.max()))

    def is_sparse(self, j: int) -> bool:
        """Whether so few rows differ from the rest that they may fit by coincidence."""
        squares = self.test_functions(j, 1).astype(float) ** 2
        effective_rows = squares.sum(axis=1) ** 2 / (np.sum(squares**2, axis=1) + 1e-30)
        return bool(effective_rows.max() < min(_FEW_ROWS, self.n_rows / 4))


def _orthonormal(functions: np.ndarray) -> np.ndarray:
    if functions.shape[1] == 1:
        return functions / (np.linalg.norm(functions, axis=2, keepdims=True) + 1e-30)
    return np.linalg.qr(functions.swapaxes(1, 2))[0].swapaxes(1, 2)
