"""A panel per input: its fitted effect over the data."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from vitalfew.plots import scales
from vitalfew.plots.labels import line_count, wrapped_names
from vitalfew.plots.points import draw_cloud, jittered
from vitalfew.plots.style import BLUE, GREY, TEXT, WIDTH, StyledFigure
from vitalfew.result import Figure

MOST_PANELS = 18
_MOST_POINTS = 600  # in each panel
_BAND = to_rgba(BLUE, 0.25)
_PANEL_HEIGHTS = {1: 2.6, 2: 1.9, 3: 1.4}  # inches, by the number of columns


def curves(drawn: StyledFigure, figure: Figure) -> list[str]:
    """The panels of a row share their y axis, so that the small effects of later rows show."""
    data = figure.data.reindex(columns=["input", "part", "x", "y", "low", "high", "level", "log"])
    every = list(data.groupby("input", sort=False))
    names, panels = zip(*every[:MOST_PANELS], strict=True)
    columns = {1: 1, 2: 2, 4: 2}.get(len(panels), 3)
    grid = drawn.subplots(-(-len(panels) // columns), columns, sharey="row", squeeze=False)
    titles = wrapped_names(names, 70 // columns)
    notes, height = [], 0.0
    for start, row in zip(range(0, len(panels), columns), grid, strict=True):
        _set_y_axis(row[0], pd.concat(panels[start : start + columns]))
        below = []
        for axes, panel, title in zip(row, panels[start:], titles[start:], strict=False):
            below.append(_set_x_axis(axes, panel, title, (WIDTH - 1) / columns))
            notes += _draw_panel(axes, panel)
        height += _PANEL_HEIGHTS[columns] + max(below) + 0.2
    for unused in grid.flat[len(panels) :]:
        unused.remove()
    drawn.set_figheight(height)
    (y_label,) = wrapped_names([figure.y_label], int(12 * len(grid) * _PANEL_HEIGHTS[columns]))
    if len(grid) == 1:
        grid[0, 0].set_ylabel(y_label)
    else:
        drawn.supylabel(y_label, size=TEXT)
        notes.append("Each row has its own vertical scale.")
    if len(panels) < len(every):
        notes.append(f"Showing {len(panels)} of {len(every)} inputs.")
    return notes


def _set_y_axis(axes: Axes, data: pd.DataFrame) -> None:
    fitted = data["part"] == "curve"
    others = scales.finite(data["y"][~fitted], data["low"], data["high"])
    axes.set_ylim(scales.range_without_outliers(others, data["y"][fitted]))
    scales.linear_ticks(axes.yaxis, 4)


def _set_x_axis(axes: Axes, data: pd.DataFrame, title: str, width: float) -> float:
    """Returns the inches that the axis takes below the panel."""
    x, tick_height = scales.finite(data["x"]), scales.LINE
    if levels := _levels(data):
        axes.set_xlim(min(levels) - 0.6, max(levels) + 0.6)
        tick_height = scales.named_ticks(axes.xaxis, levels, width)
    elif (data["log"].isin([True]).any() and (x > 0).all()) or scales.spans_decades(x):
        axes.set_xscale("log")
        scales.log_ticks(axes.xaxis, x)
        title += "\n(logarithmic axis)"
    else:
        scales.linear_ticks(axes.xaxis, int(2 * width), x)
    axes.set_xlabel(title, size=TEXT - 1)
    return tick_height + scales.LINE * line_count([title])


def _draw_panel(axes: Axes, data: pd.DataFrame) -> list[str]:
    fitted = data["part"] == "curve"
    x, y, low, high = data[fitted].sort_values("x")[["x", "y", "low", "high"]].to_numpy(float).T
    seen_x, seen_y = data.loc[~fitted, ["x", "y"]].to_numpy(float).T
    band = "Its uncertainty" if np.isfinite(high).any() else ""
    if _levels(data):
        seen_x = jittered(seen_x, 0.22)
        axes.hlines(y, x - 0.3, x + 0.3, color=BLUE, linewidth=2, label="Fitted effect")
        axes.bar(x, high - low, 0.6, bottom=low, color=_BAND, label=band)
    else:
        axes.plot(x, y, color=BLUE, linewidth=1.8, label="Fitted effect")
        axes.fill_between(x, low, high, color=_BAND, linewidth=0, zorder=2, label=band)
    return draw_cloud(axes, seen_x, seen_y, GREY, _MOST_POINTS, "Data" if len(seen_x) else "")


def _levels(data: pd.DataFrame) -> dict[float, object]:
    """A categorical input's levels, by their place on the axis."""
    named = data.dropna(subset=["x", "level"]).sort_values("x")
    return {x: level for x, level in zip(named["x"], named["level"], strict=True) if level != ""}
