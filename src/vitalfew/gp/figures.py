"""The numbers behind the method's figures and tables."""

import numpy as np
import pandas as pd

from vitalfew.gp.indices.leading import stacked
from vitalfew.gp.indices.shares import Shares, interval
from vitalfew.gp.model.encoding import MOST_LEVELS, spread_positions
from vitalfew.gp.selection.proxies import STAND_IN_CORRELATION
from vitalfew.gp.selection.select import Selection
from vitalfew.result import Figure, Table

_MOST_CURVES, _FEWEST_CURVES, _MOST_POINTS, _GRID = 12, 3, 500, 48
# Points over which the other inputs are averaged: for a curve, and for the width of its band.
_BACKGROUND, _BAND_BACKGROUND, _BAND_DRAWS = 32, 4, 64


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
    """Partial dependence (Friedman, 2001). A series is shown by its mean over the positions."""
    selection, inputs, expansion = (
        shares.selection,
        shares.selection.inputs,
        shares.selection.expansion,
    )
    weights, level = expansion.loadings.mean(axis=1), expansion.centre.mean()
    is_probability = shares.models[0].surface.link.is_probability and len(weights) == 1
    errors = weights @ np.array([model.y - model.predicted for model in shares.models])
    mean, draws = (stacked(shares.splits, slice(stop)) for stop in (1, 1 + _BAND_DRAWS))
    population = shares.population.points[0]
    overall = level + np.mean(mean(population)[..., 0] @ weights)

    ranked = [j for j in map(inputs.names.index, shares.table.index) if j in shares.leading]
    drawn = [j for j in ranked if j in selection.chosen][:_MOST_CURVES] or ranked[:_FEWEST_CURVES]
    panels = []
    for j in drawn:
        place, present = shares.leading.index(j), np.flatnonzero(~np.isnan(inputs.values[j]))
        grid = _grid(shares, j, inputs.values[j, present])
        averages = []
        # A rare event needs more points to show in an average.
        for function, count in (
            (mean, _BACKGROUND * (1 + 7 * is_probability)),
            (draws, _BAND_BACKGROUND * (1 + 7 * is_probability)),
        ):
            points = np.tile(population[:, :count], len(grid))
            points[place] = grid.repeat(count)
            averages.append(
                weights @ function(points).reshape(len(grid), count, len(weights), -1).mean(axis=1)
            )
        curve, spread = averages[0][:, 0], interval(averages[1][:, 1:] - averages[1][:, :1])
        if is_probability:
            ends = shares.models[0].y.min(), shares.models[0].y.max()
            band, values = (curve[:, None] + spread).clip(*ends), shares.models[0].y
        else:
            # The background is small, so the curve's level is taken from the whole population.
            curve += overall - np.nanmean(np.interp(population[place], grid, curve))
            band, values = (
                curve[:, None] + spread,
                np.interp(inputs.values[j], grid, curve) + errors,
            )
        shown = present[spread_positions(len(present), _MOST_POINTS)]
        panel = pd.DataFrame(
            {
                "input": inputs.names[j],
                "part": np.repeat(["curve", "data"], [len(grid), len(shown)]),
                "x": np.append(grid, inputs.values[j, shown]),
                "y": np.append(curve, values[shown]),
                "low": np.append(np.minimum(band[:, 1], curve), np.full(len(shown), np.nan)),
                "high": np.append(np.maximum(band[:, 2], curve), np.full(len(shown), np.nan)),
            }
        )
        if j in inputs.levels:
            panel = panel[panel["x"].isin(grid)]
            panel["level"] = np.array(inputs.levels[j])[panel["x"].to_numpy(int)]
            panel["x"] = np.searchsorted(grid, panel["x"])
        panels.append(panel)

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


def _grid(shares: Shares, j: int, values: np.ndarray) -> np.ndarray:
    levels, counts = np.unique(values, return_counts=True)
    if j in shares.selection.inputs.levels:
        return np.sort(levels[np.argsort(-counts, kind="stable")[:MOST_LEVELS]])
    if len(levels) <= 12:
        return levels
    # Halfway between even steps and quantiles, so that a skewed input is drawn finely enough.
    even = np.linspace(levels[0], levels[-1], 10 * _GRID)
    places = (np.searchsorted(levels, even) / (len(levels) - 1) + np.linspace(0, 1, len(even))) / 2
    process = shares.models[0].surface.process
    steps = [shapes.steps.ravel() for shapes in process.shapes if shapes.input == j]
    return np.unique(np.concatenate([np.interp(np.linspace(0, 1, _GRID), places, even), *steps]))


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
