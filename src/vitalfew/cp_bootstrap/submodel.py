"""The least-squares fit of one model, derived from the full one."""

import numpy as np
import pandas as pd

from vitalfew.cp_bootstrap.full_model import FullModel


class Submodel:
    def __init__(self, full: FullModel, kept: np.ndarray) -> None:
        """`kept` marks the factors."""
        self.full, self.kept = full, kept
        dropped = ~kept[full.owners]
        # Reversed for the same reason as in `householder_qr`.
        basis = np.linalg.qr(full.root[dropped].T[::-1, ::-1], mode="complete").Q[::-1]
        lost, free = np.split(basis, [dropped.sum()], axis=1)
        loadings = np.where(dropped[:, None], 0, full.to_coefficients @ free)
        self.coefficients = loadings @ (full.scores @ free)
        rss = full.spare_rows + np.square(full.scores @ lost).sum()
        self._covariance_root = loadings * np.sqrt(rss / (full.spare_rows + dropped.sum()))

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.predict_columns(self.full.filled_columns(X))

    def predict_columns(self, columns: np.ndarray) -> np.ndarray:
        return self.coefficients[0] + columns @ self.coefficients[1:]

    def directions(self) -> list[str]:
        """For each input, whether the response rises or falls with it; empty if it has levels."""
        slopes = np.bincount(self.full.owners, self.coefficients)
        return [
            ("rises" if slope > 0 else "falls") if kept and factor.levels is None else ""
            for factor, kept, slope in zip(self.full.factors, self.kept, slopes, strict=True)
        ][1:]

    def table(self) -> pd.DataFrame:
        terms, values, errors = [], [], []
        for position in np.flatnonzero(self.kept):
            factor, own = self.full.factors[position], self.full.owners == position
            terms += factor.terms
            values += list(factor.coding @ self.coefficients[own])
            loadings = factor.coding @ self._covariance_root[own]
            errors += list(np.hypot.reduce(loadings, axis=1, initial=0))  # squares could overflow
        t = np.divide(values, errors)
        return pd.DataFrame(
            {"term": terms, "coefficient": values, "standard_error": errors, "t": t}
        )
