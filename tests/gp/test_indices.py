import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from SALib.analyze import sobol as salib_analyze
from SALib.sample import sobol as salib_sample

from benchmarks.real.models import MODELS
from vitalfew import Screener
from vitalfew.core.dataset import Sample
from vitalfew.gp.analyse import describe
from vitalfew.gp.indices.shares import Shares
from vitalfew.gp.options import GpOptions
from vitalfew.gp.selection.select import select
from vitalfew.inputs.definition import Input
from vitalfew.inputs.space import Space


def uniform(names, **keywords):
    return [Input(name, lower=0, upper=1, **keywords) for name in names]


def study(space, function, rows=100, X=None):
    X = space.draw(rows, np.random.default_rng(0)) if X is None else X
    sample = Sample(X, np.asarray(function(X)), "y", space.names, {})
    return describe(Shares(select(sample, GpOptions(), 0, space=space), 0, noise=0), GpOptions())


def test_ishigami_closed_form():
    def ishigami(X):
        a, b, c = np.pi * (2 * X.to_numpy().T - 1)
        return np.sin(a) * (1 + 0.1 * c**4) + 7 * np.sin(b) ** 2

    result = study(Space(uniform("abc")), ishigami, rows=150)
    assert result.selection.first_order.tolist() == pytest.approx([0.3139, 0.4424, 0], abs=0.015)
    assert result.selection.total.tolist() == pytest.approx([0.5576, 0.4424, 0.2437], abs=0.015)
    (pair,) = result.figures[1].data.itertuples()
    assert (pair.label, pair.value) == ("a with c", pytest.approx(0.2437, abs=0.015))


def test_agrees_with_salib():
    def function(X):
        x = np.asarray(X).T
        return np.exp(x[0] * x[1]) * (1 + x[2]) + (x[3] - 0.3) ** 2 * x[4]

    problem = {"num_vars": 5, "names": list("abcde"), "bounds": [[0, 1]] * 5}
    rows = salib_sample.sample(problem, 4096, calc_second_order=False, seed=1)
    expected = salib_analyze.analyze(problem, function(rows), calc_second_order=False, seed=1)
    found = study(Space(uniform("abcde")), function).selection
    assert found.first_order.tolist() == pytest.approx(expected["S1"], abs=0.01)
    assert found.total.tolist() == pytest.approx(expected["ST"], abs=0.01)


@settings(max_examples=8)
@given(st.lists(st.floats(0.1, 5), min_size=1, max_size=30))
def test_linear_shares_are_the_squared_slopes(slopes):
    slopes = np.array(slopes)
    result = study(Space(uniform(f"x{j}" for j in range(len(slopes)))), lambda X: X @ slopes)
    assert result.selection.total.tolist() == pytest.approx(slopes**2 / (slopes @ slopes), abs=0.01)


def test_a_simulators_indices_follow_its_distribution_and_not_its_runs():
    space = Space([*uniform("ab"), Input("c", "log-uniform", 1, np.e)])
    X = space.draw(80, np.random.default_rng(0))
    X["a"] = X.a**3
    X["b"] = (X.a + X.b) / 2
    result = study(space, lambda X: X.a + X.b + np.log(X.c), X=X)
    assert result.selection.total.tolist() == pytest.approx([1 / 3] * 3, abs=0.01)


def test_groups_have_their_closed_form():
    space = Space([*uniform("ab", group="soil"), *uniform("cd", group="air")])
    # Variances in 144ths: 12 for a, 12 for d, 16 for a with b, and 9 for b with c.
    result = study(space, lambda X: X.a + X.d + (X.b - 0.5) * (4 * (X.a - 0.5) + 3 * (X.c - 0.5)))
    groups = result.groups.set_index("group").loc[["soil", "air"]]
    assert groups.first_order.tolist() == pytest.approx([28 / 49, 12 / 49], abs=0.015)
    assert groups.total.tolist() == pytest.approx([37 / 49, 21 / 49], abs=0.015)


def test_correlated_inputs_have_their_closed_form():
    normals = [Input(name, "normal", mean=0, sd=1) for name in "abc"]
    result = study(Space(normals, correlations=[("a", "b", 0.6)]), lambda X: X.a + 2 * X.b + X.c)
    rho = 2 * np.sin(np.pi * 0.6 / 6)
    whole = 6 + 4 * rho
    alone = np.array([(1 + 2 * rho) ** 2, (2 + rho) ** 2, 1]) / whole
    lost = np.array([1 - rho**2, 4 * (1 - rho**2), 1]) / whole
    assert result.selection.first_order.tolist() == pytest.approx(alone, abs=0.03)
    assert result.selection.total.tolist() == pytest.approx(lost, abs=0.02)
    assert result.groups.total.tolist() == pytest.approx([1 - 1 / whole], abs=0.02)


def test_constrained_inputs_have_their_closed_form():
    # Given the other, each of two ordered uniform inputs keeps 1/24 of its variance of 1/18.
    result = study(Space(uniform("abc"), constraints=["a < b"]), lambda X: X.a + X.c)
    whole = 1 / 18 + 1 / 12
    assert result.selection.total.tolist() == pytest.approx([1 / 24 / whole, 0, 0.6], abs=0.02)
    assert result.selection.first_order[:2].tolist() == pytest.approx([0.4, 0.1], abs=0.03)


def test_a_share_of_a_mixture_moves_against_the_others():
    result = study(Space(uniform("abcd"), mixtures=[["a", "b", "c"]]), lambda X: X.a + X.d)
    assert result.selection.total[[0, 3]].tolist() == pytest.approx([0.4, 0.6], abs=0.03)
    assert result.groups.total.tolist() == pytest.approx([0.4], abs=0.02)


@pytest.mark.parametrize("length", [11, 2001])
def test_a_series_has_its_closed_form_at_each_position(length):
    t = np.linspace(0, 1, length)
    parts = np.array([(1 - t) ** 2, 4 * t**2, t**4 * 9 / 12])  # of a, of b, and of a with c

    def series(X):
        return (
            np.outer(X.a, 1 - t)
            + np.outer(X.b, 2 * t)
            + np.outer(3 * (X.a - 0.5) * (X.c - 0.5), t**2)
        )

    result = study(Space(uniform("abcdef")), series)
    assert set(result.selected) == set("abc")
    totals = np.array([parts[0] + parts[2], parts[1], parts[2]])
    overall = totals.sum(axis=1) / parts.sum()
    assert result.selection.total[:3].tolist() == pytest.approx(overall, abs=0.015)
    found = result.by_position.pivot(index="input", columns="position").loc[list("abc")]
    assert found["total"].to_numpy() == pytest.approx(totals / parts.sum(axis=0), abs=0.03)
    assert found["first_order"].loc["a"].to_numpy() == pytest.approx(
        parts[0] / parts.sum(0), abs=0.03
    )


def test_a_long_tail_is_estimated_and_covered():
    """The lasso's index error here is about 0.3."""
    model, errors, covered, optimism = MODELS["long-tail"], [], [], []
    for seed in range(3):
        screener = Screener(random_state=0).fit(*model.table(120, seed))
        found, truth = screener.results_.set_index("input"), model.truth(seed)
        errors.append((found.total - truth).abs().sum())
        covered += list(truth.between(found.total_low, found.total_high)[truth >= 0.01])
        assert (truth <= found.total_high).mean() > 0.95
        X, y = model.fresh(seed)
        mean, sd = screener.predict(X, return_std=True)
        assert 0.85 < np.mean(np.abs(y - mean) < 1.96 * sd) < 0.995
        optimism.append(screener.result_.explained - (1 - np.mean((y - mean) ** 2) / y.var()))
    assert np.mean(errors) < 0.18
    assert np.mean(covered) > 0.8
    assert abs(np.mean(optimism)) < 0.02


def test_all_of_many_equal_inputs_are_found():
    X = pd.DataFrame(np.random.default_rng(0).random((200, 80)))
    found = Screener(random_state=0).fit(X.to_numpy(), X.sum(axis=1)).results_
    assert found.selected.all()
    assert found.total.to_numpy() == pytest.approx(1 / 80, abs=0.003)
