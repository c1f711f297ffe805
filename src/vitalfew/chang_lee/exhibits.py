"""The paper's kinds of figure and table, for one set of runs."""

import numpy as np
import pandas as pd

from vitalfew.chang_lee.screen import Screen
from vitalfew.chang_lee.stopping import BOX_QUANTILES, Verdicts
from vitalfew.result import Figure, Table


def rule_summary(screen: Screen, verdicts: Verdicts) -> pd.DataFrame:
    """A row per kept input, the highest ranked first."""
    ranks = np.array(verdicts.ranks)
    summary = pd.DataFrame(
        {
            "input": screen.kept,
            "median rank": np.median(ranks, axis=0),
            "criteria passed": [
                ", ".join(str(number + 1) for number in np.flatnonzero(passed)) or "none"
                for passed in verdicts.criteria
            ],
            "rule 1": verdicts.rule_1,
            "drop when inert": verdicts.drops,
            "rule 2": verdicts.rule_2,
        }
    )
    by_mean = summary.iloc[np.argsort(-ranks.mean(axis=0), kind="stable")]
    return by_mean.sort_values("median rank", ascending=False, kind="stable")


def box_plots(screen: Screen, verdicts: Verdicts, rules: list[int], stage: str) -> Figure:
    selected = verdicts.passing(rules)
    panels = {"Main effect": verdicts.main_quantiles, "Total effect": verdicts.total_quantiles}
    highest_first = rule_summary(screen, verdicts).index
    boxes = [
        pd.DataFrame(quantiles, columns=list(BOX_QUANTILES))
        .assign(panel=panel, label=screen.kept, selected=selected)
        .loc[highest_first]
        for panel, quantiles in panels.items()
    ]
    return Figure(
        name=_name("sensitivity", stage),
        kind="boxes",
        title=_title("Sensitivity of the inputs that passed the screen", stage),
        caption="Boxes hold half of tgp's posterior draws, pooled over the replicates, and "
        "whiskers 95%. The values include the model's noise, so an inert input is not at zero: "
        "compare the inputs with one another, and do not read the values as shares of variance.",
        data=pd.concat(boxes, ignore_index=True),
        y_label="tgp index",
    )


def tables(screen: Screen, verdicts: Verdicts, stage: str) -> list[Table]:
    ranks = pd.DataFrame(verdicts.ranks, columns=screen.kept).loc[:, verdicts.rule_1]
    counter = "replicate " if "replicate" in ranks else "replicate"
    ranks.insert(0, counter, range(1, len(ranks) + 1))
    return [
        Table(
            _name("ranks", stage),
            _title("Ranks of the inputs that rule 1 picks", stage),
            f"The rank of its total effect in each replicate, where {len(screen.kept)} is the top.",
            ranks,
        ),
        Table(
            _name("rules", stage),
            _title("Both stopping rules", stage),
            "Rule 1 picks an input whose rank stays in a narrow range: in all replicates "
            "(criterion 1), or in all but its worst few (2 and 3). Where the screen discarded "
            "inputs, the rank must also be in the upper half. Rule 2 makes an input inert by "
            "shuffling its values, and picks it if its main effect then drops.",
            rule_summary(screen, verdicts),
        ),
    ]


def _name(base: str, stage: str) -> str:
    return f"{base} {stage}".strip().lower().replace(" ", "_")


def _title(base: str, stage: str) -> str:
    return f"{base}, {stage}" if stage else base
