"""What every benchmark model offers: tables, fresh runs, a function and the true indices."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping

import numpy as np
import pandas as pd
from scipy.stats import qmc

FRESH_RUNS = 1000


def is_logarithmic(inputs: dict) -> np.ndarray:
    return np.array([i.get("distribution") == "log-uniform" for i in inputs.values()])


def scaled(unit: np.ndarray, inputs: dict) -> np.ndarray:
    """Points of the unit cube in the units of uniform and log-uniform inputs."""
    lower, upper = (np.array([i[end] for i in inputs.values()]) for end in ("lower", "upper"))
    logarithmic = is_logarithmic(inputs)
    values = lower + unit * (upper - lower)
    ratio = upper[logarithmic] / lower[logarithmic]
    values[:, logarithmic] = lower[logarithmic] * ratio ** unit[:, logarithmic]
    return values


def latin_hypercube(rows: int, inputs: int, seed: int) -> np.ndarray:
    return qmc.LatinHypercube(inputs, rng=np.random.default_rng([rows, seed])).random(rows)


class Model(ABC):
    """`seed` picks the design, and for a random function the function too."""

    name: str
    held_out: bool = False  # kept aside while the methods were developed
    is_series: bool = False

    @property
    @abstractmethod
    def inputs(self) -> dict:
        """What a study's `inputs` takes."""

    @abstractmethod
    def run(self, values: np.ndarray, seed: int) -> np.ndarray:
        """The response for each row of `values`, which are in the model's own units."""

    @abstractmethod
    def table(self, rows: int, seed: int) -> tuple[pd.DataFrame, np.ndarray]:
        """The runs of a Latin hypercube."""

    @abstractmethod
    def fresh(self, seed: int) -> tuple[pd.DataFrame, np.ndarray]:
        """Independent runs that are in no table."""

    @abstractmethod
    def truth(self, seed: int) -> pd.Series:
        """The total indices. Those of a series are weighted by each position's variance."""

    @abstractmethod
    def truth_error(self, seed: int) -> pd.Series:
        """The standard error of `truth`."""

    @abstractmethod
    def left_out(self, kept: Iterable[str], seed: int) -> float:
        """The total index, as a group, of the inputs that are not in `kept`."""

    @abstractmethod
    def inert(self, seed: int) -> list[str]:
        """The inputs that do nothing."""

    @property
    def signal_share(self) -> float:
        """The share of the response's variance that is not noise."""
        return 1.0

    def function(self, seed: int) -> Callable[[Mapping[str, float]], float | list[float]]:
        """The model as `simulator.python` takes it."""
        names = list(self.inputs)

        def simulate(x: Mapping[str, float]) -> float | list[float]:
            return self.run(np.array([[x[name] for name in names]]), seed)[0].tolist()

        return simulate

    def reference(self, seed: int) -> str:
        """The text for a study's `simulator.python`."""
        return f"benchmarks.real.functions:{self.name.replace('-', '_')}_seed{seed}"

    def frame(self, unit: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(scaled(unit, self.inputs), columns=list(self.inputs))

    def quantiles(self, X: pd.DataFrame) -> np.ndarray:
        """The inverse of `frame`."""
        ends = self.frame(np.outer([0, 1], np.ones(len(self.inputs))))
        values = np.vstack([ends, X])
        logs = is_logarithmic(self.inputs)
        values[:, logs] = np.log(values[:, logs])
        return (values[2:] - values[0]) / (values[1] - values[0])

    def by_input(self, values: np.ndarray) -> pd.Series:
        return pd.Series(values, index=list(self.inputs))

    def dropped(self, kept: Iterable[str]) -> np.ndarray:
        """The columns of the inputs that are not in `kept`."""
        return self.by_input(np.arange(len(self.inputs))).drop(list(kept)).to_numpy()
