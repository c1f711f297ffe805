"""The range, scale and tick labels of an axis."""

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator
from numpy.typing import ArrayLike

from vitalfew.plots.labels import short_names

LINE = 0.17  # inches that a line of text needs
_FEWEST_LOG_TICKS = 2
_LEAST_TO_JUDGE_OUTLIERS = 10
_OUTLIER_REACH = 4  # times the range of the central 90% of the values


def finite(*arrays: ArrayLike) -> np.ndarray:
    values = np.concatenate([np.asarray(array, dtype=float).ravel() for array in arrays])
    return values[np.isfinite(values)]


def spans_decades(values: ArrayLike, decades: float = 2.5) -> bool:
    """Whether a linear axis would crowd most of the values into its first tenth."""
    values = finite(values)
    if len(values) == 0 or values.min() <= 0:
        return False
    is_wide = np.ptp(np.log10(values)) > decades
    return bool(is_wide and np.median(values) < 0.1 * values.max())


def linear_ticks(axis: Axis, most: int, values: ArrayLike = ()) -> None:
    """Ticks at round numbers, and at whole ones where all the `values` are whole."""
    values = finite(values)
    whole = bool(len(values) and (values % 1 == 0).all())
    axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=2))


def log_ticks(axis: Axis, values: ArrayLike) -> None:
    """Plain numbers on a logarithmic axis, and enough of them however short its range is."""
    low, high = finite(values).min(), finite(values).max()
    sparsest_first = [
        LogLocator(numticks=5),
        LogLocator(subs=(1, 3), numticks=10),
        LogLocator(subs=(1, 2, 5), numticks=10),
        MaxNLocator(3, steps=[1, 2, 5, 10]),
    ]
    for locator in sparsest_first:
        ticks = np.array(locator.tick_values(low, high))
        if ((ticks >= 0.95 * low) & (ticks <= 1.05 * high)).sum() >= _FEWEST_LOG_TICKS:
            break
    axis.set_major_locator(locator)
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter("{x:g}")


def percent_ticks(axis: Axis) -> None:
    axis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:zg}%"))


def named_ticks(axis: Axis, names: dict[float, object], inches: float) -> float:
    """Name categories along an x axis, as many as fit. Returns the inches that they take below."""
    stride = int(np.ceil(len(names) * 0.13 / inches))
    labels = short_names(names.values(), 40)[::stride]
    longest = 0.075 * max(map(len, labels))
    is_upright = longest * len(labels) > inches
    axis.set_ticks(list(names)[::stride], labels, rotation=90 * is_upright)
    return longest if is_upright else LINE


def range_without_outliers(values: ArrayLike, keep: ArrayLike) -> tuple[float, float]:
    """The range of `keep` and of the values, less any so far out that they flatten the rest."""
    values, shown = finite(values), finite(values, keep)
    if len(values) >= _LEAST_TO_JUDGE_OUTLIERS:
        core = finite(np.quantile(values, [0.05, 0.95], method="nearest"), keep)
        reach = _OUTLIER_REACH * np.ptp(core) or np.inf
        shown = shown[(shown >= core.min() - reach) & (shown <= core.max() + reach)]
    return padded_range(shown)


def padded_range(values: ArrayLike) -> tuple[float, float]:
    """Limits with a margin, which differ even where the values do not."""
    values = finite(values)
    low, high = (values.min(), values.max()) if len(values) else (0.0, 1.0)
    margin = 0.04 * (high - low) or abs(high) / 2 or 1
    return low - margin, high + margin
