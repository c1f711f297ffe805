"""The indices of a series at each of its positions."""

import numpy as np
import pandas as pd

from vitalfew.gp.indices.shares import Shares

_MOST_ROWS = 200_000  # of the table; beyond that, only the leading inputs are listed


def indices_by_position(shares: Shares) -> pd.DataFrame:
    """Each is a share of the variance at its position, which the table gives too.

    At a position the response is a sum of components, so a variance there is a quadratic form in
    the loadings. Minor terms add their products across components, and their posterior variance.
    """
    selection, splits = shares.selection, shares.splits
    expansion, inputs, loadings = (
        selection.expansion,
        selection.inputs,
        selection.expansion.loadings,
    )
    keys = np.unique(np.concatenate([split.minor.keys for split in splits]), return_index=True)
    terms = sum((split.minor for split in splits[1:]), splits[0].minor)[keys[1]]
    means, variances = np.zeros((2, len(terms), len(splits)))
    for c, split in enumerate(splits):
        places = np.searchsorted(keys[0], split.minor.keys)
        means[places, c] = split.of_minor[:, 0] * np.sqrt(shares.slopes[c, 1])
        variances[places, c] = split.of_minor[:, 1:].var(axis=1) * shares.slopes[c, 1]

    def at_positions(matrix: np.ndarray) -> np.ndarray:
        return np.sum(matrix @ loadings * loadings, axis=-2)

    def of_terms(which: np.ndarray) -> np.ndarray:
        return means[which].T @ means[which] + np.diag(variances[which].sum(axis=0))

    unexplained = np.diag([model.unexplained for model in shares.models])
    modelled = shares.sobol.covariance + of_terms(np.arange(len(terms)))
    whole = at_positions(modelled + unexplained) + expansion.remainder
    listed, parts = shares.table.index[: max(_MOST_ROWS // len(whole), 12)], []
    for name in listed:
        j = inputs.names.index(name)
        matrices = np.stack([of_terms(terms.within([j])), of_terms(terms.involving([j]))])
        if j in shares.leading:
            matrices += shares.effects[shares.leading.index(j)].matrices
        parts.append((at_positions(matrices) / np.where(whole > 0, whole, np.inf)).clip(0, 1))
    first_order, total = np.hstack(parts)
    return pd.DataFrame(
        {
            "position": np.tile(np.asarray(expansion.positions), len(listed)),
            "input": np.repeat(listed, len(whole)),
            "first_order": first_order,
            "total": total,
            "variance": np.tile(whole, len(listed)),
        }
    )
