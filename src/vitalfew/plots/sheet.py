"""A figure laid out once, in inches from its top left corner.

Matplotlib's layout engines render a figure several times over; measuring the text is much faster.
"""

import textwrap
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D

from vitalfew.plots.labels import printable, shorten
from vitalfew.plots.style import DPI, MUTED, SMALL, TEXT, StyledFigure

WIDTH = 7.0
MARGIN = 0.12
LINE = 0.19  # the height of a line of text
BELOW_AXES = 0.3  # room for tick labels

Key = Sequence[tuple[str, dict[str, Any]]]  # a label, and the Line2D properties of its symbol


class Sheet:
    """A title and a key, a body of the given size, then the x label and notes."""

    def __init__(
        self,
        title: str,
        height: float,
        *,
        width: float = WIDTH,
        key: Key = (),
        x_label: str = "",
        notes: Iterable[str] = (),
    ) -> None:
        self.width, self._body_height = width, height
        room = width - 2 * MARGIN
        titles = wrap(title, room, TEXT + 1.5, "bold")
        key_places = _flow([label for label, _ in key], room)
        self._x_label = wrap(x_label, room - 1.5, TEXT)
        footnotes = wrap(" ".join(filter(None, notes)), room, SMALL)

        key_top = MARGIN + 1.2 * LINE * len(titles) + 0.04
        self._top = key_top + (LINE * (key_places[-1][1] + 1) if key else 0) + 0.1
        bottom = self._top + height + LINE * len(self._x_label) + 0.06
        self._height = bottom + LINE * len(footnotes) + MARGIN
        self.figure = StyledFigure((width, self._height), DPI, facecolor="white")
        self.figure.set_layout_engine("none")

        self._write(MARGIN, MARGIN, titles, size=TEXT + 1.5, weight="bold")
        self._write(MARGIN, bottom + 0.04, footnotes, size=SMALL, color=MUTED)
        for (label, symbol), (left, row) in zip(key, key_places, strict=True):
            self._key_entry(MARGIN + left, key_top + LINE * (row + 0.5), label, symbol)

    def axes(self, left: float, top: float, width: float, height: float) -> Axes:
        """`top` counts from the top of the body."""
        x, y = self._fraction(left, self._top + top + height)
        return self.figure.add_axes((x, y, width / self.width, height / self._height))

    def label_x(self, left: float, right: float) -> None:
        """Centre the x label under the axes, as far as the sheet's edge allows."""
        half = text_width(self._x_label, TEXT) / 2
        centre = min((left + right) / 2, self.width - MARGIN - half)
        self._write(centre, self._top + self._body_height, self._x_label, ha="center")

    def label_y(self, lines: list[str]) -> None:
        middle = self._top + (self._body_height - BELOW_AXES) / 2
        self._write(MARGIN, middle, lines, rotation=90, va="center", multialignment="center")

    def _key_entry(self, left: float, middle: float, label: str, symbol: dict[str, Any]) -> None:
        xs, ys = zip(*(self._fraction(left + dx, middle) for dx in (0, 0.1, 0.2)), strict=True)
        self.figure.add_artist(Line2D(xs, ys, markevery=[1], **{"linestyle": "none", **symbol}))
        self._write(left + 0.25, middle, [label], size=SMALL, va="center_baseline")

    def _write(self, left: float, top: float, lines: list[str], **style: Any) -> None:
        if lines:
            self.figure.text(*self._fraction(left, top), "\n".join(lines), **{"va": "top", **style})

    def _fraction(self, left: float, top: float) -> tuple[float, float]:
        return left / self.width, 1 - top / self._height


def text_width(texts: Iterable[str], size: float, weight: str = "normal") -> float:
    """The width of the widest, in inches."""
    font = FontProperties(size=size, weight=weight)
    widths = (_ruler().get_text_width_height_descent(text, font, False)[0] for text in texts)
    return max(widths, default=0) / DPI


def wrap(text: str, room: float, size: float, weight: str = "normal") -> list[str]:
    """Lines of at most `room` inches."""
    text = shorten(" ".join(shorten(word, 48) for word in printable(text).split(" ")), 240)
    lines = [text] if text else []
    while (width := text_width(lines, size, weight)) > room:
        lines = textwrap.wrap(text, max(int(max(map(len, lines)) * room / width), 1))
    return lines


def _flow(labels: list[str], room: float) -> list[tuple[float, int]]:
    """Each key entry's distance from the left, and its row."""
    places, left, row = [], 0.0, 0
    for label in labels:
        width = text_width([label], SMALL) + 0.25
        if left and left + width > room:
            left, row = 0.0, row + 1
        places.append((left, row))
        left += width + 0.2
    return places


@cache
def _ruler() -> RendererAgg:
    return RendererAgg(1, 1, DPI)
