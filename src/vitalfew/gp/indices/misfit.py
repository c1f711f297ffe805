"""How much of the unexplained variance may be effects that the model misses, and whose they are.

In a simulator without noise it all is. A table does not say, so there the indices' draws range
from none of it to as much as the model's other shortcomings make plausible.
"""

import numpy as np

from vitalfew.gp.model.fit import ModelFit

_PER_INTERACTION = 2.0  # missed variance per variance of the interactions that were found
_ORDERS = (1.0, 3.0)  # the range of how many inputs a missed effect has
_ORDERS_OF_JUMPS = (2.0, 12.0)
_JUMP_CHANCE = 0.4  # that outlying errors in a table are jumps, and not noise
_PREFERENCE = 0.6  # an input's part in the misfit goes as this power of its total
_UNEVENNESS = 0.5  # the shape of the gamma law about that


def outlying_share(model: ModelFit) -> float:
    """The share of the squared errors that is beyond what their bulk accounts for."""
    if model.surface.link.is_probability:
        return 0
    squares = (model.y - model.predicted) ** 2
    bulk = np.quantile(squares, 0.8) / 1.64  # the variance, if the errors are normal
    return float(np.clip(1 - 1.3 * bulk / (squares.mean() + 1e-300), 0, 1))


def draw_misfit(
    unexplained: np.ndarray,
    noise: float | None,
    outlying: float,
    found: np.ndarray,
    totals: np.ndarray,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """The missed variance of two kinds, (2, draws), and each input's rate of taking part in them.

    `found` is the variance of interactions and of unselected inputs. A set of inputs has the
    share 1 - exp(-sum of its rates) of each kind. The rates are (2, inputs, draws).
    """
    count = len(unexplained)
    if noise is None:
        smooth = np.minimum((1 - outlying) * unexplained, _PER_INTERACTION * found)
        jumps = outlying * unexplained * (rng.random(count) < _JUMP_CHANCE)
        missed = np.stack([smooth * rng.random(count), jumps])
    else:
        missed = np.outer([1 - outlying, outlying], (unexplained - noise).clip(0))
    parts = (totals / totals.max() + 1e-12) ** _PREFERENCE * rng.gamma(
        _UNEVENNESS, size=totals.shape
    )
    orders = np.exp([rng.uniform(*np.log(ends), count) for ends in (_ORDERS, _ORDERS_OF_JUMPS)])
    return missed, orders[:, None] * parts / (parts.sum(axis=0) + 1e-300)
