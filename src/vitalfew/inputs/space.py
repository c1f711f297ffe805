"""The joint distribution of a simulator's inputs, which are independent."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from vitalfew.inputs.definition import Input, Value

# Keeps an unbounded input finite at the edge of the unit cube.
_EDGE = 1e-12


@dataclass(frozen=True)
class Space:
    """Points are DataFrames with a column per input: category where it has levels, else float."""

    inputs: list[Input]
    constraints: list[str] = field(default_factory=list)
    mixtures: list[list[str]] = field(default_factory=list)
    correlations: list[tuple[str, str, float]] = field(default_factory=list)

    @property
    def groups(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for spec in self.inputs:
            if spec.group and not spec.is_fixed:
                groups.setdefault(spec.group, []).append(spec.name)
        return groups

    @property
    def identity(self) -> dict[str, Any]:
        ties = {key: getattr(self, key) for key in ("constraints", "mixtures", "correlations")}
        inputs = [spec.identity for spec in self.inputs]
        return {"inputs": inputs} | {key: value for key, value in ties.items() if value}

    @property
    def names(self) -> list[str]:
        return [spec.name for spec in self.inputs]

    def from_unit(self, unit: np.ndarray) -> pd.DataFrame:
        """(rows, inputs) quantiles in [0, 1] -> points."""
        columns = zip(self.inputs, unit.T, strict=True)
        return pd.DataFrame({spec.name: _quantile(spec, u) for spec, u in columns})

    def to_unit(self, points: pd.DataFrame) -> np.ndarray:
        """The inverse of `from_unit`. A level or whole number maps to the middle of its share."""
        return np.column_stack([_probability(spec, points[spec.name]) for spec in self.inputs])

    def draw(self, n: int, rng: np.random.Generator) -> pd.DataFrame:
        return self.from_unit(rng.random((n, len(self.inputs))))

    def redraw(
        self, points: pd.DataFrame, names: Sequence[str], rng: np.random.Generator
    ) -> pd.DataFrame:
        """The points with the named inputs drawn anew, given the values of all the others."""
        drawn = self.draw(len(points), rng).set_axis(points.index)
        return pd.concat([points.drop(columns=list(names)), drawn[list(names)]], axis=1)[self.names]

    def to_rows(self, points: pd.DataFrame) -> list[list[Value]]:
        """Points as the simulator receives them: integers as `int`, levels as declared."""
        columns = [_plain_values(spec, points[spec.name]) for spec in self.inputs]
        return [list(row) for row in zip(*columns, strict=True)]

    def from_rows(self, rows: list[list[Value]]) -> pd.DataFrame:
        table = np.array(rows, dtype=object).reshape(len(rows), len(self.inputs))
        return pd.DataFrame(
            {
                spec.name: pd.Categorical(list(map(str, column)), spec.level_names)
                if spec.levels
                else column.astype(float)
                for spec, column in zip(self.inputs, table.T, strict=True)
            }
        )

    def nominal_row(self) -> list[Value]:
        unit = np.array([[0.0 if spec.levels else 0.5 for spec in self.inputs]])
        defaults = self.to_rows(self.from_unit(unit))[0]
        return [
            default if spec.nominal is None else spec.nominal
            for spec, default in zip(self.inputs, defaults, strict=True)
        ]


def _quantile(spec: Input, u: np.ndarray) -> Any:
    if spec.levels:
        return pd.Categorical.from_codes(_bin(u, len(spec.levels)), pd.Index(spec.level_names))
    if spec.is_fixed:
        return np.full(len(u), spec.lower)
    lower, upper = _bounds(spec)
    if spec.distribution == "integer":
        return lower + _bin(u, int(upper - lower) + 1)
    if spec.mean is not None and spec.sd is not None:
        low, high = ndtr((np.array([lower, upper]) - spec.mean) / spec.sd)
        x = spec.mean + spec.sd * ndtri(low + (high - low) * u.clip(_EDGE, 1 - _EDGE))
    elif spec.mode is not None:
        peak = (spec.mode - lower) / (upper - lower)
        share = np.where(u < peak, np.sqrt(u * peak), 1 - np.sqrt((1 - u) * (1 - peak)))
        x = lower + (upper - lower) * share
    else:
        x = lower + (upper - lower) * u
    # Rounding must never hand the simulator a value past a bound.
    return np.clip(np.exp(x) if _is_logarithmic(spec) else x, spec.lower, spec.upper)


def _probability(spec: Input, column: pd.Series) -> np.ndarray:
    if spec.levels:
        return (column.cat.codes.to_numpy() + 0.5) / len(spec.levels)
    if spec.is_fixed:
        return np.full(len(column), 0.5)
    lower, upper = _bounds(spec)
    x = np.log(column.to_numpy()) if _is_logarithmic(spec) else column.to_numpy()
    if spec.distribution == "integer":
        return (x - lower + 0.5) / (upper - lower + 1)
    if spec.mean is not None and spec.sd is not None:
        low, high = ndtr((np.array([lower, upper]) - spec.mean) / spec.sd)
        return (ndtr((x - spec.mean) / spec.sd) - low) / (high - low)
    share = (x - lower) / (upper - lower)
    if spec.mode is None:
        return share
    peak = np.clip((spec.mode - lower) / (upper - lower), _EDGE, 1 - _EDGE)
    share = share.clip(0, 1)
    return np.where(share < peak, share**2 / peak, 1 - (1 - share) ** 2 / (1 - peak))


def _plain_values(spec: Input, column: pd.Series) -> list[Any]:
    if spec.levels:
        declared = dict(zip(spec.level_names, spec.levels, strict=True))
        return [declared[name] for name in column]
    return column.astype(int if spec.distribution == "integer" else float).tolist()


def _bounds(spec: Input) -> tuple[float, float]:
    """On the log scale for a logarithmic input."""
    scale = np.log if _is_logarithmic(spec) else float
    return (
        -np.inf if spec.lower is None else scale(spec.lower),
        np.inf if spec.upper is None else scale(spec.upper),
    )


def _is_logarithmic(spec: Input) -> bool:
    return spec.distribution.startswith("log-")


def _bin(u: np.ndarray, count: int) -> np.ndarray:
    return (u * count).astype(int).clip(0, count - 1)
