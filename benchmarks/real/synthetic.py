"""Random sums of shapes and of their products, whose indices have a closed form."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from benchmarks.real.anova import Anova
from benchmarks.real.model import FRESH_RUNS, Model, latin_hypercube

Shape = Callable[[np.ndarray], np.ndarray]
MIDPOINTS = (np.arange(4000) + 0.5) / 4000

# Becker (2020), "Metafunctions for benchmarking in sensitivity analysis"
BECKER_SHAPES: list[Shape] = [
    lambda u: u,
    lambda u: u**2,
    lambda u: u**3,
    lambda u: np.expm1(u) / np.expm1(1),
    lambda u: np.sin(2 * np.pi * u) / 2,
    lambda u: (u > 0.5) * 1.0,
    lambda u: 0 * u,
    lambda u: 4 * (u - 0.5) ** 2,
    lambda u: 1 / (u + 0.1) / (10 - 1 / 1.1),
    np.cos,
]
SMOOTH_SHAPES: list[Shape] = [
    lambda u: u,
    lambda u: u**2,
    lambda u: np.exp(2 * u),
    lambda u: np.log(u + 0.2),
    lambda u: np.tanh(4 * u - 2),
    lambda u: np.sin(2.5 * u),
]
# The ranks of the long tail's interacting pairs, and their weights
PAIRS = {(0, 1): 0.3, (0, 3): 0.2, (2, 4): 0.15}


@dataclass(frozen=True)
class SumOfProducts:
    shapes: list[Shape]  # one for each input
    weights: dict[tuple[int, ...], float]  # of the product of these inputs' shapes

    def __call__(self, unit: np.ndarray) -> np.ndarray:
        shaped = np.array([shape(u) for shape, u in zip(self.shapes, unit.T, strict=True)])
        products = [shaped[list(term)].prod(axis=0) for term in self.weights]
        return np.array(list(self.weights.values())) @ products

    @cached_property
    def anova(self) -> Anova:
        """Writes each shape as its mean plus a standardised part, and multiplies out."""
        on_grid = np.array([shape(MIDPOINTS) for shape in self.shapes])
        mean, sd = on_grid.mean(axis=1), on_grid.std(axis=1)
        expanded: dict[tuple[int, ...], float] = defaultdict(float)
        for term, weight in self.weights.items():
            for size in range(1, len(term) + 1):
                for part in combinations(sorted(term), size):
                    factors = [sd[i] if i in part else mean[i] for i in term]
                    expanded[part] += weight * np.prod(factors)
        return Anova.of(list(expanded), np.array(list(expanded.values())), len(self.shapes))


def becker(inputs: int, rng: np.random.Generator) -> SumOfProducts:
    shapes = [BECKER_SHAPES[i] for i in rng.integers(len(BECKER_SHAPES), size=inputs)]
    terms = [(i,) for i in range(inputs)]
    for size, count in ((2, inputs // 2), (3, inputs // 5)):
        terms += [tuple(rng.choice(inputs, size, replace=False)) for _ in range(count)]
    weights = rng.normal(0, np.where(rng.random(len(terms)) < 0.3, 5, 0.5))
    return SumOfProducts(shapes, dict(zip(terms, weights, strict=True)))


def standardised(shape: Shape) -> Shape:
    mean, sd = shape(MIDPOINTS).mean(), shape(MIDPOINTS).std()
    return lambda u: (shape(u) - mean) / sd


def long_tail(inputs: int, rng: np.random.Generator, decay: float) -> SumOfProducts:
    """The input of each rank has the weight 1 / rank ** decay, with a random sign and column."""
    choices = [standardised(shape) for shape in SMOOTH_SHAPES]
    shapes = [choices[i] for i in rng.integers(len(choices), size=inputs)]
    columns = rng.permutation(inputs)
    weights: dict[tuple[int, ...], float] = {
        (column,): rng.choice([-1, 1]) / rank**decay for rank, column in enumerate(columns, 1)
    }
    weights |= {(columns[i], columns[j]): weight for (i, j), weight in PAIRS.items()}
    return SumOfProducts(shapes, weights)


class Synthetic(Model):
    """A function on the unit cube, drawn anew for each seed."""

    def __init__(
        self, name: str, size: int, draw: Callable[[int, np.random.Generator], SumOfProducts]
    ) -> None:
        self.name, self.size, self.draw = name, size, draw
        self.drawn: dict[int, SumOfProducts] = {}

    def formula(self, seed: int) -> SumOfProducts:
        if seed not in self.drawn:
            self.drawn[seed] = self.draw(self.size, np.random.default_rng([seed, 2020, 1]))
        return self.drawn[seed]

    @property
    def inputs(self) -> dict:
        return {f"x{i}": {"lower": 0.0, "upper": 1.0} for i in range(self.size)}

    def run(self, values: np.ndarray, seed: int) -> np.ndarray:
        return self.formula(seed)(values)

    def table(self, rows: int, seed: int) -> tuple[pd.DataFrame, np.ndarray]:
        unit = latin_hypercube(rows, self.size, seed)
        return self.frame(unit), self.run(unit, seed)

    def fresh(self, seed: int) -> tuple[pd.DataFrame, np.ndarray]:
        unit = np.random.default_rng([seed, 2020, 2]).random((FRESH_RUNS, self.size))
        return self.frame(unit), self.run(unit, seed)

    def truth(self, seed: int) -> pd.Series:
        return self.by_input(self.formula(seed).anova.totals())

    def truth_error(self, seed: int) -> pd.Series:
        return self.by_input(np.zeros(self.size))

    def left_out(self, kept: Iterable[str], seed: int) -> float:
        return self.formula(seed).anova.group_total(self.dropped(kept))

    def inert(self, seed: int) -> list[str]:
        truth = self.truth(seed)
        return list(truth.index[truth == 0])
