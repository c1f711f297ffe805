"""A series as a few principal components, each of which is then modelled as a number."""

import numpy as np

from vitalfew.gp.model.emulator import Expansion

MOST_COMPONENTS = 30
_LEFT_OVER = 0.01  # of the variance


def expand(y: np.ndarray, positions: np.ndarray | None) -> tuple[np.ndarray, Expansion]:
    """The scores, (components, rows), and the way back from them."""
    if y.ndim == 1:
        return y[None], Expansion(None, np.zeros(1), np.ones((1, 1)), np.zeros(1))
    centre = y.mean(axis=0)
    centred = y - centre
    # The smaller of the two Gram matrices has the same eigenvalues.
    is_wide = y.shape[1] > len(y)
    variances, vectors = np.linalg.eigh(centred @ centred.T if is_wide else centred.T @ centred)
    variances, vectors = variances[::-1].clip(0), vectors[:, ::-1]
    enough = 1 + np.searchsorted(np.cumsum(variances), (1 - _LEFT_OVER) * variances.sum())
    loadings = vectors[:, : min(enough, MOST_COMPONENTS)].T
    if is_wide:
        loadings = loadings @ centred
        loadings /= np.linalg.norm(loadings, axis=1, keepdims=True)
    loadings = loadings * np.where(loadings.sum(axis=1, keepdims=True) < 0, -1, 1)
    scores = loadings @ centred.T
    remainder = np.mean((centred - scores.T @ loadings) ** 2, axis=0)
    positions = np.arange(y.shape[1]) if positions is None else positions
    return scores, Expansion(positions, centre, loadings, remainder)
