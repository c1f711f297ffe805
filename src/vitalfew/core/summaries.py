"""One number for each run of a series, for the methods that take no series."""

from collections.abc import Callable, Iterable
from typing import Literal

import numpy as np

from vitalfew.core.errors import UserError, listing
from vitalfew.core.series import Series

Summary = Literal[
    "mean", "median", "min", "max", "range", "sd", "sum", "first", "last", "integral", "peak_at"
]

_OF_VALUES: dict[str, Callable[..., np.ndarray]] = {
    "mean": np.mean,
    "median": np.median,
    "min": np.min,
    "max": np.max,
    "range": np.ptp,
    "sd": np.std,
    "sum": np.sum,
    "first": lambda values, axis: values.take(0, axis),
    "last": lambda values, axis: values.take(-1, axis),
}


def summarise(series: Series, summary: Summary) -> np.ndarray:
    """NaN for a run without a response. `integral` follows the trapezoid rule."""
    values, positions = series.values, series.positions
    if summary in _OF_VALUES:
        result = _OF_VALUES[summary](values, axis=1)
    elif positions.dtype.kind not in "iuf":
        raise UserError(
            f"The summary {summary!r} needs a series whose positions are numbers, "
            f"not labels such as {str(positions[0])!r}. Choose another summary."
        )
    elif summary == "integral":
        result = np.trapezoid(values, positions, axis=1)
    else:
        result = positions[values.argmax(axis=1)]
    return np.where(np.isnan(values).any(axis=1), np.nan, result)


def needs_summaries(method: str, series: Iterable[str]) -> str:
    return (
        f"{method} cannot analyse a series ({listing(series)}). Say which numbers to take of it, "
        "as with `summaries: [mean, max]` or --summary mean max; or use gp."
    )
