"""Inputs of a table that move with the selected ones."""

from collections.abc import Sequence

import numpy as np

from vitalfew.gp.model.encoding import chunks
from vitalfew.gp.model.inputs import Inputs
from vitalfew.gp.model.link import Z_95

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
            # Among independent inputs, rows x share is chi-square (Laurent and Massart's bound).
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


def predicted_alone(inputs: Inputs, which: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The share of the variance of (components, rows) that each input predicts alone, and limits.

    It is the better of a line's R2, and a polynomial's adjusted for its further terms.
    """
    centred, found = scores - scores.mean(axis=1, keepdims=True), np.zeros((len(inputs), 3))
    for j in set(which) & set(inputs.levels):
        found[j] = _explained_by(inputs.test_functions(j)[None], centred)[0]
    for chunk in chunks(np.setdiff1d(which, list(inputs.levels)), inputs.n_rows * len(scores)):
        values = inputs.values[chunk]
        lines = np.nan_to_num(values - np.nanmean(values, axis=1, keepdims=True))[:, None]
        polynomials = inputs.encoding.polynomials(chunk, values, _ALONE_DEGREE)[:, 1:]
        straight, curved = (_explained_by(stack, centred) for stack in (lines, polynomials))
        found[chunk] = np.where(straight[:, :1] > curved[:, :1], straight, curved)
    return found[which].clip(0, 1)


def _explained_by(functions: np.ndarray, centred: np.ndarray) -> np.ndarray:
    """For a stack of (functions, rows): the R2 and its 95% limits, (stack, 3)."""
    n_rows, sizes = centred.shape[1], functions.any(axis=2).sum(axis=1, keepdims=True)
    functions = functions - functions.mean(axis=2, keepdims=True, dtype=float)
    inverses = np.linalg.pinv(functions @ functions.swapaxes(1, 2), hermitian=True)
    fitted = centred @ functions.swapaxes(1, 2) @ inverses @ functions
    errors = np.sum((centred - fitted) ** 2, axis=1) * (n_rows - 2) / (n_rows - 1 - sizes).clip(1)
    squares = np.sum(centred**2, axis=0)
    left = errors.sum(axis=1, keepdims=True) / squares.sum()
    errors = np.std(errors - left * squares, axis=1, keepdims=True) / squares.mean() / n_rows**0.5
    return 1 - left + Z_95 * errors * [0, -1, 1] + [0, 0, 2 / n_rows]
