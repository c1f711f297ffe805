"""Quickly varying surfaces in two or three inputs: rows that lie close have like residuals."""

from collections.abc import Sequence

import numpy as np

from vitalfew.gp.model.inputs import Inputs
from vitalfew.gp.model.regression import Residuals

_WAVE_WEIGHTS = np.exp(-0.5 * (np.arange(1, 9, dtype=np.float32) / 5) ** 2)
_PAIR_WORK = 12_000_000  # pairs x rows
_TRIPLE_WORK = 4_000_000  # triples
_TRIPLE_ROWS, _NEIGHBOURS = 500, 8
_REACH = 0.25  # of an input's ranks


def oscillating_pairs(
    inputs: Inputs, fit: Residuals, active: Sequence[int], statistics: np.ndarray, most: int
) -> list[list[int]]:
    """The pairs whose products of waves match the residuals best.

    `statistics` ranks the inputs outside the fit, and is minus infinity for those to leave alone.
    In a large table, only the active inputs and the best of the rest are paired with all others.
    """
    active = [j for j in active if j not in inputs.levels]
    numeric = active + _ranked_numeric(inputs, statistics)
    n_inputs, n_rows, n_terms = len(numeric), len(fit.alpha), len(_WAVE_WEIGHTS)
    n_leading = min(n_inputs, _PAIR_WORK // max(n_inputs * n_rows, 1))
    if n_inputs == len(active) or n_leading < 2:
        return []
    terms = inputs.of_ranks(numeric, n_terms) * np.sqrt(_WAVE_WEIGHTS)[:, None]
    sums = (terms[:n_leading] * _tame_residuals(fit)).reshape(-1, n_rows) @ terms.reshape(
        -1, n_rows
    ).T
    sums = sums.reshape(n_leading, n_terms, n_inputs, n_terms)
    scores = np.triu(np.einsum("iajb,iajb->ij", sums, sums), 1)
    scores[:, : len(active)] = 0
    best = np.argsort(-scores, axis=None)[: min(most, np.count_nonzero(scores))]
    return [[numeric[position // n_inputs], numeric[position % n_inputs]] for position in best]


def oscillating_triples(inputs: Inputs, fit: Residuals, statistics: np.ndarray) -> list[list[int]]:
    """A triple that stands out, if any: neighbours in one input are weighed by every other two."""
    numeric = _ranked_numeric(inputs, statistics)
    if len(numeric) < 3:
        return []
    ranks = inputs.of_ranks(numeric, 1)[:, 0].T / np.float32(np.sqrt(12))
    residuals = _tame_residuals(fit)
    for anchor in range(min(len(numeric), _TRIPLE_WORK // len(numeric) ** 2)):
        order = np.argsort(ranks[:_TRIPLE_ROWS, anchor])
        left = np.concatenate([order[:-lag] for lag in range(1, _NEIGHBOURS + 1)])
        right = np.concatenate([order[lag:] for lag in range(1, _NEIGHBOURS + 1)])
        close = np.maximum(_REACH - np.abs(ranks[left] - ranks[right]), 0)
        close[:, anchor] = 0
        scores = np.triu((close.T * (residuals[left] * residuals[right])) @ close, 1)
        if scores.max() > 6 * np.sqrt(2 * np.mean(scores**2)):
            return [[numeric[k] for k in (anchor, *divmod(int(scores.argmax()), len(numeric)))]]
    return []


def _ranked_numeric(inputs: Inputs, statistics: np.ndarray) -> list[int]:
    ranked = np.argsort(-statistics, kind="stable")[: np.isfinite(statistics).sum()]
    return [int(j) for j in ranked if j not in inputs.levels]


def _tame_residuals(fit: Residuals) -> np.ndarray:
    return np.clip(fit.alpha / fit.alpha.std(), -2, 2).astype(np.float32)
