"""Draw any figure that a method describes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from matplotlib.layout_engine import ConstrainedLayoutEngine

from vitalfew.plots.curves import curves
from vitalfew.plots.heatmap import heatmap
from vitalfew.plots.labels import line_count, wrapped
from vitalfew.plots.ranked import boxes, intervals, shares
from vitalfew.plots.scales import LINE
from vitalfew.plots.single import agreement, cp, steps
from vitalfew.plots.style import DPI, MUTED, TEXT, WIDTH, StyledFigure, styled
from vitalfew.result import Figure, FigureKind

# Each adds axes, sets the height that they need, and returns notes on what it could not show.
# Artists with a label go into the legend.
_DRAWERS: dict[FigureKind, Callable[[StyledFigure, Figure], list[str]]] = {
    "shares": shares,
    "intervals": intervals,
    "curves": curves,
    "agreement": agreement,
    "boxes": boxes,
    "cp": cp,
    "steps": steps,
    "heatmap": heatmap,
}


def draw(figure: Figure) -> StyledFigure:
    """A Matplotlib figure that pyplot does not know of. A notebook shows it as a cell's value."""
    with styled():
        layout = ConstrainedLayoutEngine(w_pad=0.06, h_pad=0.06)
        drawn = StyledFigure((WIDTH, LINE), DPI, layout=layout)
        if figure.data.empty:
            notes = ["There is nothing to show."]
        else:
            drawable = figure.data.replace([np.inf, -np.inf], np.nan)
            notes = _DRAWERS[figure.kind](drawn, replace(figure, data=drawable))
        lines = _add_title(drawn, figure.title) + _add_legend(drawn, notes)
        drawn.set_figheight(drawn.get_figheight() + LINE * lines + 0.3)
        if drawn.axes:
            layout.execute(drawn)
        drawn.set_layout_engine("none")  # or every format that is saved would lay it out again
        return drawn


def _add_title(drawn: StyledFigure, title: str) -> int:
    """Returns the lines of text that it takes."""
    text = wrapped(title, int(10 * drawn.get_figwidth()))
    # Not bold: embedding a second font would make each PDF take half as long again.
    drawn.suptitle(text, x=0.01, ha="left", size=TEXT + 2)
    return line_count([text])


def _add_legend(drawn: StyledFigure, notes: list[str]) -> int:
    """The notes stand above the legend's entries. Returns the lines of text that both take."""
    entries = {
        label: handle
        for axes in drawn.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if not (entries or notes):
        return 0
    room = int(14 * drawn.get_figwidth())  # letters in a line
    text = wrapped(" ".join(dict.fromkeys(notes)), room)
    labels = list(entries)
    widths = [max(map(len, label.split("\n"))) + 6 for label in labels]
    columns = max(len(labels) if sum(widths) <= room else room // max(widths), 1)
    legend = drawn.legend(
        entries.values(),
        labels,
        loc="outside lower left",
        ncols=columns,
        title=text,
        alignment="left",
        handlelength=1.4,
        columnspacing=1.4,
    )
    legend.get_title().set_color(MUTED)
    for entry in legend.get_texts():
        entry.set_text(entry.get_text().strip())
    return bool(text) * line_count([text]) + -(-len(labels) // columns) * line_count(labels)
