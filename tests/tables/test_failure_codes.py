"""Codes such as -999 are failed runs, and real values never are."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vitalfew.core.dataset import Dataset
from vitalfew.core.failure_codes import find_failure_codes
from vitalfew.core.failures import failure_predictors
from vitalfew.tables.columns import build_dataset
from vitalfew.tables.load import load_table
from vitalfew.tables.options import TableOptions

X = pd.DataFrame(np.random.default_rng(0).random((100, 5)), columns=list("abcde"))
SMOOTH = (4 * X["a"] + 3 * X["b"]).to_numpy()
FAILS = (X["e"] > 0.9).to_numpy()
LARGE_CODES = [-999, -9999, -999.9, 9999, -32768, 1e30, -1e20, 9.97e36, 9.96921e36, 1.7e38 * 2]


@pytest.mark.parametrize("code", [*LARGE_CODES, np.inf, -np.inf, -99, -1])
@pytest.mark.parametrize("y", [SMOOTH, SMOOTH + 20, np.round(40 * SMOOTH), SMOOTH * 1e-12])
def test_usual_codes_are_found(y, code):
    assert find_failure_codes(np.where(FAILS, code, y)) == [code]


@pytest.mark.parametrize(
    ("y", "codes"),
    [
        ([*SMOOTH, -999], [-999]),
        ([*SMOOTH, -999, -9999, -1, -1], [-9999, -999, -1]),
        ([*SMOOTH * 1e4, -999], [-999]),
        ([*SMOOTH * 1e4 - 3e4, *[-999] * 5], [-999]),
        ([*SMOOTH.clip(3) - 3, -1, -1], [-1]),
        ([0, 1, 1, 0, -999, np.nan], [-999]),
        ([-999] * 5, [-999]),
    ],
)
def test_codes_that_are_rare_mixed_or_amid_the_values(y, codes):
    assert find_failure_codes(np.array(y, dtype=float)) == codes


REAL = {
    "a jump": lambda x, rng: x[0] + x[1] + 3 * (x[2] > 0.98),
    "a jump of 999": lambda x, rng: x[0] + x[1] - 999 * (x[2] > 0.9),
    "a plateau": lambda x, rng: np.where(x[2] > 0.9, 100, x[0]),
    "zero or one": lambda x, rng: x[0] > 0.95,
    "zero or 999": lambda x, rng: 999 * (x[0] > 0.9),
    "signs": lambda x, rng: np.sign(x[0] - 0.1),
    "three classes": lambda x, rng: np.round(2 * x[0] - 1),
    "a scale from -1": lambda x, rng: np.round(6 * x[0] - 1.3).clip(-1),
    "counts": lambda x, rng: rng.poisson(np.exp(7 * x[0])),
    "counts with a long tail": lambda x, rng: np.append(rng.zipf(2, 99).clip(0, 300), 999),
    "a cap": lambda x, rng: np.minimum(1200 * x[0], 999),
    "a floor": lambda x, rng: np.maximum(4 * x[0] - 2, -1),
    "many zeros": lambda x, rng: np.where(x[2] > 0.7, 0, 50 + x[0]),
    "rounded": lambda x, rng: np.round(rng.normal(0, 40, 100)),
    "powers of ten": lambda x, rng: 10 ** np.round(14 * x[0]),
    "huge": lambda x, rng: 10 ** (40 * x[0]),
}


@pytest.mark.parametrize("kind", REAL)
def test_real_values_are_never_codes(kind):
    rng = np.random.default_rng(1)
    for _ in range(50):
        y = np.asarray(REAL[kind](rng.random((3, 100)), rng), dtype=float)
        assert find_failure_codes(y) == []


@given(st.lists(st.sampled_from([*LARGE_CODES, -1, 0, 1, 2.5, 7, 40]), min_size=1), st.randoms())
def test_the_order_of_rows_does_not_matter_and_denial_always_holds(values, random):
    y = np.array(values, dtype=float)
    assert find_failure_codes(y) == find_failure_codes(np.array(random.sample(list(y), len(y))))
    assert find_failure_codes(y, denied=values) == []


@pytest.mark.parametrize("code", ["-999", "inf", "-Infinity", "9.97e36"])
def test_a_table_says_which_runs_failed_and_where(tmp_path, code):
    X.assign(y=np.where(FAILS, code, SMOOTH.astype(str))).to_csv(tmp_path / "t.csv", index=False)
    load_table(TableOptions(tmp_path / "t.csv", ["y"]))[0].save(tmp_path / "d.npz")
    dataset = Dataset.load(tmp_path / "d.npz")
    np.testing.assert_array_equal(dataset.sample("y").y, SMOOTH[~FAILS])
    failed = dataset.failed_runs
    assert (failed.count, list(map(float, failed.codes))) == (FAILS.sum(), [float(code)])
    assert list(failed.predictors) == ["e"]
    assert "e above 0.9" in failed.describe()


def test_a_code_can_be_named_or_denied():
    y = pd.DataFrame({"zero": np.where(FAILS, 0, SMOOTH), "one": np.where(FAILS, -1, SMOOTH)})
    dataset, _ = build_dataset(X, y, failure_codes=[0], not_failure_codes=[-1])
    assert dataset.responses.count().tolist() == [(~FAILS).sum(), 100]


def test_a_code_in_an_input_is_a_missing_value():
    inputs = X.assign(a=np.where(FAILS, -999, X["a"]), b=np.where(FAILS, -1, X["b"]))
    dataset, remarks = build_dataset(inputs, pd.DataFrame({"y": SMOOTH}))
    assert dataset.inputs.count().tolist() == [(~FAILS).sum(), 100, 100, 100, 100]
    assert remarks == ["Input 'a' holds -999, taken as the code of a missing value."]


def test_failures_at_random_seldom_blame_an_input():
    rng = np.random.default_rng(2)
    blamed = [len(failure_predictors(X, rng.random(100) < 0.1)) > 0 for _ in range(60)]
    assert sum(blamed) <= 7  # a rate of 5% gives more in 1% of trials
