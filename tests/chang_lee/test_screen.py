import numpy as np
import pandas as pd
import pytest

from vitalfew.chang_lee.alm import widest_spread_out
from vitalfew.chang_lee.encode import as_problems
from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.problem import Problem
from vitalfew.chang_lee.screen import aggregate, keep_named
from vitalfew.core.dataset import Dataset
from vitalfew.core.errors import UserError
from vitalfew.inputs.definition import Input
from vitalfew.inputs.space import Space


def problem(rows, inputs):
    X = np.random.default_rng(0).random((rows, inputs))
    return Problem(X, 0.5 - X[:, -1], [f"x{j}" for j in range(inputs)])


def test_each_run_passes_on_only_its_top_counts_and_correlation_adds_the_rest():
    # x2 has the largest sum, but is never in a run's top two.
    runs = np.array([[9, 8, 7, 0, 0, 0], [0, 0, 7, 10, 8, 0]])
    options = ChangLeeOptions(top_per_run=2, keep=2, keep_linear=1)
    screen = aggregate(problem(50, 6), runs, options)
    assert list(screen.discarded) == ["x1", "x4", "x2"]
    assert screen.kept == ["x0", "x3", "x5"]


@pytest.mark.parametrize(("rows", "inputs", "kept"), [(99, 30, 30), (99, 60, 30), (30, 40, 28)])
def test_number_kept(rows, inputs, kept):
    screen = aggregate(problem(rows, inputs), np.ones((1, inputs)), ChangLeeOptions())
    assert len(screen.kept) == kept


def test_a_copied_column_is_kept_from_tgp():
    copied = problem(50, 4)
    copied.X[:, 2] = 1 - copied.X[:, 0]
    screen = aggregate(copied, np.array([[4, 3, 2, 1]]), ChangLeeOptions())
    assert screen.kept == ["x0", "x1", "x3"]
    assert "linear combination" in screen.discarded["x2"]
    assert not screen.is_narrowed


def test_named_inputs_take_the_place_of_the_screen():
    screen = keep_named(problem(50, 5), ["x3", "x1", "x3", "constant here"])
    assert screen.kept == ["x1", "x3"]
    assert list(screen.discarded) == ["x0", "x2", "x4"]
    assert screen.is_narrowed
    with pytest.raises(UserError, match="varies in the data: constant here"):
        keep_named(problem(50, 5), ["constant here"])


def test_alm_takes_the_widest_and_then_spreads_out():
    candidates = np.array([[0.5], [0.51], [0.0], [0.95]])
    assert widest_spread_out(np.array([9, 8, 7, 6]), candidates, 3) == [0, 2, 3]


def test_a_table_is_scaled_by_its_range_and_a_simulator_by_its_bounds():
    inputs = pd.DataFrame({"a": np.linspace(2, 4, 11)})
    dataset = Dataset(inputs, pd.DataFrame({"y": [0.0] * 5 + [1.0] * 6, "flat": 1.0}))
    (table,) = as_problems(dataset, None).values()
    (simulated,) = as_problems(dataset, Space([Input("a", lower=0, upper=8)])).values()
    assert table.X[[0, -1], 0].tolist() == [0, 1]
    assert simulated.X[[0, -1], 0].tolist() == [0.25, 0.5]
    assert table.y.std() == pytest.approx(1)


def test_too_few_rows_are_refused():
    with pytest.raises(UserError, match="at least 10 rows"):
        as_problems(Dataset(pd.DataFrame({"a": [1.0, 2]}), pd.DataFrame({"y": [1.0, 2]})), None)
