"""The values at which discarded inputs can be fixed without making runs fail."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from vitalfew.inputs.definition import Value
from vitalfew.inputs.space import Space

_NEIGHBOUR_SHARE = 0.1  # of the runs, on either side of a value
_FEWEST_NEIGHBOURS = 2


def safe_nominal_row(
    space: Space, points: pd.DataFrame, failed: np.ndarray, predictors: Collection[str]
) -> list[Value]:
    """The nominal values, with each that lies among failed runs moved to a successful run's.

    An input is examined if it is one of the `predictors` of failure. Few failures prove nothing,
    so without predictors an input is examined if the runs next to its nominal value failed.
    """
    row = dict(zip(space.names, space.nominal_row(), strict=True))
    if failed.all() or not failed.any():
        return list(row.values())
    nominal = space.from_rows([list(row.values())]).iloc[0]
    safest = {}
    for spec in space.inputs:
        name, column = spec.name, points[spec.name]
        if spec.is_fixed or (predictors and name not in predictors):
            continue
        if not predictors and _failure_rates(column, failed, pd.Series([nominal[name]]), 1) < 1:
            continue
        reach = max(round(_NEIGHBOUR_SHARE * len(column)), _FEWEST_NEIGHBOURS)
        candidates = column[~failed].sort_values(kind="stable")
        rates = _failure_rates(column, failed, candidates, reach)
        if _failure_rates(column, failed, pd.Series([nominal[name]]), reach) > rates.min():
            best = candidates.index[rates == rates.min()]
            safest[name] = best[len(best) // 2]
    runs = sorted(set(safest.values()))
    values = dict(zip(runs, space.to_rows(points.loc[runs]), strict=True))
    places = {name: place for place, name in enumerate(row)}
    for name, run in safest.items():
        # Tied inputs are valid only together.
        for member in next((block for block in space.blocks if name in block), [name]):
            row[member] = values[run][places[member]]
    return list(row.values())


def _failure_rates(column: pd.Series, failed: np.ndarray, at: pd.Series, reach: int) -> np.ndarray:
    """Among the runs at each level, or the `reach` runs on either side of each number."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        by_level = pd.Series(failed).groupby(column.astype(str).to_numpy()).mean()
        return by_level.reindex(at.astype(str), fill_value=0).to_numpy()
    order = np.argsort(column.to_numpy(), kind="stable")
    ordered, failures = column.to_numpy()[order], np.concatenate([[0], failed[order].cumsum()])
    first, last = np.searchsorted(ordered, at, "left"), np.searchsorted(ordered, at, "right")
    # A whole number with several runs of its own needs no neighbours.
    reaches = np.where(last - first > reach, 0, reach)
    start, end = (first - reaches).clip(0), (last + reaches).clip(max=len(ordered))
    return (failures[end] - failures[start]) / (end - start)
