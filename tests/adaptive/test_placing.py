"""The first design's size, groups, and far moves."""

from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from vitalfew.gp.adaptive.budget import MIN_BUDGET, first_design_size
from vitalfew.gp.adaptive.costs import grid_runs
from vitalfew.gp.adaptive.direct import crossed_groups
from vitalfew.gp.adaptive.placing import far_from
from vitalfew.inputs.definition import Input
from vitalfew.inputs.space import Space

quick = settings(derandomize=True, max_examples=50, deadline=None)


@quick
@given(st.integers(MIN_BUDGET, 10**5), st.integers(1, 5000), st.integers(0, 999), st.integers(1, 9))
def test_the_first_design_fits_the_budget(budget, inputs, existing, rounds):
    assert MIN_BUDGET <= first_design_size(budget, inputs, existing, rounds) <= budget


def test_the_first_design_is_half_a_small_budget_and_little_of_a_large_one():
    assert first_design_size(80, 100, 0, 8) == 40
    assert first_design_size(10_000, 100, 0, 8) < 150
    assert first_design_size(200, 100, 500, 8) == 20
    assert first_design_size(200, 100, 0, 1) == 200


@quick
@given(st.integers(2, 400))
def test_a_grid_gives_each_input_its_own_two_groups(count):
    names = [f"x{j}" for j in range(count)]
    groups = crossed_groups(names, grid_runs(count), np.random.default_rng(0))
    assert len(groups) <= grid_runs(count)
    assert Counter(name for group in groups for name in group) == dict.fromkeys(names, 2)
    assert len({tuple(name in group for group in groups) for name in names}) == count


def test_a_far_move_changes_every_kind_of_input():
    space = Space(
        [
            Input("flag", "categorical", levels=[True, False]),
            Input("count", "integer", 1, 3),
            Input("rate", "log-normal", mean=0, sd=2),
        ]
    )
    rng = np.random.default_rng(0)
    points = space.draw(200, rng)
    assert (far_from(space, points, rng) != points).all(axis=None)
