"""What the scikit-learn selectors share: taking rows in, and handing a result out."""

import warnings
from collections.abc import Collection
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import check_consistent_length, check_random_state, get_tags
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from vitalfew.core.dataset import Sample
from vitalfew.core.errors import UserError
from vitalfew.core.responses import name_and_positions
from vitalfew.result import Finding, Result
from vitalfew.tables.columns import build_dataset, check_unique, typed_like
from vitalfew.tables.limits import check_size

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class ResultSelector(SelectorMixin, BaseEstimator):
    """A subclass's `fit` passes `_sample(X, y)` to its method, and the result to `_keep`."""

    random_state: Any
    failure_codes: Collection[float] = ()
    not_failure_codes: Collection[float] = ()

    def transform(self, X: Any) -> Any:
        """The selected columns of `X`, as they were given."""
        output = getattr(self, "_sklearn_output_config", {})
        as_array = output.get("transform", get_config()["transform_output"]) == "default"
        if not (isinstance(X, pd.DataFrame) and as_array):
            return super().transform(X)
        # Select first, so that a text column which is not selected cannot turn numbers to objects.
        support = self.get_support()
        validate_data(self, X, reset=False, skip_check_array=True)
        kept = X.loc[:, support]
        if all(dtype.kind in "biuf" for dtype in kept.dtypes) and kept.to_numpy().dtype == object:
            return kept.to_numpy(dtype=float, na_value=np.nan)
        return kept.to_numpy()

    def plot(self, name: str | None = None) -> "Figure":
        """Draw the named figure of the result, or else its first."""
        check_is_fitted(self, "result_")
        from vitalfew.report.figures import plot

        return plot(self.result_, name)

    def _sample(self, X: Any, y: Any) -> Sample:
        if y is None:
            raise UserError(
                f"{type(self).__name__} requires y to be passed, but the target y is None."
            )
        frame = self._frame(X, reset=True)
        response = _response(y)
        check_consistent_length(frame, response)
        series = {}
        if response.shape[1] > 1:
            if not get_tags(self).target_tags.multi_output:
                raise UserError(f"{type(self).__name__} takes one response, not a series.")
            series = {name_and_positions(response.columns)[0] or "y": response}
        dataset, _ = build_dataset(
            frame,
            pd.DataFrame(index=response.index) if series else response,
            series,
            failure_codes=self.failure_codes,
            not_failure_codes=self.not_failure_codes,
        )
        self._findings = []
        if dataset.failed_runs and dataset.failed_runs.codes:
            self._findings.append(Finding("failed_runs", dataset.failed_runs.describe()))
            warnings.warn(self._findings[0].text, stacklevel=3)
        (sample,) = dataset.samples()
        self._fitted_columns = sample.X.iloc[:0].copy()
        return sample

    def _inputs(self, X: Any) -> pd.DataFrame:
        """Rows to predict, with the columns and types of the fitted sample's `X`."""
        check_is_fitted(self, "result_")
        return typed_like(self._frame(X, reset=False), self._fitted_columns)

    def _seed(self) -> int:
        state = self.random_state
        if isinstance(state, np.random.Generator):
            return int(state.integers(2**31 - 1))
        generator = check_random_state(state)
        return int(state if isinstance(state, int | np.integer) else generator.randint(2**31 - 1))

    def _keep(self, result: Result) -> None:
        result.findings[:0] = self._findings
        self.result_ = result
        self.results_ = result.selection

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self, "result_")
        return pd.Index(self._names()).isin(self.result_.selected)

    def _frame(self, X: Any, *, reset: bool) -> pd.DataFrame:
        if len(shape := getattr(X, "shape", ())) == 2:
            check_size(*shape)
        if isinstance(X, pd.DataFrame) and not X.empty:
            check_unique(list(X.columns))
            validate_data(self, X, reset=reset, skip_check_array=True)
            return X.set_axis(self._names(), axis="columns")
        array = validate_data(self, X, reset=reset, dtype=None, ensure_all_finite=False)
        if array.dtype == object and not all(map(pd.api.types.is_scalar, array.flat)):
            raise TypeError("Each cell of the X argument must be a string or a number.")
        return pd.DataFrame(array, columns=self._names(), copy=False)

    def _names(self) -> list[str]:
        numbered = (f"x{position}" for position in range(self.n_features_in_))
        return list(getattr(self, "feature_names_in_", numbered))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.allow_nan = True
        return tags


def _response(y: Any) -> pd.DataFrame:
    """One column, or one for each position of a series."""
    if isinstance(y, pd.Series):
        return y.to_frame("y" if y.name is None else str(y.name))
    if isinstance(y, pd.DataFrame):
        return y.rename(columns=str)
    array = np.asarray(y)
    if array.ndim == 2 and array.shape[1] > 1:
        return pd.DataFrame(array).rename(columns=str)
    return pd.DataFrame({"y": column_or_1d(array)})
