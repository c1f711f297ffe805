"""Variances due to the leading inputs, by pick-and-freeze on the emulator and its draws.

The estimators are those of Azzini, Mara and Rosati (2021). The posterior mean is integrated over
all points. The draws, which only give the spread about it, take the first few.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from vitalfew.gp.indices.population import Population

Function = Callable[[np.ndarray], np.ndarray]  # (inputs, points) -> (points, components, columns)
_POINTS_OF_DRAWS = 192
_BLOCKS = 8  # whose scatter gives the error of the integration


@dataclass(frozen=True)
class Effect:
    """Variances in the response's units."""

    first_order: np.ndarray  # (draws,)
    total: np.ndarray
    matrices: np.ndarray  # the same two of the posterior mean, (2, components, components)
    agreement: np.ndarray  # (draws,): 1 if the response rises with the first input, -1 if it falls
    error: float  # relative variance of the total, from the integration
    kurtosis: float  # of the effect


@dataclass(frozen=True)
class _Values:
    mean: np.ndarray  # (points, components)
    draws: np.ndarray  # (first points, components, 1 + draws)

    def __sub__(self, other: _Values) -> _Values:
        return _Values(self.mean - other.mean, self.draws - other.draws)


class Sobol:
    def __init__(self, mean: Function, draws: Function, population: Population) -> None:
        self._mean, self._draws, self._population = mean, draws, population
        self._at = [self._evaluate(points) for points in population.points]
        self._changes: dict[tuple[int, ...], _Values] = {}
        centred = [
            _Values(at.mean - at.mean.mean(axis=0), at.draws - at.draws.mean(axis=0))
            for at in self._at
        ]
        self.variance = 2 * _half_product(centred, centred)
        self.covariance = 2 * _half_matrix(centred, centred)

    def effect(self, moving: list[int]) -> Effect:
        population, mates = self._population, self._population.tied_to(moving)
        moved = [population.redrawn(side, moving) for side in (0, 1)]
        there, back = changes = [self._at[k] - self._evaluate(moved[k]) for k in (0, 1)]
        self._changes[tuple(moving)] = there
        total, matrix = _half_product(changes, changes), _half_matrix(changes, changes)
        if mates:
            there, back = self._sharing_only(moving, mates)
        # The same change of these inputs, in two unrelated settings of all the others.
        first_matrix = -_half_matrix([there], [back])
        first_order = np.trace(first_matrix) + np.mean(
            (products := -np.sum(there.draws * back.draws, axis=1) / 2)[:, 1:] - products[:, :1], 0
        )
        if not mates:
            # For a small effect, the share of the total is the steadier estimate.
            ratios = products.mean(axis=0) / (_draw_means(changes, changes) + 1e-300)
            share = np.trace(first_matrix) / (np.trace(matrix) + 1e-300)
            first_order = total * (share + ratios[1:] - ratios[0]).clip(0, 1)

        rising = np.nan_to_num(np.sign(population.points[0] - moved[0])[moving[0]])
        change = changes[0].draws[:, 0, 1:]
        agreement = rising[: len(change)] @ (change * np.abs(change))
        squares = sum(np.sum(change.mean**2, axis=1) for change in changes) + np.float64(1e-150)
        blocks = squares.reshape(_BLOCKS, -1).mean(axis=1) / squares.mean()
        relative = np.sum(changes[0].mean ** 2, axis=1) / squares.mean() * 2
        return Effect(
            first_order.clip(0),
            total,
            np.stack([first_matrix, matrix]),
            agreement / (np.sum(change**2, axis=0) + 1e-300),
            float(blocks.var(ddof=1) / _BLOCKS),
            float(2 * np.mean(relative**2) - 3),
        )

    def interaction(self, i: int, k: int) -> np.ndarray:
        """Of all the effects that need both inputs (Liu and Owen, 2006), after their `effect`."""
        both = self._at[0] - self._evaluate(self._population.redrawn(0, [i, k]))
        rest = [both - self._changes[(i,)] - self._changes[(k,)]]
        return _half_product(rest, rest) / 2

    def _sharing_only(self, moving: list[int], mates: list[int]) -> tuple[_Values, _Values]:
        """Two changes of a whole block that have nothing in common but the moving inputs."""
        population, block = self._population, moving + mates
        there = self._at[0] - self._evaluate(population.redrawn(0, block))
        ends = []
        for side in (1, 0):
            points = population.points[1].copy()
            points[mates] = population.redrawn(side, mates)[mates]
            points[moving] = population.points[side, moving]
            ends.append(self._evaluate(points))
        return there, ends[0] - ends[1]

    def _evaluate(self, points: np.ndarray) -> _Values:
        return _Values(self._mean(points)[..., 0], self._draws(points[:, :_POINTS_OF_DRAWS]))


def _half_matrix(left: list[_Values], right: list[_Values]) -> np.ndarray:
    products = np.mean(
        [a.mean.T @ b.mean / len(a.mean) for a, b in zip(left, right, strict=True)], 0
    )
    return (products + products.T) / 4


def _draw_means(left: list[_Values], right: list[_Values]) -> np.ndarray:
    sums = [np.einsum("pcd,pcd->d", a.draws, b.draws) for a, b in zip(left, right, strict=True)]
    return np.mean(sums, axis=0) / len(left[0].draws) / 2


def _half_product(left: list[_Values], right: list[_Values]) -> np.ndarray:
    """For each draw, corrected by how far the first points miss the posterior mean's value."""
    rough, exact = _draw_means(left, right), np.trace(_half_matrix(left, right))
    tiny = 0.2 * exact + 1e-300  # for an effect that the first points miss
    return ((rough[1:] - rough[0]) * (exact + tiny) / (rough[0] + tiny) + exact).clip(0)
