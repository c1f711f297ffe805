"""Inputs of a table that move with the selected ones."""

from collections.abc import Sequence

import numpy as np

from vitalfew.gp.model.inputs import Inputs
from vitalfew.gp.model.terms import Terms

_HARMLESS = 0.02  # share of an input's variance that the selected ones predict
_BY_CHANCE = 0.01  # that independent inputs are taken to be dependent
_ALONE_DEGREE = 4


class Dependence:
    """How well the other selected inputs predict each input, by lines and parabolas in ranks."""

    def __init__(self, inputs: Inputs, selected: Sequence[int]) -> None:
        self.inputs = inputs
        # With more predictors than that, everything would seem to be predicted.
        self._selected = list(selected)[: inputs.n_rows // 8]
        self.shares, self.is_related = np.zeros(len(inputs)), np.zeros(len(inputs), dtype=bool)
        others = sorted(set(range(len(inputs))) - set(self._selected))
        for group in [others, *([j] for j in self._selected)]:
            basis = self._basis(group[0] if group is not others else -1)
            rarity = np.log(max(len(others if group is others else self._selected), 1) / _BY_CHANCE)
            # Among independent inputs, rows x the share is chi-square (Laurent and Massart's bound).
            limit = len(basis) + 2 * np.sqrt(len(basis) * rarity) + 2 * rarity
            for batch, functions in inputs.batches(group, 256, count=1):
                explained = np.sum((functions @ basis.T) ** 2, axis=2)
                shares = np.max(explained / (np.sum(functions**2, axis=2) + 1e-9), axis=1)
                adjusted = 1 - (1 - shares) / (1 - len(basis) / inputs.n_rows)
                self.is_related[batch] = (shares * inputs.n_rows > limit) & (adjusted > _HARMLESS)
                self.shares[batch] = adjusted.clip(0, 1) * self.is_related[batch]

    @property
    def among_selected(self) -> list[int]:
        """The selected inputs that depend on other selected ones, the most dependent first."""
        related = [j for j in self._selected if self.is_related[j]]
        return sorted(related, key=lambda j: -self.shares[j])

    def predicted(self, j: int) -> np.ndarray:
        basis = self._basis(j)
        predicted = self.inputs.test_functions(j, 1) @ basis.T @ basis
        return predicted[np.argmax(np.sum(predicted**2, axis=1))]

    def _basis(self, without: int) -> np.ndarray:
        parts = [self.inputs.test_functions(k, 2)[:8] for k in self._selected if k != without]
        functions = np.vstack([np.empty((0, self.inputs.n_rows)), *parts])
        sizes, directions = np.linalg.eigh(functions @ functions.T)
        kept = sizes > 1e-5 * self.inputs.n_rows
        return ((directions[:, kept] / np.sqrt(sizes[kept])).T @ functions).astype(np.float32)


def predicted_alone(inputs: Inputs, j: int, scores: np.ndarray) -> np.ndarray:
    """The share of the variance of (components, rows) that input j predicts alone, and its limits.

    It is the better of a line and of a polynomial's R2 adjusted for its further terms.
    """
    n_rows, values = inputs.n_rows, inputs.values[j]
    terms = Terms.of_singles(inputs.encoding, _ALONE_DEGREE * (np.arange(len(inputs)) == j))
    candidates = [terms.evaluate(inputs.encoding, inputs.values, n_rows).astype(float)]
    if j not in inputs.levels:
        candidates.append(np.nan_to_num(values - np.nanmean(values))[None])
    centred, found = scores - scores.mean(axis=1, keepdims=True), []
    for functions in candidates:
        basis = np.linalg.qr((functions - functions.mean(axis=1, keepdims=True)).T)[0]
        errors = np.sum((centred - centred @ basis @ basis.T) ** 2, axis=0)
        errors *= (n_rows - 2) / max(n_rows - 1 - len(functions), 1)
        squares = np.sum(centred**2, axis=0)
        left = errors.sum() / squares.sum()
        margin = 1.96 * np.std(errors - left * squares) / squares.mean() / np.sqrt(n_rows)
        found.append([1 - left, 1 - left - margin, 1 - left + margin + 2 / n_rows])
    return np.clip(max(found), 0, 1)
