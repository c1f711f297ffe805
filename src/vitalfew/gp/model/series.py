"""A series as a few principal components, each of which is then modelled as a number."""

import numpy as np

from vitalfew.gp.model.emulator import Expansion

MOST_COMPONENTS = 30
# Shares of the variance: the first is always sought, the second if a few components carry it.
# Small components matter at the positions where the series varies little.
_CARRIED, _CHEAP_COMPONENTS = (0.99, 0.99999), 8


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
    for_most, for_all = 1 + np.searchsorted(np.cumsum(variances) / variances.sum(), _CARRIED)
    count = min(max(for_most, min(for_all, _CHEAP_COMPONENTS)), MOST_COMPONENTS)
    loadings = vectors[:, :count].T
    if is_wide:
        loadings = loadings @ centred
        loadings /= np.linalg.norm(loadings, axis=1, keepdims=True)
    loadings = loadings * np.where(loadings.sum(axis=1, keepdims=True) < 0, -1, 1)
    scores = loadings @ centred.T
    remainder = np.mean((centred - scores.T @ loadings) ** 2, axis=0)
    positions = np.arange(y.shape[1]) if positions is None else positions
    return scores, Expansion(positions, centre, loadings, remainder)
