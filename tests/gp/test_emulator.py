import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from SALib import ProblemSpec

from vitalfew import Screener
from vitalfew.core.errors import UserError
from vitalfew.gp.model.emulator import Emulator


def rows(count, seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.random((count, 3)), columns=["depth", "rate", "inert"])
    return X.assign(soil=rng.choice(["clay", "sand"], count))


def model(X):
    return np.sin(6 * X.depth * X.rate) + (X.soil == "sand") + 2 * (X.rate > 0.7)


@pytest.fixture(scope="module")
def screener():
    X = rows(100, 0)
    return Screener(random_state=0).fit(X, model(X) + np.random.default_rng(0).normal(0, 0.03, 100))


def test_a_saved_emulator_predicts_the_same(screener):
    loaded, X = Emulator.load(io.BytesIO(screener.result_.emulator)), rows(300, 1)
    (mean, sd), (expected, spread) = (one.predict(X, return_std=True) for one in (loaded, screener))
    assert mean == pytest.approx(expected, abs=1e-4)
    assert sd == pytest.approx(spread, rel=0.35)
    low, high = loaded.interval(X)
    y = model(X) + np.random.default_rng(1).normal(0, 0.03, 300)
    assert 0.88 < np.mean((low < y) & (y < high)) < 1


def test_format_1_stays_readable():
    """The file holds a fit like that of `screener`."""
    emulator, X = Emulator.load(Path(__file__).with_name("emulator_format_1.npz")), rows(50, 2)
    assert np.median(np.abs(emulator.predict(X) - model(X))) < 0.03


def test_it_says_what_it_has_not_seen(screener):
    X = rows(3, 1).assign(depth=[0.5, 1.4, 0.5], rate=0.5, inert=0.5, soil=["clay", "sand", "peat"])
    outside = screener.emulator_.outside(X)
    assert [list(row.index[row]) for _, row in outside.iterrows()] == [[], ["depth"], ["soil"]]


def test_bad_files_and_rows_are_named(screener, tmp_path):
    (tmp_path / "cut.npz").write_bytes(screener.result_.emulator[:2000])
    np.savez(tmp_path / "later.npz", format_version=2)
    with pytest.raises(UserError, match=r"cut\.npz is damaged"):
        Emulator.load(tmp_path / "cut.npz")
    with pytest.raises(UserError, match="later release"):
        Emulator.load(tmp_path / "later.npz")
    with pytest.raises(UserError, match="also needs rate"):
        screener.emulator_.predict(rows(2, 0).drop(columns="rate"))
    with pytest.raises(UserError, match="4 columns"):
        screener.emulator_.predict(np.zeros((2, 3)))


def test_a_skewed_response_is_predicted_beyond_its_largest_value():
    X = np.random.default_rng(0).random((60, 10))
    screener = Screener(random_state=0).fit(X, np.exp(2 * X[:, :4].sum(axis=1)))
    (mean,), (sd,) = screener.predict(np.ones((1, 10)), return_std=True)
    assert mean == pytest.approx(np.exp(8), rel=0.05)
    assert sd > 0


def test_a_series_is_predicted_at_every_position():
    (X, fresh), t = np.random.default_rng(0).random((2, 60, 5)), np.linspace(0, 1, 40)

    def series(X):
        return X[:, :1] * np.exp(-3 * X[:, 1:2] * t)

    screener = Screener(random_state=0).fit(X, series(X))
    mean, sd = screener.predict(fresh, return_std=True)
    assert screener.get_support(indices=True).tolist() == [0, 1]
    assert np.mean((mean - series(fresh)) ** 2) < 0.02 * series(fresh).var(axis=0).mean()
    assert np.mean(np.abs(mean - series(fresh)) < 1.96 * sd) > 0.85


def test_salib_takes_it_for_a_model():
    X = np.random.default_rng(0).random((40, 2))
    emulator = Screener(random_state=0).fit(X, X @ [2, 1]).emulator_
    problem = ProblemSpec({"names": emulator.inputs, "bounds": [[0, 1]] * 2})
    problem.sample_sobol(256, seed=0).evaluate(emulator.predict).analyze_sobol(seed=0)
    assert problem.analysis["ST"] == pytest.approx([0.8, 0.2], abs=0.02)
