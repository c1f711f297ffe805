"""`cp-bootstrap` as a scikit-learn selector."""

from collections.abc import Collection
from dataclasses import fields
from typing import Any, Self

import numpy as np
import pandas as pd

from vitalfew.core.selector import ResultSelector
from vitalfew.cp_bootstrap.analyse import analyse_with_models
from vitalfew.cp_bootstrap.bootstrap import MODEL_COLUMNS
from vitalfew.cp_bootstrap.options import CpOptions, Criterion, DeviceName, Variance
from vitalfew.cp_bootstrap.submodel import Submodel


class CpBootstrap(ResultSelector):
    """Select the inputs of the best linear model by Cheng's bootstrap of Mallows' Cp.

    The parameters are those of `CpOptions`, the failure codes of `TableOptions`, and `random_state`
    as elsewhere in scikit-learn.

    Attributes
    ----------
    models_ : DataFrame
        A row per promising model, the most frequent winner first: `rank`, `frequency`, `size`,
        `cp`, `aic`, `best` (for the data itself) and `factors`.
    results_ : DataFrame
        A row per input, as in `selection.csv`. Its `evidence` is the inclusion frequency.
    result_ : Result
        The verdicts, warnings, figures and tables, the best model's coefficients among them.
    """

    def __init__(
        self,
        n_resamples: int = CpOptions.n_resamples,
        *,
        variance: Variance = CpOptions.variance,
        criterion: Criterion = CpOptions.criterion,
        t_threshold: float = CpOptions.t_threshold,
        keep_intercept: bool = CpOptions.keep_intercept,
        device: DeviceName = CpOptions.device,
        failure_codes: Collection[float] = (),
        not_failure_codes: Collection[float] = (),
        random_state: Any = None,
    ) -> None:
        self.n_resamples = n_resamples
        self.variance = variance
        self.criterion = criterion
        self.t_threshold = t_threshold
        self.keep_intercept = keep_intercept
        self.device = device
        self.failure_codes = failure_codes
        self.not_failure_codes = not_failure_codes
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        options = CpOptions(**{each.name: getattr(self, each.name) for each in fields(CpOptions)})
        sample = self._sample(X, y)
        result, run = analyse_with_models(sample, options, self._seed())
        self._keep(result)
        self._mean = sample.y.mean()
        self._model = Submodel(run.full, run.kept[run.best]) if run else None
        self.models_ = (
            run.table(np.arange(len(run.cp))) if run else pd.DataFrame(columns=MODEL_COLUMNS)
        )
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The best model's prediction. A missing value or a new level counts as average."""
        rows = self._inputs(X)
        return self._model.predict(rows) if self._model else np.full(len(rows), self._mean)
