"""A model of some of a study's runs, and how well it predicts each run."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vitalfew.gp.sampling.response import Response
from vitalfew.gp.selection.select import Selection

_MEDIAN = 0.455  # of a chi-square with one degree of freedom


@dataclass(frozen=True)
class Fit:
    """Errors are squared, and summed over a series' positions. They need a `selection`."""

    response: Response
    rows: np.ndarray  # the runs of the selection's sample
    selection: Selection | None  # none where the runs are too few, or all gave one value

    @cached_property
    def errors(self) -> np.ndarray:
        """Of every run, when it is predicted without it. NaN where it failed."""
        assert self.selection
        y, unseen = self.response.y, np.setdiff1d(self.response.rows, self.rows)
        predicted = np.full(y.shape, np.nan)
        predicted[self.rows] = self.selection.left_out_predictions.reshape(-1, y.shape[1])
        if len(unseen):
            at_unseen = self.selection.emulator.predict(self.response.runs.points.iloc[unseen])
            predicted[unseen] = at_unseen.reshape(-1, y.shape[1])
        return np.sum((y - predicted) ** 2, axis=1)

    @property
    def typical_error(self) -> float:
        """The mean error of random runs, were there no outliers among them."""
        errors = self.errors[self.response.random_rows]
        return float(np.median(errors)) / _MEDIAN if len(errors) else 0.0

    @property
    def expected_error(self) -> float:
        """On new runs that are placed like the model's own."""
        assert self.selection
        return float((1 - self.selection.explained) * self.response.y[self.rows].var(axis=0).sum())

    @property
    def optimism(self) -> float:
        """The factor by which new runs' errors exceed the left-out ones."""
        return max(self.expected_error / float(self.errors[self.rows].mean() + 1e-300), 1)

    @property
    def explained(self) -> float:
        """The R2 on new random runs. Runs that were placed otherwise would distort it."""
        rows = self.response.representative_rows
        rows = rows if self.response.variance_bounds(0.5, rows).estimate else self.rows
        variance = self.response.y[rows].var(axis=0).sum()
        return float(1 - self.optimism * self.errors[rows].mean() / variance)
