"""The figures and tables of a result."""

import numpy as np
import pandas as pd

from vitalfew.cp_bootstrap.bootstrap import Bootstrap
from vitalfew.cp_bootstrap.boundary import lower_boundary
from vitalfew.cp_bootstrap.submodel import Submodel
from vitalfew.result import Figure, Table

MOST_MODELS = 1_000
MOST_INPUTS = 30
NORMAL_95 = 1.96


def cp_figure(run: Bootstrap) -> Figure:
    shown = run.leading(MOST_MODELS)
    part = np.where(shown == run.best, "best", "promising")
    points = list(zip(run.sizes[shown].tolist(), run.cp[shown], part, strict=True))
    boundary = lower_boundary(run.full, run.options.keep_intercept)
    points += [(size, cp, "boundary") for size, cp in boundary.items() if size >= run.sizes.min()]
    caption = (
        "Each point is a promising model. One on or under the line Cp = p shows no bias against "
        "the model with every input."
    )
    if boundary:
        caption += " The boundary is the lowest Cp of each size among all possible models."
    return Figure(
        "cp",
        "cp",
        "Mallows' Cp against model size",
        caption + _cut_short(run),
        pd.DataFrame(points, columns=["size", "cp", "part"]),
        x_label="p, the number of coefficients",
        y_label="Cp",
    )


def inclusion_figure(found: pd.DataFrame, resamples: int) -> Figure:
    shown = found.head(max(MOST_INPUTS, found["selected"].sum()))
    share, weight = shown["evidence"].to_numpy(), NORMAL_95**2 / resamples
    centre = (share + weight / 2) / (1 + weight)  # Wilson's interval
    reach = np.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    data = pd.DataFrame(
        {
            "label": shown.index,
            "value": share,
            "low": (centre - reach).clip(0, share),
            "high": (centre + reach).clip(share, 1),
            "selected": shown["selected"].to_numpy(),
        }
    )
    caption = (
        "The share of resamples whose best model holds each input. The 95% intervals show only "
        "the error that comes from a finite number of resamples."
    )
    if len(shown) < len(found):
        caption += f" The first {len(shown)} of {len(found)} inputs are shown."
    return Figure(
        "inclusion",
        "intervals",
        "How often each input is chosen",
        caption,
        data,
        x_label="inclusion frequency",
    )


def models_table(run: Bootstrap) -> Table:
    caption = (
        "The frequency is the share of resamples in which a model is the best. Size counts "
        "coefficients. Cp, AIC and the mark of the best model refer to the data itself."
    )
    data = run.table(run.leading(MOST_MODELS))
    return Table("models", "Promising models", caption + _cut_short(run), data)


def coefficients_table(best: Submodel) -> Table:
    caption = (
        "Least squares, in the inputs' own units. The effects of a categorical input's levels "
        "sum to zero. The standard errors ignore that the model was chosen on the same rows."
    )
    return Table("coefficients", "Coefficients of the best model", caption, best.table())


def _cut_short(run: Bootstrap) -> str:
    if len(run.cp) <= MOST_MODELS:
        return ""
    return f" Of {len(run.cp):,} models, the best and the {MOST_MODELS:,} most frequent are shown."
