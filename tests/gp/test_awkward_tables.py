import numpy as np
import pandas as pd
import pytest
from scipy.stats import qmc

from vitalfew import Screener

INDICES = ["first_order", "total"]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def X(rng):
    return pd.DataFrame(rng.random((100, 12))).add_prefix("x")


def screen(X, y):
    return Screener(false_alarm_rate=0.01, random_state=0).fit(X, y).result_


def by_input(result):
    return result.selection.set_index("input")


def curved(X, rng):
    return 3 * X.x1 + np.sin(6 * X.x2) + rng.normal(0, 0.2, len(X))


def test_many_levels_give_no_advantage(X, rng):
    X["site"] = rng.choice(list("abcdefghijklmnopqrst"), 100)
    X["dose"] = rng.choice(["high", "low"], 100)
    y = (X.dose == "high") + rng.normal(0, 0.5, 100)
    result = screen(X, y)
    assert result.selected == ["dose"]
    assert result.selection["input"].tolist() == list(X)
    curves = result.figures[0].data
    assert curves[curves.part == "curve"].level.tolist() == ["high", "low"]
    assert curves[curves.part == "curve"].y.tolist() == pytest.approx(
        list(y.groupby(X.dose).mean()), abs=0.05
    )


def test_an_active_category_of_many_levels(X, rng):
    codes = rng.integers(0, 20, 100)
    X["site"] = [f"site {code}" for code in codes]
    y = rng.normal(size=20)[codes] + X.x1 + rng.normal(0, 0.1, 100)
    assert screen(X, y).selected == ["site", "x1"]


def test_constant_first_column(X):
    result = screen(X.assign(x0=7.0), X.x3)
    assert result.selected == ["x3"]
    assert by_input(result).note["x0"] == "left out: constant"
    assert by_input(result).total["x3"] == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("difference", [0, 1e-3])
def test_twins_give_one_pick_and_one_stand_in(X, rng, difference):
    X["twin"] = X.x1 + rng.normal(0, difference, 100)
    result = screen(X, curved(X, rng))
    (picked,) = set(result.selected) - {"x2"}
    (other,) = {"x1", "twin"} - {picked}
    assert by_input(result).note[other] == f"stand-in for {picked}"
    assert result.details["stand_ins"] == {other: picked}


def test_a_relabelled_category_is_a_stand_in(X, rng):
    X["metal"] = rng.choice(["iron", "tin", "zinc"], 100)
    X["symbol"] = X.metal.map({"iron": "Fe", "tin": "Sn", "zinc": "Zn"})
    result = screen(X, (X.metal == "tin") + rng.normal(0, 0.2, 100))
    assert {*result.selected, *result.details["stand_ins"]} == {"metal", "symbol"}
    assert len(result.selected) == 1


def test_constant_response(X):
    result = screen(X, np.full(100, 192.53))
    assert result.selected == []
    assert "constant response" in result.warnings[0]


def test_pure_noise_is_said_plainly(X, rng):
    result = screen(X, rng.normal(size=100))
    assert result.selected == []
    assert result.trust.startswith("No input stands out from chance")


@pytest.mark.parametrize(("shift", "factor"), [(1e9, 1), (0, 1e-12), (-5, 1e12)])
def test_units_of_the_response_do_not_matter(X, rng, shift, factor):
    y = curved(X, rng)
    plain, moved = screen(X, y), screen(X, shift + factor * y)
    assert moved.selected == plain.selected == ["x1", "x2"]
    pd.testing.assert_frame_equal(moved.selection[INDICES], plain.selection[INDICES], atol=1e-5)


def test_zero_one_response(X):
    screener = Screener(random_state=0).fit(X, X.x1 + X.x2 > 1)
    assert set(screener.result_.selected) == {"x1", "x2"}
    assert screener.result_.figures[0].y_label == "probability that y is 1"
    probabilities = screener.predict(X)
    assert probabilities.min() >= -1e-12 and probabilities.max() <= 1 + 1e-12


def test_skewed_response_has_indices_on_its_own_scale(X):
    result = screen(X, np.exp(4 * X.x1 + 2 * X.x2 + X.x3))
    # For a product, the total index is c / (1 + c) x P / (P - 1), with c a squared variation.
    c = np.array([k / 2 / np.tanh(k / 2) - 1 for k in (4, 2, 1)])
    expected = c / (1 + c) * np.prod(1 + c) / (np.prod(1 + c) - 1)
    assert result.selected == ["x1", "x2", "x3"]
    assert by_input(result).total[result.selected].tolist() == pytest.approx(expected, abs=0.04)
    assert result.details["fitted_scale"] == "log"


@pytest.mark.parametrize("wild", [30, -8765, 3.7e7])
def test_one_wild_value(X, rng, wild):
    y = curved(X, rng)
    clean = screen(X, y)
    y[5] = wild
    result = screen(X, y)
    assert result.selected == clean.selected
    assert result.details["wild_values"] == [wild]
    assert any("set aside" in warning for warning in result.warnings)
    pd.testing.assert_frame_equal(result.selection[INDICES], clean.selection[INDICES], atol=0.02)


@pytest.mark.parametrize("seed", range(3))
def test_a_cliff_at_the_end_of_a_range_is_an_effect(seed):
    X = pd.DataFrame(qmc.LatinHypercube(30, rng=seed).random(100)).add_prefix("x")
    result = Screener(random_state=0).fit(X, X.x0 + X.x1 + 3 * (X.x2 > 0.98)).result_
    assert result.selected[0] == "x2"
    assert by_input(result).total_low["x2"] < 0.514 < by_input(result).total_high["x2"]
    assert result.details["wild_values"] == []


def test_a_wild_row_at_an_inputs_end_raises_its_upper_limit(X, rng):
    y = curved(X, rng)
    y[X.x7.idxmax()] = 50
    limits = by_input(screen(X, y)).total_high
    assert limits["x7"] > 0.9 > limits.median()


def test_a_neighbour_that_fills_gaps_is_not_a_cause(rng):
    X = pd.DataFrame(rng.normal(size=(400, 8))).add_prefix("x")
    X["x1"] = 0.7 * X.x0 + np.sqrt(0.51) * X.x1
    y = 2 * X.x0 + X.x2 + rng.normal(0, 0.3, 400)
    X["x0"] = X.x0.mask(rng.random(400) < 0.3)
    result = screen(X, y)
    assert set(result.selected) == {"x0", "x2"}
    assert by_input(result).note["x1"] == "fills the gaps of x0"


@pytest.mark.parametrize("key", ["y", "x1", "x5"])
def test_sorting_the_table_changes_nothing(X, rng, key):
    table = X.assign(y=curved(X, rng))
    plain, moved = (screen(t.drop(columns="y"), t.y) for t in (table, table.sort_values(key)))
    pd.testing.assert_frame_equal(moved.selection, plain.selection, atol=1e-6)


def test_a_wild_input_value(X, rng):
    y = curved(X, rng)
    X.loc[3, "x1"] = X.loc[4, "x5"] = 1e6
    assert set(screen(X, y).selected) == {"x1", "x2"}


@pytest.mark.parametrize("n_inputs", [1, 3])
@pytest.mark.parametrize("n_rows", [12, 100])
def test_all_inputs_active(X, n_inputs, n_rows):
    X = X.iloc[:n_rows, :n_inputs]
    assert set(screen(X, X.sum(axis=1)).selected) == set(X)


def test_more_inputs_than_rows(rng):
    X = pd.DataFrame(rng.random((30, 40))).add_prefix("x")
    assert screen(X, 3 * X.x7 - 2 * X.x9 + rng.normal(0, 0.1, 30)).selected == ["x7", "x9"]


def test_sparse_columns_cost_no_rows(rng):
    X = pd.DataFrame(rng.random((400, 25))).add_prefix("x")
    known = rng.random(400) < 0.16
    y = curved(X, rng) + np.where(known, 4 * (X.x3 - 0.5), 0)
    X.loc[~known, "x3":] = np.nan
    result = screen(X, y)
    assert result.selected == ["x1", "x2", "x3"]
    assert len(result.figures[-1].data) == 400


@pytest.mark.parametrize("n_rows", [2, 3, 4, 5])
def test_a_handful_of_rows_proves_nothing(X, rng, n_rows):
    result = screen(X[:n_rows], rng.normal(size=n_rows))
    assert result.selected == []
    assert any("only very strong effects" in warning for warning in result.warnings)


def test_ocean_model_crashes(shared_data):
    runs = pd.read_csv(shared_data / "pop_failures.dat", sep=r"\s+")
    result = screen(runs.iloc[:, 2:-1], runs["outcome"])
    assert set(result.selected[:2]) == {"vconst_corr", "vconst_2"}
    assert set(result.selected[2:]) == {"convect_corr", "bckgrnd_vdc1"}
    # One of the 243 runs below 0.45 failed, so 2.3% is the most that can be believed.
    curve = result.figures[0].data.query("input == 'vconst_corr' and part == 'curve' and x < 0.45")
    assert curve.y.mean() > 0.977


def test_body_fat_follows_from_density(shared_data):
    table = pd.read_csv(shared_data / "bodyfat.csv")
    result = screen(table.drop(columns="BodyFat"), table["BodyFat"])
    assert result.selected[0] == "Density"
    assert result.explained > 0.95
    # One row at 1.099 has 17% where its neighbours have none. Siri's formula is the true curve.
    curve = result.figures[0].data.query("input == 'Density' and part == 'curve'")
    curve = curve[curve.x.between(1.02, 1.102)]
    assert curve.y.to_numpy() == pytest.approx(495 / curve.x - 450, abs=1.5)
