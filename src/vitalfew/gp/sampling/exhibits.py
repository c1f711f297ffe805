"""The figures and tables that show how a study went."""

import numpy as np
import pandas as pd

from vitalfew.core.shares import percent, percent_up
from vitalfew.gp.sampling.assessment import Assessment
from vitalfew.gp.sampling.bounds import Bounds
from vitalfew.gp.sampling.check import check_by_pairs
from vitalfew.result import Figure, Table

_MOST_CURVE_POINTS = 25


def figures(assessment: Assessment) -> list[Figure]:
    found = [_left_out(assessment)] if assessment.selected else []
    if assessment.check.source == "pairs":
        found.append(_pairs(assessment))
    return found


def tables(assessment: Assessment, groups: pd.DataFrame) -> list[Table]:
    found = [
        Table(
            "checks",
            "Every check on the simulator",
            "The joint share of the variance of the inputs that were discarded at the time. The "
            "answer's bound can be lower, as it is for the final selection. Checks of one "
            "selection pool their pairs. Later ones have wider bounds, to pay for looking again.",
            _checks(assessment),
        ),
        Table(
            "group_checks",
            "Groups checked on the simulator",
            "Each group's total index, with a 95% interval, from pairs of runs that "
            "differ only in that group. No emulator takes part.",
            pd.DataFrame(
                {"group": group, "pairs": pairs, **_cells(Bounds(*share))}
                for group, pairs, *share in groups.itertuples(index=False)
            ),
        ),
    ]
    return [table for table in found if len(table.data)]


def _left_out(assessment: Assessment) -> Figure:
    ranked = assessment.shares.table.index
    most = min(len(ranked), len(assessment.selected) + 3)
    sizes = np.unique(np.linspace(0, most, _MOST_CURVE_POINTS).round().astype(int))
    shares = pd.DataFrame([assessment.shares.of_group(ranked[size:]) for size in sizes])
    curves = {"estimate": shares["total"], "upper limit": shares["total_high"]}
    parts = [pd.DataFrame({"x": sizes, "y": y, "series": name}) for name, y in curves.items()]
    return Figure(
        "left_out",
        "steps",
        "What the leading inputs leave out",
        "Keep the leading inputs and fix all others: this share of the variance is then lost, by "
        "the emulator's account. Choose how many to keep from it. Noise is not counted.",
        pd.concat(parts, ignore_index=True),
        x_label="Leading inputs kept",
        y_label="Share of the variance left out",
        is_share=True,
    )


def _pairs(assessment: Assessment) -> Figure:
    response, rows = assessment.response, assessment.check.rows
    before, after = response.y[assessment.runs.bases[rows]], response.y[rows]
    at = np.arange(len(rows)), np.abs(after - before).argmax(axis=1)
    of_series = " A series is shown where it changed most." if before.shape[1] > 1 else ""
    return Figure(
        "check",
        "agreement",
        "The check on the simulator",
        "Each point is a pair of simulator runs that differ only in the inputs discarded at the "
        f"time. If those do not matter, the points lie on the line, apart from noise.{of_series}",
        pd.DataFrame({"observed": before[at], "predicted": after[at]}),
        x_label=f"{response.name} in a random run",
        y_label="With the discarded inputs redrawn",
    )


def _cells(share: Bounds) -> dict[str, str]:
    return {
        "estimate": percent(share.estimate),
        "at least": percent(share.low),
        "at most": percent_up(share.high),
    }


def _checks(assessment: Assessment) -> pd.DataFrame:
    rows = []
    for number, step in enumerate(assessment.looks, start=1):
        if check := check_by_pairs(assessment.response, step.held, assessment.looks[:number]):
            rows.append(
                {
                    "batch": assessment.runs.history[step.batch].name,
                    "selected": len(step.held),
                    "pairs": len(check.rows),
                    **_cells(check.share),
                    "verdict": check.verdict(assessment.options.tolerance),
                }
            )
    return pd.DataFrame(rows)
