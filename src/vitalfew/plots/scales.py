"""An axis's limits and its few ticks, settled before the layout that depends on them."""

from dataclasses import dataclass, replace

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator, NullLocator
from numpy.typing import ArrayLike

from vitalfew.plots.sheet import text_width
from vitalfew.plots.style import SMALL

_PAD = (0.04, 0.04)  # the shares of the range that are added below and above it
_DIGIT_WIDTH = 0.64 * SMALL / 72  # inches
_OVERHANG = 0.11


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    ticks: list[float]
    labels: list[str]
    log: bool = False

    @property
    def label_width(self) -> float:
        return text_width(self.labels, SMALL)

    def apply(self, axis: Axis, *, ticks: bool = True) -> None:
        name = "x" if axis is axis.axes.xaxis else "y"
        if self.log:
            axis.axes.set(**{f"{name}scale": "log"})
            axis.set_minor_locator(NullLocator())
        getattr(axis.axes, f"set_{name}lim")(self.low, self.high)
        if ticks:
            axis.set_ticks(self.ticks, self.labels)
            axis.set_label_coords(0, 0)  # the sheet writes the labels; this spares placing them
        else:
            axis.set_visible(False)


def finite(*arrays: ArrayLike) -> np.ndarray:
    values = np.concatenate([np.asarray(array, dtype=float).ravel() for array in arrays])
    return values[np.isfinite(values)]


def scale_for(
    values: ArrayLike, inches: float, *, pad: tuple[float, float] = _PAD, log: bool = False
) -> Scale:
    """`log` allows a logarithmic axis, where the values spread evenly over several decades."""
    values = finite(values)
    low, high = (values.min(), values.max()) if len(values) else (0.0, 1.0)
    most = int(np.clip(inches / 0.5, 3, 6))
    if log and low > 0 and high > 300 * low and np.median(values) < 0.1 * high:
        return _log_scale(low, high, most)
    whole = bool(high - low >= 1 and (values == values.round()).all())
    if high - low <= 1e-13 * abs(high):
        low, high = low - abs(low) / 2, high + (abs(high) / 2 or 1)
    low, high = low - pad[0] * (high - low), high + pad[1] * (high - low)
    locator = MaxNLocator(most, steps=[1, 2, 2.5, 5, 10], integer=whole)
    ticks = [float(tick) for tick in locator.tick_values(low, high) if low <= tick <= high]
    return Scale(low, high, ticks, _tick_labels(ticks))


def horizontal_scale(
    values: ArrayLike, inches: float, *, pad: tuple[float, float] = _PAD, log: bool = False
) -> Scale:
    """Only the ticks whose labels neither touch each other nor hang far over the ends."""
    scale = scale_for(values, inches, pad=pad, log=log)
    along = np.array([scale.low, *scale.ticks, scale.high])
    along = np.log(along) if scale.log else along
    places = inches * (along[1:-1] - along[0]) / np.ptp(along)
    ticks, labels, free_from = [], [], -_OVERHANG
    for tick, label, place in zip(scale.ticks, scale.labels, places, strict=True):
        half = _DIGIT_WIDTH * len(label) / 2
        if free_from <= place - half and place + half <= inches + _OVERHANG:
            ticks.append(tick)
            labels.append(label)
            free_from = place + half + _DIGIT_WIDTH
    return replace(scale, ticks=ticks, labels=labels)


def without_wild(values: ArrayLike, keep: ArrayLike) -> np.ndarray:
    """`keep` and the values, less any so far out that they would flatten all the rest."""
    values = finite(values)
    everything = finite(values, keep)
    if len(values) < 10:
        return everything
    core = finite(np.quantile(values, [0.05, 0.95], method="nearest"), keep)
    reach = 4 * np.ptp(core) or np.inf
    return everything[(everything >= core.min() - reach) & (everything <= core.max() + reach)]


def _log_scale(low: float, high: float, most: int) -> Scale:
    first, last = np.log10([low, high])
    first, last = first - _PAD[0] * (last - first), last + _PAD[1] * (last - first)
    powers = np.arange(np.ceil(first), np.floor(last) + 1)
    ticks = (10 ** powers[:: int(np.ceil(len(powers) / most))]).tolist()
    return Scale(10**first, 10**last, ticks, [f"{tick:g}" for tick in ticks], log=True)


def _tick_labels(ticks: list[float]) -> list[str]:
    """With digits enough to tell the ticks apart, even on top of a large offset."""
    step = ticks[1] - ticks[0] if len(ticks) > 1 else 0
    ticks = [0.0 if abs(tick) < 1e-6 * step else tick for tick in ticks]
    digits = int(np.log10(max(map(abs, ticks)) / step)) + 4 if step else 0
    return [f"{tick:.{min(max(digits, 6), 15)}g}".replace("-", "\N{MINUS SIGN}") for tick in ticks]
