"""What Cheng's slides report or claim."""

import numpy as np
import pandas as pd
import pytest
from cp_bootstrap.cases import all_models, bootstrap, read_table
from scipy.linalg import hadamard

from vitalfew.cp_bootstrap.boundary import lower_boundary
from vitalfew.cp_bootstrap.options import CpOptions
from vitalfew.cp_bootstrap.search import best_model


def test_body_fat_has_about_236_promising_models(shared_data):
    X, y = read_table(shared_data / "bodyfat.csv", "BodyFat")
    counts = [len(bootstrap(X, y, CpOptions(variance="mle"), seed).cp) for seed in range(20)]
    assert np.mean(counts) == pytest.approx(236, abs=8)


def test_the_best_body_fat_model(shared_data):
    run = bootstrap(*read_table(shared_data / "bodyfat.csv", "BodyFat"), CpOptions())
    assert all_models(run)["factors"][run.best] == "(intercept), Density, Abdomen"
    assert run.fits_well
    assert not run.clear_winner


def sizes_chosen(t, criterion):
    """On an orthogonal design with these t-values: by the criterion, over all models."""
    columns = hadamard(32).astype(float)
    y = columns[:, : len(t)] @ t + columns[:, len(t) :].sum(axis=1)
    X = pd.DataFrame(columns[:, 1 : len(t)]).add_prefix("x")
    boundary = lower_boundary(bootstrap(X, y, CpOptions(1)).full, keep_intercept=False)
    sizes, cp = np.array(list(boundary.items())).T
    return sizes[best_model(cp, sizes, criterion)]


@pytest.mark.parametrize("spacing", [0.15, 0.2, 0.25, 0.3, 0.4])
def test_root_three_is_unbiased_min_p_for_evenly_spread_effects(spacing):
    t = spacing * (np.arange(16) + 0.5)
    assert abs(sizes_chosen(t, "unbiased-min-p") - (t > 3**0.5).sum()) <= 1


def test_root_three_is_not_unbiased_min_p_otherwise():
    """The criterion drops factors while their mean t^2 is at most 1, whatever each one's t."""
    assert sizes_chosen(np.array([9, 2.5, *[0.1] * 8]), "unbiased-min-p") == 1  # root three: 2
    assert sizes_chosen(np.array([9, *[1.2] * 9]), "unbiased-min-p") == 10  # root three: 1


@pytest.mark.parametrize("seed", range(5))
def test_root_two_is_min_cp_on_any_orthogonal_design(seed):
    t = 2 * np.random.default_rng(seed).normal(size=12)
    assert sizes_chosen(t, "min-cp") == (abs(t) > 2**0.5).sum()
