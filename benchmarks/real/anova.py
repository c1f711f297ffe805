"""Sobol indices from an orthogonal expansion, and such an expansion fitted to many runs."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from numpy.polynomial import legendre
from sklearn.linear_model import orthogonal_mp_gram

# For each degree, how many of the leading inputs combine freely in a candidate term.
LEADERS_BY_DEGREE = {2: 40, 3: 14, 4: 8, 5: 5}
PAIRED_WITH_ALL = 4  # the very largest inputs also interact with the tail


@dataclass(frozen=True)
class Anova:
    involves: np.ndarray  # (terms, inputs), boolean
    shares: np.ndarray  # (terms,): each term's share of the variance

    @classmethod
    def of(cls, terms: list[tuple[int, ...]], weights: np.ndarray, inputs: int) -> Anova:
        """From the inputs and the coefficient of each orthonormal term."""
        involves = np.zeros((len(terms), inputs), dtype=bool)
        for row, term in zip(involves, terms, strict=True):
            row[list(term)] = True
        return cls(involves, weights**2 / np.sum(weights**2))

    def totals(self) -> np.ndarray:
        return self.shares @ self.involves

    def group_total(self, members: np.ndarray) -> float:
        return float(self.shares @ self.involves[:, members].any(axis=1))


def legendre_terms(unit: np.ndarray, terms: Iterable[tuple[int, ...]]) -> np.ndarray:
    """A column for each term, orthonormal on the unit cube. (0, 0, 3) has degree 2 in input 0."""
    degree = max(LEADERS_BY_DEGREE)
    basis = legendre.legvander(2 * unit - 1, degree) * np.sqrt(2 * np.arange(degree + 1) + 1)
    columns = [np.prod([basis[:, i, term.count(i)] for i in set(term)], axis=0) for term in terms]
    return np.column_stack(columns)


def fit_polynomial(
    unit: np.ndarray, y: np.ndarray, count: int
) -> tuple[list[tuple[int, ...]], np.ndarray]:
    """Terms and weights: every linear term, and `count` more by orthogonal matching pursuit."""
    rows, inputs = unit.shape
    linear: list[tuple[int, ...]] = [(i,) for i in range(inputs)]

    def weights_of(terms: list[tuple[int, ...]]) -> np.ndarray:
        design = np.column_stack([np.ones(rows), legendre_terms(unit, terms)])
        return np.linalg.solve(design.T @ design, design.T @ y)[1:]

    squares = [(i, i) for i in range(inputs)]
    strength = np.sum(weights_of(linear + squares).reshape(2, inputs) ** 2, axis=0)
    ranked = np.argsort(-strength).tolist()
    higher = {*squares}
    higher |= {tuple(sorted((i, j))) for i in ranked[:PAIRED_WITH_ALL] for j in ranked}
    for degree, leaders in LEADERS_BY_DEGREE.items():
        higher |= {*combinations_with_replacement(sorted(ranked[:leaders]), degree)}
    candidates = sorted(higher)

    span, _ = np.linalg.qr(np.column_stack([np.ones(rows), legendre_terms(unit, linear)]))
    design = legendre_terms(unit, candidates)
    design -= span @ (span.T @ design)
    design /= np.linalg.norm(design, axis=0)
    chosen = orthogonal_mp_gram(design.T @ design, design.T @ y, n_nonzero_coefs=count)
    terms = linear + [candidates[i] for i in np.flatnonzero(chosen)]
    return terms, weights_of(terms)
