import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from benchmarks.dependent_rows import STRUCTURES
from benchmarks.real.models import MODELS
from vitalfew import Screener
from vitalfew.core.dataset import Sample
from vitalfew.gp.options import GpOptions
from vitalfew.gp.selection.select import select


def selection(X, y, blocks=None):
    X = pd.DataFrame(X).add_prefix("x")
    return select(Sample(X, y, "y", list(X), {}, blocks=blocks), GpOptions(), 0)


@pytest.mark.parametrize(
    "name", ["12 sites of 10 rows", "30 points, 4 replicates", "60 pairs", "100 rows, random walks"]
)
def test_shared_noise_is_not_taken_for_an_effect(name):
    """Tests that take the rows for independent pick something in nearly every such table."""
    found = [selection(*STRUCTURES[name](np.random.default_rng(seed))) for seed in range(8)]
    assert sum(bool(one.selected) for one in found) <= binom.ppf(0.99, 8, 0.05)
    assert np.mean([one.explained for one in found]) < 0.15


def test_a_real_effect_of_a_site_is_found():
    X, noise = STRUCTURES["30 sites of 5 rows"](np.random.default_rng(0))
    assert set(selection(X, noise + 6 * X[:, 12] + 3 * X[:, 1]).selected) == {"x1", "x12"}


def test_declared_blocks_count_in_the_r2():
    rng, blocks = np.random.default_rng(0), np.arange(120) % 8
    X = rng.normal(size=(8, 5))[blocks] + rng.normal(0, 0.1, (120, 5))
    y = rng.normal(size=8)[blocks] + rng.normal(0, 0.3, 120)
    found = selection(X, y, blocks)
    assert found.selected == []
    assert found.explained < 0.2


def test_coarse_inputs_are_not_taken_for_blocks():
    rng = np.random.default_rng(0)
    X = rng.integers(0, [2, 3, 6, 10, 10, 40], (200, 6)) * 1.0
    assert not selection(X, X[:, 3] + rng.normal(size=200)).structure


def test_rows_that_repeat_the_active_inputs_hide_none_of_them():
    X = np.random.default_rng(0).random((120, 40))
    X[60:, :12] = X[:60, :12]
    y = X[:, :12] @ np.linspace(3, 1, 12) + X[:, 0] * X[:, 1]
    assert set(selection(X, y).selected) == {f"x{j}" for j in range(12)}


def test_paired_and_repeated_runs_give_sound_indices():
    model = MODELS["long-tail"]
    X, other = model.table(100, 0)[0], model.fresh(0)[0][:25].copy()
    leading = model.truth(0).nlargest(8).index
    other[leading] = X[leading][:25]
    X = pd.concat([X, other, X[:3]], ignore_index=True)
    found = Screener(random_state=0).fit(X, model.run(X.to_numpy(), 0)).results_
    assert (found.set_index("input").total - model.truth(0)).abs().sum() < 0.25
