"""Rows of inputs and responses, as every method takes them."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from vitalfew.core.errors import UserError
from vitalfew.core.failures import FailedRuns
from vitalfew.core.files import replacing
from vitalfew.core.series import Series
from vitalfew.core.summaries import Summary, needs_summaries, summarise


@dataclass(frozen=True)
class Sample:
    """The rows that have one response, and the inputs that vary on them."""

    X: pd.DataFrame
    y: np.ndarray  # (rows,), or (rows, positions) for a series
    response: str
    all_inputs: list[str]
    left_out: dict[str, str]  # input -> a note on why it is not in X
    positions: np.ndarray | None = None  # of a series
    blocks: np.ndarray | None = None  # (rows,), as in `Dataset`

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
    left_out: dict[str, str] = field(default_factory=dict)  # input -> why it is unusable
    series: dict[str, Series] = field(default_factory=dict)  # the responses that are not numbers
    blocks: np.ndarray | None = None  # (rows,), integers; rows with the same one belong together
    failed_runs: FailedRuns | None = None  # for a table in which some rows lack a response

    @property
    def response_names(self) -> list[str]:
        return [*self.responses.columns, *self.series]

    def values(self, response: str) -> np.ndarray:
        """(rows,), or (rows, positions) for a series."""
        series = self.series.get(response)
        return series.values if series else self.responses[response].to_numpy()

    def answered(self, response: str) -> np.ndarray:
        """Which rows have this response."""
        y = self.values(response)
        return ~np.isnan(y).any(axis=tuple(range(1, y.ndim)))

    def summarised(self, summaries: Sequence[Summary], method: str) -> Dataset:
        """For a method that takes no series: each becomes numbers, such as 'flow (mean)'."""
        if not self.series:
            return self
        if not summaries:
            raise UserError(needs_summaries(method, self.series))
        numbers = {
            f"{name} ({summary})": summarise(series, summary)
            for name, series in self.series.items()
            for summary in summaries
        }
        return replace(self, responses=self.responses.assign(**numbers), series={})

    def sample(self, response: str) -> Sample:
        series, answered = self.series.get(response), self.answered(response)
        X = self.inputs if answered.all() else self.inputs[answered]
        left_out = self.unusable(answered)
        return Sample(
            X=X.drop(columns=list(left_out)).reset_index(drop=True),
            y=self.values(response)[answered],
            response=response,
            all_inputs=list(self.inputs.columns),
            left_out={name: f"left out: {reason}" for name, reason in left_out.items()},
            positions=series.positions if series else None,
            blocks=None if self.blocks is None else self.blocks[answered],
        )

    def unusable(self, rows: np.ndarray) -> dict[str, str]:
        """`left_out`, and the inputs that do not vary on these rows."""
        left_out = dict(self.left_out)
        categories = self.inputs.select_dtypes("category")
        coded = self.inputs.copy(deep=False)
        for name, column in categories.items():
            coded[name] = _codes(column)
        values = coded.to_numpy(dtype=float)
        lowest, highest = (
            end.reduce(values, axis=0, where=rows[:, None], initial=np.nan)
            for end in (np.fmin, np.fmax)
        )
        for j in np.flatnonzero(~(lowest < highest)).tolist():
            reason = "no values" if np.isnan(lowest[j]) else "constant"
            left_out.setdefault(str(self.inputs.columns[j]), reason)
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
        labels = {
            "inputs": list(self.inputs),
            "responses": list(self.responses),
            "levels": levels,
            "left_out": self.left_out,
            "positions": positions,
            "failed_runs": self.failed_runs and asdict(self.failed_runs),
        }
        arrays = {f"series_{k}": part.values for k, part in enumerate(self.series.values())}
        if self.blocks is not None:
            arrays["blocks"] = self.blocks
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.savez(
                file,
                inputs=np.array([_codes(column) for _, column in self.inputs.items()]),
                responses=self.responses.to_numpy(),
                labels=json.dumps(labels),
                allow_pickle=False,
                **arrays,
            )

    @classmethod
    def load(cls, path: Path) -> Dataset:
        with np.load(path) as saved:
            labels = json.loads(saved["labels"].item())
            inputs = pd.DataFrame(saved["inputs"].T, columns=labels["inputs"], copy=False)
            responses = pd.DataFrame(saved["responses"], columns=labels["responses"])
            blocks = saved.get("blocks")
            series = {
                name: Series(saved[f"series_{k}"], np.array(places))
                for k, (name, places) in enumerate(labels["positions"].items())
            }
        for name, categories in labels["levels"].items():
            codes = inputs[name].fillna(-1).to_numpy(dtype=int)
            inputs[name] = pd.Categorical.from_codes(codes, categories)
        failed_runs = labels["failed_runs"] and FailedRuns(**labels["failed_runs"])
        return cls(inputs, responses, labels["left_out"], series, blocks, failed_runs)


def block_numbers(labels: pd.Series) -> np.ndarray:
    """`Dataset.blocks` from a label for each row. A row without one is a block of its own."""
    codes = pd.factorize(labels)[0]
    return np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)


def _codes(column: pd.Series) -> np.ndarray:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return np.where(column.isna(), np.nan, column.cat.codes)
    return column.to_numpy(dtype=float)
