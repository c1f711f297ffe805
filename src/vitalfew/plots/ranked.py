"""Figures with a row per input: bars with intervals, and box plots."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba

from vitalfew.plots.labels import number, short_names
from vitalfew.plots.scales import Scale, finite, horizontal_scale
from vitalfew.plots.sheet import BELOW_AXES, LINE, MARGIN, WIDTH, Key, Sheet, text_width, wrap
from vitalfew.plots.style import BLUE, GREY, INK, MUTED, SERIES_COLOURS, SMALL, TEXT, StyledFigure
from vitalfew.result import Figure

MOST_ROWS = 30
MOST_SELECTED_ROWS = 60
_PALE = 0.35  # the opacity of an input that was not selected


def intervals(figure: Figure) -> StyledFigure:
    rows = _Rows(figure.data, ["value", "low", "high", "series"])
    data = rows.data
    series, names = pd.factorize(data["series"].astype(object).fillna(""))
    colours = [SERIES_COLOURS[index % len(SERIES_COLOURS)] for index in range(len(names))]
    key = [
        (name, _swatch(colour))
        for name, colour in zip(short_names(names, 60), colours, strict=True)
        if name
    ]
    if rows.mixed:
        key.append(("Pale: not selected", _swatch(to_rgba(BLUE, _PALE))))
    height = rows.count * (0.12 + 0.13 * len(names))
    sheet = rows.sheet(figure, height, key)
    width = sheet.width - rows.left - 2 * MARGIN
    axes = sheet.axes(rows.left, 0, width, height)

    value, low, high = (data[column].to_numpy(float) for column in ("value", "low", "high"))
    extent = finite(value, low, high, [0])
    scale = horizontal_scale(extent, width, pad=(0.03 if extent.min() < 0 else 0, 0.14))
    rows.frame(axes, scale, labelled=True)
    thickness = 0.74 / len(names)
    y = data["row"].to_numpy() + (series - (len(names) - 1) / 2) * thickness
    fills = [
        to_rgba(colours[index], 1 if selected else _PALE)
        for index, selected in zip(series, data["selected"], strict=True)
    ]
    _rectangles(axes, np.zeros(len(y)), value, y, 0.92 * thickness, facecolors=fills, linewidths=0)
    _segments(axes, low, y, high, y, colors=INK, linewidths=1.1)
    if scale.low < 0:
        axes.axvline(0, color=GREY, linewidth=0.8)
    ends = np.fmax(np.fmax(value, high), 0) + 0.012 * (scale.high - scale.low)
    for end, middle, text in zip(ends, y, _bar_labels(value), strict=True):
        if np.isfinite(end):
            axes.text(end, middle, text, size=SMALL - 0.5, color=MUTED, va="center_baseline")
    return sheet.figure


def boxes(figure: Figure) -> StyledFigure:
    columns = ["low", "q1", "median", "q3", "high"]
    rows = _Rows(figure.data, ["panel", *columns])
    panels = list(rows.data.groupby("panel", sort=False, dropna=False))
    gap = 0.3
    plot_width = max(WIDTH - rows.left - 2 * MARGIN, 2.0 * len(panels))
    width = (plot_width - gap * (len(panels) - 1)) / len(panels)
    titles = [wrap("" if pd.isna(name) else str(name), width, TEXT) for name, _ in panels]
    top = LINE * max(map(len, titles)) + 0.06
    height = 0.21 * rows.count
    key = [("Selected", _swatch(BLUE)), ("Not selected", _swatch(GREY))] if rows.mixed else []
    sheet = rows.sheet(figure, top + height, key, plot_width)
    for index, (_, data) in enumerate(panels):
        axes = sheet.axes(rows.left + index * (width + gap), top, width, height)
        axes.set_title("\n".join(titles[index]), loc="left", size=TEXT)
        low, q1, median, q3, high = values = data[columns].to_numpy(float).T
        rows.frame(axes, horizontal_scale(values, width), labelled=index == 0)
        y = data["row"].to_numpy()
        colours = np.where(data["selected"], BLUE, GREY)
        _segments(axes, low, y, high, y, colors=colours, linewidths=1.1)
        fills = [to_rgba(colour, 0.55) for colour in colours]
        _rectangles(axes, q1, q3, y, 0.6, facecolors=fills, edgecolors=colours, linewidths=0.9)
        _segments(axes, median, y - 0.3, median, y + 0.3, colors=INK, linewidths=1.2)
    return sheet.figure


class _Rows:
    """The labels that fit legibly: the first ones, and later ones that were selected."""

    def __init__(self, data: pd.DataFrame, columns: list[str]) -> None:
        marked = "selected" in data and data["selected"].notna().any()
        data = data.reindex(columns=["label", "selected", *columns])
        data["selected"] = data["selected"].isin([True]) if marked else True
        codes, labels = pd.factorize(data["label"], use_na_sentinel=False)
        selected = np.bincount(codes, data["selected"].to_numpy(float)) > 0
        shown = np.flatnonzero((np.arange(len(labels)) < MOST_ROWS) | (selected & marked))
        shown = shown[:MOST_SELECTED_ROWS]

        self.data = data.assign(row=np.searchsorted(shown, codes))[np.isin(codes, shown)]
        self.count = len(shown)
        self.mixed = not self.data["selected"].all()
        self._labels = short_names(labels[shown], 44)
        self._selected = selected[shown]
        self.left = MARGIN + text_width(self._labels, TEXT - 0.5) + 0.12
        cut = self.count < len(labels)
        self._notes = [f"Showing {self.count} of {len(labels):,} rows."] if cut else []

    def sheet(self, figure: Figure, height: float, key: Key, plot_width: float = 3.5) -> Sheet:
        sheet = Sheet(
            figure.title,
            height + BELOW_AXES,
            width=max(WIDTH, self.left + plot_width + 2 * MARGIN),
            key=key,
            x_label=figure.x_label or figure.y_label,  # either way, it names the values
            notes=self._notes,
        )
        sheet.label_x(self.left, sheet.width - 2 * MARGIN)
        return sheet

    def frame(self, axes: Axes, scale: Scale, *, labelled: bool) -> None:
        scale.apply(axes.xaxis)
        Scale(self.count - 0.4, -0.6, [], []).apply(axes.yaxis, ticks=False)
        axes.xaxis.grid(True)
        if not labelled:
            return
        # Plain text is several times cheaper than a tick for each row.
        place, _, _ = axes.get_yaxis_text1_transform(5)
        for row, (label, selected) in enumerate(zip(self._labels, self._selected, strict=True)):
            axes.text(
                0,
                row,
                label,
                transform=place,
                size=TEXT - 0.5,
                color=INK if selected else MUTED,
                ha="right",
                va="center_baseline",
            )


def _bar_labels(values: np.ndarray) -> list[str]:
    """Shares get the same decimals throughout, so that they compare at a glance."""
    shares = 0.02 < np.abs(finite(values)).max(initial=0) <= 1.5
    return [f"{value:z.3f}" if shares and np.isfinite(value) else number(value) for value in values]


def _swatch(colour: Any) -> dict[str, Any]:
    return {"marker": "s", "markersize": 8, "markerfacecolor": colour, "markeredgewidth": 0}


def _rectangles(
    axes: Axes, left: np.ndarray, right: np.ndarray, y: np.ndarray, height: float, **style: Any
) -> None:
    top, bottom = y - height / 2, y + height / 2
    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    axes.add_collection(PolyCollection(list(corners.transpose(2, 0, 1)), **style), autolim=False)


def _segments(axes: Axes, *ends: np.ndarray, **style: Any) -> None:
    """`ends` are the x and y of the starts, then of the ends."""
    lines = np.column_stack(ends).reshape(-1, 2, 2)
    axes.add_collection(LineCollection(list(lines), **style), autolim=False)
