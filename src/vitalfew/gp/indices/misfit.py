"""How much of the unexplained variance may be effects that the model misses, and whose they are.

In a simulator without noise it all is. A table does not say, so there the indices' draws range
from none of it to as much as the model's other shortcomings make plausible. The constants were set
for the intervals to cover on real simulators.
"""

from dataclasses import dataclass

import numpy as np

from vitalfew.gp.model.assess import ModelFit

_PER_FOUND = 3.0  # missed variance per variance of the interactions and minor effects found
_CHANCE = 0.45  # that what a table leaves unexplained is effects, and not noise
_ORDERS = (1.5, 8.0)  # the range of how many inputs a missed effect has
_ORDERS_OF_JUMPS = (3.0, 20.0)
_OUTLYING_ROWS = 0.01  # the share of rows that tell the variance of rare jumps
_MOST_UNSEEN = 5.0  # times the variance that those rows show
_UNMET_JUMP = 1.5  # its square, over the variance
_EXACT = 0.9999  # R2
_PREFERENCE = 0.4  # an input's part in the misfit goes as this power of its total
_UNEVENNESS = 1.0  # the shape of the gamma law about that


@dataclass(frozen=True)
class Misfit:
    """Draws of two kinds of missed variance: smooth effects, and rare jumps."""

    variances: np.ndarray  # (2, draws)
    rates: np.ndarray  # (2, inputs, draws): how often each input takes part
    unseen: np.ndarray  # (draws,): variance of jumps beyond what the rows show

    @classmethod
    def draw(
        cls,
        models: list[ModelFit],
        unexplained: np.ndarray,
        noise: float | None,
        is_table: bool,
        found: np.ndarray,
        totals: np.ndarray,
        rng: np.random.Generator,
    ) -> Misfit:
        """`found` is the variance of interactions and of unselected inputs."""
        count, outlying = len(unexplained), sum(map(_outlying_variance, models))
        if noise is None:
            chances = rng.random(count)
            smooth = np.minimum(unexplained, _PER_FOUND * found) * (1 - chances / (2 * _CHANCE))
            jumps = outlying * (chances < _CHANCE)
        else:
            missed = (unexplained - noise).clip(0)
            jumps = outlying * missed / (unexplained + 1e-300)
            smooth = missed - jumps
        freedom = max(_OUTLYING_ROWS * len(models[0].y), 3)
        unmet = np.zeros(count)
        if is_table and min(model.explained for model in models) < _EXACT:
            # No row has met about 1 / rows of the space, where the response may jump. A study
            # looks for such places itself.
            spread = _UNMET_JUMP * sum(model.y.var() for model in models)
            unmet = spread * rng.beta(1, len(models[0].y), count)
        factors = (freedom / rng.chisquare(freedom, count)).clip(max=_MOST_UNSEEN)
        parts = (totals / (totals.max() + 1e-300) + 1e-12) ** _PREFERENCE
        parts *= rng.gamma(_UNEVENNESS, size=totals.shape) + 1e-9
        ends = np.log([_ORDERS, _ORDERS_OF_JUMPS])
        orders = np.exp(rng.uniform(ends[:, :1], ends[:, 1:], (2, count)))
        return cls(
            np.stack([smooth.clip(0), jumps * factors + unmet]),
            orders[:, None] * parts / parts.sum(axis=0),
            jumps * (factors - 1).clip(0),
        )

    def of_each(self) -> np.ndarray:
        """The missed variance in which each input takes part, (inputs, draws)."""
        return np.sum(self.variances[:, None] * -np.expm1(-self.rates), axis=0)

    def of_any(self, members: list[int]) -> np.ndarray:
        return np.sum(self.variances * -np.expm1(-self.rates[:, members].sum(axis=1)), axis=0)


def _outlying_variance(model: ModelFit) -> float:
    """The part of the mean squared error that is beyond what the bulk of the errors gives."""
    if model.surface.link.is_probability:
        return 0
    squares = (model.y - model.predicted) ** 2
    bulk = np.quantile(squares, 0.8) / 1.64  # the variance, if the errors are normal
    return max(float(squares.mean() - (1 + 3 / np.sqrt(len(squares))) * bulk), 0)
