"""Evidence for inputs outside the fit, in closed form and for many inputs at once.

An input's test functions are tried alone, times the fit and times each active input. Each set is
whitened by the fit, and its first k get a Bayes factor under a g-prior. The statistic is the
logarithm of their weighted mean.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from vitalfew.gp.model.inputs import N_TEST_FUNCTIONS
from vitalfew.gp.model.likelihood import ExactFit
from vitalfew.gp.model.problem import Problem
from vitalfew.gp.model.regression import Residuals, g_prior

_MOST_PARTNERS = 12  # the first inputs to enter, which are the strongest
_FEW_ROWS = 130
_BATCH_VALUES = 50_000  # inputs x rows at a time


@dataclass(frozen=True)
class _Family:
    multipliers: np.ndarray  # (multipliers, rows)
    n_terms: int
    prior: float
    simplicity: float  # the prior on the first k terms falls as this power of k
    is_exact: bool  # otherwise the information takes only the diagonal of the precision matrix


class ScoreTest:
    """`active` are the fit's inputs. `main_only` tries that many test functions, and only alone."""

    def __init__(
        self, problem: Problem, fit: Residuals, active: Sequence[int], main_only: int = 0
    ) -> None:
        inputs = self.inputs = problem.inputs
        self.structure, self.fit, self.active = problem.structure, fit, active
        self.n_functions = main_only or N_TEST_FUNCTIONS
        self.batch_size = max(4, _BATCH_VALUES // inputs.n_rows)
        self._families = [
            _Family(np.ones((1, inputs.n_rows), np.float32), self.n_functions, 0.45, 1.5, True)
        ]
        if active and not main_only:
            # A factor's effect is nil where a product is near zero: at the fit's crowded end.
            centred = fit.fitted - fit.fitted.mean()
            rising = centred if np.sum(centred**3) >= 0 else -centred
            product = np.maximum(rising - np.quantile(rising, 0.1), 0)
            partners = [inputs.test_functions(j, 2)[:8] for j in active[:_MOST_PARTNERS]]
            is_short = inputs.n_rows < _FEW_ROWS
            self._families += [
                _Family(_unit_rows(product[None]), 4, 0.35, 2.5, is_short),
                _Family(
                    _unit_rows(np.array([centred, rising.max() - rising])), 4, 0.1, 1.5, is_short
                ),
                _Family(_unit_rows(np.vstack(partners)), 2, 0.1, 1.5, False),
            ]

    def of_inputs(self, which: Sequence[int]) -> np.ndarray:
        """The statistic of every input: minus infinity for those not in `which`."""
        statistics = np.full(len(self.inputs), -np.inf)
        for batch, terms in self.inputs.batches(which, self.batch_size, self.n_functions):
            statistics[batch] = self.of_terms(terms, ordered=batch[0] not in self.inputs.levels)
        return statistics

    def of_terms(self, terms: np.ndarray, ordered: bool) -> np.ndarray:
        """The statistics of a stack of terms, (inputs, terms, rows)."""
        parts = []
        # A category of many levels has too few rows in each for its interactions to show.
        for family in self._families if ordered or terms.shape[1] < 12 else self._families[:1]:
            used = terms[:, : family.n_terms] if ordered else terms
            factors = self._log_bayes_factors(used, family)
            if not ordered:
                factors = factors[..., -1:]
            by_length = np.arange(1, factors.shape[2] + 1) ** -family.simplicity
            priors = family.prior * by_length / by_length.sum() / len(family.multipliers)
            parts.append((factors + np.log(priors)).reshape(len(terms), -1))
        weighted = np.hstack(parts)
        top = weighted.max(axis=1)
        return top + np.log(np.exp(weighted - top[:, None]).sum(axis=1))

    def _log_bayes_factors(self, terms: np.ndarray, family: _Family) -> np.ndarray:
        """For the first 1, 2, ... terms: (inputs, multipliers, terms)."""
        fit, n_terms, freedom = self.fit, terms.shape[1], self.inputs.n_rows - 1
        multipliers, n_rows = family.multipliers, terms.shape[2]
        typical = multipliers**2 @ fit.precisions
        # Where a multiplier is large the fit may be worse than it claims.
        dispersion = multipliers**2 @ fit.alpha**2 / typical + 1e-12
        if self.structure:  # rows that repeat each other make the fit look better than it is
            dispersion /= min(fit.alpha @ fit.alpha / fit.precisions.sum() + 1e-12, 1)

        # One Cholesky factor of the bordered matrix gives every term's score given those before.
        bordered = np.zeros((len(terms), len(multipliers), n_terms + 1, n_terms + 1))
        if family.is_exact or self.structure:
            bordered[..., :-1, :-1] = fit.information(terms[:, None] * multipliers[None, :, None])
        else:
            weights = (multipliers**2 * fit.precisions).astype(np.float32)
            information = (terms[:, :, None] * terms[:, None]).reshape(-1, n_rows) @ weights.T
            information = information.reshape(len(terms), n_terms, n_terms, -1)
            bordered[..., :-1, :-1] = np.moveaxis(information, -1, 1)
        scores = terms.reshape(-1, n_rows) @ (multipliers * fit.alpha).astype(np.float32).T
        bordered[..., -1, :-1] = scores.reshape(len(terms), n_terms, -1).swapaxes(1, 2)
        bordered[..., -1, -1] = 1e30
        diagonal = np.arange(n_terms)
        ridge = 1e-4 * np.abs(bordered[..., diagonal, diagonal]) + 1e-4 * typical[:, None]
        bordered[..., diagonal, diagonal] += ridge
        root = np.linalg.cholesky(bordered)
        is_new = root[..., diagonal, diagonal] ** 2 > 5 * ridge
        squares = np.cumsum(is_new * root[..., -1, :-1] ** 2, axis=-1)
        explained = np.minimum(squares / (freedom * dispersion[:, None]), 1)
        sizes = np.maximum(np.cumsum(is_new, axis=-1), 1)
        g = g_prior(sizes)
        return -0.5 * (sizes * np.log1p(g) + freedom * np.log1p(-explained * g / (1 + g)))


_SCORED: WeakKeyDictionary[ExactFit, tuple[Residuals | None, np.ndarray]] = WeakKeyDictionary()


def score_outside(problem: Problem, fit: ExactFit) -> tuple[ScoreTest, np.ndarray]:
    """The test on all rows, and its statistics: minus infinity for the active inputs."""
    if fit not in _SCORED:
        residuals = problem.residuals(fit)
        statistics = ScoreTest(problem, residuals, fit.kernel.active).of_inputs(
            problem.outside(fit)
        )
        _SCORED[fit] = (residuals if problem.is_long else None), statistics
    known, statistics = _SCORED[fit]
    return ScoreTest(problem, known or fit, fit.kernel.active), statistics.copy()


def _unit_rows(rows: np.ndarray) -> np.ndarray:
    sizes = np.sqrt(np.mean(rows**2, axis=1, keepdims=True))
    return np.where(sizes > 1e-6, rows / np.maximum(sizes, 1e-6), 1).astype(np.float32)
