"""Step 2: the best of the promising models for every sample, without trying every pair."""

from dataclasses import dataclass

import numpy as np

from vitalfew.cp_bootstrap.extra_rss import ExtraRss
from vitalfew.cp_bootstrap.options import Criterion

TOLERANCE = 1e-9  # of Cp <= p, which the full model meets with equality


@dataclass(frozen=True)
class Winners:
    cp: np.ndarray  # (models,), on the data itself
    model: np.ndarray  # (resamples,): the position of the best model
    unbiased: np.ndarray  # (resamples,): whether it has Cp <= p there


def best_model(cp: np.ndarray, sizes: np.ndarray, criterion: Criterion) -> int:
    """The criterion for one sample. With no unbiased model, the lowest Cp wins."""
    unbiased = cp <= sizes + TOLERANCE
    if criterion == "unbiased-min-p" and unbiased.any():
        cp = np.where(unbiased & (sizes == sizes[unbiased].min()), cp, np.inf)
    return int(np.argmax(cp <= cp.min() + TOLERANCE))  # rounding must not break a tie


def find_winners(extra_rss: ExtraRss, models: np.ndarray, criterion: Criterion) -> Winners:
    """`best_model` for all resamples at once, from the smallest models upwards.

    `models` marks the columns that each model keeps. The Cp of a sample's own promising model is
    the first bar that the others must clear.
    """
    device, xp = extra_rss.device, extra_rss.device.xp
    count, width = len(extra_rss.own_sizes), models.shape[1]
    parsimonious = criterion == "unbiased-min-p"
    bar = extra_rss.own_ceilings + (2 * extra_rss.own_sizes - width)
    if parsimonious:  # where an unbiased model is certain, no biased one can win
        bar = xp.where(bar <= extra_rss.own_sizes, -np.inf, bar)

    samples = xp.arange(count)
    winner, unbiased = xp.zeros(count, dtype=int), xp.zeros(count, dtype=bool)
    sizes, cp = models.sum(axis=1), np.empty(len(models))
    for size in np.unique(sizes).tolist():
        least_cp = 2 * size - width
        still_open = ~unbiased[samples] if parsimonious else bar[samples] >= least_cp
        still_open[0] = True
        if not still_open.all():
            positions = xp.flatnonzero(still_open)
            samples = samples[positions]
            extra_rss.narrow(positions)

        peers = np.flatnonzero(sizes == size)
        for part in device.chunks(len(peers), max(len(samples), width**2)):
            limits = bar[samples]
            if parsimonious:
                limits = xp.where(unbiased[samples], limits, xp.maximum(limits, size + TOLERANCE))
            limits = limits - least_cp
            extra = extra_rss.below(models[peers[part]], limits)
            cp[peers[part]] = device.to_host(extra[:, 0]) + least_cp

            lowest = extra.min(axis=0)
            better = xp.flatnonzero(lowest <= limits)
            improved = samples[better]
            winner[improved] = xp.asarray(peers[part])[extra.T[better].argmin(axis=1)]
            bar[improved] = lowest[better] + least_cp
            unbiased[improved] = bar[improved] <= size + TOLERANCE
    return Winners(cp, device.to_host(winner)[1:], device.to_host(unbiased)[1:])
