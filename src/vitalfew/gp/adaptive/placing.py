"""Where new runs go."""

import numpy as np
import pandas as pd

from vitalfew.gp.adaptive.readings import Readings
from vitalfew.gp.selection import Selection
from vitalfew.inputs.space import Space

_CONTEST = 8  # random candidates for each new point
_FAR = 0.3  # of an input's range, in quantiles
_TELLING = 4.0  # standard errors by which an input must set the failed runs apart
_NEIGHBOURS = 5


def with_values(points: pd.DataFrame, source: pd.DataFrame, moved: list[list[str]]) -> pd.DataFrame:
    """Each point with its `moved` inputs taken from the same row of `source`, the rest exact."""
    points = points.reset_index(drop=True)
    mask = np.array([points.columns.isin(names) for names in moved]).reshape(points.shape)
    return points.mask(mask, source.reset_index(drop=True))


def far_from(space: Space, points: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Every input moved by 0.3 to 0.7 of its range, wrapping round. A level always changes."""
    unit = space.to_unit(points)
    return space.from_unit((unit + rng.uniform(_FAR, 1 - _FAR, unit.shape)) % 1)


def towards(
    space: Space, base: pd.DataFrame, partner: pd.DataFrame, rng: np.random.Generator
) -> pd.DataFrame:
    """One point far from the base, with the partner's values where those are far enough.

    The partner's values are known to run, and to change the response.
    """
    is_far = np.abs(space.to_unit(base) - space.to_unit(partner))[0] >= _FAR
    return with_values(far_from(space, base, rng), partner, [list(base.columns[is_far])])


def unsure_points(
    fit: Selection, readings: Readings, count: int, rng: np.random.Generator
) -> pd.DataFrame:
    """Each point is the least certain of its own few candidates, which keeps a batch spread out."""
    space = readings.ledger.space
    unit = rng.random((count * _CONTEST, len(space.inputs)))
    candidates = space.from_unit(unit)
    worth = fit.predict(candidates)[1] * _chance_to_run(readings, unit) ** 2
    winners = worth.reshape(count, _CONTEST).argmax(axis=1) + _CONTEST * np.arange(count)
    return candidates.iloc[winners]


def _chance_to_run(readings: Readings, unit: np.ndarray) -> np.ndarray:
    """The share of successes among the nearest runs, in the inputs that predict failure."""
    ledger = readings.ledger
    rows = ledger.rows_of("random", "unsure", "probe", "check")[:1000]
    ran, tried = ~np.isnan(readings.y[rows]), ledger.space.to_unit(ledger.points.iloc[rows])
    shapes = np.array([tried, np.abs(tried - 0.5)])  # failure at one end, or at both
    contrast = (ran - ran.mean()) @ shapes
    error = np.sqrt(len(rows) * ran.var() * shapes.var(axis=1))
    telling = np.flatnonzero((np.abs(contrast) > _TELLING * error + 1e-9).any(axis=0))
    if len(telling) == 0:
        return np.ones(len(unit))
    from scipy.spatial import KDTree  # slow to import, and most studies never get here

    _, nearest = KDTree(tried[:, telling]).query(unit[:, telling], _NEIGHBOURS)
    return ran[nearest].mean(axis=1)
