"""The statistics of the check, against closed forms and by simulation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2

from benchmarks.simulator_coverage import SHAPES, Model, bound_coverage
from vitalfew.gp.sampling.bounds import (
    CONFIDENCE,
    Bounds,
    difference,
    exceedance,
    mean_bounds,
    ratio,
    risk_at,
)

SQUARES = st.lists(st.just(0.0) | st.floats(1e-6, 1e6), min_size=1, max_size=30).map(np.array)


def test_the_looks_share_the_stated_risk():
    assert sum(map(risk_at, range(1, 40))) == pytest.approx(1 - CONFIDENCE)


@pytest.mark.parametrize("events", [0, 1, 7])
def test_rare_events_get_the_exact_poisson_limits(events):
    bounds = mean_bounds(1.0 * (np.arange(50) < events), 0.05, possible=1)
    assert bounds.high == pytest.approx(chi2.ppf(0.95, 2 * events + 2) / 100)
    assert bounds.low == pytest.approx(chi2.ppf(0.05, 2 * events) / 100 if events else 0)


def test_a_change_seen_elsewhere_raises_the_upper_bound_alone():
    quiet, warned = (mean_bounds(np.zeros(25), 0.05, possible) for possible in (0, 4.5))
    assert quiet == Bounds(0, 0, 0)
    assert warned == Bounds(0, 0, pytest.approx(4.5 * -np.log(0.05) / 25))


def test_59_trials_bound_the_exceedance_at_5_percent():
    assert exceedance(59, 0.05) < 0.05 < exceedance(58, 0.05)


def test_noise_that_was_not_measured_is_not_subtracted():
    total = mean_bounds(np.ones(20), 0.05)
    assert difference(total, mean_bounds(np.array([]), 0.05)) == Bounds(1, 0, total.high)


@given(SQUARES, SQUARES, SQUARES, st.floats(1e-6, 1e6))
def test_a_share_is_ordered_and_has_no_unit(pairs, repeats, deviations, unit):
    def share(scale):
        both, noise, whole = (mean_bounds(scale * x, 0.03) for x in (pairs, repeats, deviations))
        return ratio(difference(both, noise), whole)

    found = share(1)
    assert 0 <= found.low <= found.estimate + 1e-9
    assert found.estimate - 1e-9 <= found.high <= 1
    assert share(unit).high == pytest.approx(found.high, rel=1e-4, abs=1e-9)


@pytest.mark.parametrize("shape", ["four linear", "exponential", "product of two"])
@pytest.mark.parametrize("noise", [0, 0.02])
def test_the_bounds_cover_the_true_share(shape, noise):
    assert min(bound_coverage(Model(SHAPES[shape], 0.01, noise), [25], 300, seed=0)) >= CONFIDENCE
