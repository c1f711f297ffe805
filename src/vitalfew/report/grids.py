"""Any table as rows of text, ready for the page or the terminal."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from vitalfew.plots.labels import number, shorten

MOST_ROWS = 100
MOST_COLUMNS = 40


@dataclass
class Grid:
    header: list[str]
    numeric: list[bool]  # for each column
    rows: list[list[str]]
    marked: list[bool] = field(default_factory=list)  # for each row, whether it stands out
    cut: str = ""  # what is not shown, if anything

    @classmethod
    def of_columns(
        cls, columns: dict[str, list[str]], numeric: Collection[str], marked: list[bool]
    ) -> Grid:
        """Empty columns are dropped."""
        columns = {heading: cells for heading, cells in columns.items() if any(cells)}
        rows = [list(row) for row in zip(*columns.values(), strict=True)]
        return cls(list(columns), [heading in numeric for heading in columns], rows, marked)


def grid_of(data: pd.DataFrame, most_rows: int = MOST_ROWS) -> Grid:
    shown = data.iloc[:most_rows, :MOST_COLUMNS]
    cuts = [
        f"the first {kept:,} of {count:,} {what}"
        for kept, count, what in zip(shown.shape, data.shape, ["rows", "columns"], strict=True)
        if kept < count
    ]
    columns = [column.tolist() for _, column in shown.items()]
    return Grid(
        header=[str(name) for name in shown],
        numeric=[dtype.kind in "iuf" for dtype in shown.dtypes],
        rows=[list(row) for row in zip(*map(cells_of, columns), strict=True)],
        cut=f"Showing {' and '.join(cuts)}." if cuts else "",
    )


def cells_of(values: list[Any]) -> list[str]:
    decimals = _shared_decimals([value for value in values if isinstance(value, float)])
    return [_cell(value, decimals) for value in values]


def _shared_decimals(values: list[float]) -> int | None:
    """Decimals that line a column up, unless its numbers differ too much in size for that."""
    sizes = [abs(value) for value in values if value and np.isfinite(value)]
    if all(size.is_integer() and size < 1e12 for size in sizes):
        return 0
    decimals = max(2 - int(np.floor(np.log10(0.999 * max(sizes)))), 1)
    return (
        decimals
        if decimals <= 5 and 10 ** (1 - decimals) <= min(sizes) <= max(sizes) < 1e12
        else None
    )


def _cell(value: Any, decimals: int | None) -> str:
    if value is None or value is pd.NA:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return shorten(str(value), 1000)
    return number(value) if decimals is None or np.isnan(value) else f"{value:z.{decimals}f}"
