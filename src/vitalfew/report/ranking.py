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
    """The share of the variance that the selected inputs explain together, at most the fit's."""
    shares = [result.details.get("selected_share"), result.explained]
    return min((share for share in shares if share is not None), default=None)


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
    shown = leading(result)
    others = in_rank_order(result).drop(shown.index)
    shares = {}
    if others["total"].notna().any():
        share = others["total"].sum()
        measured = result.details.get("check", {}).get("estimate")
        if measured is not None and shown["selected"].all():
            # The simulator's own figure for the discarded inputs, which the trust line gives too.
            share = measured + others.loc[others["selected"], "total"].sum()
        elif result.details.get("dependent_inputs") and result.explained is not None:
            # Such inputs' totals do not add up, so this is what they add to the fit.
            share = max(result.explained - (selected_share(result) or 0), others["total"].max())
        shares[counted(len(others), "other input")] = share
    if result.explained is not None and has_shares(result):
        shares["Noise, or not explained"] = min(1 - result.explained, 1)
    return shares
