import numpy as np
import pandas as pd
import pytest
from cp_bootstrap.cases import categorical, design_of, uncentred
from sklearn.utils.estimator_checks import parametrize_with_checks

from vitalfew import CpBootstrap


@parametrize_with_checks([CpBootstrap(20)])
def test_follows_scikit_learn(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # or one check skips itself
    if "array_api" in str(check):  # its table has redundant columns, which must be refused
        with pytest.raises(ValueError, match="collinear"):
            check(estimator)
    else:
        check(estimator)


def test_selects_and_predicts_by_least_squares():
    X, y = categorical()
    fitted = CpBootstrap(keep_intercept=True, random_state=0).fit(X.astype({"soil": str}), y)
    chosen = list(X.columns[fitted.get_support()])
    assert {"a", "soil"} <= set(chosen)
    assert fitted.models_.query("best")["factors"].item() == ", ".join(["(intercept)", *chosen])
    design = design_of(X[chosen])[0]
    expected = design @ np.linalg.lstsq(design, y)[0]
    np.testing.assert_allclose(fitted.predict(X.astype({"soil": str})), expected)


def test_a_missing_value_or_a_new_level_counts_as_average():
    X, y = categorical()
    fitted = CpBootstrap(keep_intercept=True, random_state=0).fit(X, y)
    unknown = X[:1].assign(a=np.nan, b=np.nan, c=np.nan, soil="new", shift=None, site=None)
    assert fitted.predict(unknown) == pytest.approx([y.mean()])


def test_the_seed_decides_the_table():
    X, y = uncentred()
    first, again, other = (CpBootstrap(random_state=seed).fit(X, y).models_ for seed in (0, 0, 1))
    pd.testing.assert_frame_equal(first, again)
    assert not first.equals(other)


def test_a_constant_response_has_no_models():
    X, _ = uncentred()
    fitted = CpBootstrap().fit(X.to_numpy(), np.full(30, 2.5))
    assert fitted.models_.empty
    assert not fitted.get_support().any()
    assert fitted.predict(X.to_numpy()[:2]).tolist() == [2.5, 2.5]
