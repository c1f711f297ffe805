"""Simulators on the unit cube whose active inputs are known."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from benchmarks.simulator_driver import Study, unit_cube
from vitalfew.simulators.builtin import BUILTINS


@dataclass(frozen=True)
class Case:
    function: Callable[[np.ndarray], np.ndarray]
    n_inputs: int
    active: tuple[int, ...]
    noise_sd: float = 0.0
    is_chance: bool = False  # the response is 1 with the function's probability, and else 0

    def study(self, seed: int) -> tuple[Study, set[str]]:
        """A study with the columns shuffled, and the names of its active inputs."""
        order = np.random.default_rng([seed, 1]).permutation(self.n_inputs)
        space = unit_cube(self.n_inputs)

        def simulator(points: pd.DataFrame, rng: np.random.Generator) -> dict[str, np.ndarray]:
            y = self.function(points.to_numpy()[:, order])
            y = rng.random(len(y)) < y if self.is_chance else y
            return {"y": y + self.noise_sd * rng.standard_normal(len(y))}

        return Study(simulator, space, seed), {space.names[order[j]] for j in self.active}


def example(number: int) -> Case:
    builtin = BUILTINS[f"example-{number}"]
    return Case(builtin.function, builtin.n_inputs, builtin.active)


def with_slight_effects(case: Case, share: float) -> Case:
    """Every other input gets the same linear effect, for `share` of the variance in all."""
    others = np.delete(np.arange(case.n_inputs), case.active)
    variance = case.function(np.random.default_rng(0).random((50_000, case.n_inputs))).var()
    slope = np.sqrt(12 * variance * share / (1 - share) / len(others))
    return Case(
        lambda X: case.function(X) + slope * X[:, others].sum(axis=1), case.n_inputs, case.active
    )


def hidden_product(share: float) -> Case:
    """One main effect, and a centred product of four that causes `share` of the variance."""
    size = 9 * np.sqrt(share / (1 - share) / 12)
    return Case(lambda X: X[:, 0] + size * (2 * X[:, 1:5] - 1).prod(axis=1), 120, (0, 1, 2, 3, 4))


def _friedman(X: np.ndarray) -> np.ndarray:
    a, b, c, d, e = X.T[:5]
    return 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e


NOISY_FRIEDMAN = Case(_friedman, 100, (0, 1, 2, 3, 4), noise_sd=1)
CLIFF = Case(lambda X: X[:, 0] + X[:, 1] + 3 * (X[:, 2] > 0.98), 30, (0, 1, 2))
CORNER = Case(lambda X: X[:, 0] + X[:, 1] + 3 * (X[:, 2:4] > 0.85).all(axis=1), 30, (0, 1, 2, 3))
COIN = Case(lambda X: 0.05 + 0.9 * X[:, 0] * X[:, 1], 30, (0, 1), is_chance=True)
