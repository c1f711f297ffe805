"""Runs that the user had before the study."""

from pathlib import Path

import numpy as np
import pandas as pd

from vitalfew.core.dataset import Dataset
from vitalfew.core.errors import UserError
from vitalfew.inputs.definition import Input
from vitalfew.tables.read import as_numbers, read_frame


def read_existing_runs(path: Path, inputs: list[Input], responses: list[str]) -> Dataset:
    if not responses:
        raise UserError("With existing_runs, name its response columns in simulator.responses.")
    frame = read_frame(path)
    points = read_points(frame, inputs)
    for spec in inputs:
        column = points[spec.name]
        wrong = column.isna()
        if not spec.levels:
            lower = -np.inf if spec.lower is None else spec.lower
            upper = np.inf if spec.upper is None else spec.upper
            wrong |= ~np.isclose(column, column.clip(lower, upper), rtol=1e-6, atol=0)
            wrong |= (column <= 0) & spec.distribution.startswith("log-")
        if wrong.any():
            raise UserError(
                f"{path}: in row {wrong.idxmax()}, {spec.name!r} is missing, or outside its bounds "
                "or levels. Remove the row, or widen the input."
            )
    values = as_numbers(frame, responses)[responses]
    return Dataset(points.reset_index(drop=True), values.reset_index(drop=True))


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
