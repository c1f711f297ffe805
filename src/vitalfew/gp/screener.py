"""The `gp` method as a scikit-learn selector."""

from collections.abc import Collection
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from vitalfew.core.errors import UserError
from vitalfew.core.selector import ResultSelector
from vitalfew.gp.analyse import analyse, describe
from vitalfew.gp.indices.shares import Shares
from vitalfew.gp.model.emulator import Emulator
from vitalfew.gp.options import GpOptions
from vitalfew.gp.selection.select import select


class Screener(ResultSelector):
    """Find the inputs that affect a response, whatever the shape of their effects.

    Parameters
    ----------
    false_alarm_rate : float
        The accepted chance of selecting even one input that has no effect.
    random_state : int, RandomState, Generator or None
        Seeds the shuffled reference inputs and the indices.
    failure_codes, not_failure_codes : collection of float
        Values of `y` that mark a failed run, and values that do not, beside those recognised.

    Attributes
    ----------
    results_ : DataFrame
        A row per input: whether it is selected, its rank, its indices and its evidence.
    result_ : Result
        The same with the fit's quality, warnings, figures and tables.
    emulator_ : Emulator or None
        What `predict` uses. None if the response or all inputs are constant.
    """

    _moments: np.ndarray

    def __init__(
        self,
        false_alarm_rate: float = GpOptions.false_alarm_rate,
        random_state: Any = None,
        failure_codes: Collection[float] = (),
        not_failure_codes: Collection[float] = (),
    ) -> None:
        self.false_alarm_rate = false_alarm_rate
        self.random_state = random_state
        self.failure_codes = failure_codes
        self.not_failure_codes = not_failure_codes

    def fit(self, X: Any, y: Any) -> Self:
        """A `y` with several columns is one series, and gets one selection."""
        rate = self.false_alarm_rate
        if not (isinstance(rate, Real) and 0 < float(rate) < 1):
            raise UserError(f"false_alarm_rate is {rate!r}. Give a number between 0 and 1.")
        sample, options, seed = self._sample(X, y), GpOptions(float(rate)), self._seed()
        self.emulator_: Emulator | None = None
        if sample.obstacle:
            # With no row that has a response, both are NaN.
            rows = pd.DataFrame(sample.y)
            self._moments = np.reshape([rows.mean(), rows.std(ddof=0)], (2, *sample.y.shape[1:]))
            self._keep(analyse(sample, options, seed))
        else:
            # The matrices are small: more threads gain nothing, and crawl on a busy machine.
            with threadpool_limits(1, user_api="blas"):
                selection = select(sample, options, seed)
                self.emulator_ = selection.emulator
                self._keep(describe(Shares(selection, seed), options))
        return self

    def predict(self, X: Any, return_std: bool = False) -> Any:
        """The mean response, and with `return_std` the standard deviation of a new value.

        For a 0/1 response, the mean is the probability of a 1.
        """
        rows = self._inputs(X)
        if self.emulator_ is None:
            mean, sd = (np.full((len(rows), *value.shape), value) for value in self._moments)
            return (mean, sd) if return_std else mean
        return self.emulator_.predict(rows, True) if return_std else self.emulator_.predict(rows)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags
