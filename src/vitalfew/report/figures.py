"""A result's figures: those that its tables give, and those that its method supplied."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import pandas as pd

from vitalfew.core.errors import UserError, suggest
from vitalfew.report.names import Names, counted
from vitalfew.report.overall import Overall
from vitalfew.report.ranking import MOST_LEADING, has_shares, leading, remainder
from vitalfew.report.source import InputInfo
from vitalfew.result import Figure, Result

if TYPE_CHECKING:
    from vitalfew.plots.style import StyledFigure

_SHARE_COLUMNS = {
    "total": "value",
    "total_low": "low",
    "total_high": "high",
    "first_order": "alone",
}
_SHARE_AXIS = "Share of the response's variance"


def plot(
    result: Result, name: str | None = None, inputs: Mapping[str, InputInfo] | None = None
) -> StyledFigure:
    """Draw the named figure of a result, or else its first. `inputs` gives labels and units."""
    from vitalfew.plots.draw import draw

    figures = {figure.name: figure for figure in figures_of(result)}
    if not figures:
        raise UserError(" ".join(["There is no figure to draw.", *result.warnings]))
    if name is not None and name not in figures:
        raise UserError(f"There is no figure {name!r}. {suggest(name, figures)}")
    return draw(labelled(figures[name or next(iter(figures))], Names(inputs), result.response))


def figures_of(result: Result) -> list[Figure]:
    """The chart of the shares comes first. A supplied figure replaces a built one of its name."""
    built = []
    if has_shares(result):
        built.append(_indices(result))
    if result.by_position is not None and len(result.by_position):
        built.append(_by_position(result, result.by_position))
    if result.groups is not None and len(result.groups):
        built.append(_groups(result.groups))
    return list({figure.name: figure for figure in [*built, *result.figures]}.values())


def overall_figures(overall: Overall) -> list[Figure]:
    rows = overall.leading(MOST_LEADING).dropna(subset="mean_total")
    columns = {"mean_total": "Mean over the responses", "largest_total": "Largest for any response"}
    data = rows.rename(columns={"input": "label", **columns})
    data = data.melt("label", list(columns.values()), var_name="series")
    title = f"How much each input matters over {counted(len(overall.counted), 'response')}"
    caption = "Total effects of the leading inputs. Each response counts the same in the mean."
    figure = Figure("indices", "intervals", title, caption, data, _SHARE_AXIS, is_share=True)
    return [figure] if len(rows) else []


def labelled(figure: Figure, names: Names, response: str = "") -> Figure:
    """The figure as it is drawn: with its response in the title, and inputs under their labels."""
    data = figure.data.copy(deep=False)
    if {"label", "input", "other_input"} <= set(data):
        data["label"] = data["input"].map(names) + " with " + data["other_input"].map(names)
    elif "label" in data and figure.name != "groups":
        data["label"] = data["label"].map(names)
    elif figure.kind == "curves" and "input" in data:
        data["log"] = data["input"].map(lambda name: names.info(name).is_logarithmic)
        data["input"] = data["input"].map(names.with_unit)
    elif "input" in data:
        data["input"] = data["input"].map(names)
    return replace(figure, data=data, title=": ".join(filter(None, [figure.title, response])))


def _indices(result: Result) -> Figure:
    rows = leading(result).rename(columns={"input": "label", **_SHARE_COLUMNS})
    rows = rows[["label", *_SHARE_COLUMNS.values(), "selected"]].assign(remainder=False)
    rest = [
        {"label": label, "value": share, "selected": False, "remainder": True}
        for label, share in remainder(result).items()
    ]
    return Figure(
        "indices",
        "shares",
        "How much each input matters",
        "A bar is the share of the variance that is lost without the input. Inputs that act "
        "together or overlap make the bars add up to more or less than 100%.",
        pd.DataFrame([*rows.to_dict("records"), *rest]),
        _SHARE_AXIS,
    )


def _groups(groups: pd.DataFrame) -> Figure:
    rows = groups.sort_values("total", ascending=False, kind="stable")
    rows = rows.rename(columns={"group": "label", **_SHARE_COLUMNS})
    return Figure(
        "groups",
        "shares",
        "How much each group of inputs matters",
        "A bar is the share of the variance that is lost without the whole group.",
        rows.reindex(columns=["label", *_SHARE_COLUMNS.values()]),
        _SHARE_AXIS,
    )


def _by_position(result: Result, indices: pd.DataFrame) -> Figure:
    ranks = leading(result).set_index("input")["rank"]
    rows = indices[indices["input"].isin(ranks.index)]
    rows = rows.sort_values("input", key=lambda names: names.map(ranks), kind="stable")
    return Figure(
        "by_position",
        "heatmap",
        "What matters when",
        "Each leading input's share of the variance at each position. The line above shows where "
        "the response varies most, which is where a share counts most.",
        rows[["input", "position", "total", "variance"]],
        "Position",
    )
