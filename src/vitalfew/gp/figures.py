"""The numbers behind the method's figures and tables."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from vitalfew.gp.dependence import STAND_IN_CORRELATION
from vitalfew.gp.encoding import MOST_LEVELS, spread_positions
from vitalfew.gp.importance import interval
from vitalfew.gp.selection import Selection
from vitalfew.result import Figure, Table

_MOST_CURVES, _MOST_POINTS, _GRID, _BACKGROUND = 12, 500, 60, 32


def indices_figure(indices: pd.DataFrame, dependent: bool) -> Figure:
    series = ("lost without it", "predicted alone") if dependent else ("total", "first order")
    rows = [
        [name, *row[[kind, f"{kind}_low", f"{kind}_high"]], label]
        for name, row in indices.iterrows()
        for kind, label in zip(("total", "first_order"), series, strict=True)
    ]
    caption = (
        "The share of the response's variance that each input predicts alone, and the share that "
        "the other selected inputs cannot make up for."
        if dependent
        else "First order is an input's effect alone; total adds its interactions."
    )
    return Figure(
        "indices",
        "intervals",
        "How much each selected input matters",
        f"{caption} Black lines are 95% intervals.",
        pd.DataFrame(rows, columns=["label", "value", "low", "high", "series"]),
        x_label="share of variance",
    )


def interactions_figure(pairs: pd.DataFrame) -> Figure:
    data = pairs.rename(columns={"share": "value", "share_low": "low", "share_high": "high"})
    data["label"] = pairs["input"] + " with " + pairs["other_input"]
    return Figure(
        "interactions",
        "intervals",
        "Inputs that act together",
        "The share of variance from effects that need both inputs. Black lines are 95% intervals.",
        data[["label", "value", "low", "high"]],
        x_label="share of variance",
    )


def predictions_figure(selection: Selection) -> Figure:
    observed = selection.problem.y
    shown = np.argsort(observed, kind="stable")[spread_positions(len(observed), 4 * _MOST_POINTS)]
    predicted = selection.surrogate.left_out_predictions()
    return Figure(
        "predictions",
        "agreement",
        "How well the selected inputs predict",
        "Each row is predicted from all the others. Points near the diagonal mean a good fit.",
        pd.DataFrame({"observed": observed[shown], "predicted": predicted[shown]}),
        x_label=f"observed {selection.sample.response}",
        y_label="predicted",
    )


def main_effects_figure(
    selection: Selection,
    ranked: list[str],
    draws: Callable[[np.ndarray], np.ndarray],
    population: np.ndarray,
) -> Figure:
    """`population`, (active inputs, rows), holds the rows over which other inputs are averaged."""
    inputs, y = selection.problem.inputs, selection.problem.y
    background = population[:, spread_positions(population.shape[1], _BACKGROUND)]
    population = population[:, spread_positions(population.shape[1], 2048)]
    overall = draws(population).mean(axis=0)
    parts = []
    for name in ranked[:_MOST_CURVES]:
        j, position = inputs.names.index(name), selection.active_names.index(name)
        present = np.flatnonzero(~np.isnan(inputs.values[j]))
        grid = _grid(inputs.values[j, present], j in inputs.levels)
        rows = np.tile(background, len(grid))
        rows[position] = grid.repeat(background.shape[1])
        means = draws(rows).reshape(len(grid), background.shape[1], -1).mean(axis=1)
        # The background is small, so the curve's level is taken from the whole population.
        weights = np.array(
            [np.interp(population[position], grid, unit) for unit in np.eye(len(grid))]
        )
        means += overall - np.nanmean(weights, axis=1) @ means
        curve = pd.DataFrame(interval(means), columns=["y", "low", "high"])
        curve = curve.assign(input=name, part="curve", x=grid)
        shown = present[spread_positions(len(present), _MOST_POINTS)]
        data = pd.DataFrame({"input": name, "part": "data", "x": inputs.values[j, shown]})
        panel = pd.concat([curve, data.assign(y=y[shown])])
        if j in inputs.levels:
            panel = panel[panel["x"].isin(grid)]
            panel["level"] = inputs.levels[j][panel["x"].to_numpy(int)].astype(str)
            panel["x"] = np.searchsorted(grid, panel["x"])
        parts.append(panel)
    which = f" of the top {_MOST_CURVES} inputs" if len(ranked) > _MOST_CURVES else ""
    return Figure(
        "main_effects",
        "curves",
        f"The shape of each effect{which}",
        "The fitted response as one input varies, averaged over the others, with a 95% band. "
        "Points are rows of the data.",
        pd.concat(parts, ignore_index=True),
        y_label=selection.sample.response,
    )


def _grid(values: np.ndarray, is_category: bool) -> np.ndarray:
    levels, counts = np.unique(values, return_counts=True)
    if is_category:
        return np.sort(levels[np.argsort(-counts, kind="stable")[:MOST_LEVELS]])
    if len(levels) <= 12:
        return levels
    # Halfway between even steps and quantiles, so that a skewed input is drawn finely enough.
    even = np.linspace(levels[0], levels[-1], 10 * _GRID)
    places = (np.searchsorted(levels, even) / (len(levels) - 1) + np.linspace(0, 1, len(even))) / 2
    return np.interp(np.linspace(0, 1, _GRID), places, even)


def tables(near_misses: dict[str, float], twins: pd.DataFrame, pairs: pd.DataFrame) -> list[Table]:
    candidates = [
        Table(
            "near_misses",
            "Near misses",
            "Not selected. Each would have been at about the false-alarm rate shown; "
            "more rows would settle it.",
            pd.DataFrame(near_misses.items(), columns=["input", "false-alarm rate"]),
        ),
        Table(
            "stand_ins",
            "Stand-ins",
            f"These inputs have a rank correlation beyond {STAND_IN_CORRELATION} with a selected "
            "one, of either sign. Either of the two may be the real cause.",
            _with_plain_headings(twins.reset_index(drop=True)),
        ),
        Table(
            "interactions",
            "Interactions",
            "The share of variance from effects that need both inputs, with its 95% interval.",
            _with_plain_headings(pairs),
        ),
    ]
    return [table for table in candidates if len(table.data)]


def _with_plain_headings(table: pd.DataFrame) -> pd.DataFrame:
    return table.rename(columns=lambda name: name.replace("_", " "))
