"""The response as one input varies, averaged over the others (Friedman, 2001)."""

import numpy as np
import pandas as pd

from vitalfew.gp.indices.leading import stacked
from vitalfew.gp.indices.shares import Shares, interval
from vitalfew.gp.indices.sobol import Function
from vitalfew.gp.model.encoding import MOST_LEVELS, spread_positions

_GRID = 48
# Points over which the other inputs are averaged: for a curve, and for the width of its band.
_BACKGROUND, _BAND_BACKGROUND = 32, 4
_FOR_RARE_EVENTS = 8  # times as many for a probability
_BAND_DRAWS = 64


class Curves:
    """Of the leading inputs. A series is shown by its mean over the positions."""

    def __init__(self, shares: Shares) -> None:
        self._shares, expansion = shares, shares.selection.expansion
        self._weights, self._points = expansion.loadings.mean(axis=1), shares.population.points[0]
        link = shares.models[0].surface.link
        self.is_probability = link.is_probability and expansion.positions is None
        self._mean = stacked(shares.splits, slice(1))
        self._draws = stacked(shares.splits, slice(1 + _BAND_DRAWS))
        scores = self._mean(self._points)[..., 0]
        self._overall = expansion.centre.mean() + np.mean(scores @ self._weights)
        self._errors = self._weights @ [model.y - model.predicted for model in shares.models]

    def panel(self, j: int, most_points: int) -> pd.DataFrame:
        """The curve with its band, and some of the rows, as a figure of the kind `curves`."""
        inputs, place = self._shares.selection.inputs, self._shares.leading.index(j)
        present = np.flatnonzero(~np.isnan(inputs.values[j]))
        grid = _grid(self._shares, j, inputs.values[j, present])
        curve = self._averaged(self._mean, place, grid, _BACKGROUND)[:, 0]
        draws = self._averaged(self._draws, place, grid, _BAND_BACKGROUND)
        spread = interval(draws[:, 1:] - draws[:, :1])[:, 1:]
        if self.is_probability:
            values = self._shares.models[0].y
            low, high = (curve + spread.T).clip(values.min(), values.max())
        else:
            # The background is small, so the curve's level is taken from the whole population.
            curve += self._overall - np.nanmean(np.interp(self._points[place], grid, curve))
            low, high = curve + spread.T
            values = np.interp(inputs.values[j], grid, curve) + self._errors
        shown = present[spread_positions(len(present), most_points)]
        band = {"low": np.minimum(low, curve), "high": np.maximum(high, curve)}
        parts = [
            {"part": "curve", "x": grid, "y": curve, **band},
            {"part": "data", "x": inputs.values[j, shown], "y": values[shown]},
        ]
        panel = pd.concat([pd.DataFrame({"input": inputs.names[j], **part}) for part in parts])
        if j in inputs.levels:
            panel = panel[panel["x"].isin(grid)]
            panel["level"] = np.array(inputs.levels[j])[panel["x"].to_numpy(int)]
            panel["x"] = np.searchsorted(grid, panel["x"])
        return panel

    def _averaged(self, function: Function, place: int, grid: np.ndarray, count: int) -> np.ndarray:
        """(grid, columns)."""
        count *= _FOR_RARE_EVENTS if self.is_probability else 1
        points = np.tile(self._points[:, :count], len(grid))
        points[place] = grid.repeat(count)
        scores = function(points).reshape(len(grid), count, len(self._weights), -1)
        return self._weights @ scores.mean(axis=1)


def _grid(shares: Shares, j: int, values: np.ndarray) -> np.ndarray:
    levels, counts = np.unique(values, return_counts=True)
    if j in shares.selection.inputs.levels:
        return np.sort(levels[np.argsort(-counts, kind="stable")[:MOST_LEVELS]])
    if len(levels) <= 12:
        return levels
    # Halfway between even steps and quantiles, so that a skewed input is drawn finely enough.
    even = np.linspace(levels[0], levels[-1], 10 * _GRID)
    places = (np.searchsorted(levels, even) / (len(levels) - 1) + np.linspace(0, 1, len(even))) / 2
    process = shares.models[0].surface.process
    steps = [shapes.steps.ravel() for shapes in process.shapes if shapes.input == j]
    return np.unique(np.concatenate([np.interp(np.linspace(0, 1, _GRID), places, even), *steps]))
