"""Extra residual sums of squares by projection: slower than swaps, and safe for any data.

A model's extra sum is the squared length of the scores within the span of its dropped rows of
`root`.
"""

from typing import Any

import numpy as np

from vitalfew.cp_bootstrap.device import Array, Device

# Cholesky QR squares the condition number, and breaks down as that nears 1 / machine epsilon.
MOST_CHOLESKY_CONDITION = 1e6


class Projections:
    def __init__(self, root: np.ndarray, scores: Array, device: Device) -> None:
        self.device, self.root, self.scores = device, device.xp.asarray(root), scores
        # No subset of the rows has a larger condition number than all of them.
        is_mild = np.linalg.cond(root) < MOST_CHOLESKY_CONDITION
        self.orthonormalise = cholesky_qr if is_mild else householder_qr

    def narrow(self, samples: Array) -> None:
        self.scores = self.scores[samples]

    def on_all(self, models: np.ndarray) -> Array:
        """(models, samples). `models` marks the columns that each keeps."""
        device, xp = self.device, self.device.xp
        counts = (~models).sum(axis=1)
        extra = xp.zeros((len(models), len(self.scores)))
        for count in np.unique(counts[counts > 0]).tolist():
            members = np.flatnonzero(counts == count)
            dropped = xp.asarray(np.nonzero(~models[members])[1].reshape(-1, count))
            bases = self.orthonormalise(self.root[dropped].swapaxes(1, 2), xp).swapaxes(1, 2)
            rows = xp.asarray(members)
            for group, part in device.tiles(len(members), len(self.scores), count):
                lengths = bases[group].reshape(-1, len(self.root)) @ self.scores[part].T
                lengths *= lengths
                extra[rows[group], part] = lengths.reshape(-1, count, lengths.shape[1]).sum(axis=1)
        return extra


def cholesky_qr(columns: Array, xp: Any) -> Array:
    """Orthonormal bases of a stack of matrices, by two passes of Cholesky QR.

    The second pass restores the orthogonality that the first loses. On a GPU these are batched
    calls, while Householder QR takes the matrices one by one.
    """
    for _ in range(2):
        lower = xp.linalg.cholesky(columns.swapaxes(-1, -2) @ columns)
        columns = columns @ xp.linalg.inv(lower).swapaxes(-1, -2)
    return columns


def householder_qr(columns: Array, xp: Any) -> Array:
    """Orthonormal bases at any condition number. Where the first row is zero, it stays exactly so.

    That row meets the intercept's score, which is huge if the response has an offset. Reflections
    leave rounding errors in the rows that they pivot on, so the order is reversed.
    """
    basis, _ = xp.linalg.qr(columns[..., ::-1, ::-1])
    return basis[..., ::-1, :]
