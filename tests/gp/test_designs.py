import itertools

import numpy as np
import pandas as pd
import pytest
from SALib.sample import fast_sampler, morris, sobol
from scipy.linalg import hadamard
from scipy.stats import binom

from vitalfew import Screener
from vitalfew.gp.model.inputs import Inputs
from vitalfew.gp.selection.designs import Factorial, proved_by_pairs


def screen(X, y):
    return Screener(random_state=0).fit(X, y).result_


def is_warned(result):
    return any("fold-over" in warning for warning in result.warnings)


@pytest.mark.parametrize(("runs", "failed"), [(16, 0), (32, 0), (32, 1), (64, 2)])
@pytest.mark.parametrize("noise", [0, 0.3])
def test_an_input_that_equals_the_product_of_two_others_is_found(runs, failed, noise):
    X = hadamard(runs)[failed:, 1:] * 1.0
    assert np.array_equal(X[:, 2], X[:, 0] * X[:, 1])
    y = X[:, :3] @ [3, 2, 1] + np.random.default_rng(runs).normal(0, noise, len(X))
    result = screen(X, y)
    assert result.selected == ["x0", "x1", "x2"]
    shares = result.selection["first_order"][:3].tolist()
    assert shares == pytest.approx(np.array([9, 4, 1]) / 14, abs=0.06)
    assert is_warned(result)


def test_weak_main_effects_do_not_pass_for_interactions_of_strong_ones():
    X = hadamard(128)[:, 1:93] * 1.0
    effects = np.geomspace(2, 0.005, 92)
    table = screen(X, X @ effects + np.random.default_rng(1).normal(0, 1, 128)).selection
    chosen = table["selected"].to_numpy()
    variances = effects[chosen] ** 2
    assert chosen[:5].all()
    assert table["total"][chosen].tolist() == pytest.approx(
        variances / (effects @ effects + 1), abs=0.07
    )


def test_an_interaction_that_no_column_equals_keeps_its_share():
    X = np.array(list(itertools.product([-1.0, 1.0], repeat=5)))
    X = np.column_stack([X, X[:, :3].prod(axis=1)])
    y = X[:, [0, 1, 2, 5]] @ [2, 2, 2, 2] + 2 * X[:, 0] * X[:, 1]
    result = screen(X, y + np.random.default_rng(0).normal(0, 0.2, 32))
    assert set(result.selected) == {"x0", "x1", "x2", "x5"}
    assert result.selection["total"].sum() > 1.1


def test_an_alias_with_three_levels_is_found():
    a, b, c = np.array(list(itertools.product(range(3), repeat=3))).T
    X = np.column_stack([a, b, a + b, a + 2 * b, c, a + c, b + c]) % 3 * 1.0
    y = X[:, :3] @ [3, 2, 1.5] + np.random.default_rng(0).normal(0, 0.3, 27)
    assert set(screen(X, y).selected) == {"x0", "x1", "x2"}


def test_a_real_interaction_brings_in_only_its_own_alias():
    X = hadamard(32)[:, 1:] * 1.0
    result = screen(X, X[:, [7, 3, 24]] @ [3, 2, 1.3] + 0.9 * X[:, 7] * X[:, 3])
    assert np.array_equal(X[:, 11], X[:, 7] * X[:, 3])
    assert set(result.selected) == {"x7", "x3", "x24", "x11"}
    assert is_warned(result)


def test_an_inert_alias_stays_out():
    X = hadamard(32)[:, 1:] * 1.0
    result = screen(X, X[:, :2] @ [3, 2] + np.random.default_rng(0).normal(0, 0.3, 32))
    assert result.selected == ["x0", "x1"]
    assert not is_warned(result)


@pytest.mark.parametrize("noise", [0, 0.3])
def test_a_fold_over_tells_the_interaction_from_its_alias(noise):
    half = hadamard(16)[:, 1:] * 1.0
    X = np.vstack([half, -half])
    y = X[:, :2] @ [3, 2] + X[:, 0] * X[:, 1] + np.random.default_rng(0).normal(0, noise, 32)
    result = screen(X, y)
    assert result.selected == ["x0", "x1"]
    assert not is_warned(result)


def test_an_unreplicated_factorial_with_interactions():
    X = np.array(list(itertools.product([-1.0, 1.0], repeat=4)))
    effects = 7 * X[:, 0] + 3 * X[:, 2] + 4 * X[:, 3] + X[:, 0] * (6 * X[:, 3] - 5 * X[:, 2])
    result = screen(X, effects + np.random.default_rng(0).normal(0, 1, 16))
    assert set(result.selected) == {"x0", "x2", "x3"}
    assert result.selection["total"].tolist() == pytest.approx([0.81, 0, 0.25, 0.38], abs=0.05)


def test_noise_in_a_small_design_keeps_to_the_rate():
    X, rng = hadamard(16)[:, 1:9] * 1.0, np.random.default_rng(0)
    design = Factorial.find(Inputs(pd.DataFrame(X)))
    alarms = sum(bool(design.active(rng.normal(size=16), 0.05, rng)) for _ in range(200))
    assert 2 <= alarms <= binom.ppf(0.99, 200, 0.05)


def one_at_a_time(n_inputs):
    return np.vstack([np.zeros(n_inputs), np.eye(n_inputs), -np.eye(n_inputs)]) / 10 + 0.5


def test_moving_one_input_alone_proves_its_effect():
    X = one_at_a_time(8)
    result = screen(X, X[:, [1, 4, 6]] @ [12.5, -7.1, 2.3])
    assert result.selected == ["x1", "x4", "x6"]
    assert result.selection["direction"][[1, 4]].tolist() == ["rises", "falls"]


@pytest.mark.parametrize("kind", ["normal", "0/1", "counts"])
def test_moving_inputs_alone_proves_nothing_under_noise(kind):
    X, rng = one_at_a_time(8), np.random.default_rng(0)
    draw = {"normal": rng.normal, "0/1": lambda size: rng.random(size) < 0.2, "counts": rng.poisson}
    inputs = Inputs(pd.DataFrame(X))
    assert not any(proved_by_pairs(inputs, draw[kind](size=17) * 1.0) for _ in range(50))


@pytest.mark.parametrize(
    "sample",
    [
        lambda problem: morris.sample(problem, 8, seed=1),
        lambda problem: sobol.sample(problem, 16, calc_second_order=False, seed=1),
        lambda problem: fast_sampler.sample(problem, 65, seed=1),
    ],
    ids=["Morris", "Saltelli", "eFAST"],
)
def test_the_designs_of_sensitivity_analysis(sample):
    X = sample({"num_vars": 7, "names": list("abcdefg"), "bounds": [[0, 1]] * 7})
    assert set(screen(X, np.exp(X[:, 1]) + 2 * X[:, 2] * X[:, 5]).selected) == {"x1", "x2", "x5"}
