"""The statistics of the check, against closed forms and simulated truth."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2

from benchmarks.simulator_coverage import RARE, SHAPES, Model, bound_coverage, statement_coverage
from vitalfew.gp.adaptive.check import (
    Bounds,
    check,
    noise_variance,
    pairs_to_pass,
    response_variance,
    risk_at,
)

NO_NOISE, KNOWN = Bounds(0, 0, 0), Bounds(1, 1, 1)


def test_with_known_variance_the_bounds_are_chi_square_on_half_the_pairs():
    share = check(np.full(20, 0.1), NO_NOISE, KNOWN, 0.05).share
    expected = 0.005, 0.005 * 10 / chi2.ppf(0.95, 10), 0.005 * 10 / chi2.ppf(0.05, 10)
    assert (share.estimate, share.low, share.high) == pytest.approx(expected)


def test_twenty_quiet_redraws_leave_fourteen_percent():
    found = check(np.zeros(20), NO_NOISE, KNOWN, 0.05)
    assert found.exceedance == pytest.approx(0.139, abs=5e-4)
    assert (found.largest_change, found.verdict(0.01)) == (0, "passed")


@pytest.mark.parametrize(
    ("pairs", "change", "verdict"),
    [(20, 0.02, "passed"), (20, 0.14, "inconclusive"), (20, 0.5, "failed"), (9, 0, "inconclusive")],
)
def test_verdicts(pairs, change, verdict):
    assert check(np.full(pairs, change), NO_NOISE, KNOWN, 0.05).verdict(0.01) == verdict


def test_unmeasured_noise_cannot_fail_the_check():
    unknown = noise_variance(np.empty(0), 0.05)
    assert check(np.ones(50), unknown, KNOWN, 0.05).verdict(0.01) == "inconclusive"


def test_the_risks_of_all_looks_add_up_to_five_percent():
    assert sum(map(risk_at, range(1, 5000))) == pytest.approx(0.05, abs=1e-6)


@pytest.mark.parametrize("noise", [0, 0.02])
@pytest.mark.parametrize("shape", ["four linear", "through a kept input", "product of two"])
def test_the_bounds_cover_the_truth_over_several_looks(shape, noise):
    assert min(bound_coverage(Model(SHAPES[shape], 0.01, noise), [10, 20, 60], 300, 0)) >= 0.95


def test_a_rare_effect_escapes_the_bound_but_not_the_free_statement():
    model = Model(RARE, 0.05)
    assert bound_coverage(model, [20], 300, 0)[0] < 0.7
    assert statement_coverage(model, [20, 120], 300, 0) >= 0.95


@pytest.mark.parametrize(("share", "noise"), [(0.005, 0), (0, 0.03)])
def test_the_planned_number_of_pairs_usually_passes(share, noise):
    model, rng = Model(SHAPES["four linear"], share, noise), np.random.default_rng(0)
    pairs = pairs_to_pass(share, noise, 0.01, risk_at(1))
    passes = [model.looks([pairs], rng)[0].verdict(0.01) == "passed" for _ in range(200)]
    assert 0.5 < np.mean(passes) < 0.95


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 999), st.integers(1, 40), st.integers(0, 9), st.sampled_from([1e-12, 1e9]))
def test_bounds_are_ordered_shares_in_any_unit(seed, pairs, repeats, unit):
    rng = np.random.default_rng(seed)
    changes, noise, values = (rng.standard_t(2, n) for n in (pairs, repeats, 12))

    def share(scale):
        variance = response_variance(5 * scale * values, 0.025)
        return check(scale * changes, noise_variance(scale * noise, 0.025), variance, 0.025).share

    plain, scaled = share(1), share(unit)
    assert 0 <= plain.low <= plain.estimate <= plain.high <= 1
    assert math.isclose(plain.high, scaled.high, rel_tol=1e-6)
