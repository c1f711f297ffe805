"""Which inputs predict that a run fails."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from vitalfew.core.errors import listing

_SHUFFLES = 499
_FALSE_ALARM_RATE = 0.05
_CUTS = np.linspace(0.05, 0.95, 19)
_MOST_ROWS = 500  # of the failed runs, and of the others; more would add time and little power


@dataclass(frozen=True)
class FailedRuns:
    """The rows of a table that lack a response."""

    count: int
    rows: int  # all of them, failed or not
    codes: list[str]  # the numbers that were taken to mean a failure
    predictors: dict[str, str]  # input -> where the failures gather, such as "above 0.9"

    def describe(self) -> str:
        text = f"{self.count:,} of {self.rows:,} rows have no response"
        if self.codes:
            text += (
                f": {listing(self.codes)} is taken as the code of a failed run "
                "(if it is a real value, say so with --not-failure-code or `not_failure_codes`)"
            )
        regions = listing(f"{name} {where}" for name, where in self.predictors.items())
        cause = f"Failures gather at {regions}" if regions else "No single input predicts failure"
        return f"{text}. The answer rests on the other rows. {cause}."


def failed_runs(
    points: pd.DataFrame, failed: np.ndarray, codes: Collection[float]
) -> FailedRuns | None:
    if not failed.any():
        return None
    found = failure_predictors(points, failed)
    predictors = dict(zip(found["input"], found["where"], strict=True))
    shown = [f"{code:.10g}" for code in sorted(codes)]
    return FailedRuns(int(failed.sum()), len(failed), shown, predictors)


def failure_predictors(points: pd.DataFrame, failed: np.ndarray) -> pd.DataFrame:
    """For each input that predicts failure, the region where failures gather most.

    A region is one side of a cut, both ends of the range, a band, or a level. Its excess of
    failures must beat the best region of any input when the failures are shuffled.
    """
    columns = ["input", "where", "runs there", "failed there", "failed elsewhere"]
    if failed.all() or not failed.any():
        return pd.DataFrame(columns=columns)
    rng = np.random.default_rng(0)
    rows = np.concatenate(
        [rng.permutation(np.flatnonzero(kind))[:_MOST_ROWS] for kind in (failed, ~failed)]
    )
    shuffled = rng.permuted(np.tile(failed[rows], (_SHUFFLES, 1)), axis=1)
    outcomes = np.vstack([failed[rows], shuffled]).T.astype(np.float32)
    outcomes -= outcomes.mean(axis=0)
    best, by_chance = [], np.zeros(_SHUFFLES)
    for name, column in points.items():
        regions = _regions(column)
        member = np.array([inside[rows] for inside in regions.values()], dtype=np.float32)
        if len(member) == 0:
            continue
        size = member.sum(axis=1, keepdims=True).clip(0.5, len(rows) - 0.5)
        excess = (member @ outcomes / np.sqrt(size * (1 - size / len(rows)))).round(4)
        by_chance = np.maximum(by_chance, excess[:, 1:].max(axis=0))
        where, inside = list(regions.items())[excess[:, 0].argmax()]
        best.append((excess[:, 0].max(), name, where, inside))
    threshold = np.quantile(by_chance, 1 - _FALSE_ALARM_RATE, method="higher")
    found = [
        (name, where, inside.sum(), f"{failed[inside].mean():.0%}", f"{failed[~inside].mean():.0%}")
        for excess, name, where, inside in sorted(best, key=lambda entry: -entry[0])
        if excess > threshold + 1e-3  # ties, which single floats blur, do not count
    ]
    return pd.DataFrame(found, columns=columns)


def _regions(column: pd.Series) -> dict[str, np.ndarray]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return {f"at {level}": (column == level).to_numpy() for level in column.cat.categories}
    values = column.to_numpy(dtype=float)
    if np.isnan(values).all():
        return {}
    cuts = np.nanquantile(values, _CUTS)
    regions = {f"above {cut:.3g}": values > cut for cut in cuts}
    regions |= {f"below {cut:.3g}": values < cut for cut in cuts}
    for low, high in zip(cuts[:5], cuts[::-1], strict=False):
        regions[f"below {low:.3g} or above {high:.3g}"] = (values < low) | (values > high)
    for low, high in zip(cuts[1:-5:2], cuts[5::2], strict=False):
        regions[f"between {low:.3g} and {high:.3g}"] = (values > low) & (values < high)
    return regions
