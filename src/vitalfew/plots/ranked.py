"""Figures with a row per input: shares of variance, bars with intervals, and box plots."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from vitalfew.core.shares import percent
from vitalfew.plots.labels import legend_names, line_count, number, wrapped, wrapped_names
from vitalfew.plots.points import dot
from vitalfew.plots.scales import LINE, finite, linear_ticks, percent_ticks
from vitalfew.plots.style import BLUE, GREY, INK, MUTED, ORANGE, SERIES_COLOURS, TEXT, StyledFigure
from vitalfew.result import Figure

MOST_ROWS = 30
MOST_SELECTED_ROWS = 60
_PALE = 0.35  # the opacity of an input that was not selected
_BELOW_AXES = 0.55  # inches for the ticks and the label of the x axis


def shares(drawn: StyledFigure, figure: Figure) -> list[str]:
    rows = _Rows(figure.data, ["value", "low", "high", "alone", "remainder"])
    axes = rows.add_axes(drawn, figure, 0.2)[0]
    y, value, low, high, alone = rows.numbers("row", "value", "low", "high", "alone")
    remainder, selected = rows.data["remainder"].isin([True]), rows.data["selected"]
    for label, own, colour in [
        ("Total effect", selected & ~remainder, BLUE),
        ("Not selected", ~selected & ~remainder, to_rgba(BLUE, _PALE)),
        ("", remainder, GREY),
    ]:
        if own.any():
            axes.barh(y[own], value[own], 0.72, color=colour, label=label)
    if np.isfinite(high).any():
        axes.hlines(y, low, high, color=INK, linewidth=1.1, label="95% interval")
    if np.isfinite(alone).any():
        axes.plot(alone, y, linestyle="none", label="Effect alone", **dot(ORANGE, 4.5, "D"))
    axes.set_xlim(left=0)
    percent_ticks(axes.xaxis)
    _write_values(axes, y, [percent(share) for share in value])
    return rows.notes


def intervals(drawn: StyledFigure, figure: Figure) -> list[str]:
    rows = _Rows(figure.data, ["value", "low", "high", "series"])
    series, names = pd.factorize(rows.data["series"].astype(object).fillna(""))
    axes = rows.add_axes(drawn, figure, 0.06 + 0.16 * len(names))[0]
    row, value, low, high = rows.numbers("row", "value", "low", "high")
    thickness = 0.8 / len(names)
    y = row + (series - (len(names) - 1) / 2) * thickness
    opacities = np.where(rows.data["selected"], 1, _PALE)
    for index, label in enumerate(legend_names(names)):
        own, colour = series == index, SERIES_COLOURS[index % len(SERIES_COLOURS)]
        fills = [to_rgba(colour, opacity) for opacity in opacities[own]]
        axes.barh(y[own], value[own], 0.92 * thickness, color=fills, label=label)
    axes.hlines(y, low, high, color=INK, linewidth=1.1)
    if finite(value, low, [0]).min() < 0:
        axes.axvline(0, color=GREY, linewidth=0.8)
    if figure.is_share:
        percent_ticks(axes.xaxis)
    _write_values(axes, y, [(percent if figure.is_share else number)(each) for each in value])
    return rows.notes + ["Pale bars: not selected."] * rows.has_unselected


def boxes(drawn: StyledFigure, figure: Figure) -> list[str]:
    columns = ["low", "q1", "median", "q3", "high"]
    rows = _Rows(figure.data, ["panel", *columns])
    panels = list(rows.data.groupby("panel", sort=False, dropna=False))
    every_axes = rows.add_axes(drawn, figure, 0.2, len(panels))
    drawn.set_figheight(drawn.get_figheight() + LINE)
    for axes, (title, data) in zip(every_axes, panels, strict=True):
        axes.set_title("" if pd.isna(title) else wrapped(str(title), 24), loc="left")
        y, low, q1, median, q3, high = data[["row", *columns]].to_numpy(float).T
        colours = np.where(data["selected"], BLUE, GREY).tolist()
        axes.use_sticky_edges = False
        axes.hlines(y, low, high, colors=colours, linewidth=1.1)
        fills = [to_rgba(colour, 0.55) for colour in colours]
        axes.barh(y, q3 - q1, 0.6, left=q1, color=fills, edgecolor=colours, linewidth=0.9)
        axes.vlines(median, y - 0.3, y + 0.3, color=INK, linewidth=1.2)
    return rows.notes + ["Grey boxes: not selected."] * rows.has_unselected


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
        self.has_unselected = not self.data["selected"].all()
        is_cut = len(shown) < len(labels)
        self.notes = [f"Showing {len(shown)} of {len(labels):,} rows."] if is_cut else []
        self._labels = wrapped_names(labels[shown], 38)
        self._selected = selected[shown]

    def numbers(self, *columns: str) -> np.ndarray:
        return self.data[list(columns)].to_numpy(float).T

    def add_axes(
        self, drawn: StyledFigure, figure: Figure, row_height: float, panels: int = 1
    ) -> list[Axes]:
        """Panels side by side, with the rows from the top down and their labels on the left."""
        count = len(self._labels)
        row_height = max(row_height, LINE * line_count(self._labels))
        drawn.set_figheight(count * row_height + _BELOW_AXES)
        every_axes = list(drawn.subplots(1, panels, squeeze=False)[0])
        for axes in every_axes:
            axes.set(ylim=(count - 0.4, -0.6), yticks=[])
            axes.set_xlabel(wrapped(figure.x_label or figure.y_label, 44 // panels))
            axes.xaxis.grid(True)
            linear_ticks(axes.xaxis, 6 // panels)
        every_axes[0].tick_params("y", length=0, labelsize=TEXT - 0.5)
        every_axes[0].set_yticks(range(count), self._labels)
        for label, selected in zip(every_axes[0].get_yticklabels(), self._selected, strict=True):
            label.set_color(INK if selected else MUTED)
        return every_axes


def _write_values(axes: Axes, y: np.ndarray, texts: list[str]) -> None:
    """A column of numbers to the right of the bars."""
    for height, text in zip(y, texts, strict=True):
        place = axes.get_yaxis_transform()
        axes.text(1.02, height, text, transform=place, size=TEXT - 1, va="center_baseline")
