"""Points that tell the most: those where the emulator is unsure, and far moves of a few inputs."""

import numpy as np
import pandas as pd

from vitalfew.gp.sampling.assessment import Assessment
from vitalfew.gp.sampling.response import Response
from vitalfew.inputs.space import Space

_CONTEST = 8  # random candidates for each new point
_MOST_CELLS = 10_000_000  # candidates x inputs
_AT_AN_END = 0.5  # the chance that a candidate has a selected input there
_FAR = 0.3  # of an input's range, in quantiles
_TELLING = 4.0  # standard errors by which an input must set the failed runs apart
_NEIGHBOURS = 5


def unsure_points(assessment: Assessment, count: int, rng: np.random.Generator) -> pd.DataFrame:
    """Each point is the least certain of its own few candidates, which keeps a batch spread out."""
    assert assessment.selection
    space = assessment.runs.space
    contest = int(np.clip(_MOST_CELLS // (count * len(space.inputs)), 1, _CONTEST))
    candidates = space.draw(count * contest, rng)
    free = [name for name in assessment.selected if name not in space.tied]
    ends = space.extremes(candidates, free, rng)
    for name in free:
        candidates[name] = candidates[name].mask(rng.random(len(ends)) < _AT_AN_END, ends[name])
    sds = assessment.selection.emulator.predict(candidates, return_std=True)[1]
    worth = np.sum(sds.reshape(len(sds), -1) ** 2, axis=1)
    worth *= _chance_to_run(assessment.response, candidates) ** 4
    return candidates.iloc[
        worth.reshape(count, contest).argmax(axis=1) + contest * np.arange(count)
    ]


def far_moves(
    space: Space, base: pd.DataFrame, sets: list[list[str]], rng: np.random.Generator
) -> pd.DataFrame:
    """A copy of the one point for each set, with the set's inputs moved.

    They go 0.3 to 0.7 of their range, wrapping round, and tied ones are redrawn.
    """
    quantiles = space.to_unit(base)
    far = space.from_unit((quantiles + rng.uniform(_FAR, 1 - _FAR, quantiles.shape)) % 1)
    tied, copies = set(space.tied), np.zeros(len(sets), dtype=int)
    is_moved = np.array([base.columns.isin(set(names) - tied) for names in sets])
    points = base.iloc[copies].reset_index(drop=True)
    points = points.mask(is_moved, far.iloc[copies].reset_index(drop=True))
    for row, names in enumerate(sets):
        if moving := [name for name in names if name in tied]:
            points.loc[[row], moving] = space.redraw(points.loc[[row]], moving, rng)[moving]
    return points


def _chance_to_run(response: Response, points: pd.DataFrame) -> np.ndarray:
    """The share of successes among the nearest runs, in the inputs that predict failure."""
    runs = response.runs
    rows = runs.rows_of("random", "unsure", "corner", "check")
    ran = np.isin(rows, response.rows)
    if ran.all() or len(rows) < _NEIGHBOURS:
        return np.ones(len(points))
    tried = runs.quantiles.to_numpy()[rows]
    shapes = np.array([tried, np.abs(tried - 0.5)])  # failure at one end, or at both
    error = np.sqrt(len(rows) * ran.var() * shapes.var(axis=1))
    is_telling = np.any(np.abs((ran - ran.mean()) @ shapes) > _TELLING * error + 1e-9, axis=0)
    if not is_telling.any():
        return np.ones(len(points))
    from scipy.spatial import KDTree  # slow to import, and most studies never get here

    tree = KDTree(tried[:, is_telling])
    return ran[tree.query(runs.space.to_unit(points)[:, is_telling], _NEIGHBOURS)[1]].mean(axis=1)
