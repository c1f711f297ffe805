"""Tables as rows of text, ready for the page or the terminal."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from vitalfew.plots.labels import number, shorten
from vitalfew.result import Result

MOST_ROWS = 100
MOST_COLUMNS = 40
_INDICES = {"first_order": "First order", "total": "Total"}


@dataclass
class Grid:
    header: list[str]
    numeric: list[bool]  # for each column
    rows: list[list[str]]
    marked: list[bool] = field(default_factory=list)  # for each row, whether it stands out
    cut: str = ""  # what is not shown, if anything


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
        rows=[list(row) for row in zip(*map(_cells, columns), strict=True)],
        cut=f"Showing {' and '.join(cuts)}." if cuts else "",
    )


def ranking(rows: pd.DataFrame, most_rows: int = MOST_ROWS) -> Grid:
    """Rows of a selection, in the columns that their method fills."""
    shown = rows.iloc[:most_rows]
    columns = {"Rank": _cells(shown["rank"].tolist()), "Input": shown["input"].tolist()}
    for index, heading in _INDICES.items():
        ends = zip(*(shown[index + end].tolist() for end in ("", "_low", "_high")), strict=True)
        columns[heading] = [_with_interval(*values) for values in ends]
    columns["Evidence"] = _cells(shown["evidence"].tolist())
    columns["Note"] = shown["note"].tolist()
    columns = {heading: cells for heading, cells in columns.items() if any(cells)}
    return Grid(
        header=list(columns),
        numeric=[heading not in ("Input", "Note") for heading in columns],
        rows=[list(row) for row in zip(*columns.values(), strict=True)],
        marked=shown["selected"].tolist(),
        cut=f"Showing the first {most_rows:,} of {len(rows):,}." if len(rows) > most_rows else "",
    )


def in_rank_order(result: Result) -> pd.DataFrame:
    return result.selection.dropna(subset="rank").sort_values("rank")


def side_by_side(results: list[Result]) -> Grid:
    """Each method's verdict on every input that any selects. Disputed inputs are marked."""
    names = list(dict.fromkeys(name for result in results for name in result.selected))
    shown = names[:MOST_ROWS]
    tables = [result.selection.set_index("input").reindex(shown) for result in results]
    votes = np.array([table["selected"].eq(True) for table in tables])
    verdicts = [
        [_verdict(*pair) for pair in zip(selected, table["rank"], strict=True)]
        for selected, table in zip(votes, tables, strict=True)
    ]
    return Grid(
        header=["Input", *(result.method for result in results)],
        numeric=[False] * (1 + len(results)),
        rows=[list(row) for row in zip(shown, *verdicts, strict=True)],
        marked=[not column.all() for column in votes.T],
        cut=f"Showing {len(shown)} of {len(names):,} inputs." if shown != names else "",
    )


def _verdict(selected: bool, rank: Any) -> str:
    place = "" if pd.isna(rank) else f" (rank {rank})"
    return ("✓ yes" if selected else "no") + place


def _with_interval(value: float, low: float, high: float) -> str:
    if np.isnan(value):
        return ""
    interval = "" if np.isnan(low + high) else f" ({low:z.3f} to {high:z.3f})"
    return f"{value:z.3f}{interval}"


def _cells(values: list[Any]) -> list[str]:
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
