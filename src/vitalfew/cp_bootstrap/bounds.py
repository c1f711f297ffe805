"""Bounds on the extra residual sum of squares that need no work for each model.

With t-values t, their correlations C and dropped columns D, it is t[D]' C[D, D]^-1 t[D].
"""

import numpy as np

from vitalfew.cp_bootstrap.device import Array, Device

SLACK = 1e-7  # keeps rounding from breaking a bound
TILT = 0.15  # how much a large t^2 lowers the log-odds that a close contender drops the column
REFINEMENTS = 4


def floor_terms(correlation: np.ndarray, t: Array, drop_share: np.ndarray, device: Device) -> Array:
    """(samples, columns), which `floors` turns into lower bounds.

    Let L be the largest eigenvalue of C, and G = L I - C. For any vector c, every model has at
    least |(t + G c)[D]|^2 / L - c' G c, with equality where c is its own C[D, D]^-1 t[D]. So c
    is a guess at that vector for the likely winners. A poor guess costs time, never exactness.

    Uncentred inputs tie the intercept to every other column and so raise L. The bound treats it
    as kept, and its place holds the constant term.
    """
    xp, inputs = device.xp, correlation[1:, 1:]
    largest = float(np.linalg.eigvalsh(inputs)[-1]) * (1 + SLACK)
    gap = xp.asarray(largest * np.eye(len(inputs)) - inputs)
    share = xp.asarray(drop_share[1:])
    terms = xp.empty(t.shape)
    for part in device.chunks(*t.shape):
        own = t[part, 1:]
        odds = share * xp.exp(-TILT * xp.square(own))
        chance = odds / (odds + (1 - share) + SLACK)
        guess = chance * own
        for _ in range(REFINEMENTS):
            guess = chance * (own + guess @ gap) / largest
        pull = guess @ gap
        terms[part, 1:] = xp.square(own + pull) * ((1 - SLACK) / largest)
        terms[part, 0] = -(guess * pull).sum(axis=1) * (1 + SLACK)
    return terms


def floors(terms: Array, dropped: Array) -> Array:
    """(models, samples): a lower bound for every pair, in one matrix product."""
    weights = dropped.astype(float)
    weights[:, 0] = 1
    return weights @ terms.T


def ceilings(correlation: np.ndarray, t: Array, dropped: Array, device: Device) -> Array:
    """An upper bound for each sample and a model of its own, given as (samples, columns).

    It is the cost of zeroing the dropped coefficients and refitting only the intercept.
    """
    xp = device.xp
    precision = xp.asarray(np.linalg.inv(correlation))
    bounds = xp.empty(len(t))
    for part in device.chunks(*t.shape):
        zeroed = t[part] * dropped[part]
        slopes = zeroed @ precision
        regained = xp.square(slopes[:, 0]) / precision[0, 0] * ~dropped[part, 0]
        bounds[part] = (zeroed * slopes).sum(axis=1) * (1 + SLACK) - regained
    return bounds + SLACK
