"""Points that tell the most: those where the emulator is unsure, and far moves of a few inputs."""

import numpy as np
import pandas as pd

from vitalfew.gp.sampling.assessment import Assessment
from vitalfew.gp.sampling.optimal import Belief, optimised
from vitalfew.gp.sampling.response import Response
from vitalfew.gp.sampling.runs import Kind
from vitalfew.inputs.space import Space

_CONTEST = 8  # random candidates for each new point
_MOST_CELLS = 10_000_000  # candidates x inputs
_MOST_OPTIMISED = 600  # runs; among more, chance correlations are slight
_FAIR_FIT = 0.8  # the R2 below which the polynomial is no guide to a design
_FAR = 0.3  # of an input's range, in quantiles
_TELLING = 4.0  # standard errors by which an input must set the failed runs apart
_NEIGHBOURS = 5
_SPREAD_OUT: tuple[Kind, ...] = ("random", "unsure", "corner", "check")


def sharpening_points(assessment: Assessment, count: int, rng: np.random.Generator) -> pd.DataFrame:
    """Points where the emulator is unsure, then moved to where they best narrow the indices."""
    selection, runs = assessment.selection, assessment.runs
    assert selection
    risky = _inputs_that_predict_failure(assessment.response)
    points = _unsure_points(assessment, risky, count, rng).reset_index(drop=True)
    if len(runs) + count > _MOST_OPTIMISED or selection.explained < _FAIR_FIT:
        return points
    names, specs = selection.inputs.names, {spec.name: spec for spec in runs.space.inputs}
    staying = {*risky, *runs.space.tied, *(name for name in names if specs[name].levels)}
    own, is_free = Space([specs[name] for name in names]), ~np.isin(names, list(staying))
    old = runs.quantiles[names].to_numpy()[assessment.response.rows]
    moved = own.from_unit(optimised(Belief.of(selection), old, own.to_unit(points), is_free, rng))
    free = moved.columns[is_free]
    points.loc[:, free] = moved[free]
    return points


def _unsure_points(
    assessment: Assessment, risky: list[str], count: int, rng: np.random.Generator
) -> pd.DataFrame:
    """Each point is the least certain of its own few candidates, which keeps a batch spread out."""
    assert assessment.selection
    space = assessment.runs.space
    contest = int(np.clip(_MOST_CELLS // (count * len(space.inputs)), 1, _CONTEST))
    candidates = space.draw(count * contest, rng)
    sds = assessment.selection.emulator.predict(candidates, return_std=True)[1]
    worth = np.sum(sds.reshape(len(sds), -1) ** 2, axis=1)
    worth *= _chance_to_run(assessment.response, risky, candidates) ** 4
    winners = worth.reshape(count, contest).argmax(axis=1)
    return candidates.iloc[winners + contest * np.arange(count)]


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


def _inputs_that_predict_failure(response: Response) -> list[str]:
    rows = response.runs.rows_of(*_SPREAD_OUT)
    ran = np.isin(rows, response.rows)
    if ran.all() or len(rows) < _NEIGHBOURS:
        return []
    tried = response.runs.quantiles.to_numpy()[rows]
    shapes = np.array([tried, np.abs(tried - 0.5)])  # failure at one end, or at both
    error = np.sqrt(len(rows) * ran.var() * shapes.var(axis=1))
    is_telling = np.any(np.abs((ran - ran.mean()) @ shapes) > _TELLING * error + 1e-9, axis=0)
    return response.runs.points.columns[is_telling].tolist()


def _chance_to_run(response: Response, risky: list[str], points: pd.DataFrame) -> np.ndarray:
    """The share of successes among the nearest runs, in the inputs that predict failure."""
    if not risky:
        return np.ones(len(points))
    from scipy.spatial import KDTree  # slow to import, and most studies never get here

    runs, rows = response.runs, response.runs.rows_of(*_SPREAD_OUT)
    places = runs.space.to_unit(points)[:, runs.points.columns.get_indexer(pd.Index(risky))]
    _, nearest = KDTree(runs.quantiles[risky].to_numpy()[rows]).query(places, _NEIGHBOURS)
    return np.isin(rows, response.rows)[nearest].mean(axis=1)
