"""Draw any figure that a method describes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from vitalfew.plots.curves import curves
from vitalfew.plots.ranked import boxes, intervals
from vitalfew.plots.sheet import Sheet
from vitalfew.plots.single import agreement, cp, steps
from vitalfew.plots.style import StyledFigure, styled
from vitalfew.result import Figure, FigureKind

_DRAWERS: dict[FigureKind, Callable[[Figure], StyledFigure]] = {
    "intervals": intervals,
    "curves": curves,
    "agreement": agreement,
    "boxes": boxes,
    "cp": cp,
    "steps": steps,
}


def draw(figure: Figure) -> StyledFigure:
    """A Matplotlib figure that pyplot does not know of. A notebook shows it as a cell's value."""
    with styled():
        if figure.data.empty:
            return Sheet(figure.title, 0, notes=["There is nothing to show."]).figure
        drawable = figure.data.replace([np.inf, -np.inf], np.nan)
        return _DRAWERS[figure.kind](replace(figure, data=drawable))
