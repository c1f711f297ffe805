"""The benchmark's truths and scores, against answers found another way."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.real import functions
from benchmarks.real.anova import Anova, fit_polynomial
from benchmarks.real.cache import cached
from benchmarks.real.jansen import squared_changes
from benchmarks.real.models import MODELS
from benchmarks.real.scoring import IndexScore, score_indices

# Ishigami and Homma (1990), with a = 7 and b = 0.1
ISHIGAMI_TOTALS = [0.5576, 0.4424, 0.2437, 0]


def ishigami(unit):
    x = np.pi * (2 * unit.T - 1)
    return np.sin(x[0]) * (1 + 0.1 * x[2] ** 4) + 7 * np.sin(x[1]) ** 2


@pytest.mark.parametrize("name", ["becker", "long-tail", "longer-tail"])
def test_closed_forms_agree_with_monte_carlo(name):
    model, seed = MODELS[name], 3
    truth = model.truth(seed)
    first, second = np.random.default_rng(0).random((2, 20_000, len(truth)))
    y = model.run(first, seed)

    def total(group):
        moved = np.where(truth.index.isin(group), second, first)
        return np.mean((model.run(moved, seed) - y) ** 2) / 2 / y.var()

    leaders = truth.nlargest(3).index
    assert [total([leader]) for leader in leaders] == pytest.approx(list(truth[leaders]), rel=0.06)
    assert total(truth.index.drop(leaders)) == pytest.approx(
        model.left_out(leaders, seed), rel=0.06
    )
    assert total(model.inert(seed)) == 0


def test_monte_carlo_finds_ishigamis_totals():
    rng = np.random.default_rng(0)
    unit = rng.random((20_000, 4))
    y = ishigami(unit)
    changes = squared_changes(ishigami, unit, y[:, None], 60_000, rng)
    assert [part.mean() / y.var() for part in changes] == pytest.approx(ISHIGAMI_TOTALS, abs=0.02)


def test_the_polynomial_finds_a_products_totals():
    unit = np.random.default_rng(0).random((1000, 8))
    y = np.exp(unit[:, 0]) * unit[:, 1]
    mean, square = np.array([np.e - 1, 1 / 2]), np.array([(np.e**2 - 1) / 2, 1 / 3])
    expected = (square - mean**2) * square[::-1] / (square.prod() - mean.prod() ** 2)
    totals = Anova.of(*fit_polynomial(unit, y, 10), 8).totals()
    assert totals == pytest.approx([*expected, *[0] * 6], abs=1e-4)


def test_an_input_without_an_index_counts_as_zero_and_missed():
    truth = pd.Series({"a": 0.6, "b": 0.3, "c": 0.1, "d": 0.005, "e": 0.0})
    selection = pd.DataFrame(
        [
            ["a", 0.5, 0.4, 0.7],
            ["b", 0.4, 0.35, 0.5],
            ["c", None, None, None],
            ["d", 0.0, 0.0, 0.001],
            ["e", 0, 0, 0],
        ],
        columns=["input", "total", "total_low", "total_high"],
    )
    assert score_indices(selection, truth) == IndexScore(pytest.approx(0.305), 3, 1, 2, 1)


def test_a_study_imports_the_function_that_made_the_table():
    model = MODELS["long-tail"]
    X, y = model.table(5, seed=2)
    function = getattr(functions, model.reference(2).partition(":")[2])
    assert [function(row) for row in X.to_dict("records")] == pytest.approx(list(y))


def test_results_are_kept_only_where_a_cache_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("VITALFEW_CACHE", str(tmp_path))
    assert [cached("a/b", lambda: 1), cached("a/b", lambda: 2)] == [1, 1]
    monkeypatch.delenv("VITALFEW_CACHE")
    assert cached("a/b", lambda: 3) == 3


def test_an_empty_clinic_keeps_a_patient_for_the_sum_of_the_visits():
    pytest.importorskip("simpy")
    from benchmarks.real.simulators import clinic

    x = {name: spec["lower"] for name, spec in clinic.INPUTS.items()}
    x |= {"minutes_between_arrivals": 1e6, "minor": 0, "illness": 0, "injury": 1}
    visits = sum(x[f"{station}_minutes"] for station in clinic.ROUTES["injury"])
    assert np.exp(clinic.log_stay(x, seed=0)) == pytest.approx(visits, rel=0.03)
