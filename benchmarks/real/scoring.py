"""`Screener` on one table of a model, measured against the truth."""

import time
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import r2_score

from benchmarks.real.model import Model
from vitalfew import Screener

IMPORTANT = 0.01  # the total index from which an input needs a two-sided interval
Z_95 = 1.96


@dataclass(frozen=True)
class IndexScore:
    error: float
    important: int
    covered: int  # of the important inputs, by their intervals
    others: int
    bounded: int  # of the others, by their upper bounds


def index_error(totals: pd.Series, truth: pd.Series) -> float:
    """The sum of the absolute errors. An input without an index counts as 0."""
    return float((totals.reindex(truth.index).fillna(0) - truth).abs().sum())


def score_indices(selection: pd.DataFrame, truth: pd.Series) -> IndexScore:
    """An input without an interval counts as missed."""
    found = selection.set_index("input").reindex(truth.index)
    important = truth >= IMPORTANT
    bounded = truth <= found["total_high"]
    covered = bounded & (found["total_low"] <= truth)
    return IndexScore(
        error=index_error(found["total"], truth),
        important=int(important.sum()),
        covered=int(covered[important].sum()),
        others=int((~important).sum()),
        bounded=int(bounded[~important].sum()),
    )


def score_screener(model: Model, rows: int, seed: int) -> dict[str, float]:
    X, y = model.table(rows, seed)
    start = time.process_time()
    screener = Screener(random_state=seed).fit(X, y)
    seconds = time.process_time() - start
    result = screener.result_
    fresh_X, fresh_y = model.fresh(seed)
    mean, sd = screener.predict(fresh_X, return_std=True)
    fresh_r2 = r2_score(fresh_y, mean, multioutput="variance_weighted")
    return vars(score_indices(result.selection, model.truth(seed))) | {
        "r2_excess": np.nan if result.explained is None else result.explained - fresh_r2,
        "predictions_covered": np.mean(np.abs(fresh_y - mean) <= Z_95 * sd),
        "inert_picks": len({*result.selected} & {*model.inert(seed)}),
        "seconds": seconds,
    }
