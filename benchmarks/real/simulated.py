"""Models whose runs come from a real simulator, which is imported only when a run is not cached."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name

import numpy as np
import pandas as pd

from benchmarks.real.anova import Anova, fit_polynomial, legendre_terms
from benchmarks.real.cache import cached
from benchmarks.real.jansen import squared_changes
from benchmarks.real.model import FRESH_RUNS, Model, latin_hypercube, scaled

TRUTH_RUNS = 3000
SWEEPS = 2  # of one-at-a-time changes, to find the inert inputs of a smooth model
INERT = 1e-7  # an inert input's total index, which is the solver's error, stays below this


@dataclass
class Simulator:
    """`path` names an object in `simulators`: it has `inputs`, and is called with their values."""

    key: str  # its folder in the cache; change it when the simulator changes
    path: str
    vectorised: bool = False  # it takes all the rows at once

    @cached_property
    def inputs(self) -> dict:
        return cached(f"{self.key}/inputs", lambda: self.simulate.inputs)

    @cached_property
    def simulate(self):
        return resolve_name(f"benchmarks.real.simulators.{self.path}")

    def at(self, values: np.ndarray) -> np.ndarray:
        if self.vectorised:
            return self.simulate(values)
        return np.array([self.simulate(row) for row in values])

    def run(self, unit: np.ndarray) -> np.ndarray:
        return self.at(scaled(unit, self.inputs))

    def runs(self, label: str, unit: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The points are stored too, so that they always belong to the stored responses."""
        return cached(f"{self.key}/{label}", lambda: (unit, self.run(unit)))

    def random_runs(self, rows: int) -> tuple[np.ndarray, np.ndarray]:
        unit = np.random.default_rng([rows, 0, 1]).random((rows, len(self.inputs)))
        return self.runs(f"random-{rows}", unit)


@dataclass
class Simulated(Model):
    name: str
    simulator: Simulator
    position: int | None = None  # of a series, to make a scalar model of it
    is_series: bool = False
    held_out: bool = False

    @property
    def inputs(self) -> dict:
        return self.simulator.inputs

    def response(self, y: np.ndarray) -> np.ndarray:
        return y if self.position is None else y[:, self.position]

    def run(self, values: np.ndarray, seed: int) -> np.ndarray:
        return self.response(self.simulator.at(values))

    def table(self, rows: int, seed: int) -> tuple[pd.DataFrame, np.ndarray]:
        design = latin_hypercube(rows, len(self.inputs), seed)
        unit, y = self.simulator.runs(f"table-{rows}-{seed}", design)
        return self.frame(unit), self.response(y)

    def fresh(self, seed: int) -> tuple[pd.DataFrame, np.ndarray]:
        unit, y = self.simulator.random_runs(FRESH_RUNS)
        return self.frame(unit), self.response(y)


class Smooth(Simulated):
    """The truth is that of a polynomial fitted to many runs."""

    higher_terms = TRUTH_RUNS // 8

    @cached_property
    def polynomial(self) -> tuple[list[tuple[int, ...]], np.ndarray]:
        def fit() -> tuple[list[tuple[int, ...]], np.ndarray]:
            unit, y = self.simulator.random_runs(TRUTH_RUNS)
            return fit_polynomial(unit, self.response(y), self.higher_terms)

        return cached(f"{self.simulator.key}/polynomial-{self.name}", fit)

    @cached_property
    def anova(self) -> Anova:
        return Anova.of(*self.polynomial, len(self.inputs))

    @cached_property
    def unexplained(self) -> float:
        """The share of the fresh runs' variance that the polynomial misses."""
        terms, weights = self.polynomial
        unit, y = self.simulator.random_runs(FRESH_RUNS)
        y = self.response(y)
        return float(np.var(y - legendre_terms(unit, terms) @ weights) / np.var(y))

    def truth(self, seed: int) -> pd.Series:
        return self.by_input(self.anova.totals())

    def truth_error(self, seed: int) -> pd.Series:
        """From the error of the coefficients. The terms that are missed add up to `unexplained`."""
        return 2 * np.sqrt(self.truth(seed) * self.unexplained / TRUTH_RUNS)

    def left_out(self, kept: Iterable[str], seed: int) -> float:
        return self.anova.group_total(self.dropped(kept))

    def inert(self, seed: int) -> list[str]:
        unit, y = self.simulator.random_runs(FRESH_RUNS)
        y = self.response(y)
        still = self.truth(seed) >= 0
        for row in range(SWEEPS):
            moved = (unit[row] + np.eye(len(self.inputs)) / 2) % 1
            _, after = self.simulator.runs(f"sweep-{row}", moved)
            still &= (self.response(after) - y[row]) ** 2 / 2 < INERT * y.var()
        return list(still.index[still])


class Noisy(Smooth):
    """A stochastic model. The indices are its mean's, as shares of the whole variance."""

    higher_terms = 25  # more would follow the noise

    @cached_property
    def anova(self) -> Anova:
        mean = super().anova
        return Anova(mean.involves, mean.shares * self.signal_share)

    @property
    def signal_share(self) -> float:
        return 1 - self.unexplained

    def inert(self, seed: int) -> list[str]:
        """The noise hides whether any is."""
        return []

    def function(self, seed: int) -> Callable[..., float]:
        def simulate(x: Mapping[str, float], seed: int) -> float:
            return self.simulator.simulate(np.array([x[name] for name in self.inputs]), seed)

        return simulate


@dataclass
class Rough(Simulated):
    """The truth comes from Monte Carlo, since the response jumps or is a series."""

    budget: int = 40_000

    def columns(self, y: np.ndarray) -> np.ndarray:
        return self.response(y).reshape(len(y), -1)

    @cached_property
    def variance(self) -> float:
        return float(self.columns(self.simulator.random_runs(TRUTH_RUNS)[1]).var(axis=0).sum())

    @cached_property
    def shares(self) -> list[np.ndarray]:
        """For each input, terms whose mean is its total index."""

        def sample() -> list[np.ndarray]:
            unit, y = self.simulator.random_runs(TRUTH_RUNS)
            rng = np.random.default_rng(0)
            return squared_changes(
                self.simulator.run, unit, y.reshape(len(y), -1), self.budget, rng
            )

        changes = cached(f"{self.simulator.key}/changes-{self.budget}", sample)
        return [self.columns(part).sum(axis=1) / self.variance for part in changes]

    def truth(self, seed: int) -> pd.Series:
        return self.by_input(np.array([part.mean() for part in self.shares]))

    def truth_error(self, seed: int) -> pd.Series:
        return self.by_input(np.array([part.std() / np.sqrt(len(part)) for part in self.shares]))

    def left_out(self, kept: Iterable[str], seed: int) -> float:
        """Each new group costs as many runs as `fresh` has."""
        dropped = self.dropped(kept)
        unit, y = self.simulator.random_runs(FRESH_RUNS)
        moved = unit.copy()
        moved[:, dropped] = np.roll(unit[:, dropped], 1, axis=0)
        group = hashlib.sha256(dropped.tobytes()).hexdigest()[:16]
        _, after = self.simulator.runs(f"redrawn-{group}", moved)
        change = self.columns(after) - self.columns(y)
        return float(np.mean(change**2, axis=0).sum() / 2 / self.variance)

    def inert(self, seed: int) -> list[str]:
        truth = self.truth(seed)
        return list(truth.index[truth < INERT])
