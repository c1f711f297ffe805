from fractions import Fraction

import numpy as np
import pytest
from cp_bootstrap.cases import bootstrap, correlated, ill_conditioned, twins
from hypothesis import given
from hypothesis import strategies as st

from vitalfew.cp_bootstrap.device import CPU
from vitalfew.cp_bootstrap.extra_rss import choose_solver
from vitalfew.cp_bootstrap.options import CpOptions
from vitalfew.cp_bootstrap.projections import cholesky_qr, householder_qr
from vitalfew.cp_bootstrap.resamples import draw_scores
from vitalfew.cp_bootstrap.swaps import Swaps


def exact_projection(rows, scores):
    """The squared length of the scores within the span of the rows, in rational arithmetic."""
    exact = np.frompyfunc(Fraction, 1, 1)
    basis, scores = [], exact(scores)
    for row in exact(rows):
        for earlier in basis:
            row = row - earlier * (earlier @ row / (earlier @ earlier))
        basis.append(row)
    return float(sum((row @ scores) ** 2 / (row @ row) for row in basis))


@pytest.mark.parametrize(
    ("case", "factorisation"),
    [(correlated, None), (twins, cholesky_qr), (ill_conditioned, householder_qr)],
)
def test_each_solver_keeps_its_digits_beside_an_offset(case, factorisation):
    X, y = case()
    run = bootstrap(X, y + 1e3, CpOptions(200))
    root, scores = run.full.root, run.full.scores
    solver = choose_solver(root, scores[None], run.kept, CPU)
    assert getattr(solver, "orthonormalise", None) is factorisation
    expected = [exact_projection(root[~kept], scores) for kept in run.kept[:12]]
    np.testing.assert_allclose(run.extra_rss[:12], expected, rtol=2e-9)


@given(seed=st.integers(0, 10**6), signal=st.sampled_from([0, 1, 30]))
def test_single_precision_stays_within_its_stated_error(seed, signal):
    X, y = correlated(seed)
    options = CpOptions(40)
    run = bootstrap(X, y + signal * X.iloc[:, :6].sum(axis=1).to_numpy(), options, seed)
    swaps = Swaps(run.full.root, draw_scores(run.full, options, seed), run.kept, CPU)
    estimates, errors = swaps.estimates(run.kept)
    assert (abs(estimates - swaps.on_all(run.kept)) <= errors).all()


def test_two_passes_of_cholesky_qr_are_orthonormal_at_the_largest_condition_number():
    rng = np.random.default_rng(0)
    left, right = (np.linalg.qr(rng.normal(size=(5, rows, 60))).Q for rows in (100, 60))
    basis = cholesky_qr(left * np.geomspace(1, 1e-6, 60) @ right, np)
    assert abs(basis.mT @ basis - np.eye(60)).max() < 1e-13
    assert abs(basis @ basis.mT - left @ left.mT).max() < 1e-9
