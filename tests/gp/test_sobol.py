import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from SALib.analyze import sobol as salib_analyze
from SALib.sample import sobol as salib_sample

from vitalfew.gp.marginals import Marginal
from vitalfew.gp.sobol import Sobol, halton

EVEN = (np.arange(10_000) + 0.5) / 10_000


def sobol(function, n_inputs):
    marginals = [Marginal(EVEN, only_a_sample=False)] * n_inputs
    copies = lambda x: np.tile(function(x)[:, None], 200)  # noqa: E731
    return Sobol(copies, marginals, list(range(n_inputs)), np.random.default_rng(0))


def middle(values):
    return np.median(values, axis=-1)


def test_ishigami_closed_form():
    def ishigami(unit):
        x = np.pi * (2 * unit - 1)
        return np.sin(x[0]) * (1 + 0.1 * x[2] ** 4) + 7 * np.sin(x[1]) ** 2

    found = sobol(ishigami, 3)
    assert middle(found.first_order) == pytest.approx([0.3139, 0.4424, 0], abs=0.015)
    assert middle(found.total) == pytest.approx([0.5576, 0.4424, 0.2437], abs=0.015)
    assert middle(found.interaction(0, 2)) == pytest.approx(0.2437, abs=0.015)
    assert middle(found.interaction(0, 1)) == pytest.approx(0, abs=1e-9)


def test_agrees_with_salib():
    def function(x):
        return np.exp(x[0] * x[1]) * (1 + x[2]) + np.abs(x[3] - 0.3) * x[4]

    problem = {"num_vars": 5, "names": list("abcde"), "bounds": [[0, 1]] * 5}
    rows = salib_sample.sample(problem, 4096, calc_second_order=False, seed=1)
    expected = salib_analyze.analyze(problem, function(rows.T), calc_second_order=False, seed=1)
    found = sobol(function, 5)
    assert middle(found.first_order) == pytest.approx(expected["S1"], abs=0.01)
    assert middle(found.total) == pytest.approx(expected["ST"], abs=0.01)


@given(st.lists(st.floats(0.1, 5), min_size=1, max_size=8))
def test_linear_shares_are_the_squared_slopes(slopes):
    slopes = np.array(slopes)
    found = sobol(lambda x: slopes @ x, len(slopes))
    assert middle(found.total) == pytest.approx(slopes**2 / np.sum(slopes**2), abs=0.02)


def test_halton_fills_every_cell():
    points = halton(2, 8 * 9, np.random.default_rng(0))
    counts, *_ = np.histogram2d(*points, bins=[8, 9], range=[[0, 1], [0, 1]])
    assert (counts == 1).all()


def test_only_a_uniform_sample_is_smoothed():
    rng, units = np.random.default_rng(0), np.linspace(0.01, 0.99, 50)
    uniform = Marginal(rng.uniform(2, 4, 150), only_a_sample=True)
    assert uniform.quantiles(units) == pytest.approx(2 + 2 * units, abs=0.04)
    for values in (rng.normal(size=150), rng.integers(0, 5, 150).astype(float)):
        assert np.isin(Marginal(values, only_a_sample=True).quantiles(units), values).all()
