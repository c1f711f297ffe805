"""Many inputs of like strength, each of which is lost in the effects of the others."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import blas, cholesky

from vitalfew.gp.model.inputs import Inputs
from vitalfew.gp.model.likelihood import ExactFit

_ROUNDS = 12
_ASSUMED_NOISE = 0.4  # generous, since lines and parabolas miss much of an effect
_PARABOLA_HANDICAP = 2.5


def sparse_fit(inputs: Inputs, fit: ExactFit, which: Sequence[int], penalty: float) -> list[int]:
    """The inputs whose lines and parabolas, fitted together, each gain more than the penalty."""
    numeric = [j for j in which if j not in inputs.levels]
    if len(numeric) < 2 or len(fit.y) < 12:
        return []
    terms = inputs.of_ranks(numeric, 2).reshape(-1, len(fit.y)) @ fit.whitener.T
    terms /= np.linalg.norm(terms, axis=1, keepdims=True) + 1e-9
    y = fit.whitener @ fit.y
    relevant = _relevant(terms, y / np.linalg.norm(y))[: min(len(y) // 3, 60)]
    kept = relevant[_best_subset(terms[relevant], y, penalty)]
    return list(dict.fromkeys(numeric[term // 2] for term in kept))


def _relevant(terms: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Terms by their prior variance under sparse Bayesian learning (Tipping, 2001)."""
    alive = np.arange(len(terms))
    handicaps = np.tile([1, _PARABOLA_HANDICAP], len(terms) // 2)
    variances = 1 / (len(terms) * handicaps**2)
    for _ in range(_ROUNDS):
        scaled = terms[alive] * np.sqrt(variances)[:, None]
        root = cholesky(scaled.T @ scaled + _ASSUMED_NOISE / len(y) * np.eye(len(y)), lower=True)
        white = blas.dtrsm(1.0, root, np.vstack([scaled, y]).T, lower=True)
        white, white_y = white[:, :-1], white[:, -1]
        variances *= (white_y @ white) ** 2 / (handicaps[alive] * np.sum(white**2, axis=0) + 1e-300)
        kept = variances >= 1e-5 * variances.max()
        alive, variances = alive[kept], variances[kept]
    return alive[np.argsort(-variances)]


def _best_subset(terms: np.ndarray, y: np.ndarray, penalty: float) -> list[int]:
    """Backward elimination, keeping the subset with the best likelihood after the penalty."""
    gram, scores = terms @ terms.T + 1e-6 * np.eye(len(terms)), terms @ y
    kept, best, best_worth = list(range(len(terms))), list[int](), 0.0
    while kept:
        inverse = np.linalg.inv(gram[np.ix_(kept, kept)])
        coefficients = inverse @ scores[kept]
        left = max(1 - coefficients @ scores[kept] / (y @ y), 1e-9)
        worth = -0.5 * (len(y) - len(kept)) * np.log(left) - penalty * len(kept)
        if worth > best_worth:
            best, best_worth = kept.copy(), worth
        kept.pop(int(np.argmin(coefficients**2 / inverse.diagonal())))
    return best
