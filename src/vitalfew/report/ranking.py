"""One result's inputs in order: the major ones, the minor ones, and what remains."""

import pandas as pd

from vitalfew.core.shares import MINOR_SHARE
from vitalfew.report.names import counted
from vitalfew.result import Result

MOST_LEADING = 15  # inputs with a row of their own in the first chart and in the terminal


def in_rank_order(result: Result) -> pd.DataFrame:
    """The rows of the inputs that were analysed."""
    return result.selection.dropna(subset="rank").sort_values("rank")


def has_ranking(result: Result) -> bool:
    """False where the method had nothing to analyse, or could not run."""
    return bool(result.selection["rank"].notna().any())


def has_shares(result: Result) -> bool:
    return bool(result.selection["total"].notna().any())


def is_minor(rows: pd.DataFrame) -> pd.Series:
    """Both indices count, since an input that others can replace has a small total."""
    return rows[["first_order", "total"]].max(axis="columns") < MINOR_SHARE


def selected_share(result: Result) -> float | None:
    """The share of the variance that the selected inputs explain together."""
    return result.details.get("selected_share", result.explained)


def leading(result: Result) -> pd.DataFrame:
    """The selected inputs, and others whose estimate is not minor; never an empty list."""
    rows = in_rank_order(result)
    worth_a_row = rows["selected"] | (rows["total"] >= MINOR_SHARE)
    if not worth_a_row.any():
        return rows.head(5)
    rows = rows[worth_a_row]
    first = rows.sort_values("selected", ascending=False, kind="stable").head(MOST_LEADING)
    return first.sort_values("rank")


def remainder(result: Result) -> dict[str, float]:
    """The shares that the leading inputs leave: to the other inputs, and to none."""
    rows, shown = in_rank_order(result), leading(result)
    others = rows.drop(shown.index)
    shares = {}
    if others["total"].notna().any():
        share = others["total"].sum()
        if result.explained is not None and "selected_share" in result.details:
            # Totals overlap. This is the same figure that the headline and the fit imply.
            share = result.explained - result.details["selected_share"]
            share += others.loc[others["selected"], "total"].sum()
            share -= shown.loc[~shown["selected"], "total"].sum()
        shares[counted(len(others), "other input")] = max(share, others["total"].max())
    if result.explained is not None and has_shares(result):
        shares["Noise, or not explained"] = min(1 - result.explained, 1)
    return shares
