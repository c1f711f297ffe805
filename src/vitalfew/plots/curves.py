"""A panel per input: its fitted effect over the data, on one shared y axis."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba

from vitalfew.plots.labels import short_names
from vitalfew.plots.points import Cloud, dot, jittered, line
from vitalfew.plots.scales import Scale, finite, horizontal_scale, scale_for, without_wild
from vitalfew.plots.sheet import BELOW_AXES, LINE, MARGIN, WIDTH, Sheet, wrap
from vitalfew.plots.style import BLUE, GREY, SMALL, TEXT, StyledFigure
from vitalfew.result import Figure

MOST_PANELS = 16
_MOST_POINTS = 600  # in each panel
_GAP = 0.2
_BAND = to_rgba(BLUE, 0.25)


def curves(figure: Figure) -> StyledFigure:
    data = figure.data.reindex(columns=["input", "part", "x", "y", "low", "high", "level"])
    every = list(data.groupby("input", sort=False))
    names, groups = zip(*every[:MOST_PANELS], strict=True)
    columns = {1: 1, 2: 2, 4: 2}.get(len(groups), 3 if len(groups) in (3, 5, 6, 9) else 4)
    rows = -(-len(groups) // columns)
    height = {1: 2.8, 2: 1.9, 3: 1.55, 4: 1.3}[columns]

    shown = pd.concat(groups)
    y, fitted = shown["y"].to_numpy(float), (shown["part"] == "curve").to_numpy()
    band = shown[["low", "high"]].to_numpy(float)
    y_scale = scale_for(without_wild(finite(y[~fitted], band), y[fitted]), height)
    y_label = wrap(figure.y_label, rows * height + 0.4, TEXT)
    left = MARGIN + LINE * len(y_label) + y_scale.label_width + 0.16
    width = (WIDTH - left - 2 * MARGIN - _GAP * (columns - 1)) / columns
    panels = [_Panel(group, y_scale, width) for group in groups]
    titles = [wrap(name, width, TEXT - 0.5) for name in short_names(names, int(width * 22))]
    below = [
        panel.tick_height + LINE * len(title) for panel, title in zip(panels, titles, strict=True)
    ]
    pitches = [height + max(below[at : at + columns]) + 0.1 for at in range(0, len(below), columns)]

    notes = dict.fromkeys(note for panel in panels for note in panel.cloud.notes)
    cut = f"Showing {len(groups)} of {len(every)} inputs." if len(groups) < len(every) else ""
    key = [("Fitted effect", {"linestyle": "-", "color": BLUE, "linewidth": 2})]
    if np.isfinite(band).any():
        key.append(
            (
                "Its uncertainty",
                {"linestyle": "-", "color": _BAND, "linewidth": 7, "solid_capstyle": "butt"},
            )
        )
    if not fitted.all():
        key.append(("Data", dot(GREY)))
    sheet = Sheet(figure.title, sum(pitches), key=key, x_label=figure.x_label, notes=[cut, *notes])
    sheet.label_x(left, WIDTH - 2 * MARGIN)
    sheet.label_y(y_label)
    for index, (panel, title) in enumerate(zip(panels, titles, strict=True)):
        row, column = divmod(index, columns)
        axes = sheet.axes(left + column * (width + _GAP), sum(pitches[:row]), width, height)
        y_scale.apply(axes.yaxis, ticks=column == 0)
        panel.draw(axes)
        axes.set_xlabel("\n".join(title), size=TEXT - 0.5)
        axes.xaxis.set_label_coords(0.5, -(panel.tick_height - 0.05) / height)
    return sheet.figure


class _Panel:
    def __init__(self, data: pd.DataFrame, y_scale: Scale, width: float) -> None:
        x, y, low, high = data[["x", "y", "low", "high"]].to_numpy(float).T
        fitted = (data["part"] == "curve").to_numpy()
        self._curve = np.array([x, y, low, high])[:, fitted][:, np.argsort(x[fitted])]
        named = zip(x.tolist(), data["level"].tolist(), strict=True)
        levels = {at: level for at, level in named if pd.notna(level) and level != ""}
        self._categorical = bool(levels)
        self._upright = False
        self.tick_height = BELOW_AXES
        if levels:
            self.x_scale = self._level_scale(dict(sorted(levels.items())), width)
            x = jittered(x, 0.22)
        else:
            self.x_scale = horizontal_scale(x, width, log=True)
        self.cloud = Cloud(x[~fitted], y[~fitted], y_scale, _MOST_POINTS)

    def draw(self, axes: Axes) -> None:
        self.x_scale.apply(axes.xaxis)
        if self._upright:
            axes.tick_params("x", labelrotation=90)
        self.cloud.draw(axes, GREY)
        x, y, low, high = self._curve
        if self._categorical:
            spans = np.column_stack([x, low, x, high]).reshape(-1, 2, 2)
            axes.add_collection(LineCollection(list(spans), colors=[_BAND], linewidths=6), False)
            line(
                axes,
                x,
                y,
                linestyle="none",
                marker="_",
                markersize=9,
                markeredgewidth=2.2,
                color=BLUE,
            )
        else:
            axes.fill_between(x, low, high, color=_BAND, linewidth=0, zorder=2)
            line(axes, x, y, color=BLUE, linewidth=1.8)

    def _level_scale(self, levels: dict[float, str], width: float) -> Scale:
        stride = int(np.ceil(len(levels) * 1.1 * SMALL / 72 / width))
        ticks = list(levels)
        labels = short_names(levels.values(), 14)
        scale = Scale(ticks[0] - 0.6, ticks[-1] + 0.6, ticks[::stride], labels[::stride])
        self._upright = scale.label_width > 0.85 * width / len(scale.ticks)
        if self._upright:
            self.tick_height = scale.label_width + 0.2
        return scale
