"""The table of inputs as arrays. An input is known by its column's position."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from vitalfew.gp.encoding import CategoryEncoding, Encoding, NumericEncoding

N_TERMS = 16  # the scan resolves about half as many oscillations over an input's range


class Inputs:
    def __init__(self, X: pd.DataFrame) -> None:
        self.names = list(X.columns)
        self.levels = {
            j: dtype.categories
            for j, dtype in enumerate(X.dtypes)
            if isinstance(dtype, pd.CategoricalDtype)
        }
        self.values = self.to_array(X, range(len(self.names)))  # (inputs, rows)
        ranks = pd.DataFrame(self.values.T, copy=False).rank().to_numpy(dtype=np.float32).T
        counts = (~np.isnan(ranks)).sum(axis=1, keepdims=True, dtype=np.float32)
        self._ranks = np.ascontiguousarray((ranks - 0.5) / counts)
        self._encodings: dict[int, Encoding] = {}

    def __len__(self) -> int:
        return len(self.names)

    def to_array(self, X: pd.DataFrame, which: Sequence[int]) -> np.ndarray:
        """The columns `which` of any rows, (inputs, rows), with levels as their codes."""
        table = X[[self.names[j] for j in which]]
        for j in self.levels.keys() & set(which):
            codes = self.levels[j].get_indexer(pd.Index(table[self.names[j]], dtype=object))
            table[self.names[j]] = np.where(codes < 0, np.nan, codes)
        return table.to_numpy(dtype=float).T

    def encoding(self, j: int) -> Encoding:
        if j not in self._encodings:
            kind = CategoryEncoding if j in self.levels else NumericEncoding
            self._encodings[j] = kind(self.values[j])
        return self._encodings[j]

    def terms(self, j: int, count: int = N_TERMS) -> np.ndarray:
        """Centred test functions of an input, (terms, rows), the simplest first.

        A category has no simplest term, and gives all its contrasts whatever the count.
        """
        if j in self.levels:
            return self.encoding(j).encode(self.values[j]).features[:, :-1].T.astype(np.float32)
        return self.numeric_terms([j], count)[0]

    def numeric_terms(self, which: Sequence[int], count: int = N_TERMS) -> np.ndarray:
        """A line, a parabola and cosines in each input's ranks, (inputs, terms, rows)."""
        ranks = self._ranks[list(which), None, :]
        line = np.float32(np.sqrt(12)) * (ranks - 0.5)
        waves = np.cos(ranks * (np.pi * np.arange(3, count + 1, dtype=np.float32)[:, None]))
        terms = np.concatenate([line, 1.118 * line**2, 1.414 * waves], axis=1)[:, :count]
        missing = np.isnan(ranks)
        if not missing.any():
            return terms - terms.mean(axis=2, keepdims=True)
        return np.where(missing, 0, terms - np.nanmean(terms, axis=2, keepdims=True))

    def batches(
        self, which: Sequence[int], size: int, count: int = N_TERMS
    ) -> Iterator[tuple[list[int], np.ndarray]]:
        """Inputs and their terms, (inputs, terms, rows), with each category on its own."""
        numeric = [j for j in which if j not in self.levels]
        for start in range(0, len(numeric), size):
            batch = numeric[start : start + size]
            yield batch, self.numeric_terms(batch, count)
        for j in which:
            if j in self.levels:
                yield [j], self.terms(j)[None]

    def overlaps(self, j: int, others: Sequence[int]) -> np.ndarray:
        """Squared rank correlations with input j; with a category, the mean canonical one."""
        own, overlaps = self.span(j), dict[int, float]()
        for batch, terms in self.batches(others, 256, count=1):
            spans = _orthonormal(terms)
            shared = np.sum((spans @ own.T) ** 2, axis=(1, 2)) / max(len(own), spans.shape[1])
            overlaps.update(zip(batch, shared, strict=True))
        return np.array([overlaps[k] for k in others])

    def span(self, j: int, count: int = 1) -> np.ndarray:
        """An input's terms made orthonormal, less those that repeat earlier ones."""
        terms = self.terms(j, count)
        return _orthonormal(
            terms[None, : len(np.unique(self.values[j, ~np.isnan(self.values[j])])) - 1]
        )[0]

    def dependence(self, j: int, others: Sequence[int]) -> tuple[np.ndarray, float] | None:
        """Input j as the others predict it, and the share of it that they do; None if slight."""
        predictors, own = [self.terms(k, 2) for k in others if k != j], self.terms(j, 1)
        size, n_rows = sum(map(len, predictors)), own.shape[1]
        if not 0 < size < n_rows / 2:
            return None
        basis = np.vstack(predictors).astype(float)
        coefficients = np.linalg.solve(basis @ basis.T + 1e-3 * np.eye(size), basis @ own.T)
        predicted = coefficients.T @ basis
        shares = np.minimum(np.sum(predicted**2, axis=1) / np.sum(own**2, axis=1), 1)
        by_chance = (size + 4 * np.sqrt(2 * size)) / n_rows
        slight = shares.max() < by_chance + min(0.1, 10 / n_rows)
        return None if slight else (predicted[shares.argmax()], float(shares.max()))

    def is_sparse(self, j: int) -> bool:
        """Whether so few rows differ from the rest that they may fit by coincidence."""
        squares = self.terms(j, 1).astype(float) ** 2
        effective_rows = squares.sum(axis=1) ** 2 / np.sum(squares**2, axis=1)
        return bool(effective_rows.max() < min(10, squares.shape[1] / 4))


def _orthonormal(terms: np.ndarray) -> np.ndarray:
    if terms.shape[1] == 1:
        return terms / np.linalg.norm(terms, axis=2, keepdims=True)
    return np.linalg.qr(terms.swapaxes(1, 2))[0].swapaxes(1, 2)
