"""Signs that a selected column of a table is not what it was taken for."""

import numpy as np

from vitalfew.gp.model.kernel import Kernel
from vitalfew.gp.model.problem import Problem
from vitalfew.gp.model.rows import RowStructure
from vitalfew.gp.model.shrinkage import Shrinkage
from vitalfew.gp.selection.outcome import Selection

_ALMOST_EXACTLY = 0.97  # left-out R2
_MOST_CHECKED = 2
_CHECKED_ROWS = 200
_HOPELESS = 0.4  # left-out error
_CODE_LEVELS = (6, 300)
_UNORDERED = 0.6  # von Neumann's ratio of the levels' means: 0 for a smooth curve, 1 for no order


def likely_outputs(selection: Selection) -> list[str]:
    """Leading selected columns that the other columns predict almost exactly."""
    inputs = selection.inputs.at(np.arange(min(selection.inputs.n_rows, _CHECKED_ROWS)))
    twins = [inputs.names.index(name) for name in selection.stand_ins]
    found = []
    for j in selection.chosen[:_MOST_CHECKED]:
        values, expected = inputs.values[j], np.ones(len(inputs))
        expected[[j, *twins]] = 0
        is_numeric = j not in inputs.levels and not np.isnan(values).any()
        if not (is_numeric and expected.any() and len(np.unique(values)) > 10):
            continue
        # What many columns predict is correlated with at least one of them.
        strongest = inputs.overlaps(j, np.flatnonzero(expected).tolist()).max()
        if strongest * inputs.n_rows < 2 * np.log(100 * len(inputs)):
            continue
        problem = Problem(inputs, values, RowStructure(inputs.n_rows)).on_plain_scale()
        model = Shrinkage(problem, problem.fit(Kernel.empty()), expected)
        for number in range(3):
            model.refine(problem.scales.apply(0, values), 0, with_pairs=number > 0)
            if model.left_out_error > _HOPELESS:
                break
        if 1 - model.left_out_error > _ALMOST_EXACTLY:
            found.append(inputs.names[j])
    return found


def likely_codes(selection: Selection) -> list[str]:
    """Selected whole numbers whose neighbouring values have unrelated effects."""
    inputs, found = selection.inputs, []
    y = selection.components[0].model.y
    for j in set(selection.chosen) - set(inputs.levels):
        is_present = ~np.isnan(inputs.values[j])
        levels, codes, counts = np.unique(
            inputs.values[j, is_present], return_inverse=True, return_counts=True
        )
        if _CODE_LEVELS[0] <= len(levels) <= min(_CODE_LEVELS[1], len(y) / 4) and not any(
            levels % 1
        ):
            means = np.bincount(codes, y[is_present]) / counts
            if np.mean(np.diff(means) ** 2) > 2 * _UNORDERED * means.var():
                found.append(inputs.names[j])
    return sorted(found)
