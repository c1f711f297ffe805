"""From columns of numbers to a dataset's responses: series put together, failed runs marked."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import takewhile

import numpy as np
import pandas as pd

from vitalfew.core.dataset import Dataset
from vitalfew.core.errors import UserError, listing
from vitalfew.core.failure_codes import find_failure_codes
from vitalfew.core.failures import failed_runs
from vitalfew.core.series import Series


def with_responses(
    dataset: Dataset,
    numbers: pd.DataFrame,
    series: Mapping[str, pd.DataFrame],
    failure_codes: Collection[float],
    not_failure_codes: Collection[float],
) -> tuple[Dataset, list[str]]:
    """The dataset with these responses, and a sentence on each series that lost positions.

    A series has a column for each position. One that most runs lack is left out, since it would
    cost all those runs.
    """
    codes: set[float] = set()

    def without_codes(table: pd.DataFrame | pd.Series) -> np.ndarray:
        values = table.to_numpy(dtype=float)
        codes.update(found := find_failure_codes(values, failure_codes, not_failure_codes))
        return np.where(np.isin(values, found), np.nan, values)

    parts, remarks = {}, []
    for name, table in series.items():
        values, positions = without_codes(table), name_and_positions(table.columns)[1]
        present = ~np.isnan(values)
        kept = 2 * present.sum(axis=0) > present.any(axis=1).sum()
        parts[name] = Series(values[:, kept], positions[kept])
        if not kept.all():
            lacking = listing(map(str, positions[~kept]), 5)
            remarks.append(f"Series {name!r} is left out where most rows lack it: {lacking}.")
    scalars = pd.DataFrame({name: without_codes(column) for name, column in numbers.items()})
    dataset = replace(dataset, responses=scalars.reindex(dataset.inputs.index), series=parts)
    failed = np.zeros(len(dataset.inputs), dtype=bool)
    for name in dataset.response_names:
        answered = dataset.answered(name)
        if not (answered.any() and dataset.values(name).size):
            raise UserError(f"Response {name!r} has no values, or a gap in every row.")
        failed |= ~answered
    return replace(dataset, failed_runs=failed_runs(dataset.inputs, failed, codes)), remarks


def name_and_positions(columns: pd.Index) -> tuple[str, np.ndarray]:
    """What the names share, and the numbers in which they differ; or else the names themselves."""
    names = [str(name) for name in columns]
    # Digits that all the names share still belong to the numbers, as in t10 and t20.
    start = re.sub(r"\d+\.?\d*$|^-[\d.]*$", "", _shared_start(names))
    rests = [name.removeprefix(start) for name in names]
    end = re.sub(r"^[\d.]*\d", "", _shared_start([rest[::-1] for rest in rests])[::-1])
    numbers = pd.to_numeric(pd.Series(rests).str.removesuffix(end), errors="coerce")
    is_numeric = np.isfinite(numbers).all() and numbers.is_unique
    stem = (start or end).strip(" _-.:=@[]()") or "series"
    return stem, np.array(numbers if is_numeric else names)


def _shared_start(texts: list[str]) -> str:
    pairs = zip(min(texts), max(texts), strict=False)
    return "".join(first for first, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
