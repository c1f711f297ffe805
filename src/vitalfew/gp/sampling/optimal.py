"""A Bayesian A-optimal batch: the points that most narrow the polynomial's coefficients.

In a random design, the many minor effects blur the leading ones by chance correlation. Here every
coordinate of the new points moves so as to undo that correlation in the runs so far.
"""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial import legendre
from scipy import sparse

from vitalfew.gp.model.terms import Terms
from vitalfew.gp.selection.select import Selection

_MOST_TERMS = 1500
_ITERATIONS = 40
_FIRST_STEP = 0.08  # in quantiles; the steps shrink evenly to nothing
_MOMENTUM = 0.7
_LEAST_NOISE = 1e-4  # of the variance
_MISFIT = 2.0  # times the model's noise: a design must not lean on the polynomial being right
_MARGINS = (0.003, 0.02)  # from the ends, in quantiles


@dataclass(frozen=True)
class Belief:
    """Independent normal coefficients of Legendre terms in the inputs' quantiles, and noise."""

    terms: Terms
    variances: np.ndarray
    noise: float

    @classmethod
    def of(cls, selection: Selection) -> Belief:
        """The terms of all of a series' components are pooled, each by its variance."""
        models = [component.model for component in selection.components]
        weights = np.array([model.y.var() for model in models])
        weights /= weights.sum()
        parts = [model.shrinkage for model in models]
        terms = sum((part.terms for part in parts[1:]), parts[0].terms)
        _, first, same = np.unique(terms.keys, return_index=True, return_inverse=True)
        moments = [w * (p.means**2 + p.variances) for w, p in zip(weights, parts, strict=True)]
        variances = np.bincount(same, np.concatenate(moments))
        order = np.argsort(-variances, kind="stable")
        kept, faint = order[:_MOST_TERMS], order[_MOST_TERMS:]
        noise = weights @ [part.noise for part in parts] + variances[faint].sum()
        return cls(terms[first[kept]], variances[kept], _MISFIT * max(float(noise), _LEAST_NOISE))


def optimised(
    belief: Belief, old: np.ndarray, new: np.ndarray, is_free: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """`new` with its free columns moved downhill. Both hold quantiles, (points, inputs).

    An index's error is about its coefficients' errors times their size, so each coefficient's
    posterior variance counts by its size.
    """
    terms, variances, new = belief.terms, belief.variances, new.copy()
    gains = variances**2.5
    at_old, drift = _features(terms, old)[0], np.zeros(new.shape)
    owners = [
        sparse.csr_array(
            (np.ones(len(terms)), (np.arange(len(terms)), side.clip(0))), (len(terms), new.shape[1])
        )
        for side in terms.inputs.T
    ]
    # Each coordinate has its own margin, since equal values would pass for blocks of runs.
    margins = rng.uniform(*_MARGINS, new.shape)
    for iteration in range(_ITERATIONS):
        at_new, *slopes = _features(terms, new)
        features = np.vstack([at_old, at_new])
        covariance = 1 + (features * variances) @ features.T + belief.noise * np.eye(len(features))
        solved = np.linalg.inv(covariance) @ features
        # The derivative, by the new features, of the weighted variance that the runs remove.
        weighted = solved[len(old) :] * gains
        by_feature = weighted - (weighted @ solved.T) @ features * variances
        gradient = sum((by_feature * s) @ owner for s, owner in zip(slopes, owners, strict=True))
        drift = _MOMENTUM * drift + gradient
        sizes = np.sqrt(np.mean(drift**2, axis=0)) + 1e-300
        step = _FIRST_STEP * (1 - iteration / _ITERATIONS) * is_free * drift / sizes
        new = np.where(is_free, (new + step).clip(margins, 1 - margins), new)
    return new


def _features(terms: Terms, quantiles: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The terms' values, (points, terms), and their slopes in their first and second input."""
    used, places = np.unique(terms.inputs, return_inverse=True)
    degree = int(terms.degrees.max())
    normalised = np.diag(np.sqrt(2 * np.arange(degree + 1) + 1))
    basis = legendre.legvander(2 * quantiles[:, used] - 1, degree)
    values, slopes = basis @ normalised, basis[..., :-1] @ legendre.legder(normalised, scl=2)
    # A single input's term has degree 0 in its second place, which is the constant 1.
    first, second = ((slice(None), places[:, k], terms.degrees[:, k]) for k in (0, 1))
    return (
        values[first] * values[second],
        slopes[first] * values[second],
        values[first] * slopes[second],
    )
