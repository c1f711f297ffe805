"""The tables with a row per input: for one response, for several methods, for many responses."""

from bisect import bisect
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import pandas as pd

from vitalfew.core.shares import MINOR_SHARE, percent, percent_up
from vitalfew.report.grids import Grid, cells_of
from vitalfew.report.names import Names
from vitalfew.report.overall import Overall
from vitalfew.report.ranking import has_ranking, has_shares, in_rank_order, leading, remainder
from vitalfew.result import Result

MEANINGS = {
    "Total": "the share of the response's variance that is lost without the input",
    "At most": "the most that it could matter, the upper end of the 95% interval",
    "Alone": "the share that the input explains by itself",
    "Mean": "the input's total share of the variance, averaged over the responses",
    "Largest": "its largest share for any one response",
    "Trend": "what the response does as the input grows",
    "Nominal": "the value at which to fix the input if you discard it",
}
_NUMERIC = {"Rank", "Total", "At least", "At most", "Alone", "Evidence", "Mean", "Largest"}
_NUMERIC |= {"Selected for"}
_BLOCK = 12  # columns of shares that fit a phone, or A4
_MOST_GRID_INPUTS = 20
_SHADES = [0, 0.03, 0.1, 0.25, 0.5]  # the share at which each starts

Columns = dict[str, list[str]]


def all_inputs(results: list[Result], names: Names) -> Grid:
    """Every input by the first result's ranking, with the verdicts of the other methods."""
    main, *others = results
    rows = main.selection.sort_values("rank", kind="stable")
    columns = _identity(rows, names) | {"Selected": _texts(rows["selected"], _yes)} | _shares(rows)
    for other in filter(has_ranking, others):
        columns[other.method] = _verdicts(other, rows["input"])
    columns |= {"Nominal": _nominals(rows, names), "Note": rows["note"].tolist()}
    return Grid.of_columns(columns, _NUMERIC, rows["selected"].tolist())


def leading_inputs(result: Result, names: Names) -> Grid:
    """The rows of the first chart: the leading inputs and the remainder."""
    rows = leading(result)
    columns = {"Input": _texts(rows["input"], names)} | _shares(rows)
    if not rows["selected"].all():
        columns["Selected"] = ["yes" if selected else "no" for selected in rows["selected"]]
    for label, share in remainder(result).items():
        for heading, cells in columns.items():
            cells.append({"Input": label, "Total": percent(share)}.get(heading, ""))
    grid = Grid.of_columns(columns, _NUMERIC, [])
    grid.cut = _more_selected(len(result.selected) - rows["selected"].sum())
    return grid


def side_by_side(results: list[Result], names: Names) -> Grid:
    """Each method's verdict on every input that any selects, beside one measure of its size."""
    results = list(filter(has_ranking, results))
    picks = [set(result.selected) for result in results]
    rows = results[0].selection.sort_values("rank", kind="stable")
    rows = rows[rows["input"].isin(set().union(*picks))]
    columns = {"Input": _texts(rows["input"], names)}
    columns |= {result.method: _verdicts(result, rows["input"]) for result in results}
    columns |= _only(_shares(rows), ["Total", "At most"])
    disputed = [not all(name in picked for picked in picks) for name in rows["input"]]
    return Grid.of_columns(columns, _NUMERIC, disputed)


def all_inputs_overall(overall: Overall, names: Names) -> Grid:
    notes = overall.rows.groupby("input", sort=False)["note"].first()
    left_out = notes.drop(overall.ranking["input"]).reset_index()
    rows = pd.concat([overall.ranking.astype({"rank": "Int64"}), left_out], ignore_index=True)
    columns = _identity(rows, names) | _overall_shares(rows)
    columns |= {"Nominal": _nominals(rows, names), "Note": cells_of(rows["note"].tolist())}
    return Grid.of_columns(columns, _NUMERIC, (rows["selected_for"] > 0).tolist())


def leading_inputs_overall(overall: Overall, names: Names, most: int) -> Grid:
    rows = overall.leading(most)
    columns = {"Input": _texts(rows["input"], names)} | _overall_shares(rows)
    grid = Grid.of_columns(columns, _NUMERIC, [])
    grid.cut = _more_selected(len(overall.selected) - most)
    return grid


@dataclass
class ShareGrid:
    """Inputs by responses. A heading is its text, and its response's number if it is one."""

    columns: list[tuple[str, int | None]]
    rows: list[tuple[str, int | None]]
    cells: list[list[tuple[str, int]]]  # text, and a shade from 0 to 5


def share_grids(overall: Overall, names: Names) -> list[ShareGrid]:
    """Responses across, in one or two blocks. Where there are more, they run down the page."""
    across = len(overall.main) <= 2 * _BLOCK
    inputs = overall.leading(_MOST_GRID_INPUTS if across else _BLOCK)["input"].tolist()
    if not inputs:
        return []
    cells = [_grid_cells(result, inputs) for result in overall.main]
    by_input: list[tuple[str, int | None]] = [(names(name), None) for name in inputs]
    by_response: list[tuple[str, int | None]] = [
        (result.response, number) for number, result in enumerate(overall.main, 1)
    ]
    if not across:
        return [ShareGrid(by_input, by_response, cells)]
    blocks = [slice(start, start + _BLOCK) for start in range(0, len(cells), _BLOCK)]
    return [
        ShareGrid(by_response[block], by_input, [list(r) for r in zip(*cells[block], strict=True)])
        for block in blocks
    ]


def _grid_cells(result: Result, inputs: list[str]) -> list[tuple[str, int]]:
    rows = in_rank_order(result).set_index("input").reindex(inputs)
    selected = rows["selected"].eq(True)
    if not has_shares(result):
        return [("✓", 3) if picked else ("", 0) for picked in selected]
    return [
        (percent(total).removesuffix("%") if total >= MINOR_SHARE else "<1", bisect(_SHADES, total))
        if picked
        else ("", 0)
        for total, picked in zip(rows["total"], selected, strict=True)
    ]


def _more_selected(count: int) -> str:
    return f"{count:,} more {'is' if count == 1 else 'are'} selected." if count > 0 else ""


def _identity(rows: pd.DataFrame, names: Names) -> Columns:
    return {
        "Rank": cells_of(rows["rank"].tolist()),
        "Input": rows["input"].tolist(),
        "Label": _texts(rows["input"], lambda name: names.info(name).label or ""),
    }


def _shares(rows: pd.DataFrame) -> Columns:
    """A method that gives no shares shows its own measure."""
    if rows["total"].isna().all():
        return {"Evidence": cells_of(rows["evidence"].tolist())}
    return {
        "Total": _texts(rows["total"], percent),
        "At least": _texts(rows["total_low"], percent),
        "At most": _texts(rows["total_high"], percent_up),
        "Alone": _texts(rows["first_order"], percent),
        "Trend": rows["direction"].tolist(),
    }


def _overall_shares(rows: pd.DataFrame) -> Columns:
    has_total = rows["largest_total"].notna()
    return {
        "Mean": _texts(rows["mean_total"], percent),
        "Largest": _texts(rows["largest_total"], percent),
        "At most": _texts(rows["largest_total_high"], percent_up),
        "Largest for": rows["largest_for"].where(has_total, "").tolist(),
        "Selected for": cells_of(rows["selected_for"].tolist()),
    }


def _verdicts(result: Result, inputs: pd.Series) -> list[str]:
    rows = result.selection.set_index("input").reindex(inputs)
    return [
        "" if pd.isna(rank) else f"{'yes' if selected else 'no'} (rank {rank})"
        for selected, rank in zip(rows["selected"], rows["rank"], strict=True)
    ]


def _nominals(rows: pd.DataFrame, names: Names) -> list[str]:
    def nominal(name: str) -> str:
        info = names.info(name)
        value = f"{info.nominal:.6g}" if isinstance(info.nominal, float) else info.nominal
        return "" if value is None else f"{value} {info.unit or ''}".strip()

    return _texts(rows["input"], nominal)


def _yes(selected: bool) -> str:
    return "yes" if selected else ""


def _texts(values: pd.Series, text_of: Callable[[Any], str]) -> list[str]:
    return [text_of(value) for value in values.tolist()]


def _only(columns: Columns, headings: Collection[str]) -> Columns:
    return {heading: cells for heading, cells in columns.items() if heading in headings}
