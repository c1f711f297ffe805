"""The polynomial's terms that only the leading inputs get: high degrees, and pairs."""

import numpy as np

from vitalfew.gp.model.encoding import MOST_DEGREE, Encoding
from vitalfew.gp.model.terms import Terms

_N_LEADING = 20  # inputs that get all degrees
_N_PAIRS = 100
_ALIASED = 0.9  # correlation


def leading_terms(encoding: Encoding, sizes: np.ndarray, with_pairs: bool) -> Terms:
    """`sizes` has each input's variance so far. Pairs go by the product of their inputs' sizes."""
    leading = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _N_PAIRS)]
    highest = np.zeros(len(sizes), dtype=int)
    highest[leading[:_N_LEADING]] = MOST_DEGREE
    terms = Terms.of_singles(encoding, highest)
    if not with_pairs:
        return terms
    pairs = np.sort(leading[np.column_stack(np.triu_indices(len(leading), 1))], axis=1)
    likeliest = np.argsort(-sizes[pairs].prod(axis=1), kind="stable")[:_N_PAIRS]
    return terms + Terms.of_pairs(encoding, pairs[likeliest])


def unaliased(extra: np.ndarray, base: np.ndarray) -> np.ndarray:
    """Marks the extra terms that a design can tell apart. Both arrays are (terms, rows).

    A main effect goes before an interaction, and of two interactions the earlier, likelier one.
    """
    overlaps = np.hstack([extra @ base.T, np.tril(extra @ extra.T, -1)])
    return np.abs(overlaps).max(axis=1) < _ALIASED * base.shape[1]
