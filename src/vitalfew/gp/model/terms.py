"""The terms of the polynomial: functions of one input, and products of two."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from vitalfew.gp.model.encoding import MOST_DEGREE, MOST_LEVELS, Encoding, chunks

Values = np.ndarray | Mapping[int, np.ndarray]  # gives an input's values by its position
_PAIR_DEGREES = np.array([(1, 1), (1, 2), (2, 1)])


@dataclass(frozen=True)
class Terms:
    """A category's "degree" numbers its contrasts. A term of one input has -1 as its second."""

    inputs: np.ndarray  # (terms, 2)
    degrees: np.ndarray  # (terms, 2)

    @classmethod
    def of_singles(cls, encoding: Encoding, highest: np.ndarray) -> Terms:
        """Every function of each input up to its `highest` degree, and all of a category's."""
        exists = np.zeros((len(highest), MOST_LEVELS + 1), dtype=bool)
        exists[:, : MOST_DEGREE + 1] = encoding.strengths > 0
        exists &= np.arange(MOST_LEVELS + 1) <= highest[:, None]
        for j, contrasts in encoding.contrasts.items():
            exists[j] = np.arange(MOST_LEVELS + 1) <= len(contrasts) * (highest[j] > 0)
        exists[:, 0] = False
        return cls.of_factors(*np.nonzero(exists))

    @classmethod
    def of_factors(cls, inputs: np.ndarray, degrees: np.ndarray) -> Terms:
        absent = np.full(len(inputs), -1)
        return cls(np.column_stack([inputs, absent]), np.column_stack([degrees, absent + 1]))

    @classmethod
    def of_pairs(cls, encoding: Encoding, pairs: np.ndarray) -> Terms:
        """Products of low degree for each row of `pairs`."""
        inputs = pairs.repeat(len(_PAIR_DEGREES), axis=0)
        degrees = np.tile(_PAIR_DEGREES, (len(pairs), 1))
        exists = encoding.strengths[inputs, degrees] > 0
        for j, contrasts in encoding.contrasts.items():
            exists[inputs == j] = degrees[inputs == j] <= len(contrasts)
        return cls(inputs, degrees)[exists.all(axis=1)]

    def __len__(self) -> int:
        return len(self.inputs)

    def __getitem__(self, which: np.ndarray) -> Terms:
        return Terms(self.inputs[which], self.degrees[which])

    def __add__(self, other: Terms) -> Terms:
        return Terms(
            np.vstack([self.inputs, other.inputs]), np.vstack([self.degrees, other.degrees])
        )

    @property
    def is_pair(self) -> np.ndarray:
        return self.inputs[:, 1] >= 0

    @property
    def keys(self) -> np.ndarray:
        """A number that identifies each term."""
        halves = (self.inputs + 1) * (MOST_LEVELS + 1) + self.degrees
        return halves[:, 0] << 32 | halves[:, 1]

    def within(self, which: Sequence[int]) -> np.ndarray:
        """Whether each term has only these inputs."""
        return np.logical_and(*np.isin(self.inputs.T, [*which, -1]))

    def involving(self, which: Sequence[int]) -> np.ndarray:
        return np.logical_or(*np.isin(self.inputs.T, which))

    def sum_by_input(self, amounts: np.ndarray, n_inputs: int) -> np.ndarray:
        """Adds up (terms, ...) for each input. A pair counts for both of its inputs."""
        sums = np.zeros((n_inputs + 1, *amounts.shape[1:]))
        np.add.at(sums, self.inputs[:, 0], amounts)
        np.add.at(sums, self.inputs[self.is_pair, 1], amounts[self.is_pair])
        return sums[:-1]

    def evaluate(self, encoding: Encoding, values: Values, n_rows: int) -> np.ndarray:
        """(terms, rows), in single precision, whose error lies below the model's least noise."""
        result = np.empty((len(self), n_rows), np.float32)
        _fill(result, encoding, values, self.inputs[:, 0], self.degrees[:, 0])
        pairs = np.flatnonzero(self.is_pair)
        if len(pairs):
            second = np.empty((len(pairs), n_rows), np.float32)
            _fill(second, encoding, values, self.inputs[pairs, 1], self.degrees[pairs, 1])
            result[pairs] *= second
        return result


def _fill(
    out: np.ndarray, encoding: Encoding, values: Values, inputs: np.ndarray, degrees: np.ndarray
) -> None:
    distinct = np.unique(inputs)
    is_category = np.isin(distinct, list(encoding.contrasts))
    for j in distinct[is_category]:
        out[inputs == j] = encoding.of_category(j, values[j])[degrees[inputs == j] - 1]
    for chunk in chunks(distinct[~is_category], out.shape[1]):
        own = np.flatnonzero(np.isin(inputs, chunk))
        raw = np.array([values[j] for j in chunk])
        polynomials = encoding.polynomials(chunk, raw, degrees[own].max())
        out[own] = polynomials[np.searchsorted(chunk, inputs[own]), degrees[own]]
