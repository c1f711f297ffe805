"""The lowest Cp of each size over all models, by a tree that doubles with each factor.

A node has settled the earlier factors. It holds the t-values of the later columns, given the
dropped ones, and a triangular root of their covariance. Nodes lie along the last axis.
"""

import numpy as np

from vitalfew.cp_bootstrap.full_model import FullModel, qr_triangle

MOST_INPUTS = 20
MOST_COLUMNS = 50


def lower_boundary(full: FullModel, keep_intercept: bool) -> dict[int, float]:
    """Size to Cp; empty where there are too many models."""
    if len(full.factors) - 1 > MOST_INPUTS or full.width > MOST_COLUMNS:
        return {}
    widths = np.bincount(full.owners)
    order = np.argsort(-widths[full.owners], kind="stable")  # wide factors while nodes are few
    root = full.root[order[order > 0] if keep_intercept else order]
    lower, t = qr_triangle(root.T).T[..., None], (root @ full.scores)[:, None]
    extra, sizes = np.zeros(1), np.array([full.width])
    for width in sorted(widths[int(keep_intercept) :], reverse=True):
        kept_lower, kept_t, kept_extra = lower, t[width:], extra
        for _ in range(width):
            kept_lower = _without_first(kept_lower)
            step = t[0] / lower[0, 0]
            extra, t, lower = extra + step**2, t[1:] - lower[1:, 0] * step, lower[1:, 1:]
        lower, t = np.concatenate([kept_lower, lower], axis=2), np.hstack([kept_t, t])
        extra, sizes = np.append(kept_extra, extra), np.append(sizes, sizes - width)

    lowest = np.full(full.width + 1, np.inf)
    np.minimum.at(lowest, sizes, extra)
    reached = np.flatnonzero(np.isfinite(lowest)).tolist()
    return {size: float(lowest[size] + 2 * size - full.width) for size in reached}


def _without_first(lower: np.ndarray) -> np.ndarray:
    """The root of the covariance of all columns but the first, by Givens rotations."""
    rest, spill = lower[1:, 1:].copy(), lower[1:, 0]
    for pivot in range(len(rest)):
        column = rest[pivot:, pivot]
        length = np.sqrt(column[0] ** 2 + spill[0] ** 2)
        cosine, sine = column[0] / length, spill[0] / length
        rest[pivot:, pivot], spill = (
            cosine * column + sine * spill,
            cosine * spill[1:] - sine * column[1:],
        )
    return rest
