"""Batches of simulator runs, as an adaptive method proposes and reads them."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from vitalfew.core.dataset import Dataset
from vitalfew.core.series import Series


@dataclass(frozen=True)
class Proposal:
    """Points to run next. Each run gets a seed of its own, a repeated point too."""

    points: pd.DataFrame  # as `Space.from_unit` makes them
    purpose: str  # a few words for the report, such as "check of the discarded inputs"
    notes: dict[str, Any] = field(default_factory=dict)  # JSON values, stored with the batch


@dataclass(frozen=True)
class Batch:
    """A finished batch.

    Its name is `existing` (the user's earlier runs, placed in any way), `design-N` (a random first
    design), or the round of a method, such as `gp-N`.
    """

    name: str
    points: pd.DataFrame
    responses: pd.DataFrame  # the same columns in every batch; NaN where a run failed
    notes: dict[str, Any] = field(default_factory=dict)
    series: dict[str, Series] = field(default_factory=dict)  # the same ones in every batch


def as_dataset(batches: list[Batch]) -> Dataset:
    return Dataset(
        inputs=pd.concat([batch.points for batch in batches], ignore_index=True),
        responses=pd.concat([batch.responses for batch in batches], ignore_index=True),
        series={
            name: Series.stack([batch.series[name] for batch in batches])
            for name in batches[0].series
        },
    )
