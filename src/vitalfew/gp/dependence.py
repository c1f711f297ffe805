"""Inputs that move together in a table."""

from itertools import combinations

import numpy as np
import pandas as pd

from vitalfew.gp.selection import Selection

STAND_IN_CORRELATION = 0.95
_HARMLESS_CORRELATION = 0.2


def dependent_pair(selection: Selection) -> tuple[str, str] | None:
    """The two selected inputs that depend on each other most, if Sobol indices would mislead."""
    inputs, active = selection.problem.inputs, selection.verdict.fit.kernel.active
    n_rows, pairs = len(selection.problem.y), list(combinations(active, 2))
    spans = {j: inputs.span(j, 2) for j in active}
    strongest, found = _HARMLESS_CORRELATION**2, None
    for j, k in pairs:
        squares = (spans[j] @ spans[k].T) ** 2
        # Among independent inputs, n_rows x the sum is chi-square (Laurent and Massart's bound).
        surprise = np.log(20 * len(pairs))
        by_chance = squares.size + 2 * np.sqrt(squares.size * surprise) + 2 * surprise
        strength = squares.sum() - squares.size / n_rows
        if n_rows * squares.sum() > by_chance and strength > strongest:
            strongest, found = strength, (inputs.names[j], inputs.names[k])
    return found


def stand_ins(selection: Selection) -> pd.DataFrame:
    """Unselected inputs that nearly repeat a selected one, the closest first."""
    inputs, fit = selection.problem.inputs, selection.verdict.fit
    outside, rows = selection.problem.outside(fit), []
    # In a few rows, unrelated inputs can agree closely by chance.
    by_chance = 1 - (20 * len(inputs)) ** (-2 / max(len(selection.problem.y) - 2, 1))
    for j in fit.kernel.active:
        overlaps = inputs.overlaps(j, outside)
        for position in np.flatnonzero(overlaps > max(STAND_IN_CORRELATION**2, by_chance) - 1e-5):
            correlation = min(float(np.sqrt(overlaps[position])), 1.0)
            rows.append([inputs.names[outside[position]], inputs.names[j], correlation])
    table = pd.DataFrame(rows, columns=["input", "stands_in_for", "correlation"])
    return table.sort_values("correlation", ascending=False).drop_duplicates("input")
