"""Inputs that act only together, which no test of single inputs can see."""

from collections.abc import Sequence

import numpy as np

from vitalfew.gp.model.inputs import Inputs
from vitalfew.gp.model.regression import Residuals

ALL_PAIRS_UP_TO = 1000  # inputs; beyond that a shortlist is paired with all the others
_SHORTLIST = 200
_TRIPLE_WORK = 400_000_000  # triples x rows


def best_pair(inputs: Inputs, fit: Residuals, which: Sequence[int]) -> tuple[list[int], float]:
    """The pair whose product best matches the residuals, and minus the log of its p-value.

    The p-value allows for all the products that were tried.
    """
    if len(which) < 2:
        return [], 0.0
    blocks = [inputs.test_functions(j, 2)[:4] for j in which if j in inputs.levels]
    numeric = [j for j in which if j not in inputs.levels]
    owners = np.repeat(
        [j for j in which if j in inputs.levels] + numeric,
        [len(block) for block in blocks] + [2] * len(numeric),
    )
    terms = np.vstack([*blocks, inputs.of_ranks(numeric, 2).reshape(-1, len(fit.alpha))])
    alpha = (fit.alpha / np.abs(fit.alpha).max()).astype(np.float32)
    squares = terms**2

    leading = np.arange(len(terms))
    if len(which) > ALL_PAIRS_UP_TO:
        shortlist = np.argsort(-dispersion_effects(inputs, fit, which), kind="stable")[:_SHORTLIST]
        leading = np.flatnonzero(np.isin(owners, shortlist))

    # Each sum is scaled by its own terms, so long-tailed residuals cannot inflate it.
    scores = ((terms[leading] * alpha) @ terms.T) ** 2
    scores /= (squares[leading] * alpha**2) @ squares.T + 1e-12
    scores[owners[leading, None] == owners] = 0
    row, column = np.unravel_index(scores.argmax(), scores.shape)
    # The normal tail of the score, sharpened as a correlation's is by few rows.
    n_rows = len(alpha)
    square = -(n_rows - 1) * np.log1p(-min(scores[row, column] / n_rows, 0.999))
    log_tail = -0.5 * square - 0.5 * np.log1p(np.pi * square / 2)
    tried = len(terms) * min(len(leading), len(terms) / 2)
    return [int(owners[leading[row]]), int(owners[column])], float(-log_tail - np.log(tried))


def best_triple(inputs: Inputs, fit: Residuals, anchors: Sequence[int]) -> list[int]:
    """An anchor and two more inputs whose product matches the residuals beyond chance, if any."""
    numeric = [j for j in range(len(inputs)) if j not in inputs.levels]
    affordable = _TRIPLE_WORK // max(len(numeric) ** 2 * len(fit.alpha), 1)
    anchors = [j for j in anchors if j not in inputs.levels][:affordable]
    if not anchors or len(numeric) < 3:
        return []
    lines = inputs.of_ranks(numeric, 1)[:, 0]
    best, to_beat = list[int](), 2 * np.log(len(anchors) * len(numeric) ** 2) - 3
    for anchor in anchors:
        weights = inputs.test_functions(anchor, 1)[0] * fit.alpha.astype(np.float32)
        scores = np.triu((lines * weights) @ lines.T, 1) ** 2
        scores /= (lines**2 * weights**2) @ (lines**2).T + 1e-12
        if scores.max() > to_beat:
            pair = np.unravel_index(scores.argmax(), scores.shape)
            best, to_beat = [anchor, *(numeric[k] for k in pair)], scores.max()
    return best


def dispersion_effects(inputs: Inputs, fit: Residuals, which: Sequence[int]) -> np.ndarray:
    """For every input, a rough log Bayes factor for its changing the size of the residuals.

    Inputs that act only together do so, however many they are.
    """
    sizes = np.abs(fit.alpha) / np.sqrt(fit.precisions)
    sizes = np.minimum(sizes, np.quantile(sizes, 0.95))
    sizes = ((sizes - sizes.mean()) / (sizes.std() + 1e-12)).astype(np.float32)
    statistics = np.full(len(inputs), -np.inf)
    for batch, terms in inputs.batches(which, 64):
        scores = (terms @ sizes) ** 2 / (np.einsum("ijk,ijk->ij", terms, terms) + 1e-3)
        statistics[batch] = np.max(scores / 2 - np.where(np.arange(terms.shape[1]) == 1, 1, 4), 1)
    return statistics
