"""Evidence for inputs outside the fit, in closed form and for many inputs at once.

An input's terms are tried alone, times the fit and times each active input. Each set is whitened
by the fit, and its first k terms get a Bayes factor under a g-prior. The statistic is the
logarithm of their weighted mean.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vitalfew.gp.inputs import N_TERMS, Inputs
from vitalfew.gp.likelihood import ExactFit
from vitalfew.gp.surrogate import Surrogate

Fit = ExactFit | Surrogate
_MOST_PARTNERS = 12  # the first inputs to enter, which are the strongest
_BATCH_VALUES = 50_000  # inputs x rows at a time


@dataclass(frozen=True)
class _Family:
    multipliers: np.ndarray  # (multipliers, rows)
    n_terms: int
    prior: float
    simplicity: float  # the prior on the first k terms falls as this power of k


class Scan:
    def __init__(self, inputs: Inputs, fit: Fit) -> None:
        self.inputs, self.fit = inputs, fit
        self.batch_size = max(4, _BATCH_VALUES // len(fit.y))
        self._families = [_Family(np.ones((1, len(fit.y)), np.float32), N_TERMS, 0.45, 1.5)]
        if fit.kernel.active:
            # A factor's effect is nil where a product is near zero: at the fit's crowded end.
            centred = fit.fitted - fit.fitted.mean()
            rising = centred if np.sum(centred**3) >= 0 else -centred
            product = np.maximum(rising - np.quantile(rising, 0.1), 0)
            partners = [inputs.terms(j, 2)[:8] for j in fit.kernel.active[:_MOST_PARTNERS]]
            self._families += [
                _Family(_unit_rows(product[None]), 4, 0.35, 2.5),
                _Family(_unit_rows(np.array([centred, rising.max() - rising])), 4, 0.1, 1.5),
                _Family(_unit_rows(np.vstack(partners)), 2, 0.1, 1.5),
            ]

    def of_inputs(self, which: Sequence[int]) -> np.ndarray:
        """The statistic of every input: minus infinity for those not in `which`."""
        statistics = np.full(len(self.inputs), -np.inf)
        for batch, terms in self.inputs.batches(which, self.batch_size):
            statistics[batch] = self.of_terms(terms, ordered=batch[0] not in self.inputs.levels)
        return statistics

    def of_terms(self, terms: np.ndarray, ordered: bool) -> np.ndarray:
        """The statistics of a stack of terms, (inputs, terms, rows)."""
        parts = []
        # A category of many levels has too few rows in each for its interactions to show.
        for family in self._families if ordered or terms.shape[1] < 12 else self._families[:1]:
            used = terms[:, : family.n_terms] if ordered else terms
            factors = self._log_bayes_factors(used, family.multipliers)
            if not ordered:
                factors = factors[..., -1:]
            by_length = np.arange(1, factors.shape[2] + 1) ** -family.simplicity
            priors = family.prior * by_length / by_length.sum() / len(family.multipliers)
            parts.append((factors + np.log(priors)).reshape(len(terms), -1))
        weighted = np.hstack(parts)
        top = weighted.max(axis=1)
        return top + np.log(np.exp(weighted - top[:, None]).sum(axis=1))

    def _log_bayes_factors(self, terms: np.ndarray, multipliers: np.ndarray) -> np.ndarray:
        """For the first 1, 2, ... terms: (inputs, multipliers, terms)."""
        fit, n_terms, freedom = self.fit, terms.shape[1], len(self.fit.y) - 1
        products = terms[:, None] * multipliers[None, :, None]
        typical = multipliers**2 @ fit.precisions
        # Where a multiplier is large the fit may be worse than it claims.
        dispersion = multipliers**2 @ fit.pull**2 / typical + 1e-12

        # One Cholesky factor of the bordered matrix gives every term's score given those before.
        bordered = np.zeros((*products.shape[:2], n_terms + 1, n_terms + 1))
        bordered[..., :-1, :-1] = fit.information(products)
        bordered[..., -1, :-1] = products @ fit.pull.astype(np.float32)
        bordered[..., -1, -1] = 1e30
        diagonal = np.arange(n_terms)
        ridge = 1e-4 * np.abs(bordered[..., diagonal, diagonal]) + 1e-4 * typical[:, None]
        bordered[..., diagonal, diagonal] += ridge
        root = np.linalg.cholesky(bordered)
        is_new = root[..., diagonal, diagonal] ** 2 > 5 * ridge
        squares = np.cumsum(is_new * root[..., -1, :-1] ** 2, axis=-1)
        explained = np.minimum(squares / (freedom * dispersion[:, None]), 1)
        sizes = np.maximum(np.cumsum(is_new, axis=-1), 1)
        g = 2 + 32 / sizes
        return -0.5 * (sizes * np.log1p(g) + freedom * np.log1p(-explained * g / (1 + g)))


def _unit_rows(rows: np.ndarray) -> np.ndarray:
    sizes = np.sqrt(np.mean(rows**2, axis=1, keepdims=True))
    return np.where(sizes > 1e-6, rows / np.maximum(sizes, 1e-6), 1).astype(np.float32)
