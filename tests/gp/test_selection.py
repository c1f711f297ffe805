from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from benchmarks.other_cases import OTHER_CASES
from benchmarks.table_cases import NOISE_CASES, SIGNAL_CASES, Case, first, noise
from vitalfew.core.dataset import Dataset
from vitalfew.gp.options import GpOptions
from vitalfew.gp.selection.permutation import tail_significance
from vitalfew.gp.selection.select import select

CASES = {case.name: case for case in SIGNAL_CASES + OTHER_CASES}
STRICT = GpOptions(false_alarm_rate=0.005)  # so that an exact answer is no matter of luck


def selection(X, y, options=STRICT, **starts):
    return select(Dataset(X, pd.DataFrame({"y": y})).sample("y"), options, 0, **starts)


@pytest.mark.parametrize(
    "name",
    [
        *(case.name for case in SIGNAL_CASES),
        "ten-linear",
        "steps",
        "six-periods",
        "product-of-three",
        "checkerboard",
        "chained-0.9",
        "log-normal-inputs",
        "mixed-columns",
        "rare-flags",
        "counts",
        "faint-in-3000-rows",
    ],
)
def test_finds_exactly_the_active_inputs(name):
    X, y, active = CASES[name].table(0)
    assert set(selection(X, y).selected) == active


def test_finds_a_wave_in_three_inputs():
    X, y, active = Case("wave", 400, 30, first(3), lambda x, _: np.sin(6.3 * x[:3].sum(0))).table(0)
    assert set(selection(X, y).selected) == active


@pytest.mark.parametrize("case", NOISE_CASES, ids=lambda case: case.name)
@pytest.mark.parametrize("signal", [0, 8])
def test_false_picks_keep_to_the_rate(case, signal):
    """At a high rate, so that few tables can tell."""
    rate, n_tables, alarms = 0.2, 10, 0
    for seed in range(n_tables):
        X, y, _ = replace(case, rows=50, inputs=10).table(seed)
        if np.ptp(y):
            picks = selection(X, y + signal * X["x0"], GpOptions(rate)).selected
            alarms += bool(set(picks) - ({"x0"} if signal else set()))
    assert alarms <= binom.ppf(0.99, n_tables, rate)


def test_the_default_rate_holds():
    """A true rate of 15% would fail this with 96%, and one of 5% with under 2%."""
    case = replace(NOISE_CASES[0], rows=40, inputs=8)
    tables = (case.table(seed) for seed in range(120))
    picks = [selection(X, y + 6 * X["x0"], GpOptions()).selected for X, y, _ in tables]
    assert sum(bool(set(found) - {"x0"}) for found in picks) <= 11
    assert sum("x0" in found for found in picks) > 110


@pytest.mark.parametrize("scale", [0.7, 1, 2])
def test_extended_tail_is_not_too_bold(scale):
    rng, level = np.random.default_rng(0), 1e-4
    grid = np.arange(4, 16, 0.1) * scale
    chances = []
    for _ in range(60):
        copies = rng.exponential(scale, 1000)
        passing = next(t for t in grid if tail_significance(copies, t) > -np.log(level))
        chances.append(np.exp(-passing / scale))
    assert np.mean(chances) < 1.3 * level


def test_the_real_input_beats_its_proxies():
    rng = np.random.default_rng(3)
    real = rng.random((120, 3))
    X = pd.DataFrame(np.hstack([np.tile(real, 6) + rng.normal(0, 0.1, (120, 18)), real]))
    y = 2 * (real[:, 0] > 0.5) + 2 * np.sin(6 * real[:, 1]) * real[:, 2] + rng.normal(0, 0.1, 120)
    assert set(selection(X.add_prefix("x"), y, start=["x2"]).selected) == {"x18", "x19", "x20"}


def test_known_inputs_stay_and_starting_inputs_are_tested():
    X, y, active = CASES["ishigami"].table(0)
    assert set(selection(X, y, known=["x50"], start=["x60", "x0"]).selected) == active | {"x50"}


def test_a_weak_input_is_a_near_miss_until_the_rate_admits_it():
    X, y, _ = Case("weak", 100, 50, first(1), noise).table(1)
    line = (X["x0"] - X["x0"].mean()) / X["x0"].std()
    y = y - line * np.polyfit(line, y, 1)[0] + 0.34 * y.std() * line
    found = selection(X, y, GpOptions(0.02))
    assert found.selected == []
    assert 0.02 < found.near_misses["x0"] < 0.5
    assert "x0" in selection(X, y, GpOptions(0.6)).selected


def test_every_row_of_a_long_table_counts():
    """The effect is far too faint for the 500 rows that tune the kernel."""
    X, y, _ = Case("faint", 20_000, 10, first(1), lambda x, r: 0.17 * x[0] + noise(x, r)).table(0)
    assert selection(X, y).selected == ["x0"]


@pytest.mark.parametrize("scatter", [0, 0.05])
def test_replicates_do_not_make_noise_look_predictable(scatter):
    X, y, _ = Case("replicated", 60, 30, (), noise).table(0)
    y = np.tile(y, 2) + np.random.default_rng(0).normal(0, scatter, 120)
    found = selection(pd.concat([X, X], ignore_index=True), y)
    assert found.selected == []
    assert found.explained < 0.05


def test_a_replicated_factorial_counts_in_full():
    X = pd.DataFrame(np.tile(np.indices((2, 2, 2)).reshape(3, -1).T, (6, 1)) * 1.0).add_prefix("x")
    y = X["x0"] + 2 * X["x1"] + np.random.default_rng(0).normal(0, 0.4, 48)
    found = selection(X, y)
    assert found.selected == ["x1", "x0"]
    assert len(found.rows) == 48


def test_predictions_come_with_an_honest_spread():
    case = CASES["ishigami"]
    found = selection(*case.table(0)[:2])
    X, y, _ = replace(case, rows=1000).table(1)
    mean, sd = found.emulator.predict(X, return_std=True)
    assert np.mean((y - mean) ** 2) < 0.02 * y.var()
    assert np.mean(np.abs(y - mean) < 2 * sd) > 0.85
    assert np.median(sd) < 0.1 * y.std()


@pytest.mark.parametrize(("name", "seed"), [("product-of-three", 1006), ("chained-0.9", 1004)])
def test_a_hidden_product_does_not_pass_for_many_small_effects(name, seed):
    X, y, active = CASES[name].table(seed)
    assert set(selection(X, y, GpOptions()).selected) == active
