"""From rows in the user's units to problems."""

import numpy as np
import pandas as pd

from vitalfew.chang_lee.problem import Problem
from vitalfew.core.dataset import Dataset, Sample
from vitalfew.core.errors import UserError
from vitalfew.inputs.space import Space

# tgp's smallest partition.
MIN_ROWS = 10


def as_problems(dataset: Dataset, space: Space | None) -> dict[str, Problem]:
    """A problem for each response that can be analysed.

    A simulator's inputs become their quantiles, so that tgp's uniform draws follow their
    distributions. A table's are scaled by their range.
    """
    samples = [sample for sample in dataset.samples() if not sample.obstacle]
    return {sample.response: _as_problem(sample, space) for sample in samples}


def _as_problem(sample: Sample, space: Space | None) -> Problem:
    if len(sample.y) < MIN_ROWS:
        raise UserError(
            f"The method chang-lee needs at least {MIN_ROWS} rows with a value of "
            f"{sample.response!r}, and has {len(sample.y)}. Add rows, or use the method gp."
        )
    if space:
        X = Space([spec for spec in space.inputs if spec.name in sample.X]).to_unit(sample.X)
    else:
        # The paper provides for neither categories nor gaps; the result says what was done.
        numbers = sample.X.apply(_as_numbers)
        X = numbers.fillna(numbers.median()).to_numpy()
        X = (X - X.min(axis=0)) / np.ptp(X, axis=0)
    return Problem(X, (sample.y - sample.y.mean()) / sample.y.std(), list(sample.X.columns))


def _as_numbers(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.codes.where(column.notna()).astype(float)
    return column
