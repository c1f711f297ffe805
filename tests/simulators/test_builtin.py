import numpy as np
import pytest

from vitalfew.simulators.builtin import BUILTINS


def total_indices(name):
    """Jansen's estimator."""
    builtin = BUILTINS[name]
    A, B = np.random.default_rng(0).random((2, builtin.n_inputs, 40_000))
    y, totals = builtin.function(A.T), []
    for j in range(builtin.n_inputs):
        A[j], B[j] = B[j].copy(), A[j].copy()
        totals.append(np.mean((builtin.function(A.T) - y) ** 2) / 2 / y.var())
        A[j] = B[j]
    assert tuple(np.flatnonzero(totals)) == builtin.active
    return np.array(totals)


def test_example_1_has_the_variances_of_its_terms():
    product = 4 / 3 / 12
    parts = {1: 9 / 28, 6: 4.5 - 36 / (25 * np.pi**2), 9: product, 43: 4 / 45, 88: 1 / 12}
    variance = parts[1] + parts[6] + 7 / 36 + parts[43] + 2 * parts[88]
    expected = np.array(list(parts.values())) / variance
    assert total_indices("example-1")[np.array(list(parts)) - 1] == pytest.approx(
        expected, rel=0.04
    )


def test_example_2_gives_x100_its_known_share():
    assert total_indices("example-2")[99] == pytest.approx(0.073, abs=0.003)
