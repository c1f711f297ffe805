"""Rows of inputs and responses, as every method takes them."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from vitalfew.core.files import replacing
from vitalfew.core.series import Series


@dataclass(frozen=True)
class Sample:
    """The rows that have one response, and the inputs that vary on them."""

    X: pd.DataFrame
    y: np.ndarray  # (rows,), or (rows, positions) for a series
    response: str
    all_inputs: list[str]
    left_out: dict[str, str]  # input -> a note on why it is not in X
    positions: np.ndarray | None = None  # of a series

    @property
    def obstacle(self) -> str | None:
        """Why no method can select anything, if that is so."""
        if len(self.y) == 0 or not np.any(self.y != self.y[0]):
            return "constant response"
        return "no input varies" if self.X.shape[1] == 0 else None


@dataclass(frozen=True)
class Dataset:
    inputs: pd.DataFrame  # columns are float64 or category, with NaN where missing
    responses: pd.DataFrame  # float64, with NaN where missing or failed
    left_out: dict[str, str] = field(default_factory=dict)  # input -> a note on why it is unusable
    series: dict[str, Series] = field(default_factory=dict)  # the responses that are not numbers

    @property
    def response_names(self) -> list[str]:
        return [*self.responses.columns, *self.series]

    def sample(self, response: str) -> Sample:
        series = self.series.get(response)
        y = series.values if series else self.responses[response].to_numpy()
        answered = ~np.isnan(y).any(axis=tuple(range(1, y.ndim)))
        X = self.inputs if answered.all() else self.inputs[answered]
        left_out = self.unusable(answered)
        return Sample(
            X=X.drop(columns=list(left_out)).reset_index(drop=True),
            y=y[answered],
            response=response,
            all_inputs=list(self.inputs.columns),
            left_out=left_out,
            positions=series.positions if series else None,
        )

    def unusable(self, rows: np.ndarray) -> dict[str, str]:
        """`left_out`, and the inputs that do not vary on these rows."""
        left_out = dict(self.left_out)
        for name, column in self.inputs.items():
            values = _codes(column)[rows]
            present = values[~np.isnan(values)]
            if len(present) == 0:
                left_out.setdefault(str(name), "left out: no values")
            elif present.min() == present.max():
                left_out.setdefault(str(name), "left out: constant")
        return left_out

    def samples(self) -> list[Sample]:
        return [self.sample(response) for response in self.response_names]

    def save(self, path: Path) -> None:
        """Arrays and JSON, which any environment reads whatever its version of pandas."""
        levels = {
            name: [str(level) for level in column.cat.categories]
            for name, column in self.inputs.select_dtypes("category").items()
        }
        positions = {name: part.positions.tolist() for name, part in self.series.items()}
        labels = [list(self.inputs), list(self.responses), levels, self.left_out, positions]
        series = {f"series_{k}": part.values for k, part in enumerate(self.series.values())}
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.savez(
                file,
                inputs=np.array([_codes(column) for _, column in self.inputs.items()]),
                responses=self.responses.to_numpy(),
                labels=json.dumps(labels),
                allow_pickle=False,
                **series,
            )

    @classmethod
    def load(cls, path: Path) -> "Dataset":
        with np.load(path) as saved:
            input_names, response_names, levels, left_out, positions = json.loads(
                saved["labels"].item()
            )
            inputs = pd.DataFrame(saved["inputs"].T, columns=input_names, copy=False)
            responses = pd.DataFrame(saved["responses"], columns=response_names)
            series = {
                name: Series(saved[f"series_{k}"], np.array(places))
                for k, (name, places) in enumerate(positions.items())
            }
        for name, categories in levels.items():
            codes = inputs[name].fillna(-1).to_numpy(dtype=int)
            inputs[name] = pd.Categorical.from_codes(codes, categories)
        return cls(inputs, responses, left_out, series)


def _codes(column: pd.Series) -> np.ndarray:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return np.where(column.isna(), np.nan, column.cat.codes)
    return column.to_numpy(dtype=float)
