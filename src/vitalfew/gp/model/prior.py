"""The shrinkage prior on the polynomial's coefficients, learnt from the inputs themselves.

An *effect* is all the terms of one input, or of one pair. Its coefficients are normal, with a
variance that is the effect's size times a spectrum over the degrees. Sizes follow a log-logistic
law. With the tail index 0.5 that is the horseshoe (Carvalho, Polson and Scott, 2010); here the
index, the location and the mix of spectra are all estimated, so one prior serves a few active
inputs among inert ones, and many that each do a little.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit

from vitalfew.gp.model.encoding import MOST_DEGREE, Encoding
from vitalfew.gp.model.terms import Terms

_N_SIZES = 14
_LOCATIONS = np.arange(-40.0, 0)  # of the log size
_TAIL_INDICES = np.array([0.1, 0.2, 0.35, 0.5, 0.7, 1.0, 1.5])
_NOTABLE = 0.003
_LARGE = 0.3  # no effect can be much larger, as a share of the response's variance
# Dirichlet's prior on the mix of spectra. Most effects in simulators are nearly straight.
_SPECTRUM_COUNTS = np.array([0.6, 0.3, 0.15, 0.08, 0.08], np.float32)
_DECAYS = (0.001, 0.015, 0.12, 0.5)  # of the variance, from one degree to the next
_PAIR_DECAYS = (0.03, 0.3)


@dataclass(frozen=True)
class Cavities:
    """What the data and all other terms say of each coefficient: a normal likelihood."""

    means: np.ndarray
    variances: np.ndarray

    def __getitem__(self, which: np.ndarray | slice) -> Cavities:
        return Cavities(self.means[which], self.variances[which])


class Prior:
    """For terms that are all of single inputs, or all of pairs, and sorted by their effect.

    `expected` scales the size of each term's effect. `smallest` is a size too small to matter.
    """

    def __init__(
        self, encoding: Encoding, terms: Terms, expected: np.ndarray, smallest: float
    ) -> None:
        is_first = np.append(True, np.any(np.diff(terms.inputs, axis=0), axis=1))
        self._effects = np.cumsum(is_first) - 1
        ones = np.ones(len(terms), np.float32)
        self._sums = sparse.csr_array((ones, (self._effects, np.arange(len(terms)))))
        sizes = np.geomspace(smallest, 1, _N_SIZES)
        spectra = _spectra(encoding, terms) * expected[:, None]
        self._variances = (spectra[:, :, None] * sizes).reshape(len(terms), -1).astype(np.float32)
        self._laws = _laws(sizes)
        if not terms.is_pair[0]:
            # Laws under which no input is likely to matter would hold a small table in their grip.
            expected_count = is_first.sum() * self._laws[:, sizes > _NOTABLE].sum(axis=1)
            self._laws = self._laws[expected_count > 0.1]
        self.mix = np.full(spectra.shape[1], 1 / spectra.shape[1], np.float32)

    def update(self, cavities: Cavities) -> tuple[np.ndarray, np.ndarray]:
        """Learns from the cavities, and gives each coefficient's posterior mean and variance."""
        self._cavities = cavities
        ratios = self._variances / cavities.variances.astype(np.float32)[:, None]
        kept = ratios / (1 + ratios)
        squares = (cavities.means**2 / cavities.variances).astype(np.float32)
        fits = self._sums @ (kept * squares[:, None] - np.log1p(ratios))
        likelihoods = np.exp((0.5 * (fits - fits.max(axis=1, keepdims=True))).clip(-40))
        likelihoods = likelihoods.reshape(len(fits), len(self.mix), _N_SIZES)
        for _ in range(2):
            by_law = np.log(self.mix @ likelihoods @ self._laws.T).sum(axis=0, dtype=float)
            by_law = np.exp(by_law - by_law.max())
            law = (by_law @ self._laws / by_law.sum()).astype(np.float32)
            self._update_mix(likelihoods @ law)
        weights = (likelihoods * np.outer(self.mix, law)).reshape(len(fits), -1)
        self._weights = weights / weights.sum(axis=1, keepdims=True)

        weights = self._weights[self._effects]
        mean_kept = np.einsum("ij,ij->i", weights, kept)
        kept -= mean_kept[:, None]
        spread = np.einsum("ij,ij,ij->i", weights, kept, kept)
        variances = mean_kept * cavities.variances + spread * cavities.means**2
        return mean_kept * cavities.means, variances

    def _update_mix(self, likelihoods: np.ndarray) -> None:
        """An EM step, less the effects that are too small to show a shape, which only slow it."""
        telling = likelihoods - likelihoods.min(axis=1, keepdims=True)
        counts = self.mix * np.sum(telling / (likelihoods @ self.mix)[:, None], axis=0)
        counts += _SPECTRUM_COUNTS[: len(counts)]
        self.mix = counts / counts.sum()

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """From each effect's own posterior at the last update, (terms, count)."""
        n_effects, n_choices = self._weights.shape
        offsets = np.arange(n_effects)[:, None]
        ladder = np.cumsum(self._weights, axis=1, dtype=float).clip(0, 1) + offsets
        strata = (np.arange(count) + rng.random((n_effects, 1))) / count
        choices = np.searchsorted(ladder.ravel(), strata + offsets) - offsets * n_choices
        choices = rng.permuted(choices.clip(0, n_choices - 1), axis=1)
        variances = np.take_along_axis(self._variances, choices[self._effects], axis=1)
        means, errors = self._cavities.means[:, None], self._cavities.variances[:, None]
        kept = variances / (variances + errors)
        return kept * means + np.sqrt(kept * errors) * rng.standard_normal(kept.shape)


def _laws(sizes: np.ndarray) -> np.ndarray:
    """The candidate distributions over the sizes, (laws, sizes)."""
    logs = np.log(sizes)
    edges = np.append(-np.inf, logs + (logs[1] - logs[0]) / 2)
    below = expit(_TAIL_INDICES[:, None] * (edges - _LOCATIONS[:, None, None]))
    laws = np.diff(below).reshape(-1, len(sizes)) / (1 + (sizes / _LARGE) ** 2) + 1e-12
    return (laws / laws.sum(axis=1, keepdims=True)).astype(np.float32)


def _spectra(encoding: Encoding, terms: Terms) -> np.ndarray:
    """Each term's share of its effect's size, (terms, spectra)."""
    degrees, shares = terms.degrees.copy(), np.ones(len(terms))
    for j, contrasts in encoding.contrasts.items():
        degrees[terms.inputs == j] = 1
        shares[terms.involving([j])] /= len(contrasts)
    if terms.is_pair[0]:
        return shares[:, None] * np.power(_PAIR_DECAYS, degrees.sum(axis=1)[:, None] - 2)
    steps = np.arange(MOST_DEGREE)
    # The last spectrum is that of an effect with a peak or a trough.
    table = np.column_stack([np.power(_DECAYS, steps[:, None]), 0.3 ** (steps - 1.0)])
    table[0, -1] = 0.1
    is_numeric = ~np.isin(terms.inputs[:, 0], list(encoding.contrasts))
    shares[is_numeric] = encoding.strengths[terms.inputs[is_numeric, 0], degrees[is_numeric, 0]]
    return shares[:, None] * (table / table.sum(axis=0))[degrees[:, 0] - 1]
