"""The evidence that an input has an effect of its own."""

import numpy as np
from scipy.special import logsumexp

from vitalfew.gp.model.inputs import Inputs
from vitalfew.gp.model.prior import Cavities
from vitalfew.gp.model.regression import g_prior
from vitalfew.gp.model.terms import Terms

# The highest degree that an effect has, and the prior chance of that.
_HIGHEST_DEGREES = {1: 0.62, 2: 0.24, 3: 0.08, 5: 0.04, 8: 0.02}


def log_bayes_factors(inputs: Inputs, terms: Terms, cavities: Cavities) -> np.ndarray:
    """For each input, under a g-prior on its own terms, averaged over the effect's degree."""
    is_single = ~terms.is_pair
    owners, cavities = terms.inputs[is_single, 0], cavities[is_single]
    squares = cavities.means**2 / cavities.variances
    degrees = np.where(np.isin(owners, list(inputs.levels)), 1, terms.degrees[is_single, 0])
    factors = []
    for highest in _HIGHEST_DEGREES:
        count, total = (
            np.bincount(owners, amounts * (degrees <= highest), len(inputs))
            for amounts in (1, squares)
        )
        g = g_prior(count)
        total = inputs.n_rows * np.log1p(total / inputs.n_rows)  # as the noise is estimated too
        factors.append(0.5 * (total * g / (1 + g) - count * np.log1p(g)))
    return logsumexp(factors, axis=0, b=np.array([*_HIGHEST_DEGREES.values()])[:, None])
