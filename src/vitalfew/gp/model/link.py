"""From the scale on which a response was fitted back to its own units."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy.special import expit

from vitalfew.gp.model.warp import Scales, Warp

Z_95 = 1.96
_NODES, _WEIGHTS = hermegauss(9)
_WEIGHTS /= _WEIGHTS.sum()
_GRID = 2048


@dataclass(frozen=True)
class Link:
    """The response is `warp.undo(mean + sd x latent)`.

    An undone logarithm can explode, so predictions keep their latent values within `limits`.
    """

    warp: Warp
    mean: float
    sd: float
    limits: np.ndarray

    @classmethod
    def of_scale(cls, scales: Scales, scale: int, y: np.ndarray, error: float) -> Link:
        """`y` is on that scale, and `error` is the share of its variance that the fit misses."""
        # The more exact the fit, the further its scale can be trusted beyond the data.
        margin = np.clip(0.01 / (error + 1e-12), 0.1, 1) * np.ptp(y) if scale else np.inf
        limits = np.array([y.min() - margin, y.max() + margin])
        return cls(scales.warps[scale], scales.means[scale], scales.sds[scale], limits)

    @classmethod
    def of_two_values(cls, observed: np.ndarray, left_out: np.ndarray) -> Link:
        """A logistic regression on left-out predictions, with Platt's (1999) softened targets."""
        is_high = observed == observed.max()
        targets = np.where(is_high, 1 - 1 / (is_high.sum() + 2), 1 / ((~is_high).sum() + 2))
        design, coefficients = np.column_stack([np.ones(len(left_out)), left_out]), np.zeros(2)
        # Leaving a row out moves the mean against it, so a slope below 0 is an artefact.
        design[:, 1] *= np.cov(left_out, targets)[0, 1] > 0
        penalty = np.diag([1e-9, 0.1])  # keeps the slope finite where the classes separate
        for _ in range(12):
            chances = expit(design @ coefficients)
            information = design.T * (chances * (1 - chances)) @ design + penalty
            coefficients += np.linalg.solve(
                information, (targets - chances) @ design - penalty @ coefficients
            )
        warp = Warp("logit", observed.min(), np.ptp(observed))
        return cls(warp, coefficients[0], coefficients[1], np.array([-np.inf, np.inf]))

    @property
    def is_probability(self) -> bool:
        return self.warp.kind == "logit"

    def __call__(self, latent: np.ndarray) -> np.ndarray:
        return self.warp.undo(self.mean + self.sd * latent.clip(*self.limits))

    def average(self, mean: np.ndarray, sd: np.ndarray | float) -> np.ndarray:
        """The response's mean where the latent value is normal."""
        if self.warp.kind in ("plain", "logit"):  # a probability was calibrated with its error
            return self(mean)
        return self(mean[..., None] + np.multiply.outer(sd, _NODES)) @ _WEIGHTS

    def averaging(self, sd: float) -> Callable[[np.ndarray], np.ndarray]:
        """`average` for one `sd`, from a table."""
        if self.warp.kind in ("plain", "logit"):
            return self
        grid = np.linspace(self.limits[0], self.limits[1], _GRID)
        table = self.average(grid, sd)
        slopes = np.append(np.diff(table), 0)

        def interpolate(latent: np.ndarray) -> np.ndarray:
            places = (latent.clip(*self.limits) - grid[0]) / (grid[1] - grid[0])
            cells = places.astype(int)
            return table[cells] + slopes[cells] * (places - cells)

        return interpolate

    def interval(self, mean: np.ndarray, sd: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where a new value falls with 95%. It reaches past the limits, as the truth may."""
        if self.is_probability:
            chances = expit(self.mean + self.sd * mean)
            low, high = (self.warp.centre + self.warp.width * (chances > c) for c in (0.95, 0.05))
            return low, high
        reach = self.limits + np.diff(self.limits) * [-1, 1]
        within = mean.clip(*self.limits)
        ends = np.minimum(mean, within) - Z_95 * sd, np.maximum(mean, within) + Z_95 * sd
        low, high = (self.warp.undo(self.mean + self.sd * end.clip(*reach)) for end in ends)
        return low, high

    def spread(self, mean: np.ndarray, sd: np.ndarray) -> np.ndarray:
        """The standard deviation of a new value; on a warped scale, that of the same interval."""
        if self.is_probability:
            chances = expit(self.mean + self.sd * mean)
            return self.warp.width * np.sqrt(chances * (1 - chances))
        low, high = self.interval(mean, sd)
        return (high - low) / (2 * Z_95)
