"""Puts the arrays that runs returned for one response on common positions."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from vitalfew.core.errors import UserError
from vitalfew.core.series import Series

# Where this share of the runs agree on a shape or a range, the others were cut short: they fail.
_NEARLY_ALL = 0.9


class UnalignedError(ValueError):
    """Its message completes a sentence whose subject is the response."""


@dataclass(frozen=True)
class Array:
    """What one run returned."""

    values: np.ndarray  # float64, of any shape
    coordinates: np.ndarray | None = None  # numbers or text, along `axis`
    axis: int = 0

    @property
    def other_sizes(self) -> tuple[int, ...]:
        """Its shape, with 0 for the axis that has coordinates."""
        free = -1 if self.coordinates is None else self.axis
        return tuple(size * (axis != free) for axis, size in enumerate(self.values.shape))


@dataclass(frozen=True)
class Aligned:
    series: Series
    faults: dict[int, str] = field(default_factory=dict)  # run -> why its array was not used
    interpolated: tuple[float, float] | None = None  # the range, if the runs' coordinates differ


def align(arrays: dict[int, Array], n_runs: int, design: set[int]) -> Aligned:
    """`arrays` are by run, from 0. The runs of the first `design` settle the shape."""
    shapes = Counter(array.other_sizes for run, array in arrays.items() if run in design)
    shapes = shapes or Counter(array.other_sizes for array in arrays.values())
    usual, runs = shapes.most_common(1)[0]
    if runs < _NEARLY_ALL * shapes.total():
        examples = " and ".join(_length(shape) for shape, _ in shapes.most_common(2))
        raise UnalignedError(
            f"has unequal lengths (such as {examples}), and no coordinates to align them by. "
            "Return its times beside it, and name them in simulator.coordinates"
        )
    faults = {
        run: f"has the length {_length(array.values.shape)}, unlike the other runs"
        for run, array in arrays.items()
        if array.other_sizes != usual
    }
    fitting = {run: array for run, array in arrays.items() if run not in faults}
    common, span = _common_coordinates([array.coordinates for array in fitting.values()])
    rows = {run: _at(array, common) for run, array in fitting.items()}
    faults |= {run: "does not cover the other runs' range" for run in rows if rows[run] is None}
    shaped = {run: row for run, row in rows.items() if row is not None}
    example = next(iter(shaped))
    values = np.full((n_runs, shaped[example].size), np.nan)
    for run, row in shaped.items():
        values[run] = row.ravel()
    # A position that is empty in every run, such as land in a field of the sea, is no failure.
    used = ~np.isnan(values).all(axis=0)
    positions = _positions(shaped[example].shape, common, arrays[example].axis)
    return Aligned(Series(values[:, used], positions[used]), faults, span)


def resampled(series: Series, positions: np.ndarray, name: str) -> np.ndarray:
    """The values of the runs that the user had, at the positions of the simulator's."""
    common = positions if positions.dtype.kind == "U" else positions.astype(float)
    values = _at(Array(series.values, series.positions, axis=1), common)
    if values is None:
        raise UserError(f"The existing runs lack some of the positions that {name!r} has.")
    return values


def _common_coordinates(
    given: list[np.ndarray | None],
) -> tuple[np.ndarray | None, tuple[float, float] | None]:
    axes = [axis for axis in given if axis is not None]
    if not axes or all(np.array_equal(axis, axes[0]) for axis in axes):
        return (axes[0] if axes else None), None
    if any(axis.dtype.kind != "f" for axis in axes):
        runs = Counter(label for axis in axes for label in dict.fromkeys(axis.astype(str)))
        labels = [label for label in runs if runs[label] >= _NEARLY_ALL * len(axes)]
        if not labels:
            raise UnalignedError("has labels as coordinates, and none that the runs share")
        return np.array(labels), None
    start = -_common_end(np.array([-axis.min() for axis in axes]))
    end = _common_end(np.array([axis.max() for axis in axes]))
    if start >= end:
        raise UnalignedError("has no range of coordinates that all runs cover")
    # The runs' mean spacing, which is fine where a solver takes small steps.
    inside = [np.unique(axis.clip(start, end)) for axis in axes if _covers(axis, start, end)]
    shares = np.linspace(0, 1, int(np.median([len(axis) for axis in inside])))
    spaced = [np.interp(shares, np.linspace(0, 1, len(axis)), axis) for axis in inside]
    return np.unique([float(f"{x:.12g}") for x in np.mean(spaced, axis=0)]), (start, end)


def _common_end(ends: np.ndarray) -> float:
    reaching = ends[np.isclose(ends, ends.max(), rtol=1e-3, atol=0)]
    return float((reaching if len(reaching) >= _NEARLY_ALL * len(ends) else ends).min())


def _covers(axis: np.ndarray, start: float, end: float) -> bool:
    rounding = 1e-11 * max(abs(start), abs(end))
    return bool(axis.min() <= start + rounding and axis.max() >= end - rounding)


def _at(array: Array, common: np.ndarray | None) -> np.ndarray | None:
    """The values at the common coordinates; None if the array does not reach them all."""
    own = array.coordinates
    if common is None or own is None or np.array_equal(own, common):
        return array.values
    if common.dtype.kind != "f":
        places = {label: place for place, label in enumerate(own.astype(str))}
        if not places.keys() >= set(common):
            return None
        return array.values.take([places[label] for label in common], array.axis)
    if own.dtype.kind != "f" or not _covers(own, common.min(), common.max()):
        return None
    order = np.argsort(own, kind="stable")
    return np.apply_along_axis(
        lambda line: np.interp(common, own[order], line[order]), array.axis, array.values
    )


def _positions(shape: tuple[int, ...], coordinates: np.ndarray | None, axis: int) -> np.ndarray:
    """Numbers for a list, and labels such as `2,0` for more dimensions. Indices count from 0."""
    axes = [np.arange(size) for size in shape]
    if coordinates is not None:
        axes[axis] = coordinates
    long_axes = [places for places in axes if len(places) > 1] or axes[:1]
    if len(long_axes) == 1:
        return long_axes[0]
    return np.array([",".join(map(position_text, place)) for place in product(*long_axes)])


def position_text(position: object) -> str:
    return f"{position:.12g}" if isinstance(position, float) else str(position)


def _length(shape: tuple[int, ...]) -> str:
    return " by ".join(str(size or "any") for size in shape)
