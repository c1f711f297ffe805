import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from vitalfew import Screener
from vitalfew.core.errors import UserError
from vitalfew.result import SELECTION_COLUMNS


@pytest.mark.filterwarnings("ignore:No features were selected")
@parametrize_with_checks([Screener()])
def test_follows_scikit_learn(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # or one check skips itself
    check(estimator)


def test_selects_transforms_and_predicts_an_array():
    X, fresh = np.random.default_rng(0).random((2, 80, 10))
    screener = Screener(random_state=0).fit(X, np.sin(5 * X[:, 2]) + X[:, 7])
    assert screener.get_support(indices=True).tolist() == [2, 7]
    assert np.array_equal(screener.transform(fresh), fresh[:, [2, 7]])
    assert screener.predict(fresh) == pytest.approx(np.sin(5 * fresh[:, 2]) + fresh[:, 7], abs=0.02)
    assert list(screener.results_) == SELECTION_COLUMNS


def test_predicts_missing_values_and_new_levels_as_the_average():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"size": rng.random(90), "kind": np.tile(["a", "b", "c"], 30)})
    y = X["size"] + X.kind.map({"a": 0, "b": 3, "c": 6}) + rng.normal(0, 0.05, 90)
    rows = pd.DataFrame({"size": [0.5, np.nan, 0.5], "kind": ["c", "a", "new"]})
    predicted = Screener(random_state=0).fit(X, y).predict(rows)
    assert predicted == pytest.approx([6.5, X["size"].mean(), 3.5], abs=0.1)


def test_predicts_the_mean_when_nothing_is_selected():
    X = np.random.default_rng(0).random((20, 3))
    assert Screener().fit(X, np.full(20, 2.5)).predict(X[:2]).tolist() == [2.5, 2.5]


def test_works_in_a_pipeline():
    X = np.random.default_rng(0).random((40, 60))
    model = make_pipeline(Screener(random_state=0), LinearRegression()).fit(X, X[:, 3] - X[:, 5])
    assert model[-1].coef_ == pytest.approx([1, -1])


@pytest.mark.parametrize("rate", [0, 1, 5, "0.05", None, np.nan])
def test_refuses_a_bad_rate(rate):
    with pytest.raises(UserError, match="between 0 and 1"):
        Screener(false_alarm_rate=rate).fit(np.eye(4), np.arange(4))
