"""Clouds of data points that stay light and legible however many there are."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes


def dot(colour: str, size: float = 4.5, marker: str = "o") -> dict[str, Any]:
    return {"marker": marker, "markersize": size, "color": colour, "markeredgewidth": 0}


def draw_cloud(
    axes: Axes, x: np.ndarray, y: np.ndarray, colour: str, most: int, label: str = ""
) -> list[str]:
    """Draw at most `most` points within the y limits as set, and say what is not shown as it is."""
    notes = []
    drawn = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if len(drawn) > most:
        notes.append(f"A random {most:,} of the points are drawn.")
        drawn = np.random.default_rng(0).choice(drawn, most, replace=False)
    x, y = x[drawn], y[drawn]
    crowding = (len(drawn) / most) ** 0.5
    style = dot(colour, 4.4 - 1.6 * crowding)
    axes.plot(x, y, linestyle="none", alpha=0.75 - 0.4 * crowding, zorder=1, label=label, **style)
    low, high = axes.get_ylim()
    for marker, edge, beyond in [("^", high, x[y > high]), ("v", low, x[y < low])]:
        if len(beyond):
            heights = np.full(len(beyond), edge)
            axes.plot(beyond, heights, linestyle="none", clip_on=False, **dot(colour, 5.5, marker))
            notes.append("Triangles mark points beyond the axis.")
    return notes


def jittered(x: np.ndarray, reach: float) -> np.ndarray:
    """Spread points sideways that would otherwise hide each other."""
    return x + np.random.default_rng(0).uniform(-reach, reach, len(x))
