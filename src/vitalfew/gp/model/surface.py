"""A fitted function of the inputs, with draws from its posterior."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from vitalfew.gp.model.encoding import Encoding
from vitalfew.gp.model.kernel import closeness
from vitalfew.gp.model.link import Link
from vitalfew.gp.model.low_rank import Process
from vitalfew.gp.model.terms import Terms, Values


@dataclass(frozen=True)
class Surface:
    """The sum of a polynomial and a Gaussian process, on the latent scale.

    Coefficients have a column for the posterior mean, and then one for each draw.
    """

    intercept: np.ndarray
    terms: Terms
    of_terms: np.ndarray
    process: Process
    of_shapes: list[np.ndarray]  # for each input of the process
    of_landmarks: np.ndarray
    noise: float  # the variance of a new value about the surface
    link: Link

    @property
    def inputs(self) -> list[int]:
        return sorted({*self.terms.inputs.ravel().tolist(), *self.process.inputs} - {-1})

    def columns(self, which: slice) -> Surface:
        return replace(
            self,
            intercept=self.intercept[which],
            of_terms=self.of_terms[:, which],
            of_shapes=[part[:, which] for part in self.of_shapes],
            of_landmarks=self.of_landmarks[:, which],
        )

    def latent(self, encoding: Encoding, values: Values, n_rows: int) -> np.ndarray:
        """(rows, columns)."""
        process = self.process
        total = self.terms.evaluate(encoding, values, n_rows).T @ self.of_terms + self.intercept
        for position, j in enumerate(process.inputs):
            total += process.alone(encoding, position, values[j]).T @ self.of_shapes[position]
        return total + process.together(encoding, values, n_rows).T @ self.of_landmarks

    def function_of(
        self, encoding: Encoding, inputs: Sequence[int]
    ) -> Callable[[np.ndarray], np.ndarray]:
        """`latent` for arrays of (inputs, rows) that differ in a few inputs from call to call.

        `inputs` has all of the surface's.
        """
        process, place = self.process, {j: position for position, j in enumerate(inputs)}
        pairs, of_pairs = self.terms[self.terms.is_pair], self.of_terms[self.terms.is_pair]
        factors, which = np.unique(
            np.stack([pairs.inputs.ravel(), pairs.degrees.ravel()]), axis=1, return_inverse=True
        )
        firsts, seconds = which.reshape(-1, 2).T

        @lru_cache(maxsize=3 * len(inputs))
        def alone(j: int, column: bytes) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            values = np.frombuffer(column)
            own = self.terms.within([j])
            terms = self.terms[own] + Terms.of_factors(*factors[:, factors[0] == j])
            evaluated = terms.evaluate(encoding, {j: values}, len(values))
            effect = evaluated[: own.sum()].T @ self.of_terms[own]
            coordinates = np.empty((len(values), 0))
            if j in process.inputs:
                position = process.inputs.index(j)
                if len(self.of_shapes[position]):
                    effect += process.alone(encoding, position, values).T @ self.of_shapes[position]
                coordinates = process.coordinates(encoding, position, values)
            return effect, evaluated[own.sum() :], coordinates

        def evaluate(values: np.ndarray) -> np.ndarray:
            parts = {j: alone(j, values[place[j]].tobytes()) for j in sorted(inputs)}
            total = np.tile(self.intercept, (values.shape[1], 1))
            for effect, _, _ in parts.values():
                total += effect
            if len(pairs):
                stacked = np.vstack([evaluated for _, evaluated, _ in parts.values()])
                total += (stacked[firsts] * stacked[seconds]).T @ of_pairs.astype(np.float32)
            if len(process.landmarks):
                coordinates = np.hstack([parts[j][2] for j in process.inputs])
                total += closeness(coordinates, process.landmarks) @ self.of_landmarks
            return total

        return evaluate
