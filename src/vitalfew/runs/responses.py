"""Which parts of the runs' outputs are studied, and why each of the others is not."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from vitalfew.core.errors import UserError, listing
from vitalfew.core.failure_codes import find_failure_codes
from vitalfew.core.series import Series
from vitalfew.runs.alignment import Aligned, Array, UnalignedError, align
from vitalfew.simulators.function_calls import COORDINATE_NAMES
from vitalfew.simulators.options import SimulatorOptions
from vitalfew.simulators.outputs import (
    Part,
    check_returned,
    has_finite_number,
    named_parts,
    repeats_input,
)
from vitalfew.simulators.protocol import Run

MOST_POSITIONS = 100_000
_SELDOM = 1 / 4  # of the first design's runs
_HOW_TO_STUDY = "To study it all the same, list it under simulator.responses"
_TOO_LONG = f"has over {MOST_POSITIONS:,} positions, the limit. Return it on a coarser grid"


@dataclass(frozen=True)
class LeftOut:
    reason: str  # completes a sentence whose subject is the part
    is_loss: bool = False  # it may be a response that the user wants


@dataclass
class Responses:
    """A row for each run."""

    numbers: pd.DataFrame
    series: dict[str, Series] = field(default_factory=dict)
    left_out: dict[str, LeftOut] = field(default_factory=dict)
    faults: dict[int, str] = field(default_factory=dict)  # run -> why a value of it is not used
    interpolated: dict[str, tuple[float, float]] = field(default_factory=dict)
    codes: list[tuple[str, float]] = field(default_factory=list)  # that mean a failed run

    def missing(self) -> pd.DataFrame:
        """For each run and response, whether there is no value."""
        series = {name: np.isnan(part.values).any(axis=1) for name, part in self.series.items()}
        return pd.concat([self.numbers.isna(), pd.DataFrame(series)], axis="columns")


class ResponseCollector:
    """Takes the runs one at a time, and keeps their arrays compactly."""

    def __init__(self, options: SimulatorOptions) -> None:
        self._options = options
        self._parts: dict[str, dict[int, Any]] = defaultdict(dict)  # name -> run -> value
        self._echoes = Counter[str]()
        self._design: set[int] = set()  # its runs that returned a finite number
        self._too_long: set[str] = set()
        self._n_runs = 0

    def add(self, output: Any, run: Run, *, is_design: bool) -> None:
        parts, given = named_parts(output, run.inputs), {"seed": run.seed} | run.inputs
        for name, part in parts.items():
            value = _compact(part) if self._may_be_needed(name) else None
            if isinstance(value, np.ndarray) and value.size > MOST_POSITIONS:
                self._too_long.add(name)
                value = None
            self._parts[name][self._n_runs] = value
            is_echo = repeats_input(name, part, run.inputs if isinstance(part, list) else given)
            self._echoes[name] += is_echo
        if is_design and any(map(has_finite_number, parts.values())):
            self._design.add(self._n_runs)
        self._n_runs += 1

    def responses(self) -> Responses:
        """Those that the study names, or else all that the first design returned."""
        named = self._options.responses
        coordinates = self._options.coordinates
        check_returned([*named, *coordinates, *coordinates.values()], self._parts)
        for name in self._too_long.intersection(named):
            raise UserError(f"The response {name!r} {_TOO_LONG}.")
        axes = {name: self._axis_of(name) for name in self._parts if self._is_array(name)}
        unread = LeftOut("was not found in the folders of the runs", True)
        left_out = {name: unread for name in self._options.outputs if name not in self._parts}
        for name in self._parts:
            if name not in named and (reason := self._why_not(name, axes)):
                left_out[name] = reason
        found, numbers = Responses(pd.DataFrame(), left_out=left_out), {}
        for name in named or [name for name in self._parts if name not in left_out]:
            if name in axes:
                self._add_series(found, name, axes[name])
            else:
                numbers[name] = self._numbers(found, name)
        found.numbers = pd.DataFrame(numbers, index=range(self._n_runs), dtype=float)
        if found.missing().all(axis=None):
            losses = sorted(left_out.items(), key=lambda entry: not entry[1].is_loss)
            reasons = [f"{name!r} is the failure code {code:.10g}" for name, code in found.codes]
            reasons += [f"{name!r} {why.reason}" for name, why in losses]
            raise UserError(
                f"The simulator returns nothing that can be studied: {listing(reasons, 3)}."
            )
        return found

    def _may_be_needed(self, name: str) -> bool:
        named, axes = self._options.responses, self._options.coordinates.values()
        return not named or name in named or name in axes or name.split(".")[-1] in COORDINATE_NAMES

    def _why_not(self, name: str, axes: dict[str, str | None]) -> LeftOut | None:
        by_run = self._parts[name]
        usable = [value for value in by_run.values() if _is_numeric(value)]
        in_design = len(self._design & by_run.keys())
        if name in axes.values():
            return LeftOut("holds the coordinates of a series")
        if self._options.responses:
            return LeftOut("is not among simulator.responses")
        if name in self._too_long:
            return LeftOut(_TOO_LONG, True)
        if not usable:
            return LeftOut("is not a number")
        if self._echoes[name] == len(usable):
            return LeftOut("repeats an input")
        if self._options.outputs and name not in self._options.outputs:
            return LeftOut("is no longer among simulator.outputs")
        if in_design == 0:
            return LeftOut(f"was first returned after the first design. {_HOW_TO_STUDY}", True)
        if in_design < _SELDOM * len(self._design):
            return LeftOut(f"was returned by few runs of the first design. {_HOW_TO_STUDY}", True)
        if name in axes and self._is_constant(name) and self._is_constant(axes[name] or name):
            return LeftOut("is the same in every run")
        return None

    def _is_constant(self, name: str) -> bool:
        first, *others = [value for value in self._parts[name].values() if value is not None]
        return all(np.array_equal(first, other) for other in others)

    def _is_array(self, name: str) -> bool:
        """A run that failed may give one number, always the same, in place of its array."""
        values = [value for value in self._parts[name].values() if _is_numeric(value)]
        numbers = [value for value in values if isinstance(value, float)]
        return len(values) - len(numbers) > len(set(numbers))

    def _axis_of(self, name: str) -> str | None:
        """The part that holds a series' coordinates: its own, or one beside or above it."""
        if name in self._options.coordinates:
            return self._options.coordinates[name]
        path = name.split(".")
        if path[-1] in COORDINATE_NAMES:
            return None
        for depth in range(len(path), -1, -1):
            for axis in (".".join([*path[:depth], last]) for last in COORDINATE_NAMES):
                arrays = self._arrays(name, axis).values() if axis in self._parts else []
                given = [array.coordinates for array in arrays if array.coordinates is not None]
                # A `t` that falls may be a temperature.
                if given and (axis.endswith("positions") or not any(map(_falls, given))):
                    return axis
        return None

    def _arrays(self, name: str, axis: str | None) -> dict[int, Array]:
        axes = self._parts[axis] if axis else {}
        return {
            run: _with_coordinates(values, axes.get(run))
            for run, values in self._parts[name].items()
            if isinstance(values, np.ndarray) and _is_numeric(values)
        }

    def _add_series(self, found: Responses, name: str, axis: str | None) -> None:
        try:
            aligned = self._aligned(found, name, axis)
        except UnalignedError as error:
            if self._options.responses:
                raise UserError(f"The response {name!r} {error}.") from None
            found.left_out[name] = LeftOut(str(error), True)
            return
        found.series[name] = aligned.series
        found.faults |= {run: f"{name} {fault}" for run, fault in aligned.faults.items()}
        if aligned.interpolated:
            found.interpolated[name] = aligned.interpolated

    def _aligned(self, found: Responses, name: str, axis: str | None) -> Aligned:
        arrays = self._arrays(name, axis)
        if not arrays:
            raise UnalignedError("is not a list of numbers")
        if axis and all(array.coordinates is None for array in arrays.values()):
            raise UnalignedError(f"has another length than its coordinates, {axis!r}")
        codes = self._codes(
            found, name, np.concatenate([a.values.ravel() for a in arrays.values()])
        )
        for run, array in arrays.items():
            is_code = np.isin(array.values, codes)
            arrays[run] = replace(array, values=np.where(is_code, np.nan, array.values))
        aligned = align(arrays, self._n_runs, self._design)
        values = aligned.series.values
        if values.size == 0 or np.isnan(values).any(axis=1).all():
            raise UnalignedError("lacks a value at some position in every run")
        return aligned

    def _numbers(self, found: Responses, name: str) -> np.ndarray:
        values = map(self._parts[name].get, range(self._n_runs))
        numbers = np.array([value if isinstance(value, float) else np.nan for value in values])
        is_code = np.isin(numbers, self._codes(found, name, numbers))
        for run in np.flatnonzero(is_code).tolist():
            found.faults[run] = f"{name} is the failure code {numbers[run]:.10g}"
        numbers[is_code] = np.nan
        if self._options.responses and np.isnan(numbers).all():
            raise UserError(f"The response {name!r} is a failure code or no number in every run.")
        return numbers

    def _codes(self, found: Responses, name: str, values: np.ndarray) -> list[float]:
        options = self._options
        codes = find_failure_codes(values, options.failure_codes, options.not_failure_codes)
        found.codes += [(name, code) for code in codes if np.isfinite(code)]
        return codes


def _compact(part: Part) -> Any:
    if not isinstance(part, list):
        return part
    try:
        return np.array(part, dtype=float)
    except ValueError, OverflowError:
        return np.array(part, dtype=str)


def _is_numeric(value: Any) -> bool:
    is_numeric_array = isinstance(value, np.ndarray) and value.dtype.kind == "f"
    return (is_numeric_array or isinstance(value, float)) and bool(np.isfinite(value).any())


def _falls(coordinates: np.ndarray) -> bool:
    return coordinates.dtype.kind == "f" and bool((np.diff(coordinates) < 0).any())


def _with_coordinates(values: np.ndarray, coordinates: Any) -> Array:
    """They belong to the first axis of their length."""
    if (
        isinstance(coordinates, np.ndarray)
        and coordinates.ndim == 1
        and len(coordinates) in values.shape
        and (coordinates.dtype.kind != "f" or np.isfinite(coordinates).all())
    ):
        return Array(values, coordinates, values.shape.index(len(coordinates)))
    return Array(values)
