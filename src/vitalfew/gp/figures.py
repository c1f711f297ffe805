"""The numbers behind the method's figures and tables."""

import numpy as np
import pandas as pd

from vitalfew.gp.indices.curves import Curves
from vitalfew.gp.indices.shares import Shares
from vitalfew.gp.model.encoding import spread_positions
from vitalfew.gp.selection.outcome import Selection
from vitalfew.gp.selection.proxies import STAND_IN_CORRELATION
from vitalfew.result import Figure, Table

_MOST_CURVES, _FEWEST_CURVES, _MOST_POINTS = 12, 3, 500


def interactions_figure(pairs: pd.DataFrame) -> Figure:
    data = pairs.rename(columns={"share": "value", "share_low": "low", "share_high": "high"})
    data["label"] = pairs["input"] + " with " + pairs["other_input"]
    return Figure(
        "interactions",
        "intervals",
        "Inputs that act together",
        "The share of variance from effects that need both inputs. Lines are 95% intervals.",
        data[["label", "value", "low", "high", "input", "other_input"]],
        x_label="share of variance",
        is_share=True,
    )


def predictions_figure(selection: Selection) -> Figure:
    observed = selection.sample.y[selection.rows].ravel()
    predicted = selection.left_out_predictions[selection.rows].ravel()
    shown = np.argsort(observed, kind="stable")[spread_positions(len(observed), 4 * _MOST_POINTS)]
    return Figure(
        "predictions",
        "agreement",
        "How well the model predicts",
        "Each row is predicted from the others. Points near the diagonal mean a good fit."
        + _thinning(len(shown), len(observed), "values"),
        pd.DataFrame({"observed": observed[shown], "predicted": predicted[shown]}),
        x_label=f"observed {selection.sample.response}",
        y_label="predicted",
    )


def main_effects_figure(shares: Shares) -> Figure:
    selection, curves = shares.selection, Curves(shares)
    inputs, expansion, is_probability = selection.inputs, selection.expansion, curves.is_probability
    ranked = [j for j in map(inputs.names.index, shares.table.index) if j in shares.leading]
    drawn = [j for j in ranked if j in selection.chosen][:_MOST_CURVES] or ranked[:_FEWEST_CURVES]
    panels = [curves.panel(j, _MOST_POINTS) for j in drawn]

    label = selection.sample.response
    if is_probability:
        is_zero_one = set(shares.models[0].y) == {0, 1}
        label = f"probability that {label} is 1" if is_zero_one else f"mean of {label}"
    elif expansion.positions is not None:
        label = f"{label}, mean over its positions"
    points_are = "the rows" if is_probability else "the rows, less the other inputs' effects"
    return Figure(
        "main_effects",
        "curves",
        "The shape of the leading effects",
        "The fitted response as one input varies, averaged over the others, with a 95% band. "
        f"Points are {points_are}." + _thinning(_MOST_POINTS, inputs.n_rows, "rows"),
        pd.concat(panels, ignore_index=True),
        y_label=label,
    )


def _thinning(shown: int, whole: int, what: str) -> str:
    return f" They are a sample of {shown:,} of the {whole:,} {what}." if shown < whole else ""


def tables(selection: Selection, pairs: pd.DataFrame) -> list[Table]:
    twins = [[name, *twin] for name, twin in selection.stand_ins.items()]
    candidates = [
        Table(
            "near_misses",
            "Near misses",
            "Not selected. Each would have been at about the false-alarm rate shown; "
            "more rows would settle it.",
            pd.DataFrame(selection.near_misses.items(), columns=["input", "false-alarm rate"]),
        ),
        Table(
            "stand_ins",
            "Stand-ins",
            f"These inputs have a rank correlation beyond {STAND_IN_CORRELATION} with a selected "
            "one, of either sign. Either of the two may be the real cause.",
            pd.DataFrame(twins, columns=["input", "stands in for", "correlation"]),
        ),
        Table(
            "interactions",
            "Interactions",
            "The share of variance from effects that need both inputs, with its 95% interval.",
            pairs.rename(columns=lambda name: name.replace("_", " ")),
        ),
    ]
    return [table for table in candidates if len(table.data)]
