"""What the scikit-learn selectors share: taking rows in, and handing a result out."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import check_consistent_length, check_random_state
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from vitalfew.core.dataset import Sample
from vitalfew.core.errors import UserError, suggest
from vitalfew.result import Result
from vitalfew.tables.columns import build_dataset, check_unique, typed_like
from vitalfew.tables.limits import check_size

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class ResultSelector(SelectorMixin, BaseEstimator):
    """A subclass's `fit` passes `_sample(X, y)` to its method, and the result to `_keep`."""

    random_state: Any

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
        """Draw one of `result_.figures`: the named one, or else the first."""
        check_is_fitted(self, "result_")
        figures = {figure.name: figure for figure in self.result_.figures}
        if not figures:
            raise UserError(" ".join(["There is no figure to draw.", *self.result_.warnings]))
        if name is not None and name not in figures:
            raise UserError(f"There is no figure {name!r}. {suggest(name, figures)}")
        from vitalfew.plots.draw import draw

        return draw(self.result_.figures[0] if name is None else figures[name])

    def _sample(self, X: Any, y: Any) -> Sample:
        if y is None:
            raise UserError(
                f"{type(self).__name__} requires y to be passed, but the target y is None."
            )
        frame = self._frame(X, reset=True)
        response = _response(y)
        check_consistent_length(frame, response)
        dataset, _ = build_dataset(frame, response)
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
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    if not isinstance(y, pd.Series):
        y = pd.Series(column_or_1d(np.asarray(y), warn=True))
    return y.to_frame("y" if y.name is None else str(y.name))
