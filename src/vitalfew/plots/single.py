"""Figures with one pair of numeric axes."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from vitalfew.core.shares import LEAST_SHARE
from vitalfew.plots import scales
from vitalfew.plots.labels import legend_names, wrapped
from vitalfew.plots.points import dot, draw_cloud, jittered
from vitalfew.plots.style import BLUE, INK, MUTED, SERIES_COLOURS, VERMILION, StyledFigure
from vitalfew.result import Figure

_HEIGHT = 3.5
_MOST_POINTS = 3000
_DECADES_FOR_LOG = 1.5  # so that a curve from 100% can be read at 1%
_MOST_NAMED_SERIES = 30  # five markers and six colours give so many a look of their own
_DASHED: dict[str, Any] = {"linestyle": (0, (4, 3)), "color": INK, "linewidth": 1.0}


def agreement(drawn: StyledFigure, figure: Figure) -> list[str]:
    axes = _add_axes(drawn, figure.x_label or "Observed", figure.y_label or "Predicted")
    drawn.set_figwidth(_HEIGHT + 0.8)
    observed, predicted = figure.data[["observed", "predicted"]].to_numpy(float).T
    outcomes = np.unique(scales.finite(observed))
    notes = []
    if len(outcomes) == 2:
        observed = jittered(observed, 0.05 * np.ptp(outcomes))
        notes.append("The two observed values are spread sideways to show the points.")
    ends = scales.padded_range([observed, predicted])
    axes.set(xlim=ends, ylim=ends)
    notes += draw_cloud(axes, observed, predicted, BLUE, _MOST_POINTS)
    axes.plot(ends, ends, label="Equal values", **_DASHED)
    return notes


def cp(drawn: StyledFigure, figure: Figure) -> list[str]:
    x_label = figure.x_label or "Coefficients in the model, p"
    axes = _add_axes(drawn, x_label, figure.y_label or "Mallows' Cp")
    data = figure.data.sort_values("size", kind="stable")
    promising, best, boundary = (
        data.loc[data["part"] == part, ["size", "cp"]].to_numpy(float).T
        for part in ("promising", "best", "boundary")
    )
    sizes = data["size"].to_numpy(float)
    # Models that lack a strong input have a huge Cp, and would flatten those near the line.
    heights = scales.finite(data["cp"], sizes)
    ceiling = scales.finite(3 * sizes, 2 * best[1], [0]).max()
    ends = scales.padded_range(sizes)
    axes.set(xlim=ends, ylim=scales.padded_range(heights[heights <= ceiling]))
    scales.linear_ticks(axes.xaxis, 8, sizes)
    notes = draw_cloud(axes, promising[0], promising[1], BLUE, _MOST_POINTS, "Promising model")
    axes.plot(ends, ends, label="Cp = p", **_DASHED)
    if boundary.size:
        axes.plot(*boundary, color=MUTED, linewidth=1.2, label="Lowest possible Cp")
    axes.plot(*best, linestyle="none", label="Best model", **dot(VERMILION, 14, "*"))
    return notes


def steps(drawn: StyledFigure, figure: Figure) -> list[str]:
    data = figure.data.reindex(columns=["x", "y", "series"])
    x, y = data[["x", "y"]].to_numpy(float).T
    is_floored = figure.is_share and bool((y < LEAST_SHARE).any())
    y = np.maximum(y, LEAST_SHARE) if is_floored else y
    is_log = scales.spans_decades(y, _DECADES_FOR_LOG)
    axes = _add_axes(drawn, figure.x_label, figure.y_label + " (logarithmic axis)" * is_log)
    series, names = pd.factorize(data["series"].astype(object).fillna(""))
    looks = zip(legend_names(names), cycle(SERIES_COLOURS), cycle("osD^v"), strict=False)
    for index, (label, colour, marker) in enumerate(looks):
        own, style = series == index, dot(colour, 4.5, marker)
        label = label if index < _MOST_NAMED_SERIES else ""
        axes.plot(x[own], y[own], markevery=int(own.sum()) // 60 + 1, label=label, **style)
    scales.linear_ticks(axes.xaxis, 10, x)
    if is_log:
        axes.set_yscale("log")
        scales.log_ticks(axes.yaxis, y)
    elif figure.is_share:
        axes.set_ylim(bottom=0)
    if figure.is_share:
        scales.percent_ticks(axes.yaxis)
    return [f"Shares under {LEAST_SHARE:.2%} are drawn at that value."] * is_floored


def _add_axes(drawn: StyledFigure, x_label: str, y_label: str) -> Axes:
    drawn.set_figheight(_HEIGHT)
    axes = drawn.add_subplot(xlabel=wrapped(x_label, 40), ylabel=wrapped(y_label, 38))
    axes.grid(True)
    scales.linear_ticks(axes.xaxis, 5)
    scales.linear_ticks(axes.yaxis, 6)
    return axes
