"""What matters when: each input's share at each position of a series."""

import numpy as np
import pandas as pd

from vitalfew.plots import scales
from vitalfew.plots.labels import line_count, wrapped, wrapped_names
from vitalfew.plots.style import INK, SMALL, TEXT, WIDTH, StyledFigure
from vitalfew.result import Figure

_SPREAD_HEIGHT = 0.8  # inches


def heatmap(drawn: StyledFigure, figure: Figure) -> list[str]:
    data = figure.data
    is_numeric = pd.api.types.is_numeric_dtype(data["position"])
    column, positions = pd.factorize(data["position"], sort=is_numeric, use_na_sentinel=False)
    row, names = pd.factorize(data["input"])
    totals, variances = np.full((len(names), len(positions)), np.nan), np.zeros(len(positions))
    totals[row, column] = data["total"].to_numpy(float)
    variances[column] = data["variance"].to_numpy(float)
    has_coordinates = is_numeric and len(positions) > 1 and not positions.hasnans
    x = positions.to_numpy(float) if has_coordinates else np.arange(len(positions))

    labels = wrapped_names(names, 32)
    height = max(len(names) * (scales.LINE * line_count(labels) + 0.03), 1)
    above, axes = drawn.subplots(2, sharex=True, height_ratios=[_SPREAD_HEIGHT, height])
    above.plot(x, np.sqrt(variances), color=INK, linewidth=1.2)
    above.set_ylim(bottom=0)
    above.set_ylabel("Standard\ndeviation", rotation=0, ha="right", va="center", size=SMALL)
    scales.linear_ticks(above.yaxis, 3)

    rows = np.arange(len(names) + 1) - 0.5
    top = scales.finite(totals).max(initial=0.01)
    # As an image, since a PDF of 10,000 positions would otherwise hold a shape for every cell.
    cells = axes.pcolormesh(
        _edges(x), rows, totals, cmap="Blues", vmin=0, vmax=top, rasterized=True
    )
    axes.set(ylim=(rows[-1], rows[0]), xlabel=wrapped(figure.x_label, 40))
    axes.set_yticks(range(len(names)), labels, color=INK, size=TEXT - 0.5)
    below = scales.LINE
    if not has_coordinates:
        below = scales.named_ticks(axes.xaxis, dict(enumerate(positions)), WIDTH / 2)
    bar = drawn.colorbar(cells, ax=[above, axes], label="Total effect", aspect=30, pad=0.02)
    scales.percent_ticks(bar.ax.yaxis)
    drawn.set_figheight(_SPREAD_HEIGHT + height + below + 0.5)
    return []


def _edges(centres: np.ndarray) -> np.ndarray:
    """The borders of cells, halfway between their centres."""
    gaps = np.diff(centres) if len(centres) > 1 else np.ones(1)
    return np.r_[centres[0] - gaps[0] / 2, centres + np.r_[gaps, gaps[-1]][: len(centres)] / 2]
