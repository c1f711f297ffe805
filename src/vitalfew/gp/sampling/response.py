"""What the runs say of one response without any model: its variance, noise and pairs' changes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from vitalfew.core.dataset import Dataset, Sample
from vitalfew.core.series import Series
from vitalfew.gp.sampling.bounds import CONFIDENCE, Bounds, mean_bounds, ratio
from vitalfew.gp.sampling.runs import Kind, Runs, Step

MOST_PLANNED_APART = 4  # responses; more are planned for together
POOLED = ""  # the name of all responses as one series
_COARSE = 0.9  # distinct values per random run


@dataclass(frozen=True)
class Response:
    """Variances and squares (see `bounds`) are in the response's units."""

    runs: Runs
    name: str
    data: Dataset
    members: Sequence[Response] = ()  # of a pooled one

    @cached_property
    def y(self) -> np.ndarray:
        """(runs, positions), where a number has one position. NaN where a run failed."""
        return self.data.values(self.name).reshape(len(self.runs), -1)

    @cached_property
    def rows(self) -> np.ndarray:
        """The runs that gave a value."""
        return np.flatnonzero(self.data.answered(self.name))

    def sample(self, rows: np.ndarray) -> Sample:
        """Of some of the runs that gave a value, in their order."""
        data, name = self.data, self.name
        if series := data.series.get(name):
            part = {name: replace(series, values=series.values[rows])}
            return Dataset(data.inputs.iloc[rows], pd.DataFrame(), series=part).sample(name)
        return Dataset(data.inputs.iloc[rows], data.responses[[name]].iloc[rows]).sample(name)

    @cached_property
    def random_rows(self) -> np.ndarray:
        return np.intersect1d(self.runs.rows_of("random"), self.rows)

    @cached_property
    def representative_rows(self) -> np.ndarray:
        """The runs whose points follow the inputs' distribution."""
        return np.intersect1d(self.runs.rows_of("random", "check", "group"), self.rows)

    @cached_property
    def squares(self) -> np.ndarray:
        """Of each run with its base. NaN if either failed."""
        return np.sum((self.y - self.y[self.runs.bases]) ** 2, axis=1) / 2

    def pairs(self, *kinds: Kind) -> np.ndarray:
        """The runs of these kinds that gave a value, as did their bases."""
        return self.complete(self.runs.rows_of(*kinds))

    def complete(self, rows: np.ndarray) -> np.ndarray:
        return rows[~np.isnan(self.squares[rows])]

    def own_steps(self, kind: Kind) -> list[Step]:
        """Those that were planned for this response, with its own selection."""
        steps = [step for step in self.runs.steps if step.kind == kind]
        return [step for step in steps if self.name in (step.responses or [POOLED])]

    @cached_property
    def variance(self) -> float:
        """Of the random runs, or of all runs if the random ones agree."""
        for rows in (self.random_rows, self.rows):
            if variance := self.variance_bounds(0.5, rows).estimate:
                return variance
        return 0.0

    def variance_bounds(self, risk: float, rows: np.ndarray | None = None) -> Bounds:
        y = self.y[self.random_rows if rows is None else rows]
        if len(y) < 2:
            return Bounds(0, 0, 0)
        y = y - y[0]  # so that equal values give exactly 0
        return mean_bounds(np.sum((y - y.mean(axis=0)) ** 2, axis=1) * len(y) / (len(y) - 1), risk)

    @cached_property
    def smallest_square(self) -> float:
        """That of the least possible change, if values recur as those of a count do. Else 0."""
        values = np.unique(self.y[self.rows], axis=0)
        n_distinct = len(np.unique(self.y[self.random_rows], axis=0))
        if len(values) < 2 or n_distinct > _COARSE * len(self.random_rows):
            return 0.0
        return float(np.sum(np.diff(values, axis=0) ** 2, axis=1).min() / 2)

    @cached_property
    def repeats(self) -> np.ndarray:
        return self.pairs("anchor", "repeat")

    @property
    def largest_noise(self) -> float:
        """The largest square of any run that was made again."""
        return float(self.squares[self.repeats].max(initial=0))

    def noise_bounds(self, risk: float) -> Bounds:
        """The noise variance. Anchors were chosen for being odd, so they can only rule it out."""
        if len(self.repeats) and not self.largest_noise:
            return Bounds(0, 0, 0)
        squares = self.squares[self.pairs("repeat")]
        return mean_bounds(squares, risk, possible=self.largest_noise)

    @property
    def noise(self) -> float | None:
        """The noise variance, if it has been measured."""
        bounds = self.noise_bounds(0.5)
        return bounds.estimate if np.isfinite(bounds.high) else None

    @property
    def noise_share(self) -> Bounds | None:
        """With a two-sided interval, if it has been measured."""
        risk = (1 - CONFIDENCE) / 2
        is_measured = self.noise is not None and self.variance > 0
        return ratio(self.noise_bounds(risk), self.variance_bounds(risk)) if is_measured else None


def responses_of(runs: Runs) -> list[Response]:
    return [Response(runs, name, runs.data) for name in runs.data.response_names]


def pooled(responses: list[Response]) -> Response:
    """All as one series, in which each has the variance 1 and its mean where it lacks a value."""
    runs = responses[0].runs
    varying = [each for each in responses if each.variance] or responses[:1]
    values = np.hstack(
        [
            (each.y - each.y[each.rows].sum(axis=0) / max(len(each.rows), 1))
            / np.sqrt(each.variance or 1)
            for each in varying
        ]
    )
    values = np.where(np.isnan(values).all(axis=1, keepdims=True), np.nan, np.nan_to_num(values))
    series = {POOLED: Series(values, np.arange(values.shape[1]))}
    data = Dataset(runs.data.inputs, pd.DataFrame(), series=series)
    return Response(runs, POOLED, data, varying)
