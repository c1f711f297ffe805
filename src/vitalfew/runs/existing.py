"""Runs that the user had before the study."""

from pathlib import Path

import numpy as np
import pandas as pd

from vitalfew.core.dataset import Dataset
from vitalfew.core.errors import UserError
from vitalfew.core.series import Series
from vitalfew.inputs.definition import Input
from vitalfew.inputs.space import Space
from vitalfew.tables.read import as_numbers, read_frame

_ROUNDING = 1e-4  # relative, at a bound or in a mixture's sum


def read_existing_runs(path: Path, space: Space, responses: list[str]) -> Dataset:
    if not responses:
        raise UserError("With existing_runs, name its response columns in simulator.responses.")
    frame = read_frame(path)
    points = read_points(frame, space.inputs)
    for row, fault in space.faults(points, _ROUNDING).items():
        if fault:
            raise UserError(
                f"{path}: row {row} lacks a value, or is outside {fault}. Remove the row, or "
                "widen the inputs."
            )
    series = {name: found for name in responses if (found := _read_series(frame, name))}
    names = [name for name in responses if name not in series]
    values = as_numbers(frame, names)[names].reset_index(drop=True)
    return Dataset(points.reset_index(drop=True), values, series=series)


def _read_series(frame: pd.DataFrame, name: str) -> Series | None:
    """From columns such as `name[0.5]`, as in runs.csv."""
    columns = [column for column in frame.columns if column.startswith(f"{name}[")]
    if not columns or name in frame:
        return None
    labels = pd.Series([column[len(name) + 1 : -1] for column in columns])
    numbers = pd.to_numeric(labels, errors="coerce").astype(float)
    positions = labels if numbers.isna().any() else numbers
    return Series(as_numbers(frame, columns)[columns].to_numpy(), np.array(positions.tolist()))


def read_points(frame: pd.DataFrame, inputs: list[Input]) -> pd.DataFrame:
    """The inputs of a frame from `read_frame`. An unknown level is missing."""
    frame = as_numbers(frame, [spec.name for spec in inputs if not spec.levels])
    columns = {}
    for spec in inputs:
        if spec.name not in frame:
            raise UserError(f"{frame.attrs['path']} has no column {spec.name!r}.")
        column = frame[spec.name]
        if spec.levels:
            # Spreadsheets write TRUE for true, and 2 for 2.0.
            spellings = {n.casefold().removesuffix(".0"): n for n in spec.level_names}
            loosely = column.str.casefold().str.removesuffix(".0").map(spellings)
            names = column.where(column.isin(spec.level_names), loosely)
            column = names.astype(pd.CategoricalDtype(spec.level_names))
        columns[spec.name] = column
    return pd.DataFrame(columns)
