"""Extra residual sums of squares, from each model's differences to one reference model.

The reference holds the columns that most promising models hold. Another model swaps a set S of
columns: it drops some of the reference's and adds others. Sweeping the normal equations on the
reference (Goodnight, 1979) gives a symmetric matrix M and, for each sample, a vector v, with

    extra(model) = extra(reference) + v[S]' M[S, S]^-1 v[S].

A pair of model and sample thus costs |S|^2 operations, however many columns the model has.
"""

import numpy as np
from scipy.linalg import block_diag

from vitalfew.cp_bootstrap.device import Array, Device
from vitalfew.cp_bootstrap.projections import householder_qr

# The condition number times the size of the terms, up to which rounding leaves Cp 7 decimals.
MOST_AMPLIFICATION = 1e9
_SAFETY = 2  # covers the terms of second order in a bound on rounding errors


class Swaps:
    def __init__(self, root: np.ndarray, scores: Array, models: np.ndarray, device: Device) -> None:
        """`models` marks the columns kept by each of the models that will be asked for."""
        self.device, xp = device, device.xp
        self.reference = models.mean(axis=0) > 0.5
        swapped = models != self.reference
        self.contested = swapped.any(axis=0)
        directions, swept, lost = _sweep(root, self.reference, self.contested)
        self.reference_extra = xp.square(scores @ xp.asarray(lost)).sum(axis=1)
        on_data = np.vstack([directions, lost.T]) @ device.to_host(scores[0])
        condition = _worst_condition(swept, self.reference[self.contested])
        self.is_accurate = condition * (len(root) + on_data @ on_data) < MOST_AMPLIFICATION

        # Models of one batch are padded to the same number of swaps with columns that do nothing.
        padding = max(1, int(swapped.sum(axis=1).max()))
        self.swept = xp.asarray(block_diag(swept, np.eye(padding)))
        self.vectors = xp.asarray(np.pad(directions, ((0, padding), (0, 0)))) @ scores.T

    def narrow(self, samples: Array) -> None:
        self.reference_extra = self.reference_extra[samples]
        self.vectors = self.vectors.take(samples, axis=1)

    def on_all(self, models: np.ndarray) -> Array:
        """(models, samples)."""
        samples = np.tile(np.arange(len(self.reference_extra)), (len(models), 1))
        return self.on_some(models, self.device.xp.asarray(samples))

    def estimates(self, models: np.ndarray) -> tuple[Array, Array]:
        """`on_all` in single precision, and for each sample a bound on its rounding errors.

        The error of v' A v with k swaps is at most (k + 2) eps |A| |v|^2 to first order (Higham,
        2002, section 3.5), where |A| is the Frobenius norm.
        """
        device, xp = self.device, self.device.xp
        swaps, vectors = self._swaps(models), self.vectors.astype(np.float32)
        counts = (swaps < self.contested.sum()).sum(axis=1).clip(min=1)
        changes = xp.empty((len(models), vectors.shape[1]), dtype=np.float32)
        squared_norms = xp.empty(len(models))
        for count in np.unique(counts).tolist():
            members = np.flatnonzero(counts == count)
            columns, rows = xp.asarray(swaps[members, :count]), xp.asarray(members)
            inverses = xp.linalg.inv(self._blocks(columns))
            squared_norms[rows] = xp.square(inverses).sum(axis=(1, 2))
            inverses = inverses.astype(np.float32)
            for group, part in device.tiles(len(members), vectors.shape[1], count):
                changes[rows[group], part] = _forms(inverses[group], vectors[columns[group], part])
        rounding = _SAFETY * (swaps.shape[1] + 2) * float(np.finfo(np.float32).eps)
        errors = rounding * xp.sqrt(squared_norms.max()) * xp.square(self.vectors).sum(axis=0)
        return changes + self.reference_extra, errors

    def on_some(self, models: np.ndarray, samples: Array) -> Array:
        """Each model on its own row of `samples`, which is (models, samples of each)."""
        xp = self.device.xp
        columns = xp.asarray(self._swaps(models))
        blocks = self._blocks(columns)
        vectors = self.vectors.take(columns[:, :, None] * self.vectors.shape[1] + samples[:, None])
        if samples.shape[1] > columns.shape[1]:  # then inverting is quicker
            changes = _forms(xp.linalg.inv(blocks), vectors)
        else:
            changes = (vectors * xp.linalg.solve(blocks, vectors)).sum(axis=1)
        return changes + self.reference_extra[samples]

    def _swaps(self, models: np.ndarray) -> np.ndarray:
        """(models, most swaps): positions in `swept`, the padding last."""
        swapped = (models != self.reference)[:, self.contested]
        counts = swapped.sum(axis=1, keepdims=True)
        width = max(1, int(counts.max()))
        marks = np.hstack([swapped, np.arange(width) >= counts])
        return np.nonzero(marks)[1].reshape(len(models), width)

    def _blocks(self, columns: Array) -> Array:
        return self.swept.take(columns[:, :, None] * len(self.swept) + columns[:, None, :])


def _forms(matrices: Array, vectors: Array) -> Array:
    """v' A v for (models, k, k) matrices and (models, k, samples) vectors."""
    products = matrices @ vectors
    products *= vectors
    return products.sum(axis=1)


def _sweep(
    root: np.ndarray, reference: np.ndarray, contested: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """What turns scores into v; M; and a basis of the space that the reference loses.

    For a column in the reference, v is its t-value there. For any other, v is the score of what
    the reference leaves of that column. Only the contested columns are returned.
    """
    lost = householder_qr(root[~reference].T, np)
    directions = root - root @ lost @ lost.T
    directions[~reference] = np.linalg.solve((root[~reference] @ lost).T, lost.T)
    lengths = np.linalg.norm(directions, axis=1, keepdims=True)
    directions /= lengths
    swept = directions @ directions.T * np.where(reference, 1, -1)
    across = root[reference] / lengths[reference] @ directions[~reference].T
    swept[np.ix_(reference, ~reference)], swept[np.ix_(~reference, reference)] = across, across.T
    return directions[contested], swept[np.ix_(contested, contested)], lost


def _worst_condition(swept: np.ndarray, in_reference: np.ndarray) -> float:
    """A bound on the condition number of every M[S, S].

    M has a positive and a negative definite block, so no M[S, S] has an eigenvalue nearer to zero
    than those blocks have.
    """
    within = swept * np.equal.outer(in_reference, in_reference)
    smallest = np.abs(np.linalg.eigvalsh(within)).min(initial=1)
    return float(np.linalg.norm(swept) / max(smallest, np.finfo(float).eps))
