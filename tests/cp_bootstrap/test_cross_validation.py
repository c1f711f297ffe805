import numpy as np
import pandas as pd
import pytest
from cp_bootstrap.cases import bootstrap, categorical, design_of, uncentred

from benchmarks.cp_cases import screening_case
from vitalfew import CpBootstrap
from vitalfew.cp_bootstrap.cross_validation import cross_validated_r2, folds
from vitalfew.cp_bootstrap.full_model import fit_full_model
from vitalfew.cp_bootstrap.options import CpOptions
from vitalfew.cp_bootstrap.submodel import Submodel

OPTIONS = CpOptions(50)


def explained(X, y):
    return cross_validated_r2(fit_full_model(X, y, "y"), X, y, OPTIONS, seed=0)


@pytest.mark.parametrize("case", [uncentred, categorical])
def test_equals_the_whole_method_run_anew_without_each_fold(case):
    X, y = case()
    errors = []
    for fold in folds(np.linalg.qr(design_of(X)[0]).Q, seed=0):
        run = bootstrap(X.drop(index=fold), np.delete(y, fold), OPTIONS)
        errors += list(y[fold] - Submodel(run.full, run.kept[run.best]).predict(X.iloc[fold]))
    assert explained(X, y) == pytest.approx(1 - np.mean(np.square(errors)) / y.var(ddof=1))


def test_is_what_new_rows_show_where_the_fitted_rows_flatter():
    stated, fitted, fresh = [], [], []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(2200, 40))
        y = X[:, 0] / 2 + rng.normal(size=2200)
        selector = CpBootstrap(50, criterion="min-cp", random_state=0).fit(X[:200], y[:200])
        stated.append(selector.result_.explained)
        fitted.append(selector.result_.details["r2_on_fitted_rows"])
        fresh.append(1 - np.mean((y[200:] - selector.predict(X[200:])) ** 2) / y[200:].var())
    assert np.mean(stated) == pytest.approx(np.mean(fresh), abs=0.05)
    assert np.mean(fitted) > np.mean(fresh) + 0.1


def test_no_fold_takes_the_rows_that_tell_a_designs_inputs_apart():
    for seed in range(3):
        X, y = screening_case(seed)
        assert explained(X, y) == pytest.approx(1 - 1 / y.var(), abs=0.08)


def test_levels_with_one_row_stay_in_every_fit():
    X, y = categorical()
    X["site"] = pd.Categorical([*"abcdefgh", *["common"] * 40])
    assert 0.2 < explained(X, y) < 0.7


def test_there_is_no_figure_without_a_row_to_spare():
    X, y = uncentred()
    assert explained(X[:11], y[:11]) is None
