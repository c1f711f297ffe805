"""Tables whose active inputs are known."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from vitalfew.core.seeds import derive_seed
from vitalfew.simulators.builtin import BUILTINS

Rng = np.random.Generator
Draw = Callable[[Rng, int, int], np.ndarray]


def uniform(low: float | np.ndarray = 0, high: float | np.ndarray = 1) -> Draw:
    return lambda rng, rows, inputs: rng.uniform(low, high, (rows, inputs))


UNIT_CUBE = uniform()


def sharing_a_factor(rng: Rng, rows: int, inputs: int) -> np.ndarray:
    return (rng.normal(size=(rows, 1)) + rng.normal(size=(rows, inputs))) / 2


@dataclass(frozen=True)
class Case:
    name: str
    rows: int
    inputs: int
    active: tuple[int, ...]
    respond: Callable[[np.ndarray, Rng], np.ndarray]  # takes (inputs, rows)
    draw: Draw = UNIT_CUBE
    disguise: Callable[[pd.DataFrame, Rng], pd.DataFrame] = lambda X, rng: X

    def table(self, seed: int) -> tuple[pd.DataFrame, np.ndarray, set[str]]:
        """The inputs in a shuffled order, the response, and the names of the active inputs."""
        rng = np.random.default_rng(derive_seed(seed, self.name))
        values = self.draw(rng, self.rows, self.inputs)
        y = self.respond(values.T, rng).astype(float)
        X = self.disguise(pd.DataFrame(values).add_prefix("x"), rng)
        return X.iloc[:, rng.permutation(self.inputs)], y, {f"x{j}" for j in self.active}


def first(count: int) -> tuple[int, ...]:
    return tuple(range(count))


def noise(x: np.ndarray, rng: Rng, sd: float = 1) -> np.ndarray:
    return rng.normal(0, sd, x.shape[1])


def friedman(x: np.ndarray, rng: Rng) -> np.ndarray:
    smooth = 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]
    return smooth + noise(x, rng)


def ishigami(x: np.ndarray, rng: Rng) -> np.ndarray:
    return np.sin(x[0]) * (1 + 0.1 * x[2] ** 4) + 7 * np.sin(x[1]) ** 2


def correlated(x: np.ndarray, rng: Rng) -> np.ndarray:
    return 10 * x[1] / (1 + x[0] ** 2) + 5 * np.sin(x[2] * x[3]) + 2 * x[4] + noise(x, rng)


def pairs(x: np.ndarray, rng: Rng) -> np.ndarray:
    return x[0] * x[1] + x[2] * x[3] + x[4] / 2


def paper_example(name: str, rows: int) -> Case:
    model = BUILTINS[name]
    return Case(name, rows, model.n_inputs, model.active, lambda x, rng: model.function(x.T))


def rare_events(x: np.ndarray, rng: Rng) -> np.ndarray:
    return rng.random(x.shape[1]) < 0.05


SIGNAL_CASES = [
    paper_example("example-1", 75),
    paper_example("example-2", 150),
    Case("friedman", 100, 500, first(5), friedman),
    Case("ishigami", 150, 100, first(3), ishigami, uniform(-np.pi, np.pi)),
    Case("pairs", 150, 100, first(5), pairs, uniform(-1, 1)),
    Case("correlated", 300, 500, first(5), correlated, sharing_a_factor),
]
NOISE_CASES = [
    Case("noise-normal", 150, 100, (), noise),
    Case("noise-t2", 150, 100, (), lambda x, rng: rng.standard_t(2, x.shape[1])),
    Case("noise-log-normal", 150, 100, (), lambda x, rng: np.exp(noise(x, rng))),
    Case("noise-rare-0/1", 150, 100, (), rare_events),
]
