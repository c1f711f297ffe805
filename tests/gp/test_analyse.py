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


def run(X, y, seed=0):
    sample = Dataset(X, pd.DataFrame({"y": y})).sample("y")
    return analyse(sample, GpOptions(0.01), seed)


def codes(result):
    return {finding.code for finding in result.findings}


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
    curves = run(X, 1000 + (X.x1 - 120) ** 2 + 5 * X.x2).figures[0].data
    points = curves[(curves.input == "x1") & (curves.part == "data")]
    assert points.y.to_numpy() == pytest.approx(1000 + (points.x - 120) ** 2 + 5 * 125, abs=6)
    curve = curves[(curves.input == "x1") & (curves.part == "curve")]
    assert curve.x.agg(["min", "max"]).tolist() == pytest.approx([X.x1.min(), X.x1.max()])
    assert curve.y.to_numpy() == pytest.approx(1000 + (curve.x - 120) ** 2 + 5 * 125, abs=6)


def test_result_is_complete_and_survives_saving(example, tmp_path):
    save_results(tmp_path / "result.json", [example])
    (loaded,) = load_results(tmp_path / "result.json")
    names = [figure.name for figure in loaded.figures]
    assert names == ["main_effects", "interactions", "predictions"]
    assert all([loaded.trust, loaded.next_step, loaded.methods_text, loaded.references])
    pd.testing.assert_frame_equal(loaded.selection, example.selection)


def test_inert_inputs_have_no_evidence_and_next_to_no_share(example):
    inert = example.selection[~example.selection.input.isin(VARIANCES.index)]
    assert inert.evidence.max() < 1
    assert inert.total_high.between(0, 1e-3).all()


def test_directions_are_given_only_for_monotone_effects(example):
    directions = example.selection.set_index("input").direction[VARIANCES.index].to_dict()
    assert directions == {
        **dict.fromkeys(["x0", "x8", "x9", "x88"], "rises"),
        **{"x87": "falls", "x5": "", "x42": ""},
    }


def test_an_output_among_the_inputs_is_pointed_out():
    rng = np.random.default_rng(0)
    X = uniform(120, rng)
    X["flow"] = X.x0 + 2 * X.x1 * X.x2 + X.x3**2
    result = run(X, np.sqrt(X.flow + 1))
    (text,) = [finding.text for finding in result.findings if finding.code == "likely_output"]
    assert "flow" in text
    assert "likely_output" not in codes(run(X.drop(columns="flow"), X.flow))


def test_codes_without_an_order_are_pointed_out():
    rng = np.random.default_rng(0)
    X = uniform(200, rng).assign(state=rng.integers(0, 12, 200) * 1.0)
    noise = rng.normal(0, 0.2, 200)
    assert "likely_codes" in codes(run(X, rng.normal(size=12)[X.state.astype(int)] + noise))
    assert "likely_codes" not in codes(run(X, np.sqrt(X.state) + noise))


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
        assert total[name] == pytest.approx(lost, abs=0.015)
        alone = X[name].corr(y) ** 2
        assert result.selection.set_index("input").first_order[name] == pytest.approx(
            alone, abs=0.02
        )
    assert "dependent_inputs" in codes(result)


def test_a_poor_fit_says_so():
    rng = np.random.default_rng(0)
    X = uniform(200, rng)
    y = 2 * X.x1 + rng.normal(size=200)
    result = run(X, y)
    assert result.selected == ["x1"]
    assert result.explained == pytest.approx(X.x1.corr(y) ** 2, abs=0.04)
    assert "poor_fit" in codes(result)
    # The noise is part of the variance that shares are of.
    assert result.selection.total[1] == pytest.approx(X.x1.corr(y) ** 2, abs=0.04)
    assert result.details["unexplained"] == pytest.approx(1 - X.x1.corr(y) ** 2, abs=0.05)


def test_a_seed_repeats_its_result():
    X = uniform(50, np.random.default_rng(0))
    y = X.x1 * X.x2 + X.x3 / 9
    pd.testing.assert_frame_equal(run(X, y).selection, run(X, y).selection, check_exact=True)


def test_jobs_load_no_slow_library():
    slow = {"sklearn", "SALib", "matplotlib", "scipy.stats"}
    code = f"import sys, vitalfew.gp.sampling.rounds; sys.exit(bool({slow} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True)
