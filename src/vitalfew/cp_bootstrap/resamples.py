"""Step 1: parametric resamples, and a promising model from each. Sample 0 is the data itself."""

import numpy as np
from scipy.special import betainc, betaincinv

from vitalfew.core.errors import UserError
from vitalfew.cp_bootstrap.device import Array, Device
from vitalfew.cp_bootstrap.full_model import FullModel
from vitalfew.cp_bootstrap.options import CpOptions

MOST_SCORES = 30_000_000  # resamples times columns; a few arrays of this size stay under 2 GB


def draw_scores(full: FullModel, options: CpOptions, seed: int) -> np.ndarray:
    """(samples, columns). Drawn on the host, so that a seed means the same on every device.

    Normal errors move each score by a normal draw, and leave a chi-square residual sum of squares.
    """
    if options.n_resamples * full.width > MOST_SCORES:
        raise UserError(
            f"With {full.width} columns, cp-bootstrap takes at most "
            f"{MOST_SCORES // full.width:,} resamples. Lower n_resamples."
        )
    normal, chi_square = np.random.default_rng(seed).spawn(2)
    scores = normal.standard_normal((options.n_resamples, full.width))
    scores += full.scores / np.sqrt(_variance_ratio(full, options))
    scores /= np.sqrt(chi_square.chisquare(full.spare_rows, (len(scores), 1)) / full.spare_rows)
    return np.vstack([full.scores, scores])


def promising_factors(full: FullModel, options: CpOptions, t: Array, device: Device) -> np.ndarray:
    """(samples, factors): whether each factor passes its test in each sample."""
    xp = device.xp
    membership = xp.asarray(np.eye(len(full.factors))[full.owners])
    limits = _critical_squares(full, options.t_threshold) * _variance_ratio(full, options)
    kept = device.to_host(xp.square(t) @ membership > xp.asarray(limits))
    kept[:, 0] |= options.keep_intercept
    return kept


def distinct_models(kept: np.ndarray) -> np.ndarray:
    packed = np.ascontiguousarray(np.packbits(kept, axis=1))
    _, firsts = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True)
    return kept[firsts]


def _variance_ratio(full: FullModel, options: CpOptions) -> float:
    """The chosen estimate of the error variance over the unbiased one."""
    return full.spare_rows / full.rows if options.variance == "mle" else 1.0


def _critical_squares(full: FullModel, t_threshold: float) -> np.ndarray:
    """For each factor, the sum of squared t-values whose F-test has the threshold's p-value.

    An inert input is thus kept equally often, however many levels it has.
    """
    widths, spare = np.bincount(full.owners), full.spare_rows
    p_value = betainc(spare / 2, 0.5, spare / (spare + t_threshold**2))
    with np.errstate(divide="ignore"):
        matched = spare / betaincinv(spare / 2, widths / 2, p_value) - spare
    return np.where(widths == 1, t_threshold**2, matched)
