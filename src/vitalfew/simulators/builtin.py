"""The two test functions of Chang and Lee (2015), on the unit cube."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Builtin:
    function: Callable[[np.ndarray], np.ndarray]  # (rows, n_inputs) -> (rows,)
    n_inputs: int
    active: tuple[int, ...]  # 0-based columns


def example_1(X: np.ndarray) -> np.ndarray:
    x = dict(enumerate(X.T, start=1))
    return (
        2 * x[1] ** 3
        - 3 * np.sin(5 * np.pi * x[6])
        - 2 * (1 - x[9]) * (1 - x[10])
        + 4 * (x[43] - 0.5) ** 2
        - x[88]
        + x[89]
    )


def example_2(X: np.ndarray) -> np.ndarray:
    x = dict(enumerate(X.T, start=1))
    return (
        3 * x[3]
        + 4 / (x[17] + 1)
        + 2 * np.log(x[23] + 1)
        - 3 * (x[29] + 0.2) * (x[34] + 0.2) * (x[181] + 0.3)
        + 2 * x[43]
        - 4 * x[64] ** 2
        - 2 * x[87]
        + 2.1 * np.sin(1.2 * np.pi * x[92])
        - 2.8 * np.sin(np.pi * x[100])
        - (x[110] + 0.7) ** 2
        - 2.8 * (x[141] < 0.6)
        + 2.5 * (x[155] > 0.6)
        - 2.7 * x[199]
    )


def _columns(*numbers: int) -> tuple[int, ...]:
    return tuple(number - 1 for number in numbers)


BUILTINS = {
    "example-1": Builtin(example_1, 100, _columns(1, 6, 9, 10, 43, 88, 89)),
    "example-2": Builtin(
        example_2,
        200,
        _columns(3, 17, 23, 29, 34, 43, 64, 87, 92, 100, 110, 141, 155, 181, 199),
    ),
}
