"""The `gp` method as a scikit-learn selector."""

from numbers import Real
from typing import Any, Self

import numpy as np
from threadpoolctl import threadpool_limits

from vitalfew.core.errors import UserError
from vitalfew.core.selector import ResultSelector
from vitalfew.gp.analyse import analyse, describe
from vitalfew.gp.options import GpOptions
from vitalfew.gp.selection import select
from vitalfew.gp.surrogate import Surrogate


class Screener(ResultSelector):
    """Find the inputs that affect a response, whatever the shape of their effects.

    Parameters
    ----------
    false_alarm_rate : float
        The accepted chance of selecting even one input that has no effect.
    random_state : int, RandomState, Generator or None
        Seeds the shuffled reference inputs and the indices.

    Attributes
    ----------
    results_ : DataFrame
        A row per input: whether it is selected, its rank, its indices and its evidence.
    result_ : Result
        The same with the fit's quality, warnings, figures and tables.
    """

    _mean: float
    _predictor: Surrogate | None

    def __init__(
        self, false_alarm_rate: float = GpOptions.false_alarm_rate, random_state: Any = None
    ) -> None:
        self.false_alarm_rate = false_alarm_rate
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        rate = self.false_alarm_rate
        if not (isinstance(rate, Real) and 0 < float(rate) < 1):
            raise UserError(f"false_alarm_rate is {rate!r}. Give a number between 0 and 1.")
        sample, options, seed = self._sample(X, y), GpOptions(float(rate)), self._seed()
        self._mean = float(sample.y.mean()) if len(sample.y) else np.nan
        if sample.obstacle:
            self._predictor = None
            self._keep(analyse(sample, options, seed))
        else:
            # The matrices are small: more threads gain nothing, and crawl on a busy machine.
            with threadpool_limits(1, user_api="blas"):
                selection = select(sample, options, seed)
                self._predictor = selection.surrogate if selection.selected else None
                self._keep(describe(selection, options, seed))
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The surrogate's response; for a 0/1 response, the probability of a 1."""
        rows = self._inputs(X)
        if self._predictor is None:
            return np.full(len(rows), self._mean)
        return self._predictor.predict(rows)[0]
