"""Fractional factorial designs, in which an input's column equals an interaction of others.

The fit can then explain a main effect away. As is usual for such designs, main effects go first.
"""

from collections.abc import Iterable, Sequence
from functools import cache, partial

import numpy as np
from scipy.special import fdtrc

from vitalfew.gp.inputs import Inputs

_MOST_LEVELS = 5
_ROUNDING = 1e-5  # the terms have single precision
_AS_GOOD = 1.5  # times the variance that a fit with interactions leaves
_SKEW = 10.0  # rows squared x the squared correlation that a few missing runs may cause


def aliased_with(inputs: Inputs, which: Sequence[int], others: Sequence[int]) -> list[int]:
    """Those of `which` that the others fix, though they are orthogonal to each of them."""
    if len(others) < 2 or any(len(np.unique(inputs.values[k])) > _MOST_LEVELS for k in others):
        return []
    values, n_rows = inputs.values[list(others)], inputs.values.shape[1]
    _, firsts, cells = np.unique(values, axis=1, return_index=True, return_inverse=True)
    return [
        j
        for j in which
        if np.array_equal(inputs.values[j], inputs.values[j, firsts[cells.ravel()]])
        and len(np.unique(inputs.values[j])) <= _MOST_LEVELS
        and inputs.overlaps(j, others).max() < _SKEW / n_rows**2
    ]


def main_effects_first(
    inputs: Inputs, y: np.ndarray, active: Sequence[int], aliases: Sequence[int], rate: float
) -> list[int]:
    """The inputs that F-tests of main effects alone select, if these add an aliased one."""
    misfit = cache(partial(_misfit, inputs, y))

    def p_value(j: int, model: frozenset[int]) -> float:
        (before, freedom), (after, left) = misfit(model - {j}), misfit(model | {j})
        if not 0 < left < freedom or before - after < _ROUNDING * len(y) * y.var():
            return 1.0
        ratio = (before - after) / (freedom - left) / (max(after, 1e-300) / left)
        return float(fdtrc(freedom - left, left, ratio))

    model, level = frozenset(active), rate / len(inputs)
    candidates = set(aliases)
    while untried := candidates - model:
        p, best = min((p_value(j, model), j) for j in untried)
        if p > level:
            break
        model |= {best}
    if not candidates & model:
        return []
    return sorted(j for j in model if j in candidates or p_value(j, model) <= level)


def main_effects_suffice(
    inputs: Inputs, y: np.ndarray, active: Sequence[int], outside: Sequence[int], unexplained: float
) -> bool:
    """Whether what a fit took for interactions may all be main effects, if too weak to select."""
    squares, freedom = _misfit(inputs, y, [*active, *aliased_with(inputs, outside, active)])
    return not freedom or squares / freedom < _AS_GOOD * max(unexplained, _ROUNDING) * y.var()


def _misfit(inputs: Inputs, y: np.ndarray, included: Iterable[int]) -> tuple[float, int]:
    """The residual sum of squares of these main effects, and its degrees of freedom."""
    terms = np.vstack([np.ones(len(y)), *(inputs.span(j, _MOST_LEVELS) for j in included)]).T
    coefficients, _, rank, _ = np.linalg.lstsq(terms, y, rcond=_ROUNDING)
    return float(np.sum((y - terms @ coefficients) ** 2)), len(y) - int(rank)
