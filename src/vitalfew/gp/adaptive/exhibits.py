"""The figure and the tables that show how a study went."""

from collections import Counter

import pandas as pd

from vitalfew.gp.adaptive.standing import Standing
from vitalfew.gp.adaptive.wording import purpose
from vitalfew.result import Figure, Table


def figures(standing: Standing) -> list[Figure]:
    if standing.check is None:
        return []
    readings = standing.readings
    rows = readings.answered(readings.checked_rows(len(readings.looks)))
    data = {"observed": readings.y[standing.ledger.bases[rows]], "predicted": readings.y[rows]}
    return [
        Figure(
            "check",
            "agreement",
            "The check on the simulator",
            "Each point is a pair of simulator runs that differ only in the discarded inputs. If "
            "those do not matter, the points lie on the line, apart from the simulator's noise.",
            pd.DataFrame(data),
            x_label=f"{standing.response} in a random run",
            y_label="With the discarded inputs redrawn",
        )
    ]


def tables(standing: Standing) -> list[Table]:
    rounds = Table(
        "rounds",
        "The batches of runs",
        "What each batch was for, and how many inputs were selected when it was planned.",
        pd.DataFrame(_rounds(standing)),
    )
    checks = Table(
        "checks",
        "Every check on the simulator",
        "The discarded inputs' joint share of the variance, in percent. Checks in a row of the "
        "same selection pool their pairs. Later ones have wider bounds, to pay for looking again.",
        pd.DataFrame(_checks(standing)),
    )
    return [rounds, checks] if standing.readings.looks else [rounds]


def _rounds(standing: Standing) -> list[dict[str, object]]:
    ledger, rows = standing.ledger, []
    for number, batch in enumerate(ledger.history):
        steps = [step for step in ledger.steps if step.batch == number]
        runs = Counter[str]()
        for step in steps:
            runs[purpose([step.kind])] += len(step.rows)
        held = [len(step.held) for step in steps if standing.response in step.responses]
        rows.append(
            {
                "batch": batch.name,
                "runs": len(batch.points),
                "failed": int(batch.responses[standing.response].isna().sum()),
                "selected before": str(held[0]) if held else "",
                "purpose": "; ".join(f"{name} ({count})" for name, count in runs.most_common()),
            }
        )
    return rows


def _checks(standing: Standing) -> list[dict[str, object]]:
    return [
        {
            "batch": standing.ledger.history[step.batch].name,
            "selected": len(step.held),
            "pairs": check.pairs,
            "estimate": 100 * check.share.estimate,
            "at least": 100 * check.share.low,
            "at most": 100 * check.share.high,
            "verdict": check.verdict(standing.options.tolerance),
        }
        for step, check in standing.readings.looks
    ]
