"""Figures with one pair of numeric axes."""

from collections.abc import Iterable
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from vitalfew.plots.labels import short_names
from vitalfew.plots.points import Cloud, dot, jittered, line
from vitalfew.plots.scales import Scale, finite, horizontal_scale, scale_for
from vitalfew.plots.sheet import BELOW_AXES, LINE, MARGIN, WIDTH, Key, Sheet, wrap
from vitalfew.plots.style import BLUE, INK, MUTED, SERIES_COLOURS, TEXT, VERMILION, StyledFigure
from vitalfew.result import Figure

_HEIGHT = 3.2
_MOST_POINTS = 3000
_DASHED: dict[str, Any] = {"linestyle": (0, (4, 3)), "color": INK, "linewidth": 1.0}


def agreement(figure: Figure) -> StyledFigure:
    observed, predicted = figure.data[["observed", "predicted"]].to_numpy(float).T
    outcomes = np.unique(finite(observed))
    notes = []
    if len(outcomes) == 2:
        observed = jittered(observed, 0.05 * np.ptp(outcomes))
        notes.append("The two observed values are spread sideways to show the points.")
    scale = horizontal_scale(finite(observed, predicted), _HEIGHT)
    cloud = Cloud(observed, predicted, scale, _MOST_POINTS)
    key = [("Equal values", _DASHED)]
    labels = figure.x_label or "Observed", figure.y_label or "Predicted"
    sheet, axes = _frame(figure.title, labels, scale, scale, key, notes + cloud.notes, square=True)
    cloud.draw(axes, BLUE)
    _diagonal(axes, scale)
    return sheet.figure


def cp(figure: Figure) -> StyledFigure:
    promising, best, boundary = (
        figure.data.loc[figure.data["part"] == part, ["size", "cp"]].to_numpy(float).T
        for part in ("promising", "best", "boundary")
    )
    sizes = figure.data["size"].to_numpy(float)
    x_scale = horizontal_scale(sizes, WIDTH - 1.5)
    # Models that lack a strong input have a huge Cp, and would flatten those near the line.
    heights = finite(figure.data["cp"], sizes)
    ceiling = finite(3 * sizes, 2 * best[1], [0]).max()
    y_scale = scale_for(heights[heights <= ceiling], _HEIGHT)
    cloud = Cloud(promising[0], promising[1], y_scale, _MOST_POINTS)
    star = dot(VERMILION, 14, "*")
    lowest = {"linestyle": "-", "color": MUTED, "linewidth": 1.2}
    key = [("Promising model", dot(BLUE)), ("Best model", star), ("Cp = p", _DASHED)]
    if boundary.size:
        key.append(("Boundary: lowest possible Cp", lowest))
    labels = figure.x_label or "Coefficients in the model, p", figure.y_label or "Mallows' Cp"
    sheet, axes = _frame(figure.title, labels, x_scale, y_scale, key, cloud.notes)
    cloud.draw(axes, BLUE)
    _diagonal(axes, x_scale)
    line(axes, *boundary[:, np.argsort(boundary[0])], **lowest)
    line(axes, *best, linestyle="none", clip_on=False, **star)
    return sheet.figure


def steps(figure: Figure) -> StyledFigure:
    data = figure.data.reindex(columns=["x", "y", "series"])
    x, y = data[["x", "y"]].to_numpy(float).T
    series, names = pd.factorize(data["series"].astype(object).fillna(""))
    # Five markers and six colours give thirty series a look of their own.
    looks = zip(names, cycle(SERIES_COLOURS), cycle("osD^v"), strict=False)
    styles = [{"linestyle": "-", **dot(colour, 5, marker)} for _, colour, marker in looks]
    key = [entry for entry in zip(short_names(names, 60), styles, strict=True) if entry[0]]
    scales = horizontal_scale(x, WIDTH - 1.5), scale_for(y, _HEIGHT, log=True)
    sheet, axes = _frame(figure.title, (figure.x_label, figure.y_label), *scales, key[:30], [])
    for index, style in enumerate(styles):
        own = series == index
        line(axes, x[own], y[own], markevery=int(own.sum()) // 40 + 1, **style)
    return sheet.figure


def _diagonal(axes: Axes, scale: Scale) -> None:
    ends = np.array([scale.low, scale.high])
    line(axes, ends, ends, **_DASHED)


def _frame(
    title: str,
    labels: tuple[str, str],
    x_scale: Scale,
    y_scale: Scale,
    key: Key,
    notes: Iterable[str],
    *,
    square: bool = False,
) -> tuple[Sheet, Axes]:
    y_label = wrap(labels[1], _HEIGHT, TEXT)
    left = MARGIN + LINE * len(y_label) + y_scale.label_width + 0.16
    width = _HEIGHT + 0.3 if square else WIDTH - left - 2 * MARGIN
    sheet = Sheet(
        title,
        _HEIGHT + BELOW_AXES,
        width=left + width + 0.5 if square else WIDTH,
        key=key,
        x_label=labels[0],
        notes=notes,
    )
    sheet.label_x(left, left + width)
    sheet.label_y(y_label)
    axes = sheet.axes(left, 0, width, _HEIGHT)
    x_scale.apply(axes.xaxis)
    y_scale.apply(axes.yaxis)
    axes.grid(True)
    return sheet, axes
