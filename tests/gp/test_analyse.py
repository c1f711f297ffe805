import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

from benchmarks.table_cases import paper_example
from vitalfew.core.dataset import Dataset
from vitalfew.gp.analyse import analyse
from vitalfew.gp.options import GpOptions
from vitalfew.result import load_results, save_results

# The variance of each term of the first example, and the part of it that x8 and x9 share.
VARIANCES = pd.Series(
    {
        "x5": 9 * (1 / 2 - (2 / (5 * np.pi)) ** 2),
        "x0": 4 * (1 / 7 - 1 / 16),
        "x8": 1 / 12,
        "x9": 1 / 12,
        "x42": 16 / 180,
        "x87": 1 / 12,
        "x88": 1 / 12,
    }
)
JOINT = 1 / 36
VARIANCE = VARIANCES.sum() + JOINT


def run(X, y, seed=0, **keywords):
    sample = Dataset(X, pd.DataFrame({"y": y})).sample("y")
    return analyse(sample, GpOptions(0.01), seed, **keywords)


def uniform(n_rows, rng):
    return pd.DataFrame(rng.random((n_rows, 6))).add_prefix("x")


@pytest.fixture(scope="module")
def example():
    return run(*paper_example("example-1", 150).table(0)[:2])


def test_indices_of_the_first_example(example):
    found = example.selection.set_index("input").loc[VARIANCES.index]
    total = (VARIANCES + JOINT * VARIANCES.index.isin(["x8", "x9"])) / VARIANCE
    assert example.selected[:2] == ["x5", "x0"]
    assert (found.first_order - VARIANCES / VARIANCE).abs().max() < 0.02
    assert (found.total - total).abs().max() < 0.02
    assert total.between(found.total_low, found.total_high).sum() >= 6
    assert (found.total_high - found.total_low).max() < 0.06
    assert example.explained > 0.999


def test_interaction_of_the_first_example(example):
    (table,) = example.tables
    ((one, other, share, *_),) = table.data.to_numpy()
    assert {one, other} == {"x8", "x9"}
    assert share == pytest.approx(JOINT / VARIANCE, abs=0.002)


def test_curves_are_in_the_users_units():
    rng = np.random.default_rng(0)
    X = 100 + 50 * uniform(80, rng)
    curves = run(X, 1000 + (X.x1 - 120) ** 2 + 5 * X.x2).figures[1].data
    curve = curves[(curves.input == "x1") & (curves.part == "curve")]
    assert curve.x.agg(["min", "max"]).tolist() == pytest.approx([X.x1.min(), X.x1.max()])
    assert curve.y.to_numpy() == pytest.approx(1000 + (curve.x - 120) ** 2 + 5 * X.x2.mean(), abs=1)


def test_result_is_complete_and_survives_saving(example, tmp_path):
    save_results(tmp_path / "result.json", [example])
    (loaded,) = load_results(tmp_path / "result.json")
    names = [figure.name for figure in loaded.figures]
    assert names == ["indices", "main_effects", "interactions", "predictions"]
    assert all([loaded.trust, loaded.next_step, loaded.methods_text, loaded.references])
    pd.testing.assert_frame_equal(loaded.selection, example.selection)


def test_a_simulators_indices_follow_its_distribution_and_not_its_runs():
    rng = np.random.default_rng(0)
    X = uniform(80, rng)
    X["x1"] = X.x1**3
    X["x2"] = (X.x2 + X.x1) / 2
    result = run(X, X.x1 + X.x2, draw_inputs=uniform)
    assert result.selection.total.dropna().tolist() == pytest.approx([0.5, 0.5], abs=0.02)
    assert not result.details["dependent_inputs"]


def test_dependent_inputs_are_ranked_by_their_loss():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(400, 6))).add_prefix("x")
    X["x2"] = 0.9 * X.x1 + np.sqrt(0.19) * X.x2
    y = X.x1 + X.x2 + 0.8 * X.x3 + rng.normal(0, 0.1, 400)
    result = run(X, y)
    total = result.selection.set_index("input").total
    assert result.selected[0] == "x3"
    for name in ("x1", "x2", "x3"):
        others = X[["x1", "x2", "x3"]].drop(columns=name)
        lost = 1 - LinearRegression().fit(others, y).score(others, y)
        assert total[name] == pytest.approx(lost, abs=0.01)
    assert "Sobol indices would mislead" in result.warnings[0]


def test_a_poor_surrogate_says_so():
    rng = np.random.default_rng(0)
    X = uniform(200, rng)
    y = 2 * X.x1 + rng.normal(size=200)
    result = run(X, y)
    assert result.selected == ["x1"]
    assert result.explained == pytest.approx(X.x1.corr(y) ** 2, abs=0.04)
    assert "inputs may be missing and the indices are not to be trusted" in result.trust


def test_a_seed_repeats_its_result():
    X = uniform(50, np.random.default_rng(0))
    y = X.x1 * X.x2 + X.x3 / 9
    pd.testing.assert_frame_equal(run(X, y).selection, run(X, y).selection, check_exact=True)


def test_jobs_load_no_slow_library():
    slow = {"sklearn", "scipy.stats", "SALib", "matplotlib"}
    code = f"import sys, vitalfew.gp.analyse; sys.exit(bool({slow} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True)
