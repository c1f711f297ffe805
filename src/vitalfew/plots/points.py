"""Clouds of data points that stay light and legible however many there are."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from vitalfew.plots.scales import Scale


def dot(colour: str, size: float = 4.5, marker: str = "o") -> dict[str, Any]:
    return {"marker": marker, "markersize": size, "color": colour, "markeredgewidth": 0}


def line(axes: Axes, x: np.ndarray, y: np.ndarray, /, **style: Any) -> None:
    axes.add_artist(Line2D(x, y, **style))


class Cloud:
    """At most `most` points, with `notes` on whatever is not shown as it is."""

    def __init__(self, x: np.ndarray, y: np.ndarray, y_scale: Scale, most: int) -> None:
        drawn = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
        self.notes = []
        if len(drawn) > most:
            self.notes.append(f"A random {most:,} of the points are drawn.")
            drawn = np.random.default_rng(0).choice(drawn, most, replace=False)
        self._x, self._y = x[drawn], y[drawn]
        self._crowding = len(drawn) / most
        edges = [
            ("^", y_scale.high, self._y > y_scale.high),
            ("v", y_scale.low, self._y < y_scale.low),
        ]
        self._beyond = [(marker, edge, self._x[out]) for marker, edge, out in edges if out.any()]
        if self._beyond:
            self.notes.append("Triangles mark points beyond the axis.")

    def draw(self, axes: Axes, colour: str) -> None:
        size, opacity = 4.4 - 1.6 * self._crowding**0.5, 0.75 - 0.4 * self._crowding**0.5
        line(axes, self._x, self._y, linestyle="none", alpha=opacity, zorder=1, **dot(colour, size))
        for marker, edge, x in self._beyond:
            style = dot(colour, 5.5, marker)
            line(axes, x, np.full(len(x), edge), linestyle="none", clip_on=False, **style)


def jittered(x: np.ndarray, reach: float) -> np.ndarray:
    """Spread points sideways that would otherwise hide each other."""
    return x + np.random.default_rng(0).uniform(-reach, reach, len(x))
